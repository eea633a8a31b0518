"""The rows that change when segments are joined or split. Positions and segment numbers stay without gaps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import delete, exists, func, select, update

from postedit.core.projects.archive import ArchivedSegment
from postedit.storage.database import Transaction
from postedit.storage.models.estimates import PredictionRow
from postedit.storage.models.jobs import Job
from postedit.storage.models.log import Lease, VisitRow
from postedit.storage.models.projects import DraftRow, Project, SegmentRow
from postedit.storage.models.reviews import MessageRow, ReviewItem
from postedit.storage.models.work import UnitRow
from postedit.storage.projects import archiving
from postedit.storage.review.items import steps_of

_OF_SEGMENTS: Sequence[tuple[Any, Any]] = (
    (SegmentRow, SegmentRow.number),
    (DraftRow, DraftRow.segment_number),
    (PredictionRow, PredictionRow.segment_number),
)


def lock_units(tx: Transaction, project_id: int, assignment_id: int, position: int) -> list[UnitRow]:
    """All of the project's, in the order in which others lock them. Gives the one at a position and the next."""
    if tx.connection().dialect.name != "sqlite":
        every = select(UnitRow.id).where(UnitRow.project_id == project_id).order_by(UnitRow.id)
        tx.execute(every.with_for_update(key_share=True))
    own = select(UnitRow).where(
        UnitRow.assignment_id == assignment_id, UnitRow.position.in_((position, position + 1))
    )
    return list(tx.scalars(own.order_by(UnitRow.position)))


def has_running_job(tx: Transaction, project_id: int) -> bool:
    running = exists().where(Job.project_id == project_id, Job.status.in_(("queued", "running")))
    return bool(tx.scalar(select(running)))


def have_changed(tx: Transaction, project_id: int, known: Sequence[ArchivedSegment]) -> bool:
    """Whether segments that were read earlier have been joined, split or renumbered since."""
    own = select(SegmentRow.number, SegmentRow.source).where(SegmentRow.project_id == project_id)
    sources = dict(tx.execute(own).all())
    return any((sources.get(one.number) or "") != one.segment.source for one in known)


def holders(tx: Transaction, project_id: int, numbers: Sequence[int]) -> int:
    """How many units these segments have, the reassigned ones too."""
    own = UnitRow.project_id == project_id, UnitRow.segment_number.in_(numbers)
    return tx.scalar(select(func.count()).where(*own)) or 0


def is_under_review(tx: Transaction, project_id: int, units: Sequence[UnitRow]) -> bool:
    numbers = [unit.segment_number for unit in units]
    dealt = exists().where(_in_steps_of(project_id), ReviewItem.reviewed_number.in_(numbers))
    discussed = exists().where(MessageRow.unit_id.in_([unit.id for unit in units]))
    return bool(tx.scalar(select(dealt | discussed)))


def absorb(tx: Transaction, first: UnitRow, second: UnitRow) -> None:
    """The first unit takes over the second's visits, and so its time and keys."""
    tx.connection().execute(update(VisitRow).where(VisitRow.unit_id == second.id).values(unit_id=first.id))
    tx.delete(second)
    tx.flush()


def replace_segments(
    tx: Transaction, first: UnitRow, old: Sequence[ArchivedSegment], new: Sequence[ArchivedSegment]
) -> None:
    """Moves the later segments and units up or down. A unit that is joined must be gone, and a new one yet to come."""
    project_id, last, shift = first.project_id, old[-1].number, len(new) - len(old)
    tx.flush()
    run = tx.connection().execute
    for model, number in _OF_SEGMENTS:
        run(delete(model).where(model.project_id == project_id, number.between(old[0].number, last)))
        _move(tx, model, number, model.project_id == project_id, last, shift)
    archiving.add_segments(tx, project_id, new)
    later_units = update(UnitRow).where(UnitRow.project_id == project_id, UnitRow.segment_number > last)
    run(later_units.values(segment_number=UnitRow.segment_number + shift))
    later_items = update(ReviewItem).where(_in_steps_of(project_id), ReviewItem.reviewed_number > last)
    run(later_items.values(reviewed_number=ReviewItem.reviewed_number + shift))
    _move_samples(tx, project_id, [one.number for one in old], [one.number for one in new])
    own = UnitRow.assignment_id == first.assignment_id
    # A unit's measures hold its position.
    _move(tx, UnitRow, UnitRow.position, own, first.position, shift, revision=UnitRow.revision + 1)


def present_positions(tx: Transaction, assignment_id: int, lease_id: int, named: set[int]) -> dict[int, int]:
    """Where the units are now that the browser of an earlier lease knows by these positions."""
    since = select(Lease).where(
        Lease.assignment_id == assignment_id, Lease.id > lease_id, Lease.cut_at.is_not(None)
    )
    positions = {position: position for position in named}
    for cut in tx.scalars(since.order_by(Lease.id)):
        for name, position in positions.items():
            if cut.cut_at and cut.shift and position > cut.cut_at:
                positions[name] = position + cut.shift
    return positions


def _in_steps_of(project_id: int) -> Any:
    return ReviewItem.project_id.in_(select(Project.id).where(Project.reviews_id == project_id))


def _move_samples(tx: Transaction, project_id: int, old: Sequence[int], new: Sequence[int]) -> None:
    """A review's sample keeps the text that was drawn."""
    for step in steps_of(tx, project_id):
        tx.refresh(step, with_for_update={"key_share": True})
        if step.review and (drawn := step.review.sample):
            sample = (
                *(number for number in drawn if number < old[0]),
                *(() if set(old).isdisjoint(drawn) else new),
                *(number + len(new) - len(old) for number in drawn if number > old[-1]),
            )
            step.review = replace(step.review, sample=sample)


def _move(tx: Transaction, model: Any, column: Any, among: Any, after: int, shift: int, **more: Any) -> None:
    """By way of negative numbers, since no two rows may share one even for a moment."""
    tx.connection().execute(
        update(model).where(among, column > after).values({column.key: -column - shift, **more})
    )
    tx.connection().execute(update(model).where(among, column < 0).values({column: -column}))
