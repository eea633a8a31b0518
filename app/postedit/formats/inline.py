"""Inline tags of XLIFF and TMX, to markers and back."""

import copy
import re
from functools import lru_cache
from itertools import pairwise

from lxml import etree

from postedit.core.errors import LimitError
from postedit.core.tags import MARKER
from postedit.formats import limits, markers
from postedit.formats.markup import NOT_XML, Element, local_name, namespace, text_of

PHRASE_TAGS = re.compile(r"(?=[{<])(\{(?:[0-9]+|j)\}|\{(?:[0-9]+|[biu_^]+)>|<(?:[0-9]+|[biu_^]+)\})")
"""Phrase writes its tags into the text: `{1}` stands alone, and `{2>` and `<2}` are a pair."""

_ENCLOSING = frozenset({"g", "pc", "mrk", "hi"})
_ENDS = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
_STARTS = frozenset(_ENDS.values())
_SHOWN_CHARS = 500


_Key = tuple[str, str]


class Tags:
    """The tags of one segment. Read the source first; the same tag in a translation gets the same marker."""

    __slots__ = ("_file", "_in_text", "_numbers", "_pieces", "_seen", "_started", "nodes")

    def __init__(self, file: str, in_text: re.Pattern[str] | None = None) -> None:
        self._file, self._in_text = file, in_text
        self.nodes: dict[str, tuple[str, Element | str]] = {}
        """For each marker, its element's name and the element, or the tag as it stands in the text."""

    def read(self, element: Element | None) -> str:
        if element is None:
            return ""
        if not len(element):
            text = element.text or ""
            if self._in_text is None or not self._in_text.search(text):
                return text
        if not self.nodes:
            self._numbers: dict[tuple[_Key, int], int] = {}
        self._pieces: list[str] = []
        self._seen: dict[_Key, int] = {}
        self._started: dict[_Key, tuple[int, int, str, Element | str]] = {}
        self._collect(element, 0)
        # A start whose end is in another segment stands alone.
        for place, number, name, node in self._started.values():
            self._pieces[place] = marker = markers.single(number)
            self.nodes[marker] = name, node
        return "".join(self._pieces)

    def _number(self, key: _Key) -> int:
        """The key is what makes a tag the same one in the source and in a translation."""
        self._seen[key] = count = self._seen.get(key, 0) + 1
        return self._numbers.setdefault((key, count), len(self._numbers) + 1)

    def _collect(self, element: Element, depth: int) -> None:
        if depth > limits.MAX_TAG_DEPTH:
            cause = f"inline tags are nested more than {limits.MAX_TAG_DEPTH} deep"
            raise LimitError(cause, file=self._file, place=f"line {element.sourceline}")
        pieces = self._pieces
        if len(pieces) + len(element) > limits.MAX_SEGMENT_CHARS:
            cause = f"a segment's tags alone pass the limit of {limits.MAX_SEGMENT_CHARS:,} characters"
            raise LimitError(cause, file=self._file, place=f"line {element.sourceline}")
        add_text = pieces.append if self._in_text is None else self._add_tagged_text
        if text := element.text:
            add_text(text)
        for child in element[:]:
            name, facts = local_name(child), dict(child.items())
            identity = facts.get("id") or facts.get("x") or facts.get("mid") or ""
            if name in _ENCLOSING:
                if (kind := facts.get("mtype")) in ("seg", "x-sdl-added"):
                    self._collect(child, depth + 1)
                elif kind != "x-sdl-deleted":
                    opening, closing = markers.pair(self._number((name, identity)))
                    self.nodes[opening] = self.nodes[closing] = name, child
                    pieces.append(opening)
                    self._collect(child, depth + 1)
                    pieces.append(closing)
            elif name == "cp":
                pieces.append(_code_point(facts.get("hex", "")))
            elif name:
                link = facts.get("startRef") or facts.get("rid") or facts.get("i") or identity
                self._add_code(name, child, identity or child.text or "", link)
            if text := child.tail:
                add_text(text)

    def _add_tagged_text(self, text: str) -> None:
        for index, piece in enumerate(self._in_text.split(text) if self._in_text else [text]):
            if index % 2:
                name = "ept" if piece[0] == "<" else "bpt" if piece[-1] == ">" else "ph"
                self._add_code(name, piece, piece, piece[1:-1])
            else:
                self._pieces.append(piece)

    def _add_code(self, name: str, node: Element | str, identity: str, link: str) -> None:
        """A tag with no text inside: one that stands alone, or the start or the end of a pair."""
        pieces = self._pieces
        if name in _ENDS and (start := self._started.pop((_ENDS[name], link), None)):
            pieces[start[0]], marker = markers.pair(start[1])
            self.nodes[pieces[start[0]]] = start[2:]
        elif name in _STARTS and (name, link) not in self._started:
            self._started[name, link] = len(pieces), self._number((name, identity)), name, node
            pieces.append("")
            return
        else:
            marker = markers.single(self._number((name, identity)))
        self.nodes[marker] = name, node
        pieces.append(marker)

    def markup(self) -> dict[str, str]:
        """For each marker, what it stands for."""
        return {marker: _shown(marker, name, node) for marker, (name, node) in self.nodes.items()}

    def write(self, target: Element, text: str, source: str, *, code_points: bool = False) -> None:
        """Make `text` the content of `target`. With `code_points`, control characters become `cp`."""
        before, after = markers.layout_around(source) if "\n" in source else ("", "")
        text = before + (text.lstrip("\n") if before else text).rstrip("\n" if after else "")
        tokens = [text]
        if self.nodes or "⟦" in text:
            known = [marker for marker in dict.fromkeys(MARKER.findall(source)) if marker in self.nodes]
            required = [marker for marker in known if self.nodes[marker][0] not in ("mrk", "hi")]
            enclosing = {marker for marker, (name, _) in self.nodes.items() if name in _ENCLOSING}
            tokens = markers.mend(text, source, self.nodes, required, enclosing)
        tokens[-1] += after
        del target[:]
        target.text = None
        stack = [target]
        for index, token in enumerate(tokens):
            name, node = self.nodes[token] if index % 2 else ("", token)
            if isinstance(node, str):
                _add_text(stack[-1], node, code_points)
            elif name not in _ENCLOSING:
                stack[-1].append(clone := copy.deepcopy(node))
                clone.tail = None
            elif markers.closes(token):
                stack.pop()
            else:
                stack.append(etree.SubElement(stack[-1], str(node.tag), dict(node.attrib)))


def _code_point(digits: str) -> str:
    valid = re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) and 0 < int(digits, 16) < 0x110000
    return chr(int(digits, 16)) if valid and not 0xD800 <= int(digits, 16) < 0xE000 else "\ufffd"


def _shown(marker: str, name: str, node: Element | str) -> str:
    if isinstance(node, str):
        return node
    if name in _ENCLOSING:
        return f"</{name}>" if markers.closes(marker) else _start_tag(name, tuple(node.items()), "")
    code = text_of(node)
    return _start_tag(name, tuple(node.items()), "/") if code in ("", "{}") else code[:_SHOWN_CHARS]


@lru_cache(maxsize=1024)
def _start_tag(name: str, attributes: tuple[tuple[str, str], ...], ending: str) -> str:
    hint = next((value for key, value in attributes if key in ("disp", "equiv-text", "equiv") and value), "")
    spelled = "".join(f' {key}="{value}"' for key, value in attributes if value and key[0] != "{")
    return (hint or f"<{name}{spelled}{ending}>")[:_SHOWN_CHARS]


def _add_text(parent: Element, text: str, code_points: bool) -> None:
    if not len(parent) and not NOT_XML.search(text):
        parent.text = (parent.text or "") + text or None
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
