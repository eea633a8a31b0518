"""PostgreSQL lets many write at once, so large work can take the processors and the disk from typing.

A web process that is behind with batches notes the time in a sequence, and large work waits between its steps.
Unlike a row, a sequence changes at once for every process and machine, and leaves no old versions.
"""

import time

from sqlalchemy import Connection, Engine, text

CALM_MS = 250
"""For how long after the last note typing counts as behind."""
LONGEST_WAIT_SECONDS = 0.5
"""For one step, so that large work still moves on a server that is always behind."""
_POLL_SECONDS = 0.05
_NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
_BY_INDEXES = "SELECT set_config('enable_hashjoin', 'off', true)"
_SINCE = text(f"SELECT {_NOW} - last_value FROM typing_behind_at")


def prepare(connection: Connection) -> None:
    """It holds no data, so it is no part of the schema or of a backup."""
    if connection.dialect.name != "sqlite":
        connection.exec_driver_sql("CREATE SEQUENCE IF NOT EXISTS typing_behind_at")


def begin(connection: Connection, *, behind: bool) -> None:
    """For a transaction that stores batches. It also does what `by_indexes` does, since each statement is a wait."""
    connection.exec_driver_sql(
        f"{_BY_INDEXES}, setval('typing_behind_at', {_NOW})" if behind else _BY_INDEXES
    )


def give_way(engine: Engine) -> None:
    """Returns at once unless typing is behind."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        while 0 <= connection.scalar(_SINCE) < CALM_MS and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
