from postedit.cli.measure import command
from postedit.paths import DOCS


def test_the_manual_names_every_option_of_the_command():
    page = (DOCS / "measures.md").read_text(encoding="utf-8")
    options = [name for option in command.params for name in option.opts if name.startswith("--")]
    assert [name for name in options if f"`{name}" not in page] == []
