"""The entries of uploaded memories and glossaries: all read and checked before any is used."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from postedit.core.disk_list import DiskList
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import File, MemoryEntry, Term
from postedit.formats import reading

T = TypeVar("T", MemoryEntry, Term)


def read(
    shape: type[T],
    files: Sequence[File],
    languages: tuple[str, str],
    roles: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> Sequence[T]:
    reader: Callable[..., Iterable[Any]] = reading.read_terms if shape is Term else reading.read_memory
    # The reader of tables knows the translation as a draft.
    roles = {name: "mt" if role == "target" else role for name, role in (roles or {}).items()}

    def watched() -> Iterator[T]:
        for file in files:
            for entry in reader(file, *languages, roles):
                progress(0, 0)
                yield entry

    return DiskList.of(shape, watched())
