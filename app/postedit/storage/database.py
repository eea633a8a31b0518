"""Connections and transactions, the same for SQLite and PostgreSQL."""

import logging
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    SQLColumnExpression,
    Text,
    bindparam,
    create_engine,
    event,
    func,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session

from postedit.core.errors import ConflictError, InputError, LimitError, UnavailableError
from postedit.storage import bulk_rows, typing_first
from postedit.storage.checkpoints import Checkpoints
from postedit.storage.models.base import Base
from postedit.storage.write_lock import WriteLock

log = logging.getLogger(__name__)

Transaction = Session

RESERVE_BYTES = 100 * 2**20
STEP_SECONDS = 0.05
"""How long one step of a large write keeps other writers waiting, before its commit."""
ROWS_AT_ONCE = 500
_OTHER_CHECKPOINT_SECONDS = 30

SQLITE_PRAGMAS = (
    "busy_timeout = 60000",
    "journal_mode = WAL",
    "synchronous = FULL",  # An acknowledged event survives a power cut.
    "fullfsync = ON",  # On macOS, a plain sync leaves the data in the drive's own cache.
    "foreign_keys = ON",
    "secure_delete = ON",  # What is erased does not linger in free pages.
    "cache_size = -8000",  # For each connection.
    "wal_autocheckpoint = 0",  # See `Checkpoints`.
    "journal_size_limit = 64000000",  # The journal grows during a long export, and should shrink after it.
)
POSTGRESQL_SESSION = (
    # An acknowledged event is on disk, whatever the server's default. A stricter default stands.
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
    # Queries are written for indexes, as SQLite runs them. While a table grows fast, PostgreSQL's statistics are
    # wrong, and it would read the whole table for a few rows, on all the cores.
    "SET enable_seqscan = off; SET enable_mergejoin = off; SET jit = off; SET max_parallel_workers_per_gather = 0",
    # Where it expects few rows, it would compare each with each. Cursors are always read to their end.
    "SET enable_material = off; SET cursor_tuple_fraction = 1",
    # A machine that vanishes gives up its locks within a minute, not two hours.
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3",
)
POSTGRESQL_CLIENT = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "60000"}
_HASH_JOINS = select(func.set_config("enable_hashjoin", bindparam("value", type_=Text), True))


class DatabaseDownError(UnavailableError):
    """It cannot be reached, or its disk is full. The cause may name a host, so it is a note, which no page shows."""


class Database:
    def __init__(self, location: str | Path) -> None:
        """`location` is a URL, or the path of an SQLite file."""
        self.engine = _engine(location)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._reader = self.engine.execution_options(
            **({} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"})
        )
        self._writer = self.engine.execution_options(writes=True)
        self._lock = WriteLock(Path(str(self.engine.url.database))) if self.is_sqlite else None
        self._checkpoints = self._lock and Checkpoints(self.engine, self._lock)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view, which blocks no writer. Rows that were loaded stay usable after it."""
        with _own_errors(), Session(self._reader) as session:
            yield session

    @contextmanager
    def write(
        self, *, reshaping: bool = False, urgent: bool = False, behind: bool = False
    ) -> Iterator[Transaction]:
        """All or nothing, and on disk when the block ends. On SQLite it holds up other writers: be brief.

        `urgent` is for typing, which goes before all other writers. If it is also `behind`, others `give_way`.
        """
        writer = self._writer.execution_options(reshaping=True) if reshaping else self._writer
        with self._session(writer) as tx, self._transaction(tx, urgent=urgent):
            if urgent and not self.is_sqlite:
                typing_first.begin(tx.connection(), behind=behind)
            yield tx

    def give_way(self) -> None:
        """Between the parts of large work, with no lock held. On SQLite, the write lock already does this."""
        if not self.is_sqlite:
            with _own_errors():
                typing_first.give_way(self.engine)

    @contextmanager
    def write_in_steps(self, each_step: Callable[[Transaction], None] | None = None) -> Iterator[Transaction]:
        """A large write, which `allow_commit` and `insert_many` cut into short transactions.

        Other writers have their turn between the steps. An error undoes only the last step, so the caller must keep
        the rows hidden until all are written. `each_step` runs at the start of every step.
        """
        with self._session(self._writer) as tx, ExitStack() as step:

            def next_step() -> None:
                step.close()
                if "step_ends" in tx.info:
                    self.give_way()
                step.enter_context(self._transaction(tx))
                tx.info["step_ends"] = time.monotonic() + STEP_SECONDS
                if each_step:
                    each_step(tx)

            tx.info["next_step"] = next_step
            next_step()
            yield tx

    @contextmanager
    def _session(self, writer: Engine) -> Iterator[Transaction]:
        try:
            with _own_errors(), Session(writer, expire_on_commit=False) as tx:
                yield tx
        except DatabaseDownError:
            # A write that filled the disk is rolled back, but its pages would go on taking up the room.
            self._empty_journal()
            raise

    @contextmanager
    def _transaction(self, tx: Transaction, *, urgent: bool = False) -> Iterator[None]:
        with ExitStack() as lock:
            if self._lock:
                try:
                    lock.enter_context(self._lock.held(urgent=urgent))
                except OSError as error:
                    raise _down(str(error)) from error
            with tx.begin():
                yield
            if self._checkpoints:
                self._checkpoints.schedule()

    def forget_erased(self) -> None:
        """Empties SQLite's journal of old pages, and drops the copies that were made before upgrades.

        Where a reader holds the journal, later writes overwrite it.
        """
        if self.is_sqlite:
            path = Path(str(self.engine.url.database))
            for copy in path.parent.glob(self.copy_before_upgrade("[0-9]" * 4).name):
                copy.unlink(missing_ok=True)
        self._empty_journal()

    def _empty_journal(self) -> None:
        if self.is_sqlite:
            path = str(self.engine.url.database)
            with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0.2)) as connection:
                # Most of the work, with no writer waiting.
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
                # While another checkpoint runs, SQLite gives up at once, and says so with -1 pages.
                deadline = time.monotonic() + _OTHER_CHECKPOINT_SECONDS
                while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[:2] == (1, -1):
                    if time.monotonic() > deadline:
                        break
                    time.sleep(0.01)

    def copy_before_upgrade(self, schema: str) -> Path:
        return Path(f"{self.engine.url.database}.{schema}.bak")

    def is_kept_in(self, file: Path) -> bool:
        return self.is_sqlite and file.exists() and file.samefile(str(self.engine.url.database))

    def close(self) -> None:
        if self._checkpoints:
            self._checkpoints.close()
        self.engine.dispose()


def upsert(tx: Transaction, model: type[Base]) -> sqlite.Insert | postgresql.Insert:
    """An insert that takes `on_conflict_do_nothing` and `on_conflict_do_update`."""
    dialect = sqlite if tx.get_bind().dialect.name == "sqlite" else postgresql
    statement: sqlite.Insert | postgresql.Insert = dialect.insert(Base.metadata.tables[model.__tablename__])
    return statement


def require_room(tx: Transaction, size: int) -> None:
    """Refuses to store so many bytes if that would leave no room on SQLite's disk for people's typing."""
    url = tx.get_bind().engine.url
    # The bytes are written twice: into the journal, and from there into the database.
    if url.get_backend_name() == "sqlite" and size > RESERVE_BYTES // 100:
        free = shutil.disk_usage(Path(str(url.database)).parent).free
        if free < 2 * size + RESERVE_BYTES:
            raise LimitError(
                f"the server's disk has only {free // 2**20:,} MB free, which is too little for "
                f"{size // 2**20 + 1:,} MB of files; ask an administrator to make room"
            )


def allow_commit(tx: Transaction) -> None:
    """In `Database.write_in_steps`, ends the step if its time is up. In a plain write it does nothing."""
    if "next_step" in tx.info and time.monotonic() >= tx.info["step_ends"]:
        tx.info["next_step"]()


def last_step(tx: Transaction) -> None:
    """All that `tx` does from here on is stored together."""
    tx.info.pop("next_step", None)


def insert_many(tx: Transaction, model: type[Base], rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert rows that all have the same keys, in bounded memory and without making objects."""
    tx.flush()
    rows = iter(rows)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        bulk_rows.insert(tx.connection(), Base.metadata.tables[model.__tablename__], batch)
        allow_commit(tx)


@contextmanager
def by_indexes(tx: Transaction) -> Iterator[None]:
    """For statements that join by keys. With old statistics, PostgreSQL might hash a whole table instead."""
    if is_postgresql := tx.get_bind().dialect.name != "sqlite":
        tx.connection().execute(_HASH_JOINS, {"value": "off"})
    yield
    if is_postgresql:
        tx.connection().execute(_HASH_JOINS, {"value": None})


def holds(tx: Transaction, column: SQLColumnExpression[Any], text: str) -> ColumnElement[bool]:
    """Whether a column holds a text, in any letter case. SQLite's LIKE knows the cases of ASCII alone."""
    if text.isascii() or tx.get_bind().dialect.name != "sqlite":
        return column.icontains(text, autoescape=True)
    pattern = "".join(f"[{_cases(sign)}]" if sign.isalpha() or sign in "*?[" else sign for sign in text)
    return column.bool_op("GLOB")(f"*{pattern}*")


def _cases(sign: str) -> str:
    return "".join(
        form for form in (sign, sign.lower(), sign.upper(), sign.upper().lower()) if len(form) == 1
    )


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise ConflictError("someone else changed this at the same moment; try again") from error
    except PoolTimeoutError as error:
        raise _down("all connections are busy") from error
    except DBAPIError as error:
        if not (isinstance(error, OperationalError) or error.connection_invalidated):
            raise
        raise _down(str(error.orig).partition("\n")[0]) from error
    except sqlite3.OperationalError as error:  # From streaming a file in, which SQLAlchemy does not see.
        raise _down(str(error)) from error


def _down(cause: str) -> DatabaseDownError:
    log.error("the database cannot be used", extra={"cause": cause})
    error = DatabaseDownError("the database cannot be used just now")
    error.add_note(cause)
    return error


def _url(location: str | Path) -> URL:
    if isinstance(location, Path):
        return URL.create("sqlite", database=str(location))
    with suppress(ArgumentError, ValueError):
        url = make_url(location)
        # After a bare @ in a password, its rest would be taken for the host, and quoted in errors.
        if url.get_backend_name() == "sqlite" or "@" not in f"{url.host}{url.database}":
            return url
    raise InputError(
        "POSTEDIT_DATABASE_URL should read postgresql://USER:PASSWORD@HOST/NAME, with %40 for an @ in the password"
    )


def _engine(location: str | Path) -> Engine:
    parsed = _url(location)
    backend = parsed.get_backend_name()
    # Parameters are hidden because errors are logged, and they hold tokens and clients' texts.
    shared: dict[str, Any] = {"hide_parameters": True, "pool_size": 10, "max_overflow": 30}
    if backend in ("postgres", "postgresql"):
        return _postgresql(parsed, shared)
    if backend != "sqlite":
        raise InputError(f"POSTEDIT_DATABASE_URL names {backend}; it must name PostgreSQL")
    return _sqlite(parsed, shared)


def _postgresql(url: URL, shared: Mapping[str, Any]) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**POSTGRESQL_CLIENT, **url.query})
    engine = create_engine(url, pool_pre_ping=True, **shared)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        for statement in POSTGRESQL_SESSION:
            connection.execute(statement)
        connection.commit()

    return engine


def _sqlite(url: URL, shared: Mapping[str, Any]) -> Engine:
    engine = create_engine(url, **shared)
    # Many rows in one statement. After each statement, a thread must wait for Python's lock with the write lock held.
    engine.dialect.use_insertmanyvalues_wo_returning = True

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        connection.isolation_level = None
        for pragma in SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if options.get("reshaping"):
            # SQLite changes a table by copying and dropping it, which would delete its children's rows.
            connection.connection.execute("PRAGMA foreign_keys = OFF")
            connection.detach()
        # A writer takes its lock at once: upgrading a read later fails without waiting.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")

    return engine
