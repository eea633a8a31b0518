import csv
import io

import polars
import pytest
from click.testing import CliRunner

from postedit.cli import main


@pytest.fixture
def measure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "work.csv").write_text('source,mt,post_edit\nx y,"The cat.","the cat sat."\n')
    return lambda *arguments: CliRunner().invoke(main, ["measure", *arguments])


def rows(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize(
    ("options", "hter"),
    [("", 1 / 4), ("--case-sensitive", 2 / 4), ("--mt-as-reference", 1 / 3), ("--tokenize none", 2 / 3)],
)
def test_options_decide_the_hter(measure, options, hter):
    (row,) = rows(measure("work.csv", *options.split()))
    assert (float(row["hter"]), row["time_ms"]) == (hter, "")


def test_the_signature_names_the_options(measure):
    (row,) = rows(measure("work.csv", "--pause-ms", "500", "--idle-minutes", "0.5", "--target-lang", "de"))
    assert {"pause:500", "idle:0.5", "lang:de"} < set(row["signature"].split("|"))


def test_named_text_files_are_measured_into_a_typed_file(measure, tmp_path):
    (tmp_path / "a.txt").write_text("a b\nc\n")
    (tmp_path / "b.txt").write_text("a x\nc\n")
    assert measure("--mt", "a.txt", "--post-edit", "b.txt", "-o", "out.parquet").exit_code == 0
    assert polars.read_parquet("out.parquet").select("hter", "edited").rows() == [(0.5, True), (0, False)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "at least one file"),
        (["bad.csv"], "bad.csv"),
        (["work.csv", "--pause-ms", "-1"], "pause_ms is -1"),
    ],
)
def test_bad_input_gets_a_message_and_no_table(measure, tmp_path, arguments, message):
    (tmp_path / "bad.csv").write_text("source,mt\na,b\n")
    result = measure(*arguments)
    assert (result.exit_code > 0, result.stdout) == (True, "")
    assert message in result.stderr
