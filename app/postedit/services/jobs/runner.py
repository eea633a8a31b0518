"""Running a job to its end, through failures and the death of its worker."""

import ctypes
import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

import msgspec

from postedit.core.clock import now
from postedit.core.errors import ForbiddenError, PosteditError, UnavailableError
from postedit.core.projects.segments import File
from postedit.services.accounts import access
from postedit.services.accounts.access import OPERATOR, Actor, Grant
from postedit.services.app_context import AppContext
from postedit.services.jobs import lifecycle
from postedit.storage import blobs
from postedit.storage import jobs as stored
from postedit.storage.database import DatabaseDownError
from postedit.storage.models.accounts import Account
from postedit.storage.models.jobs import Job

T = TypeVar("T")
log = logging.getLogger(__name__)

ATTEMPTS = 3
BEAT_SECONDS = 0.5
_SLOWEST_BEAT_SECONDS = 3
"""Each beat takes a turn at writing, so a long job slows down to this."""
SILENCE = timedelta(seconds=30)
"""A job that has shown no life for this long has lost its worker or its message."""
RETENTION = timedelta(days=2)

_running_here: set[int] = set()


class _CancelledError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Any = None
    page: str = ""
    """The path of the page to which the browser goes on. Without one, it is offered the files."""
    files: Sequence[File] = ()


class State(ctypes.Structure):
    """What a job and its heartbeat tell each other. As a C structure, two processes can share it."""

    _fields_ = (("done", ctypes.c_int64), ("total", ctypes.c_int64), ("cancelling", ctypes.c_bool))


@dataclass(frozen=True, slots=True)
class Run:
    """What a job's definition is given. It may be run again after a crash, so it must be safe to repeat."""

    app: AppContext
    job: Job
    state: State = field(default_factory=State)

    def progress(self, done: int, total: int) -> None:
        """Also where a cancelled job stops. Once a step is complete, how far the job is is unknown again."""
        if self.state.cancelling:
            raise _CancelledError
        self.state.done, self.state.total = (done, total) if done < total else (0, 0)

    def arguments(self, shape: type[T]) -> T:
        return msgspec.convert(self.job.arguments, shape)

    def files(self) -> list[File]:
        return lifecycle.input_files(self.app, self.job)

    def actor(self) -> Actor:
        if self.job.account_id is None:
            return OPERATOR
        with self.app.db.read() as tx:
            account = tx.get(Account, self.job.account_id)
        if account is None or account.disabled:
            raise ForbiddenError("the account that started this has been disabled")
        return Actor.of(account)

    def grant(self) -> Grant:
        assert self.job.project_id is not None
        return access.grant(self.app, self.actor(), self.job.project_id)


Definition = Callable[[Run], Outcome]


@contextmanager
def claimed(app: AppContext, job_id: int, state: State) -> Iterator[Job | None]:
    """The job, unless another worker has it or it is over. Its heartbeat goes on until the block ends."""
    with app.db.write() as tx:
        job = stored.claim(tx, job_id)
    if job is None:
        yield None
        return
    state.cancelling, over = job.cancelling, threading.Event()
    _running_here.add(job_id)
    threading.Thread(target=_beat, args=(Run(app, job, state), over), daemon=True).start()
    try:
        yield job
    finally:
        over.set()
        _running_here.discard(job_id)


def run(app: AppContext, job_id: int, definitions: Mapping[str, Definition]) -> None:
    with claimed(app, job_id, state := State()) as job:
        if job:
            perform(Run(app, job, state), definitions)


def perform(this: Run, definitions: Mapping[str, Definition]) -> None:
    """Does a claimed job, and stores how it ended."""
    app, job = this.app, this.job
    try:
        this.progress(0, 0)
        _end(app, job, "done", outcome=definitions[job.name](this))
    except _CancelledError:
        _end(app, job, "cancelled", lifecycle.CANCELLED)
    except DatabaseDownError:
        log.warning("job %s lost the database; a sweep will send it again", job.id)
    except UnavailableError as error:
        _retry(app, job, str(error))
    except PosteditError as error:
        _end(app, job, "refused", str(error))
    except Exception as error:
        log.exception("job %s failed", job.id, extra={"job": job.name})
        _retry(app, job, f"a fault in postedit ({type(error).__name__}); the server's log has the details")


def recover(app: AppContext) -> None:
    """Send again the jobs that have gone silent, and forget old ones."""
    stored.delete_older(app.db, now() - RETENTION)
    with app.db.read() as tx:
        if _running_here.issuperset(stored.silent_ids(tx, SILENCE)):
            return
    with app.db.write() as tx:
        silent = [job for job in stored.silent_for(tx, SILENCE) if job.id not in _running_here]
        for job in silent:
            # A worker's death is seldom the job's fault, so this allows far more tries than an error does.
            if job.attempts >= 5 * ATTEMPTS:
                job.status, job.error = (
                    "failed",
                    "it was interrupted each time, perhaps because the server has too little memory or disk space",
                )
            else:
                job.status, job.touched_at = "queued", now()
    for job in silent:
        app.queue.send_job(job.id)


def _beat(this: Run, over: threading.Event) -> None:
    seconds = BEAT_SECONDS
    while not over.wait(seconds):
        seconds = min(seconds * 1.1, _SLOWEST_BEAT_SECONDS)
        with suppress(UnavailableError), this.app.db.write() as tx:
            this.state.cancelling = stored.beat(tx, this.job.id, this.state.done, this.state.total)


def _retry(app: AppContext, job: Job, error: str) -> None:
    if job.attempts >= ATTEMPTS:
        _end(app, job, "failed", error)
    else:
        _end(app, job, "queued")
        app.queue.send_job(job.id)


def _end(app: AppContext, job: Job, status: str, error: str = "", outcome: Outcome | None = None) -> None:
    with blobs.storing(app.db, outcome.files if outcome else ()) as files, app.db.write() as tx:
        row = tx.get(Job, job.id, with_for_update=True)
        if row is None or row.attempts != job.attempts:
            return
        row.status, row.error, row.touched_at = status, error, now()
        if outcome:
            row.result, row.page = outcome.result, outcome.page
            stored.add_files(tx, job.id, files, output=True)
