"""A project's translators and their links."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, UploadFile
from starlette.responses import Response

from postedit.formats.io.limits import MAX_SAVED_WORK_BYTES
from postedit.services.accounts.access import Grant
from postedit.services.editor.saved_work import bring_in
from postedit.services.projects import team
from postedit.services.results import dashboard, exclusions
from postedit.services.studies import completion
from postedit.storage.models.work import Assignment
from postedit.web.dependencies import App, Field, Id, Manageable, uploaded
from postedit.web.templating import base_url, page, redirect

router = APIRouter(prefix="/projects/{project_id}/translators")


_Count = Annotated[int, Query(ge=0, le=2**53)]


def _back(request: Request, grant: Grant, **outcome: int) -> Response:
    path = f"/projects/{grant.project.id}/translators"
    return redirect(request, f"{path}?{urlencode(outcome)}" if outcome else path)


def _reassigned(request: Request, grant: Grant, done: team.Reassigned) -> Response:
    return _back(request, grant, to=done.recipient.id, moved=done.moved, left=done.left)


def _recipients(people: list[Assignment]) -> dict[int, str]:
    """Those with a link come first."""
    able = sorted(filter(team.can_take_work, people), key=lambda one: one.token is None)
    return {one.id: one.translator if one.token else f"{one.translator}, with a new link" for one in able}


@router.get("")
def translators_page(
    request: Request,
    app: App,
    grant: Manageable,
    to: _Count = 0,
    moved: _Count = 0,
    left: _Count = 0,
    dropped: _Count = 0,
) -> Response:
    """The numbers say what the last change did."""
    people, base = dashboard.team_states(app, grant), base_url(request)
    return page(
        request,
        "project/translators.html",
        with_code={one.id for one, outcome in completion.participants(app, grant) if outcome.earns_code},
        grant=grant,
        people=people,
        recipients=_recipients([one for one, _, _ in people]),
        recipient=next((one for one, _, _ in people if one.id == to), None),
        moved=moved,
        left=left,
        dropped=dropped,
        links={one.id: team.link(base, one) for one, _, _ in people},
        open_link=team.open_link(base, grant.project),
        local_only=request.url.hostname in ("127.0.0.1", "localhost", "::1") and not app.settings.url,
    )


@router.post("")
def add(request: Request, app: App, grant: Manageable, name: Field) -> Response:
    team.add(app, grant, name)
    return _back(request, grant)


@router.post("/places")
def add_places(request: Request, app: App, grant: Manageable, count: Annotated[int, Form()]) -> Response:
    team.add_open_places(app, grant, count)
    return _back(request, grant)


@router.post("/places/close")
def close_places(request: Request, app: App, grant: Manageable) -> Response:
    team.close_enrolment(app, grant)
    return _back(request, grant)


@router.post("/saved-work")
def saved_work(request: Request, app: App, grant: Manageable, file: UploadFile) -> Response:
    events = sum(bring_in(app, grant, one) for one in uploaded([file], MAX_SAVED_WORK_BYTES))
    return page(request, "done_notice.html", message=f"The file's {events:,} events are stored.")


@router.get("/{assignment_id}")
def translator_page(request: Request, app: App, grant: Manageable, assignment_id: Id) -> Response:
    person = team.translator(app, grant, assignment_id)
    colleagues = _recipients([one for one in team.translators(app, grant) if one.id != person.id])
    link = team.link(base_url(request), person)
    return page(
        request, "project/translator.html", grant=grant, person=person, link=link, colleagues=colleagues
    )


@router.post("/{assignment_id}/link")
def set_link(
    request: Request, app: App, grant: Manageable, assignment_id: Id, active: Annotated[bool, Form()]
) -> Response:
    team.set_link(app, grant, assignment_id, active=active)
    return _back(request, grant)


@router.post("/{assignment_id}/replace")
def replace(request: Request, app: App, grant: Manageable, assignment_id: Id, name: Field) -> Response:
    return _reassigned(request, grant, team.replace_by(app, grant, assignment_id, name))


@router.post("/{assignment_id}/rename")
def rename(request: Request, app: App, grant: Manageable, assignment_id: Id, name: Field) -> Response:
    team.rename(app, grant, assignment_id, name)
    return _back(request, grant)


@router.post("/{assignment_id}/drop")
def drop(request: Request, app: App, grant: Manageable, assignment_id: Id) -> Response:
    return _back(request, grant, dropped=team.drop_unassigned(app, grant, assignment_id))


@router.post("/{assignment_id}/reassign")
def reassign(
    request: Request,
    app: App,
    grant: Manageable,
    assignment_id: Id,
    to: Annotated[int, Form(ge=1, le=2**53)],
) -> Response:
    return _reassigned(request, grant, team.reassign(app, grant, assignment_id, to))


@router.post("/{assignment_id}/exclude")
def exclude(request: Request, app: App, grant: Manageable, assignment_id: Id, reason: Field = "") -> Response:
    exclusions.exclude_translator(app, grant, assignment_id, reason)
    return _back(request, grant)


@router.post("/{assignment_id}/remove")
def remove(request: Request, app: App, grant: Manageable, assignment_id: Id) -> Response:
    team.remove(app, grant, assignment_id)
    return _back(request, grant)
