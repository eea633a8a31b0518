"""A project's translators, their links, and changes to them while work goes on."""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbers
from typing import TypeVar

from postedit.core.clock import now
from postedit.core.crowds.addresses import participant_id
from postedit.core.errors import ConflictError, InputError, LimitError, NotFoundError, about
from postedit.core.projects import allocation
from postedit.core.projects.interfaces import Condition
from postedit.services.accounts.access import Grant, audit, project_to_change
from postedit.services.accounts.credentials import new_secret
from postedit.services.app_context import AppContext
from postedit.services.projects import naming, reassignment
from postedit.services.review import dealing
from postedit.services.studies.interfaces import lacking
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import assignments, merging, planned_changes, project_rows
from postedit.storage.projects.change_plans import ChangePlan
from postedit.storage.studies import crowds

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Reassigned:
    recipient: Assignment
    moved: int
    left: int
    """Unfinished segments that stay with the sender, since the recipient already has their source."""


def link(base_url: str, assignment: Assignment) -> str | None:
    return assignment.token and f"{base_url.rstrip('/')}/t/{assignment.token}"


def open_link(base_url: str, project: Project) -> str | None:
    return project.enrolment_token and f"{base_url.rstrip('/')}/join/{project.enrolment_token}"


def translators(app: AppContext, grant: Grant) -> Sequence[Assignment]:
    with app.db.read() as tx:
        return assignments.of_project(tx, grant.project.id)


def translator(app: AppContext, grant: Grant, assignment_id: int) -> Assignment:
    with app.db.read() as tx:
        return assignment_in(tx, grant, assignment_id)


def assignment_in(tx: Transaction, grant: Grant, assignment_id: int) -> Assignment:
    assignment = tx.get(Assignment, assignment_id)
    if assignment is None or assignment.project_id != grant.project.id:
        raise NotFoundError("the project has no such translator")
    return assignment


def assignment_to_change(tx: Transaction, grant: Grant, assignment_id: int) -> Assignment:
    """Locked after its project, until the transaction ends. A batch of theirs that is being stored has this lock."""
    project_to_change(tx, grant)
    person = assignment_in(tx, grant, assignment_id)
    tx.flush()
    tx.refresh(person, with_for_update={"key_share": True})
    return person


def change(app: AppContext, project: Project, planning: Callable[[ChangePlan], Result]) -> Result:
    """Makes the change that `planning` plans. See `planned_changes.make`."""
    result = planned_changes.make(app.db, project.id, planning)
    dealing.go_on(app, project)
    app.queue.wake_measuring()
    return result


def add(app: AppContext, grant: Grant, name: str) -> Assignment:
    """The newcomer takes the work that someone has left, or else the place of the design that is filled least."""

    def planning(plan: ChangePlan) -> Assignment:
        newcomer = _newcomer(plan, name)
        _find_places(plan, [newcomer])
        audit(plan.tx, grant, "added a translator", newcomer.pseudonym)
        return newcomer

    return change(app, grant.project, planning)


def rename(app: AppContext, grant: Grant, assignment_id: int, name: str) -> Assignment:
    with app.db.write() as tx:
        project, person = project_to_change(tx, grant), assignment_to_change(tx, grant, assignment_id)
        name = _free_name(assignments.of_project(tx, project.id), name, person)
        conditions = {
            name if who == person.translator else who: given
            for who, given in project.design.conditions.items()
        }
        project.design, person.translator = replace(project.design, conditions=conditions), name
        dealing.begin(project)
        audit(tx, grant, "renamed a translator", person.pseudonym)
    dealing.go_on(app, project)
    return person


def replace_by(app: AppContext, grant: Grant, assignment_id: int, name: str) -> Reassigned:
    """Revokes the link, and gives all unfinished work to a newcomer. Finished work keeps its author."""

    def planning(plan: ChangePlan) -> Reassigned:
        leaver, newcomer = assignment_in(plan.tx, grant, assignment_id), _newcomer(plan, name)
        if not (moved := reassignment.move(plan, leaver, newcomer)):
            raise ConflictError(f"{leaver.translator} has no unfinished work to take over")
        audit(plan.tx, grant, "replaced a translator", f"{leaver.pseudonym} by {newcomer.pseudonym}")
        _remove_from_team(plan, leaver)
        return Reassigned(newcomer, moved, 0)

    return change(app, grant.project, planning)


def reassign(app: AppContext, grant: Grant, assignment_id: int, to_id: int) -> Reassigned:
    """Gives unfinished segments to a colleague who does not have them yet. One who has no link gets a new one."""

    def planning(plan: ChangePlan) -> Reassigned:
        sender, recipient = (assignment_in(plan.tx, grant, id) for id in (assignment_id, to_id))
        if not can_take_work(recipient):
            raise ConflictError(
                f"{recipient.translator} has no link, so work cannot be reassigned to them; make a new link first"
            )
        if not (moved := reassignment.move(plan, sender, recipient)):
            raise ConflictError(
                f"there is nothing to reassign: {sender.translator} has no unfinished segment that "
                f"{recipient.translator} does not already have"
            )
        detail = f"{moved} segments from {sender.pseudonym} to {recipient.pseudonym}"
        audit(plan.tx, grant, "reassigned work", detail)
        recipient.token, recipient.removed = recipient.token or new_secret(), False
        left = len(reassignment.to_do(plan, sender))
        if sender.removed or (sender.vacant and not left):
            left = _remove_from_team(plan, sender)
        return Reassigned(recipient, moved, left)

    return change(app, grant.project, planning)


def can_take_work(person: Assignment) -> bool:
    """Not an open place, unassigned work or the author of imported work."""
    return bool(person.token or person.consented_at)


def set_link(app: AppContext, grant: Grant, assignment_id: int, *, active: bool) -> Assignment:
    """The old link stops working either way; if `active`, there is a new one."""
    with app.db.write() as tx:
        person = assignment_to_change(tx, grant, assignment_id)
        person.token, person.vacant = new_secret() if active else None, False
        person.removed = person.removed and not active
        dealing.begin(project_to_change(tx, grant))
        audit(tx, grant, "made a new link" if active else "revoked a link", person.pseudonym)
    dealing.go_on(app, grant.project)
    return person


def remove(app: AppContext, grant: Grant, assignment_id: int) -> int:
    """Finished work stays theirs, and someone who never began disappears. Gives how many segments are unassigned."""

    def planning(plan: ChangePlan) -> int:
        leaver = assignment_in(plan.tx, grant, assignment_id)
        audit(plan.tx, grant, "removed a translator", leaver.pseudonym)
        return _remove_from_team(plan, leaver)

    return change(app, grant.project, planning)


def drop_unassigned(app: AppContext, grant: Grant, assignment_id: int) -> int:
    """Does without the unassigned segments that somebody else has too, whatever the balance. Gives their number."""

    def planning(plan: ChangePlan) -> int:
        holder = assignment_in(plan.tx, grant, assignment_id)
        if holder.token:
            raise ConflictError(
                f"this work cannot be dropped, because it is still assigned to {holder.translator}"
            )
        needed = reassignment.held_alone(plan, holder, reassignment.to_do(plan, holder))
        if not (dropped := reassignment.give_up(plan, holder, but=needed)):
            raise ConflictError("nobody else has these segments, so they cannot be dropped; reassign them")
        audit(plan.tx, grant, "dropped unassigned work", f"{dropped} segments of {holder.pseudonym}")
        if holder.removed or holder.vacant:
            _remove_from_team(plan, holder)
        return dropped

    return change(app, grant.project, planning)


def set_aside(plan: ChangePlan, erased: Assignment) -> None:
    """What the design needs of someone who is to be erased, finished or not, becomes unassigned work."""
    _forget_condition(plan.project, erased)
    plan.prefer_late_work(leaving=erased)
    units = [unit for unit in plan.held(erased) if unit.is_theirs and not unit.imported]
    work = [unit for unit in units if not unit.is_context]
    # Late work that a colleague holds too is theirs to finish.
    needed = [
        *reassignment.still_needed(plan, erased, [unit for unit in work if not unit.reassigned]),
        *reassignment.held_alone(plan, erased, [unit for unit in work if unit.reassigned]),
    ]
    if needed:
        (holder,) = without_people(plan, "Unassigned", 1)
        holder.removed = True
        reassignment.copy(plan, holder, [*(unit for unit in units if unit.is_context), *needed])


def open_project(app: AppContext, token: str) -> tuple[Project, bool]:
    """With whether it has a free place."""
    with app.db.read() as tx:
        project = _enrolling(tx, token)
        return project, crowds.next_free_place(tx, project.id) is not None


def by_link(app: AppContext, token: str) -> Assignment | None:
    with app.db.read() as tx:
        return assignments.by_token(tx, token)


def enrol(app: AppContext, token: str, query: Mapping[str, str] | None = None) -> Assignment:
    """For someone who came by the open link: the place of the id in their address, or else the next free one."""
    with app.db.write() as tx:
        tx.refresh(_enrolling(tx, token), with_for_update={"key_share": True})
        project = _enrolling(tx, token)  # It may have closed while the lock was awaited.
        participant = participant_id(query or {}, project.task.participant_parameter)
        if place := participants_place(tx, project, participant):
            return place
        if lacking(tx, project):
            raise ConflictError("this study is not ready yet; try again later")
        place = crowds.next_free_place(tx, project.id)
        if place is None:
            raise ConflictError("all places in this study are taken")
        place.vacant, place.token, place.completion_code = False, new_secret(), secrets.token_hex(4).upper()
        place.participant_id, place.enrolled_at = participant, now()
        merging.note_change(tx, project.id)
        return place


def participants_place(tx: Transaction, project: Project, participant: str | None) -> Assignment | None:
    place = crowds.by_participant_id(tx, project.id, participant) if participant else None
    if place and not place.token:
        raise ConflictError("your place in this study is no longer open, and each person gets only one")
    return place


def add_open_places(app: AppContext, grant: Grant, count: int) -> None:
    """More places in the design, and an open link to them if there is none."""
    if not 1 <= count <= 100:
        raise InputError("add from 1 to 100 places at a time")

    def planning(plan: ChangePlan) -> None:
        plan.project.enrolment_token = plan.project.enrolment_token or new_secret()
        places = without_people(plan, "Participant", count)
        for place in places:
            place.vacant = True
        _find_places(plan, places)
        idle = sum(not reassignment.to_do(plan, place) for place in places)
        if idle and not dealing.has_texts_for(plan.tx, plan.project, idle):
            raise ConflictError(
                "the text is already assigned, so there is not enough work for so many new places"
            )
        audit(plan.tx, grant, "added open places", str(count))

    change(app, grant.project, planning)


def close_enrolment(app: AppContext, grant: Grant) -> None:
    """Revokes the open link, and drops the places that nobody took. What only they held becomes unassigned."""

    def planning(plan: ChangePlan) -> None:
        plan.project.enrolment_token = None
        for place in reassignment.give_up_open_places(plan, [one for one in plan.people if one.vacant]):
            _remove_from_team(plan, place)
        audit(plan.tx, grant, "closed the open link")

    change(app, grant.project, planning)


def _enrolling(tx: Transaction, token: str) -> Project:
    project = project_rows.by_enrolment_token(tx, token)
    if project is None or project.status != "open":
        raise NotFoundError("this study is not open to new participants")
    return project


def _newcomer(plan: ChangePlan, name: str) -> Assignment:
    return plan.add_person(_free_name(plan.people, name), new_secret())


def without_people(plan: ChangePlan, title: str, count: int) -> list[Assignment]:
    """Assignments with no link, which are known by their title and number."""
    taken, added = _names(plan.people), []
    for _ in range(count):
        name = _numbered(title, plan.next_number(), taken)
        taken.add(name.casefold())
        added.append(plan.add_person(name, None))
    return added


def _names(people: Sequence[Assignment], but: Assignment | None = None) -> set[str]:
    return {one.translator.casefold() for one in people if one is not but}


@about("name")
def _free_name(people: Sequence[Assignment], name: str, renamed: Assignment | None = None) -> str:
    name = naming.clean_name(name, "a translator")
    if name.casefold() in _names(people, renamed):
        raise ConflictError(f"the project already has a translator named {name!r}")
    return name


def _numbered(title: str, first: int, taken: set[str]) -> str:
    return next(name for number in numbers(first) if (name := f"{title} {number}").casefold() not in taken)


def _find_places(plan: ChangePlan, newcomers: Sequence[Assignment]) -> None:
    project, people = plan.project, list(plan.people)
    if len(people) > naming.MAX_TRANSLATORS:
        raise LimitError(f"a project can have up to {naming.MAX_TRANSLATORS:,} translators")
    items, design = list(project_rows.items(plan.tx, project.id)), project.design
    if not items and project.reviews_id is None:
        raise ConflictError("this project contains only imported work, so there is nothing to assign")
    leavers = (one for one in people if one.removed and _remove_from_team(plan, one))
    held = Counter[tuple[int, Condition]]()
    for newcomer in newcomers:
        leaver = next(leavers, None)
        if items and (leaver is None or design.distribution == "overlap"):
            held = held or plan.held_by_others(newcomer)
            places = allocation.newcomers_places(items, design, newcomer.number, held)
            plan.add_units(newcomer, places)
            held.update((place.item.number, place.condition) for place in places)
        if leaver:
            reassignment.move(plan, leaver, newcomer)
            _remove_from_team(plan, leaver)
    dealing.begin(project)


def _remove_from_team(plan: ChangePlan, leaver: Assignment) -> int:
    """Takes someone out of the team, and gives the number of segments that they leave unassigned. Safe to repeat."""
    was_in_team = not leaver.removed
    leaver.token, leaver.vacant, leaver.removed = None, False, True
    plan.prefer_late_work(leaving=leaver)
    needed = reassignment.still_needed(plan, leaver, reassignment.to_do(plan, leaver))
    reassignment.give_up(plan, leaver, but=needed)
    if not plan.has_begun(leaver):
        _forget_condition(plan.project, leaver)
        if not needed:
            plan.erase(leaver)
        elif was_in_team:
            leaver.translator = _numbered("Unassigned", leaver.number, _names(plan.people, leaver))
            leaver.declined_at, leaver.completion_code = None, ""
            leaver.participant_id = leaver.enrolled_at = None
    return len(needed)


def _forget_condition(project: Project, leaver: Assignment) -> None:
    others = {name: given for name, given in project.design.conditions.items() if name != leaver.translator}
    project.design = replace(project.design, conditions=others)
