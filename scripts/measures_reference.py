"""`python -m scripts.measures_reference` writes the tables of columns in docs/measures.md."""

from postedit.core.measures import FAMILIES, SIGNATURE
from postedit.paths import DOCS

PAGE = DOCS / "measures.md"
_START = "<!-- From here on, written by `python -m scripts.measures_reference`. -->\n"
_TYPES = {str: "text", int: "integer", float: "number", bool: "true or false"}


def current_page() -> str:
    sections = {family.title: [measure.column for measure in family.measures] for family in FAMILIES}
    lines = [PAGE.read_text(encoding="utf-8").partition(_START)[0] + _START]
    for title, columns in (sections | {"Settings": [SIGNATURE]}).items():
        lines += [f"### {title}", "", "| column | type | unit | definition |", "| --- | --- | --- | --- |"]
        lines += [f"| `{c.name}` | {_TYPES[c.type]} | {c.unit} | {c.definition} |" for c in columns]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
