from sqlalchemy import select

from postedit.services.projects import project_changes
from postedit.services.qa import checking
from postedit.storage import database, deleting
from postedit.storage.models.projects import SegmentRow
from postedit.storage.models.qa import CheckedUnit
from postedit.storage.projects import staging
from tests.support.app import ROWS, make_project
from tests.support.sessions import Work


def test_all_the_unwanted_rows_go_and_no_others(app, monkeypatch):
    monkeypatch.setattr(database, "STEP_SECONDS", 0)
    monkeypatch.setattr(deleting, "ROWS_AT_ONCE", 2)
    first, second = (make_project(app, ROWS * 2, name=name).project.id for name in "AB")
    deleting.delete_in_steps(app.db, SegmentRow, (SegmentRow.project_id == first) & (SegmentRow.number > 1))
    with app.db.read() as tx:
        left = sorted(tx.execute(select(SegmentRow.project_id, SegmentRow.number)))
    assert left == [(first, 1), *((second, number) for number in range(1, 7))]


def test_a_deleted_project_is_not_checked_while_its_rows_are_still_there(sqlite_app, monkeypatch):
    monkeypatch.setattr(staging, "SECONDS_TO_WAIT", -1)
    deleted, kept = Work(sqlite_app), Work(sqlite_app)
    for work in (deleted, kept):
        tab = work.sit()
        tab.send(tab.visit(1, ROWS[0]["mt"], "!"))
    project_changes.delete(sqlite_app, deleted.grant, deleted.grant.project.name)
    for work in (deleted, kept):
        checking.bring_up_to_date(sqlite_app, work.grant.project.id)
    with sqlite_app.db.read() as tx:
        checked = set(tx.scalars(select(CheckedUnit.unit_id)))
    assert checked
    assert checked <= {row.id for row, _ in kept.stored()}
