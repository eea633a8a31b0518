"""Job definitions: take ids, call a service."""
