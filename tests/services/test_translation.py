import pytest

from postedit.core.errors import ConflictError, InputError
from postedit.services import exports, team
from postedit.services.translation import Preference
from tests.support.exported import csv_rows, exported
from tests.support.sittings import Work
from tests.support.workbench import ROWS

FIRST, SECOND, THIRD = (row["mt"] for row in ROWS)


@pytest.fixture
def work(bench):
    """Ana and Ben differ on the first segment, only Ben did the second, and Ana has the third open."""
    work = Work(bench, ROWS, ("Ana", "Ben"))
    ana, ben = (work.sit(person.token) for person in team.translators(bench, work.grant))
    ana.send(ana.visit(1, FIRST, " A"), ana.visit(3, THIRD, " half", close=""))
    ben.send(ben.visit(1, FIRST, " B"), ben.visit(2, SECOND, " B"))
    return work


def test_nothing_is_chosen_silently(bench, work):
    with pytest.raises(ConflictError, match=r"segments\.csv, segment 1: Ana, Ben translated it differently"):
        exports.export(bench, work.grant, "translation")
    with pytest.raises(InputError, match="'Cy' is not one of the translators: Ana, Ben"):
        exports.export(bench, work.grant, "translation", None, Preference(["Cy"]))


def test_the_chosen_version_goes_in_with_what_only_another_did_and_no_unconfirmed_text(bench, work):
    rows = csv_rows(exported(bench, work.grant, "translation", "csv", Preference(["Ana"])))
    assert [(row["translation"], row["translator"]) for row in rows] == [
        (f"{FIRST} A", "Ana"),
        (f"{SECOND} B", "Ben"),
        ("", ""),
    ]
    made = exports.export(bench, work.grant, "translation", None, Preference(["Ben"]))
    assert (made.name, made.remark) == (
        "segments.csv",
        "Segments with no confirmed translation, left as they came: 1.",
    )
    assert f"{FIRST} B" in b"".join(made.chunks).decode()


def test_plain_text_keeps_its_lines_aligned_with_the_source(bench, work):
    assert (
        exported(bench, work.grant, "translation", "txt", Preference(["Ben"])).decode()
        == f"{FIRST} B\n{SECOND} B\n\n"
    )
