"""What translators reach by their links. Each module with a `router` is found by the app."""
