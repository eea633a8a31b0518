"""Keeping and listing the issues that were found, and the decisions about them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, and_, delete, func, select, update

from postedit.core.clock import now
from postedit.core.projects.flags import QA_ISSUE
from postedit.core.qa.decisions import IGNORE, MANAGER, REOPEN, TRANSLATOR, Decision, key_of
from postedit.core.qa.declaration import Issue
from postedit.storage.database import Transaction, by_indexes, insert_many, upsert
from postedit.storage.joins import segment_of
from postedit.storage.key_lists import among
from postedit.storage.models.log import EventRow, VisitRow
from postedit.storage.models.measures import FlagRow
from postedit.storage.models.projects import SegmentRow
from postedit.storage.models.qa import CheckedUnit, DecisionRow, IssueRow
from postedit.storage.models.work import UnitRow

Decisions = dict[tuple[int, str], Decision]
"""By unit id and the issue's key."""

_CLOCKS_DIFFER_BY = timedelta(seconds=5)


class Checked(NamedTuple):
    unit_id: int
    revision: int
    practice: bool
    final_text: str | None
    issues: Sequence[Issue]


@dataclass(frozen=True, slots=True)
class IssueFilter:
    check: str = ""
    assignment_id: int | None = None
    ignored: bool | None = False
    """None for both."""


def decisions(tx: Transaction, unit_ids: Collection[int]) -> Decisions:
    """A manager's decision stands over a translator's."""
    rows = tx.scalars(select(DecisionRow).where(DecisionRow.unit_id.in_(unit_ids))).all()
    found = {(row.unit_id, row.key): Decision(row.ignored, row.decided_by) for row in rows}
    visits = select(VisitRow.id).where(VisitRow.unit_id.in_(unit_ids)).correlate(None)
    logged = (
        select(VisitRow.unit_id, EventRow.kind, EventRow.name, EventRow.text)
        .join(EventRow, EventRow.visit_id == VisitRow.id)
        .where(among(EventRow.visit_id, visits), EventRow.kind.in_((IGNORE, REOPEN)))
    )
    with by_indexes(tx):
        events = tx.execute(logged.order_by(EventRow.visit_id, EventRow.seq)).all()
    for unit_id, kind, check, message in events:
        found[unit_id, key_of(Issue(check, message))] = Decision(kind == IGNORE, TRANSLATOR)
    return found | {
        (row.unit_id, row.key): Decision(row.ignored, MANAGER) for row in rows if row.decided_by == MANAGER
    }


def keep_decisions(tx: Transaction, decided: Decisions) -> None:
    rows = [
        {"unit_id": unit_id, "key": key, "decided_by": one.by, "ignored": one.ignored}
        for (unit_id, key), one in decided.items()
    ]
    if rows:
        insert = upsert(tx, DecisionRow)
        keys = ["unit_id", "key", "decided_by"]
        tx.execute(
            insert.on_conflict_do_update(index_elements=keys, set_={"ignored": insert.excluded.ignored}), rows
        )


def decide(tx: Transaction, project_id: int, unit_id: int, key: str, ignored: bool) -> bool:
    """For a manager. False where the project has no such issue. The unit must then be checked again."""
    _lock(tx, [unit_id])
    issue = tx.get(IssueRow, (unit_id, key))
    if issue is None or issue.project_id != project_id:
        return False
    keep_decisions(tx, {(unit_id, key): Decision(ignored, MANAGER)})
    tx.execute(update(CheckedUnit).where(CheckedUnit.unit_id == unit_id).values(signature=""))
    return True


def store(
    tx: Transaction, project_id: int, signature: str, read_at: datetime, results: Sequence[Checked]
) -> None:
    """With the flag of each unit that has open issues. Passes over units that are gone, or were read later."""
    unit_ids = _lock(tx, [one.unit_id for one in results])
    # A time in the future comes from a clock that has since been set back.
    later = and_(CheckedUnit.read_at > read_at, CheckedUnit.read_at < now() + _CLOCKS_DIFFER_BY)
    unit_ids -= set(tx.scalars(select(CheckedUnit.unit_id).where(CheckedUnit.unit_id.in_(unit_ids), later)))
    results = [one for one in results if one.unit_id in unit_ids]
    decided = decisions(tx, [one.unit_id for one in results if one.issues])
    keep_decisions(tx, decided)
    for model in (CheckedUnit, IssueRow):
        tx.connection().execute(delete(model).where(model.unit_id.in_(unit_ids)))
    tx.connection().execute(delete(FlagRow).where(FlagRow.unit_id.in_(unit_ids), FlagRow.kind == QA_ISSUE))
    stamps, issues, flags = [], [], []
    stamp: Mapping[str, Any] = {"signature": signature, "read_at": read_at}
    for one in results:
        stamps.append(
            {"unit_id": one.unit_id, "revision": one.revision, "final_text": one.final_text, **stamp}
        )
        unit, still_open = {"unit_id": one.unit_id, "project_id": project_id}, []
        for number, issue in enumerate(one.issues):
            ignored, by = decided.get((one.unit_id, key := key_of(issue)), Decision())
            found = {"key": key, "number": number, "check_id": issue.check, "message": issue.message}
            issues.append({**unit, **found, "ignored": ignored, "decided_by": by})
            if not ignored:
                still_open.append(issue.message)
        if still_open and not one.practice:
            flags.append({**unit, "kind": QA_ISSUE, "message": " ".join(still_open)})
    insert_many(tx, CheckedUnit, stamps)
    insert_many(tx, IssueRow, issues)
    insert_many(tx, FlagRow, flags)


def counts(tx: Transaction, project_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """The check, whether ignored, and the number of issues."""
    groups = (IssueRow.check_id, IssueRow.ignored)
    query = select(*groups, func.count()).join(UnitRow).where(_in_project(project_id))
    return tx.execute(query.group_by(*groups)).all()


def find(
    tx: Transaction, project_id: int, wanted: IssueFilter, offset: int, limit: int | None
) -> tuple[Sequence[Row[*tuple[Any, ...]]], int]:
    """In the order of the segments, with their total."""
    query = _issues().where(_in_project(project_id))
    if wanted.check:
        query = query.where(IssueRow.check_id == wanted.check)
    if wanted.assignment_id is not None:
        query = query.where(UnitRow.assignment_id == wanted.assignment_id)
    if wanted.ignored is not None:
        query = query.where(IssueRow.ignored == wanted.ignored)
    total = tx.scalar(select(func.count()).select_from(query.subquery())) or 0
    query = query.order_by(UnitRow.segment_number, UnitRow.id, IssueRow.number)
    return tx.execute(query.offset(offset).limit(limit)).all(), total


def of_assignment(tx: Transaction, assignment_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """Those in the translator's own texts, and not in what others have made of them."""
    own = CheckedUnit.final_text.is_(None) | (CheckedUnit.final_text == UnitRow.text)
    query = _issues().where(UnitRow.assignment_id == assignment_id, own)
    return tx.execute(query.order_by(UnitRow.position, IssueRow.number)).all()


def _in_project(project_id: int) -> ColumnElement[bool]:
    return and_(IssueRow.project_id == project_id, ~UnitRow.practice)


def _issues() -> Select[*tuple[Any, ...]]:
    return (
        select(
            *IssueRow.__table__.columns,
            UnitRow.assignment_id,
            UnitRow.position,
            UnitRow.interface,
            SegmentRow.document,
            SegmentRow.segment_id,
            SegmentRow.source,
            func.coalesce(CheckedUnit.final_text, UnitRow.text).label("text"),
        )
        .select_from(IssueRow)
        .join(UnitRow, UnitRow.id == IssueRow.unit_id)
        .join(CheckedUnit, CheckedUnit.unit_id == IssueRow.unit_id)
        .join(SegmentRow, segment_of(UnitRow))
    )


def _lock(tx: Transaction, unit_ids: Collection[int]) -> set[int]:
    query = select(UnitRow.id).where(UnitRow.id.in_(unit_ids)).order_by(UnitRow.id)
    return set(tx.scalars(query.with_for_update(key_share=True)))
