"""Large uploads and downloads on a real server: the memory of its processes, and how long a typist waits."""

import io
import random
import re
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import httpx2
import msgspec

from benchmarks.documents import translate_all
from benchmarks.harness import Result
from benchmarks.projects import LANGUAGES, client_of
from postedit.services.app_context import AppContext
from tests.support.app import User, app_at
from tests.support.postgres import Postgres
from tests.support.sample_files import sample
from tests.support.server import Server
from tests.support.sessions import Work

MB = 2**20
_LOTS = random.Random(0)
_WORDS = ["".join(_LOTS.choices("aeioubdgklmnrst", k=_LOTS.randint(2, 9))) for _ in range(5000)]
_TEXT = {
    "tmx": (
        '<tmx version="1.4"><header srclang="en"/><body>\n',
        '<tu tuid="{}" creationdate="20240105T101500Z" creationid="agency" changedate="20240105T101500Z">\n'
        '<prop type="x-Origin">TM</prop><prop type="x-ConfirmationLevel">Translated</prop>\n'
        '<tuv xml:lang="en"><seg>{}</seg></tuv>\n<tuv xml:lang="de"><seg>{}</seg></tuv>\n</tu>\n',
        "</body></tmx>",
    ),
    "xlf": (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="a" '
        'datatype="plaintext" source-language="en" target-language="de"><body>\n',
        '<trans-unit id="{}" xml:space="preserve">\n<source>{}</source>\n'
        '<target state="needs-review-translation" state-qualifier="mt-suggestion">{}</target>\n</trans-unit>\n',
        "</body></file></xliff>",
    ),
    "tsv": ("id\tsource\tmt\n", "{}\t{}\t{}\n", ""),
}


def text_file(path: Path, size: int) -> None:
    """Made-up sentences of 5 to 30 words. As in real files, some have a character beyond Latin-1."""
    head, unit, tail = _TEXT[path.suffix[1:]]
    with path.open("wb") as file:
        file.write(head.encode())
        number = 0
        while file.tell() < size:
            number, words = number + 1, _LOTS.randint(5, 30)
            source, mt = (" ".join(_LOTS.choices(_WORDS, k=words)) for _ in range(2))
            file.write(unit.format(number, source, mt + ("ü", "’", ".", ".", ".")[number % 5]).encode())
        file.write(tail.encode())


def _with_pictures(size: int) -> bytes:
    docx = io.BytesIO(sample("docx")[0].data)
    with zipfile.ZipFile(docx, "a") as parts:
        for number in range(size // MB):
            parts.writestr(f"word/media/photo{number}.jpeg", _LOTS.randbytes(MB))
    return docx.getvalue()


def docx_file(path: Path, size: int) -> None:
    path.write_bytes(_with_pictures(size))


def zip_file(path: Path, size: int) -> None:
    with zipfile.ZipFile(path, "w") as packed:
        for number in range(10):
            packed.writestr(f"chapter {number}.docx", _with_pictures(size // 10))


def _family(pid: int) -> Iterator[tuple[int, int]]:
    """Each process under this one, with its parent."""
    with suppress(OSError):
        for file in list(Path(f"/proc/{pid}").glob("task/*/children")):
            for child in map(int, file.read_text().split()):
                yield child, pid
                yield from _family(child)


def _mb(pid: int, what: str) -> float:
    """0 for a process that has ended."""
    with suppress(OSError, IndexError):
        return int(re.findall(rf"{what}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
    return 0


@contextmanager
def growth(web: int) -> Iterator[dict[int, float]]:
    """By how many MB each process of a server grows at its peak. A forked one starts with its parent's data."""
    before = {pid: _mb(pid, "VmRSS") for pid in (web, *dict(_family(web)))}
    for pid in before:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # Forgets the peak so far.
    grown, stop = dict[int, float](), threading.Event()

    def watch() -> None:
        while not stop.wait(0.05):
            for pid, parent in [(web, web), *_family(web)]:
                start = before.setdefault(pid, _mb(parent, "RssAnon"))
                grown[pid] = max(grown.get(pid, 0), _mb(pid, "VmHWM") - start)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield grown
    finally:
        stop.set()
        watcher.join()


@contextmanager
def typing(app: AppContext, server: Server) -> Iterator[list[float]]:
    """Gives the seconds for which each batch of one translator waited."""
    work, waits, stop = Work(app), list[float](), threading.Event()
    tab = work.sit()

    def type_on() -> None:
        with httpx2.Client(base_url=server.url, timeout=120) as client:
            while not stop.is_set():
                batch = msgspec.json.encode(tab.delivery(tab.visit(1, "", "a")).batch)
                start = time.perf_counter()
                is_stored = client.post(f"/t/{work.token}/events", content=batch).is_success
                waits.append(time.perf_counter() - start if is_stored else float("inf"))
                stop.wait(0.1)

    typist = threading.Thread(target=type_on)
    typist.start()
    time.sleep(8)  # The worker loads what measuring needs.
    waits.clear()
    try:
        yield waits
    finally:
        stop.set()
        typist.join()


def _finished(client: httpx2.Client, path: str, **request: object) -> dict:
    job = client.post(path, **request).raise_for_status().json()
    while job["status"] in ("queued", "running"):
        time.sleep(0.2)
        job = client.get(f"/api/jobs/{job['id']}").json()
    assert job["status"] == "done", job["error"]
    return job


@contextmanager
def _serving(database_url: str) -> Iterator[tuple[AppContext, Server, httpx2.Client]]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        app = stack.enter_context(app_at(home, database_url))
        server = Server(home, database_url)
        stack.callback(server.stop)
        yield app, server, stack.enter_context(client_of(server, User(app)))


def _project_of(client: httpx2.Client, upload: dict) -> int:
    new = {"name": "Large", "translators": ["Ana"], **LANGUAGES}
    return _finished(client, f"/api/uploads/{upload['id']}/project", json=new)["project_id"]


def one_upload(path: Path, use: str, database_url: str) -> Result:
    """`use` is `upload`, `project` (the upload, and a project of it) or `memory`."""
    with _serving(database_url) as (app, server, client), path.open("rb") as file:
        files = {"files": (path.name, file)}
        with typing(app, server) as waits, growth(server.process.pid) as grown:
            start = time.perf_counter()
            if use == "memory":
                memory = client.post("/api/memories", json={"name": "M", **LANGUAGES}).json()
                _finished(client, f"/api/memories/{memory['id']}/imports", files=files)
            else:
                job = _finished(client, "/api/uploads", files=files, data=LANGUAGES)
                if use == "project":
                    _project_of(client, job)
            elapsed = time.perf_counter() - start
    web, worker = grown.pop(server.process.pid), max(grown.values())
    size = path.stat().st_size / MB
    return Result(
        {"upload": "upload and read", "project": "upload to ready", "memory": "import into a memory"}[use],
        "API",
        f"{size:.0f} MB of {path.suffix[1:]}, {'PostgreSQL' if database_url else 'SQLite'}",
        f"{elapsed:.1f} s; web +{web:.0f} MB; worker +{worker:.0f} MB ({worker / size:.1f} times); "
        f"longest wait for saving {max(waits) * 1000:.0f} ms",
        goal="twice its size, outside the web process; no wait over 1 s",
        met=web < 50 and worker <= 2 * size and max(waits) <= 1,
    )


def one_download(path: Path) -> Result:
    """Of the file with every segment translated."""
    with _serving("") as (app, server, client), path.open("rb") as file:
        upload = _finished(client, "/api/uploads", files={"files": (path.name, file)}, data=LANGUAGES)
        translate_all(app, project_id := _project_of(client, upload))
        with typing(app, server) as waits, growth(server.process.pid) as grown:
            start = time.perf_counter()
            with client.stream("GET", f"/api/projects/{project_id}/export/translation") as response:
                assert response.status_code == 200
                size = sum(map(len, response.iter_bytes())) / MB
            elapsed = time.perf_counter() - start
    web, worker = grown.pop(server.process.pid), max(grown.values())
    return Result(
        "download the translation",
        "API",
        f"{size:.0f} MB of {path.suffix[1:]}, {upload['result']['documents'][0]['segments']:,} segments",
        f"{elapsed:.1f} s; web +{web:.0f} MB; worker +{worker:.0f} MB; "
        f"longest wait for saving {max(waits) * 1000:.0f} ms",
        goal="outside the web process; no wait over 250 ms",
        met=web < 50 and max(waits) <= 0.25,
    )


CASES: tuple[tuple[str, Callable[[Path, int], None], str], ...] = (
    ("docx", docx_file, "project"),
    ("tmx", text_file, "upload"),
    ("zip", zip_file, "project"),
    ("xlf", text_file, "project"),
    ("tsv", text_file, "project"),
    ("tmx", text_file, "memory"),
)


def run(quick: bool) -> Iterator[Result]:
    """Linux only, which tells each process's peak memory."""
    with tempfile.TemporaryDirectory() as folder:
        for extension, write, use in CASES[:2] if quick else CASES:
            if not (path := Path(folder, f"large.{extension}")).exists():
                write(path, (40 if quick else 370) * MB)
            yield one_upload(path, use, "")
        text_file(xliff := Path(folder, "translated.xlf"), (4 if quick else 37) * MB)
        yield one_download(xliff)
        if not quick:
            yield one_download(Path(folder, "large.docx"))
            with closing(Postgres(durable=True)) as cluster:
                yield one_upload(Path(folder, "large.docx"), "project", cluster.new_database())
