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
        self._parent: Element | None = None
        self._translatable = True

    def languages(self, unit: Element) -> tuple[str, str]:
        return inherited(unit, "source-language") or "", inherited(unit, "target-language") or ""

    def slots(self, unit: Element) -> list[Slot]:
        source = target = segmented = None
        rest = []
        for child in unit:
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
        slots = self._segments(own_id, unit, segmented, target) if segmented is not None else []
        if not slots:
            marks = self._marks(target) if target is not None and len(target) == 1 else []
            # Some converters wrap the target of a unit with no seg-source in a segment marker.
            whole = (
                len(marks) == 1 and text_of(marks[0]) == text_of(target) and marks[0].getparent() is target
            )
            slots = [Slot(own_id, unit, source, marks[0] if whole else target)]
        if (parent := unit.getparent()) is not self._parent:
            self._parent, self._translatable = (
                parent,
                parent is None or inherited(parent, "translate") != "no",
            )
        locked = attributes["translate"] == "no" if "translate" in attributes else not self._translatable
        state = None if target is None else target.get("state")
        for slot in slots:
            slot.locked = locked
            if attributes.get("approved") == "yes":
                slot.confirmed = True
            elif state:
                slot.confirmed = state in _CONFIRMED
        if "maxwidth" in attributes and len(slots) == 1 and attributes.get("size-unit", "char") == "char":
            slots[0].max_length = count(attributes["maxwidth"]) or None
        if rest:
            self._annotate(slots, rest)
        if self._tool:
            self._tool.annotate(slots, attributes, rest)
        return slots

    def _marks(self, element: Element) -> list[Element]:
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
        notes = tuple(
            note for child in children if child.tag == self._note and (note := text_of(child).strip())
        )
        alternatives: dict[str | None, list[Element]] = {}
        for child in children:
            if child.tag == self._alternative:
                alternatives.setdefault(child.get("mid") if len(slots) > 1 else None, []).append(child)
        for slot in slots:
            slot.notes = notes
            for alternative in alternatives.get(slot.source.get("mid") if len(slots) > 1 else None, ()):
                source, target = alternative.find(self._source), alternative.find(self._target)
                origin = (
                    alternative.get("origin") or alternative.get("tool-id") or alternative.get("tool") or ""
                )
                rate = None if is_machine(origin) else percentage(alternative.get("match-quality"))
                if rate and rate > (slot.match_rate or 0):
                    slot.match_rate = rate
                same = source is None or text_of(source).strip() == text_of(slot.source).strip()
                if target is not None and same and text_of(target).strip():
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
        segmented, target = unit.find(self._segmented), unit.find(self._target)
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
