"""Reading the settings back from the signature of a table of measures."""

from postedit.core.errors import InputError
from postedit.core.options import MeasureOptions


def options_of(signature: str) -> MeasureOptions:
    """The inverse of `core.measures.signature`."""
    parts = dict(part.partition(":")[::2] for part in signature.split("|"))
    try:
        return MeasureOptions(
            int(parts["pause"]),
            int(parts["long-pause"]),
            float(parts["idle"]),
            "" if parts["lang"] == "own" else parts["lang"],
            parts["tok"],  # type: ignore[arg-type]
            parts["case"] == "mixed",
            parts["ref"] == "mt",
        )
    except (KeyError, ValueError):
        cause = f"{signature[:80]!r} is not a signature of postedit's; add --column signature=label"
        raise InputError(cause, place="column 'signature'") from None
