"""Plain text, split into sentences."""

import re
from collections.abc import Iterator, Mapping

from postedit.core.progress import Progress
from postedit.core.segments import Document, File, Segment
from postedit.formats import limits
from postedit.formats.encoding import decode, line_end, with_newlines
from postedit.formats.hints import Hints
from postedit.formats.sentences import gap_after, sentence_spans

_LINE = re.compile(r"[^\n]+")


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Each line is a paragraph, unless it carries on a long line in mid-sentence, as wrapped text does."""
    start = end = 0
    wraps = False
    for line in _LINE.finditer(text):
        if not (wraps and line.start() == end + 1 and line[0].lstrip()[:1].islower()):
            if end:
                yield start, end
            start = line.start()
        end = line.end()
        wraps = 50 <= len(line[0]) <= 120 and line[0].rstrip()[-1:] not in ".!?:"
    yield start, end


def _sentences(text: str, language: str) -> Iterator[tuple[str, int, int, bool]]:
    """Each sentence's id, start and end, and whether it ends its paragraph."""
    number = 0
    for start, end in _paragraphs(text):
        spans = list(sentence_spans(text[start:end].replace("\n", " "), language))
        number += bool(spans)
        for index, (first, last) in enumerate(spans, 1):
            yield f"{number}.{index}", start + first, start + last, index == len(spans)


def read_documents(file: File, hints: Hints, progress: Progress) -> list[Document]:
    decoded = decode(file)
    text, segments = with_newlines(decoded.text), list[Segment]()
    limits.check_count(file.name, text.count("\n") // 2)
    for segment_id, start, end, _ in _sentences(text, hints.source_lang):
        segments.append(Segment(segment_id, text[start:end].replace("\n", " ")))
        if not len(segments) % 4096:
            limits.check_count(file.name, len(segments))
            progress(start, len(text))
    return [Document(file.name, "text", file, tuple(segments), hints.source_lang, remarks=decoded.remarks)]


def write_translation(file: File, translations: Mapping[str, str], hints: Hints) -> File:
    decoded = decode(file)
    text, pieces, done = with_newlines(decoded.text), [], 0
    for segment_id, start, end, is_last in _sentences(text, hints.source_lang):
        if segment_id in translations:
            spaced = text[end : end + 1].isspace()
            pieces += [
                text[done:start],
                translations[segment_id],
                gap_after(is_last or spaced, hints.target_lang),
            ]
            done = end
    return File(
        file.name, decoded.encode("".join([*pieces, text[done:]]).replace("\n", line_end(decoded.text)))
    )
