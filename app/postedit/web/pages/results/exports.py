"""Files out of a project."""

from urllib.parse import urlencode

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from postedit.core.exports.kinds import OF_STORED_MEASURES, Kind
from postedit.services.exports import downloads, translation, translation_jobs
from postedit.services.jobs import lifecycle
from postedit.services.results import dashboard, measure_tables
from postedit.services.review import progress
from postedit.web.dependencies import App, Exportable, Readable
from postedit.web.downloads import download
from postedit.web.forms.export import ExportAsked
from postedit.web.job_wait import settled
from postedit.web.templating import page, redirect
from postedit.web.translation_download import once_built

router = APIRouter(prefix="/projects/{project_id}/export")

WAIT_SECONDS = 5


@router.get("")
def export_page(request: Request, app: App, grant: Readable, asked: ExportAsked) -> Response:
    """Asks whose version goes in, and asks on while the answers leave a segment undecided."""
    choices = translation.open_choices(app, grant, asked.preference)
    left, total = dashboard.untranslated(app, grant)
    return page(
        request,
        "project/export.html",
        grant=grant,
        asked=asked,
        choices=choices,
        left=left,
        total=total,
        unrevised=progress.awaiting_revision(app, grant),
    )


@router.get("/warnings")
async def export_warnings(request: Request, app: App, grant: Exportable) -> Response:
    """Loaded after the page, since a job must read the project's files."""
    job = await settled(
        request, await run_in_threadpool(translation.start_warnings, app, grant), WAIT_SECONDS
    )
    if job.error:
        return page(request, "error_notice.html", message=job.error)
    return page(request, "project/export_warnings.html", grant=grant, warnings=job.result)


@router.get("/{kind}")
async def export(
    request: Request, app: App, grant: Exportable, kind: Kind, asked: ExportAsked, measured: bool = False
) -> Response:
    if kind in OF_STORED_MEASURES and not measured:
        query = urlencode(
            {"format": asked.format or "csv", "pseudonymise": grant.pseudonymous, "measured": True}
        )
        again = f"/projects/{grant.project.id}/export/{kind}?{query}"
        job = await run_in_threadpool(measure_tables.start_refresh, app, grant, again)
        if job and (await settled(request, job, WAIT_SECONDS)).status != "done":
            return redirect(request, f"/jobs/{job.id}")
    try:
        if kind == "translation" and (
            job := await run_in_threadpool(translation_jobs.start, app, grant, asked.format, asked.preference)
        ):
            if lifecycle.is_over(job := await settled(request, job, WAIT_SECONDS)):
                return await once_built(request, job, grant.actor)
            return redirect(request, f"/jobs/{job.id}")
        made = await run_in_threadpool(downloads.export, app, grant, kind, asked.format, asked.preference)
    except translation.UndecidedError:
        return redirect(request, f"/projects/{grant.project.id}/export?{request.url.query}")
    return download(made.name, made.chunks)
