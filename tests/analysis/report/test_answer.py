import numpy as np
import pytest

from tests.support.reports import as_csv, column, report_on, report_on_text, simulated_rows


def answer(report):
    return " ".join(report.sections[0].sentences)


def timed(paces, segments=100):
    """`paces` gives the seconds a word for each translator and system."""
    noise = np.random.default_rng(1)
    return [
        {"translator": who, "system": system, "segment_id": segment, "source_words": 10}
        | {"time_ms": pace * 10_000 * noise.lognormal(0, 0.1)}
        for (who, system), pace in paces.items()
        for segment in range(segments)
    ]


def test_a_clear_winner_is_named_with_its_margin_and_its_saving():
    sentences = report_on_text(as_csv(simulated_rows())).sections[0].sentences
    assert sentences[0] == "good is the best system, going by time."
    assert "less time than poor (95 % interval" in sentences[1]
    assert "less time than translating from scratch" in sentences[2]
    assert "On mean rating, good also leads, clearly" in sentences[4]


def test_many_segments_do_not_make_up_for_translators_who_disagree():
    paces = {("T1", "A"): 2, ("T1", "B"): 4, ("T2", "A"): 3, ("T2", "B"): 2.7, ("T3", "A"): 3, ("T3", "B"): 3}
    report = report_on(timed(paces))
    assert column(report, "time_tests", "p")[0] < 1e-10
    assert answer(report).startswith("A leads on time, but the data cannot tell it from B.")


def test_a_system_with_its_own_translator_is_not_called_the_best():
    report = report_on(timed({("T1", "A"): 2, ("T2", "B"): 4}))
    assert answer(report).startswith("A leads on time, but that may be the translator and not the system.")
    assert "interval" not in answer(report)
    assert "translator is left out" in report.section("models").sentences[0]
    assert column(report, "seconds_per_word_model_variances", "term") == ["segment", "residual"]


def test_the_system_that_everyone_is_faster_with_wins_though_the_slow_translator_did_most_of_it():
    rows = timed({("slow", "A"): 9, ("quick", "B"): 2}) + timed({("slow", "B"): 10, ("quick", "A"): 1.8}, 10)
    report = report_on(rows)
    assert column(report, "ranking", "system") == ["A", "B"]
    first, second = column(report, "ranking", "seconds_per_word")
    assert first > second


@pytest.mark.parametrize(("pace", "word"), [(2, "faster"), (6, "slower")])
def test_one_system_is_set_against_translating_from_scratch(pace, word):
    report = report_on(timed({("T1", "MT"): pace, ("T1", "from scratch"): 4}))
    assert answer(report).startswith(f"Post-editing MT is {word} than translating from scratch.")
    assert "This rests on one translator" in answer(report)


def test_equal_systems_are_level():
    assert answer(report_on({"system": ["A", "B"] * 3, "rating_given": [3] * 6})).startswith(
        "A and B are level"
    )


def test_systems_that_were_tried_on_different_texts_get_a_caution():
    rows = timed({("T1", "A"): 2, ("T1", "B"): 4})
    assert "equal difficulty" not in answer(report_on(rows))
    assert "equal difficulty" in answer(report_on([row | {"document": row["system"]} for row in rows]))
