"""Each distribution against SciPy, and against mpmath where SciPy itself loses digits."""

import math
import pickle
from dataclasses import FrozenInstanceError

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

from lecture5 import (
    Beta,
    BetaBinomial,
    Binomial,
    Density,
    Exponential,
    Gamma,
    InverseGamma,
    Lomax,
    Mixture,
    NegativeBinomial,
    Normal,
    NormalInverseGamma,
    Poisson,
    StudentT,
    UndefinedError,
    gamma_poisson,
)

PAIRS = [
    (Beta(45, 55), stats.beta(45, 55)),
    (Beta(0.5, 3), stats.beta(0.5, 3)),
    (Beta(30, 1.5), stats.beta(30, 1.5)),
    (Gamma(78, 6), stats.gamma(78, scale=1 / 6)),
    (Gamma(0.3, 2), stats.gamma(0.3, scale=0.5)),
    (Normal(165, 5), stats.norm(165, 5)),
    (Exponential(4), stats.expon(scale=0.25)),
    (Lomax(5, 12), stats.lomax(5, scale=12)),
    (InverseGamma(6, 9), stats.invgamma(6, scale=9)),
    (StudentT(12, 1.4, 0.37), stats.t(12, 1.4, 0.37)),
    (StudentT(4.5, 0, 1), stats.t(4.5)),
    (160 + Gamma(2, 0.2), stats.gamma(2, 160, 5)),
    (Mixture([Normal(3, 2), Normal(3, 2)], [1, 2]), stats.norm(3, 2)),
    (Binomial(50, 0.3), stats.binom(50, 0.3)),
    (Poisson(12.5), stats.poisson(12.5)),
    (Poisson(0.01), stats.poisson(0.01)),
    (NegativeBinomial(78, 6 / 7), stats.nbinom(78, 6 / 7)),
    (NegativeBinomial(0.4, 0.02), stats.nbinom(0.4, 0.02)),
    (BetaBinomial(20, 4, 2.5), stats.betabinom(20, 4, 2.5)),
    (3 + Poisson(2.5), stats.poisson(2.5, loc=3)),
]
each_pair = pytest.mark.parametrize(("ours", "theirs"), PAIRS, ids=[str(pair[0]) for pair in PAIRS])
each = pytest.mark.parametrize("ours", [pair[0] for pair in PAIRS], ids=str)


def close(expected, rel=1e-10):
    return pytest.approx(expected, rel=rel, abs=0)


@each_pair
def test_it_matches_scipy(ours, theirs):
    q = np.array([1e-6, 1e-3, 0.025, 0.3, 0.55, 0.9, 0.9999])
    x = np.append(theirs.ppf(q), [-1e3, 2.5])
    assert ours.ppf(q) == close(x[:-2])
    assert ours.isf(q[1:]) == close(theirs.isf(q[1:]))
    assert ours.pdf(x) == close(theirs.pmf(x) if ours.discrete else theirs.pdf(x))
    assert ours.cdf(x) == close(theirs.cdf(x))
    assert ours.sf(x) == close(theirs.sf(x))
    assert (ours.mean(), ours.var(), ours.std()) == close((*theirs.stats(), theirs.std()))
    assert ours.interval(0.9) == close(theirs.interval(0.9))
    assert ours.support() == theirs.support() == (ours.ppf(0), ours.ppf(1))


@each
def test_numbers_give_plain_floats_and_arrays_keep_their_shape(ours):
    for method in (ours.pdf, ours.logpdf, ours.cdf, ours.sf, ours.ppf, ours.isf):
        assert type(method(np.float32(0.5))) is float
        assert method(np.full((2, 3), 0.5)).shape == (2, 3)
        assert method([]).shape == (0,)
    answers = (ours.mean(), ours.var(), ours.std(), ours.mode(), *ours.interval(), *ours.hdi())
    assert {type(answer) for answer in answers} == {float}
    assert type(ours.rvs()) is (int if ours.discrete else float)


@each
def test_extreme_points_give_limits(ours):
    x = [-math.inf, -1e308, 1e308, math.inf]
    assert ours.pdf(x).tolist() == [0, 0, 0, 0]
    assert ours.cdf(x).tolist() == [0, 0, 1, 1]
    assert ours.sf(x).tolist() == [1, 1, 0, 0]


@each_pair
def test_draws_follow_the_distribution_and_the_seed(ours, theirs):
    draws = ours.rvs(20_000, random_state=1)
    points = theirs.ppf([0.1, 0.5, 0.9])
    assert (draws[:, None] <= points).mean(axis=0) == pytest.approx(theirs.cdf(points), abs=0.012)
    assert (draws == ours.rvs(20_000, random_state=1)).all()


@each
def test_the_hdi_holds_the_highest_points(ours):
    low, high = ours.hdi(0.9)
    x = np.linspace(*ours.interval(0.9999), 1001)
    x = np.unique(x.round()) if ours.discrete else x
    inside = (x >= low) & (x <= high)
    assert ours.pdf(x[inside]).min() >= ours.pdf(x[~inside]).max(initial=0)
    assert ours.pdf(ours.mode()) >= ours.pdf(x).max() * (1 - 1e-12)
    held = ours.cdf(high) - ours.cdf(low - ours.discrete)
    if ours.discrete:
        assert held - ours.pmf([low, high]).min() < 0.9 <= held
    else:
        assert held == close(0.9)


@each
def test_it_is_an_immutable_value(ours):
    assert type(ours)(**ours.parameters) == ours == pickle.loads(pickle.dumps(ours))
    assert hash(type(ours)(*ours.parameters.values())) == hash(ours)
    with pytest.raises(FrozenInstanceError):
        setattr(ours, next(iter(ours.parameters)), 1)


def log_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


def log_choose(n, k):
    return -mp.log(n + 1) - log_beta(k + 1, n - k + 1)


LOG_DENSITIES = {
    Beta: lambda x, a, b: (a - 1) * mp.log(x) + (b - 1) * mp.log(1 - x) - log_beta(a, b),
    Gamma: lambda x, s, r: s * mp.log(r * x) - mp.log(x) - r * x - mp.loggamma(s),
    InverseGamma: lambda x, a, b: a * mp.log(b / x) - mp.log(x) - b / x - mp.loggamma(a),
    Poisson: lambda k, r: k * mp.log(r) - r - mp.loggamma(k + 1),
    Binomial: lambda k, n, p: log_choose(n, k) + k * mp.log(p) + (n - k) * mp.log(1 - p),
    BetaBinomial: lambda k, n, a, b: log_choose(n, k) + log_beta(a + k, b + n - k) - log_beta(a, b),
    NegativeBinomial: lambda k, s, p: log_choose(k + s - 1, k) + s * mp.log(p) + k * mp.log(1 - p),
    StudentT: lambda x, v, m, s: (
        -log_beta(v / 2, mp.mpf(0.5))
        - mp.log(s * mp.sqrt(v))
        - (v + 1) / 2 * mp.log(1 + ((x - m) / s) ** 2 / v)
    ),
}


@pytest.mark.parametrize(
    "ours",
    [
        Beta(3e6, 7e6),
        Beta(0.5, 1e7),
        Beta(1e7, 2),
        Gamma(1.3e8, 1e7),
        Gamma(0.05, 1e7),
        InverseGamma(5e6, 1e8),
        Poisson(1.3e8),
        Binomial(10**7, 0.3),
        BetaBinomial(100, 3e6, 7e6),
        BetaBinomial(10**4, 0.2, 0.7),
        NegativeBinomial(1.3e8, 1 - 1e-7),
        StudentT(1e7, 168, 0.002),
        StudentT(0.5, 0, 1),
    ],
    ids=str,
)
def test_log_densities_keep_their_digits_at_ten_million_observations(ours):
    x = ours.ppf([1e-9, 0.01, 0.5, 0.99, 1 - 1e-9])
    with mp.workdps(60):
        parameters = [mp.mpf(value) for value in ours.parameters.values()]
        exact = [float(LOG_DENSITIES[type(ours)](mp.mpf(point), *parameters)) for point in x]
    assert ours.logpdf(x) == pytest.approx(exact, abs=1e-10, rel=0)


@pytest.mark.parametrize(
    ("tail", "x", "exact"),
    [
        (Gamma(78, 6).sf, 100, lambda: mp.gammainc(78, 600, regularized=True)),
        (Gamma(78, 6).cdf, 0.125, lambda: mp.gammainc(78, 0, 0.75, regularized=True)),
        (Beta(75, 75).sf, 0.99, lambda: mp.betainc(75, 75, 0.99, 1, regularized=True)),
        (Normal(0, 1).sf, 37, lambda: mp.ncdf(-37)),
        (Poisson(12).sf, 200, lambda: mp.gammainc(201, 0, 12, regularized=True)),
        (Binomial(500, 0.5).cdf, 0, lambda: mp.mpf(2) ** -500),
        (BetaBinomial(200, 2, 300).sf, 199, lambda: mp.beta(202, 300) / mp.beta(2, 300)),
        (StudentT(1).sf, 1e200, lambda: mp.acot(1e200) / mp.pi),
        (StudentT(1).cdf, -1e20, lambda: mp.acot(1e20) / mp.pi),
        (Lomax(3, 2).cdf, 1e-30, lambda: 1 - (1 + mp.mpf(1e-30) / 2) ** -3),
    ],
)
def test_far_tails_and_their_inverses(tail, x, exact):
    with mp.workdps(300):
        probability = float(exact())
    assert tail(x) == close(probability)
    inverse = tail.__self__.isf if tail.__name__ == "sf" else tail.__self__.ppf
    assert inverse(probability) == close(x)


@pytest.mark.parametrize("shape", [1e5, 1e6, 1.3e8])
@pytest.mark.parametrize("z", [-30, -8, -4.6, -2, 2, 4.6, 8, 30])
def test_gamma_tails_after_millions_of_events(shape, z):
    gamma, x = Gamma(shape, 1), shape + z * math.sqrt(shape)
    with mp.workdps(30):
        steps = [x + math.copysign(math.sqrt(shape), z) * t for t in (0, 0.5, 2, 12)]
        level = LOG_DENSITIES[Gamma](mp.mpf(x), mp.mpf(shape), 1)
        area = mp.quad(lambda t: mp.exp((shape - 1) * mp.log(t / x) - (t - x)), steps)
        exact = float(abs(area) * mp.exp(level))
    assert (gamma.cdf if z < 0 else gamma.sf)(x) == close(exact)
    assert (gamma.ppf if z < 0 else gamma.isf)(exact) == close(x, 1e-13)


@pytest.mark.parametrize(("a", "b"), [(1000, 10**7), (1000, 17 * 10**7), (2, 10**7), (3, 5)])
@pytest.mark.parametrize("q", [1e-250, 1e-9, 0.025, 0.5])
def test_beta_quantiles_of_rare_events(a, b, q):
    x = Beta(a, b).ppf(q)
    with mp.workdps(30):
        a, b, x = mp.mpf(a), mp.mpf(b), mp.mpf(x)
        factor = mp.exp(LOG_DENSITIES[Beta](x, a, b)) * x * (1 - x) / a
        assert float(factor * mp.hyp2f1(a + b, 1, a + 1, x)) == close(q)
    assert Beta(int(a), int(b)).cdf(float(x)) == close(q)
    assert Beta(int(b), int(a)).isf(q) == close(float(1 - x), 1e-13)


def test_a_huge_symmetric_beta_is_normal():
    beta = Beta(1e14, 1e14)
    assert beta.cdf(0.5 - 2 * beta.std()) == close(stats.norm.cdf(-2), 1e-7)


def test_a_predictive_after_a_billion_days_keeps_its_mean():
    update = gamma_poisson(Gamma(1, 1), total=13 * 10**9, exposure=10**9)
    assert update.predictive().mean() == close(update.posterior.mean(), 1e-14)


@pytest.mark.parametrize(
    ("ours", "x", "density"),
    [
        (Beta(0.5, 0.5), 1, math.inf),
        (Beta(1, 3), 0, 3),
        (Beta(2, 2), 0, 0),
        (Gamma(0.5, 1), 0, math.inf),
        (Gamma(1, 3), 0, 3),
        (InverseGamma(2, 2), 0, 0),
        (0.1 + Beta(2, 1), 1.1, 2),
        (Binomial(5, 0), 0, 1),
        (Binomial(5, 1), 5, 1),
        (Binomial(0, 0.3), 0, 1),
        (BetaBinomial(0, 2, 3), 0, 1),
    ],
)
def test_the_density_at_an_edge(ours, x, density):
    assert ours.pdf(x) == close(density)


def test_a_quantile_that_falls_exactly_on_a_step():
    assert Binomial(2, 0.5).ppf([0.25, 0.75]).tolist() == [0, 1]
    assert BetaBinomial(9, 1, 1).ppf(np.arange(1, 10) / 10).tolist() == list(range(9))
    assert Binomial(5, 1).interval() == (5, 5)
    assert Mixture([Beta(1, 1), 5 + Beta(1, 1)]).ppf(0.5) == close(1)


def test_small_integer_types_do_not_wrap_around():
    assert Beta(np.int8(100), np.int8(100)).mean() == 0.5
    assert Poisson(250).cdf(np.array([255], dtype=np.uint8)) == close(stats.poisson(250).cdf(255))
    assert Binomial(np.int8(127), 0.5).mode() == 64


def test_moments_that_diverge():
    assert StudentT(2).var() == Lomax(2, 1).std() == InverseGamma(1, 1).mean() == math.inf
    assert Mixture([StudentT(1), Normal(0, 1)]).var() == math.inf
    assert Mixture([StudentT(1), Normal(0, 1)], [0, 1]).mean() == 0
    with pytest.raises(UndefinedError, match="no mean"):
        StudentT(1).mean()


TWO_PEAKS = Mixture([Normal(-5, 1), Normal(5, 1)])


@pytest.mark.parametrize(
    "ours",
    [
        Beta(1, 1),
        Beta(0.5, 0.7),
        BetaBinomial(5, 1, 1),
        TWO_PEAKS,
        Density(lambda x: 1, (0, 3)),
        Density(lambda x: 2 if 1 < x < 2 else 1, (0, 3)),
    ],
    ids=str,
)
def test_no_mode_is_invented(ours):
    with pytest.raises(UndefinedError, match="no single mode"):
        ours.mode()


@pytest.mark.parametrize(
    "ours",
    [Beta(0.5, 0.5), BetaBinomial(50, 0.5, 0.5), TWO_PEAKS, Density(lambda x: x * x, (-1, 1))],
    ids=str,
)
def test_a_split_highest_density_region_is_not_passed_off_as_an_interval(ours):
    with pytest.raises(UndefinedError, match="separate pieces"):
        ours.hdi()


def test_hdi_at_an_edge_or_within_one_peak():
    assert Gamma(0.5, 1).hdi() == close((0, stats.gamma(0.5).ppf(0.95)))
    assert Beta(3, 1).hdi() == close((0.05 ** (1 / 3), 1))
    assert Beta(1, 1).hdi() == close((0.025, 0.975))
    assert Density(lambda x: 1, (0, 1)).hdi() == close((0.025, 0.975))
    lopsided = Mixture([Normal(0, 1), Normal(50, 1)], [0.9, 0.1])
    assert lopsided.hdi(0.45) == close(Normal(0, 1).interval(0.5), 1e-8)
    assert lopsided.mode() == pytest.approx(0, abs=1e-9)


def test_the_joint_distribution_matches_scipy():
    ours, theirs = NormalInverseGamma(1.4, 11, 6, 9), stats.normal_inverse_gamma(1.4, 11, 6, 9)
    assert ours.pdf([1, 2], 1.5) == close(theirs.pdf([1, 2], 1.5))
    assert (*ours.mean(), *ours.var()) == close((*theirs.mean(), *theirs.var()))
    assert ours.pdf(1, -1) == 0
    mu, variance = ours.mode()
    assert ours.pdf(mu, variance) > ours.pdf(mu, [variance * 0.999, variance * 1.001]).max()
    draws = ours.rvs(5000, random_state=0)
    assert stats.kstest(draws[0], ours.mu.cdf).pvalue > 0.01
    assert stats.kstest(draws[1], ours.variance.cdf).pvalue > 0.01


@pytest.mark.parametrize(
    ("ours", "text"),
    [
        (Gamma(78.0, 6.0), "Gamma(78, 6)"),
        (Gamma(130_000_024, 10_000_002), "Gamma(130000024, 10000002)"),
        (Beta(10_000_000.5, 0.1 + 0.2), "Beta(10000000.5, 0.3)"),
        (Normal(1_000_000.123, 0.001), "Normal(1000000.123, 0.001)"),
        (Normal(-0.0, 1e-9), "Normal(0, 1e-09)"),
        (NegativeBinomial(5, 1 - 1.234e-8), "NegativeBinomial(5, 0.99999998766)"),
        (Gamma(2, 1) - 0.5, "-0.5 + Gamma(2, 1)"),
    ],
)
def test_printing(ours, text):
    assert str(ours) == repr(ours) == text
