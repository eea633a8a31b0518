"""Places that an open link gives out, and takes back when they are abandoned."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta

from postedit.core.clock import now
from postedit.core.crowds.addresses import participant_id
from postedit.core.errors import ConflictError, NotFoundError
from postedit.services.accounts.access import Actor, Grant, audit
from postedit.services.app_context import AppContext
from postedit.services.projects import reassignment, team
from postedit.storage.database import Transaction
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects.change_plans import ChangePlan
from postedit.storage.studies import crowds

ABANDONED = "abandoned their place"
_SWEEPER = Actor(None, "time limit", "administrator")


def returning(
    app: AppContext, project: Project, query: Mapping[str, str]
) -> tuple[str | None, Assignment | None]:
    """The id in an address, and the place that it has."""
    participant = participant_id(query, project.task.participant_parameter)
    with app.db.read() as tx:
        return participant, team.participants_place(tx, project, participant)


def reopen(app: AppContext, grant: Grant, assignment_id: int) -> None:
    """Excludes a participant, as after failed checks, and offers their place to the next one."""

    def planning(plan: ChangePlan) -> None:
        project, person = plan.project, team.assignment_in(plan.tx, grant, assignment_id)
        if not person.enrolled_at or person.released_at:
            raise ConflictError(f"{person.translator} did not join through the open link")
        if not project.enrolment_token:
            raise ConflictError(
                "the open link is closed, so nobody could take the place; add an open place first"
            )
        _release(plan, grant.actor, person, "replaced by another participant")

    team.change(app, grant.project, planning)


def sweep(app: AppContext) -> None:
    with app.db.read() as tx:
        due = [project for project in crowds.enrolling(tx) if _abandoned(tx, project)]
    for project in due:
        with suppress(NotFoundError, ConflictError):
            team.change(app, project, _release_abandoned)


def _release_abandoned(plan: ChangePlan) -> None:
    if plan.project.enrolment_token:
        for person in _abandoned(plan.tx, plan.project):
            _release(plan, _SWEEPER, person, ABANDONED)


def _abandoned(tx: Transaction, project: Project) -> list[Assignment]:
    if project.task.release_minutes is None:
        return []
    return crowds.abandoned(tx, project.id, now() - timedelta(minutes=project.task.release_minutes))


def _release(plan: ChangePlan, actor: Actor, person: Assignment, reason: str) -> None:
    """The next participant gets the whole place afresh. What was done in it is kept, and excluded."""
    audit(plan.tx, Grant(actor, plan.project), "freed a place", person.pseudonym)
    person.token = None
    if not plan.has_begun(person):
        person.vacant, person.completion_code = True, ""
        person.participant_id = person.enrolled_at = person.declined_at = None
        return
    person.released_at, person.excluded_because = now(), person.excluded_because or reason
    units = [unit for unit in plan.held(person) if unit.is_theirs]
    (place,) = team.without_people(plan, "Participant", 1)
    place.vacant = True
    plan.add_units(place, map(reassignment.place_of, units))
    reassignment.give_up(plan, person)
