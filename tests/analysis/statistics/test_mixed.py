"""Expected values are lme4's, on these simulated units:

i <- 0:239
d <- data.frame(seg = factor(i %% 40), tr = factor(i %/% 40), sys = factor((i %% 40 + i %/% 40) %% 3),
                lex = (i * 37) %% 11 / 20, gram = (i * 53) %% 7 / 30, ord = (i * 29) %% 13 / 40)
d$y <- 5 + as.integer(d$sys) * d$lex * 2 + d$gram + sin((i %% 40) * 7) + cos((i %/% 40) * 5) + sin(i * i)
d <- d[i %% 7 != 3, ]
f <- lmer(y ~ sys * (lex + gram + ord) + (1 | seg) + (1 | tr), d)
"""

import numpy as np
import pytest

from postedit.analysis.statistics.mixed import CannotFitError, MixedModel, likelihood_ratio

i = np.array([number for number in range(240) if number % 7 != 3])
SEGMENT, TRANSLATOR = i % 40, i // 40
SYSTEM = (SEGMENT + TRANSLATOR) % 3
RATES = [i * 37 % 11 / 20, i * 53 % 7 / 30, i * 29 % 13 / 40]
Y = 5 + (SYSTEM + 1) * RATES[0] * 2 + RATES[1] + np.sin(SEGMENT * 7) + np.cos(TRANSLATOR * 5) + np.sin(i * i)
DUMMIES = [SYSTEM == 1, SYSTEM == 2]
DESIGN = np.column_stack([i >= 0, *DUMMIES, *RATES, *(rate * dummy for rate in RATES for dummy in DUMMIES)])
ALL = range(12)


@pytest.mark.parametrize("order", [1, -1])
def test_reml_estimates_equal_lme4s_whichever_factor_comes_first(order):
    fit = MixedModel(Y, DESIGN, [SEGMENT, TRANSLATOR][::order]).fit(ALL, reml=True)
    assert fit.coefficients[[0, 2, 3, 7, 11]] == pytest.approx(
        [4.9900229236, 0.6003366592, 2.1143898710, 4.2032490941, -2.7905010734], rel=1e-4
    )
    assert np.sqrt(fit.covariance.diagonal()[[0, 3, 11]]) == pytest.approx(
        [0.4221444621, 0.5584440980, 1.3548790662], rel=1e-4
    )
    assert fit.factor_sds[::order] == pytest.approx((0.775275088, 0.786364572), rel=1e-4)
    assert (fit.residual_sd, fit.deviance) == pytest.approx((0.689235213, 511.6151179), rel=1e-5)


def test_dropping_a_class_with_its_interaction_has_three_degrees_of_freedom():
    model = MixedModel(Y, DESIGN, [SEGMENT, TRANSLATOR])
    # anova(f, update(f, . ~ . - ord - sys:ord))
    assert likelihood_ratio(model.fit(ALL), model.fit([0, 1, 2, 3, 4, 6, 7, 8, 9])) == pytest.approx(
        (6.840694228, 3, 0.07715250317), rel=1e-5
    )


@pytest.mark.parametrize(
    ("factors", "deviance"), [([SEGMENT], 642.4425367), ([TRANSLATOR], 610.1387495), ([], 669.8949065)]
)
def test_either_random_effect_or_both_can_be_dropped(factors, deviance):
    assert MixedModel(Y, DESIGN, factors).fit(ALL).deviance == pytest.approx(deviance)


def test_a_column_that_others_determine_is_left_out():
    design = np.column_stack([DESIGN, DESIGN[:, 3] + DESIGN[:, 4], np.zeros(len(i))])
    assert MixedModel(Y, design, [SEGMENT]).fit(range(14)).columns == tuple(ALL)


def test_a_response_with_no_noise_is_refused():
    with pytest.raises(CannotFitError):
        MixedModel(np.sin(SEGMENT) + TRANSLATOR, DESIGN, [SEGMENT, TRANSLATOR]).fit(ALL)
