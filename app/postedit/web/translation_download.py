"""Answering a request with the translation that a job builds."""

from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from postedit.services.accounts.access import Actor
from postedit.services.exports import translation_jobs
from postedit.services.jobs import lifecycle
from postedit.storage.models.jobs import Job
from postedit.web.downloads import download_file
from postedit.web.job_wait import settled

_LOOK_SECONDS = 2


async def once_built(request: Request, job: Job, actor: Actor) -> Response:
    """It waits for as long as the caller does.

    Asking again after a 202 would not do: people go on translating, so the file that was built would be out of date.
    """
    app = request.app.state.context
    while not lifecycle.is_over(job := await settled(request, job, _LOOK_SECONDS, actor)):
        if await request.is_disconnected():
            await run_in_threadpool(lifecycle.cancel, app, actor, job.id)
            return Response(status_code=204)
    response = download_file(await run_in_threadpool(translation_jobs.file_of, app, job))
    response.background = BackgroundTask(translation_jobs.forget, app, job)
    return response
