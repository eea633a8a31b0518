"""Results segment by segment."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request
from starlette.responses import Response

from postedit.core.flags import TITLES
from postedit.core.measures import FAMILIES
from postedit.services import review, team, unit_list
from postedit.services.review import Outcome
from postedit.services.unit_list import UnitFilter
from postedit.web.dependencies import Bench, Field, Id, Manageable, Paged, Readable
from postedit.web.templating import page, redirect

router = APIRouter(prefix="/projects/{project_id}/units")


@router.get("")
def units_page(
    request: Request,
    bench: Bench,
    grant: Readable,
    paging: Paged,
    translator: Annotated[int, Query(ge=0, le=2**53)] = 0,
    system: str = "",
    status: str = "",
    flag: str = "",
    search: str = "",
) -> Response:
    wanted = UnitFilter(translator or None, system, status, flag, search)
    shared = {"grant": grant, "units": unit_list.find(bench, grant, wanted, paging), "flag_titles": TITLES}
    if "hx-request" in request.headers:
        return page(request, "project/unit_rows.html", **shared)
    people = {one.id: grant.name_of(one) for one in team.translators(bench, grant)}
    return page(
        request,
        "project/units.html",
        wanted=wanted,
        people=people,
        systems=unit_list.systems(bench, grant),
        **shared,
    )


@router.get("/{unit_id}")
def unit_page(request: Request, bench: Bench, grant: Readable, unit_id: Id) -> Response:
    unit, visits = unit_list.one(bench, grant, unit_id)
    return page(
        request,
        "project/unit.html",
        grant=grant,
        unit=unit,
        visits=visits,
        families=FAMILIES[1:],
        flag_titles=TITLES,
    )


@router.post("/{unit_id}/exclude")
def exclude(request: Request, bench: Bench, grant: Manageable, unit_id: Id, reason: Field = "") -> Response:
    review.exclude_unit(bench, grant, unit_id, reason)
    return redirect(request, f"/projects/{grant.project.id}/units/{unit_id}")


@router.post("/{unit_id}/outcome")
def set_outcome(
    request: Request, bench: Bench, grant: Manageable, unit_id: Id, outcome: Annotated[Outcome, Form()] = ""
) -> Response:
    review.set_outcome(bench, grant, unit_id, outcome)
    return redirect(request, f"/projects/{grant.project.id}/units/{unit_id}")
