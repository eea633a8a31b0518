"""PostgreSQL lets many write at once, so large work can take the processors and the disk from typing.

A web process that is behind with batches says so with an advisory lock, and large work waits between its steps.
The lock reaches every process and machine, and ends with the transaction that holds it.
"""

import time

from sqlalchemy import Connection, Engine, case, false, func, select

LONGEST_WAIT_SECONDS = 2.0
"""For one step, so that large work still moves on a server that is always behind."""
_CALM_SECONDS = 0.15
"""The lock is free for a moment between two groups of batches, also when they are behind."""
_POLL_SECONDS = 0.03
_KEY = 0x7479_7069_6E67
_SAY = select(func.pg_try_advisory_xact_lock_shared(_KEY))
_IS_FREE = select(case((func.pg_try_advisory_lock(_KEY), func.pg_advisory_unlock(_KEY)), else_=false()))


def say_behind(connection: Connection) -> None:
    connection.execute(_SAY)


def give_way(engine: Engine) -> None:
    """Returns at once unless typing is behind."""
    calm_at, deadline = 0.0, time.monotonic() + LONGEST_WAIT_SECONDS
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        while True:
            if not connection.scalar(_IS_FREE):
                calm_at = time.monotonic() + _CALM_SECONDS
            if time.monotonic() >= min(calm_at, deadline):
                return
            time.sleep(_POLL_SECONDS)
