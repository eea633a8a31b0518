"""Measuring files and units, with no database: one path for the command, Python, the API and the report."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from postedit.core.measures import measure_units, measures_table, unit_row
from postedit.core.measures.evidence import text_length
from postedit.core.options import MeasureOptions
from postedit.core.progress import Progress, silent
from postedit.core.rating import DEFAULT_RULE, RatingRule
from postedit.core.segments import File
from postedit.core.tables import Cell, Table
from postedit.core.units import Unit

if TYPE_CHECKING:
    from postedit.formats.reading import Hints

_Result = TypeVar("_Result")

BATCH_ITEMS = 1000
BATCH_CHARACTERS = 500_000
"""A batch ends at whichever comes first, which bounds its memory and the wait for the next progress."""
MOST_THREADS = 8
"""More would only wait for the interpreter's lock, each holding a batch."""


def measure_files(
    files: Sequence[File], options: MeasureOptions, hints: "Hints", progress: Progress = silent
) -> Table:
    """The table of `measure_all`. The files are read, and bad ones refused, before this returns."""
    from postedit.formats.reading import read_work

    return measure_all(read_work(files, hints), options, progress)


def measure_all(
    units: Sequence[Unit],
    options: MeasureOptions,
    progress: Progress = silent,
    rule: RatingRule = DEFAULT_RULE,
) -> Table:
    """A row for each unit, in order. The rows are measured as they are read, and can be read once."""

    def measure(batch: slice) -> list[dict[str, Cell]]:
        return list(map(unit_row, units[batch], measure_units(units[batch], options, rule)))

    labels = dict.fromkeys(label for unit in units for label in unit.labels)
    answers = dict.fromkeys(question for unit in units for question in unit.answers)
    return measures_table(
        _in_batches(measure, list(map(text_length, units)), progress), [*labels], [*answers]
    )


def hter_of(mt: Sequence[str], post_edits: Sequence[str], options: MeasureOptions) -> list[float]:
    """The HTER of each pair of two equally long lists."""
    from postedit.core.metrics.segments import hter_scores

    sizes = [len(before) + len(after) for before, after in zip(mt, post_edits, strict=True)]
    return list(_in_batches(lambda batch: hter_scores(mt[batch], post_edits[batch], options), sizes, silent))


def _in_batches(
    work: Callable[[slice], list[_Result]], sizes: Sequence[int], progress: Progress
) -> Iterator[_Result]:
    """In threads, which unlike processes are safe in any caller. The kernels run side by side."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = min(cores, MOST_THREADS)
    batches = deque(_batches(sizes))
    running: deque[tuple[int, Future[list[_Result]]]] = deque()
    with ThreadPoolExecutor(cores, "measure") as threads:
        while batches or running:
            while batches and len(running) <= cores:
                batch = batches.popleft()
                running.append((batch.stop, threads.submit(work, batch)))
            done, results = running.popleft()
            yield from results.result()
            progress(done, len(sizes))


def _batches(sizes: Sequence[int]) -> Iterator[slice]:
    start = characters = 0
    for end, size in enumerate(sizes, 1):
        characters += size
        if end == len(sizes) or end - start == BATCH_ITEMS or characters >= BATCH_CHARACTERS:
            yield slice(start, end)
            start, characters = end, 0
