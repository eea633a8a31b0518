"""How far a project is, and what it shows so far."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from postedit.core.clock import now
from postedit.core.measures.declaration import ratio
from postedit.services.accounts.access import Actor, Grant
from postedit.services.app_context import AppContext
from postedit.services.paging import Page, Paging
from postedit.services.projects import reassignment
from postedit.services.results import unit_list
from postedit.services.results.totals import Group, group, sums_of
from postedit.services.results.unit_list import UnitResult
from postedit.services.results.unit_measures import FINISHED
from postedit.storage import jobs
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import assignments, project_rows
from postedit.storage.projects.change_plans import ChangePlan
from postedit.storage.results import measures, overview

WORKING_WITHIN = timedelta(minutes=2)


@dataclass(slots=True)
class Completion:
    """Practice and locked segments are not counted."""

    units: int = 0
    words: int = 0
    units_confirmed: int = 0
    words_confirmed: int = 0
    units_unassigned: int = 0
    """Unfinished, and with nobody who has a link."""

    @property
    def per_cent(self) -> int:
        """Of the words, rounded down. It is 100 only when nothing is left."""
        if self.units_confirmed == self.units:
            return 100 if self.units else 0
        return min(
            99,
            100 * self.words_confirmed // self.words
            if self.words
            else 100 * self.units_confirmed // self.units,
        )

    @property
    def earns_completion_code(self) -> bool:
        """At least half of the segments are confirmed."""
        return 0 < self.units <= 2 * self.units_confirmed

    def count(self, status: str, units: int, words: int) -> None:
        if status != "locked":
            self.units, self.words = self.units + units, self.words + int(words)
        if status == "confirmed":
            self.units_confirmed, self.words_confirmed = (
                self.units_confirmed + units,
                self.words_confirmed + int(words),
            )


@dataclass(frozen=True, slots=True)
class TranslatorProgress:
    id: int
    name: str
    state: str
    """`open place`, `declined`, `finished`, `unassigned`, `removed`, `no link`, `not begun`, `working` or `away`."""
    done: Completion
    last_seen_at: datetime | None
    words_per_hour: float | None
    hours_left: float | None
    """Of work, at their speed so far."""
    expected_finish: datetime | None
    """At their pace by the calendar since they began."""
    late: bool
    excluded_because: str


@dataclass(frozen=True, slots=True)
class Dashboard:
    done: Completion
    translators: list[TranslatorProgress]
    total: Group
    by_system: list[Group]
    by_translator: list[Group]
    """Each translator with each system."""
    flag_counts: dict[str, int]
    flagged: list[UnitResult]
    unmeasured: int
    """Finished units that wait for their measures, and are not yet in the sums."""
    failed_jobs: list[str]
    signature: str


def project_list(
    app: AppContext, actor: Actor, paging: Paging, search: str, archived: bool
) -> Page[tuple[Project, Completion]]:
    with app.db.read() as tx:
        found, total = project_rows.listed(
            tx, actor.limited_to, search, archived, paging.offset, paging.limit
        )
        done, _ = _done(tx, found)
    return Page([(project, done[project.id]) for project in found], total, paging)


def dashboard(app: AppContext, grant: Grant) -> Dashboard:
    with app.db.read() as tx:
        project = project_rows.get(tx, grant.project.id) or grant.project
        people, cells = assignments.of_project(tx, project.id), sums_of(tx, project.id)
        done, own = _done(tx, [project])
        entries = [
            (grant.name_of(person), system, sums)
            for person in people
            if not person.excluded_because
            for system, sums in sorted(cells[person.id].items())
        ]
        systems = sorted({system for _, system, _ in entries})
        return Dashboard(
            done[project.id],
            [_progress(grant, p, own[p.id], group(cells[p.id].values()).words_per_hour) for p in people],
            group(sums for *_, sums in entries),
            [group((sums for _, name, sums in entries if name == system), "", system) for system in systems],
            [group([sums], translator, system) for translator, system, sums in entries],
            overview.flag_counts(tx, project.id),
            unit_list.results(tx, grant, overview.newest_flagged(tx, project.id, 8)),
            measures.stale_count(tx, project.id, FINISHED),
            [f"{job.title}: {job.error}" for job in jobs.of_project(tx, project.id, ["failed"])],
            project.signature,
        )


def team_states(app: AppContext, grant: Grant) -> list[tuple[Assignment, Completion, str]]:
    """Each translator, with how far they are and their `TranslatorProgress.state`."""
    with app.db.read() as tx:
        _, own = _done(tx, [grant.project])
        people = assignments.of_project(tx, grant.project.id)
    return [(person, own[person.id], _state(person, own[person.id])) for person in people]


def untranslated(app: AppContext, grant: Grant) -> tuple[int, int]:
    with app.db.read() as tx:
        return overview.untranslated(tx, grant.project.id)


def _done(tx: Transaction, found: Sequence[Project]) -> tuple[dict[int, Completion], dict[int, Completion]]:
    """By project, without excluded work; and by assignment, with it.

    An excluded translator's unfinished segments still count where nobody else has them, since they are left to do.
    """
    by_id = {project.id: project for project in found}
    done, own = {project_id: Completion() for project_id in by_id}, defaultdict[int, Completion](Completion)
    outside, project_of = overview.out_of_the_team(tx, list(by_id)), {}
    excluded = overview.confirmed_but_excluded(tx, list(by_id))
    for project_id, assignment_id, *counts in overview.progress(tx, list(by_id)):
        project_of[assignment_id] = by_id[project_id]
        own[assignment_id].count(*counts)
    for assignment_id, project in project_of.items():
        total, theirs, person = done[project.id], own[assignment_id], outside.get(assignment_id)
        left, words_left = theirs.units - theirs.units_confirmed, theirs.words - theirs.words_confirmed
        if not (person and person.excluded_because):
            units, words = excluded.get(assignment_id, (0, 0))
            total.count("confirmed", theirs.units_confirmed - units, theirs.words_confirmed - words)
        elif left:
            team = ChangePlan(tx, project)
            alone = reassignment.held_alone(team, person, reassignment.to_do(team, person))
            left, words_left = len(alone), sum(unit.words for unit in alone)
        total.count("pending", left, words_left)
        if person and not (person.token or (person.vacant and project.enrolment_token)):
            theirs.units_unassigned = left
            total.units_unassigned += left
    return done, own


def _progress(grant: Grant, person: Assignment, done: Completion, speed: float | None) -> TranslatorProgress:
    state, left = _state(person, done), done.words - done.words_confirmed
    finish = None
    if state in ("working", "away") and done.words_confirmed:
        days = (now() - person.consents[0].at) / timedelta(days=1) * left / done.words_confirmed
        finish = now() + timedelta(days=min(days, 3650))
    deadline = grant.project.deadline
    late = bool(
        deadline and state in ("not begun", "working", "away") and (finish or now()).date() > deadline
    )
    hours_left = ratio(left, speed) if left else None
    return TranslatorProgress(
        person.id,
        grant.name_of(person),
        state,
        done,
        person.last_seen_at,
        speed,
        hours_left,
        finish,
        late,
        person.excluded_because,
    )


def _state(person: Assignment, done: Completion) -> str:
    if person.vacant:
        return "open place"
    if person.removed and not (person.consented_at or done.units_confirmed):
        return "unassigned"
    if person.removed:
        return "removed"
    if person.released_at:
        return "replaced"
    if person.declined_at and not person.consented_at:
        return "declined"
    if done.units_confirmed and done.units_confirmed == done.units:
        return "finished"
    if person.token is None:
        return "no link"
    if person.consented_at is None:
        return "not begun"
    return "working" if now() - (person.last_seen_at or person.consented_at) < WORKING_WITHIN else "away"
