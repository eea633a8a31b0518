"""The report on files, and its renderings, with no database."""

from collections.abc import Callable, Mapping, Sequence

from postedit.analysis.report.building import build_report
from postedit.analysis.report.options import Exclusion, ReportOptions
from postedit.analysis.report.study import Context
from postedit.analysis.report.wording import listed
from postedit.core.errors import InputError
from postedit.core.options import MeasureOptions
from postedit.core.progress import Progress, silent
from postedit.core.results import Report
from postedit.core.segments import File
from postedit.core.tables import Table
from postedit.formats.table_output import table_chunks
from postedit.render.latex import report_latex
from postedit.render.report_excel import report_excel
from postedit.render.report_html import report_body, report_html
from postedit.render.report_json import report_json
from postedit.services.report_input import read_input
from postedit.services.signatures import options_of

__all__ = ["Exclusion", "ReportOptions", "page_body", "renderer", "report_files"]


def _as_csv(table: Table) -> str:
    return b"".join(table_chunks(table, "csv")).decode()


_RENDERERS: dict[str, Callable[[Report], bytes]] = {
    "html": lambda report: report_html(report, _as_csv),
    "xlsx": report_excel,
    "json": report_json,
    "tex": report_latex,
}


def renderer(format: str) -> Callable[[Report], bytes]:
    if format not in _RENDERERS:
        raise InputError(f"a report cannot be written as {format!r}; the formats are {', '.join(_RENDERERS)}")
    return _RENDERERS[format]


def page_body(report: Report) -> str:
    return report_body(report, _as_csv)


def report_files(
    files: Sequence[File],
    roles: Mapping[str, str],
    measuring: MeasureOptions,
    options: ReportOptions,
    source_lang: str = "",
    progress: Progress = silent,
) -> Report:
    """Measures that a table brings with their signature keep the settings which that names."""
    found = read_input(files, roles, source_lang, measuring, progress)
    signed = options_of(found.signature) if found.signature else None
    if signed and measuring not in (signed, MeasureOptions()):
        raise InputError(
            f"these measures were made with other settings ({found.signature}); leave out the options for "
            "measuring, or give the logs or texts instead",
            file=files[0].name,
        )
    title = f"Report on {listed([file.name for file in files], most=3)}"
    context = Context(title, signed or measuring, found.signature, remarks=found.remarks)
    return build_report(found.measures, options, context, progress)
