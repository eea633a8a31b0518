"""The job that plans a study from a pilot."""

from postedit.services.jobs.runner import Outcome, Run
from postedit.services.studies import power


def plan_from_pilot(run: Run) -> Outcome:
    found = run.arguments(power.SizeRequest).sizes(power.pilot_in_project(run.app, run.grant()))
    return Outcome({"rows": list(found.table.rows), "basis": found.basis}, f"/power/{run.job.id}")


JOBS = {power.PILOT_JOB: plan_from_pilot}
