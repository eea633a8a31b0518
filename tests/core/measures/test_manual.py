from postedit.cli.measure import command
from scripts.measures_reference import PAGE, current_page


def test_the_manual_lists_the_columns_as_they_are_declared():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "run python -m scripts.measures_reference"


def test_the_manual_names_every_option_of_the_command():
    page = PAGE.read_text(encoding="utf-8")
    options = [name for option in command.params for name in option.opts if name.startswith("--")]
    assert [name for name in options if f"`{name}" not in page] == []
