"""Whether typing is behind, so that large writes and downloads should wait."""

import math
import time
from collections.abc import Callable

LATE_SECONDS = 0.1
"""A batch should not wait longer than this for its group to begin."""
_SPARE_SECONDS = 0.045
_CALM_SECONDS = 0.15
_FORGETTING = 1.001


class Lateness:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._quickest, self._calm_at = clock, math.inf, -math.inf

    @property
    def seconds_until_calm(self) -> float:
        return max(self._calm_at - self._clock(), 0)

    def group_waited(self, seconds: float) -> None:
        if seconds > LATE_SECONDS:
            self._calm_at = self._clock() + _CALM_SECONDS

    def group_took(self, seconds: float) -> None:
        """It is compared with the quickest of late, since a slow disk or a distant database is no reason to wait."""
        self._quickest = min(seconds, self._quickest * _FORGETTING + 1e-6)
        if seconds > 2 * self._quickest + _SPARE_SECONDS:
            self._calm_at = self._clock() + _CALM_SECONDS
