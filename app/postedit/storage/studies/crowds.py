"""Queries on the participants who came by an open link."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, exists, func, select
from sqlalchemy.orm import aliased

from postedit.core.log.events import NOT_INPUT
from postedit.storage.database import Transaction
from postedit.storage.editor.logs import unit_query
from postedit.storage.models.log import EventRow, Lease, VisitRow
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment, UnitRow

_LEFT = UnitRow.status.in_(("pending", "open")) & ~UnitRow.reassigned


def by_participant_id(tx: Transaction, project_id: int, participant_id: str) -> Assignment | None:
    same = func.lower(Assignment.participant_id) == participant_id.lower()
    return tx.scalar(select(Assignment).where(Assignment.project_id == project_id, same))


def next_free_place(tx: Transaction, project_id: int) -> Assignment | None:
    free = select(Assignment).where(Assignment.project_id == project_id, Assignment.vacant)
    return tx.scalar(free.order_by(Assignment.number).limit(1))


def enrolling(tx: Transaction) -> Sequence[Project]:
    return tx.scalars(
        select(Project).where(Project.enrolment_token.is_not(None), Project.status == "open")
    ).all()


def abandoned(tx: Transaction, project_id: int, since: datetime) -> list[Assignment]:
    """The participants with a link and unfinished segments who have neither begun anew nor given any input since.

    A tab that is merely left open does not count.
    """
    own = Lease.assignment_id == Assignment.id
    last_visit = select(func.max(VisitRow.id)).join(Lease).where(own).correlate(Assignment)
    visit = aliased(VisitRow)
    last_input = select(func.max(EventRow.ms)).where(
        EventRow.visit_id == visit.id, EventRow.kind.not_in(NOT_INPUT)
    )
    query = (
        select(Assignment, visit.opened_at, last_input.scalar_subquery())
        .outerjoin(visit, visit.id == last_visit.scalar_subquery())
        .where(
            Assignment.project_id == project_id, Assignment.enrolled_at < since, Assignment.token.is_not(None)
        )
        .where(exists().where(UnitRow.assignment_id == Assignment.id, _LEFT))
        .where(~exists().where(own, Lease.started_at >= since))
    )
    return [
        person
        for person, opened_at, ms in tx.execute(query.order_by(Assignment.number))
        if opened_at is None or opened_at + timedelta(milliseconds=ms or 0) < since
    ]


def with_work_left(tx: Transaction, project_id: int, assignment_id: int | None) -> set[int]:
    """The ids of those who have a segment that is neither confirmed nor skipped: of one translator, or of all."""
    query = select(UnitRow.assignment_id).where(UnitRow.project_id == project_id, _LEFT).distinct()
    return set(
        tx.scalars(query if assignment_id is None else query.where(UnitRow.assignment_id == assignment_id))
    )


def uncounted_units(
    tx: Transaction, project_id: int, assignment_id: int | None
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Practice and attention checks: one translator's, or everyone's."""
    query = unit_query().where(UnitRow.project_id == project_id, UnitRow.practice)
    return tx.execute(
        query if assignment_id is None else query.where(UnitRow.assignment_id == assignment_id)
    ).all()
