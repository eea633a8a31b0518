"""Files as responses."""

import re
import time
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from starlette.responses import Response, StreamingResponse

from postedit.core.projects.segments import File

BINARY: dict[int | str, dict[str, Any]] = {
    200: {"content": {"application/octet-stream": {}}, "description": "The file."}
}
"""For the `responses` of an API route that gives a file."""
_PIECE_SECONDS = 0.05


def download(name: str, chunks: Iterable[bytes]) -> Response:
    """Always an attachment of no known type, so that no user's file is ever shown as a page of ours."""
    name = re.sub(r'[\0-\x1f/\\:*?"<>|]', "_", name)
    plain = re.sub(r"[^\w. -]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, errors='replace')}"
    return StreamingResponse(
        _joined(chunks), media_type="application/octet-stream", headers={"content-disposition": disposition}
    )


def download_file(file: File) -> Response:
    return download(file.name, file.chunks())


def _joined(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Into megabytes, since each piece is fetched from another thread, which is slow in a busy process.

    A piece that is slow to make ends sooner, because only between pieces can a download give way to typing.
    """
    piece, due = bytearray(), time.monotonic() + _PIECE_SECONDS
    for chunk in chunks:
        if time.monotonic() > due or (piece and len(piece) + len(chunk) > 2**20):
            yield bytes(piece)
            piece, due = bytearray(), time.monotonic() + _PIECE_SECONDS
        if len(chunk) > 2**20:
            yield chunk
        else:
            piece += chunk
    yield bytes(piece)
