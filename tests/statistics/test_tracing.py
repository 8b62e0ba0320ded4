"""Spikes at computed locations, which leave no trace at the survey's own points."""

import math
import sys

import numpy as np
import pytest
from scipy import stats

from lecture5 import Beta, BinomialLikelihood, Density, Normal, numerical_update

DIVISOR, WIDTH = 3.7, 1e-7


def compute_bell(z):
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi) / WIDTH


# Each has unit area, at 1 / DIVISOR.
SPIKES = {
    "SciPy": lambda x: stats.norm.pdf(x, 1 / DIVISOR, WIDTH),
    "SciPy with keywords": lambda x: stats.uniform.pdf(x, loc=1 / DIVISOR, scale=WIDTH),
    "frozen SciPy": lambda x: stats.norm(1 / DIVISOR, WIDTH).pdf(x),
    "lecture5": lambda x: Normal(1 / DIVISOR, WIDTH).pdf(x),
    "difference": lambda x: compute_bell((x - 1 / DIVISOR) / WIDTH),
    "scaled": lambda x: compute_bell((1 - DIVISOR * x) / DIVISOR / WIDTH),
    "negated": lambda x: compute_bell((-x + 1 / DIVISOR) / WIDTH),
    "array": lambda x: compute_bell((np.ones(2) / DIVISOR - x) / WIDTH).mean(),
    "comparisons": lambda x: (1 / DIVISOR < x < 1 / DIVISOR + WIDTH) / WIDTH,
    "branch": lambda x: compute_bell((x - 1 / DIVISOR) / WIDTH) if 0.1 < x < 0.3 else 0,
}


@pytest.mark.parametrize("name", SPIKES)
def test_spike_is_integrated(name):
    spike = SPIKES[name]
    density = Density(lambda x: 1 + spike(x), (0, 1))
    assert density.mean() == pytest.approx((0.5 + 1 / DIVISOR) / 2, rel=1e-6)


def test_spike_in_a_prior_or_in_a_likelihood_reaches_the_posterior():
    def compute_prior(x):
        return 0.5 + 0.5 * stats.norm.pdf(x, 1 / DIVISOR, 1e-5)

    likelihood = BinomialLikelihood(successes=33, trials=100)
    spike_weight = Beta(34, 68).pdf(1 / DIVISOR)
    expected = (1 / 3 + spike_weight / DIVISOR) / (1 + spike_weight)
    updates = (
        numerical_update(compute_prior, likelihood, support=(0, 1)),
        numerical_update(Beta(34, 68), lambda x: np.log(compute_prior(x))),
    )
    assert [update.posterior.mean() for update in updates] == pytest.approx([expected] * 2)


def test_tracing_restores_the_previous_trace_function():
    original = sys.gettrace()

    def trace(*_):
        return None

    sys.settrace(trace)
    try:
        Density(lambda x: x, (0, 1))
        assert sys.gettrace() is trace
    finally:
        sys.settrace(original)
