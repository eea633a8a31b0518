"""A project's translators and their links."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from starlette.responses import Response

from postedit.services import dashboard, ingest, review, team
from postedit.services.access import Grant
from postedit.web.dependencies import Bench, Field, Id, Manageable, uploaded
from postedit.web.templating import base_url, page, redirect

router = APIRouter(prefix="/projects/{project_id}/translators")


def _back(request: Request, grant: Grant) -> Response:
    return redirect(request, f"/projects/{grant.project.id}/translators")


@router.get("")
def translators_page(request: Request, bench: Bench, grant: Manageable) -> Response:
    people, base = dashboard.team_states(bench, grant), base_url(request)
    return page(
        request,
        "project/translators.html",
        grant=grant,
        people=people,
        links={one.id: team.link(base, one) for one, _, _ in people},
        open_link=team.open_link(base, grant.project),
        local_only=request.url.hostname in ("127.0.0.1", "localhost", "::1") and not bench.settings.url,
    )


@router.post("")
def add(request: Request, bench: Bench, grant: Manageable, name: Field) -> Response:
    team.add(bench, grant, name)
    return _back(request, grant)


@router.post("/places")
def add_places(request: Request, bench: Bench, grant: Manageable, count: Annotated[int, Form()]) -> Response:
    team.add_open_places(bench, grant, count)
    return _back(request, grant)


@router.post("/places/close")
def close_places(request: Request, bench: Bench, grant: Manageable) -> Response:
    team.close_enrolment(bench, grant)
    return _back(request, grant)


@router.post("/saved-work")
def saved_work(request: Request, bench: Bench, grant: Manageable, file: UploadFile) -> Response:
    events = sum(ingest.take_saved_work(bench, grant, one) for one in uploaded([file]))
    return page(request, "done_notice.html", message=f"The file's {events:,} events are stored.")


@router.get("/{assignment_id}")
def translator_page(request: Request, bench: Bench, grant: Manageable, assignment_id: Id) -> Response:
    person = team.translator(bench, grant, assignment_id)
    colleagues = {
        one.id: one.translator for one in team.translators(bench, grant) if one.token and one.id != person.id
    }
    link = team.link(base_url(request), person)
    return page(
        request, "project/translator.html", grant=grant, person=person, link=link, colleagues=colleagues
    )


@router.post("/{assignment_id}/link")
def set_link(
    request: Request, bench: Bench, grant: Manageable, assignment_id: Id, active: Annotated[bool, Form()]
) -> Response:
    team.set_link(bench, grant, assignment_id, active=active)
    return _back(request, grant)


@router.post("/{assignment_id}/replace")
def replace(request: Request, bench: Bench, grant: Manageable, assignment_id: Id, name: Field) -> Response:
    team.replace_by(bench, grant, assignment_id, name)
    return _back(request, grant)


@router.post("/{assignment_id}/hand-on")
def hand_on(
    request: Request,
    bench: Bench,
    grant: Manageable,
    assignment_id: Id,
    to: Annotated[int, Form(ge=1, le=2**53)],
) -> Response:
    team.hand_on(bench, grant, assignment_id, to)
    return _back(request, grant)


@router.post("/{assignment_id}/exclude")
def exclude(
    request: Request, bench: Bench, grant: Manageable, assignment_id: Id, reason: Field = ""
) -> Response:
    review.exclude_translator(bench, grant, assignment_id, reason)
    return _back(request, grant)


@router.post("/{assignment_id}/remove")
def remove(request: Request, bench: Bench, grant: Manageable, assignment_id: Id) -> Response:
    team.remove(bench, grant, assignment_id)
    return _back(request, grant)
