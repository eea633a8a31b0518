"""What the editor asks in production work: joins and splits, new terms, and the translated files."""

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response

from postedit.core.log.batches import read_json
from postedit.core.projects.segments import Term
from postedit.services.accounts.access import OPERATOR
from postedit.services.editor import cutting
from postedit.services.exports import downloads, translation_jobs
from postedit.services.memory import proposals
from postedit.web.dependencies import App
from postedit.web.downloads import download
from postedit.web.translation_download import once_built
from postedit.web.translator.api import Body, EditorRoute

router = APIRouter(prefix="/t/{token}", route_class=EditorRoute)


@router.post("/join")
def join_segments(app: App, token: str, body: Body) -> Response:
    cutting.join(app, token, read_json(body, cutting.Cut))
    return JSONResponse({})


@router.post("/split")
def split_segment(app: App, token: str, body: Body) -> Response:
    cutting.split(app, token, read_json(body, cutting.Cut))
    return JSONResponse({})


@router.post("/terms")
def propose_term(app: App, token: str, body: Body) -> Response:
    proposals.propose(app, token, read_json(body, Term))
    return JSONResponse({})


@router.get("/translation")
async def own_translation(request: Request, app: App, token: str) -> Response:
    if job := await run_in_threadpool(translation_jobs.start_own, app, token):
        return await once_built(request, job, OPERATOR)
    made = await run_in_threadpool(downloads.own_translation, app, token)
    return download(made.name, made.chunks)
