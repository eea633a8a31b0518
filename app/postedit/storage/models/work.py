"""Who does what, and how far they are."""

from collections.abc import Mapping
from datetime import datetime

from sqlalchemy import Index, UniqueConstraint, false, text
from sqlalchemy.orm import Mapped, mapped_column

from postedit.core.log.erased_logs import ErasedLog
from postedit.core.projects.archive import ImportedUnit
from postedit.core.projects.consent import Consent
from postedit.core.projects.modes import Mode
from postedit.core.projects.units import Status
from postedit.core.review.annotations import Annotation
from postedit.storage.models.base import NEVER_REUSE_IDS, Base, Id, Json, SafeText, child_of

EXCLUDED = text("excluded_because != ''")
"""Of units. A query uses their index only if it has these very words."""
_HAS_ORIGIN = text("origin_id IS NOT NULL")


class Assignment(Base):
    __tablename__ = "assignments"
    __table_args__ = (
        UniqueConstraint("project_id", "number"),
        UniqueConstraint("project_id", "translator"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    project_id: Mapped[int] = mapped_column(child_of("projects.id"))
    number: Mapped[int]
    """From 1 in each project; the pseudonym is made from it."""
    translator: Mapped[str]
    token: Mapped[str | None] = mapped_column(unique=True)
    """The secret of the personal link; None once it is revoked, and for imported work."""
    vacant: Mapped[bool] = mapped_column(default=False)
    """A place that the project's open link has yet to give out."""
    removed: Mapped[bool] = mapped_column(default=False, server_default=false())
    """They have left the team. Their unfinished work is unassigned, and the next newcomer takes it."""
    consented_at: Mapped[datetime | None]
    consent_text: Mapped[str] = mapped_column(default="")
    """The very words that the translator last agreed to."""
    earlier_consents: Mapped[tuple[Consent, ...]] = mapped_column(
        Json(tuple[Consent, ...]), default=(), server_default="[]"
    )
    """From before the terms changed, the oldest first. Work was done under these too."""
    declined_at: Mapped[datetime | None]
    answers: Mapped[Mapping[str, str]] = mapped_column(Json(dict[str, str]), default=dict)
    """To the questionnaires before and after the task."""
    completion_code: Mapped[str] = mapped_column(default="")
    """Shown at the end to a participant who came by the open link."""
    participant_id: Mapped[str | None]
    """The recruiting platform's id for them. No two in a project have the same."""
    enrolled_at: Mapped[datetime | None]
    """When they took their place by the open link."""
    released_at: Mapped[datetime | None]
    """When their place was offered to someone else."""
    lease_id: Mapped[int | None]
    """The lease that holds the lock."""
    last_seen_at: Mapped[datetime | None]
    excluded_because: Mapped[str] = mapped_column(default="")

    @property
    def pseudonym(self) -> str:
        return f"P{self.number:02}"

    def pseudonym_in(self, step: int) -> str:
        """Each review step numbers its people from 1, like the project itself, which is step 0."""
        return f"R{step}-{self.pseudonym}" if step else self.pseudonym

    @property
    def consents(self) -> tuple[Consent, ...]:
        """All of them, the oldest first."""
        last = (Consent(self.consented_at, self.consent_text),) if self.consented_at else ()
        return (*self.earlier_consents, *last)


class UnitRow(Base):
    __tablename__ = "units"
    __table_args__ = (
        UniqueConstraint("assignment_id", "position"),
        # Progress is counted from this index alone, without reading any text.
        Index(
            "units_progress_ix", "project_id", "assignment_id", "status", "practice", "reassigned", "words"
        ),
        Index(
            "units_stale_ix",
            "project_id",
            "status",
            sqlite_where=text("revision != measured_revision"),
            postgresql_where=text("revision != measured_revision"),
        ),
        Index("units_segment_ix", "project_id", "segment_number"),
        Index("units_excluded_ix", "project_id", sqlite_where=EXCLUDED, postgresql_where=EXCLUDED),
        Index("units_origin_ix", "origin_id", sqlite_where=_HAS_ORIGIN, postgresql_where=_HAS_ORIGIN),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Id]
    project_id: Mapped[int] = mapped_column(child_of("projects.id"))
    assignment_id: Mapped[int] = mapped_column(child_of("assignments.id"))
    position: Mapped[int]
    """From 1."""
    segment_number: Mapped[int]
    system: Mapped[str]
    """With the segment, names the draft. There is none for `from scratch`."""
    interface: Mapped[str] = mapped_column(default="", server_default="")
    """One of the design's; empty where it names none."""
    mode: Mapped[Mode] = mapped_column(SafeText)
    practice: Mapped[bool] = mapped_column(default=False)
    reassigned: Mapped[bool] = mapped_column(default=False)
    """Given to someone else while unfinished. It is no longer offered, but work that arrives is kept."""
    origin_id: Mapped[int | None]
    """Of reassigned work, the unit that the design first gave out, which may since have been erased."""
    begun_at: Mapped[datetime | None]
    """The start of the lease in which it was first opened. Set when its log is erased, since pay rests on it."""
    words: Mapped[int]
    status: Mapped[Status] = mapped_column(SafeText)
    revision: Mapped[int] = mapped_column(default=1)
    """Rises with whatever could change the unit's measures."""
    measured_revision: Mapped[int] = mapped_column(default=0)
    claimed_at: Mapped[datetime | None]
    """When a worker began to measure it; others leave it alone for a while."""
    answers: Mapped[Mapping[str, str] | None] = mapped_column(Json(dict[str, str]))
    annotations: Mapped[tuple[Annotation, ...] | None] = mapped_column(Json(tuple[Annotation, ...]))
    """A reviewer's marks. Before the first visit, those carried over from their review of an older text."""
    withdrawn: Mapped[tuple[str, ...] | None] = mapped_column(Json(tuple[str, ...]))
    """The reviewer's points that a manager has withdrawn."""
    excluded_because: Mapped[str] = mapped_column(default="")
    outcome: Mapped[str] = mapped_column(default="")
    """The researcher's own sorting of a test-suite unit."""
    imported: Mapped[ImportedUnit | None] = mapped_column(Json(ImportedUnit))
    erased_log: Mapped[ErasedLog | None] = mapped_column(Json(ErasedLog))
    text: Mapped[str | None]
    """The text at the last close; None before any."""


class UnitChange(Base):
    """New values for a unit of another project, which wait in a hidden one. None leaves a value as it is."""

    __tablename__ = "unit_changes"

    project_id: Mapped[int] = mapped_column(child_of("projects.id"), primary_key=True)
    unit_id: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int | None]
    system: Mapped[str | None]
    mode: Mapped[Mode | None] = mapped_column(SafeText)
    reassigned: Mapped[bool | None]
    origin_id: Mapped[int | None]
