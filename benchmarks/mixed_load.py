"""Translators type and use a memory, while three managers do the largest things that the limits allow."""

import asyncio
import json
import multiprocessing
import os
import random
import tempfile
import time
import zipfile
from array import array
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import uvloop
from sqlalchemy import select

from benchmarks import memory, memory_texts, projects
from benchmarks import typists as simulated
from benchmarks.harness import Result
from benchmarks.load import measured, serving
from benchmarks.typists import DATABASES, Typist
from postedit.storage.models.projects import HIDDEN, Project
from postedit.storage.models.work import Assignment
from tests.support.app import User
from tests.support.memories import make_memory

SECONDS_BETWEEN_LOOKUPS = 60
SECONDS_OF_DELETING = 60
"""For how long the deleting of rows is watched, once all else is done."""


@dataclass(frozen=True)
class Sizes:
    typists: int
    memory: int
    segments: int
    translators: int
    upload_mb: int


QUICK = Sizes(300, 10_000, 10_000, 20, 40)
FULL = Sizes(1500, 200_000, 100_000, 100, 370)

Span = tuple[str, float, float]
"""What a manager did, and when it began and ended."""


class Manager:
    """Works through the API, and notes when each action began and ended."""

    def __init__(self, url: str, token: str, folder: Path, sizes: Sizes) -> None:
        self.api = httpx2.Client(
            base_url=f"{url}/api", headers={"authorization": f"Bearer {token}"}, timeout=900
        )
        self.folder, self.sizes, self.spans = folder, sizes, list[Span]()

    def create_and_delete(self) -> None:
        people = [f"T{number}" for number in range(self.sizes.translators)]
        with self._doing(f"create {self.sizes.segments:,} segments for {len(people)} translators"):
            upload = self._job("/uploads", "segments.csv")
            body = {"name": "Large", "translators": people, **projects.LANGUAGES}
            project = self._job(f"/uploads/{upload['id']}/project", json=body)["project_id"]
        with self._doing("change its measure settings"):
            self._call("PATCH", f"/projects/{project}", json={"options": {"idle_minutes": 3}})
        with self._doing("delete it, until it is out of reach"):
            self._call("DELETE", f"/projects/{project}", params={"name": "Large"})

    def import_and_report(self) -> None:
        with self._doing(f"import {self.sizes.segments:,} finished units"):
            project = self._job("/imports", "work.csv", data={"name": "Work", **projects.LANGUAGES})[
                "project_id"
            ]
        with self._doing("import as many again into that project"):
            self._job(f"/projects/{project}/imports", "more.csv")
        with self._doing("measure them, and make the report"):
            self._job(f"/projects/{project}/report")
        with self._doing("recompute and export them"):
            self._call("PATCH", f"/projects/{project}", json={"options": {"idle_minutes": 3}})
            self._download(f"/projects/{project}/export/measures")

    def upload_and_back_up(self) -> None:
        with self._doing(f"upload {self.sizes.upload_mb} MB"):
            self._job("/uploads", "pictures.zip")
        with self._doing("back up"):
            self._download("/admin/backup")

    @contextmanager
    def _doing(self, action: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.spans.append((action, start, time.perf_counter()))

    def _call(self, method: str, path: str, **more: Any) -> httpx2.Response:
        answer = self.api.request(method, path, **more)
        assert answer.is_success, answer.text
        return answer

    def _job(self, path: str, file: str = "", **more: Any) -> Any:
        if file:
            with (self.folder / file).open("rb") as opened:
                return self._job(path, files={"files": opened}, **more)
        return self._wait(self._call("POST", path, **more).json())

    def _wait(self, job: Any) -> Any:
        while job["status"] in ("queued", "running"):
            time.sleep(0.5)
            job = self._call("GET", f"/jobs/{job['id']}").json()
        assert job["status"] == "done", job
        return job

    def _download(self, path: str) -> None:
        """An export answers 202 while its measures are being brought up to date."""
        with self.api.stream("GET", path) as answer:
            if answer.raise_for_status().status_code == 202:
                self._wait(json.loads(answer.read()))
                self._download(path)
            else:
                deque(answer.iter_raw(), maxlen=0)


def run(quick: bool) -> Iterator[Result]:
    """POSTEDIT_BENCHMARK_DATABASES, as in `SQLite`, picks one of the two."""
    sizes = QUICK if quick else FULL
    with tempfile.TemporaryDirectory() as folder:
        _write_files(Path(folder), sizes)
        for database in os.environ.get("POSTEDIT_BENCHMARK_DATABASES", ",".join(DATABASES)).split(","):
            yield from _together(database, Path(folder), sizes)


def _write_files(folder: Path, sizes: Sizes) -> None:
    (folder / "segments.csv").write_bytes(projects.table(sizes.segments).data)
    (folder / "work.csv").write_bytes(projects.table(sizes.segments, finished=True).data)
    (folder / "more.csv").write_bytes(projects.table(sizes.segments + 1, finished=True).data)
    with zipfile.ZipFile(folder / "pictures.zip", "w") as file:
        file.writestr("segments.csv", projects.table(100).data)
        for number in range(sizes.upload_mb):
            file.writestr(f"picture{number}.png", random.randbytes(1_000_000))


def _manage(*arguments: Any) -> list[Span]:
    """In a process of its own, so that it takes no time from the simulated translators."""

    def work(actions: Callable[[Manager], None]) -> list[Span]:
        actions(manager := Manager(*arguments))
        return manager.spans

    every = Manager.create_and_delete, Manager.import_and_report, Manager.upload_and_back_up
    with ThreadPoolExecutor(len(every)) as threads:
        return [span for spans in threads.map(work, every) for span in spans]


async def _look_up(typists: Sequence[Typist], port: int, until: asyncio.Future) -> list[float]:
    async def one(typist: Typist) -> float:
        start = time.perf_counter()
        answered = await simulated.get(port, f"/t/{typist.token}/units/{typist.position}/matches")
        return time.perf_counter() - start if answered else float("inf")

    rng, asked = random.Random(3), []
    while not until.done():
        asked.append(asyncio.ensure_future(one(rng.choice(typists))))
        await asyncio.sleep(rng.expovariate(len(typists) / SECONDS_BETWEEN_LOOKUPS))
    return sorted(await asyncio.gather(*asked))


def _together(database: str, folder: Path, sizes: Sizes) -> Iterator[Result]:
    with simulated.installation(database) as (app, _):
        memory_id = make_memory(app)
        memory.store(app, memory_id, list(memory_texts.memory("English", sizes.memory, [], 0)))
        typists, token = simulated.hire(app, sizes.typists, 20, memory=memory_id), User(app).token
        times = array("d")

        async def manage(url: str, process: ProcessPoolExecutor) -> list[Span]:
            spans = await asyncio.wrap_future(process.submit(_manage, url, token, folder, sizes))
            start = next(end for action, _, end in spans if action.startswith("delete"))
            for _ in range(SECONDS_OF_DELETING):
                with app.db.read() as tx:
                    hidden = select(Assignment.id).join(Project).where(Project.status == HIDDEN)
                    if not (left := len(tx.scalars(hidden).all())):
                        break
                await asyncio.sleep(1)
            gone = f"delete the rows of {sizes.translators - left} of its {sizes.translators} translators"
            return [*spans, (gone, start, time.perf_counter())]

        async def main(url: str, port: int, process: ProcessPoolExecutor) -> tuple[Any, ...]:
            await simulated.get(port, f"/t/{typists[0].token}/units/1/matches")
            await simulated.get_going(typists, port)
            await measured(app)
            managing = asyncio.ensure_future(manage(url, process))
            typing = simulated.type_steadily(typists, port, managing, times=times)
            found = await asyncio.gather(managing, typing, _look_up(typists, port, managing))
            simulated.hang_up(typists)
            return tuple(found)

        with serving(app) as server, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            spans, waits, lookups = uvloop.run(main(server.url, server.port, process))
        lost, sent = simulated.lost(app, typists)
    size = f"{sizes.typists:,} translators, {database}"
    for action, start, end in spans:
        meanwhile = max(
            (wait for due, wait in zip(times, waits, strict=True) if start <= due <= end), default=0
        )
        yield Result(
            action, "API", size, f"{end - start:.1f} s; the slowest batch took {meanwhile * 1000:,.0f} ms"
        )
    pace = (max(times) - min(times)) * sizes.typists / len(times)
    (slow, words), failed = simulated.spread(waits := sorted(waits)), waits.count(float("inf"))
    yield Result(
        "typing during all of that",
        "page",
        size,
        f"{words}, at most {waits[-1] * 1000:,.0f} ms; {failed} of {len(waits):,} batches failed; "
        f"{lost} of {sent:,} events lost; each sent every {pace:.1f} s on average",
        goal="99 % in 250 ms, all in 1 s, none failed",
        met=slow <= 0.25 and waits[-1] <= 1 and not lost,
    )
    refused = f"{lookups.count(float('inf'))} of {len(lookups):,} were told to try again"
    yield Result("memory matches meanwhile", "page", size, f"{simulated.spread(lookups)[1]}; {refused}")
