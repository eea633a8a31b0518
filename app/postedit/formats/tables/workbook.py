"""Excel workbooks."""

import io
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from postedit.core.errors import InputError
from postedit.core.segments import File
from postedit.formats.table_output import DICTIONARY_HEADER
from postedit.formats.tables.sheet import (
    Filling,
    Recognise,
    Sheet,
    as_text,
    find_header,
    is_filled,
    sheet_from_grid,
)
from postedit.formats.tables.workbook_limits import check_workbook


def read_sheets(file: File, recognise: Recognise, headless: bool) -> list[Sheet]:
    """The visible sheets."""
    check_workbook(file)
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
    header, _ = find_header(grid, recognise)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if header < top < len(grid) and column < len(grid[top]) and (text := grid[top][column]):
            for row in range(top + 1, min(bottom + 1, len(grid))):
                if grid[row][column] or not is_filled(grid[row]):
                    break
                grid[row][column] = text
    return grid


def _text(cell: object) -> str:
    return as_text(getattr(cell, "value", cell))
