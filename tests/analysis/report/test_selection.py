import pytest

from postedit.analysis.report.options import Exclusion, ReportOptions
from postedit.core.errors import InputError
from tests.support.reports import column, report_on

UNITS = {
    "translator": ["T1"] * 5 + ["T2"] * 5,
    "system": ["A", "B"] * 5,
    "document": ["one"] * 3 + ["two"] * 7,
    "segment_id": list("1234512345"),
    "domain": ["law"] * 4 + ["news"] * 6,
    "source_words": [1] * 8 + [2, 1],
    # The mean is 3 seconds a word and the SD 4.83, so the limits are 12.66 and 15.66.
    "time_ms": [1000] * 8 + [14_000, 15_000],
}


def used(report):
    return dict(report.table("units").rows)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"translators": ("T1",)}, 5),
        ({"systems": ("A",), "documents": ("one",)}, 2),
        ({"labels": ("domain=law",)}, 4),
        ({"labels": ("domain=law", "domain=news")}, 10),
        ({"min_words": 2}, 1),
        ({"max_words": 1}, 9),
    ],
)
def test_filters_keep_what_they_name(options, kept):
    counts = used(report_on(UNITS, **options))
    assert (counts["In this report"], counts["Filtered out"]) == (kept, 10 - kept)


@pytest.mark.parametrize(
    ("rule", "limit", "removed"), [("2sd", 12.2376, 1), ("twice", 15.2376, 0), ("6.5", 6.5, 2), ("7", 7, 1)]
)
def test_pruning_shows_its_limit_and_its_count(rule, limit, removed):
    report = report_on(UNITS, prune_time=rule)
    assert column(report, "pruning", "limit") == pytest.approx([limit] * 2, abs=1e-4)
    assert sum(column(report, "pruning", "removed")) == used(report)["Pruned"] == removed
    assert sum(column(report, "effort_by_system", "units")) == 10 - removed
    assert f"removed {removed} unit" in report.section("methods").sentences[0]


def test_nothing_is_pruned_unless_asked_for_or_where_all_are_equal():
    assert used(report_on(UNITS))["Pruned"] == 0
    assert used(report_on({"seconds_per_word": [0.1] * 30}, prune_time="2sd"))["Pruned"] == 0


def test_exclusions_are_listed_with_their_reasons():
    marked = UNITS | {"excluded_because": ["phone rang"] + [""] * 9}
    report = report_on(marked, exclusions=(Exclusion("left early", translator="T2"),))
    assert report.table("exclusions").rows == [
        ("translator T1, segment 1", "phone rang", 1),
        ("translator T2", "left early", 5),
    ]
    assert report.scope.endswith("6 excluded")


def test_unfinished_units_are_counted_and_left_out():
    report = report_on(UNITS | {"status": ["confirmed"] * 7 + ["open", "skipped", "pending"]})
    assert (used(report)["Not finished"], used(report)["In this report"]) == (3, 7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"translators": ("t1",)}, "no unit has the translator 't1'; the data has T1 and T2"),
        ({"labels": ("genre=law",)}, "no label 'genre'"),
        ({"exclusions": (Exclusion("ill", translator="T9"),)}, "no unit has the translator 'T9'"),
        ({"measures": ("comet",)}, "no column of numbers named 'comet'"),
    ],
)
def test_a_mistyped_name_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        report_on(UNITS, **options)


@pytest.mark.parametrize(
    "options", [{"prune_time": "3sd"}, {"prune_keys": "-1"}, {"t_test": "z"}, {"labels": ("law",)}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        ReportOptions(**options)


def test_logs_with_names_of_their_own_share_segments_by_their_source():
    rows = {"document": ["a.per"] * 2 + ["b.per"] * 2, "translator": list("aabb"), "source": list("xyyx")}
    assert "2 segments" in report_on(rows).scope
