"""The worker: takes jobs from the queue, and sweeps for what the queue has lost."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from postedit.services.admin import participants, retention, server_log
from postedit.services.app_context import AppContext, open_app
from postedit.services.jobs import lanes, runner
from postedit.services.memory import indexing
from postedit.services.mt import fetching
from postedit.services.projects import project_changes, uploads
from postedit.services.results import unit_measures
from postedit.services.review import dealing
from postedit.services.studies import crowds
from postedit.worker import job_process

log = logging.getLogger(__name__)

JOB_THREADS = 3
_NICENESS = 5
"""Typing gets the processor first. With much more, a job would hardly move on a busy machine."""
SWEEP_SECONDS = 10
SWEEPS: tuple[Callable[[AppContext], bool | None], ...] = (
    crowds.sweep,
    runner.recover,
    unit_measures.sweep,
    fetching.sweep,
    retention.sweep,
    uploads.sweep,
    indexing.sweep,
    participants.sweep,
    project_changes.sweep,
    dealing.sweep,
)


def attach(app: AppContext) -> None:
    """Tell the queue how to do its work."""
    app.queue.on_job = partial(runner.run, app, definitions=job_process.definitions())
    app.queue.is_short = partial(lanes.is_short, app)
    app.queue.on_measuring = partial(unit_measures.measure_waiting, app)


def work(alive_file: Path | None = None) -> None:
    """Run until signalled or, when started by `postedit serve`, until that process is gone."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    stop = threading.Event()
    with open_app() as app:
        server_log.start(app.settings.log_level)
        attach(app)
        app.queue.on_job = partial(job_process.run, app)
        # A thread that holds SQLite's write lock waits this long for Python's lock at each statement.
        sys.setswitchinterval(0.001)
        app.queue.start(JOB_THREADS)
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: stop.set())
        if parent := multiprocessing.parent_process():

            def outlive_nobody() -> None:
                parent.join()
                stop.set()

            threading.Thread(target=outlive_nobody, daemon=True).start()
        threading.Thread(target=unit_measures.warm_up, daemon=True).start()
        while not stop.is_set():
            has_more = False
            for sweep in SWEEPS:
                try:
                    has_more |= bool(sweep(app))
                    if alive_file:
                        alive_file.touch()
                except Exception:
                    log.exception("a sweep failed; the next one will try again")
            stop.wait(0 if has_more else SWEEP_SECONDS)
        job_process.end_all()
