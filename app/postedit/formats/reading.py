"""Files in: work to do, finished work, plain tables, glossaries and memories."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from postedit.core.disk_list import DiskList, kept
from postedit.core.errors import InputError
from postedit.core.progress import Progress, silent
from postedit.core.projects.refusals import Refusal, reasons
from postedit.core.projects.segments import Document, File, MemoryEntry, Term
from postedit.core.projects.units import Unit
from postedit.formats.bilingual.versions import Version, finished_work
from postedit.formats.detection import detect_files, refusing, unpacked
from postedit.formats.documents import aligned
from postedit.formats.filter import Filter
from postedit.formats.highlights import units_with_highlights, with_highlights
from postedit.formats.hints import Hints
from postedit.formats.io import limits
from postedit.formats.io.zips import UniqueNames
from postedit.formats.registry import FORMATS, Format, identify
from postedit.formats.remarks import remark_on
from postedit.formats.repeats import Repeats, named_apart
from postedit.formats.table_or_document import may_be_either, read_either
from postedit.formats.tables import format as tables
from postedit.formats.tables.columns import lay_out
from postedit.formats.tables.sheet import Sheet, sheet_from_records
from postedit.formats.tables.units import units
from postedit.formats.text.language_checks import differ

__all__ = [
    "Hints",
    "read_documents",
    "read_memory",
    "read_table",
    "read_terms",
    "read_work",
    "read_work_to_store",
    "units_from_rows",
]

_NO_HINTS = Hints()
_TEXT = ("text", "markdown")
"""Where a table is asked for, these are read as one."""
_Reader = TypeVar("_Reader")
_Entry = TypeVar("_Entry", Term, MemoryEntry)


def _required(reader: _Reader | None, file: File, format: Format, holds: str) -> _Reader:
    if reader is None:
        raise InputError(f"this is {format.title}, which contains no {holds}", file=file.name)
    return reader


def read_documents(
    files: Sequence[File],
    hints: Hints = _NO_HINTS,
    progress: Progress = silent,
    refused: list[Refusal] | None = None,
) -> list[Document]:
    """The documents in these files, with unique names. Progress is in bytes.

    With a list for the `refused`, a file that cannot be used goes there, as long as another can be used.
    """
    found = detect_files(files, hints, finished=False, refused=refused)
    sizes = [file.size for file, _ in found.whole]
    sizes += [sum(part.file.size for part in parts) for parts in found.aligned]
    steps, whole = iter(sizes), sum(sizes)
    start = size = 0

    def share() -> Progress:
        nonlocal start, size
        start, size = start + size, next(steps)
        return lambda done, total: progress(start + size * done // max(total, 1), whole)

    documents: list[Document] = []
    count = 0
    for file, format in found.whole:
        before = len(documents)
        with refusing(refused, file):
            documents += _within_limits(_documents(file, format, found.hints_for(file), share()))
        count += sum(len(document.segments) for document in documents[before:])
        limits.check_count(file.name, count)
    for parts in found.aligned:
        with refusing(refused, *(part.file for part in parts)):
            documents += _within_limits([aligned.document(parts, share())])
    limits.check_count(", ".join(file.name for file in files), sum(len(one.segments) for one in documents))
    empty = [document.name for document in documents if not document.segments]
    if len(empty) == len(documents):
        if refused:
            raise InputError(reasons(refused))
        raise InputError("there are no segments to translate", file=", ".join(empty))
    remarks = [f"{name} was skipped: it has no segments." for name in empty]
    remarks += [
        f"{name} was skipped: it contains no segments that can be read." for name in found.passed_over
    ]
    names = UniqueNames()
    documents = [replace(with_highlights(d), name=names.take(d.name)) for d in documents if d.segments]
    documents[0] = replace(documents[0], remarks=(*documents[0].remarks, *remarks))
    progress(whole, whole)
    return documents


def _documents(file: File, format: Format, hints: Hints, progress: Progress) -> list[Document]:
    if may_be_either(file, format):
        return read_either(file, format, hints, progress)
    return _required(format.filter.read_documents, file, format, "segments to translate")(
        file, hints, progress
    )


def _within_limits(documents: list[Document]) -> list[Document]:
    for document in documents:
        for segment in document.segments:
            limits.check_text(document.name, segment.id, segment.source)
            for draft in segment.drafts:
                limits.check_text(document.name, segment.id, draft.text)
            for reference in segment.references:
                limits.check_text(document.name, segment.id, reference)
    return documents


def read_work(files: Sequence[File], hints: Hints = _NO_HINTS) -> list[Unit]:
    """The units of finished, or partly finished, work in these files. See `remarks` for what it passes over."""
    return list(read_work_to_store(files, hints))


def read_work_to_store(files: Sequence[File], hints: Hints) -> Sequence[Unit]:
    """`read_work`, but where all files are large tables, XLIFF or TMX, their units stay on disk."""
    found = detect_files(files, hints, finished=True)
    work: list[Sequence[Unit]] = []
    on_disk = bool(found.whole)
    versions, repeats = [], Repeats()
    for name in found.passed_over:
        remark_on(f"{name} was skipped: it contains no finished work that can be read.")
    for file, format in found.whole:
        reader = _required(format.filter.read_work, file, format, "finished post-editing")
        read = reader(file, found.hints_for(file))
        on_disk &= isinstance(read, DiskList)
        version = Version(file.name, read)
        # A bilingual file that does not keep its MT may rightly equal its earlier version: nothing was edited.
        may_repeat = named_apart(file, hints.roles) or (format.bilingual and not version.stands_alone)
        if not may_repeat and repeats.is_copy(file):
            continue
        if format.bilingual:
            versions.append(version)
        else:
            work.append(repeats.new_work(file, read) if len(found.whole) > 1 else read)
    work.append(kept(Unit, finished_work(versions, hints), on_disk=on_disk))
    for parts in found.aligned:
        if not repeats.is_copied_set([(part.role, part.file) for part in parts]):
            work.append(aligned.work(parts))
    if not any(work):
        raise InputError("there are no segments", file=", ".join(file.name for file in files))
    languages = {(unit.source_lang, unit.target_lang) for unit in chain.from_iterable(work)}
    for at, (side, given) in enumerate((("source", hints.source_lang), ("target", hints.target_lang))):
        if others := sorted({pair[at] for pair in languages if differ(pair[at], given)}):
            remark_on(f"The {side} language is set to {given}, although the files say {', '.join(others)}.")
    return units_with_highlights(_checked(chain.from_iterable(work), hints), on_disk=on_disk)


def units_from_rows(rows: Iterable[Mapping[str, object]]) -> list[Unit]:
    """Finished work from rows in memory, read like those of a table."""

    def numbered() -> Iterable[tuple[int, Mapping[str, object]]]:
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                cause = f"a row must map column names to values, and this is a {type(row).__name__}"
                raise InputError(cause, place=f"row {number}")
            yield number, row

    sheet = sheet_from_records("", numbered())
    work = units(lay_out(sheet, _NO_HINTS, finished=True), "") if sheet.rows else ()
    return list(units_with_highlights(_checked(work, _NO_HINTS), on_disk=False))


def _checked(work: Iterable[Unit], hints: Hints) -> Iterator[Unit]:
    for unit in work:
        limits.check_texts(
            unit.document, unit.segment_id, (unit.source, unit.mt, unit.post_edit, *unit.references)
        )
        languages = hints.source_lang or unit.source_lang, hints.target_lang or unit.target_lang
        is_named = languages == (unit.source_lang, unit.target_lang)
        yield unit if is_named else replace(unit, source_lang=languages[0], target_lang=languages[1])


def read_table(file: File, known_headers: Iterable[str] = ()) -> Sheet:
    """A plain table. The known headers, in any spelling, help to find the header row and the right sheet.

    Sheets with the same header are read as one.
    """
    limits.check_file_size(file.name, file.size)
    if (format := identify(file)) and format.name not in _TEXT and format.module != "tables.format":
        raise InputError(f"this is {format.title}, not a table", file=file.name)
    return tables.read_table(file, known_headers)


def read_terms(
    file: File, source_lang: str, target_lang: str, roles: Mapping[str, str] | None = None
) -> list[Term]:
    """The terms of a TBX file or a table."""
    hints = Hints(source_lang, target_lang, roles or {})
    return list(_entries(file, hints, lambda filter: filter.read_terms, "glossary"))


def read_memory(
    file: File, source_lang: str, target_lang: str, roles: Mapping[str, str] | None = None
) -> Iterator[MemoryEntry]:
    """The pairs of a TMX file or a table, one at a time. A fault in the file may come to light at its end."""
    hints = Hints(source_lang, target_lang, roles or {})
    return _entries(file, hints, lambda filter: filter.read_memory, "translation memory")


def _entries(
    file: File,
    hints: Hints,
    reader: Callable[[Filter], Callable[[File, Hints], Iterable[_Entry]] | None],
    holds: str,
) -> Iterator[_Entry]:
    count = 0
    for member, _ in unpacked([file]):
        format = identify(member)
        format = FORMATS["tsv"] if format is None or format.name == "text" else format
        for entry in _required(reader(format.filter), member, format, holds)(member, hints):
            count += 1
            limits.check_count(file.name, count, "entries")
            note = entry.note if isinstance(entry, Term) else ""
            limits.check_texts(file.name, str(count), (entry.source, entry.target, note))
            yield entry
    if not count:
        pair = f" for {hints.source_lang} to {hints.target_lang}" if hints.source_lang else ""
        raise InputError(f"the {holds} has no entries{pair}", file=file.name)
