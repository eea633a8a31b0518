"""A job's progress, and the files that it made."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from postedit.services import jobs
from postedit.web.dependencies import Bench, Id, SignedIn
from postedit.web.downloads import download
from postedit.web.templating import page, redirect

router = APIRouter(prefix="/jobs/{job_id}")


@router.get("")
def job_page(request: Request, bench: Bench, actor: SignedIn, job_id: Id) -> Response:
    job = jobs.get(bench, actor, job_id)
    # A page that is really a download leaves this one on the screen, so it is offered as a link.
    if job.page and "/export/" not in job.page:
        return redirect(request, job.page)
    return page(request, "job_state.html" if "hx-request" in request.headers else "job.html", job=job)


@router.get("/file")
def job_file(bench: Bench, actor: SignedIn, job_id: Id) -> Response:
    file = jobs.output_file(bench, jobs.get(bench, actor, job_id))
    return download(file.name, [file.data])
