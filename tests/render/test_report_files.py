import io
import json

import openpyxl
import pytest

from postedit.core.results import Heading, ResultTable
from postedit.render.latex import latex_table
from postedit.services.report_output import renderer
from tests.support.reports import report_on

FORMULA = "=1+1"


@pytest.fixture(scope="module")
def report():
    return report_on({"system": [FORMULA] * 3 + ["<r>B</r>"], "rating_given": [1, 2, 2, 4]})


def test_json_has_whole_numbers_by_name_and_null_for_what_is_not_defined(report):
    document = json.loads(renderer("json")(report))
    (ratings,) = (section for section in document["sections"] if section["id"] == "ratings")
    single, three = ratings["tables"][0]["rows"]
    assert (three["mean"], single["sd"]) == (5 / 3, None)
    assert document["answer"].startswith("<r>B</r> leads")


def test_excel_has_a_sheet_for_each_section_with_numbers_as_numbers_and_text_as_text(report):
    workbook = openpyxl.load_workbook(io.BytesIO(renderer("xlsx")(report)))
    assert workbook.sheetnames == [section.title for section in report.sections]
    row = next(row for row in workbook["Post-editability"].iter_rows() if row[0].value == FORMULA)
    assert (row[0].data_type, row[6].value, row[6].number_format) == ("s", pytest.approx(5 / 3), "#,##0.00")
    assert " <r>B</r>" in [cell.value for cell in workbook["Post-editability"]["A"]]


def test_latex_keeps_text_as_text():
    headings = (Heading("a", "Cohen's κ"), Heading("b", "B", "percent"), Heading("c", "p", "p"))
    lines = latex_table(ResultTable("t", "R&D", headings, [(r"[\input{x}_1", -0.25, 1e-9)])).splitlines()
    assert r"\caption{R\&D.}" in lines
    assert r"Cohen's $\kappa$ & B & p \\" in lines
    assert r"{[}\textbackslash{}input\{x\}\_1 & $-$25.0\,\% & $<$ 0.001 \\" in lines
