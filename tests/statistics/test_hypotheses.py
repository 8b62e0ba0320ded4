"""Bayes factors, sensitivity and sample sizes."""

import math

import mpmath
import numpy as np
import pandas as pd
import pingouin
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from lecture5 import (
    Beta,
    BinomialLikelihood,
    Gamma,
    ImproperError,
    Normal,
    NormalInverseGamma,
    ReferencePrior,
    UndefinedError,
    beta_binomial,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
    numerical_update,
    plot,
    sample_size,
    t_test_bayes_factor,
)
from lecture5.datasets import SLEEP_DIFFERENCES

NINE = beta_binomial(Beta(1, 1), successes=9, trials=10)


@given(st.integers(0, 60), st.integers(0, 60), st.floats(0.05, 0.95), st.floats(0.5, 9))
def test_a_point_null_for_a_proportion_agrees_with_pingouin(y, failures, null, alpha):
    n = y + failures + 1
    theirs = pingouin.bayesfactor_binom(y, n, null, alpha, 2)
    raw = beta_binomial(Beta(alpha, 2), [1] * y + [0] * (n - y))
    assert raw.bayes_factor(null) == pytest.approx(theirs, rel=1e-9)


def test_one_side_keeps_its_digits_when_the_data_point_far_the_other_way():
    update = beta_binomial(Beta(1, 1), successes=4900, trials=5000)
    with mpmath.workdps(40):
        exact = 2 * mpmath.betainc(4901, 101, 0, 0.5) * mpmath.mpf(2) ** 5000
    assert update.bayes_factor(0.5, alternative="less") == pytest.approx(float(exact), rel=1e-6)
    with pytest.raises(ValueError, match=r"is 9\.05e\+1289, .* pass log=True"):
        update.bayes_factor(0.5)
    expected_log = float(mpmath.log(mpmath.beta(4901, 101))) + 5000 * math.log(2)
    assert update.bayes_factor(0.5, log=True) == pytest.approx(expected_log)
    assert "BF₁₀ = 9.05e+1289" in update.report("en", null=0.5)
    assert "9.05e+1289" in str(update.sensitivity([Beta(1, 1)], null=0.5))
    assert update.bayes_factor(0) == math.inf
    assert t_test_bayes_factor(t=3, n=20, log=True) == pytest.approx(
        math.log(t_test_bayes_factor(t=3, n=20))
    )
    assert NINE.bayes_factor(above=0.5) == pytest.approx(1 / NINE.bayes_factor(below=0.5))
    sides = [NINE.bayes_factor(0.5, alternative=side) for side in ("less", "greater")]
    assert np.mean(sides) == pytest.approx(NINE.bayes_factor(0.5))


def test_with_unknown_spread_the_null_keeps_the_priors_variance_given_it():
    update = normal_inverse_gamma(NormalInverseGamma(0.5, 2, 3, 4), SLEEP_DIFFERENCES)
    given_null = stats.invgamma(3.5, scale=4 + 2 * 0.5**2 / 2)
    evidence, _ = integrate.quad(
        lambda v: update.likelihood((0, v)) * given_null.pdf(v), 0, 99, epsabs=0
    )
    assert update.bayes_factor(0) == pytest.approx(math.exp(update.log_evidence()) / evidence)


@settings(max_examples=25)
@given(st.floats(-6, 6), st.integers(2, 300), st.integers(1, 300), st.floats(0.2, 2))
def test_the_t_test_agrees_with_pingouin(t, n, other, scale):
    theirs = pingouin.bayesfactor_ttest(t, n, other, r=scale)
    sizes = n if other == 1 else (n, other)
    assert t_test_bayes_factor(t=t, n=sizes, scale=scale) == pytest.approx(theirs, rel=1e-6)


@pytest.mark.parametrize(("t", "n"), [(2.1, 20), (-1.3, 8), (0, 5), (3, 2)])
def test_a_one_sided_t_test_averages_the_noncentral_t_over_half_a_cauchy(t, n):
    half, _ = integrate.quad(
        lambda d: stats.nct.pdf(t, n - 1, d * n**0.5) * 2 * stats.cauchy.pdf(d, 0, 0.5**0.5),
        0,
        25 / n**0.5,
    )
    ours = t_test_bayes_factor(t=t, n=n, alternative="greater")
    assert ours == pytest.approx(half / stats.t.pdf(t, n - 1), rel=1e-7)
    assert ours == pytest.approx(t_test_bayes_factor(t=-t, n=n, alternative="less"))


def test_the_t_test_does_not_depend_on_the_units_or_the_origin():
    moved = t_test_bayes_factor(np.multiply(SLEEP_DIFFERENCES, 60) + 5, null=5)
    assert moved == pytest.approx(t_test_bayes_factor(SLEEP_DIFFERENCES))


def test_sensitivity_takes_any_prior_and_agrees_with_separate_updates():
    table = NINE.sensitivity([Beta(1, 1), stats.beta(5, 5), stats.triang(0.5)], null=0.5)
    frame = pd.DataFrame(table)
    assert list(frame.index) == ["Beta(1, 1)", "Beta(5, 5)", "triang(0.5)"]
    assert frame.loc["Beta(5, 5)", "Mean"] == pytest.approx(14 / 20)
    area, _ = integrate.quad(
        lambda p: p**9 * (1 - p) * stats.triang.pdf(p, 0.5), 0, 1, points=[0.5]
    )
    assert frame.loc["triang(0.5)", "Bayes factor"] == pytest.approx(area * 2**10)
    assert "Beta(5, 5) [0.488, 0.874]" in plot(table).alt.en
    means = normal_inverse_gamma(ReferencePrior(), SLEEP_DIFFERENCES).sensitivity(
        {"<none>": ReferencePrior(), "some": NormalInverseGamma(0, 1, 1, 1)}, null=0
    )
    assert math.isnan(means["Bayes factor"]["<none>"])
    assert means["Mean"]["some"] == pytest.approx(1.436364)
    assert "&lt;none&gt;" in means._repr_html_()


def draw_proportion(prior, n, random):
    return beta_binomial(prior, successes=random.binomial(n, prior.rvs(None, random)), trials=n)


def draw_rate(prior, n, random):
    return gamma_poisson(prior, total=random.poisson(n * prior.rvs(None, random)), exposure=n)


def draw_mean(prior, n, random):
    mu, variance = prior.rvs(None, random)
    return normal_inverse_gamma(prior, random.normal(mu, variance**0.5, n))


@pytest.mark.parametrize(
    ("prior", "width", "study"),
    [
        (Beta(2, 9), 0.1, draw_proportion),
        (Gamma(3, 1), 0.5, draw_rate),
        (NormalInverseGamma(5, 2, 3, 8), 0.6, draw_mean),
    ],
)
def test_the_planned_share_of_simulated_studies_reach_the_width(prior, width, study):
    n, random = sample_size(prior, width=width, assurance=0.8), np.random.default_rng(1)
    posteriors = [study(prior, n, random).posterior for _ in range(1500)]
    widths = [np.ptp(getattr(each, "mu", each).interval()) for each in posteriors]
    assert np.mean(np.less_equal(widths, width)) == pytest.approx(0.8, abs=0.035)


def test_with_a_known_spread_the_size_is_the_least_that_will_do():
    n = sample_size(Normal(165, 5), width=2, level=0.9, sigma=5)
    widths = [
        np.ptp(normal_normal(Normal(165, 5), mean=0, n=size, sigma=5).posterior.interval(0.9))
        for size in (n - 1, n)
    ]
    assert widths[0] > 2 >= widths[1]
    assert sample_size(Beta(900, 900), width=0.2) == 0


REFERENCE = normal_inverse_gamma(ReferencePrior(), SLEEP_DIFFERENCES)
HALDANE = numerical_update(lambda p: 1 / p, BinomialLikelihood([1, 0]), support=(0, 1))


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda: NINE.bayes_factor(), TypeError, "name one hypothesis"),
        (lambda: NINE.bayes_factor(0.5, above=0.5), TypeError, "name one hypothesis"),
        (lambda: NINE.bayes_factor(50), ValueError, "from 0 to 1"),
        (lambda: NINE.bayes_factor(above=1), UndefinedError, "rules out values above 1"),
        (lambda: NINE.bayes_factor(0.5, alternative="more"), ValueError, "'greater'"),
        (lambda: REFERENCE.bayes_factor(0), ImproperError, "t_test_bayes_factor"),
        (lambda: REFERENCE.bayes_factor(above=0), ImproperError, "infinite area"),
        (lambda: REFERENCE.log_evidence(), ImproperError, "no evidence"),
        (lambda: REFERENCE.prior_predictive(), ImproperError, "no prediction"),
        (lambda: HALDANE.bayes_factor(above=0.5), ImproperError, "infinite area"),
        (lambda: normal_inverse_gamma(ReferencePrior(), [3, 3]), ValueError, "all 2 are equal"),
        (lambda: t_test_bayes_factor([1]), ValueError, "two or more"),
        (lambda: t_test_bayes_factor([2, 2], [2]), ValueError, "do not vary"),
        (lambda: t_test_bayes_factor(t=2), TypeError, "needs n"),
        (lambda: t_test_bayes_factor([1, 2, math.nan]), ValueError, r"first\[2\]"),
        (lambda: sample_size(Normal(0, 1), width=1), TypeError, "needs sigma"),
        (lambda: sample_size(Beta(1, 1), width=5), ValueError, "0.05 for 5 points"),
        (lambda: sample_size(ReferencePrior(), width=1), TypeError, "predict the data"),
        (lambda: sample_size(Gamma(1, 1), width=1e-4), ValueError, "over 1,000,000"),
    ],
)
def test_refusals(ask, error, message):
    with pytest.raises(error, match=message):
        ask()
