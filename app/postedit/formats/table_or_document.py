"""A workbook or a JSON file may be a table of segments, or a document to translate in place."""

import re
from functools import partial

from postedit.core.errors import InputError, LimitError
from postedit.core.progress import Progress
from postedit.core.projects.segments import Document, File
from postedit.formats.hints import Hints
from postedit.formats.io.encoding import decode
from postedit.formats.registry import FORMATS, Format, extension
from postedit.formats.tables import format as tables
from postedit.formats.tables.columns import is_known

_AS_DOCUMENT = {"xlsx": "workbook", "jsonl": "json"}
_RECORDS = re.compile(r"\A\s*\[\s*\{|\}[ \t]*[\r\n]\s*\{")
"""An array of objects, or objects on lines of their own."""


def may_be_either(file: File, format: Format) -> bool:
    return format.name == "xlsx" or (format.name == "jsonl" and extension(file.name) == "json")


def read_either(file: File, format: Format, hints: Hints, progress: Progress) -> list[Document]:
    """A table, if it can be read as one or is plainly meant as one. The role `document` for the file overrides that."""
    role = hints.roles.get(file.name)
    if role != "document":
        try:
            return tables.read_documents(file, hints, progress)
        except InputError as error:
            # JSON strings on one line look like a table with a column for each key, of which there may be too many.
            is_too_large = isinstance(error, LimitError) and format.name == "xlsx"
            if role or is_too_large or _is_meant_as_table(file, format, hints):
                raise
    read = FORMATS[_AS_DOCUMENT[format.name]].filter.read_documents
    assert read
    return read(file, hints, progress)


def _is_meant_as_table(file: File, format: Format, hints: Hints) -> bool:
    if format.name == "jsonl":
        return bool(_RECORDS.search(decode(file).text))
    from postedit.formats.tables.files.xlsx import read_sheets

    known = partial(is_known, hints=hints)
    # One header that names a text, or two that name languages.
    return any(
        sum(rank for rank in map(known, sheet.header) if rank > 1) >= 3
        for sheet in read_sheets(file, known, False)
    )
