"""What a translator has earned. It follows the work until a manager settles it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from postedit.analysis.pricing import pay as arithmetic
from postedit.core.clock import now
from postedit.core.errors import ConflictError
from postedit.core.pricing.prices import PayableWork, PriceBreakdown, Terms, words_in
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import File
from postedit.services.accounts.access import Grant, audit
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.paging import Page, Paging
from postedit.services.pricing import work
from postedit.services.pricing.workbook import Balance, workbook
from postedit.services.projects.team import assignment_in
from postedit.services.results import unit_measures
from postedit.storage.database import Transaction
from postedit.storage.editor import editing
from postedit.storage.models.jobs import Job
from postedit.storage.models.pricing import Bill
from postedit.storage.models.work import Assignment
from postedit.storage.pricing import pay
from postedit.storage.pricing.pay import Offers
from postedit.storage.projects import assignments, planned_changes
from postedit.storage.projects.change_plans import ChangePlan

RateStatus = Literal["no rate", "offered", "declined", "agreed", "new rate offered", "new rate declined"]


@dataclass(frozen=True, slots=True)
class Statement:
    assignment: Assignment
    rate_status: RateStatus
    terms: Terms | None
    """Those agreed to or, where there are none, those offered."""
    text: str
    """The terms in words."""
    work: PayableWork
    current: PriceBreakdown | None
    """For the work as it stands now."""
    settled: Bill | None
    """The last one, which covers the earlier ones."""
    awaits_measures: bool

    @property
    def breakdown(self) -> PriceBreakdown | None:
        return self.settled.breakdown if self.settled else self.current

    @property
    def settled_total(self) -> Decimal:
        if self.settled and self.current and self.settled.breakdown.currency == self.current.currency:
            return self.settled.breakdown.total
        return Decimal()

    @property
    def due(self) -> Decimal:
        """For work that is not settled yet. It is negative where more was settled than the work now comes to."""
        return self.current.total - self.settled_total if self.current else Decimal()

    @property
    def is_settled(self) -> bool:
        return self.settled is not None and not self.due

    @property
    def balance(self) -> Balance | None:
        """What goes below the total, where something was settled before."""
        if self.settled and self.is_settled:
            return balance_of(self.settled)
        return Balance(self.settled_total, self.due, settled=False) if self.settled else None

    @property
    def lacks_agreement(self) -> bool:
        """The author of imported work has no link by which to agree."""
        asked = self.rate_status == "offered" and self.assignment.consented_at is not None
        return asked or self.rate_status == "declined"


def balance_of(bill: Bill) -> Balance | None:
    return Balance(bill.settled_before, bill.amount, settled=True) if bill.settled_before else None


def statement_of(tx: Transaction, assignment: Assignment) -> Statement:
    offers, settled = pay.offers_to(tx, assignment), pay.last_settled(tx, assignment.id)
    offer, done = offers.agreed or offers.proposed, work.work_of(tx, assignment, offers.agreements)
    terms, text = (offer.terms, offer.text) if offer else (None, "")
    if (
        settled
        and offer
        and not offers.agreed
        and offer.created_at > settled.created_at
        and not offer.assignment_id
    ):
        # Settling stands in for agreeing, so a later rate for the project does not reach this work.
        terms, text = settled.terms, arithmetic.offer_text(settled.terms)
    return Statement(
        assignment,
        _rate_status(offers),
        terms,
        text,
        done,
        arithmetic.statement(terms, done) if terms else None,
        settled,
        editing.awaits_measures(tx, assignment),
    )


def _rate_status(offers: Offers) -> RateStatus:
    if offers.proposed is None:
        return "agreed" if offers.agreed else "no rate"
    if offers.agreed:
        return "new rate declined" if offers.declined else "new rate offered"
    return "declined" if offers.declined else "offered"


def statement(app: AppContext, grant: Grant, assignment_id: int) -> Statement:
    with app.db.read() as tx:
        return statement_of(tx, assignment_in(tx, grant, assignment_id))


def statements(app: AppContext, grant: Grant, paging: Paging) -> Page[Statement]:
    with app.db.read() as tx:
        people = [one for one in assignments.of_project(tx, grant.project.id) if _is_someone(tx, one)]
        shown = people[paging.offset : paging.offset + paging.limit]
        return Page([statement_of(tx, one) for one in shown], len(people), paging)


def of_erased_translators(app: AppContext, grant: Grant) -> list[Bill]:
    with app.db.read() as tx:
        return [bill for bill in pay.settled_in(tx, grant.project.id) if bill.assignment_id is None]


def as_excel(found: Statement, project: str) -> File:
    terms, current = _require_rate(found)
    if found.settled and found.is_settled:
        scope = f"{project}; settled on {found.settled.created_at:%Y-%m-%d}"
    else:
        scope = f"{project}; not settled, as of {now():%Y-%m-%d}"
    return workbook(
        f"Statement for {found.assignment.translator}", scope, terms, current, found.work, found.balance
    )


def excel(app: AppContext, grant: Grant, assignment_id: int) -> File:
    return as_excel(statement(app, grant, assignment_id), grant.project.name)


def start_settling(app: AppContext, grant: Grant, assignment_id: int) -> Job:
    _require_rate(statement(app, grant, assignment_id))
    return lifecycle.start(app, grant, "settle", "Settling the statement", assignment_id)


def settle(app: AppContext, grant: Grant, assignment_id: int, progress: Progress = silent) -> int:
    """Keeps the statement as it stands, with its inputs, and gives the bill's id.

    A later one lists all the work, and takes off what was settled before.
    """
    unit_measures.bring_up_to_date(app, grant.project.id, progress)

    def planning(plan: ChangePlan) -> Bill:
        tx, project = plan.tx, plan.project
        found = statement_of(tx, assignment_in(tx, grant, assignment_id))
        terms, current = _require_rate(found)
        if found.settled and found.is_settled:
            return found.settled
        if not (words_in(found.work.lines) or current.total or found.settled):
            raise ConflictError("no words are confirmed, so there is nothing to settle")
        if found.lacks_agreement:
            raise ConflictError(
                f"{found.assignment.translator} has not agreed to this rate, so it cannot be settled; they "
                "agree by opening their link while the project is open"
            )
        if terms.method == "hourly" and not current.figure("hours").value:
            raise ConflictError("no time is known for this work, so it cannot be paid by the hour")
        audit(tx, grant, "settled a statement", found.assignment.pseudonym)
        bill = Bill(
            is_quote=False,
            owner_id=project.owner_id,
            project_id=project.id,
            assignment_id=assignment_id,
            agreed_at=now(),
            terms=terms,
            breakdown=current,
            settled_before=found.settled_total,
            work=found.work,
        )
        tx.add(bill)
        return bill

    return planned_changes.make(app.db, grant.project.id, planning).id


def _is_someone(tx: Transaction, one: Assignment) -> bool:
    """Not an open place, nor unassigned work."""
    return not one.vacant and (not one.removed or assignments.has_begun(tx, one))


def _require_rate(found: Statement) -> tuple[Terms, PriceBreakdown]:
    if not (found.terms and found.current):
        raise ConflictError("no rate has been set for this work")
    return found.terms, found.current
