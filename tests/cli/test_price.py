import pytest
from click.testing import CliRunner

from postedit.cli import main

SPEED = ["--words", "5000", "--minutes", "500"]


def price(*arguments):
    return CliRunner().invoke(main, ["price", *map(str, arguments)])


def of_table(tmp_path, text, *more):
    (tmp_path / "ratings.csv").write_text(text)
    return price("--ratings", tmp_path / "ratings.csv", *SPEED, *more)


def test_two_coefficients_give_the_price():
    result = price("--rating-coefficient", "62", "--speed-coefficient", "63,7 %", "--explain")
    assert result.stdout == "rating_coefficient,speed_coefficient,coefficient\n62.0,63.7,63\n"
    assert "÷ 2 = 62.85" in result.stderr


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("source,rating\none two three,4\nTotal,2\n", []),
        ("My test\n\nId;Word count;Rating\na;1.500;4\n\nb;500;2,0\nTotal;2000;\n", []),
        ("source_words,rating_given,status\n3,4,confirmed\n9,,locked\n1,2,confirmed\n", []),
        ("words,rating\n3,1\n1,3\n", ["--best-is-1"]),
        ("words,rating,system\n3,4,A\n1,2,A\n5,1,B\n", ["--system", "a"]),
    ],
)
def test_ratings_are_read_as_people_save_them(tmp_path, text, options):
    assert of_table(tmp_path, text, *options).stdout.splitlines()[1] == "48.75,59.5,55"


def test_the_grid_and_the_baseline_can_be_set(tmp_path):
    options = ["--weights", 20, 50, 80, 100, "--margin", 0, "--baseline", 300]
    assert of_table(tmp_path, "words,rating\n1,4\n1,2\n", *options).stdout.splitlines()[1] == "50.0,50.0,50"


def test_an_engine_that_does_not_help_is_named_so():
    result = price("--rating-coefficient", 50, "--words", 300, "--minutes", 60)
    assert result.stdout.splitlines()[1] == "50.0,119.0,100"
    assert "does not help" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("words,rating\n3,5\n", "row 2, column 'rating': the rating is '5'"),
        ("words,rating\n3,4\n2,\n", "row 3, column 'rating': this segment has no rating"),
        ("words,rating\n0,4\n", "no rated words"),
        ("id,rating\n1,4\n", "no column named source"),
        ("words,rating,system\n3,4,A\n5,1,B\n", "choose among A, B"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, text, message):
    result = of_table(tmp_path, text)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--words", 0, "--minutes", 5], "number of words is 0"),
        (["--words", 5, "--minutes", 0], "in minutes, is 0"),
        (["--words", 5], "give either"),
        ([*SPEED, "--speed-coefficient", 60], "give either"),
        (["--speed-coefficient", "0.63"], "in per cent"),
    ],
)
def test_bad_figures_are_refused(arguments, message):
    result = price("--rating-coefficient", 60, *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
