"""XLIFF 2.0 and later."""

from collections.abc import Sequence

from postedit.core.segments import DEFAULT_SYSTEM
from postedit.formats.markup import Element, add_after, local_name, namespace, text_of
from postedit.formats.xliff.slot import MEMORY, Offer, Slot, count, inherited, percentage

_SIZE = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}sizeRestriction"


class Version2:
    code_points = True
    in_text = None

    def __init__(self, unit: Element) -> None:
        self._segment, self._source, self._target = (
            namespace(unit) + name for name in ("segment", "source", "target")
        )

    def languages(self, unit: Element) -> tuple[str, str]:
        return inherited(unit, "srcLang"), inherited(unit, "trgLang")

    def slots(self, unit: Element, translatable: bool) -> list[Slot]:
        attributes = dict(unit.items())
        locked = attributes["translate"] == "no" if "translate" in attributes else not translatable
        slots, rest = [], []
        for child in unit[:]:
            if child.tag != self._segment:
                rest.append(child)
                continue
            parts = {part.tag: part for part in child[:]}
            if self._source in parts:
                slot = Slot(attributes.get("id"), child, parts[self._source], parts.get(self._target), locked)
                if state := child.get("state"):
                    slot.confirmed = state != "initial"
                slots.append(slot)
        if len(slots) > 1:
            for number, slot in enumerate(slots, 1):
                slot.id = f"{slot.id}:{slot.holder.get('id') or number}"
        elif slots and _SIZE in attributes:
            slots[0].max_length = count(attributes[_SIZE].rpartition(",")[2]) or None
        for child in rest:
            self._annotate(slots, child)
        return slots

    def _annotate(self, slots: list[Slot], child: Element) -> None:
        name = local_name(child)
        if name in ("notes", "metadata"):
            # Phrase puts a key's note among the metadata.
            found = [
                note for note in child.iter("{*}note", "{*}meta") if note.get("type", "note").endswith("note")
            ]
            notes = tuple(filter(None, (text_of(note).strip() for note in found)))
            for slot in slots:
                slot.notes += notes
        elif name == "matches":
            marked = {
                element.get("id"): slot
                for slot in slots
                for element in (slot.holder, *slot.source.iter("{*}mrk"))
            }
            for match in child.iterchildren("{*}match"):
                owner = slots[0] if len(slots) == 1 else marked.get(match.get("ref", "").rpartition("#")[2])
                source, target = match.find("{*}source"), match.find("{*}target")
                if owner is None or target is None:
                    continue
                machine = match.get("type") == "mt"
                if not machine and (rate := percentage(match.get("similarity"))):
                    owner.match_rate = max(rate, owner.match_rate or 0)
                if text_of(source).strip() == text_of(owner.source).strip():
                    system = (match.get("origin") or DEFAULT_SYSTEM) if machine else MEMORY
                    owner.offers += (Offer(system, target),)

    def target(self, slot: Slot, language: str) -> Element:
        """The element that holds the slot's translation, made if there is none."""
        root = slot.holder.getroottree().getroot()
        if not root.get("trgLang"):
            root.set("trgLang", language or "und")
        return add_after(slot.source, "target") if slot.target is None else slot.target

    def confirm(self, done: Sequence[tuple[Slot, bool]], whole_unit: bool) -> None:
        """Mark these slots of one unit as translated. With each comes whether its text was changed."""
        for slot, edited in done:
            if slot.holder.get("state") != "translated" and (edited or not slot.confirmed):
                slot.holder.set("state", "translated")
                slot.holder.attrib.pop("subState", None)
