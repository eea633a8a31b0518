"""The job that makes a report."""

from dataclasses import replace

from postedit.services import project_report
from postedit.services.job_runs import Outcome, Run


def report(run: Run) -> Outcome:
    from postedit.services.reporting import report_files

    order = run.arguments(project_report.Order)
    if run.job.project_id is None:
        made = report_files(run.files(), order.roles, order.measuring, order.options, progress=run.progress)
    else:
        grant = run.grant()
        grant = replace(grant, pseudonymous=grant.pseudonymous or order.pseudonymous)
        made = project_report.report_project(run.bench, grant, order.options, run.progress)
    result = {"answer": made.answer, "report": f"/api/reports/{run.job.id}"}
    page = f"{order.page or '/reports/'}{run.job.id}"
    return Outcome(result, page, [project_report.packed(made)])


JOBS = {project_report.JOB: report}
