"""What the editor's script asks and sends. The link is the only credential, so there is no CSRF token."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Header, Path, Query, Request
from fastapi.routing import APIRoute
from starlette.responses import Response

from postedit.core.batches import read_json
from postedit.core.errors import PosteditError
from postedit.services import editing, look_ups
from postedit.web.dependencies import Bench
from postedit.web.errors import for_editor

Position = Annotated[int | None, Query(ge=0, le=2**53)]


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


class _EditorRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except PosteditError as error:
                return for_editor(error)

        return answer


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]

router = APIRouter(prefix="/t/{token}", route_class=_EditorRoute)


@router.post("/turn")
def take_turn(bench: Bench, token: str, body: Body, user_agent: Annotated[str, Header()] = "") -> Response:
    return _json(editing.take_turn(bench, token, read_json(body, editing.Claim), user_agent))


@router.get("/units")
def editor_units(bench: Bench, token: str, after: Position = None, before: Position = None) -> Response:
    return _json(editing.units(bench, token, after or 0, before))


@router.get("/overtaken")
def overtaken_units(bench: Bench, token: str) -> Response:
    return _json(editing.overtaken(bench, token))


@router.post("/answers")
def answer_questionnaire(bench: Bench, token: str, body: Body) -> Response:
    editing.answer_questionnaire(bench, token, read_json(body, dict[str, str]))
    return _json({})


@router.get("/glossary")
def editor_glossary(bench: Bench, token: str) -> Response:
    return _json(look_ups.terms(bench, token))


@router.get("/concordance")
def concordance(
    bench: Bench, token: str, phrase: Annotated[str, Query(min_length=1, max_length=200)]
) -> Response:
    return _json(look_ups.concordance(bench, token, phrase))


@router.get("/units/{position}/matches")
def memory_matches(bench: Bench, token: str, position: Annotated[int, Path(ge=1, le=2**53)]) -> Response:
    return _json(look_ups.matches(bench, token, position))
