"""Starting background work, and looking at it."""

from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec

from postedit.core.errors import ConflictError, NotFoundError
from postedit.core.segments import File
from postedit.services import access
from postedit.services.access import Actor, Grant
from postedit.services.workbench import Workbench
from postedit.storage import jobs
from postedit.storage.models.jobs import Job, JobFile

T = TypeVar("T")


def start(
    bench: Workbench,
    who: Actor | Grant,
    name: str,
    title: str,
    arguments: Any = None,
    files: Sequence[File] = (),
) -> Job:
    """Queue the job that a module of `postedit.worker` defines as `name`. `arguments` is stored as JSON."""
    actor, project_id = (who.actor, who.project.id) if isinstance(who, Grant) else (who, None)
    with bench.db.write() as tx:
        job = Job(name=name, title=title, account_id=actor.id, project_id=project_id, arguments=arguments)
        tx.add(job)
        tx.flush()
        tx.add_all(JobFile(job_id=job.id, output=False, name=file.name, data=file.data) for file in files)
    bench.queue.send_job(job.id)
    return job


def get(bench: Workbench, actor: Actor, job_id: int) -> Job:
    """A job is its starter's alone, since its result is made for their role."""
    with bench.db.read() as tx:
        job = tx.get(Job, job_id)
    if job is None or job.account_id != actor.id:
        raise NotFoundError("there is no such job; finished ones are kept for two days")
    if job.project_id is not None:
        access.grant(bench, actor, job.project_id)
    return job


def is_over(job: Job) -> bool:
    return job.status not in ("queued", "running")


def result(job: Job, shape: type[T]) -> T:
    _require_done(job)
    return msgspec.convert(job.result, shape)


def output_file(bench: Workbench, job: Job) -> File:
    _require_done(job)
    with bench.db.read() as tx:
        files = jobs.files(tx, job.id, output=True)
    if not files:
        raise NotFoundError("this job made no file")
    return files[0]


def input_files(bench: Workbench, job: Job) -> list[File]:
    with bench.db.read() as tx:
        return jobs.files(tx, job.id, output=False)


def _require_done(job: Job) -> None:
    if job.status != "done":
        raise ConflictError(job.error or "the job has not finished yet")
