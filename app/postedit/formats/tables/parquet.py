"""Parquet tables."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from postedit.core.errors import InputError
from postedit.core.segments import File
from postedit.formats import limits
from postedit.formats.tables.sheet import Filling, Recognise, Sheet, sheet_from_records


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    try:
        parquet = pq.ParquetFile(pa.BufferReader(file.data))
        metadata = parquet.metadata
        limits.check_shape(file.name, metadata.num_rows, metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        limits.check_unpacked(file.name, sum(group.total_byte_size for group in groups), len(file.data))
        yield parquet
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"this is not a readable Parquet file ({error})", file=file.name) from None


def read_sheets(file: File, recognise: Recognise, headless: bool) -> list[Sheet]:
    def records(parquet: Any) -> Iterator[dict[str, object]]:
        size = 0
        for batch in parquet.iter_batches(16, use_threads=False):
            # A long text that every row repeats is stored once, so the declared size does not bound this.
            size += batch.nbytes
            limits.check_unpacked(file.name, size)
            yield from batch.to_pylist()

    with _opened(file) as parquet:
        return [sheet_from_records(file.name, enumerate(records(parquet), 1))]


def fill(file: File, fillings: Sequence[Filling], recognise: Recognise) -> File:
    (filling,) = fillings
    with _opened(file) as parquet:
        table = parquet.read()
    before = {}
    if filling.column < table.num_columns:
        before = dict(zip(filling.sheet.row_numbers, filling.sheet.texts(filling.column), strict=True))
        table = table.remove_column(filling.column)
    texts = [filling.texts.get(number, before.get(number) or None) for number in range(1, len(table) + 1)]
    output = io.BytesIO()
    pq.write_table(table.add_column(filling.column, filling.header, pa.array(texts, pa.string())), output)
    return File(file.name, output.getvalue())
