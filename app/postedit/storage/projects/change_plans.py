"""A change of a project's team, units or drafts, worked out in memory while no lock is held."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, repeat
from typing import Any, NamedTuple

from postedit.core.projects.allocation import PlannedUnit
from postedit.core.projects.interfaces import Condition
from postedit.storage.database import Transaction
from postedit.storage.models.base import Base
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import assignments
from postedit.storage.projects.assignments import HeldUnit

_CHANGEABLE = ("position", "system", "reassigned", "origin")


class UnitEdit(NamedTuple):
    """None for what stays as it is."""

    id: int
    position: int | None
    system: str | None
    reassigned: bool | None
    origin: int | None


class ChangePlan:
    """Answers as if its changes had been made. `planned_changes.make` makes them.

    `tx` only reads. The objects that are added, changed or deleted in it are stored with the change.
    """

    def __init__(self, tx: Transaction, project: Project) -> None:
        self.tx, self.project = tx, project
        self.people = list(assignments.of_project(tx, project.id))
        self.gone: list[Assignment] = []
        self.not_begun: set[Assignment] = set()
        """The plan rests on that, so it is checked again."""
        self.rows: dict[type[Base], Sequence[Mapping[str, Any]]] = {}
        """Drafts, predictions and records of MT, without their project's id. They replace those with the same key."""
        self.erases_participant = self.deletes_predictions = self.outdates_measures = False
        self._stored: dict[Assignment, Mapping[int, HeldUnit]] = {}
        self._units: dict[Assignment, dict[int, HeldUnit]] = {}
        self._changed: set[Assignment] = set()
        self._new_ids = count(-1, -1)

    def next_number(self) -> int:
        """One that nobody in the project has ever had."""
        return max(self.people[-1].number if self.people else 0, self.project.last_erased_number) + 1

    def add_person(self, name: str, token: str | None) -> Assignment:
        person = Assignment(
            project_id=self.project.id, number=self.next_number(), translator=name, token=token
        )
        person.vacant, person.removed, person.excluded_because = False, False, ""
        self.people.append(person)
        self._stored[person], self._units[person] = {}, {}
        return person

    def erase(self, *gone: Assignment) -> None:
        for person in gone:
            self.project.last_erased_number = max(self.project.last_erased_number, person.number)
            self.people.remove(person)
            self._changed.discard(person)
        self.gone += [person for person in gone if person.id]

    def has_begun(self, person: Assignment) -> bool:
        if person.id and assignments.has_begun(self.tx, person):
            return True
        self.not_begun.add(person)
        return False

    def held(self, person: Assignment) -> list[HeldUnit]:
        """All of their units, in their order."""
        return list(self._own(person).values())

    def held_by_others(
        self, person: Assignment, *, open_places: bool = True
    ) -> Counter[tuple[int, Condition]]:
        """By segment and condition, how many other translators have that work, finished or not. Not excluded ones."""
        others = [
            one
            for one in self.people
            if one is not person and not one.excluded_because and (open_places or not one.vacant)
        ]
        found = assignments.holdings(
            self.tx, [one.id for one in others if one.id and one not in self._changed]
        )
        for one in self._changed.intersection(others):
            work = (unit for unit in self.held(one) if not (unit.practice or unit.reassigned))
            found.update((unit.segment_number, unit.condition) for unit in work)
        return found

    def add_units(
        self, person: Assignment, places: Iterable[PlannedUnit], origins: Sequence[int] = ()
    ) -> None:
        """After those that they have."""
        own = self._to_change(person)
        last = next(reversed(own.values())).position if own else 0
        for position, ((item, condition, practice), origin, id) in enumerate(
            zip(places, origins or repeat(None), self._new_ids, strict=False), last + 1
        ):
            own[id] = HeldUnit(
                id,
                origin or id,
                position,
                item.number,
                condition.system,
                condition.interface,
                item.words,
                "locked" if item.locked else "pending",
                practice,
                reassigned=False,
                is_theirs=True,
                worked_on=False,
                imported=False,
            )

    def mark_reassigned(self, person: Assignment, unit_ids: Iterable[int]) -> None:
        """The units stay, since their translator's browser may still hold work on them."""
        self._edit(
            person, unit_ids, lambda unit: {"reassigned": True, "is_theirs": unit.status == "confirmed"}
        )

    def give_back(self, person: Assignment, origins: Mapping[int, int]) -> None:
        """Offers units that were handed on again. Takes the origin of the work that each now holds, by its id."""
        self._edit(
            person, origins, lambda unit: {"reassigned": False, "is_theirs": True, "origin": origins[unit.id]}
        )

    def set_systems(self, person: Assignment, systems: Mapping[int, str]) -> None:
        """By the unit's id. Only for someone who has not begun."""
        self._edit(person, systems, lambda unit: {"system": systems[unit.id]})

    def put_in_document_order(self, person: Assignment) -> None:
        """With practice first. Only for someone who has not begun, since browsers name units by position."""
        units = sorted(
            self._to_change(person).values(), key=lambda one: (not one.practice, one.segment_number)
        )
        self._units[person] = {
            unit.id: unit if unit.position == to else unit._replace(position=to)
            for to, unit in enumerate(units, 1)
        }

    def prefer_late_work(self, leaving: Assignment) -> None:
        """As `assignments.prefer_late_work`, except that someone who is leaving gives up what they have opened too."""
        found = assignments.given_twice(self.tx, self.project.id, leaving.id)
        by_id = {person.id: person for person in self.people} if found else {}
        for one in found:
            holder, author = by_id.get(one.holder_id), by_id.get(one.author_id)
            if holder and author and not self._own(holder)[one.unit_id].reassigned:
                self.mark_reassigned(holder, [one.unit_id])
                self.give_back(author, {one.late_id: one.origin})

    @property
    def changed_people(self) -> list[Assignment]:
        """Those whose units change."""
        return [person for person in self.people if person in self._changed]

    def new_units(self, person: Assignment) -> Iterator[HeldUnit]:
        """Their ids are negative, and so is the origin of work that nobody had before."""
        return (unit for unit in self._units[person].values() if unit.id < 0)

    def edits(self, person: Assignment) -> Iterator[UnitEdit]:
        for id, old in self._stored[person].items():
            if (new := self._units[person][id]) is not old:
                pairs = ((getattr(old, name), getattr(new, name)) for name in _CHANGEABLE)
                yield UnitEdit._make([id, *(None if before == after else after for before, after in pairs)])

    def size(self) -> int:
        """No more rows than these change."""
        units = sum(len(self._own(person)) for person in (*self._changed, *self.gone))
        return units + sum(map(len, self.rows.values()))

    def _own(self, person: Assignment) -> dict[int, HeldUnit]:
        if person not in self._units:
            self._stored[person] = {unit.id: unit for unit in assignments.held(self.tx, person.id)}
            self._units[person] = dict(self._stored[person])
        return self._units[person]

    def _to_change(self, person: Assignment) -> dict[int, HeldUnit]:
        self._changed.add(person)
        return self._own(person)

    def _edit(
        self, person: Assignment, unit_ids: Iterable[int], values: Callable[[HeldUnit], Mapping[str, Any]]
    ) -> None:
        for id in unit_ids:
            own = self._to_change(person)
            own[id] = own[id]._replace(**values(own[id]))
