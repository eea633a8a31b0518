"""The files of an engine test or a quote, and which MT in them is the engine's."""

from collections.abc import Iterable, Mapping, Sequence

from postedit.core.errors import InputError
from postedit.core.progress import Progress
from postedit.core.segments import Document, File, Segment
from postedit.formats.xliff.slot import MEMORY
from postedit.services import creation
from postedit.services.creation import NewProject
from postedit.storage.models.pricing import TestedEngine


def read(
    files: Sequence[File], engine: TestedEngine | None, roles: Mapping[str, str], progress: Progress
) -> list[Document]:
    languages = (engine.source_lang, engine.target_lang) if engine else ("", "")
    return creation.read(files, NewProject("", *languages, roles=roles), progress)


def open_segments(documents: Iterable[Document]) -> list[Segment]:
    return [segment for document in documents for segment in document.segments if not segment.locked]


def systems_in(segments: Iterable[Segment]) -> list[str]:
    return sorted({draft.system for segment in segments for draft in segment.drafts} - {MEMORY})


def draft_of(segment: Segment, system: str) -> str:
    return next((draft.text for draft in segment.drafts if draft.system == system), "")


def choose_system(present: Sequence[str], named: str, engine: TestedEngine | None = None) -> str:
    """The one that is named; or else the only one, or the one that has the engine's name."""
    if not present:
        raise InputError("there is no MT; in a table, it goes into a column named mt")
    named = named.strip()
    if len(present) == 1 and not named:
        return present[0]
    by_name = {system.casefold(): system for system in present}
    for name in [named] if named or not engine else [engine.title, engine.name]:
        if name.casefold() in by_name:
            return by_name[name.casefold()]
    cause = f"there is no MT named {named[:60]!r}" if named else "say which MT is this engine's"
    raise InputError(f"{cause}; choose among: {', '.join(present[:20])}")
