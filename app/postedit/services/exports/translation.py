"""The finished translation, back in the files that came in or as a bilingual file."""

import hashlib
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import msgspec

from postedit.core.errors import ConflictError, InputError
from postedit.core.exports.tables import Column, Table
from postedit.core.projects.segments import File, Segment
from postedit.formats.documents.larger_units import shared_out
from postedit.formats.remarks import collected_remarks
from postedit.formats.tables.output import MEDIA_TYPES, table_chunks
from postedit.formats.writing import write_bilingual, write_translation
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.storage import blobs
from postedit.storage.database import Transaction
from postedit.storage.models.jobs import Job
from postedit.storage.models.projects import DocumentRow, Project
from postedit.storage.projects import archiving, assignments, project_rows

WARNINGS_JOB = "export-warnings"
FORMATS = ("original", "tmx", "txt", *MEDIA_TYPES)
_COLUMNS = tuple(map(Column, ("document", "segment_id", "source", "translation", "translator")))


class UndecidedError(ConflictError):
    """A segment has several versions, and nothing says which goes in."""


@dataclass(frozen=True, slots=True)
class Preference:
    """Whose version goes in where a segment has several."""

    translators: Sequence[str] = ()
    """The first of these who did the segment."""
    systems: Sequence[str] = ()
    """Likewise, for a translator who did a segment once for each system."""


@dataclass(frozen=True, slots=True)
class OpenChoices:
    """What the export page must still ask."""

    segments: int
    """Those for which a preference leaves several versions."""
    translators: list[str]
    systems: list[str]
    has_originals: bool


@dataclass(frozen=True, slots=True)
class Translation:
    files: list[File]
    unfinished: int
    """Segments with no confirmed translation, which are as they came."""


class _Version(NamedTuple):
    translator: str
    system: str
    text: str
    reviewed: bool


class _Line(NamedTuple):
    document: str
    segment: Segment
    version: _Version | None

    @property
    def text(self) -> str:
        """A locked segment's translation is the one that it came with."""
        if self.version:
            return self.version.text
        return self.segment.drafts[0].text if self.segment.locked and self.segment.drafts else ""


def format_for(app: AppContext, grant: Grant, extension: str) -> str:
    """The format that a file name asks for: the original's, unless the extension names another of ours."""
    with app.db.read() as tx:
        own = any(
            name.lower().endswith(f".{extension}") for name in archiving.file_names(tx, grant.project.id)
        )
    return extension if extension in FORMATS and not own else "original"


def open_choices(app: AppContext, grant: Grant, preference: Preference) -> OpenChoices:
    with app.db.read() as tx:
        repeats = archiving.repeated_segments(tx, grant.project.id)
        versions = _preferred(tx, grant, preference, repeats, only_differing=True)
        undecided = [own for own in versions.values() if _differ(own)]
        has_originals = bool(archiving.file_names(tx, grant.project.id))
    shared = [version for own in undecided if len(_translators(own)) > 1 for version in own]
    repeated = {version.system for own in undecided if len(_translators(own)) == 1 for version in own}
    return OpenChoices(len(undecided), _translators(shared), sorted(repeated), has_originals)


def translation(
    app: AppContext, grant: Grant, preference: Preference, format: str = "original"
) -> Translation:
    if format not in FORMATS:
        raise InputError(
            f"a translation cannot be written as {format!r}; the formats are {', '.join(FORMATS)}"
        )
    languages = grant.project.source_lang, grant.project.target_lang
    with app.db.read() as tx:
        lines = list(_lines(tx, grant, preference))
        if format == "original":
            files = list(_originals(tx, project_rows.documents(tx, grant.project.id), lines, languages))
        elif format in MEDIA_TYPES:
            rows = (
                (
                    line.document,
                    line.segment.id,
                    line.segment.source,
                    line.text,
                    line.version and line.version.translator,
                )
                for line in lines
            )
            files = [
                File(
                    f"translation.{format}",
                    b"".join(table_chunks(Table("translation", _COLUMNS, rows), format)),
                )
            ]
        else:
            # Plain text stays aligned with the source; a memory holds only what was translated.
            pairs = ((line.segment.source, line.text) for line in lines if line.version or format == "txt")
            files = [write_bilingual(pairs, format, *languages)]
    return Translation(files, sum(not line.version and not line.segment.locked for line in lines))


def own_files(tx: Transaction, project: Project, assignment_id: int) -> list[File]:
    """The files that a translator has a part in, with their own confirmed translations and nobody else's."""
    held = {unit.segment_number for unit in assignments.held(tx, assignment_id) if unit.is_theirs}
    versions = {
        number: _Version("", system, text, reviewed)
        for number, by, system, text, reviewed in archiving.confirmed_texts(
            tx, project.id, only_differing=False
        )
        if by == assignment_id
    }
    segments = list(archiving.segments(tx, project.id))
    names = {one.document for one in segments if one.number in held and not one.segment.locked}
    lines = [_Line(one.document, one.segment, versions.get(one.number)) for one in segments]
    documents = [document for document in project_rows.documents(tx, project.id) if document.name in names]
    return (
        list(_originals(tx, documents, lines, (project.source_lang, project.target_lang)))
        if documents
        else []
    )


def start_warnings(app: AppContext, grant: Grant) -> Job:
    """The job whose result is `warnings`. The files are read again only once they or a translation have changed."""
    project, state = grant.project, hashlib.sha256()
    with app.db.read() as tx:
        content = archiving.file_names(tx, project.id), project_rows.last_segment_number(tx, project.id)
        languages = project.source_lang, project.target_lang
        for row in chain(
            [content, languages], archiving.confirmed_texts(tx, project.id, only_differing=False)
        ):
            state.update(msgspec.msgpack.encode(row))
    return lifecycle.start_once(app, grant, WARNINGS_JOB, "Checking the files", state.hexdigest())


def warnings(app: AppContext, grant: Grant) -> list[str]:
    """What would not go into the files that came in, whoever's versions are taken. It reads those files."""
    languages = grant.project.source_lang, grant.project.target_lang
    with app.db.read() as tx, collected_remarks() as remarks:
        if documents := project_rows.documents(tx, grant.project.id):
            lines = list(_lines(tx, grant, Preference(), any_version=True))
            try:
                deque(_originals(tx, documents, lines, languages), maxlen=0)
            except InputError as error:
                remarks.append(str(error))
    return remarks


def _originals(
    tx: Transaction, documents: Sequence[DocumentRow], lines: Sequence[_Line], languages: tuple[str, str]
) -> Iterator[File]:
    if not documents:
        raise ConflictError(
            "imported work has no original file to write the translation into; export it as tmx, txt or a table"
        )
    by_document: dict[str, dict[str, _Line]] = {}
    for line in lines:
        # Imported work may bring another source under the same names. The file's own segment comes first.
        by_document.setdefault(line.document, {}).setdefault(line.segment.id, line)
    for document in documents:
        texts, drafts, stored = dict[str, str](), {}, []
        for _, segment, version in by_document.get(document.name, {}).values():
            parts = [part for paragraph in segment.parts for part in paragraph] or [segment]
            stored += parts
            if version:
                texts |= shared_out(document.name, segment, version.text, languages[1])
                for part in parts:
                    drafts[part.id] = next((d.text for d in part.drafts if d.system == version.system), "")
        original, own = (
            blobs.file(
                tx, document.file_name, document.blob_id, blobs.size_of(tx, document.blob_id)
            ).for_reading(),
            by_document.get(document.name, {}).values(),
        )
        reviewed = [line.segment.id for line in own if line.version and line.version.reviewed]
        yield write_translation(
            document.name,
            document.format,
            original,
            texts,
            *languages,
            document.columns,
            drafts,
            stored,
            reviewed,
        ).in_memory()


def _lines(
    tx: Transaction, grant: Grant, preference: Preference, *, any_version: bool = False
) -> Iterator[_Line]:
    repeats = archiving.repeated_segments(tx, grant.project.id)
    versions = _preferred(tx, grant, preference, repeats)
    for one in archiving.segments(tx, grant.project.id):
        if one.number in repeats:
            continue
        own = versions.get(one.number, [])
        if _differ(own) and not any_version:
            people, systems = _translators(own), ", ".join(sorted(version.system for version in own))
            cause = (
                f"{', '.join(people)} translated it differently; choose whose version to export (on the command "
                "line, with --translator)"
                if len(people) > 1
                else f"{people[0]} translated it from {systems}; choose which version to export (on the command "
                "line, with --system)"
            )
            raise UndecidedError(f"{one.document}, segment {one.segment.id}: {cause}")
        yield _Line(one.document, one.segment, own[0] if own else None)


def _preferred(
    tx: Transaction,
    grant: Grant,
    preference: Preference,
    repeats: Mapping[int, int],
    *,
    only_differing: bool = False,
) -> dict[int, list[_Version]]:
    """By the number of a segment, those of its versions that the preference leaves."""
    names = {one.id: grant.name_of(one) for one in assignments.of_project(tx, grant.project.id)}
    if unknown := [name for name in preference.translators if name not in names.values()]:
        raise InputError(f"{unknown[0]!r} is not one of the translators: {', '.join(names.values())}")
    versions: dict[int, list[_Version]] = {}
    texts = archiving.confirmed_texts(tx, grant.project.id, only_differing=only_differing and not repeats)
    for number, by, system, text, reviewed in texts:
        versions.setdefault(repeats.get(number, number), []).append(
            _Version(names[by], system, text, reviewed)
        )
    return {number: _narrowed(own, preference) if own[1:] else own for number, own in versions.items()}


def _narrowed(versions: list[_Version], preference: Preference) -> list[_Version]:
    # A translator's second version from one system, which only an import can bring, revises the first.
    versions = list({(version.translator, version.system): version for version in versions}.values())
    for name in preference.translators:
        versions = [version for version in versions if version.translator == name] or versions
    for name in preference.systems:
        versions = [version for version in versions if version.system == name] or versions
    return versions


def _differ(versions: Sequence[_Version]) -> bool:
    return len({version.text for version in versions}) > 1


def _translators(versions: Sequence[_Version]) -> list[str]:
    return sorted({version.translator for version in versions})
