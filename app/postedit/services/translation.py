"""The finished translation, back in the files that came in or as a bilingual file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from postedit.core.errors import ConflictError, InputError
from postedit.core.segments import File
from postedit.core.tables import Column, Table
from postedit.formats.table_output import MEDIA_TYPES, table_chunks
from postedit.formats.writing import write_bilingual, write_translation
from postedit.services.access import Grant
from postedit.services.workbench import Workbench
from postedit.storage import assignments, kept, projects

FORMATS = ("original", "tmx", "txt", *MEDIA_TYPES)


@dataclass(frozen=True, slots=True)
class Preference:
    """Whose version goes in where a segment has several."""

    translators: Sequence[str] = ()
    """The first of these who did the segment."""
    system: str = ""
    """For a translator who did a segment once for each system."""


class Version(NamedTuple):
    translator: str
    system: str
    text: str


@dataclass(frozen=True, slots=True)
class Translation:
    files: list[File]
    unfinished: int
    """Segments with no confirmed translation, which are as they came."""


def format_for(bench: Workbench, grant: Grant, extension: str) -> str:
    """The format that a file name asks for: the original's, unless the extension names another of ours."""
    with bench.db.read() as tx:
        documents = projects.documents(tx, grant.project.id)
    own = any(one.file_name.lower().endswith(f".{extension}") for one in documents)
    return extension if extension in FORMATS and not own else "original"


def translation(
    bench: Workbench, grant: Grant, preference: Preference, format: str = "original"
) -> Translation:
    if format not in FORMATS:
        raise InputError(
            f"a translation cannot be written as {format!r}; the formats are {', '.join(FORMATS)}"
        )
    project = grant.project
    with bench.db.read() as tx:
        names = {one.id: grant.name_of(one) for one in assignments.of_project(tx, project.id)}
        if unknown := [name for name in preference.translators if name not in names.values()]:
            raise InputError(f"{unknown[0]!r} is not one of the translators: {', '.join(names.values())}")
        versions: dict[int, list[Version]] = {}
        for number, by, system, text in kept.confirmed_texts(tx, project.id):
            versions.setdefault(number, []).append(Version(names[by], system, text))
        rows, unfinished = [], 0
        for one in kept.segments(tx, project.id):
            chosen = _chosen(
                versions.get(one.number, []), preference, f"{one.document}, segment {one.segment.id}"
            )
            unfinished += chosen is None and not one.segment.locked
            rows.append((one.document, one.segment, chosen))
        languages = project.source_lang, project.target_lang
        if format == "original":
            texts: dict[str, dict[str, str]] = {}
            for document, segment, chosen in rows:
                if chosen:
                    texts.setdefault(document, {})[segment.id] = chosen.text
            files = [
                write_translation(
                    one.name,
                    one.format,
                    File(one.file_name, one.original),
                    texts.get(one.name, {}),
                    *languages,
                    one.columns,
                )
                for one in projects.documents(tx, project.id)
            ]
            if not files:
                raise ConflictError(
                    "imported work has no file to go back into; export it as tmx, txt or a table"
                )
            return Translation(files, unfinished)
    if format == "tmx":
        pairs = ((segment.source, chosen.text) for _, segment, chosen in rows if chosen)
        return Translation([write_bilingual(pairs, format, *languages)], unfinished)
    # A locked segment's translation is the one that it came with.
    lines = [
        (
            document,
            s.id,
            s.source,
            c.text if c else s.drafts[0].text if s.locked and s.drafts else "",
            c and c.translator,
        )
        for document, s, c in rows
    ]
    if format == "txt":
        return Translation([write_bilingual((line[2:4] for line in lines), format, *languages)], unfinished)
    table = Table(
        "translation",
        [*map(Column, ("document", "segment_id", "source", "translation", "translator"))],
        lines,
    )
    return Translation([File(f"translation.{format}", b"".join(table_chunks(table, format)))], unfinished)


def _chosen(versions: list[Version], preference: Preference, place: str) -> Version | None:
    for name in preference.translators:
        if own := [version for version in versions if version.translator == name]:
            versions = own
            break
    versions = [version for version in versions if version.system == preference.system] or versions
    if len({version.text for version in versions}) > 1:
        if len(people := sorted({version.translator for version in versions})) > 1:
            raise ConflictError(
                f"{place}: {', '.join(people)} translated it differently; choose whose version goes in "
                "(on the command line, with --translator)"
            )
        systems = ", ".join(sorted(version.system for version in versions))
        raise ConflictError(
            f"{place}: {people[0]} did it from {systems}; choose which goes in (on the command line, with --system)"
        )
    return versions[0] if versions else None
