"""A project's settings."""

from collections.abc import Callable
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from starlette.datastructures import FormData
from starlette.responses import Response

from postedit.core.projects.task import Task
from postedit.services.accounts.access import Grant
from postedit.services.projects import creation, importing, naming, project_changes, resources
from postedit.services.projects.importing import Import
from postedit.services.projects.project_changes import Details, Part, ProjectStatus
from postedit.storage.models.jobs import Job
from postedit.web.dependencies import App, ColumnRoles, Field, Id, Manageable, WholeForm, uploaded
from postedit.web.forms import setup
from postedit.web.job_wait import job_form
from postedit.web.templating import page, redirect

router = APIRouter(prefix="/projects/{project_id}/settings")


def _saved(request: Request, grant: Grant, what: str = "settings") -> Response:
    return redirect(request, f"/projects/{grant.project.id}/settings?saved={what}")


@router.get("")
def settings_page(request: Request, app: App, grant: Manageable) -> Response:
    return page(
        request,
        "project/settings.html",
        grant=grant,
        options=grant.project.options,
        seen_details=setup.shown(Details.of(grant.project)),
        seen_options=setup.shown(grant.project.options),
        languages=naming.languages(),
        resources=resources.of(app, grant),
        shared=project_changes.shared_with(app, grant),
        **setup.task_context(grant.project.task),
    )


def _edit(form: FormData, wanted: Part) -> Callable[[Part], Part]:
    return project_changes.edit(setup.seen(form, type(wanted)), wanted, overwrite="overwrite" in form)


@router.post("/details")
def set_details(request: Request, app: App, grant: Manageable, form: WholeForm) -> Response:
    wanted = Details(
        setup.text(form, "name"),
        setup.value(form, "deadline", date | None),
        setup.value(form, "retention_days", int | None),
        setup.text(form, "source_lang"),
        setup.text(form, "target_lang"),
    )
    project_changes.change(app, grant, details=_edit(form, wanted))
    return _saved(request, grant)


@router.post("/task")
def set_task(request: Request, app: App, grant: Manageable, form: WholeForm) -> Response:
    answered = [*grant.project.questions, *(question.id for question in grant.project.former_questions)]
    wanted = setup.task(form, setup.seen(form, Task), answered)
    project_changes.change(app, grant, task=_edit(form, wanted))
    return _saved(request, grant, "task")


@router.post("/options")
def set_options(request: Request, app: App, grant: Manageable, form: WholeForm) -> Response:
    project_changes.change(app, grant, options=_edit(form, setup.options(form)))
    return _saved(request, grant, "options")


@job_form(router.post, "/resources")
def load_resource(
    app: App,
    grant: Manageable,
    kind: Annotated[resources.Kind, Form()],
    roles: ColumnRoles,
    files: list[UploadFile] | None = None,
) -> Job:
    return resources.start_loading(app, grant, kind, uploaded(files), roles)


@router.post("/attachments/{attachment_id}/remove")
def remove_attachment(request: Request, app: App, grant: Manageable, attachment_id: Id) -> Response:
    resources.remove_attachment(app, grant, attachment_id)
    return _saved(request, grant)


@job_form(router.post, "/import")
def add_work(
    app: App, grant: Manageable, files: list[UploadFile], roles: ColumnRoles, translator: Field = ""
) -> Job:
    asked = Import(translator=translator, roles=roles)
    return importing.start(app, grant, asked, uploaded(files))


@router.post("/shares")
def share(request: Request, app: App, grant: Manageable, email: Field) -> Response:
    project_changes.share(app, grant, email)
    return _saved(request, grant)


@router.post("/shares/{account_id}/remove")
def unshare(request: Request, app: App, grant: Manageable, account_id: Id) -> Response:
    project_changes.unshare(app, grant, account_id)
    return _saved(request, grant)


@router.post("/status")
def set_status(
    request: Request, app: App, grant: Manageable, status: Annotated[ProjectStatus, Form()]
) -> Response:
    project_changes.change(app, grant, status=status)
    return _saved(request, grant)


@router.post("/copy")
def copy(request: Request, app: App, grant: Manageable, form: WholeForm) -> Response:
    places = setup.value(form, "open_places", int | None) or 0
    created = creation.copy(app, grant, setup.text(form, "name"), setup.translators(form), places)
    return redirect(request, f"/projects/{created.project_id}/translators")


@router.post("/delete")
def delete(request: Request, app: App, grant: Manageable, name: Field = "") -> Response:
    project_changes.delete(app, grant, name)
    return redirect(request, "/projects")
