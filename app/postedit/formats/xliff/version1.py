"""XLIFF 1.0 to 1.2."""

import copy
from collections.abc import Sequence

from postedit.core.segments import DEFAULT_SYSTEM
from postedit.formats.markup import Element, add_after, namespace, text_of
from postedit.formats.xliff import tools
from postedit.formats.xliff.slot import MEMORY, Offer, Slot, count, inherited, is_machine, percentage

_CONFIRMED = frozenset({"translated", "final", "signed-off"})


class Version1:
    code_points = False

    def __init__(self, unit: Element) -> None:
        """Takes the namespace and the tool from the first `trans-unit`."""
        own = namespace(unit)
        self._source, self._target, self._segmented, self._mark, self._note, self._alternative = (
            own + name for name in ("source", "target", "seg-source", "mrk", "note", "alt-trans")
        )
        self._tool = tools.tool_of(unit)
        self.in_text = self._tool.in_text if self._tool else None

    def languages(self, unit: Element) -> tuple[str, str]:
        return inherited(unit, "source-language"), inherited(unit, "target-language")

    def slots(self, unit: Element, translatable: bool) -> list[Slot]:
        source = target = segmented = None
        rest = []
        for child in unit[:]:
            tag = child.tag
            if tag == self._source:
                source = child
            elif tag == self._target:
                target = child
            elif tag == self._segmented:
                segmented = child
            else:
                rest.append(child)
        if source is None:
            return []
        attributes = dict(unit.items())
        own_id = attributes.get("id")
        slots = None if segmented is None else self._segments(own_id, unit, segmented, target)
        if not slots:
            slots = [
                Slot(
                    own_id,
                    unit,
                    source,
                    self._unwrapped(target) if target is not None and len(target) else target,
                )
            ]
        locked = attributes["translate"] == "no" if "translate" in attributes else not translatable
        state = None if target is None else target.get("state")
        confirmed = attributes.get("approved") == "yes" or (state in _CONFIRMED if state else None)
        for slot in slots:
            slot.locked, slot.confirmed = locked, confirmed
        if "maxwidth" in attributes and len(slots) == 1 and attributes.get("size-unit", "char") == "char":
            slots[0].max_length = count(attributes["maxwidth"]) or None
        if rest:
            self._annotate(slots, rest)
        if self._tool:
            self._tool.annotate(slots, attributes, rest)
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
        self, own_id: str | None, unit: Element, segmented: Element, target: Element | None
    ) -> list[Slot]:
        sources = self._marks(segmented)
        targets = {} if target is None else {mark.get("mid"): mark for mark in self._marks(target)}
        if not targets and text_of(target).strip():
            return []  # A translation that ignores the segmentation can only be edited whole.
        several = len(sources) > 1
        return [
            Slot(f"{own_id}:{mid}" if several else own_id, unit, mark, targets.get(mid))
            for mark in sources
            for mid in [mark.get("mid")]
        ]

    def _annotate(self, slots: list[Slot], children: list[Element]) -> None:
        by_mark = {slot.source.get("mid"): slot for slot in slots} if len(slots) > 1 else {}
        notes: list[str] = []
        for child in children:
            if (tag := child.tag) == self._note:
                notes += filter(None, [text_of(child).strip()])
            elif tag == self._alternative and (
                slot := by_mark.get(child.get("mid")) if by_mark else slots[0]
            ):
                self._offer(slot, child)
        for slot in slots if notes else ():
            slot.notes = tuple(notes)

    def _offer(self, slot: Slot, alternative: Element) -> None:
        parts = {part.tag: part for part in alternative[:]}
        source, target = parts.get(self._source), parts.get(self._target)
        if target is None or not text_of(target).strip():
            return
        facts = dict(alternative.items())
        origin = facts.get("origin") or facts.get("tool-id") or facts.get("tool") or ""
        rate = None if is_machine(origin) else percentage(facts.get("match-quality"))
        if rate and rate > (slot.match_rate or 0):
            slot.match_rate = rate
        if source is None or text_of(source).strip() == text_of(slot.source).strip():
            unnamed = origin.lower() in ("", "mt", "machine-trans", "machine translation")
            system = (MEMORY if rate and not origin else DEFAULT_SYSTEM) if unnamed else origin
            slot.offers += (Offer(system, target),)

    def target(self, slot: Slot, language: str) -> Element:
        """The element that holds the slot's translation, made if there is none."""
        unit = slot.holder
        file = next(unit.iterancestors(namespace(unit) + "file"), None)
        if language and file is not None and not file.get("target-language"):
            file.set("target-language", language)
        if slot.target is not None:
            return slot.target
        segmented, target = (
            next(unit.iterchildren(tag, reversed=True), None) for tag in (self._segmented, self._target)
        )
        if target is None:
            target = add_after(slot.source if segmented is None else segmented, "target")
            target.attrib.update({} if self._tool else {"state": "needs-translation"})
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
        """Mark these slots of one unit as translated. With each comes whether its text was changed."""
        unit = done[0][0].holder
        changed = any(edited for _, edited in done)
        target = unit.find(self._target)
        if self._tool:
            for slot, edited in done:
                self._tool.confirm(slot, edited)
        if changed and unit.get("approved") == "yes":
            unit.set("approved", "no")
        if target is None or (self._tool and not target.get("state")):
            return
        if target.get("state") in _CONFIRMED and not changed:
            return
        if whole_unit or target.get("state") in _CONFIRMED:
            target.set("state", "translated")
