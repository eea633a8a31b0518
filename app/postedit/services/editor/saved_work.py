"""Bringing in the file that the editor saves where it cannot send its batches."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from postedit.core.errors import InputError
from postedit.core.log.batches import Batch, read_saved_work
from postedit.core.projects.segments import File
from postedit.services.accounts.access import Grant, audit
from postedit.services.app_context import AppContext
from postedit.services.editor.ingest import BatchGroup
from postedit.services.jobs import lifecycle
from postedit.storage import blobs, jobs
from postedit.storage.database import Transaction, by_indexes
from postedit.storage.models.jobs import Job

JOB = "saved-work"
EVENTS_AT_ONCE = 4000
_PIECE_WEIGHT = 20
"""Placing a visit takes as long as storing about so many events."""


def bring_in(app: AppContext, grant: Grant, file: File) -> int:
    """Checks the whole file first, and gives the number of its events.

    It is then stored in parts, beside a job that the worker takes up only if this process is killed.
    """
    batches = read_saved_work(file)
    bare = (replace(one, visits=[replace(visit, events=[]) for visit in one.visits]) for one in batches)
    for part in _parts(bare):
        with app.db.write() as tx, by_indexes(tx):
            _placed(tx, grant, part, file.name)
    with blobs.storing(app.db, [file]) as stored, app.db.write() as tx:
        job = lifecycle.add(tx, grant, JOB, "Bringing in saved work")
        jobs.add_files(tx, job.id, stored, output=False)
        audit(tx, grant, "brought in saved work")
    store(app, grant, batches, file.name)
    with app.db.write() as tx:
        if unneeded := tx.get(Job, job.id):
            tx.delete(unneeded)
    return sum(batch.size for batch in batches)


def store(app: AppContext, grant: Grant, batches: Sequence[Batch], file_name: str) -> None:
    """Safe to repeat, as for batches from a browser."""
    for part in _parts(batches):
        app.db.give_way()
        with app.db.write() as tx, by_indexes(tx):
            _placed(tx, grant, part, file_name).write()
    app.queue.wake_measuring()


def _placed(tx: Transaction, grant: Grant, batches: Sequence[Batch], file_name: str) -> BatchGroup:
    group = BatchGroup(tx, batches)
    for batch in batches:
        hold = group.holds.get(batch.lease)
        if hold is None or hold.project_id != grant.project.id:
            raise InputError("this work was not done in this project", file=file_name)
        group.add(hold, batch)
    return group


def _parts(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    """In their order, and each small enough for one transaction."""
    part, weight = list[Batch](), 0
    for piece in (piece for batch in batches for piece in _pieces(batch)):
        part.append(piece)
        weight += _PIECE_WEIGHT + piece.size
        if weight >= EVENTS_AT_ONCE:
            yield part
            part, weight = [], 0
    if part:
        yield part


def _pieces(batch: Batch) -> Iterator[Batch]:
    for visit in batch.visits:
        for start in range(0, len(visit.events) or 1, EVENTS_AT_ONCE):
            yield Batch(batch.lease, [replace(visit, events=visit.events[start : start + EVENTS_AT_ONCE])])
    if batch.release or not batch.visits:
        yield replace(batch, visits=[])
