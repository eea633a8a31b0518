"""How far raters agree beyond chance."""

import math
from typing import Literal

import numpy as np
from scipy import sparse

from postedit.analysis.statistics import Codes, Floats, ratio

Weights = Literal["none", "linear", "quadratic"]
Level = Literal["nominal", "ordinal", "interval"]

_BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (1.0, "almost perfect"))


def band(kappa: float) -> str | None:
    """Landis and Koch's word for a kappa, whose bands are given to two decimals."""
    if math.isnan(kappa):
        return None
    rounded = round(kappa, 2)
    return "poor" if rounded < 0 else next(name for top, name in _BANDS if rounded <= top)


def cohens_kappa(first: Floats, second: Floats, weights: Weights = "none") -> float:
    """Weights go by the distance between the values, so a step of the scale that nobody used still counts."""
    values, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
    distance = np.abs(values[:, None] - values)
    cost = {"none": np.sign(distance), "linear": distance, "quadratic": distance**2}[weights]
    left, right = np.split(codes, 2)
    shares = [np.bincount(side, minlength=len(values)) / len(side) for side in (left, right)]
    return 1 - ratio(cost[left, right].mean(), shares[0] @ cost @ shares[1])


def _counts(items: Codes, ratings: Floats) -> tuple[sparse.csr_array, Floats]:
    """How often each item with two or more ratings got each value, and those values."""
    values, codes = np.unique(ratings, return_inverse=True)
    counts = sparse.csr_array((np.ones(len(items)), (items, codes)))
    return counts[counts.sum(axis=1) > 1], values


def fleiss_kappa(items: Codes, ratings: Floats) -> float:
    """Where items have different numbers of raters, each item has the same weight."""
    counts, _ = _counts(items, ratings)
    if not counts.shape[0]:
        return math.nan
    raters = counts.sum(axis=1)
    observed = (((counts * counts).sum(axis=1) - raters) / (raters * (raters - 1))).mean()
    shares = (1 / raters) @ counts
    chance = ((shares / shares.sum()) ** 2).sum()
    return ratio(observed - chance, 1 - chance)


def krippendorffs_alpha(items: Codes, ratings: Floats, level: Level) -> float:
    counts, values = _counts(items, ratings)
    raters, totals = counts.sum(axis=1), counts.sum(axis=0)
    total = totals.sum()
    if np.count_nonzero(totals) < 2:
        return math.nan
    if level == "nominal":
        within = raters**2 - (counts * counts).sum(axis=1)
        overall = total**2 - totals @ totals
    else:
        # The ordinal metric is the interval metric on mid-ranks, and a sum of squared differences
        # over all pairs follows from two moments, so no table of value against value is needed.
        scores = np.cumsum(totals) - totals / 2 if level == "ordinal" else values
        scores = scores - totals @ scores / total
        within = raters * (counts @ scores**2) - (counts @ scores) ** 2
        overall = total * (totals @ scores**2)
    return 1 - ratio((total - 1) * (within / (raters - 1)).sum(), overall)
