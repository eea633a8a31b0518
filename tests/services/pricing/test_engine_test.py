import pytest

from postedit.core.projects.segments import File, Term
from postedit.formats.reading import read_terms
from postedit.services.accounts import access
from postedit.services.admin import participants
from postedit.storage.projects import staging
from postedit.storage.schema import all_tables
from tests.support.pricing import ENGINE, Agency, do, figures, page_of, rows, upload
from tests.support.public_data import public

SPEED = {"linguist": "Bruno Vidal", "rate": "0.10"}


def finished(count=10, **more):
    return [
        {"source": row["source"], "mt": row[f"MT {ENGINE}"], "post_edit": row["reference"], **more}
        for row in rows(count)
    ]


def test_the_three_steps_give_a_price_in_the_catalogue(agency_on_both):
    agency = agency_on_both
    test = agency.call("GET", agency.priced())
    assert figures(test["gate"]["figures"])["ter"] == pytest.approx(0.2)
    found = figures(test["verdict"]["price"]["figures"])
    assert (found["rating_coefficient"], found["speed"], found["speed_coefficient"]) == (63, 600, 59.5)
    assert found["coefficient"] == 62
    assert found["hter"] == pytest.approx(1 / 11)
    low, high = test["verdict"]["interval"]
    assert low < 62 < high
    (entry,) = agency.call("GET", "/catalogue")["items"]
    assert (entry["engine"]["name"], entry["price"]["coefficient"]) == (ENGINE, 62)
    assert entry["history"][0]["verdict"]["feedback"]["fluency"] == 4


def test_a_failed_gate_stops_the_test_until_it_is_overruled_with_a_reason(agency):
    test = agency.begin()
    task = {"data": {"linguist": "Ana", "rate": "40"}, "files": upload(rows(5))}
    assert "not been through" in agency.refusal(f"{test}/tasks/rating", 409, **task)
    agency.call("POST", f"{test}/gate", data={"threshold": "19.9"}, files=upload(rows(20)))
    assert "failed the automatic gate" in agency.refusal(f"{test}/tasks/rating", 409, **task)
    assert "reason" in agency.refusal(f"{test}/overrule", 422, json={"reason": " "})
    agency.call("POST", f"{test}/overrule", json={"reason": "The references are free."})
    agency.call("POST", f"{test}/tasks/rating", **task)
    assert "The references are free." in agency.page(page_of(test))


def test_the_gate_compares_with_the_other_engine_and_counts_missing_output_against_this_one(agency):
    pairs = [{**row, "MT Old": row[f"MT {ENGINE}"]} for row in rows(30)]
    for row in pairs[:10]:
        row[f"MT {ENGINE}"] = ""
    test = agency.begin()
    agency.call("POST", f"{test}/gate", files=upload(pairs))
    gate = agency.call("GET", test)["gate"]
    assert not gate["passed"]
    assert "engine in use" in gate["finding"]
    assert figures(gate["figures"])["ter"] == pytest.approx((100 + 20 * 2) / 300)


def test_the_same_linguist_cannot_do_both_tasks_or_a_repeat(agency):
    test = agency.past_gate()
    agency.rated(test, "Ana Ruíz")
    again = {"data": {"linguist": " ruiz, ANA", "rate": "0.1"}, "files": upload(rows(5))}
    assert "different linguist" in agency.refusal(f"{test}/tasks/speed", 409, **again)
    agency.timed(test)
    repeat = f"/engine-tests/{agency.call('POST', f'{test}/repeat', json={'keep': 'rating'})['id']}"
    assert "repeats" in agency.refusal(f"{repeat}/tasks/speed", 409, data=SPEED, files=upload(rows(5)))
    agency.timed(repeat, "Carla", minutes=12)
    assert agency.call("GET", repeat)["verdict"]["price"]["coefficient"] == 68  # (63 + 71.4) / 2


def test_names_that_differ_only_in_their_vowel_signs_are_two_linguists(agency):
    test = agency.past_gate()
    agency.task(test, "rating", "रानी")
    agency.task(test, "speed", "रीना")
    assert agency.call("GET", test)["speed"]["linguists"][0]["name"] == "रीना"


def test_an_unfinished_test_says_what_it_lacks(agency):
    test = agency.past_gate()
    assert "unfinished" in agency.refusal(f"{test}/agree", 409, json={"coefficient": 60})
    assert "not been set up" in agency.refusal(f"{test}/tasks/speed/result", 409)
    link = agency.task(test, "speed", "Bruno")
    do(agency.app, link, only=4)
    assert agency.state_time(link, 3).status_code == 200
    assert "40 of 100 words" in agency.refusal(f"{test}/tasks/speed/result", 409)
    do(agency.app, link)
    assert "not yet confirmed the whole task's time" in agency.refusal(f"{test}/tasks/speed/result", 422)
    assert agency.state_time(link, 0).status_code == 422


def test_text_without_words_is_refused(agency):
    files = upload([{"source": "…", "mt": "…"}, {"source": "—", "mt": "—"}])
    assert "no words" in agency.refusal(f"{agency.past_gate()}/tasks/speed", 422, data=SPEED, files=files)


def test_the_tasks_take_only_so_many_words_and_never_name_the_engine(agency):
    test = agency.past_gate()
    for step, linguist in (("rating", "Ana"), ("speed", "Bruno")):
        link = agency.task(test, step, linguist, count=40, words="95")
        assert agency.call("GET", test)[step]["linguists"][0]["words"] == 100
        seen = agency.page(link)
        do(agency.app, link, [3] * 10 if step == "rating" else None)
        seen += "".join(agency.page(f"{link}/{part}") for part in ("units", "done", "statement", "data"))
        assert ENGINE not in seen


def test_an_own_baseline_compares_time_in_segments_with_time_in_segments(agency):
    test = agency.past_gate()
    link = agency.task(test, "speed", "Bruno", count=30, words="100", own_baseline="true")
    do(agency.app, link, ms={"post-edit": 30_000, "translate": 40_000})
    agency.state_time(link, 500)
    agency.call("POST", f"{test}/tasks/speed/result")
    found = figures(agency.call("GET", test)["speed"]["figures"])
    assert (found["baseline"], found["speed"], found["speed_coefficient"]) == (900, 1200, 75)


def test_work_from_a_cat_tool_is_priced_by_its_reported_time_and_not_by_the_files_own(agency):
    test = agency.past_gate()
    agency.rated(test)
    path, files = f"{test}/finished-work", upload(finished(time_ms=1000))
    assert "whole task's time" in agency.refusal(path, 422, data=SPEED, files=files)
    part = upload([*finished(), {"source": "Left over", "mt": "Resto", "post_edit": ""}])
    assert "unfinished" in agency.refusal(path, 422, data={**SPEED, "minutes": "20"}, files=part)
    mixed = upload(finished(system="A") + finished(system="B"))
    assert "several systems" in agency.refusal(path, 422, data={**SPEED, "minutes": "20"}, files=mixed)
    assert "from scratch" in agency.refusal(path, 422, data={**SPEED, "own_baseline": "true"}, files=files)
    assert agency.call("GET", "/projects")["total"] == 1
    agency.call("POST", path, data={**SPEED, "minutes": "20", "accuracy": "2"}, files=files)
    verdict = agency.call("GET", test)["verdict"]
    assert (verdict["price"]["helps"], verdict["price"]["coefficient"]) == (False, 100)
    assert verdict["feedback"]["accuracy"] == 3
    assert "does not help" in agency.page(page_of(test))


def test_the_grid_changes_a_price_until_it_is_agreed(agency):
    test = agency.past_gate()
    agency.rated(test)
    agency.timed(test)
    agency.call("PUT", f"{test}/grid", json={"margin": "15"})
    assert "now gives 67" in agency.refusal(f"{test}/agree", 409, json={"coefficient": 62})
    agency.call("POST", f"{test}/agree", json={"coefficient": 67})
    agency.call("PUT", f"{test}/grid", 409, json={"margin": "0"})
    agency.call("DELETE", test, 409)
    assert "agreed" in agency.refusal(f"{test}/tasks/rating/result", 409)


def test_wrong_terms_export_as_a_glossary_that_a_project_reads(agency):
    test = agency.past_gate()
    agency.rated(test, wrong_terms="frame = marco = cuadro\nsaddle -> sillín\nspoke")
    exported = File("glossary.csv", agency.call("GET", f"{test}/glossary").content)
    assert read_terms(exported, "en", "es") == [
        Term("frame", "cuadro"),
        Term("frame", "marco", True, "The MT gave this."),
        Term("saddle", "sillín"),
    ]
    assert b"spoke" in exported.data


def test_another_manager_sees_the_figures_and_none_of_the_people_or_texts(agency):
    test = agency.past_gate()
    agency.rated(test, comments="A secret remark", wrong_terms="secret = secreto")
    other = Agency(agency.app, email="other@example.org")
    seen = other.page(page_of(test)) + other.page(f"/api{test}") + other.page(f"/api{test}/glossary")
    assert "63" in seen
    assert not any(word in seen for word in ("Ana", "secret", "/t/"))
    other.refusal(f"{test}/tasks/speed", 403, data=SPEED, files=upload(rows(5)))
    Agency(agency.app, "researcher").call("GET", "/catalogue", 403)


def test_erasing_a_linguist_or_their_project_leaves_no_name_and_the_same_price(agency_on_both):
    agency = agency_on_both
    test = agency.priced()
    before = agency.call("GET", test)
    bills = []
    for task in (before["rating"], before["speed"]):
        path = f"/projects/{task['project_id']}/statements/{task['linguists'][0]['assignment_id']}/settle"
        bills.append(agency.call("POST", path)["result"]["bill_id"])
    speed = access.grant(agency.app, access.OPERATOR, before["speed"]["project_id"])
    participants.erase(agency.app, speed, before["speed"]["linguists"][0]["assignment_id"], SPEED["linguist"])
    with agency.app.db.write() as tx:
        staging.hide(tx, before["rating"]["project_id"])
    assert staging.purge(agency.app.db, seconds=60)
    assert agency.call("GET", test)["verdict"] == before["verdict"]
    assert agency.call("GET", f"/bills/{bills[1]}")["reckoning"]["total"] == "10.00"
    assert "an erased translator, a deleted project" in agency.page(f"/engines/bills/{bills[0]}")
    with agency.app.db.read() as tx:
        stored = repr([tx.execute(table.select()).all() for table in all_tables().sorted_tables])
    assert ENGINE in stored
    assert "Ruiz" not in stored
    assert "Vidal" not in stored


def test_the_forms_take_a_cat_tools_work_change_the_grid_repeat_and_discard(agency):
    test = agency.past_gate()
    agency.rated(test)

    def post(path, files=None, **fields):
        response = agency.client.post(path, data={"csrf": agency.user.csrf, **fields}, files=files)
        assert response.status_code == 200, response.text
        return response

    reported = {"hours": "0,1", "minutes": "4", "fluency": "2", "wrong_terms": "frame = cuadro"}
    post(
        f"{page_of(test)}/tasks/speed",
        upload(finished()),
        done_elsewhere="true",
        currency="chf",
        **SPEED,
        **reported,
    )
    weights = {f"rated_{rating}": "70" for rating in (1, 2, 3, 4)}
    assert "Pay <strong>65 %" in post(f"{page_of(test)}/grid", margin="0", **weights).text
    assert b"frame,cuadro" in agency.client.get(f"{page_of(test)}/glossary").content
    repeat = post(f"{page_of(test)}/repeat", keep="speed")
    assert "Set up the rating" in repeat.text
    post(f"{repeat.url.path}/discard")
    assert "No engine has been tested yet" in post(f"{page_of(test)}/discard").text
    assert agency.call("GET", "/projects")["total"] == 2


def test_a_phrase_file_whose_mt_came_as_a_memory_gives_a_speed_against_its_own_scratch_work(agency):
    test = agency.past_gate(target_lang="cs")
    path, data = f"{test}/finished-work", {**SPEED, "own_baseline": "true"}
    files = {"files": ("work.mxliff", public("phrase/input-file-1-en-cs-T.mxliff").read_bytes())}
    assert "came from a memory" in agency.refusal(path, 422, data=data, files=files)
    agency.call("POST", path, data={**data, "mt_in_memory": "true"}, files=files)
    assert {"baseline", "speed", "hter"} < figures(agency.call("GET", test)["speed"]["figures"]).keys()
