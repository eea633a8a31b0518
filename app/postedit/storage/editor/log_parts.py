"""A unit's log a part at a time, for one that is too long to load at once."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import Select, func, select

from postedit.core.log.events import Event
from postedit.storage.database import Transaction
from postedit.storage.joins import NOT_REFUSED
from postedit.storage.key_lists import among
from postedit.storage.models.log import EventRow, VisitRow

_FIELDS = [getattr(EventRow, name) for name in Event._fields]


def _visits(unit_id: int) -> Select[int]:
    return select(VisitRow.id).where(VisitRow.unit_id == unit_id, NOT_REFUSED)


def event_counts(tx: Transaction, unit_ids: Collection[int]) -> Counter[int]:
    own = select(func.count()).where(EventRow.visit_id == VisitRow.id).scalar_subquery()
    query = select(VisitRow.unit_id, own).where(VisitRow.unit_id.in_(unit_ids), NOT_REFUSED)
    counts = Counter[int]()
    for unit_id, count in tx.execute(query) if unit_ids else ():
        counts[unit_id] += count
    return counts


def length_ms(tx: Transaction, unit_id: int) -> int:
    """Of all its visits, one after another."""
    ends = select(func.max(EventRow.ms)).where(among(EventRow.visit_id, _visits(unit_id)))
    return sum(tx.scalars(ends.group_by(EventRow.visit_id)))


def has_visits(tx: Transaction, unit_id: int) -> tuple[bool, bool]:
    """Whether it has any, and whether one of them has events and logs the changes of the text."""
    has_events = select(EventRow.seq).where(EventRow.visit_id == VisitRow.id).exists()
    visits = tx.execute(_visits(unit_id).add_columns(VisitRow.imported, has_events)).all()
    return bool(visits), any(
        events and (not imported or imported.logs_edits) for _, imported, events in visits
    )


def after(tx: Transaction, unit_id: int, visit_id: int, seq: int, most: int) -> list[tuple[int, list[Event]]]:
    """The events that follow this one, by the ids of their visits."""
    found = []
    for own in tx.scalars(_visits(unit_id).where(VisitRow.id >= visit_id).order_by(VisitRow.id)).all():
        query = select(*_FIELDS).where(
            EventRow.visit_id == own, EventRow.seq > (seq if own == visit_id else -1)
        )
        if rows := tx.connection().execute(query.order_by(EventRow.seq).limit(most)).all():
            found.append((own, list(map(Event._make, rows))))
        if (most := most - len(rows)) == 0:
            break
    return found
