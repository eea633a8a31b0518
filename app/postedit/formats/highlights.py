"""Given highlights, from wherever a file has them into one label of their draft. The marks leave the text."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from postedit.core.disk_list import kept
from postedit.core.errors import InputError
from postedit.core.highlights import spans
from postedit.core.projects.segments import Document, Segment
from postedit.core.projects.units import Unit
from postedit.formats.tables.sheet import header_key

_SPAN_COLUMNS = ("highlights", "spans", "errorspans")
_TAG_COLUMNS = ("tags", "wordtags", "mttagspredicted")
"""A column of these names may also hold something else, and is then an ordinary label."""
_SCORE_COLUMNS = ("score", "qescore", "qualityscore")


def with_highlights(document: Document) -> Document:
    """Where a document has any, each of its drafts gets the label: one without highlights was found correct."""
    names, has_marks = set[str](), False
    for segment in document.segments:
        if segment.labels:
            names.update(segment.labels)
        for draft in segment.drafts:
            if draft.labels:
                names.update(draft.labels)
            has_marks = has_marks or spans.has_marks(draft.text)
    if not ((columns := _columns(names)) or has_marks):
        return document
    is_wide = sum(column.role == "mt" for column in document.columns) > 1
    labels = Counter[bool]()  # The drafts that the file speaks of, by whether they have a highlight.

    def marked(segment: Segment) -> Segment:
        own = _drafts(document.name, segment, columns, is_wide)
        labels.update(bool(label) for _, label in own if label is not None)
        return structs.replace(
            segment,
            labels={name: value for name, value in segment.labels.items() if name != spans.LABEL},
            drafts=tuple(
                structs.replace(draft, text=text, labels={**draft.labels, spans.LABEL: label or ""})
                for draft, (text, label) in zip(segment.drafts, own, strict=True)
            ),
        )

    read = document.with_segments(map(marked, document.segments))
    remark = f"Highlights were read in {labels[True]:,} draft(s)."
    return replace(read, remarks=(*document.remarks, remark)) if labels else document


def units_with_highlights(work: Iterable[Unit], *, on_disk: bool) -> Sequence[Unit]:
    """As for a document."""
    marked: set[str] = set()

    def read_one(old: Unit) -> Unit:
        if (unit := _unit_with_highlights(old)) is not old:
            marked.add(unit.document)
        return unit

    read = kept(Unit, map(read_one, work), on_disk=on_disk)
    labelled = (
        replace(unit, labels={spans.LABEL: "", **unit.labels})
        if unit.mt and unit.document in marked
        else unit
        for unit in read
    )
    return kept(Unit, labelled, on_disk=on_disk) if marked else read


def _unit_with_highlights(unit: Unit) -> Unit:
    """In finished work only the marks must be sound: a column that cannot be read stays a label."""
    if not unit.mt or not (unit.labels or spans.has_marks(unit.mt)):
        return unit
    try:
        mt, label = _read(unit.mt, unit.labels, _columns(set(unit.labels)))
    except InputError as error:
        if not spans.has_marks(unit.mt):
            return unit
        raise InputError(str(error), file=unit.document, place=f"segment {unit.segment_id}") from None
    if label is None:
        return unit
    # A tool that shows the marks may leave some of them in its post-edit.
    post_edit = unit.post_edit and re.sub(r"(?i)</?(?:minor|major)>", "", unit.post_edit)
    return replace(unit, mt=mt, post_edit=post_edit, labels={**unit.labels, spans.LABEL: label})


def given_score(labels: Mapping[str, str]) -> str | None:
    return next((value for name, value in labels.items() if header_key(name) in _SCORE_COLUMNS), None)


def _columns(names: set[str]) -> list[str]:
    return sorted(name for name in names if header_key(name) in (*_SPAN_COLUMNS, *_TAG_COLUMNS))


def _drafts(
    document: str, segment: Segment, columns: list[str], is_wide: bool
) -> list[tuple[str, str | None]]:
    try:
        if is_wide and (
            shared := [name for name in columns if _holds_highlights(name, segment.labels.get(name, ""))]
        ):
            raise InputError(
                f"there are several MT columns, and it is not clear which one the column {shared[0]!r} "
                "refers to; put marks in the MT, or give each system its own row"
            )
        return [_read(draft.text, {**segment.labels, **draft.labels}, columns) for draft in segment.drafts]
    except InputError as error:
        raise InputError(str(error), file=document, place=f"segment {segment.id}") from None


def _holds_highlights(column: str, cell: str) -> bool:
    """A lone OK or BAD is a verdict on the whole segment."""
    if spans.are_tags(cell):
        return len(cell.split()) > 1
    return bool(cell.strip()) and header_key(column) in _SPAN_COLUMNS


def _read(mt: str, labels: Mapping[str, str], columns: list[str]) -> tuple[str, str | None]:
    """The MT without marks, and its label. That is None where the file says nothing of highlights."""
    given = spans.has_marks(mt)
    mt, found = spans.without_marks(mt) if given else (mt, [])
    for name in columns:
        cell = labels.get(name, "")
        if spans.are_tags(cell) and (_holds_highlights(name, cell) or len(mt.split()) == 1):
            given, found = True, found + spans.from_tags(mt, cell)
        elif _holds_highlights(name, cell):
            given, found = True, found + spans.from_spans(mt, cell)
    return mt, spans.written(spans.tidied(found)) if given else None
