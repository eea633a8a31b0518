"""What every benchmark shares: one kind of result, and two ways to time."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

POSTEDIT = [str(Path(sys.executable).with_name("postedit"))]


@dataclass(frozen=True)
class Result:
    feature: str
    interface: str
    """`page`, `API`, `command` or `Python`."""
    size: str
    ours: str
    peer: str = ""
    """The peer or baseline, measured in the same run, with the ratio."""
    goal: str = ""
    met: bool | None = None
    peak_mb: float | None = None


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall-clock time of `work`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def command(arguments: Sequence[object], env: Mapping[str, str] | None = None) -> tuple[float, float]:
    """Run `postedit` with its output discarded: its seconds, and the peak MB of its processes together."""
    # A child starts with its parent's peak memory on record, so a small process stands in between.
    printed = subprocess.run(
        [sys.executable, "-m", "benchmarks.watcher", *POSTEDIT, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        cwd=Path(__file__).parent.parent,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    elapsed, peak_mb = map(float, printed.split())
    return elapsed, peak_mb
