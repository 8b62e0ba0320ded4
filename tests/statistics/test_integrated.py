"""Far tails of integrated distributions are accurate, or raise `PrecisionError`."""

import math
import pickle

import numpy as np
import pytest
from scipy import special, stats

from lecture5 import (
    Beta,
    BinomialLikelihood,
    Density,
    Gamma,
    Mixture,
    Normal,
    NormalLikelihood,
    Poisson,
    PrecisionError,
    Ratio,
    ReferencePrior,
    StudentT,
    beta_binomial,
    compare,
    gamma_exponential,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
    numerical_update,
)

INF = math.inf
FAR_TAILS = np.array([1e-250, 1e-100, 1e-30, 1e-10])


def assert_far_tails_match(actual, expected, tails=FAR_TAILS):
    for tail, quantile in (("cdf", "ppf"), ("sf", "isf")):
        x = getattr(expected, quantile)(tails)
        probabilities = getattr(expected, tail)(x)
        assert getattr(actual, tail)(x) == pytest.approx(probabilities, rel=1e-6, abs=0)
        assert getattr(actual, quantile)(tails) == pytest.approx(x, rel=1e-6, abs=1e-300)


def test_difference_is_accurate_in_the_far_tails():
    difference, exact = Normal(0, 1) - Normal(0, 1), stats.norm(0, math.sqrt(2))
    assert_far_tails_match(difference, exact)
    assert difference.isf(1e-100) == pytest.approx(30.085207, abs=1e-6)
    assert difference.logpdf([-40, 25]) == pytest.approx(exact.logpdf([-40, 25]), abs=1e-6)
    assert difference.between(30, 31) == pytest.approx(exact.sf(30) - exact.sf(31), 1e-6, 0)
    assert difference.sf(100) == 0


def test_far_tail_of_two_proportions_matches_the_finite_sum():
    a, b, c, d = 1700, 2500, 2700, 1500
    i = np.arange(a)
    logs = special.betaln(c + i, b + d) - special.betaln(1 + i, b) - special.betaln(c, d)
    expected = np.sum(np.exp(logs) / (b + i))
    assert (Beta(a, b) - Beta(c, d)).sf(0) == pytest.approx(expected, rel=1e-6, abs=0)


def test_far_tail_of_cohens_d_matches_its_closed_form_at_zero():
    effect = normal_inverse_gamma(ReferencePrior(), mean=1, sd=1, n=400).effect_size()
    assert effect.cdf(0) == pytest.approx(stats.t.sf(20, 399), rel=1e-6, abs=0)


def test_density_of_a_difference_survives_the_rounding_of_its_argument():
    cauchy = StudentT(1, 0, 1) - StudentT(1, 0, 2)
    assert cauchy.pdf(1e30) == pytest.approx(stats.cauchy.pdf(1e30, 0, 3), rel=1e-6, abs=0)
    distant = Normal(0, 1e-5) - Normal(1e9, 20)
    assert distant.pdf(-1e9) == pytest.approx(stats.norm.pdf(0, 0, 20), rel=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_ratio_by_quadrature_is_accurate_or_refused(seed):
    shapes_and_rates = 10 ** np.random.default_rng(seed).uniform([-2, -3], [4, 3], (2, 2))
    first, second = (Gamma(*pair) for pair in shapes_and_rates)
    actual, expected = Ratio(first, second), first / second
    answer_count = 0
    for q in (*FAR_TAILS, 0.025):
        for tail, quantile in (("cdf", "ppf"), ("sf", "isf")):
            x = getattr(expected, quantile)(q)
            try:
                answers = getattr(actual, tail)(x), getattr(actual, quantile)(q)
            except PrecisionError:
                assert not 1e-80 < x < 1e80
                continue
            assert answers == pytest.approx((getattr(expected, tail)(x), x), rel=1e-5, abs=0)
            answer_count += 1
    assert answer_count >= 3


@pytest.mark.parametrize(
    "exact",
    [
        beta_binomial(Beta(45, 55), successes=30, trials=50),
        gamma_poisson(Gamma(24, 2), [20, 13, 13, 8]),
        normal_normal(Normal(165, 5), mean=168, n=10**4, sigma=5),
        gamma_exponential(Gamma(2.5, 4), [2, 5, 1]),
    ],
    ids=str,
)
def test_numerical_posterior_and_predictive_are_accurate_in_the_far_tails(exact):
    update = numerical_update(exact.prior, exact.likelihood)
    assert_far_tails_match(update.posterior, exact.posterior)
    arguments = (2000,) if exact.family == "beta_binomial" else ()
    actual, expected = update.predictive(*arguments), exact.predictive(*arguments)
    assert_far_tails_match(actual, expected, FAR_TAILS[1:3])
    x = expected.isf(1e-60)
    assert actual.pdf(x) == pytest.approx(expected.pdf(x), rel=1e-6, abs=0)


def test_mixture_and_shift_of_a_density_are_accurate_in_the_far_tails():
    bell = Density(lambda x: math.exp(-x * x / 2), (-INF, INF))
    actual, expected = (Mixture([3 + part, Normal(0, 0.5)]) for part in (bell, Normal(0, 1)))
    assert_far_tails_match(actual, expected, FAR_TAILS[1:])


def test_difference_as_a_prior_holds_in_its_far_tail():
    prior, likelihood = Normal(0, 1) - Normal(0, 1), NormalLikelihood(mean=30, n=1, sigma=1)
    assert numerical_update(prior, likelihood).posterior.mean() == pytest.approx(20)


def test_range_in_a_valley_or_narrower_than_rounding_keeps_its_digits():
    peaks, expected = Mixture([Normal(-12, 1), Normal(12, 1)]), Normal(0, 1).between(11, 13)
    for distribution in (peaks, Density(peaks.logpdf, (-INF, INF), log=True)):
        assert distribution.between(-1, 1) == pytest.approx(expected, rel=1e-6, abs=0)
    assert Normal(0, 1).between(0, 1e-20) == pytest.approx(1e-20 * stats.norm.pdf(0), 1e-9, 0)
    assert Normal(0, 1).between(1, 1) == Poisson(3).between(1.2, 1.8) == 0
    assert Poisson(1e14).between(1e14, 1e14) == pytest.approx(Poisson(1e14).pmf(1e14), 1e-12, 0)


def test_tail_is_zero_where_the_function_is():
    triangle = Density(lambda p: max(0, 0.1 - abs(p - 0.3)), (0, 1))
    update = numerical_update(triangle, BinomialLikelihood(successes=3000, trials=10_000))
    assert (triangle.cdf(0.1), triangle.sf(0.5), update.posterior.cdf(0.1)) == (0, 0, 0)


@pytest.mark.parametrize(
    "compute",
    [
        lambda: (Normal(0, 1) - Normal(0, 1)).isf(1e-300),
        lambda: (Normal(0, 1) - Normal(0, 1)).logpdf(100),
        lambda: (1 + Mixture([Normal(0, 1) - Normal(0, 1)])).logpdf(100),
        lambda: Ratio(Gamma(3, 1), Gamma(0.001, 1)).sf(1e150),
        lambda: Ratio(Gamma(3, 1), Gamma(0.001, 1)).pdf(1e150),
        lambda: Ratio(Gamma(3, 1), Gamma(0.001, 1)).median(),
        lambda: Mixture([Gamma(1, 1), Beta(3, 1) / Beta(0.001, 1)]).isf(0.1),
        lambda: (StudentT(1) - StudentT(1)).sf(1e120),
        # The function underflows, overflows, cancels, or leaves its power law.
        lambda: Density(lambda x: 1e-200 * math.exp(-x * x / 2), (-INF, INF)).sf(25),
        lambda: Density(lambda x: x**2 / math.exp(x) ** 10 * math.exp(x) ** 9, (0, INF)).sf(80),
        lambda: Density(lambda x: 1 - (1 - x), (0, 1)).ppf(1e-30),
        lambda: Density(lambda x: math.exp(-x / 1e120) / (1 + x) ** 2, (0, INF)).sf(1e125),
        lambda: numerical_update(
            Normal(0, 1) - Normal(0, 1), NormalLikelihood(mean=200, n=1, sigma=1)
        ),
    ],
)
def test_tail_beyond_the_method_is_refused(compute):
    with pytest.raises(PrecisionError, match="beyond the precision") as caught:
        compute()
    assert "精度" in pickle.loads(pickle.dumps(caught.value)).words.zh


def test_report_and_summary_survive_a_refused_effect_size():
    updates = (beta_binomial(Beta(0.01, 0.01), successes=y, trials=20) for y in (3, 0))
    comparison = compare(*updates)
    with pytest.raises(PrecisionError):
        comparison.effect_size().interval()
    assert comparison.report("en").endswith("too diffuse for its interval to be computed.")
    assert comparison.summary()["Mean"]["Difference"] == pytest.approx(3 / 20.02)
