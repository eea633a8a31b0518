"""Serving the app."""

import socket

import uvicorn

from postedit.core.errors import ConflictError
from postedit.services.workbench import Workbench
from postedit.web.app import create_app


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=4096)
    except OSError as error:
        raise ConflictError(
            f"cannot listen on {host}, port {port}: {error.strerror}; try another --port"
        ) from None


def address(bench: Workbench, listener: socket.socket) -> str:
    """Where people should go."""
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return bench.settings.url or f"http://{host}:{port}"


def serve(bench: Workbench, listener: socket.socket) -> None:
    # uvicorn's access log would hold the secrets of personal links.
    config = uvicorn.Config(
        create_app(bench),
        access_log=False,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    uvicorn.Server(config).run([listener])
