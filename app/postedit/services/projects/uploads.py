"""Files that wait to become a project: how they were understood, and who would get what."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta

import msgspec

from postedit.core.clock import now
from postedit.core.errors import ConflictError, InputError, NotFoundError
from postedit.core.progress import Progress
from postedit.core.projects.allocation import PlanSegment
from postedit.core.projects.presets import Setup
from postedit.core.projects.refusals import Refusal, reasons
from postedit.core.projects.segments import MEMORY, ColumnReading, Document, File, Segment
from postedit.formats.documents.larger_units import in_units
from postedit.formats.reading import read_table
from postedit.formats.registry import FORMATS, extension
from postedit.formats.text.languages import language_named
from postedit.services.accounts.access import Actor
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.memory import pretranslating
from postedit.services.memory.pretranslating import Analysed
from postedit.services.projects import creation, naming
from postedit.services.projects.creation import NewProject
from postedit.services.projects.refused_files import read_usable, read_without
from postedit.storage import blobs
from postedit.storage.database import Transaction
from postedit.storage.models.jobs import Job
from postedit.storage.models.uploads import Upload
from postedit.storage.projects import uploads as stored

READ_JOB, CREATE_JOB = "upload", "create"
_READING = "Reading the files"
RETENTION = timedelta(days=2)
SAMPLE = 5
COLUMN_ROLES = {
    "source": "Source",
    "mt": "MT",
    "reference": "Reference",
    "system": "System’s name",
    "segment_id": "Segment id",
    "document": "Document",
    "locked": "Locked",
    "note": "Note",
    "max_length": "Length limit",
    "label": "Label",
    "ignore": "Leave out",
}


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read an upload."""

    source_lang: str = ""
    target_lang: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)
    ask: bool = False
    """Where columns cannot be told, give a preview that says so instead of refusing."""


@dataclass(frozen=True, slots=True)
class DocumentSummary:
    name: str
    format: str
    segments: int
    locked: int
    words: int
    remarks: tuple[str, ...]
    source_lang: str = ""
    target_lang: str = ""
    has_columns: bool = False


@dataclass(frozen=True, slots=True)
class Preview:
    documents: Sequence[DocumentSummary] = ()
    columns: Sequence[ColumnReading] = ()
    sample: Sequence[Segment] = ()
    systems: Sequence[str] = ()
    source_lang: str = ""
    target_lang: str = ""
    problem: str = ""
    refused: Sequence[Refusal] = ()
    """Files that cannot be used. A project can be made of the others."""
    workbooks: Mapping[str, bool] = field(default_factory=dict)
    """For each workbook's name, whether it is read as a document and not as a table."""


@dataclass(frozen=True, slots=True)
class ReadUpload:
    reading: ReadOptions
    preview: Preview
    setup: Setup | None
    """From a design file that came with it."""


@dataclass(frozen=True, slots=True)
class Workload:
    translator: str
    segments: dict[str, int]
    """By condition; so too the words."""
    words: dict[str, int]


@dataclass(frozen=True, slots=True)
class PlanSummary:
    conditions: list[str]
    shares: list[Workload]
    remarks: list[str]


def start(
    app: AppContext, actor: Actor, reading: ReadOptions, files: Sequence[File], setup: Setup | None = None
) -> Job:
    """Stores the files, and has them read. The upload has the id of that job."""
    with blobs.storing(app.db, files) as written, app.db.write() as tx:
        job = lifecycle.add(tx, actor, READ_JOB, _READING)
        job.arguments = (job.id, reading)
        tx.add(Upload(id=job.id, account_id=actor.id, setup=setup))
        stored.add(tx, job.id, [("file", file) for file in written])
    app.queue.send_job(job.id)
    return job


def get(app: AppContext, actor: Actor, upload_id: int) -> ReadUpload:
    with app.db.read() as tx:
        return _understood(_own(tx, actor, upload_id))


def start_correcting(app: AppContext, actor: Actor, upload_id: int, roles: Mapping[str, str]) -> Job:
    """Has the files read again, with these roles for some of their columns."""
    reading = get(app, actor, upload_id).reading
    again = replace(reading, roles={**reading.roles, **roles})
    return lifecycle.start(app, actor, READ_JOB, _READING, (upload_id, again))


def read(app: AppContext, actor: Actor, upload_id: int, reading: ReadOptions, progress: Progress) -> Preview:
    """Keeps the documents, from which plans and projects are then made."""
    with app.db.read() as tx:
        files = stored.files(app.db, tx, _own(tx, actor, upload_id).id)
    try:
        new = NewProject("", reading.source_lang, reading.target_lang, roles=reading.roles)
        documents, refused = read_usable(files, new, progress)
        items = creation.itemised(documents)
        preview = _with_refused(_preview(documents, items, reading), refused, files, reading)
    except InputError as error:
        if not (reading.ask and (columns := _columns_to_ask_about(files, reading.roles))):
            raise
        documents, items, preview = [], [], Preview(columns=columns, problem=str(error))
    workbooks = {file.name: False for file in files if extension(file.name) in FORMATS["xlsx"].extensions}
    workbooks |= {
        d.original.name: d.format == "workbook" for d in documents if d.format in ("xlsx", "workbook")
    }
    preview = replace(preview, workbooks=workbooks)
    with stored.as_parts(app.db, documents, items) as parts, app.db.write() as tx:
        upload = _own(tx, actor, upload_id, to_change=True)
        upload.preview = (reading, preview)
        stored.replace_documents(tx, upload_id, parts)
    return preview


def _preview(documents: Sequence[Document], items: Sequence[PlanSegment], reading: ReadOptions) -> Preview:
    words, locked = Counter[str](), Counter[str]()
    for item in items:
        words[item.document] += 0 if item.locked else item.words
        locked[item.document] += item.locked
    return Preview(
        [
            DocumentSummary(
                d.name,
                d.format,
                len(d.segments),
                locked[d.name],
                words[d.name],
                d.remarks,
                d.source_lang,
                d.target_lang,
                bool(d.columns),
            )
            for d in documents
        ],
        list({column.header: column for document in documents for column in document.columns}.values()),
        [segment for segment in documents[0].segments[:1000] if not segment.locked][:SAMPLE],
        sorted({system for item in items if not item.locked for system in item.systems} - {MEMORY}),
        reading.source_lang or documents[0].source_lang,
        reading.target_lang or documents[0].target_lang,
    )


def _with_refused(
    preview: Preview, refused: Sequence[Refusal], files: Sequence[File], reading: ReadOptions
) -> Preview:
    """With the columns of the refused tables, whose roles may be all that is wrong."""
    names, known = {name for one in refused for name in one.files}, {one.header for one in preview.columns}
    asked = [file for file in files if reading.ask and file.name in names]
    columns = [
        one for one in _columns_to_ask_about(asked, reading.roles) if one.header not in {*known, *names}
    ]
    return replace(preview, refused=refused, columns=[*preview.columns, *columns])


def plan(
    app: AppContext, actor: Actor, upload_id: int, new: NewProject, analysed: Sequence[Analysed] | None = None
) -> PlanSummary:
    with app.db.read() as tx:
        _understood(_own(tx, actor, upload_id))
        if (unit := new.setup.design.unit) == "sentence":
            items = stored.items(tx, upload_id)
        else:
            items = creation.itemised(
                in_units(stored.documents(app.db, tx, upload_id), unit, new.target_lang)
            )
    if analysed and analysed[-1].number <= len(items):
        items = pretranslating.with_matches(items, analysed, new.setup.design, gets_mt=bool(new.fetch_from))
    new = creation.with_engine_first(items, creation.without_idle_engines(items, new))
    planned = creation.plan(creation.with_fetched(items, new), new.people(), new.setup)
    shares = []
    for name, places in zip(new.people(), planned.places, strict=True):
        segments, words = Counter[str](), Counter[str]()
        for item, condition, practice in places:
            if not (practice or item.locked):
                segments[condition.name] += 1
                words[condition.name] += item.words
        shares.append(Workload(name, dict(segments), dict(words)))
    conditions = dict.fromkeys(
        [*(one.name for one in planned.conditions), *(name for share in shares for name in share.segments)]
    )
    return PlanSummary(list(conditions), shares, planned.remarks)


def start_creating(
    app: AppContext, actor: Actor, upload_id: int, new: NewProject, skip_refused: bool = False
) -> Job:
    """For pages and the API alike. What can be refused without the documents is refused here and now."""
    new.people()
    with app.db.write() as tx:
        upload = _understood(_own(tx, actor, upload_id, to_change=True))
        if upload.preview.problem:
            raise InputError(upload.preview.problem)
        if upload.preview.refused and not skip_refused:
            raise InputError(
                f"{reasons(upload.preview.refused)}.\nTo continue with the other files, set skip_refused"
            )
        if not new.more_targets:
            creation.free_name(tx, actor, new.name)
        source, target = (
            new.source_lang or upload.reading.source_lang,
            new.target_lang or upload.reading.target_lang,
        )
        new = replace(
            new,
            source_lang=source and naming.clean_language(source, "source"),
            target_lang=target and naming.clean_language(target, "target"),
            roles=upload.reading.roles,
        )
        job = lifecycle.add(tx, actor, CREATE_JOB, "Setting up the project", (upload_id, new))
    app.queue.send_job(job.id)
    return job


def documents_for(
    app: AppContext, actor: Actor, upload_id: int, new: NewProject, progress: Progress
) -> Sequence[Document]:
    """As they were read, unless the project's languages could make them come out otherwise."""
    with app.db.read() as tx:
        if _stands_for(upload := _understood(_own(tx, actor, upload_id)), new):
            return stored.documents(app.db, tx, upload_id)
        files = stored.files(app.db, tx, upload_id)
    # Only the files that the manager saw refused are left out. One that fails now stops the project.
    return read_without(files, upload.preview.refused, new, progress)


def link_to_project(app: AppContext, upload_id: int, project_id: int) -> None:
    """So that deleting the project also deletes the upload, and the preview that its first job holds."""
    with app.db.write() as tx:
        for row in (tx.get(Upload, upload_id), tx.get(Job, upload_id)):
            if row:
                row.project_id = project_id


def sweep(app: AppContext) -> None:
    """Deletes old uploads, and then all stored bytes that nothing refers to any more."""
    stored.delete_older(app.db, now() - RETENTION)
    blobs.sweep(app.db)


def _own(tx: Transaction, actor: Actor, upload_id: int, *, to_change: bool = False) -> Upload:
    upload = tx.get(Upload, upload_id, with_for_update=to_change)
    if upload is None or upload.account_id != actor.id:
        raise NotFoundError("there is no such upload; uploads are kept for two days")
    if to_change:
        upload.touched_at = now()
    return upload


def _understood(upload: Upload) -> ReadUpload:
    if upload.preview is None:
        raise ConflictError("the files have not been read yet, or could not be read")
    return ReadUpload(*msgspec.convert(upload.preview, tuple[ReadOptions, Preview]), upload.setup)


def _stands_for(upload: ReadUpload, new: NewProject) -> bool:
    """Languages pick among a file's languages, and decide where sentences end and which plural forms there are."""
    preview = upload.preview
    if preview.problem or new.roles != upload.reading.roles:
        return False
    named_by_columns = any(
        language_named(column.header.removeprefix("translation."))
        for column in preview.columns
        if column.role == "label"
    )
    if not named_by_columns and all(
        d.has_columns and not (d.source_lang or d.target_lang) for d in preview.documents
    ):
        return True
    return all(
        wanted in ("", given or named)
        for document in preview.documents
        for wanted, given, named in (
            (new.source_lang, upload.reading.source_lang, document.source_lang),
            (new.target_lang, upload.reading.target_lang, document.target_lang),
        )
    )


def _columns_to_ask_about(files: Sequence[File], roles: Mapping[str, str]) -> list[ColumnReading]:
    names: list[str] = []
    for file in files:
        header: Sequence[str] = ()
        with suppress(InputError):
            header = read_table(file).header
        names += header if len(header) > 1 else ([file.name] if len(files) > 1 else [])
    return [ColumnReading(name, roles.get(name, "")) for name in dict.fromkeys(names) if name]
