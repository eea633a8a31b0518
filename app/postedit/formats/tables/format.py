"""Tables as a format: work to do, finished work, glossaries and memories."""

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Protocol

from postedit.core.disk_list import kept
from postedit.core.errors import InputError
from postedit.core.highlights.spans import without_marks
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import Document, File, MemoryEntry, Segment, Term
from postedit.core.projects.units import Unit
from postedit.formats.filter import Filter
from postedit.formats.hints import Hints
from postedit.formats.registry import FORMATS, identify
from postedit.formats.remarks import remark_on
from postedit.formats.tables import glossary, mqm
from postedit.formats.tables.columns import Layout, is_known, lay_out
from postedit.formats.tables.files.delimited import as_csv
from postedit.formats.tables.segments import RowGroup, group_rows, segments
from postedit.formats.tables.sheet import Filling, Recognise, Sheet, header_key
from postedit.formats.tables.times import MS_PER
from postedit.formats.tables.totals import without_totals
from postedit.formats.tables.units import units
from postedit.formats.text.languages import closest_language, language_named


class _Container(Protocol):
    """A module for one kind of file that holds a table."""

    def read_sheets(self, file: File, recognise: Recognise, headless: bool) -> list[Sheet]: ...

    def fill(self, file: File, fillings: Sequence[Filling], recognise: Recognise) -> File: ...


_CONTAINERS = {"xlsx": "xlsx", "xls": "xls", "ods": "ods", "jsonl": "json_lines", "parquet": "parquet"}


def _format(file: File) -> str:
    return (identify(file) or FORMATS["tsv"]).name


def _container(file: File) -> _Container:
    container: _Container = pkgutil.resolve_name(
        f"{__package__}.files.{_CONTAINERS.get(_format(file), 'delimited')}"
    )
    return container


def read_sheets(file: File, recognise: Recognise, headless: bool = False) -> list[Sheet]:
    """The sheets that have rows; at least one."""
    sheets = _container(file).read_sheets(file, recognise, headless)
    if not any(sheet.rows for sheet in sheets):
        header = any(sheet.header for sheet in sheets)
        raise InputError("the table has a header but no rows" if header else "it is empty", file=file.name)
    return [sheet for sheet in sheets if sheet.rows]


def read_table(file: File, known_headers: Iterable[str]) -> Sheet:
    known = set(map(header_key, known_headers))
    sheets = read_sheets(file, lambda cell: header_key(cell) in known)
    best = max(sheets, key=lambda sheet: len(known.intersection(map(header_key, sheet.header))))
    parts = [sheet for sheet in sheets if [*map(header_key, sheet.header)] == [*map(header_key, best.header)]]
    if len(parts) == 1:
        return best
    return replace(
        best,
        name=" or ".join(sheet.name for sheet in parts),
        rows=[row for sheet in parts for row in sheet.rows],
        row_numbers=[number for sheet in parts for number in sheet.row_numbers],
    )


def _sheets(file: File, hints: Hints) -> list[Sheet]:
    return read_sheets(file, partial(is_known, hints=hints), headless=any(map(str.isdigit, hints.roles)))


def _layouts(
    sheets: Sequence[Sheet], hints: Hints, needed: str, finished: bool = False
) -> tuple[list[Layout], list[str]]:
    """The sheets that have a column of the needed role, and remarks on them and on the others."""
    layouts = [lay_out(sheet, hints, finished=finished) for sheet in sheets]
    usable = [_without_totals(layout) if finished else layout for layout in layouts if needed in layout.roles]
    if not usable:
        raise max(layouts, key=lambda layout: len(set(layout.roles))).missing(needed)
    remarks = [remark for layout in usable for remark in layout.sheet.remarks]
    remarks += [
        f"The sheet {layout.sheet.name!r} has no {needed} column and was skipped."
        for layout in layouts
        if needed not in layout.roles
    ]
    return usable, list(dict.fromkeys(remarks))


def _without_totals(layout: Layout) -> Layout:
    texts = layout.all("mt") + layout.all("post_edit")
    sums = [column for role in (*MS_PER, "rating") for column in layout.all(role)]

    def is_segment(row: list[str]) -> bool:
        return any(row[column].strip() for column in texts) or not any(row[column].strip() for column in sums)

    return replace(layout, sheet=without_totals(layout.sheet, is_segment))


def _prefix(layout: Layout, layouts: list[Layout]) -> str:
    return f"{layout.sheet.name}!" if len(layouts) > 1 else ""


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    layouts, remarks = _layouts(_sheets(file, hints), hints, "source")
    if not any(layout.systems for layout in layouts):
        remarks.append("No column contains MT, so the segments have no drafts.")
    if any(map(_lacks_ids, layouts)):
        remarks.append(
            "Some rows have the same source but different systems. Each of these rows was read as a "
            "separate segment. To compare the systems on one segment, give its rows the same value in a "
            "column segment_id."
        )
    grouped = [(layout, group_rows(layout)) for layout in layouts]
    names = {group.document for _, groups in grouped for group in groups}
    if len(names) > 1:
        remarks.append(
            f"The table contains {len(names)} documents. Each will be exported as a separate CSV file."
        )
        return [
            part for layout, groups in grouped for part in _parts(file, layout, groups, remarks, progress)
        ]
    if _format(file) == "xls":
        remarks.append(
            "An .xls file is exported as .xlsx, without its formatting. To keep the formatting, save the "
            "file as .xlsx and upload that."
        )
    each = (segments(layout, groups, _prefix(layout, layouts), progress) for layout, groups in grouped)
    found = kept(Segment, chain.from_iterable(each), on_disk=file.is_large)
    return [_document(names.pop() or file.name, file, found, layouts, remarks)]


def _lacks_ids(layout: Layout) -> bool:
    source, system, rows = layout.one("source"), layout.one("system"), layout.sheet.rows
    if source is None or system is None or layout.one("segment_id") is not None:
        return False
    systems: dict[int, str] = {}
    return any(systems.setdefault(hash(row[source]), name := row[system]) != name for row in rows)


def _parts(
    file: File, layout: Layout, groups: list[RowGroup], remarks: list[str], progress: Progress
) -> list[Document]:
    """A document for each value of the document column, whose original is just its own rows."""
    if all(map(str.isdigit, layout.sheet.header)):
        layout = replace(
            layout, sheet=replace(layout.sheet, header=[f"column {n}" for n in layout.sheet.header])
        )
    sheet = layout.sheet
    parts: dict[str, list[RowGroup]] = {}
    for group in groups:
        parts.setdefault(group.document or sheet.file, []).append(group)
    in_order = list(chain.from_iterable(parts.values()))
    every = kept(Segment, segments(layout, in_order, "", progress), on_disk=file.is_large)
    ids, documents, end = layout.one("segment_id"), list[Document](), 0
    for name, own in parts.items():
        found, end = every[end : end + len(own)], end + len(own)
        rows = sorted(index for group in own for index in group.rows)
        cells = [list(sheet.rows[index]) for index in rows]
        for row, index in zip(cells, rows, strict=True):
            if ids is not None and not row[ids].strip():
                row[ids] = f"row {sheet.row_numbers[index]}"
        data = as_csv([sheet.header, *cells])
        original = File(f"{PurePosixPath(name).name.removesuffix('.csv')}.csv", data)
        documents.append(_document(name, original, found, [layout], [] if documents else remarks))
    return documents


def _document(
    name: str, file: File, found: Sequence[Segment], layouts: list[Layout], remarks: list[str]
) -> Document:
    columns = tuple(dict.fromkeys(reading for layout in layouts for reading in layout.readings()))
    languages = layouts[0].source_lang, layouts[0].target_lang
    return Document(name, _format(file), file, found, *languages, columns, tuple(remarks))


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    """Fill the empty column of the target language, or else the post-edit column, or add one. The MT stays.

    The column is `delivered` where `post_edit` would pass a text off as the post-edit of a draft that it was
    not made from: beside several drafts, or for work from scratch or from another system's draft.
    """
    layouts, _ = _layouts(_sheets(file, hints), hints, "source")
    fillings = []
    for layout in layouts:
        sheet, prefix, groups = layout.sheet, _prefix(layout, layouts), group_rows(layout)
        name, column = "post_edit", layout.one("post_edit")
        if (empty := _empty_column(layout, hints.target_lang)) is not None:
            column = empty
        elif (
            layout.roles.count("mt") > 1
            or len(groups) < len(sheet.rows)
            or any(
                segment.id in hints.drafts and hints.drafts[segment.id] != without_marks(draft.text)[0]
                for segment in segments(layout, groups, prefix, silent)
                for draft in segment.drafts
            )
        ):
            name, column = "delivered", sheet.find("delivered")
        texts = {
            sheet.row_numbers[index]: translations[prefix + group.id]
            for group in groups
            if prefix + group.id in translations
            for index in group.rows
        }
        if column is None:
            fillings.append(Filling(sheet, len(sheet.header), name, texts))
        else:
            fillings.append(Filling(sheet, column, sheet.header[column], texts))
    return _container(file).fill(file, fillings, partial(is_known, hints=hints))


def _empty_column(layout: Layout, language: str) -> int | None:
    """The column that is headed by this language and waits for its text."""
    sheet = layout.sheet
    empty = {
        named: column
        for column, header in enumerate(sheet.header)
        if layout.roles[column] in ("label", "post_edit")
        and (named := language_named(header))
        and not any(row[column].strip() for row in sheet.rows)
    }
    return empty.get(closest_language(language, list(empty)) or "")


def read_work(file: File, hints: Hints) -> Sequence[Unit]:
    sheets = _sheets(file, hints)
    if annotated := list(filter(mqm.is_mqm_table, sheets)):
        return [unit for sheet in annotated for unit in mqm.read_mqm(sheet, file.name)]
    layouts, remarks = _layouts(sheets, hints, "mt", finished=True)
    for remark in remarks:
        remark_on(f"{file.name}: {remark}")
    each = (units(layout, file.name, _prefix(layout, layouts)) for layout in layouts)
    return kept(Unit, chain.from_iterable(each), on_disk=file.is_large)


def read_terms(file: File, hints: Hints) -> list[Term]:
    sheets = read_sheets(file, partial(glossary.is_header, hints=hints), headless=True)
    headed = [sheet for sheet in sheets if sheet.header_row]
    return [term for sheet in headed or sheets for term in glossary.terms(sheet, hints)]


def read_memory(file: File, hints: Hints) -> list[MemoryEntry]:
    return [MemoryEntry(term.source, term.target) for term in read_terms(file, hints)]


FILTER = Filter(
    read_documents=read_documents,
    write_translation=write_translation,
    read_work=read_work,
    read_terms=read_terms,
    read_memory=read_memory,
)
