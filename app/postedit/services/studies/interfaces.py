"""What each segment's interface adds to it in the editor, and what must be in place before anyone starts.

A translator gets the effect of their own interface, and never its name or anything of another.
"""

from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import urlsplit

from msgspec import Struct

from postedit.core.errors import InputError
from postedit.core.highlights import spans
from postedit.core.projects.interfaces import all_tasks, with_interface
from postedit.core.projects.segments import Document, label_names
from postedit.core.projects.task import Task
from postedit.engines.registry import PROTOCOLS
from postedit.formats.highlights import given_score
from postedit.storage import mt
from postedit.storage.database import Transaction
from postedit.storage.editor.editing import UnitRows
from postedit.storage.models.mt import MtService
from postedit.storage.models.projects import Project
from postedit.storage.studies import aids


class InterfaceView(Struct, omit_defaults=True):
    highlights: list[spans.Highlight] | None = None
    dismissed: list[int] | None = None
    """By their places in `highlights`."""
    score: str | None = None
    assistant: bool = False
    spellcheck: bool | None = None


def tasks_by_interface(project: Project) -> Mapping[str, Task]:
    interfaces = project.design.interfaces
    return {name: with_interface(project.task, interfaces, name) for name in ("", *interfaces)}


def interface_views(tx: Transaction, project: Project, rows: UnitRows) -> dict[int, InterfaceView]:
    """By unit id, where there is anything to add."""
    tasks = tasks_by_interface(project)
    of_model = [
        row.id for row in rows if "predicted" in (tasks[row.interface].highlights, tasks[row.interface].score)
    ]
    predicted = aids.predictions(tx, of_model) if of_model else {}
    opened = [row.id for row in rows if row.seen and tasks[row.interface].highlights != "none"]
    dismissed = aids.dismissed(tx, opened) if opened else {}
    views = {}
    for row in rows:
        task, prediction = tasks[row.interface], predicted.get(row.id)
        view = InterfaceView(assistant=task.assistant, spellcheck=task.spellcheck if row.interface else None)
        if row.mt is not None and row.status != "locked":
            own = row.draft_labels or {}
            if task.highlights != "none":
                given = (
                    own.get(spans.LABEL)
                    if task.highlights == "given"
                    else prediction and prediction.highlights
                )
                view.highlights = spans.parsed(given or "")
                gone = set(spans.parsed(" ".join(dismissed.get(row.id, ()))))
                view.dismissed = [at for at, one in enumerate(view.highlights) if one in gone] or None
            if task.score == "given":
                view.score = given_score({**(row.details.labels if row.details else {}), **own})
            elif task.score == "predicted" and prediction:
                view.score = str(round(100 * max(1 - prediction.hter_mean, 0)))
        if view != InterfaceView():
            views[row.id] = view
    return views


def assistant_service(tx: Transaction, task: Task) -> MtService | None:
    """The one that the task names, or else the language model that was set up first."""
    models = (one for one in mt.services(tx) if PROTOCOLS[one.kind].is_language_model)
    named = [one for one in models if task.assistant_service in ("", one.name)]
    return min(named, key=lambda one: one.id, default=None)


def assistant_terms(tx: Transaction, task: Task) -> str:
    """For the consent, in Markdown."""
    if (service := assistant_service(tx, task)) is None:
        return ""
    name, model = (text.replace("`", "'") for text in (service.name, service.model))
    return (
        f"You can ask an assistant for suggestions. Each time you do, the segment and your translation of it are "
        f"sent to the language model `{model}` of the service `{name}` at `{urlsplit(service.url).hostname}`. "
        "Your name is not sent. Your requests, the suggestions and what you take from them are recorded."
    )


def lacking(tx: Transaction, project: Project, tasks: Iterable[Task] = ()) -> list[str]:
    """What these tasks, or else all of the project's, need and do not have. Without it a condition would be a sham."""
    tasks = list(tasks) or all_tasks(project.task, project.design.interfaces)
    return list(dict.fromkeys(cause for task in tasks for cause in _lacking(tx, project, task)))


def _lacking(tx: Transaction, project: Project, task: Task) -> Iterator[str]:
    if task.highlights == "given" and spans.LABEL not in project.labels:
        yield (
            "The settings ask for highlights from the files, but the files have none. Add them from an "
            "annotation on the Study tab."
        )
    if task.score == "given" and not _has_scores(project.labels):
        yield "The settings ask for scores from the files, but the files have no column named score."
    words = task.highlights == "predicted"
    if (words or task.score == "predicted") and not aids.predicts(tx, project.id, words=words):
        yield "The settings ask for predicted highlights or scores. Train or upload a model on the Estimates tab."
    if task.assistant and assistant_service(tx, task) is None:
        named = f" named {task.assistant_service!r}" if task.assistant_service else ""
        yield f"The assistant needs a language model{named}. An administrator adds one under MT services."


def require_given_aids(project: Project, added: Document) -> None:
    """Where only some interfaces show given highlights or scores, a file without them would make them alike."""
    tasks = all_tasks(project.task, project.design.interfaces)
    lost = set(project.labels).difference(own := label_names(added.segments))
    if spans.LABEL in lost and len({task.highlights == "given" for task in tasks}) > 1:
        raise InputError("this study compares given highlights, but the file has none", file=added.name)
    if _has_scores(lost) and not _has_scores(own) and len({task.score == "given" for task in tasks}) > 1:
        raise InputError(
            "this study compares given scores, but the file has no column named score", file=added.name
        )


def _has_scores(labels: Iterable[str]) -> bool:
    return given_score(dict.fromkeys(labels, "")) is not None
