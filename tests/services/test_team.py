from concurrent.futures import ThreadPoolExecutor

import pytest

from postedit.core.design import Design
from postedit.core.errors import ConflictError, NotFoundError
from postedit.services import access, dashboard, participants, project_changes, team, unit_measures
from tests.support.exported import measures
from tests.support.sittings import Work
from tests.support.workbench import ROWS, make_project

TWO_SYSTEMS = [
    {"segment_id": n, "system": system, "source": f"Source {n}", "mt": f"{system} {n}"}
    for n in range(4)
    for system in "AB"
]


def who_has_what(bench, grant):
    return [(row["translator"], row["segment_id"], row["status"]) for row in measures(bench, grant)]


def test_a_replacement_gets_the_unfinished_work_and_finished_work_keeps_its_author(bench):
    work = Work(bench)
    tab = work.sit()
    tab.send(tab.visit(1, ROWS[0]["mt"], "!"))
    team.replace_by(bench, work.grant, work.assignment.id, "Ben")
    assert who_has_what(bench, work.grant) == [
        ("Ana", "1", "confirmed"),
        ("Ben", "2", "pending"),
        ("Ben", "3", "pending"),
    ]
    board = dashboard.dashboard(bench, work.grant)
    assert (board.done.units_confirmed, board.done.units) == (1, 3)
    with pytest.raises(NotFoundError):
        work.sit()


def test_work_that_arrives_after_it_was_handed_on_is_kept(bench):
    work = Work(bench, ROWS, ("Ana", "Ben"), design=Design("split"))
    tab = work.sit()
    assert team.hand_on(bench, work.grant, work.assignment.id, team.translators(bench, work.grant)[1].id) == 1
    tab.send(tab.visit(1, ROWS[0]["mt"], "!"))
    assert {("Ana", "1", "confirmed"), ("Ben", "1", "pending")} <= set(who_has_what(bench, work.grant))
    unit_measures.bring_up_to_date(bench, work.grant.project.id)
    assert dashboard.dashboard(bench, work.grant).flag_counts["given-twice"] == 1


def test_segments_that_only_an_erased_translator_had_are_still_to_do_and_can_be_handed_on(bench):
    work = Work(bench, ROWS * 2, ("Ana", "Ben"), design=Design("split"))
    tab = work.sit()
    tab.send(tab.visit(1, ROWS[0]["mt"], "!"))
    participants.erase(bench, work.grant, work.assignment.id, "Ana")
    board = dashboard.dashboard(bench, work.grant)
    assert (board.done.units_confirmed, board.done.units) == (0, 6)

    ben, unassigned = team.translators(bench, work.grant)
    assert (unassigned.translator, unassigned.token, unassigned.vacant) == ("Unassigned 3", None, False)
    assert team.hand_on(bench, work.grant, unassigned.id, ben.id) == 3
    team.remove(bench, work.grant, unassigned.id)
    assert sorted(who_has_what(bench, work.grant)) == [("Ben", str(n), "pending") for n in range(1, 7)]


def test_nobody_is_handed_a_source_that_they_have(sqlite_bench):
    grant = make_project(sqlite_bench, translators=("Ana", "Ben"))
    ana, ben = team.translators(sqlite_bench, grant)
    with pytest.raises(ConflictError, match="no unfinished segment that Ben lacks"):
        team.hand_on(sqlite_bench, grant, ana.id, ben.id)


def test_a_translator_added_later_completes_the_latin_square(bench):
    grant = make_project(bench, TWO_SYSTEMS, design=Design("latin-square"))
    team.add(bench, grant, "Ben")
    seen = sorted((row["segment_id"], row["system"]) for row in measures(bench, grant))
    assert seen == [(str(n), system) for n in range(4) for system in "AB"]


def test_a_translator_added_to_a_split_gets_only_the_overlap(sqlite_bench):
    rows = [{"source": f"Source {n}", "mt": "x"} for n in range(10)]
    grant = make_project(sqlite_bench, rows, ("Ana", "Ben"), design=Design("overlap"))
    team.add(sqlite_bench, grant, "Cy")
    has = {
        name: {id for who, id, _ in who_has_what(sqlite_bench, grant) if who == name}
        for name in ("Ana", "Ben", "Cy")
    }
    assert has["Cy"] == has["Ana"] & has["Ben"]
    assert len(has["Cy"]) == 2


def test_removing_keeps_work_and_drops_someone_who_never_began(bench):
    work = Work(bench, ROWS, ("Ana", "Ben"))
    tab = work.sit()
    tab.send(tab.visit(1, ROWS[0]["mt"]))
    for person in team.translators(bench, work.grant):
        team.remove(bench, work.grant, person.id)
    assert [(one.translator, one.token) for one in team.translators(bench, work.grant)] == [("Ana", None)]


def test_participants_who_enrol_at_once_each_get_a_place_of_their_own(bench):
    token = make_project(bench, TWO_SYSTEMS, (), open_places=6).project.enrolment_token
    with ThreadPoolExecutor(6) as threads:
        places = list(threads.map(lambda _: team.enrol(bench, token), range(6)))
    assert sorted(place.number for place in places) == [1, 2, 3, 4, 5, 6]
    assert len({place.completion_code for place in places}) == 6
    with pytest.raises(ConflictError, match="all places"):
        team.enrol(bench, token)


def test_a_closed_project_enrols_nobody(sqlite_bench):
    grant = make_project(sqlite_bench, open_places=1)
    project_changes.change(sqlite_bench, grant, status="closed")
    with pytest.raises(NotFoundError):
        team.enrol(sqlite_bench, grant.project.enrolment_token)
    assert access.grant_by_name(sqlite_bench, "Test").project.closed_at
