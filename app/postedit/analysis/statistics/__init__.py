"""Statistics on arrays. Each gives NaN, and no warning, where its value is not defined."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
"""For each observation, the number of its group, from 0."""

CONFIDENCE = 0.95
LEVEL = 0.05
"""A p below this is called clear."""


def ratio(numerator: float, denominator: float) -> float:
    return float(numerator / denominator) if denominator else math.nan


def varies(values: Floats) -> bool:
    """Whether the values differ by more than the rounding of their arithmetic."""
    return len(values) > 1 and bool(np.ptp(values) > 1e-12 * np.abs(values).max())


def renumbered(codes: Codes) -> Codes:
    """The same groups, numbered with no gaps."""
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
