"""Differences, ratios, effect sizes and `compare`, against closed forms and SciPy."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from lecture5 import (
    Beta,
    Distribution,
    Exponential,
    Gamma,
    Mixture,
    Normal,
    NormalInverseGamma,
    Poisson,
    Ratio,
    ReferencePrior,
    StudentT,
    UndefinedError,
    beta_binomial,
    compare,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
)
from lecture5.datasets import ANOREXIA, SLEEP_DIFFERENCES

TAILS = np.array([1e-9, 1e-4, 0.025, 0.4])


def gains(group):
    chosen = np.array(ANOREXIA["group"]) == group
    return np.subtract(ANOREXIA["after"], ANOREXIA["before"])[chosen]


def therapy():
    groups = (normal_inverse_gamma(ReferencePrior(), gains(name)) for name in ("FT", "control"))
    return compare(*groups)


@pytest.mark.parametrize(
    ("ours", "exact"),
    [
        (Normal(3, 1) - Normal(1, 2), stats.norm(2, 5**0.5)),
        (Normal(3, 1e-5) - Normal(1, 20), stats.norm(2, math.hypot(20, 1e-5))),
        (Normal(3, 20) - Normal(1e6, 1e-3), stats.norm(3 - 1e6, math.hypot(20, 1e-3))),
        (StudentT(1, 0, 1) - StudentT(1, 3, 2), stats.cauchy(-3, 3)),
        (Normal(0, 1) / Normal(0, 2), stats.cauchy(0, 0.5)),
        (Exponential(1) - Exponential(1), stats.laplace()),
        (Beta(1, 1) - Beta(1, 1), stats.triang(0.5, -1, 2)),
        (Ratio(Gamma(0.5, 1), Gamma(0.5, 1)), stats.betaprime(0.5, 0.5)),
        (Gamma(3, 1) / Gamma(0.1, 1), stats.betaprime(3, 0.1)),
        (Ratio(Gamma(3, 1), Gamma(0.1, 1)), stats.betaprime(3, 0.1)),
        (Ratio(Gamma(1e7, 1), Gamma(1e7, 2)), stats.betaprime(1e7, 1e7, scale=2)),
    ],
    ids=lambda each: str(each) if isinstance(each, Distribution) else "exact",
)
def test_tails_densities_and_quantiles_match_closed_forms(ours, exact):
    below, above = exact.ppf(TAILS), exact.isf(TAILS)
    assert ours.cdf(below) == pytest.approx(exact.cdf(below), rel=1e-6, abs=0)
    assert ours.sf(above) == pytest.approx(exact.sf(above), rel=1e-6, abs=0)
    assert ours.cdf(below) == pytest.approx(exact.cdf(below), abs=1e-9)
    assert ours.pdf(below) == pytest.approx(exact.pdf(below), rel=1e-6, abs=0)
    assert ours.pdf(above) == pytest.approx(exact.pdf(above), rel=1e-6, abs=0)
    assert exact.cdf(ours.ppf(TAILS)) == pytest.approx(TAILS, rel=1e-6, abs=0)
    assert ours.interval() == pytest.approx(exact.interval(0.95), rel=1e-8)
    assert ours.support() == exact.support()


sizes = st.floats(-0.3, 5).map(lambda exponent: 10**exponent)


@settings(max_examples=25)
@given(sizes, sizes, sizes, sizes)
def test_a_ratio_of_gammas_is_a_scaled_f(a, b, r, s):
    exact = stats.betaprime(a, b, scale=s / r)
    for ours in (Gamma(a, r) / Gamma(b, s), Ratio(Gamma(a, r), Gamma(b, s))):
        assert exact.cdf(ours.interval()) == pytest.approx([0.025, 0.975], abs=1e-9)
        if b > 2.1:
            assert (ours.mean(), ours.var()) == pytest.approx(exact.stats(), rel=1e-6)


@settings(max_examples=25)
@given(st.integers(1, 3000), sizes, sizes, sizes)
def test_one_beta_exceeds_another_as_the_finite_sum_says(a, b, c, d):
    i = np.arange(a)
    logs = special.betaln(c + i, b + d) - special.betaln(1 + i, b) - special.betaln(c, d)
    exact = np.sum(np.exp(logs) / (b + i))
    assert (Beta(a, b) - Beta(c, d)).sf(0) == pytest.approx(exact, abs=1e-8)


def test_two_poles_that_meet_give_a_pole():
    ours, x = Gamma(0.5, 1) - Gamma(0.5, 1), np.array([1e-9, 0.1, -2])
    assert ours.pdf(x) == pytest.approx(special.k0(abs(x)) / math.pi, rel=1e-8)
    assert ours.pdf(0) == math.inf
    assert Ratio(Gamma(1, 1), Gamma(0.5, 1)).pdf(0) == pytest.approx(0.5)


def test_a_difference_has_every_method_of_a_distribution():
    gain = pickle.loads(pickle.dumps(Beta(27, 15) - Beta(17, 25)))
    low, high = gain.hdi(0.9)
    assert gain.between(low, high) == pytest.approx(0.9)
    assert gain.pdf(low) == pytest.approx(gain.pdf(high))
    assert gain.pdf(gain.mode()) > gain.pdf(gain.mode() + np.array([-1e-4, 1e-4])).max()
    assert gain.mean() == pytest.approx(10 / 42)
    assert stats.kstest(gain.rvs(500, random_state=1), gain.cdf).pvalue > 0.01
    assert repr(gain) == "Beta(27, 15) - Beta(17, 25)"


def test_differences_nest_and_take_mixtures_and_negative_divisors():
    interaction = (Normal(3, 1) - Normal(1, 2)) - (Normal(0, 1) - Normal(0, 1))
    assert interaction.sf(0) == pytest.approx(stats.norm(2, 7**0.5).sf(0), abs=1e-9)
    torn = Mixture([Normal(-9, 1), Normal(9, 1)]) - Normal(0, 1)
    assert torn.cdf(9) == pytest.approx(0.75)
    with pytest.raises(UndefinedError, match="separate pieces"):
        torn.hdi()
    negative = Beta(1, 1) / (Beta(1, 1) - 1)
    assert (negative.support(), negative.cdf(-2)) == ((-math.inf, 0), pytest.approx(0.25))
    assert negative.mean() == -math.inf


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda: Poisson(2) - Poisson(1), TypeError, "is of counts"),
        (lambda: Beta(1, 1) / 2, TypeError, "two distributions"),
        (lambda: Normal(0, 1) - NormalInverseGamma(0, 1, 1, 1), TypeError, "of one variable"),
        (lambda: Beta(0.01, 0.01) - Beta(0.01, 0.01), ValueError, "less extreme priors"),
        (lambda: (Normal(9, 1) / Normal(9, 1)).mean(), UndefinedError, "both sides of 0"),
        (lambda: Normal(0, 1).between(1, -1), ValueError, "at most high"),
        (lambda: compare(Beta(1, 1), Beta(1, 1)), TypeError, "two updates"),
        (
            lambda: compare(beta_binomial(Beta(1, 1)), gamma_poisson(Gamma(1, 1))),
            TypeError,
            "same kind of data",
        ),
    ],
)
def test_refusals(ask, error, message):
    with pytest.raises(error, match=message):
        ask()


def test_a_range_keeps_its_digits_far_out_and_includes_both_counts():
    assert Normal(0, 1).between(20, 21) == pytest.approx(
        stats.norm.sf(20) - stats.norm.sf(21), rel=1e-10, abs=0
    )
    assert Poisson(3).between(2, 4) == pytest.approx(stats.poisson(3).pmf([2, 3, 4]).sum())
    assert Poisson(3).between(-math.inf, math.inf) == 1


@pytest.mark.parametrize("sign", [1, -1, 0])
def test_cohens_d_is_the_noncentral_ts_parameter(sign):
    """Under the reference prior, P(d > x) is the t test's confidence in it."""
    update = normal_inverse_gamma(ReferencePrior(), mean=sign * 1.58, sd=1.23, n=10)
    t, x = sign * 1.58 / 1.23 * 10**0.5, np.array([-1, 0.2, 1.5])
    assert update.effect_size().sf(x) == pytest.approx(stats.nct.cdf(t, 9, x * 10**0.5), abs=1e-9)
    shifted = normal_inverse_gamma(ReferencePrior(), np.add(SLEEP_DIFFERENCES, 7))
    same = normal_inverse_gamma(ReferencePrior(), SLEEP_DIFFERENCES)
    assert shifted.effect_size(null=7).interval() == pytest.approx(same.effect_size().interval())


def test_the_effect_size_of_each_kind_of_comparison():
    t, root_n = stats.ttest_ind(gains("FT"), gains("control")).statistic, (17 * 26 / 43) ** 0.5
    assert therapy().effect_size().sf(0.8) == pytest.approx(stats.nct.cdf(t, 41, 0.8 * root_n))
    new, old = (beta_binomial(Beta(1, 1), successes=y, trials=40) for y in (26, 16))
    doubled, _ = integrate.quad(
        lambda y: stats.betaprime.sf(2 * y, 27, 15) * stats.betaprime.pdf(y, 17, 25), 0, 20
    )
    odds = compare(new, old).effect_size()
    assert (odds.sf(2), odds.mean()) == pytest.approx((doubled, 27 / 14 * 25 / 16))
    rates = compare(gamma_poisson(Gamma(78, 6)), gamma_poisson(Gamma(55, 5)))
    assert rates.effect_size() == Gamma(78, 6) / Gamma(55, 5)
    known = compare(*(normal_normal(Normal(m, 3), sigma=5) for m in (10, 0)))
    assert known.effect_size().parameters == pytest.approx({"mean": 2, "sd": 18**0.5 / 5})


def test_sensitivity_gives_each_prior_to_both_groups():
    new, old = (beta_binomial(Beta(9, 9), successes=y, trials=40) for y in (26, 16))
    table = compare(new, old).sensitivity({"flat": Beta(1, 1), "firm": Beta(30, 30)})
    assert table["Mean"] == pytest.approx({"flat": 10 / 42, "firm": 10 / 100})
    assert table["95% lower"]["flat"] == pytest.approx(0.028408, abs=5e-7)
