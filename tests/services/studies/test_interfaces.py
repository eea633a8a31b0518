from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from postedit.core.assistant.requests import Request
from postedit.core.errors import ConflictError, ForbiddenError, InputError
from postedit.core.log.events import Event, Visit
from postedit.core.measure_options import MeasureOptions
from postedit.core.measures import measure_units
from postedit.core.measures.erasure import log_measures, with_log_measures
from postedit.core.measures.rating_rule import DEFAULT_RULE
from postedit.core.projects.design import Design
from postedit.core.projects.segments import File
from postedit.core.projects.task import Task
from postedit.core.projects.units import Unit
from postedit.formats import archive
from postedit.services.admin.server_log import JsonLines
from postedit.services.editor import links
from postedit.services.exports import downloads
from postedit.services.projects import design_files, project_changes, team
from postedit.services.results.measure_tables import fresh_measures
from postedit.services.studies.assistant import suggest
from postedit.services.studies.highlights import take_from_annotation
from tests.support.app import ROWS, anonymous_client, app_at
from tests.support.mt_stand_in import completion, stand_in
from tests.support.reviews import Person, add_review
from tests.support.sessions import Work, sit
from tests.support.studies import MARKED, add_language_model

AIDED = {"highlights": "given", "score": "given", "assistant": True}
ASK = Request("translation", "", "El gato", "")


@pytest.fixture
def app(tmp_path, database_url):
    with app_at(tmp_path / "home", database_url, secret_key="k" * 32) as opened:
        yield opened


@pytest.fixture
def model():
    with stand_in() as server:
        yield server


def rows_of(app, grant):
    table = fresh_measures(app, grant)
    return [dict(zip((column.name for column in table.columns), row, strict=True)) for row in table.rows]


def test_a_design_file_names_interfaces_and_writes_them_back():
    text = b'{"design": {"interfaces": {"plain": {}, "marked": {"highlights": "given"}}}}'
    setup = design_files.read(File("design.json", text))
    assert setup.design.interfaces == {"plain": {}, "marked": {"highlights": "given"}}
    assert design_files.read(File("again.json", design_files.write(setup))) == setup


def test_nothing_of_one_condition_reaches_a_translator_in_another(sqlite_app, model):
    app = sqlite_app
    add_language_model(app, model)
    interfaces = {"control-group": {}, "treated-group": AIDED | {"instructions": "Trust the colours."}}
    design = Design("by-translator", conditions={"Ana": "control-group"}, interfaces=interfaces)
    work = Work(app, MARKED, ("Ana", "Ben"), design=design, task=Task(production_aids=True))
    client, seen = anonymous_client(app), {}
    for person in reversed(team.translators(app, work.grant)):
        tab = sit(app, person.token)
        tab.send(tab.visit(1, tab.session.units[0].text, f" by-{person.translator}", rating="3"))
        fresh_measures(app, work.grant)
        paths = ("", "/done", "/data", "/units", "/glossary", "/concordance?phrase=gato", "/units/2/matches")
        pages = [client.get(f"/t/{person.token}{path}").raise_for_status().text for path in paths]
        pages.append(
            client.post(f"/t/{person.token}/lease", json={"take_over": True}).raise_for_status().text
        )
        seen[person.translator] = "\n".join(pages).lower()
    of_ben = (
        "highlight",
        "minor",
        "0.711",
        "assistant",
        "suggestion",
        "tiny-7",
        "trust the colours",
        "by-ben",
    )
    assert [word for word in of_ben if word not in seen["Ben"]] == []
    assert [word for word in (*of_ben, "inside") if word in seen["Ana"]] == []
    assert "-group" not in seen["Ana"] + seen["Ben"]
    with pytest.raises(ForbiddenError):
        suggest(app, work.token, 2, ASK)
    assert model.requests == []


def test_each_segment_has_its_own_interface_which_a_replacement_and_the_archive_keep(app, model):
    add_language_model(app, model)
    work = Work(
        app, MARKED, ("Ana", "Ben"), design=Design("latin-square", interfaces={"plain": {}, "aided": AIDED})
    )
    planned = [unit.interface for unit in work.units()]
    views = work.sit().session.units
    assert [bool(view.interface.highlights) for view in views] == [name == "aided" for name in planned]
    assert [view.interface.assistant for view in views] == [name == "aided" for name in planned]
    with pytest.raises(ForbiddenError):
        suggest(app, work.token, planned.index("plain") + 1, ASK)
    team.replace_by(app, work.grant, work.assignment.id, "Cy")
    assert [row["interface"] for row in rows_of(app, work.grant) if row["translator"] == "Cy"] == planned
    kept = archive.read(File("a.zip", b"".join(downloads.export(app, work.grant, "archive").chunks)))
    assert kept.project.setup.design.interfaces["aided"] == AIDED


def test_a_setting_of_the_page_is_enforced_for_each_group(sqlite_app):
    design = Design("by-translator", interfaces={"once": {"allow_revisit": False}, "free": {}})
    work, texts = Work(sqlite_app, MARKED, ("Ana", "Ben"), design=design), []
    for person in team.translators(sqlite_app, work.grant):
        tab = sit(sqlite_app, person.token)
        tab.send(tab.visit(1, "a", "b"))
        tab.send(tab.visit(1, "ab", "c"))
        texts.append(
            (
                tab.session.rules.allow_revisit,
                sit(sqlite_app, person.token, take_over=True).session.units[0].text,
            )
        )
    assert texts == [(False, "ab"), (True, "abc")]


@pytest.mark.parametrize(
    "settings",
    [{"highlights": "predicted"}, {"highlights": "given"}, {"score": "given"}, {"assistant": True}],
)
def test_nobody_starts_in_a_condition_that_would_show_nothing(sqlite_app, settings):
    work = Work(sqlite_app, design=Design(interfaces={"plain": {}, "other": settings}))
    with pytest.raises(ConflictError, match="not ready"):
        work.sit()


def test_consent_names_the_assistant_and_the_cap_holds_for_simultaneous_requests(app, model):
    add_language_model(app, model)
    work = Work(app, MARKED, task=Task(assistant=True, assistant_cap=3))
    assert "`tiny-7` of the service `House model` at `127.0.0.1`" in links.welcome(app, work.token).link.terms
    work.sit()
    model.script += [completion("Otra.")] * 3

    def ask(_):
        try:
            return suggest(app, work.token, 1, ASK)[0]
        except ConflictError as error:
            return str(error)

    with ThreadPoolExecutor(5) as threads:
        answers = sorted(threads.map(ask, range(5)))
    assert answers == ["Otra."] * 3 + ["this project has used all of its requests to the assistant"] * 2
    assert len(model.requests) == 3
    assert "Ana" not in str(model.requests)


def test_a_translator_is_not_told_what_a_failing_service_said(sqlite_app, model):
    add_language_model(sqlite_app, model)
    work = Work(sqlite_app, MARKED, task=Task(assistant=True))
    work.sit()
    model.script.append((404, {"error": "account 77 has no such model"}))
    answer = anonymous_client(sqlite_app).post(
        f"/t/{work.token}/units/1/suggestions", json={"kind": "translation"}
    )
    assert answer.json() == {"refusal": "The assistant gave no answer; try again, or go on without it."}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {"error": "secret text"}), "its service answered 404"),
        ((400, {"error": "secret text"}), "its service refused the request"),
        ((200, {"secret": "text"}), "its service did not answer with a translation"),
    ],
)
def test_the_log_says_why_the_assistant_failed_and_quotes_nothing(sqlite_app, model, caplog, answer, cause):
    add_language_model(sqlite_app, model)
    work = Work(sqlite_app, MARKED, task=Task(assistant=True))
    work.sit()
    model.script.append(answer)
    with pytest.raises(ConflictError):
        suggest(sqlite_app, work.token, 1, ASK)
    line = JsonLines().format(caplog.records[-1])
    assert (cause in line, "secret" in line) == (True, False)


def test_an_earlier_annotation_of_the_same_mt_gives_the_highlights(sqlite_app):
    app = sqlite_app
    earlier, later = Work(app), Work(app, ROWS[::-1], task=Task(highlights="given"))
    Person(app, earlier.grant, "Ana").confirm_all(rating=3)
    with pytest.raises(ConflictError, match="no finished annotation"):
        take_from_annotation(app, later.grant, earlier.grant.project.id)
    rita = Person(app, add_review(app, earlier.grant, protocol="mqm", texts="both"), "Rita")
    for unit in rita.to_do():
        rita.confirm(unit.position, marks=[("azul", "Other", "critical")] if "azul" in unit.text else [])
    assert take_from_annotation(app, later.grant, earlier.grant.project.id) == 3
    tab = later.sit()
    shown = [
        [(unit.mt[a:b], severity) for a, b, severity in unit.interface.highlights]
        for unit in tab.session.units
    ]
    assert shown == [[], [], [("azul", "major")]]
    tab.send(tab.visit(1, "a"))
    with pytest.raises(ConflictError, match="already started to work"):
        take_from_annotation(app, later.grant, earlier.grant.project.id)


def test_a_setting_that_an_interface_cannot_live_with_is_refused_later_too(sqlite_app):
    work = Work(
        sqlite_app, MARKED, design=Design(interfaces={"plain": {}, "marked": {"highlights": "given"}})
    )
    with pytest.raises(InputError, match="all drafts"):
        project_changes.change(sqlite_app, work.grant, task=Task(offer_all_drafts=True))


def test_what_was_shown_is_still_measured_once_the_log_is_erased():
    steps = [
        ("open", "", "a b c"),
        ("highlights", "shown", "2-3:major"),
        ("suggestion", "available"),
        ("close", "confirm", "a b c"),
    ]
    unit = Unit(
        mt="a b c", post_edit="a x c", visits=[Visit([Event(n, n, *step) for n, step in enumerate(steps)])]
    )
    (erased,) = measure_units([replace(unit, visits=())], MeasureOptions())
    values = with_log_measures(erased, log_measures(unit, MeasureOptions()), DEFAULT_RULE).values
    assert [values[name] for name in ("highlights_shown", "edit_rate_inside", "assistant_requests")] == [
        1,
        1,
        0,
    ]
