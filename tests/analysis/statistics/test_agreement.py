import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from postedit.analysis.statistics import agreement
from tests.support.public_data import public


@pytest.fixture
def wmt12():
    return np.loadtxt(public("wmt12/train/target_system.effort3scores"))


def long(matrix):
    items, _ = np.nonzero(~np.isnan(matrix))
    return items, matrix[~np.isnan(matrix)]


@pytest.mark.parametrize(
    ("weights", "expected"),
    # psych::cohen.kappa(e[, 1:2]), and with w = 1 - abs(outer(1:5, 1:5, "-")) / 4
    [("none", 0.3368275074), ("linear", 0.4825234235), ("quadratic", 0.6363778050)],
)
def test_cohens_kappa_equals_r_on_wmt12(wmt12, weights, expected):
    assert agreement.cohens_kappa(wmt12[:, 0], wmt12[:, 1], weights) == pytest.approx(expected)


def test_fleiss_kappa_equals_statsmodels_on_wmt12(wmt12):
    assert agreement.fleiss_kappa(*long(wmt12)) == pytest.approx(0.25673417963)


@pytest.mark.parametrize(
    ("level", "expected"),
    # krippendorff.alpha(e.T, level_of_measurement=level)
    [("nominal", 0.25686941723), ("ordinal", 0.60920286763), ("interval", 0.59746172442)],
)
def test_alpha_equals_the_krippendorff_package_on_wmt12(wmt12, level, expected):
    assert agreement.krippendorffs_alpha(*long(wmt12), level) == pytest.approx(expected)


@pytest.mark.parametrize(("level", "expected"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)])
def test_alpha_reproduces_krippendorffs_example_with_missing_ratings(level, expected):
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    matrix = np.array([[math.nan if mark == "." else int(mark) for mark in coder] for coder in coders]).T
    assert agreement.krippendorffs_alpha(*long(matrix), level) == pytest.approx(expected, abs=5e-4)


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), max_size=30))
def test_weighted_kappa_counts_unused_steps_of_the_scale(pairs):
    first, second = np.array([(1, 4), *pairs], dtype=float).T
    expected = cohen_kappa_score(first, second, labels=[1, 2, 3, 4], weights="quadratic")
    assert agreement.cohens_kappa(first, second, "quadratic") == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("kappa", "word"),
    [(-0.1, "poor"), (0, "slight"), (0.2, "slight"), (0.21, "fair"), (0.8, "substantial"), (math.nan, None)],
)
def test_bands_are_landis_and_kochs(kappa, word):
    assert agreement.band(kappa) == word
