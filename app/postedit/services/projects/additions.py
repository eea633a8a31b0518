"""Adding files, MT and memory matches to a project that is under way."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from postedit.core.errors import ConflictError, InputError
from postedit.core.memory.pretranslation import offers_of, pretranslated
from postedit.core.progress import Progress, silent
from postedit.core.projects.allocation import PlanSegment
from postedit.core.projects.presets import Setup
from postedit.core.projects.segments import FROM_SCRATCH, MEMORY, Draft, File, Segment
from postedit.formats.text.languages import is_same_language
from postedit.services.accounts.access import Grant, audit, project_to_change
from postedit.services.app_context import AppContext
from postedit.services.estimates import new_drafts
from postedit.services.jobs import lifecycle
from postedit.services.memory import pretranslating, project_links, searching
from postedit.services.memory.searching import Memories
from postedit.services.mt import context, fetching
from postedit.services.projects import creation, reassignment
from postedit.services.projects.creation import NewProject
from postedit.services.studies import interfaces
from postedit.storage import blobs, estimates, jobs
from postedit.storage.database import Transaction
from postedit.storage.editor import cuts
from postedit.storage.memory import redrafting
from postedit.storage.models.estimates import PredictionRow
from postedit.storage.models.jobs import Job
from postedit.storage.models.mt import MtRecordRow
from postedit.storage.models.projects import Merge, Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import archiving, assignments, merging, planned_changes, project_rows, staging
from postedit.storage.projects.change_plans import ChangePlan

FILES_JOB, PRETRANSLATE_JOB = "add-files", "pretranslate"


@dataclass(frozen=True, slots=True)
class NewFiles:
    translators: tuple[str, ...] = ()
    """Where empty, everyone who has a link, and the open places."""
    fetch_from: tuple[str, ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Pretranslation:
    fetch_from: str = ""
    """The MT service for what the memories leave."""
    replace_mt: bool = False
    """Also for segments that have another engine's MT."""
    match_threshold: int | None = None
    """Becomes the project's."""


@dataclass(frozen=True, slots=True)
class Added:
    segments: int
    """The new ones, or those that got a new draft."""
    matches: int
    remarks: tuple[str, ...]
    """The first says the two numbers in words."""


def start_adding_files(app: AppContext, grant: Grant, asked: NewFiles, files: Sequence[File]) -> Job:
    _require_changeable(grant.project)
    return lifecycle.start(app, grant, FILES_JOB, "Adding the files", asked, files)


def start_pretranslating(app: AppContext, grant: Grant, asked: Pretranslation) -> Job:
    _setup_to_pretranslate(grant.project, asked)
    return lifecycle.start(app, grant, PRETRANSLATE_JOB, "Pre-translating", asked)


def add_files(
    app: AppContext,
    grant: Grant,
    asked: NewFiles,
    files: Sequence[File],
    progress: Progress = silent,
    job_id: int | None = None,
) -> Added:
    """All or nothing. The new segments are shared out by the project's design, and come after each translator's own."""
    project = grant.project
    _require_changeable(project)
    design = replace(project.design, practice=0, sample_words=None)
    setup = Setup(design, project.task)
    new = NewProject("", project.source_lang, project.target_lang, setup=setup, roles=asked.roles)
    documents = creation.read(files, new, progress)
    for document in documents:
        if document.target_lang and not is_same_language(document.target_lang, project.target_lang):
            cause = f"the file is for {document.target_lang}, and the project for {project.target_lang}"
            raise InputError(cause, file=document.name)
        interfaces.require_given_aids(project, document)
    with app.db.read() as tx:
        _require_new(tx, project, [document.name for document in documents])
        first = project_rows.last_segment_number(tx, project.id) + 1
        people = _assignees(tx, project, asked.translators)
        conditions = _conditions_of(tx, people) if design.distribution == "by-translator" else {}
    memories, lookup = _aids(app, project)
    documents = pretranslating.pretranslate(
        documents, memories, design, gets_mt=bool(asked.fetch_from), progress=progress
    )
    items, names = creation.itemised(documents, first), [one.translator for one in people]
    new = replace(
        new, fetch_from=asked.fetch_from, setup=replace(setup, design=replace(design, conditions=conditions))
    )
    new = creation.without_idle_engines(items, _with_systems_at_hand(items, new))
    planned = creation.plan(creation.with_fetched(items, new), names, new.setup)
    used = creation.to_fetch(items, planned, new)
    passages = context.passages((document.segments for document in documents), used, first)
    material = fetching.Material(_languages(project), passages, project.task.instructions, lookup)
    with (
        fetching.fetch(app, grant.actor, new.fetch_from, material, progress) as fetched,
        blobs.originals_kept(app.db, documents) as documents,
    ):
        if any(record.refusals for record in fetched.records):
            left = creation.without_refused(creation.with_fetched(items, new), fetched.records)
            planned = creation.plan(left, names, new.setup)
        drafts = (
            (number, segment.source, draft)
            for number, segment in enumerate(creation.drafted(documents, used, fetched, first), first)
            if not segment.locked
            for draft in segment.drafts
        )
        predictions = new_drafts.predict(app, grant, drafts, progress)
        segments = creation.drafted(documents, used, fetched, first)
        labels = creation.labels_of(documents)
        systems = [one.system for one in planned.conditions if one.system != FROM_SCRATCH]
        remarks = [f"{document.name}: {remark}" for document in documents for remark in document.remarks]
        remarks += [*planned.remarks, *(warning for one in fetched.records for warning in one.warnings)]
        work = [item for item in items if not item.locked]
        added = _added("Segments added", len(work), sum(MEMORY in item.systems for item in work), remarks)
        with staging.write(app.db) as tx:
            staged = creation.hidden_project(tx, setup)
            creation.add_content(tx, staged, documents, items, segments, fetched.records)
            estimates.add_predictions(tx, staged.id, predictions.rows)
            targets = {}
            for person, places in zip(people, planned.places, strict=True):
                tx.add(
                    stand_in := Assignment(
                        project_id=staged.id, number=person.number, translator=person.translator
                    )
                )
                assignments.add_units(tx, stand_in, places, design.mode)
                targets[stand_in.id] = person.id
            merging.catch_up(tx, project.id)
            project = project_to_change(tx, grant)
            _require_changeable(project)
            predictions.require_same_model(tx, project.id)
            is_same_team = [one.id for one in _assignees(tx, project, asked.translators)] == list(
                targets.values()
            )
            if not is_same_team or project_rows.last_segment_number(tx, project.id) + 1 != first:
                raise ConflictError(
                    "the project's files or translators have just changed; add the files again"
                )
            project.labels = tuple(dict.fromkeys([*project.labels, *labels]))
            if project.design.systems:
                project.design = replace(
                    project.design, systems=tuple(dict.fromkeys([*project.design.systems, *systems]))
                )
            merging.decide(tx, staged, project, Merge(targets, shift=0))
            jobs.note_stored(tx, job_id, added)
            audit(tx, grant, "added files", f"{len(items):,} segments")
    merging.finish(app.db, project.id)
    app.queue.wake_measuring()
    return added


def pretranslate(app: AppContext, grant: Grant, asked: Pretranslation, progress: Progress = silent) -> Added:
    """Gives the segments that nobody has opened a memory match, or else MT. Opened ones stay as they are."""
    project, engine = grant.project, asked.fetch_from
    threshold = _setup_to_pretranslate(project, asked).design.match_threshold
    with app.db.read() as tx:
        stored = list(archiving.segments(tx, project.id))
        untouched = redrafting.untouched(tx, project.id)
    # What the engine has translated before is not fetched and paid for again.
    known = {one.number for one in stored if any(draft.system == engine for draft in one.segment.drafts)}
    documents = [[one.segment for one in own] for _, own in groupby(stored, lambda one: one.document)]
    memories, lookup = _aids(app, project)
    matches = pretranslating.best_matches(documents, memories, progress)
    matched: dict[int, Segment] = {}
    for one, match in zip(stored, matches, strict=True):
        if match and one.number in untouched:
            changed = pretranslated(one.segment, match, threshold, gets_mt=False)
            if changed.drafts != one.segment.drafts and changed.drafts[:1] == (Draft(MEMORY, match.target),):
                matched[one.number] = changed
    # A project from an earlier version may have dealt a memory's draft out like an engine's.
    unused = {
        one.number: MEMORY
        for one in stored
        if untouched.get(one.number, {MEMORY}) != {MEMORY}
        and offers_of(one.segment, None).match(threshold, gets_mt=True)
    }
    wanting = {
        number
        for number, systems in untouched.items()
        if engine
        and number not in matched
        and number not in unused
        and MEMORY not in systems
        and engine not in systems
        if asked.replace_mt or systems == {FROM_SCRATCH}
    }
    passages = [
        passage
        for _, own in groupby(stored, lambda one: one.document)
        for document in [list(own)]
        for passage in context.passages(
            [[one.segment for one in document]], wanting - known, document[0].number
        )
    ]
    material = fetching.Material(_languages(project), passages, project.task.instructions, lookup)

    def planning(
        plan: ChangePlan, fetched: fetching.Fetched, predictions: new_drafts.NewPredictions
    ) -> dict[int, str]:
        tx, project = plan.tx, plan.project
        if cuts.have_changed(tx, project.id, stored):
            raise ConflictError("a translator has just joined or split segments; pre-translate again")
        design = _setup_to_pretranslate(project, asked).design
        drafts = {number: (segment.drafts[0], segment.match_rate) for number, segment in matched.items()}
        drafts |= {p.number: (draft, None) for p in passages for draft in fetched.drafts(p.source)}
        systems = (
            unused
            | dict.fromkeys(wanting & known, engine)
            | {n: draft.system for n, (draft, _) in drafts.items()}
        )
        done = redrafting.redraft(plan, drafts, systems, reassignment.place_of)
        predictions.require_same_model(tx, project.id)
        plan.rows[PredictionRow] = [row for row in predictions.rows if row["segment_number"] in done]
        if engine in done.values() and design.systems:
            design = replace(design, systems=tuple(dict.fromkeys([engine, *design.systems])))
        project.design = design
        plan.rows[MtRecordRow] = [{"record": record} for record in fetched.records]
        audit(tx, grant, "pre-translated", f"{len(done):,} segments")
        return done

    with fetching.fetch(app, grant.actor, [engine] if passages else [], material, progress) as fetched:
        new_mt = ((p.number, p.source, draft) for p in passages for draft in fetched.drafts(p.source))
        predictions = new_drafts.predict(app, grant, new_mt, progress)
        done = planned_changes.make(app.db, project.id, lambda plan: planning(plan, fetched, predictions))
    app.queue.wake_measuring()
    warnings = tuple(warning for one in fetched.records for warning in one.warnings)
    return _added("Segments with a new draft", len(done), list(done.values()).count(MEMORY), warnings)


def _added(what: str, segments: int, matches: int, remarks: Sequence[str]) -> Added:
    return Added(
        segments, matches, (f"{what}: {segments:,}. Memory matches among them: {matches:,}.", *remarks)
    )


def _languages(project: Project) -> tuple[str, str]:
    return project.source_lang, project.target_lang


def _aids(app: AppContext, project: Project) -> tuple[Memories, context.Lookup]:
    with app.db.read() as tx:
        terms, linked = project_links.terms(tx, project.id), project_links.read_by(tx, project.id, "memory")
    memories = searching.stored(app, linked)
    return memories, context.lookup_in(terms, memories)


def _require_changeable(project: Project) -> None:
    if project.status != "open":
        raise ConflictError("this project is closed; reopen it first")
    if project.design.traits.reviews:
        raise ConflictError("this is a review step; make this change in the project that it reviews")
    if not all(_languages(project)):
        raise InputError("the project's languages are not set; enter them in its settings")


def _setup_to_pretranslate(project: Project, asked: Pretranslation) -> Setup:
    _require_changeable(project)
    design = project.design
    if not design.traits.post_edits:
        raise ConflictError("only a project in which drafts are post-edited can be pre-translated")
    if asked.match_threshold is not None:
        design = replace(design, match_threshold=asked.match_threshold)
    setup = Setup(design, project.task)
    if design.from_scratch or design.repeat_sources or (asked.replace_mt and not setup.is_production):
        raise ConflictError(
            "new drafts would change the conditions that this study compares; create a new project instead"
        )
    return setup


def _require_new(tx: Transaction, project: Project, names: Sequence[str]) -> None:
    if taken := redrafting.document_names(tx, project.id).intersection(names):
        raise ConflictError(f"the project already has a file named {min(taken)!r}; rename the new one")


def _assignees(tx: Transaction, project: Project, names: Sequence[str]) -> list[Assignment]:
    team = [one for one in assignments.of_project(tx, project.id) if one.token or one.vacant]
    if unknown := set(names) - {one.translator for one in team}:
        raise InputError(
            f"{min(unknown)!r} is not one of the translators who have a link", field="translators"
        )
    if not team:
        raise ConflictError("nobody in this project has a link; add a translator first")
    return [one for one in team if one.translator in names or not names]


def _conditions_of(tx: Transaction, people: Sequence[Assignment]) -> dict[str, str]:
    """Where each translator has one condition, they keep it."""
    found = {}
    for person in people:
        held = Counter(
            unit.condition
            for unit in assignments.held(tx, person.id)
            if unit.system != MEMORY and not unit.is_context
        )
        if held:
            found[person.translator] = held.most_common(1)[0][0].name
    return found


def _with_systems_at_hand(items: Sequence[PlanSegment], new: NewProject) -> NewProject:
    """Production work takes whatever MT the new files have. A study needs the systems that it compares."""
    design = new.setup.design
    if not new.setup.is_production:
        return new
    present = {system for item in items if not item.locked for system in item.systems} - {MEMORY}
    systems = dict.fromkeys(
        [*new.fetch_from, *(name for name in design.systems if name in present), *sorted(present)]
    )
    return replace(new, setup=replace(new.setup, design=replace(design, systems=tuple(systems))))
