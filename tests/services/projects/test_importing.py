import io
import json
import zipfile
from dataclasses import replace
from datetime import timedelta

import pytest

from postedit.core.clock import now
from postedit.core.errors import ConflictError, InputError
from postedit.core.measure_options import MeasureOptions
from postedit.core.projects.segments import File, StreamedFile, Term
from postedit.formats.reading import Hints
from postedit.formats.remarks import collected_remarks
from postedit.formats.tables.output import table_chunks
from postedit.services.accounts import access
from postedit.services.accounts.access import OPERATOR
from postedit.services.admin import retention
from postedit.services.projects import importing, resources, team
from postedit.services.projects.files import load
from postedit.services.projects.importing import Import
from postedit.services.results import exclusions, measuring
from postedit.storage.projects import assignments, project_rows
from tests.support.app import ROWS, app_at, csv_file, make_project
from tests.support.exported import csv_rows, exported, measures
from tests.support.public_data import public
from tests.support.sessions import Work

LOGS = [
    ["pet/examples/antonio.per"],
    ["posedion/sample.sqlite"],
    ["translog/i.xml"],
    ["phrase/input-file-1-en-cs-T.mxliff", "phrase/input-file-2-en-cs-T.mxliff"],
]
FINISHED = [{"translator": "Ana", "source": "Hello", "mt": "Ola", "post_edit": "Hola"}]


def imported(app, files, name="Imported", **more):
    return access.grant(app, OPERATOR, importing.import_files(app, OPERATOR, Import(name, **more), files))


@pytest.mark.parametrize("names", [LOGS[-1], []], ids=["two versions", "a table"])
def test_work_that_is_kept_on_disk_is_imported_like_other_work(sqlite_app, monkeypatch, names):
    rows = [
        {**FINISHED[0], "id": 1, "translator": who, "system": system, "mt": mt, "time_ms": 900, "rating": 3}
        for who, system, mt in [("Ana", "A", "Ola"), ("Ben", "B", "<minor>Hla</minor>"), ("", "A", "Otra")]
    ]
    files = load(map(public, names)) or [csv_file(rows)]
    small = measures(sqlite_app, imported(sqlite_app, files, translator="Cy"))
    monkeypatch.setattr("postedit.core.projects.segments.LARGE_BYTES", 0)
    monkeypatch.setattr("postedit.core.disk_list.FEW", 2)
    files = [StreamedFile(file.name, file.size, file.chunks) for file in files]
    large = imported(sqlite_app, files, "Large", translator="Cy")
    assert measures(sqlite_app, large) == small
    with pytest.raises(ConflictError, match="would count twice"):
        importing.import_files(sqlite_app, large, Import(translator="Cy"), files)


@pytest.mark.parametrize("names", LOGS, ids=lambda names: names[0].split("/")[0])
def test_imported_logs_have_the_measures_that_they_have_as_files(app, names):
    files = load(map(public, names))
    alone = csv_rows(b"".join(table_chunks(measuring.measure_files(files, MeasureOptions(), Hints()), "csv")))
    stored = measures(app, imported(app, files))
    assert [{name: row[name] for name in alone[0]} for row in stored] == [
        {**row, "translator": row["translator"] or "unnamed"} for row in alone
    ]


def test_an_import_says_how_many_logs_do_not_replay(sqlite_app):
    with collected_remarks() as remarks:
        grant = imported(sqlite_app, load(public("pet/creamt").glob("*-t1-*.per")))
    faulty = sum(bool(row["log_fault"]) for row in measures(sqlite_app, grant))
    assert faulty > 0
    assert [remark.split(".")[0] for remark in remarks] == [
        f"The logs of {faulty} of the 123 units cannot be replayed"
    ]


def test_the_same_work_is_not_imported_twice_and_nothing_of_the_second_file_stays(app):
    grant = imported(app, [csv_file(FINISHED)])
    again = csv_file([*FINISHED, {**FINISHED[0], "translator": "Ben"}])
    with pytest.raises(ConflictError, match="would count twice"):
        importing.import_files(app, grant, Import(), [again])
    assert [row["translator"] for row in measures(app, grant)] == ["Ana"]


def test_imported_work_never_joins_an_assignment_that_can_be_edited(sqlite_app):
    work = Work(sqlite_app)
    importing.import_files(sqlite_app, work.grant, Import(), [csv_file(FINISHED, "done.csv")])
    assert [row["translator"] for row in measures(sqlite_app, work.grant)] == ["Ana"] * 3 + ["Ana (imported)"]


@pytest.fixture
def work(app):
    work = Work(app, [{**row, "domain": "home"} for row in ROWS], terms=[Term("cat", "gato")])
    tab = work.sit()
    tab.send(
        tab.visit(1, ROWS[0]["mt"], " 😀", rating="2", comment="Hm"),
        tab.visit(2, ROWS[1]["mt"], "ñ", close=""),
    )
    resources.load(app, work.grant, "attachments", [File("style.pdf", b"%PDF")])
    exclusions.exclude_unit(app, work.grant, work.stored()[1][0].id, "Unfinished")
    return work


def test_an_archive_opens_on_another_installation_with_identical_measures_and_events(app, work, tmp_path):
    archive = exported(app, work.grant, "archive")
    with app_at(tmp_path / "elsewhere") as other:
        there = imported(other, [File("a.zip", archive)])
        for kind in ("measures", "events", "translation", "questionnaires"):
            assert exported(other, there, kind) == exported(app, work.grant, kind)
        kept = resources.of(other, there)
        assert (kept.terms, kept.attachments) == (1, {1: "style.pdf"})
        assert kept == resources.of(app, work.grant)


def members(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def test_an_archive_holds_no_link_and_on_request_no_name_or_browser(app, work):
    named = b"".join(members(exported(app, work.grant, "archive")).values())
    hidden = b"".join(members(exported(app, replace(work.grant, pseudonymous=True), "archive")).values())
    assert work.token.encode() not in named
    assert [(b'"Ana"' in data, b"Test browser" in data) for data in (named, hidden)] == [
        (True, True),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        (
            "postedit-archive.json",
            lambda data: json.dumps({**json.loads(data), "version": 99}),
            "newer postedit",
        ),
        ("postedit-archive.json", lambda data: data.replace(b'"csv"', b'"other"'), "'other', from a newer"),
        ("segments.jsonl", lambda data: data + data, "segments.jsonl, line 4: the segment, or one"),
        ("units.jsonl", lambda data: data + b'{"translator": "x"}\n', "units.jsonl, line 4"),
        (
            "segments.jsonl",
            lambda data: data.split(b"\n")[0],
            "a segment or translator that is missing from the archive",
        ),
    ],
)
def test_a_damaged_or_newer_archive_is_refused_and_nothing_is_created(app, work, member, change, cause):
    repacked = io.BytesIO()
    with zipfile.ZipFile(repacked, "w") as packed:
        for name, data in members(exported(app, work.grant, "archive")).items():
            packed.writestr(name, change(data) if name == member else data)
    with pytest.raises(InputError, match=cause):
        imported(app, [File("a.zip", repacked.getvalue())])
    with app.db.read() as tx:
        assert not project_rows.named(tx, "Imported")


def test_logs_that_were_due_for_erasure_are_erased_where_their_archive_is_opened(app, work):
    closed = now() - timedelta(days=40)
    work.change_project(status="archived", closed_at=closed, retention_days=30)
    archive = exported(app, access.grant(app, OPERATOR, work.grant.project.id), "archive")
    with collected_remarks() as remarks:
        there = imported(app, [File("a.zip", archive)]).project
    assert (there.status, there.closed_at, there.retention_days) == ("archived", closed, 30)
    assert f"erased on {closed + timedelta(days=30):%Y-%m-%d}" in remarks[0]
    retention.sweep(app)
    assert access.grant(app, OPERATOR, there.id).project.logs_erased_at


def test_an_archive_keeps_open_places_and_completion_codes_but_no_code_under_a_pseudonym(sqlite_app):
    grant = make_project(sqlite_app, translators=(), open_places=2)
    code = team.enrol(sqlite_app, grant.project.enrolment_token).completion_code
    there = imported(sqlite_app, [File("a.zip", exported(sqlite_app, grant, "archive"))])
    with sqlite_app.db.read() as tx:
        people = assignments.of_project(tx, there.project.id)
    assert [(one.completion_code, one.vacant) for one in people] == [(code, False), ("", True)]
    hidden = members(exported(sqlite_app, replace(grant, pseudonymous=True), "archive"))
    assert code.encode() not in hidden["postedit-archive.json"]
