import pytest
from click.testing import CliRunner
from sqlalchemy import delete, update

from postedit.cli import main
from postedit.core.segments import File
from postedit.services import importing, verifying
from postedit.services.access import OPERATOR
from postedit.storage.models.log import EventRow
from postedit.storage.models.work import UnitRow
from tests.support.public_data import public
from tests.support.sittings import Work
from tests.support.workbench import ROWS, User, csv_file, working

DAMAGE = {
    "event 3 is missing": delete(EventRow).where(EventRow.seq == 3),
    "the edits give 'x": update(EventRow).where(EventRow.seq == 2).values(text="x"),
    "differs from the log's from character 3": update(UnitRow)
    .where(UnitRow.position == 1)
    .values(text="El perro"),
    "but none is stored": update(UnitRow).values(text=None),
    "no log closes with one": update(UnitRow).where(UnitRow.position == 3).values(text="Hola"),
}


def worked(bench):
    work = Work(bench)
    tab = work.sit()
    tab.send(tab.visit(1, ROWS[0]["mt"], "abc"), tab.visit(2, ROWS[1]["mt"], close=""))
    return work


def damage(bench, statement):
    with bench.db.write() as tx:
        tx.connection().execute(statement)


def test_sound_logs_verify_even_while_one_is_open(bench):
    worked(bench)
    assert verifying.verify(bench).summary == "Replayed 9 events in 2 visits to 2 units: no faults."


@pytest.mark.parametrize("message", DAMAGE)
def test_each_kind_of_damage_is_found(sqlite_bench, message):
    worked(sqlite_bench)
    damage(sqlite_bench, DAMAGE[message])
    [fault] = verifying.verify(sqlite_bench).faults
    assert message in fault.fault


def test_imported_work_without_a_log_is_no_fault(sqlite_bench):
    table = csv_file([{"source": "a", "mt": "b", "post_edit": " c ", "time_ms": 5}])
    importing.import_files(sqlite_bench, OPERATOR, importing.Import("Table"), [table])
    found = verifying.verify(sqlite_bench)
    assert (found.faults, found.unreplayable) == ([], 1)


@pytest.mark.parametrize("path", ["translog/i.xml", "posedion/sample.sqlite"])
def test_other_tools_logs_verify(sqlite_bench, path):
    file = File(public(path).name, public(path).read_bytes())
    importing.import_files(sqlite_bench, OPERATOR, importing.Import("Logs"), [file])
    found = verifying.verify(sqlite_bench)
    assert found.faults == []
    assert found.units + found.unreplayable > 0


def test_a_log_that_pet_recorded_incompletely_is_counted_and_is_no_fault(sqlite_bench):
    path = next(public("pet/creamt").rglob("2br02b-t1-1-ht.per"))
    importing.import_files(
        sqlite_bench, OPERATOR, importing.Import("PET"), [File(path.name, path.read_bytes())]
    )
    found = verifying.verify(sqlite_bench)
    assert (found.faults, 0 < found.incomplete < found.visits) == ([], True)


def test_the_command_the_page_and_the_api_name_the_same_fault(sqlite_bench):
    work, user = worked(sqlite_bench), User(sqlite_bench)
    runner = CliRunner(env={"POSTEDIT_HOME": str(sqlite_bench.settings.home), "POSTEDIT_DATABASE_URL": ""})
    assert runner.invoke(main, ["verify"]).exit_code == 0
    damage(sqlite_bench, DAMAGE["event 3 is missing"])
    printed = runner.invoke(main, ["verify"])
    assert printed.exit_code == 1
    assert (
        printed.stdout.splitlines()[1]
        == f"{work.grant.project.name},Ana,segments.csv,1,1,visit 1: event 3 is missing"
    )
    path, client = f"/projects/{work.grant.project.id}/verifications", user.client()
    with working(sqlite_bench):
        job = client.post(f"/api{path}").json()
        assert client.post(path, data={"csrf": user.csrf}).is_success
    assert [fault["fault"] for fault in job["result"]["faults"]] == ["visit 1: event 3 is missing"]
    assert "visit 1: event 3 is missing" in client.get(f"{path}/{job['id']}").text
