"""The shape of a sample."""

import math
import warnings

import numpy as np
import scipy
from scipy import special

from postedit.analysis.statistics import Floats

_EXACT_BELOW = 10_000


def kolmogorov_smirnov(first: Floats, second: Floats) -> tuple[float, float]:
    """D and its two-sided p. As in R, p is exact where the sizes multiply to under 10,000."""
    if len(first) * len(second) < _EXACT_BELOW:
        # Where rounding takes an exact p of 1 past 1, scipy warns and gives the asymptotic one, also 1.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            exact = scipy.stats.ks_2samp(first, second)
        return float(exact.statistic), float(exact.pvalue)
    both = np.concatenate([first, second])
    left, right = (np.searchsorted(np.sort(side), both, "right") / len(side) for side in (first, second))
    distance = float(np.abs(left - right).max())
    return distance, float(special.kolmogorov(distance * math.sqrt(len(first) * len(second) / len(both))))


def box(values: Floats) -> tuple[float, ...]:
    """Tukey's box: the quartiles, between the furthest values within 1.5 interquartile ranges of them."""
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75])
    inside = values[(values >= q1 - 1.5 * (q3 - q1)) & (values <= q3 + 1.5 * (q3 - q1))]
    return tuple(float(value) for value in (inside.min(), q1, median, q3, inside.max()))
