"""Queries on models and their predictions."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import and_, func, select

from postedit.core.estimates import HARDEST, HardSegment, Prediction, PredictionSums
from postedit.core.projects.modes import POST_EDITING
from postedit.core.projects.segments import MT_ORIGINS
from postedit.storage.database import Transaction, insert_many
from postedit.storage.joins import same_draft, segment_of
from postedit.storage.models.estimates import EstimatorRow, PredictionRow
from postedit.storage.models.projects import DraftRow, Project, SegmentRow
from postedit.storage.models.work import UnitRow
from postedit.storage.projects import project_rows

_FIELDS = [getattr(PredictionRow, field.name) for field in fields(Prediction)]


_TO_DO = and_(UnitRow.status.in_(("pending", "open", "skipped")), ~UnitRow.practice, ~UnitRow.reassigned)


class MtDraft(NamedTuple):
    segment_number: int
    system: str
    source: str
    text: str


def drafts(tx: Transaction, project_id: int) -> list[MtDraft]:
    """Each that can be post-edited."""
    query = (
        select(DraftRow.segment_number, DraftRow.system, SegmentRow.source, DraftRow.text)
        .join(SegmentRow, segment_of(DraftRow))
        .where(
            DraftRow.project_id == project_id,
            ~SegmentRow.locked,
            SegmentRow.source != "",
            DraftRow.text != "",
            DraftRow.origin.in_(MT_ORIGINS),
        )
    )
    return list(map(MtDraft._make, tx.execute(query)))


def model_stored_at(tx: Transaction, project_id: int) -> datetime | None:
    return tx.scalar(select(EstimatorRow.stored_at).where(EstimatorRow.project_id == project_id))


def add_predictions(tx: Transaction, project_id: int, rows: Iterable[dict[str, Any]]) -> None:
    insert_many(tx, PredictionRow, ({"project_id": project_id, **row} for row in rows))


def sums_to_do(tx: Transaction, project_id: int) -> tuple[list[PredictionSums], int]:
    """Over the unfinished post-editing that has predictions; and how many unfinished units that leaves."""
    seconds, own = PredictionRow.seconds, and_(UnitRow.project_id == project_id, _TO_DO)
    rows = tx.execute(
        select(
            UnitRow.system,
            func.count(),
            func.sum(UnitRow.words),
            func.sum(PredictionRow.hter_mean * UnitRow.words),
            func.sum(seconds),
            func.sum(seconds * seconds),
        )
        .join(PredictionRow, same_draft(PredictionRow, UnitRow))
        .where(own, UnitRow.mode.in_(POST_EDITING))
        .group_by(UnitRow.system)
        .order_by(UnitRow.system)
    )
    sums = [PredictionSums(row[0], row[1], int(row[2]), row[3], row[4], row[5]) for row in rows]
    units = tx.scalar(select(func.count(UnitRow.id)).where(own)) or 0
    return sums, units - sum(each.segments for each in sums)


def hardest_to_do(tx: Transaction, project_id: int) -> list[HardSegment]:
    waiting = select(UnitRow.segment_number, UnitRow.system).where(UnitRow.project_id == project_id, _TO_DO)
    to_do = waiting.distinct().subquery()
    rows = tx.execute(
        select(
            SegmentRow.document,
            SegmentRow.segment_id,
            DraftRow.system,
            SegmentRow.source,
            DraftRow.text,
            *_FIELDS,
        )
        .select_from(to_do)
        .join(
            DraftRow,
            and_(DraftRow.segment_number == to_do.c.segment_number, DraftRow.system == to_do.c.system),
        )
        .join(PredictionRow, same_draft(PredictionRow, DraftRow))
        .join(SegmentRow, segment_of(DraftRow))
        .where(DraftRow.project_id == project_id)
        .order_by(PredictionRow.hter_mean.desc(), DraftRow.segment_number, DraftRow.system)
        .limit(HARDEST)
    )
    return [HardSegment(row[0], row[1], row[2], row[3], row[4], Prediction(*row[5:])) for row in rows]


def predicted_ratings(tx: Transaction, unit_ids: Collection[int]) -> dict[int, int]:
    query = select(UnitRow.id, PredictionRow.rating).join(PredictionRow, same_draft(PredictionRow, UnitRow))
    return {row[0]: row[1] for row in tx.execute(query.where(UnitRow.id.in_(unit_ids)))}


def reachable(tx: Transaction, account_id: int | None, predicting_hours: bool) -> Sequence[Project]:
    """The newest projects that the account owns or shares; of all, where it is None."""
    query = project_rows.reachable(account_id)
    if predicting_hours:
        models = tx.scalars(select(EstimatorRow))
        query = query.where(Project.id.in_([m.project_id for m in models if m.training.spread is not None]))
    return tx.scalars(query.order_by(Project.id.desc()).limit(200)).all()
