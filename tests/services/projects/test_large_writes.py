"""A large write goes in many commits. Killed after any of them, it is there whole or not at all."""

import itertools
import random
from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from postedit.core.clock import now
from postedit.core.errors import ConflictError, NotFoundError, UnavailableError
from postedit.core.measure_options import MeasureOptions
from postedit.core.projects.segments import File
from postedit.services.accounts import access
from postedit.services.accounts.access import OPERATOR
from postedit.services.editor import links
from postedit.services.jobs import lifecycle
from postedit.services.memory import indexing, management
from postedit.services.projects import additions, creation, importing, project_changes, team
from postedit.services.projects.importing import Import
from postedit.services.results import dashboard, measure_tables, unit_measures
from postedit.services.review import dealing, steps
from postedit.storage import database, schema
from postedit.storage.database import Database
from postedit.storage.memory import resources
from postedit.storage.models.jobs import Job
from postedit.storage.models.projects import Project
from postedit.storage.projects import archiving, merging, project_rows, staging
from postedit.storage.results import measures as stored_measures
from tests.support.app import app_at, csv_file, make_project
from tests.support.exported import exported, measures

ROWS = [{"source": f"Sentence {number}.", "mt": f"Frase {number}."} for number in range(5)]
DONE = [row | {"post_edit": f"Oración {n}.", "translator": "AB"[n % 2]} for n, row in enumerate(ROWS)]
GLOSSARY = File("terms.csv", b"en,es\nsentence,frase\n")
COUNTED = (
    "projects",
    "assignments",
    "segments",
    "drafts",
    "units",
    "visits",
    "events",
    "documents",
    "resources",
)


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def smallest_steps(monkeypatch):
    monkeypatch.setattr(database, "STEP_SECONDS", 0)
    for module in (database, archiving, merging, staging):
        monkeypatch.setattr(module, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(staging, "SECONDS_TO_WAIT", 60)
    monkeypatch.setattr(dealing, "SEGMENTS_AT_ONCE", 1)
    monkeypatch.setattr(archiving, "_UNITS_AT_ONCE", 2)
    monkeypatch.setattr(stored_measures, "OUTDATED_AT_ONCE", 2)


@contextmanager
def before_each_transaction(hook):
    begin, numbers, inside = Database._transaction, itertools.count(), []

    def watched(db, tx, **options):
        if not inside:
            inside.append(True)
            try:
                hook(next(numbers))
            finally:
                inside.clear()
        return begin(db, tx, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "_transaction", watched)
        yield


def is_killed(action, after):
    """A killed process writes nothing more, not even to clean up."""

    def kill(number):
        if number >= after:
            raise Killed

    try:
        with before_each_transaction(kill):
            action()
    except Killed:
        return True
    return False


def seen(app):
    """What a manager finds: each project with the texts of its units, and the glossaries."""
    with app.db.read() as tx:
        projects = tx.scalars(project_rows.reachable(None).order_by(Project.id)).all()
    tables = {one.name: measures(app, access.grant(app, OPERATOR, one.id)) for one in projects}
    columns = ("translator", "position", "source", "mt", "post_edit")
    units = {name: [[row[column] for column in columns] for row in rows] for name, rows in tables.items()}
    return units, [(one.name, one.size) for one in management.listed(app, OPERATOR)]


def rows_after_sweeps(app):
    with pytest.MonkeyPatch.context() as patch:
        for module in (staging, resources):
            patch.setattr(module, "now", lambda: now() + timedelta(days=2))
        project_changes.sweep(app)
        indexing.sweep(app)
    with app.db.read() as tx:
        return {
            name: tx.scalar(select(func.count()).select_from(schema.all_tables().tables[name]))
            for name in COUNTED
        }


def create(app):
    new = creation.NewProject("New", "en", "es", ("A", "B"))
    return lambda: creation.create(
        app, OPERATOR, new, creation.read([csv_file(ROWS)], new), glossaries=[GLOSSARY]
    )


def copy(app):
    grant = make_project(app, ROWS)
    return lambda: creation.copy(app, grant, "New", ["A", "B"])


def import_work(app):
    return lambda: importing.import_files(app, OPERATOR, Import("New", "en", "es"), [csv_file(DONE)])


def add_work(app):
    grant = make_project(app, ROWS, ["A"])
    return lambda: importing.import_files(app, grant, Import(), [csv_file(DONE, "done.csv")])


def add_files(app):
    grant = make_project(app, ROWS, ["A", "B"])
    return lambda: additions.add_files(app, grant, additions.NewFiles(), [csv_file(ROWS, "more.csv")])


def reviewed(app):
    grant = access.grant(
        app, OPERATOR, importing.import_files(app, OPERATOR, Import("Old", "en", "es"), [csv_file(DONE)])
    )
    steps.add(app, grant, steps.NewReview(("R",)))
    return grant


def restore(app):
    archive = File("old.zip", exported(app, reviewed(app), "archive"))
    return lambda: importing.import_files(app, OPERATOR, Import("New"), [archive])


def delete(app):
    grant = reviewed(app)
    return lambda: project_changes.delete(app, grant, "Old")


@pytest.mark.parametrize("prepare", [create, copy, import_work, add_work, add_files, restore, delete])
def test_a_killed_write_leaves_all_or_nothing_and_the_sweep_leaves_no_rows(app, tmp_path, prepare):
    with app_at(tmp_path / "undisturbed") as other:
        action, commits = prepare(other), []
        with before_each_transaction(commits.append):
            action()
        whole = seen(other), rows_after_sweeps(other)
    action = prepare(app)
    nothing = seen(app), rows_after_sweeps(app)
    assert nothing[0] != whole[0]
    assert len(commits) > 6
    for after in range(len(commits)):
        assert is_killed(action, after)
        state = seen(app), rows_after_sweeps(app)
        assert state in (nothing, whole)
        if state == whole:
            break
    else:
        action()
    assert (seen(app), rows_after_sweeps(app)) == whole


@pytest.mark.parametrize("prepare", [add_work, add_files])
@pytest.mark.parametrize("seed", range(3))
def test_an_addition_that_is_killed_again_and_again_is_made_once(sqlite_app, tmp_path, prepare, seed):
    with app_at(tmp_path / "undisturbed") as other:
        prepare(other)()
        whole = seen(other)
    app, rng = sqlite_app, random.Random(seed)
    prepare(app)
    grant = access.grant_by_name(app, "Test")
    if prepare is add_work:
        job = importing.start(app, grant, Import(), [csv_file(DONE, "done.csv")])
    else:
        job = additions.start_adding_files(app, grant, additions.NewFiles(), [csv_file(ROWS, "more.csv")])
    while is_killed(lambda: app.queue.on_job(job.id), rng.randrange(8, 24)):
        with app.db.write() as tx:
            tx.get_one(Job, job.id).status = "queued"
    assert (lifecycle.get(app, OPERATOR, job.id).status, seen(app)) == ("done", whole)


def test_settings_cannot_change_while_rows_are_moving_into_its_project(app):
    action, grant, outcomes = add_files(app), access.grant_by_name(app, "Test"), []

    def close(_):
        with app.db.read() as tx:
            is_moving = merging.is_under_way(tx, grant.project.id)
        if is_moving:
            with pytest.raises(ConflictError, match="being made") as refused:
                project_changes.change(app, grant, status="closed")
            outcomes.append(refused.type)

    with before_each_transaction(close):
        action()
    assert outcomes
    assert team.add(app, grant, "C").number == 3


def test_two_imports_into_one_project_may_cross(app):
    action, grant = add_work(app), access.grant_by_name(app, "Test")
    others = [row | {"post_edit": "Otra.", "translator": "B"} for row in ROWS]

    def import_others(number):
        if number == 4:
            importing.import_files(app, grant, Import(), [csv_file(others, "others.csv")])

    with before_each_transaction(import_others):
        action()
    found = [(row["source"], row["post_edit"]) for row in measures(app, grant) if row["post_edit"]]
    assert sorted(found) == sorted((row["source"], row["post_edit"]) for row in DONE + others)


def test_the_same_work_imported_twice_at_once_counts_once(app):
    action = add_work(app)
    with (
        before_each_transaction(lambda number: number == 4 and action()),
        pytest.raises(ConflictError, match="twice"),
    ):
        action()
    assert rows_after_sweeps(app)["units"] == len(ROWS) + len(DONE)


def test_a_write_that_the_sweep_has_given_up_does_not_appear(app):
    empty = rows_after_sweeps(app)
    with (
        before_each_transaction(lambda number: number == 3 and rows_after_sweeps(app)),
        pytest.raises(UnavailableError, match="interrupted"),
    ):
        import_work(app)()
    assert rows_after_sweeps(app) == empty


def test_a_name_that_is_taken_meanwhile_is_refused_and_the_rows_go_at_once(app):
    with (
        before_each_transaction(lambda number: number == 3 and make_project(app, name="New")),
        pytest.raises(ConflictError, match="already a project"),
    ):
        import_work(app)()
    with app.db.read() as tx:
        assert tx.scalar(select(func.count(Project.id))) == 1


def test_a_deleted_project_is_out_of_reach_before_its_rows_are_gone(app, monkeypatch):
    monkeypatch.setattr(staging, "SECONDS_TO_WAIT", -1)
    grant = make_project(app, ROWS)
    token = team.translators(app, grant)[0].token
    project_changes.delete(app, grant, "Test")
    with app.db.read() as tx:
        assert project_rows.last_segment_number(tx, grant.project.id) == len(ROWS)
    for reach in (
        lambda: links.welcome(app, token),
        lambda: access.grant(app, OPERATOR, grant.project.id),
        lambda: access.grant_by_name(app, f"#{grant.project.id}"),
        lambda: team.add(app, grant, "B"),
    ):
        with pytest.raises(NotFoundError):
            reach()
    make_project(app, ROWS)
    assert rows_after_sweeps(app)["units"] == len(ROWS)


def test_no_old_measure_is_shown_while_a_large_project_is_being_outdated(app):
    """Each post-edit changes only the letter case, which counts under one setting and not under the other."""
    rows = [row | {"post_edit": row["mt"].lower()} for row in ROWS]
    grant = access.grant(app, OPERATOR, importing.import_files(app, OPERATOR, Import("P"), [csv_file(rows)]))
    unit_measures.bring_up_to_date(app, grant.project.id)
    old = {row["hter_edits"] for row in measures(app, grant)}
    project_changes.change(
        app, grant, options=MeasureOptions(case_sensitive=not grant.project.options.case_sensitive)
    )

    def look(_):
        shown = dashboard.dashboard(app, grant)
        if shown.unmeasured:
            waits.append(shown.total.units)
            with pytest.raises(ConflictError):
                measure_tables.stored_measures(app, grant)

    waits = []
    with before_each_transaction(look):
        app.queue.drain()
    assert len(waits) > 3
    assert set(waits) == {0}
    assert dashboard.dashboard(app, grant).total.units == len(ROWS)
    assert old | {row["hter_edits"] for row in measures(app, grant)} == {"0", "1"}


@pytest.mark.parametrize("after", [1, 3, 9])
def test_a_review_step_gets_each_text_once_even_if_its_start_is_killed(app, after):
    grant = access.grant(app, OPERATOR, importing.import_files(app, OPERATOR, Import("P"), [csv_file(DONE)]))
    assert is_killed(lambda: steps.add(app, grant, steps.NewReview(("R",))), after) == (after < 9)
    dealing.sweep(app)
    with app.db.read() as tx:
        texts = [one.segment.drafts[0].text for one in archiving.segments(tx, grant.project.id + 1)]
    assert texts == [row["post_edit"] for row in DONE]
