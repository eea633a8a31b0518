"""Which jobs are short, and so need not wait behind the long ones."""

from postedit.services.app_context import AppContext
from postedit.services.exports import translation, translation_jobs
from postedit.services.projects.uploads import CREATE_JOB, READ_JOB
from postedit.storage import jobs
from postedit.storage.models.jobs import Job
from postedit.storage.projects import project_rows

_WRITING_JOBS = (translation_jobs.JOB, translation_jobs.OWN_JOB, translation.WARNINGS_JOB)
SIZED_JOBS = frozenset(
    {
        READ_JOB,
        *_WRITING_JOBS,
        "analyse",
        "measure",
        "report",
        "import",
        "add-work",
        "refresh",
        "verify",
        "settle",
    }
)
"""Those whose time follows from the size of their input. Others may wait for a service, or train a model."""
MOST_BYTES = 1_000_000
MOST_UNITS = 5_000
MOST_BYTES_TO_WRITE = 20_000_000
"""Where a project has few units, its files are mostly pictures, which are only copied."""


def is_short(app: AppContext, job_id: int) -> bool:
    with app.db.read() as tx:
        job = tx.get(Job, job_id)
    return job is not None and job.name in SIZED_JOBS and is_small(app, job)


def is_small(app: AppContext, job: Job) -> bool:
    upload_id = job.arguments[0] if job.name in (READ_JOB, CREATE_JOB, "analyse") else None
    with app.db.read() as tx:
        if (
            job.project_id
            and job.name in _WRITING_JOBS
            and project_rows.documents_size(tx, job.project_id) > MOST_BYTES_TO_WRITE
        ):
            return False
        return jobs.is_small(tx, job, upload_id, MOST_BYTES, MOST_UNITS)
