"""Differences and ratios of dependent distributions are exact, or are refused."""

import copy
import inspect
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy import integrate, stats

from lecture5 import (
    Beta,
    Density,
    Difference,
    Dirichlet,
    Gamma,
    Mixture,
    Normal,
    NormalInverseGamma,
    PoissonLikelihood,
    ReferencePrior,
    StudentT,
    beta_binomial,
    compare,
    dirichlet_multinomial,
    gamma_poisson,
    linear_regression,
    normal_inverse_gamma,
    normal_normal,
    numerical_update,
)
from lecture5.datasets import ANOREXIA


def fit_trial(predictors=("before", "group")):
    return linear_regression(
        ReferencePrior(), ANOREXIA, "after", predictors, baseline={"group": "control"}
    )


def update_shares():
    return dirichlet_multinomial(Dirichlet(dict.fromkeys("abcd", 1)), counts=[50, 45, 2, 2])


FIT = fit_trial()
FT, CBT = FIT.posterior["group[FT]"], FIT.posterior["group[CBT]"]
SHARES = update_shares().posterior
MEAN = normal_inverse_gamma(NormalInverseGamma(0, 1, 2, 3), [1, 2, 4])
KNOWN_SIGMA = normal_normal(Normal(0, 1), [1, 2], sigma=1)
RATE = gamma_poisson(Gamma(2, 1), [1, 2])


@pytest.mark.parametrize(
    "difference",
    [
        FT - CBT,
        FIT.line(before=80, group="FT") - FIT.line(before=80, group="CBT"),
        (FT + 3) - (1 + CBT + 2),
        (FT - FIT.posterior["before"]) - (CBT - FIT.posterior["before"]),
        FIT.posterior.contrast({"group[FT]": 2, "group[CBT]": -1}) - FT,
        pickle.loads(pickle.dumps(FT)) - pickle.loads(pickle.dumps(CBT)),
        copy.deepcopy(FIT).posterior["group[FT]"] - copy.copy(CBT),
    ],
)
def test_coefficient_difference_is_the_contrast(difference):
    assert difference.interval() == pytest.approx((0.306057, 8.820068), abs=1e-6)


def test_shifts_carry_over_to_the_difference():
    assert ((FT + 5) - (CBT - 2)).interval() == pytest.approx((7.306057, 15.820068), abs=1e-6)


def test_new_observations_share_the_parameters_but_not_their_errors():
    variance = FIT.posterior.variance
    sigma = math.sqrt(variance.scale / variance.shape)
    first, second = (FIT.predictive(before=200, group="FT") for _ in range(2))
    assert (first - second).parameters == pytest.approx(
        {"df": 68, "location": 0, "scale": sigma * math.sqrt(2)}
    )
    assert (first - FIT.line(before=200, group="FT")).scale == pytest.approx(sigma)
    assert (MEAN.predictive(4) - MEAN.posterior.mu).var() == pytest.approx(
        MEAN.posterior.variance.mean() / 4
    )
    assert (MEAN.prior_predictive() - MEAN.prior_predictive()).var() == pytest.approx(2 * 3)


@pytest.mark.parametrize("alphas", [(51, 46, 6), (0.5, 0.5, 0.5), (0.5, 30.5, 2), (3, 1, 900)])
def test_share_difference_matches_quadrature(alphas):
    a, b, rest = alphas
    shares = Dirichlet(alphas)
    difference = shares[1] - shares[2]

    def integrate_sf(z):
        # Given the second share y, the first is (1 - y) times a Beta(a, rest).
        def conditional_sf(q):
            y = stats.beta.ppf(q, b, a + rest)
            return stats.beta.sf((z + y) / (1 - y), a, rest)

        corners = stats.beta.cdf([-z, (1 - z) / 2], b, a + rest)
        return integrate.quad(conditional_sf, 0, 1, points=corners, epsabs=1e-10, limit=200)[0]

    low, high = difference.interval(0.9)
    assert (integrate_sf(low), integrate_sf(high)) == pytest.approx((0.95, 0.05), abs=1e-7)
    assert difference.sf(0) == pytest.approx(stats.beta.sf(0.5, a, b), abs=1e-9)
    step = 1e-4 * abs(high)
    slope = difference.between(high - step, high + step) / (2 * step)
    assert difference.pdf(high) == pytest.approx(slope, rel=1e-5)
    weights, exact = np.array([1, -1, 0]), stats.dirichlet(alphas)
    assert difference.mean() == pytest.approx(weights @ exact.mean())
    assert difference.var() == pytest.approx(weights @ exact.cov() @ weights)


def test_share_difference_density_at_zero_is_its_limit():
    difference = SHARES["a"] - SHARES["b"]
    assert difference.pdf(0) == pytest.approx(difference.pdf(1e-9))
    assert difference.sf(0) == pytest.approx(0.694966, abs=1e-6)


@pytest.mark.parametrize(
    "compute",
    [
        lambda a, b, c, ab, bc: ab - bc,
        lambda a, b, c, ab, bc: ab - b,
        lambda a, b, c, ab, bc: a - ab,
        lambda a, b, c, ab, bc: a - b - c,
        lambda a, b, c, ab, bc: ab - (c - a),
        lambda a, b, c, ab, bc: a / b,
        lambda a, b, c, ab, bc: a / ab,
        lambda a, b, c, ab, bc: bc / c,
    ],
)
def test_share_expressions_match_joint_draws(compute):
    shares = Dirichlet([4, 2, 3])
    a, b, c = shares.rvs(3000, random_state=1)
    exact = compute(shares[1], shares[2], shares[3], shares.share(1, 2), shares.share(2, 3))
    assert stats.kstest(compute(a, b, c, a + b, b + c), exact.cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda: FT - FT, "the constant 0"),
        (lambda: (FT + 2) - copy.deepcopy(FT), "the constant 2"),
        (lambda: SHARES["a"] - SHARES.share("a"), "the constant 0"),
        (lambda: MEAN.posterior.mu - MEAN.posterior["μ"], "the constant 0"),
        (lambda: FT / CBT, r"no exact form.*rvs\(\)"),
        (lambda: Difference(FT, CBT), "one posterior or joint"),
        (lambda: FT - FIT.posterior.variance, "no exact form"),
        (lambda: FIT.effect_size("group[FT]") - FIT.effect_size("group[CBT]"), "no exact form"),
        (lambda: (FT - Normal(0, 1)) - CBT, "no exact form"),
        (lambda: Mixture([FT, Normal(0, 1)]) - CBT, "no exact form"),
        (lambda: Density(FT.pdf, (0, 20)) - CBT, "no exact form"),
        (lambda: MEAN.posterior.mu / MEAN.posterior.variance, "no exact form"),
        (lambda: MEAN.effect_size() - MEAN.posterior.mu, "no exact form"),
        (lambda: SHARES.share("a", "b") / SHARES.share("b", "c"), "no exact form"),
        (lambda: (SHARES["a"] + 1) / SHARES["b"], "no exact form"),
        (lambda: SHARES["a"] / SHARES["a"], "no exact form"),
        (lambda: SHARES["a"] - SHARES["b"] - SHARES.share("b", "c"), "no exact form"),
        (lambda: RATE.posterior - RATE.posterior, "one posterior"),
        (lambda: KNOWN_SIGMA.predictive() - KNOWN_SIGMA.posterior, "one posterior"),
        (lambda: KNOWN_SIGMA.prior_predictive() - KNOWN_SIGMA.prior_predictive(), "one posterior"),
        (lambda: KNOWN_SIGMA.prior_predictive() - KNOWN_SIGMA.posterior, "different stages"),
        (lambda: FT - fit_trial().posterior["group[CBT]"], "same outcomes"),
        (lambda: FT - fit_trial(["group"]).posterior["group[FT]"], "same outcomes"),
        (lambda: SHARES["a"] - update_shares().posterior["b"], "separate but equal"),
        (lambda: compare(RATE, copy.deepcopy(RATE)), "the same update"),
        (lambda: compare(RATE, gamma_poisson(RATE.posterior, [3])), "different stages"),
        (
            lambda: compare(RATE, gamma_poisson(Gamma(1, 1))).effect_size() / RATE.posterior,
            "one posterior",
        ),
    ],
)
def test_dependent_operands_without_an_exact_form_are_refused(compute, message):
    with pytest.raises(ValueError, match=message):
        compute()


def test_separate_groups_are_independent_even_with_equal_posteriors():
    prior, pilot = Beta(2, 2), beta_binomial(Beta(1, 1), [1, 0]).posterior
    empty_updates = [numerical_update(RATE.prior, PoissonLikelihood([])) for _ in range(2)]
    pairs = [
        (prior, prior),
        (SHARES["a"], update_shares().posterior["a"]),
        (beta_binomial(prior, [1]).posterior, beta_binomial(prior, [1]).posterior),
        (beta_binomial(pilot, [1]).posterior, beta_binomial(pilot, [1]).posterior),
        (MEAN.prior_predictive(), normal_inverse_gamma(MEAN.prior, [1]).prior_predictive() + 0),
        (empty_updates[0].posterior, empty_updates[1].posterior),
        (FT, StudentT(**FT.parameters)),
    ]
    for first, second in pairs:
        assert (first - second).var() == pytest.approx(2 * first.var())


def test_updates_pickled_by_separate_processes_are_independent():
    script = (
        "import pickle, sys; from lecture5 import Gamma, gamma_poisson; "
        "pickle.dump(gamma_poisson(Gamma(2, 1), [1]), sys.stdout.buffer)"
    )
    updates = [pickle.loads(subprocess.check_output([sys.executable, "-c", script])) for _ in "ab"]
    assert compare(*updates).difference.var() == pytest.approx(2 * 3 / 4)


def test_a_joint_distribution_keeps_its_own_signature_for_help_and_the_reference():
    assert list(inspect.signature(Dirichlet).parameters) == ["alphas"]
