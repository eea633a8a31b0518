"""Measuring uploaded files in the background."""

from collections.abc import Mapping, Sequence
from typing import Literal

from postedit.core.options import MeasureOptions
from postedit.core.segments import File
from postedit.formats.reading import Hints
from postedit.services import jobs
from postedit.services.access import Actor
from postedit.services.workbench import Workbench
from postedit.storage.models.jobs import Job

TableFormat = Literal["csv", "tsv", "xlsx", "jsonl", "parquet"]


def start_measuring(
    bench: Workbench,
    actor: Actor,
    files: Sequence[File],
    options: MeasureOptions,
    roles: Mapping[str, str],
    format: TableFormat,
) -> Job:
    hints = Hints(target_lang=options.target_lang, roles=roles)
    return jobs.start(bench, actor, "measure", "Measuring", (options, hints, format), files)
