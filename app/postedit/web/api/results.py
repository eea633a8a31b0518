"""Units, measures and exports."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from postedit.core.errors import UnavailableError
from postedit.core.exports.kinds import OF_STORED_MEASURES, Kind
from postedit.core.projects.units import Status
from postedit.services.exports import downloads, translation_jobs
from postedit.services.results import exclusions, measure_tables, unit_list
from postedit.services.results.exclusions import Outcome
from postedit.services.results.unit_list import UnitFilter, UnitResult, VisitSummary
from postedit.web.api.jobs import DEFAULT_WAIT, PENDING, Wait, accepted
from postedit.web.api.schemas import Body, Listing, listing
from postedit.web.api.team import ExclusionIn
from postedit.web.dependencies import App, Exportable, Id, Manageable, Paged, Readable
from postedit.web.downloads import BINARY, download
from postedit.web.forms.export import ExportAsked
from postedit.web.job_wait import settled
from postedit.web.translation_download import once_built

router = APIRouter(prefix="/projects/{project_id}", tags=["results"])


class UnitOut(BaseModel):
    unit: UnitResult
    visits: list[VisitSummary]


class OutcomeIn(Body):
    outcome: Outcome


@router.get("/units")
def list_units(
    app: App,
    grant: Readable,
    paging: Paged,
    translator: Annotated[int | None, Query(ge=1, le=2**53, description="A translator's id.")] = None,
    system: str = "",
    status: Status | None = None,
    flag: Annotated[str, Query(description="A kind of flag, or `any`.")] = "",
    search: str = "",
) -> Listing[UnitResult]:
    """Units with their texts and measures, by translator and position."""
    found = unit_list.find(app, grant, UnitFilter(translator, system, status or "", flag, search), paging)
    return listing(found, lambda unit: unit)


@router.get("/units/{unit_id}")
def get_unit(app: App, grant: Readable, unit_id: Id) -> UnitOut:
    """One unit, with its visits."""
    unit, visits = unit_list.one(app, grant, unit_id)
    return UnitOut(unit=unit, visits=visits)


@router.put("/units/{unit_id}/exclusion", status_code=204)
def exclude_unit(app: App, grant: Manageable, unit_id: Id, body: ExclusionIn) -> None:
    """Leave a unit out of the dashboard and the report."""
    exclusions.exclude_unit(app, grant, unit_id, body.reason)


@router.put("/units/{unit_id}/outcome", status_code=204)
def set_unit_outcome(app: App, grant: Manageable, unit_id: Id, body: OutcomeIn) -> None:
    """Set the outcome of a test-suite unit by hand."""
    exclusions.set_outcome(app, grant, unit_id, body.outcome)


@router.get("/export/{kind}", response_class=Response, responses=BINARY | PENDING)
async def export(
    request: Request,
    app: App,
    grant: Exportable,
    kind: Kind,
    asked: ExportAsked,
    wait: Wait = DEFAULT_WAIT,
) -> Response:
    """Download an export. Measures are brought up to date first. After a 202, ask again once that job is done."""
    if kind == "translation" and (
        job := await run_in_threadpool(translation_jobs.start, app, grant, asked.format, asked.preference)
    ):
        return await once_built(request, job, grant.actor)
    measured = kind in OF_STORED_MEASURES
    job = await run_in_threadpool(measure_tables.start_refresh, app, grant) if measured else None
    if job and (job := await settled(request, job, wait)).status != "done":
        if job.status == "failed":
            raise UnavailableError(job.error)
        return await accepted(request, job, 0)
    made = await run_in_threadpool(downloads.export, app, grant, kind, asked.format, asked.preference)
    return download(made.name, made.chunks)
