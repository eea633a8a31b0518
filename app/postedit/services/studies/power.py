"""Planning the size of a study. The statistics are loaded only when they are asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

import msgspec

from postedit.core.errors import InputError, NotFoundError
from postedit.core.exports.tables import Column, Table
from postedit.core.measure_options import MeasureOptions
from postedit.core.progress import silent
from postedit.core.projects.allocation import repeats_sources
from postedit.core.projects.design import Design
from postedit.core.projects.segments import MEMORY, File
from postedit.services.accounts.access import Actor, Grant
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.services.results.measure_tables import stored_measures
from postedit.storage.models.jobs import Job

if TYPE_CHECKING:
    from postedit.analysis.power.formula import PowerQuestion
    from postedit.analysis.power.pilot import Pilot

PILOT_JOB = "pilot"
_MOST_PILOT_UNITS = 20_000
_MOST_SIMULATED_UNITS = 200_000
_TEAMS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
_MOST_ROWS = 8
COLUMNS = (
    Column("translators", int, "In all conditions together."),
    Column("segments", int, "The segments that each translator does. All translators do the same segments."),
    Column("power", float, "The chance that the report finds the difference."),
)
SIMULATED = Column("simulated_power", float, "The share of 1,000 simulated studies in which it did.")


@dataclass(frozen=True, slots=True)
class Sizes:
    table: Table
    basis: str
    """Which variances were used, in a sentence."""


@dataclass(frozen=True, slots=True)
class SizeRequest:
    """What the page asks. The difference and the power are in per cent."""

    difference: float = 10
    conditions: int = 2
    between: bool = False
    power: float = 80
    translators: int | None = None
    segments: int | None = None

    def question(self) -> "PowerQuestion":
        from postedit.analysis.power.formula import PowerQuestion

        return PowerQuestion(self.difference / 100, self.conditions, self.between, self.power / 100)

    def sizes(self, pilot: "Pilot | None" = None) -> Sizes:
        return sizes(self.question(), pilot, self.translators, self.segments)


@dataclass(frozen=True, slots=True)
class SizesFound:
    rows: Sequence[tuple[int, int, float]]
    basis: str


def start_from_pilot(app: AppContext, grant: Grant, asked: SizeRequest) -> Job:
    """Fitting a model to the pilot would hold up the web process."""
    asked.question()
    return lifecycle.start(app, grant, PILOT_JOB, "Planning from the pilot", asked)


def found_from_pilot(app: AppContext, actor: Actor, job_id: int) -> tuple[Job, SizeRequest, SizesFound]:
    job = lifecycle.get(app, actor, job_id)
    if job.name != PILOT_JOB:
        raise NotFoundError("this job planned no study")
    return job, msgspec.convert(job.arguments, SizeRequest), lifecycle.result(job, SizesFound)


def pilot_in_files(files: Sequence[File], roles: Mapping[str, str]) -> "Pilot":
    from postedit.analysis.power.pilot import pilot_of
    from postedit.services.reports.report_input import read_input

    return pilot_of(read_input(files, roles, "", MeasureOptions(), silent).measures)


def pilot_in_project(app: AppContext, grant: Grant) -> "Pilot":
    from postedit.analysis.power.pilot import pilot_of
    from postedit.services.reports.report_input import frame_of

    table = stored_measures(app, grant)
    status = [column.name for column in table.columns].index("status")
    rows = islice((row for row in table.rows if row[status] == "confirmed"), _MOST_PILOT_UNITS)
    return pilot_of(frame_of(Table(table.name, table.columns, rows)))


def sizes(
    question: "PowerQuestion",
    pilot: "Pilot | None" = None,
    translators: int | None = None,
    segments: int | None = None,
    simulate: bool = False,
) -> Sizes:
    """With both numbers, their power. With one, what it takes of the other. With neither, some sizes that do."""
    from postedit.analysis.power import formula
    from postedit.analysis.power.simulation import simulated_power

    spread, k = pilot.spread if pilot else formula.TYPICAL, question.conditions
    if translators and translators < question.fewest_translators:
        raise InputError(
            f"this design needs at least {question.fewest_translators} translators", field="translators"
        )
    if segments:
        wanted = [(translators or formula.translators_needed(question, spread, segments), segments)]
    else:
        teams = [translators] if translators else sorted({-(-size // k) * k for size in _TEAMS})
        wanted = [(team, formula.segments_needed(question, spread, team)) for team in teams]  # type: ignore[misc]
    found = [(team, text) for team, text in wanted if team and text][:_MOST_ROWS]
    if not found:
        raise InputError(
            f"no study of up to {formula.MOST_TRANSLATORS:,} translators and {formula.MOST_SEGMENTS:,} "
            "segments can find that difference with the numbers that you gave; use more translators or "
            "segments, or look for a larger difference"
        )
    rows: list[Sequence[float | None]] = []
    for team, text in found:
        row: list[float | None] = [team, text, round(formula.power(question, spread, team, text), 3)]
        if simulate:
            possible = row[2] and team * text <= _MOST_SIMULATED_UNITS
            row.append(simulated_power(question, spread, team, text) if possible else None)
        rows.append(row)
    return Sizes(Table("power", [*COLUMNS, SIMULATED] if simulate else COLUMNS, rows), _basis(pilot))


def _basis(pilot: "Pilot | None") -> str:
    from postedit.analysis.power.formula import TYPICAL

    spread = pilot.spread if pilot else TYPICAL
    parts = [
        f"{name.replace('_', ' ')} {getattr(spread, name):.2f}{' (typical)' if pilot and name in pilot.typical else ''}"
        for name in spread.__slots__
    ]
    source = f"The pilot's {pilot.units:,} segments give" if pilot else "This assumes"
    return (
        f"{source} these {'' if pilot else 'typical '}standard deviations of logarithms: {', '.join(parts)}."
    )


@dataclass(frozen=True, slots=True)
class DetectableSaving:
    """What a planned study can show, under typical variances."""

    compared: str
    conditions: int
    between: bool
    per_cent: int | None
    """The saving of time that it finds four times in five."""


def reach_of(
    design: Design, conditions: Sequence[str], shares: Sequence[Mapping[str, int]]
) -> DetectableSaving | None:
    """`shares` has each translator's segments by condition. None where the formula does not fit the design."""
    by_interface = len(design.interfaces) > 1
    count = len(design.interfaces) if by_interface else len(set(conditions) - {MEMORY})
    shared = design.distribution not in ("split", "overlap") and not repeats_sources(design)
    if not (2 <= count <= 30 and shared and design.traits.edits):
        return None
    from postedit.analysis.power.formula import TYPICAL, PowerQuestion, detectable

    question = PowerQuestion(conditions=count, between=design.distribution == "by-translator")
    found = detectable(question, TYPICAL, len(shares), min(sum(share.values()) for share in shares))
    compared = "interfaces" if by_interface else "conditions"
    return DetectableSaving(compared, count, question.between, None if found is None else round(100 * found))
