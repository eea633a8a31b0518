"""Giving a job a moment to finish, so that quick work needs no progress page."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from postedit.core.errors import InputError, UnavailableError
from postedit.services.accounts.access import Actor
from postedit.services.jobs import lifecycle
from postedit.storage.models.jobs import Job
from postedit.web.templating import page, redirect

PAGE_WAIT_SECONDS = 1.5

Start = Callable[..., Job]
"""Starts a job. Its parameters are those of a route."""


async def settled(request: Request, job: Job, seconds: float, starter: Actor | None = None) -> Job:
    """The job once it is over, or as it stands after `seconds`. No thread is held meanwhile."""
    actor: Actor = starter or request.state.actor
    deadline, pause = time.monotonic() + seconds, 0.02
    while not lifecycle.is_over(job) and time.monotonic() < deadline:
        await asyncio.sleep(pause)
        job = await run_in_threadpool(lifecycle.watch, request.app.state.context, actor, job.id)
        pause = min(pause * 1.2, 0.2)
    return job


async def follow(request: Request, job: Job) -> Response:
    """Go to the page of what the job made or, if it takes longer, show its progress.

    A form shows that inside itself, so that all that was typed is still there if the job fails.
    """
    job = await settled(request, job, PAGE_WAIT_SECONDS)
    if job.status == "refused":
        raise InputError(job.error)
    if "hx-request" in request.headers:
        if job.status == "failed":
            raise UnavailableError(job.error)
        if not lifecycle.is_over(job):
            return page(request, "job_running.html", job=job, in_form=True)
    return redirect(request, job.page or f"/jobs/{job.id}")


def job_form(method: Callable[..., Any], path: str) -> Callable[[Start], Any]:
    """Declares a page's route that starts a job and follows it. `method` is a router's, such as `router.post`."""
    return lambda start: method(path)(endpoint(start, follow))


def endpoint(start: Start, answer: Callable[..., Awaitable[Response]]) -> Callable[..., Awaitable[Response]]:
    """Runs `start` in a thread, and gives its job to `answer`. It has the parameters of both, for FastAPI to fill."""
    of_start, of_answer = (dict(inspect.signature(one).parameters) for one in (start, answer))
    del of_answer["job"]

    async def route(**given: Any) -> Response:
        job = await run_in_threadpool(start, **{name: given[name] for name in of_start})
        return await answer(job=job, **{name: given[name] for name in of_answer})

    parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in (of_start | of_answer).values()]
    route.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    route.__name__, route.__doc__ = start.__name__, start.__doc__
    return route
