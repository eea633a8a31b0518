"""Queries on assignments and the units in them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, func, select, true, update
from sqlalchemy.orm import aliased

from postedit.core.projects.allocation import PlannedUnit
from postedit.core.projects.interfaces import Condition
from postedit.core.projects.modes import MODES, Mode
from postedit.core.projects.segments import FROM_SCRATCH
from postedit.core.projects.units import Status
from postedit.storage.database import Transaction, by_indexes, insert_many
from postedit.storage.editor.logs import STILL_THEIRS, WORKED_ON
from postedit.storage.models.log import Lease
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment, UnitRow

UNFINISHED = ("pending", "open", "skipped")
_ORIGIN = func.coalesce(UnitRow.origin_id, UnitRow.id)

_BY_TOKEN = select(Assignment).where(Assignment.token == bindparam("token"))


class HeldUnit(NamedTuple):
    """What a change of the team needs to know of a unit."""

    id: int
    origin: int
    """The same in all the units through which one piece of work has passed."""
    position: int
    segment_number: int
    system: str
    interface: str
    words: int
    status: Status
    practice: bool
    reassigned: bool
    is_theirs: bool
    worked_on: bool
    imported: bool

    @property
    def condition(self) -> Condition:
        return Condition(self.system, self.interface)

    @property
    def is_context(self) -> bool:
        """Practice and locked segments go with the work, and are no part of it."""
        return self.practice or self.status == "locked"

    @property
    def is_to_do(self) -> bool:
        return self.status in UNFINISHED and not (self.reassigned or self.practice)


class GivenTwice(NamedTuple):
    """An unfinished unit whose work an earlier holder has confirmed after it was handed on."""

    unit_id: int
    holder_id: int
    late_id: int
    author_id: int
    origin: int


def of_project(tx: Transaction, project_id: int) -> Sequence[Assignment]:
    return tx.scalars(
        select(Assignment).where(Assignment.project_id == project_id).order_by(Assignment.number)
    ).all()


def lock_all(tx: Transaction, project_id: int) -> None:
    """Waits for the project's batches that are being stored, and holds up others until the transaction ends."""
    if tx.get_bind().dialect.name != "sqlite":
        people = select(Assignment.id).where(Assignment.project_id == project_id).order_by(Assignment.id)
        tx.execute(people.with_for_update(key_share=True))


def by_token(tx: Transaction, token: str) -> Assignment | None:
    return tx.scalar(_BY_TOKEN, {"token": token})


def last_position(tx: Transaction, assignment_id: int) -> int:
    return tx.scalar(select(func.max(UnitRow.position)).where(UnitRow.assignment_id == assignment_id)) or 0


def next_number(tx: Transaction, project_id: int) -> int:
    """One that nobody in the project has ever had."""
    present = tx.scalar(select(func.max(Assignment.number)).where(Assignment.project_id == project_id))
    return max(present or 0, tx.get_one(Project, project_id).last_erased_number) + 1


def mode_of(system: str, mode: Mode) -> Mode:
    """Of a unit in a project with that mode."""
    return "translate" if system == FROM_SCRATCH and not MODES[mode].reviews else mode


def add_units(
    tx: Transaction,
    assignment: Assignment,
    places: Iterable[PlannedUnit],
    mode: Mode,
) -> None:
    """After those that the assignment has."""
    tx.flush()
    project_id, assignment_id = assignment.project_id, assignment.id
    insert_many(
        tx,
        UnitRow,
        (
            {
                "project_id": project_id,
                "assignment_id": assignment_id,
                "position": position,
                "segment_number": item.number,
                "system": condition.system,
                "interface": condition.interface,
                "mode": mode_of(condition.system, mode),
                "practice": practice,
                "words": item.words,
                "status": "locked" if item.locked else "pending",
            }
            for position, (item, condition, practice) in enumerate(
                places, last_position(tx, assignment_id) + 1
            )
        ),
    )


def held(tx: Transaction, assignment_id: int) -> list[HeldUnit]:
    """All of the assignment's units, in their order."""
    u = UnitRow
    columns = (
        u.id,
        _ORIGIN,
        u.position,
        u.segment_number,
        u.system,
        u.interface,
        u.words,
        u.status,
        u.practice,
        u.reassigned,
    )
    query = select(*columns, STILL_THEIRS, WORKED_ON, u.imported.is_not(None))
    return [
        HeldUnit._make(row)
        for row in tx.execute(query.where(u.assignment_id == assignment_id).order_by(u.position))
    ]


def holdings(tx: Transaction, assignment_ids: Collection[int]) -> Counter[tuple[int, Condition]]:
    """By segment and condition, how many of these translators have that work, finished or not."""
    keys = UnitRow.segment_number, UnitRow.system, UnitRow.interface
    work = select(*keys, func.count()).where(
        UnitRow.assignment_id.in_(assignment_ids), ~UnitRow.practice, ~UnitRow.reassigned
    )
    return Counter({(row[0], Condition(row[1], row[2])): row[3] for row in tx.execute(work.group_by(*keys))})


def interfaces_of(tx: Transaction, assignment_id: int) -> list[str]:
    """Those in which the translator has a segment to open."""
    own = select(UnitRow.interface).where(UnitRow.assignment_id == assignment_id, UnitRow.status != "locked")
    return sorted(tx.scalars(own.distinct()))


def given_twice(tx: Transaction, project_id: int, leaving: int | None = None) -> list[GivenTwice]:
    """Those that their holder has not opened, and all those of the assignment that is `leaving`."""
    late = aliased(UnitRow)
    origin = func.coalesce(late.origin_id, late.id)
    # The conditions name every column of the index of progress, so that only late work is read.
    found = select(UnitRow.id, UnitRow.assignment_id, late.id, late.assignment_id, origin).where(
        late.project_id == project_id,
        late.assignment_id.in_(select(Assignment.id).where(Assignment.project_id == project_id)),
        late.status == "confirmed",
        late.practice.in_((False, True)),
        late.reassigned == true(),
        UnitRow.project_id + 0 == project_id,
        UnitRow.status.in_(UNFINISHED),
        ~UnitRow.reassigned,
        ~WORKED_ON | (UnitRow.assignment_id + 0 == (leaving or 0)),
    )
    with by_indexes(tx):
        rows = [
            GivenTwice._make(row)
            for same_work in (
                UnitRow.origin_id == origin,
                (UnitRow.id == origin) & UnitRow.origin_id.is_(None),
            )
            for row in tx.connection().execute(found.where(same_work))
        ]
    return list({one.unit_id: one for one in sorted(rows)}.values())


def prefer_late_work(tx: Transaction, project_id: int) -> None:
    """Work that was confirmed after it was handed on is withdrawn from its new holder, so that it is done once.

    A holder who has opened it keeps it. While a change of the project is planned, this is left to its end.
    """
    if tx.scalar(select(Project.planned_at).where(Project.id == project_id)):
        return
    found = given_twice(tx, project_id)
    withdrawn = set(mark_reassigned(tx, [one.unit_id for one in found], ~UnitRow.reassigned, ~WORKED_ON))
    if found := [one for one in found if one.unit_id in withdrawn]:
        late = update(UnitRow).where(UnitRow.id == bindparam("unit"))
        tx.connection().execute(
            late.values(reassigned=False, origin_id=bindparam("origin"), revision=UnitRow.revision + 1),
            [{"unit": one.late_id, "origin": one.origin} for one in found],
        )
        tell_open_editors(tx, {one.holder_id for one in found})


def tell_open_editors(tx: Transaction, assignment_ids: Collection[int]) -> None:
    """That their units have changed. They hear of it in their next receipt."""
    leases = select(Assignment.lease_id).where(Assignment.id.in_(assignment_ids))
    tx.connection().execute(
        update(Lease).where(Lease.id.in_(leases)).values(change_count=Lease.change_count + 1)
    )


def mark_reassigned(tx: Transaction, unit_ids: Sequence[int], *only: ColumnElement[bool]) -> list[int]:
    """The units stay, since their translator's browser may still hold work on them. Gives the ids of those marked."""
    marked: list[int] = []
    for start in range(0, len(unit_ids), 5000):
        handed = update(UnitRow).where(UnitRow.id.in_(unit_ids[start : start + 5000]), *only)
        marked += tx.scalars(
            handed.values(reassigned=True, revision=UnitRow.revision + 1).returning(UnitRow.id)
        )
    return marked


def has_work(tx: Transaction, assignment_id: int) -> bool:
    worked = select(UnitRow.id).where(
        UnitRow.assignment_id == assignment_id, WORKED_ON | UnitRow.text.is_not(None)
    )
    return tx.scalar(worked.limit(1)) is not None


def has_begun(tx: Transaction, assignment: Assignment) -> bool:
    return assignment.consented_at is not None or has_work(tx, assignment.id)
