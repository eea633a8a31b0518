"""Where the time of a visit went.

Each moment counts once, as the first of these that fits: a break, idle, questions, work.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from postedit.core.events import Event, Visit, only_asks
from postedit.core.options import MeasureOptions
from postedit.core.stretches import Stretches, length, merged, overlap, without

_MARKS = frozenset({"break", "questions", "close", "answer", "idle", "focus", "visibility"})
_NOT_INPUT = frozenset({"focus", "visibility", "check"})
"""These also happen with nobody there, as when the screen locks."""


class Timing(NamedTuple):
    """None stands for what another tool did not record."""

    time_ms: int | None
    break_ms: int | None
    idle_ms: int
    away_ms: int | None
    assess_ms: int | None
    assess_before_ms: int | None
    work: Stretches
    """The time line of `time_ms`, on the visit's clock."""
    editing: Stretches
    """The places in the log of the events before the close and outside breaks and questions."""


def visit_timing(visit: Visit, options: MeasureOptions) -> Timing:
    events, own = visit.events, not visit.tool
    marks = [(place, event) for place, event in enumerate(events) if event.kind in _MARKS]
    kinds = {event.kind for _, event in marks}
    last = len(events) - 1

    def on_clock(places: Iterable[tuple[int, int]]) -> Stretches:
        return merged((events[start].ms, events[min(end, last)].ms) for start, end in places)

    def brackets(kind: str, opening: str) -> list[tuple[int, int]]:
        return _brackets(marks, kind, opening, len(events)) if kind in kinds else []

    paused, asked = brackets("break", "start"), brackets("questions", "start")
    close = next((place for place, event in marks if event.kind == "close"), len(events))
    if only_asks(events):
        close, asked = 0, asked or [(0, last)]
    elif not asked and "answer" in kinds:
        asked = [(close, place) for place, event in marks if event.kind == "answer" and place > close]

    breaks = on_clock(paused)
    idle = without(_idle(events, options), breaks) if own else []
    absent = merged([*breaks, *idle])
    assessing = without(on_clock(asked), absent)
    opened = merged([(0, events[min(close, last)].ms)]) if events else []
    work = without(opened, merged([*absent, *assessing]))
    away = on_clock(brackets("focus", "out") + brackets("visibility", "hidden"))

    timed = own or visit.logs_keys or visit.logs_edits
    time_ms = length(work) if timed and events else None
    assess_ms = length(assessing) if own or asked else None
    if visit.recorded and visit.recorded.time_ms is not None:
        time_ms = visit.recorded.time_ms
    if visit.recorded and visit.recorded.assess_ms is not None:
        assess_ms = visit.recorded.assess_ms
    return Timing(
        time_ms,
        length(breaks) if timed else None,
        length(idle),
        overlap(work, away) if own or "focus" in kinds else None,
        assess_ms,
        None if assess_ms is None else min(assess_ms, overlap(assessing, opened)),
        work,
        without([(0, close)], merged(paused + asked)),
    )


def _brackets(marks: Sequence[tuple[int, Event]], kind: str, opening: str, end: int) -> list[tuple[int, int]]:
    """From each event of this kind named `opening` to the next with another name, or else to the end."""
    found, start = [], None
    for place, event in marks:
        if event.kind != kind:
            continue
        if start is None and event.name == opening:
            start = place
        elif start is not None and event.name != opening:
            found.append((start, place))
            start = None
    return found if start is None else [*found, (start, end)]


def _idle(events: Sequence[Event], options: MeasureOptions) -> Stretches:
    limit = round(options.idle_minutes * 60_000)
    if not limit or not events or events[-1].ms <= limit:
        return []
    inputs = [0, *(event.ms for event in events if event.kind not in _NOT_INPUT), events[-1].ms]
    excess = [(before + limit, after) for before, after in pairwise(inputs) if after - before > limit]
    answers = {(event.offset or 0, event.head or 0): event.name for event in events if event.kind == "idle"}
    return without(merged(excess), merged(stretch for stretch, said in answers.items() if said == "work"))
