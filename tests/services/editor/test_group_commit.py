import asyncio
import random

import pytest
from msgspec.structs import replace
from sqlalchemy import event

from postedit.core.errors import UnavailableError
from postedit.services.editor import pace
from postedit.services.editor.group_commit import GroupCommit
from postedit.services.editor.ingest import Receipt
from postedit.services.editor.lateness import Lateness
from postedit.storage.projects import assignments
from tests.support.app import ROWS
from tests.support.sessions import Work


def submit_at_once(app, deliveries):
    async def submit():
        writer = GroupCommit(app)
        return await asyncio.gather(*map(writer.submit, deliveries), return_exceptions=True)

    return asyncio.run(submit())


def test_batches_that_wait_together_share_one_commit(app):
    work = Work(app)
    tab = work.sit()
    commits = []
    event.listen(app.db.engine, "commit", commits.append)

    receipts = submit_at_once(app, [tab.delivery(tab.visit(1, "a", "b")) for _ in range(50)])

    assert ({type(receipt) for receipt in receipts}, len(commits), len(work.unit(1).visits)) == (
        {Receipt},
        1,
        50,
    )


def test_a_batch_that_breaks_the_transaction_fails_alone(app):
    work = Work(app)
    tab = work.sit()
    visits = [tab.visit(position, "a", "b") for position in (1, 2, 3)]
    visits[1] = replace(visits[1], events=[(0, 2**70, "open", "", "a", "", None, None)])

    outcomes = submit_at_once(app, map(tab.delivery, visits))

    assert [isinstance(outcome, Receipt) for outcome in outcomes] == [True, False, True]
    assert work.statuses() == ["confirmed", "pending", "confirmed"]


@pytest.mark.parametrize("app", ["postgresql"], indirect=True)
def test_a_batch_whose_project_is_locked_holds_up_no_other_and_is_stored_afterwards(app):
    locked, free = Work(app), Work(app)
    deliveries = [tab.delivery(tab.visit(1, "a", "b")) for tab in (locked.sit(), free.sit())]

    async def submit():
        writer = GroupCommit(app)
        with app.db.write() as tx:
            assignments.lock_all(tx, locked.grant.project.id)
            first, second = (asyncio.ensure_future(writer.submit(one)) for one in deliveries)
            await asyncio.wait_for(second, 30)
            assert (first.done(), free.statuses()[0], locked.statuses()[0]) == (False, "confirmed", "pending")
        await first

    asyncio.run(submit())
    assert locked.statuses()[0] == "confirmed"


def test_a_full_disk_acknowledges_nothing(sqlite_app):
    work = Work(sqlite_app, ROWS)
    tab = work.sit()
    event.listen(sqlite_app.db.engine, "checkout", lambda raw, *_: raw.execute("PRAGMA max_page_count = 1"))

    outcomes = submit_at_once(sqlite_app, [tab.delivery(tab.visit(1, "a", "b" * 5000))])

    assert ([type(outcome) for outcome in outcomes], work.unit(1).visits) == ([UnavailableError], ())


def test_a_crowd_is_asked_to_send_less_often_until_it_has_gone():
    moment = 0
    asked = pace.Pace(lambda: moment)
    assert asked.after(range(2000)) == 1000
    assert asked.after(range(8000)) == 4000
    moment = 11
    assert asked.after(["1"]) == 4000
    moment = 21
    assert asked.after(["1"]) == 1000
    assert asked.after(range(100_000)) == 10_000


def test_a_server_that_is_late_asks_for_a_quarter_more_each_second_and_recovers():
    moment = 0
    asked = pace.Pace(lambda: moment)
    assert asked.after(range(5), 0.3) == 1000
    assert [asked.after(range(100), waited) for waited in (0.05, 0.3, 0.3)] == [1000, 1250, 1250]
    for moment in range(1, 30):  # noqa: B007
        slowest = asked.after(range(100), 0.3)
    assert slowest == 10_000
    moment += 30
    assert asked.after(["1"]) == 5000
    moment += 90
    assert asked.after(["1"]) == 1000


@pytest.mark.parametrize("usual", [0.004, 0.08])
def test_typing_is_behind_for_a_moment_after_a_slow_group_and_not_for_a_slow_disk(usual):
    moment = 0
    lateness = Lateness(lambda: moment)
    for took in (usual, 1.8 * usual):
        lateness.group_waited(0.04)
        lateness.group_took(took)
    assert lateness.seconds_until_calm == 0
    lateness.group_took(2 * usual + 0.05)
    assert lateness.seconds_until_calm > 0
    moment = 1
    assert lateness.seconds_until_calm == 0
    lateness.group_waited(0.2)
    assert lateness.seconds_until_calm > 0


def test_many_translators_who_open_a_segment_at_once_each_get_their_own(app):
    works = [Work(app) for _ in range(3)]
    tabs = [work.sit() for work in works]
    submit_at_once(app, [tab.delivery(tab.visit(at, "a", "b")) for at, tab in enumerate(tabs, 1)])
    assert [work.statuses().index("confirmed") for work in works] == [0, 1, 2]


def test_each_receipt_tells_the_pace(sqlite_app, monkeypatch):
    monkeypatch.setattr(pace, "BATCHES_A_SECOND", 1)
    tabs = [Work(sqlite_app).sit() for _ in range(3)]
    receipts = submit_at_once(sqlite_app, [tab.delivery(tab.visit(1, "a", "b")) for tab in tabs])
    assert [1500 <= receipt.pace_ms <= 4500 for receipt in receipts] == [True] * 3


@pytest.mark.parametrize(
    ("asked", "least", "most"), [(1000, 1000, 1000), (4000, 2000, 6000), (10_000, 5000, 10_000)]
)
def test_a_slower_pace_differs_between_editors_within_the_limits(monkeypatch, asked, least, most):
    monkeypatch.setattr(pace, "random", random.Random(1))
    given = [pace.scattered(asked) for _ in range(1000)]
    assert least <= min(given) < least + 100
    assert most - 100 < max(given) <= most
