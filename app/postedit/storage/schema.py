"""Brings a database to this version's schema, through Alembic."""

import importlib
import pkgutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, text

from postedit import paths
from postedit.core.errors import ConflictError
from postedit.storage import models
from postedit.storage.database import Database, Transaction
from postedit.storage.models.base import Base

MIGRATION_LOCK = 0x706F7374


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(models.__path__):
        importlib.import_module(f"{models.__name__}.{module.name}")
    return Base.metadata


@contextmanager
def alone(db: Database) -> Iterator[Transaction]:
    """A transaction that no other process enters at the same time, for making tables."""
    with db.write() as tx:
        if not db.is_sqlite:
            tx.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        yield tx


def migrate(db: Database) -> None:
    """Safe when several processes start at once. A database from a newer version is refused untouched."""
    all_tables()
    config = Config()
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    scripts = ScriptDirectory.from_config(config)
    with db.read() as tx:
        if _revision(tx, scripts) == scripts.get_current_head():
            return
    with alone(db) as tx:
        current = _revision(tx, scripts)
        if current == scripts.get_current_head():
            return
        if current and db.is_sqlite:
            _copy_sqlite(str(db.engine.url.database), current)
        config.attributes["connection"] = tx.connection()
        command.upgrade(config, "head")


def _revision(tx: Transaction, scripts: ScriptDirectory) -> str | None:
    current = MigrationContext.configure(tx.connection()).get_current_revision()
    if current and current not in {script.revision for script in scripts.walk_revisions()}:
        raise ConflictError(
            f"this database has schema {current}, from a newer postedit; it was left untouched. "
            "Upgrade postedit to open it"
        )
    return current


def _copy_sqlite(path: str, revision: str) -> None:
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(f"{path}.{revision}.bak")) as copy:
        source.backup(copy)
