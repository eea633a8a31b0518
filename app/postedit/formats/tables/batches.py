"""A table's rows, a few at a time."""

from collections.abc import Iterator, Sequence
from itertools import islice

from postedit.core.tables import Cell, Table

_BATCH_CELLS = 30_000


def batches(table: Table) -> Iterator[list[Sequence[Cell]]]:
    rows = iter(table.rows)
    while batch := list(islice(rows, _BATCH_CELLS // max(len(table.columns), 1))):
        yield batch
