"""CSV and TSV, with any usual separator, and with quotation marks that do not follow RFC 4180."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from postedit.core.errors import InputError
from postedit.core.projects.segments import File
from postedit.formats.io import limits
from postedit.formats.io.encoding import TextInParts
from postedit.formats.registry import extension
from postedit.formats.tables.sheet import (
    Filling,
    Grid,
    Recognise,
    Sheet,
    as_rows,
    find_header,
    is_filled,
    sheet_from_grid,
)

_FORMULA = re.compile(r"'*+\s*+[-=+@].", re.DOTALL)
_SIGNED_NUMBER = re.compile(r"[-+][0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?")
_CALL = re.compile(
    r"""\||![\w$]|['\]]!|\#\$                      # another program, or a cell of another file
    |[0-9A-Za-z_.\u00c0-\u052f]                    # a function's name, and arguments that are not plain words
     (?:\(|\s+\((?!(?=[^()]*?(?:[^\W\d]{2}\b|\w\ \w))[\w ,.'’%/¿¡?!-]*\)))""",
    re.VERBOSE,
)
_LINE = re.compile(r"[^\n]*+\n|[^\n]+")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_SEPARATOR_LINE = re.compile(r'"?sep=([,;|\t])"?\n')

csv.field_size_limit(limits.MAX_FILE_BYTES)


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _SIGNED_NUMBER.fullmatch(text)


def _delivered(text: str) -> str:
    """A text for the client's own file, where lines of dialogue and lists must stay as they are written.

    It gets the apostrophe only if it starts with `=`, or could call something.
    """
    guarded = _is_formula(text) and (text.lstrip()[0] in "='" or _CALL.search(text))
    return "'" + text if guarded else text


def as_csv(rows: Sequence[Sequence[str]]) -> bytes:
    """Rows of a client's table, as a file of their own."""
    lines = (",".join(_quoted(_delivered(cell), ",") for cell in row) or '""' for row in rows)
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _quoted(text: str, separator: str) -> str:
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def without_formula(text: str) -> str:
    """What a spreadsheet would run as a formula gets an apostrophe; reading removes it."""
    return "'" + text if _is_formula(text) else text


@dataclass(frozen=True, slots=True)
class _Parsed:
    grid: Grid
    separator: str
    uses_quotes: bool


def read_sheets(file: File, recognise: Recognise, headless: bool) -> list[Sheet]:
    text = TextInParts(file)
    parsed = _parse(file, text, recognise)
    grid = parsed.grid
    _check_widths(file.name, parsed, recognise)
    starts = (f"{parsed.separator}'", "\n'", "\"'")
    if any("'" in part and (part[0] == "'" or any(start in part for start in starts)) for part in text):
        rows = (
            [cell[1:] if cell[:1] == "'" and _is_formula(cell[1:]) else cell for cell in row] for row in grid
        )
        grid = as_rows(rows, on_disk=file.is_large)
    mark = "," if parsed.separator == ";" and any(";" in part for part in text) else "."
    return [
        sheet_from_grid(
            file.name, grid, recognise, headless=headless, decimal_mark=mark, remarks=text.remarks
        )
    ]


def fill(file: File, fillings: Sequence[Filling], recognise: Recognise) -> File:
    (filling,) = fillings
    text = TextInParts(file)
    parsed = _parse(file, text, recognise)
    separator, texts = parsed.separator, filling.with_header()
    literal = not parsed.uses_quotes and not any(re.search(f"[\n\r{separator}]", t) for t in texts.values())
    table_rows = {filling.sheet.header_row, *filling.sheet.row_numbers}
    lines = []
    for number, row in enumerate(parsed.grid, 1):
        if number in table_rows:
            row += [""] * (filling.column + 1 - len(row))
        if number in texts:
            row[filling.column] = _delivered(texts[number])
        lines.append(separator.join(row if literal else (_quoted(cell, separator) for cell in row)))
    if declared := _SEPARATOR_LINE.match(next(iter(text), "")):
        lines[0] = declared[0].rstrip("\n")
    return File(file.name, text.encode("\n".join([*lines, ""]).replace("\n", text.line_end)))


def _parse(file: File, text: TextInParts, recognise: Recognise) -> _Parsed:
    separators = ",;\t|" if extension(file.name) == "csv" else "\t,;|"
    start = next(iter(text), "")
    if declared := _SEPARATOR_LINE.match(start):
        separators, start = declared[1], start[declared.end() - 1 :]
    separator, header = _separator(separators, start, recognise)

    def parts() -> Iterator[str]:
        return chain([start], islice(text, 1, None))

    def kept(rows: Iterable[list[str]]) -> Grid:
        return as_rows(rows, on_disk=file.is_large)

    has_quotes = _check_size(file.name, parts(), separator)
    if separator == "\t" and has_quotes:
        literal = kept(line.split("\t") for part in parts() for line in part.removesuffix("\n").split("\n"))
        if _is_even(literal, recognise) and not _was_quoted(literal):
            return _Parsed(literal, separator, False)
        del literal
    spaced = len(header) > 1 and all(cell[:1] == " " for cell in header[1:] if cell)
    try:
        reader = csv.reader(
            chain.from_iterable(map(_LINE.findall, parts())),
            delimiter=separator,
            strict=True,
            skipinitialspace=spaced,
        )
        grid = kept(islice(reader, limits.MAX_SEGMENTS + 2))
        limits.check_count(file.name, len(grid) - 1, "rows")
        return _Parsed(grid, separator, True)
    except csv.Error:
        # Quoting is broken somewhere, so a quotation mark may be text. Trust it within a line first.
        grid = kept(row for part in parts() for row in _lenient(part, separator, multiline=False))
        if not _is_even(grid, recognise):
            grid = kept(_lenient("".join(parts()), separator, multiline=True))
        return _Parsed(grid, separator, True)


def _check_size(name: str, parts: Iterable[str], separator: str) -> bool:
    """Refuses what is plainly too large, before any row is made. Gives whether there is a quotation mark."""
    lines, separators, has_quotes = 1, 0, False
    for part in parts:
        lines, separators = lines + part.count("\n"), separators + part.count(separator)
        has_quotes = has_quotes or '"' in part
        limits.check_count(name, lines // 2, "rows")
    if not has_quotes:
        limits.check_count(name, lines - 2, "rows")
    if separators > limits.MAX_CELLS:
        limits.check_shape(name, lines, 1 + separators // lines)
    return has_quotes


def _separator(separators: str, text: str, recognise: Recognise) -> tuple[str, list[str]]:
    """The one that gives the most recognised headers, and then the most rows as wide as its header."""
    start = "\n".join(text[:100_000].split("\n")[:60])
    candidates = []
    for separator in separators:
        rows = list(_lenient(start, separator, multiline=False))
        top, known = find_header(rows, recognise)
        even = sum(len(row) == len(rows[top]) for row in rows[top:])
        candidates.append(((known, len(rows[top]) > 1, even), separator, rows[top]))
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _lenient(text: str, separator: str, multiline: bool) -> Iterator[list[str]]:
    """Rows in which a field is quoted only if it is quoted properly; other quotation marks are text."""
    inside = '[^"]' if multiline else '[^"\n]'
    field = re.compile(rf'(?:"((?:{inside}++|"")*+)"|([^\n{separator}]*+))([\n{separator}])')
    row = []
    for quoted, plain, end in map(re.Match.groups, field.finditer(text.removesuffix("\n") + "\n")):
        row.append(plain if quoted is None else quoted.replace('""', '"'))
        if end == "\n":
            yield row
            row = []


def _is_even(grid: Grid, recognise: Recognise) -> bool:
    top, _ = find_header(grid, recognise)
    width = len(grid[top])
    return all(len(row) == width or not is_filled(row) for row in grid[top:])


def _was_quoted(grid: Grid) -> bool:
    """Whether the quotation marks in a TSV file are a program's quoting, and not those of quoted speech."""

    def cells() -> Iterator[str]:
        return filter(None, chain.from_iterable(grid))

    if not all(_QUOTED.fullmatch(cell) for cell in cells() if '"' in cell):
        return False
    if any('""' in cell for cell in cells()):
        return True
    # R and "quote all" quote every text, a header included; Excel quotes every text that has a comma.
    if any(len(row) > 1 and all(cell.startswith('"') for cell in row) for row in grid[:1]):
        return True
    return all(("," in cell) == ('"' in cell) for cell in cells()) or all(
        '"' in cell or not any(map(str.isalpha, cell)) for cell in cells()
    )


def _check_widths(name: str, parsed: _Parsed, recognise: Recognise) -> None:
    """Refuse rows that a stray separator or line break has cut. A row may leave out its last, empty cells."""
    grid = parsed.grid
    top, known = find_header(grid, recognise)
    width = len(grid[top]) if grid else 0
    for index, row in enumerate(grid[top + 1 :], top + 1):
        if len(row) == width or not is_filled(row):
            continue
        cut = len(row) == 1 or (index + 1 < len(grid) and len(row) + len(grid[index + 1]) == width + 1)
        if is_filled(row[width:]) or (len(row) < width and cut):
            culprit = "a line break" if len(row) < width else f"the separator {parsed.separator!r}"
            raise InputError(
                f"the row has {len(row)} cell(s) and the {'header' if known else 'first row'} has {width}; "
                f"a cell that contains {culprit} must be in quotation marks, and each quotation mark inside "
                "it must be doubled",
                file=name,
                place=f"row {index + 1}",
            )
