"""XLIFF as work to do, as finished work, and written back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby
from operator import attrgetter

from msgspec import structs

from postedit.core.disk_list import kept, kept_like
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import MEMORY, Document, Draft, File, Segment
from postedit.core.projects.units import Unit
from postedit.formats.bilingual.versions import bilingual_unit, timed_visit
from postedit.formats.bilingual.xliff.slot import Dialect, Slot, inherited
from postedit.formats.bilingual.xliff.tools import user_names, version1_of
from postedit.formats.bilingual.xliff.version2 import Version2
from postedit.formats.content import Content
from postedit.formats.filter import Filter
from postedit.formats.hints import Hints
from postedit.formats.io import limits, xml
from postedit.formats.io.xml import Element
from postedit.formats.text.ids import UniqueIds
from postedit.formats.text.languages import is_same_language
from postedit.formats.text.markers import has_text, without_layout

_UNITS = ("trans-unit", "unit")
_Languages = tuple[str, str]


@dataclass(slots=True)
class _Found:
    id: str
    """Empty for a slot with no text."""
    slot: Slot
    content: Content
    unit: Element
    dialect: Dialect
    languages: _Languages
    """Those of its part of the file. The target's is empty where the part names the source's, as Xcode does."""

    def matches(self) -> Iterator[Draft]:
        for offer in self.dialect.offers(self.slot):
            yield Draft(
                offer.system, without_layout(self.content.tags.read_match(offer.source, offer.target))
            )


def _walk(file: File, units: Iterable[Element], dialect: Dialect | None = None) -> Iterator[_Found]:
    """The slots in order and with unique ids, the same for reading and for writing."""
    ids = UniqueIds()
    for parent, siblings in groupby(units, key=Element.getparent):
        translate, languages = inherited(parent, "translate"), None
        for unit in siblings:
            dialect = dialect or _dialect(file, unit)
            languages = languages or _languages(dialect, unit)
            for slot in dialect.slots(unit, unit.get("translate", translate) == "no"):
                content = Content(dialect.syntax, slot.source, slot.target)
                yield _Found(
                    ids.take(slot.id) if content.has_text else "", slot, content, unit, dialect, languages
                )


def _dialect(file: File, unit: Element) -> Dialect:
    return (Version2 if xml.local_name(unit) == "unit" else version1_of(unit))(file, unit)


def _languages(dialect: Dialect, unit: Element) -> _Languages:
    source, target = dialect.languages(unit)
    return source, "" if target.lower() == source.lower() else target


def _streamed(file: File, progress: Progress) -> Iterator[_Found]:
    return limits.counted(file.name, _walk(file, xml.stream(file, _UNITS, progress)))


def _foreign(parts: Iterable[_Languages], target_lang: str) -> tuple[set[_Languages], bool]:
    """The parts that name another target language than the project's, and whether all do."""
    parts = set(parts)
    foreign = {
        part for part in parts if target_lang and part[1] and not is_same_language(part[1], target_lang)
    }
    return foreign, foreign == parts


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    of_segments: list[_Languages] = []
    seen: dict[_Languages, None] = {}

    def read() -> Iterator[Segment]:
        for found in _streamed(file, progress):
            seen[found.languages] = None
            for id, content in found.content.segments(found.id):
                of_segments.append(found.languages)
                yield _segment(found, id, content)

    segments = kept(Segment, read(), on_disk=file.is_large)
    parts = list(seen) or [("", "")]
    foreign, all_foreign = _foreign(parts, hints.target_lang)
    remarks = []
    if len({(source.lower(), target.lower()) for source, target in parts}) > 1:
        named = (f"{source} to {target or 'no language'}" for source, target in parts)
        remarks.append(f"Its parts are in different languages: {', '.join(named)}.")
    if all_foreign:
        remarks.append(f"The file is for {parts[0][1]}, and the project for {hints.target_lang}.")
        foreign = set()
    elif foreign:
        remarks.append(f"The parts that are not for {hints.target_lang} are locked.")
        offered = (
            structs.replace(segment, locked=True) if languages in foreign else segment
            for languages, segment in zip(of_segments, segments, strict=True)
        )
        segments = kept(Segment, offered, on_disk=file.is_large)
    languages = next(part for part in parts if part not in foreign)
    return [Document(file.name, "xliff", file, segments, *languages, remarks=tuple(remarks))]


def _segment(found: _Found, id: str, content: Content) -> Segment:
    slot, whole = found.slot, content is found.content
    drafts: tuple[Draft, ...] = ()
    if has_text(content.target):
        system = MEMORY if slot.origin == "person" else slot.system
        drafts = (Draft(system, content.target, origin=slot.origin),)
    elif whole:
        by_system: dict[str, Draft] = {}
        for match in found.matches():
            by_system.setdefault(match.system, match)
        drafts = tuple(by_system.values())
    return Segment(
        id,
        content.source,
        drafts,
        locked=slot.locked,
        notes=slot.notes if whole else slot.notes + found.content.notes_for(content),
        max_length=slot.max_length if whole else None,
        match_rate=slot.match_rate,
        tags=content.markup(),
    )


def read_work(file: File, hints: Hints) -> Sequence[Unit]:
    names: dict[str, str] = {}

    def read() -> Iterator[Unit]:
        positions, root = count(1), None
        for found in _streamed(file, silent):
            root = found.unit.getroottree().getroot()
            for id, content in found.content.segments(found.id):
                yield _unit(file, found, id, content, next(positions))
        names.update({} if root is None else user_names(root))

    units = kept(Unit, read(), on_disk=file.is_large)
    named = (replace(unit, translator=names.get(unit.translator) or unit.translator) for unit in units)
    return kept_like(units, Unit, named) if names else units


def _unit(file: File, found: _Found, id: str, content: Content, position: int) -> Unit:
    slot, dialect = found.slot, found.dialect
    unit = replace(
        bilingual_unit(file.name, id, position, content.source, content.target, dialect.confirmed(slot)),
        translator=dialect.translator(slot),
        source_lang=found.languages[0],
        target_lang=found.languages[1],
    )
    if content is found.content:
        if match := next(found.matches(), None):
            unit = replace(unit, mode="post-edit", system=match.system, mt=match.text)
        if (time_ms := dialect.time_ms(slot)) is not None:
            unit = replace(unit, visits=(timed_visit("Phrase", time_ms),))
    return replace(unit, status="locked") if slot.locked else unit


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    root = xml.parse(file)
    units = list(root.iter(*(f"{{*}}{name}" for name in _UNITS)))
    if not units:
        return file
    dialect, relabelled = _dialect(file, units[0]), []
    parts = (_languages(dialect, next(siblings)) for _, siblings in groupby(units, key=Element.getparent))
    foreign, all_foreign = _foreign(parts, hints.target_lang)
    for unit, group in groupby(_walk(file, units, dialect), key=attrgetter("unit")):
        slots = list(group)
        languages, open_slots = slots[0].languages, [found for found in slots if not found.slot.locked]
        if languages in foreign and not all_foreign:
            continue
        if hints.target_lang and (not languages[1] or (all_foreign and not dialect.own_states)):
            relabelled.append(unit)
            for found in open_slots if languages[1] else ():
                dialect.reopen(found.slot)
        _write_unit(open_slots, translations, hints.reviewed)
    for unit in relabelled:
        dialect.set_language(unit, hints.target_lang)
    dialect.finish(root)
    return xml.serialise(root, file)


def _write_unit(slots: list[_Found], translations: Mapping[str, str], reviewed: frozenset[str]) -> None:
    """A slot with nothing but tags gets a copy of them, unless its unit is left wholly untranslated."""
    confirmed, left = set[int](), set[int]()
    for index, found in enumerate(slots):
        for id, _ in found.content.segments(found.id):
            (confirmed if id in translations else left).add(index)
    if left and not confirmed:
        return
    done = []
    for index, found in enumerate(slots):
        edited = found.content.write(found.id, translations, partial(found.dialect.target, found.slot))
        if index not in left and (edited or index in confirmed):
            done.append((found.slot, edited))
    if done:
        slots[0].dialect.confirm(done, whole_unit=not left)
    if not reviewed:
        return
    ids = [{id for id, _ in found.content.segments(found.id)} for found in slots]
    if revised := [found.slot for found, own in zip(slots, ids, strict=True) if own and own <= reviewed]:
        slots[0].dialect.mark_reviewed(revised, whole_unit=all(own <= reviewed for own in ids))


FILTER = Filter(read_documents=read_documents, write_translation=write_translation, read_work=read_work)
