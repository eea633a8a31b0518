"""A Word paragraph as one string with a style for each character, and built again from such characters."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from lxml import etree

from postedit.core.errors import LimitError
from postedit.formats import limits
from postedit.formats.markup import NOT_XML, XML_SPACE, Element, local_name, namespace

OBJECT = "\ufffc"
"""Stands for what is not text and has a place in the sentence: a picture, a footnote, part of a field."""
HIDDEN = "\ufffb"
"""Stands for what the translator need not place: a bookmark, or text deleted under tracked changes."""

_WRAPPERS = frozenset(
    {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "sdt", "sdtContent", "dir", "bdo"}
)
_HIDDEN = ("bookmark", "comment", "perm", "moveFrom", "moveTo", "del")
_CACHES = frozenset({"", "proofErr", "lastRenderedPageBreak"})
_CHARACTERS = {"tab": "\t", "br": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\xad"}
_ELEMENTS = {character: name for name, character in _CHARACTERS.items()}


@dataclass(frozen=True, slots=True)
class Style:
    wrappers: tuple[Element, ...]
    looks: tuple[tuple[str, tuple[tuple[str, str], ...]], ...] = ()
    """The run's properties, without those of the spelling checker, which splits runs that look alike."""
    properties: Element | None = field(default=None, compare=False)

    def describe(self) -> str:
        return " ".join([*map(local_name, self.wrappers), *(name for name, _ in self.looks)]) or "plain"


@dataclass(frozen=True, slots=True)
class Atom:
    text: str
    style: Style
    element: Element | None = None
    in_run: bool = True


def atoms(file: str, parent: Element, wrappers: tuple[Element, ...] = ()) -> list[Atom]:
    """One for each character and each object."""
    if len(wrappers) > limits.MAX_TAG_DEPTH:
        raise LimitError(f"formatting is nested more than {limits.MAX_TAG_DEPTH} deep", file=file)
    found: list[Atom] = []
    for child in parent:
        name = local_name(child)
        if name in _CACHES or name.endswith("Pr"):
            continue
        if name == "r":
            found += _run(child, wrappers)
        elif name in _WRAPPERS and (inner := atoms(file, child, (*wrappers, child))):
            found += inner
        else:
            found.append(Atom(HIDDEN if name.startswith(_HIDDEN) else OBJECT, Style(wrappers), child, False))
    return found


def _run(run: Element, wrappers: tuple[Element, ...]) -> list[Atom]:
    properties = run.find("{*}rPr")
    looks = tuple(
        (name, tuple(look.items()))
        for look in (() if properties is None else properties)
        if (name := local_name(look)) not in ("", "lang", "noProof")
    )
    style, found = Style(wrappers, looks, properties), list[Atom]()
    for child in run:
        name = local_name(child)
        if name == "t":
            text = (child.text or "").replace("\n", " ").replace(OBJECT, "").replace(HIDDEN, "")
            letters = {letter: Atom(letter, style) for letter in set(text)}
            found += map(letters.__getitem__, text)
        elif name in _CHARACTERS and not child.keys():
            found.append(Atom(_CHARACTERS[name], style))
        elif name not in _CACHES and name != "rPr":
            found.append(Atom(HIDDEN if name.startswith(_HIDDEN) else OBJECT, style, child))
    return found


def rebuild(paragraph: Element, content: Iterable[Atom]) -> None:
    """Make these atoms the paragraph's content. Objects, which may hold text boxes, are moved."""
    own = namespace(paragraph)
    paragraph[:] = [child for child in paragraph if local_name(child) == "pPr"]
    stack: list[tuple[Element, Element]] = []
    for (style, in_run), group in groupby(content, key=lambda atom: (atom.style, atom.in_run)):
        while tuple(original for original, _ in stack) != style.wrappers[: len(stack)]:
            stack.pop()
        for original in style.wrappers[len(stack) :]:
            wrapper = etree.SubElement(
                stack[-1][1] if stack else paragraph, str(original.tag), dict(original.attrib)
            )
            wrapper.extend(copy.deepcopy(child) for child in original if local_name(child).endswith("Pr"))
            stack.append((original, wrapper))
        parent = stack[-1][1] if stack else paragraph
        if in_run:
            parent = etree.SubElement(parent, own + "r")
            parent.extend([] if style.properties is None else [copy.deepcopy(style.properties)])
        for is_text, same in groupby(
            group, key=lambda atom: atom.element is None and atom.text not in _ELEMENTS
        ):
            if is_text:
                text = etree.SubElement(parent, own + "t", {XML_SPACE: "preserve"})
                text.text = NOT_XML.sub("", "".join(atom.text for atom in same))
                continue
            for atom in same:
                if atom.element is None:
                    etree.SubElement(parent, own + _ELEMENTS[atom.text])
                else:
                    parent.append(atom.element)
