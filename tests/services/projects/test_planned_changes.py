"""Changes to a project that is in use go in many commits. Kills and typing may come between any two."""

import itertools
import random
from collections import Counter
from datetime import timedelta
from decimal import Decimal

import msgspec
import pytest
from sqlalchemy import func, select

from postedit.core.clock import now
from postedit.core.errors import InputError, UnavailableError
from postedit.core.pricing.prices import Terms
from postedit.core.projects.design import Design
from postedit.core.projects.segments import File
from postedit.services.accounts import access
from postedit.services.admin import participants
from postedit.services.editor import editing, links, saved_work
from postedit.services.estimates import project as estimates
from postedit.services.estimates import training_jobs
from postedit.services.jobs import runner
from postedit.services.memory import project_links, write_back
from postedit.services.memory.project_links import ResourceChoice
from postedit.services.pricing import offers, statements
from postedit.services.projects import additions, team
from postedit.services.results import unit_measures
from postedit.services.review import dealing, erasure
from postedit.storage import database, deleting, jobs
from postedit.storage.admin import dumps
from postedit.storage.editor import logs
from postedit.storage.models.estimates import EstimatorRow, PredictionRow
from postedit.storage.models.projects import Project
from postedit.storage.projects import merging, planned_changes, staging
from postedit.worker.process import SWEEPS
from tests.services.projects.test_large_writes import before_each_transaction, is_killed
from tests.support.app import app_at, csv_file
from tests.support.learnable import learnable_rows
from tests.support.memories import make_memory, production
from tests.support.reviews import Person, add_review
from tests.support.sessions import Work, sit

ROWS = [{"source": f"Sentence {letter}", "mt": f"Frase {letter}"} for letter in "abcdefgh"]
COUNTED = ("projects", "assignments", "units", "unit_changes", "drafts", "predictions", "visits", "events")


@pytest.fixture(autouse=True)
def smallest_steps(monkeypatch):
    monkeypatch.setattr(database, "STEP_SECONDS", 0)
    for module in (database, deleting, merging, planned_changes, staging, write_back):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(erasure, "ITEMS_AT_ONCE", 1)
    monkeypatch.setattr(saved_work, "EVENTS_AT_ONCE", 5)


def split(app, **options):
    """Ana has the first half, and has confirmed one segment. Ben has not begun."""
    work = Work(app, ROWS, ("Ana", "Ben"), design=Design("split"), **options)
    work.tab, work.ben = work.sit(), team.translators(app, work.grant)[1]
    work.tab.send(work.tab.visit(1, ROWS[0]["mt"], "!"))
    return work


def units_of(app, grant):
    """As a manager finds them."""
    grant = access.grant(app, grant.actor, grant.project.id)
    with app.db.read() as tx:
        return [row for row, _ in logs.stream_units(tx, grant.project.id)]


def seen(app, grant):
    columns = ("translator", "position", "source", "mt", "text", "status", "reassigned")
    units = [[getattr(row, name) for name in columns] for row in units_of(app, grant)]
    people = [(one.translator, one.removed, bool(one.token)) for one in team.translators(app, grant)]
    with app.db.read() as tx:
        own = select(PredictionRow.segment_number, PredictionRow.hter).filter_by(project_id=grant.project.id)
        predictions = tx.execute(own).all()
        return people, units, sorted(predictions), tx.get(EstimatorRow, grant.project.id) is not None


def sweep(app):
    """As the worker does, long after."""
    with pytest.MonkeyPatch.context() as patch:
        for module in (staging, planned_changes):
            patch.setattr(module, "now", lambda: now() + timedelta(hours=1))
        for one in SWEEPS * 2:
            one(app)


def tables(app):
    with app.db.read() as tx:
        return {table.name: list(dumps.read(tx, table)) for table in dumps.tables(tx)}


def counts(app):
    with app.db.read() as tx:
        assert not tx.scalar(select(func.count(Project.planned_at)))
        return {
            table.name: len(list(dumps.read(tx, table)))
            for table in dumps.tables(tx)
            if table.name in COUNTED
        }


def is_decided(app):
    with app.db.read() as tx:
        return bool(tx.scalar(select(func.count(Project.merge))))


def kill_until_decided(app, action, unchanged):
    """After each commit in turn. Gives their number."""
    for after in itertools.count():
        assert is_killed(action, after)
        if is_decided(app):
            break
        unchanged()
    return after


def add(app):
    work = Work(app, ROWS)
    return work.grant, lambda: team.add(app, work.grant, "Ben")


def replace(app):
    work = split(app)
    return work.grant, lambda: team.replace_by(app, work.grant, work.ben.id, "Cleo")


def reassign(app):
    work = split(app)
    return work.grant, lambda: team.reassign(app, work.grant, work.assignment.id, work.ben.id)


def erase(app):
    work = split(app)
    return work.grant, lambda: participants.erase(app, work.grant, work.assignment.id, "Ana")


def pretranslate(app, work=None):
    work = work or split(app)
    memory = make_memory(app, [(row["source"], row["mt"].upper()) for row in ROWS[1::2]])
    project_links.choose(app, work.grant, ResourceChoice((memory,)))
    return work.grant, lambda: additions.pretranslate(
        app, work.grant, additions.Pretranslation(match_threshold=100)
    )


@pytest.mark.parametrize("prepare", [add, replace, reassign, erase, pretranslate])
def test_a_change_that_is_killed_after_every_commit_is_absent_or_finished_by_the_sweeps(
    app, tmp_path, prepare
):
    with app_at(tmp_path / "undisturbed") as other:
        grant, action = prepare(other)
        action()
        whole = seen(other, grant), counts(other)
    grant, action = prepare(app)
    nothing = seen(app, grant), counts(app)
    assert nothing[0] != whole[0]

    def unchanged():
        assert seen(app, grant) == nothing[0]
        sweep(app)
        assert counts(app) == nothing[1]

    assert kill_until_decided(app, action, unchanged) > 2
    kills = 0
    while is_killed(lambda: merging.finish(app.db), 1):
        kills += 1
    assert kills > 2
    assert seen(app, grant) == whole[0]
    sweep(app)
    assert counts(app) == whole[1]


@pytest.mark.parametrize("looker", ["manager", "translator"])
def test_nobody_sees_a_change_that_a_killed_process_left_half_made(app, looker):
    work = split(app)
    kill_until_decided(
        app, lambda: team.reassign(app, work.grant, work.assignment.id, work.ben.id), lambda: None
    )
    assert is_killed(lambda: merging.finish(app.db), 1)
    if looker == "manager":
        found = [row.source for row in units_of(app, work.grant) if row.translator == "Ben"]
    else:
        found = [unit.source for unit in sit(app, work.ben.token).session.units]
    assert found == [row["source"] for row in ROWS[1:]]


def test_predictions_belong_to_the_stored_model_after_any_kill(app):
    grant = Work(app, [{name: row[name] for name in ("source", "mt")} for row in learnable_rows(7)]).grant
    first = training_jobs.train_project(app, grant, (), [csv_file(learnable_rows())])
    old = seen(app, grant)
    training_jobs.train_project(app, grant, (), [csv_file(learnable_rows(seed=2))])
    new = seen(app, grant)
    assert len(old[2]) == 7
    assert old != new
    for before, action, after in [
        (new, lambda: training_jobs.predict_project(app, grant, first), old),
        (old, lambda: estimates.discard_model(app, grant), (*old[:2], [], False)),
    ]:

        def unchanged(before=before):
            assert seen(app, grant) == before

        kill_until_decided(app, action, unchanged)
        assert is_killed(lambda: merging.finish(app.db), 1)
        assert seen(app, grant) == after


def test_an_erasure_that_is_killed_again_and_again_leaves_no_trace_and_the_reviewers_pay(app):
    memory = make_memory(app, [("Other", "Otro")])
    work = production(app, [row["source"] for row in ROWS[:5]], writes=memory)
    step = add_review(app, work.grant)
    offers.make(app, step, Terms(word_rate=Decimal(1)))
    Person(app, work.grant, "Ana").confirm_all(lambda text: f"{text} Quokka")
    (reviewer := Person(app, step, "Rita")).confirm_all(lambda text: f"{text}.")
    assert all("Quokka" in str(tables(app)[name]) for name in ("units", "events", "drafts", "entries"))

    kill_until_decided(
        app, lambda: participants.erase(app, work.grant, work.assignment.id, "Ana"), lambda: None
    )
    assert "Ana" not in [one.translator for one in team.translators(app, work.grant)]
    kills = 0
    while is_killed(lambda: sweep(app), 1 + kills // 12):
        kills += 1
    assert kills > 10
    app.queue.drain()
    assert [name for name, rows in tables(app).items() if "Quokka" in str(rows) or "'Ana'" in str(rows)] == []
    assert statements.statement(app, step, reviewer.assignment.id).current.total == 10


@pytest.mark.parametrize("change", ["reassign", "pretranslate"])
@pytest.mark.parametrize("seed", range(3))
def test_work_that_arrives_between_the_steps_is_kept_paid_and_not_given_twice(app, change, seed):
    work, rng = Work(app, ROWS, ("Ana", "Ben"), design=Design("split")), random.Random(seed)
    offers.make(app, work.grant, Terms(word_rate=Decimal(1)))
    tab, ben = work.sit(), team.translators(app, work.grant)[1]
    action = (
        pretranslate(app, work)[1]
        if change == "pretranslate"
        else lambda: team.reassign(app, work.grant, work.assignment.id, ben.id)
    )
    # One early, one in the middle and one near the end, of the three that Ana's browser holds.
    moments = [rng.randrange(start, start + 3) for start in (1, 4, 7)]
    due = dict(zip(moments, rng.sample([2, 3, 4], 3), strict=True))

    def type_one(number):
        if position := due.pop(number, None):
            assert tab.send(tab.visit(position, ROWS[position - 1]["mt"], "!")).holder

    with before_each_transaction(type_one):
        action()
    assert not due
    held = [row for row in units_of(app, work.grant) if not row.reassigned]
    assert sorted(row.source for row in held) == [row["source"] for row in ROWS]
    confirmed = [(row.translator, row.mt, row.text) for row in held if row.status == "confirmed"]
    assert confirmed == [("Ana", row["mt"], f"{row['mt']}!") for row in ROWS[1:4]]
    assert statements.statement(app, work.grant, work.assignment.id).current.total == 6


@pytest.mark.parametrize("moment", range(1, 10, 2))
def test_late_work_from_an_earlier_holder_is_not_given_to_the_next_one(app, moment):
    work = split(app)
    team.reassign(app, work.grant, work.assignment.id, work.ben.id)
    visit = work.tab.visit(2, ROWS[1]["mt"], "!")
    with before_each_transaction(lambda number: number == moment and work.tab.send(visit)):
        team.replace_by(app, work.grant, work.ben.id, "Cleo")
    held = [(row.translator, row.source) for row in units_of(app, work.grant) if not row.reassigned]
    assert held == [("Ana" if n < 2 else "Cleo", row["source"]) for n, row in enumerate(ROWS)]


def test_someone_who_begins_while_a_change_is_planned_keeps_their_positions(app):
    work, tabs = split(app), []
    with before_each_transaction(lambda number: number == 2 and tabs.append(sit(app, work.ben.token))):
        team.reassign(app, work.grant, work.assignment.id, work.ben.id)
    tabs[0].send(tabs[0].visit(1, ROWS[4]["mt"], "!"))
    own = [(row.source, row.text) for row in units_of(app, work.grant) if row.translator == "Ben"]
    assert own == [("Sentence e", "Frase e!"), *((f"Sentence {letter}", None) for letter in "fghbcd")]


def test_nobody_begins_while_their_units_are_being_renumbered(app, monkeypatch):
    work = split(app)
    agree = editing.LeaseRequest(links.welcome(app, work.ben.token).link.terms_digest)
    kill_until_decided(
        app, lambda: team.reassign(app, work.grant, work.assignment.id, work.ben.id), lambda: None
    )
    monkeypatch.setattr(editing, "wait_for_changes", lambda *_: None)
    with pytest.raises(UnavailableError, match="being prepared"):
        editing.take_lease(app, work.ben.token, agree, "")


@pytest.mark.parametrize("moment", [1, 2])
def test_a_change_is_planned_again_after_another_managers(app, moment):
    work = split(app)
    with before_each_transaction(
        lambda number: number == moment and team.remove(app, work.grant, work.ben.id)
    ):
        team.add(app, work.grant, "Cleo")
    held = [(row.translator, row.source) for row in units_of(app, work.grant) if not row.reassigned]
    assert held == [("Ana" if n < 4 else "Cleo", row["source"]) for n, row in enumerate(ROWS)]


@pytest.mark.parametrize("moment", [1, 3, 6])
def test_a_text_that_is_confirmed_while_reviewers_change_is_reviewed_once(app, moment):
    work = Work(app, ROWS)
    step, tab = add_review(app, work.grant), work.sit()
    tab.send(*(tab.visit(position, "x", "y") for position in range(1, 8)))
    app.queue.drain()

    def confirm_last(number):
        if number == moment:
            tab.send(tab.visit(8, "x", "y"))
            app.queue.drain()

    with before_each_transaction(confirm_last):
        team.replace_by(app, step, team.translators(app, step)[0].id, "Sam")
    assert Counter((row.translator, row.source) for row in units_of(app, step)) == Counter(
        ("Sam", row["source"]) for row in ROWS
    )


def test_an_export_gives_out_the_texts_that_a_killed_change_of_reviewers_holds_up(app):
    work = Work(app, ROWS)
    step, tab = add_review(app, work.grant), work.sit()
    assert is_killed(lambda: team.add(app, step, "Sam"), 1)
    tab.send(tab.visit(1, "x", "y"))
    app.queue.drain()
    dealing.sweep(app)
    assert units_of(app, step) == []
    unit_measures.bring_up_to_date(app, work.grant.project.id)
    assert [row.mt for row in units_of(app, step)] == ["xy"]


def saved(tab, *visits):
    return File("saved.json", msgspec.json.encode({"saved_work": [tab.delivery(*visits).batch]}))


def test_saved_work_that_is_killed_is_absent_or_finished_by_its_job(app, monkeypatch):
    monkeypatch.setattr(jobs, "now", lambda: now() + timedelta(minutes=1))
    found = []
    for after in itertools.count():
        work = Work(app, ROWS[:2])
        tab = work.sit()
        file = saved(tab, tab.visit(1, "a", "bcd"), tab.visit(2, "e", "f"))
        killed = is_killed(lambda work=work, file=file: saved_work.bring_in(app, work.grant, file), after)
        runner.recover(app)
        app.queue.drain()
        found.append([(unit.post_edit, work.keys(n)) for n, unit in enumerate(work.units(), 1)])
        if not killed:
            break
    nothing, whole = [(None, "")] * 2, [("abcd", "bcd"), ("ef", "f")]
    assert [state for state, _ in itertools.groupby(found)] == [nothing, whole]
    assert found.count(whole) > 3


def test_saved_work_with_a_fault_at_its_end_stores_nothing(sqlite_app):
    work = Work(sqlite_app, ROWS)
    tab = work.sit()
    with pytest.raises(InputError, match="no segment 9"):
        saved_work.bring_in(sqlite_app, work.grant, saved(tab, tab.visit(1, "a", "bcd"), tab.visit(9, "e")))
    assert not work.unit(1).visits


def test_sweeps_that_find_nothing_to_do_do_not_write(app):
    add_review(app, split(app).grant)
    make_memory(app, [("Other", "Otro")])
    sweep(app)
    commits = []
    with before_each_transaction(commits.append):
        sweep(app)
    assert commits == []
