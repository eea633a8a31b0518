"""Large translations are built by the worker. In the web process, that would hold up everybody's typing."""

from dataclasses import dataclass, replace

from postedit.core.errors import ConflictError, InputError, PosteditError, UnavailableError
from postedit.core.projects.segments import File
from postedit.services.accounts.access import OPERATOR, Grant
from postedit.services.app_context import AppContext
from postedit.services.exports import downloads
from postedit.services.exports.downloads import Download
from postedit.services.exports.translation import Preference, UndecidedError
from postedit.services.jobs import lifecycle
from postedit.storage import jobs
from postedit.storage.models.jobs import Job
from postedit.storage.projects import project_rows

JOB, OWN_JOB = "export-translation", "export-own-translation"
MOST_BYTES, MOST_SEGMENTS = 1_000_000, 500
"""Up to these, a translation is built at once by whoever is asked for it."""
_TITLE = "Preparing the translation"
_REFUSALS = {kind.__name__: kind for kind in (UndecidedError, ConflictError)}


@dataclass(frozen=True, slots=True)
class Request:
    format: str | None
    preference: Preference
    pseudonymous: bool


def start(app: AppContext, grant: Grant, format: str | None, preference: Preference) -> Job | None:
    """None where the project is small."""
    return _start(app, grant, JOB, Request(format, preference, grant.pseudonymous))


def start_own(app: AppContext, token: str) -> Job | None:
    """For a translator, who has no account: so the job is the operator's."""
    project, assignment_id = downloads.may_download(app, token)
    return _start(app, Grant(OPERATOR, project), OWN_JOB, assignment_id)


def _start(app: AppContext, grant: Grant, name: str, arguments: object) -> Job | None:
    with app.db.read() as tx:
        is_large = (
            project_rows.last_segment_number(tx, grant.project.id) > MOST_SEGMENTS
            or project_rows.documents_size(tx, grant.project.id) > MOST_BYTES
        )
    return lifecycle.start(app, grant, name, _TITLE, arguments) if is_large else None


def build(app: AppContext, grant: Grant, request: Request, job_id: int) -> Download:
    """A job keeps only the text of a refusal, so its kind is noted as the result."""
    grant = replace(grant, pseudonymous=request.pseudonymous)
    try:
        return downloads.export(app, grant, "translation", request.format, request.preference)
    except ConflictError as error:
        with app.db.write() as tx:
            jobs.note_stored(tx, job_id, type(error).__name__)
        raise


def file_of(app: AppContext, job: Job) -> File:
    """Of a job that is over. Otherwise it raises what building the translation at once would have raised."""
    if job.status == "done":
        return lifecycle.output_file(app, job)
    kind: type[PosteditError] = UnavailableError
    if job.status == "refused":
        kind = _REFUSALS.get(job.result, InputError)
    raise kind(job.error)


def forget(app: AppContext, job: Job) -> None:
    """Once its file is delivered. Otherwise each download would take room in the database for two days."""
    with app.db.write() as tx:
        jobs.delete_one(tx, job.id)
