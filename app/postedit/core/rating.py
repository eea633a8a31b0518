"""The derived 1–4 post-editability rating."""

from dataclasses import astuple, dataclass
from typing import NamedTuple

from postedit.core.errors import InputError


class Rating(NamedTuple):
    value: int
    reason: str


@dataclass(frozen=True, slots=True)
class RatingRule:
    """Stored with `dataclasses.asdict` and restored with `RatingRule(**fields)`."""

    name: str = "default"
    discarded_survival: float = 0.1
    """A 1 where less than this share of the MT's characters survives in the log."""
    rewritten_hter: float = 0.7
    rewritten_hed_rate: float = 0.5
    """A 1 where both HTER and the character edit rate are above these."""
    easy_hter: float = 0.3
    easy_hed: int = 3
    """A 3 where HTER or the number of character edits is at most these."""

    def __post_init__(self) -> None:
        if not all(0 <= threshold < float("inf") for threshold in self.thresholds):
            raise InputError(f"the thresholds of the rating rule {self.name!r} must be numbers from 0 up")

    @property
    def thresholds(self) -> tuple[float, ...]:
        return astuple(self)[1:]

    def rate(
        self, edited: bool, hter: float, hed: int, hed_rate: float, survival: float | None = None
    ) -> Rating:
        """The first line that fits decides. `survival` is None where there is no log to show it."""
        if not edited:
            return Rating(4, "not edited")
        if survival is not None and survival < self.discarded_survival:
            return Rating(1, f"the MT was thrown away: {survival:.1%} of its characters survive")
        if hter > self.rewritten_hter and hed_rate > self.rewritten_hed_rate:
            return Rating(
                1,
                f"rewritten: HTER {hter:.3f} is above {self.rewritten_hter:g} and "
                f"the character edit rate {hed_rate:.3f} is above {self.rewritten_hed_rate:g}",
            )
        if hter <= self.easy_hter:
            return Rating(3, f"lightly edited: HTER {hter:.3f} is at most {self.easy_hter:g}")
        if hed <= self.easy_hed:
            return Rating(3, f"lightly edited: only {hed} character{'s' * (hed != 1)} changed")
        return Rating(2, f"heavily edited: HTER {hter:.3f} is above {self.easy_hter:g}")


DEFAULT_RULE = RatingRule()
