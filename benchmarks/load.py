"""Many translators typing at once, and the most that one web process can take in."""

import asyncio
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import httpx2
import psutil
import uvloop

from benchmarks import typists as simulated
from benchmarks.harness import Result
from benchmarks.typists import DATABASES, Typist, hire, installation
from postedit.services.app_context import AppContext
from postedit.storage.admin import backlog
from tests.support.app import User
from tests.support.postgres import Postgres
from tests.support.server import Server

PLAIN = [sys.executable, str(Path(__file__).with_name("plain_ingest.py"))]


def run(quick: bool) -> Iterator[Result]:
    for database in DATABASES:
        with installation(database) as (app, cluster):
            yield from _steady(app, cluster, database, *((150, 5) if quick else (1500, 20)))
            yield from _peaks(app, database, 1.5 if quick else 4)
        if not quick:
            with installation(database) as (app, cluster):
                yield from _steady(app, cluster, database, 10_000, 20)


@contextmanager
def serving(app: AppContext, *options: str, program: list[str] | None = None) -> Iterator[Server]:
    server = Server(app.settings.home, app.settings.database_url, ("serve", *options), program=program)
    try:
        yield server
    finally:
        server.stop()


async def measured(app: AppContext) -> None:
    """Waits until the worker has caught up."""
    for _ in range(1200):
        with app.db.read() as tx:
            if not backlog.unmeasured(tx):
                return
        await asyncio.sleep(0.1)
    raise TimeoutError("the worker did not catch up")


def _steady(
    app: AppContext, cluster: Postgres | None, database: str, count: int, seconds: int
) -> Iterator[Result]:
    typists, (watched,) = hire(app, count, 4), hire(app, 1, 40, "Watched")
    headers = {"authorization": f"Bearer {User(app).token}"}

    async def confirm_and_look(server: Server, until: asyncio.Future) -> list[float]:
        waits, path = [], f"{server.url}/api/projects/{watched.project_id}/dashboard"
        async with httpx2.AsyncClient(headers=headers, timeout=60) as client:
            while not until.done():
                start = time.perf_counter()
                await watched.send(server.port, len(simulated.script_at(watched.position).events))
                while (await client.get(path)).json()["total"]["units"] < watched.position - 1:
                    await asyncio.sleep(0.2)
                waits.append(time.perf_counter() - start)
                await asyncio.sleep(1)
        return sorted(waits)

    async def main(server: Server) -> tuple[list[float], list[float], list[float]]:
        await simulated.get_going(typists, server.port)
        await measured(app)
        await simulated.type_steadily(typists, server.port, asyncio.ensure_future(asyncio.sleep(seconds / 4)))
        before, until = _cpu_seconds(server, cluster), asyncio.ensure_future(asyncio.sleep(seconds))
        waits, shown = await asyncio.gather(
            simulated.type_steadily(typists, server.port, until), confirm_and_look(server, until)
        )
        simulated.hang_up([*typists, watched])
        return waits, shown, [b - a for a, b in zip(before, _cpu_seconds(server, cluster), strict=True)]

    with serving(app) as server:
        waits, shown, cpu = uvloop.run(main(server))
    (slow, words), (lost, sent) = simulated.spread(waits), simulated.lost(app, typists)
    size = f"{count:,} translators, {database}"
    yield Result(
        "typing at once",
        "page",
        size,
        f"{words}, each sending every {fmean(one.pace for one in typists):.1f} s; {lost} of {sent:,} events lost",
        goal="99 % in 250 ms, none lost",
        met=slow <= 0.25 and not lost,
    )
    parts = zip(("web", "worker", "PostgreSQL"), cpu, strict=False)
    cores = ", ".join(f"{name} {used / seconds / count * 1000:.2f}" for name, used in parts)
    yield Result("cores for 1,000 translators", "page", size, cores)
    yield Result(
        "confirm to dashboard",
        "API",
        size,
        f"{shown[len(shown) // 2]:.2f} s, at most {shown[-1]:.2f} s",
        goal="2 s",
        met=shown[-1] < 2,
    )


def _cpu_seconds(server: Server, cluster: Postgres | None) -> list[float]:
    web = psutil.Process(server.process.pid)
    groups = [[web], web.children()]
    if cluster:
        database = psutil.Process(cluster.process.pid)
        groups.append([database, *database.children()])
    return [sum(sum(process.cpu_times()[:4]) for process in group) for group in groups]


def _peaks(app: AppContext, database: str, seconds: float) -> Iterator[Result]:
    """Neither side runs jobs. The baseline gets as many senders as suit it: more only make it wait for locks."""
    bursts, trickles = hire(app, 100, 100, "Bursts"), hire(app, 300, 5, "Trickles")
    with serving(app, program=PLAIN) as server:
        plain = [
            max(
                uvloop.run(_flood([replace(one) for one in group], server.port, size, seconds / 2))
                for group in (typists[:2], typists[2:18])
            )
            for typists, size in ((bursts, 100), (trickles, 3))
        ]
    with serving(app, "--no-jobs") as server:
        for typists, size, baseline in zip((bursts, trickles), (100, 3), plain, strict=True):
            rate = uvloop.run(_flood(typists, server.port, size, seconds))
            lost, _ = simulated.lost(app, typists)
            yield Result(
                "peak ingest",
                "page",
                f"batches of {size}, {database}",
                f"{rate:,.0f} events/s, {lost} lost",
                f"FastAPI and ORM objects: {baseline:,.0f} events/s ({rate / baseline:.1f}×)",
                "6×",
                rate >= 6 * baseline and not lost,
            )


async def _flood(typists: Sequence[Typist], port: int, size: int, seconds: float) -> float:
    """Events a second, when each sends again as soon as it is answered."""

    async def one(typist: Typist) -> int:
        total = 0
        while time.perf_counter() < start + seconds and (taken := await typist.send(port, size)):
            total += taken
        return total

    await asyncio.gather(*(typist.send(port, size) for typist in typists))
    start = time.perf_counter()
    total = sum(await asyncio.gather(*map(one, typists)))
    simulated.hang_up(typists)
    return total / (time.perf_counter() - start)
