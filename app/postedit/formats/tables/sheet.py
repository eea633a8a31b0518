"""A table's header and rows, whatever kind of file they came from."""

import datetime
import math
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

from postedit.core.disk_list import DiskList
from postedit.core.errors import InputError
from postedit.formats.io import limits

Recognise = Callable[[str], int]
"""How surely a cell is one of the headers that the caller looks for; 0 where it is none."""
Grid = Sequence[list[str]]

HEADER_SEARCH_ROWS = 40
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"})
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[ '’{other}][0-9]{{3}})+(?!.*[eE]))"
        rf"(?:[{mark}][0-9]*)?(?:[eE][-+]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}


def header_key(header: str) -> str:
    """A header without the letter case, spaces and punctuation in which its spellings differ."""
    return "".join(filter(str.isalnum, normalize("NFKC", header).casefold())) or header.strip()


def as_rows(rows: Iterable[list[str]], *, on_disk: bool) -> Grid:
    # With `list`, no other thread would run until the last row, not even one that has the database's lock.
    return DiskList.of(list[str], rows) if on_disk else [row for row in rows]  # noqa: C416


def as_text(value: object) -> str:
    """A typed cell as a person sees it: 7 rather than 7.0, and nothing for a missing value."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return "" if math.isnan(value) else str(value).removesuffix(".0")
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)


@dataclass(frozen=True, slots=True)
class Sheet:
    file: str
    header: list[str]
    rows: Grid
    """Each as long as the header. Empty rows are left out."""
    row_numbers: Sequence[int]
    """For each row, the number that a spreadsheet or a text editor shows."""
    name: str = ""
    """The sheet's name in a workbook."""
    header_row: int = 0
    """The header's number; 0 where it is no row of the file."""
    decimal_mark: str = "."
    """The usual one for this kind of file: a comma where semicolons separate the cells."""
    remarks: tuple[str, ...] = ()

    def find(self, *headers: str) -> int | None:
        """The column with the first of these headers that the sheet has, however it is spelled."""
        keys = [header_key(header) for header in self.header]
        return next((keys.index(key) for key in map(header_key, headers) if key in keys), None)

    def texts(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def place(self, row: int, column: int | None = None) -> str:
        """Where `rows[row]` is, in words."""
        sheet = f"sheet {self.name!r}, " if self.name else ""
        return f"{sheet}row {self.row_numbers[row]}" + (
            "" if column is None else f", column {self.header[column]!r}"
        )

    def error(self, cause: str, row: int, column: int | None = None) -> InputError:
        return InputError(cause, file=self.file, place=self.place(row, column))

    def numbers(self, column: int, *, whole: bool = False) -> list[float | None]:
        """A column as numbers, with None for empty cells and `NA`.

        The column as a whole says whether its decimal mark is a point or a comma. Where nothing does,
        a number like `1,234` is a decimal if it has the usual mark, and is refused if it has the other.
        In a column that should be `whole`, such as a count or milliseconds, it is in thousands.
        """
        texts = self.texts(column)
        cells = {text: normalize("NFKC", text).strip().replace("−", "-") for text in dict.fromkeys(texts)}
        values: dict[str, float | None] = {}
        marks = [".", ","]
        for text, cell in cells.items():
            if cell.lower() not in _MISSING:
                fitting = [mark for mark in marks if _number(cell, mark) is not None]
                if not fitting:
                    mixed = any(_number(cell, mark) is not None for mark in ".,")
                    cause = (
                        "does not use the same decimal separator as the rows above"
                        if mixed
                        else "is not a number"
                    )
                    raise self.error(f"{text[:40]!r} {cause}", texts.index(text), column)
                marks = fitting
        mark = self.decimal_mark if len(marks) > 1 else marks[0]
        for text, cell in cells.items():
            if whole and len(marks) > 1:
                values[text] = _number(cell, "." if "," in cell else ",")
                continue
            if len(marks) > 1 and ("," if mark == "." else ".") in cell:
                cause = (
                    f"{text!r} is ambiguous, because its separator could mark decimals or thousands; for "
                    "decimals add a 0 at the end, and for thousands remove the separator"
                )
                raise self.error(cause, texts.index(text), column)
            values[text] = _number(cell, mark)
        return [values[text] for text in texts]


def _number(cell: str, mark: str) -> float | None:
    if not _NUMBER[mark].fullmatch(cell):
        return None
    try:
        value = float(re.sub(rf"[^-+0-9eE{mark}]", "", cell).replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def is_filled(row: Sequence[str]) -> bool:
    return any(map(str.strip, row))


def find_header(rows: Iterable[Sequence[str]], recognise: Recognise) -> tuple[int, int]:
    """The index of the header among the first rows, and how strongly its cells are recognised.

    A row that is no more than half as full as the fullest is a title, unless it is the best recognised.
    """
    top = list(islice(((i, row) for i, row in enumerate(rows) if is_filled(row)), HEADER_SEARCH_ROWS))
    if not top:
        return 0, 0
    weights = [
        [weight for cell in set(row) if 0 < len(cell) < 100 and (weight := recognise(cell))] for _, row in top
    ]
    filled = [sum(map(bool, row)) for _, row in top]
    fullest, every = max(filled), range(len(top))
    chosen = next((n for n in every if len(weights[n]) > 1 and filled[n] > max(2, fullest / 2)), None)
    if chosen is None and max(map(len, weights)) < 2 and filled[0] == fullest > 1:
        chosen = 0  # One word in a later row, such as "No", is more likely text than a header.
    if chosen is None:
        chosen = max(every, key=lambda n: (sum(weights[n]), 2 * filled[n] > fullest))
    return top[chosen][0], sum(weights[chosen])


def sheet_from_grid(
    file: str,
    grid: Grid,
    recognise: Recognise,
    *,
    headless: bool = False,
    name: str = "",
    decimal_mark: str = ".",
    remarks: tuple[str, ...] = (),
) -> Sheet:
    """The table in a grid of cells. With `headless`, one with no recognised header has numbered columns."""
    top, known = find_header(grid, recognise)
    width = max(map(len, grid), default=0)
    limits.check_shape(file, len(grid), width)
    # One word such as `PE` does not make a header of a row that has numbers, or of a later row.
    doubtful = known == 3 and (any(map(str.isdigit, grid[top])) or any(map(is_filled, grid[:top])))
    if headless and (known < 3 or doubtful):
        top, header = -1, [""] * width
    else:
        header = [cell.strip() for cell in grid[top]] if grid else []
        header += [""] * (width - len(header))
    numbers, on_disk = array("q"), isinstance(grid, DiskList)

    def filled() -> Iterator[list[str]]:
        for number, row in enumerate(islice(grid, top + 1, None), top + 2):
            if row and (row[0].strip() or is_filled(row)):
                numbers.append(number)
                yield row if len(row) == width else row + [""] * (width - len(row))

    rows = as_rows(filled(), on_disk=on_disk)
    while header and not header[-1] and not any(row[len(header) - 1].strip() for row in rows):
        header.pop()
    if len(header) < width:
        rows = as_rows((row[: len(header)] for row in rows), on_disk=on_disk)
    if any(map(is_filled, grid[: max(top, 0)])):
        where = f" of the sheet {name!r}" if name else ""
        remarks += (f"Row {top + 1}{where} is the header; the rows above it were skipped.",)
    limits.check_texts(file, "header", header)
    header = [cell or str(number) for number, cell in enumerate(header, 1)]
    return Sheet(file, header, rows, numbers, name, top + 1, decimal_mark, remarks)


def sheet_from_records(file: str, records: Iterable[tuple[int, Mapping[str, object]]]) -> Sheet:
    """The table of numbered records, each of which names its own columns."""
    columns: dict[str, int] = {}
    rows, numbers = list[list[str]](), list[int]()
    for number, record in records:
        if not columns.keys() >= record.keys():
            columns |= {name: 0 for name in record if name not in columns}
            limits.check_shape(file, number, len(columns))
        elif not number % 1024:
            limits.check_shape(file, number, len(columns))
        if is_filled(row := [as_text(record.get(name)) for name in columns]):
            rows.append(row)
            numbers.append(number)
    limits.check_shape(file, len(rows), len(columns))
    for row in rows:
        row += [""] * (len(columns) - len(row))
    return Sheet(file, [str(name).strip() for name in columns], rows, numbers)


@dataclass(frozen=True, slots=True)
class Filling:
    """Texts to put into one column of a sheet, which is a new one if it lies past the header."""

    sheet: Sheet
    column: int
    header: str
    texts: Mapping[int, str]
    """By row number."""

    def with_header(self) -> Mapping[int, str]:
        is_new = self.column >= len(self.sheet.header) and self.sheet.header_row
        return {self.sheet.header_row: self.header, **self.texts} if is_new else self.texts
