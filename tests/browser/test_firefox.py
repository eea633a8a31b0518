from tests.support.firefox import firefox
from tests.support.workbench import ROWS

MT = [row["mt"] for row in ROWS]


def test_the_main_path_in_firefox(lab, tmp_path):
    work = lab.work()
    with firefox(tmp_path) as browser:

        def wait_for_segment(position, phase="editing"):
            browser.wait_for(f'#card[data-position="{position}"][data-phase="{phase}"]')

        browser.go_to(work.link)
        assert browser.evaluate("isSecureContext") is False
        browser.press("Enter")
        wait_for_segment(1)
        browser.press(*"Sí, ", "End", "ArrowLeft", *["Backspace"] * 4, *"rojo😀", "Backspace")
        browser.reload()
        wait_for_segment(1)
        browser.press("Control+e", "Control+z", "Control+b")
        browser.wait_for("#break")
        browser.press("Enter", "Control+Enter")
        wait_for_segment(1, "asking")
        browser.press("3")
        wait_for_segment(2)
        browser.press("Control+a", "Control+x", *"¡", "Control+v", "Control+Enter", "2", "Control+Enter", "4")
        browser.wait_for("#finish")
        browser.press("Enter")
        browser.wait_for("#closing")

    assert [(unit.post_edit, unit.answers["rating"]) for unit in work.units()] == [
        ("Sí, El gato duerme en el sofá rojo.", "3"),
        (f"¡{MT[1]}", "2"),
        (MT[2], "4"),
    ]
    assert [event.name for event in work.events(1, "open", "break")] == ["", "resume", "start", "end"]
    assert "Firefox" in work.unit(1).visits[0].browser
    assert (work.faults(), browser.faults) == ([], [])
