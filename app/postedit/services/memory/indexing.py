"""Keeps each resource's index: stored in blocks by the worker, and held open by every process that looks things up.

New entries are few at a time, so each process indexes those itself, and finds them at once.
"""

import mmap
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary, WeakSet

from postedit.core.errors import UnavailableError
from postedit.core.memory.index import BLOCK_CHARACTERS, BLOCK_ENTRIES, Block, Index, build_block
from postedit.core.projects.segments import MemoryEntry
from postedit.services.app_context import AppContext
from postedit.storage.database import Database
from postedit.storage.memory import entries, resources
from postedit.storage.memory.entries import BlockRange
from postedit.storage.models.memories import BlockRow, Resource

SECONDS_A_SWEEP = 5
SMALLEST_BLOCK = 100
_MOST_UNSTORED = 2000
"""Beyond these, entries are found once the worker has indexed them, as after an upgrade."""
_PURGED_AT_ONCE = 1000
_IDLE_SECONDS = 1800
_SMALL_BYTES = 2**21
_BYTES_IN_MEMORY = 400 * 2**20

Numbered = tuple[int, MemoryEntry]


@dataclass(slots=True)
class _Open:
    lock: threading.Lock = field(default_factory=threading.Lock)
    blocks: dict[int, Block] = field(default_factory=dict)
    index: Index = field(default_factory=lambda: Index([]))
    revision: int = -1
    used_at: float = 0


_open: WeakKeyDictionary[Database, dict[int, _Open]] = WeakKeyDictionary()
_in_memory: WeakSet[Block] = WeakSet()
_in_memory_lock = threading.Lock()


def index_of(app: AppContext, resource: Resource, timeout: float = -1) -> Index:
    """At least as new as `resource`. While another thread loads it, this waits for up to `timeout` seconds."""
    held, moment = _open.setdefault(app.db, {}), time.monotonic()
    one = held.get(resource.id) or held.setdefault(resource.id, _Open())
    one.used_at = moment
    if one.revision < resource.revision:
        if not one.lock.acquire(timeout=timeout):
            raise UnavailableError("the translation memory is being loaded; try again in a moment")
        try:
            if one.revision < resource.revision:
                _load(app, resource.id, one)
        finally:
            one.lock.release()
        for resource_id, other in list(held.items()):
            if moment - other.used_at > _IDLE_SECONDS:
                held.pop(resource_id, None)
    return one.index


def opened_block(data: bytes) -> Block:
    """In memory while there is room: reading a page back from disk would hold up every thread of the process.

    Beyond that it lies in a nameless file, so that the system can take its pages back.
    """
    with _in_memory_lock:
        if (
            len(data) < _SMALL_BYTES
            or len(data) + sum(len(one.data) for one in _in_memory) < _BYTES_IN_MEMORY
        ):
            _in_memory.add(block := Block(data))
            return block
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.flush()
        return Block(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def in_blocks(numbered: Iterable[Numbered]) -> Iterator[tuple[list[Numbered], bool]]:
    """The entries of each block, with whether it is full."""
    block, characters = list[Numbered](), 0
    for one in numbered:
        block.append(one)
        characters += len(one[1].source) + len(one[1].target)
        if len(block) == BLOCK_ENTRIES or characters >= BLOCK_CHARACTERS:
            yield block, True
            block, characters = [], 0
    if block:
        yield block, False


def bring_up_to_date(app: AppContext, resource_id: int, deadline: float = float("inf")) -> None:
    """Each step is one short transaction. Several processes may do this at once."""
    while time.monotonic() < deadline and _store_next_block(app, resource_id):
        pass


def purge(app: AppContext, resource_id: int, deadline: float) -> None:
    """Of a resource that is marked as deleted. A sweep does what is left at the deadline."""
    _open.get(app.db, {}).pop(resource_id, None)
    while time.monotonic() < deadline:
        with app.db.write() as tx:
            gone = entries.purge_some(tx, resource_id, _PURGED_AT_ONCE)
        if gone:
            app.db.forget_erased()
            return


def sweep(app: AppContext) -> None:
    deadline = time.monotonic() + SECONDS_A_SWEEP
    with app.db.read() as tx:
        any_expired = bool(resources.expired(tx))
    if any_expired:
        with app.db.write() as tx:
            for resource in resources.expired(tx):
                resources.mark_deleted(tx, resource)
    with app.db.read() as tx:
        waiting = resources.needing_work(tx)
    for resource in waiting:
        (purge if resource.deleted else bring_up_to_date)(app, resource.id, deadline)


def _load(app: AppContext, resource_id: int, one: _Open) -> None:
    with app.db.read() as tx:
        resource, ranges = tx.get(Resource, resource_id), entries.blocks(tx, resource_id)
        blocks = {
            block.id: one.blocks.get(block.id) or opened_block(entries.block_data(tx, block.id))
            for block in ranges
        }
        rows = entries.newest(tx, resource_id, _MOST_UNSTORED, after_id=ranges[-1].last_id if ranges else 0)
    unstored = [opened_block(build_block(own)) for own, _ in in_blocks(_numbered(reversed(rows)))]
    one.blocks, one.index = blocks, Index([*blocks.values(), *unstored])
    one.revision = resource.revision if resource else 2**62


def _numbered(rows: Iterable[entries.StoredEntry]) -> Iterator[Numbered]:
    return ((row.id, entries.as_memory_entry(row)) for row in rows)


def _store_next_block(app: AppContext, resource_id: int) -> bool:
    """Builds a stale block again, or else a new one. Gives whether there may be more to do."""
    with app.db.read() as tx:
        if (seen := tx.get(Resource, resource_id)) is None or seen.deleted or not seen.needs_indexing:
            return False
        ranges = entries.blocks(tx, resource_id)
        stale = next((block for block in ranges if block.is_stale), None)
        if stale:
            replaced, rows = [stale], entries.after(tx, resource_id, stale.first_id - 1, stale.last_id)
            own, is_full = list(_numbered(rows)), stale.is_full
        else:
            rows = entries.after(tx, resource_id, ranges[-1].last_id if ranges else 0)
            own, is_full = next(in_blocks(_numbered(rows)), ([], False))
            replaced = []
            if len(own) < SMALLEST_BLOCK and not is_full:
                own = []
            elif not is_full and (replaced := _to_merge(ranges, len(own))):
                rows = entries.after(tx, resource_id, replaced[0].first_id - 1)
                own, is_full = next(in_blocks(_numbered(rows)))
    data = build_block(own) if own else b""
    with app.db.write() as tx:
        if (resource := resources.locked(tx, resource_id)) is None:
            return False
        if not (own or replaced):
            resource.needs_indexing = resource.revision != seen.revision
            return False
        is_current = [block.id for block in entries.blocks(tx, resource_id)] == [block.id for block in ranges]
        if is_current and (not own or entries.count(tx, resource_id, own[0][0], own[-1][0]) == len(own)):
            entries.remove_blocks(tx, [block.id for block in replaced])
            if own:
                span = {"first_id": own[0][0], "last_id": own[-1][0], "size": len(own)}
                tx.add(BlockRow(resource_id=resource_id, is_full=is_full, data=data, **span))
            resource.revision += 1
    return True


def _to_merge(ranges: list[BlockRange], size: int) -> list[BlockRange]:
    """The last blocks, as long as each is not much larger than all that follows it. So blocks stay few."""
    merged: list[BlockRange] = []
    for block in reversed(ranges):
        if block.is_full or block.size > 2 * size:
            break
        merged.insert(0, block)
        size += block.size
    return merged
