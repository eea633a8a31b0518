"""Setting a project up: the files, then one page with a preview of how they were read and who gets what."""

from dataclasses import replace
from datetime import date

import msgspec
from fastapi import APIRouter, Request, UploadFile
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.responses import Response

from postedit.core.errors import InputError
from postedit.core.presets import PRESETS, Setup
from postedit.services import design_files, importing, jobs, mt_services, naming, uploads
from postedit.services.access import Actor
from postedit.services.creation import NewProject
from postedit.services.importing import Import
from postedit.services.uploads import COLUMN_ROLES, Preview, Reading
from postedit.services.workbench import Workbench
from postedit.storage.models.jobs import Job
from postedit.web import price_forms, setup_form
from postedit.web.dependencies import Bench, Field, Id, Manager, WholeForm, uploaded
from postedit.web.templating import page
from postedit.web.waiting import follow

router = APIRouter()


@router.get("/new")
def upload_page(request: Request, actor: Manager) -> Response:
    return page(request, "new/upload.html", languages=naming.languages())


@router.post("/new")
async def upload(
    request: Request,
    bench: Bench,
    actor: Manager,
    files: list[UploadFile],
    design: list[UploadFile] | None = None,
    source_lang: Field = "",
    target_lang: Field = "",
) -> Response:
    def start() -> Job:
        setup = next(map(design_files.read, uploaded(design)), None)
        return uploads.start(
            bench, actor, Reading(source_lang, target_lang, setup=setup, ask=True), uploaded(files)
        )

    return await follow(request, await run_in_threadpool(start))


@router.get("/new/{upload_id}")
def setup_page(request: Request, bench: Bench, actor: Manager, upload_id: Id, preset: str = "") -> Response:
    job, reading = uploads.get(bench, actor, upload_id)
    setup = PRESETS[preset].setup if preset in PRESETS else reading.setup or Setup()
    return page(
        request,
        "new/design_fields.html" if "hx-request" in request.headers else "new/setup.html",
        upload_id=upload_id,
        preview=jobs.result(job, Preview),
        roles=COLUMN_ROLES,
        presets=PRESETS,
        services=mt_services.listed(bench),
        saved_design=reading.setup is not None,
        languages=naming.languages(),
        design=setup.design,
        options=setup.options,
        base_task=msgspec.json.encode(setup.task).decode(),
        **setup_form.task_context(setup.task),
    )


@router.post("/new/{upload_id}/columns")
async def read_again(
    request: Request, bench: Bench, actor: Manager, upload_id: Id, form: WholeForm
) -> Response:
    _, reading = await run_in_threadpool(uploads.get, bench, actor, upload_id)
    chosen = zip(*(setup_form.texts(form, name) for name in ("header", "role", "was")), strict=False)
    roles = {**reading.roles, **{header: role for header, role, was in chosen if role and role != was}}
    again = replace(reading, roles=roles, files_of=reading.files_of or upload_id)
    return await follow(request, await run_in_threadpool(uploads.start, bench, actor, again))


@router.post("/new/{upload_id}/plan")
def plan(request: Request, bench: Bench, actor: Manager, upload_id: Id, form: WholeForm) -> Response:
    try:
        new = _described(bench, actor, upload_id, form)
        summary = uploads.plan(bench, actor, upload_id, new) if new.people() else None
    except InputError as error:
        return page(request, "error_notice.html", message=str(error))
    return page(request, "new/plan.html", plan=summary, design=new.setup.design, named=new.translators)


@router.post("/new/{upload_id}")
async def create(request: Request, bench: Bench, actor: Manager, upload_id: Id, form: WholeForm) -> Response:
    def start() -> Job:
        return uploads.start_creating(bench, actor, upload_id, _described(bench, actor, upload_id, form))

    return await follow(request, await run_in_threadpool(start))


@router.get("/question-row")
def question_row(request: Request, actor: Manager) -> Response:
    return page(
        request,
        "project/question_row.html",
        own=setup_form.OwnQuestion(),
        times=setup_form.TIMES,
        kinds=setup_form.KINDS,
    )


@router.get("/import")
def import_page(request: Request, actor: Manager) -> Response:
    return page(request, "new/import.html", languages=naming.languages())


@router.post("/import")
async def import_work(
    request: Request,
    bench: Bench,
    actor: Manager,
    files: list[UploadFile],
    name: Field,
    source_lang: Field = "",
    target_lang: Field = "",
    translator: Field = "",
) -> Response:
    asked = Import(name, source_lang, target_lang, translator)
    job = await run_in_threadpool(lambda: importing.start(bench, actor, asked, uploaded(files)))
    return await follow(request, job)


def _described(bench: Workbench, actor: Actor, upload_id: int, form: FormData) -> NewProject:
    _, reading = uploads.get(bench, actor, upload_id)
    task = setup_form.task(form, setup_form.base_task(form))
    return NewProject(
        setup_form.text(form, "name"),
        setup_form.text(form, "source_language"),
        setup_form.text(form, "target_language"),
        tuple(setup_form.translators(form)),
        setup_form.value(form, "open_places", int | None) or 0,
        Setup(setup_form.design(form), task, setup_form.options(form)),
        reading.roles,
        setup_form.value(form, "deadline", date | None),
        tuple(setup_form.texts(form, "fetch_from")),
        price_forms.chosen_engine(form),
    )
