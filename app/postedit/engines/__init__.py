"""One client per MT service."""
