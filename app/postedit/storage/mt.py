"""Queries on MT services."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from sqlalchemy import select

from postedit.core.mt.records import MtRecord
from postedit.storage.database import Database, Transaction, insert_many, upsert
from postedit.storage.deleting import delete_in_steps
from postedit.storage.models.base import storable
from postedit.storage.models.mt import FetchedMt, MtPrompt, MtRecordRow, MtService


def services(tx: Transaction) -> Sequence[MtService]:
    return tx.scalars(select(MtService).order_by(MtService.name)).all()


def prompts(tx: Transaction) -> Sequence[MtPrompt]:
    return tx.scalars(select(MtPrompt).order_by(MtPrompt.name)).all()


def records(tx: Transaction, project_id: int) -> list[MtRecord]:
    query = select(MtRecordRow.record).where(MtRecordRow.project_id == project_id)
    return list(tx.scalars(query.order_by(MtRecordRow.id)))


def add_records(tx: Transaction, project_id: int, new: Iterable[MtRecord]) -> None:
    insert_many(tx, MtRecordRow, ({"project_id": project_id, "record": record} for record in new))


def fetched(tx: Transaction, service_id: int, order: str) -> dict[int, str]:
    query = select(FetchedMt.number, FetchedMt.text).where(
        FetchedMt.service_id == service_id, FetchedMt.order == order
    )
    return dict(tx.execute(query).all())


def keep(tx: Transaction, service_id: int, order: str, texts: Mapping[int, str]) -> None:
    rows = [
        {"service_id": service_id, "order": order, "number": n, "text": storable(t)} for n, t in texts.items()
    ]
    tx.connection().execute(upsert(tx, FetchedMt).on_conflict_do_nothing(), rows)


def forget(db: Database, service_id: int, order: str) -> None:
    delete_in_steps(db, FetchedMt, (FetchedMt.service_id == service_id) & (FetchedMt.order == order))


def forget_older(db: Database, moment: datetime) -> None:
    delete_in_steps(db, FetchedMt, FetchedMt.fetched_at < moment)
