"""What is in a memory or a glossary: importing, searching, correcting and exporting it."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from postedit.core.errors import InputError, LimitError, NotFoundError, about
from postedit.core.exports.tables import Column, Table
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import File, MemoryEntry, Term
from postedit.core.text.tags import MARKER
from postedit.formats.bilingual import tbx, tmx
from postedit.formats.io import limits
from postedit.formats.tables.output import MEDIA_TYPES, table_chunks
from postedit.formats.text.markers import has_text
from postedit.services.accounts.access import audit
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.memory import entry_files, indexing, management
from postedit.services.memory.management import ResourceGrant
from postedit.services.paging import Page, Paging
from postedit.storage.memory import entries, resources
from postedit.storage.memory.entries import Entry
from postedit.storage.models.jobs import Job
from postedit.storage.models.memories import Kind, Resource

IMPORT_JOB = "import-entries"
MAX_ENTRIES = limits.MAX_SEGMENTS
MOST_HITS = 1000
FORMATS: dict[Kind, tuple[str, ...]] = {"memory": ("tmx", *MEDIA_TYPES), "glossary": ("tbx", *MEDIA_TYPES)}
_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    known: int
    """Entries that it had already, or that the files repeat."""


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    source: str
    target: str
    forbidden: bool
    note: str
    before: str | None
    """The source of the segment that it came after: empty at the start of a file, and None if that is unknown."""


def start_import(
    app: AppContext, granted: ResourceGrant, files: Sequence[File], roles: Mapping[str, str]
) -> Job:
    if not files:
        raise InputError("give at least one file", field="files")
    title = f"Importing into {granted.resource.name}"
    return lifecycle.start(app, granted.actor, IMPORT_JOB, title, (granted.resource.id, roles), files)


def import_files(
    app: AppContext,
    granted: ResourceGrant,
    files: Sequence[File],
    roles: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> Imported:
    imported = fill(app, granted.resource, files, roles, progress)
    with app.db.write() as tx:
        resource = management.to_change(tx, granted)
        audit(
            tx, granted.actor, f"imported into a {resource.kind}", f"{imported.added:,} into {resource.name}"
        )
    return imported


def fill(
    app: AppContext,
    resource: Resource,
    files: Sequence[File],
    roles: Mapping[str, str] | None,
    progress: Progress,
) -> Imported:
    """Nothing is stored until all files have been read, and if storing fails or is cancelled, it is undone.

    The steps are short, so that nobody's typing waits. After a crash, doing it again adds what is missing.
    """
    shape: Any = MemoryEntry if resource.kind == "memory" else Term
    added, languages = array("q"), (resource.source_lang, resource.target_lang)
    read = entry_files.read(shape, files, languages, roles, progress)
    try:
        for start in range(0, len(read), _AT_ONCE):
            progress(start, len(read))
            batch = list(read[start : start + _AT_ONCE])
            with app.db.write() as tx:
                if (locked := resources.locked(tx, resource.id)) is None:
                    raise NotFoundError(f"the {resource.kind} has been deleted")
                new = entries.add(tx, locked, batch)
                _check_size(locked)
            added.extend(new)
    except BaseException:
        _undo(app, resource.id, added)
        raise
    indexing.bring_up_to_date(app, resource.id)
    return Imported(len(added), len(read) - len(added))


def search(app: AppContext, granted: ResourceGrant, phrase: str, paging: Paging) -> Page[Listed]:
    """The newest first. With a phrase, up to `MOST_HITS` entries that hold it on either side."""
    resource = granted.resource
    hits = (
        list(islice(indexing.index_of(app, resource).holding(phrase), MOST_HITS)) if phrase.strip() else None
    )
    with app.db.read() as tx:
        if hits is None:
            return Page(
                _listed(entries.newest(tx, resource.id, paging.limit, offset=paging.offset)),
                resource.size,
                paging,
            )
        found = entries.with_ids(tx, hits)
    rows = [found[hit] for hit in hits if hit in found]
    return Page(_listed(rows[paging.offset :][: paging.limit]), len(rows), paging)


def add(app: AppContext, granted: ResourceGrant, typed: Term, replacing: int | None = None) -> Listed:
    """A correction is a new entry in the place of the one that it is `replacing`, and so wins among equal matches.

    A memory takes only the two texts of what was `typed`.
    """
    entry = _checked(granted.resource.kind, typed)
    with app.db.write() as tx:
        resource = management.to_change(tx, granted)
        if replacing is not None:
            old = entries.with_ids(tx, [replacing]).get(replacing)
            if old is None or not entries.remove(tx, resource, [replacing]):
                raise _gone()
            if isinstance(entry, MemoryEntry):
                entry = replace(entries.as_memory_entry(old), source=entry.source, target=entry.target)
        entries.add(tx, resource, [entry])
        _check_size(resource)
        action = "added to" if replacing is None else "corrected"
        audit(tx, granted.actor, f"{action} a {resource.kind}", resource.name)
        ids = entries.ids_by_digest(tx, [entries.digest_of(resource.id, entry)])
        return _listed(entries.with_ids(tx, list(ids.values())).values())[0]


def remove(app: AppContext, granted: ResourceGrant, entry_id: int) -> None:
    with app.db.write() as tx:
        resource = management.to_change(tx, granted)
        if not entries.remove(tx, resource, [entry_id]):
            raise _gone()
        audit(tx, granted.actor, f"deleted from a {resource.kind}", resource.name)


def export(app: AppContext, granted: ResourceGrant, format: str = "") -> tuple[str, Iterator[bytes]]:
    """The file's name and its content. By default it is TMX or TBX."""
    resource, offered = granted.resource, FORMATS[granted.resource.kind]
    if (format := format or offered[0]) not in offered:
        raise InputError(
            f"a {resource.kind} cannot be written as {format!r}; the formats are {', '.join(offered)}"
        )
    with app.db.write() as tx:
        audit(tx, granted.actor, f"exported a {resource.kind}", resource.name)

    def chunks() -> Iterator[bytes]:
        languages = resource.source_lang, resource.target_lang
        with app.db.read() as tx:
            rows = entries.after(tx, resource.id)
            if format == "tmx":
                yield from tmx.write_memory(map(entries.as_memory_entry, rows), *languages)
            elif format == "tbx":
                yield from tbx.write_terms(map(entries.as_term, rows), *languages)
            else:
                yield from table_chunks(table_of(resource.kind, rows), format)

    return f"{resource.name}.{format}", chunks()


def table_of(kind: Kind, rows: Iterable[object], *first: Column) -> Table:
    """Of terms or of a memory's entries, as an import reads it again."""
    columns = [*first, Column("source"), Column("target")]
    columns += [Column("forbidden", bool), Column("note")] if kind == "glossary" else []
    return Table(kind, columns, ([getattr(row, column.name) for column in columns] for row in rows))


def _undo(app: AppContext, resource_id: int, added: Sequence[int]) -> None:
    for start in range(0, len(added), _AT_ONCE):
        with app.db.write() as tx:
            if resource := resources.locked(tx, resource_id):
                entries.remove(tx, resource, list(added[start : start + _AT_ONCE]))


def _check_size(resource: Resource) -> None:
    if resource.size > MAX_ENTRIES:
        raise LimitError(
            f"a {resource.kind} can contain up to {MAX_ENTRIES:,} entries; import these into another one"
        )


def _checked(kind: Kind, typed: Term) -> Entry:
    source, target, note = (
        text.replace("\r\n", "\n").strip() for text in (typed.source, typed.target, typed.note)
    )
    for name, text in (("source", source), ("target", target), ("note", note)):
        with about(name):
            if len(text) > limits.MAX_SEGMENT_CHARS:
                raise LimitError(f"the {name} may have up to {limits.MAX_SEGMENT_CHARS:,} characters")
            if name != "note" and not has_text(text):
                raise InputError(f"give the {name}")
    if kind == "glossary":
        return Term(MARKER.sub("", source), MARKER.sub("", target), typed.forbidden, note)
    return MemoryEntry(source, target)


def _listed(rows: Iterable[entries.StoredEntry]) -> list[Listed]:
    return [Listed(row.id, row.source, row.target, row.forbidden, row.note, row.before) for row in rows]


def _gone() -> NotFoundError:
    return NotFoundError("there is no such entry; someone may have just corrected or deleted it")
