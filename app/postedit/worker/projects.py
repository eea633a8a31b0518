"""Jobs that read files, and make and measure projects."""

from dataclasses import replace
from functools import partial

from postedit.core.log.batches import read_saved_work
from postedit.core.projects.segments import File
from postedit.formats.remarks import collected_remarks
from postedit.formats.tables.output import table_chunks
from postedit.services.accounts import access
from postedit.services.editor import saved_work
from postedit.services.jobs.runner import Outcome, Run
from postedit.services.mt import records as mt_records
from postedit.services.projects import importing, resources, target_languages, uploads
from postedit.services.projects.creation import Created, NewProject
from postedit.services.projects.importing import Import
from postedit.services.projects.uploads import ReadOptions
from postedit.services.results import file_jobs, measure_summary, measuring, unit_measures


def read_upload(run: Run) -> Outcome:
    upload_id, reading = run.arguments(tuple[int, ReadOptions])
    preview = uploads.read(run.app, run.actor(), upload_id, reading, run.progress)
    return Outcome(preview if upload_id == run.job.id else None, f"/new/{upload_id}")


def create(run: Run) -> Outcome:
    upload_id, new = run.arguments(tuple[int, NewProject])
    actor = run.actor()
    others: list[Created] = []
    if run.job.project_id is None:
        read = partial(uploads.documents_for, run.app, actor, upload_id, progress=run.progress)
        *others, created = target_languages.create_all(run.app, actor, new, read, run.job, run.progress)
    else:
        created = Created(run.job.project_id)
    uploads.link_to_project(run.app, upload_id, created.project_id)
    if others:
        every = [*others, created]
        remarks = target_languages.remarks_of(run.app, every)
        result = {"project_ids": [one.project_id for one in every], "remarks": remarks}
        return Outcome(result, "" if remarks else "/projects")
    records = mt_records.of(run.app, access.grant(run.app, actor, created.project_id))
    page = "mt" if any(record.warnings for record in records) else "translators"
    return Outcome(created, f"/projects/{created.project_id}/{page}")


def import_work(run: Run) -> Outcome:
    request, project_id = run.arguments(Import), run.job.project_id
    with collected_remarks() as remarks:
        if project_id is None:
            project_id = importing.import_files(
                run.app, run.actor(), request, run.files(), run.job.id, run.progress
            )
    return _imported(project_id, remarks)


def add_work(run: Run) -> Outcome:
    grant = run.grant()
    with collected_remarks() as remarks:
        if run.job.result is None:
            importing.import_files(
                run.app, grant, run.arguments(Import), run.files(), run.job.id, run.progress
            )
    return _imported(grant.project.id, remarks)


def _imported(project_id: int, remarks: list[str]) -> Outcome:
    """With remarks, the browser stops at the job's page to show them."""
    return Outcome(Created(project_id, tuple(remarks)), "" if remarks else f"/projects/{project_id}")


def load_resource(run: Run) -> Outcome:
    grant = run.grant()
    kind, roles = run.arguments(tuple[resources.Kind, dict[str, str]])
    resources.load(run.app, grant, kind, run.files(), roles, run.progress)
    return Outcome(resources.of(run.app, grant), f"/projects/{grant.project.id}/settings?saved=resources")


def refresh(run: Run) -> Outcome:
    unit_measures.bring_up_to_date(run.app, run.grant().project.id, run.progress)
    return Outcome(page=run.arguments(str))


def measure(run: Run) -> Outcome:
    options, hints, format, for_page, empty_columns = run.arguments(file_jobs.MeasuringRequest)
    with collected_remarks() as remarks:
        table = measuring.measure_files(run.files(), options, hints, run.progress)
    result: dict[str, object] = {"remarks": remarks}
    if for_page:
        table = replace(table, rows=list(table.rows))
        result["summary"] = summary = measure_summary.summary_of(table)
        table = table if empty_columns else measure_summary.only(table, summary.filled)
    file = File(f"measures.{format}", b"".join(table_chunks(table, format)))
    return Outcome(result, f"/tools/measure/{run.job.id}" if for_page else "", [file])


def finish_saved_work(run: Run) -> Outcome:
    grant = run.grant()
    for file in run.files():
        saved_work.store(run.app, grant, read_saved_work(file), file.name)
    return Outcome(None, f"/projects/{grant.project.id}/translators")


JOBS = {
    uploads.READ_JOB: read_upload,
    uploads.CREATE_JOB: create,
    "import": import_work,
    "add-work": add_work,
    "resource": load_resource,
    "refresh": refresh,
    "measure": measure,
    saved_work.JOB: finish_saved_work,
}
