"""Erasing keystroke logs once a closed project's retention time is over. Texts and measures stay."""

import logging
import time
from datetime import timedelta

from postedit.core.clock import now
from postedit.core.errors import ConflictError
from postedit.core.measure_options import MeasureOptions
from postedit.core.measures.erasure import LOG_OPTIONS, log_measures
from postedit.services.accounts.access import Actor, Grant, audit
from postedit.services.app_context import AppContext
from postedit.storage import blobs, jobs
from postedit.storage.admin import retention
from postedit.storage.database import Transaction
from postedit.storage.editor import logs
from postedit.storage.models.projects import Project
from postedit.storage.pricing import pay
from postedit.storage.projects import project_rows

log = logging.getLogger(__name__)

SECONDS_A_SWEEP = 5
_VISITS_AT_ONCE = 50
_SWEEPER = Actor(None, "retention time", "administrator")


def sweep(app: AppContext) -> None:
    """Works in short transactions, each of which leaves every number right, and goes on in the next sweep."""
    deadline = time.monotonic() + SECONDS_A_SWEEP
    with app.db.read() as tx:
        due = [project.id for project in retention.closed_with_logs(tx) if _is_due(project)]
    for project_id in due:
        try:
            _erase(app, project_id, deadline)
        except Exception:
            log.exception("the logs of project %s could not be erased", project_id)


def require_logs(project: Project, consequence: str) -> None:
    if project.logs_erased_at:
        raise ConflictError(
            f"this project's keystroke logs were erased on {project.logs_erased_at:%Y-%m-%d}, so {consequence}"
        )


def require_measurable(project: Project, options: MeasureOptions) -> None:
    if any(getattr(options, name) != getattr(project.options, name) for name in LOG_OPTIONS):
        require_logs(project, "its pause thresholds and idle limit can no longer change")


def close_if_erased(tx: Transaction, project: Project) -> None:
    """For a project that comes from an archive: work on it could not be added to what its logs showed."""
    if project.status == "open" and retention.any_erased(tx, project.id):
        project.status, project.closed_at, project.logs_erased_at = "closed", now(), now()


def _is_due(project: Project) -> bool:
    days, closed_at = project.retention_days, project.closed_at
    return days is not None and closed_at is not None and closed_at + timedelta(days) <= now()


def _erase(app: AppContext, project_id: int, deadline: float) -> None:
    with app.db.write() as tx:
        project = project_rows.get(tx, project_id, lock=True)
        if project is None or not _is_due(project):
            return
        retention.seal(tx, project, now())
    while time.monotonic() < deadline:
        with app.db.read() as tx:
            loaded = logs.load_units(tx, retention.units_with_logs(tx, project_id, _VISITS_AT_ONCE))
        if not loaded:
            with app.db.write() as tx:
                retention.erase_empty_leases(tx, project_id)
                jobs.delete_of_project(tx, project_id)
                audit(tx, Grant(_SWEEPER, project), "erased the keystroke logs")
            blobs.sweep(app.db)
            app.db.forget_erased()
            return
        erased = [(row.id, unit.post_edit, log_measures(unit, project.options)) for row, unit in loaded]
        with app.db.write() as tx:
            pay.keep_begun_at(tx, [row.id for row, _ in loaded])
            retention.erase_logs(tx, erased)
