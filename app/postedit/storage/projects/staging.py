"""Hidden projects. A large project is written, and deleted, in short steps while nobody can reach it.

So it appears and disappears whole. What a killed process leaves hidden is deleted by a sweep.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select, update

from postedit.core.clock import now
from postedit.core.errors import UnavailableError
from postedit.storage.database import ROWS_AT_ONCE, Database, Transaction, allow_commit, last_step
from postedit.storage.memory import resources
from postedit.storage.models.estimates import PredictionRow
from postedit.storage.models.log import EventRow, VisitRow
from postedit.storage.models.memories import Resource
from postedit.storage.models.projects import HIDDEN, DraftRow, Project, SegmentRow
from postedit.storage.models.reviews import ReviewItem
from postedit.storage.models.work import Assignment, UnitChange, UnitRow
from postedit.storage.review.items import with_steps
from postedit.storage.schema import all_tables

ABANDONED_AFTER = timedelta(minutes=5)
_RENEW_EVERY = timedelta(seconds=30)
"""During a backup, PostgreSQL keeps each version of the project's row, and reads them all for each new unit."""
SECONDS_TO_WAIT = 1
"""For how long a caller deletes. The worker's sweep does the rest."""
_VISITS_AT_ONCE = 20
_BY_SEGMENT: dict[Any, Any] = {
    PredictionRow: PredictionRow.segment_number,
    ReviewItem: ReviewItem.number,
    DraftRow: DraftRow.segment_number,
    SegmentRow: SegmentRow.number,
}
_DELETED_IN_STEPS = {model.__tablename__ for model in (Assignment, UnitRow, *_BY_SEGMENT)}


@contextmanager
def write(db: Database) -> Iterator[Transaction]:
    """Steps in which to `add` projects and fill them. End them with `publish`, or the projects are deleted again."""
    added: list[Project] = []
    stored: list[int] = []

    def renew(tx: Transaction) -> None:
        stored[:] = [project.id for project in added]
        if not stored:
            return
        alive = select(Project.expires_at).where(Project.id.in_(stored)).with_for_update(key_share=True)
        ends = [end for end in tx.connection().scalars(alive) if end]
        if len(ends) < len(stored):
            raise UnavailableError("storing the project was interrupted for too long; try again")
        if min(ends) < (end := now() + ABANDONED_AFTER) - _RENEW_EVERY:
            tx.connection().execute(update(Project).where(Project.id.in_(stored)).values(expires_at=end))

    try:
        with db.write_in_steps(renew) as tx:
            tx.info["staged"] = added
            yield tx
    except BaseException:
        if stored:
            with suppress(UnavailableError):
                with db.write() as tx:
                    _give_up(tx, Project.id.in_(stored))
                purge(db, SECONDS_TO_WAIT)
        raise


def add(tx: Transaction, project: Project) -> Project:
    """Stores a new project as hidden."""
    project.status, project.expires_at = HIDDEN, now() + ABANDONED_AFTER
    tx.add(project)
    tx.flush()
    tx.info.get("staged", []).append(project)
    return project


def publish(tx: Transaction, project: Project, status: str = "open") -> None:
    """All that follows is in the same step."""
    last_step(tx)
    project.status, project.expires_at = status, None


def hide(tx: Transaction, project_id: int) -> None:
    """Makes the project and its review steps unreachable for good. `purge` then deletes their rows."""
    family = with_steps(tx, project_id)
    people = select(Assignment.id).where(Assignment.project_id.in_(family))
    tx.connection().execute(update(Assignment).where(Assignment.id.in_(people)).values(token=None))
    for memory in tx.scalars(select(Resource).where(Resource.project_id.in_(family))):
        resources.mark_deleted(tx, memory)
    tx.flush()
    parents: dict[str, Any] = {Project.__tablename__: family, Assignment.__tablename__: people}
    for table in all_tables().sorted_tables:
        for key in table.foreign_keys:
            if (ids := parents.get(key.column.table.name)) is None:
                continue
            if key.ondelete == "SET NULL":
                tx.connection().execute(update(table).where(key.parent.in_(ids)).values({key.parent: None}))
            elif ids is family and table.name not in _DELETED_IN_STEPS:
                tx.connection().execute(delete(table).where(key.parent.in_(ids)))
    nothing = dict.fromkeys(
        ("owner_id", "enrolment_token", "reviews_id", "closed_at", "outdated_from", "unassigned_from")
    )
    gone = update(Project).where(Project.id.in_(family))
    tx.connection().execute(gone.values(status=HIDDEN, name="", signature="", **nothing))


def purge(db: Database, seconds: float) -> bool:
    """Deletes hidden projects that nobody is writing, for about so long. Gives whether one of them is now gone."""
    deadline, expired = time.monotonic() + seconds, Project.expires_at < now()
    unwanted = select(Project.id).where(
        Project.status == HIDDEN, Project.merge.is_(None), Project.expires_at.is_(None) | expired
    )
    with db.read() as tx:
        waiting = tx.scalars(unwanted.order_by(Project.id.desc())).all()
    for done, project_id in enumerate(waiting):
        with db.write_in_steps() as tx:
            _give_up(tx, (Project.id == project_id) & expired)
            if tx.scalar(unwanted.where(Project.id == project_id)):
                for _ in _deleting(tx, project_id):
                    if time.monotonic() > deadline:
                        return done > 0
                    allow_commit(tx)
    return bool(waiting)


def _give_up(tx: Transaction, which: ColumnElement[bool]) -> None:
    """Its writer, if there still is one, hears of it in the next step."""
    tx.connection().execute(update(Project).where(which, Project.status == HIDDEN).values(expires_at=None))


def _deleting(tx: Transaction, project_id: int) -> Iterator[None]:
    """Deletes a few rows for each value that it gives."""
    connection = tx.connection
    for assignment_id in tx.scalars(select(Assignment.id).where(Assignment.project_id == project_id)).all():
        for units in _ranges(tx, UnitRow.position, UnitRow.assignment_id == assignment_id):
            visits = tx.scalars(select(VisitRow.id).join(UnitRow).where(units)).all()
            for start in range(0, len(visits), _VISITS_AT_ONCE):
                some = visits[start : start + _VISITS_AT_ONCE]
                connection().execute(delete(EventRow).where(EventRow.visit_id.in_(some)))
                connection().execute(delete(VisitRow).where(VisitRow.id.in_(some)))
                yield
            connection().execute(delete(UnitRow).where(units))
            yield
        connection().execute(delete(Assignment).where(Assignment.id == assignment_id))
        yield
    for model, number in _BY_SEGMENT.items():
        for rows in _ranges(tx, number, model.project_id == project_id):
            connection().execute(delete(model).where(rows))
            yield
    changes = UnitChange.project_id == project_id
    few = select(UnitChange.unit_id).where(changes).limit(ROWS_AT_ONCE).correlate(None)
    while connection().execute(delete(UnitChange).where(changes, UnitChange.unit_id.in_(few))).rowcount:
        yield
    connection().execute(delete(Project).where(Project.id == project_id))


def _ranges(tx: Transaction, number: Any, rows: ColumnElement[bool]) -> Iterator[ColumnElement[bool]]:
    first, last = (tx.scalar(select(end(number)).where(rows)) for end in (func.min, func.max))
    for start in range(first, last + 1, ROWS_AT_ONCE) if first is not None else ():
        yield rows & number.between(start, start + ROWS_AT_ONCE - 1)
