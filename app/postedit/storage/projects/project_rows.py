"""Queries on projects and their documents."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Select, and_, func, insert, literal, or_, select

from postedit.core.crowds import attention
from postedit.core.errors import NotFoundError
from postedit.core.projects.allocation import PlanSegment
from postedit.core.projects.segments import Document
from postedit.storage import blobs
from postedit.storage.database import Transaction, allow_commit, holds
from postedit.storage.models.accounts import Account
from postedit.storage.models.blobs import Blob
from postedit.storage.models.mt import MtRecordRow
from postedit.storage.models.projects import (
    HIDDEN,
    Attachment,
    DocumentRow,
    DraftRow,
    Project,
    SegmentRow,
    Share,
)

_SHOWN = select(Project).where(Project.status != HIDDEN)


def get(tx: Transaction, project_id: int, *, lock: bool = False) -> Project | None:
    """None if it is hidden, or gone. The lock lasts until the transaction ends."""
    project = tx.get(Project, project_id, with_for_update={"key_share": True} if lock else None)
    return project if project and project.status != HIDDEN else None


def require(tx: Transaction, project_id: int, *, lock: bool = False) -> Project:
    """`get`, for a project that was there a moment ago."""
    if (project := get(tx, project_id, lock=lock)) is None:
        raise NotFoundError("the project has been deleted")
    return project


def named(tx: Transaction, name: str, account_id: int | None = None) -> Sequence[Project]:
    """Among those that the account owns or shares, or among all where it is None."""
    return tx.scalars(reachable(account_id).where(Project.name == name).order_by(Project.id)).all()


def lock_name(tx: Transaction, name: str) -> None:
    """Until the transaction ends, nobody else gives a project this name. SQLite has one writer anyway."""
    if tx.get_bind().dialect.name == "postgresql":
        tx.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def reachable(account_id: int | None) -> Select[Project]:
    if account_id is None:
        return _SHOWN
    shared = select(Share.project_id).where(Share.account_id == account_id)
    return _SHOWN.where(or_(Project.owner_id == account_id, Project.id.in_(shared)))


def simulated(tx: Transaction) -> Project | None:
    return tx.scalar(_SHOWN.where(Project.simulated).order_by(Project.id).limit(1))


def by_enrolment_token(tx: Transaction, token: str) -> Project | None:
    return tx.scalar(select(Project).where(Project.enrolment_token == token))


def newest_names(tx: Transaction) -> Sequence[str]:
    return tx.scalars(_SHOWN.with_only_columns(Project.name).order_by(Project.id.desc()).limit(5)).all()


def listed(
    tx: Transaction, account_id: int | None, search: str, archived: bool, offset: int, limit: int
) -> tuple[Sequence[Project], int]:
    """The newest first: those that the account owns or shares, or all where it is None."""
    query = reachable(account_id).where(
        (Project.status == "archived") == archived, Project.reviews_id.is_(None)
    )
    if search:
        query = query.where(holds(tx, Project.name, search))
    total = tx.scalar(query.with_only_columns(func.count(Project.id))) or 0
    return tx.scalars(query.order_by(Project.id.desc()).offset(offset).limit(limit)).all(), total


def shared_with(tx: Transaction, project_id: int) -> Sequence[Account]:
    return tx.scalars(
        select(Account).join(Share).where(Share.project_id == project_id).order_by(Account.email)
    ).all()


def documents(tx: Transaction, project_id: int) -> Sequence[DocumentRow]:
    return tx.scalars(
        select(DocumentRow).where(DocumentRow.project_id == project_id).order_by(DocumentRow.name)
    ).all()


def documents_size(tx: Transaction, project_id: int) -> int:
    return (
        tx.scalar(select(func.sum(Blob.size)).join(DocumentRow).where(DocumentRow.project_id == project_id))
        or 0
    )


def add_documents(tx: Transaction, project_id: int, added: Iterable[Document]) -> None:
    for document in added:
        row = insert(DocumentRow).values(
            project_id=project_id,
            name=document.name,
            format=document.format,
            file_name=document.original.name,
            columns=document.columns,
            blob_id=blobs.id_of(tx, document.original),
        )
        tx.execute(row)
        allow_commit(tx)


def last_segment_number(tx: Transaction, project_id: int) -> int:
    return tx.scalar(select(func.max(SegmentRow.number)).where(SegmentRow.project_id == project_id)) or 0


def items(tx: Transaction, project_id: int) -> Iterator[PlanSegment]:
    """The segments of the project's documents, as a plan sees them. Imported work has no document."""
    checks: set[int] = set()
    if attention.LABEL in tx.get_one(Project, project_id).labels:
        labelled = select(SegmentRow.number, SegmentRow.details).where(SegmentRow.project_id == project_id)
        checks = {number for number, own in tx.execute(labelled) if own and attention.LABEL in own.labels}
    rows = tx.execute(
        select(SegmentRow.number, SegmentRow.document, SegmentRow.words, SegmentRow.locked, DraftRow.system)
        .join(
            DocumentRow, and_(DocumentRow.project_id == project_id, DocumentRow.name == SegmentRow.document)
        )
        .outerjoin(
            DraftRow, and_(DraftRow.project_id == project_id, DraftRow.segment_number == SegmentRow.number)
        )
        .where(SegmentRow.project_id == project_id)
        .order_by(SegmentRow.number)
    )
    for (number, document, words, locked), drafts in groupby(rows, itemgetter(0, 1, 2, 3)):
        systems = tuple(sorted(row.system for row in drafts if row.system))
        yield PlanSegment(number, document, words, locked, systems, number in checks)


def copy_files(tx: Transaction, original_id: int, copy_id: int) -> None:
    """Documents, the records of their MT, and attachments."""
    for model in (DocumentRow, Attachment, MtRecordRow):
        columns = [column for column in model.__table__.columns if column.name not in ("id", "project_id")]
        rows = select(literal(copy_id), *columns).where(model.project_id == original_id)
        rows = rows.order_by(*model.__table__.primary_key)
        tx.execute(insert(model).from_select(["project_id", *(column.name for column in columns)], rows))
