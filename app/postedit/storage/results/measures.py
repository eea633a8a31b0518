"""Which units lack measures, and keeping those that were made."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from zlib import crc32

from sqlalchemy import (
    ColumnElement,
    Exists,
    Row,
    Select,
    case,
    delete,
    exists,
    func,
    or_,
    select,
    true,
    update,
)

from postedit.core.clock import now
from postedit.core.exports.tables import Cell
from postedit.core.measures import MEASURES, ON_DASHBOARD
from postedit.core.projects.flags import QA_ISSUE
from postedit.storage.database import Transaction, insert_many
from postedit.storage.editor import log_parts
from postedit.storage.editor.logs import WORKED_ON
from postedit.storage.models.measures import PARTS, FlagRow, MeasureRow, TotalRow
from postedit.storage.models.projects import HIDDEN, Project
from postedit.storage.models.work import Assignment, UnitRow

OUTDATED_AT_ONCE = 2000
STALE = UnitRow.revision != UnitRow.measured_revision
_OVERALL = [measure.overall for measure in ON_DASHBOARD]
USED_PARTS = [PARTS[number] for number in range(2 * len(_OVERALL))]
LAYOUT = crc32(repr((list(MEASURES), [(rate.numerator, rate.denominator) for rate in _OVERALL])).encode())
"""Changes when a measure is added, or joins the dashboard. Projects are then measured again."""


@dataclass(frozen=True, slots=True)
class UnitMeasures:
    unit: Row[*tuple[Any, ...]]
    """As it was loaded, with the revision that was measured."""
    values: Mapping[str, Any]
    difference: Sequence[tuple[str, str]] | None
    flags: Mapping[str, str]


def stale_projects(tx: Transaction) -> Sequence[int]:
    any_stale = exists().where(UnitRow.project_id == Project.id, STALE)
    return tx.scalars(select(Project.id).where(Project.status != HIDDEN, any_stale)).all()


def stale_units(tx: Transaction, project_id: int) -> Sequence[int]:
    return sorted(tx.scalars(select(UnitRow.id).where(UnitRow.project_id == project_id, STALE)))


def still_stale(tx: Transaction, unit_ids: Sequence[int]) -> Sequence[int]:
    return tx.scalars(select(UnitRow.id).where(UnitRow.id.in_(unit_ids), STALE)).all()


def any_stale(tx: Transaction, project_id: int, statuses: Sequence[str]) -> bool:
    return bool(
        tx.scalar(
            select(exists().where(UnitRow.project_id == project_id, STALE, UnitRow.status.in_(statuses)))
        )
    )


def stale_count(tx: Transaction, project_id: int, statuses: Sequence[str] = ()) -> int:
    query = select(func.count()).where(_stale_in(tx, project_id))
    return tx.scalar(query.where(UnitRow.status.in_(statuses)) if statuses else query) or 0


def _stale_in(tx: Transaction, project_id: int) -> ColumnElement[bool]:
    """While a large project is being outdated, all of it counts as stale."""
    return (UnitRow.project_id == project_id) & (
        true() if tx.scalar(select(_is_outdating(project_id))) else STALE
    )


def _is_outdating(project_id: int) -> Exists:
    return exists().where(Project.id == project_id, Project.outdated_from.is_not(None))


def totals_of(project_id: int) -> ColumnElement[bool]:
    """None while the project is being outdated, so that no sum mixes old and new."""
    return (TotalRow.project_id == project_id) & ~_is_outdating(project_id)


def claim(
    tx: Transaction, project_id: int, statuses: Sequence[str], limit: int, expired: datetime
) -> Sequence[int]:
    """Stale units that no other worker has taken since `expired`. A clock that was set back ends a claim too."""
    wanted = select(UnitRow.id).where(UnitRow.project_id == project_id, UnitRow.status.in_(statuses))
    return _claim(tx, wanted.limit(limit), expired)


def claim_of(tx: Transaction, unit_ids: Sequence[int], expired: datetime) -> Sequence[int]:
    return _claim(tx, select(UnitRow.id).where(UnitRow.id.in_(unit_ids)), expired)


def _claim(tx: Transaction, wanted: Select[int], expired: datetime) -> Sequence[int]:
    free = or_(UnitRow.claimed_at.is_(None), ~UnitRow.claimed_at.between(expired, now() + (now() - expired)))
    unit_ids = tx.scalars(wanted.where(STALE, free).with_for_update(skip_locked=True, key_share=True)).all()
    if unit_ids:
        tx.connection().execute(update(UnitRow).where(UnitRow.id.in_(unit_ids)).values(claimed_at=now()))
    return unit_ids


def store(tx: Transaction, project_id: int, signature: str, derived: Sequence[UnitMeasures]) -> None:
    """Keeps nothing made under settings that have since changed, or of an older log than is measured."""
    current = select(Project.signature).where(Project.id == project_id).with_for_update(read=True)
    asked = UnitRow.id.in_([one.unit.id for one in derived])
    if tx.scalar(current) != signature:
        tx.connection().execute(update(UnitRow).where(asked).values(claimed_at=None))
        return
    locked = select(UnitRow.id, UnitRow.measured_revision).where(asked).order_by(UnitRow.id)
    measured = dict(tx.execute(locked.with_for_update(key_share=True)).all())
    derived = [
        one for one in derived if one.unit.id in measured and measured[one.unit.id] <= one.unit.revision
    ]
    if not derived:
        return
    if again := [one.unit.id for one in derived if measured[one.unit.id]]:
        for model in (MeasureRow, TotalRow):
            tx.connection().execute(delete(model).where(model.unit_id.in_(again)))
        tx.connection().execute(delete(FlagRow).where(FlagRow.unit_id.in_(again), FlagRow.kind != QA_ISSUE))
    insert_many(
        tx,
        MeasureRow,
        (
            {
                "unit_id": one.unit.id,
                "signature": signature,
                "values": one.values,
                "difference": one.difference,
            }
            for one in derived
        ),
    )
    counted = [one for one in derived if not one.unit.practice]
    insert_many(
        tx,
        TotalRow,
        (
            _total_row(one)
            for one in counted
            if one.unit.status == "confirmed" and not one.unit.excluded_because
        ),
    )
    insert_many(
        tx,
        FlagRow,
        (
            {"unit_id": one.unit.id, "kind": kind, "project_id": project_id, "message": message}
            for one in counted
            for kind, message in one.flags.items()
        ),
    )
    revision = case({one.unit.id: one.unit.revision for one in derived}, value=UnitRow.id)
    done = update(UnitRow).where(UnitRow.id.in_([one.unit.id for one in derived]))
    tx.connection().execute(done.values(claimed_at=None, measured_revision=revision))


def outdate_grown(tx: Transaction, event_counts: Mapping[int, int]) -> None:
    """After `store`, which locks the units. Open units stay stale if they have more events than were measured."""
    stored = log_parts.event_counts(tx, event_counts.keys())
    if grown := [unit for unit, count in event_counts.items() if stored[unit] != count]:
        tx.connection().execute(
            update(UnitRow).where(UnitRow.id.in_(grown)).values(revision=UnitRow.revision + 1)
        )


def _total_row(one: UnitMeasures) -> dict[str, Any]:
    unit, values = one.unit, one.values
    _, work_ms = MEASURES["words_per_hour"].overall.parts(values)
    parts = (part for rate in _OVERALL for part in rate.parts(values))
    return {
        "project_id": unit.project_id,
        "assignment_id": unit.assignment_id,
        "system": unit.system,
        "unit_id": unit.id,
        "words": unit.words,
        "work_ms": work_ms,
        "layout": LAYOUT,
    } | {column.name: part for column, part in zip(USED_PARTS, parts, strict=True)}


def has_other_layout(tx: Transaction, project_id: int) -> bool:
    return tx.scalar(select(TotalRow.layout).where(totals_of(project_id)).limit(1)) not in (
        None,
        LAYOUT,
    )


def outdate(tx: Transaction, project_id: int) -> None:
    """After a change of settings. Of a large project it is only noted, and `outdate_more` does it in steps."""
    of_project = UnitRow.project_id == project_id
    if tx.scalar(select(UnitRow.id).where(of_project).offset(OUTDATED_AT_ONCE).limit(1)):
        tx.connection().execute(update(Project).where(Project.id == project_id).values(outdated_from=0))
    else:
        _outdate(tx, of_project)


def outdating_projects(tx: Transaction) -> Sequence[int]:
    return tx.scalars(select(Project.id).where(Project.outdated_from.is_not(None))).all()


def outdate_more(tx: Transaction, project_id: int) -> bool:
    """A few more units of a project that is being outdated. Gives whether any may be left."""
    project = Project.id == project_id
    start = tx.scalar(select(Project.outdated_from).where(project).with_for_update(key_share=True))
    if start is None:
        return False
    first = tx.scalar(select(func.min(UnitRow.id)).where(UnitRow.id >= start))
    end = first and first + OUTDATED_AT_ONCE
    if first:
        # With the sum, the database goes by the ids, and not through the index of the whole project.
        _outdate(
            tx,
            UnitRow.id.between(first, first + OUTDATED_AT_ONCE - 1) & (UnitRow.project_id + 0 == project_id),
        )
    tx.connection().execute(update(Project).where(project).values(outdated_from=end))
    return end is not None


def _outdate(tx: Transaction, units: ColumnElement[bool]) -> None:
    tx.connection().execute(update(UnitRow).where(units).values(revision=UnitRow.revision + 1))
    tx.connection().execute(delete(TotalRow).where(TotalRow.unit_id.in_(select(UnitRow.id).where(units))))


def settings_in_use(tx: Transaction) -> Sequence[Row[*tuple[Any, ...]]]:
    settings = select(Project.id, Project.options, Project.rating_rule, Project.signature)
    return tx.execute(settings.where(Project.status != HIDDEN)).all()


_IN_RESULTS = (~UnitRow.practice, ~UnitRow.reassigned | WORKED_ON)


def lacking(tx: Transaction, project_id: int, signature: str) -> int:
    """How many units have no measures at all under this signature."""
    measured = exists().where(MeasureRow.unit_id == UnitRow.id, MeasureRow.signature == signature)
    return tx.scalar(select(func.count()).where(_stale_in(tx, project_id), ~measured)) or 0


def rows(tx: Transaction, assignment: Assignment) -> Iterator[tuple[int, str, str, dict[str, Cell]]]:
    """Each unit's id, reason for exclusion, outcome and measures; not practice, nor what was handed on."""
    query = (
        select(UnitRow.id, UnitRow.excluded_because, UnitRow.outcome, MeasureRow.values)
        .join(MeasureRow, MeasureRow.unit_id == UnitRow.id)
        .where(UnitRow.assignment_id == assignment.id, *_IN_RESULTS)
        .order_by(UnitRow.position)
    )
    yield from tx.connection().execute(query, execution_options={"yield_per": 2000})  # type: ignore[misc]
