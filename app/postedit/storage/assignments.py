"""Queries on assignments and the units in them."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, func, select, update

from postedit.core.allocation import Place
from postedit.core.segments import FROM_SCRATCH
from postedit.core.units import Mode
from postedit.storage.database import Transaction, insert_many
from postedit.storage.logs import STILL_THEIRS, WORKED_ON, delete_events
from postedit.storage.models.work import Assignment, UnitRow


def of_project(tx: Transaction, project_id: int) -> Sequence[Assignment]:
    return tx.scalars(
        select(Assignment).where(Assignment.project_id == project_id).order_by(Assignment.number)
    ).all()


def by_token(tx: Transaction, token: str) -> Assignment | None:
    return tx.scalar(select(Assignment).where(Assignment.token == token))


def last_position(tx: Transaction, assignment_id: int) -> int:
    return tx.scalar(select(func.max(UnitRow.position)).where(UnitRow.assignment_id == assignment_id)) or 0


def add_units(tx: Transaction, assignment: Assignment, places: Iterable[Place], mode: Mode) -> None:
    """After those that the assignment has."""
    tx.flush()
    project_id, assignment_id = assignment.project_id, assignment.id
    insert_many(
        tx,
        UnitRow,
        (
            {
                "project_id": project_id,
                "assignment_id": assignment_id,
                "position": position,
                "segment_number": item.number,
                "system": condition,
                "mode": "translate" if condition == FROM_SCRATCH else mode,
                "practice": practice,
                "words": item.words,
                "status": "locked" if item.locked else "pending",
            }
            for position, (item, condition, practice) in enumerate(
                places, last_position(tx, assignment_id) + 1
            )
        ),
    )


def segment_numbers(tx: Transaction, assignment_id: int) -> set[int]:
    """The segments that the translator has, or has seen."""
    held = select(UnitRow.segment_number).where(UnitRow.assignment_id == assignment_id)
    return set(tx.scalars(held.where(~UnitRow.handed_on | WORKED_ON)))


def unfinished(tx: Transaction, assignment_id: int) -> Sequence[UnitRow]:
    query = select(UnitRow).where(
        UnitRow.assignment_id == assignment_id,
        UnitRow.status.in_(("pending", "open", "skipped")),
        ~UnitRow.handed_on,
    )
    return tx.scalars(query.order_by(UnitRow.position)).all()


def held_alone(tx: Transaction, assignment: Assignment) -> Sequence[UnitRow]:
    """The units, finished or not, of segments that nobody else has. Imported work was given to nobody."""
    real = (UnitRow.project_id == assignment.project_id, ~UnitRow.practice, STILL_THEIRS)
    others = select(UnitRow.segment_number).where(*real, UnitRow.assignment_id != assignment.id)
    held = set(tx.scalars(others))
    own = select(UnitRow).where(*real, UnitRow.assignment_id == assignment.id, UnitRow.status != "locked")
    units = tx.scalars(own.order_by(UnitRow.position))
    return [unit for unit in units if unit.segment_number not in held and unit.imported is None]


def mark_handed_on(tx: Transaction, unit_ids: Sequence[int]) -> None:
    """The units stay, since their translator's browser may still hold work on them."""
    for start in range(0, len(unit_ids), 5000):
        handed = UnitRow.id.in_(unit_ids[start : start + 5000])
        tx.execute(update(UnitRow).where(handed).values(handed_on=True, revision=UnitRow.revision + 1))


def has_work(tx: Transaction, assignment_id: int) -> bool:
    worked = select(UnitRow.id).where(
        UnitRow.assignment_id == assignment_id, WORKED_ON | UnitRow.text.is_not(None)
    )
    return tx.scalar(worked.limit(1)) is not None


def erase(tx: Transaction, assignment_id: int) -> None:
    delete_events(tx, UnitRow.assignment_id == assignment_id)
    tx.execute(delete(Assignment).where(Assignment.id == assignment_id))
