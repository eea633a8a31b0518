"""Many translators' batches in one transaction, since it is the commit that takes the time."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from postedit.core.errors import NotFoundError, UnavailableError
from postedit.services.app_context import AppContext
from postedit.services.editor.ingest import IncomingBatch, Receipt, store
from postedit.services.editor.lateness import Lateness
from postedit.services.editor.pace import Pace

GROUP_WEIGHT = 4000
"""In events. It bounds how long other writers wait."""
_BATCH_WEIGHT = 10
_LONGEST_PAUSE_SECONDS = 0.5
_FAILURE_LASTS_SECONDS = 60
_COMMIT_EVERY_SECONDS = 0.04


class _Waiting(NamedTuple):
    delivery: IncomingBatch
    future: asyncio.Future[Receipt | Exception]
    since: float


class GroupCommit:
    """While one group is being written, the next gathers. Use it from one event loop.

    On PostgreSQL, a batch whose assignment is locked goes to a second, patient writer, and holds up nobody else.
    """

    def __init__(self, app: AppContext, *, patient: bool = False) -> None:
        self._app = app
        self._aside = None if patient or app.db.is_sqlite else GroupCommit(app, patient=True)
        self._waiting: deque[_Waiting] = deque()
        self._weight = 0
        self._writers: list[asyncio.Task[None]] = []
        self._last_began = 0.0
        self._pace, self._lateness = Pace(), Lateness()
        self._last_leases: deque[set[str]] = deque(maxlen=2)
        self.events = self.groups = 0
        """How many have been acknowledged, and written."""
        self._failure: tuple[float, str] | None = None

    def check(self) -> None:
        """Raises if the last batches could not be stored. Editors try again, so an old failure says nothing."""
        if self._failure and time.monotonic() < self._failure[0] + _FAILURE_LASTS_SECONDS:
            raise UnavailableError(self._failure[1])

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def submit(self, delivery: IncomingBatch) -> Receipt:
        """Returns once the batch is on disk."""
        future: asyncio.Future[Receipt | Exception] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(delivery, future, time.monotonic()))
        self._weight += _BATCH_WEIGHT + delivery.batch.size
        self._writers = [writer for writer in self._writers if not writer.done()]
        # In a flood, PostgreSQL can insert one group while Python prepares another.
        if len(self._writers) < (2 if self._weight >= GROUP_WEIGHT and not self._app.db.is_sqlite else 1):
            self._writers.append(asyncio.create_task(self._write()))
        outcome = await future
        if self._aside and isinstance(outcome, NotFoundError):
            outcome = await self._aside.submit(delivery)
        if isinstance(outcome, Exception):
            raise outcome
        self.events += delivery.batch.size
        return outcome

    async def caught_up(self) -> None:
        """Where typing is behind, waits for a while."""
        deadline = time.monotonic() + _LONGEST_PAUSE_SECONDS
        while (pause := min(self._lateness.seconds_until_calm, deadline - time.monotonic())) > 0:
            await asyncio.sleep(pause)

    async def _write(self) -> None:
        while self._waiting:
            await self._gather()
            group, weight = [], 0
            while self._waiting and weight < GROUP_WEIGHT:
                group.append(self._waiting.popleft())
                weight += _BATCH_WEIGHT + group[-1].delivery.batch.size
            if not group:
                return
            self._weight -= weight
            deliveries = [one.delivery for one in group]
            leases = {delivery.batch.lease for delivery in deliveries}
            began = time.monotonic()
            self._lateness.group_waited(waited := began - group[0].since)
            pace_ms, behind = self._pace.after(leases, waited), self._lateness.seconds_until_calm > 0
            outcomes = await asyncio.to_thread(self._store, deliveries, pace_ms, behind)
            if not self._app.db.is_sqlite:  # There the time includes waiting for another writer's step.
                self._lateness.group_took(time.monotonic() - began)
            self.groups += 1
            self._last_leases.append(leases)
            for one, outcome in zip(group, outcomes, strict=True):
                if not one.future.cancelled():
                    one.future.set_result(outcome)

    async def _gather(self) -> None:
        """Under a steady load, a writer that never rested would spend a whole core on tiny groups.

        Editors send once a second. One that is back at once is catching up, and is not made to wait.
        """
        rest = self._last_began + _COMMIT_EVERY_SECONDS - time.monotonic()
        lately = set().union(*self._last_leases)
        if (
            rest > 0
            and self._weight < GROUP_WEIGHT
            and lately.isdisjoint(one.delivery.batch.lease for one in self._waiting)
        ):
            await asyncio.sleep(rest)
        self._last_began = time.monotonic()

    def _store(
        self, deliveries: Sequence[IncomingBatch], pace_ms: int, behind: bool
    ) -> Sequence[Receipt | Exception]:
        try:
            receipts = store(self._app, deliveries, pace_ms, behind=behind, patient=not self._aside)
            self._failure = None
            return receipts
        except UnavailableError as error:
            self._failure = time.monotonic(), str(error)
            return [UnavailableError(str(error)) for _ in deliveries]
        except Exception as error:
            if len(deliveries) == 1:
                return [error]
        # Something in one batch broke the transaction: halve until it stands alone.
        middle = len(deliveries) // 2
        halves = deliveries[:middle], deliveries[middle:]
        return [outcome for half in halves for outcome in self._store(half, pace_ms, behind)]
