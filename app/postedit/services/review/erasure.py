"""What the erasure of a translator does to the reviews of their work."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from postedit.core.measures.erasure import log_measures
from postedit.storage.admin import retention
from postedit.storage.database import Database, Transaction, last_step
from postedit.storage.editor import logs
from postedit.storage.models.projects import Project
from postedit.storage.pricing import pay
from postedit.storage.projects import assignments, planned_changes, project_rows
from postedit.storage.review import items

ERASED = "The translator and their work were erased."
ITEMS_AT_ONCE = 200
_VISITS_AT_ONCE = 40


def erase_reviews(db: Database, assignment_id: int) -> None:
    """The texts go, with the marks and the logs that hold them. The reviewers keep their words and time for pay.

    It works in short steps, and is safe to repeat.
    """
    with db.read() as tx:
        parts = [
            (step_id, part)
            for step_id, numbers in items.following(tx, assignment_id).items()
            for part in _in_parts(numbers, items.visit_counts(tx, step_id))
        ]
    for step_id, numbers in parts:
        db.give_way()
        with db.write_in_steps() as tx:
            planned_changes.interrupt(tx, step_id)
            last_step(tx)
            if step := project_rows.get(tx, step_id):
                assignments.lock_all(tx, step_id)
                _erase(tx, step, numbers)


def _in_parts(numbers: Sequence[int], visit_counts: Mapping[int, int]) -> Iterator[list[int]]:
    part, visits = [], 0
    for number in numbers:
        part.append(number)
        visits += visit_counts.get(number, 0)
        if len(part) == ITEMS_AT_ONCE or visits >= _VISITS_AT_ONCE:
            yield part
            part, visits = [], 0
    if part:
        yield part


def _erase(tx: Transaction, step: Project, numbers: list[int]) -> None:
    units = items.outdate(tx, step.id, numbers, ERASED)
    unit_ids = [unit.id for unit in units]
    assignments.mark_reassigned(tx, [unit.id for unit in units if unit.status != "confirmed"])
    assignments.tell_open_editors(tx, {unit.assignment_id for unit in units})
    erased = [
        (row.id, None, replace(row.erased_log or log_measures(unit, step.options), flags={}))
        for row, unit in logs.load_units(tx, unit_ids)
        if unit.visits or row.erased_log
    ]
    pay.keep_begun_at(tx, unit_ids)
    retention.erase_logs(tx, erased)
    items.blank(tx, step.id, numbers, unit_ids)
