"""A translator's own rate, time and statement. None of it names an engine or a system."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from postedit.core.clock import now
from postedit.core.errors import ConflictError, InputError, NotFoundError
from postedit.core.segments import File
from postedit.core.tags import without_tags
from postedit.services.links import Link, follow
from postedit.services.pricing import statements, work
from postedit.services.pricing.statements import Statement
from postedit.services.workbench import Workbench
from postedit.storage import engine_tests, pay
from postedit.storage.models.pricing import StatedTime

SAMPLE = 4


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a translator sees beside a rate that they have yet to agree to."""

    words: int
    sample: Sequence[tuple[str, str]]
    """Source and draft; either may be empty."""
    declined: bool


@dataclass(frozen=True, slots=True)
class Closing:
    has_rate: bool
    paid_by_the_hour: bool
    needs_time: bool
    """A price rests on this task's whole time."""
    stated_minutes: Decimal | None


def proposal(bench: Workbench, link: Link) -> Proposal | None:
    assignment = link.assignment
    with bench.db.read() as tx:
        offer = pay.offers_to(tx, assignment).shown
        if offer is None or offer.text in assignment.consent_text:
            return None
        shown = link.project.task.show_source
        sample = [
            (without_tags(row.source or "") if shown else "", without_tags(row.mt or ""))
            for row in pay.sample(tx, assignment.id, SAMPLE)
        ]
        declined = assignment.declined_at is not None and assignment.declined_at > offer.created_at
        return Proposal(sum(pay.words_by_status(tx, assignment).values()), sample, declined)


def decline(bench: Workbench, token: str) -> None:
    """The link stays valid, for a change of mind or a better offer."""
    with bench.db.write() as tx:
        link = follow(tx, token)
        if link.has_agreed:
            raise ConflictError("you have already agreed; tell your project manager if you want to stop")
        link.assignment.declined_at = now()


def closing(bench: Workbench, link: Link) -> Closing:
    with bench.db.read() as tx:
        offer = pay.offers_to(tx, link.assignment).shown
        hourly = offer is not None and offer.terms.method == "hourly"
        return Closing(
            offer is not None,
            hourly,
            hourly or engine_tests.needs_whole_time(tx, link.project.id),
            work.stated_minutes(tx, link.assignment),
        )


def state_time(bench: Workbench, token: str, minutes: Decimal) -> None:
    work.check_minutes(minutes)
    with bench.db.read() as tx:
        assignment = follow(tx, token).assignment
        words, recorded = work.confirmed_words(tx, assignment), work.recorded_ms(pay.units(tx, assignment.id))
    if not words:
        raise ConflictError("you have confirmed no words yet, so there is no time to state")
    if minutes * 60_000 * 2 < recorded:
        raise InputError(
            f"the editor alone recorded {recorded / 60_000:,.0f} minutes; check the hours and minutes"
        )
    with bench.db.write() as tx:
        tx.merge(StatedTime(assignment_id=follow(tx, token).assignment.id, minutes=minutes, words=words))


def statement(bench: Workbench, token: str) -> tuple[Link, Statement]:
    with bench.db.read() as tx:
        link = follow(tx, token)
        found = statements.statement_of(tx, link.assignment)
    if found.reckoning is None:
        raise NotFoundError("no rate has been set for this work, so there is no statement")
    return link, found


def excel(bench: Workbench, token: str) -> File:
    link, found = statement(bench, token)
    with bench.db.read() as tx:
        return statements.as_excel(tx, found, link.project.name)
