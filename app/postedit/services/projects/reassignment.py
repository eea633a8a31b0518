"""Moving work between translators.

Each piece of work that the design calls for is held by exactly one unit that is not `reassigned`. It is done, or
with someone who has a link, or unassigned. A piece is given up only while somebody else has its segment.
"""

from collections.abc import Sequence

from postedit.core.projects import allocation
from postedit.core.projects.allocation import PlannedUnit, PlanSegment
from postedit.core.projects.interfaces import Condition
from postedit.storage.models.projects import Project
from postedit.storage.models.work import Assignment
from postedit.storage.projects import project_rows
from postedit.storage.projects.assignments import HeldUnit
from postedit.storage.projects.change_plans import ChangePlan
from postedit.storage.review import items as review_items


def move(plan: ChangePlan, sender: Assignment, recipient: Assignment) -> int:
    """Moves the unfinished segments whose source is new to the recipient, and gives their number.

    They start from the MT, so that their measures are their own. What they once had comes back as they left it.
    """
    plan.prefer_late_work(leaving=sender)
    project, own, offered = plan.project, plan.held(recipient), plan.held(sender)
    by_source: dict[tuple[int, Condition | None], list[HeldUnit]] = {}
    for unit in own:
        by_source.setdefault(_source(project, unit), []).append(unit)
    returned, new, their_own = {}, [], review_items.own_work(plan.tx, project, recipient)
    for unit in offered:
        if not unit.is_to_do or unit.segment_number in their_own:
            continue
        earlier = by_source.get(_source(project, unit), [])
        known = [one for one in earlier if one.is_theirs or one.worked_on]
        same = [
            one
            for one in known or earlier
            if one.interface == unit.interface
            and (one.system == unit.system or project.task.offer_all_drafts)
        ]
        if any(one.is_theirs for one in known) or (known and not same):
            continue
        if same:
            returned[same[0].id] = unit
        else:
            new.append(unit)
    moved = [*returned.values(), *new]
    if moved:
        plan.mark_reassigned(sender, [unit.id for unit in moved])
        plan.give_back(recipient, {own_id: unit.origin for own_id, unit in returned.items()})
        had = {unit.segment_number for unit in own}
        context = [unit for unit in offered if unit.is_context and unit.segment_number not in had]
        copy(plan, recipient, [*context, *new])
    return len(moved)


def copy(plan: ChangePlan, recipient: Assignment, units: Sequence[HeldUnit]) -> None:
    """As untouched units. A browser names units by position, so those of someone who has begun keep theirs."""
    design = plan.project.design
    in_document_order = not (design.shuffle or allocation.repeats_sources(design))
    units = sorted(
        units,
        key=lambda unit: (not unit.practice, unit.segment_number if in_document_order else unit.position),
    )
    plan.add_units(recipient, map(place_of, units), [unit.origin for unit in units])
    if in_document_order and not plan.has_begun(recipient):
        plan.put_in_document_order(recipient)


def still_needed(plan: ChangePlan, holder: Assignment, units: Sequence[HeldUnit]) -> Sequence[HeldUnit]:
    """Those of a leaver's units without which the design would lack a segment, or lose its balance."""
    if units and not holder.excluded_because:
        items = list(project_rows.items(plan.tx, plan.project.id))
        if items and allocation.balances_between_translators(items, plan.project.design):
            return units
    return held_alone(plan, holder, units)


def held_alone(plan: ChangePlan, holder: Assignment, units: Sequence[HeldUnit]) -> Sequence[HeldUnit]:
    """Those of the units whose segment nobody else has, excluded translators apart."""
    if not units:
        return units
    others = {_source_of(plan.project, *one) for one in plan.held_by_others(holder)}
    return [unit for unit in units if _source(plan.project, unit) not in others]


def to_do(plan: ChangePlan, holder: Assignment) -> list[HeldUnit]:
    return [unit for unit in plan.held(holder) if unit.is_to_do]


def give_up(plan: ChangePlan, holder: Assignment, but: Sequence[HeldUnit] = ()) -> int:
    """Takes their unfinished units out of the design, and gives the number of those."""
    spare = {unit.id for unit in to_do(plan, holder)} - {unit.id for unit in but}
    plan.mark_reassigned(holder, spare)
    return len(spare)


def give_up_open_places(plan: ChangePlan, places: Sequence[Assignment]) -> list[Assignment]:
    """A segment that no translator has stays in the first of them that holds it. Gives the places that are left."""
    project, others = plan.project, plan.held_by_others(places[0], open_places=False) if places else ()
    had, remaining = {_source_of(project, *one) for one in others}, []
    for place in places:
        if needed := [unit for unit in to_do(plan, place) if _source(project, unit) not in had]:
            give_up(plan, place, but=needed)
            had.update(_source(project, unit) for unit in needed)
            remaining.append(place)
        else:
            plan.erase(place)
    return remaining


def _source(project: Project, unit: HeldUnit) -> tuple[int, Condition | None]:
    return _source_of(project, unit.segment_number, unit.condition)


def _source_of(project: Project, number: int, condition: Condition) -> tuple[int, Condition | None]:
    """What nobody is to get twice."""
    return number, condition if allocation.repeats_sources(project.design) else None


def place_of(unit: HeldUnit) -> PlannedUnit:
    item = PlanSegment(unit.segment_number, "", unit.words, unit.status == "locked", ())
    return PlannedUnit(item, unit.condition, unit.practice)
