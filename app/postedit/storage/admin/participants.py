"""Everything that is stored about one translator, found by following the tables' keys."""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Table, delete, select, update

from postedit.storage.database import Transaction
from postedit.storage.models.jobs import Job
from postedit.storage.models.log import EventRow, VisitRow
from postedit.storage.models.projects import Merge, Project
from postedit.storage.models.work import Assignment, UnitRow
from postedit.storage.review.items import with_steps
from postedit.storage.schema import all_tables

_SECRETS = frozenset({"assignments.token", "leases.key"})


def rows(tx: Transaction, assignment_id: int) -> Iterator[tuple[str, Iterator[Mapping[str, Any]]]]:
    """Each table's name with the translator's rows in it, without secrets."""
    for table, theirs in _places(assignment_id):
        query = select(*(column for column in table.columns if str(column) not in _SECRETS)).where(theirs)
        found = tx.connection().execute(
            query.order_by(*table.primary_key), execution_options={"yield_per": 2000}
        )
        names = list(map(str, found.keys()))
        yield str(table.name), (dict(zip(names, row, strict=True)) for row in found)


def being_erased(tx: Transaction) -> dict[int, Merge]:
    """By its id, what each hidden project holds whose participants' texts may still have copies elsewhere."""
    query = select(Project.id, Project.merge).where(Project.merges_into.is_(None), Project.merge.is_not(None))
    return {hidden_id: merge for hidden_id, merge in tx.execute(query) if merge}


def leave_to_purge(tx: Transaction, hidden_id: int, project: Project | None) -> None:
    """Deletes the jobs of the project and its steps, which may hold the participant."""
    if project:
        tx.execute(delete(Job).where(Job.project_id.in_(with_steps(tx, project.reviews_id or project.id))))
    tx.execute(update(Project).where(Project.id == hidden_id).values(merge=None))


def has_rows(tx: Transaction, assignment_id: int) -> bool:
    return tx.get(Assignment, assignment_id) is not None


def _places(assignment_id: int) -> Iterator[tuple[Table, ColumnElement[bool]]]:
    tables = all_tables()
    units = select(UnitRow.id).where(UnitRow.assignment_id == assignment_id)
    yield tables.tables[Assignment.__tablename__], Assignment.id == assignment_id
    for table in tables.sorted_tables:
        keys = {key.target_fullname: key.parent for key in table.foreign_keys}
        if "assignments.id" in keys:
            yield table, keys["assignments.id"] == assignment_id
        elif "units.id" in keys:
            yield table, keys["units.id"].in_(units)
    visits = select(VisitRow.id).where(VisitRow.unit_id.in_(units))
    yield tables.tables[EventRow.__tablename__], EventRow.visit_id.in_(visits)
