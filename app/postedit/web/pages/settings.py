"""A project's settings."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from postedit.services import creation, importing, project_changes, resources
from postedit.services.access import Grant
from postedit.services.importing import Import
from postedit.services.project_changes import Details, ProjectStatus
from postedit.web import setup_form
from postedit.web.dependencies import Bench, Field, Id, Manageable, WholeForm, uploaded
from postedit.web.templating import page, redirect
from postedit.web.waiting import follow

router = APIRouter(prefix="/projects/{project_id}/settings")


def _saved(request: Request, grant: Grant) -> Response:
    return redirect(request, f"/projects/{grant.project.id}/settings?saved=settings")


@router.get("")
def settings_page(request: Request, bench: Bench, grant: Manageable) -> Response:
    return page(
        request,
        "project/settings.html",
        grant=grant,
        options=grant.project.options,
        resources=resources.of(bench, grant),
        shared=project_changes.shared_with(bench, grant),
        **setup_form.task_context(grant.project.task),
    )


@router.post("/details")
def set_details(request: Request, bench: Bench, grant: Manageable, form: WholeForm) -> Response:
    deadline, days = (
        setup_form.value(form, "deadline", date | None),
        setup_form.value(form, "retention_days", int | None),
    )
    project_changes.change(bench, grant, details=Details(setup_form.text(form, "name"), deadline, days))
    return _saved(request, grant)


@router.post("/task")
def set_task(request: Request, bench: Bench, grant: Manageable, form: WholeForm) -> Response:
    project_changes.change(bench, grant, task=setup_form.task(form, grant.project.task))
    return _saved(request, grant)


@router.post("/options")
def set_options(request: Request, bench: Bench, grant: Manageable, form: WholeForm) -> Response:
    project_changes.change(bench, grant, options=setup_form.options(form))
    return redirect(request, f"/projects/{grant.project.id}")


@router.post("/resources")
async def load_resource(
    request: Request,
    bench: Bench,
    grant: Manageable,
    kind: Annotated[resources.Kind, Form()],
    files: list[UploadFile] | None = None,
) -> Response:
    return await follow(
        request, await run_in_threadpool(lambda: resources.start_loading(bench, grant, kind, uploaded(files)))
    )


@router.post("/attachments/{attachment_id}/remove")
def remove_attachment(request: Request, bench: Bench, grant: Manageable, attachment_id: Id) -> Response:
    resources.remove_attachment(bench, grant, attachment_id)
    return _saved(request, grant)


@router.post("/import")
async def add_work(
    request: Request, bench: Bench, grant: Manageable, files: list[UploadFile], translator: Field = ""
) -> Response:
    asked = Import(translator=translator)
    job = await run_in_threadpool(lambda: importing.start(bench, grant, asked, uploaded(files)))
    return await follow(request, job)


@router.post("/shares")
def share(request: Request, bench: Bench, grant: Manageable, email: Field) -> Response:
    project_changes.share(bench, grant, email)
    return _saved(request, grant)


@router.post("/shares/{account_id}/remove")
def unshare(request: Request, bench: Bench, grant: Manageable, account_id: Id) -> Response:
    project_changes.unshare(bench, grant, account_id)
    return _saved(request, grant)


@router.post("/status")
def set_status(
    request: Request, bench: Bench, grant: Manageable, status: Annotated[ProjectStatus, Form()]
) -> Response:
    project_changes.change(bench, grant, status=status)
    return _saved(request, grant)


@router.post("/copy")
def copy(request: Request, bench: Bench, grant: Manageable, form: WholeForm) -> Response:
    created = creation.copy(bench, grant, setup_form.text(form, "name"), setup_form.translators(form))
    return redirect(request, f"/projects/{created.project_id}/translators")


@router.post("/delete")
def delete(request: Request, bench: Bench, grant: Manageable, name: Field = "") -> Response:
    project_changes.delete(bench, grant, name)
    return redirect(request, "/projects")
