"""A project's translators."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Request, UploadFile
from pydantic import BaseModel, Field

from postedit.formats.io.limits import MAX_SAVED_WORK_BYTES
from postedit.services.accounts import access
from postedit.services.accounts.access import Grant
from postedit.services.editor import saved_work
from postedit.services.projects import team
from postedit.services.results import exclusions
from postedit.storage.models.work import Assignment
from postedit.web.api.schemas import Body
from postedit.web.dependencies import App, Id, Manageable, uploaded
from postedit.web.templating import base_url

router = APIRouter(prefix="/projects/{project_id}", tags=["translators"])


class TranslatorOut(BaseModel):
    id: int
    name: str
    pseudonym: str
    link: str | None = Field(description="None where it is revoked, or the place is not taken.")
    vacant: bool
    removed: bool = Field(description="They have left the team, and their unfinished work is unassigned.")
    consented_at: datetime | None
    completion_code: str
    participant_id: str | None = Field(description="From the address by which they came.")
    excluded_because: str


class Name(Body):
    name: str


class ReassignIn(Body):
    to: Annotated[int, Field(ge=1, le=2**53, description="The id of the translator who takes the work.")]


class ExclusionIn(Body):
    reason: str = Field(description="An empty reason ends the exclusion.")


class Places(Body):
    count: int


class Count(BaseModel):
    count: int


class OpenLink(BaseModel):
    link: str | None


def _shown(request: Request, grant: Grant, one: Assignment) -> TranslatorOut:
    return TranslatorOut(
        id=one.id,
        name=one.translator,
        pseudonym=grant.pseudonym_of(one),
        link=team.link(base_url(request), one),
        vacant=one.vacant,
        removed=one.removed,
        consented_at=one.consented_at,
        completion_code=one.completion_code,
        participant_id=one.participant_id,
        excluded_because=one.excluded_because,
    )


@router.get("/translators")
def list_translators(request: Request, app: App, grant: Manageable) -> list[TranslatorOut]:
    """The translators with their personal links."""
    return [_shown(request, grant, one) for one in team.translators(app, grant)]


@router.post("/translators", status_code=201)
def add_translator(request: Request, app: App, grant: Manageable, body: Name) -> TranslatorOut:
    """Add a translator, who takes unassigned work, or else the next place of the design."""
    return _shown(request, grant, team.add(app, grant, body.name))


@router.patch("/translators/{assignment_id}")
def rename_translator(
    request: Request, app: App, grant: Manageable, assignment_id: Id, body: Name
) -> TranslatorOut:
    """Correct a translator's name. Their link, pseudonym and work stay."""
    return _shown(request, grant, team.rename(app, grant, assignment_id, body.name))


@router.delete("/translators/{assignment_id}", status_code=204)
def remove_translator(app: App, grant: Manageable, assignment_id: Id) -> None:
    """Remove a translator. Their finished work stays, and what the design still needs becomes unassigned."""
    team.remove(app, grant, assignment_id)


@router.post("/translators/{assignment_id}/link")
def renew_link(request: Request, app: App, grant: Manageable, assignment_id: Id) -> TranslatorOut:
    """Make a new personal link. The old one stops working."""
    return _shown(request, grant, team.set_link(app, grant, assignment_id, active=True))


@router.delete("/translators/{assignment_id}/link", status_code=204)
def revoke_link(app: App, grant: Manageable, assignment_id: Id) -> None:
    """Revoke a personal link."""
    team.set_link(app, grant, assignment_id, active=False)


@router.post("/translators/{assignment_id}/replacement", status_code=201)
def replace_translator(
    request: Request, app: App, grant: Manageable, assignment_id: Id, body: Name
) -> TranslatorOut:
    """Revoke the link, and give the unfinished work to a newcomer."""
    return _shown(request, grant, team.replace_by(app, grant, assignment_id, body.name).recipient)


@router.post("/translators/{assignment_id}/hand-on")
def reassign_work(app: App, grant: Manageable, assignment_id: Id, body: ReassignIn) -> Count:
    """Reassign unfinished segments to a colleague who does not have them yet."""
    return Count(count=team.reassign(app, grant, assignment_id, body.to).moved)


@router.delete("/translators/{assignment_id}/unassigned")
def drop_unassigned_work(app: App, grant: Manageable, assignment_id: Id) -> Count:
    """Drop a former translator's unfinished segments, if another translator also has them."""
    return Count(count=team.drop_unassigned(app, grant, assignment_id))


@router.put("/translators/{assignment_id}/exclusion", status_code=204)
def exclude_translator(app: App, grant: Manageable, assignment_id: Id, body: ExclusionIn) -> None:
    """Leave a translator's work out of the dashboard and the report."""
    exclusions.exclude_translator(app, grant, assignment_id, body.reason)


@router.get("/open-link")
def get_open_link(request: Request, grant: Manageable) -> OpenLink:
    """The link by which participants enrol."""
    return OpenLink(link=team.open_link(base_url(request), grant.project))


@router.post("/open-link")
def add_open_places(request: Request, app: App, grant: Manageable, body: Places) -> OpenLink:
    """Add places for participants who come by the open link."""
    team.add_open_places(app, grant, body.count)
    return get_open_link(request, access.grant(app, grant.actor, grant.project.id))


@router.delete("/open-link", status_code=204)
def close_open_link(app: App, grant: Manageable) -> None:
    """Revoke the open link, and drop the places that nobody took."""
    team.close_enrolment(app, grant)


@router.post("/saved-work")
def bring_saved_work(app: App, grant: Manageable, file: UploadFile) -> Count:
    """Store the work that a translator saved to a file. The response counts its events."""
    return Count(
        count=sum(saved_work.bring_in(app, grant, one) for one in uploaded([file], MAX_SAVED_WORK_BYTES))
    )
