import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from postedit.core.clock import now
from postedit.core.crowds import attention
from postedit.core.errors import ConflictError, InputError
from postedit.core.projects.design import Design
from postedit.core.projects.task import Task
from postedit.services.admin import participants
from postedit.services.editor.own_work import closing_summary
from postedit.services.exports import downloads
from postedit.services.projects import project_changes, team
from postedit.services.results.measure_tables import fresh_measures
from postedit.services.studies import crowds, overview
from postedit.storage.studies.crowds import abandoned
from tests.support.app import User, anonymous_client, make_project, submit
from tests.support.exported import csv_rows
from tests.support.sessions import sit

ROWS = [{"source": f"Source {n}.", "mt": f"Draft {n}.", "Attention check": ""} for n in range(4)] + [
    {"source": "Add the word yes.", "mt": "Añade:", "Attention check": "contains: YES\nrating: 1|2"}
]
TASK = Task(
    participant_parameter="PROLIFIC_PID",
    completion_address="https://platform.example/done?cc={code}&who={id}",
    release_minutes=30,
)


def study(app, places=2, distribution="latin-square"):
    design = Design(distribution, interfaces={"a": {}, "b": {"spellcheck": False}})
    return make_project(app, ROWS, (), design=design, task=TASK, open_places=places)


def enrol(app, grant, participant):
    return team.enrol(app, grant.project.enrolment_token, {"PROLIFIC_PID": participant})


def work(app, place, attentive=True, most=None):
    tab = sit(app, place.token, take_over=True)
    for unit in [unit for unit in tab.session.units if unit.status == "pending"][:most]:
        tab.send(tab.visit(unit.position, unit.text, " yes" if attentive else " no", rating="2"))
    return tab.session.units


def sweep_after(app, monkeypatch, minutes):
    monkeypatch.setattr(crowds, "now", lambda: now() + timedelta(minutes=minutes))
    crowds.sweep(app)


def test_each_id_gets_one_place_from_any_browser(sqlite_app):
    grant = study(sqlite_app)
    path = f"/join/{grant.project.enrolment_token}"
    first, second = anonymous_client(sqlite_app), anonymous_client(sqlite_app)
    assert f'action="{path}?PROLIFIC_PID=5f1a"' in first.get(f"{path}?PROLIFIC_PID=5f1a").text
    own = submit(first, f"{path}?PROLIFIC_PID=5f1a&STUDY_ID=9").url.path
    assert own in second.get(f"{path}?prolific_pid=5F1A").text
    assert submit(first, f"{path}?PROLIFIC_PID=77bb").url.path not in (own, path)
    for query in ("", "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}"):
        assert "Your participant id is missing" in second.get(path + query).text
    assert [one.participant_id for one in team.translators(sqlite_app, grant)] == ["5f1a", "77bb"]


def test_an_id_that_comes_several_times_at_once_takes_one_place(app):
    grant = study(app, 4)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: enrol(app, grant, "same").id, range(4)))) == 1


@pytest.mark.parametrize("distribution", ["latin-square", "split", "by-translator"])
def test_checks_are_mixed_in_unmarked_and_decide_the_code(sqlite_app, distribution):
    app, grant = sqlite_app, study(sqlite_app, 2, distribution)
    good, bad = enrol(app, grant, "good+1"), enrol(app, grant, "bad")
    work(app, good, most=1)
    assert closing_summary(app, good.token).completion_link == ""
    units = work(app, good)
    work(app, bad, attentive=False)
    assert [unit.source for unit in units].index("Add the word yes.") > 0
    assert not any(unit.practice for unit in units)
    link = f"https://platform.example/done?cc={good.completion_code}&who=good%2B1"
    assert closing_summary(app, good.token).completion_link == link
    refused = anonymous_client(app).get(f"/t/{bad.token}/done").text
    assert "paying attention" in refused
    assert not re.search(f"{bad.completion_code}|platform.example", refused)
    assert "Add the word yes." not in {cell for row in fresh_measures(app, grant).rows for cell in row}
    manager = User(app).client()
    for tab in ("study", "translators"):
        page = manager.get(f"/projects/{grant.project.id}/{tab}").text
        assert (good.completion_code in page, bad.completion_code in page) == (True, False)


def test_whoever_is_told_that_they_failed_the_checks_cannot_go_back_and_pass_them(sqlite_app):
    app, grant = sqlite_app, study(sqlite_app)
    careless, careful = enrol(app, grant, "careless"), enrol(app, grant, "careful")
    work(app, careless, attentive=False)
    work(app, careful)
    with pytest.raises(ConflictError, match="no longer be changed"):
        sit(app, careless.token, take_over=True)
    assert sit(app, careful.token, take_over=True)
    pages = [anonymous_client(app).get(f"/t/{one.token}/done").text for one in (careless, careful)]
    assert ["Back to the editor" in page for page in pages] == [False, True]
    assert "no completion code" in anonymous_client(app).get(f"/t/{careless.token}").text
    project_changes.change(app, grant, task=replace(TASK, failed_checks_allowed=1))
    assert closing_summary(app, careless.token).completion_code
    assert sit(app, careless.token, take_over=True)


def test_participants_are_told_the_time_limit_and_one_who_left_is_not_shown_as_finished(
    sqlite_app, monkeypatch
):
    app, grant = sqlite_app, study(sqlite_app)
    leaver = enrol(app, grant, "leaver")
    assert "do nothing for 30 minutes" in anonymous_client(app).get(f"/t/{leaver.token}").text
    work(app, leaver, most=1)
    sweep_after(app, monkeypatch, 31)
    manager = User(app).client()
    for tab in ("", "/translators"):
        page = manager.get(f"/projects/{grant.project.id}{tab}").text
        assert (">Replaced<" in page, ">Finished<" in page) == (True, False)


def test_a_study_is_copied_for_another_crowd(sqlite_app):
    settings = f"/projects/{study(sqlite_app).project.id}/settings"
    manager = User(sqlite_app).client()
    copied = submit(manager, f"{settings}/copy", settings, name="Again", open_places="3").text
    assert (copied.count(">Open place<"), "/join/" in copied) == (3, True)
    assert submit(manager, f"{settings}/copy", settings, name="For nobody").status_code == 422


def test_ids_and_codes_are_exported_pseudonymised_and_erased(sqlite_app):
    app, grant = sqlite_app, study(sqlite_app)
    place = enrol(app, grant, "secret-id")
    work(app, place)

    def exported(own):
        return csv_rows(b"".join(downloads.export(app, own, "questionnaires").chunks))

    names = ("participant_id", "completion_code", "code_given", "checks_passed")
    assert [exported(grant)[0][name].lower() for name in names] == [
        "secret-id",
        place.completion_code.lower(),
        "true",
        "1",
    ]
    assert [exported(replace(grant, pseudonymous=True))[0][name] for name in names[:2]] == ["", ""]
    assert b"secret-id" in b"".join(participants.export(app, grant, place.id).chunks)
    participants.erase(app, grant, place.id, place.translator)
    assert not any(
        b"secret-id" in file.read_bytes() for file in app.settings.home.rglob("*") if file.is_file()
    )


def test_an_abandoned_place_is_offered_again_whole_and_only_after_its_time(app, monkeypatch):
    grant = study(app)
    done, leaver = enrol(app, grant, "done"), enrol(app, grant, "leaver")
    work(app, done)
    shown = [(unit.source, unit.interface) for unit in work(app, leaver, most=2)]
    sweep_after(app, monkeypatch, 29)
    with pytest.raises(ConflictError, match="all places"):
        enrol(app, grant, "next")
    sweep_after(app, monkeypatch, 31)
    with pytest.raises(ConflictError, match="only one"):
        enrol(app, grant, "leaver")
    assert [(unit.source, unit.interface) for unit in work(app, enrol(app, grant, "next"))] == shown
    assert [one.excluded_because for one in team.translators(app, grant)] == ["", crowds.ABANDONED, ""]
    assert closing_summary(app, done.token).completion_code


def test_only_input_keeps_a_place_and_only_the_place_of_whoever_gave_it(app):
    grant = study(app, 3)
    typing, idle, _ = (enrol(app, grant, name) for name in ("typing", "idle", "absent"))
    for place, late in ((typing, ("key", "a")), (idle, ("focus", "out"))):
        tab = sit(app, place.token)
        visit = tab.visit(1, "x", close=None)
        visit.events.append((1, 20 * 60_000, *late, "", "", None, None))
        tab.send(visit)
    with app.db.read() as tx:
        found = [
            [
                one.participant_id
                for one in abandoned(tx, grant.project.id, now() + timedelta(minutes=minutes))
            ]
            for minutes in (-1, 10, 30)
        ]
    assert found == [[], ["idle", "absent"], ["typing", "idle", "absent"]]


@pytest.mark.parametrize("seed", range(3))
def test_the_design_stays_balanced_whoever_leaves_or_is_replaced(sqlite_app, monkeypatch, seed):
    app, grant, lots = sqlite_app, study(sqlite_app, 4), random.Random(seed)
    for number in range(14):
        holders = [one for one in team.translators(app, grant) if one.token]
        if len(holders) < 4:
            place = enrol(app, grant, f"p{number}")
            if most := lots.choice([0, 2, 9]):
                work(app, place, most=most)
        elif lots.random() < 0.5:
            crowds.reopen(app, grant, lots.choice(holders).id)
        else:
            sweep_after(app, monkeypatch, 31)
        assert Counter(one.segments for one in overview.overview(app, grant).conditions) == {8: 2}
        assert sum(bool(one.token or one.vacant) for one in team.translators(app, grant)) == 4


@pytest.mark.parametrize(
    ("rule", "text", "passed"),
    [
        ("unchanged", "el  Gato", True),
        ("Edited", "El gato", False),
        ("lacks: gato", "El perro", True),
        ("equals = El perro", "El perro.", False),
        ("rating: 3 | 4\nunchanged", "El gato", True),
        ("effort: 1", "El gato", False),
    ],
)
def test_the_rules_of_a_check(rule, text, passed):
    assert attention.passes(rule, "El gato", text, {"rating": "4"}) == passed


@pytest.mark.parametrize(("rule", "cause"), [("yes", "cannot be read"), ("ratting: 1", "not asked")])
def test_a_check_that_nobody_could_pass_is_refused(sqlite_app, rule, cause):
    with pytest.raises(InputError, match=f"segment 5.*{cause}"):
        make_project(sqlite_app, [*ROWS[:4], ROWS[4] | {"Attention check": rule}])


def test_a_completion_address_must_be_a_web_address():
    with pytest.raises(InputError, match="https://"):
        Task(completion_address="javascript:alert(1)")
