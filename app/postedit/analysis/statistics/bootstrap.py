"""Percentile intervals for functions of sums, from resampling whole clusters."""

import math

import numpy as np

from postedit.analysis.statistics import CONFIDENCE, Floats

RESAMPLES = 2000
MOST_CLUSTERS = 2000
SEED = 1


def resampled_sums(clusters: Floats) -> Floats:
    """`clusters` has a row for each cluster; the result has a row of column sums for each resample.

    Many clusters are first pooled at random, which keeps the variance of a sum and bounds the work.
    """
    random = np.random.default_rng(SEED)
    if len(clusters) > MOST_CLUSTERS:
        edges = np.linspace(0, len(clusters), MOST_CLUSTERS, endpoint=False).astype(int)
        clusters = np.add.reduceat(clusters[random.permutation(len(clusters))], edges)
    count = len(clusters)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    return np.array([drawn @ clusters for drawn in draws])


def percentile_interval(resampled: Floats) -> tuple[float, float]:
    """Not defined where over a twentieth of the resamples have no value, as when a group has one cluster."""
    finite = resampled[np.isfinite(resampled)]
    if len(finite) < CONFIDENCE * len(resampled):
        return math.nan, math.nan
    low, high = np.quantile(finite, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)
