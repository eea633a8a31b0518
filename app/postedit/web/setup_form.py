"""The fields of the set-up and settings forms, to and from a project's setup."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import count
from typing import Any, TypeVar

import msgspec
from starlette.datastructures import FormData

from postedit.core import questions as stock
from postedit.core.design import Design
from postedit.core.errors import InputError
from postedit.core.options import MeasureOptions
from postedit.core.questions import Choice, Question
from postedit.core.task import Task

T = TypeVar("T")

STOCK = {q.id: q for q in (stock.EFFORT, stock.DIRECT_ASSESSMENT, stock.ERROR_CATEGORIES, stock.COMMENT)}
TIMES = {
    "questions": "After each segment",
    "questionnaire_before": "Before the task",
    "questionnaire_after": "After the task",
}
KINDS = {"one": "One choice", "many": "Several choices", "slider": "0 to 100", "text": "Free text"}
_RESERVED = {stock.RATING.id, "revisit", "draft", *STOCK}


@dataclass(frozen=True, slots=True)
class OwnQuestion:
    """A row of the form's table of the manager's own questions."""

    when: str = "questions"
    question: Question | None = None

    @property
    def choices(self) -> str:
        return (
            "; ".join(c.label + "!" * c.needs_correction for c in self.question.choices)
            if self.question
            else ""
        )


def text(form: FormData, name: str) -> str:
    return str(form.get(name, "")).replace("\r\n", "\n").strip()


def texts(form: FormData, name: str) -> list[str]:
    return [str(value).strip() for value in form.getlist(name)]


def value(form: FormData, name: str, shape: Any) -> Any:
    """A field as a number, date or choice. An empty one is None."""
    try:
        return msgspec.convert(text(form, name) or None, shape, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"{text(form, name)!r} will not do for {name.replace('_', ' ')}") from None


def _plain(form: FormData, shape: type[Any], skip: tuple[str, ...]) -> dict[str, Any]:
    """The fields of a dataclass that the form has under their own names. A box left unticked sends nothing."""
    found: dict[str, Any] = {}
    for field in fields(shape):
        if field.name in skip:
            continue
        if field.type is bool:
            found[field.name] = field.name in form
        elif field.type is str:
            found[field.name] = text(form, field.name)
        elif text(form, field.name):
            found[field.name] = value(form, field.name, field.type)
    return found


def design(form: FormData) -> Design:
    chosen = zip(texts(form, "condition_of"), texts(form, "condition"), strict=False)
    people = set(translators(form)) if text(form, "distribution") == "by-translator" else set()
    if "offers_systems" in form and "systems" not in form:
        raise InputError("tick at least one system")
    return Design(
        systems=(*texts(form, "systems"), *texts(form, "fetch_from")) if "systems" in form else (),
        conditions={name: condition for name, condition in chosen if condition and name in people},
        overlap=value(form, "overlap", float) / 100,
        **_plain(form, Design, ("systems", "conditions", "overlap")),
    )


def translators(form: FormData) -> list[str]:
    """One to a line; on a single line, commas or semicolons part them."""
    given = text(form, "translators")
    names = given.split("\n") if "\n" in given else re.split("[,;]", given)
    return [" ".join(name.split()) for name in names if name.strip()]


def options(form: FormData) -> MeasureOptions:
    return MeasureOptions(**_plain(form, MeasureOptions, ()))


def task(form: FormData, before: Task) -> Task:
    """Questions keep the ids, wording and stored values that they had in `before`."""
    known = {q.id: q for when in TIMES for q in getattr(before, when)}
    asked: dict[str, list[Question]] = {when: [] for when in TIMES}
    if scale := text(form, "rating"):
        rating = stock.REVERSED_RATING if scale == "reversed" else stock.RATING
        worst = "rating_correction" in form
        choices = tuple(replace(c, needs_correction=worst and c.value == "1") for c in rating.choices)
        prompt = known.get(rating.id, rating).prompt
        asked["questions"].append(
            replace(rating, prompt=prompt, choices=choices, required="rating_required" in form)
        )
    asked["questions"] += [known.get(name, STOCK[name]) for name in texts(form, "ask") if name in STOCK]
    taken = _RESERVED | set(known)
    columns = (texts(form, f"own_{name}") for name in ("id", "prompt", "kind", "choices", "required", "when"))
    for id, prompt, kind, labels, required, when in zip(*columns, strict=False):
        if prompt and kind in KINDS and when in TIMES:
            id = id or _new_id(prompt, taken)
            taken.add(id)
            values = {c.label: c.value for c in known[id].choices} if id in known else {}
            own = _choices(labels, values) if kind in ("one", "many") else ()
            asked[when].append(Question(id, prompt, kind, own, bool(required)))
    return Task(**{when: tuple(own) for when, own in asked.items()}, **_plain(form, Task, tuple(TIMES)))  # type: ignore[arg-type]


def task_context(shown: Task) -> dict[str, Any]:
    """What templates/project/task_fields.html needs."""
    by_id = {question.id: question for question in shown.questions}
    own = [
        OwnQuestion(when, question)
        for when in TIMES
        for question in getattr(shown, when)
        if when != "questions" or question.id not in _RESERVED
    ]
    return {
        "task": shown,
        "rating": by_id.get(stock.RATING.id),
        "asked": by_id,
        "own_questions": [*own, OwnQuestion()],
        "times": TIMES,
        "kinds": KINDS,
    }


def _choices(labels: str, values: Mapping[str, str]) -> tuple[Choice, ...]:
    typed = [label.strip() for label in labels.split(";" if ";" in labels else ",") if label.strip()]
    bare = [label.removesuffix("!").strip() for label in typed]
    return tuple(
        Choice(values.get(b, b), b, label.endswith("!")) for b, label in zip(bare, typed, strict=True)
    )


def _new_id(prompt: str, taken: set[str]) -> str:
    stem = "_".join(re.findall("[a-z]+", prompt.lower())[:4])[:30] or "question"
    return next(name for n in count(1) if (name := stem if n == 1 else f"{stem}_{n}") not in taken)


def base_task(form: FormData) -> Task:
    """The task of the preset or design file from which the form was filled."""
    try:
        return msgspec.json.decode(text(form, "base_task") or "{}", type=Task)
    except msgspec.MsgspecError:
        raise InputError("this form is damaged; reload the page") from None
