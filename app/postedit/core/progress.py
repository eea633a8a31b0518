"""How long work says how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the amount done and the whole amount, in any one unit."""


def silent(done: int, total: int) -> None:
    """The progress report of a caller who is not watching."""
