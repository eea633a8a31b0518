"""What the editor's script asks and sends. The link is the only credential, so there is no CSRF token."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Header, Path, Query, Request
from fastapi.routing import APIRoute
from starlette.responses import Response

from postedit.core.batches import read_batch, read_json
from postedit.core.errors import PosteditError, UnavailableError
from postedit.services import editing, look_ups
from postedit.services.ingest import Delivery
from postedit.web.dependencies import Bench
from postedit.web.errors import status_of
from postedit.web.templating import sentence

Position = Annotated[int | None, Query(ge=0, le=2**53)]


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


class _EditorRoute(APIRoute):
    """Marks our own refusals, which the editor must tell from a proxy's errors and from passing trouble."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                return await handle(request)
            except UnavailableError:
                raise
            except PosteditError as error:
                return _json(
                    {"refusal": sentence(str(error).encode(errors="replace").decode())}, status_of(error)
                )

        return answer


async def _body(request: Request) -> bytes:
    return await request.body()


Body = Annotated[bytes, Depends(_body)]

router = APIRouter(prefix="/t/{token}", route_class=_EditorRoute)


@router.post("/events")
async def store_events(request: Request) -> Response:
    # It declares no parameters, because resolving them would cost more than the rest of the request.
    delivery = Delivery(request.path_params["token"], read_batch(await request.body()))
    return _json(await request.app.state.group_commit.submit(delivery))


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
