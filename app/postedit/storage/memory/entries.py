"""The entries of memories and glossaries, and the blocks of their index."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import Row, Select, asc, bindparam, delete, desc, exists, func, insert, select

from postedit.core.clock import now
from postedit.core.projects.segments import EMPTY, MemoryEntry, Term
from postedit.storage.database import Transaction, upsert
from postedit.storage.models.base import storable
from postedit.storage.models.memories import BlockRow, EntryRow, Resource, StaleBlock, WrittenUnit
from postedit.storage.models.work import UnitRow

Entry = MemoryEntry | Term
StoredEntry = Row[*tuple[Any, ...]]

_ENTRIES = select(*(column for column in EntryRow.__table__.columns if column.name != "digest"))
_WITH_IDS = _ENTRIES.where(EntryRow.id.in_(bindparam("ids", expanding=True)))
_AUTHORS = (
    select(WrittenUnit.entry_id, UnitRow.assignment_id, UnitRow.position, UnitRow.project_id)
    .join(UnitRow, UnitRow.id == WrittenUnit.unit_id)
    .where(WrittenUnit.entry_id.in_(bindparam("ids", expanding=True)))
)


class BlockRange(NamedTuple):
    id: int
    first_id: int
    last_id: int
    size: int
    is_full: bool
    is_stale: bool


def as_memory_entry(row: StoredEntry) -> MemoryEntry:
    return MemoryEntry(row.source, row.target, row.before, row.tags or EMPTY)


def as_term(row: StoredEntry) -> Term:
    return Term(row.source, row.target, row.forbidden, row.note)


def digest_of(resource_id: int, entry: Entry) -> int:
    more = [entry.forbidden, storable(entry.note)] if isinstance(entry, Term) else [entry.before]
    content = msgspec.json.encode([resource_id, storable(entry.source), storable(entry.target), *more])
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def ids_by_digest(tx: Transaction, digests: Collection[int]) -> dict[int, int]:
    query = select(EntryRow.digest, EntryRow.id).where(EntryRow.digest.in_(digests))
    return dict(tx.connection().execute(query).all())


def add(tx: Transaction, resource: Resource, entries: Sequence[Entry]) -> list[int]:
    """The ids of those that were new. The caller holds the resource's lock."""
    new = {digest_of(resource.id, entry): entry for entry in entries}
    for known in ids_by_digest(tx, new.keys()):
        del new[known]
    if not new:
        return []
    last = tx.scalar(select(func.max(EntryRow.id))) or 0
    rows = [
        {"resource_id": resource.id, "digest": digest, "source": entry.source, "target": entry.target}
        | (
            {"before": None, "tags": None, "forbidden": entry.forbidden, "note": entry.note}
            if isinstance(entry, Term)
            else {"before": entry.before, "tags": entry.tags or None, "forbidden": False, "note": ""}
        )
        for digest, entry in new.items()
    ]
    tx.connection().execute(insert(EntryRow), rows)
    _changed(resource, len(rows))
    added = select(EntryRow.id).where(EntryRow.resource_id == resource.id, EntryRow.id > last)
    return list(tx.connection().scalars(added.order_by(EntryRow.id)))


def remove(tx: Transaction, resource: Resource, ids: Collection[int]) -> int:
    """How many there were. The caller holds the resource's lock."""
    own = (EntryRow.resource_id == resource.id, EntryRow.id.in_(ids))
    gone = tx.connection().scalars(delete(EntryRow).where(*own).returning(EntryRow.id)).all() if ids else []
    if gone:
        for block in blocks(tx, resource.id):
            if any(block.first_id <= one <= block.last_id for one in gone):
                tx.execute(upsert(tx, StaleBlock).values(block_id=block.id).on_conflict_do_nothing())
        _changed(resource, -len(gone))
    return len(gone)


def _changed(resource: Resource, growth: int) -> None:
    resource.size += growth
    resource.revision += 1
    resource.needs_indexing, resource.changed_at = True, now()


def with_ids(tx: Transaction, ids: Sequence[int]) -> dict[int, StoredEntry]:
    return {row.id: row for row in tx.connection().execute(_WITH_IDS, {"ids": ids})} if ids else {}


def authors(tx: Transaction, ids: Sequence[int], project_id: int) -> dict[int, list[tuple[int, int]]]:
    """For the entries that the project wrote: the assignment and position of each unit that they came from."""
    found: dict[int, list[tuple[int, int]]] = {}
    for entry_id, assignment_id, position, project in tx.connection().execute(_AUTHORS, {"ids": ids}):
        if project == project_id and entry_id:
            found.setdefault(entry_id, []).append((assignment_id, position))
    return found


def after(tx: Transaction, resource_id: int, entry_id: int = 0, up_to: int = 2**62) -> Iterator[StoredEntry]:
    """The oldest first, read in small steps."""
    query = _in_order(resource_id, asc).where(EntryRow.id <= up_to)
    while rows := tx.connection().execute(query.where(EntryRow.id > entry_id).limit(2000)).all():
        yield from rows
        entry_id = rows[-1].id


def newest(
    tx: Transaction, resource_id: int, limit: int, *, after_id: int = 0, offset: int = 0
) -> Sequence[StoredEntry]:
    query = _in_order(resource_id, desc).where(EntryRow.id > after_id)
    return tx.connection().execute(query.offset(offset).limit(limit)).all()


def _in_order(resource_id: int, direction: Callable[[Any], Any]) -> Select[*tuple[Any, ...]]:
    """Given a plain `=`, PostgreSQL would walk the primary key, through all the entries of other memories."""
    query = _ENTRIES.where(EntryRow.resource_id.in_([resource_id, resource_id]))
    return query.order_by(direction(EntryRow.resource_id), direction(EntryRow.id))


def count(tx: Transaction, resource_id: int, first_id: int, last_id: int) -> int:
    query = select(func.count()).where(
        EntryRow.resource_id == resource_id, EntryRow.id.between(first_id, last_id)
    )
    return tx.scalar(query) or 0


def blocks(tx: Transaction, resource_id: int) -> list[BlockRange]:
    is_stale = exists().where(StaleBlock.block_id == BlockRow.id)
    query = select(
        BlockRow.id, BlockRow.first_id, BlockRow.last_id, BlockRow.size, BlockRow.is_full, is_stale
    )
    rows = tx.connection().execute(query.where(BlockRow.resource_id == resource_id))
    return sorted(map(BlockRange._make, rows), key=lambda block: block.first_id)


def block_data(tx: Transaction, block_id: int) -> bytes:
    return tx.connection().execute(select(BlockRow.data).where(BlockRow.id == block_id)).scalar_one()


def remove_blocks(tx: Transaction, ids: Sequence[int]) -> None:
    tx.connection().execute(delete(BlockRow).where(BlockRow.id.in_(ids)))


def purge_some(tx: Transaction, resource_id: int, limit: int) -> bool:
    """Removes a part of a deleted resource. Gives whether nothing is left of it."""
    if left := blocks(tx, resource_id):
        remove_blocks(tx, [left[0].id])
        return False
    some = select(EntryRow.id).where(EntryRow.resource_id == resource_id).limit(limit)
    if tx.connection().execute(delete(EntryRow).where(EntryRow.id.in_(some))).rowcount == limit:
        return False
    own = WrittenUnit.resource_id == resource_id
    units = select(WrittenUnit.unit_id).where(own).limit(limit).correlate(None)
    if (
        tx.connection().execute(delete(WrittenUnit).where(own, WrittenUnit.unit_id.in_(units))).rowcount
        == limit
    ):
        return False
    tx.execute(delete(Resource).where(Resource.id == resource_id))
    return True
