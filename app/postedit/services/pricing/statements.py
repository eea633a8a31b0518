"""What a translator has earned. It follows the work until a manager settles it."""

from dataclasses import dataclass
from typing import Literal

from postedit.analysis.pricing import pay as arithmetic
from postedit.core.clock import now
from postedit.core.errors import ConflictError
from postedit.core.prices import Reckoning, Terms, Work, words_in
from postedit.core.progress import Progress, silent
from postedit.core.segments import File
from postedit.services import jobs, unit_measures
from postedit.services.access import Grant, audit, project_to_change
from postedit.services.paging import Page, Paging
from postedit.services.pricing import work
from postedit.services.pricing.workbook import workbook
from postedit.services.team import assignment_in
from postedit.services.workbench import Workbench
from postedit.storage import assignments, editing, pay
from postedit.storage.database import Transaction
from postedit.storage.models.jobs import Job
from postedit.storage.models.pricing import Bill
from postedit.storage.models.work import Assignment

Standing = Literal["no rate", "offered", "declined", "agreed", "new rate offered"]


@dataclass(frozen=True, slots=True)
class Statement:
    assignment: Assignment
    standing: Standing
    terms: Terms | None
    """Those agreed to or, where there are none, those offered."""
    text: str
    """The terms of `reckoning`, in words."""
    work: Work
    current: Reckoning | None
    """For the work as it stands now."""
    settled: Bill | None
    awaits_measures: bool

    @property
    def reckoning(self) -> Reckoning | None:
        return self.settled.reckoning if self.settled else self.current

    @property
    def changed_since_settling(self) -> bool:
        return bool(self.settled and self.current and self.current.total != self.settled.reckoning.total)


def statement_of(tx: Transaction, assignment: Assignment) -> Statement:
    offers, done = pay.offers_to(tx, assignment), work.work_of(tx, assignment)
    standing: Standing
    if offers.shown is None:
        standing = "no rate"
    elif offers.agreed and offers.agreed.text == offers.shown.text:
        standing = "agreed"
    elif assignment.declined_at and assignment.declined_at > offers.shown.created_at:
        standing = "declined"
    else:
        standing = "new rate offered" if offers.agreed else "offered"
    offer, settled = offers.in_force, pay.last_settled(tx, assignment.id)
    return Statement(
        assignment,
        standing,
        offer.terms if offer else None,
        arithmetic.offer_text(settled.terms) if settled else offer.text if offer else "",
        done,
        arithmetic.statement(offer.terms, done) if offer else None,
        settled,
        editing.awaits_measures(tx, assignment),
    )


def statement(bench: Workbench, grant: Grant, assignment_id: int) -> Statement:
    with bench.db.read() as tx:
        return statement_of(tx, assignment_in(tx, grant, assignment_id))


def statements(bench: Workbench, grant: Grant, paging: Paging) -> Page[Statement]:
    with bench.db.read() as tx:
        people = [one for one in assignments.of_project(tx, grant.project.id) if not one.vacant]
        shown = people[paging.offset : paging.offset + paging.limit]
        return Page([statement_of(tx, one) for one in shown], len(people), paging)


def as_excel(tx: Transaction, found: Statement, project: str) -> File:
    title = f"Statement for {found.assignment.translator}"
    if bill := found.settled:
        done = tx.get_one(Bill, bill.id).work
        assert done is not None
        return workbook(
            title, f"{project}; settled on {bill.created_at:%Y-%m-%d}", bill.terms, bill.reckoning, done.lines
        )
    terms, current = _require_rate(found)
    return workbook(
        title, f"{project}; not settled, as of {now():%Y-%m-%d}", terms, current, found.work.lines
    )


def excel(bench: Workbench, grant: Grant, assignment_id: int) -> File:
    with bench.db.read() as tx:
        return as_excel(tx, statement_of(tx, assignment_in(tx, grant, assignment_id)), grant.project.name)


def start_settling(bench: Workbench, grant: Grant, assignment_id: int) -> Job:
    _require_rate(statement(bench, grant, assignment_id))
    return jobs.start(bench, grant, "settle", "Settling the statement", assignment_id)


def settle(bench: Workbench, grant: Grant, assignment_id: int, progress: Progress = silent) -> int:
    """Keeps the statement as it stands, with its inputs, and gives the bill's id. A later one covers all the work."""
    unit_measures.bring_up_to_date(bench, grant.project.id, progress)
    found = statement(bench, grant, assignment_id)
    terms, current = _require_rate(found)
    if not words_in(found.work.lines):
        raise ConflictError("no words are confirmed, so there is nothing to settle")
    if terms.method == "hourly" and not current.figure("hours").value:
        raise ConflictError("no time is known for this work, so it cannot be paid by the hour")
    with bench.db.write() as tx:
        project = project_to_change(tx, grant)
        audit(tx, grant, "settled a statement", assignment_in(tx, grant, assignment_id).pseudonym)
        last = pay.last_settled(tx, assignment_id)
        if last and (last.terms, last.work) == (terms, found.work):
            return last.id
        bill = Bill(
            is_quote=False,
            owner_id=project.owner_id,
            project_id=project.id,
            assignment_id=assignment_id,
            agreed_at=now(),
            terms=terms,
            reckoning=current,
            work=found.work,
        )
        tx.add(bill)
        tx.flush()
        return bill.id


def _require_rate(found: Statement) -> tuple[Terms, Reckoning]:
    if not (found.terms and found.current):
        raise ConflictError("no rate has been set for this work")
    return found.terms, found.current
