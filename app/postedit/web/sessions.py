"""The session's cookie, and the form token that is bound to it."""

from starlette.requests import Request
from starlette.responses import Response

from postedit.services.credentials import digest

COOKIE = "postedit_session"


def csrf_token(secret: str) -> str:
    return digest(f"csrf {secret}")


def set_cookie(request: Request, response: Response, secret: str) -> Response:
    """A visitor who has not signed in gets a secret too, which protects the sign-in form."""
    settings = request.app.state.bench.settings
    secure = settings.url.startswith("https:") or request.url.scheme == "https"
    response.set_cookie(
        COOKIE, secret, path=settings.root_path or "/", httponly=True, samesite="lax", secure=secure
    )
    return response
