"""A segment's place in an XLIFF file, the same for both versions."""

import re
from dataclasses import dataclass
from functools import lru_cache

from postedit.core.segments import DEFAULT_SYSTEM
from postedit.formats.markup import Element

MEMORY = "TM"
"""The system of a draft that came from a translation memory."""

_MACHINE = re.compile(r"(?i)(?:^|[^a-z])(?:[an]?mt|machine)")


@dataclass(frozen=True, slots=True)
class Offer:
    """A proposed translation that the file keeps beside the target."""

    system: str
    target: Element


@dataclass(slots=True)
class Slot:
    id: str | None
    holder: Element
    """The `trans-unit`, or in XLIFF 2 the `segment`."""
    source: Element
    target: Element | None
    locked: bool = False
    notes: tuple[str, ...] = ()
    max_length: int | None = None
    match_rate: float | None = None
    system: str = DEFAULT_SYSTEM
    """What made the target, as far as the file says."""
    confirmed: bool | None = None
    """None where the file keeps no state."""
    offers: tuple[Offer, ...] = ()
    time_ms: int | None = None
    translator: str = ""
    state: Element | None = None
    """Trados's `sdl:seg`."""


@lru_cache(maxsize=256)
def is_machine(origin: str) -> bool:
    return bool(_MACHINE.search(origin))


@lru_cache(maxsize=1024)
def percentage(text: str | None, scale: float = 1) -> float | None:
    """A match rate; None for none, and for 0, which tools write where there is no match."""
    number = re.match(r"[0-9]{1,3}(?:\.[0-9]+)?", text) if text else None
    return round(float(number[0]) * scale, 2) or None if number else None


def count(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else None


def inherited(element: Element | None, attribute: str) -> str:
    """The attribute of the element, or of the nearest ancestor that has it."""
    while element is not None:
        if value := element.get(attribute):
            return value
        element = element.getparent()
    return ""
