"""Giving units that nobody has opened another draft."""

from collections.abc import Callable, Mapping

from sqlalchemy import select

from postedit.core.projects.allocation import PlannedUnit
from postedit.core.projects.segments import Draft
from postedit.storage.database import Transaction
from postedit.storage.editor.logs import WORKED_ON
from postedit.storage.models.projects import DraftRow, SegmentRow
from postedit.storage.models.work import UnitRow
from postedit.storage.projects.assignments import HeldUnit
from postedit.storage.projects.change_plans import ChangePlan

_IS_UNTOUCHED = (UnitRow.status == "pending") & ~WORKED_ON & UnitRow.imported.is_(None)


def document_names(tx: Transaction, project_id: int) -> set[str]:
    return set(tx.scalars(select(SegmentRow.document).where(SegmentRow.project_id == project_id).distinct()))


def untouched(tx: Transaction, project_id: int) -> dict[int, set[str]]:
    """By number, the segments that someone has and nobody has opened, with the systems that they would open with."""
    query = select(UnitRow.segment_number, UnitRow.system, UnitRow.reassigned, _IS_UNTOUCHED)
    found: dict[int, set[str]] = {}
    opened = set()
    for number, system, reassigned, is_untouched in tx.execute(query.where(UnitRow.project_id == project_id)):
        if not is_untouched:
            opened.add(number)
        elif not reassigned:
            found.setdefault(number, set()).add(system)
    return {number: systems for number, systems in found.items() if number not in opened}


def redraft(
    plan: ChangePlan,
    drafts: Mapping[int, tuple[Draft, float | None]],
    systems: Mapping[int, str],
    place_of: Callable[[HeldUnit], PlannedUnit],
) -> dict[int, str]:
    """Plans the drafts with their match rates, and the system that each segment opens with. Gives those that change.

    The browser of someone who has begun holds their next units, and may be working on them offline. So their units
    are not changed, but withdrawn and given anew, as in a reassignment: late work is kept, with the draft that it saw.
    """
    begun = {person for person in plan.people if plan.has_begun(person)}
    seen = {(unit.segment_number, unit.system) for person in begun for unit in plan.held(person)}
    free = untouched(plan.tx, plan.project.id)
    done = {
        number: system
        for number, system in systems.items()
        if number in free and not (number in drafts and (number, system) in seen)
    }
    plan.rows[DraftRow] = [
        {"segment_number": number, "match_rate": rate}
        | {"system": draft.system, "text": draft.text, "origin": draft.origin}
        for number, (draft, rate) in drafts.items()
        if number in done
    ]
    for person in plan.people:
        offered = [unit for unit in plan.held(person) if not unit.reassigned]
        changed = [unit for unit in offered if unit.segment_number in done]
        if changed and person in begun:
            # All that follows moves too, so that the text stays in its order.
            rest = [
                unit
                for unit in offered
                if unit.position >= changed[0].position
                and unit.status in ("pending", "locked")
                and not unit.worked_on
            ]
            plan.mark_reassigned(person, [unit.id for unit in rest])
            places = (
                place_of(unit._replace(system=done.get(unit.segment_number, unit.system))) for unit in rest
            )
            plan.add_units(person, places, [unit.origin for unit in rest])
        elif changed:
            plan.set_systems(person, {unit.id: done[unit.segment_number] for unit in changed})
    return done
