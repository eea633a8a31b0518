"""The translator's pages and downloads."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from postedit.core.errors import NotFoundError
from postedit.services.editor import links, own_work
from postedit.services.pricing import own_pay
from postedit.services.review import feedback
from postedit.web.dependencies import App, Id
from postedit.web.downloads import download
from postedit.web.templating import page

router = APIRouter(prefix="/t/{token}")


@router.get("")
def editor_page(request: Request, app: App, token: str) -> Response:
    try:
        welcome = links.welcome(app, token)
    except NotFoundError:
        # Not the usual error page: this one offers whatever work the browser still holds for the link.
        return page(request, "editor/gone.html", 404, token=token)
    if not own_work.may_edit(app, welcome.link):
        return closing_page(request, app, token)
    proposal = own_pay.proposal(app, welcome.link)
    return page(
        request,
        "editor/editor.html",
        token=token,
        welcome=welcome,
        link=welcome.link,
        proposal=proposal,
        feedback=feedback.own_count(app, welcome.link),
    )


@router.get("/done")
def closing_page(request: Request, app: App, token: str) -> Response:
    try:
        closing = own_work.closing_summary(app, token)
    except NotFoundError:
        return page(request, "editor/gone.html", 404, token=token)
    pay = own_pay.pay_summary(app, closing.link)
    return page(
        request,
        "editor/closing.html",
        token=token,
        closing=closing,
        link=closing.link,
        pay=pay,
        feedback=feedback.own_count(app, closing.link),
    )


@router.get("/data")
def own_data(app: App, token: str) -> Response:
    return download("my-data.json", own_work.own_data(app, token))


@router.get("/attachments/{attachment_id}")
def instruction_attachment(app: App, token: str, attachment_id: Id) -> Response:
    file = links.attachment(app, token, attachment_id)
    return download(file.name, file.chunks())
