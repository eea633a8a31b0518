"""Terms that translators propose. Each sees their own at once; the others do when a manager has approved them."""

from dataclasses import dataclass

from postedit.core.errors import ConflictError, ForbiddenError, InputError, LimitError, NotFoundError
from postedit.core.projects.segments import Term
from postedit.core.text.tags import MARKER
from postedit.services.accounts.access import Grant, audit, project_to_change
from postedit.services.app_context import AppContext
from postedit.services.editor.links import follow_to_work
from postedit.services.memory import management, project_links
from postedit.storage.database import Transaction
from postedit.storage.memory import entries, proposals
from postedit.storage.models.base import storable
from postedit.storage.models.memories import Resource
from postedit.storage.models.projects import Project
from postedit.storage.models.terms import ProposedTerm
from postedit.storage.models.work import Assignment
from postedit.storage.projects import project_rows

LONGEST_TERM, LONGEST_NOTE, MOST_WAITING = 200, 1000, 500


@dataclass(frozen=True, slots=True)
class Proposal:
    id: int
    term: Term
    translator: str


def propose(app: AppContext, token: str, typed: Term) -> None:
    """Proposing a term twice does no harm."""
    term = _checked(typed)
    with app.db.read() as tx:
        link = follow_to_work(tx, token)
        if "terms" not in link.features:
            raise ForbiddenError("this project does not allow proposing terms")
        for known in project_links.terms(tx, link.project.reviews_id or link.project.id):
            if (known.source, known.target) == (term.source, term.target):
                raise ConflictError(
                    f"the glossary {'forbids' if known.forbidden else 'already has'} this term"
                )
    with app.db.write() as tx:
        link = follow_to_work(tx, token)
        tx.refresh(link.assignment, with_for_update={"key_share": True})
        waiting = proposals.by(tx, link.assignment.id)
        if same := next(
            (one for one in waiting if (one.source, one.target) == (term.source, term.target)), None
        ):
            same.note = term.note or same.note
        elif len(waiting) >= MOST_WAITING:
            raise LimitError(
                f"{MOST_WAITING} of your terms are still waiting for approval; ask your manager to approve "
                "or reject them"
            )
        else:
            tx.add(
                ProposedTerm(
                    assignment_id=link.assignment.id, source=term.source, target=term.target, note=term.note
                )
            )


def waiting(app: AppContext, grant: Grant) -> list[Proposal]:
    with app.db.read() as tx:
        return [
            Proposal(one.id, Term(one.source, one.target, note=one.note), grant.name_of(person))
            for one, person in proposals.in_project(tx, grant.project.id)
        ]


def approve(app: AppContext, grant: Grant, proposal_id: int, typed: Term, glossary_id: int | None) -> None:
    """As the manager has corrected it, into one of the project's glossaries, or else into a new one."""
    term = _checked(typed)
    with app.db.write() as tx:
        project = project_to_change(tx, grant)
        _remove(tx, grant, proposal_id)
        glossary = _glossary(tx, grant, project, glossary_id)
        entries.add(tx, glossary, [term])
        audit(tx, grant, "approved a term", glossary.name)


def reject(app: AppContext, grant: Grant, proposal_id: int) -> None:
    with app.db.write() as tx:
        project_to_change(tx, grant)
        _remove(tx, grant, proposal_id)
        audit(tx, grant, "rejected a term")


def _remove(tx: Transaction, grant: Grant, proposal_id: int) -> None:
    found = tx.get(ProposedTerm, proposal_id)
    if found is None or tx.get_one(Assignment, found.assignment_id).project_id != grant.project.id:
        raise NotFoundError(
            "this term is no longer waiting for approval; someone may have just approved or rejected it"
        )
    tx.delete(found)


def _glossary(tx: Transaction, grant: Grant, project: Project, glossary_id: int | None) -> Resource:
    reader = project_rows.require(tx, project.reviews_id or project.id)
    if glossary_id is None:
        return project_links.new_glossary(tx, reader, grant.actor.id)
    if glossary_id not in [one.id for one in project_links.read_by(tx, reader.id, "glossary")]:
        raise NotFoundError("the project no longer uses this glossary")
    reached = management.reached(tx, grant.actor, glossary_id, "glossary")
    return management.to_change(tx, management.ResourceGrant(grant.actor, reached))


def _checked(typed: Term) -> Term:
    source, target, note = (
        " ".join(MARKER.sub("", storable(text)).split()) for text in (typed.source, typed.target, typed.note)
    )
    if not (source and target):
        raise InputError("give the term in both languages")
    if max(len(source), len(target)) > LONGEST_TERM or len(note) > LONGEST_NOTE:
        raise LimitError(f"a term may have up to {LONGEST_TERM} characters, and its note {LONGEST_NOTE:,}")
    return Term(source, target, note=note)
