"""The inner loops, which numba compiles once and keeps on disk.

They work on arrays that the caller made, and run without the interpreter's lock.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Bits = NDArray[np.uint64]

_P = ParamSpec("_P")
_R = TypeVar("_R")
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def compiled(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A kernel for Python to call. In a read-only install, numba keeps it in the user's cache folder."""
    # numba notices changes only in the function's own file, and these call into each other's files.
    function.__qualname__ += f"_{_EDITION}"
    try:
        return cast(Callable[_P, _R], numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # No folder can be written, so each process compiles for itself.
        return cast(Callable[_P, _R], numba.njit(function, nogil=True, error_model="numpy"))


def inner(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A part of a kernel. It allocates nothing, so it is spared the counting of references."""
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "error_model": "numpy"}
    return cast(Callable[_P, _R], numba.njit(function, **options))
