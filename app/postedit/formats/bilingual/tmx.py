"""TMX: as work to do, as a translation memory, and as an export."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from lxml import etree

from postedit.core.disk_list import kept
from postedit.core.errors import InputError
from postedit.core.progress import Progress, silent
from postedit.core.projects.segments import (
    DEFAULT_SYSTEM,
    Document,
    Draft,
    File,
    MemoryEntry,
    Segment,
)
from postedit.core.projects.units import Unit
from postedit.core.text.tags import MARKER, without_tags
from postedit.formats.bilingual.inline import Syntax
from postedit.formats.bilingual.versions import bilingual_unit
from postedit.formats.content import Content
from postedit.formats.filter import Filter
from postedit.formats.hints import Hints
from postedit.formats.io import limits, xml
from postedit.formats.io.xml import XML_LANG, Element
from postedit.formats.text import markers
from postedit.formats.text.ids import UniqueIds
from postedit.formats.text.languages import LanguagePair
from postedit.formats.text.markers import has_text
from postedit.version import __version__

_BEFORE = ("x-context-pre", "context_prev")
"""The property that holds the segment before, as memoQ and Phrase name it. memoQ wraps its text in `seg`."""
_SEG = re.compile(r"\A<seg>|</seg>\Z")


@dataclass(slots=True)
class _Found:
    id: str
    """Empty for a unit with nothing but tags."""
    unit: Element
    content: Content
    target: Element | None
    notes: tuple[str, ...]
    before: str | None
    """The source of the segment before it, where a property says it."""


class _Walk:
    """The units that have a source, in order and with unique ids."""

    def __init__(
        self, file: File, pair: LanguagePair, units: Iterable[Element], *, with_ids: bool = True
    ) -> None:
        self._with_ids = with_ids
        self._syntax, self._pair, self._units = Syntax(file.name), pair, units
        self.passed_over = 0

    def __iter__(self) -> Iterator[_Found]:
        ids, pair, has_segments = UniqueIds(), self._pair, False
        note = seg = prop = ""
        for unit in self._units:
            if not pair.source and (header := unit.getroottree().find("{*}header")) is not None:
                pair.source = header.get("srclang", "").replace("*all*", "")
            segs: dict[str, Element] = {}
            notes: tuple[str, ...] = ()
            befores: dict[str, str] = {}
            if not seg:
                note, seg, prop = (xml.namespace(unit) + name for name in ("note", "seg", "prop"))
            for child in unit[:]:
                language = child.get(XML_LANG) or child.get("lang") or ""
                if child.tag == note:
                    notes += (xml.text_of(child).strip(),)
                for part in child[:]:
                    if part.tag == seg:
                        segs.setdefault(language, part)
                    elif part.tag == prop and part.get("type") in _BEFORE:
                        befores[language] = _SEG.sub("", xml.text_of(part))
            source_lang, target_lang = pair.choose(tuple(segs))
            if source_lang is None:
                self.passed_over += 1
                continue
            target = None if target_lang is None else segs[target_lang]
            content = Content(self._syntax, segs[source_lang], target)
            has_segments |= content.has_text
            self.passed_over += 0 if content.has_text else 1
            id = ids.take(unit.get("tuid")) if content.has_text and self._with_ids else ""
            yield _Found(id, unit, content, target, notes, befores.get(source_lang))
        if self.passed_over and not has_segments:
            raise InputError(f"no unit has text in {pair.source}; {pair.offered}", file=self._syntax.file)


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    pair = LanguagePair(hints.source_lang, hints.target_lang, one_form=True)
    walk = _Walk(file, pair, xml.stream(file, ["tu"], progress))
    segments = kept(Segment, _segments(limits.counted(file.name, walk)), on_disk=file.is_large)
    remarks = []
    if len(pair.seen) > 2 or not any(segment.drafts for segment in segments):
        remarks.append(f"It was read from {pair.source} to {pair.target or 'no language'}; {pair.offered}.")
    if walk.passed_over:
        remarks.append(f"{walk.passed_over} unit(s) have no text in {pair.source} and were skipped.")
    return [Document(file.name, "tmx", file, segments, pair.source, pair.target, remarks=tuple(remarks))]


def _segments(walk: Iterable[_Found]) -> Iterator[Segment]:
    for found in walk:
        for id, content in found.content.segments(found.id):
            drafts = (
                (Draft(DEFAULT_SYSTEM, content.target, origin="file"),) if has_text(content.target) else ()
            )
            all_notes = found.notes + found.content.notes_for(content)
            yield Segment(id, content.source, drafts, notes=all_notes, tags=content.markup())


def read_work(file: File, hints: Hints) -> Sequence[Unit]:
    (document,) = read_documents(file, hints, silent)
    units = (
        replace(
            bilingual_unit(
                file.name, segment.id, number, segment.source, "".join(d.text for d in segment.drafts), None
            ),
            source_lang=document.source_lang,
            target_lang=document.target_lang,
        )
        for number, segment in enumerate(document.segments, 1)
    )
    return kept(Unit, units, on_disk=file.is_large)


def read_memory(file: File, hints: Hints) -> Iterator[MemoryEntry]:
    pair, is_empty = LanguagePair(hints.source_lang, hints.target_lang), True
    for found in limits.counted(file.name, _Walk(file, pair, xml.stream(file, ["tu"]), with_ids=False)):
        for _, content in found.content.segments(found.id):
            if has_text(content.target):
                before = found.before if content is found.content else None
                yield MemoryEntry(content.source.strip(), content.target.strip(), before, content.markup())
                is_empty = False
    if is_empty and pair.seen:
        raise InputError(f"no unit has text in {pair.target}; {pair.offered}", file=file.name)


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    root, pair = xml.parse(file), LanguagePair(hints.source_lang, hints.target_lang, one_form=True)
    added: list[tuple[Element, str]] = []

    def target(found: _Found) -> Element:
        if found.target is not None:
            return found.target
        last = found.unit.findall("{*}tuv")[-1]
        variant = xml.add_after(last, "tuv")
        added.append((variant, "lang" if last.get(XML_LANG) is None else XML_LANG))
        return etree.SubElement(variant, xml.namespace(last) + "seg")

    for found in _Walk(file, pair, list(root.iter("{*}tu"))):
        found.content.write(found.id, translations, partial(target, found))
    # Only now is it known which code the file has for the language.
    for variant, attribute in added:
        variant.set(attribute, pair.target or "und")
    return xml.serialise(root, file)


def write_memory(entries: Iterable[MemoryEntry], source_lang: str, target_lang: str) -> Iterator[bytes]:
    """TMX 1.4, with a `bpt`, `ept` or `ph` for each marker."""
    source, target = (xml.language_attribute(language) for language in (source_lang, target_lang))
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="postedit" creationtoolversion="{__version__}" datatype="unknown" '
        f'segtype="sentence" adminlang="en" srclang={source} o-tmf="postedit"/>\n<body>\n'
    ).encode()
    for entry in entries:
        before = "" if entry.before is None else xml.escaped(f"<seg>{without_tags(entry.before)}</seg>")
        context = before and f'<prop type="{_BEFORE[0]}">{before}</prop>'
        yield (
            f"<tu><tuv xml:lang={source}>{context}<seg>{_with_codes(entry.source, entry.tags)}</seg></tuv>"
            f"<tuv xml:lang={target}><seg>{_with_codes(entry.target, entry.tags)}</seg></tuv></tu>\n"
        ).encode()
    yield b"</body>\n</tmx>\n"


def _with_codes(text: str, markup: Mapping[str, str]) -> str:
    def code(found: re.Match[str]) -> str:
        marker = found[0]
        number, content = markers.number(marker), xml.escaped(markup.get(marker, ""))
        if text.count(marker) == 1:
            before, _, after = text.partition(marker)
            partner = markers.partner(marker)
            if markers.opens(marker) and partner in after and text.count(partner) == 1:
                return f'<bpt i="{number}" x="{number}">{content}</bpt>'
            if markers.closes(marker) and partner in before and text.count(partner) == 1:
                return f'<ept i="{number}">{content}</ept>'
        return f'<ph x="{number}">{content}</ph>'

    return MARKER.sub(code, xml.escaped(text))


FILTER = Filter(
    read_documents=read_documents,
    write_translation=write_translation,
    read_work=read_work,
    read_memory=read_memory,
)
