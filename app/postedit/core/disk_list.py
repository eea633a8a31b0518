"""A list that is too long to hold: as Python objects, rows and segments take three times the size of their file."""

import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any, Generic, TypeVar, overload

import msgspec

T = TypeVar("T")

FEW = 10_000
"""These are not worth a temporary file, of which a process can have only so many."""
_AT_ONCE = 500
_ARRAY_32 = b"\xdd"
"""In MessagePack, this and a count in four bytes make a list of the values that follow."""


class _Items(Generic[T]):
    """One after another in a nameless file, which goes when the last list that uses it does."""

    def __init__(self, shape: Any, items: Iterator[T]) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._decoder: msgspec.msgpack.Decoder[list[T]] = msgspec.msgpack.Decoder(list[shape])
        self.starts, encode = array("q", [0]), msgspec.msgpack.Encoder().encode
        while encoded := [encode(item) for item in islice(items, _AT_ONCE)]:
            self.starts.extend(accumulate(map(len, encoded), initial=self.starts.pop()))
            self._file.write(b"".join(encoded))

    def read(self, first: int, count: int = 1) -> list[T]:
        self._file.seek(start := self.starts[first])
        values = self._file.read(self.starts[first + count] - start)
        return self._decoder.decode(_ARRAY_32 + count.to_bytes(4) + values)


class DiskList(Sequence[T]):
    """It never changes, gives a new copy of an item each time, and is for one thread. A slice copies nothing."""

    def __init__(self, items: _Items[T], indexes: range) -> None:
        self._items, self._indexes = items, indexes

    @staticmethod
    def of(shape: type[T], items: Iterable[T]) -> "DiskList[T]":
        written = _Items(shape, iter(items))
        return DiskList(written, range(len(written.starts) - 1))

    def __len__(self) -> int:
        return len(self._indexes)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> "DiskList[T]": ...

    def __getitem__(self, index: int | slice) -> "T | DiskList[T]":
        if isinstance(index, slice):
            return DiskList(self._items, self._indexes[index])
        return self._items.read(self._indexes[index])[0]

    def __iter__(self) -> Iterator[T]:
        own, size = self._indexes, _AT_ONCE if self._indexes.step == 1 else 1
        return chain.from_iterable(
            self._items.read(own[at], min(size, len(own) - at)) for at in range(0, len(own), size)
        )


def kept(shape: type[T], items: Iterable[T], *, on_disk: bool) -> Sequence[T]:
    """A tuple, unless they are to be `on_disk` and are more than a few."""
    items = iter(items)
    first = tuple(islice(items, FEW if on_disk else None))
    return DiskList.of(shape, chain(first, items)) if on_disk and len(first) == FEW else first


def kept_like(others: Sequence[object], shape: type[T], items: Iterable[T]) -> Sequence[T]:
    return kept(shape, items, on_disk=isinstance(others, DiskList))
