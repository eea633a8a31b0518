"""The pages of those who sign in. Each module with a `router` is found by the app."""
