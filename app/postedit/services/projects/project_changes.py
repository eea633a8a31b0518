"""Changing a project after it was set up."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Literal, TypeAlias, TypeVar

from postedit.core.clock import now
from postedit.core.errors import (
    ChangedMeanwhileError,
    ConflictError,
    ForbiddenError,
    InputError,
    NotFoundError,
    about,
)
from postedit.core.measure_options import MeasureOptions
from postedit.core.projects.interfaces import all_tasks
from postedit.core.projects.question_changes import revise
from postedit.core.projects.task import Task
from postedit.services.accounts.access import Grant, audit, project_to_change
from postedit.services.accounts.users import clean_email
from postedit.services.admin import retention
from postedit.services.app_context import AppContext
from postedit.services.projects import creation, naming
from postedit.services.results import unit_measures
from postedit.services.results.measure_tables import question_ids
from postedit.services.review import dealing, steps
from postedit.storage import blobs
from postedit.storage.accounts import users
from postedit.storage.database import Transaction
from postedit.storage.memory import written
from postedit.storage.models.accounts import Account
from postedit.storage.models.projects import Project, Share
from postedit.storage.projects import assignments, merging, planned_changes, project_rows, staging
from postedit.storage.results import measures
from postedit.storage.review.items import steps_of

_SECONDS_A_SWEEP = 10

ProjectStatus = Literal["open", "closed", "archived"]
Part = TypeVar("Part", "Details", Task, MeasureOptions)
Change: TypeAlias = Part | Callable[[Part], Part]
"""The new value, or a function that makes it from the stored one while nobody else can change that."""


@dataclass(frozen=True, slots=True)
class Details:
    name: str
    deadline: date | None = None
    retention_days: int | None = None
    """Days after the project is closed at which its keystroke logs are erased."""
    source_lang: str = ""
    target_lang: str = ""
    """These two can be given once, where imported work named none."""

    @classmethod
    def of(cls, project: Project) -> "Details":
        return cls(
            project.name, project.deadline, project.retention_days, project.source_lang, project.target_lang
        )


def edit(seen: Part, wanted: Part, *, overwrite: bool = False) -> Callable[[Part], Part]:
    """What someone changed in a form that showed them `seen`. The fields that they left alone are not written."""
    changed = {
        field.name: getattr(wanted, field.name)
        for field in fields(seen)
        if getattr(wanted, field.name) != getattr(seen, field.name)
    }

    def applied(stored: Part) -> Part:
        clashes = [
            name for name, new in changed.items() if getattr(stored, name) not in (new, getattr(seen, name))
        ]
        if clashes and not overwrite:
            raise ChangedMeanwhileError(
                f"nothing was saved, because these settings were changed elsewhere while this page was open: "
                f"{', '.join(clashes).replace('_', ' ')}. To see those changes, open this page in another tab"
            )
        return replace(stored, **changed)

    return applied


def change(
    app: AppContext,
    grant: Grant,
    *,
    details: Change[Details] | None = None,
    task: Change[Task] | None = None,
    options: Change[MeasureOptions] | None = None,
    status: ProjectStatus | None = None,
) -> None:
    """All of those given, or none. With new options, every measure is derived again."""
    with app.db.write() as tx:
        project = project_to_change(tx, grant)
        if details:
            _set_details(tx, grant, project, details(Details.of(project)) if callable(details) else details)
            summary = f"{project.name}; due {project.deadline}; kept {project.retention_days}"
            audit(tx, grant, "changed the details", summary)
        if task:
            had_aids = project.task.production_aids
            _set_task(tx, project, task(project.task) if callable(task) else task)
            if project.task.production_aids and not had_aids:
                written.write_again(tx, project.id)
            audit(tx, grant, "changed what translators see and are asked")
        if options:
            options = options(project.options) if callable(options) else options
            retention.require_measurable(project, options)
            unit_measures.use_settings(tx, project, options, project.rating_rule)
            audit(tx, grant, "changed the measure settings", project.signature)
        if status:
            _set_status(project, status)
            audit(tx, grant, "reopened" if status == "open" else status)
        steps.pass_on(tx, project, status=status is not None)
    if options or details:
        app.queue.wake_measuring()


def delete(app: AppContext, grant: Grant, typed_name: str) -> None:
    """It is out of reach at once. The worker deletes the rows of a large project in the minutes that follow."""
    _require_owner(grant, "delete")
    with app.db.write() as tx:
        if " ".join(typed_name.split()) != project_to_change(tx, grant).name:
            raise InputError("to delete the project with all its work, type its name exactly", field="name")
        staging.hide(tx, grant.project.id)
        if grant.project.reviews_id:
            written.write_again(tx, grant.project.reviews_id)
            steps.pass_on(tx, tx.get_one(Project, grant.project.reviews_id), status=False)
        others = steps_of(tx, grant.project.reviews_id) if grant.project.reviews_id else ()
        for step in others:
            dealing.begin(step)
        audit(tx, grant, "deleted")
    for step in others:
        dealing.go_on(app, step)
    _purge(app, staging.SECONDS_TO_WAIT)


def sweep(app: AppContext) -> bool:
    """Goes on with large deletions, and with what a killed process has left. Gives whether its time ran out."""
    planned_changes.sweep(app.db)
    deadline = time.monotonic() + _SECONDS_A_SWEEP
    _purge(app, _SECONDS_A_SWEEP)
    return time.monotonic() > deadline


def _purge(app: AppContext, seconds: float) -> None:
    merging.finish(app.db)
    if staging.purge(app.db, seconds):
        blobs.sweep(app.db)
        app.db.forget_erased()


def shared_with(app: AppContext, grant: Grant) -> Sequence[Account]:
    with app.db.read() as tx:
        return project_rows.shared_with(tx, grant.project.id)


def share(app: AppContext, grant: Grant, email: str) -> None:
    _require_owner(grant, "share")
    if grant.project.reviews_id:
        raise ConflictError("a review step is shared together with the project that it reviews")
    with app.db.write() as tx, about("email"):
        project_to_change(tx, grant)
        account = users.by_email(tx, clean_email(email))
        if account is None:
            raise NotFoundError(f"{email} has no account; an administrator can invite them")
        if tx.get(Share, (grant.project.id, account.id)) or account.id == grant.project.owner_id:
            raise ConflictError(f"{account.email} already has access to this project")
        tx.add(Share(project_id=grant.project.id, account_id=account.id))
        audit(tx, grant, "shared", account.email)


def unshare(app: AppContext, grant: Grant, account_id: int) -> None:
    _require_owner(grant, "share")
    with app.db.write() as tx:
        project_to_change(tx, grant)
        found = tx.get(Share, (grant.project.id, account_id))
        if found is None:
            raise NotFoundError("the project is not shared with that account")
        tx.delete(found)
        audit(tx, grant, "stopped sharing", tx.get_one(Account, account_id).email)


def _require_owner(grant: Grant, verb: str) -> None:
    if not grant.may_share_or_delete:
        raise ForbiddenError(f"only the project's owner or an administrator may {verb} it")


def _set_details(tx: Transaction, grant: Grant, project: Project, details: Details) -> None:
    if details.retention_days is not None and not 1 <= details.retention_days <= 36_500:
        raise InputError("the retention time must be from 1 to 36,500 days", field="retention_days")
    if " ".join(details.name.split()) != project.name:
        project.name = creation.free_name(tx, grant.actor, details.name)
    project.deadline, project.retention_days = details.deadline, details.retention_days
    languages = (
        _language(project.source_lang, details.source_lang, "source"),
        _language(project.target_lang, details.target_lang, "target"),
    )
    if languages != (project.source_lang, project.target_lang):
        project.source_lang, project.target_lang = languages
        measures.outdate(tx, project.id)


def _language(stored: str, given: str, side: str) -> str:
    if given in ("", stored):
        return stored
    language = naming.clean_language(given, side)
    if stored not in ("", language):
        raise InputError(f"the {side} language is {stored}, and cannot change", field=f"{side}_lang")
    return language


def _set_task(tx: Transaction, project: Project, task: Task) -> None:
    """Answers to a question that is no longer asked stay in the exports."""
    all_tasks(task, project.design.interfaces)  # Each checks itself.
    project.questions = tuple(dict.fromkeys(question_ids(project)))
    # Once someone has begun, their browser may hold answers that have yet to arrive.
    if not any(one.consented_at or one.answers for one in assignments.of_project(tx, project.id)):
        project.task = task
        return
    revision = revise(project.task, task, project.former_questions, project.questions)
    project.task, project.former_questions = revision.task, revision.former


def _set_status(project: Project, status: ProjectStatus) -> None:
    """Links of a closed project open no editor. An archived one is closed, and out of the list."""
    if status == "open":
        retention.require_logs(project, "it cannot be reopened; copy it instead")
    project.status, project.closed_at = status, None if status == "open" else project.closed_at or now()
