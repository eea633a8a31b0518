"""Opening an assignment in the editor: the lease, the place to go on from, the units and the questionnaires."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from postedit.core.clock import now
from postedit.core.errors import ConflictError, ForbiddenError, InputError, UnavailableError
from postedit.core.log.events import close_of, only_asks
from postedit.core.log.timing import unit_timings
from postedit.core.projects.modes import Traits
from postedit.core.projects.questions import ABOUT_THE_MT, Question
from postedit.core.projects.task import Visibility
from postedit.core.projects.units import Unit
from postedit.core.review.scorecards import Scorecard
from postedit.services.app_context import AppContext
from postedit.services.editor.links import Link, follow, follow_to_work, progress_of, wait_for_changes
from postedit.services.editor.unit_views import UnitView, views_of
from postedit.services.studies.completion import is_shut_out
from postedit.services.studies.interfaces import lacking
from postedit.storage.database import Transaction
from postedit.storage.editor import editing, ingest, logs
from postedit.storage.models.base import storable
from postedit.storage.models.log import Lease, VisitRow
from postedit.storage.projects import merging

SILENT_FOR = timedelta(seconds=90)
"""After this a tab is taken for dead. Browsers wake the timers of a hidden tab only once a minute."""
PAGE = 500
LONGEST_ANSWER = 10_000
_BEFORE, _AFTER = 20, 40


@dataclass(frozen=True, slots=True)
class LeaseRequest:
    agree: str = ""
    """The digest of the terms that the translator has just agreed to."""
    previous: str = ""
    """The lease of this browser's page that is gone."""
    take_over: bool = False


@dataclass(frozen=True, slots=True)
class ReviewRules:
    traits: Traits
    scorecard: Scorecard


@dataclass(frozen=True, slots=True)
class EditorSettings:
    source_lang: str
    target_lang: str
    idle_ms: int
    unopened: Visibility
    finished: Visibility
    allow_revisit: bool
    allow_skip: bool
    show_source: bool
    rate_first: bool
    production_aids: bool
    spellcheck: bool
    features: Sequence[str]
    questions: Sequence[Question]
    questions_from_scratch: Sequence[Question]
    questionnaire_before: Sequence[Question]
    """Those still to be asked, like the next."""
    questionnaire_after: Sequence[Question]
    review: ReviewRules | None


@dataclass(frozen=True, slots=True)
class EditorSession:
    lease: str
    now: float
    rules: EditorSettings
    total: int
    done: int
    units: list[UnitView]
    """Those around `position`."""
    more_before: bool
    more_after: bool
    position: int | None
    opening: str
    """How the log is to name the opening of the unit at `position`; or `idle`, to ask about `idle` alone."""
    idle: Sequence[tuple[int, int]]
    """The stretches without input in that unit's earlier visits that the translator is yet to be asked about."""


@dataclass(frozen=True, slots=True)
class UnitPage:
    units: list[UnitView]
    more: bool


def take_lease(app: AppContext, token: str, claim: LeaseRequest, browser: str) -> EditorSession | None:
    """None where a live tab holds the lock and the claim does not overrule it."""
    wait_for_changes(app, token)
    with app.db.write() as tx:
        link = _follow_to_change(tx, token)
        assignment = link.assignment
        if not assignment.consented_at and merging.changes_units_of(tx, assignment):
            # The change was decided a moment ago, and may renumber the units of someone who has not begun.
            raise UnavailableError("your segments are being prepared; try again in a moment")
        if lacking(tx, link.project, link.tasks):
            raise ConflictError(
                "this project is not ready yet; tell your project manager, and try again later"
            )
        if is_shut_out(tx, link.project, assignment):
            raise ConflictError("you have finished this task, and it can no longer be changed")
        _record_consent(link, claim.agree)
        holder = tx.get(Lease, assignment.lease_id) if assignment.lease_id else None
        heard = assignment.last_seen_at and now() - assignment.last_seen_at < SILENT_FOR
        if holder and heard and not holder.released and holder.key != claim.previous and not claim.take_over:
            return None
        lease = Lease(assignment_id=assignment.id, browser=browser[:300])
        tx.add(lease)
        tx.flush()
        assignment.lease_id, assignment.last_seen_at = lease.id, now()
    with app.db.read() as tx:
        position, opening, idle = _place_to_go_on(tx, link)
        if holder and holder.cut_at:
            position, opening, idle = holder.cut_at, "", []
        centre = position or 2**62
        before = editing.units_before(tx, assignment, centre, _BEFORE)
        after = editing.units_after(tx, assignment, centre - 1, _AFTER)
        progress = progress_of(tx, link)
        units = views_of(tx, link, [*before, *after])
    return EditorSession(
        lease.key,
        now().timestamp() * 1000,
        _rules(link),
        progress.total,
        progress.done,
        units,
        len(before) == _BEFORE,
        len(after) == _AFTER,
        position,
        opening,
        idle,
    )


def units(app: AppContext, token: str, after: int, before: int | None) -> UnitPage:
    """The units next after a position or, where `before` is given, next before that one."""
    wait_for_changes(app, token)
    with app.db.read() as tx:
        link = follow_to_work(tx, token)
        if before is None:
            rows = editing.units_after(tx, link.assignment, after, PAGE)
        else:
            rows = editing.units_before(tx, link.assignment, before, PAGE)
        return UnitPage(views_of(tx, link, rows), len(rows) == PAGE)


def overtaken(app: AppContext, token: str) -> list[UnitView]:
    with app.db.read() as tx:
        link = follow_to_work(tx, token)
        return views_of(tx, link, editing.overtaken_units(tx, link.assignment))


def answer_questionnaire(app: AppContext, token: str, answers: Mapping[str, str]) -> None:
    """An empty answer says that an optional question was seen and passed over."""
    with app.db.write() as tx:
        follow_to_work(tx, token)
        link = _follow_to_change(tx, token)
        task = link.task
        asked = {question.id: question for question in task.questionnaire_before + task.questionnaire_after}
        for name, value in answers.items():
            if name not in asked or not _fits(asked[name], value):
                raise InputError(f"that is not a valid answer to the question {name[:40]!r}")
        link.assignment.answers = {**link.assignment.answers, **{k: storable(v) for k, v in answers.items()}}


def unanswered_questions(link: Link, questionnaire: Sequence[Question]) -> list[Question]:
    return [question for question in questionnaire if question.id not in link.assignment.answers]


def _follow_to_change(tx: Transaction, token: str) -> Link:
    link = follow(tx, token)
    link.require_open()
    tx.refresh(link.assignment, with_for_update={"key_share": True})
    return link


def _record_consent(link: Link, digest: str) -> None:
    if link.has_agreed:
        return
    if not digest:
        raise ForbiddenError("first read what is recorded, and agree to it")
    if digest != link.terms_digest:
        raise ConflictError("the terms have just been changed; reload the page to read them")
    link.assignment.earlier_consents = link.assignment.consents
    link.assignment.consented_at, link.assignment.consent_text = now(), link.terms


def _fits(question: Question, value: str) -> bool:
    choices = {choice.value for choice in question.choices}
    if not value:
        return not question.required
    match question.kind:
        case "one":
            return value in choices
        case "many":
            return choices.issuperset(value.split("|"))
        case "slider":
            return value in map(str, range(101))
        case "text":
            return len(value) <= LONGEST_ANSWER


def _place_to_go_on(tx: Transaction, link: Link) -> tuple[int | None, str, list[tuple[int, int]]]:
    """The `position`, `opening` and `idle` of a session."""
    assignment, after = link.assignment, 0
    latest = ingest.latest_visits(tx, [assignment.id]).get(assignment.id)
    if latest is not None:
        visit = tx.get_one(VisitRow, latest)
        ((row, unit),) = logs.load_units(tx, [visit.unit_id])
        if visit.standing != "refused" and not unit.reassigned:
            idle = [gap for timing in unit_timings(unit, link.project.options) for gap in timing.unexplained]
            if (opening := _interrupted(link, unit)) or idle:
                return row.position, opening or "idle", idle
        after = row.position
    return editing.next_pending(tx, assignment, after) or editing.next_pending(tx, assignment, 0), "", []


def _interrupted(link: Link, unit: Unit) -> str:
    """How to take up a unit's last visit, if it was cut short."""
    events = unit.visits[-1].events
    confirmed = unit.status == "confirmed"
    if not (close_of(events) or only_asks(events)):
        return "resume" if link.task.allow_revisit or not confirmed else ""
    brackets = [event.name for event in events if event.kind == "questions"]
    return "questions" if confirmed and brackets[-1:] == ["start"] else ""


def _rules(link: Link) -> EditorSettings:
    project, task = link.project, link.task
    return EditorSettings(
        project.source_lang,
        project.target_lang,
        round(project.options.idle_minutes * 60_000),
        task.unopened,
        task.finished,
        task.allow_revisit,
        task.allow_skip,
        task.show_source,
        task.rate_first,
        task.production_aids,
        task.spellcheck,
        link.features,
        task.questions,
        [question for question in task.questions if question.id not in ABOUT_THE_MT],
        unanswered_questions(link, task.questionnaire_before),
        unanswered_questions(link, task.questionnaire_after),
        ReviewRules(project.design.traits, project.review.scorecard) if project.review else None,
    )
