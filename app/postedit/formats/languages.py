"""Language codes and names, as files and headers spell them."""

import re
from collections.abc import Sequence
from functools import cache

_CODE = re.compile(r"([a-z]{2,3})((?:[-_](?:[a-z]{2}|[a-z]{4}|[0-9]{3}))*)", re.IGNORECASE)


@cache
def _codes() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names = {code: name for code, name in Locale("en").languages.items() if "_" not in code}
    two_letter = {code: code for code in names if len(code) == 2}
    three_letter = {old: new for old, new in get_global("language_aliases").items() if new in two_letter}
    return {name.casefold(): code for code, name in names.items()} | three_letter | two_letter


def language_named(text: str) -> str:
    """The code for `de`, `DE-at`, `deu`, `German` or `German (Austria)`; empty for anything else."""
    text = text.strip()
    if (code := _CODE.fullmatch(text)) and (language := _codes().get(code[1].lower())):
        return language + code[2].replace("_", "-")
    return _codes().get(text.partition("(")[0].strip().casefold(), "")


def _subtags(code: str) -> list[str]:
    return code.lower().replace("_", "-").split("-")


def closest_language(wanted: str, offered: Sequence[str]) -> str | None:
    """The offered code that is the wanted one, or else the nearest form of the same language."""
    parts = _subtags(wanted)
    forms = [code for code in offered if _subtags(code)[0] == parts[0]]
    return min(forms, key=lambda code: len(set(parts) ^ set(_subtags(code))), default=None)
