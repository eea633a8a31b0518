"""Everything that leaves a project as a file. Each is streamed from one snapshot, and audited."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain, islice

from postedit.core.errors import ConflictError, ForbiddenError
from postedit.core.exports.kinds import Kind
from postedit.core.exports.tables import Table
from postedit.core.log.events import Visit
from postedit.core.measures import COLUMNS
from postedit.core.projects.archive import Archive, ArchivedDocument, ArchivedProject, ArchivedTranslator
from postedit.core.projects.presets import Setup
from postedit.core.projects.segments import File
from postedit.core.projects.units import Unit
from postedit.formats import archive as archives
from postedit.formats.io.zips import safe_path, write_zip
from postedit.formats.logs.event_table import EVENT_COLUMNS, events_table
from postedit.formats.logs.pet_export import pet_logs
from postedit.formats.logs.tprdb import tprdb_tables
from postedit.formats.logs.translog_export import translog_logs
from postedit.formats.logs.wall_clock import CLOCK_COLUMNS, wall_clock_table
from postedit.formats.tables.output import dictionary_table, table_chunks
from postedit.services.accounts.access import Grant, audit
from postedit.services.admin import retention
from postedit.services.app_context import AppContext
from postedit.services.editor.links import follow_to_work
from postedit.services.exports import data_set, sentences
from postedit.services.exports.translation import Preference, own_files, translation
from postedit.services.memory import project_links
from postedit.services.mt import records
from postedit.services.projects import creation, design_files
from postedit.services.results import measure_tables
from postedit.services.review import annotations, progress
from postedit.services.studies import completion
from postedit.storage import blobs, mt
from postedit.storage.database import Transaction
from postedit.storage.editor import logs
from postedit.storage.models.projects import Project
from postedit.storage.projects import archiving, assignments, attached_files, project_rows
from postedit.storage.review import archiving as review_archiving
from postedit.storage.review.items import steps_of

_LOG_WRITERS = {"pet": pet_logs, "translog": translog_logs, "tprdb": tprdb_tables}


@dataclass(frozen=True, slots=True)
class Download:
    name: str
    chunks: Iterable[bytes]
    remark: str = ""
    files: Iterable[File] | None = None
    """Where the export is a set of files, those files, to be read in place of `chunks`."""

    def zipped(self) -> Iterable[bytes]:
        return self.chunks if self.files is None else write_zip(self.files)


def export(
    app: AppContext,
    grant: Grant,
    kind: Kind,
    format: str | None = None,
    preference: Preference | None = None,
) -> Download:
    """One file; several come in a zip. The measures are those stored, so bring them up to date first."""
    project, name = grant.project, f"{grant.project.name} {kind}"
    if kind in ("events", "wall-clock") or kind in _LOG_WRITERS:
        retention.require_logs(
            project, "they cannot be exported; you can still export its measures and texts"
        )
    if kind == "translation":
        if project.reviews_id:
            raise ConflictError(
                "this is a review step; export the translation from the project that it reviews"
            )
        made = translation(app, grant, preference or Preference(), format or "original")
        remark = f"Segments with no confirmed translation, which were left unchanged: {made.unfinished:,}."
        remarks = [remark] if made.unfinished else []
        if unrevised := progress.awaiting_revision(app, grant):
            remarks.append(f"Translations that still wait for a revision: {unrevised:,}.")
        download = replace(_packed(name, made.files), remark=" ".join(remarks))
    elif kind in _LOG_WRITERS:
        download = _packed(name, _LOG_WRITERS[kind](_units(app, grant), project.options))
    elif kind == "annotations" and format == annotations.WMT_LAYOUT:
        download = Download(f"{name}.tsv", annotations.wmt_table(app, grant))
    elif kind == "archive":
        download = Download(f"{name}.zip", _archive_chunks(app, grant))
    elif kind == "dataset":
        grant = replace(grant, pseudonymous=True)
        download = _zipped(name, data_set.files(project, _public_tables(app, grant), format or "csv"))
    elif kind == "design":
        download = Download(f"{name}.json", [design_files.write(creation.setup_of(project))])
    else:
        download = Download(
            f"{name}.{format or 'csv'}", table_chunks(_table(app, grant, kind), format or "csv")
        )
    if download.files is None:
        # The first piece is made now, so that a refusal comes before any response has begun.
        chunks = iter(download.chunks)
        download = replace(download, chunks=chain(list(islice(chunks, 1)), chunks))
    with app.db.write() as tx:
        audit(tx, grant, "exported", f"{kind}{', pseudonymised' if grant.pseudonymous else ''}")
    return download


def _table(app: AppContext, grant: Grant, kind: Kind) -> Table:
    if kind == "measures":
        return measure_tables.stored_measures(app, grant)
    if kind == "events":
        return events_table(_units(app, grant))
    if kind == "wall-clock":
        return wall_clock_table(_units(app, grant))
    if kind == "sentences":
        return sentences.sentences_table(_units(app, grant), grant.project.options)
    if kind == "annotations":
        return annotations.table(app, grant)
    if kind == "systems":
        return records.table(app, grant)
    if kind == "questionnaires":
        return completion.with_participants(app, grant, measure_tables.questionnaire_answers(app, grant))
    asked = (
        *measure_tables.questionnaire_answers(app, grant).columns,
        *completion.COLUMNS,
        *sentences.OWN_COLUMNS,
        *CLOCK_COLUMNS,
        *measure_tables.answer_columns(grant.project),
    )
    columns = {column.name: column for column in (*EVENT_COLUMNS, *COLUMNS, *measure_tables.REVIEW)}
    columns |= {
        column.name: column for column in (*asked, *annotations.COLUMNS) if column.name not in columns
    }
    return dictionary_table(columns.values())


def _public_tables(app: AppContext, grant: Grant) -> list[Table]:
    kinds: list[Kind] = ["measures", "questionnaires", "systems"]
    if grant.project.design.unit != "sentence":
        kinds.append("sentences")
    if not grant.project.logs_erased_at:
        kinds.append("events")
    return [_table(app, grant, kind) for kind in kinds]


def may_download(app: AppContext, token: str) -> tuple[Project, int]:
    """The project and the assignment of a translator's link, if it allows downloads."""
    with app.db.read() as tx:
        link = follow_to_work(tx, token)
    if "download" not in link.features:
        raise ForbiddenError("this project does not allow downloading its files")
    return link.project, link.assignment.id


def own_translation(app: AppContext, token: str) -> Download:
    return translation_by(app, *may_download(app, token))


def translation_by(app: AppContext, project: Project, assignment_id: int) -> Download:
    with app.db.read() as tx:
        return _packed(f"{project.name} translation", own_files(tx, project, assignment_id))


def _packed(name: str, files: Iterable[File]) -> Download:
    files = (File(safe_path(file.name), file.data) for file in files)
    first = list(islice(files, 2))
    if not first:
        raise ConflictError("the project has no work to export yet")
    if len(first) == 1:
        return Download(first[0].name.rpartition("/")[2], first[0].chunks(), files=first)
    return _zipped(name, chain(first, files))


def _zipped(name: str, files: Iterator[File]) -> Download:
    return Download(f"{name}.zip", write_zip(files), files=files)


def _archive_chunks(app: AppContext, grant: Grant, snapshot: Transaction | None = None) -> Iterator[bytes]:
    project = grant.project
    with nullcontext(snapshot) if snapshot else app.db.read() as tx:
        people = assignments.of_project(tx, project.id)
        documents, attachments = (
            project_rows.documents(tx, project.id),
            attached_files.attachments(tx, project.id),
        )
        names = {one.translator: grant.name_of(one) for one in people}
        conditions = {
            names[name]: value for name, value in project.design.conditions.items() if name in names
        }
        memory, other_memories = project_links.archived_memories(tx, grant)
        described = ArchivedProject(
            project.name,
            project.source_lang,
            project.target_lang,
            Setup(replace(project.design, conditions=conditions), project.task, project.options),
            project.rating_rule,
            [
                ArchivedTranslator(
                    p.number,
                    grant.name_of(p),
                    p.consented_at,
                    p.consent_text,
                    p.answers,
                    p.excluded_because,
                    p.earlier_consents,
                    # A recruiting platform can tell whose code it is.
                    completion_code="" if grant.pseudonymous else p.completion_code,
                    participant_id=None if grant.pseudonymous else p.participant_id,
                    enrolled_at=p.enrolled_at,
                    released_at=p.released_at,
                    declined_at=p.declined_at,
                    vacant=p.vacant,
                    removed=p.removed,
                )
                for p in people
            ],
            [ArchivedDocument(one.name, one.format, one.file_name, one.columns) for one in documents],
            [one.name for one in attachments],
            project.labels,
            project.questions,
            project.simulated,
            project.deadline,
            project.status,  # type: ignore[arg-type]
            project.closed_at,
            project.retention_days,
            project.logs_erased_at,
            project.former_questions,
            project.last_erased_number,
            mt.records(tx, project.id),
            review=project.review,
            reviews=review_archiving.archived(tx, project.id, pseudonymous=grant.pseudonymous),
        )
        units = (
            replace(u, visits=_visits(grant, u.visits))
            for person in people
            for u in archiving.units(tx, person)
        )
        yield from archives.write(
            Archive(
                replace(described, other_memories=other_memories),
                (blobs.read(tx, one.blob_id) for one in documents),
                (File(one.name, blobs.read(tx, one.blob_id)) for one in attachments),
                project_links.terms(tx, project.id),
                memory,
                archiving.segments(tx, project.id),
                units,
                steps=(
                    b"".join(_archive_chunks(app, replace(grant, project=step, step=number), tx))
                    for number, step in enumerate(steps_of(tx, project.id), 1)
                ),
            )
        )


def _units(app: AppContext, grant: Grant) -> Iterator[Unit]:
    with app.db.read() as tx:
        names = {one.id: grant.name_of(one) for one in assignments.of_project(tx, grant.project.id)}
        for row, unit in logs.stream_units(tx, grant.project.id):
            if not row.practice and (unit.visits or not row.reassigned):
                yield replace(unit, translator=names[row.assignment_id], visits=_visits(grant, unit.visits))


def _visits(grant: Grant, visits: Iterable[Visit]) -> list[Visit]:
    """A browser's description can single a person out."""
    return [replace(visit, browser="") if grant.pseudonymous else visit for visit in visits]
