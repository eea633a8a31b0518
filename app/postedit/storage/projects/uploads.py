"""An upload's files, and the documents that were read in them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import accumulate, pairwise

import msgspec
from sqlalchemy import ColumnElement, delete, select

from postedit.core.disk_list import kept
from postedit.core.projects.allocation import PlanSegment
from postedit.core.projects.segments import Document, File, Segment, StreamedFile
from postedit.storage import blobs
from postedit.storage.blobs import StoredFile
from postedit.storage.database import Database, Transaction, insert_many
from postedit.storage.deleting import delete_in_steps
from postedit.storage.models.blobs import Blob
from postedit.storage.models.uploads import Upload, UploadPart

_SEGMENTS_A_PART = 1000
_NO_FILE = File("", b"")

Parts = Sequence[tuple[str, StoredFile]]
"""Each with its kind."""


def add(tx: Transaction, upload_id: int, parts: Parts) -> None:
    rows = (
        {"upload_id": upload_id, "kind": kind, "name": one.name, "blob_id": one.blob_id}
        for kind, one in parts
    )
    insert_many(tx, UploadPart, rows)


def files(db: Database, tx: Transaction, upload_id: int) -> list[File]:
    return [one.for_reading() for one in _parts(db, tx, upload_id, "file")]


@contextmanager
def as_parts(db: Database, found: Sequence[Document], items: Sequence[PlanSegment]) -> Iterator[Parts]:
    """Stores the bytes, for `replace_documents`. An original that is one of the upload's files is not copied."""
    worked_out = [File("", msgspec.msgpack.encode(items)), StreamedFile("", 0, partial(_as_lines, found))]
    with blobs.storing(db, [*worked_out, *(document.original for document in found)]) as stored:
        yield list(zip(["items", "documents", *["original"] * len(found)], stored, strict=True))


def replace_documents(tx: Transaction, upload_id: int, parts: Parts) -> None:
    tx.execute(delete(UploadPart).where(UploadPart.upload_id == upload_id, UploadPart.kind != "file"))
    add(tx, upload_id, parts)


def documents(db: Database, tx: Transaction, upload_id: int) -> list[Document]:
    """The bytes of their originals stay in the database."""
    found, sizes = list[Document](), list[int]()
    [packed] = _parts(tx, tx, upload_id, "documents")

    def read() -> Iterator[Segment]:
        for line in _lines(packed):
            if line.startswith(b"{"):
                found.append(msgspec.json.decode(line, type=Document))
                sizes.append(0)
            else:
                yield from (some := msgspec.json.decode(line, type=list[Segment]))
                sizes[-1] += len(some)

    segments = kept(Segment, read(), on_disk=packed.is_large)
    originals, spans = _parts(db, tx, upload_id, "original"), pairwise(accumulate(sizes, initial=0))
    return [
        replace(document, original=original, segments=segments[start:end])
        for document, original, (start, end) in zip(found, originals, spans, strict=True)
    ]


def _as_lines(found: Sequence[Document]) -> Iterator[bytes]:
    """JSON Lines: each document as an object, and after it its segments in lists."""
    for document in found:
        yield msgspec.json.encode(replace(document, original=_NO_FILE, segments=())) + b"\n"
        for start in range(0, len(document.segments), _SEGMENTS_A_PART):
            yield msgspec.json.encode(list(document.segments[start : start + _SEGMENTS_A_PART])) + b"\n"


def _lines(file: File) -> Iterator[bytes]:
    begun: list[bytes] = []
    for chunk in file.chunks():
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield b"".join([*begun, end])
            begun = []
        begun.append(rest)


def items(tx: Transaction, upload_id: int) -> list[PlanSegment]:
    """All that a plan needs, without the texts."""
    [packed] = _parts(tx, tx, upload_id, "items")
    return msgspec.msgpack.decode(packed.data, type=list[PlanSegment])


def keep(db: Database, upload_id: int, kind: str, name: str, data: bytes) -> None:
    """Something that was worked out from the documents. It goes when they are read again."""
    with blobs.storing(db, [File(name, data)]) as [stored], db.write() as tx:
        tx.execute(delete(UploadPart).where(*_named(upload_id, kind, name)))
        add(tx, upload_id, [(kind, stored)])


def read_part(tx: Transaction, upload_id: int, kind: str, name: str) -> bytes | None:
    query = select(UploadPart.blob_id).where(*_named(upload_id, kind, name)).order_by(UploadPart.id.desc())
    blob_id = tx.scalar(query)
    return None if blob_id is None else blobs.read(tx, blob_id)


def _named(upload_id: int, kind: str, name: str) -> tuple[ColumnElement[bool], ...]:
    return UploadPart.upload_id == upload_id, UploadPart.kind == kind, UploadPart.name == name


def delete_older(db: Database, moment: datetime) -> None:
    delete_in_steps(db, Upload, Upload.touched_at < moment)


def _parts(source: Database | Transaction, tx: Transaction, upload_id: int, kind: str) -> list[StoredFile]:
    query = select(UploadPart.name, Blob.id, Blob.size).select_from(UploadPart).join(Blob)
    rows = tx.execute(
        query.where(UploadPart.upload_id == upload_id, UploadPart.kind == kind).order_by(UploadPart.id)
    )
    return [blobs.file(source, *row) for row in rows]
