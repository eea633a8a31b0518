"""The signature of a table of measures: the settings and versions that made it."""

from typing import Any

import icu4py
import Stemmer

from postedit.core.errors import InputError
from postedit.core.options import MeasureOptions
from postedit.core.rating import DEFAULT_RULE, RatingRule
from postedit.version import __version__


def signature(options: MeasureOptions, rule: RatingRule = DEFAULT_RULE) -> str:
    """Differs whenever the settings, or the versions that decide the values, do."""
    parts = {
        "postedit": __version__,
        "pause": f"{options.pause_ms:.12g}",
        "long-pause": f"{options.long_pause_ms:.12g}",
        "idle": f"{options.idle_minutes:.12g}",
        "tok": options.tokenize,
        "case": "mixed" if options.case_sensitive else "lc",
        "ref": "mt" if options.mt_as_reference else "post-edit",
        "lang": options.target_lang or "own",
        "rule": rule.signature,
        "icu": icu4py.icu_version,
        "snowball": Stemmer.version(),
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def options_of(signature: str) -> MeasureOptions:
    """The inverse of `signature`."""
    parts = dict(part.partition(":")[::2] for part in signature.split("|"))
    try:
        return MeasureOptions(
            _number(parts["pause"]),
            _number(parts["long-pause"]),
            float(parts["idle"]),
            "" if parts["lang"] == "own" else parts["lang"],
            parts["tok"],  # type: ignore[arg-type]
            parts["case"] == "mixed",
            parts["ref"] == "mt",
        )
    except (KeyError, ValueError):
        cause = f"{signature[:80]!r} is not a signature of postedit's; add --column signature=label"
        raise InputError(cause, place="column 'signature'") from None


def _number(text: str) -> Any:
    """A script may give a threshold with a fraction."""
    return int(text) if text.isdecimal() else float(text)
