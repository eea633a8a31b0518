"""A translator's own rate, time and statement. None of it names an engine or a system."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from postedit.core.clock import now
from postedit.core.errors import ConflictError, InputError, NotFoundError
from postedit.core.projects.segments import File
from postedit.core.text.tags import without_tags
from postedit.services.app_context import AppContext
from postedit.services.editor.links import Link, follow
from postedit.services.pricing import statements, work
from postedit.services.pricing.statements import Statement
from postedit.storage.database import Transaction
from postedit.storage.models.pricing import StatedTime
from postedit.storage.pricing import engine_tests, pay

SAMPLE = 4


@dataclass(frozen=True, slots=True)
class RateProposal:
    """What a translator sees beside a rate that they have yet to agree to."""

    words: int
    sample: Sequence[tuple[str, str]]
    """Source and draft; either may be empty."""
    declined: bool
    agreed: str
    """The rate that they have now, in Markdown; empty for a first offer."""


@dataclass(frozen=True, slots=True)
class PaySummary:
    has_rate: bool
    paid_by_the_hour: bool
    needs_time: bool
    """A price rests on this task's whole time."""
    stated_minutes: Decimal | None
    """None also where more was confirmed since."""
    earlier_minutes: Decimal | None
    """The last time that they confirmed, whatever it covers."""


def proposal(app: AppContext, link: Link) -> RateProposal | None:
    assignment = link.assignment
    with app.db.read() as tx:
        offers = pay.offers_to(tx, assignment)
        if offers.shown is offers.agreed:
            return None
        shown = link.task.show_source
        sample = [
            (without_tags(row.source or "") if shown else "", without_tags(row.mt or ""))
            for row in pay.sample(tx, assignment.id, SAMPLE)
        ]
        words = sum(pay.words_by_status(tx, assignment).values())
        return RateProposal(words, sample, offers.declined, offers.agreed.text if offers.agreed else "")


def decline(app: AppContext, token: str, terms_digest: str = "") -> None:
    """Someone who has a rate goes on at it. Anyone else keeps their link, for a change of mind or a better offer."""
    with app.db.write() as tx:
        link = _follow_to_change(tx, token)
        offers = pay.offers_to(tx, link.assignment)
        if offers.declined:
            return
        if offers.proposed is None:
            raise ConflictError(
                "there is no new rate to decline; tell your project manager if you want to stop"
            )
        if terms_digest not in ("", link.terms_digest):
            raise ConflictError("the terms have just been changed; open your link again to read them")
        link.assignment.declined_at = now()


def pay_summary(app: AppContext, link: Link) -> PaySummary:
    with app.db.read() as tx:
        offers, stated = pay.offers_to(tx, link.assignment), tx.get(StatedTime, link.assignment.id)
        rates = [one.offer for one in offers.agreements] or list(filter(None, [offers.proposed]))
        hourly = any(offer.terms.method == "hourly" for offer in rates)
        return PaySummary(
            bool(rates),
            hourly,
            hourly or engine_tests.needs_whole_time(tx, link.project.id),
            work.stated_minutes(tx, link.assignment),
            stated.minutes if stated else None,
        )


def state_time(app: AppContext, token: str, minutes: Decimal) -> None:
    work.check_minutes(minutes)
    with app.db.read() as tx:
        rows = pay.units(tx, follow(tx, token).assignment.id)
    with app.db.write() as tx:
        assignment = _follow_to_change(tx, token).assignment
        if not work.confirmed_words(tx, assignment):
            raise ConflictError("you have confirmed no words yet, so you cannot enter a time yet")
        if minutes * 60_000 * 2 < (recorded := work.recorded_ms(rows)):
            raise InputError(
                f"this time is much shorter than the {recorded / 60_000:,.0f} minutes that the editor "
                "recorded; check the hours and minutes"
            )
        work.keep_time(tx, assignment, rows, minutes)


def statement(app: AppContext, token: str) -> tuple[Link, Statement]:
    with app.db.read() as tx:
        link = follow(tx, token)
        found = statements.statement_of(tx, link.assignment)
    if found.breakdown is None:
        raise NotFoundError("no rate has been set for this work, so there is no statement")
    return link, found


def excel(app: AppContext, token: str) -> File:
    link, found = statement(app, token)
    return statements.as_excel(found, link.project.name)


def _follow_to_change(tx: Transaction, token: str) -> Link:
    """As it stands once the assignment's lock is held."""
    tx.refresh(follow(tx, token).assignment, with_for_update={"key_share": True})
    return follow(tx, token)
