"""Deleting any number of rows that nothing needs any more, while typing goes on."""

from sqlalchemy import ColumnElement, delete, exists, select, tuple_

from postedit.storage.database import ROWS_AT_ONCE, Database, allow_commit
from postedit.storage.models.base import Base


def delete_in_steps(db: Database, model: type[Base], unwanted: ColumnElement[bool]) -> None:
    """It takes the write lock only if there are such rows."""
    with db.read() as tx:
        if not tx.scalar(select(exists().where(unwanted))):
            return
    key = model.__table__.primary_key
    few = select(*key).where(unwanted).limit(ROWS_AT_ONCE).correlate(None)
    with db.write_in_steps() as tx:
        while tx.connection().execute(delete(model).where(tuple_(*key).in_(few), unwanted)).rowcount:
            allow_commit(tx)
