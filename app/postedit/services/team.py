"""A project's translators, their links, and changes to them while work goes on."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from postedit.core.allocation import Item, Place
from postedit.core.errors import ConflictError, InputError, NotFoundError
from postedit.core.presets import Setup
from postedit.services import creation, naming
from postedit.services.access import Grant, audit, project_to_change
from postedit.services.credentials import new_secret
from postedit.services.workbench import Workbench
from postedit.storage import assignments, projects
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment, UnitRow

_CUT = ("split", "overlap")
"""The distributions that give a segment to one translator alone."""


def link(base_url: str, assignment: Assignment) -> str | None:
    return assignment.token and f"{base_url.rstrip('/')}/t/{assignment.token}"


def open_link(base_url: str, project: Project) -> str | None:
    return project.enrolment_token and f"{base_url.rstrip('/')}/join/{project.enrolment_token}"


def translators(bench: Workbench, grant: Grant) -> Sequence[Assignment]:
    with bench.db.read() as tx:
        return assignments.of_project(tx, grant.project.id)


def translator(bench: Workbench, grant: Grant, assignment_id: int) -> Assignment:
    with bench.db.read() as tx:
        return assignment_in(tx, grant, assignment_id)


def assignment_in(tx: Transaction, grant: Grant, assignment_id: int) -> Assignment:
    assignment = tx.get(Assignment, assignment_id)
    if assignment is None or assignment.project_id != grant.project.id:
        raise NotFoundError("the project has no such translator")
    return assignment


def add(bench: Workbench, grant: Grant, name: str) -> Assignment:
    """The newcomer takes the next place of the design. Of a split text they get only what everyone gets."""
    with bench.db.write() as tx:
        project = project_to_change(tx, grant)
        assignment = _newcomer(tx, project, name)
        assignments.add_units(
            tx, assignment, _next_place(tx, project, assignment.number), project.design.mode
        )
        audit(tx, grant, "added a translator", assignment.pseudonym)
    bench.queue.wake_measuring()
    return assignment


def replace_by(bench: Workbench, grant: Grant, assignment_id: int, name: str) -> Assignment:
    """Revokes the link, and gives all unfinished work to a newcomer. Finished work keeps its author."""
    with bench.db.write() as tx:
        project = project_to_change(tx, grant)
        leaver = assignment_in(tx, grant, assignment_id)
        leaver.token, leaver.vacant = None, False
        newcomer = _newcomer(tx, project, name)
        if not _hand_on(tx, project, leaver, newcomer):
            raise ConflictError(f"{leaver.translator} has no unfinished work to take over")
        audit(tx, grant, "replaced a translator", f"{leaver.pseudonym} by {newcomer.pseudonym}")
    bench.queue.wake_measuring()
    return newcomer


def hand_on(bench: Workbench, grant: Grant, assignment_id: int, to_id: int) -> int:
    """Gives unfinished segments to a colleague who does not have them yet, and says how many."""
    with bench.db.write() as tx:
        project = project_to_change(tx, grant)
        giver, taker = assignment_in(tx, grant, assignment_id), assignment_in(tx, grant, to_id)
        if taker.token is None:
            raise ConflictError(f"{taker.translator} has no link, and so cannot take work")
        moved = _hand_on(tx, project, giver, taker)
        if not moved:
            raise ConflictError(f"{giver.translator} has no unfinished segment that {taker.translator} lacks")
        audit(tx, grant, "handed work on", f"{moved} segments from {giver.pseudonym} to {taker.pseudonym}")
    bench.queue.wake_measuring()
    return moved


def set_link(bench: Workbench, grant: Grant, assignment_id: int, *, active: bool) -> Assignment:
    """The old link stops working either way; if `active`, there is a new one."""
    with bench.db.write() as tx:
        assignment = assignment_in(tx, grant, assignment_id)
        assignment.token, assignment.vacant = new_secret() if active else None, False
        audit(tx, grant, "made a new link" if active else "revoked a link", assignment.pseudonym)
        return assignment


def remove(bench: Workbench, grant: Grant, assignment_id: int) -> None:
    """Someone who never agreed to begin disappears. Anyone else loses their link, and their work stays."""
    with bench.db.write() as tx:
        assignment = assignment_in(tx, grant, assignment_id)
        audit(tx, grant, "removed a translator", assignment.pseudonym)
        alone_with_work = grant.project.design.distribution in _CUT and assignments.unfinished(
            tx, assignment.id
        )
        if assignment.consented_at or assignments.has_work(tx, assignment.id) or alone_with_work:
            assignment.token, assignment.vacant = None, False
        else:
            assignments.erase(tx, assignment.id)


def set_aside(tx: Transaction, project: Project, leaver: Assignment) -> None:
    """What only the leaver has goes, untouched, to a place with no link, from which it can be handed on."""
    if project.design.distribution in _CUT and (units := assignments.held_alone(tx, leaver)):
        place = _newcomer(tx, project, None, "Unassigned")
        place.vacant = False
        assignments.add_units(tx, place, map(_place_of, units), project.design.mode)


def open_project(bench: Workbench, token: str) -> tuple[Project, bool]:
    """With whether it has a free place."""
    with bench.db.read() as tx:
        project = _enrolling(tx, token)
        return project, any(one.vacant for one in assignments.of_project(tx, project.id))


def by_link(bench: Workbench, token: str) -> Assignment | None:
    with bench.db.read() as tx:
        return assignments.by_token(tx, token)


def enrol(bench: Workbench, token: str) -> Assignment:
    """Gives a participant who came by the open link the next free place of the design."""
    with bench.db.write() as tx:
        project = _enrolling(tx, token)
        tx.refresh(project, with_for_update={"key_share": True})
        place = next((one for one in assignments.of_project(tx, project.id) if one.vacant), None)
        if place is None:
            raise ConflictError("all places in this study are taken")
        place.vacant, place.token, place.completion_code = False, new_secret(), secrets.token_hex(4).upper()
        return place


def add_open_places(bench: Workbench, grant: Grant, count: int) -> None:
    """More places in the design, and an open link to them if there is none."""
    if not 1 <= count <= 100:
        raise InputError("add from 1 to 100 places at a time")
    with bench.db.write() as tx:
        project = project_to_change(tx, grant)
        project.enrolment_token = project.enrolment_token or new_secret()
        for _ in range(count):
            place = _newcomer(tx, project, None)
            assignments.add_units(tx, place, _next_place(tx, project, place.number), project.design.mode)
        audit(tx, grant, "added open places", str(count))
    bench.queue.wake_measuring()


def close_enrolment(bench: Workbench, grant: Grant) -> None:
    """Revokes the open link, and drops the places that nobody took."""
    with bench.db.write() as tx:
        project_to_change(tx, grant).enrolment_token = None
        for place in assignments.of_project(tx, grant.project.id):
            if place.vacant:
                assignments.erase(tx, place.id)
        audit(tx, grant, "closed the open link")


def _enrolling(tx: Transaction, token: str) -> Project:
    project = projects.by_enrolment_token(tx, token)
    if project is None or project.status != "open":
        raise NotFoundError("this study is not open to new participants")
    return project


def _newcomer(tx: Transaction, project: Project, name: str | None, title: str = "Participant") -> Assignment:
    """Without a name, an open place that is known by its title and number."""
    present = assignments.of_project(tx, project.id)
    number = max((one.number for one in present), default=0) + 1
    cleaned = naming.clean_name(f"{title} {number}" if name is None else name, "a translator")
    if any(one.translator.casefold() == cleaned.casefold() for one in present):
        raise ConflictError(f"the project already has a translator named {cleaned!r}")
    token = None if name is None else new_secret()
    assignment = Assignment(
        project_id=project.id, number=number, translator=cleaned, token=token, vacant=not token
    )
    tx.add(assignment)
    tx.flush()
    return assignment


def _next_place(tx: Transaction, project: Project, number: int) -> list[Place]:
    items = list(projects.items(tx, project.id))
    if not items:
        raise ConflictError("this project holds only imported work, so there is nothing to assign")
    design = project.design
    names = {one.number: one.translator for one in assignments.of_project(tx, project.id)}
    people = [names.get(place, f"\0{place}") for place in range(1, number + 1)]
    if design.distribution in _CUT:
        # With a translator for each side of a cut, what both have is what everyone gets.
        first, second = creation.plan(items, ["", ""], Setup(design)).places
        both = {place.item.number for place in first}
        return [place for place in second if place.item.number in both]
    kept = {name: condition for name, condition in design.conditions.items() if name in people}
    return creation.plan(items, people, Setup(replace(design, conditions=kept))).places[-1]


def _hand_on(tx: Transaction, project: Project, giver: Assignment, taker: Assignment) -> int:
    """The taker starts from the MT, so that their measures are their own."""
    seen = assignments.segment_numbers(tx, taker.id)
    units = [unit for unit in assignments.unfinished(tx, giver.id) if unit.segment_number not in seen]
    assignments.add_units(tx, taker, map(_place_of, units), project.design.mode)
    assignments.mark_handed_on(tx, [unit.id for unit in units])
    return len(units)


def _place_of(unit: UnitRow) -> Place:
    return Place(Item(unit.segment_number, "", unit.words, False, ()), unit.system, unit.practice)
