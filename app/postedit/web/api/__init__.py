"""The JSON API. Each module with a `router` is found by the app, and served under /api."""
