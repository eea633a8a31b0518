"""How closely one measure follows another."""

import math

import numpy as np
from scipy import special, stats

from postedit.analysis.statistics import Floats, varies
from postedit.analysis.statistics.means import Estimate

_FEWEST = 3


def _can_correlate(first: Floats, second: Floats) -> bool:
    return len(first) >= _FEWEST and varies(first) and varies(second)


def pearson(first: Floats, second: Floats) -> float:
    """Of ranks, this is Spearman's rho."""
    if not _can_correlate(first, second):
        return math.nan
    x, y = first - first.mean(), second - second.mean()
    return max(-1.0, min(1.0, float(x @ y) / math.sqrt(float(x @ x) * float(y @ y))))


def ranks(values: Floats) -> Floats:
    """From 1, with ties given the mean of their places."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[codes], dtype=np.float64)


def kendall(first: Floats, second: Floats) -> float:
    """Tau-b, which allows for ties."""
    if not _can_correlate(first, second):
        return math.nan
    return float(stats.kendalltau(first, second, method="asymptotic").statistic)


def polyserial(continuous: Floats, ordinal: Floats) -> float:
    """The two-step estimate. It can pass ±1 in skewed data, and is then cut there."""
    r = pearson(continuous, ordinal)
    if math.isnan(r):
        return r
    _, steps, counts = np.unique(ordinal, return_inverse=True, return_counts=True)
    thresholds = special.ndtri(np.cumsum(counts)[:-1] / len(ordinal))
    density = np.exp(-(thresholds**2) / 2).sum() / math.sqrt(2 * math.pi)
    return float(np.clip(pearson(continuous, steps.astype(float)) * steps.std() / density, -1, 1))


def correlation_p(r: float, count: int) -> float:
    """Two-sided, from the t approximation."""
    if abs(r) == 1:
        return 0.0
    return Estimate(r, math.sqrt((1 - r**2) / (count - 2)), count - 2).p() if count > 2 else math.nan


def among_lowest(values: Floats, count: int) -> Floats:
    """Each value's chance to be one of the `count` lowest, when ties are broken by lot."""
    edge = np.partition(values, count - 1)[count - 1]
    below, tied = values < edge, values == edge
    return np.asarray(below + tied * (count - below.sum()) / tied.sum(), dtype=np.float64)
