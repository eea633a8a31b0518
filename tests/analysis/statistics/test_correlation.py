import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from postedit.analysis.statistics import correlation
from tests.support.public_data import public


def test_correlations_of_time_and_hter_equal_r_on_iwslt():
    path = public("effort-tables/iwslt2019/ann0")
    time, hter = np.loadtxt(path, delimiter="\t", usecols=(7, 34), comments=None, encoding="utf-8").T
    found = (
        correlation.pearson(time, hter),
        correlation.pearson(correlation.ranks(time), correlation.ranks(hter)),
        correlation.kendall(time, hter),
    )
    # cor(a$V8, a$V35, method = ...), and cor.test(a$V8[1:20], a$V35[1:20])
    assert found == pytest.approx((0.4479399975, 0.5809365799, 0.4142483973))
    assert correlation.correlation_p(correlation.pearson(time[:20], hter[:20]), 20) == pytest.approx(
        0.2213549358
    )


def test_polyserial_equals_polycor_on_wmt12():
    ratings = np.loadtxt(public("wmt12/train/target_system.effort3scores"))
    # polycor::polyserial(rowMeans(e[, 2:3]), e[, 1])
    others = correlation.standardised(ratings[:, 1:].mean(axis=1))
    assert correlation.cosine(others, correlation.polyserial_scores(ratings[:, 0])) == pytest.approx(
        0.7850526714
    )


@given(st.lists(st.integers(0, 9), min_size=1))
def test_ranks_equal_scipys(values):
    assert correlation.ranks(np.array(values, dtype=float)) == pytest.approx(stats.rankdata(values))


def test_ties_at_the_edge_share_the_places_that_are_left():
    assert correlation.among_lowest(np.array([1.0, 0, 1, 1, 1, 2]), 3) == pytest.approx(
        [0.5, 1, 0.5, 0.5, 0.5, 0]
    )
