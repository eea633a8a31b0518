"""The server's wall clock. No measure depends on it."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
