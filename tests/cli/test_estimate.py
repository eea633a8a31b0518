import csv
import io

from click.testing import CliRunner

from postedit.cli import main
from tests.support.learnable import EASY, HARD, learnable_rows
from tests.support.workbench import csv_file


def run(*arguments):
    return CliRunner().invoke(main, ["estimate", *map(str, arguments)], catch_exceptions=False)


def test_new_rows_get_predictions_from_training_and_from_the_saved_model_alike(tmp_path):
    old, new, model = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "effort.model"
    old.write_bytes(csv_file([row | {"cost": row["time_ms"] / 100} for row in learnable_rows()]).data)
    new.write_bytes(
        csv_file([row | {"topic": "law"} for row in (HARD, {"source": "s1", "mt": ""}, EASY)]).data
    )
    result = run("--train", old, new, "--save", model, "--also", "cost")
    hard, bare, easy = csv.DictReader(io.StringIO(result.stdout))
    assert (hard["rating_predicted"], bare["rating_predicted"], easy["rating_high"]) == ("1", "", "4")
    assert float(hard["hter_predicted"]) > 0.3 > float(easy["hter_predicted"])
    assert float(hard["cost_predicted"]) > float(easy["cost_predicted"])
    assert (hard["mt"], hard["topic"]) == (HARD["mt"], "law")
    assert "HTER: better than predicting the median" in result.stderr
    assert run("--model", model, new).stdout == result.stdout


def test_too_little_work_names_its_file(tmp_path):
    (old := tmp_path / "old.csv").write_bytes(csv_file(learnable_rows(5)).data)
    result = run("--train", old, old)
    assert result.exit_code == 1
    assert "old.csv: training needs" in result.stderr


def test_a_column_that_only_the_finished_work_has_can_be_given_its_role(tmp_path):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_bytes(
        csv_file(learnable_rows(50)).data.replace(b"time_ms", b"Dauer").replace(b"source", b"Quelle")
    )
    new.write_bytes(csv_file([HARD]).data.replace(b"source", b"Quelle"))
    result = run("--train", old, new, "--column", "Quelle=source", "--column", "Dauer=seconds")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert float(row["seconds_per_word_predicted"]) > 1000
