"""Stored units with their logs, as the core's types."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, delete, exists, select

from postedit.core.log.events import Visit
from postedit.core.log.intervals import Stretches
from postedit.core.log.revisits import latest_text
from postedit.core.projects.units import Unit
from postedit.storage.database import Transaction
from postedit.storage.editor import event_rows, overlaps
from postedit.storage.joins import NOT_REFUSED, same_draft, segment_of
from postedit.storage.models.log import EventRow, ImportedVisit, Lease, VisitRow
from postedit.storage.models.projects import DraftRow, Project, SegmentDetails, SegmentRow
from postedit.storage.models.work import Assignment, UnitRow

WORKED_ON = exists().where(VisitRow.unit_id == UnitRow.id) | UnitRow.erased_log.is_not(None)

STILL_THEIRS = ~UnitRow.reassigned | (UnitRow.status == "confirmed")
"""Work that arrives after a unit was handed on stays its author's."""
_NO_DETAILS = SegmentDetails()
_OUR_OWN = ImportedVisit()


def unit_query() -> Select[*tuple[Any, ...]]:
    """Units with their segment, draft and translator, in the rows that `as_unit` takes."""
    return (
        select(
            *UnitRow.__table__.columns,
            SegmentRow.document,
            SegmentRow.segment_id,
            SegmentRow.source,
            SegmentRow.details,
            DraftRow.text.label("mt"),
            DraftRow.labels.label("draft_labels"),
            DraftRow.origin.label("draft_origin"),
            DraftRow.match_rate,
            Assignment.translator,
            Project.name.label("project_name"),
            Project.source_lang,
            Project.target_lang,
            Project.review,
        )
        .select_from(UnitRow)
        .join(Assignment, Assignment.id == UnitRow.assignment_id)
        .join(Project, Project.id == UnitRow.project_id)
        .join(SegmentRow, segment_of(UnitRow))
        .outerjoin(DraftRow, same_draft(DraftRow, UnitRow))
    )


def as_unit(
    row: Row[*tuple[Any, ...]], visits: Sequence[Visit] = (), elsewhere: Mapping[int, Stretches] | None = None
) -> Unit:
    fields = row._mapping
    details, imported, text = fields["details"] or _NO_DETAILS, fields["imported"], fields["text"]
    # A confirmed text stands until the next close, whatever is being typed in a later visit.
    if visits and not imported and fields["status"] != "confirmed":
        latest = latest_text([visit.events for visit in visits])
        text = text if latest is None else latest
    languages = imported or row
    return Unit(
        document=fields["document"],
        segment_id=fields["segment_id"],
        translator=fields["translator"],
        system=fields["system"],
        mode=fields["mode"],
        position=imported.position if imported else fields["position"],
        status=fields["status"],
        source=fields["source"],
        mt=fields["mt"],
        post_edit=text,
        references=details.references,
        labels=imported.labels if imported else {**details.labels, **(fields["draft_labels"] or {})},
        source_lang=languages.source_lang or row.source_lang,
        target_lang=languages.target_lang or row.target_lang,
        answers=fields["answers"] or {},
        visits=visits,
        elsewhere=elsewhere or {},
        reassigned=fields["reassigned"],
        annotations=fields["annotations"],
        withdrawn=fields["withdrawn"] or (),
        scorecard=fields["review"] and fields["review"].scorecard,
        draft_origin=fields["draft_origin"] or "engine",
        match_rate=fields["match_rate"],
        interface=fields["interface"],
    )


def load_visits(tx: Transaction, unit_ids: Sequence[int], *, refused: bool = False) -> dict[int, list[Visit]]:
    """Each unit's visits in the order of opening; the refused ones only on request."""
    wanted = [VisitRow.unit_id.in_(unit_ids), *([] if refused else [NOT_REFUSED])]
    events = event_rows.of_visits(tx, select(VisitRow.id).where(*wanted))
    visits: dict[int, list[Visit]] = {}
    for visit_id, unit_id, opened_at, imported, browser in tx.connection().execute(
        select(VisitRow.id, VisitRow.unit_id, VisitRow.opened_at, VisitRow.imported, Lease.browser)
        .join(Lease, Lease.id == VisitRow.lease_id)
        .where(*wanted)
        .order_by(VisitRow.id)
    ):
        origin = imported or _OUR_OWN
        visits.setdefault(unit_id, []).append(
            Visit(
                events.get(visit_id, []),
                opened_at,
                origin.browser or browser,
                origin.tool,
                origin.recorded,
                logs_keys=origin.logs_keys,
                logs_edits=origin.logs_edits,
                logs_mouse=origin.logs_mouse,
            )
        )
    return visits


def load_units(tx: Transaction, unit_ids: Sequence[int]) -> list[tuple[Row[*tuple[Any, ...]], Unit]]:
    """Each unit beside its row, in the order of assignment and position."""
    visits, elsewhere = load_visits(tx, unit_ids), overlaps.elsewhere(tx, unit_ids)
    query = unit_query().where(UnitRow.id.in_(unit_ids)).order_by(Assignment.number, UnitRow.position)
    return [
        (row, as_unit(row, visits.get(row.id, ()), elsewhere.get(row.id)))
        for row in tx.connection().execute(query)
    ]


def stream_units(
    tx: Transaction, project_id: int, assignment_id: int | None = None
) -> Iterator[tuple[Row[*tuple[Any, ...]], Unit]]:
    """All of a project's units, or of one assignment's, with few logs in memory at a time."""
    query = select(UnitRow.id).join(Assignment).where(Assignment.project_id == project_id)
    if assignment_id is not None:
        query = query.where(Assignment.id == assignment_id)
    unit_ids = tx.scalars(query.order_by(Assignment.number, UnitRow.position)).all()
    for start in range(0, len(unit_ids), 100):
        yield from load_units(tx, unit_ids[start : start + 100])


def worked_units(tx: Transaction, project_id: int | None) -> Sequence[int]:
    """Those with a log or a text, in one project or in all."""
    query = select(UnitRow.id).where(WORKED_ON | UnitRow.text.is_not(None))
    return sorted(tx.scalars(query if project_id is None else query.where(UnitRow.project_id == project_id)))


def delete_events(tx: Transaction, of_units: ColumnElement[bool]) -> None:
    """Events have no foreign key, so nothing else deletes them."""
    visits = select(VisitRow.id).join(UnitRow, UnitRow.id == VisitRow.unit_id).where(of_units)
    tx.execute(
        delete(EventRow).where(EventRow.visit_id.in_(visits)),
        execution_options={"synchronize_session": False},
    )
