"""A quote or a statement as an Excel workbook: its figures with their working, and its segments."""

from collections.abc import Sequence

from babel.numbers import get_currency_precision

from postedit.analysis.pricing.bands import Tariff
from postedit.core.prices import Line, Reckoning, Terms
from postedit.core.results import Heading, Report, ResultTable, Section
from postedit.core.segments import File
from postedit.render.report_excel import report_excel

_WORKING = Heading("working", "Arithmetic")
_OF_A_LINE = (
    Heading("number", "Segment", "count"),
    Heading("words", "Source words", "count"),
    Heading("match_rate", "Memory match, %", "count"),
    Heading("edits", "Characters changed", "count"),
    Heading("length", "Out of", "count"),
    Heading("time_ms", "Time, ms", "count"),
    Heading("predicted_rating", "Predicted rating", "count"),
    Heading("predicted_ms", "Predicted time, ms", "count"),
)


def workbook(title: str, scope: str, terms: Terms, reckoning: Reckoning, lines: Sequence[Line]) -> File:
    charges = ResultTable(
        "charges",
        "Charges",
        (
            Heading("label", "For"),
            Heading("words", "Source words", "count"),
            Heading("amount", terms.currency, "number", get_currency_precision(terms.currency)),
            _WORKING,
        ),
        [
            *((one.label, one.words, float(one.amount), one.working) for one in reckoning.charges),
            ("Total", sum(one.words for one in reckoning.charges), float(reckoning.total), None),
        ],
    )
    figures = ResultTable(
        "figures",
        "Is it fair?",
        (
            Heading("label", "Figure"),
            Heading("value", "Value", "number"),
            Heading("shown", "In words"),
            _WORKING,
        ),
        [
            (one.label, one.value, one.shown, " ".join(one.working))
            for one in reckoning.figures
            if one.name != "total"
        ],
    )
    known = [h for h in _OF_A_LINE if any(getattr(line, h.name) for line in lines)]
    tariff = Tariff(terms)

    def paid_as(line: Line) -> str:
        kind = tariff.kind_of(line)
        undecided = terms.method == "bands" and line.edits is None and kind in tariff.of_mt
        return "Time" if terms.method == "hourly" else "MT" if undecided else kind.label

    segments = ResultTable(
        "segments",
        "Segments",
        (*known, Heading("kind", "Paid as")),
        [(*(getattr(line, h.name) for h in known), paid_as(line)) for line in lines],
    )
    sections = [
        Section("summary", "Summary", [charges, figures, *reckoning.remarks]),
        Section("segments", "Segments", [segments]),
    ]
    return File(f"{title}.xlsx", report_excel(Report(title, scope, f"amounts in {terms.currency}", sections)))
