"""MT services, and what they have answered."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from postedit.core.clock import now
from postedit.storage.models.base import NEVER_REUSE_IDS, Base, Id, child_of


class MtService(Base):
    __tablename__ = "mt_services"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(unique=True)
    """The system's name in the results."""
    kind: Mapped[str]
    url: Mapped[str]
    region: Mapped[str]
    model: Mapped[str]
    sealed_key: Mapped[str]


class FetchedMt(Base):
    """Kept only until its project is made, so that a fetch that broke off is not paid for twice."""

    __tablename__ = "fetched_mt"

    service_id: Mapped[int] = mapped_column(child_of("mt_services.id"), primary_key=True)
    order: Mapped[str] = mapped_column(primary_key=True)
    """A digest of the languages and all the sources that were asked for together."""
    number: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    fetched_at: Mapped[datetime] = mapped_column(default=now, index=True)
