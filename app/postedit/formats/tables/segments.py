"""The rows of a table as segments to translate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from postedit.core.progress import Progress
from postedit.core.projects.segments import EMPTY, FROM_SCRATCH, Draft, Segment
from postedit.formats.tables.columns import Layout
from postedit.formats.tables.times import MS_PER

YES = frozenset({"true", "yes", "y", "1", "x", "locked", "wahr", "vrai", "verdadero"})


class RowGroup(msgspec.Struct, gc=False):
    """The rows of one segment: one for each system."""

    document: str
    id: str
    rows: tuple[int, ...]


def group_rows(layout: Layout) -> list[RowGroup]:
    sheet, ids, documents = layout.sheet, layout.one("segment_id"), layout.one("document")
    groups: list[RowGroup] = []
    by_document: defaultdict[str, dict[str, RowGroup]] = defaultdict(dict)
    later_rows: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for index, row in enumerate(sheet.rows):
        document = "" if documents is None else row[documents].strip()
        own = by_document[document]
        segment_id = (
            str(len(own) + 1) if ids is None else row[ids].strip() or f"row {sheet.row_numbers[index]}"
        )
        if segment_id in own:
            later_rows[document, segment_id].append(index)
        else:
            own[segment_id] = RowGroup(document, segment_id, (index,))
            groups.append(own[segment_id])
    for (document, segment_id), rows in later_rows.items():
        by_document[document][segment_id].rows += tuple(rows)
    return groups


def segments(
    layout: Layout, groups: Sequence[RowGroup], prefix: str, progress: Progress
) -> Iterator[Segment]:
    """One segment for each group. `prefix` goes before each id."""
    sheet, row_at = layout.sheet, layout.sheet.rows.__getitem__
    source, system, locked, limit = map(layout.one, ("source", "system", "locked", "max_length"))
    if source is None:
        raise layout.missing("source")
    references, notes = layout.all("reference"), layout.all("note")
    label_columns = layout.labels("translator", "rating", *MS_PER, "status", "mode", "position")
    lengths = None if limit is None else sheet.numbers(limit, whole=True)
    for done, group in enumerate(groups):
        if not done % 4096:
            progress(done, len(groups))
        rows = [*map(row_at, group.rows)]
        first = rows[0]
        labels = (
            {name: first[column] for name, column in label_columns if first[column]} if label_columns else {}
        )
        own: list[tuple[str, int]] = []
        if len(group.rows) > 1:
            _check_drafts(layout, group, rows, source, system)
            own = [(name, at) for name, at in label_columns if any(row[at] != first[at] for row in rows)]
            labels = {name: value for name, value in labels.items() if name not in dict(own)}
        drafts = []
        for row in rows:
            named = "" if system is None else row[system].strip()
            for column, name in layout.systems.items():
                if row[column].strip() and named != FROM_SCRATCH:
                    name = f"{named} {name}" if named and len(layout.systems) > 1 else named or name
                    differing = {label: row[at] for label, at in own if row[at]} if own else EMPTY
                    drafts.append(Draft(name, row[column], differing or EMPTY))
        length = lengths[group.rows[0]] if lengths else None
        yield Segment(
            prefix + group.id,
            first[source],
            tuple(drafts),
            _distinct(rows, references) if references else (),
            labels or EMPTY,
            locked=not first[source].strip() or (locked is not None and first[locked].strip().lower() in YES),
            notes=_distinct(rows, notes) if notes else (),
            max_length=int(length) if length and 0 < length < 2**31 else None,
        )


def _distinct(rows: list[list[str]], columns: list[int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for row in rows for at in columns if (text := row[at]).strip()))


def _check_drafts(
    layout: Layout, group: RowGroup, rows: list[list[str]], source: int, system: int | None
) -> None:
    sheet = layout.sheet
    seen: dict[str, int] = {}
    for index, row in zip(group.rows, rows, strict=True):
        name = "" if system is None else row[system].strip()
        if name in seen:
            earlier, fault = seen[name], "" if system is None else f", with the same system {name!r}"
        elif row[source].strip() != rows[0][source].strip():
            earlier, fault = group.rows[0], ", with another source text"
        else:
            seen[name] = index
            continue
        raise sheet.error(
            f"the id {group.id!r} is also used in row {sheet.row_numbers[earlier]}{fault}. Rows may share "
            "an id only as drafts of one source by different systems; if the column does not contain ids, give it "
            "the role label",
            index,
            layout.one("segment_id"),
        )
