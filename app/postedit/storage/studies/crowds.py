"""Queries on the participants who came by an open link."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Row, exists, func, select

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


def enrolling(tx: Transaction) -> Sequence[Project]:
    return tx.scalars(
        select(Project).where(Project.enrolment_token.is_not(None), Project.status == "open")
    ).all()


def unfinished(tx: Transaction, project_id: int) -> Sequence[Assignment]:
    """The participants who have a link and a segment that is neither confirmed nor skipped."""
    left = exists().where(UnitRow.assignment_id == Assignment.id, _LEFT)
    query = select(Assignment).where(
        Assignment.project_id == project_id,
        Assignment.enrolled_at.is_not(None),
        Assignment.token.is_not(None),
        left,
    )
    return tx.scalars(query.order_by(Assignment.number)).all()


def with_work_left(tx: Transaction, project_id: int, assignment_id: int | None) -> set[int]:
    """The ids of those who have a segment that is neither confirmed nor skipped: of one translator, or of all."""
    query = select(UnitRow.assignment_id).where(UnitRow.project_id == project_id, _LEFT).distinct()
    return set(
        tx.scalars(query if assignment_id is None else query.where(UnitRow.assignment_id == assignment_id))
    )


def last_active(tx: Transaction, participant: Assignment) -> datetime | None:
    """Their last input, or the last time that they began. A tab that is merely left open does not count."""
    own = Lease.assignment_id == participant.id
    moments = [participant.enrolled_at, tx.scalar(select(func.max(Lease.started_at)).where(own))]
    visit = tx.scalar(select(VisitRow).join(Lease).where(own).order_by(VisitRow.id.desc()).limit(1))
    if visit and visit.opened_at:
        inputs = EventRow.visit_id == visit.id, EventRow.kind.not_in(NOT_INPUT)
        ms = tx.scalar(select(func.max(EventRow.ms)).where(*inputs)) or 0
        moments.append(visit.opened_at + timedelta(milliseconds=ms))
    return max(filter(None, moments), default=None)


def uncounted_units(
    tx: Transaction, project_id: int, assignment_id: int | None
) -> Sequence[Row[*tuple[Any, ...]]]:
    """Practice and attention checks: one translator's, or everyone's."""
    query = unit_query().where(UnitRow.project_id == project_id, UnitRow.practice)
    return tx.execute(
        query if assignment_id is None else query.where(UnitRow.assignment_id == assignment_id)
    ).all()
