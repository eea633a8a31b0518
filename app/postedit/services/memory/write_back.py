"""Production work writes its text into a memory, just before a unit's measures are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from postedit.core.projects.presets import Setup
from postedit.core.projects.segments import EMPTY, MemoryEntry
from postedit.formats.text.markers import has_text
from postedit.storage.database import ROWS_AT_ONCE, Database, Transaction
from postedit.storage.memory import entries, resources, written
from postedit.storage.models.memories import Resource, ResourceLink, WrittenUnit
from postedit.storage.models.projects import Project
from postedit.storage.projects import project_rows
from postedit.storage.review import texts


def is_production(project: Project) -> bool:
    return project.reviews_id is None and Setup(project.design, project.task).is_production


def entry_of(row: Any, text: str) -> MemoryEntry:
    """From a row of `storage.memory.written`."""
    tags = row.details.tags if row.details else EMPTY
    return MemoryEntry(row.source.strip(), text.strip(), row.before, tags)


def write_apart(db: Database, project: Project, unit_ids: Sequence[int]) -> None:
    """`write` in a transaction of its own, which is not begun where no memory can be written."""
    if unit_ids and (project.reviews_id or is_production(project)):
        with db.write() as tx:
            write(tx, project, unit_ids)


def write(tx: Transaction, project: Project, unit_ids: Sequence[int]) -> None:
    """A unit's new final text replaces the one that it wrote before. Takes the units of a review step too."""
    if project.reviews_id is not None:
        if (reviewed := project_rows.get(tx, project.reviews_id)) is None:
            return
        project, unit_ids = reviewed, written.reviewed_by(tx, unit_ids)
    if not (unit_ids and is_production(project)):
        return
    # The lock comes first, so that of two workers the later one writes the later text.
    if (memory := _memory_of(tx, project.id)) is None:
        return
    final = {unit_id: one.text for unit_id, one in texts.final_texts(tx, project.id, unit_ids).items()}
    rows = written.to_write(tx, unit_ids)
    wanted = {
        row.id: entry_of(row, text)
        for row in rows
        if has_text(row.source) and has_text(text := final.get(row.id, row.text))
    }
    digests = {unit_id: entries.digest_of(memory.id, entry) for unit_id, entry in wanted.items()}
    records = written.records(tx, memory.id, unit_ids)
    outdated = [record for record in records if record.digest != digests.get(record.unit_id)]
    current = {record.unit_id for record in records if record not in outdated}
    _take_out(tx, memory, outdated)
    drafts = {row.id: (row.draft or "").strip() for row in rows}
    unchanged = {id: one for id, one in wanted.items() if id not in current and one.target == drafts[id]}
    for unit_id in _held_without_context(tx, memory, unchanged):
        tx.add(WrittenUnit(unit_id=unit_id, resource_id=memory.id, digest=digests[unit_id], entry_id=None))
        current.add(unit_id)
    if new := [unit_id for unit_id in wanted if unit_id not in current]:
        added = set(entries.add(tx, memory, [wanted[unit_id] for unit_id in new]))
        memory.edited = True
        ids = entries.ids_by_digest(tx, [digests[unit_id] for unit_id in new])
        ours = added | written.with_author(tx, list(ids.values()))
        for unit_id in new:
            entry_id = ids[digest := digests[unit_id]]
            entry = entry_id if entry_id in ours else None
            tx.add(WrittenUnit(unit_id=unit_id, resource_id=memory.id, digest=digest, entry_id=entry))


def _held_without_context(tx: Transaction, memory: Resource, wanted: Mapping[int, MemoryEntry]) -> list[int]:
    """The units whose entry the memory has already, as a client's file or a manager gave it."""
    digests = {id: entries.digest_of(memory.id, replace(one, before=None)) for id, one in wanted.items()}
    held = entries.ids_by_digest(tx, list(digests.values()))
    return [unit_id for unit_id, digest in digests.items() if digest in held]


def erase(db: Database, assignment_id: int) -> None:
    """Takes a translator's text out of every memory, in short steps. The memories' indexes still hold it."""
    with db.read() as tx:
        found = written.units_of(tx, assignment_id)
    for resource_id, own in groupby(found, itemgetter(0)):
        unit_ids = [unit_id for _, unit_id in own]
        for start in range(0, len(unit_ids), ROWS_AT_ONCE):
            db.give_way()
            with db.write() as tx:
                if memory := resources.locked(tx, resource_id):
                    _take_out(
                        tx, memory, written.records(tx, resource_id, unit_ids[start : start + ROWS_AT_ONCE])
                    )


def _take_out(tx: Transaction, memory: Resource, records: Sequence[WrittenUnit]) -> None:
    """An entry goes with the last of the units that wrote it."""
    if records:
        ids = {record.entry_id for record in records if record.entry_id}
        written.forget(tx, memory.id, [record.unit_id for record in records])
        entries.remove(tx, memory, ids - written.with_author(tx, ids))


def _memory_of(tx: Transaction, project_id: int) -> Resource | None:
    """The memory that the project was given, or else its working memory, from which colleagues get matches."""

    def linked() -> Resource | None:
        found = (one for one, link in resources.links(tx, project_id) if link.writes or one.project_id)
        chosen = min(found, key=lambda one: one.project_id is not None, default=None)
        return chosen and resources.locked(tx, chosen.id)

    if memory := linked():
        return memory
    project_rows.lock_name(tx, f"\nworking memory {project_id}")
    if (memory := linked()) or project_rows.get(tx, project_id) is None:
        return memory
    memory = Resource(kind="memory", name="", source_lang="", target_lang="", project_id=project_id)
    tx.add(memory)
    tx.flush()
    tx.add(ResourceLink(project_id=project_id, resource_id=memory.id))
    return memory
