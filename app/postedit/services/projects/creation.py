"""Setting a project up."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import msgspec

from postedit.core.clock import now
from postedit.core.crowds import attention
from postedit.core.errors import ConflictError, InputError, about
from postedit.core.measures.signatures import signature
from postedit.core.memory.pretranslation import with_one_engine
from postedit.core.mt.records import MtRecord
from postedit.core.pricing.engine_tests import ChosenEngine
from postedit.core.progress import Progress, silent
from postedit.core.projects.allocation import Plan, PlanSegment, allocate, is_pretranslated
from postedit.core.projects.archive import ArchivedSegment
from postedit.core.projects.design import Design
from postedit.core.projects.presets import Setup
from postedit.core.projects.refusals import Refusal
from postedit.core.projects.segments import MEMORY, Document, File, Segment, label_names
from postedit.core.text.words import count_words, primary_language
from postedit.formats.attention import with_attention_checks
from postedit.formats.documents.larger_units import in_units
from postedit.services.accounts.access import Actor, Grant, audit, project_to_change
from postedit.services.accounts.credentials import new_secret
from postedit.services.app_context import AppContext
from postedit.services.memory import pretranslating, project_links, searching
from postedit.services.memory.project_links import ResourceChoice
from postedit.services.mt import context, fetching
from postedit.services.pricing.tested_engines import start_from
from postedit.services.projects import naming
from postedit.services.projects.files import documents_in
from postedit.services.results import unit_measures
from postedit.storage import blobs, mt
from postedit.storage.database import Transaction
from postedit.storage.memory import resources
from postedit.storage.models.jobs import Job
from postedit.storage.models.memories import Kind, Resource
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import archiving, assignments, project_rows, staging


@dataclass(frozen=True, slots=True)
class Target:
    target_lang: str
    translators: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class NewProject:
    name: str
    source_lang: str = ""
    """Where empty, the files must say it; so too the target language."""
    target_lang: str = ""
    translators: tuple[str, ...] = ()
    open_places: int = 0
    """Places in the design for participants who come by the project's open link."""
    setup: Setup = field(default_factory=Setup)
    roles: Mapping[str, str] = field(default_factory=dict)
    """What a column or file holds, by its header or name, where the guess is not to be trusted."""
    deadline: date | None = None
    fetch_from: tuple[str, ...] = ()
    """The names of MT services to which the sources are sent, each for one more draft."""
    engine: ChosenEngine | None = None
    memories: ResourceChoice = field(default_factory=ResourceChoice)
    more_targets: tuple[Target, ...] = ()
    """With these, `target_languages` makes a project for each language."""
    more_writes: tuple[int, ...] = ()
    """The memories into which the projects of those languages write."""

    def people(self) -> list[str]:
        """The translators, then a name for each open place."""
        if not 0 <= self.open_places <= naming.MAX_TRANSLATORS:
            raise InputError(f"the number of open places must be from 0 to {naming.MAX_TRANSLATORS:,}")
        places = (f"Participant {number}" for number in range(1, self.open_places + 1))
        return naming.clean_translators([*self.translators, *places])


@dataclass(frozen=True, slots=True)
class Created:
    project_id: int
    remarks: tuple[str, ...] = ()


def read(
    files: Sequence[File], new: NewProject, progress: Progress = silent, refused: list[Refusal] | None = None
) -> list[Document]:
    if not files:
        raise InputError("give at least one file of segments")
    documents = documents_in(files, new.roles, new.source_lang, new.target_lang, progress, refused)
    _require_one_target(documents)
    return list(map(with_attention_checks, documents))


def _require_one_target(documents: Sequence[Document]) -> None:
    """Else translations would be written into a file that is meant for another language."""
    meant = {
        primary_language(document.target_lang): document for document in documents if document.target_lang
    }
    if len(meant) > 1:
        named = ", ".join(f"{document.name} into {document.target_lang}" for document in meant.values())
        raise InputError(
            f"the files have different target languages ({named}); create a project for each language"
        )


def itemised(documents: Iterable[Document], first: int = 1) -> list[PlanSegment]:
    items: list[PlanSegment] = []
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    for document in documents:
        for segment in document.segments:
            systems = tuple(sorted([draft.system for draft in segment.drafts]))
            words, systems = count_words(segment.source), shared.setdefault(systems, systems)
            check = attention.LABEL in segment.labels
            items.append(
                PlanSegment(len(items) + first, document.name, words, segment.locked, systems, check)
            )
    return items


def with_fetched(items: Sequence[PlanSegment], new: NewProject) -> Sequence[PlanSegment]:
    """The items as they will be once the MT services have answered."""
    if not new.fetch_from:
        return items
    design, present = new.setup.design, {system for item in items for system in item.systems}
    for name in new.fetch_from:
        if name in present:
            raise InputError(f"the files already contain MT from {name!r}")
        if design.traits.from_scratch or (design.systems and name not in design.systems):
            raise InputError(f"the design would not use the MT of {name!r}, so it is not fetched")
    if new.fetch_from[1:] and new.setup.is_production and not new.setup.task.offer_all_drafts:
        raise InputError(
            "production work uses one engine, so choose one to fetch MT from", field="fetch_from"
        )
    return [
        i
        if i.locked or is_pretranslated(i, design)
        else i._replace(systems=tuple(sorted({*i.systems, *new.fetch_from})))
        for i in items
    ]


def with_engine_first(items: Sequence[PlanSegment], new: NewProject) -> NewProject:
    """Production work opens with the first of the design's systems that a segment has, so this puts them in order."""
    design = new.setup.design
    present = {system for item in items if not item.locked for system in item.systems} - {MEMORY}
    if (
        not new.setup.is_production
        or len(systems := design.systems or sorted({*present, *new.fetch_from})) < 2
    ):
        return new
    chosen = [*([new.engine.system] if new.engine else []), *new.fetch_from]
    ordered = tuple(dict.fromkeys([*(name for name in chosen if name in systems), *systems]))
    return replace(new, setup=replace(new.setup, design=replace(design, systems=ordered)))


def plan(items: Sequence[PlanSegment], people: Sequence[str], setup: Setup) -> Plan:
    if setup.design.traits.reviews:
        raise InputError(
            "a review cannot be a separate project; add a review step to the project that you want to review"
        )
    planned = (_for_production if setup.is_production else allocate)(items, people, setup.design)
    bare = sum(not item.systems and not item.locked for item in items)
    if bare and not setup.task.show_source and setup.design.traits.post_edits:
        remark = (
            f"This task hides the source, and there is no MT for {bare:,} of the segments. "
            "If they are left empty, they count as skipped."
        )
        return replace(planned, remarks=[*planned.remarks, remark])
    return planned


def _for_production(items: Sequence[PlanSegment], people: Sequence[str], design: Design) -> Plan:
    present = sorted({system for item in items if not item.locked for system in item.systems} - {MEMORY})
    preferred = [name for name in design.systems or present if name != MEMORY]
    if len(preferred) < 2 or not set(preferred) <= set(present):
        return allocate(items, people, design)
    planned = allocate(with_one_engine(items, preferred), people, replace(design, systems=()))
    remark = (
        f"Production work uses one engine: {preferred[0]}. "
        f"The MT of {', '.join(preferred[1:])} is used only for segments that have no MT from that engine."
    )
    return replace(planned, remarks=[remark, *planned.remarks])


def check(
    app: AppContext, actor: Actor, new: NewProject, documents: Sequence[Document]
) -> tuple[tuple[str, str], list[Resource]]:
    """Refuses what it can before anything is looked up or paid for. Gives the languages and the chosen resources."""
    plan(with_fetched(itemised(documents), new), new.people(), new.setup)
    languages = languages_of(new, documents)
    with app.db.read() as tx:
        free_name(tx, actor, new.name)
        return languages, project_links.chosen(tx, actor, new.memories, languages, new.setup)


def languages_of(new: NewProject, documents: Sequence[Document]) -> tuple[str, str]:
    return (
        naming.clean_language(
            new.source_lang or _the_one({d.source_lang for d in documents}, "source"), "source"
        ),
        naming.clean_language(
            new.target_lang or _the_one({d.target_lang for d in documents}, "target"), "target"
        ),
    )


def create(
    app: AppContext,
    actor: Actor,
    new: NewProject,
    documents: Sequence[Document],
    job_id: int | None = None,
    glossaries: Sequence[File] = (),
    memories: Sequence[File] = (),
    progress: Progress = silent,
) -> Created:
    """All or nothing. With `job_id`, that job is linked to the project as it appears."""
    documents = in_units(documents, new.setup.design.unit, new.target_lang)
    attention.require_questions(documents, {question.id for question in new.setup.task.questions})
    languages = languages_of(new, documents)
    with app.db.read() as tx:
        free_name(tx, actor, new.name)  # Before anything is sent out and paid for.
        chosen = project_links.chosen(tx, actor, new.memories, languages, new.setup)
    files: dict[Kind, Sequence[File]] = {"glossary": glossaries, "memory": memories}
    with project_links.from_files(app, actor, new.name, languages, files, progress=progress) as uploaded:
        created = _create(app, actor, new, documents, job_id, chosen, uploaded, progress)
    app.queue.wake_measuring()
    return created


def _create(
    app: AppContext,
    actor: Actor,
    new: NewProject,
    documents: Sequence[Document],
    job_id: int | None,
    chosen: Sequence[Resource],
    uploaded: Sequence[Resource],
    progress: Progress,
) -> Created:
    languages, memories = languages_of(new, documents), searching.stored(app, [*chosen, *uploaded])
    documents = pretranslating.pretranslate(
        documents, memories, new.setup.design, gets_mt=bool(new.fetch_from), progress=progress
    )
    items = itemised(documents)
    new = with_engine_first(items, without_idle_engines(items, new))
    planned = plan(with_fetched(items, new), new.people(), new.setup)
    remarks = [f"{document.name}: {remark}" for document in documents for remark in document.remarks]
    with app.db.read() as tx:
        terms = resources.terms(tx, [one for one in (*chosen, *uploaded) if one.kind == "glossary"])
    progress(0, 0)
    used = to_fetch(items, planned, new)
    material = fetching.Material(
        languages,
        context.passages((document.segments for document in documents), used),
        new.setup.task.instructions,
        context.lookup_in(terms, memories),
    )
    with (
        fetching.fetch(app, actor, new.fetch_from, material, progress) as fetched,
        blobs.originals_kept(app.db, documents) as documents,
    ):
        if any(record.refusals for record in fetched.records):
            planned = plan(
                without_refused(with_fetched(items, new), fetched.records), new.people(), new.setup
            )
        remarks += [*planned.remarks, *(warning for one in fetched.records for warning in one.warnings)]
        segments, labels = drafted(documents, used, fetched), labels_of(documents)
        with staging.write(app.db) as tx:
            project = hidden_project(tx, new.setup, languages)
            project.labels, project.deadline = labels, new.deadline
            add_content(tx, project, documents, items, segments, fetched.records)
            _assign(tx, project, new, planned)
            publish(tx, project, actor, new.name, job_id)
            project_links.link(tx, project, chosen, new.memories.writes)
            project_links.link(tx, project, uploaded, uploaded=True)
            if new.engine:
                start_from(tx, project, new.engine)
    return Created(project.id, tuple(remarks))


def copy(
    app: AppContext, grant: Grant, name: str, translators: Sequence[str], open_places: int = 0
) -> Created:
    """The same files and settings for new people, with none of the work."""
    new = NewProject(
        name, translators=tuple(translators), open_places=open_places, setup=setup_of(grant.project)
    )
    with app.db.read() as tx:
        free_name(tx, grant.actor, name)
        items, segments = (
            list(project_rows.items(tx, grant.project.id)),
            list(archiving.segments(tx, grant.project.id)),
        )
        files = len(project_rows.documents(tx, grant.project.id))
    planned = plan(items, new.people(), new.setup)
    with staging.write(app.db) as tx:
        old = project_to_change(tx, grant)
        if len(project_rows.documents(tx, old.id)) != files:
            raise ConflictError("files have just been added to the project; copy it again")
        project = hidden_project(tx, setup_of(old), (old.source_lang, old.target_lang))
        project.labels, project.retention_days = old.labels, old.retention_days
        unit_measures.use_settings(tx, project, old.options, old.rating_rule)
        project_rows.copy_files(tx, old.id, project.id)
        archiving.add_segments(tx, project.id, segments)
        _assign(tx, project, new, planned)
        publish(tx, project, grant.actor, name)
        project_links.copy(tx, grant, project)
    app.queue.wake_measuring()
    return Created(project.id, tuple(planned.remarks))


def setup_of(project: Project) -> Setup:
    """What would run the project again, with other translators."""
    return Setup(replace(project.design, conditions={}), project.task, project.options)


def hidden_project(tx: Transaction, setup: Setup, languages: tuple[str, str] = ("", "")) -> Project:
    """Nobody reaches it until `publish`, so it can be filled in the steps of `staging.write`."""
    project = Project(
        name="",
        source_lang=languages[0],
        target_lang=languages[1],
        task=setup.task,
        design=setup.design,
        options=setup.options,
        signature=signature(setup.options),
    )
    return staging.add(tx, project)


def publish(
    tx: Transaction,
    project: Project,
    actor: Actor,
    name: str,
    job_id: int | None = None,
    status: str = "open",
) -> None:
    """With `job_id`, that job is linked to the project in the same step."""
    name = free_name(tx, actor, name)
    staging.publish(tx, project, status)
    project.name, project.owner_id, project.created_at = name, actor.id, now()
    if job_id is not None:
        tx.get_one(Job, job_id).project_id = project.id
    audit(tx, Grant(actor, project), "created")


@about("name")
def free_name(tx: Transaction, actor: Actor, name: str) -> str:
    """Only the projects that the actor can open count, so that a refusal reveals nobody else's."""
    name = naming.clean_name(name, "a project")
    project_rows.lock_name(tx, name)
    if project_rows.named(tx, name, actor.limited_to):
        raise ConflictError(f"there is already a project named {name!r}; choose another name")
    return name


def without_idle_engines(items: Sequence[PlanSegment], new: NewProject) -> NewProject:
    """Where the memories leave nothing to translate, no service is asked."""
    design = new.setup.design
    if not all(item.locked or is_pretranslated(item, design) for item in items):
        return new
    systems = tuple(name for name in design.systems if name not in new.fetch_from)
    return replace(new, fetch_from=(), setup=replace(new.setup, design=replace(design, systems=systems)))


def to_fetch(items: Sequence[PlanSegment], planned: Plan, new: NewProject) -> set[int]:
    """The numbers of the segments whose sources are sent out: no more than someone will work on."""
    if not new.fetch_from:
        return set()
    # A rating study samples among the segments that have MT, and must draw the same for a later rater.
    used = items if new.setup.design.traits.rates else (place.item for own in planned.places for place in own)
    return {item.number for item in used if not (item.locked or is_pretranslated(item, new.setup.design))}


def without_refused(items: Sequence[PlanSegment], records: Sequence[MtRecord]) -> list[PlanSegment]:
    refused = {(refusal.segment, record.system) for record in records for refusal in record.refusals}
    return [i._replace(systems=tuple(s for s in i.systems if (i.number, s) not in refused)) for i in items]


def drafted(
    documents: Sequence[Document], used: set[int], fetched: fetching.Fetched, first: int = 1
) -> Iterator[Segment]:
    for number, segment in enumerate((one for document in documents for one in document.segments), first):
        if number in used:
            yield msgspec.structs.replace(segment, drafts=(*segment.drafts, *fetched.drafts(segment.source)))
        else:
            yield segment


def labels_of(documents: Iterable[Document]) -> tuple[str, ...]:
    return label_names(segment for document in documents for segment in document.segments)


def add_content(
    tx: Transaction,
    project: Project,
    documents: Sequence[Document],
    items: Sequence[PlanSegment],
    segments: Iterable[Segment],
    records: Sequence[MtRecord],
) -> None:
    project_rows.add_documents(tx, project.id, documents)
    mt.add_records(tx, project.id, records)
    stored = (ArchivedSegment(i.number, i.document, i.words, s) for i, s in zip(items, segments, strict=True))
    archiving.add_segments(tx, project.id, stored)


def _assign(tx: Transaction, project: Project, new: NewProject, planned: Plan) -> None:
    people = new.people()
    project.enrolment_token = new_secret() if new.open_places else None
    for number, (name, places) in enumerate(zip(people, planned.places, strict=True), 1):
        vacant = number > len(people) - new.open_places
        token = None if vacant else new_secret()
        assignment = Assignment(
            project_id=project.id, number=number, translator=name, token=token, vacant=vacant
        )
        tx.add(assignment)
        assignments.add_units(tx, assignment, places, project.design.mode)


def _the_one(languages: set[str], side: str) -> str:
    named = sorted(languages - {""})
    if len({language.lower() for language in named}) > 1:
        raise InputError(
            f"the files have different {side} languages ({', '.join(named)}); say which one to use"
        )
    return named[0] if named else ""
