"""Word documents as work to do, and written back."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from lxml import etree

from postedit.core.progress import Progress, silent
from postedit.core.segments import Document, File, Segment
from postedit.formats import limits, markers, markup, zips
from postedit.formats.hints import Hints
from postedit.formats.markup import Element
from postedit.formats.sentences import gap_after, sentence_spans
from postedit.formats.word.paragraph import HIDDEN, OBJECT, Atom, Style, atoms, rebuild

_PARTS = re.compile(r"word/((document|footnotes|endnotes|header|footer)[0-9]*)\.xml")
_ORDER = ("document", "footnotes", "endnotes", "header", "footer")


@dataclass(slots=True)
class _Sentence:
    """A sentence's text with markers. Its commonest style is the plain one, and needs none."""

    id: str
    start: int
    end: int
    plain: Style
    source: str = ""
    styles: dict[str, Style] = field(default_factory=dict)
    objects: dict[str, Atom] = field(default_factory=dict)

    def markup(self) -> dict[str, str]:
        shown = {
            marker: f"<{markup.local_name(a.element)}/>"
            for marker, a in self.objects.items()
            if a.element is not None
        }
        for marker, style in self.styles.items():
            shown |= {marker: f"<{style.describe()}>", markers.partner(marker): f"</{style.describe()}>"}
        return shown

    def translated(self, text: str, before: list[Atom]) -> list[Atom]:
        known = self.markup()
        content = [atom for atom in before[self.start : self.end] if atom.text == HIDDEN]
        styles = [self.plain]
        for index, token in enumerate(
            markers.mend(text, self.source, known, list(self.objects), self.styles)
        ):
            if index % 2 == 0:
                content += [Atom(letter, styles[-1]) for letter in token]
            elif token in self.objects:
                content.append(self.objects[token])
            elif token in self.styles:
                styles.append(self.styles[token])
            else:
                styles.pop()
        return content


def _sentence(segment_id: str, content: list[Atom], start: int, end: int) -> _Sentence:
    shown = [atom for atom in content[start:end] if atom.text != HIDDEN]
    runs = [
        (style, list(run))
        for style, run in groupby(shown, lambda atom: None if atom.text == OBJECT else atom.style)
    ]
    lengths: Counter[Style] = Counter()
    for style, run in runs:
        if style:
            lengths[style] += len(run)
    sentence = _Sentence(
        segment_id, start, end, max(lengths, key=lambda style: (not style.wrappers, lengths[style]))
    )
    pieces = []
    for style, run in runs:
        if style is None:
            for atom in run:
                pieces.append(markers.single(len(sentence.styles) + len(sentence.objects) + 1))
                sentence.objects[pieces[-1]] = atom
            continue
        opening = closing = ""
        if style != sentence.plain:
            opening, closing = markers.pair(len(sentence.styles) + len(sentence.objects) + 1)
            sentence.styles[opening] = style
        pieces += [opening, *[atom.text for atom in run], closing]
    sentence.source = "".join(pieces)
    return sentence


def _walk(
    file: File, prefix: str, paragraphs: Iterable[Element], language: str
) -> Iterator[tuple[Element, list[Atom], list[_Sentence]]]:
    number = 0
    for paragraph in paragraphs:
        # A text box is stored twice, and Word reads the copy outside `Fallback`.
        if "wordprocessingml" not in markup.namespace(paragraph) or any(
            True for _ in paragraph.iterancestors("{*}Fallback")
        ):
            continue
        content = atoms(file.name, paragraph)
        text = "".join([atom.text for atom in content]).replace("\n", " ")
        if spans := list(sentence_spans(text, language, OBJECT + HIDDEN)):
            number += 1
            yield (
                paragraph,
                content,
                [_sentence(f"{prefix}{number}.{n}", content, *span) for n, span in enumerate(spans, 1)],
            )


def _parts(file: File) -> list[tuple[str, str, File]]:
    """The path, the prefix of ids and the bytes of each part that holds text."""
    with zips.opened(file) as archive:
        found = sorted(
            filter(None, map(_PARTS.fullmatch, archive.namelist())), key=lambda m: (_ORDER.index(m[2]), m[1])
        )
        if not found or found[0][2] != "document":
            raise zipfile.BadZipFile("it has no part word/document.xml")
        return [
            (
                part[0],
                f"{part[1]}:" if index else "",
                File(f"{file.name}, {part[0]}", zips.member(archive, part[0])),
            )
            for index, part in enumerate(found)
        ]


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    segments: list[Segment] = []
    for _, prefix, part in _parts(file):
        paragraphs = markup.stream(part, ["p"], silent if prefix else progress)
        for _, _, sentences in _walk(file, prefix, paragraphs, hints.source_lang):
            segments += [
                Segment(sentence.id, sentence.source, tags=sentence.markup()) for sentence in sentences
            ]
            limits.check_count(file.name, len(segments))
    return [Document(file.name, "docx", file, tuple(segments), hints.source_lang)]


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    changed: dict[str, bytes | None] = {}
    for path, prefix, part in _parts(file):
        root = markup.parse(part)
        paragraphs = [paragraph for _, paragraph in etree.iterwalk(root, tag="{*}p")]
        for paragraph, content, sentences in _walk(file, prefix, paragraphs, hints.source_lang):
            rebuilt, done = list[Atom](), 0
            for sentence in sentences:
                if (text := translations.get(sentence.id, sentence.source)) == sentence.source:
                    continue
                separated = sentence is sentences[-1] or content[sentence.end].text.isspace()
                rebuilt += content[done : sentence.start] + sentence.translated(text, content)
                rebuilt += [Atom(space, sentence.plain) for space in gap_after(separated, hints.target_lang)]
                done = sentence.end
            if done:
                rebuild(paragraph, rebuilt + content[done:])
                changed[path] = b""
        if path in changed:
            changed[path] = markup.serialise(root, part).data
    return zips.with_members(file, changed)
