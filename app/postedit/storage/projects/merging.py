"""Moves what a hidden project holds into a project that is in use: new rows, and changes to its units.

They are staged first, and that can be given up. One commit then decides the merge, and after it the rows only move
forward: in short steps, by whoever comes next if the process is killed. Managers wait until all have moved.
"""

import threading
from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, exists, func, select, tuple_, update
from sqlalchemy.orm import aliased

from postedit.core.errors import ConflictError
from postedit.storage.database import (
    ROWS_AT_ONCE,
    Database,
    Transaction,
    allow_commit,
    by_indexes,
    last_step,
)
from postedit.storage.models.estimates import PredictionRow
from postedit.storage.models.log import Lease
from postedit.storage.models.measures import FlagRow, TotalRow
from postedit.storage.models.mt import MtRecordRow
from postedit.storage.models.projects import DocumentRow, DraftRow, Merge, Project, SegmentRow
from postedit.storage.models.qa import IssueRow
from postedit.storage.models.work import Assignment, UnitChange, UnitRow
from postedit.storage.projects import assignments
from postedit.storage.results import measures

_ONE_THREAD = threading.Lock()


def catch_up(tx: Transaction, project_id: int) -> None:
    """Before `decide`, in its steps: ends any merge that is under way, and keeps the project's lock."""
    into_it = select(Project.id).where(Project.merges_into == project_id)
    _lock(tx, project_id)
    while staged_id := tx.scalar(into_it):
        merge = tx.scalar(select(Project.merge).where(Project.id == staged_id))
        assert merge is not None
        _lock(tx, project_id, people=merge.planned)
        for _ in _moving(tx, staged_id, project_id, merge):
            step = tx.get_transaction()
            allow_commit(tx)
            if tx.get_transaction() is not step:
                _lock(tx, project_id, people=merge.planned)
                if tx.scalar(into_it) != staged_id:
                    break


def decide(tx: Transaction, staged: Project, project: Project, merge: Merge) -> None:
    """With the project locked. Call `finish` after the commit."""
    last_step(tx)
    staged.merges_into, staged.merge, staged.expires_at = project.id, merge, None
    tx.flush()
    for model in (DocumentRow, MtRecordRow):
        own = update(model).where(model.project_id == staged.id)
        tx.connection().execute(own.values(project_id=project.id))
    for old in tx.scalars(
        select(Lease.assignment_id).where(Lease.assignment_id.in_(merge.people)).distinct()
    ).all():
        theirs = update(Lease).where(Lease.assignment_id == old)
        tx.connection().execute(theirs.values(assignment_id=merge.people[old]))


def is_under_way(tx: Transaction, project_id: int) -> bool:
    return tx.scalar(select(Project.id).where(Project.merges_into == project_id)) is not None


def changes_units_of(tx: Transaction, person: Assignment) -> bool:
    """Whether a planned change of their units is partly made."""
    merge = tx.scalar(select(Project.merge).where(Project.merges_into == person.project_id))
    return merge is not None and merge.planned and person.id in merge.people.values()


def refuse_meanwhile(tx: Transaction, project_id: int) -> None:
    """For a change of the project's settings, team or segments, which holds the project's lock."""
    if is_under_way(tx, project_id):
        raise ConflictError("a large change is being made to this project; try again in a moment")
    note_change(tx, project_id)


def note_change(tx: Transaction, project_id: int) -> None:
    """A change that is being planned starts again."""
    tx.connection().execute(
        update(Project).where(Project.id == project_id).values(revision=Project.revision + 1)
    )


def end_planning(tx: Transaction, project_id: int) -> None:
    """With the project locked. Deals with the work that has arrived late in the meantime."""
    planned = update(Project).where(Project.id == project_id, Project.planned_at.is_not(None))
    if tx.connection().execute(planned.values(planned_at=None, revision=Project.revision + 1)).rowcount:
        assignments.lock_all(tx, project_id)
        assignments.prefer_late_work(tx, project_id)


def finish(db: Database, project_id: int | None = None) -> None:
    """The merge into that project, or into any. When it returns, all the rows are there."""
    pending = select(Project.merges_into).where(
        Project.merges_into.is_not(None) if project_id is None else Project.merges_into == project_id
    )
    with db.read() as tx:
        found = tx.scalars(pending).all()
    for target in filter(None, found):
        with _ONE_THREAD, db.write_in_steps() as tx:
            catch_up(tx, target)


def _lock(tx: Transaction, project_id: int, *, people: bool = False) -> None:
    """Several processes may move the same rows. Each part starts from what is left."""
    tx.execute(select(Project.id).where(Project.id == project_id).with_for_update(key_share=True))
    if people:
        assignments.lock_all(tx, project_id)


def _moving(tx: Transaction, staged_id: int, project_id: int, merge: Merge) -> Iterator[None]:
    """Moves a few rows for each value that it gives. Units go last, since translators see each at once."""
    run = tx.connection
    if merge.deletes_predictions:
        for some in _lowest(tx, PredictionRow.segment_number, PredictionRow.project_id == project_id):
            run().execute(delete(PredictionRow).where(some))
            yield
    yield from _moving_texts(tx, staged_id, project_id, merge.shift)
    for assignment_id in merge.gone:
        yield from _taking_out(tx, assignment_id, project_id, merge.erased_from and staged_id)
    yield from _changing_units(tx, staged_id)
    left = set(tx.scalars(select(Assignment.id).where(Assignment.project_id == staged_id)))
    for old, new in [pair for pair in merge.people.items() if pair[0] in left]:
        # No two units may share a position even for a moment, so they change places by way of negative numbers.
        for some in _lowest(tx, UnitRow.position, (UnitRow.assignment_id == new) & (UnitRow.position < 0)):
            moved = update(UnitRow).where(some)
            run().execute(moved.values(position=-UnitRow.position, revision=UnitRow.revision + 1))
            yield
        own = UnitRow.assignment_id == old
        for some in _lowest(tx, UnitRow.position, own):
            values: dict[str, Any] = {"project_id": project_id, "assignment_id": new}
            if not merge.planned:
                first = tx.scalar(select(func.min(UnitRow.position)).where(own)) or 0
                values["position"] = UnitRow.position + (assignments.last_position(tx, new) + 1 - first)
                values["segment_number"] = UnitRow.segment_number + merge.shift
            run().execute(update(UnitRow).where(some).values(values))
            yield
        run().execute(delete(Assignment).where(Assignment.id == old))
        yield
    if merge.erased_from:
        run().execute(update(Project).where(Project.id == staged_id).values(merges_into=None))
    else:
        run().execute(delete(Project).where(Project.id == staged_id))
    if merge.outdates_measures:
        measures.outdate(tx, project_id)
    if merge.planned:
        end_planning(tx, project_id)
    assignments.tell_open_editors(tx, list(merge.people.values()))


def _lowest(tx: Transaction, number: Any, rows: ColumnElement[bool]) -> Iterator[ColumnElement[bool]]:
    """The first few of the rows, again and again until the caller has left none."""
    ordered = select(number).where(rows).order_by(number).limit(ROWS_AT_ONCE)
    while found := tx.scalars(ordered).all():
        yield rows & number.between(found[0], found[-1])


def _moving_texts(tx: Transaction, staged_id: int, project_id: int, shift: int) -> Iterator[None]:
    """A draft or a prediction replaces the one of its segment and system. Another text outdates the prediction."""
    run = tx.connection
    for some in _lowest(tx, SegmentRow.number, SegmentRow.project_id == staged_id):
        moved = update(SegmentRow).where(some)
        run().execute(moved.values(project_id=project_id, number=SegmentRow.number + shift))
        yield
    for model in (DraftRow, PredictionRow):
        for some in _lowest(tx, model.segment_number, model.project_id == staged_id):
            keys = select(model.segment_number + shift, model.system).where(some).correlate(None)
            with by_indexes(tx):
                if model is DraftRow:
                    old = aliased(DraftRow)
                    is_known = exists().where(
                        old.project_id == project_id,
                        old.segment_number == DraftRow.segment_number + shift,
                        old.system == DraftRow.system,
                        old.text == DraftRow.text,
                    )
                    _delete_by_keys(tx, PredictionRow, project_id, keys.where(~is_known))
                _delete_by_keys(tx, model, project_id, keys)
            moved = update(model).where(some)
            run().execute(moved.values(project_id=project_id, segment_number=model.segment_number + shift))
            yield


def _delete_by_keys(tx: Transaction, model: Any, project_id: int, keys: Select[int, str]) -> None:
    numbers = keys.with_only_columns(keys.selected_columns[0])
    same = model.segment_number.in_(numbers), tuple_(model.segment_number, model.system).in_(keys)
    tx.connection().execute(delete(model).where(model.project_id == project_id, *same))


def _taking_out(
    tx: Transaction, assignment_id: int, project_id: int, hidden_id: int | None
) -> Iterator[None]:
    """Moves someone's units into the hidden project, or deletes them where there is none: they never began."""
    theirs = select(UnitRow.id).where(
        UnitRow.project_id == project_id, UnitRow.assignment_id == assignment_id
    )
    while unit_ids := tx.scalars(theirs.limit(ROWS_AT_ONCE)).all():
        run, some = tx.connection().execute, UnitRow.id.in_(unit_ids)
        if hidden_id:
            # With these revisions, measures that are being made just now are not stored.
            later = UnitRow.revision + 1
            run(
                update(UnitRow)
                .where(some)
                .values(project_id=hidden_id, revision=later, measured_revision=later)
            )
            for model in (TotalRow, FlagRow, IssueRow):
                run(delete(model).where(model.unit_id.in_(unit_ids)))
        else:
            run(delete(UnitRow).where(some))
        yield


def _changing_units(tx: Transaction, staged_id: int) -> Iterator[None]:
    values = {
        name: func.coalesce(getattr(UnitChange, name), getattr(UnitRow, name))
        for name in ("system", "mode", "reassigned", "origin_id")
    }
    position = func.coalesce(-UnitChange.position, UnitRow.position)
    changed = update(UnitRow).values(position=position, revision=UnitRow.revision + 1, **values)
    for some in _lowest(tx, UnitChange.unit_id, UnitChange.project_id == staged_id):
        with by_indexes(tx):
            tx.connection().execute(changed.where(some, UnitRow.id == UnitChange.unit_id))
        tx.connection().execute(delete(UnitChange).where(some))
        yield
