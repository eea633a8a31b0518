"""A translation's tag markers, put in order before they become markup again."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from postedit.core.tags import MARKER

_TOKENS = re.compile(f"({MARKER.pattern})")
_NO_TEXT = re.compile(rf"(?:\s|{MARKER.pattern})*+")


@lru_cache(maxsize=256)
def pair(number: int) -> tuple[str, str]:
    return f"⟦{number}⟧", f"⟦/{number}⟧"


def single(number: int) -> str:
    return f"⟦{number}/⟧"


def closes(marker: str) -> bool:
    return marker[1] == "/"


def opens(marker: str) -> bool:
    return "/" not in marker


def partner(marker: str) -> str:
    return marker.replace("/", "") if closes(marker) else marker.replace("⟦", "⟦/")


def mend(
    text: str, source: str, known: Collection[str], required: Sequence[str], enclosing: Collection[str]
) -> list[str]:
    """The text as plain pieces at even places and markers at odd ones, fit to become valid markup.

    A marker that is not `known`, or comes a second time, is dropped; one that the `source` has as plain
    text stays text. Half a pair is completed at the start or the end, and a pair in the wrong order is
    turned round. A `required` marker that is missing goes at the end. Pairs whose opening marker is in
    `enclosing` cannot overlap: the inner one ends where the outer one does.
    """
    plain, found = [""], list[str]()
    seen: set[str] = set()
    for index, token in enumerate(_TOKENS.split(text)):
        if index % 2 == 0 or (token not in known and token in source):
            plain[-1] += token
        elif token in known and token not in seen:
            seen.add(token)
            found.append(token)
            plain.append("")
    for marker in list(found):
        if closes(marker) and partner(marker) not in seen:
            found.insert(0, partner(marker))
            plain.insert(0, "")
    seen = set(found)
    missing = [partner(marker) for marker in reversed(found) if opens(marker) and partner(marker) not in seen]
    seen.update(missing)
    missing += [marker for marker in required if marker not in seen]
    tokens, started, stack = [plain[0]], set[str](), list[str]()
    for marker, after in zip(found + missing, plain[1:] + [""] * len(missing), strict=True):
        if marker.endswith("/⟧"):
            tokens += [marker, ""]
        elif (start := marker if opens(marker) else partner(marker)) not in started:
            started.add(start)
            stack += [start] if start in enclosing else []
            tokens += [start, ""]
        elif start not in enclosing:
            tokens += [partner(start), ""]
        else:
            while start in stack:
                tokens += [partner(stack.pop()), ""]
        tokens[-1] += after
    return tokens


def has_text(text: str) -> bool:
    """Whether there is more than tags and white space."""
    return text[:1].isalpha() or bool(text and not _NO_TEXT.fullmatch(text))


def without_layout(text: str) -> str:
    """The text without outer white space that holds a line break, which is the file's layout."""
    if "\n" not in text:
        return text
    before, after = layout_around(text)
    return text[len(before) : len(text) - len(after)]


def layout_around(text: str) -> tuple[str, str]:
    """The white space that `without_layout` removes, which a translation gets back."""
    before, after = text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
    return before if "\n" in before else "", after if "\n" in after else ""
