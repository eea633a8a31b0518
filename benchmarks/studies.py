"""A highlight study, a crowd with the assistant, and an engine test, through each interface and at two sizes.

The texts are MLQE-PE's. The people, their times and the language model are simulated. Beside the time by the clock,
each row has the CPU time of all processes, and the part of it in the web process, where it can delay typing.
"""

import itertools
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import httpx2
import psutil
from msgspec.structs import replace

import postedit
from benchmarks.harness import POSTEDIT, Result
from benchmarks.load import serving
from benchmarks.projects import client_of
from postedit.core.clock import now
from postedit.core.pricing import feedback
from postedit.core.projects.design import Design
from postedit.core.projects.task import Task
from postedit.services.accounts.access import Grant
from postedit.services.app_context import AppContext
from postedit.services.editor import editing
from postedit.services.projects import team
from postedit.services.results import unit_measures
from postedit.storage.studies.crowds import abandoned
from tests.support import pricing
from tests.support.app import User, app_at, csv_file, make_project
from tests.support.mt_stand_in import stand_in
from tests.support.public_data import DATA
from tests.support.server import Server
from tests.support.sessions import sit
from tests.support.studies import add_language_model

TEXTS = DATA / "mlqe-pe" / "en-de"
TAGS = DATA / "mlqe-pe-tags" / "en-de"
Step = tuple[str, str, Callable[[], object]]
"""What is done, through which interface, and how."""


class Times(NamedTuple):
    clock: float
    cpu: float
    web: float


class Workbench(NamedTuple):
    app: AppContext
    user: User
    client: httpx2.Client
    folder: Path

    def call(self, method: str, path: str, **sent: Any) -> httpx2.Response:
        """Waits for any job, and follows no redirect."""
        response = self.client.request(method, path, params={"wait": 300, **sent.pop("params", {})}, **sent)
        assert response.status_code in (200, 201, 202, 204, 303), (
            path,
            response.status_code,
            response.text[:300],
        )
        return response

    def follow(self, path: str, form: dict[str, object]) -> None:
        """Sends a page's form, and waits for the page of its job."""
        answer = self.call("POST", path, data=form)
        while (goal := answer.headers.get("location", "")).startswith("/jobs/"):
            time.sleep(0.2)
            job = self.call("GET", f"/api{goal}").json()
            assert not job["error"], job
            if job["status"] == "done":
                return
        if goal:
            self.call("GET", goal)

    def step(self, what: str, method: str, path: str, **sent: Any) -> Step:
        return what, "API" if path.startswith("/api") else "page", partial(self.call, method, path, **sent)

    def command(self, what: str, *arguments: object) -> Step:
        env = os.environ | {"POSTEDIT_HOME": str(self.app.settings.home), "POSTEDIT_DATABASE_URL": ""}
        words = [*POSTEDIT, *map(str, arguments)]
        return what, "command", partial(subprocess.run, words, env=env, capture_output=True, check=True)


def run(quick: bool) -> Iterator[Result]:
    """The slowest come first."""
    if not TEXTS.is_dir():
        yield Result("studies", "", "", f"not run: no MLQE-PE in {DATA}")
        return
    for steps, usual, unit in (
        (_highlight_study, 300, "segments, for each of 6 translators"),
        (_crowd, 100, "participants, with 22 segments each"),
        (_engine_test, 300, "segments in each task"),
    ):
        sizes = (usual // 10,) if quick else (usual, 10 * usual)
        runs = [dict(_timed(steps, size)) for size in sizes]
        for key in sorted(runs[-1], key=lambda key: runs[-1][key].cpu, reverse=True):
            times = ("{:.2f} s (CPU {:.2f}, web {:.2f})".format(*each[key]) for each in runs)
            yield Result(*key, f"{' and '.join(f'{size:,}' for size in sizes)} {unit}", "; ".join(times))


def _timed(
    steps: Callable[[Workbench, int], Iterator[Step]], size: int
) -> Iterator[tuple[tuple[str, str], Times]]:
    with (
        tempfile.TemporaryDirectory() as name,
        app_at(Path(name) / "home") as app,
        serving(app) as server,
        client_of(server, user := User(app)) as client,
    ):
        for what, through, work in steps(Workbench(app, user, client, Path(name)), size):
            before = _clocks(server)
            work()
            yield (what, through), Times(*(b - a for a, b in zip(before, _clocks(server), strict=True)))


def _clocks(server: Server) -> Times:
    here, cpu = psutil.Process(), 0.0
    for process in (here, *here.children(recursive=True)):
        try:
            cpu += sum(process.cpu_times()[:4])
        except psutil.NoSuchProcess:
            continue
    return Times(time.perf_counter(), cpu, sum(psutil.Process(server.process.pid).cpu_times()[:2]))


def _rows(count: int, start: int = 0) -> list[dict[str, str]]:
    files = {"source": TEXTS / "train.src", "mt": TEXTS / "train.mt", "post_edit": TEXTS / "train.pe"}
    sides = [path.read_text("utf-8").splitlines() for path in (*files.values(), TAGS / "train.tags")]
    lines = itertools.islice(zip(*sides, strict=True), start, start + count)
    return [dict(zip((*files, "tags"), line, strict=True)) for line in lines]


def _only(rows: list[dict[str, str]], *names: str) -> list[dict[str, str]]:
    return [{name: row[name] for name in names} for row in rows]


def _confirm_all(app: AppContext, token: str, ratings: str = "1234") -> None:
    tab, lots, last = sit(app, token, take_over=True), random.Random(token), 0
    while units := editing.units(app, token, last, None).units:
        last, visits = units[-1].position, []
        for unit in units:
            typed = "" if unit.mode == "rate" else lots.choice(("", " ja"))
            visit = tab.visit(
                unit.position, unit.text, typed, **{"rating": lots.choice(ratings)} if ratings else {}
            )
            pace = round(1000 * lots.lognormvariate(0, 0.6))
            visits.append(replace(visit, events=[(seq, seq * pace, *rest) for seq, _, *rest in visit.events]))
        tab.send(*visits)


def _results(bench: Workbench, grant: Grant) -> Iterator[Step]:
    home, name = f"/projects/{grant.project.id}", grant.project.name
    unit_measures.bring_up_to_date(bench.app, grant.project.id)
    bench.call("GET", f"/api{home}/qa")
    for tab in ("", "/study", "/translators", "/estimates"):
        yield bench.step(f"{name}: {tab[1:] or 'overview'}", "GET", home + tab)
    for file in ("measures.csv", "questionnaires.csv", "dataset.zip"):
        kind = Path(file).stem
        yield bench.step(f"{name}: export {kind}", "GET", f"/api{home}/export/{kind}")
        yield bench.command(f"{name}: export {kind}", "export", name, kind, "-o", bench.folder / file)
    yield bench.step(f"{name}: report", "POST", f"/api{home}/report")
    yield bench.command(
        f"{name}: report", "report", bench.folder / "measures.csv", "-o", bench.folder / "report.html"
    )
    yield f"{name}: measure its export", "Python", lambda: postedit.measure(bench.folder / "measures.csv")
    question = {"csrf": bench.user.csrf, "difference": 10, "conditions": 2, "between": "false", "power": 80}
    yield bench.step(f"{name}: study size, no pilot", "POST", "/power", data=question)
    yield (
        f"{name}: as a pilot",
        "page",
        lambda: bench.follow("/power", question | {"pilot": grant.project.id}),
    )
    yield bench.command(f"{name}: as a pilot", "power", "--difference", 10, "--project", name)


def _highlight_study(bench: Workbench, size: int) -> Iterator[Step]:
    app, rows = bench.app, _only(_rows(size), "source", "mt", "tags")
    interfaces = {"plain": {}, "given": {"highlights": "given"}, "predicted": {"highlights": "predicted"}}
    people, design = tuple("ABCDEF"), Design("latin-square", interfaces=interfaces)
    (table := bench.folder / "study.csv").write_bytes(csv_file(rows).data)
    options = ["--source-lang=en", "--target-lang=de", *(f"--translator={name}" for name in people)]
    yield bench.command("study: create", "create", "Other", table, "--preset=highlight-study", *options)
    grant = make_project(app, rows, people, name="study", languages=("en", "de"), design=design)
    home = f"/api/projects/{grant.project.id}"
    finished = pricing.upload(_only(_rows(2 * size, 1000), "source", "mt", "post_edit"))
    yield bench.step("study: train on twice as many", "PUT", f"{home}/estimates/model", files=finished)
    more = pricing.upload(_only(_rows(size // 10, size), "source", "mt", "tags"), "more.csv")
    yield bench.step("study: add a tenth", "POST", f"{home}/files", files=more)
    tokens = [person.token or "" for person in team.translators(app, grant)]
    for token in tokens:
        _confirm_all(app, token)
    unit_measures.bring_up_to_date(app, grant.project.id)
    yield bench.step("study: open the editor", "POST", f"/t/{tokens[0]}/lease", json={"take_over": True})
    yield bench.step("study: more segments", "GET", f"/t/{tokens[0]}/units")
    yield bench.step("study: last page", "GET", f"/t/{tokens[0]}/done")
    yield from _results(bench, grant)


def _crowd(bench: Workbench, size: int) -> Iterator[Step]:
    app = bench.app
    rows = [row | {"attention_check": ""} for row in _only(_rows(22), "source", "mt")]
    rows[-1]["attention_check"], rows[-2]["attention_check"] = "edited", "rating: 1|2|3"
    design = Design("by-translator", interfaces={"helped": {"assistant": True}, "alone": {}})
    task = Task(participant_parameter="pid", release_minutes=600, failed_checks_allowed=2)
    with stand_in() as model:
        add_language_model(app, model)
        grant = make_project(
            app, rows, (), name="crowd", languages=("en", "de"), design=design, task=task, open_places=size
        )
        link = grant.project.enrolment_token or ""
        tokens = [team.enrol(app, link, {"pid": f"p{number}"}).token or "" for number in range(size - 1)]
        bench.call("GET", f"/join/{link}", params={"pid": "first"})
        yield bench.step("crowd: the open link", "GET", f"/join/{link}", params={"pid": "last"})
        yield "crowd: take a place", "service", lambda: team.enrol(app, link, {"pid": "last"})
        helped = next(token for token in tokens if sit(app, token).session.units[0].interface.assistant)
        with app.db.read() as tx:
            yield "crowd: find that all have left", "job", partial(abandoned, tx, grant.project.id, now())
        ask = partial(bench.call, "POST", f"/t/{helped}/units/1/suggestions", json={"kind": "translation"})
        ask()
        yield "crowd: ask the assistant 20 times", "page", lambda: [ask() for _ in range(20)]
    for token in tokens:
        _confirm_all(app, token)
    unit_measures.bring_up_to_date(app, grant.project.id)
    yield bench.step("crowd: last page", "GET", f"/t/{tokens[0]}/done")
    yield from (step for step in _results(bench, grant) if step[1] in ("page", "API"))


def _engine_test(bench: Workbench, size: int) -> Iterator[Step]:
    rows = _rows(size)
    engine = {"name": "Zephyr", "version": "2", "source_lang": "en", "target_lang": "de"}
    test = f"/api/engine-tests/{bench.call('POST', '/api/engine-tests', json=engine).json()['id']}"
    pairs = [{"source": row["source"], "mt": row["mt"], "reference": row["post_edit"]} for row in rows]
    yield bench.step("test: gate", "POST", f"{test}/gate", files=pricing.upload(pairs), data={"pairs": size})
    text = pricing.upload(_only(rows, "source", "mt"))
    for task, ratings in (("rating", "234"), ("speed", "")):
        data = {"linguist": task, "rate": "0.1", "words": 100 * size}
        yield bench.step(
            f"test: set up the {task} task", "POST", f"{test}/tasks/{task}", files=text, data=data
        )
        found = bench.call("GET", test).json()[task]
        link = found["linguists"][0]["link"]
        _confirm_all(bench.app, token := link.rpartition("/")[2], ratings)
        said = dict.fromkeys(feedback.ASPECTS, "4") | {"comments": "", "wrong_terms": ""}
        editing.answer_questionnaire(bench.app, token, said)
        bench.call("POST", f"{link}/time", data={"minutes": size + 10})
        unit_measures.bring_up_to_date(bench.app, found["project_id"])
        yield bench.step(f"test: result of the {task} task", "POST", f"{test}/tasks/{task}/result")
    yield bench.step("test: show", "GET", test)
    yield bench.step("test: show", "GET", pricing.page_of(test).removeprefix("/api"))
    grid = {"weights": {"4": 30, "3": 60, "2": 80, "1": 110}, "margin": 5}
    yield bench.step("test: change the weights", "PUT", f"{test}/grid", json=grid)
    coefficient = bench.call("GET", test).json()["verdict"]["price"]["coefficient"]
    yield bench.step("test: agree", "POST", f"{test}/agree", json={"coefficient": coefficient})
    yield bench.step("test: catalogue", "GET", "/engines")
    yield bench.step("test: catalogue", "GET", "/api/catalogue")
