"""One unit's log, for a manager or researcher to watch. A long log comes in parts, and a job looks into it."""

from dataclasses import dataclass

from postedit.core.errors import NotFoundError
from postedit.core.log.effort import unit_effort
from postedit.core.log.events import Event
from postedit.core.log.recording import Gaps, gaps_of
from postedit.core.projects.units import Unit
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.storage.database import Transaction
from postedit.storage.editor import log_parts, logs
from postedit.storage.models.jobs import Job
from postedit.storage.models.work import Assignment, UnitRow

JOB = "replay"
EVENTS_A_PART = 5000


@dataclass(frozen=True, slots=True)
class Part:
    visits: list[tuple[int, list[Event]]]
    """Each visit's id, with its events in this part."""
    is_last: bool


@dataclass(frozen=True, slots=True)
class Recording:
    source: str
    mt: str
    source_lang: str
    target_lang: str
    length_ms: int
    first: Part


@dataclass(frozen=True, slots=True)
class Findings:
    """What only the whole log shows."""

    gaps: Gaps
    fault: str
    """Why the log does not prove the text, so that playing it may show what nobody typed."""
    saved_text: str


@dataclass(frozen=True, slots=True)
class Playback:
    translator: str
    """A pseudonym where the grant asks for one."""
    unit: Unit
    """Without its visits."""
    has_visits: bool
    recording: Recording | None
    """None where there is no log of changes to play."""


def playback(app: AppContext, grant: Grant, unit_id: int) -> Playback:
    with app.db.read() as tx:
        row = _own(tx, grant, unit_id)
        unit = logs.as_unit(tx.connection().execute(logs.unit_query().where(UnitRow.id == unit_id)).one())
        has_visits, is_playable = log_parts.has_visits(tx, unit_id)
        recording = None
        if is_playable:
            length, first = log_parts.length_ms(tx, unit_id), _part(tx, unit_id, 0, -1)
            languages = unit.source_lang, unit.target_lang
            recording = Recording(unit.source or "", unit.mt or "", *languages, length, first)
        return Playback(grant.name_of(tx.get_one(Assignment, row.assignment_id)), unit, has_visits, recording)


def part_after(app: AppContext, grant: Grant, unit_id: int, visit_id: int, seq: int) -> Part:
    with app.db.read() as tx:
        return _part(tx, _own(tx, grant, unit_id).id, visit_id, seq)


def findings(app: AppContext, grant: Grant, unit_id: int) -> Findings:
    with app.db.read() as tx:
        [(_, unit)] = logs.load_units(tx, [_own(tx, grant, unit_id).id])
    effort = unit_effort(unit, grant.project.options)
    return Findings(
        gaps_of(unit, grant.project.options), effort.fault if effort else "", unit.post_edit or ""
    )


def start_finding(app: AppContext, grant: Grant, unit_id: int) -> Job:
    with app.db.read() as tx:
        revision = _own(tx, grant, unit_id).revision
        state = unit_id, revision, log_parts.event_counts(tx, [unit_id])[unit_id], grant.project.signature
    return lifecycle.start_once(app, grant, JOB, "Finding the pauses in a long log", state)


def _part(tx: Transaction, unit_id: int, visit_id: int, seq: int) -> Part:
    visits = log_parts.after(tx, unit_id, visit_id, seq, EVENTS_A_PART)
    return Part(visits, sum(len(events) for _, events in visits) < EVENTS_A_PART)


def _own(tx: Transaction, grant: Grant, unit_id: int) -> UnitRow:
    row = tx.get(UnitRow, unit_id)
    if row is None or row.project_id != grant.project.id:
        raise NotFoundError("this project has no such unit")
    return row
