"""What Trados, memoQ and Phrase add to XLIFF 1.2: states, locks, origins, match rates and times."""

import re
from collections.abc import Mapping
from typing import Protocol

from postedit.core.segments import DEFAULT_SYSTEM
from postedit.formats.inline import PHRASE_TAGS
from postedit.formats.markup import Element, text_of
from postedit.formats.xliff.slot import MEMORY, Offer, Slot, count, is_machine, percentage

_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_MQ = "{MQXliff}"
_M = "{http://www.memsource.com/mxlf/2.0}"
_STATISTICS, _EDITING_TIME = f"{_M}editing-stats", f"{_M}editing-time"


class Tool(Protocol):
    in_text: re.Pattern[str] | None

    def annotate(self, slots: list[Slot], attributes: Mapping[str, str], children: list[Element]) -> None: ...

    def confirm(self, slot: Slot, edited: bool) -> None: ...


def tool_of(unit: Element) -> Tool | None:
    declared = {f"{{{name}}}" for name in unit.nsmap.values()}
    if _SDL in declared:
        return Trados(unit.getroottree().getroot())
    return MemoQ() if _MQ in declared else Phrase() if _M in declared else None


class Trados:
    in_text: re.Pattern[str] | None = None

    def __init__(self, root: Element) -> None:
        definitions = root.iterfind(f"{_SDL}doc-info/{_SDL}cmt-defs/{_SDL}cmt-def")
        self._comments = {comment.get("id"): text_of(comment).strip() for comment in definitions}

    def annotate(self, slots: list[Slot], attributes: Mapping[str, str], children: list[Element]) -> None:
        states = {seg.get("id"): seg for child in children if child.tag == f"{_SDL}seg-defs" for seg in child}
        for slot in slots:
            # A segment that was split has a space in its id, which only `mid` escapes.
            number = slot.source.get("mid", "").replace("_x0020_", " ")
            if (state := states.get(number)) is None:
                continue
            facts = dict(state.items())
            slot.id, slot.state = number, state
            slot.locked = slot.locked or facts.get("locked") == "true"
            slot.confirmed = facts.get("conf") in ("Translated", "ApprovedTranslation", "ApprovedSignOff")
            origin = facts.get("origin", "")
            if origin == "interactive" and (before := state.find(f"{_SDL}prev-origin")) is not None:
                facts = dict(before.items())
                origin = facts.get("origin", "")
            if is_machine(origin):
                slot.system = facts.get("origin-system") or DEFAULT_SYSTEM
            else:
                slot.match_rate = percentage(facts.get("percent"))
                slot.system = MEMORY if origin == "tm" else DEFAULT_SYSTEM
            if self._comments:
                marks = [
                    *slot.source.iter("{*}mrk"),
                    *(() if slot.target is None else slot.target.iter("{*}mrk")),
                ]
                slot.notes += tuple(
                    filter(None, (self._comments.get(mark.get(f"{_SDL}cid")) for mark in marks))
                )

    def confirm(self, slot: Slot, edited: bool) -> None:
        if slot.state is not None and (edited or not slot.confirmed):
            slot.state.set("conf", "Translated")
            if edited:
                slot.state.set("origin", "interactive")


class MemoQ:
    in_text: re.Pattern[str] | None = None

    def annotate(self, slots: list[Slot], attributes: Mapping[str, str], children: list[Element]) -> None:
        status = attributes.get(f"{_MQ}status", "")
        matches = [child for child in children if child.tag == f"{_MQ}insertedmatch"]
        comments = [comment for child in children if child.tag == f"{_MQ}comments" for comment in child]
        for slot in slots:
            slot.locked = slot.locked or attributes.get(f"{_MQ}locked") in ("locked", "true")
            slot.confirmed = status.endswith("Confirmed") or status == "Proofread"
            slot.match_rate = percentage(attributes.get(f"{_MQ}percent"))
            slot.max_length = slot.max_length or count(attributes.get(f"{_MQ}maxlengthchars")) or None
            slot.translator = attributes.get(f"{_MQ}translatorcommitusername", "")
            slot.notes += tuple(text_of(note).strip() for note in comments if note.get("deleted") != "true")
            for match in matches[-1:] if len(slots) == 1 else ():
                origin = match.get("source", "")
                machine = origin.startswith("MT") or match.get("matchtype") == "1"
                slot.system = (origin.removeprefix("MT /").strip() or DEFAULT_SYSTEM) if machine else MEMORY
                if (target := match.find("{*}target")) is not None:
                    slot.offers = (Offer(slot.system, target),)

    def confirm(self, slot: Slot, edited: bool) -> None:
        if edited or not slot.confirmed:
            slot.holder.set(f"{_MQ}status", "ManuallyConfirmed")


class Phrase:
    in_text: re.Pattern[str] | None = PHRASE_TAGS

    def annotate(self, slots: list[Slot], attributes: Mapping[str, str], children: list[Element]) -> None:
        slot = slots[0]
        origin = attributes.get(f"{_M}trans-origin")
        slot.locked = slot.locked or attributes.get(f"{_M}locked") == "true"
        slot.confirmed = attributes.get(f"{_M}confirmed", "0") not in ("0", "false")
        slot.match_rate = None if origin == "mt" else percentage(attributes.get(f"{_M}score"), 100)
        slot.max_length = slot.max_length or count(attributes.get(f"{_M}max-len")) or None
        slot.translator = attributes.get(f"{_M}modified-by", "")
        slot.system = MEMORY if origin == "tm" else DEFAULT_SYSTEM
        offers = [Offer(MEMORY, o.target) if o.system == "memsource-tm" else o for o in slot.offers]
        slot.offers = tuple([offer for offer in offers if offer.system == slot.system] or offers)[:1]
        for child in children:
            for time in child[:] if child.tag == _STATISTICS else ():
                if time.tag == _EDITING_TIME:
                    slot.time_ms = count(text_of(time).strip())

    def confirm(self, slot: Slot, edited: bool) -> None:
        # The value is the step of the workflow in which the segment was confirmed.
        slot.holder.set(f"{_M}confirmed", slot.holder.getroottree().getroot().get(f"{_M}level", "1"))


def user_names(root: Element) -> dict[str, str]:
    """Phrase's user names by id, which it lists at the end of the file."""
    return {user.get("id", ""): user.get("username", "") for user in root.iterfind(f"{_M}extra//{_M}user")}
