"""Visits that were open at the same time. Only an overtaken visit can overlap another, so they are few."""

from collections.abc import Collection, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import ColumnElement, TextClause, func, select

from postedit.core.log.events import is_an_aids
from postedit.core.log.intervals import Stretches, merged, overlap
from postedit.core.log.presence import time_elsewhere
from postedit.storage.database import Transaction
from postedit.storage.editor import event_rows
from postedit.storage.joins import NOT_REFUSED
from postedit.storage.models.log import OVERTAKEN, EventRow, Lease, VisitRow
from postedit.storage.models.work import UnitRow

_VISITS_AT_ONCE = 500
_LAST_MS = (
    select(EventRow.ms)
    .where(EventRow.visit_id == VisitRow.id)
    .order_by(EventRow.seq.desc())
    .limit(1)
    .scalar_subquery()
)


class VisitSpan(NamedTuple):
    """A visit from its opening to its last event, in milliseconds since 1970."""

    start: int
    visit_id: int
    end: int
    unit_id: int


def overlapping(tx: Transaction, assignment_id: int, visit_ids: Collection[int]) -> list[VisitSpan]:
    """The assignment's overtaken visits and all that overlap one, if any of `visit_ids` is among them."""
    own = Lease.assignment_id == assignment_id
    overtaken = merged((span.start, span.end) for span in _spans(tx, own, OVERTAKEN))

    def overlaps(span: VisitSpan) -> bool:
        return overlap([(span.start, span.end + 1)], overtaken) > 0

    if not (overtaken and any(map(overlaps, _spans(tx, VisitRow.id.in_(visit_ids))))):
        return []
    return sorted(filter(overlaps, _spans(tx, own)))


def elsewhere(tx: Transaction, unit_ids: Collection[int]) -> dict[int, dict[int, Stretches]]:
    """By unit and by a visit's place among those that count, the time that was spent in another browser."""
    lost = dict(found for spans in _overlaps_of(tx, unit_ids) for found in _lost(tx, spans))
    if not lost:
        return {}
    counted = select(VisitRow.unit_id, VisitRow.id).where(VisitRow.unit_id.in_(unit_ids), NOT_REFUSED)
    rows = tx.connection().execute(counted.order_by(VisitRow.unit_id, VisitRow.id))
    return {
        unit_id: {place: lost[visit_id] for place, (_, visit_id) in enumerate(own) if lost.get(visit_id)}
        for unit_id, own in groupby(rows, itemgetter(0))
    }


def with_overlapping(tx: Transaction, unit_ids: Collection[int]) -> list[int]:
    """These units, and those whose logs their times depend on."""
    return sorted({*unit_ids, *(span.unit_id for spans in _overlaps_of(tx, unit_ids) for span in spans)})


def _overlaps_of(tx: Transaction, unit_ids: Collection[int]) -> Iterator[list[VisitSpan]]:
    """For each of the units' assignments in which a tab was overtaken."""
    assignments = select(UnitRow.assignment_id).where(UnitRow.id.in_(unit_ids))
    taken_over = (
        select(Lease.assignment_id).join(VisitRow).where(Lease.assignment_id.in_(assignments), OVERTAKEN)
    )
    for assignment_id in tx.scalars(taken_over.distinct()).all():
        own = select(VisitRow.id).join(UnitRow)
        own = own.where(UnitRow.id.in_(unit_ids), UnitRow.assignment_id == assignment_id)
        yield overlapping(tx, assignment_id, tx.scalars(own).all())


def _lost(tx: Transaction, spans: list[VisitSpan]) -> Iterator[tuple[int, Stretches]]:
    events = {}
    for start in range(0, len(spans), _VISITS_AT_ONCE):
        some = [span.visit_id for span in spans[start : start + _VISITS_AT_ONCE]]
        events.update(event_rows.of_visits(tx, select(VisitRow.id).where(VisitRow.id.in_(some))))
    own = [span for span in spans if span.visit_id in events and not is_an_aids(events[span.visit_id])]
    stretches = time_elsewhere([(span.start, events[span.visit_id]) for span in own])
    return zip((span.visit_id for span in own), stretches, strict=True)


def _spans(tx: Transaction, *conditions: ColumnElement[bool] | TextClause) -> list[VisitSpan]:
    query = select(VisitRow.opened_at, VisitRow.id, func.coalesce(_LAST_MS, 0), VisitRow.unit_id).join(Lease)
    spans = []
    for opened_at, visit_id, last_ms, unit_id in tx.connection().execute(
        query.where(*conditions, NOT_REFUSED)
    ):
        if opened_at is not None:
            start = round(opened_at.timestamp() * 1000)
            spans.append(VisitSpan(start, visit_id, start + last_ms, unit_id))
    return spans
