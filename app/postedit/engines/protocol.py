"""What an MT service's module provides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True, slots=True)
class Endpoint:
    name: str
    kind: str
    url: str
    key: str = field(default="", repr=False)
    region: str = ""
    model: str = ""


@dataclass(frozen=True, slots=True)
class Language:
    code: str

    @property
    def subtags(self) -> list[str]:
        return self.code.lower().split("-")

    @property
    def base(self) -> str:
        return self.subtags[0]

    def has(self, *subtags: str) -> bool:
        return not set(subtags).isdisjoint(self.subtags[1:])

    @property
    def chinese(self) -> str:
        """`zh-Hans` or `zh-Hant`; empty for any other language."""
        traditional = self.has("hant", "tw", "hk", "mo") and not self.has("hans")
        return "" if self.base != "zh" else "zh-Hant" if traditional else "zh-Hans"


class Order(NamedTuple):
    texts: Sequence[str]
    source: Language
    target: Language
    html: bool
    """The texts are HTML, which is how their tags travel."""


class Call(NamedTuple):
    """A POST. The key is never in the URL, which libraries and proxies log."""

    path: str
    body: Any
    headers: Mapping[str, str] = {}
    query: Mapping[str, str] = {}


@dataclass(frozen=True, slots=True)
class Protocol:
    title: str
    usual_url: Callable[[str], str]
    """The service's public address for a key; empty where it has none."""
    most_texts: int
    most_characters: int
    """Of one request. A longer segment goes alone."""
    call: Callable[[Endpoint, Order], Call]
    translations: Callable[[Any], list[str]]
    takes_html: bool = True
    needs_model: bool = False
    is_busy: Callable[[int, str], bool] = lambda status, _: status == 429 or status >= 500
    """From a refusal's status and text, whether the same request may succeed later."""
