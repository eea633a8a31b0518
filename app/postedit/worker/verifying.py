"""The job that replays a project's logs."""

from postedit.services import verifying
from postedit.services.job_runs import Outcome, Run


def verify(run: Run) -> Outcome:
    project_id = run.grant().project.id
    found = verifying.verify(run.bench, project_id, run.progress)
    return Outcome(found, f"/projects/{project_id}/verifications/{run.job.id}")


JOBS = {"verify": verify}
