"""Finished reviews, as the core's `Review`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import aliased

from postedit.core.projects.modes import REVIEWING
from postedit.core.review.annotations import Annotation
from postedit.core.review.reviews import Review, review_of
from postedit.storage.database import Transaction
from postedit.storage.editor import logs
from postedit.storage.joins import NOT_EXCLUDED
from postedit.storage.models.reviews import ReviewItem
from postedit.storage.models.work import Assignment, UnitRow
from postedit.storage.projects import project_rows
from postedit.storage.review.items import OF_UNIT, Numbers, among, with_steps


def names(tx: Transaction, project_id: int, *, pseudonymous: bool) -> dict[int, str]:
    """By assignment: the people of a project, of its steps, and of the project that it reviews."""
    family = with_steps(tx, project_rows.require(tx, project_id).reviews_id or project_id)
    return {
        one.id: one.pseudonym_in(family.index(one.project_id)) if pseudonymous else one.translator
        for one in tx.scalars(select(Assignment).where(Assignment.project_id.in_(family)))
    }


def of_project(
    tx: Transaction, project_id: int, named: Mapping[int, str] | None = None, about: Numbers = None
) -> Iterator[Review]:
    """Those that count: of the project's steps, and the project's own where it is a step or was imported so.

    `about` narrows them to these units and to the reviews of them.
    """
    return (review for _, review in _with_segment(tx, project_id, named or {}, about))


def annotated_drafts(tx: Transaction, project_id: int) -> dict[tuple[int, str], list[Annotation]]:
    """By segment number and system, the spans of errors that reviewers marked in the project's raw MT."""
    found: dict[tuple[int, str], list[Annotation]] = {}
    for number, review in _with_segment(tx, project_id, {}, None):
        if review.follows_id is None:
            found.setdefault((number, review.system), []).extend(
                mark
                for mark in review.active_marks
                if mark.side == "target" and mark.start != mark.end and mark.severity != "neutral"
            )
    return found


def _with_segment(
    tx: Transaction, project_id: int, named: Mapping[int, str], about: Numbers
) -> Iterator[tuple[int, Review]]:
    family = with_steps(tx, project_rows.require(tx, project_id).reviews_id or project_id)
    theirs = aliased(UnitRow)
    query = (
        logs.unit_query()
        .add_columns(ReviewItem.reviewed_number, ReviewItem.follows_id, theirs.assignment_id.label("author"))
        .outerjoin(ReviewItem, OF_UNIT)
        .outerjoin(theirs, theirs.id == ReviewItem.follows_id)
        .where(UnitRow.project_id.in_(with_steps(tx, project_id)))
        .where(among(ReviewItem.follows_id, about) | among(UnitRow.id, about))
        .where(UnitRow.mode.in_(REVIEWING), UnitRow.status == "confirmed", ReviewItem.outdated.is_not(True))
        .where(NOT_EXCLUDED)
        .order_by(UnitRow.project_id, ReviewItem.reviewed_number, UnitRow.segment_number, UnitRow.id)
    )
    for row in tx.connection().execute(query, execution_options={"yield_per": 2000}):
        if review := review_of(logs.as_unit(row)):
            yield (
                row.reviewed_number or row.segment_number,
                replace(
                    review,
                    reviewer=named.get(row.assignment_id, ""),
                    translator=row.author and named.get(row.author, ""),
                    step=family.index(row.project_id),
                    unit_id=row.id,
                    follows_id=row.follows_id,
                ),
            )
