"""Inline tags of XLIFF and TMX, to markers and back."""

import copy
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from lxml import etree

from postedit.core.errors import LimitError
from postedit.core.segments import EMPTY
from postedit.core.tags import MARKER
from postedit.formats import limits, markers
from postedit.formats.markup import NOT_XML, Element, local_name, namespace, text_of

_PHRASE_TAGS = re.compile(r"(\{(?:[0-9]+|j)\}|\{(?:[0-9]+|[biu_^]+)>|<(?:[0-9]+|[biu_^]+)\})")
"""Phrase writes its tags into the text: `{1}` stands alone, and `{2>` and `<2}` are a pair."""

_ENCLOSING = frozenset({"g", "pc", "mrk", "hi"})
_ENDS = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
_STARTS = frozenset(_ENDS.values())
_SHOWN_CHARS = 500


class Tags:
    """The tags of one segment. Read the source first; the same tag in a translation gets the same marker."""

    __slots__ = ("_file", "_in_text", "_nodes", "_numbers", "_pieces", "_seen", "_started")

    def __init__(self, file: str, in_text: bool = False) -> None:
        """With `in_text`, Phrase's tags are looked for in the text."""
        self._file, self._in_text = file, in_text
        self._nodes: dict[str, tuple[str, Element | str]] = {}
        """For each marker, its element's name and the element, or the tag as it stands in the text."""

    def read(self, element: Element | None) -> str:
        if element is None:
            return ""
        if not len(element):
            text = element.text or ""
            if not (self._in_text and ("{" in text or "}" in text)):
                return text
        if not self._nodes:
            self._numbers: dict[tuple[str, str, int], int] = {}
        self._pieces: list[str] = []
        self._seen: dict[tuple[str, str], int] = {}
        self._started: dict[tuple[str, str], tuple[int, int, tuple[str, Element | str]]] = {}
        self._collect(element, 0)
        # A start whose end is in another segment stands alone.
        for place, number, start in self._started.values():
            self._pieces[place] = marker = markers.single(number)
            self._nodes[marker] = start
        return "".join(self._pieces)

    def _number(self, name: str, identity: str) -> int:
        """A tag is the same one in the source and in a translation by these two and by its turn."""
        key = name, identity
        self._seen[key] = turn = self._seen.get(key, 0) + 1
        return self._numbers.setdefault((name, identity, turn), len(self._numbers) + 1)

    def _collect(self, element: Element, depth: int) -> None:
        pieces = self._pieces
        if depth > limits.MAX_TAG_DEPTH:
            cause = f"inline tags are nested more than {limits.MAX_TAG_DEPTH} deep"
            raise LimitError(cause, file=self._file, place=f"line {element.sourceline}")
        if len(pieces) + len(element) > limits.MAX_SEGMENT_CHARS:
            cause = f"a segment's tags alone pass the limit of {limits.MAX_SEGMENT_CHARS:,} characters"
            raise LimitError(cause, file=self._file, place=f"line {element.sourceline}")
        add_text = self._add_tagged_text if self._in_text else pieces.append
        if text := element.text:
            add_text(text)
        for child in element[:]:
            name = local_name(child)
            identity = child.get("id") or child.get("x") or child.get("mid") or ""
            if name in _ENCLOSING:
                if (kind := child.get("mtype")) in ("seg", "x-sdl-added"):
                    self._collect(child, depth + 1)
                elif kind != "x-sdl-deleted":
                    opening, closing = markers.pair(self._number(name, identity))
                    self._nodes[opening] = self._nodes[closing] = name, child
                    pieces.append(opening)
                    self._collect(child, depth + 1)
                    pieces.append(closing)
            elif name == "cp":
                pieces.append(_code_point(child.get("hex", "")))
            elif name:
                link = child.get("startRef") or child.get("rid") or child.get("i") or identity
                self._add_code(name, child, identity or child.text or "", link)
            if text := child.tail:
                add_text(text)

    def _add_tagged_text(self, text: str) -> None:
        for index, piece in enumerate(_PHRASE_TAGS.split(text)):
            if index % 2:
                name = "ept" if piece[0] == "<" else "bpt" if piece[-1] == ">" else "ph"
                self._add_code(name, piece, piece, piece[1:-1])
            else:
                self._pieces.append(piece)

    def _add_code(self, name: str, node: Element | str, identity: str, link: str) -> None:
        """A tag with no text inside: one that stands alone, or the start or the end of a pair."""
        pieces = self._pieces
        if name in _ENDS and (started := self._started.pop((_ENDS[name], link), None)):
            place, number, start = started
            opening, marker = markers.pair(number)
            pieces[place], self._nodes[opening] = opening, start
        elif name in _STARTS and (name, link) not in self._started:
            self._started[name, link] = len(pieces), self._number(name, identity), (name, node)
            pieces.append("")
            return
        else:
            marker = markers.single(self._number(name, identity))
        self._nodes[marker] = name, node
        pieces.append(marker)

    def markup(self) -> Mapping[str, str]:
        """For each marker, what it stands for."""
        if not self._nodes:
            return EMPTY
        shown = {}
        for marker, (name, node) in self._nodes.items():
            if isinstance(node, str):
                shown[marker] = node
            elif name in _ENCLOSING:
                closes = markers.closes(marker)
                shown[marker] = f"</{name}>" if closes else _start_tag(name, tuple(node.items()), "")
            elif (code := text_of(node)) and code != "{}":
                shown[marker] = code[:_SHOWN_CHARS]
            else:
                shown[marker] = _start_tag(name, tuple(node.items()), "/")
        return shown

    def write(self, target: Element, text: str, source: str, *, code_points: bool = False) -> None:
        """Make `text` the content of `target`. With `code_points`, control characters become `cp`."""
        nodes, after = self._nodes, ""
        if "\n" in source:
            before, after = markers.layout_around(source)
            text = before + (text.lstrip("\n") if before else text).rstrip("\n" if after else "")
        tokens = [text]
        if nodes or "⟦" in text:
            known = [marker for marker in dict.fromkeys(MARKER.findall(source)) if marker in nodes]
            required = [marker for marker in known if nodes[marker][0] not in ("mrk", "hi")]
            enclosing = {marker for marker, (name, _) in nodes.items() if name in _ENCLOSING}
            tokens = markers.mend(text, source, nodes, required, enclosing)
        tokens[-1] += after
        del target[:]
        target.text = None
        stack = [target]
        for index, token in enumerate(tokens):
            name, node = nodes[token] if index % 2 else ("", token)
            if isinstance(node, str):
                if node:
                    _add_text(stack[-1], node, code_points)
            elif name not in _ENCLOSING:
                stack[-1].append(clone := copy.copy(node))  # lxml copies the children too.
                clone.tail = None
            elif markers.closes(token):
                stack.pop()
            else:
                stack.append(etree.SubElement(stack[-1], str(node.tag), dict(node.items())))


def _code_point(digits: str) -> str:
    valid = re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) and 0 < int(digits, 16) < 0x110000
    return chr(int(digits, 16)) if valid and not 0xD800 <= int(digits, 16) < 0xE000 else "\ufffd"


@lru_cache(maxsize=1024)
def _start_tag(name: str, attributes: tuple[tuple[str, str], ...], ending: str) -> str:
    hint = next((value for key, value in attributes if key in ("disp", "equiv-text", "equiv") and value), "")
    spelled = "".join(f' {key}="{value}"' for key, value in attributes if value and key[0] != "{")
    return (hint or f"<{name}{spelled}{ending}>")[:_SHOWN_CHARS]


def _add_text(parent: Element, text: str, code_points: bool) -> None:
    if not len(parent) and not NOT_XML.search(text):
        parent.text = (parent.text or "") + text
        return
    cuts = [-1, *(match.start() for match in NOT_XML.finditer(text)), len(text)]
    for start, end in pairwise(cuts):
        if start >= 0 and code_points:
            etree.SubElement(parent, namespace(parent) + "cp", hex=f"{ord(text[start]):04X}")
        if not (piece := text[start + 1 : end]):
            continue
        if (last := next(reversed(parent), None)) is None:
            parent.text = (parent.text or "") + piece
        else:
            last.tail = (last.tail or "") + piece
