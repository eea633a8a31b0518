"""The translator's pages and downloads."""

from fastapi import APIRouter, Request
from starlette.responses import Response

from postedit.core.errors import NotFoundError
from postedit.services import links, own_work
from postedit.services.pricing import own_pay
from postedit.web.dependencies import Bench, Id
from postedit.web.downloads import download
from postedit.web.templating import page

router = APIRouter(prefix="/t/{token}")


@router.get("")
def editor_page(request: Request, bench: Bench, token: str) -> Response:
    try:
        welcome = links.welcome(bench, token)
    except NotFoundError:
        # Not the usual error page: this one offers whatever work the browser still holds for the link.
        return page(request, "editor/gone.html", 404, token=token)
    if not welcome.link.is_open:
        return closing_page(request, bench, token)
    proposal = own_pay.proposal(bench, welcome.link)
    return page(
        request, "editor/editor.html", token=token, welcome=welcome, link=welcome.link, proposal=proposal
    )


@router.get("/done")
def closing_page(request: Request, bench: Bench, token: str) -> Response:
    try:
        closing = own_work.closing(bench, token)
    except NotFoundError:
        return page(request, "editor/gone.html", 404, token=token)
    pay = own_pay.closing(bench, closing.link)
    return page(request, "editor/closing.html", token=token, closing=closing, link=closing.link, pay=pay)


@router.get("/data")
def own_data(bench: Bench, token: str) -> Response:
    return download("my-data.json", own_work.own_data(bench, token))


@router.get("/attachments/{attachment_id}")
def instruction_attachment(bench: Bench, token: str, attachment_id: Id) -> Response:
    file = links.attachment(bench, token, attachment_id)
    return download(file.name, [file.data])
