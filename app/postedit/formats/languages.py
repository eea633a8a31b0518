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


class LanguagePair:
    """Picks the source and the target among the languages of each entry of a multilingual file.

    A language that was not asked for is the first that the file offers.
    """

    def __init__(self, source: str, target: str) -> None:
        self.source, self.target = source, target
        self.seen: dict[str, None] = {}
        self._chosen: dict[tuple[str, ...], tuple[str | None, str | None]] = {}

    def choose(self, offered: tuple[str, ...]) -> tuple[str | None, str | None]:
        if offered not in self._chosen:
            self.seen |= dict.fromkeys(code.lower() for code in offered)
            self.source = self.source or next(iter(offered), "")
            source = closest_language(
                self.source, [code for code in offered if code.lower() != self.target.lower()]
            )
            others = [code for code in offered if code != source]
            self.target = self.target or next(iter(others), "")
            self._chosen[offered] = source, closest_language(self.target, others)
        return self._chosen[offered]

    @property
    def offered(self) -> str:
        return f"the file has {', '.join(list(self.seen)[:30]) or 'no language'}"
