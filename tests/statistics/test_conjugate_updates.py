"""What every conjugate update promises, and each family's evidence and predictive."""

import math
import pickle
from dataclasses import FrozenInstanceError
from functools import partial, reduce

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lecture5 import (
    Beta,
    Gamma,
    Normal,
    NormalInverseGamma,
    beta_binomial,
    gamma_exponential,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
)

measurements = st.integers(-50_000, 50_000).map(lambda hundredths: hundredths / 100)
FAMILIES = {
    "beta_binomial": (beta_binomial, Beta(0.5, 3), st.integers(0, 1), [1, 0, 1]),
    "gamma_poisson": (gamma_poisson, Gamma(24, 2), st.integers(0, 1000), [20, 13, 8]),
    "gamma_exponential": (gamma_exponential, Gamma(2, 4), measurements.map(abs), [2, 5, 1.5]),
    "normal_normal": (partial(normal_normal, sigma=4), Normal(165, 5), measurements, [160, 171]),
    "normal_inverse_gamma": (
        normal_inverse_gamma,
        NormalInverseGamma(1, 2, 3, 4),
        measurements,
        [0.8, 1.3, 4.6],
    ),
}
each_family = pytest.mark.parametrize("family", FAMILIES)


def same(distribution):
    return pytest.approx(distribution.parameters, rel=1e-10)


@each_family
@given(st.data())
def test_a_batch_equals_single_steps_in_any_order(family, draws):
    update, prior, values, _ = FAMILIES[family]
    data = draws.draw(st.lists(values, max_size=12))
    batch = update(prior, data)
    belief, log_evidence = prior, 0
    for value in draws.draw(st.permutations(data)):
        step = update(belief, [value])
        log_evidence += step.prior_predictive().logpdf(value)
        belief = step.posterior
    assert belief.parameters == same(batch.posterior)
    assert log_evidence == pytest.approx(batch.log_evidence(), rel=1e-10, abs=1e-12)
    assert update(prior, **batch.likelihood.statistics).posterior.parameters == same(belief)


@each_family
def test_no_data_returns_the_prior(family):
    update, prior, _, _ = FAMILIES[family]
    empty = update(prior, [])
    for result in (empty, update(prior), update(prior, **empty.likelihood.statistics)):
        assert result.posterior == prior
        assert result.weights() == (1, 0)
        assert result.log_evidence() == 0
        assert result.likelihood.scaled() is None


@each_family
def test_the_posterior_mean_is_the_weighted_average(family):
    update, prior, _, data = FAMILIES[family]
    result = update(prior, data)
    estimate = result.likelihood.scaled().mode()
    before, after = (getattr(d, "mu", d).mean() for d in (prior, result.posterior))
    weights = result.weights()
    assert weights.prior * before + weights.data * estimate == pytest.approx(after, rel=1e-13)
    assert result.family == result.likelihood.family == family


@each_family
def test_an_update_cannot_be_changed_even_through_the_callers_array(family):
    update, prior, _, data = FAMILIES[family]
    array = np.array(data)
    result = update(prior, array)
    array[:] = 0
    assert result == update(prior, data) == pickle.loads(pickle.dumps(result))
    assert result != update(prior, data[1:])
    assert result.likelihood.observations.tolist() == data
    with pytest.raises(ValueError, match="read-only"):
        result.likelihood.observations[0] = 0
    for target, name in ((result, "posterior"), (result.likelihood, "n")):
        with pytest.raises(FrozenInstanceError):
            setattr(target, name, None)


@pytest.mark.parametrize(
    "family", [name for name, row in FAMILIES.items() if not hasattr(row[1], "mu")]
)
def test_the_scaled_likelihood_has_the_likelihoods_shape(family):
    update, prior, _, data = FAMILIES[family]
    likelihood = update(prior, data).likelihood
    theta = likelihood.scaled().ppf([0.01, 0.5, 0.99])
    assert np.ptp(likelihood.log(theta) - likelihood.scaled().logpdf(theta)) < 1e-12
    assert likelihood(-math.inf) == 0


def test_the_evidence_is_that_of_the_data_as_given():
    pairs = [
        (beta_binomial(Beta(2, 3), successes=2, trials=3), stats.betabinom(3, 2, 3).pmf(2)),
        (beta_binomial(Beta(2, 3), [1, 0, 1]), stats.betabinom(3, 2, 3).pmf(2) / 3),
        (gamma_poisson(Gamma(24, 2), total=54, exposure=4), stats.nbinom(24, 1 / 3).pmf(54)),
        (
            gamma_poisson(Gamma(24, 2), [30, 0, 24], exposure=[2.5, 0, 1.5]),
            stats.nbinom(24, 1 / 3).pmf(54) * stats.binom(54, 2.5 / 4).pmf(30),
        ),
        (gamma_exponential(Gamma(2, 4), total=9, n=3), stats.betaprime(3, 2, scale=4).pdf(9)),
        (normal_normal(Normal(165, 3), mean=168, n=4, sigma=8), stats.norm(165, 5).pdf(168)),
    ]
    for update, probability in pairs:
        assert update.log_evidence() == pytest.approx(math.log(probability), rel=1e-12)


@pytest.mark.parametrize("n", [2, 3, 10])
def test_the_likelihood_of_a_mean_and_sd(n):
    likelihood = normal_inverse_gamma(NormalInverseGamma(0, 1, 1, 1), mean=1, sd=2, n=n).likelihood
    exact = stats.norm(0.5, 3 / n**0.5).pdf(1) * stats.chi(n - 1, scale=3 / (n - 1) ** 0.5).pdf(2)
    assert likelihood((0.5, 9)) == pytest.approx(exact, rel=1e-12)


def test_predictives_of_more_than_one_observation():
    assert beta_binomial(Beta(1, 1), [1]).predictive(trials=30).mean() == pytest.approx(20)
    assert gamma_poisson(Gamma(24, 2), [12]).predictive(exposure=7).var() == pytest.approx(280)
    assert normal_normal(Normal(0, 3), sigma=8).predictive(n=4) == Normal(0, 5)
    assert normal_inverse_gamma(NormalInverseGamma(0, 2, 3, 12)).predictive(n=2).scale == 2


def test_the_evidence_of_ten_million_observations():
    n, total = 10**7, 13 * 10**7
    gammaln = mp.loggamma
    with mp.workdps(50):
        counts = gammaln(24 + total) - gammaln(24) + 24 * mp.log(2) - (24 + total) * mp.log(2 + n)
        of_total = float(counts + total * mp.log(n) - gammaln(total + 1))
        of_counts = float(counts - n * gammaln(14))
    summary = gamma_poisson(Gamma(24, 2), total=total, exposure=n)
    assert summary.log_evidence() == pytest.approx(of_total, abs=1e-10)
    raw = gamma_poisson(Gamma(24, 2), np.full(n, 13, dtype=np.int8))
    assert raw.log_evidence() == pytest.approx(of_counts, rel=1e-14)
    # Under a flat prior, every number of successes is as likely as any other.
    for successes in (0, 999, 3 * 10**6, n):
        flat = beta_binomial(Beta(1, 1), successes=successes, trials=n)
        assert flat.log_evidence() == pytest.approx(-math.log(n + 1), abs=1e-10)


def test_the_evidence_when_the_posterior_mean_underflows():
    assert gamma_poisson(Gamma(1e-300, 1e30), [0]).log_evidence() == pytest.approx(0)


def test_measurements_far_from_zero_keep_their_spread():
    data = np.array([0.25, 0.5, 1.5])
    near, far = (normal_inverse_gamma(NormalInverseGamma(m, 1, 1, 1), data + m) for m in (0, 1e12))
    assert far.posterior.b == pytest.approx(near.posterior.b, rel=1e-13)


@pytest.mark.parametrize(("tau", "mean", "sd"), [(1e200, 168, 5), (1e-200, 165, 1e-200)])
def test_a_prior_of_any_width(tau, mean, sd):
    assert normal_normal(Normal(165, tau), [168], sigma=5).posterior == Normal(mean, sd)


def test_many_small_steps_do_not_drift():
    def step(belief, height):
        return normal_normal(belief, [height], sigma=5).posterior

    batch = normal_normal(Normal(165, 5), mean=168, n=2000, sigma=5)
    assert reduce(step, [163, 173] * 1000, Normal(165, 5)).parameters == same(batch.posterior)
