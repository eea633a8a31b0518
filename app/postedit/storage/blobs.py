"""Bytes of any size, written and deleted in transactions so short that nobody who types notices them.

Bytes are stored first, unseen. One small transaction then stores the rows that refer to them, so a file appears
whole or not at all. `sweep` deletes what nothing refers to.
"""

import hashlib
import io
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache, partial
from typing import Any, BinaryIO

from sqlalchemy import bindparam, delete, exists, select, update

from postedit.core.clock import now
from postedit.core.errors import ConflictError, NotFoundError, UnavailableError
from postedit.core.projects.segments import CHUNK_BYTES, Document, File, StreamedFile
from postedit.storage.database import Database, Transaction, insert_many, require_room
from postedit.storage.models.blobs import Blob, BlobChunk, BlobHold
from postedit.storage.schema import all_tables

ABANDONED = timedelta(hours=1)
"""A hold of this age is taken for that of a process which was killed."""
IN_MEMORY_BYTES = 4 * CHUNK_BYTES
_ROWS_A_STEP = 200
_WORTH_SHARING = 2**16

_Begin = Callable[[], AbstractContextManager[Transaction]]


class StoredFile(StreamedFile):
    """Storing it again copies nothing."""

    blob_id: int
    _begin: _Begin

    def __init__(self, name: str, size: int, blob_id: int, begin: _Begin) -> None:
        super().__init__(name, size, partial(_chunks, begin, blob_id, size))
        object.__setattr__(self, "blob_id", blob_id)
        object.__setattr__(self, "_begin", begin)

    def open(self) -> BinaryIO:
        return io.BufferedReader(_Reader(partial(_chunk, self._begin, self.blob_id), self.size))

    def for_reading(self) -> File:
        """A large one stays in the database, from where readers of XML and zips take it a chunk at a time."""
        return self if self.size > IN_MEMORY_BYTES else self.in_memory()


class _Reader(io.RawIOBase):
    def __init__(self, chunk: Callable[[int], bytes], size: int) -> None:
        self._chunk, self._size, self._position = lru_cache(2)(chunk), size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (position := offset + (0, self._position, self._size)[whence]) < 0:
            raise OSError("there is nothing before the start of a file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, CHUNK_BYTES)
        piece = self._chunk(number)[start : start + len(buffer)]
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)


def file(source: Database | Transaction, name: str, blob_id: int, size: int) -> StoredFile:
    """Its bytes are read when they are asked for: in that transaction, or from a database in one for each chunk."""
    begin = source.read if isinstance(source, Database) else _within(source)
    return StoredFile(name, size, blob_id, begin)


def read(tx: Transaction, blob_id: int) -> bytes:
    return file(tx, "", blob_id, size_of(tx, blob_id)).data


def size_of(tx: Transaction, blob_id: int) -> int:
    return tx.get_one(Blob, blob_id).size


@contextmanager
def storing(db: Database, files: Iterable[File]) -> Iterator[list[StoredFile]]:
    """Stores the files in short steps, so enter it outside any transaction. Store rows that refer to them inside it."""
    writer = _Writer(db.read, db.write, db.give_way)
    try:
        stored = [file(db, one.name, *writer.add(one)) for one in files]
        writer.flush()
        yield stored
    finally:
        if writer.has_written:
            # Where the database is down, the holds grow old instead.
            with suppress(UnavailableError), db.write() as tx:
                writer.release(tx)


@contextmanager
def originals_kept(db: Database, documents: Sequence[Document]) -> Iterator[list[Document]]:
    """`storing`, for the files that documents were read from."""
    with storing(db, (one.original for one in documents)) as stored:
        yield [replace(one, original=original) for one, original in zip(documents, stored, strict=True)]


def id_of(tx: Transaction, one: File) -> int:
    """For a row that is to refer to the file. Unless `storing` has stored it, it is written in this transaction."""
    if isinstance(one, StoredFile):
        return one.blob_id
    writer = _Writer(_within(tx), _within(tx))
    blob_id, _ = writer.add(one)
    writer.flush()
    writer.release(tx)
    return blob_id


def sweep(db: Database) -> None:
    """Deletes the blobs that nothing refers to. When it returns, their bytes are gone."""
    abandoned = BlobHold.since < now() - ABANDONED
    with db.read() as tx:
        has_abandoned = tx.scalar(select(exists().where(abandoned)))
    if has_abandoned:
        with db.write() as tx:
            tx.execute(delete(BlobHold).where(abandoned))
    unused = [
        ~exists().where(key.parent == Blob.id)
        for table in all_tables().tables.values()
        for key in table.foreign_keys
        if key.column.table.name == Blob.__tablename__
    ]
    with db.read() as tx:
        ids = tx.scalars(select(Blob.id).where(*unused)).all()
    for start in range(0, len(ids), _ROWS_A_STEP):
        # The foreign keys refuse where somebody has just begun to use one. The next sweep gets the others.
        with suppress(ConflictError), db.write() as tx:
            step = delete(Blob).where(Blob.id.in_(ids[start : start + _ROWS_A_STEP]), *unused)
            tx.execute(step, execution_options={"synchronize_session": False})
    _delete_left_chunks(db)


def _delete_left_chunks(db: Database) -> None:
    key = BlobChunk.blob_id, BlobChunk.number
    with db.read() as tx:
        left = tx.execute(select(*key).where(~exists().where(Blob.id == BlobChunk.blob_id))).all()
    for blob_id, number in left:
        db.give_way()
        with db.write() as tx:
            tx.execute(delete(BlobChunk).where(BlobChunk.blob_id == blob_id, BlobChunk.number == number))


class _Writer:
    """Gathers rows until they fill a step, so that a thousand small files do not take a thousand commits."""

    def __init__(self, read: _Begin, write: _Begin, give_way: Callable[[], None] = lambda: None) -> None:
        self._read, self._write, self._holder = read, write, _random_id()
        self._give_way = give_way
        self._known: dict[str, int] = {}
        self._new: list[int] = []
        self._held: list[int] = []
        self._chunks: list[dict[str, Any]] = []
        self._whole: list[dict[str, Any]] = []
        self._waiting_bytes = 0
        self.has_written = False

    def add(self, one: File) -> tuple[int, int]:
        """The id and size of its blob. Bytes that are in memory and already stored are not stored again."""
        if len(self._held) >= _ROWS_A_STEP:
            self.flush()
        if isinstance(one, StoredFile):
            self._held.append(one.blob_id)
            return one.blob_id, one.size
        if not isinstance(one, StreamedFile) and (found := self._equal_to(one.data)):
            return found, one.size
        if one.size > CHUNK_BYTES:
            with self._read() as tx:
                require_room(tx, one.size)
        blob_id, digest, size = _random_id(), hashlib.sha256(), 0
        self._new.append(blob_id)
        self._held.append(blob_id)
        for number, chunk in enumerate(_even(one.chunks())):
            if self._waiting_bytes + len(chunk) > CHUNK_BYTES:
                self.flush()
                self._give_way()
            self._chunks.append({"blob_id": blob_id, "number": number, "data": chunk})
            self._waiting_bytes += len(chunk)
            size += len(chunk)
            digest.update(chunk)
        self._whole.append({"blob": blob_id, "size": size, "digest": digest.hexdigest()})
        self._known[digest.hexdigest()] = blob_id
        return blob_id, size

    def _equal_to(self, data: bytes) -> int | None:
        digest = hashlib.sha256(data).hexdigest()
        if digest in self._known:
            return self._known[digest]
        if len(data) < _WORTH_SHARING:
            return None
        with self._read() as tx:
            found = tx.scalar(select(Blob.id).where(Blob.digest == digest).limit(1))
        if found is None:
            return None
        try:  # A sweep may be deleting it just now.
            with self._write() as tx:
                self._hold(tx, [found])
        except ConflictError:
            return None
        self._known[digest] = found
        return found

    def _hold(self, tx: Transaction, ids: Iterable[int]) -> None:
        self.has_written = True
        insert_many(tx, BlobHold, ({"holder": self._holder, "blob_id": id, "since": now()} for id in ids))

    def flush(self) -> None:
        if not (self._held or self._chunks or self._whole):
            return
        with self._write() as tx:
            insert_many(tx, Blob, ({"id": id, "size": 0} for id in self._new))
            self._hold(tx, self._held)
            insert_many(tx, BlobChunk, self._chunks)
            if self._whole:
                tx.connection().execute(update(Blob).where(Blob.id == bindparam("blob")), self._whole)
        self._new, self._held, self._chunks, self._whole, self._waiting_bytes = [], [], [], [], 0

    def release(self, tx: Transaction) -> None:
        tx.execute(delete(BlobHold).where(BlobHold.holder == self._holder))


def _within(tx: Transaction) -> _Begin:
    return lambda: nullcontext(tx)


def _random_id() -> int:
    return secrets.randbits(62) + 1


def _even(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in chunks of one size but for the last."""
    waiting = bytearray()
    for piece in pieces:
        waiting += piece
        while len(waiting) >= CHUNK_BYTES:
            yield bytes(waiting[:CHUNK_BYTES])
            del waiting[:CHUNK_BYTES]
    if waiting:
        yield bytes(waiting)


def _chunks(begin: _Begin, blob_id: int, size: int) -> Iterator[bytes]:
    return (_chunk(begin, blob_id, number) for number, _ in enumerate(range(0, size, CHUNK_BYTES)))


def _chunk(begin: _Begin, blob_id: int, number: int) -> bytes:
    with begin() as tx:
        chunk = tx.scalar(
            select(BlobChunk.data).where(BlobChunk.blob_id == blob_id, BlobChunk.number == number)
        )
    if chunk is None:
        raise NotFoundError("the file was deleted while it was being read")
    return chunk
