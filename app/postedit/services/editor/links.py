"""What a personal link leads to, before any work: the instructions, and what the translator agrees to."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from postedit.core.errors import ConflictError, ForbiddenError, NotFoundError
from postedit.core.projects.presets import Setup
from postedit.core.projects.segments import File
from postedit.core.projects.task import Task
from postedit.services.app_context import AppContext
from postedit.services.studies.interfaces import assistant_terms, tasks_by_interface
from postedit.storage import blobs
from postedit.storage.database import Transaction
from postedit.storage.editor import editing
from postedit.storage.models.projects import Attachment, Project
from postedit.storage.models.work import Assignment
from postedit.storage.pricing import pay
from postedit.storage.projects import assignments, attached_files, merging

WHAT_IS_RECORDED = """\
While a segment is open, this page records:

- the keys that you press in the translation, and every change of its text, with their times;
- where the caret is, clicks, scrolling, and when this window loses or gains the focus;
- your breaks, look-ups, ratings, answers and comments, and which browser you use.

Nothing that you type in other windows or programs is recorded. The project's managers see this record under \
your name, and its researchers under a pseudonym. You can download it at any time."""

TIMES_AND_TEXTS = """\
This project records times and texts only. While a segment is open, this page records:

- when you open and close it, and its text then, every 30 seconds, and when you leave this window;
- whether you are at work, every 5 seconds, and when this window loses or gains the focus;
- your breaks, QA issues, ratings, answers and comments, and which browser you use.

Your keys, your single changes, the caret and the mouse are not recorded, and never leave this browser. The \
project's managers see this record under your name, and its researchers under a pseudonym. You can download it at \
any time."""


@dataclass(frozen=True, slots=True)
class Link:
    """Proof that the caller holds a personal link, with its assignment and project as they stood then."""

    assignment: Assignment
    project: Project
    offer: str
    """The rate, in Markdown; empty where none is set."""
    tasks: Sequence[Task]
    """The task as it is in each of this translator's interfaces."""
    assistant_terms: str

    @property
    def task(self) -> Task:
        """For the settings that hold for all of a translator's work."""
        return self.tasks[0]

    @property
    def features(self) -> list[str]:
        """What the page must offer, since some of the segments have it."""
        task, design = self.task, self.project.design
        production = self.project.reviews_id is None and Setup(design, self.project.task).is_production
        sees_all = task.show_source and task.unopened == task.finished == "visible" and not design.shuffle
        has = {
            "structure": task.show_structure and not design.shuffle,
            "completion": task.completion and design.traits.edits,
            "terms": task.propose_terms and task.show_source,
            "joining": task.allow_joining and production and sees_all and task.allow_revisit,
            "download": task.allow_download and production and sees_all,
            "highlights": any(task.highlights != "none" for task in self.tasks),
            "assistant": any(task.assistant for task in self.tasks),
            "texts-only": self.task.texts_only,
            "own-shortcuts": self.task.own_shortcuts,
        }
        return [name for name, present in has.items() if present]

    @property
    def terms(self) -> str:
        """The very words to agree to, in Markdown."""
        days = self.project.retention_days
        retention = f"The record is erased {days} days after the project is closed." if days else ""
        recorded = TIMES_AND_TEXTS if self.task.texts_only else WHAT_IS_RECORDED
        return "\n\n".join(
            filter(None, (recorded, self.assistant_terms, retention, self.project.task.consent, self.offer))
        )

    @property
    def terms_digest(self) -> str:
        return hashlib.sha256(self.terms.encode()).hexdigest()

    @property
    def has_agreed(self) -> bool:
        return self.assignment.consented_at is not None and self.assignment.consent_text == self.terms

    @property
    def changed_terms(self) -> tuple[list[str], list[str]] | None:
        """The paragraphs that have gone and come since the translator agreed; None where nothing has changed."""
        if self.assignment.consented_at is None or self.has_agreed:
            return None
        old, new = self.assignment.consent_text.split("\n\n"), self.terms.split("\n\n")
        return [one for one in old if one not in new], [one for one in new if one not in old]

    @property
    def is_open(self) -> bool:
        return self.project.status == "open"

    def require_open(self) -> None:
        if not self.is_open:
            raise ConflictError("this project is closed")


@dataclass(frozen=True, slots=True)
class Progress:
    total: int
    done: int
    skipped: int

    @property
    def left(self) -> int:
        return self.total - self.done - self.skipped


@dataclass(frozen=True, slots=True)
class Welcome:
    link: Link
    progress: Progress
    attachments: Sequence[Attachment]


def follow(tx: Transaction, token: str) -> Link:
    assignment = assignments.by_token(tx, token)
    if assignment is None:
        raise NotFoundError("this link is not valid, or has been revoked")
    project = tx.get_one(Project, assignment.project_id)
    known = tasks_by_interface(project)
    own = assignments.interfaces_of(tx, assignment.id) if project.design.interfaces else []
    tasks = [known[name] for name in own or [""]]
    assistant = assistant_terms(tx, project.task) if any(task.assistant for task in tasks) else ""
    return Link(assignment, project, pay.offer_text(tx, assignment), tasks, assistant)


def wait_for_changes(app: AppContext, token: str) -> None:
    """While their units are being changed, so that a translator never sees a part of that. Batches do not wait."""
    with app.db.read() as tx:
        person = assignments.by_token(tx, token)
        if not (person and merging.changes_units_of(tx, person)):
            return
    merging.finish(app.db, person.project_id)


def follow_to_work(tx: Transaction, token: str) -> Link:
    """For whatever shows the project's texts."""
    link = follow(tx, token)
    link.require_open()
    if link.assignment.consented_at is None:
        raise ForbiddenError("first read what is recorded, and agree to it")
    return link


def progress_of(tx: Transaction, link: Link) -> Progress:
    counts = editing.status_counts(tx, link.assignment)
    return Progress(
        sum(counts.values()) - counts.get("locked", 0), counts.get("confirmed", 0), counts.get("skipped", 0)
    )


def welcome(app: AppContext, token: str) -> Welcome:
    wait_for_changes(app, token)
    with app.db.read() as tx:
        link = follow(tx, token)
        return Welcome(link, progress_of(tx, link), attached_files.attachments(tx, link.project.id))


def attachment(app: AppContext, token: str, attachment_id: int) -> File:
    with app.db.read() as tx:
        link = follow(tx, token)
        link.require_open()
        found = tx.get(Attachment, attachment_id)
        if found is None or found.project_id != link.project.id:
            raise NotFoundError("there is no such attachment")
        return blobs.file(app.db, found.name, found.blob_id, blobs.size_of(tx, found.blob_id))
