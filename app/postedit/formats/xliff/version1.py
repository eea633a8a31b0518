"""XLIFF 1.0 to 1.2."""

import copy
from collections.abc import Sequence

from postedit.core.segments import DEFAULT_SYSTEM
from postedit.formats.markup import Element, add_after, namespace, text_of
from postedit.formats.xliff.slot import MEMORY, Dialect, Offer, Slot, count, inherited, is_machine, percentage

_CONFIRMED = frozenset({"translated", "final", "signed-off"})
_UNNAMED = frozenset({"mt", "machine-trans", "machine translation"})


class Version1(Dialect):
    own_states = False
    """Whether a CAT tool keeps states in its own way, so that a target gets no `state` that it did not have."""

    def __init__(self, unit: Element) -> None:
        own = namespace(unit)
        self._file = own + "file"
        self._source, self._target, self._segmented, self._mark, self._note, self._alternative = (
            own + name for name in ("source", "target", "seg-source", "mrk", "note", "alt-trans")
        )

    def languages(self, unit: Element) -> tuple[str, str]:
        return inherited(unit, "source-language"), inherited(unit, "target-language")

    def slots(self, unit: Element, locked: bool) -> list[Slot]:
        source = target = segmented = None
        notes, alternatives, extensions = [], [], []
        for child in unit[:]:
            tag = child.tag
            if tag == self._source:
                source = child
            elif tag == self._target:
                target = child
            elif tag == self._segmented:
                segmented = child
            elif tag == self._alternative:
                alternatives.append(child)
            elif tag != self._note:
                extensions.append(child)
            elif note := text_of(child).strip():
                notes.append(note)
        if source is None:
            return []
        slots = None if segmented is None else self._segments(unit, segmented, target, locked, tuple(notes))
        if not slots:
            if target is not None and len(target):
                target = self._unwrapped(target)
            slots = [Slot(unit.get("id"), unit, source, target, locked, tuple(notes))]
        if len(slots) == 1:
            slots[0].matches = alternatives
            if (width := unit.get("maxwidth")) and unit.get("size-unit", "char") == "char":
                slots[0].max_length = count(width) or None
        elif alternatives:
            by_mark = {slot.source.get("mid"): slot for slot in slots}
            for alternative in alternatives:
                if slot := by_mark.get(alternative.get("mid")):
                    slot.matches.append(alternative)
        self._annotate(slots, extensions)
        return slots

    def _unwrapped(self, target: Element) -> Element:
        """Some converters wrap the target of a unit with no seg-source in a segment marker."""
        only = target[0]
        wraps = only.tag == self._mark and only.get("mtype") == "seg" and len(target) == 1
        return only if wraps and not (target.text or "").strip() and not (only.tail or "").strip() else target

    def _marks(self, element: Element) -> list[Element]:
        if len(element) == 1 and not len(only := element[0]):
            return [only] if only.tag == self._mark and only.get("mtype") == "seg" else []
        return [mark for mark in element.iter(self._mark) if mark.get("mtype") == "seg"]

    def _segments(
        self, unit: Element, segmented: Element, target: Element | None, locked: bool, notes: tuple[str, ...]
    ) -> list[Slot]:
        own_id, sources = unit.get("id"), self._marks(segmented)
        targets = {} if target is None else {mark.get("mid"): mark for mark in self._marks(target)}
        if not targets and text_of(target).strip():
            return []  # A translation that ignores the segmentation can only be edited whole.
        several = len(sources) > 1
        return [
            Slot(f"{own_id}:{mid}" if several else own_id, unit, mark, targets.get(mid), locked, notes)
            for mark in sources
            for mid in [mark.get("mid")]
        ]

    def _annotate(self, slots: list[Slot], extensions: list[Element]) -> None:
        """Add match rates, and whatever a tool keeps in attributes and in the unit's other children."""
        for slot in slots:
            for alternative in slot.matches:
                rate = _match_rate(alternative)
                if rate and rate > (slot.match_rate or 0) and text_of(self._parts(alternative)[1]).strip():
                    slot.match_rate = rate

    def _parts(self, element: Element) -> tuple[Element | None, Element | None]:
        parts = {part.tag: part for part in element[:]}
        return parts.get(self._source), parts.get(self._target)

    def offers(self, slot: Slot) -> list[Offer]:
        offers = []
        for alternative in slot.matches:
            source, target = self._parts(alternative)
            if target is None or not text_of(target).strip():
                continue
            if source is None or text_of(source).strip() == text_of(slot.source).strip():
                system = _origin(alternative) or (MEMORY if _match_rate(alternative) else DEFAULT_SYSTEM)
                offers.append(Offer(DEFAULT_SYSTEM if system.lower() in _UNNAMED else system, target))
        return offers

    def confirmed(self, slot: Slot) -> bool | None:
        _, target = self._parts(slot.holder)
        state = None if target is None else target.get("state")
        return slot.holder.get("approved") == "yes" or (state in _CONFIRMED if state else None)

    def target(self, slot: Slot, language: str) -> Element:
        unit = slot.holder
        file = unit.getparent()
        while file is not None and file.tag != self._file:
            file = file.getparent()
        if language and file is not None and not file.get("target-language"):
            file.set("target-language", language)
        if slot.target is not None:
            return slot.target
        segmented, target = (
            next(unit.iterchildren(tag, reversed=True), None) for tag in (self._segmented, self._target)
        )
        if target is None:
            target = add_after(slot.source if segmented is None else segmented, "target")
            target.attrib.update({} if self.own_states else {"state": "needs-translation"})
        if segmented is None or slot.source.tag == self._source:
            return target
        if not self._marks(target):
            target.text, target[:] = segmented.text, list(copy.deepcopy(segmented))
            for mark in self._marks(target):
                if text_of(mark).strip():
                    mark.text, mark[:] = None, []
        for mark in self._marks(target):
            if mark.get("mid") == slot.source.get("mid"):
                return mark
        # The target has only some of the segments: this one goes before the first that follows it.
        order = [mark.get("mid") for mark in self._marks(segmented)]
        later = set(order[order.index(slot.source.get("mid")) :])
        mark = target.makeelement(self._mark, dict(slot.source.attrib), target.nsmap)
        following = next((other for other in self._marks(target) if other.get("mid") in later), None)
        if following is None:
            self._marks(target)[-1].tail = self._marks(target)[-1].tail or " "
            target.append(mark)
        else:
            mark.tail = " "
            following.addprevious(mark)
        return mark

    def confirm(self, done: Sequence[tuple[Slot, bool]], whole_unit: bool) -> None:
        unit, changed = done[0][0].holder, False
        for slot, edited in done:
            self._confirm_in_tool(slot, edited)
            changed |= edited
        if changed and unit.get("approved") == "yes":
            unit.set("approved", "no")
        _, target = self._parts(unit)
        if target is None or (self.own_states and not target.get("state")):
            return
        if changed if target.get("state") in _CONFIRMED else whole_unit:
            target.set("state", "translated")

    def _confirm_in_tool(self, slot: Slot, edited: bool) -> None:
        """Plain XLIFF has a state only for the whole unit."""


def _origin(alternative: Element) -> str:
    return alternative.get("origin") or alternative.get("tool-id") or alternative.get("tool") or ""


def _match_rate(alternative: Element) -> float | None:
    return None if is_machine(_origin(alternative)) else percentage(alternative.get("match-quality"))
