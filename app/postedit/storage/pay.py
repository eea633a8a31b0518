"""Queries on offers, the work to be paid for, and bills."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, func, or_, select, type_coerce

from postedit.storage.database import Transaction
from postedit.storage.logs import STILL_THEIRS, WORKED_ON, unit_query
from postedit.storage.models.base import Json
from postedit.storage.models.measures import MeasureRow
from postedit.storage.models.pricing import Bill, Offer
from postedit.storage.models.projects import Project, Share
from postedit.storage.models.work import Assignment, UnitRow


@dataclass(frozen=True, slots=True)
class Spent:
    """The few of a unit's measures that pay needs; the rest are not even parsed."""

    time_ms: int | None = None
    assess_ms: int | None = None
    hter_edits: int | None = None
    hter_words: int | None = None


@dataclass(frozen=True, slots=True)
class Offers:
    shown: Offer | None
    """What the translator is asked to agree to."""
    agreed: Offer | None

    @property
    def in_force(self) -> Offer | None:
        return self.agreed or self.shown


def offers_to(tx: Transaction, assignment: Assignment) -> Offers:
    """New terms for the project do not reach someone who has agreed to others. New terms of their own do."""
    mine = or_(Offer.assignment_id.is_(None), Offer.assignment_id == assignment.id)
    query = select(Offer).where(Offer.project_id == assignment.project_id, mine).order_by(Offer.id.desc())
    offers = tx.scalars(query).all()
    agreed = next((offer for offer in offers if offer.text in assignment.consent_text), None)
    own = next((offer for offer in offers if offer.assignment_id), None)
    return Offers(own or agreed or next(iter(offers), None), agreed)


def offer_text(tx: Transaction, assignment: Assignment) -> str:
    shown = offers_to(tx, assignment).shown
    return shown.text if shown else ""


def project_offer(tx: Transaction, project_id: int) -> Offer | None:
    query = select(Offer).where(Offer.project_id == project_id, Offer.assignment_id.is_(None))
    return tx.scalar(query.order_by(Offer.id.desc()).limit(1))


def units(tx: Transaction, assignment_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """Those that were worked on, in the rows of `unit_query` with `spent`."""
    query = (
        unit_query()
        .add_columns(type_coerce(MeasureRow.values, Json(Spent)).label("spent"))
        .outerjoin(MeasureRow, MeasureRow.unit_id == UnitRow.id)
        .where(UnitRow.assignment_id == assignment_id, WORKED_ON | (UnitRow.status == "confirmed"))
    )
    return tx.connection().execute(query.order_by(UnitRow.position)).all()


def words_by_status(tx: Transaction, assignment: Assignment) -> dict[str, int]:
    query = select(UnitRow.status, func.sum(UnitRow.words)).where(
        UnitRow.project_id == assignment.project_id,
        UnitRow.assignment_id == assignment.id,
        UnitRow.status != "locked",
        STILL_THEIRS,
    )
    return {status: int(words) for status, words in tx.execute(query.group_by(UnitRow.status))}


def sample(tx: Transaction, assignment_id: int, size: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """Units from all through the assignment, in the rows of `unit_query`."""
    offered = (UnitRow.assignment_id == assignment_id, UnitRow.status != "locked", ~UnitRow.handed_on)
    ids = tx.scalars(select(UnitRow.id).where(*offered).order_by(UnitRow.position)).all()
    chosen = [ids[len(ids) * (2 * part + 1) // (2 * size)] for part in range(size if ids else 0)]
    return (
        tx.connection().execute(unit_query().where(UnitRow.id.in_(chosen)).order_by(UnitRow.position)).all()
    )


def post_edited_systems(tx: Transaction, project_id: int) -> list[str]:
    edited = (UnitRow.project_id == project_id, UnitRow.mode == "post-edit", UnitRow.status != "locked")
    return sorted(tx.scalars(select(UnitRow.system).where(*edited).distinct()))


def last_settled(tx: Transaction, assignment_id: int) -> Bill | None:
    return tx.scalar(
        select(Bill).where(Bill.assignment_id == assignment_id).order_by(Bill.id.desc()).limit(1)
    )


def bills(tx: Transaction, account_id: int | None, offset: int, limit: int) -> tuple[Sequence[Bill], int]:
    """The newest first: the account's own and those of its projects, or all where it is None."""
    query = select(Bill)
    if account_id is not None:
        shared = select(Share.project_id).where(Share.account_id == account_id)
        owned = select(Project.id).where(Project.owner_id == account_id)
        query = query.where(
            or_(Bill.owner_id == account_id, Bill.project_id.in_(shared), Bill.project_id.in_(owned))
        )
    total = tx.scalar(query.with_only_columns(func.count(Bill.id))) or 0
    return tx.scalars(query.order_by(Bill.id.desc()).offset(offset).limit(limit)).all(), total
