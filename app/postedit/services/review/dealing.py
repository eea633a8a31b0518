"""Keeping a review step in line with the work that it reviews.

Each text that is ready is one current item of the step. When it changes, that item is outdated and a new one
goes to the same reviewers, so that a log and its spans always belong to the one text that they were made on.
Everything here is safe to repeat.
"""

import math
import random
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from postedit.core.projects.allocation import PlannedUnit, PlanSegment
from postedit.core.projects.interfaces import Condition
from postedit.core.projects.segments import FROM_SCRATCH
from postedit.core.review.spans import carried_over
from postedit.core.review.steps import KIND, POST_EDIT, RAW_MT, ReviewSettings, is_for_everyone
from postedit.services.app_context import AppContext
from postedit.storage.database import Transaction, insert_many, last_step
from postedit.storage.models.projects import DraftRow, Project, SegmentDetails, SegmentRow
from postedit.storage.models.reviews import ReviewItem
from postedit.storage.models.work import Assignment, UnitRow
from postedit.storage.projects import assignments, planned_changes, project_rows
from postedit.storage.review import items, texts
from postedit.storage.review.items import Numbers, Text

OUTDATED = "The translation changed after it went to review."
_COMES_LATER = "This translation has changed since. Its new text comes later in your list."
SEGMENTS_AT_ONCE = 500
_SECONDS_TO_WAIT = 2
_BLOCK_WORDS = 200
"""A reviewer keeps getting the next segments until they are this far ahead, so that they read connected text."""


def follow_units(tx: Transaction, project: Project, units: Sequence[Any]) -> bool:
    """After these units of a project or of a step have changed. Gives whether a step may have new units."""
    steps = items.steps_of(tx, project.reviews_id or project.id)
    steps = [step for step in steps if step.id > project.id]
    if steps:
        numbers = (
            items.reviewed_numbers(tx, [unit.id for unit in units])
            if project.reviews_id
            else {unit.segment_number for unit in units}
        )
        for step in steps:
            deal(tx, step, numbers)
    return bool(steps)


def begin(step: Project) -> None:
    """All its texts are to be looked at. Call `fill` or `go_on` after the commit. Does nothing in another project."""
    if step.reviews_id:
        step.unassigned_from = 1


def go_on(app: AppContext, step: Project) -> None:
    """For a moment. The sweep does the rest of a large project."""
    if step.reviews_id:
        fill(app, step.id, time.monotonic() + _SECONDS_TO_WAIT)


def fill(app: AppContext, step_id: int, deadline: float = math.inf, *, interrupting: bool = False) -> None:
    """Gives out what is left, in short steps. Unless it is `interrupting`, a planned change goes first."""
    with app.db.read() as tx:
        if step_id not in items.steps_being_filled(tx):
            return
    while time.monotonic() < deadline:
        app.db.give_way()
        with app.db.write_in_steps() as tx:
            if interrupting:
                planned_changes.interrupt(tx, step_id)
            last_step(tx)
            step = project_rows.get(tx, step_id, lock=True)
            if step is None or step.planned_at or (first := step.unassigned_from) is None:
                return
            last = project_rows.last_segment_number(tx, step.reviews_id or 0)
            sample = (step.review or ReviewSettings()).sample
            if (last if sample is None else len(sample)) <= 2 * SEGMENTS_AT_ONCE:
                deal(tx, step, sample, whole=True)
                step.unassigned_from = None
            else:
                numbers = range(first, first + SEGMENTS_AT_ONCE)
                deal(tx, step, numbers)
                step.unassigned_from = None if numbers.stop > last else numbers.stop


def has_texts_for(tx: Transaction, step: Project, newcomers: int) -> bool:
    """Whether there is something to give each of so many new reviewers. Never in another project."""
    if step.reviews_id is None:
        return False
    current, segments = items.current(tx, step.id, None), items.segments(tx, step.id, None)
    if any(is_for_everyone(step.design, segments[n].document, segments[n].segment_id) for n in current):
        return True
    units = items.units(tx, step.id, None)
    held = {unit.segment_number for unit in units if not unit.reassigned or unit.status == "confirmed"}
    return len(current.keys() - held) >= newcomers


def sweep(app: AppContext) -> None:
    """Goes on where a request or a killed process has left a step."""
    with app.db.read() as tx:
        step_ids = items.steps_being_filled(tx)
    for step_id in step_ids:
        fill(app, step_id)


def deal(tx: Transaction, step: Project, numbers: Numbers, *, whole: bool = False) -> None:
    """While a change of the step is planned, it leaves this to `fill`. `whole` says that there are no other texts."""
    tx.flush()
    tx.refresh(step, with_for_update={"key_share": True})
    if step.reviews_id is None:
        return
    if step.planned_at:
        begin(step)
        return
    settings = step.review or ReviewSettings()
    current = items.current(tx, step.id, numbers)
    held = items.outdated(tx, step.id, numbers) | current
    known = {item.key: number for number, item in held.items()}
    new = [
        text
        for text in _ready(tx, step, settings, numbers)
        if known.get(text.key) not in current or current[known[text.key]].text != text.text
    ]
    segments = items.segments(tx, step.reviews_id, numbers)
    if settings.blind and not step.design.traits.edits:
        new.sort(key=lambda text: _lot(step, text))
    first = project_rows.last_segment_number(tx, step.id) + 1
    added = dict(enumerate(new, first))
    _add_items(tx, step, settings, added, segments, returning=known.keys())
    before = {}
    for number, text in added.items():
        if (old := known.get(text.key)) is not None:
            before[number] = held[old].text, items.outdate(tx, step.id, [old], OUTDATED)
            if current.pop(old, None):
                _note(tx, step, old, _COMES_LATER)
    if before and step.design.traits.edits:
        _outdate_later_revisions(tx, step, [added[number] for number in before])
    holders = {n: [u.assignment_id for u in units if not u.reassigned] for n, (_, units) in before.items()}
    _assign(tx, step, current | added, segments, holders, numbers, whole)
    for number, (old_text, units) in before.items():
        _carry_over(tx, step, number, units, old_text, added[number].text)


def _outdate_later_revisions(tx: Transaction, step: Project, changed: Sequence[Text]) -> None:
    """They were made from this step's old text. They get the new one once this step has revised it."""
    keys, numbers = {text.key for text in changed}, {text.reviewed_number for text in changed}
    for later in items.steps_of(tx, step.reviews_id or 0):
        if later.id > step.id and later.design.traits.edits:
            tx.refresh(later, with_for_update={"key_share": True})
            old = [n for n, item in items.current(tx, later.id, numbers).items() if item.key in keys]
            items.outdate(tx, later.id, old, OUTDATED)
            for number in old:
                _note(tx, later, number, _COMES_LATER)


def _ready(tx: Transaction, step: Project, settings: ReviewSettings, numbers: Numbers) -> list[Text]:
    project = tx.get_one(Project, step.reviews_id)
    found = [] if settings.texts == "mt" else items.translations(tx, project.id, numbers)
    if step.design.traits.edits:
        found = _after_earlier_revisions(tx, step, found, narrow=numbers is not None)
    if settings.texts == "mt":
        found = items.raw_mt(tx, project, numbers)
    elif settings.texts == "both":
        # Raw MT waits for a translation of its segment, since whatever came first would be known for MT.
        translated = {text.reviewed_number for text in found}
        found += [text for text in items.raw_mt(tx, project, numbers) if text.reviewed_number in translated]
    sample = None if settings.sample is None else set(settings.sample)
    return sorted(
        (text for text in found if sample is None or text.reviewed_number in sample),
        key=lambda text: text.reviewed_number,
    )


def _after_earlier_revisions(
    tx: Transaction, step: Project, found: list[Text], *, narrow: bool
) -> list[Text]:
    project_id = step.reviews_id or 0
    earlier = {
        one.id: set(one.review.sample) if one.review and one.review.sample is not None else None
        for one in items.steps_of(tx, project_id)
        if one.id < step.id and one.design.traits.edits
    }
    if not earlier:
        return found
    unit_ids = [text.follows_id or 0 for text in found] if narrow else None
    revised, ready = texts.revised_texts(tx, project_id, unit_ids, step.id), []
    for text in found:
        so_far = revised.get(text.follows_id or 0, texts.FinalText(text.text))
        due = {id for id, sample in earlier.items() if sample is None or text.reviewed_number in sample}
        if due <= so_far.steps:
            ready.append(text._replace(text=so_far.text))
    return ready


def _lot(step: Project, text: Text) -> tuple[int, float]:
    """The versions of a segment stay together, in an order that says nothing of where they come from."""
    return text.reviewed_number, random.Random(f"{step.design.seed} {text.key}").random()


def _add_items(
    tx: Transaction,
    step: Project,
    settings: ReviewSettings,
    added: Mapping[int, Text],
    segments: Mapping[int, Any],
    returning: Collection[object],
) -> None:
    def segment(number: int, text: Text) -> dict[str, Any]:
        row = segments[text.reviewed_number]
        details = row.details or SegmentDetails()
        notes = [*details.notes]
        if text.mt and not settings.blind:
            notes.append(f"The translator started from: {text.mt}")
        if text.key in returning:
            notes.append("This translation has changed since it first came to you. Please check it again.")
        kind = RAW_MT if not text.follows_id else POST_EDIT if text.mt else FROM_SCRATCH
        details = replace(details, references=(), match_rate=None, notes=tuple(notes), labels={KIND: kind})
        return {**row._asdict(), "project_id": step.id, "number": number, "details": details}

    insert_many(tx, SegmentRow, (segment(number, text) for number, text in added.items()))
    insert_many(
        tx,
        DraftRow,
        (
            {
                "project_id": step.id,
                "segment_number": number,
                "system": text.system,
                "text": text.text,
                "origin": "person" if text.follows_id else "engine",
            }
            for number, text in added.items()
        ),
    )
    insert_many(
        tx,
        ReviewItem,
        (
            {
                "project_id": step.id,
                "number": number,
                "reviewed_number": text.reviewed_number,
                "system": text.system,
                "follows_id": text.follows_id,
                "outdated": False,
            }
            for number, text in added.items()
        ),
    )


def _note(tx: Transaction, step: Project, number: int, note: str) -> None:
    segment = tx.get_one(SegmentRow, (step.id, number))
    details = segment.details or SegmentDetails()
    segment.details = replace(details, notes=(*details.notes, note))


def _assign(
    tx: Transaction,
    step: Project,
    current: Mapping[int, Text],
    segments: Mapping[int, Any],
    earlier_holders: Mapping[int, Sequence[int]],
    numbers: Numbers,
    whole: bool,
) -> None:
    """Takes back what must not be done, and gives out what nobody has."""
    people = {one.id: one for one in assignments.of_project(tx, step.id)}
    active = [one for one in people.values() if (one.token or one.vacant) and not one.excluded_because]
    authors = items.authors(tx, step, numbers)

    def wrote(one: Assignment, number: int) -> bool:
        return items.person(one.translator) in authors.get(current[number].follows_id, ())

    had: dict[int, set[int]] = {}
    held, taken_back = set(), []
    for unit in items.units(tx, step.id, numbers):
        had.setdefault(unit.segment_number, set()).add(unit.assignment_id)
        if unit.reassigned and unit.status != "confirmed":
            continue
        # An outdated text is not pulled from under the hands of someone who has it open.
        if unit.outdated:
            unwanted = unit.status in ("pending", "skipped")
        else:
            unwanted = unit.status != "confirmed" and wrote(people[unit.assignment_id], unit.segment_number)
        if unwanted:
            taken_back.append(unit)
        else:
            held.add(unit.segment_number)
    assignments.mark_reassigned(tx, [unit.id for unit in taken_back])

    load, last = items.words_held(tx, step.id), items.last_holder(tx, step.id)
    waiting = sum(segments[text.reviewed_number].words for n, text in current.items() if n not in held)
    lead = min(_BLOCK_WORDS, waiting // (2 * len(active) or 1)) if whole else _BLOCK_WORDS
    given: dict[int, list[PlannedUnit]] = {}
    last_number = None
    for number, text in current.items():
        segment = segments[text.reviewed_number]
        words = segment.words
        able = [one.id for one in active if not wrote(one, number) and one.id not in had.get(number, ())]
        if is_for_everyone(step.design, segment.document, segment.segment_id):
            recipients = able
        elif number in held or not able:
            continue
        elif not (recipients := [id for id in earlier_holders.get(number, ()) if id in able]):
            least = min(able, key=lambda id: load.get(id, 0))
            ahead = load.get(last or 0, 0) - load.get(least, 0)
            goes_on = text.reviewed_number == last_number or ahead < lead
            last, last_number = last if last in able and goes_on else least, text.reviewed_number
            recipients = [last or least]
        for recipient in recipients:
            load[recipient] = load.get(recipient, 0) + words
            place = PlannedUnit(PlanSegment(number, "", words, False, ()), Condition(text.system))
            given.setdefault(recipient, []).append(place)
    # The last to get any goes last, since the next call goes on with the holder of the newest unit.
    for recipient in sorted(given, key=lambda id: id == last):
        assignments.add_units(tx, people[recipient], given[recipient], step.design.mode)
    if changed := {*given, *(unit.assignment_id for unit in taken_back)}:
        assignments.tell_open_editors(tx, changed)


def _carry_over(
    tx: Transaction, step: Project, number: int, old_units: Sequence[UnitRow], old_text: str, text: str
) -> None:
    """The editor logs these marks anew when the unit is first opened, and only then do they count."""
    for old in old_units:
        if unit := items.unit_on(tx, old.assignment_id, number):
            active_marks = [mark for mark in old.annotations or () if mark.id not in (old.withdrawn or ())]
            unit.annotations = tuple(carried_over(active_marks, old_text, text))
        if old.text is not None and old.text not in (old_text, text) and step.design.traits.edits:
            _note(tx, step, number, f"The earlier revision was: {old.text}")
