"""The short cuts that arrays take give what single points and mpmath give."""

import mpmath as mp
import numpy as np
import pytest

from lecture5 import (
    Beta,
    BetaBinomial,
    Binomial,
    Dirichlet,
    DirichletMultinomial,
    Gamma,
    InverseGamma,
    Mixture,
    NegativeBinomial,
    Normal,
    Poisson,
    StudentT,
    _arrays,
    _logs,
)

RANDOM = np.random.default_rng(1)
# The ends and far tails come first, among the few that are also worked out one by one.
Q = np.concatenate([[0, 1, 0.5, 0.5 - 1e-12, 1e-9, 1 - 1e-9], RANDOM.random(30_000)])
FEW = 40


def close(expected, rel):
    return pytest.approx(expected, rel=rel, abs=0)


@pytest.mark.parametrize(
    "ours",
    [
        *(Beta(45, 55), Beta(0.05, 3), Beta(3e6, 7e6), Beta(1000, 1e7)),
        *(Gamma(78, 6), Gamma(0.3, 2), Gamma(1.3e8, 1e7), InverseGamma(6, 9)),
        *(StudentT(df) for df in (0.5, 4, 12, 1e7)),
        *(Binomial(50, 0.3), Poisson(1.3e8), NegativeBinomial(3.5, 1e-5), -7 + Poisson(3)),
        BetaBinomial(10**6, 0.5, 3),
    ],
    ids=str,
)
def test_many_points_give_what_each_gives_alone(ours):
    x = ours.ppf(Q)
    for method, points in [("ppf", Q), ("isf", Q), ("pdf", x), ("cdf", x), ("sf", x)]:
        function = getattr(ours, method)
        alone = [function(point) for point in points[:FEW].tolist()]
        assert function(points)[:FEW] == close(alone, 1e-12), method
        assert function(points[:300])[:FEW] == close(alone, 1e-12), method


@pytest.mark.parametrize(
    "ours",
    [
        Mixture([Beta(2, 8), Beta(80, 20)]),
        Mixture([Beta(1, 1), 5 + Beta(1, 1)]),
        Mixture([Normal(0, 1), Normal(1, 1e-6)], [1, 1e-5]),
        Beta(27, 15) - Beta(17, 25),
        Gamma(0.5, 1) / Gamma(3, 1),
    ],
    ids=str,
)
def test_many_searched_quantiles_leave_the_tails_that_were_asked_for(ours):
    q = Q[6:406] / 2
    assert ours.cdf(ours.ppf(q)) == close(q, 1e-9)
    assert ours.sf(ours.isf(q)) == close(q, 1e-9)


def test_interpolation_asks_for_few_values_but_does_not_smooth_over_a_step():
    asked = []

    def stepped(x):
        asked.append(len(x))
        return np.exp(x) + 1e-11 * (x > 0.50001)

    x = np.linspace(0, 1, 20_000)
    found = _arrays.interpolated(stepped, x, np.positive, np.positive)
    assert sum(asked) < 1500
    assert found == close(stepped(x), 1e-14)


@pytest.mark.parametrize("df", [0.3, 1, 2, 4, 4.5, 199, 201, 1e5, 1.9e8, 2.1e8, 1e13])
def test_a_students_tail_and_its_inverse_where_the_method_changes(df):
    t = np.array([1e-3, 0.7, 1.6, 1.999, 2.001, 5.99, 6.01, 14.1, 14.2, 30])
    with mp.workdps(260):
        half, shares = mp.mpf(df) / 2, [mp.mpf(x) ** 2 / (df + mp.mpf(x) ** 2) for x in t]
        exact = [float((1 - mp.betainc(0.5, half, 0, x, regularized=True)) / 2) for x in shares]
    assert StudentT(df).sf(t) == close(exact, 5e-13)
    assert StudentT(df).isf(exact) == close(t, 5e-13)


@pytest.mark.parametrize("k", [0, 0.5, 15.5, 16, 4095, 4096, 1e4, 1e4 + 1, 3e4 + 1, 1e9, 1e15])
@pytest.mark.parametrize("gap", [-0.9, -0.181, -0.02, -6e-4, 0, 1e-7, 7e-4, 0.021, 0.223, 50])
def test_log_probabilities_where_the_method_changes(k, gap):
    mean = max(k, 1) * (1 + gap)
    with mp.workdps(50):
        exact = float(k * mp.log(mean) - mean - mp.loggamma(mp.mpf(k) + 1))
    for count in (k, np.array([k]), np.array([k, 2.5, 1e6])):
        with np.errstate(all="ignore"):
            assert np.ravel(_logs.log_poisson(count, mean))[0] == close(exact, 2e-14)


@pytest.mark.parametrize(
    "ours",
    [
        *(Binomial(50, 0.3), Binomial(10**7, 0.999), Poisson(0.01), Poisson(1.3e8)),
        *(NegativeBinomial(0.01, 1e-9), NegativeBinomial(78, 6 / 7), BetaBinomial(27, 3, 1e5)),
        Mixture([Poisson(3), Poisson(5000)]),
    ],
    ids=str,
)
@pytest.mark.parametrize("points", [1, 300, 5000])
def test_a_counts_quantile_is_the_lowest_count_that_reaches_it(ours, points):
    q = np.append(Q[6 : 5 + points] / 2, 1e-200)
    low, high = ours.ppf(q), ours.isf(q)
    assert ((ours.cdf(low - 1) < q) & (q <= ours.cdf(low))).all()
    assert ((ours.sf(high) <= q) & (q < ours.sf(high - 1))).all()


@pytest.mark.parametrize("ours", [Poisson(12), Binomial(50, 0.3), BetaBinomial(40, 3, 50)], ids=str)
def test_the_quantile_of_a_counts_own_cdf_is_that_count(ours):
    counts = np.arange(ours.isf(1e-12))
    assert ours.ppf(ours.cdf(counts)).tolist() == counts.tolist()


@pytest.mark.parametrize("trials", [50_000, 50_001, 400_000])
@pytest.mark.parametrize(("a", "b"), [(30, 70), (3e6, 7e6), (0.01, 0.3), (1e9, 1e-3), (1, 1)])
def test_the_tails_of_many_trials_are_the_sums_of_their_probabilities(trials, a, b):
    ours, counts = BetaBinomial(trials, a, b), np.arange(trials + 1)
    masses = ours.pmf(counts)
    chosen = np.concatenate([counts[:200], counts[-201:-1], counts[:-1:97]])
    below, above = masses.cumsum()[chosen], masses[::-1].cumsum()[::-1][chosen + 1]
    np.testing.assert_allclose(ours.cdf(chosen), below, rtol=2e-11, atol=1e-300)
    np.testing.assert_allclose(ours.sf(chosen), above, rtol=2e-11, atol=1e-300)


@pytest.mark.parametrize("alphas", [[2, 3.5, 50, 0.01], [3e6, 7e6 + 0.5, 1]], ids=str)
def test_the_densities_of_many_categorical_points(alphas):
    shares = Dirichlet(alphas)
    counts = DirichletMultinomial(40, shares)
    drawn = np.array(counts.rvs((2, 4000), random_state=0), dtype=float)
    drawn[:2, 0, :3] += [[1, 0.5, -50], [0, -0.5, 50]]
    found = counts.logpdf(drawn)
    assert found[0, :3].tolist() == [-np.inf] * 3
    point = (drawn + np.reshape(alphas, (-1, 1, 1))) / (40 + sum(alphas))
    with mp.workdps(40):
        k, x, a = drawn[:, -1, -1], point[:, -1, -1], [mp.mpf(alpha) for alpha in alphas]
        mass = mp.factorial(40) / mp.rf(sum(a), 40) * mp.fprod(map(mp.rf, a, k))
        mass /= mp.fprod(map(mp.factorial, k))
        height = mp.fsum(
            (each - 1) * mp.log(at) - mp.loggamma(each) for each, at in zip(a, x, strict=True)
        )
        height += mp.loggamma(sum(a)) + sum(a) * (1 - mp.fsum(x))
    assert found[-1, -1] == pytest.approx(float(mp.log(mass)), abs=1e-12)
    assert shares.logpdf(point)[-1, -1] == pytest.approx(float(height), abs=1e-12)


@pytest.mark.parametrize("points", [1, 300])
def test_a_mixture_narrower_than_a_float_has_its_quantiles_at_its_centre(points):
    narrow = Mixture([Normal(1e20, 1e-10)] * 2, weights=[0.5, 0.5])
    assert narrow.ppf(np.linspace(0.1, 0.9, points)) == pytest.approx(1e20, rel=1e-15)


def test_many_quantiles_that_end_on_a_gap_take_its_lower_side():
    for weight in np.arange(1, 50) / 100:
        ours = Mixture([Beta(1, 1), Beta(1, 1) + 10], [weight, 1 - weight])
        q = np.linspace(ours.cdf(1), 0.5, 1500)
        assert ours.ppf(q)[0] == close(1, 1e-9), weight
        q = np.linspace(0.001, ours.cdf(1), 1500)
        assert ours.ppf(q)[-1] == close(1, 1e-9), weight


def test_a_symmetric_counts_median_is_the_lower_of_its_middle_two():
    for trials in (*range(1, 50_000, 2002), 20_001):
        assert BetaBinomial(trials, 1, 1).median() == trials // 2
    assert Binomial(10**7 + 1, 0.5).median() == 5_000_000
    assert NegativeBinomial(1_000_001, 0.5).median() == 1_000_000


@pytest.mark.parametrize(
    "ours",
    [
        *(BetaBinomial(20, 8, 2), BetaBinomial(1000, 1, 1), BetaBinomial(9, 75, 75)),
        *(NegativeBinomial(0.5, 0.1), Poisson(1000), Binomial(10**7, 0.5)),
    ],
    ids=str,
)
def test_a_counts_own_tail_leads_back_to_it(ours):
    counts = np.unique(np.linspace(*ours.interval(1 - 1e-8), 300).round())
    assert ours.ppf(ours.cdf(counts)).tolist() == counts.tolist()
    assert ours.isf(ours.sf(counts)).tolist() == counts.tolist()


def test_vast_parameters_give_their_limits():
    assert BetaBinomial(10, 1e25, 3e25).pmf(2) == close(Binomial(10, 0.25).pmf(2), 1e-12)
    assert Beta(3, 1e160).sf(1e-160) == close(Gamma(3, 1).sf(1), 1e-10)
    assert StudentT(1e308).ppf(0.4) == close(Normal(0, 1).ppf(0.4), 1e-12)


@pytest.mark.parametrize("size", [3, 499, 501, 1e7])
def test_dirichlet_densities_keep_their_digits_by_either_formula(size):
    alphas = size * np.array([0.125, 0.125, 0.25, 0.5])
    shares = np.round(RANDOM.dirichlet(alphas + 9, 5) * 2**30) / 2**30
    shares[:, -1] = 1 - shares[:, :-1].sum(axis=1)
    with mp.workdps(40):
        norm = mp.loggamma(size) - sum(map(mp.loggamma, alphas))
        logs = ([(a - 1) * mp.log(x) for a, x in zip(alphas, it, strict=True)] for it in shares)
        expected = [float(norm + sum(it)) for it in logs]
    assert Dirichlet(alphas).logpdf(shares.T) == pytest.approx(expected, abs=1e-12 + size * 1e-18)
