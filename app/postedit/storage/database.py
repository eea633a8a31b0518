"""Connections and transactions, the same for SQLite and PostgreSQL."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, insert, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, IntegrityError, OperationalError
from sqlalchemy.orm import Session

from postedit.core.errors import ConflictError, InputError, UnavailableError
from postedit.storage.models.base import Base

Transaction = Session

SQLITE_PRAGMAS = (
    "busy_timeout = 60000",
    "journal_mode = WAL",
    "synchronous = FULL",  # An acknowledged event survives a power cut.
    "foreign_keys = ON",
    "secure_delete = ON",  # What is erased does not linger in free pages.
    "cache_size = -32000",
)


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._reader = self.engine.execution_options(
            **({} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"})
        )
        self._writer = self.engine.execution_options(writes=True)
        # SQLite's waiting writers poll and can starve; this process's own take turns at a lock instead.
        self._turnstile: AbstractContextManager[Any] = threading.RLock() if self.is_sqlite else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view, which blocks no writer. Rows that were loaded stay usable after it."""
        with _own_errors(), Session(self._reader) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All or nothing, and on disk when the block ends. On SQLite it holds up other writers: be brief."""
        with (
            self._turnstile,
            _own_errors(),
            Session(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    def close(self) -> None:
        self.engine.dispose()


def upsert(tx: Transaction, model: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An insert that takes `on_conflict_do_nothing` and `on_conflict_do_update`."""
    dialect = sqlite if tx.get_bind().dialect.name == "sqlite" else postgresql
    statement: sqlite.Insert | postgresql.Insert = dialect.insert(Base.metadata.tables[model.__tablename__])
    return statement


def insert_many(tx: Transaction, model: type[Base], rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert rows that all have the same keys, in bounded memory and without making objects."""
    tx.flush()
    statement = insert(Base.metadata.tables[model.__tablename__])
    rows = iter(rows)
    while batch := list(islice(rows, 5000)):
        tx.connection().execute(statement, batch)


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise ConflictError("someone else changed this at the same moment; try again") from error
    except OperationalError as error:
        cause = str(error.orig).partition("\n")[0]
        raise UnavailableError(f"the database cannot be used just now: {cause}") from error


def _engine(url: str) -> Engine:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise InputError("POSTEDIT_DATABASE_URL should read postgresql://USER:PASSWORD@HOST/NAME") from None
    backend = parsed.get_backend_name()
    # Parameters are hidden because errors are logged, and they hold tokens and clients' texts.
    shared: dict[str, Any] = {"hide_parameters": True, "pool_size": 10, "max_overflow": 30}
    if backend in ("postgres", "postgresql"):
        return create_engine(parsed.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **shared)
    if backend != "sqlite":
        raise InputError(f"POSTEDIT_DATABASE_URL names {backend}; it must name PostgreSQL")
    engine = create_engine(parsed, **shared)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        connection.isolation_level = None
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes its lock at once: upgrading a read later fails without waiting.
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
        )

    return engine
