import json

import pytest

from postedit.core.design import Design
from postedit.core.errors import InputError, NotFoundError
from postedit.services import jobs, participants, team
from postedit.storage import copies
from tests.support.sittings import Work
from tests.support.workbench import ROWS


@pytest.fixture
def work(bench):
    design = Design("by-translator", conditions={"Zuleika": "MT"})
    work = Work(bench, [row | {"system": "MT"} for row in ROWS], ("Zuleika", "Bo"), design=design)
    for person, typed in zip(team.translators(bench, work.grant), (" Quokka", " Wombat"), strict=True):
        work.tab = tab = work.sit(person.token)
        tab.send(tab.visit(1, ROWS[0]["mt"], typed, comment=f"About{typed}"))
    jobs.start(bench, work.grant, "refresh", "Refreshing", "/Zuleika")
    bench.queue.drain()
    return work


def everything(bench):
    with bench.db.read() as tx:
        return str([list(copies.read(tx, table)) for table in copies.tables(tx)])


def test_an_export_has_all_of_one_participant_and_no_secret(bench, work):
    text = b"".join(participants.export(bench, work.grant, work.assignment.id).chunks).decode()
    data = json.loads(text)
    assert [row["translator"] for row in data["assignments"]] == ["Zuleika"]
    assert [len(data[table]) for table in ("units", "measures", "visits", "turns")] == [3, 3, 1, 1]
    assert "".join(event["name"] for event in data["events"] if event["kind"] == "key") == " Quokka"
    assert "About Quokka" in [flag["message"] for flag in data["flags"]]
    assert "Wombat" not in text
    assert work.token not in text


def test_erasure_leaves_no_trace_in_any_table_or_in_the_files(bench, work):
    traces = ("Zuleika", "Quokka", work.token)
    assert all(trace in everything(bench) for trace in traces)
    participants.erase(bench, work.grant, work.assignment.id, " Zuleika ")
    left = everything(bench)
    assert [trace for trace in traces if trace in left] == []
    assert "Wombat" in left
    assert "'erased a participant', " in left
    on_disk = b"".join(file.read_bytes() for file in bench.settings.home.glob("*.sqlite*"))
    assert [trace for trace in traces if trace.encode() in on_disk] == []


def test_erasure_needs_the_name_and_the_right_project(bench, work):
    with pytest.raises(InputError, match="give their name exactly"):
        participants.erase(bench, work.grant, work.assignment.id, "Bo")
    with pytest.raises(NotFoundError):
        participants.erase(bench, Work(bench).grant, work.assignment.id, "Zuleika")
    assert "Quokka" in everything(bench)
