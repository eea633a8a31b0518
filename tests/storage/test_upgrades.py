import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import text

from postedit import paths
from postedit.core.errors import ConflictError
from postedit.services import access, backups, project_changes, results, verifying
from postedit.services.settings import Settings
from postedit.storage import schema
from tests.support.sittings import Work
from tests.support.workbench import workbench_at

KEPT = Path(__file__).parent.parent / "data" / "schemas"
RELEASED = sorted(file.name.partition("_")[0] for file in (paths.MIGRATIONS / "versions").glob("*.py"))
NEXT = f'''
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{RELEASED[-1]}"


def upgrade():
    with op.batch_alter_table("projects") as table:
        table.alter_column("signature", existing_type=sa.Text(), nullable=True)
'''


def add_migration(monkeypatch, tmp_path, source):
    shutil.copytree(paths.MIGRATIONS, tmp_path / "migrations")
    (tmp_path / "migrations" / "versions" / "9000_next.py").write_text(source)
    monkeypatch.setattr(paths, "MIGRATIONS", tmp_path / "migrations")


def revision(bench):
    with bench.db.read() as tx:
        return tx.scalar(text("SELECT version_num FROM alembic_version"))


@pytest.mark.parametrize("released", RELEASED)
def test_stored_data_of_each_released_schema_opens_and_measures_the_same(tmp_path, database_url, released):
    """After adding a migration, run scripts/keep_schema.py."""
    backups.restore(Settings(home=tmp_path, database_url=database_url), KEPT / f"{released}.zip")
    expected = list(map(json.loads, (KEPT / f"{released}.jsonl").read_text(encoding="utf-8").splitlines()))
    with workbench_at(tmp_path, database_url) as bench:
        table = results.fresh_measures(bench, access.grant_by_name(bench, "Demo"))
        names = [column.name for column in table.columns]
        assert [{name: row[names.index(name)] for name in expected[0]} for row in table.rows] == expected
        found = verifying.verify(bench)
    assert found.events > 1000
    assert found.faults == []


def test_a_migration_that_remakes_a_table_keeps_its_children_and_sqlite_is_copied_first(
    bench, tmp_path, monkeypatch
):
    work = Work(bench)
    add_migration(monkeypatch, tmp_path, NEXT)
    schema.migrate(bench.db)
    assert (revision(bench), len(work.units())) == ("9000", 3)
    if bench.db.is_sqlite:
        with closing(sqlite3.connect(bench.settings.home / f"postedit.sqlite.{RELEASED[-1]}.bak")) as copy:
            kept = copy.execute("SELECT version_num, count(*) FROM alembic_version, units").fetchall()
        assert kept == [(RELEASED[-1], 3)]
        with bench.db.write() as tx:
            assert tx.scalar(text("PRAGMA foreign_keys")) == 1
        project_changes.delete(bench, work.grant, work.grant.project.name)
        assert list(bench.settings.home.glob("*.bak")) == [], "what is erased must not stay in the copy"


def test_a_migration_that_fails_changes_nothing(bench, tmp_path, monkeypatch):
    work = Work(bench)
    add_migration(monkeypatch, tmp_path, NEXT + '    op.drop_table("events")\n    raise ZeroDivisionError\n')
    with pytest.raises(ZeroDivisionError):
        schema.migrate(bench.db)
    assert (revision(bench), len(work.units())) == (RELEASED[-1], 3)


def test_a_database_from_a_newer_version_is_refused_untouched(tmp_path, database_url):
    with workbench_at(tmp_path, database_url) as bench, bench.db.write() as tx:
        tx.execute(text("UPDATE alembic_version SET version_num = '9000'"))
    before = {file: file.read_bytes() for file in tmp_path.glob("*.*")}
    with pytest.raises(ConflictError, match="from a newer postedit"), workbench_at(tmp_path, database_url):
        pass
    assert {file: file.read_bytes() for file in tmp_path.glob("*.*")} == before
    assert revision(bench) == "9000"


def test_processes_that_start_at_once_migrate_safely(tmp_path, database_url):
    start = (
        "import sys; from postedit.services.workbench import *; print(flush=True); input()\n"
        "with open_workbench(Settings(home=sys.argv[1], database_url=sys.argv[2])): pass"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    processes = [
        subprocess.Popen([sys.executable, "-c", start, tmp_path, database_url], **pipes) for _ in range(3)
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.flush()
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * 3


def test_commits_wait_for_the_disk_whatever_the_servers_default(postgres, tmp_path):
    url = postgres.new_database()
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = off")
    with workbench_at(tmp_path, url) as bench, bench.db.write() as tx:
        assert tx.scalar(text("SHOW synchronous_commit")) == "on"
    with workbench_at(tmp_path) as bench, bench.db.write() as tx:
        assert tx.scalar(text("PRAGMA synchronous")) == 2
