import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from postedit.analysis.statistics import means
from postedit.analysis.statistics.bootstrap import percentile_interval, resampled_sums
from postedit.analysis.statistics.distributions import kolmogorov_smirnov

samples = st.lists(st.integers(0, 500), min_size=3, max_size=30, unique=True).map(lambda v: np.array(v) / 7)


@given(samples, samples, st.sampled_from(["two-sided", "less", "greater"]))
def test_t_tests_equal_scipys(first, second, alternative):
    for ours, pooled in ((means.student, True), (means.welch, False)):
        expected = stats.ttest_ind(first, second, equal_var=pooled, alternative=alternative)
        found = ours(first, second)
        assert (found.t, found.df, found.p(alternative)) == pytest.approx(
            (expected.statistic, expected.df, expected.pvalue), abs=1e-9
        )


@given(samples)
def test_a_means_interval_equals_scipys(values):
    assert means.mean(values).interval == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_constant_values_have_no_t_even_where_their_mean_is_rounded():
    assert math.isnan(means.student(np.full(3, 0.1), np.full(7, 0.7)).p())


def test_holm_equals_r_and_does_not_count_a_missing_test():
    # p.adjust(c(.01, .04, NA, .03, .005, .6), "holm")
    assert means.holm([0.01, 0.04, math.nan, 0.03, 0.005, 0.6]) == pytest.approx(
        [0.04, 0.09, math.nan, 0.09, 0.025, 0.6], nan_ok=True
    )


@given(samples, samples)
def test_kolmogorov_smirnov_of_small_samples_equals_scipys(first, second):
    expected = stats.ks_2samp(first, second)
    assert kolmogorov_smirnov(first, second) == pytest.approx((expected.statistic, expected.pvalue))


@pytest.mark.parametrize("count", [300, 9000])
def test_the_bootstrap_of_a_ratio_agrees_with_scipys_also_where_clusters_are_pooled(count):
    random = np.random.default_rng(3)
    words = random.integers(3, 40, count).astype(float)
    seconds = words * random.lognormal(1, 0.7, count)
    sums = resampled_sums(np.column_stack([words, seconds]))
    expected = stats.bootstrap(
        (words, seconds),
        lambda w, s, axis: w.sum(axis) / s.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=2000,
        batch=200,
        rng=5,
    ).confidence_interval
    width = expected.high - expected.low
    assert percentile_interval(sums[:, 0] / sums[:, 1]) == pytest.approx(expected, abs=0.06 * width)
