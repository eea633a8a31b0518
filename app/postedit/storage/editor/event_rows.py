"""Events into and out of their table, in plain SQL: SQLAlchemy's and the drivers' work on each row would take
longer than the database's. Few statements also mean few waits for Python's lock in a busy process."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import Select, Text, cast, func, select

from postedit.core.log.batches import SentEvent
from postedit.core.log.events import Event
from postedit.storage.database import Transaction
from postedit.storage.key_lists import among
from postedit.storage.models.base import storable
from postedit.storage.models.log import EventRow

_INSERT = 'INSERT INTO events (visit_id, seq, ms, kind, name, text, removed, "offset", head) {} ON CONFLICT DO NOTHING'
_ARRAYS = (
    "SELECT * FROM unnest(%t::text::int8[], %t::text::int4[], %t::text::int8[], %t::text::text[], "
    "%t::text::text[], %t::text::text[], %t::text::text[], %t::text::int8[], %t::text::int8[])"
)
_TEXTS = range(3, 7)
_ROWS_AT_ONCE = (1024, 128, 16, 1)
"""Few sizes, so that SQLite keeps each statement prepared."""
_SURROGATE = re.compile("[\ud800-\udfff]")
_FIELDS = [getattr(EventRow, name) for name in Event._fields]
_decode = msgspec.json.Decoder(list[Event]).decode


def add(tx: Transaction, visits: Iterable[tuple[int, Sequence[SentEvent]]]) -> None:
    """An event that is already there stays as it is."""
    visit_ids: list[int] = []
    events: list[SentEvent] = []
    for visit, own in visits:
        visit_ids += [visit] * len(own)
        events += own
    if not events:
        return
    columns: list[Sequence[Any]] = [visit_ids, *zip(*events, strict=True)]
    for at in _TEXTS:
        joined = "".join(columns[at])
        if "\0" in joined or _SURROGATE.search(joined):
            columns[at] = list(map(storable, columns[at]))
    connection = tx.connection()
    if connection.dialect.name != "sqlite":
        arrays = (_text_array(one) if at in _TEXTS else _number_array(one) for at, one in enumerate(columns))
        connection.exec_driver_sql(_INSERT.format(_ARRAYS), tuple(arrays))
        return
    cells, start = tuple(chain.from_iterable(zip(*columns, strict=True))), 0
    for rows in _ROWS_AT_ONCE:
        while (end := start + rows * len(columns)) <= len(cells):
            connection.exec_driver_sql(_values(rows), cells[start:end])
            start = end


def of_visits(tx: Transaction, visit_ids: Select[*tuple[Any, ...]]) -> dict[int, list[Event]]:
    """Each visit's events in order."""
    connection = tx.connection()
    packed = (
        func.json_group_array(func.json_array(*_FIELDS))
        if connection.dialect.name == "sqlite"
        else func.json_agg(func.json_build_array(*_FIELDS))
    )
    query = select(EventRow.visit_id, cast(packed, Text)).where(among(EventRow.visit_id, visit_ids))
    return {
        visit: sorted(_decode(own)) for visit, own in connection.execute(query.group_by(EventRow.visit_id))
    }


@lru_cache
def _values(rows: int) -> str:
    return _INSERT.format("VALUES " + ",".join(["(?,?,?,?,?,?,?,?,?)"] * rows))


def _number_array(numbers: Sequence[int | None]) -> str:
    return f"{{{msgspec.json.encode(numbers)[1:-1].decode()}}}"


def _text_array(texts: Sequence[str]) -> str:
    """PostgreSQL's own notation, passed as one bound value. No text holds a NUL."""
    escaped = "\0".join(texts).replace("\\", "\\\\").replace('"', '\\"')
    return '{"' + escaped.replace("\0", '","') + '"}'
