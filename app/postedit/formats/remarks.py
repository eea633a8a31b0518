"""What readers of finished work decided or passed over. Units have no document that could carry it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listening: ContextVar[list[str] | None] = ContextVar("remarks", default=None)


def remark_on(sentence: str) -> None:
    """To whoever collects remarks; else as a warning, which a command or a script prints."""
    if (heard := _listening.get()) is None:
        logging.getLogger(__name__).warning(sentence)
    else:
        heard.append(sentence)


@contextmanager
def collected_remarks() -> Iterator[list[str]]:
    heard: list[str] = []
    token = _listening.set(heard)
    try:
        yield heard
    finally:
        _listening.reset(token)
