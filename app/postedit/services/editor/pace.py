"""How often editors are asked to send.

A request costs far more than the events in it. So a crowded server asks for fewer and larger batches, and goes on
answering quickly. Each key is stored in the browser meanwhile, and a confirmed segment is still sent at once.
"""

import math
import random
import time
from collections.abc import Callable, Collection

from postedit.services.editor.lateness import LATE_SECONDS

USUAL_MS = 1000
LONGEST_MS = 10_000
BATCHES_A_SECOND = 2000
"""What one web process takes with time to spare."""
_LARGE_GROUP = 100
"""Where so many batches are late together, the machine cannot take them at this pace."""
_WINDOW_SECONDS = LONGEST_MS / 1000
_SLOWER, _SLOWER_EVERY_SECONDS, _RECOVERY_HALF_LIFE_SECONDS = 1.25, 1, 30


def scattered(pace_ms: int) -> int:
    """For one editor. After a restart they all come back at once, and at one pace they would stay together."""
    if pace_ms == USUAL_MS:
        return pace_ms
    return max(USUAL_MS, random.randint(pace_ms // 2, min(pace_ms * 3 // 2, LONGEST_MS)))


class Pace:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._window = clock, 0
        self._leases: set[str] = set()
        self._count_before = 0
        self._slowed_to, self._slowed_at = 0.0, -math.inf

    def after(self, leases: Collection[str], waited: float = 0) -> int:
        """Notes that these editors have sent. Gives the milliseconds until they should send again."""
        moment = self._clock()
        window = int(moment // _WINDOW_SECONDS)
        if window != self._window:
            self._count_before = len(self._leases) if window == self._window + 1 else 0
            self._window, self._leases = window, set()
        self._leases.update(leases)
        editors = max(len(self._leases), self._count_before)
        since = moment - self._slowed_at
        recovering = self._slowed_to * 0.5 ** (since / _RECOVERY_HALF_LIFE_SECONDS)
        pace = min(max(USUAL_MS, 1000 * editors / BATCHES_A_SECOND, recovering), LONGEST_MS)
        if waited > LATE_SECONDS and len(leases) >= _LARGE_GROUP and since >= _SLOWER_EVERY_SECONDS:
            pace = min(pace * _SLOWER, LONGEST_MS)
            self._slowed_to, self._slowed_at = pace, moment
        return int(pace)
