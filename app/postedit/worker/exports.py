"""Jobs that write a project's files, or find what would not go into them."""

from postedit.core.projects.segments import StreamedFile
from postedit.services.exports import downloads, translation, translation_jobs
from postedit.services.jobs.runner import Outcome, Run


def find_warnings(run: Run) -> Outcome:
    grant = run.grant()
    return Outcome(translation.warnings(run.app, grant), f"/projects/{grant.project.id}/export")


def build_translation(run: Run) -> Outcome:
    request = run.arguments(translation_jobs.Request)
    return _built(run, translation_jobs.build(run.app, run.grant(), request, run.job.id))


def build_own_translation(run: Run) -> Outcome:
    return _built(run, downloads.translation_by(run.app, run.grant().project, run.arguments(int)))


def _built(run: Run, made: downloads.Download) -> Outcome:
    run.progress(0, 0)  # If nobody waits for it any more, it is not stored.
    file = StreamedFile(made.name, 0, lambda: made.chunks)
    return Outcome({"remarks": [made.remark] if made.remark else []}, files=[file])


JOBS = {
    translation.WARNINGS_JOB: find_warnings,
    translation_jobs.JOB: build_translation,
    translation_jobs.OWN_JOB: build_own_translation,
}
