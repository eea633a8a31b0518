"""What the editor reads: one assignment's units, a window at a time."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, Select, and_, exists, func, select

from postedit.core.log.unit_state import offered_order
from postedit.core.projects.flags import QA_ISSUE
from postedit.storage.database import Transaction
from postedit.storage.editor.logs import STILL_THEIRS, unit_query
from postedit.storage.joins import NOT_REFUSED
from postedit.storage.models.log import Lease, VisitRow
from postedit.storage.models.measures import FlagRow, MeasureRow
from postedit.storage.models.projects import DraftRow, Project
from postedit.storage.models.work import Assignment, UnitRow
from postedit.storage.results.measures import STALE

UnitRows = Sequence[Row[*tuple[Any, ...]]]

_COUNTS = and_(VisitRow.unit_id == UnitRow.id, NOT_REFUSED)


def _offered(assignment: Assignment) -> Any:
    return and_(UnitRow.assignment_id == assignment.id, STILL_THEIRS)


def _units(assignment: Assignment) -> Select[*tuple[Any, ...]]:
    return (
        unit_query()
        .add_columns(
            exists().where(_COUNTS).label("seen"),
            exists().where(_COUNTS, ~VisitRow.closed | (VisitRow.standing == "overtaken")).label("unsettled"),
        )
        .where(_offered(assignment))
    )


def units_after(tx: Transaction, assignment: Assignment, position: int, limit: int) -> UnitRows:
    return tx.execute(
        _units(assignment).where(UnitRow.position > position).order_by(UnitRow.position).limit(limit)
    ).all()


def units_before(tx: Transaction, assignment: Assignment, position: int, limit: int) -> UnitRows:
    query = _units(assignment).where(UnitRow.position < position).order_by(UnitRow.position.desc())
    return tx.execute(query.limit(limit)).all()[::-1]


def overtaken_units(tx: Transaction, assignment: Assignment) -> UnitRows:
    late = (
        select(VisitRow.unit_id)
        .join(Lease)
        .where(Lease.assignment_id == assignment.id, VisitRow.standing == "overtaken")
    )
    return tx.execute(_units(assignment).where(UnitRow.id.in_(late)).order_by(UnitRow.position)).all()


def next_pending(tx: Transaction, assignment: Assignment, after: int) -> int | None:
    query = select(UnitRow.position).where(
        _offered(assignment), UnitRow.position > after, UnitRow.status.in_(("pending", "open"))
    )
    return tx.scalar(query.order_by(UnitRow.position).limit(1))


def status_counts(tx: Transaction, assignment: Assignment) -> dict[str, int]:
    query = select(UnitRow.status, func.count()).where(
        UnitRow.project_id == assignment.project_id, _offered(assignment)
    )
    return dict(tx.execute(query.group_by(UnitRow.status)).all())


def offered_drafts(
    tx: Transaction, project: Project, units: Sequence[tuple[int, int]]
) -> dict[int, dict[str, str]]:
    """For each unit id and segment number, the drafts by system, in the order in which they are numbered."""
    query = select(DraftRow.segment_number, DraftRow.system, DraftRow.text).where(
        DraftRow.project_id == project.id, DraftRow.segment_number.in_({number for _, number in units})
    )
    if project.design.systems:
        query = query.where(DraftRow.system.in_(project.design.systems))
    drafts: dict[int, dict[str, str]] = {}
    for number, system, text in tx.execute(query):
        drafts.setdefault(number, {})[system] = text
    return {
        unit: {system: drafts[number][system] for system in offered_order(unit, drafts.get(number, ()))}
        for unit, number in units
    }


def awaits_measures(tx: Transaction, assignment: Assignment) -> bool:
    stale = select(UnitRow.id).where(
        UnitRow.assignment_id == assignment.id, UnitRow.status == "confirmed", STALE
    )
    return tx.scalar(stale.limit(1)) is not None


def own_flags(tx: Transaction, assignment: Assignment, with_qa: bool) -> dict[str, list[int]]:
    query = (
        select(UnitRow.position, FlagRow.message).join(FlagRow).where(UnitRow.assignment_id == assignment.id)
    )
    if not with_qa:
        query = query.where(FlagRow.kind != QA_ISSUE)
    found: dict[str, list[int]] = {}
    for position, message in tx.execute(query.order_by(UnitRow.position, FlagRow.kind)):
        found.setdefault(message, []).append(position)
    return found


def measures_of(tx: Transaction, unit_id: int) -> dict[str, Any]:
    return dict(tx.scalar(select(MeasureRow.values).where(MeasureRow.unit_id == unit_id)) or {})
