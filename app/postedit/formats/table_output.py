"""Tables as CSV, TSV, xlsx, JSON Lines or Parquet, written as a stream."""

import math
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from postedit.core.errors import InputError, LimitError
from postedit.core.tables import Cell, Column, Table
from postedit.formats.spool import Spool
from postedit.formats.tables.delimited import as_field

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
}
DICTIONARY_HEADER = ["column", "type", "unit", "definition"]
SHEET_ROWS = 1_048_576
CELL_CHARS = 32_767
_BATCH_CELLS = 30_000
_ROW_GROUP_BYTES = 16_000_000


def table_chunks(table: Table, format: str) -> Iterator[bytes]:
    """The bytes of the file. The table's rows are read once, a few at a time."""
    if format not in _WRITERS:
        raise InputError(f"a table cannot be written as {format!r}; the formats are {', '.join(_WRITERS)}")
    return _WRITERS[format](table)


def dictionary_table(columns: Iterable[Column]) -> Table:
    """The data dictionary: what each column holds."""
    kinds = {str: "text", int: "whole number", float: "number", bool: "true or false"}
    rows = [(column.name, kinds[column.type], column.unit, column.definition) for column in columns]
    return Table("dictionary", [Column(name) for name in DICTIONARY_HEADER], rows)


def _batches(table: Table) -> Iterator[list[Sequence[Cell]]]:
    rows = iter(table.rows)
    while batch := list(islice(rows, _BATCH_CELLS // max(len(table.columns), 1))):
        yield batch


def _delimited(separator: str, table: Table) -> Iterator[bytes]:
    yield (separator.join(as_field(column.name, separator) for column in table.columns) + "\n").encode()
    for batch in _batches(table):
        columns = [_fields(cells, separator) for cells in zip(*batch, strict=True)]
        yield ("\n".join(map(separator.join, zip(*columns, strict=True))) + "\n").encode(errors="replace")


def _fields(cells: Sequence[Cell], separator: str) -> Iterable[str]:
    types = set(map(type, cells)) - {type(None)}
    if types == {int}:
        return ["" if cell is None else str(cell) for cell in cells]
    if len(types) > 1:
        return [_field(cell, separator) for cell in cells]
    # Columns repeat their values, so each is spelled once. Not where types mix, since 1 == 1.0 == True.
    return map({cell: _field(cell, separator) for cell in set(cells)}.__getitem__, cells)


def _field(cell: Cell, separator: str) -> str:
    if isinstance(cell, str):
        return as_field(cell, separator)
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "" if cell is None or not math.isfinite(cell) else str(cell)


def _json_lines(table: Table) -> Iterator[bytes]:
    import msgspec

    names = {f"field{number}": column.name for number, column in enumerate(table.columns)}
    row_type = msgspec.defstruct("Row", list(names), rename=names, gc=False)
    encoder = msgspec.json.Encoder(enc_hook=lambda number: number.item())
    for batch in _batches(table):
        yield encoder.encode_lines([row_type(*row) for row in batch])


def _parquet(table: Table) -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema(
        pa.field(column.name, types[column.type], metadata={"definition": column.definition})
        for column in table.columns
    )
    spool, group, size = Spool(), [], 0
    with pq.ParquetWriter(spool, schema, compression="zstd") as writer:
        for batch in _batches(table):
            columns = zip(zip(*batch, strict=True), schema.types, strict=True)
            group.append(pa.record_batch([pa.array(cells, kind) for cells, kind in columns], schema))
            size += group[-1].nbytes
            if size > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
                yield spool.drain()
        writer.write_table(pa.Table.from_batches(group, schema))
    yield spool.drain()


def _xlsx(table: Table) -> Iterator[bytes]:
    import xlsxwriter

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile(dir=folder) as packed:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(packed, options) as workbook:
            _add_sheets(workbook, table)
            if any(column.definition for column in table.columns):
                _add_sheets(workbook, dictionary_table(table.columns))
        packed.seek(0)
        yield from iter(partial(packed.read, 1 << 20), b"")


def _add_sheets(workbook: Any, table: Table) -> None:
    """One sheet, and further ones with the same header for the rows past Excel's last."""
    title = "".join(letter for letter in table.name if letter not in "[]:*?/\\'")[:26] or "table"

    def add(name: str) -> Any:
        sheet = workbook.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for index, column in enumerate(table.columns):
            wide = column.name in ("source", "mt", "post_edit", "reference", "definition")
            sheet.set_column(index, index, 60 if wide else max(10, len(column.name) + 2))
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        _write_row(sheet, 0, [column.name for column in table.columns], table)
        return sheet

    sheet = add(title)
    for number, row in enumerate(table.rows):
        full_sheets, line = divmod(number, SHEET_ROWS - 1)
        if full_sheets and not line:
            sheet = add(f"{title} {full_sheets + 1}")
        _write_row(sheet, line + 1, row, table)


def _write_row(sheet: Any, line: int, row: Sequence[Cell], table: Table) -> None:
    for index, cell in enumerate(row):
        if cell is None or cell == "":
            continue
        if isinstance(cell, bool):
            sheet.write_boolean(line, index, cell)
        elif not isinstance(cell, str):
            if math.isfinite(cell):
                sheet.write_number(line, index, cell)
        elif len(cell) > CELL_CHARS // 2 and len(cell.encode("utf-16-le", "replace")) > 2 * CELL_CHARS:
            raise LimitError(
                f"a cell is longer than the {CELL_CHARS:,} characters that Excel holds; use another format",
                place=f"row {line + 1}, column {table.columns[index].name}",
            )
        elif cell.startswith("<r>"):
            # xlsxwriter would take such a string for its own rich-text markup and write it unescaped.
            sheet.write_rich_string(line, index, cell[0], cell[1], cell[2:])
        else:
            sheet.write_string(line, index, cell)


_WRITERS: dict[str, Callable[[Table], Iterator[bytes]]] = {
    "csv": partial(_delimited, ","),
    "tsv": partial(_delimited, "\t"),
    "xlsx": _xlsx,
    "jsonl": _json_lines,
    "parquet": _parquet,
}
