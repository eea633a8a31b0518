"""How far a project is, and what it shows so far."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from postedit.core.clock import now
from postedit.core.measures.declaration import ratio
from postedit.services import unit_list
from postedit.services.access import Actor, Grant
from postedit.services.paging import Page, Paging
from postedit.services.tallies import Group, group, sums_of
from postedit.services.unit_list import UnitResult
from postedit.services.unit_measures import FINISHED
from postedit.services.workbench import Workbench
from postedit.storage import assignments, jobs, measures, overview, projects
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment

WORKING_WITHIN = timedelta(minutes=2)


@dataclass(slots=True)
class Done:
    """Practice and locked segments are not counted."""

    units: int = 0
    words: int = 0
    units_confirmed: int = 0
    words_confirmed: int = 0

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
    """`open place`, `declined`, `finished`, `no link`, `not begun`, `working` or `away`."""
    done: Done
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
    done: Done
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
    bench: Workbench, actor: Actor, paging: Paging, search: str, archived: bool
) -> Page[tuple[Project, Done]]:
    with bench.db.read() as tx:
        account_id = None if actor.is_administrator else actor.id
        found, total = projects.listed(tx, account_id, search, archived, paging.offset, paging.limit)
        done = {project.id: Done() for project in found}
        for project_id, _, *counts in overview.progress(tx, list(done)):
            done[project_id].count(*counts)
    return Page([(project, done[project.id]) for project in found], total, paging)


def dashboard(bench: Workbench, grant: Grant) -> Dashboard:
    with bench.db.read() as tx:
        project = tx.get(Project, grant.project.id) or grant.project
        people, cells = assignments.of_project(tx, project.id), sums_of(tx, project.id)
        done, own = _done(tx, project.id)
        entries = [
            (grant.name_of(person), system, sums)
            for person in people
            if not person.excluded_because
            for system, sums in sorted(cells[person.id].items())
        ]
        systems = sorted({system for _, system, _ in entries})
        return Dashboard(
            done,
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


def team_states(bench: Workbench, grant: Grant) -> list[tuple[Assignment, Done, str]]:
    """Each translator, with how far they are and their `TranslatorProgress.state`."""
    with bench.db.read() as tx:
        _, own = _done(tx, grant.project.id)
        people = assignments.of_project(tx, grant.project.id)
    return [(person, own[person.id], _state(person, own[person.id])) for person in people]


def untranslated(bench: Workbench, grant: Grant) -> tuple[int, int]:
    with bench.db.read() as tx:
        return overview.untranslated(tx, grant.project.id)


def _done(tx: Transaction, project_id: int) -> tuple[Done, dict[int, Done]]:
    """In the whole project, and by assignment."""
    done, own = Done(), defaultdict[int, Done](Done)
    for _, assignment_id, *counts in overview.progress(tx, [project_id]):
        done.count(*counts)
        own[assignment_id].count(*counts)
    return done, own


def _progress(grant: Grant, person: Assignment, done: Done, speed: float | None) -> TranslatorProgress:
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


def _state(person: Assignment, done: Done) -> str:
    if person.vacant:
        return "open place"
    if person.declined_at and not person.consented_at:
        return "declined"
    if done.units_confirmed and done.units_confirmed == done.units:
        return "finished"
    if person.token is None:
        return "no link"
    if person.consented_at is None:
        return "not begun"
    return "working" if now() - (person.last_seen_at or person.consented_at) < WORKING_WITHIN else "away"
