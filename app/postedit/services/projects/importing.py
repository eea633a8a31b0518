"""Bringing finished work in: other tools' logs, or an archive. All of it or none."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from postedit.core.disk_list import kept_like
from postedit.core.errors import ConflictError, InputError
from postedit.core.log.replay import replay
from postedit.core.measure_options import MeasureOptions
from postedit.core.progress import Progress, silent
from postedit.core.projects.archive import ArchivedSegment, ArchivedUnit, ImportedUnit
from postedit.core.projects.presets import Setup
from postedit.core.projects.questions import RATING
from postedit.core.projects.segments import Draft, File, Segment
from postedit.core.projects.units import Unit
from postedit.core.text.words import count_words
from postedit.formats import archive as archives
from postedit.formats.reading import Hints, read_work_to_store
from postedit.formats.remarks import remark_on
from postedit.formats.text.language_checks import in_words, pairs_differ
from postedit.services.accounts.access import Actor, Grant, audit, project_to_change
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.projects import creation, naming, restoring
from postedit.storage import jobs
from postedit.storage.database import Transaction
from postedit.storage.models.jobs import Job
from postedit.storage.models.projects import Merge, Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import archiving, assignments, merging, project_rows, staging
from postedit.storage.results import measures


@dataclass(frozen=True, slots=True)
class Import:
    name: str = ""
    """Of the new project."""
    source_lang: str = ""
    target_lang: str = ""
    translator: str = ""
    """Who did the work for which the files name nobody."""
    roles: Mapping[str, str] = field(default_factory=dict)
    options: MeasureOptions = field(default_factory=MeasureOptions)
    renames: bool = False
    """Where the files name just one translator, `translator` replaces that name. It never joins several."""


@dataclass(frozen=True, slots=True)
class Work:
    units: Sequence[Unit]
    segments: Sequence[ArchivedSegment]
    """They are numbered from 1."""
    numbers: Sequence[int]
    """Of each unit's segment."""
    translators: Mapping[str, str]
    """The clean form of each name."""
    languages: Mapping[tuple[str, str], str]
    """Each pair, with a document that has it."""
    labels: tuple[str, ...]
    questions: tuple[str, ...]


def start(app: AppContext, who: Actor | Grant, request: Import, files: Sequence[File]) -> Job:
    """What can be refused without reading the files is refused here and now."""
    _hints(request)
    if isinstance(who, Grant):
        _require_no_step(who.project)
    if request.name:
        with app.db.read() as tx:
            creation.free_name(tx, who.actor if isinstance(who, Grant) else who, request.name)
    return lifecycle.start(
        app, who, "add-work" if isinstance(who, Grant) else "import", "Importing", request, files
    )


def import_files(
    app: AppContext,
    who: Actor | Grant,
    request: Import,
    files: Sequence[File],
    job_id: int | None = None,
    progress: Progress = silent,
) -> int:
    """Into the granted project, or else a new one. Gives the project's id."""
    if not files:
        raise InputError("give at least one log or archive")
    if any(map(archives.is_archive, files)):
        if len(files) > 1 or isinstance(who, Grant):
            raise InputError(
                "an archive is a whole project; import it without other files, and give it a name that is not in use"
            )
        project_id = restoring.restore(app, who, request.name, files[0], job_id)
    else:
        units = _named(read_work_to_store(files, _hints(request)), request)
        progress(0, 0)  # The last moment at which a job can be cancelled.
        work = prepared(units)
        if isinstance(who, Grant):
            project_id = who.project.id
            _add_to(app, who, work, job_id)
        else:
            with app.db.read() as tx:
                creation.free_name(tx, who, request.name)
            with staging.write(app.db) as tx:
                project = hidden_with(tx, Setup(options=request.options), work)
                creation.publish(tx, project, who, request.name, job_id)
            project_id = project.id
        if broken := sum(
            any(v.logs_edits and v.events and replay(v.events).fault for v in u.visits) for u in units
        ):
            remark_on(
                f"The logs of {broken:,} of the {len(units):,} units cannot be replayed. These units keep "
                "their recorded texts and times. The page of each unit gives the cause under Log fault."
            )
    app.queue.wake_measuring()
    return project_id


def _hints(request: Import) -> Hints:
    source_lang = request.source_lang and naming.clean_language(request.source_lang, "source")
    target_lang = request.target_lang and naming.clean_language(request.target_lang, "target")
    return Hints(source_lang, target_lang, request.roles)


def _named(units: Sequence[Unit], request: Import) -> Sequence[Unit]:
    given = request.translator.strip()
    if not given:
        return units
    names = list(dict.fromkeys(unit.translator for unit in units if unit.translator.strip()))
    if request.renames and len(names) < 2:
        return kept_like(units, Unit, (replace(unit, translator=given) for unit in units))
    if names and names != [given]:
        unnamed = sum(not unit.translator.strip() for unit in units)
        rest = (
            f"the name {given} was used only for the {unnamed:,} units that have no translator"
            if unnamed
            else f"the name {given} was not used"
        )
        remark_on(f"The files name their translators ({', '.join(names[:10])}), so {rest}.")
    named = (unit if unit.translator.strip() else replace(unit, translator=given) for unit in units)
    return kept_like(units, Unit, named)


def prepared(units: Sequence[Unit]) -> Work:
    """All that takes time is done here, before any transaction."""
    segments, numbers = _segments(units)
    given, languages = dict[str, None](), dict[tuple[str, str], str]()
    labels, asked = dict[str, str](), dict[str, str]()
    for unit in units:
        given[unit.translator], languages[unit.source_lang, unit.target_lang] = None, unit.document
        labels.update(unit.labels)
        asked.update(unit.answers)
    translators = {name: naming.clean_name(name.strip() or "unnamed", "a translator") for name in given}
    questions = tuple(name for name in asked if name != RATING.id)
    return Work(units, segments, numbers, translators, languages, tuple(labels), questions)


def hidden_with(tx: Transaction, setup: Setup, work: Work, languages: tuple[str, str] = ("", "")) -> Project:
    """A hidden project that holds the work."""
    project = creation.hidden_project(tx, setup, languages)
    _take_in(project, work)
    people = {
        name: Assignment(project_id=project.id, number=number, translator=name)
        for number, name in enumerate(dict.fromkeys(work.translators.values()), 1)
    }
    tx.add_all(people.values())
    archiving.add_segments(tx, project.id, work.segments)
    words = [segment.words for segment in work.segments]
    archiving.add_units(
        tx,
        {person.number: person for person in people.values()},
        (
            ArchivedUnit(
                people[work.translators[unit.translator]].number,
                number,
                unit.system,
                unit.mode,
                unit.status,
                words[number - 1],
                unit.post_edit,
                unit.answers or None,
                unit.visits,
                annotations=unit.annotations,
                imported=ImportedUnit(
                    unit.position,
                    unit.labels,
                    unit.source_lang or project.source_lang,
                    unit.target_lang or project.target_lang,
                ),
            )
            for unit, number in zip(work.units, work.numbers, strict=True)
        ),
    )
    return project


def _add_to(app: AppContext, grant: Grant, work: Work, job_id: int | None) -> None:
    """The search for repeats is long, so it holds the project's lock only if the project has changed since."""
    old = grant.project
    _require_no_step(old)
    with app.db.read() as tx:
        _, names = checked = _state(tx, old, work)
        _refuse_repeats(tx, old, work, names)
    with staging.write(app.db) as tx:
        staged = hidden_with(tx, Setup(), work, (old.source_lang, old.target_lang))
        merging.catch_up(tx, old.id)
        project = project_to_change(tx, grant)
        last_number, names = state = _state(tx, project, work)
        if state != checked:
            _refuse_repeats(tx, project, work, names)
        had = project.source_lang, project.target_lang
        _take_in(project, work)
        if had != (project.source_lang, project.target_lang):
            measures.outdate(tx, project.id)
        by_name = _translators(tx, project, names.values())
        people = {one.id: by_name[names[one.translator]].id for one in assignments.of_project(tx, staged.id)}
        merging.decide(tx, staged, project, Merge(people, last_number))
        jobs.note_stored(tx, job_id, creation.Created(project.id))
        audit(tx, grant, "imported work", f"{len(work.units)} units")
    merging.finish(app.db, project.id)


def _require_no_step(project: Project) -> None:
    if project.reviews_id:
        raise ConflictError("this is a review step; import the work into the project that it reviews")


def _state(tx: Transaction, project: Project, work: Work) -> tuple[int, dict[str, str]]:
    return project_rows.last_segment_number(tx, project.id), _names_in(tx, project, work)


def _take_in(project: Project, work: Work) -> None:
    """A project has one pair of languages, by which its work is exported and priced."""
    for languages, document in work.languages.items():
        own = project.source_lang, project.target_lang
        if pairs_differ(languages, own):
            raise InputError(
                f"this work is {in_words(languages)}, and the project's other work is {in_words(own)}; "
                "import it into a project of its own",
                file=document,
            )
        project.source_lang, project.target_lang = own[0] or languages[0], own[1] or languages[1]
    project.labels = tuple(dict.fromkeys([*project.labels, *work.labels]))
    project.questions = tuple(dict.fromkeys([*project.questions, *work.questions]))


def _refuse_repeats(tx: Transaction, project: Project, work: Work, names: Mapping[str, str]) -> None:
    """Refuses any unit that the project has under the same document, and a whole document under another name."""
    before = archiving.imported_work(tx, project.id)
    people = {given: names[name] for given, name in work.translators.items()}
    firsts, repeats, with_new_work = dict[str, Unit](), dict[str, Unit](), set[str]()
    for u in (unit for unit in work.units if unit.status == "confirmed"):
        documents = before.get((people[u.translator], u.segment_id, u.system, u.source, u.post_edit), ())
        firsts.setdefault(u.document, u)
        if not documents:
            with_new_work.add(u.document)
        elif u.document in documents:
            repeats.setdefault(u.document, u)
    for document, first in firsts.items():
        if unit := repeats.get(document) if document in with_new_work else first:
            raise ConflictError(
                f"{document}, segment {unit.segment_id}: this work of {people[unit.translator]} is "
                "already in the project, and would count twice. If someone else did it, give that translator's name"
            )


def _names_in(tx: Transaction, project: Project, work: Work) -> dict[str, str]:
    """Imported work never joins an assignment that has a link, where it could be edited."""
    team = {
        one.translator
        for one in assignments.of_project(tx, project.id)
        if one.token or one.vacant or one.removed
    }
    names = {name: name for name in work.translators.values()}
    for name in names:
        while names[name] in team:
            names[name] += " (imported)"
    return names


def _translators(tx: Transaction, project: Project, names: Iterable[str]) -> dict[str, Assignment]:
    present = {one.translator: one for one in assignments.of_project(tx, project.id)}
    new = [name for name in dict.fromkeys(names) if name not in present]
    for number, name in enumerate(new, assignments.next_number(tx, project.id)):
        tx.add(present.setdefault(name, Assignment(project_id=project.id, number=number, translator=name)))
    tx.flush()
    return present


def _segments(units: Sequence[Unit]) -> tuple[Sequence[ArchivedSegment], Sequence[int]]:
    """Units share a segment where their texts agree. Gives the segments, and each unit's segment number.

    It holds no texts, only places in `units`: for each segment, that of the first unit of each system.
    """
    found: dict[int, tuple[int, ...]] = {}
    places: list[tuple[int, ...]] = []
    numbers = array("q")
    for place, unit in enumerate(units):
        alike = found.get(key := hash(_source_of(unit)), ())
        for number in alike:
            own = [units[other] for other in places[number - 1]]
            same = next((one for one in own if one.system == unit.system), None)
            if _source_of(own[0]) == _source_of(unit) and (same is None or same.mt == unit.mt):
                places[number - 1] += () if same else (place,)
                break
        else:
            places.append((place,))
            found[key] = (*alike[-19:], number := len(places))
        numbers.append(number)
    segments = (_segment(number, [units[at] for at in own]) for number, own in enumerate(places, 1))
    return kept_like(units, ArchivedSegment, segments), numbers


def _source_of(unit: Unit) -> tuple[object, ...]:
    return unit.document, unit.segment_id, unit.source, unit.references


def _segment(number: int, own: Sequence[Unit]) -> ArchivedSegment:
    unit, drafts = own[0], tuple(Draft(one.system, one.mt) for one in own if one.mt is not None)
    segment = Segment(
        unit.segment_id, unit.source or "", drafts, unit.references, locked=unit.status == "locked"
    )
    return ArchivedSegment(
        number, unit.document, count_words(segment.source), segment, unit.source is not None
    )
