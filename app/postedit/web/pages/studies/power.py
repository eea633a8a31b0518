"""How many translators and segments a study needs."""

from typing import Annotated

from fastapi import APIRouter, Request
from msgspec import Meta
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from postedit.services.accounts import access
from postedit.services.estimates.project import reachable
from postedit.services.studies import power
from postedit.web.dependencies import App, Id, Reader, WholeForm
from postedit.web.forms.setup import value
from postedit.web.job_wait import follow
from postedit.web.templating import page

router = APIRouter(prefix="/power")

_Count = Annotated[int, Meta(ge=1, le=10**9)]


def _form(request: Request, app: App, actor: Reader, **shown: object) -> Response:
    pilots = {"": "None: use typical variances"} | {str(one.id): one.name for one in reachable(app, actor)}
    return page(request, "studies/power.html", pilots=pilots, **shown)


@router.get("")
def power_page(
    request: Request, app: App, actor: Reader, conditions: int = 2, between: bool = False, pilot: str = ""
) -> Response:
    asked = power.SizeRequest(conditions=conditions, between=between)
    return _form(request, app, actor, asked=asked, pilot=pilot, rows=None)


@router.post("")
async def study_sizes(request: Request, app: App, actor: Reader, form: WholeForm) -> Response:
    asked = power.SizeRequest(
        value(form, "difference", float),
        value(form, "conditions", int),
        value(form, "between", bool),
        value(form, "power", float),
        value(form, "translators", _Count | None),
        value(form, "segments", _Count | None),
    )
    if pilot_id := value(form, "pilot", _Count | None):
        grant = await run_in_threadpool(access.grant, app, actor, pilot_id)
        return await follow(request, await run_in_threadpool(power.start_from_pilot, app, grant, asked))
    found = await run_in_threadpool(asked.sizes)
    return page(request, "studies/power_result.html", rows=found.table.rows, basis=found.basis)


@router.get("/{job_id}")
def sizes_from_pilot(request: Request, app: App, actor: Reader, job_id: Id) -> Response:
    job, asked, found = power.found_from_pilot(app, actor, job_id)
    return _form(
        request, app, actor, asked=asked, pilot=str(job.project_id), rows=found.rows, basis=found.basis
    )
