"""The statements that store batches. Each serves a whole group of them at once."""

from collections.abc import Collection, Sequence, Set
from datetime import datetime, timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Row, Select, bindparam, func, insert, or_, select, update
from sqlalchemy.orm.attributes import flag_modified

from postedit.core.log.batches import VISITS_PER_LEASE
from postedit.core.log.events import AIDS, Event
from postedit.core.log.unit_state import STATE_EVENT_KINDS, StateEvents
from postedit.storage.database import Transaction
from postedit.storage.joins import NOT_REFUSED
from postedit.storage.key_lists import among, among_listed, listed, listed_key
from postedit.storage.models.log import EventRow, Lease, VisitRow
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment, UnitRow

_POSITIONS = 2**31
_SEEN_EVERY = timedelta(seconds=15)
"""Each change leaves a version of the row, which PostgreSQL must step over for as long as a backup runs."""


class LeaseState(NamedTuple):
    """A lease, with what its batches are judged by."""

    key: str
    lease_id: int
    started_at: datetime
    change_count: int
    assignment_id: int
    token: str | None
    holder_id: int | None
    project_id: int
    project_status: str


Place = tuple[int, int]
"""An assignment, and a position in it."""


class TargetUnit(NamedTuple):
    unit_id: int
    reassigned: bool


_HOLDS = (
    select(
        Lease.key,
        Lease.id,
        Lease.started_at,
        Lease.change_count,
        Assignment.id,
        Assignment.token,
        Assignment.lease_id,
        Project.id,
        Project.status,
    )
    .select_from(Lease)
    .join(Assignment, Assignment.id == Lease.assignment_id)
    .join(Project, Project.id == Assignment.project_id)
    .where(among_listed(Lease.key))
    .order_by(Assignment.id)
    .with_for_update(of=Assignment, key_share=True)
)
_FREE_HOLDS = _HOLDS.with_for_update(of=Assignment, key_share=True, skip_locked=True)
_VISITED = select(VisitRow.id, UnitRow.id, UnitRow.reassigned).join(UnitRow).where(among_listed(VisitRow.id))
_PLACES = select(listed_key(BigInteger()).label("both")).subquery()
_AT_PLACE = select(UnitRow.id).where(
    UnitRow.assignment_id == _PLACES.c.both // _POSITIONS, UnitRow.position == _PLACES.c.both % _POSITIONS
)
_PLACED = select(UnitRow.assignment_id, UnitRow.position, UnitRow.id, UnitRow.reassigned).where(
    among(UnitRow.id, select(_AT_PLACE.correlate(_PLACES).scalar_subquery()).select_from(_PLACES))
)
_LOCK_UNITS = (
    select(UnitRow.id).where(among_listed(UnitRow.id)).order_by(UnitRow.id).with_for_update(key_share=True)
)
_REVISE = (
    update(UnitRow)
    .where(
        among_listed(UnitRow.id),
        or_(
            UnitRow.status != "open",
            UnitRow.revision == UnitRow.measured_revision,
            among_listed(UnitRow.id, "changed"),
        ),
    )
    .values(revision=UnitRow.revision + 1)
)
_UNITS = select(UnitRow).where(among_listed(UnitRow.id))
_PROJECTS = select(Project).where(among_listed(Project.id))
_CLOSE = update(VisitRow).where(among_listed(VisitRow.id)).values(closed=True)
_JUDGE = update(VisitRow).where(among_listed(VisitRow.id), NOT_REFUSED).values(standing=bindparam("judged"))
_RELEASE = update(Lease).where(among_listed(Lease.id)).values(released=True)
_COUNT_LATE = update(Lease).where(among_listed(Lease.id)).values(change_count=Lease.change_count + 1)
_SEEN = (
    update(Assignment)
    .where(
        among_listed(Assignment.id),
        or_(Assignment.last_seen_at.is_(None), Assignment.last_seen_at < bindparam("before")),
    )
    .values(last_seen_at=bindparam("at"))
)


def _rows(
    tx: Transaction, query: Select[*tuple[Any, ...]], ids: Collection[Any], **more: Any
) -> Sequence[Row[*tuple[Any, ...]]]:
    return tx.connection().execute(query, {"ids": listed(ids), **more}).all() if ids else ()


def _change(tx: Transaction, statement: Any, ids: Collection[int], **more: Any) -> None:
    if ids:
        tx.connection().execute(statement, {"ids": listed(ids), **more})


def lease_states(tx: Transaction, keys: Collection[str], *, patient: bool) -> dict[str, LeaseState]:
    """Locks their assignments until the transaction ends, so that web processes take turns at each."""
    return {row[0]: LeaseState(*row) for row in _rows(tx, _HOLDS if patient else _FREE_HOLDS, keys)}


def units_of_visits(tx: Transaction, visit_ids: Collection[int]) -> dict[int, TargetUnit]:
    return {row[0]: TargetUnit(*row[1:]) for row in _rows(tx, _VISITED, visit_ids)}


def units_at(tx: Transaction, places: Collection[Place]) -> dict[Place, TargetUnit]:
    rows = _rows(tx, _PLACED, {own * _POSITIONS + at for own, at in places})
    return {(row[0], row[1]): TargetUnit(*row[2:]) for row in rows}


def has_events(tx: Transaction, visit_id: int, seqs: Collection[int]) -> bool:
    stored = select(EventRow.seq).where(
        EventRow.visit_id == visit_id, EventRow.seq.between(min(seqs), max(seqs))
    )
    return set(tx.scalars(stored)).issuperset(seqs)


def add_visits(tx: Transaction, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        tx.connection().execute(insert(VisitRow), rows)


def lock_units(tx: Transaction, unit_ids: Collection[int]) -> None:
    """In the order of their ids, as the measuring job does, so that neither waits for the other for good."""
    if tx.connection().dialect.name != "sqlite":
        _rows(tx, _LOCK_UNITS, unit_ids)


def revise(tx: Transaction, changed: Set[int], typed: Set[int]) -> None:
    """An open, stale unit that was only typed in is left alone: `measures.outdate_grown` notices its new events."""
    _change(tx, _REVISE, changed | typed, changed=listed(changed))


def note_seen(tx: Transaction, assignment_ids: Collection[int], at: datetime) -> None:
    _change(tx, _SEEN, assignment_ids, at=at, before=at - _SEEN_EVERY)


def mark_closed(tx: Transaction, visit_ids: Collection[int]) -> None:
    _change(tx, _CLOSE, visit_ids)


def set_standing(tx: Transaction, visit_ids: Collection[int], standing: str) -> None:
    """A refusal stands: nothing else overwrites it."""
    _change(tx, _JUDGE, visit_ids, judged=standing)


def release(tx: Transaction, lease_ids: Collection[int]) -> None:
    _change(tx, _RELEASE, lease_ids)


def count_late_batch(tx: Transaction, lease_ids: Collection[int]) -> None:
    _change(tx, _COUNT_LATE, lease_ids)


_LAST_OF_LEASE = (
    select(VisitRow.id)
    .outerjoin(EventRow, (EventRow.visit_id == VisitRow.id) & (EventRow.seq == 0))
    .where(
        VisitRow.id.between(Lease.id * VISITS_PER_LEASE, (Lease.id + 1) * VISITS_PER_LEASE - 1),
        func.coalesce(EventRow.name, "").not_in(AIDS),
    )
    .order_by(VisitRow.id.desc())
    .limit(1)
    .correlate(Lease)
    .scalar_subquery()
)
_LATEST = (
    select(Lease.assignment_id, func.max(_LAST_OF_LEASE))
    .where(among_listed(Lease.assignment_id))
    .group_by(Lease.assignment_id)
)
_OPEN = select(UnitRow.id).where(
    among_listed(UnitRow.project_id, "projects"),
    among_listed(UnitRow.assignment_id),
    UnitRow.status == "open",
)
_MILESTONES = (
    select(
        VisitRow.unit_id, VisitRow.id, VisitRow.standing, *(getattr(EventRow, name) for name in Event._fields)
    )
    .outerjoin(
        EventRow,
        (EventRow.visit_id == VisitRow.id)
        & (
            EventRow.kind.in_(sorted(STATE_EVENT_KINDS))
            | (~VisitRow.closed & EventRow.kind.in_(("edit", "text")))
        ),
    )
    .where(among_listed(VisitRow.unit_id))
    .order_by(VisitRow.unit_id, VisitRow.id, EventRow.seq)
)


def latest_visits(tx: Transaction, assignment_ids: Collection[int]) -> dict[int, int]:
    """The visit that each assignment opened last, those of aids apart."""
    return {assignment: visit for assignment, visit in _rows(tx, _LATEST, assignment_ids) if visit}


def open_units(tx: Transaction, project_ids: Collection[int], assignment_ids: Collection[int]) -> list[int]:
    return [row[0] for row in _rows(tx, _OPEN, assignment_ids, projects=listed(project_ids))]


def projects(tx: Transaction, project_ids: Collection[int]) -> dict[int, Project]:
    return {project.id: project for project in tx.scalars(_PROJECTS, {"ids": listed(project_ids)})}


def unit_rows(tx: Transaction, unit_ids: Collection[int]) -> Sequence[UnitRow]:
    return tx.scalars(_UNITS, {"ids": listed(unit_ids)}).all()


def save_units(tx: Transaction) -> None:
    """In one statement. SQLAlchemy begins another wherever the next unit has other changed columns."""
    for unit in tx.dirty:
        if isinstance(unit, UnitRow) and tx.is_modified(unit):
            for name in ("status", "text", "answers", "annotations"):
                flag_modified(unit, name)
    tx.flush()


def milestones(tx: Transaction, unit_ids: Collection[int]) -> dict[int, list[StateEvents]]:
    found: dict[int, list[StateEvents]] = {}
    for (unit, visit, standing), rows in groupby(_rows(tx, _MILESTONES, unit_ids), itemgetter(0, 1, 2)):
        events = [Event(*row[3:]) for row in rows if row.kind]
        found.setdefault(unit, []).append(StateEvents(visit, standing, events))
    return found
