"""Python's cycle collector, kept out of work on whole files."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Such work makes millions of objects and no cycles, and looking for cycles takes up to a third of it."""
    if not gc.isenabled():
        yield  # Whoever paused it, perhaps in another thread, starts it again.
        return
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > 10_000 and not gc.get_freeze_count():
            # Moves what was made to the oldest generation, without the two passes that would get it there.
            gc.freeze()
            gc.unfreeze()
        gc.enable()
