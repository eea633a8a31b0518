"""A project's confirmed work, on its way into a memory."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row, and_, bindparam, case, delete, func, select, update
from sqlalchemy.orm import aliased

from postedit.core.projects.modes import EDITING
from postedit.storage.database import Transaction
from postedit.storage.joins import same_draft, segment_of
from postedit.storage.models.memories import WrittenUnit
from postedit.storage.models.projects import DraftRow, SegmentRow
from postedit.storage.models.reviews import ReviewItem
from postedit.storage.models.work import UnitRow
from postedit.storage.results import measures
from postedit.storage.results.measures import STALE
from postedit.storage.review.items import OF_UNIT

Rows = Sequence[Row[*tuple[Any, ...]]]

_PREVIOUS = aliased(SegmentRow)
_TRANSLATED = and_(UnitRow.status == "confirmed", UnitRow.mode.in_(EDITING), UnitRow.text != "")
_COUNTED = ~UnitRow.practice
_WORK = (
    select(
        UnitRow.id,
        UnitRow.assignment_id,
        UnitRow.position,
        UnitRow.text,
        func.coalesce(SegmentRow.source, "").label("source"),
        SegmentRow.details,
        case((_PREVIOUS.document == SegmentRow.document, _PREVIOUS.source), else_="").label("before"),
    )
    .select_from(UnitRow)
    .join(SegmentRow, segment_of(UnitRow))
    .outerjoin(
        _PREVIOUS,
        and_(_PREVIOUS.project_id == UnitRow.project_id, _PREVIOUS.number == UnitRow.segment_number - 1),
    )
)
_AT = _WORK.where(UnitRow.assignment_id == bindparam("assignment"), UnitRow.position == bindparam("position"))
_OWN = _WORK.where(UnitRow.assignment_id == bindparam("assignment"), _TRANSLATED)
_WAITING = _WORK.where(UnitRow.project_id == bindparam("project"), STALE, _TRANSLATED, _COUNTED).limit(300)


def unit_at(tx: Transaction, assignment_id: int, position: int) -> Row[*tuple[Any, ...]] | None:
    return tx.connection().execute(_AT, {"assignment": assignment_id, "position": position}).first()


def own_work(tx: Transaction, assignment_id: int) -> Rows:
    return tx.connection().execute(_OWN, {"assignment": assignment_id}).all()


def waiting_work(tx: Transaction, project_id: int) -> Rows:
    """Confirmed a moment ago: a unit is written into the memory when it is measured."""
    return tx.connection().execute(_WAITING, {"project": project_id}).all()


def to_write(tx: Transaction, unit_ids: Sequence[int]) -> Rows:
    """With the text of each one's `draft`."""
    query = _WORK.add_columns(DraftRow.text.label("draft")).outerjoin(DraftRow, same_draft(DraftRow, UnitRow))
    query = query.where(UnitRow.id.in_(unit_ids), _TRANSLATED, _COUNTED)
    return tx.connection().execute(query.order_by(UnitRow.id)).all()


def reviewed_by(tx: Transaction, review_unit_ids: Collection[int]) -> list[int]:
    """The translators' units that these units of a review step are about."""
    query = select(ReviewItem.follows_id).join(UnitRow, OF_UNIT).where(UnitRow.id.in_(review_unit_ids))
    return sorted(filter(None, tx.scalars(query.distinct())))


def records(tx: Transaction, resource_id: int, unit_ids: Sequence[int]) -> Sequence[WrittenUnit]:
    found = tx.scalars(select(WrittenUnit).where(WrittenUnit.unit_id.in_(unit_ids)))
    return [record for record in found if record.resource_id == resource_id]


def units_of(tx: Transaction, assignment_id: int) -> Sequence[Row[int, int]]:
    """The ids of each memory and unit that a translator has written, in order."""
    keys = WrittenUnit.resource_id, WrittenUnit.unit_id
    return tx.execute(
        select(*keys).join(UnitRow).where(UnitRow.assignment_id == assignment_id).order_by(*keys)
    ).all()


def forget(tx: Transaction, resource_id: int, unit_ids: Sequence[int]) -> None:
    tx.execute(
        delete(WrittenUnit).where(WrittenUnit.resource_id == resource_id, WrittenUnit.unit_id.in_(unit_ids))
    )


def with_author(tx: Transaction, entry_ids: Collection[int | None]) -> set[int | None]:
    """Those of the entries that some unit stands behind."""
    return set(tx.scalars(select(WrittenUnit.entry_id).where(WrittenUnit.entry_id.in_(entry_ids))))


def write_again(tx: Transaction, project_id: int) -> None:
    """Has the confirmed units measured again, and so written."""
    confirmed = UnitRow.project_id == project_id, UnitRow.status == "confirmed"
    if tx.scalar(select(UnitRow.id).where(*confirmed).offset(measures.OUTDATED_AT_ONCE).limit(1)):
        measures.outdate(tx, project_id)
    else:
        tx.connection().execute(update(UnitRow).where(*confirmed).values(revision=UnitRow.revision + 1))
