"""Every number that the book teaches, to the digits that it gives, and every known mistake."""

import math

import numpy as np
import pytest
from statistics_cases import course_values

from lecture5 import (
    Beta,
    BinomialLikelihood,
    Density,
    Gamma,
    Lomax,
    NegativeBinomial,
    Normal,
    NormalInverseGamma,
    NormalLikelihood,
    Poisson,
    PoissonLikelihood,
    UndefinedError,
    beta_binomial,
    datasets,
    gamma_exponential,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
    numerical_update,
)

GOLDS = [20, 13, 13, 8]
VALUES = course_values()


@pytest.mark.parametrize("name", VALUES)
def test_a_value_has_the_digits_in_the_book(name):
    value, printed = VALUES[name]
    mantissa, _, exponent = printed.partition("e")
    last_digit = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
    assert type(value) is float
    assert value == pytest.approx(float(printed), abs=0.51 * last_digit, rel=0)


def test_conjugate_posteriors():
    assert beta_binomial(Beta(45, 55), successes=30, trials=50).posterior == Beta(75, 75)
    assert beta_binomial(Beta(45, 55), successes=10, trials=50).posterior == Beta(55, 95)
    assert beta_binomial(Beta(1, 10), datasets.MILGRAM_OBEDIENCE).posterior == Beta(27, 24)
    assert gamma_poisson(Gamma(24, 2), GOLDS).posterior == Gamma(78, 6)
    hangzhou = {"total": datasets.HANGZHOU_GOLDS, "exposure": datasets.HANGZHOU_MEDAL_DAYS}
    assert gamma_poisson(Gamma(24, 2), **hangzhou).posterior == Gamma(225, 17)
    waits = gamma_exponential(Gamma(2, 4), [2, 5, 1.5])
    assert (waits.posterior, waits.predictive()) == (Gamma(5, 12.5), Lomax(5, 12.5))


def test_the_real_data():
    assert np.bincount(datasets.HORSE_KICKS).tolist() == [109, 65, 22, 3, 1]
    sleep = normal_inverse_gamma(NormalInverseGamma(0, 1, 1, 1), datasets.SLEEP_DIFFERENCES)
    assert (sleep.posterior.kappa, sleep.posterior.a, sleep.posterior.mu.df) == (11, 6, 12)


def test_the_exponential_prior_has_unit_area_already():
    assert Density(lambda p: math.e - math.exp(p), (0, 1)).pdf(0) == pytest.approx(
        math.e - 1, 1e-12
    )


def test_the_likelihood_is_a_product_with_exponent_minus_four_lambda():
    likelihood = PoissonLikelihood(GOLDS)
    assert likelihood(12) == pytest.approx(Poisson(12).pmf(GOLDS).prod(), rel=1e-12)
    assert likelihood.log(13) - likelihood.log(12) == pytest.approx(54 * math.log(13 / 12) - 4)


def test_factorials_that_overflow_64_bits_do_no_harm():
    factorials = [math.factorial(count) for count in GOLDS]
    assert np.array(factorials, dtype=np.int64).prod() < 0
    assert PoissonLikelihood(GOLDS).log(1) == pytest.approx(-4 - math.log(math.prod(factorials)))


def test_r_is_a_rate_so_a_larger_one_narrows_the_curve():
    assert Gamma(24, 4).std() == Gamma(24, 2).std() / 2


def test_the_negative_binomial_is_the_predictive_and_not_a_prior():
    predictive = gamma_poisson(Gamma(24, 2), GOLDS).predictive()
    assert predictive == NegativeBinomial(78, 6 / 7)
    with pytest.raises(TypeError, match="prior must be a Gamma"):
        gamma_poisson(predictive, GOLDS)
    with pytest.raises(TypeError, match="prior must be continuous"):
        numerical_update(predictive, PoissonLikelihood(GOLDS))


def test_three_sigma():
    three_sigma = 0.9973002039367398
    assert Normal(168, 5).interval(three_sigma) == pytest.approx((153, 183))
    assert Normal(165, 5).interval(three_sigma) == pytest.approx((150, 180))


def test_the_likelihood_of_the_mean_is_narrower_than_the_people():
    assert NormalLikelihood(mean=168, n=10_000, sigma=5).scaled() == Normal(168, 0.05)


@pytest.mark.parametrize(("sigma", "swapped"), [(10, 167.4), (2, 165.41)])
def test_the_prior_mean_is_weighted_by_the_variance_of_the_data(sigma, swapped):
    weights = normal_normal(Normal(165, 5), mean=168, n=1, sigma=sigma).weights()
    assert weights.prior == pytest.approx(sigma**2 / (sigma**2 + 25))
    assert weights.average(168, 165) == pytest.approx(swapped, abs=0.005)


def test_only_a_beta_can_be_flat():
    assert Beta(1, 1).pdf([0, 0.1, 0.5, 1]) == pytest.approx(1, rel=1e-14)
    with pytest.raises(UndefinedError, match="flat"):
        Beta(1, 1).mode()
    for nearly_flat in (Normal(0, 1e4), Gamma(1, 1e-6)):
        assert 0.999 < nearly_flat.pdf(100) / nearly_flat.pdf(1) < 1


def test_integration_agrees_with_the_closed_form():
    update = numerical_update(Beta(45, 55), BinomialLikelihood(successes=30, trials=50))
    assert update.posterior.interval() == pytest.approx(Beta(75, 75).interval(), rel=1e-9)
