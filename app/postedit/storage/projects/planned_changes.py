"""Makes a change of any size to a project that is in use, whole or not at all, while typing goes on.

It is planned from one view of the project, staged in a hidden project, and then merged. If a manager has changed the
project in the meantime, it is planned again. What was typed in the meantime counts as work that arrived late.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Text, cast, exists, select, update

from postedit.core.clock import now
from postedit.core.errors import ConflictError, UnavailableError
from postedit.storage.database import ROWS_AT_ONCE, Database, Transaction, allow_commit, insert_many
from postedit.storage.models.pricing import Bill
from postedit.storage.models.projects import Merge, Project
from postedit.storage.models.work import Assignment, UnitChange, UnitRow
from postedit.storage.projects import assignments, merging, project_rows, staging
from postedit.storage.projects.change_plans import ChangePlan

_ATTEMPTS = 20
Result = TypeVar("Result")


class _OutdatedError(Exception):
    pass


def make(db: Database, project_id: int, planning: Callable[[ChangePlan], Result]) -> Result:
    """`planning` may be called several times, so it must change nothing but its plan."""
    try:
        for _ in range(_ATTEMPTS):
            with suppress(_OutdatedError):
                result = _attempt(db, project_id, planning)
                break
        else:
            raise ConflictError("this project keeps changing, so nothing was done; try again in a moment")
    except Exception:
        with suppress(UnavailableError):
            _give_up(db, project_id)
        raise
    merging.finish(db, project_id)
    return result


def sweep(db: Database) -> None:
    """Ends the planning of a process that was killed. A time in the future means that the clock was set back."""
    lately = Project.planned_at.between(now() - staging.ABANDONED_AFTER, now() + staging.ABANDONED_AFTER)
    with db.read() as tx:
        abandoned = tx.scalars(select(Project.id).where(Project.planned_at.is_not(None), ~lately)).all()
    for project_id in abandoned:
        _give_up(db, project_id)


def interrupt(tx: Transaction, project_id: int) -> None:
    """In steps. Ends a change that is decided, and has one that is being planned start again."""
    merging.catch_up(tx, project_id)
    merging.end_planning(tx, project_id)


def _give_up(db: Database, project_id: int) -> None:
    with db.write_in_steps() as tx:
        interrupt(tx, project_id)


def _attempt(db: Database, project_id: int, planning: Callable[[ChangePlan], Result]) -> Result:
    with db.write_in_steps() as tx:
        merging.catch_up(tx, project_id)
        assignments.lock_all(tx, project_id)
        tx.connection().execute(update(Project).where(Project.id == project_id).values(planned_at=now()))
    with db.read() as tx:
        tx.autoflush = False
        project = project_rows.require(tx, project_id)
        if project.planned_at is None or merging.is_under_way(tx, project_id):
            raise _OutdatedError
        result = planning(plan := ChangePlan(tx, project))
        is_small = plan.size() <= ROWS_AT_ONCE and not plan.deletes_predictions
        gone = set(plan.gone)
        objects = [one for one in (*tx.dirty, *tx.new) if one not in gone]
        deleted = list(tx.deleted)
    with staging.write(db) as tx:
        staged, stand_ins = _stage(tx, plan)
        _require_unchanged(tx, plan)
        _take_out(tx, plan.gone, staged)
        tx.add_all([*objects, *(person for person in plan.people if not person.id)])
        for one in deleted:
            tx.delete(one)
        tx.flush()
        merge = Merge(
            {stand_in.id: person.id for person, stand_in in stand_ins.items()},
            shift=0,
            planned=True,
            gone=tuple(person.id for person in plan.gone),
            erased_from=project_id if plan.erases_participant else None,
            deletes_predictions=plan.deletes_predictions,
            outdates_measures=plan.outdates_measures,
        )
        merging.note_change(tx, project_id)
        merging.decide(tx, staged, project, merge)
        if is_small:
            merging.catch_up(tx, project_id)
    return result


def _stage(tx: Transaction, plan: ChangePlan) -> tuple[Project, dict[Assignment, Assignment]]:
    """Gives the hidden project, and in it a stand-in for each person whose units change."""
    own, stand_ins = plan.project, dict[Assignment, Assignment]()
    staged = Project(
        name="", source_lang="", target_lang="", task=own.task, design=own.design, options=own.options
    )
    staging.add(tx, staged)
    for model, rows in plan.rows.items():
        insert_many(tx, model, ({**row, "project_id": staged.id} for row in rows))
    for person in plan.changed_people:
        stand_in = Assignment(project_id=staged.id, number=person.number, translator=str(person.number))
        tx.add(stand_ins.setdefault(person, stand_in))
        new_units = (
            {
                "project_id": staged.id,
                "assignment_id": stand_in.id,
                "position": unit.position,
                "segment_number": unit.segment_number,
                "system": unit.system,
                "interface": unit.interface,
                "mode": assignments.mode_of(unit.system, own.design.mode),
                "practice": unit.practice,
                "reassigned": unit.reassigned,
                "origin_id": unit.origin if unit.origin > 0 else None,
                "words": unit.words,
                "status": unit.status,
            }
            for unit in plan.new_units(person)
        )
        insert_many(tx, UnitRow, new_units)
        changes = (
            {
                "project_id": staged.id,
                "unit_id": edit.id,
                "position": edit.position,
                "system": edit.system,
                "mode": None if edit.system is None else assignments.mode_of(edit.system, own.design.mode),
                "reassigned": edit.reassigned,
                "origin_id": edit.origin,
            }
            for edit in plan.edits(person)
        )
        insert_many(tx, UnitChange, changes)
        allow_commit(tx)
    return staged, stand_ins


def _require_unchanged(tx: Transaction, plan: ChangePlan) -> None:
    """Keeps the locks of the project and its people."""
    project = plan.project
    same = select(Project.id).where(
        Project.id == project.id, Project.revision == project.revision, Project.status == project.status
    )
    if not tx.scalar(same.with_for_update(key_share=True)):
        raise _OutdatedError
    assignments.lock_all(tx, project.id)
    not_begun = Assignment.id.in_([person.id for person in plan.not_begun if person.id])
    if tx.scalar(select(exists().where(not_begun, Assignment.consented_at.is_not(None)))):
        raise _OutdatedError


def _take_out(tx: Transaction, gone: Sequence[Assignment], staged: Project) -> None:
    """Settled statements stay, and name nobody."""
    theirs = [person.id for person in gone]
    if theirs:
        moved = update(Assignment).where(Assignment.id.in_(theirs))
        name = cast(Assignment.number, Text)
        tx.connection().execute(moved.values(project_id=staged.id, translator=name, token=None))
        tx.connection().execute(update(Bill).where(Bill.assignment_id.in_(theirs)).values(assignment_id=None))
