"""The numerical update against closed forms and SciPy's quadrature."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from lecture5 import (
    Beta,
    BinomialLikelihood,
    Density,
    Gamma,
    ImproperError,
    InverseGamma,
    Lomax,
    Mixture,
    Normal,
    NormalLikelihood,
    PoissonLikelihood,
    StudentT,
    UndefinedError,
    beta_binomial,
    gamma_exponential,
    gamma_poisson,
    normal_normal,
    numerical_update,
)

INF = math.inf
POLL = BinomialLikelihood(successes=10, trials=50)


def assert_same(found, exact, rel=1e-6):
    sd = exact.std()
    assert found.mean() == pytest.approx(exact.mean(), abs=rel * sd, rel=1e-14)
    assert found.std() == pytest.approx(sd, rel=rel, abs=0)
    assert found.interval() == pytest.approx(exact.interval(), abs=rel * sd, rel=1e-14)
    x = exact.ppf([1e-6, 0.1, 0.5, 0.9, 1 - 1e-6])
    x = x[x > 1e-300] if exact.support()[0] == 0 else x
    for method in ("pdf", "cdf", "sf"):
        assert getattr(found, method)(x) == pytest.approx(getattr(exact, method)(x), rel=rel, abs=0)


def assert_matches_closed_form(exact):
    found = numerical_update(exact.prior, exact.likelihood)
    assert_same(found.posterior, exact.posterior)
    assert found.log_evidence() == pytest.approx(exact.log_evidence(), abs=1e-6, rel=1e-12)
    return found


HARD_CASES = {
    "narrow": normal_normal(Normal(165, 5), mean=168, n=10**7, sigma=5),
    "a billionth wide": normal_normal(Normal(0, 1e6), mean=123456.789, n=10**8, sigma=1),
    "far in the prior's tail": normal_normal(Normal(0, 1), mean=3000, n=10, sigma=1),
    "between prior and data": normal_normal(Normal(-7, 0.001), mean=13.37, n=10**6, sigma=1),
    "tiny units": normal_normal(Normal(3e-15, 1e-15), mean=2e-15, n=5, sigma=1e-15),
    "unbounded at 0": beta_binomial(Beta(0.5, 0.5), successes=0, trials=20),
    "unbounded at 1": beta_binomial(Beta(0.5, 0.5), successes=20, trials=20),
    "mostly closer to 1 than floats go": beta_binomial(Beta(0.01, 0.01), [1] * 1000),
    "ten million successes": beta_binomial(Beta(0.5, 0.5), successes=10**7, trials=10**7),
    "half below the smallest float": gamma_poisson(Gamma(0.001, 0.001), [0, 0, 0]),
    "ten million counts": gamma_poisson(Gamma(24, 2), total=13 * 10**7, exposure=10**7),
    "far above the prior": gamma_poisson(Gamma(24, 2), [5000, 5100]),
    "waits": gamma_exponential(Gamma(0.5, 4), [2, 5, 1]),
}


@pytest.mark.parametrize("name", HARD_CASES)
def test_hard_posteriors(name):
    exact = HARD_CASES[name].posterior
    found = assert_matches_closed_form(HARD_CASES[name]).posterior
    tolerance = {"abs": 1e-6 * exact.std(), "rel": 1e-14}
    assert found.mode() == pytest.approx(exact.mode(), **tolerance)
    assert found.hdi() == pytest.approx(exact.hdi(), **tolerance)


def sizes(low, high):
    return st.floats(low, high).map(lambda exponent: 10**exponent)


@given(sizes(-2, 4), sizes(-2, 4), sizes(0, 7).map(int), st.floats(0, 1))
def test_any_beta_prior(alpha, beta, trials, share):
    prior = Beta(alpha, beta)
    assert_matches_closed_form(beta_binomial(prior, successes=round(share * trials), trials=trials))


@given(sizes(-3, 4), sizes(-3, 3), sizes(-1, 8).map(int), sizes(-2, 7))
def test_any_gamma_prior(shape, rate, total, exposure):
    assert_matches_closed_form(gamma_poisson(Gamma(shape, rate), total=total, exposure=exposure))


@given(st.floats(-500, 500), sizes(-1, 4), st.floats(-500, 500), sizes(0, 7).map(int), sizes(-1, 3))
def test_any_normal_prior(theta, tau, mean, n, sigma):
    assert_matches_closed_form(normal_normal(Normal(theta, tau), mean=mean, n=n, sigma=sigma))


@pytest.mark.parametrize(
    ("function", "exact"),
    [
        (lambda x: x**77 * math.exp(-6 * x), Gamma(78, 6)),
        (lambda x: x**77 * np.exp(-6 * x), Gamma(78, 6)),
        (lambda x: x**2 / math.exp(x), Gamma(3, 1)),
        (lambda x: 1 / math.sqrt(x * (1 - x)), Beta(0.5, 0.5)),
        (lambda x: math.exp(-((x - 168.3) ** 2) / 2 / 0.05**2), Normal(168.3, 0.05)),
        (lambda x: 1e-200 * math.exp(-x * x / 2), Normal(0, 1)),
        (lambda x: (1 + x) ** -3.1, Lomax(2.1, 1)),
        (lambda x: x**-5 * math.exp(-2 / x), InverseGamma(4, 2)),
        (stats.t(3, 100, 2).pdf, StudentT(3, 100, 2)),
        (lambda x: math.exp(160 - x) / math.sqrt(x - 160), 160 + Gamma(0.5, 1)),
    ],
    ids=lambda value: str(value) if not callable(value) else "",
)
def test_densities_as_students_write_them(function, exact):
    found = Density(function, exact.support())
    assert_same(found, exact)
    assert found.pdf(exact.support()[0]) == pytest.approx(exact.pdf(exact.support()[0]))
    assert stats.kstest(found.rvs(2000, random_state=0), exact.cdf).pvalue > 0.01


@pytest.mark.parametrize(
    "prior",
    [
        lambda p: 3 if p < 0.21234 else 1,
        lambda p: 1 if 0.1234 < p < 0.21234 else 0,
        lambda p: p > 0.21234,
        lambda p: max(0, 0.1 - abs(p - 0.21234)),
        lambda p: np.where(p < 0.21234, p, 1 - p),
        lambda p: 1 - math.cos(2 * math.pi * p),
        lambda p: math.sin(40 * p) ** 2,
        lambda p: -math.log(p),
        lambda p: (math.exp(p) - 1) / p,
    ],
)
def test_priors_with_jumps_kinks_and_waves(prior):
    def integral(weight, high=1):
        corners = [point for point in (0.11234, 0.1234, 0.21234, 0.31234) if point < high]
        product = lambda p: weight(p) * float(prior(p))  # noqa: E731
        return integrate.quad(product, 0, high, points=corners, epsabs=0, limit=200)[0]

    update = numerical_update(prior, POLL, support=(0, 1))
    area = integral(POLL)
    assert update.posterior.mean() == pytest.approx(integral(lambda p: p * POLL(p)) / area, 1e-7)
    assert update.posterior.cdf(0.25) == pytest.approx(integral(POLL, 0.25) / area, 1e-7)
    assert math.exp(update.log_evidence()) == pytest.approx(area / integral(lambda p: 1), 1e-7)
    assert "Mean" in str(update.summary())


def test_a_faint_notch_on_a_slope_is_not_stepped_over():
    notched = Density(lambda x: math.exp(-x) * (1.005 if 7.1 < x < 7.12 else 1), (0, INF))
    area = 1 + 0.005 * (math.exp(-7.1) - math.exp(-7.12))
    assert notched.pdf(0) == pytest.approx(1 / area, rel=1e-12)


def test_a_density_that_ends_at_a_cliff():
    ramp = Density(lambda x: x if x < 0.7 else 0, (0, 1))
    assert (*ramp.hdi(0.75), ramp.mode()) == pytest.approx((0.35, 0.7, 0.7))


def test_heavy_tails_give_infinite_or_no_moments():
    cauchy = Density(lambda x: 1 / (1 + x * x), (-INF, INF))
    assert cauchy.interval() == pytest.approx(StudentT(1).interval())
    assert cauchy.var() == Density(lambda x: 1 / (1 + x * x), (0, INF)).mean() == INF
    with pytest.raises(UndefinedError, match="no mean"):
        cauchy.mean()


def test_two_narrow_peaks_in_a_likelihood_function():
    peaks = Mixture([Normal(-37.123, 1e-4), Normal(512.77, 1e-3)], [0.3, 0.7])
    posterior = numerical_update(Normal(0, 1e9), peaks.logpdf).posterior
    assert posterior.cdf(0) == pytest.approx(0.3)
    assert posterior.mode() == pytest.approx(-37.123, abs=1e-9)
    assert_same(posterior, peaks)


def test_a_mixture_prior_gives_the_mixture_of_posteriors():
    parts = [Beta(0.5, 30), Beta(2e8, 8e8), Beta(30, 10)]
    updates = [beta_binomial(part, **POLL.statistics) for part in parts]
    evidences = np.exp([update.log_evidence() for update in updates]) * [0.5, 0.1, 0.4]
    found = numerical_update(Mixture(parts, [0.5, 0.1, 0.4]), POLL)
    assert_same(found.posterior, Mixture([update.posterior for update in updates], evidences))
    assert found.log_evidence() == pytest.approx(math.log(evidences.sum()))
    assert_same(found.predictive(20), Mixture([u.predictive(20) for u in updates], evidences))


@pytest.mark.parametrize(
    "log_likelihood",
    [
        lambda mu: sum(-((y - mu) ** 2) / 50 for y in (160, 171, 173)),
        lambda mu: -np.sum((np.array([160, 171, 173]) - mu) ** 2) / 50,
        lambda mu: math.log(math.exp(-3 * (168 - mu) ** 2 / 50)),
    ],
)
def test_a_log_likelihood_function(log_likelihood):
    update = numerical_update(Normal(165, 5), log_likelihood)
    exact = normal_normal(Normal(165, 5), [160, 171, 173], sigma=5)
    assert_same(update.posterior, exact.posterior)
    assert_same(update.likelihood.scaled(), exact.likelihood.scaled())
    with pytest.raises(UndefinedError, match="predict"):
        update.predictive()


def test_a_component_that_the_data_rule_out_is_dropped():
    prior = 10 + Mixture([Beta(1, 1), 5 + Beta(2, 2)])
    update = numerical_update(prior, lambda x: 0 if x > 12 else -INF)
    assert_same(update.posterior, 15 + Beta(2, 2))
    assert update.log_evidence() == pytest.approx(math.log(0.5))


def test_a_posterior_prints_where_it_lies():
    update = numerical_update(Normal(-1, 1), NormalLikelihood([1], sigma=1))
    assert str(update) == "Normal(-1, 1) → Numerical(mean=0, sd=0.7071)"
    assert [row.posterior for row in update.summary().rows[1:3]] == ["0", "0"]


def test_a_posterior_can_be_the_next_prior():
    belief = Gamma(0.5, 2)
    for count in [0, 20, 13, 13, 8]:
        belief = numerical_update(belief, PoissonLikelihood([count])).posterior
    assert_same(belief, Gamma(54.5, 7))


@pytest.mark.parametrize(
    ("exact", "arguments"),
    [
        (beta_binomial(Beta(45, 55), successes=30, trials=50), ()),
        (beta_binomial(Beta(0.5, 0.5), successes=3, trials=3), (400,)),
        (gamma_poisson(Gamma(24, 2), [20, 13, 13, 8]), (2.5,)),
        (gamma_poisson(Gamma(0.01, 0.01), [0]), ()),
        (normal_normal(Normal(165, 500), mean=168, n=10**6, sigma=5), (4,)),
        (gamma_exponential(Gamma(2.5, 4), [2, 5, 1]), ()),
    ],
    ids=str,
)
def test_predictives(exact, arguments):
    found = numerical_update(exact.prior, exact.likelihood)
    predictive, known = found.predictive(*arguments), exact.predictive(*arguments)
    assert_same(predictive, known)
    assert_same(found.prior_predictive(*arguments), exact.prior_predictive(*arguments))
    assert predictive.rvs(10_000, 0).mean() == pytest.approx(known.mean(), abs=known.std() / 20)
    assert predictive.hdi(0.8) == pytest.approx(known.hdi(0.8))


def test_an_improper_prior_may_have_a_proper_posterior():
    heights = NormalLikelihood(mean=168, n=100, sigma=5)
    update = numerical_update(lambda mu: 1, heights, support=(-INF, INF))
    assert_same(update.posterior, Normal(168, 0.5))
    assert update.summary().rows[1][1:] == ("—", "168.0000")
    for question in (update.log_evidence, update.prior.mean):
        with pytest.raises(ImproperError, match="prior is improper"):
            question()


def test_no_data_returns_the_prior():
    update = numerical_update(Gamma(2, 1), PoissonLikelihood([]))
    assert (update.posterior, update.log_evidence()) == (Gamma(2, 1), 0)


@pytest.mark.parametrize(
    ("prior", "likelihood", "support", "message"),
    [
        (lambda p: 1 / p, BinomialLikelihood([0, 0]), (0, 1), "posterior is improper.*towards 0"),
        (lambda p: 1 / (1 - p), BinomialLikelihood([1]), (0, 1), "improper.*towards 1"),
        (lambda x: 1, lambda x: 0, (0, INF), "posterior is improper.*towards inf"),
        (lambda x: 1 / (1 + x), lambda x: 0, (0, INF), "posterior is improper"),
        (lambda p: math.nan, POLL, (0, 1), "NaN"),
        (lambda p: math.sqrt(0.5 - p), POLL, (0, 1), "NaN or cannot be computed at 0.5"),
        (lambda p: math.nan if p > 0.9 else 1, POLL, (0, 1), "NaN"),
        (Beta(2, 2), lambda p: math.nan if 0.4 < p < 0.5 else 0, None, "NaN"),
        (lambda p: 0.5 - p, POLL, (0, 1), "must not be negative"),
        (lambda p: 0, POLL, (0, 1), "zero at every point"),
        (Beta(2, 2), lambda p: -INF, None, "zero at every point"),
        (lambda p: abs(p - 1 / 3) ** -0.9, POLL, (0, 1), "infinite at 0.333333"),
        (lambda p: 1 / p / math.log(p) ** 2, POLL, (0, 0.5), "cannot be integrated accurately"),
        (lambda x: x**100 * math.exp(-x / 2), PoissonLikelihood([9000]), (0, INF), "overflows"),
        (Beta(2, 2), lambda p: p**10 * (1 - p) ** 40, None, "the LOG likelihood"),
        (Normal(0.5, 1), POLL, None, r"prior must stay within \(0, 1\)"),
        (lambda p: 1, POLL, (1, 0), "low < high"),
        (
            lambda x: math.exp(-x * x / 2),
            NormalLikelihood(mean=100, n=10, sigma=1),
            (-INF, INF),
            "too small for a float",
        ),
    ],
)
def test_what_has_no_answer_is_refused(prior, likelihood, support, message):
    with pytest.raises(ValueError, match=message):
        numerical_update(prior, likelihood, support=support)


@pytest.mark.parametrize(
    ("prior", "likelihood", "support", "message"),
    [
        (lambda p: 1, POLL, None, "needs support"),
        (Beta(2, 2), POLL, (0, 0.5), "has its own"),
        (Beta(2, 2), [1, 0, 1], None, "likelihood must be"),
        (POLL, Beta(2, 2), None, "prior must be"),
        (lambda p: None, POLL, (0, 1), "must be a number, got None"),
    ],
)
def test_arguments_of_the_wrong_kind(prior, likelihood, support, message):
    with pytest.raises(TypeError, match=message):
        numerical_update(prior, likelihood, support=support)


def test_a_fault_in_the_function_reaches_its_author():
    with pytest.raises(AttributeError, match="expp"):
        Density(lambda p: math.expp(p), (0, 1))
