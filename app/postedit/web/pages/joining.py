"""The open link, by which participants take the next free place of a study."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from postedit.services import team
from postedit.web.dependencies import Bench
from postedit.web.sessions import cookie_name, is_secure
from postedit.web.templating import anonymous_form, redirect

router = APIRouter(prefix="/join/{token}")

PLACE_COOKIE = "postedit_place"


@router.get("")
def join_page(request: Request, bench: Bench, token: str) -> Response:
    """Takes no place yet, since mail scanners and link previews open links too."""
    if (own := request.cookies.get(cookie_name(request, PLACE_COOKIE), "")).isalnum():
        return redirect(request, f"/t/{own}")
    return anonymous_form(request, "join.html", token=token, project=team.open_project(bench, token))


@router.post("")
def join(request: Request, bench: Bench, token: str) -> Response:
    """The browser remembers its place, so that opening the link again does not take a second."""
    own = request.cookies.get(cookie_name(request, PLACE_COOKIE), "")
    own = own if own.isalnum() else str(team.enrol(bench, token).token)
    response = redirect(request, f"/t/{own}")
    response.set_cookie(
        cookie_name(request, PLACE_COOKIE),
        own,
        90 * 86400,
        path=request.url.path,
        httponly=True,
        secure=is_secure(request),
    )
    return response
