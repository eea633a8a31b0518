import io
from decimal import Decimal

import openpyxl
import pytest

from postedit.core.design import Design
from postedit.core.engine_tests import ChosenEngine
from postedit.core.errors import ConflictError
from postedit.core.options import MeasureOptions
from postedit.core.prices import Terms
from postedit.core.segments import File
from postedit.services import creation, project_changes, team, unit_measures
from tests.support.pricing import ENGINE, Agency, do, figures, rows, upload
from tests.support.sittings import sit
from tests.support.workbench import csv_file, make_project

TERMS = {"word_rate": "0.12", "coefficient": "60"}


class Job:
    """A project of production work."""

    def __init__(self, agency, count=10, translators=("Carla",), name="Job", **more):
        self.agency, self.bench = agency, agency.bench
        self.grant = make_project(
            self.bench, rows(count), translators, name=name, actor=agency.user.actor, **more
        )
        self.path = f"/projects/{self.grant.project.id}"
        self.people = team.translators(self.bench, self.grant)
        self.link = f"/t/{self.people[0].token}"

    def offer(self, terms=TERMS, to=None):
        self.agency.call("POST", f"{self.path}/offers", json={"terms": terms, "assignment_id": to})

    def do(self, **how):
        do(self.bench, self.link, **how)
        unit_measures.bring_up_to_date(self.bench, self.grant.project.id)

    def statement(self, who=0):
        return self.agency.call("GET", f"{self.path}/statements/{self.people[who].id}")

    def figures(self):
        return figures(self.statement()["reckoning"]["figures"])


def test_a_translator_sees_the_rate_and_a_sample_and_may_decline_before_agreeing(agency):
    job = Job(agency)
    assert "Decline" not in agency.page(job.link)
    job.offer()
    welcome = agency.page(job.link)
    assert "0.072\u00a0EUR a word" in welcome
    assert rows(2)[1]["source"] in welcome
    assert "You have declined" in agency.client.post(f"{job.link}/decline").text
    assert job.statement()["standing"] == "declined"
    job.do()
    assert job.statement()["standing"] == "agreed"
    assert "0.072\u00a0EUR a word" in team.translators(job.bench, job.grant)[0].consent_text
    assert agency.client.post(f"{job.link}/decline").status_code == 409


def test_an_agreed_rate_changes_only_when_its_translator_agrees_again(agency):
    job = Job(agency, translators=("Carla", "Dani"))
    job.offer()
    job.do(only=5)
    job.offer({**TERMS, "coefficient": "40"})
    assert [job.statement(who)["terms"]["coefficient"] for who in (0, 1)] == ["60", "40"]
    job.offer({**TERMS, "coefficient": "80"}, to=job.people[0].id)
    assert (job.statement()["standing"], job.figures()["total"]) == ("new rate offered", 3.60)
    job.do()
    assert (job.statement()["standing"], job.figures()["total"]) == ("agreed", 9.60)


def test_a_statement_sets_hourly_pay_against_working_without_mt(agency):
    job = Job(agency)
    job.offer()
    job.do(ms=36_000)
    assert job.figures()["hourly_pay"] == 72
    assert "leaves work out" in job.statement()["reckoning"]["remarks"][0]
    assert agency.state_time(job.link, 2).status_code == 422
    agency.state_time(job.link, 12)
    found = job.figures()
    assert (found["total"], found["hourly_pay"], found["hourly_pay_without_mt"]) == (7.20, 36, 42.84)
    assert "16\u202f% less" in agency.page(f"{job.link}/statement")
    book = openpyxl.load_workbook(io.BytesIO(agency.client.get(f"{job.link}/statement/excel").content))
    assert ("Total", 100, 7.2) in [row[:3] for row in book["Summary"].values]
    assert sum(row[1] for row in book["Segments"].values if isinstance(row[0], int)) == 100
    assert ENGINE not in repr([list(sheet.values) for sheet in book])


def test_time_in_a_segment_that_was_left_unconfirmed_is_paid_by_the_hour(agency):
    job = Job(agency)
    job.offer({"method": "hourly", "hourly_rate": "3600"})
    job.do(ms=5000, only=2)
    tab = sit(job.bench, job.people[0].token, take_over=True)
    # A tab's events are 100 ms apart: 0.5 s on changing a confirmed unit, and 0.3 s on a new one.
    tab.send(tab.visit(1, "x", "ab", close="leave"), tab.visit(3, "y", "c", close="leave"))
    unit_measures.bring_up_to_date(job.bench, job.grant.project.id)
    assert job.figures()["total"] == 10.8


def test_a_settled_statement_stays_whatever_is_recomputed(agency):
    job = Job(agency)
    job.offer({"method": "hourly", "hourly_rate": "30"})
    settle = f"{job.path}/statements/{job.people[0].id}/settle"
    assert "nothing to settle" in agency.refusal(settle, 422)
    job.do(ms=240_000)
    bill = agency.call("POST", settle)["result"]["bill_id"]
    assert agency.call("POST", settle)["result"]["bill_id"] == bill
    assert "Changed since settling" not in agency.page(f"{job.path}/pay")
    project_changes.change(job.bench, job.grant, options=MeasureOptions(idle_minutes=1))
    unit_measures.bring_up_to_date(job.bench, job.grant.project.id)
    assert job.figures()["total"] == 20
    assert "Changed since settling: now 5.00" in agency.page(f"{job.path}/pay")
    assert "now comes to 5.00" in agency.page(f"{job.path}/pay/{job.people[0].id}")
    Agency(agency.bench, email="other@example.org").call("GET", f"/bills/{bill}", 404)


@pytest.mark.parametrize(("mode", "total"), [("post-edit", 1.2), ("translate", 4)])
def test_a_memory_match_lowers_the_pay_only_of_someone_who_was_given_it(agency, mode, total):
    xliff = b"""<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
    <file original="a" datatype="plaintext" source-language="en" target-language="es"><body>
    <trans-unit id="1"><source>Close the red valve</source>
    <alt-trans match-quality="100"><target>Cierre la llave roja</target></alt-trans></trans-unit>
    </body></file></xliff>"""
    job = Job(agency, files=[File("a.xlf", xliff)], design=Design(mode=mode))
    job.offer({"word_rate": "1"})
    job.do()
    assert job.figures()["total"] == total


def test_a_settled_statement_shows_the_terms_that_it_was_settled_on(agency):
    job = Job(agency)
    job.offer()
    job.do(only=5)
    agency.call("POST", f"{job.path}/statements/{job.people[0].id}/settle")
    job.offer({**TERMS, "coefficient": "80"}, to=job.people[0].id)
    job.do()
    page = agency.page(f"{job.link}/statement")
    assert "0.072\u00a0EUR a word" in page
    assert "0.096\u00a0EUR a word" not in page


def test_a_new_project_starts_from_a_tested_engine_or_is_not_made_at_all(agency):
    chosen = ChosenEngine(agency.call("GET", agency.priced())["id"], rate=Terms(word_rate=Decimal("0.2")))

    def create(target):
        new = creation.NewProject("Priced", "en", target, ("Carla",), engine=chosen)
        documents = creation.read([csv_file(rows(3))], new)
        return creation.create(agency.bench, agency.user.actor, new, documents).project_id

    with pytest.raises(ConflictError, match="other languages"):
        create("fr")
    pay = agency.call("GET", f"/projects/{create('es')}/pay")
    assert (pay["price"]["test_id"], pay["terms"]["coefficient"]) == (chosen.test_id, "62")


def test_a_quote_takes_the_engines_coefficient_and_speed_and_is_kept_once_agreed(agency):
    test_id = agency.call("GET", agency.priced())["id"]
    files = upload([{"source": row["source"]} for row in rows(60)])
    made = agency.call(
        "POST", "/quotes", data={"terms": '{"word_rate": 0.1}', "test_id": test_id}, files=files
    )
    path = f"/bills/{made['result']['bill_id']}"
    found = figures(agency.call("GET", path)["reckoning"]["figures"])
    assert (found["total"], found["hours"], found["hourly_pay"], found["hourly_pay_without_mt"]) == (
        37.2,
        1,
        37.2,
        35.7,
    )
    assert "Quote for text.csv" in agency.page("/engines/bills")
    assert (
        openpyxl.load_workbook(io.BytesIO(agency.call("GET", f"{path}/excel").content))["Segments"].max_row
        == 65
    )
    Agency(agency.bench, email="other@example.org").call("GET", path, 404)
    agency.call("POST", f"{path}/agree")
    agency.call("DELETE", path, 409)
    assert "wordrate" in agency.refusal(
        "/quotes", 422, data={"terms": '{"word_rate": 1, "wordrate": 1}'}, files=files
    )


def test_a_new_project_is_offered_the_best_engine_for_its_languages(agency):
    agency.priced(minutes=14, name="Slow")
    agency.priced()
    agency.priced(minutes=8, name="Other", target_lang="pt-BR")

    def best(target):
        found = agency.call("GET", f"/best-engines?source_lang=English&target_lang={target}")
        return [(one["engine"]["name"], one["coefficient"]) for one in found]

    assert best("es-MX") == [(ENGINE, 62), ("Slow", 74)]
    assert (best("pt"), best("pt-PT")) == ([("Other", 56)], [])
    assert "62 %" in agency.page("/engines/best?source_language=en&target_language=Spanish")


@pytest.mark.parametrize(("ms", "state"), [(50_000, "steady"), (70_000, "slower")])
def test_production_work_keeps_checking_the_price(agency_on_both, ms, state):
    # The price assumes 357 / 0.62 = 576 words an hour, and the test spent 80 % of its time in segments.
    agency = agency_on_both
    test_id = agency.call("GET", agency.priced())["id"]
    job = Job(agency, 100)
    job.do(ms=ms)
    assert agency.call("GET", "/catalogue/1")["drift"]["state"] == "unknown"
    agency.call("PUT", f"{job.path}/tested-engine", json={"test_id": test_id})
    drift = agency.call("GET", "/catalogue/1")["drift"]
    assert drift["state"] == state
    assert figures(drift["figures"])["measured_speed"] == pytest.approx(10 / (ms / 0.8) * 3_600_000)
    assert drift["finding"] in agency.page(f"{job.path}/pay")


@pytest.mark.parametrize("typed", ["", "NaN", "1e999999999", "1e-999999999", "-1", "9" * 5000, "1,200", "\0"])
def test_numbers_that_make_no_sense_get_a_message(agency, typed):
    job = Job(agency)
    form = {"csrf": agency.user.csrf, "method": "coefficient", "currency": "eur", "word_rate": typed}
    assert agency.client.post(f"{job.path}/pay", data=form).status_code == 422
    assert agency.state_time(job.link, typed).status_code == 422
    agency.refusal("/price", 422, json={"rating_coefficient": 60, "words": 100, "minutes": typed})


def test_someone_paid_by_the_hour_is_asked_for_their_time_when_they_finish(agency):
    job = Job(agency)
    job.offer({"method": "hourly", "hourly_rate": "30"})
    job.do(ms=36_000)
    assert "You are paid for this time." in agency.page(f"{job.link}/done")
