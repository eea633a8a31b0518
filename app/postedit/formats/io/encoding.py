"""Bytes to text and back, for the formats that do not name their encoding."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import dropwhile, islice

import chardet

from postedit.core.errors import InputError
from postedit.core.projects.segments import File

BOM = "\ufeff"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = (*(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)), "gb18030", "big5")
PART_CHARACTERS = 2**20
_EXCERPT_CHUNKS = 8


class _Text:
    encoding: str

    @property
    def remarks(self) -> tuple[str, ...]:
        if self.encoding.lower().startswith("utf"):
            return ()
        return (f"The file is not Unicode and was read as {self.encoding}. Check its accented letters.",)

    def encode(self, text: str) -> bytes:
        """`text` in the file's encoding, or in UTF-8 with a BOM where that lacks one of its characters."""
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError:
            return text.encode("utf-8-sig", "replace")


@dataclass(frozen=True, slots=True)
class Decoded(_Text):
    text: str
    encoding: str


def decode(file: File) -> Decoded:
    data = file.data
    with _as_text(file):
        return Decoded(data.decode(encoding := _encoding_of(data)), encoding)


class TextInParts(_Text):
    """A file's text, decoded anew for each use. Whole, one emoji would make it four times the size of the file."""

    def __init__(self, file: File) -> None:
        self._file, self.encoding = file, _encoding_of(_excerpt(file) if file.is_large else file.data)
        with _as_text(file):
            self.line_end = _line_end(self._parts(""))

    def __iter__(self) -> Iterator[str]:
        """Whole lines, many at a time, as `with_newlines` gives them and with no byte order mark."""
        for number, part in enumerate(self._parts(self.line_end[-1])):
            yield (part if number else part.lstrip(BOM)).replace(self.line_end, "\n")

    def _parts(self, newline: str) -> Iterator[str]:
        with io.TextIOWrapper(self._file.open(), self.encoding, newline=newline) as text:
            while part := text.read(PART_CHARACTERS):
                yield part + text.readline()


def _excerpt(file: File) -> bytes:
    """Its start, and some megabytes from where it stops being ASCII. chardet copies what it is given."""
    chunks = iter(file.chunks())
    head = next(chunks)
    if head.isascii():
        chunks = dropwhile(bytes.isascii, chunks)
    return head + b"".join(islice(chunks, _EXCERPT_CHUNKS))


def _encoding_of(data: bytes) -> str:
    """A name that Python does not know where the bytes are not text."""
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_UNICODE + _WINDOWS)
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"] or "none"


@contextmanager
def _as_text(file: File) -> Iterator[None]:
    try:
        yield
    except (LookupError, UnicodeError):
        raise InputError(
            "this is not text in Unicode or a Windows code page, or it contains control characters such as "
            "NUL; save it as UTF-8",
            file=file.name,
        ) from None


def line_end(text: str) -> str:
    """The line end that a text uses."""
    return _line_end([text])


def _line_end(parts: Iterable[str]) -> str:
    seen = {end for part in parts for end in ("\r\n", "\n", "\r") if end[0] in part and end in part}
    return "\r\n" if "\r\n" in seen else "\r" if seen == {"\r"} else "\n"


def with_newlines(text: str) -> str:
    """The text with Windows and old Mac line ends as `\\n`. U+2028 and its like are text, not line ends."""
    return text.replace(line_end(text), "\n") if "\r" in text else text
