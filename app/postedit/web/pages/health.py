"""For whoever watches the server."""

from fastapi import APIRouter

from postedit.services import health
from postedit.version import __version__
from postedit.web.dependencies import Bench

router = APIRouter()


@router.get("/health")
def health_check(bench: Bench) -> dict[str, str]:
    health.check(bench)
    return {"status": "ok", "version": __version__}
