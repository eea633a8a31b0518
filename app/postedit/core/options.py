"""The settings that decide what the measures are."""

from dataclasses import dataclass
from typing import Literal, get_args

from postedit.core.errors import InputError

Tokenisation = Literal["unicode", "tercom", "none"]


@dataclass(frozen=True, slots=True)
class MeasureOptions:
    pause_ms: int = 300
    long_pause_ms: int = 1000
    idle_minutes: float = 5
    """0 turns the idle limit off."""
    target_lang: str = ""
    """Where empty, each unit's own language is used."""
    tokenize: Tokenisation = "unicode"
    case_sensitive: bool = False
    mt_as_reference: bool = False

    def __post_init__(self) -> None:
        if self.tokenize not in get_args(Tokenisation):
            raise InputError(f"tokenize is {self.tokenize!r}; it must be unicode, tercom or none")
        for name in ("pause_ms", "long_pause_ms", "idle_minutes"):
            if not 0 <= getattr(self, name) <= 1e9:
                raise InputError(f"{name} is {getattr(self, name)}; it must be from 0 to a billion")
