"""Tables as CSV, TSV, xlsx, JSON Lines or Parquet, written as a stream."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from postedit.core.errors import InputError
from postedit.core.tables import Cell, Column, Table
from postedit.formats.tables.batches import batches
from postedit.formats.tables.delimited import as_field

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
}
DICTIONARY_HEADER = ["column", "type", "unit", "definition"]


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


def _delimited(separator: str, table: Table) -> Iterator[bytes]:
    yield (separator.join(as_field(column.name, separator) for column in table.columns) + "\n").encode()
    for batch in batches(table):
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
    for batch in batches(table):
        yield encoder.encode_lines([row_type(*row) for row in batch])


def _parquet(table: Table) -> Iterator[bytes]:
    from postedit.formats.tables.arrow_output import parquet_chunks

    return parquet_chunks(table)


def _xlsx(table: Table) -> Iterator[bytes]:
    from postedit.formats.tables.arrow_output import xlsx_chunks

    defined = any(column.definition for column in table.columns)
    return xlsx_chunks([table, dictionary_table(table.columns)] if defined else [table])


_WRITERS: dict[str, Callable[[Table], Iterator[bytes]]] = {
    "csv": partial(_delimited, ","),
    "tsv": partial(_delimited, "\t"),
    "xlsx": _xlsx,
    "jsonl": _json_lines,
    "parquet": _parquet,
}
