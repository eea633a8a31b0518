"""Erasing a project's logs, and nothing else of it."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Text, cast, delete, exists, select, update

from postedit.core.log.erased_logs import ErasedLog
from postedit.storage.database import Transaction
from postedit.storage.editor.logs import delete_events
from postedit.storage.editor.overlaps import with_overlapping
from postedit.storage.models.log import Lease, VisitRow
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment, UnitRow
from postedit.storage.projects import assignments

_SEALED = "sealed-"
"""No batch can name a lease whose key starts with this."""


def closed_with_logs(tx: Transaction) -> Sequence[Project]:
    has_leases = exists().where(Assignment.project_id == Project.id, Lease.assignment_id == Assignment.id)
    limited = (Project.closed_at.is_not(None), Project.retention_days.is_not(None))
    return tx.scalars(select(Project).where(*limited, has_leases).order_by(Project.id)).all()


def seal(tx: Transaction, project: Project, at: datetime) -> None:
    """Waits for batches that are being stored, and lets no more in."""
    project.logs_erased_at = project.logs_erased_at or at
    assignments.lock_all(tx, project.id)
    own, run = Assignment.project_id == project.id, tx.connection().execute
    run(update(Assignment).where(own).values(lease_id=None, last_seen_at=None))
    leases = update(Lease).where(Lease.assignment_id.in_(select(Assignment.id).where(own)))
    run(leases.where(~Lease.key.startswith(_SEALED)).values(key=_SEALED + cast(Lease.id, Text)))


def units_with_logs(tx: Transaction, project_id: int, limit: int) -> Sequence[int]:
    people = select(Assignment.id).where(Assignment.project_id == project_id)
    leases = select(Lease.id).where(Lease.assignment_id.in_(people))
    unit_ids = tx.scalars(select(VisitRow.unit_id).where(VisitRow.lease_id.in_(leases)).limit(limit))
    # Erased apart, each of two overlapping visits would get the moments that they share.
    return with_overlapping(tx, set(unit_ids))


def erase_logs(tx: Transaction, units: Sequence[tuple[int, str | None, ErasedLog]]) -> None:
    """Takes each unit's id, its text and what is kept of its log."""
    unit_ids = [unit_id for unit_id, _, _ in units]
    for unit_id, text, erased in sorted(units, key=lambda unit: unit[0]):
        tx.connection().execute(
            update(UnitRow).where(UnitRow.id == unit_id).values(text=text, erased_log=erased)
        )
    delete_events(tx, UnitRow.id.in_(unit_ids))
    tx.connection().execute(delete(VisitRow).where(VisitRow.unit_id.in_(unit_ids)))


def erase_empty_leases(tx: Transaction, project_id: int) -> None:
    people = select(Assignment.id).where(Assignment.project_id == project_id)
    empty = ~exists().where(VisitRow.lease_id == Lease.id)
    tx.connection().execute(delete(Lease).where(Lease.assignment_id.in_(people), empty))


def any_erased(tx: Transaction, project_id: int) -> bool:
    erased = exists().where(UnitRow.project_id == project_id, UnitRow.erased_log.is_not(None))
    return bool(tx.scalar(select(erased)))
