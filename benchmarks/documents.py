"""Clients' files from upload to download, at a usual size and ten times that."""

import io
import json
import multiprocessing
import random
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import openpyxl
import pptx
from sqlalchemy import select, update

from benchmarks.harness import Result
from postedit.core.progress import silent
from postedit.core.projects.segments import File
from postedit.services.accounts.access import OPERATOR, grant
from postedit.services.app_context import AppContext
from postedit.services.exports import downloads
from postedit.services.projects import creation, uploads
from postedit.services.projects.creation import NewProject
from postedit.storage.models.projects import SegmentRow
from postedit.storage.models.work import UnitRow
from tests.support.app import app_at


def sentences(count: int) -> list[str]:
    lots = random.Random(0)
    words = ["".join(lots.choices("aeioubdgklmnrst", k=lots.randint(4, 9))) for _ in range(5000)]
    return [" ".join(lots.choices(words, k=lots.randint(5, 20))).capitalize() + "." for _ in range(count)]


def _presentation(texts: list[str]) -> File:
    """Each slide has a title, eight bullets and a note."""
    deck, output = pptx.Presentation(), io.BytesIO()
    for start in range(0, len(texts), 10):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, *bullets, slide.notes_slide.notes_text_frame.text = texts[start : start + 10]
        slide.placeholders[1].text = "\n".join(bullets)
    deck.save(output)
    return File("deck.pptx", output.getvalue())


def _workbook(texts: list[str]) -> File:
    """Each row has two texts, a number and a formula."""
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row, pair in enumerate(zip(texts[::2], texts[1::2], strict=True), 1):
        book.active.append([*pair, row, f'=IF(C{row}>5,"item {row}",C{row}*2)'])
    book.save(output)
    return File("prices.xlsx", output.getvalue())


def _text(name: str, *patterns: str, head: str = "") -> Callable[[list[str]], File]:
    """The sentences go into the patterns in turn. A pattern can use the sentence's number, and a `time`."""

    def make(texts: list[str]) -> File:
        parts = (
            patterns[n % len(patterns)].format(n=n, text=text, time=time.strftime("%H:%M:%S", time.gmtime(n)))
            for n, text in enumerate(texts)
        )
        return File(name, (head + "".join(parts)).encode())

    return make


def _strings(texts: list[str]) -> File:
    screens: dict[str, dict[str, str]] = {}
    for number, text in enumerate(texts):
        screens.setdefault(f"screen{number // 20}", {})[f"key{number}"] = f"{{name}}: {text}"
    return File("app.json", json.dumps(screens, indent=2).encode())


CASES: dict[str, Callable[[list[str]], File]] = {
    "PowerPoint": _presentation,
    "a workbook": _workbook,
    "HTML": _text(
        "page.html",
        '<h2 id="h{n}">{text}</h2>\n',
        "<p><b>Note</b> {text} ",
        '<a href="#h{n}">See</a> {text}</p>\n',
        '<table><tr><td>{text}</td></tr></table><img src="{n}.png">\n',
        head="<!doctype html><html><body>\n",
    ),
    "Markdown": _text(
        "manual.md",
        "## {text}\n\n",
        "**Note** {text} ",
        "[See][ref{n}] {text}\n\n[ref{n}]: #part-{n}\n\n",
        "- `code` {text}\n\n",
        "| {text} |\n| --- |\n\n",
    ),
    "JSON strings": _strings,
    "SRT": _text("film.srt", "{n}\n{time},000 --> {time},900\n<i>Ana</i> {text}\n\n"),
    "WebVTT": _text("film.vtt", "{time}.000 --> {time}.900\n<v Ana>{text}\n\n", head="WEBVTT\n\n"),
}


def translate_all(app: AppContext, project_id: int) -> None:
    """Confirms every unit with its source, tags and all, and one more word."""
    source = select(SegmentRow.source).where(
        SegmentRow.project_id == project_id, SegmentRow.number == UnitRow.segment_number
    )
    units = update(UnitRow).where(UnitRow.project_id == project_id, UnitRow.status == "pending")
    with app.db.write() as tx:
        tx.execute(units.values(status="confirmed", text="Übersetzt " + source.scalar_subquery()))


def _mb(what: str) -> float:
    return int(re.findall(rf"{what}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def _there_and_back(app: AppContext, file: File) -> tuple[float, float]:
    """The processor's seconds from upload to ready, and for the download."""
    start, reading = time.process_time(), uploads.ReadOptions("en", "de")
    upload = uploads.start(app, OPERATOR, reading, [file])
    uploads.read(app, OPERATOR, upload.id, reading, silent)
    new = NewProject(f"Project {upload.id}", "en", "de", ("Ana",))
    made = creation.create(app, OPERATOR, new, uploads.documents_for(app, OPERATOR, upload.id, new, silent))
    ready = time.process_time() - start
    translate_all(app, made.project_id)
    start = time.process_time()
    download = downloads.export(app, grant(app, OPERATOR, made.project_id), "translation")
    assert b"".join(download.chunks) != file.data
    return ready, time.process_time() - start


def _measured(small: File, file: File) -> tuple[float, float, float]:
    """With the growth of the process in MB. The small file loads the libraries first."""
    with tempfile.TemporaryDirectory() as home, app_at(Path(home)) as app:
        _there_and_back(app, small)
        before = _mb("VmRSS")
        Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
        return *_there_and_back(app, file), _mb("VmHWM") - before


def run(quick: bool) -> Iterator[Result]:
    """Linux only, which tells a process's peak memory."""
    usual = 300 if quick else 2000
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    with ProcessPoolExecutor(1, processes, max_tasks_per_child=1) as pool:
        for name, make in CASES.items():
            small, *files = (make(sentences(count)) for count in (20, usual, 10 * usual))
            tenth, whole = (pool.submit(_measured, small, file).result() for file in files)
            times = [large / one for large, one in zip(whole[:2], tenth[:2], strict=True)]
            yield Result(
                f"Upload and download {name}",
                "Python",
                f"{10 * usual:,} sentences, {files[1].size / 2**20:.1f} MB",
                f"{whole[0]:.2f} s to ready, {whole[1]:.2f} s to download",
                f"{times[0]:.1f}× and {times[1]:.1f}× the time of a tenth, which needs {tenth[2]:.0f} MB",
                "about ten times as long",
                max(times) < 15,
                whole[2],
            )
