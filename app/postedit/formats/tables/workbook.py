"""Excel workbooks."""

import io
import re
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from postedit.core.errors import InputError
from postedit.core.segments import File
from postedit.formats import limits, zips
from postedit.formats.table_output import DICTIONARY_HEADER
from postedit.formats.tables.sheet import (
    HEADER_SEARCH_ROWS,
    Filling,
    Recognise,
    Sheet,
    as_text,
    is_filled,
    sheet_from_grid,
)

_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)[0-9]""")
_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]*([0-9]{4,})""")


def read_sheets(file: File, recognise: Recognise, headless: bool) -> list[Sheet]:
    """The visible sheets."""
    _check_extent(file)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        grids = {
            sheet.name: _grid(workbook.get_sheet_by_name(sheet.name, load_merged_cells=True), recognise)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, ValueError, OverflowError, OSError) as error:
        raise InputError(f"this is not a readable Excel workbook ({error})", file=file.name) from None
    hidden = tuple(
        f"The hidden sheet {sheet.name!r} was passed over."
        for sheet in workbook.sheets_metadata
        if sheet.visible != SheetVisibleEnum.Visible
    )
    return [
        sheet_from_grid(
            file.name,
            grid,
            recognise,
            headless=headless,
            name=name,
            remarks=hidden,
        )
        for name, grid in grids.items()
        if len(grids) == 1 or grid[:1] != [DICTIONARY_HEADER]
    ]


def fill(file: File, fillings: Sequence[Filling], recognise: Recognise) -> File:
    from postedit.formats.tables.workbook_filling import fill_cells

    return fill_cells(file, fillings)


def _grid(sheet: CalamineSheet, recognise: Recognise) -> list[list[str]]:
    grid = [
        [cell.replace("\r\n", "\n") if type(cell) is str else _text(cell) for cell in row]
        for row in sheet.to_python(False, preserve_errors=True)
    ]
    # A cell merged over several rows, such as the source of several drafts, belongs to each of them.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(grid) and column < len(grid[top]) and (text := grid[top][column]):
            for row in range(top + 1, min(bottom + 1, len(grid))):
                if (
                    grid[row][column]
                    or not is_filled(grid[row])
                    or (top < HEADER_SEARCH_ROWS and recognise(text))
                ):
                    break
                grid[row][column] = text
    return grid


def _text(cell: object) -> str:
    return as_text(getattr(cell, "value", cell))


def _check_extent(file: File) -> None:
    """Calamine makes every cell up to a sheet's last, so one far cell could take all memory."""
    with zips.opened(file) as archive:
        for info in archive.infolist():
            columns, rows, tail = {b"A"}, 1, b""
            for chunk in zips.chunks(archive, info):
                if "sheet" in info.filename.lower():
                    text = tail + chunk
                    columns.update(_COLUMN.findall(text))
                    rows = max(rows, *(int(row[:12]) for row in {b"1", *_ROW.findall(text)}))
                    tail = chunk[-100:]
            last = max(columns, key=lambda letters: (len(letters), letters.upper()))[:5].upper()
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
            limits.check_shape(file.name, rows, width)
