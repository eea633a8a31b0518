"""Storing what editors send. A batch may come twice, late or out of order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from postedit.core.clock import now
from postedit.core.errors import InputError, NotFoundError, PosteditError
from postedit.core.log.batches import Batch, SentEvent
from postedit.core.log.unit_state import STATE_EVENT_KINDS, unit_state
from postedit.core.projects.interfaces import with_interface
from postedit.core.projects.modes import MODES
from postedit.services.app_context import AppContext
from postedit.services.editor.pace import USUAL_MS, scattered
from postedit.storage.database import Transaction
from postedit.storage.editor import cuts, editing, event_rows, ingest, overlaps
from postedit.storage.editor.ingest import LeaseState, Place, TargetUnit
from postedit.storage.models.log import visit_id
from postedit.storage.models.projects import Project
from postedit.storage.models.work import UnitRow
from postedit.storage.projects import assignments

_WORTH_MEASURING = frozenset({"close", "answer", "annotation", "questions", "idle"})


@dataclass(frozen=True, slots=True)
class IncomingBatch:
    token: str
    batch: Batch


@dataclass(frozen=True, slots=True)
class Receipt:
    """The batch is on disk. The rest tells its tab whether to go on."""

    holder: bool
    closed: bool
    reassigned: bool
    """It held work on a unit that has been given to someone else."""
    late: int
    now: float
    pace_ms: int
    """How long it should gather events for its next batch."""


def store(
    app: AppContext,
    deliveries: Sequence[IncomingBatch],
    pace_ms: int = USUAL_MS,
    *,
    behind: bool = False,
    patient: bool = True,
) -> list[Receipt | PosteditError]:
    """One transaction for all. A batch that cannot be placed gets its error, and holds up no other.

    Unless it is `patient`, an assignment that another transaction has locked counts as not found.
    """
    outcomes: list[Receipt | PosteditError] = []
    with app.db.write(urgent=True, behind=behind) as tx:
        group = BatchGroup(tx, [delivery.batch for delivery in deliveries], pace_ms, patient=patient)
        for delivery in deliveries:
            hold = group.holds.get(delivery.batch.lease)
            if hold is None or hold.token != delivery.token:
                outcomes.append(NotFoundError("this link is not valid, or has been revoked"))
                continue
            try:
                outcomes.append(group.add(hold, delivery.batch))
            except InputError as error:
                outcomes.append(error)
            if hold.holder_id == hold.lease_id:
                group.seen.add(hold.assignment_id)
        group.write()
    if group.worth_measuring:
        app.queue.wake_measuring()
    return outcomes


@dataclass(slots=True)
class _PendingUnits:
    """What has to be worked out again in one assignment."""

    project_id: int
    first_visit: dict[int, int] = field(default_factory=dict)
    """For each unit, the earliest visit that has a new milestone."""


class BatchGroup:
    """Gathers the batches of one transaction, so that each kind of change takes one statement."""

    def __init__(
        self, tx: Transaction, batches: Sequence[Batch], pace_ms: int = USUAL_MS, *, patient: bool = True
    ) -> None:
        self.tx, self.at, self.pace_ms = tx, now(), pace_ms
        self.holds = ingest.lease_states(tx, {batch.lease for batch in batches}, patient=patient)
        named = list(self._named(batches))
        self.targets = ingest.units_of_visits(tx, {visit for visit, _ in named})
        self.placed = ingest.units_at(tx, {place for visit, place in named if visit not in self.targets})
        self.new_visits: list[dict[str, Any]] = []
        self.events: list[tuple[int, Sequence[SentEvent]]] = []
        self.pending: dict[int, _PendingUnits] = {}
        self.revised: set[int] = set()
        self.typed: set[int] = set()
        self.closed: set[int] = set()
        self.overtaken: set[int] = set()
        self.told_of_late_work: set[int] = set()
        self.may_overlap: dict[int, set[int]] = {}
        self.released: set[int] = set()
        self.seen: set[int] = set()
        self.worth_measuring = False

    def add(self, hold: LeaseState, batch: Batch) -> Receipt:
        placed = self._place(hold, batch)
        holder, reassigned = hold.holder_id == hold.lease_id, False
        for sent in batch.visits:
            visit = visit_id(hold.lease_id, sent.number)
            if not sent.events:
                continue
            if not holder:
                # A reload sends its last events twice, and the copy that comes second is no late work.
                if ingest.has_events(self.tx, visit, [event[0] for event in sent.events]):
                    continue
                if hold.holder_id is not None:
                    self.overtaken.add(visit)
                    self.told_of_late_work.add(hold.holder_id)
            new = visit not in self.targets
            if new:
                self.targets[visit] = placed[sent.position]
                self._open(hold, visit, sent.opened_at)
            target = self.targets[visit]
            kinds = {event[2] for event in sent.events}
            if new or not holder or kinds & STATE_EVENT_KINDS:
                first = self.pending.setdefault(
                    hold.assignment_id, _PendingUnits(hold.project_id)
                ).first_visit
                first[target.unit_id] = min(visit, first.get(target.unit_id, visit))
                self.revised.add(target.unit_id)
            if not holder or hold.change_count:
                self.may_overlap.setdefault(hold.assignment_id, set()).add(visit)
            if "close" in kinds:
                self.closed.add(visit)
            self.events.append((visit, sent.events))
            self.typed.add(target.unit_id)
            self.worth_measuring |= bool(kinds & _WORTH_MEASURING) or not holder
            reassigned |= target.reassigned
        if batch.release:
            self.released.add(hold.lease_id)
        closed = hold.project_status != "open"
        return Receipt(
            holder, closed, reassigned, hold.change_count, self.at.timestamp() * 1000, scattered(self.pace_ms)
        )

    def write(self) -> None:
        tx = self.tx
        ingest.add_visits(tx, self.new_visits)
        event_rows.add(tx, self.events)
        ingest.mark_closed(tx, self.closed)
        ingest.set_standing(tx, self.overtaken, "overtaken")
        # Input in one browser takes time from the visits that were open in another.
        for assignment_id, visits in self.may_overlap.items():
            self.revised.update(span.unit_id for span in overlaps.overlapping(tx, assignment_id, visits))
        latest = ingest.latest_visits(tx, self.pending.keys())
        unsettled = self._unsettled(latest)
        ingest.lock_units(tx, self.revised | self.typed | unsettled)
        if unsettled:
            self._settle(unsettled, latest)
        ingest.revise(tx, self.revised, self.typed)
        ingest.count_late_batch(tx, self.told_of_late_work)
        ingest.release(tx, self.released)
        ingest.note_seen(tx, self.seen, self.at)

    def _named(self, batches: Sequence[Batch]) -> Iterator[tuple[int, Place]]:
        """Each visit's id, and the place that its tab gives for it."""
        for batch in batches:
            if hold := self.holds.get(batch.lease):
                for visit in batch.visits:
                    yield visit_id(hold.lease_id, visit.number), (hold.assignment_id, visit.position)

    def _place(self, hold: LeaseState, batch: Batch) -> dict[int, TargetUnit]:
        """The units of the visits that the batch is the first to speak of, by position."""
        positions = {
            v.position for v in batch.visits if visit_id(hold.lease_id, v.number) not in self.targets
        }
        own, present, found = hold.assignment_id, {at: at for at in positions}, self.placed
        if hold.holder_id != hold.lease_id:
            present = cuts.present_positions(self.tx, own, hold.lease_id, positions)
            found = ingest.units_at(self.tx, [(own, at) for at in present.values()])
        placed = {named: found[own, at] for named, at in present.items() if (own, at) in found}
        if missing := positions - placed.keys():
            raise InputError(f"the assignment has no segment {min(missing)}")
        return placed

    def _open(self, hold: LeaseState, visit: int, opened_at_ms: float) -> None:
        # Whatever the browser's clock says, the visit began during its lease and before it was heard of.
        seconds = min(self.at.timestamp(), max(hold.started_at.timestamp(), opened_at_ms / 1000))
        self.new_visits.append(
            {
                "id": visit,
                "lease_id": hold.lease_id,
                "unit_id": self.targets[visit].unit_id,
                "opened_at": datetime.fromtimestamp(seconds, UTC),
            }
        )

    def _unsettled(self, latest: Mapping[int, int]) -> set[int]:
        """The units with new milestones, and those that were open or may now be."""
        targets = self.targets | ingest.units_of_visits(self.tx, latest.values() - self.targets.keys())
        unit_ids = {targets[visit].unit_id for visit in latest.values()}
        unit_ids.update(unit_id for pending in self.pending.values() for unit_id in pending.first_visit)
        project_ids = {pending.project_id for pending in self.pending.values()}
        return unit_ids.union(ingest.open_units(self.tx, project_ids, self.pending.keys()))

    def _settle(self, unit_ids: set[int], latest: Mapping[int, int]) -> None:
        tx = self.tx
        judge_from = {unit: visit for t in self.pending.values() for unit, visit in t.first_visit.items()}
        projects = ingest.projects(tx, {pending.project_id for pending in self.pending.values()})
        visits = ingest.milestones(tx, unit_ids)
        refused: set[int] = set()
        with_late_work: set[int] = set()
        for unit in ingest.unit_rows(tx, unit_ids):
            if unit.erased_log:
                continue  # Its state came from visits that are gone, and pay rests on it.
            project = projects[unit.project_id]
            state = unit_state(
                visits.get(unit.id, ()),
                with_interface(project.task, project.design.interfaces, unit.interface),
                mode=unit.mode,
                locked=unit.status == "locked",
                latest_visit=latest.get(unit.assignment_id),
                judge_from=judge_from.get(unit.id, 2**63),
            )
            if unit.status != state.status:
                self.revised.add(unit.id)
                if unit.reassigned and state.status == "confirmed":
                    with_late_work.add(unit.project_id)
            unit.status, unit.text, unit.answers = state.status, state.text, state.answers or None
            unit.annotations = state.annotations
            refused |= state.refused
            self._take_chosen_draft(project, unit, state.answers.get("draft"))
        ingest.save_units(tx)
        ingest.set_standing(tx, refused, "refused")
        for project_id in with_late_work:
            assignments.prefer_late_work(tx, project_id)

    def _take_chosen_draft(self, project: Project, unit: UnitRow, number: str | None) -> None:
        if number and project.task.offer_all_drafts and MODES[unit.mode].post_edits:
            offered = editing.offered_drafts(self.tx, project, [(unit.id, unit.segment_number)])[unit.id]
            unit.system = {str(n): system for n, system in enumerate(offered, 1)}.get(number, unit.system)
