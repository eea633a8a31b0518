"""The interface of a file format. A format's module has one `Filter`, named `FILTER`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from postedit.core.progress import Progress
from postedit.core.projects.segments import Document, File, MemoryEntry, Term
from postedit.core.projects.units import Unit
from postedit.formats.hints import Hints


@dataclass(frozen=True, slots=True)
class Filter:
    """What can be read from a format's files and written into them. None is for what the format cannot do."""

    read_documents: Callable[[File, Hints, Progress], list[Document]] | None = None
    """Work to do."""
    write_translation: Callable[[File, Mapping[str, str], Hints], File] | None = None
    """The file with these translations, by the ids that `read_documents` gives with the same hints."""
    read_work: Callable[[File, Hints], Sequence[Unit]] | None = None
    """Finished post-editing."""
    read_terms: Callable[[File, Hints], list[Term]] | None = None
    read_memory: Callable[[File, Hints], Iterable[MemoryEntry]] | None = None
    splits_sentences: bool = False
    """Whether it cuts paragraphs into sentences. If so, an id is the paragraph's, a full stop and the
    sentence's number, and reader and writer obey `Hints.whole_paragraphs` and `Hints.joined`."""
