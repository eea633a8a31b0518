"""What there is to translate."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import BinaryIO, Literal

import msgspec

from postedit.core.disk_list import kept_like
from postedit.core.projects.places import Place, Subtitle

DEFAULT_SYSTEM = "MT"
"""The system of a draft whose file does not name one."""

FROM_SCRATCH = "from scratch"
"""The system of a unit that is translated with no draft."""

MEMORY = "TM"
"""The system of a draft that is an earlier translation: a memory's, or a person's in a CAT file.

It is never a condition: whoever has the segment gets it.
"""

Origin = Literal["engine", "memory", "file", "person"]
"""What made a draft. `file` is a target that came with no word on what made it, and is taken for MT."""

MT_ORIGINS: tuple[Origin, ...] = ("engine", "file")

EMPTY: Mapping[str, str] = {}
"""One for all segments: empty mappings of their own would be a fifth of their memory."""

CHUNK_BYTES = 2**20
"""Files are stored in chunks of this size, so another size needs a migration."""

LARGE_BYTES = 32 * 2**20


@dataclass(frozen=True, slots=True)
class File:
    name: str
    data: bytes = field(repr=False)

    @property
    def size(self) -> int:
        return len(self.data)

    @property
    def is_large(self) -> bool:
        """Whether its bytes are kept out of memory, and are so many that what is read from them should be too."""
        return False

    @property
    def head(self) -> bytes:
        """Enough of its start to tell its format."""
        return next(iter(self.chunks()), b"")

    def open(self) -> BinaryIO:
        return io.BytesIO(self.data)

    def chunks(self) -> Iterable[bytes]:
        return (self.data[start : start + CHUNK_BYTES] for start in range(0, self.size, CHUNK_BYTES))

    def in_memory(self) -> "File":
        return File(self.name, self.data)


class StreamedFile(File):
    """A file whose bytes lie elsewhere. Each use of `data` fetches them all, which `head` and `chunks` avoid."""

    _size: int
    _chunks: Callable[[], Iterable[bytes]]

    def __init__(self, name: str, size: int, chunks: Callable[[], Iterable[bytes]]) -> None:
        """The size is 0 for bytes that are still being made."""
        for attribute, value in (("name", name), ("_size", size), ("_chunks", chunks)):
            object.__setattr__(self, attribute, value)

    @property
    def size(self) -> int:
        return self._size

    @property
    def is_large(self) -> bool:
        return self._size > LARGE_BYTES

    @property
    def data(self) -> bytes:
        return joined(self.chunks())

    def chunks(self) -> Iterable[bytes]:
        return self._chunks()


def joined(chunks: Iterable[bytes]) -> bytes:
    """Unlike `bytes.join`, this does not hold the chunks and the whole at the same time."""
    whole = io.BytesIO()
    whole.writelines(chunks)
    return whole.getvalue()


# Drafts and segments come by the million, and a struct is made ten times as fast as a frozen dataclass.
class Draft(msgspec.Struct, frozen=True, gc=False):
    system: str
    text: str
    labels: Mapping[str, str] = msgspec.field(default_factory=lambda: EMPTY)
    """Labels that differ between the drafts of one segment."""
    origin: Origin = "engine"

    def __post_init__(self) -> None:
        if self.system == MEMORY and self.origin != "person":
            msgspec.structs.force_setattr(self, "origin", "memory")


class Segment(msgspec.Struct, frozen=True, gc=False):
    id: str
    """The file's own id, or else the number of the segment; unique in its document."""
    source: str
    drafts: tuple[Draft, ...] = ()
    """At most one for each system."""
    references: tuple[str, ...] = ()
    labels: Mapping[str, str] = msgspec.field(default_factory=lambda: EMPTY)
    locked: bool = False
    """Locked or untranslatable in the file: shown as context, never opened."""
    notes: tuple[str, ...] = ()
    max_length: int | None = None
    match_rate: float | None = None
    """The translation memory's match, in per cent."""
    tags: Mapping[str, str] = msgspec.field(default_factory=lambda: EMPTY)
    """For each marker in the texts, the markup that it stands for, to show to the translator."""
    place: Place | None = None
    """None in tables and bilingual files, and in projects that were made before places were read."""
    subtitle: Subtitle | None = None
    parts: "tuple[tuple[Segment, ...], ...]" = ()
    """Of a larger unit of work: the file's segments that it was made from, by paragraph."""

    def match_rate_of(self, draft: Draft) -> float | None:
        """The rate belongs to the memory's draft, or else to an unnamed one; never to a named engine's."""
        unnamed = draft.system == DEFAULT_SYSTEM and all(other.system != MEMORY for other in self.drafts)
        return self.match_rate if draft.system == MEMORY or unnamed else None


def label_names(segments: Iterable[Segment]) -> tuple[str, ...]:
    """With those of their drafts, in the order in which they first come."""
    names: dict[str, str] = {}
    for segment in segments:
        if segment.labels:
            names.update(segment.labels)
        for draft in segment.drafts:
            if draft.labels:
                names.update(draft.labels)
    return tuple(names)


@dataclass(frozen=True, slots=True)
class ColumnReading:
    """How one column of a table, or one line-aligned file, was understood."""

    header: str
    role: str
    """`segment_id`, `document`, `source`, `mt`, `system`, `reference`, `label` and so on."""


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    format: str
    original: File
    """The bytes into which the translation is written back."""
    segments: Sequence[Segment]
    """Those of a large file are a `DiskList`, so go through them as few times as possible, and keep none."""
    source_lang: str = ""
    target_lang: str = ""
    columns: tuple[ColumnReading, ...] = ()
    remarks: tuple[str, ...] = ()
    """What the reader decided or passed over, in sentences for the person who brought the file."""

    def with_segments(self, segments: Iterable[Segment]) -> "Document":
        return replace(self, segments=kept_like(self.segments, Segment, segments))


@dataclass(frozen=True, slots=True)
class Term:
    source: str
    target: str
    forbidden: bool = False
    note: str = ""


@dataclass(frozen=True, slots=True)
class MemoryEntry:
    source: str
    target: str
    before: str | None = None
    """The source of the segment before it: empty at the start of a document, and None where it is not known."""
    tags: Mapping[str, str] = field(default_factory=lambda: EMPTY)
    """As in `Segment`."""
