"""Tables as Parquet and xlsx, whose libraries take Arrow's columns. Cells must be of their column's type."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from rustpy_xlsxwriter import write_worksheets

from postedit.core.errors import LimitError
from postedit.core.tables import Table
from postedit.formats.spool import Spool
from postedit.formats.tables.batches import batches

SHEET_ROWS = 1_048_576
CELL_CHARS = 32_767
_ROW_GROUP_BYTES = 16_000_000
_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
_WIDE = ("source", "mt", "post_edit", "reference", "translation", "definition")


def _schema(table: Table) -> Any:
    return pa.schema(
        pa.field(column.name, _TYPES[column.type], metadata={"definition": column.definition})
        for column in table.columns
    )


def _record_batches(table: Table, schema: Any) -> Iterator[Any]:
    for batch in batches(table):
        columns = zip(zip(*batch, strict=True), schema.types, strict=True)
        yield pa.record_batch([pa.array(cells, kind) for cells, kind in columns], schema)


def parquet_chunks(table: Table) -> Iterator[bytes]:
    schema, spool, group, size = _schema(table), Spool(), [], 0
    with pq.ParquetWriter(spool, schema, compression="zstd") as writer:
        for batch in _record_batches(table, schema):
            group.append(batch)
            size += batch.nbytes
            if size > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
                yield spool.drain()
        writer.write_table(pa.Table.from_batches(group, schema))
    yield spool.drain()


def xlsx_chunks(tables: Sequence[Table]) -> Iterator[bytes]:
    """The writer must know every sheet before it starts, so the rows wait in temporary files."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened:
        sheets: list[tuple[str, Any]] = []
        widths: dict[str, Any] = {}
        for sheet in chain.from_iterable(map(_sheets, tables)):
            _spill(sheet, path := f"{folder}/{len(sheets)}")
            sheets.append((sheet.name, pa.ipc.open_stream(opened.enter_context(pa.OSFile(path)))))
            widths[sheet.name] = [60 if c.name in _WIDE else max(10, len(c.name) + 2) for c in sheet.columns]
        packed = Path(folder, "table.xlsx")
        write_worksheets(
            sheets, packed, freeze_panes={"general": {"row": 1}}, bold_headers=True, column_widths=widths
        )
        yield from iter(partial(opened.enter_context(packed.open("rb")).read, 1 << 20), b"")


def _sheets(table: Table) -> Iterator[Table]:
    """The table, and further ones for the rows past Excel's last. Read each before asking for the next."""
    title = "".join(letter for letter in table.name if letter not in "[]:*?/\\'")[:26] or "table"
    rows = iter(table.rows)
    yield replace(table, name=title, rows=islice(rows, SHEET_ROWS - 1))
    for number, first in zip(count(2), rows):
        yield replace(table, name=f"{title} {number}", rows=chain([first], islice(rows, SHEET_ROWS - 2)))


def _spill(sheet: Table, path: str) -> None:
    schema, done = _schema(sheet), 0
    with pa.OSFile(path, "wb") as file, pa.ipc.new_stream(file, schema) as writer:
        for batch in _record_batches(sheet, schema):
            for column, cells in zip(sheet.columns, batch.columns, strict=True):
                if column.type is str and cells.nbytes > CELL_CHARS:
                    _check_lengths(cells, done + 2, column.name)
            writer.write_batch(batch)
            done += len(batch)


def _check_lengths(texts: Any, first_row: int, column: str) -> None:
    # Excel counts UTF-16 units, of which a text has no more than it has bytes.
    for index in pc.indices_nonzero(pc.greater(pc.binary_length(texts), CELL_CHARS)).to_pylist():
        if len(texts[index].as_py().encode("utf-16-le")) > 2 * CELL_CHARS:
            raise LimitError(
                f"a cell is longer than the {CELL_CHARS:,} characters that Excel holds; use another format",
                place=f"row {first_row + index}, column {column}",
            )
