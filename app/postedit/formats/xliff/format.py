"""XLIFF as work to do, as finished work, and written back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from postedit.core.progress import Progress, silent
from postedit.core.segments import Document, Draft, File, Segment
from postedit.core.units import Unit
from postedit.formats import markup
from postedit.formats.hints import Hints
from postedit.formats.ids import UniqueIds
from postedit.formats.inline import Tags
from postedit.formats.markers import has_text, without_layout
from postedit.formats.markup import Element
from postedit.formats.versions import bilingual_unit, timed_visit
from postedit.formats.xliff.slot import Slot, inherited
from postedit.formats.xliff.tools import user_names
from postedit.formats.xliff.version1 import Version1
from postedit.formats.xliff.version2 import Version2

_UNITS = ("trans-unit", "unit")


class _Walk:
    """The segments that hold text, in order and with unique ids, the same for reading and for writing."""

    version: Version1 | Version2
    root: Element | None = None

    def __init__(self, file: File, units: Iterable[Element]) -> None:
        self._name, self._units = file.name, units
        self.languages: dict[tuple[str, str], None] = {}

    def __iter__(self) -> Iterator[tuple[str, Slot, Tags, str, Element]]:
        """Each segment's id, slot, tags, source text and unit."""
        ids, name, parent, outer, handed_down, translatable = UniqueIds(), self._name, None, None, "", True
        for unit in self._units:
            if self.root is None:
                self.root = unit.getroottree().getroot()
                self.version = version = (Version2 if markup.local_name(unit) == "unit" else Version1)(unit)
            # Many files put each unit in a group of its own, so what lies above the group is looked up once.
            if (holder := unit.getparent()) is not parent and holder is not None:
                parent = holder
                if (above := holder.getparent()) is not outer:
                    outer, handed_down = above, inherited(above, "translate")
                    self.languages[version.languages(unit)] = None
                translatable = holder.get("translate", handed_down) != "no"
            for slot in version.slots(unit, translatable):
                tags = Tags(name, version.in_text)
                source = tags.read(slot.source)
                if has_text(source):
                    yield ids.take(slot.id), slot, tags, source, unit


def _streamed(file: File, progress: Progress) -> _Walk:
    return _Walk(file, markup.stream(file, _UNITS, progress))


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    walk, segments = _streamed(file, progress), []
    for segment_id, slot, tags, source, _ in walk:
        target = tags.read(slot.target)
        drafts: tuple[Draft, ...] = ()
        if has_text(target):
            drafts = (Draft(slot.system, without_layout(target)),)
        elif slot.offers:
            offered: dict[str, str] = {}
            for offer in slot.offers:
                offered.setdefault(offer.system, without_layout(tags.read(offer.target)))
            drafts = tuple(Draft(system, text) for system, text in offered.items())
        segments.append(
            Segment(
                segment_id,
                without_layout(source),
                drafts,
                (),
                {},
                slot.locked,
                slot.notes,
                slot.max_length,
                slot.match_rate,
                tags.markup() if tags.nodes else {},
            )
        )
    pairs = list(walk.languages) or [("", "")]
    remarks = []
    if len({(source.lower(), target.lower()) for source, target in pairs}) > 1:
        remarks.append(f"Its parts are in different languages: {', '.join(map(' to '.join, pairs))}.")
    return [Document(file.name, "xliff", file, tuple(segments), *pairs[0], remarks=tuple(remarks))]


def read_work(file: File, hints: Hints) -> list[Unit]:
    walk, units = _streamed(file, silent), list[Unit]()
    for segment_id, slot, tags, source, _ in walk:
        target = without_layout(tags.read(slot.target))
        unit = bilingual_unit(
            file.name, segment_id, len(units) + 1, without_layout(source), target, slot.confirmed
        )
        source_lang, target_lang = next(reversed(walk.languages), ("", ""))
        unit = replace(unit, translator=slot.translator, source_lang=source_lang, target_lang=target_lang)
        if slot.offers:
            offer = slot.offers[0]
            unit = replace(
                unit, mode="post-edit", system=offer.system, mt=without_layout(tags.read(offer.target))
            )
        if slot.time_ms is not None:
            unit = replace(unit, visits=(timed_visit("Phrase", slot.time_ms),))
        units.append(replace(unit, status="locked") if slot.locked else unit)
    names = {} if walk.root is None else user_names(walk.root)
    return [replace(unit, translator=names.get(unit.translator) or unit.translator) for unit in units]


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    root = markup.parse(file)
    walk = _Walk(file, list(root.iter(*(f"{{*}}{name}" for name in _UNITS))))
    for _, group in groupby(walk, key=lambda found: found[-1]):
        open_slots = [found for found in group if not found[1].locked]
        done = []
        for segment_id, slot, tags, source, _ in open_slots:
            if (text := translations.get(segment_id)) is None:
                continue
            before = tags.read(slot.target)
            # The draft may have come from an offer, whose tags were numbered after the target's.
            for offer in () if has_text(before) else slot.offers:
                tags.read(offer.target)
            edited = slot.target is None or text != without_layout(before)
            if edited:
                target = walk.version.target(slot, hints.target_lang)
                tags.write(target, text, source, code_points=walk.version.code_points)
            done.append((slot, edited))
        if done:
            walk.version.confirm(done, len(done) == len(open_slots))
    return markup.serialise(root, file)
