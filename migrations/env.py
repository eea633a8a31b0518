"""Runs on the connection that `postedit.storage.schema` passes, or on the workbench's own database."""

from alembic import context
from sqlalchemy import TypeDecorator

from postedit.services.settings import Settings
from postedit.storage.database import Database
from postedit.storage.schema import all_tables


def plain_types(kind, item, _context):
    """Migrations name only SQLAlchemy's own types, so that they outlive changes to ours."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{item.impl!r}"
    return False


def ours(name, kind, _parents):
    return not (kind == "table" and name.startswith("huey_"))


def run(connection):
    context.configure(
        connection=connection,
        target_metadata=all_tables(),
        render_as_batch=True,
        render_item=plain_types,
        include_name=ours,
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(Settings().database()).write() as tx:
        run(tx.connection())
