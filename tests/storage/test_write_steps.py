"""Large writes go in short transactions, and other writers have their turn between them."""

import threading
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from postedit.storage import database, typing_first
from postedit.storage.database import Database, allow_commit, insert_many
from postedit.storage.models.accounts import AuditEntry


@pytest.fixture(autouse=True)
def shortest_steps(monkeypatch):
    monkeypatch.setattr(database, "STEP_SECONDS", 0)


def entry(action):
    return AuditEntry(actor="test", action=action, project="", detail="")


def actions(db):
    with db.read() as tx:
        return list(tx.scalars(select(AuditEntry.action).order_by(AuditEntry.id)))


def test_an_error_undoes_only_the_last_step(app):
    with pytest.raises(ZeroDivisionError), app.db.write_in_steps() as tx:
        tx.add(entry("first"))
        allow_commit(tx)
        tx.add(entry("second"))
        tx.flush()
        raise ZeroDivisionError
    assert actions(app.db) == ["first"]


def test_a_plain_write_is_never_cut(app):
    rows = [{"actor": "test", "action": "row", "project": "", "detail": ""}] * (2 * database.ROWS_AT_ONCE)
    with pytest.raises(ZeroDivisionError), app.db.write() as tx:
        insert_many(tx, AuditEntry, rows)
        raise ZeroDivisionError
    assert actions(app.db) == []


@pytest.mark.parametrize("other_process", [False, True])
def test_waiting_writers_go_before_the_next_step_and_typing_goes_first(sqlite_app, other_process):
    """A second `Database` shares only the lock files with the first, as another process does."""
    db, asking = sqlite_app.db, threading.Semaphore(0)

    def write(other, action):
        with other.write(urgent=action == "typing") as tx:
            tx.add(entry(action))

    def sleep(seconds, sleep=time.sleep):
        """A writer sleeps only once it has its place in the queue."""
        if threading.current_thread().name == "new":
            threading.current_thread().name = "waiting"
            asking.release()
        sleep(seconds)

    with closing(Database(Path(db.engine.url.database))) as second, pytest.MonkeyPatch.context() as patch:
        patch.setattr(time, "sleep", sleep)
        with db.write_in_steps() as tx:
            other = second if other_process else db
            writers = [
                threading.Thread(None, write, "new", [other, action]) for action in ("other", "typing")
            ]
            for writer in writers:
                writer.start()
                assert asking.acquire(timeout=30)
            tx.add(entry("first step"))
            allow_commit(tx)
            tx.add(entry("second step"))
        for writer in writers:
            writer.join()
    assert actions(db) == ["first step", "typing", "other", "second step"]


def test_the_write_ahead_log_is_copied_into_the_database_file(sqlite_app):
    file = Path(sqlite_app.db.engine.url.database)
    with sqlite_app.db.write() as tx:
        tx.add(entry("x" * 5_000_000))
    deadline = time.monotonic() + 30
    while file.stat().st_size < 5_000_000 and time.monotonic() < deadline:
        time.sleep(0.05)
        with sqlite_app.db.write() as tx:
            tx.scalar(select(func.count(AuditEntry.id)))
    assert file.stat().st_size > 5_000_000


@pytest.mark.parametrize("app", ["postgresql"], indirect=True)
@pytest.mark.parametrize("behind", [False, True])
def test_on_postgresql_the_next_step_waits_only_while_typing_is_behind(app, monkeypatch, behind):
    monkeypatch.setattr(typing_first, "CALM_MS", 60_000)
    monkeypatch.setattr(typing_first, "LONGEST_WAIT_SECONDS", 60)
    seen_while_waiting = []

    def sleep(_seconds):
        seen_while_waiting.append(actions(app.db))
        if len(seen_while_waiting) == 2:
            typing_first.CALM_MS = 0

    monkeypatch.setattr(typing_first, "time", SimpleNamespace(monotonic=time.monotonic, sleep=sleep))
    with app.db.write(urgent=True, behind=behind):
        pass
    with app.db.write_in_steps() as tx:
        tx.add(entry("first"))
        allow_commit(tx)
        tx.add(entry("second"))
    assert seen_while_waiting == ([["first"], ["first"]] if behind else [])
    assert actions(app.db) == ["first", "second"]
