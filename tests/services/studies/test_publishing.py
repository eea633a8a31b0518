import io
import zipfile
from datetime import datetime
from operator import length_hint

from postedit.analysis.power.formula import TYPICAL, PowerQuestion, segments_needed
from postedit.core.exports.tables import Column, Table
from postedit.core.projects.design import Design
from postedit.core.projects.segments import File
from postedit.core.projects.task import Task
from postedit.formats.io.zips import write_zip
from postedit.services.accounts import access
from postedit.services.exports import data_set, downloads
from postedit.services.projects import design_files, team
from postedit.services.results.exclusions import exclude_translator
from postedit.services.results.measure_tables import fresh_measures
from postedit.services.studies import power
from tests.support.app import User, working
from tests.support.exported import csv_rows
from tests.support.reports import report_on_text
from tests.support.sessions import Work, sit
from tests.support.studies import MARKED

COMPUTER = 1_500_000_000_123


def work_on(app, token):
    tab = sit(app, token)
    for unit in tab.session.units:
        visit = tab.visit(unit.position, unit.text, " ya", rating="3")
        visit.events[0] = (*visit.events[0][:7], COMPUTER)
        tab.send(visit)


def test_the_data_set_names_nobody_and_describes_itself(sqlite_app):
    app, design = (
        sqlite_app,
        Design("latin-square", interfaces={"plain": {}, "marked": {"highlights": "given"}}),
    )
    task = Task(completion_address="https://platform.example/?cc=PAYME")
    work = Work(app, MARKED, ("Anastasia", "Bartholomew"), design=design, task=task, open_places=1)
    crowd = team.enrol(app, work.grant.project.enrolment_token, {"workerId": "WORKER77"})
    people = team.translators(app, work.grant)
    for person in people:
        work_on(app, person.token)
    exclude_translator(app, work.grant, people[1].id, "Bartholomew was ill")
    with working(app):
        answer = User(app).client().get(f"/projects/{work.grant.project.id}/export/dataset")
    packed = zipfile.ZipFile(io.BytesIO(answer.content))
    files = {name: packed.read(name) for name in packed.namelist()}
    assert set(files) == {
        *(f"{n}.csv" for n in ("measures", "questionnaires", "events", "dictionary")),
        "design.json",
        "README.md",
    }
    everything = b"".join(files.values()).decode()
    private = (
        "Anastasia",
        "Bartholomew",
        "WORKER77",
        crowd.completion_code,
        "PAYME",
        "Test browser",
        str(COMPUTER),
    )
    assert [word for word in (*private, f"{crowd.enrolled_at:%Y-%m-%d}") if word in everything] == []
    described = {next(iter(row.values())) for row in csv_rows(files["dictionary.csv"])}
    assert described == {
        name
        for table in ("measures", "questionnaires", "events")
        for name in csv_rows(files[f"{table}.csv"])[0]
    }
    card = files["README.md"].decode()
    assert "2 translator(s) worked on 4 segment(s)" in card
    assert "8 confirmed unit(s), and 4 more" in card
    assert "| `MT` | `marked` | 4 |" in card
    assert design_files.read(File("design.json", files["design.json"])).design == design
    assert report_on_text(files["measures.csv"].decode()).scope.startswith("8 units")


def test_the_data_set_is_sent_while_its_tables_are_still_being_read(sqlite_app):
    rows = iter([("P01", "confirmed", str(number)) for number in range(100_000)])
    table = Table("sentences", [Column(name) for name in ("translator", "status", "text")], rows)
    chunks = write_zip(data_set.files(Work(sqlite_app).grant.project, [table], "csv"))
    first = next(chunks) + next(chunks)
    assert length_hint(rows) > 50_000
    packed = zipfile.ZipFile(io.BytesIO(first + b"".join(chunks)))
    assert len(csv_rows(packed.read("sentences.csv"))) == 100_000
    assert b"100,000" in packed.read("README.md")


def test_the_wall_clock_gives_each_event_its_time_on_both_clocks(sqlite_app):
    work = Work(sqlite_app, MARKED[:2])
    work_on(sqlite_app, work.token)
    rows = csv_rows(b"".join(downloads.export(sqlite_app, work.grant, "wall-clock").chunks))
    opened = {str(unit.position): unit.visits[0].opened_at.timestamp() * 1000 for unit in work.units()}
    assert len(rows) == sum(len(unit.visits[0].events) for unit in work.units())
    assert [int(row["unix_ms"]) for row in rows] == sorted(int(row["unix_ms"]) for row in rows)
    for row in rows:
        assert 0 <= opened[row["position"]] + int(row["ms"]) - int(row["unix_ms"]) < 1.001
        assert round(datetime.fromisoformat(row["time"]).timestamp() * 1000) == int(row["unix_ms"])
        assert int(row["computer_unix_ms"]) == COMPUTER + int(row["ms"])


def test_an_archive_brings_a_study_back_with_the_same_measures(sqlite_app):
    app, interfaces = sqlite_app, {"plain": {}, "marked": {"highlights": "given"}}
    rows = [row | {"paragraph": at // 2} for at, row in enumerate(MARKED)]
    work = Work(app, rows, design=Design(interfaces=interfaces, unit="paragraph"), open_places=1)
    crowd = team.enrol(app, work.grant.project.enrolment_token, {"pid": "WORKER77"})
    work_on(app, crowd.token)
    before = list(fresh_measures(app, work.grant).rows)
    archive = b"".join(downloads.export(app, work.grant, "archive").chunks)
    with working(app):
        made = (
            User(app)
            .client()
            .post("/api/imports?wait=60", data={"name": "Again"}, files={"files": ("a.zip", archive)})
        )
    again = access.grant_by_name(app, "Again")
    assert (made.status_code < 300, list(fresh_measures(app, again).rows)) == (True, before)
    assert team.translators(app, again)[1].participant_id == "WORKER77"
    assert len(csv_rows(b"".join(downloads.export(app, again, "translation").chunks))) == 4


def test_the_page_plans_from_typical_variances_and_says_when_a_pilot_is_too_small(sqlite_app):
    work, user = Work(sqlite_app), User(sqlite_app)
    fresh_measures(sqlite_app, work.grant)
    form = {
        "csrf": user.csrf,
        "difference": "20",
        "conditions": "2",
        "between": "false",
        "power": "80",
        "translators": "8",
    }
    client = user.client()
    assert work.grant.project.name in client.get("/power").text
    assert f">{segments_needed(PowerQuestion(0.2), TYPICAL, 8)}<" in client.post("/power", data=form).text
    with working(sqlite_app):
        assert "pilot needs 30" in client.post("/power", data=form | {"pilot": work.grant.project.id}).text


def test_the_worker_plans_from_a_pilot_and_the_form_keeps_the_question(sqlite_app):
    app, user = sqlite_app, User(sqlite_app)
    work = Work(app, [{"source": "word " * (3 + n % 7), "mt": "x"} for n in range(40)])
    tab = work.sit()
    tab.send(*(tab.visit(position, "x", "y" * (1 + position % 5)) for position in range(1, 41)))
    fresh_measures(app, work.grant)
    form = {"csrf": user.csrf, "difference": "22.5", "conditions": "3", "between": "false", "power": "80"}
    with working(app):
        answer = user.client().post(
            "/power", data=form | {"translators": "9", "pilot": work.grant.project.id}
        )
    spread = power.pilot_in_project(app, work.grant).spread
    assert f">{segments_needed(PowerQuestion(0.225, 3), spread, 9)}<" in answer.text
    assert ('value="22.5"' in answer.text, "40 segments give" in answer.text) == (True, True)
    assert User(app, "manager").client().get(answer.url.path).status_code == 404
