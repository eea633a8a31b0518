"""A translator's stored work, as prices see it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from postedit.analysis.pricing.bands import edit_distance
from postedit.core.prices import Line, Work, check_range
from postedit.formats.xliff.slot import MEMORY
from postedit.storage import pay
from postedit.storage.database import Transaction
from postedit.storage.models.pricing import StatedTime
from postedit.storage.models.work import Assignment


def check_minutes(minutes: Decimal) -> None:
    check_range(minutes, "the whole task's time, in minutes,", "0.01", 1_000_000)


def confirmed_words(tx: Transaction, assignment: Assignment) -> int:
    return pay.words_by_status(tx, assignment).get("confirmed", 0)


def stated_minutes(tx: Transaction, assignment: Assignment) -> Decimal | None:
    """None also where more was confirmed since."""
    stated = tx.get(StatedTime, assignment.id)
    return stated.minutes if stated and stated.words == confirmed_words(tx, assignment) else None


def has_mt(row: Any) -> bool:
    return row.system != MEMORY and bool(row.mt and row.mt.strip())


def recorded_ms(rows: Sequence[Any]) -> int:
    return sum((row.spent.time_ms or 0) + (row.spent.assess_ms or 0) for row in rows if row.spent)


def work_of(tx: Transaction, assignment: Assignment) -> Work:
    """Practice, and what is left out of the report, was work too, and is paid."""
    rows = pay.units(tx, assignment.id)
    return Work(lines_of(rows), recorded_ms(rows) or None, stated_minutes(tx, assignment))


def lines_of(rows: Sequence[Any]) -> tuple[Line, ...]:
    """The confirmed ones among rows of `storage.pay.units`."""
    lines, seen = [], set[str]()
    for row in rows:
        if row.status != "confirmed":
            continue
        drafted = has_mt(row)
        edits, length = None, 0
        if drafted and row.text is not None:
            edits, length = edit_distance(row.mt.strip(), row.text.strip())
        # Our editor keeps the file's match from someone who translates from scratch; a CAT tool did not.
        withheld = row.mode == "translate" and not row.imported
        match_rate = row.details.match_rate if row.details and not withheld else None
        time_ms = row.spent and row.spent.time_ms
        lines.append(
            Line(row.position, row.words, drafted, match_rate, row.source in seen, edits, length, time_ms)
        )
        seen.add(row.source or "")
    return tuple(lines)
