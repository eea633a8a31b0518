"""The steps of a project, and the texts that each has under review.

`numbers` narrows a query to those segments of the reviewed project; None is for all.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, delete, func, select, true, update
from sqlalchemy.orm import QueryableAttribute, aliased

from postedit.core.projects.modes import EDITING, MODES
from postedit.core.projects.segments import MT_ORIGINS
from postedit.storage.database import Transaction
from postedit.storage.models.log import VisitRow
from postedit.storage.models.measures import FlagRow, MeasureRow
from postedit.storage.models.projects import DraftRow, Project, SegmentRow
from postedit.storage.models.reviews import MessageRow, ReviewItem
from postedit.storage.models.work import Assignment, UnitRow

Numbers = Collection[int] | None

OF_UNIT = and_(ReviewItem.project_id == UnitRow.project_id, ReviewItem.number == UnitRow.segment_number)
"""Joins a reviewer's unit to its item, as the next joins an item to its text."""
TEXT_OF_ITEM = and_(
    DraftRow.project_id == ReviewItem.project_id, DraftRow.segment_number == ReviewItem.number
)
DRAFT_OF_UNIT = and_(
    DraftRow.project_id == UnitRow.project_id,
    DraftRow.segment_number == UnitRow.segment_number,
    DraftRow.system == UnitRow.system,
)
_TRANSLATED = and_(UnitRow.mode.in_(EDITING), ~UnitRow.practice, UnitRow.status != "locked")


class Text(NamedTuple):
    """A translation or a raw MT of the reviewed project."""

    reviewed_number: int
    system: str
    follows_id: int | None
    text: str
    mt: str | None = None

    @property
    def key(self) -> int | tuple[int, str]:
        return self.follows_id or (self.reviewed_number, self.system)


def among(column: QueryableAttribute[Any], values: Numbers) -> ColumnElement[bool]:
    return true() if values is None else column.in_(values)


def _of_items(column: QueryableAttribute[int], step_id: int, numbers: Numbers) -> ColumnElement[bool]:
    """For a number of a step's own segments. Given a join, SQLite would look up the item of each row of the step."""
    if numbers is None:
        return true()
    item = aliased(ReviewItem)
    return column.in_(
        select(item.number).where(item.project_id == step_id, item.reviewed_number.in_(numbers))
    )


def steps_of(tx: Transaction, project_id: int) -> Sequence[Project]:
    return tx.scalars(select(Project).where(Project.reviews_id == project_id).order_by(Project.id)).all()


def steps_being_filled(tx: Transaction) -> Sequence[int]:
    return tx.scalars(select(Project.id).where(Project.unassigned_from.is_not(None))).all()


def with_steps(tx: Transaction, project_id: int) -> list[int]:
    """The ids of the project and of its review steps."""
    return [
        project_id,
        *tx.scalars(select(Project.id).where(Project.reviews_id == project_id).order_by(Project.id)),
    ]


def step_number(tx: Transaction, project: Project) -> int:
    """From 1, and 0 for a project that is no review step."""
    return with_steps(tx, project.reviews_id).index(project.id) if project.reviews_id else 0


def translations(tx: Transaction, project_id: int, numbers: Numbers) -> list[Text]:
    """The confirmed ones."""
    query = (
        select(
            UnitRow.segment_number, UnitRow.system, UnitRow.id, func.coalesce(UnitRow.text, ""), DraftRow.text
        )
        .outerjoin(DraftRow, DRAFT_OF_UNIT)
        .where(UnitRow.project_id == project_id, UnitRow.status == "confirmed", _TRANSLATED)
        .where(among(UnitRow.segment_number, numbers))
    )
    return [Text(*row) for row in tx.execute(query.order_by(UnitRow.segment_number, UnitRow.id))]


def raw_mt(tx: Transaction, project: Project, numbers: Numbers) -> list[Text]:
    """Of the systems in the project's design."""
    its_segment = and_(SegmentRow.project_id == project.id, SegmentRow.number == DraftRow.segment_number)
    query = (
        select(DraftRow.segment_number, DraftRow.system, DraftRow.text)
        .join(SegmentRow, its_segment)
        .where(DraftRow.project_id == project.id, DraftRow.origin.in_(MT_ORIGINS), ~SegmentRow.locked)
        .where(among(DraftRow.segment_number, numbers))
        .order_by(DraftRow.segment_number, DraftRow.system)
    )
    if project.design.systems:
        query = query.where(DraftRow.system.in_(project.design.systems))
    return [Text(number, system, None, text) for number, system, text in tx.execute(query) if text.strip()]


def translated_words(tx: Transaction, project_id: int) -> dict[int, int]:
    """By its number, the words of each segment that someone has translated or is to translate."""
    query = select(UnitRow.segment_number, UnitRow.words).where(UnitRow.project_id == project_id, _TRANSLATED)
    return dict(tx.execute(query.distinct()).all())


def segments(tx: Transaction, project_id: int, numbers: Numbers) -> dict[int, Any]:
    query = select(*SegmentRow.__table__.columns).where(
        SegmentRow.project_id == project_id, among(SegmentRow.number, numbers)
    )
    return {row.number: row for row in tx.execute(query)}


def current(tx: Transaction, step_id: int, numbers: Numbers) -> dict[int, Text]:
    """By their own numbers, the items that are not outdated."""
    return _items(tx, step_id, numbers, ~ReviewItem.outdated)


def outdated(tx: Transaction, step_id: int, numbers: Numbers) -> dict[int, Text]:
    """Likewise the translations that are, the oldest first."""
    return _items(tx, step_id, numbers, and_(ReviewItem.outdated, ReviewItem.follows_id.is_not(None)))


def _items(tx: Transaction, step_id: int, numbers: Numbers, wanted: ColumnElement[bool]) -> dict[int, Text]:
    item = ReviewItem
    query = (
        select(item.number, item.reviewed_number, item.system, item.follows_id, DraftRow.text)
        .join(DraftRow, TEXT_OF_ITEM)
        .where(item.project_id == step_id, wanted, _of_items(item.number, step_id, numbers))
    )
    return {row[0]: Text(*row[1:]) for row in tx.execute(query.order_by(item.number))}


def units(tx: Transaction, step_id: int, numbers: Numbers) -> Sequence[Any]:
    """The reviewers' units, on outdated items too."""
    u = UnitRow
    query = (
        select(u.id, u.assignment_id, u.segment_number, u.status, u.reassigned, ReviewItem.outdated)
        .join(ReviewItem, OF_UNIT)
        .where(u.project_id == step_id, _of_items(u.segment_number, step_id, numbers))
    )
    return tx.execute(query.order_by(u.id)).all()


def words_held(tx: Transaction, step_id: int) -> dict[int, int]:
    """By assignment."""
    query = select(UnitRow.assignment_id, func.sum(UnitRow.words)).where(
        UnitRow.project_id == step_id, ~UnitRow.reassigned
    )
    return {holder: int(words) for holder, words in tx.execute(query.group_by(UnitRow.assignment_id))}


def last_holder(tx: Transaction, step_id: int) -> int | None:
    query = select(UnitRow.assignment_id).where(UnitRow.project_id == step_id)
    return tx.scalar(query.order_by(UnitRow.id.desc()).limit(1))


def person(name: str) -> str:
    """People have no accounts, so a name is all that tells that two assignments are one person's."""
    return name.casefold().removesuffix(" (imported)")


def authors(tx: Transaction, step: Project, numbers: Numbers) -> dict[int | None, set[str]]:
    """By a translator's unit, who wrote the text that the step gets: they, and for a reviser any earlier one."""
    theirs = select(UnitRow.id, Assignment.translator).join(
        Assignment, Assignment.id == UnitRow.assignment_id
    )
    queries: list[Any] = [
        theirs.where(UnitRow.project_id == step.reviews_id, among(UnitRow.segment_number, numbers))
    ]
    if MODES[step.design.mode].edits:
        earlier = select(Project.id).where(Project.reviews_id == step.reviews_id, Project.id < step.id)
        queries.append(
            select(ReviewItem.follows_id, Assignment.translator)
            .select_from(UnitRow)
            .join(ReviewItem, OF_UNIT)
            .join(Assignment, Assignment.id == UnitRow.assignment_id)
            .where(UnitRow.project_id.in_(earlier), UnitRow.status == "confirmed", _TRANSLATED)
            .where(~ReviewItem.outdated, among(ReviewItem.reviewed_number, numbers))
        )
    found: dict[int | None, set[str]] = {}
    for query in queries:
        for unit_id, name in tx.execute(query):
            found.setdefault(unit_id, set()).add(person(name))
    return found


def own_work(tx: Transaction, project: Project, reviewer: Assignment) -> set[int]:
    """The numbers of the step's segments that this person must not review; none in any other project."""
    if project.reviews_id is None:
        return set()
    wrote, name = authors(tx, project, None), person(reviewer.translator)
    return {n for n, item in current(tx, project.id, None).items() if name in wrote.get(item.follows_id, ())}


def reviewed_numbers(tx: Transaction, unit_ids: Collection[int]) -> set[int]:
    """Of the segments that these reviewers' units are about."""
    query = select(ReviewItem.reviewed_number).join(UnitRow, OF_UNIT).where(UnitRow.id.in_(unit_ids))
    return set(tx.scalars(query))


def outdate(tx: Transaction, step_id: int, numbers: Collection[int], reason: str) -> Sequence[UnitRow]:
    """Takes the reviews of these items, which are named by their own numbers, out of the results. Gives their units."""
    if not numbers:
        return ()
    own = update(ReviewItem).where(ReviewItem.project_id == step_id, ReviewItem.number.in_(numbers))
    tx.execute(own.values(outdated=True))
    theirs = select(UnitRow).where(UnitRow.project_id == step_id, UnitRow.segment_number.in_(numbers))
    found = tx.scalars(theirs.order_by(UnitRow.id).with_for_update(key_share=True)).all()
    for unit in found:
        unit.excluded_because, unit.revision = reason, unit.revision + 1
    tx.flush()
    return found


def unit_on(tx: Transaction, assignment_id: int, number: int) -> UnitRow | None:
    return tx.scalar(
        select(UnitRow).where(UnitRow.assignment_id == assignment_id, UnitRow.segment_number == number)
    )


def following(tx: Transaction, assignment_id: int) -> dict[int, list[int]]:
    """By step, the numbers of the items that hold one translator's work."""
    theirs = select(UnitRow.id).where(UnitRow.assignment_id == assignment_id)
    found: dict[int, list[int]] = {}
    query = select(ReviewItem.project_id, ReviewItem.number).where(ReviewItem.follows_id.in_(theirs))
    for step_id, number in tx.execute(query):
        found.setdefault(step_id, []).append(number)
    return found


def visit_counts(tx: Transaction, step_id: int) -> dict[int, int]:
    """By an item's own number, how often its reviewers have opened it."""
    query = select(UnitRow.segment_number, func.count()).join(VisitRow).where(UnitRow.project_id == step_id)
    return dict(tx.execute(query.group_by(UnitRow.segment_number)).all())


def blank(tx: Transaction, step_id: int, numbers: Collection[int], unit_ids: Collection[int]) -> None:
    """Removes the texts of these items, and all that quotes them outside the log."""
    for number, values in (
        (DraftRow.segment_number, {"text": ""}),
        (SegmentRow.number, {"details": None}),
        (ReviewItem.number, {"follows_id": None}),
    ):
        table = number.class_
        tx.execute(update(table).where(table.project_id == step_id, number.in_(numbers)).values(values))
    theirs = update(UnitRow).where(UnitRow.id.in_(unit_ids))
    tx.execute(theirs.values(text=None, annotations=None, withdrawn=None, answers=None))
    for model in (MeasureRow, FlagRow, MessageRow):
        tx.execute(delete(model).where(model.unit_id.in_(unit_ids)))
