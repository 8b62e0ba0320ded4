"""Functions that people hand to `numerical_update`: copied, logged, and found whole."""

import math
import pickle
import threading

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lecture5 import (
    Beta,
    BinomialLikelihood,
    Density,
    Gamma,
    Normal,
    NormalLikelihood,
    gamma_poisson,
    numerical_update,
)

SUCCESSES = [3]
LINE = (-math.inf, math.inf)


def from_a_global(p):
    return SUCCESSES[0] * np.log(p) + (10 - SUCCESSES[0]) * np.log1p(-p)


def test_updates_made_in_a_loop_keep_their_own_data():
    updates = [
        numerical_update(Beta(1, 1), lambda p: y * np.log(p) + (10 - y) * np.log1p(-p))  # noqa: B023
        for y in (1, 5, 9)
    ]
    assert [each.posterior.mode() for each in updates] == pytest.approx([0.1, 0.5, 0.9], abs=1e-6)
    assert updates[0].likelihood.scaled().mean() == pytest.approx(2 / 12)


def test_a_later_change_to_a_global_or_an_array_changes_nothing(monkeypatch):
    weights = np.array([1.0, 2.0])
    update = numerical_update(lambda p: weights[0] + weights[1] * p, from_a_global, support=(0, 1))
    before = update.prior.pdf(0.3), update.posterior.pdf(0.3), update.posterior.mode()
    weights[:] = 9, 0
    monkeypatch.setitem(globals(), "SUCCESSES", [8])
    assert (update.prior.pdf(0.3), update.posterior.pdf(0.3), update.posterior.mode()) == before


@pytest.mark.parametrize("likelihood", [from_a_global, BinomialLikelihood(successes=3, trials=10)])
def test_an_update_pickles(likelihood):
    update = numerical_update(lambda p: 2 - p, likelihood, support=(0, 1))
    copy = pickle.loads(pickle.dumps(update))
    assert copy.posterior.pdf(0.3) == update.posterior.pdf(0.3)
    assert (copy.prior, copy.log_evidence()) == (update.prior, update.log_evidence())


def test_a_function_that_cannot_be_copied_is_refused():
    lock = threading.Lock()
    with pytest.raises(TypeError, match="variables can be copied"):
        Density(lambda p: lock and 1, (0, 1))


@pytest.mark.parametrize(
    ("prior", "unlogged"),
    [
        (Beta(2, 2), lambda p: p**600 * (1 - p) ** 900),
        (Normal(165, 5), lambda m: stats.norm.pdf(168, m, 20)),
        (Normal(165, 5), lambda m: np.prod(stats.norm.pdf(np.linspace(160, 180, 300), m, 5))),
        (Normal(165, 5), lambda m: math.exp(-1000 - (m - 168) ** 2)),
        (Density(lambda m: 1, (160, 170)), lambda m: stats.norm.pdf(168, m, 20)),
    ],
)
def test_a_forgotten_log_is_refused(prior, unlogged):
    with pytest.raises(ValueError, match="LOG likelihood"):
        numerical_update(prior, unlogged)


@pytest.mark.parametrize("no_data", [lambda p: 0, lambda p: 0 * np.log(p), lambda p: 0 * p - 1])
def test_no_data_gives_back_the_prior(no_data):
    assert numerical_update(Beta(2, 6), no_data).posterior.mean() == pytest.approx(0.25)


def test_a_narrow_far_peak_keeps_its_half():
    start, spike = 2000, stats.norm(2025, 0.1)
    places = np.array([0, 2025])
    for function in (
        lambda x: 0.5 * stats.norm.pdf(x) + 0.5 * stats.norm.pdf(x, 2025, 0.1),
        lambda x: stats.norm.pdf(x) + spike.pdf(x),
        lambda x: Normal(0, 1).pdf(x) + Normal(start + 25, 0.1).pdf(x),
        lambda x: stats.norm.pdf(x, places[0]) + stats.norm.pdf(x, places[1], 0.1),
    ):
        prior = Density(function, LINE)
        assert prior.mean() == pytest.approx(1012.5)
    for by in (0, 3):
        update = numerical_update(prior + by, NormalLikelihood(mean=1012.5 + by, n=1, sigma=1e5))
        assert update.posterior.sf(1000) == pytest.approx(0.5)


class Hidden:
    """Its second peak stands at no number that it holds."""

    def _mix(self, name, x):
        parts = stats.norm(0, 1), stats.norm(math.exp(7.6133), 0.01)
        return sum(getattr(part, name)(x) for part in parts) / 2

    def pdf(self, x):
        x = np.asarray(x)  # Ends the trace of x, so that the peak is not located.
        return self._mix("pdf", x)

    def cdf(self, x):
        return self._mix("cdf", x)

    def sf(self, x):
        return self._mix("sf", x)


def test_a_density_whose_area_is_known_and_not_found_is_refused():
    with pytest.raises(ValueError, match=r"area of 1, of which only 0\.5"):
        Density(Hidden().pdf, LINE)


def test_two_columns_are_refused_even_with_one_row():
    with pytest.raises(ValueError, match="got a table"):
        gamma_poisson(Gamma(2, 1), pd.DataFrame({"year": [2020], "count": [3]}))
