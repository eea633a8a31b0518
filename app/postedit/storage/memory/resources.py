"""Memories and glossaries, who reaches them, and which projects read them."""

from collections.abc import Sequence

from sqlalchemy import Select, bindparam, delete, or_, select

from postedit.core.clock import now
from postedit.core.projects.segments import Term
from postedit.storage.database import Transaction
from postedit.storage.memory import entries
from postedit.storage.models.accounts import Account
from postedit.storage.models.memories import BlockRow, Kind, Resource, ResourceLink, ResourceShare, StaleBlock
from postedit.storage.models.projects import Project

_LINKED = (
    select(Resource, ResourceLink)
    .join(ResourceLink)
    .where(ResourceLink.project_id == bindparam("project"))
    .order_by(Resource.id)
)


def _reachable(account_id: int | None) -> Select[Resource]:
    listed = select(Resource).where(
        Resource.project_id.is_(None), Resource.expires_at.is_(None), ~Resource.deleted
    )
    if account_id is None:
        return listed
    shared = select(ResourceShare.resource_id).where(ResourceShare.account_id == account_id)
    return listed.where(or_(Resource.owner_id == account_id, Resource.id.in_(shared)))


def reachable(tx: Transaction, account_id: int | None, kind: Kind | None = None) -> Sequence[Resource]:
    """Those that the account owns or shares, or all where it is None."""
    query = _reachable(account_id).order_by(Resource.name, Resource.id)
    return tx.scalars(query.where(Resource.kind == kind) if kind else query).all()


def reached(tx: Transaction, account_id: int | None, resource_id: int) -> Resource | None:
    return tx.scalar(_reachable(account_id).where(Resource.id == resource_id))


def locked(tx: Transaction, resource_id: int) -> Resource | None:
    tx.flush()
    found = tx.get(Resource, resource_id, with_for_update={"key_share": True}, populate_existing=True)
    return None if found is None or found.deleted else found


def links(tx: Transaction, project_id: int) -> list[tuple[Resource, ResourceLink]]:
    """With the working memory, if there is one."""
    return [(resource, link) for resource, link in tx.execute(_LINKED, {"project": project_id})]


def read_by(tx: Transaction, project_id: int, kind: Kind) -> list[Resource]:
    return [resource for resource, _ in links(tx, project_id) if resource.kind == kind]


def terms(tx: Transaction, glossaries: Sequence[Resource]) -> list[Term]:
    return list(
        dict.fromkeys(entries.as_term(row) for one in glossaries for row in entries.after(tx, one.id))
    )


def readers(tx: Transaction, resource_id: int) -> list[tuple[Project, ResourceLink]]:
    query = select(Project, ResourceLink).join(ResourceLink).where(ResourceLink.resource_id == resource_id)
    return [(project, link) for project, link in tx.execute(query.order_by(Project.id.desc()))]


def shared_with(tx: Transaction, resource_id: int) -> Sequence[Account]:
    query = select(Account).join(ResourceShare).where(ResourceShare.resource_id == resource_id)
    return tx.scalars(query.order_by(Account.email)).all()


def mark_deleted(tx: Transaction, resource: Resource) -> None:
    resource.deleted, resource.project_id = True, None
    tx.execute(delete(ResourceLink).where(ResourceLink.resource_id == resource.id))


def expired(tx: Transaction) -> Sequence[Resource]:
    return tx.scalars(select(Resource).where(Resource.expires_at < now(), ~Resource.deleted)).all()


def with_stale_blocks(tx: Transaction) -> Sequence[int]:
    """The ids of those whose index holds the text of a deleted entry."""
    return tx.scalars(select(BlockRow.resource_id).join(StaleBlock).distinct()).all()


def needing_work(tx: Transaction) -> Sequence[Resource]:
    return tx.scalars(
        select(Resource).where(Resource.deleted | Resource.needs_indexing).order_by(Resource.size)
    ).all()
