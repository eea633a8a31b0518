"""A project and what there is to translate in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from postedit.core.clock import now
from postedit.core.measure_options import MeasureOptions
from postedit.core.measures.rating_rule import DEFAULT_RULE, RatingRule
from postedit.core.projects.design import Design
from postedit.core.projects.places import Place, Subtitle
from postedit.core.projects.questions import Question
from postedit.core.projects.segments import ColumnReading, Origin, Segment
from postedit.core.projects.task import Task
from postedit.core.review.steps import ReviewSettings
from postedit.storage.models.base import NEVER_REUSE_IDS, Base, Id, Json, SafeText, child_of
from postedit.storage.models.blobs import BlobId

HIDDEN = "hidden"


@dataclass(frozen=True, slots=True)
class Merge:
    people: Mapping[int, int]
    """For each assignment of the hidden project, the one that gets its units."""
    shift: int
    """What is added to the numbers of its segments."""
    planned: bool = False
    """It comes from a `ChangePlan`, so its units have their final positions."""
    gone: tuple[int, ...] = ()
    """Assignments that have been taken out of the project, while their units are still in it."""
    erased_from: int | None = None
    """Where those are erased participants, the project. Their units stay until no copy of their texts is left."""
    deletes_predictions: bool = False
    outdates_measures: bool = False


class Project(Base):
    __tablename__ = "projects"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    name: Mapped[str] = mapped_column(index=True)
    """People who cannot open each other's projects may use the same name."""
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("accounts.id", ondelete="SET NULL"))
    """None for a project made on the command line, which administrators see."""
    source_lang: Mapped[str]
    target_lang: Mapped[str]
    status: Mapped[str] = mapped_column(default="open")
    """`open`, `closed` or `archived`; or `HIDDEN` while it is written or deleted in steps."""
    expires_at: Mapped[datetime | None]
    """Of a hidden project that is being written: it is deleted if no further step comes by then."""
    merges_into: Mapped[int | None] = mapped_column(index=True)
    merge: Mapped[Merge | None] = mapped_column(Json(Merge))
    """With `merges_into`, of a hidden project whose rows are moving into another."""
    revision: Mapped[int] = mapped_column(default=0, server_default="0")
    """Rises with whatever could outdate a `ChangePlan`."""
    planned_at: Mapped[datetime | None]
    """Since when a change is being planned or made. Meanwhile no work is given out or withdrawn automatically."""
    task: Mapped[Task] = mapped_column(Json(Task))
    design: Mapped[Design] = mapped_column(Json(Design))
    options: Mapped[MeasureOptions] = mapped_column(Json(MeasureOptions))
    rating_rule: Mapped[RatingRule] = mapped_column(Json(RatingRule), default=DEFAULT_RULE)
    signature: Mapped[str] = mapped_column(default="")
    """Only measures with this signature are shown."""
    outdated_from: Mapped[int | None]
    """Its units from this id on are stale, and have yet to be marked so."""
    labels: Mapped[tuple[str, ...]] = mapped_column(Json(tuple[str, ...]), default=())
    """The names of the labels of its segments, drafts and units."""
    questions: Mapped[tuple[str, ...]] = mapped_column(Json(tuple[str, ...]), default=())
    """The ids of questions that its units may have answered, beyond those that the task now asks."""
    former_questions: Mapped[tuple[Question, ...]] = mapped_column(
        Json(tuple[Question, ...]), default=(), server_default="[]"
    )
    """Questions that translators may have answered and are no longer asked, for the data dictionary."""
    simulated: Mapped[bool] = mapped_column(default=False)
    """Holds simulated work, and says so on every page."""
    deadline: Mapped[date | None]
    retention_days: Mapped[int | None]
    enrolment_token: Mapped[str | None] = mapped_column(unique=True)
    last_erased_number: Mapped[int] = mapped_column(default=0, server_default="0")
    """The highest number of a translator who is gone, so that nobody gets their pseudonym."""
    assistant_requests: Mapped[int] = mapped_column(default=0, server_default="0")
    created_at: Mapped[datetime] = mapped_column(default=now)
    closed_at: Mapped[datetime | None]
    logs_erased_at: Mapped[datetime | None]
    reviews_id: Mapped[int | None] = mapped_column(index=True)
    """Of a review step, the project that it reviews. Whoever may open that one may open the step."""
    unassigned_from: Mapped[int | None]
    """Of a review step: the reviewed segments from this number on may have texts that are yet to be given out."""
    review: Mapped[ReviewSettings | None] = mapped_column(Json(ReviewSettings))


class Share(Base):
    __tablename__ = "shares"

    project_id: Mapped[int] = mapped_column(child_of("projects.id"), primary_key=True)
    account_id: Mapped[int] = mapped_column(child_of("accounts.id"), primary_key=True)


class DocumentRow(Base):
    __tablename__ = "documents"

    project_id: Mapped[int] = mapped_column(child_of("projects.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    format: Mapped[str]
    file_name: Mapped[str]
    columns: Mapped[tuple[ColumnReading, ...]] = mapped_column(Json(tuple[ColumnReading, ...]))
    """How a table was understood, so that it is written back the same way."""
    blob_id: Mapped[BlobId]
    """The file as it came."""


@dataclass(frozen=True, slots=True)
class SegmentDetails:
    references: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    max_length: int | None = None
    match_rate: float | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    place: Place | None = None
    subtitle: Subtitle | None = None
    parts: tuple[tuple[Segment, ...], ...] = ()


class SegmentRow(Base):
    __tablename__ = "segments"

    project_id: Mapped[int] = mapped_column(child_of("projects.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    """The order in the project, from 1."""
    document: Mapped[str]
    segment_id: Mapped[str]
    source: Mapped[str | None]
    """None only in imported work that came without it."""
    locked: Mapped[bool]
    words: Mapped[int]
    details: Mapped[SegmentDetails | None] = mapped_column(Json(SegmentDetails))
    """None where there are none."""


class DraftRow(Base):
    __tablename__ = "drafts"

    project_id: Mapped[int] = mapped_column(child_of("projects.id"), primary_key=True)
    segment_number: Mapped[int] = mapped_column(primary_key=True)
    system: Mapped[str] = mapped_column(primary_key=True)
    text: Mapped[str]
    labels: Mapped[Mapping[str, str] | None] = mapped_column(Json(dict[str, str]))
    origin: Mapped[Origin] = mapped_column(SafeText, server_default="engine")
    match_rate: Mapped[float | None]
    """In per cent."""


class Attachment(Base):
    """A file that goes with the instructions."""

    __tablename__ = "attachments"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[Id]
    project_id: Mapped[int] = mapped_column(child_of("projects.id"), index=True)
    name: Mapped[str]
    blob_id: Mapped[BlobId]
