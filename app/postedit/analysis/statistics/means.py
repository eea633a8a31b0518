"""Means, their intervals, t-tests, and Holm's correction."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from postedit.analysis.statistics import CONFIDENCE, Floats, ratio, varies

Alternative = Literal["two-sided", "less", "greater"]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value whose error, over its standard error, follows Student's t."""

    value: float
    standard_error: float = math.nan
    df: float = math.nan

    @property
    def t(self) -> float:
        return ratio(self.value, self.standard_error)

    @property
    def interval(self) -> tuple[float, float]:
        margin = float(special.stdtrit(self.df, (1 + CONFIDENCE) / 2)) * self.standard_error
        return self.value - margin, self.value + margin

    def p(self, alternative: Alternative = "two-sided") -> float:
        if alternative == "two-sided":
            return 2 * float(special.stdtr(self.df, -abs(self.t)))
        return float(special.stdtr(self.df, self.t if alternative == "less" else -self.t))


def variance(values: Floats) -> float:
    if len(values) < 2:
        return math.nan
    return float(values.var(ddof=1)) if varies(values) else 0.0


def mean(values: Floats) -> Estimate:
    """Of paired differences, this is the paired t-test."""
    count = len(values)
    if count < 2:
        return Estimate(float(values[0]) if count else math.nan)
    return Estimate(float(values.mean()), math.sqrt(variance(values) / count), count - 1)


def _pooled_variance(first: Floats, second: Floats) -> float:
    squares = sum(variance(values) * (len(values) - 1) for values in (first, second) if len(values) > 1)
    return ratio(squares, len(first) + len(second) - 2)


def student(first: Floats, second: Floats) -> Estimate:
    """The first mean less the second, with one variance for both."""
    error = math.sqrt(_pooled_variance(first, second) * (1 / len(first) + 1 / len(second)))
    return Estimate(float(first.mean() - second.mean()), error, len(first) + len(second) - 2)


def with_summed_variance(value: float, parts: Sequence[tuple[float, float]]) -> Estimate:
    """`parts` are variances with their degrees of freedom, which combine by Satterthwaite's formula."""
    total = sum(part for part, _ in parts)
    return Estimate(value, math.sqrt(total), ratio(total**2, sum(ratio(part**2, df) for part, df in parts)))


def welch(first: Floats, second: Floats) -> Estimate:
    parts = [(variance(values) / len(values), len(values) - 1.0) for values in (first, second)]
    return with_summed_variance(float(first.mean() - second.mean()), parts)


def cohens_d(first: Floats, second: Floats) -> float:
    return ratio(first.mean() - second.mean(), math.sqrt(_pooled_variance(first, second)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction. A test that could not be made is not counted."""
    values = np.array(p_values, dtype=float)
    made = np.argsort(values)[: np.isfinite(values).sum()]
    values[made] = np.minimum(np.maximum.accumulate(values[made] * np.arange(len(made), 0, -1)), 1)
    return [float(value) for value in values]
