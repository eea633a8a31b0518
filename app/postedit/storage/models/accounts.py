"""People who sign in, their secrets, and the trail of what they did. Translators need no account."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column, relationship

from postedit.core.clock import now
from postedit.storage.models.base import NEVER_REUSE_IDS, Base, Id, child_of


class Account(Base):
    __tablename__ = "accounts"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    email: Mapped[str] = mapped_column(unique=True)
    role: Mapped[str]
    password_hash: Mapped[str | None]
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)


class Credential(Base):
    """A session, an API token or a one-time link. Only the secret's SHA-256 is kept."""

    __tablename__ = "credentials"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    digest: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    account_id: Mapped[int | None] = mapped_column(child_of("accounts.id"), index=True)
    name: Mapped[str] = mapped_column(default="")
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime | None]

    account: Mapped[Account | None] = relationship(lazy="joined")


class Attempt(Base):
    """One try at something whose rate is limited across all web processes."""

    __tablename__ = "attempts"

    id: Mapped[Id]
    key: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now)


class AuditEntry(Base):
    """Has no foreign keys, so that it outlives what it speaks of."""

    __tablename__ = "audit"

    id: Mapped[Id]
    at: Mapped[datetime] = mapped_column(default=now)
    actor: Mapped[str]
    action: Mapped[str]
    project: Mapped[str] = mapped_column(default="")
    detail: Mapped[str] = mapped_column(default="")
