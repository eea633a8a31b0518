"""Inline tags of XLIFF and TMX, to markers and back."""

import copy
import re
from dataclasses import dataclass, field
from itertools import pairwise

from lxml import etree

from postedit.core.errors import LimitError
from postedit.core.tags import MARKER
from postedit.formats import limits, markers
from postedit.formats.markup import NOT_XML, Element, local_name, namespace, text_of

PHRASE_TAGS = re.compile(r"(\{(?:[0-9]+|j)\}|\{(?:[0-9]+|[biu_^]+)>|<(?:[0-9]+|[biu_^]+)\})")
"""Phrase writes its tags into the text: `{1}` stands alone, and `{2>` and `<2}` are a pair."""

_ENCLOSING = frozenset({"g", "pc", "mrk", "hi"})
_ENDS = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}


@dataclass(slots=True)
class _Tag:
    node: Element | str
    key: tuple[str, str]
    """What makes it the same tag in the source and in a translation."""
    end: "_Tag | None" = None
    encloses: bool = False
    is_end: bool = False


@dataclass(slots=True)
class Tags:
    """The tags of one segment. Read the source first; the same tag in a translation gets the same marker."""

    file: str
    in_text: re.Pattern[str] | None = None
    tags: dict[str, _Tag] = field(default_factory=dict)
    _numbers: dict[tuple[tuple[str, str], bool, int], int] = field(default_factory=dict)

    def read(self, element: Element | None) -> str:
        if element is None:
            return ""
        if not len(element) and self.in_text is None:
            return element.text or ""
        pieces: list[str | _Tag] = []
        self._collect(element, pieces, {}, 0)
        seen: dict[tuple[str, str], int] = {}
        ends: dict[int, str] = {}
        text = []
        for piece in pieces:
            if isinstance(piece, str):
                text.append(piece)
                continue
            if piece.is_end:
                marker = ends[id(piece)]
            else:
                seen[piece.key] = count = seen.get(piece.key, 0) + 1
                number = self._numbers.setdefault((piece.key, not piece.end, count), len(self._numbers) + 1)
                if piece.end:
                    marker, ends[id(piece.end)] = markers.pair(number)
                else:
                    marker = markers.single(number)
            self.tags[marker] = piece
            text.append(marker)
        return "".join(text)

    def _collect(
        self, element: Element, pieces: list[str | _Tag], open_: dict[tuple[str, str], _Tag], depth: int
    ) -> None:
        if depth > limits.MAX_TAG_DEPTH:
            cause = f"inline tags are nested more than {limits.MAX_TAG_DEPTH} deep"
            raise LimitError(cause, file=self.file, place=f"line {element.sourceline}")
        self._text(element.text, pieces, open_)
        for child in element:
            name = local_name(child)
            kind = child.get("mtype") if name == "mrk" else None
            if not name or kind == "x-sdl-deleted":
                pass
            elif kind in ("seg", "x-sdl-added"):
                self._collect(child, pieces, open_, depth + 1)
            elif name == "cp":
                pieces.append(_code_point(child.get("hex", "")))
            elif name in _ENCLOSING:
                end = _Tag(child, (name, ""), is_end=True)
                pieces.append(_Tag(child, (name, _identity(child)), end, encloses=True))
                self._collect(child, pieces, open_, depth + 1)
                pieces.append(end)
            else:
                pieces.append(tag := _Tag(child, (name, _identity(child))))
                if name in _ENDS or name in _ENDS.values():
                    link = (
                        child.get("startRef") or child.get("rid") or child.get("i") or child.get("id") or ""
                    )
                    _link(tag, (_ENDS.get(name, name), link), name in _ENDS, open_)
            self._text(child.tail, pieces, open_)

    def _text(self, text: str | None, pieces: list[str | _Tag], open_: dict[tuple[str, str], _Tag]) -> None:
        if text and self.in_text is None:
            pieces.append(text)
        elif text and self.in_text:
            for index, piece in enumerate(self.in_text.split(text)):
                if index % 2 == 0:
                    pieces.append(piece)
                    continue
                pieces.append(tag := _Tag(piece, ("", piece)))
                if piece[0] == "<" or piece[-1] == ">":
                    _link(tag, ("", piece[1:-1]), piece[0] == "<", open_)

    def markup(self) -> dict[str, str]:
        """For each marker, what it stands for."""
        return {marker: _shown(tag)[:500] for marker, tag in self.tags.items()}

    def write(self, target: Element, text: str, source: str, *, code_points: bool = False) -> None:
        """Make `text` the content of `target`. With `code_points`, control characters become `cp`."""
        in_source = dict.fromkeys(MARKER.findall(source))
        required = [m for m in in_source if m in self.tags and self.tags[m].key[0] not in ("mrk", "hi")]
        enclosing = {marker for marker, tag in self.tags.items() if tag.encloses}
        before, after = markers.layout_around(source)
        text = (text.lstrip("\n") if before else text).rstrip("\n" if after else "")
        tokens = markers.mend(text, source, self.tags, required, enclosing)
        tokens[0] = before + tokens[0]
        tokens[-1] += after
        del target[:]
        target.text = None
        stack = [target]
        for index, token in enumerate(tokens):
            tag = self.tags[token] if index % 2 else None
            if tag is None or isinstance(tag.node, str):
                _add_text(stack[-1], token if tag is None else str(tag.node), code_points)
            elif tag.encloses:
                stack.append(etree.SubElement(stack[-1], str(tag.node.tag), dict(tag.node.attrib)))
            elif tag.is_end and markers.partner(token) in enclosing:
                stack.pop()
            else:
                stack[-1].append(clone := copy.deepcopy(tag.node))
                clone.tail = None


def _identity(element: Element) -> str:
    return element.get("id") or element.get("x") or element.get("mid") or element.text or ""


def _link(tag: _Tag, link: tuple[str, str], is_end: bool, open_: dict[tuple[str, str], _Tag]) -> None:
    """Join an end to its start. One whose other half is in another segment stands alone."""
    if not is_end:
        open_[link] = tag
    elif start := open_.pop(link, None):
        start.end, tag.is_end = tag, True


def _code_point(digits: str) -> str:
    valid = re.fullmatch(r"[0-9a-fA-F]{1,6}", digits) and 0 < int(digits, 16) < 0x110000
    return chr(int(digits, 16)) if valid and not 0xD800 <= int(digits, 16) < 0xE000 else "\ufffd"


def _shown(tag: _Tag) -> str:
    node = tag.node
    if isinstance(node, str):
        return node
    name = local_name(node)
    if name in _ENCLOSING and tag.is_end:
        return f"</{name}>"
    if name not in _ENCLOSING and (code := text_of(node)) not in ("", "{}"):
        return code
    if hint := node.get("disp") or node.get("equiv-text") or node.get("equiv"):
        return hint
    attributes = "".join([f' {key}="{value}"' for key, value in node.items() if value and key[0] != "{"])
    return f"<{name}{attributes}{'' if tag.encloses else '/'}>"


def _add_text(parent: Element, text: str, code_points: bool) -> None:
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
