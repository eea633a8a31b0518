"""Tables for a paper. They need the booktabs package."""

from postedit.core.results import Heading, Report, ResultTable, shown
from postedit.core.tables import Cell

_ESCAPES = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        **{
            letter: f"$\\{name}$"
            for letter, name in zip("καρχ", ("kappa", "alpha", "rho", "chi"), strict=True)
        },
        **{sign: f"${sign}$" for sign in "<>|"},
        # After the end of a row, either of these would be read as its argument.
        **{sign: f"{{{sign}}}" for sign in "[*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "²": r"\textsuperscript{2}",
        "−": "$-$",
        "–": "--",
        "\u202f": r"\,",
        "\n": " ",
        "\r": " ",
    }
)


def _cell(value: Cell, heading: Heading) -> str:
    return shown(value, heading.style, heading.digits).translate(_ESCAPES)


def latex_table(table: ResultTable) -> str:
    alignment = "".join("l" if heading.style == "text" else "r" for heading in table.headings)
    caption = f"{table.title.rstrip('.')}{'' if table.title.endswith('?') else '.'} {table.note}".strip()
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{caption.translate(_ESCAPES)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        " & ".join(heading.label.translate(_ESCAPES) for heading in table.headings) + r" \\",
        r"\midrule",
        *(" & ".join(map(_cell, row, table.headings)) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def report_latex(report: Report) -> bytes:
    tables = (latex_table(table) for section in report.sections for table in section.tables)
    return "\n".join(["% These tables need \\usepackage{booktabs}.\n", *tables]).encode()
