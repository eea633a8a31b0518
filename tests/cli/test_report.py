import json

import pytest
from click.testing import CliRunner

from postedit.cli import main
from tests.support.reports import as_csv, simulated_rows


@pytest.fixture
def study(tmp_path):
    path = tmp_path / "study.csv"
    path.write_text(as_csv(simulated_rows(24)))
    return path


def run(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


def test_with_no_output_file_the_answer_is_printed(study):
    assert run(study).stdout.startswith("good is the best system")


def test_one_run_writes_every_format_with_the_options_given(study):
    outputs = [study.with_suffix(suffix) for suffix in (".json", ".html", ".xlsx", ".tex")]
    options = ["--exclude", "translator=T1,segment=3", "phone rang", "--label", "domain=news"]
    result = run(study, *options, *(part for output in outputs for part in ("-o", output)))
    assert (result.exit_code, result.stdout) == (0, "")
    assert json.loads(outputs[0].read_text())["scope"].endswith("72 filtered out · 1 excluded")
    assert all(b"phone rang" in outputs[index].read_bytes() for index in (0, 1, 3))
    assert outputs[2].read_bytes().startswith(b"PK")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "report.pdf"], "the formats are html, xlsx, json, tex"),
        (["--exclude", "T1", "ill"], "must be as in translator=T1"),
        (["--prune-time", "lots"], "must be none, 2sd, twice or a number"),
        (["--project", "x"], "either files or a project"),
        (["--column", "seconds=secs"], "the roles are"),
    ],
)
def test_a_mistake_gets_one_message(study, arguments, message):
    result = run(study, *arguments)
    assert result.exit_code
    assert message in result.stderr
