from playwright.sync_api import expect
from sqlalchemy import select

from postedit.core.log.timing import visit_timing
from postedit.core.projects.design import Design
from postedit.core.projects.segments import File
from postedit.services.editor import saved_work
from postedit.services.projects import team
from postedit.storage.models.log import Lease
from tests.support.app import ROWS
from tests.support.browser import ARGUMENTS, Editor, chromium_path
from tests.support.waiting import eventually

MT = [row["mt"] for row in ROWS]


def is_released(work):
    with work.app.db.read() as tx:
        return tx.scalar(select(Lease.released).where(Lease.assignment_id == work.assignment.id))


def test_a_reload_in_mid_segment_goes_on_with_the_text_and_asks_nothing(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    assert editor.page.evaluate("[isSecureContext, navigator.locks]") == [False, None]
    editor.append(" uno")
    editor.page.reload()
    editor.expect_open(1)
    assert editor.text == f"{MT[0]} uno"
    editor.append(" dos")
    editor.confirm(3)
    editor.wait_until_saved()

    assert (work.unit(1).post_edit, work.keys(1), work.faults()) == (f"{MT[0]} uno dos", " uno dos", [])
    assert [event.name for event in work.events(1, "open")] == ["", "resume"]
    assert work.unit(1).visits[0].events[-1][2:4] == ("visibility", "hidden")


def test_a_reload_between_confirm_and_rating_goes_on_at_the_rating(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    editor.append("!")
    editor.confirm()
    editor.page.reload()
    editor.expect_open(1, "asking")
    editor.answer(2)
    editor.expect_open(2)
    editor.wait_until_saved()

    assert (work.unit(1).post_edit, work.unit(1).answers) == (f"{MT[0]}!", {"rating": "2"})
    assert [event.name for event in work.events(1, "open")] == ["", "questions"]


def test_a_closed_tab_has_sent_its_last_keys_and_another_computer_goes_on_unasked(lab, new_editor):
    work = lab.work()
    first = new_editor().start(work.link)
    first.confirm(4)
    first.append(" ya")
    first.page.close(run_before_unload=True)
    eventually(lambda: is_released(work))

    assert new_editor().start(work.link, 2).text == f"{MT[1]} ya"


def test_a_tab_closed_while_offline_leaves_its_work_for_the_next(lab, new_editor):
    work = lab.work()
    first = new_editor().start(work.link)
    first.page.context.set_offline(True)
    first.append(" sin red")
    second = new_editor(beside=first)
    with first.page.expect_event("close"):
        first.page.on("dialog", lambda dialog: dialog.accept())
        first.page.close(run_before_unload=True)
    assert work.keys(1) == ""
    second.page.context.set_offline(False)

    assert second.start(work.link, 1).text == f"{MT[0]} sin red"
    assert work.keys(1) == " sin red"


def test_a_killed_browser_loses_nothing(lab, playwright, chromium, tmp_path):
    def launch():
        return playwright.chromium.launch_persistent_context(
            tmp_path, executable_path=chromium_path(playwright), args=ARGUMENTS
        )

    work = lab.work()
    context = launch()
    editor = Editor(context.new_page()).start(work.link)
    editor.page.route("**/events", lambda route: route.abort())
    editor.append(" uno")
    editor.confirm(3)
    editor.append(" dos")
    expect(editor.page.locator("#saved")).to_have_attribute("data-state", "offline")
    editor.crash()
    assert work.keys(1) == ""

    with launch() as context:
        # The note of which lease was this browser's may not have reached the disk.
        editor = Editor(context.new_page()).take_over(work.link)
        editor.expect_open(2)
        assert editor.text == f"{MT[1]} dos"
    assert (work.keys(1), work.keys(2), work.unit(1).answers) == (" uno", " dos", {"rating": "3"})


def test_ten_minutes_offline_through_several_segments(lab, new_editor):
    work = lab.work()
    editor = new_editor()
    editor.page.clock.install()
    editor.start(work.link)
    editor.page.context.set_offline(True)
    for position in (1, 2, 3):
        editor.expect_open(position)
        editor.append(f" {'x' * position}")
        editor.page.clock.fast_forward(200_000)
        editor.confirm(position)
    expect(editor.page.locator("#saved")).to_have_text("Offline: kept in this browser")
    editor.press("Enter")
    editor.expect_screen("waiting")
    editor.page.context.set_offline(False)
    editor.expect_screen("closing")

    assert [(unit.post_edit, unit.answers["rating"]) for unit in work.units()] == [
        (f"{mt} {'x' * n}", str(n)) for n, mt in enumerate(MT, 1)
    ]
    assert sum(visit.events[-1].ms for unit in work.units() for visit in unit.visits) >= 600_000
    assert work.faults() == []


def test_work_goes_on_while_the_server_is_killed_and_started_again(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    editor.append(" antes")
    eventually(lambda: work.keys(1) == " antes")  # The page sends by itself.
    lab.server.kill()
    try:
        assert work.keys(1) == " antes"
        editor.type(" durante")
        editor.confirm(2)
        editor.expect_open(2)
    finally:
        lab.server.start()
    editor.wait_until_saved()

    assert (work.keys(1), work.statuses(), work.faults()) == (
        " antes durante",
        ["confirmed", "open", "pending"],
        [],
    )


def test_a_lost_receipt_and_a_sign_in_page_in_its_place_only_make_the_batch_come_again(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    editor.wait_until_saved()
    mishaps = ["receipt lost", "sign-in page", "proxy error"]

    def meddle(route):
        match mishaps.pop(0) if mishaps else None:
            case "receipt lost":
                route.fetch(url=route.request.url.replace(lab.url, lab.server.url))
                route.abort()
            case "sign-in page":
                route.fulfill(body="<h1>Sign in to the network</h1>")
            case "proxy error":
                route.fulfill(status=404, json={"message": "no upstream"})
            case _:
                route.continue_()

    editor.page.route("**/events", meddle)
    editor.append(" una vez")
    editor.wait_until_saved()

    assert (mishaps, work.keys(1), work.faults()) == ([], " una vez", [])


def test_a_second_tab_must_ask_and_then_has_all_that_the_first_typed(lab, new_editor):
    work = lab.work()
    first = new_editor().start(work.link)
    first.append(" uno")
    second = new_editor(beside=first)
    second.page.goto(work.link)
    second.press("Enter")
    second.expect_screen("elsewhere")
    first.type(" dos")
    second.press("Enter")
    second.expect_open(1)

    first.expect_screen("stopped")
    assert second.text == f"{MT[0]} uno dos"


def test_an_overtaken_computer_keeps_its_work_and_the_other_is_shown_it(lab, new_editor):
    work = lab.work()
    first = new_editor().start(work.link)
    first.wait_until_saved()
    first.page.context.set_offline(True)
    first.append(" casa")
    first.confirm(2)
    first.append(" también")
    first.confirm(3)
    second = new_editor()
    second.page.goto(work.link)
    second.press("Enter")
    second.page.get_by_role("button", name="Take over here").click()
    second.expect_open(1)
    first.page.context.set_offline(False)
    first.expect_screen("stopped")
    first.wait_until_saved()
    second.append(" oficina")

    expect(second.page.locator("#other")).to_contain_text(f"{MT[0]} casa")
    second.confirm()
    expect(second.page.locator("#findings")).to_contain_text("different version")
    second.confirm(4)
    second.expect_open(3)
    second.wait_until_saved()
    assert [unit.post_edit for unit in work.units()[:2]] == [f"{MT[0]} oficina", f"{MT[1]} también"]
    assert (work.keys(1), work.faults()) == (" casa oficina", [])


def test_a_changed_system_clock_moves_no_time(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    editor.append("a")
    editor.page.evaluate("() => { const now = Date.now; Date.now = () => now() - 365 * 86_400_000; }")
    editor.type("b")
    editor.confirm(3)
    editor.append("c")
    editor.wait_until_saved()

    first, second = work.unit(1).visits[0], work.unit(2).visits[0]
    assert 0 < visit_timing(first, work.grant.project.options).time_ms < 30_000
    assert abs((second.opened_at - first.opened_at).total_seconds()) < 30
    assert (work.keys(1), work.keys(2), work.faults()) == ("ab", "c", [])


def test_a_revoked_link_offers_the_unsent_work_as_a_file_that_the_manager_brings_in(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    editor.wait_until_saved()
    editor.page.context.set_offline(True)
    editor.append(" tarde")
    editor.confirm(3)
    work.revoke()
    editor.page.context.set_offline(False)
    editor.expect_screen("stopped")
    editor.page.reload()
    with editor.page.expect_download() as download:
        editor.page.get_by_role("button", name="Save my work to a file").click()
    assert work.keys(1) == ""

    assert saved_work.bring_in(lab.app, work.grant, File("w.json", download.value.path().read_bytes())) > 12
    assert (work.unit(1).post_edit, work.unit(1).status, work.faults()) == (f"{MT[0]} tarde", "confirmed", [])


def test_closing_the_project_stops_the_editor_and_keeps_what_was_on_its_way(lab, new_editor):
    work = lab.work()
    editor = new_editor().start(work.link)
    editor.page.context.set_offline(True)
    editor.append(" justo")
    work.change_project(status="closed")
    editor.page.context.set_offline(False)
    editor.expect_screen("stopped")
    editor.page.reload()

    expect(editor.page.get_by_role("heading", level=1)).to_have_text("This project is closed")
    assert work.keys(1) == " justo"


def test_work_that_is_handed_on_stops_the_editor_and_is_kept(lab, new_editor):
    work = lab.work(ROWS, ("Ana", "Ben"), design=Design("split"))
    editor = new_editor().start(work.link)
    editor.wait_until_saved()
    colleague = team.translators(lab.app, work.grant)[1]
    team.reassign(lab.app, work.grant, work.assignment.id, colleague.id)
    editor.append("x")

    expect(editor.page.locator("#stopped")).to_contain_text("reassigned to someone else")
    assert work.keys(1) == "x"


def test_a_browser_with_no_indexeddb_still_survives_a_reload(lab, new_editor):
    work = lab.work()
    editor = new_editor()
    editor.page.add_init_script("Object.defineProperty(window, 'indexedDB', {value: undefined})")
    editor.start(work.link)
    editor.page.context.route("**/events", lambda route: route.abort())
    editor.append(" frágil")
    expect(editor.page.locator("#saved")).to_have_text("Offline: keep this tab open")
    editor.page.on("dialog", lambda dialog: dialog.accept())
    editor.page.reload()
    editor.page.context.unroute("**/events")
    editor.expect_open(1)

    assert editor.text == f"{MT[0]} frágil"
