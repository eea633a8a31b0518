"""Who may do what."""

import re
from dataclasses import dataclass

from postedit.core.accounts.roles import Role, role_named
from postedit.core.errors import ConflictError, ForbiddenError, NotFoundError
from postedit.services.app_context import AppContext
from postedit.storage.database import Transaction
from postedit.storage.models.accounts import Account, AuditEntry
from postedit.storage.models.projects import Project, Share
from postedit.storage.models.work import Assignment
from postedit.storage.projects import merging, project_rows
from postedit.storage.review.items import step_number


@dataclass(frozen=True, slots=True)
class Actor:
    id: int | None
    name: str
    role: str

    @classmethod
    def of(cls, account: Account) -> "Actor":
        return cls(account.id, account.email, account.role)

    @property
    def rights(self) -> Role:
        return role_named(self.role)

    @property
    def is_administrator(self) -> bool:
        return self.rights.may_administer

    @property
    def limited_to(self) -> int | None:
        """The account whose own and shared things they reach; None for everyone's."""
        return None if self.is_administrator else self.id

    @property
    def may_manage(self) -> bool:
        return self.rights.may_manage


OPERATOR = Actor(None, "command line", "administrator")
"""Whoever runs commands can read the database anyway."""


@dataclass(frozen=True, slots=True)
class Grant:
    """Proof that an actor may reach a project, with the project as it stood then."""

    actor: Actor
    project: Project
    pseudonymous: bool = False
    """Translators go by pseudonyms: always for a researcher, on request for others."""
    step: int = 0
    """The project's number among the review steps of another, if it is one."""

    @property
    def may_share_or_delete(self) -> bool:
        return self.actor.is_administrator or (
            self.actor.may_manage and self.actor.id == self.project.owner_id
        )

    def name_of(self, assignment: Assignment) -> str:
        return self.pseudonym_of(assignment) if self.pseudonymous else assignment.translator

    def pseudonym_of(self, assignment: Assignment) -> str:
        return assignment.pseudonym_in(self.step)


def require_reader(actor: Actor) -> None:
    if not actor.rights.may_read:
        raise ForbiddenError("your account's role does not allow this")


def require_manager(actor: Actor) -> None:
    if not actor.may_manage:
        raise ForbiddenError("your account is read-only; only a manager may do this")


def require_administrator(actor: Actor) -> None:
    if not actor.is_administrator:
        raise ForbiddenError("only an administrator may do this")


def grant(app: AppContext, actor: Actor, project_id: int) -> Grant:
    """Administrators reach every project; others their own, and those shared with them.

    It waits while work is being added to the project, so that nobody sees a part of that.
    """
    require_reader(actor)
    with app.db.read() as tx:
        project = project_rows.get(tx, project_id)
        shared_id = (project and project.reviews_id) or project_id
        shared = actor.is_administrator or tx.get(Share, (shared_id, actor.id)) is not None
        if project is None or not (shared or project.owner_id == actor.id):
            raise NotFoundError("there is no such project, or it is not shared with you")
        granted = Grant(actor, project, not actor.rights.may_see_names, step_number(tx, project))
        is_merging = merging.is_under_way(tx, project_id)
    if is_merging:
        merging.finish(app.db, project_id)
    return granted


def grant_by_name(app: AppContext, name: str) -> Grant:
    """For the command line. Where people have given projects the same name, `#12` names the one with that id."""
    with app.db.read() as tx:
        found = project_rows.named(tx, name)
        if not found and re.fullmatch("#[0-9]{1,15}", name):
            found = list(filter(None, [project_rows.get(tx, int(name[1:]))]))
        if not found:
            known = ", ".join(repr(name) for name in project_rows.newest_names(tx)) or "none"
            raise NotFoundError(f"there is no project named {name!r}; the newest are: {known}")
    if len(found) > 1:
        ids = " or ".join(f"'#{project.id}'" for project in found)
        raise ConflictError(
            f"several projects are named {name!r}; give {ids} instead, as in the address of the project's page"
        )
    return grant(app, OPERATOR, found[0].id)


def project_to_change(tx: Transaction, grant: Grant) -> Project:
    """The project's row, locked until the transaction ends."""
    project = project_rows.require(tx, grant.project.id, lock=True)
    merging.refuse_meanwhile(tx, project.id)
    return project


def audit(tx: Transaction, who: Actor | Grant, action: str, detail: str = "") -> None:
    """Notes who exported, changed or deleted what. `detail` names translators by pseudonym only."""
    actor, project = (who.actor, who.project.name) if isinstance(who, Grant) else (who, "")
    tx.add(AuditEntry(actor=actor.name, action=action, project=project, detail=detail))
