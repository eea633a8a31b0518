"""Files out: the translation in the file that came in, and bilingual files."""

import re
from collections.abc import Iterable, Mapping, Sequence

from postedit.core.errors import InputError
from postedit.core.segments import ColumnReading, File
from postedit.core.tags import without_tags
from postedit.formats.catalogue import FORMATS
from postedit.formats.collector import collector_paused
from postedit.formats.hints import Hints
from postedit.formats.zips import write_zip

__all__ = ["write_bilingual", "write_translation", "write_zip"]


@collector_paused()
def write_translation(
    name: str,
    format: str,
    original: File,
    translations: Mapping[str, str],
    source_lang: str,
    target_lang: str,
    columns: Sequence[ColumnReading] = (),
    drafts: Mapping[str, str] | None = None,
) -> File:
    """The document's file with these translations, by segment id, and all else as it was.

    The languages and `columns` are those with which the document was read; `drafts` is as in `Hints`.
    With no translations, the original comes back byte for byte.
    """
    writer = FORMATS[format].function("write_translation")
    if writer is None:
        raise InputError(f"{FORMATS[format].title} cannot be written back; export a table instead", file=name)
    if not translations and format != "lines":
        return original
    hints = Hints(source_lang, target_lang, {column.header: column.role for column in columns}, drafts or {})
    translated: File = writer(original, translations, hints)
    return translated


def write_bilingual(
    pairs: Iterable[tuple[str, str]], format: str, source_lang: str, target_lang: str
) -> File:
    """Pairs of source and translation as `tmx`; else the translations alone as text, one to a line."""
    if format == "tmx":
        from postedit.formats.tmx import write_memory

        return File("translation.tmx", write_memory(pairs, source_lang, target_lang))
    lines = (re.sub(r"[\r\n]+", " ", without_tags(target)) + "\n" for _, target in pairs)
    return File("translation.txt", "".join(lines).encode(errors="replace"))
