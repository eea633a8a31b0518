"""What every use case on stored data is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from postedit.queue.engine import Queue
from postedit.services.settings import Settings, read_settings
from postedit.storage import schema, typing_first
from postedit.storage.database import Database


@dataclass(frozen=True, slots=True)
class AppContext:
    settings: Settings
    db: Database
    queue: Queue


@contextmanager
def open_app(settings: Settings | None = None) -> Iterator[AppContext]:
    """Connects and migrates."""
    settings = settings or read_settings()
    db = Database(settings.database())
    try:
        schema.migrate(db)
        with schema.alone(db) as tx:
            typing_first.prepare(tx.connection())
            queue = Queue(db.engine.url)
        try:
            yield AppContext(settings, db, queue)
        finally:
            queue.close()
    finally:
        db.close()
