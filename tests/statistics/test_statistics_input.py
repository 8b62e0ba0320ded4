"""Data as people hold it gives one answer, and bad input an error that names it."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from lecture5 import (
    Beta,
    BetaBinomial,
    Binomial,
    Gamma,
    Mixture,
    Normal,
    NormalInverseGamma,
    Poisson,
    StudentT,
    _data,
    beta_binomial,
    gamma_exponential,
    gamma_poisson,
    normal_inverse_gamma,
    normal_normal,
)

COUNTS = [120, 113, 113, 8]
BETA, GAMMA, NORMAL = Beta(1, 1), Gamma(24, 2), Normal(165, 5)
JOINT = NormalInverseGamma(0, 1, 1, 1)


@pytest.mark.parametrize(
    "hold",
    [
        tuple,
        iter,
        pd.Series,
        pd.DataFrame,
        np.ma.array,
        lambda values: (float(value) for value in values),
        lambda values: [Decimal(value) for value in values],
        lambda values: [Fraction(value) for value in values],
        lambda values: [[value] for value in values],
        lambda values: dict(enumerate(values)).values(),
        lambda values: np.repeat(values, 2)[::2],
        *(lambda v, t=t: np.array(v, dtype=t) for t in ("i1", "u1", ">i4", "u8", "f2", "O")),
        *(lambda v, t=t: pd.Series(v, list("abcd"), t) for t in ("Int8", "Float64", "category")),
    ],
)
def test_any_container_gives_the_same_update(hold):
    counts = gamma_poisson(GAMMA, hold(COUNTS))
    assert counts == gamma_poisson(GAMMA, COUNTS)
    assert counts.posterior == Gamma(378, 6)
    assert counts.log_evidence() == gamma_poisson(GAMMA, COUNTS).log_evidence()
    assert (counts.likelihood.observations**5).max() == 120**5
    assert normal_inverse_gamma(JOINT, hold(COUNTS)) == normal_inverse_gamma(JOINT, COUNTS)


@pytest.mark.parametrize("count", [255, 256, 65_535, 2**31 - 1, 2**32, 2**40])
def test_large_counts_add_up_exactly(count):
    counts = np.full(5000, count, dtype=np.min_scalar_type(count))
    assert gamma_poisson(GAMMA, counts).likelihood.total == 5000 * count


def test_a_summary_in_small_integer_types():
    update = beta_binomial(Beta(200, 200), successes=np.uint8(200), trials=np.uint8(255))
    assert update.posterior == Beta(400, 255)


@pytest.mark.parametrize(
    "outcomes",
    [[True, False, True], [1.0, False, np.True_], pd.Series([1, 0, 1], dtype="boolean")],
)
def test_outcomes_may_be_booleans(outcomes):
    assert beta_binomial(BETA, outcomes).posterior == Beta(3, 2)


def test_one_number_is_one_observation():
    assert normal_normal(NORMAL, 168, sigma=5).posterior.mean() == 166.5
    assert gamma_poisson(GAMMA, 54, exposure=4).posterior == Gamma(78, 6)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([3, -1], r"counts\[1\] is -1$"),
        (np.array([3, -1], dtype=np.int8), r"counts\[1\] is -1$"),
        ([3, 2.5], r"counts\[1\] is 2.5"),
        ([3, math.nan], r"missing, but counts\[1\] is nan"),
        ([3, math.inf], r"counts\[1\] is inf"),
        ([3, None], r"missing, but counts\[1\] is None"),
        ([3, pd.NA], r"missing, but counts\[1\] is <NA>"),
        (pd.Series([3, None], dtype="Int64"), r"missing, but counts\[1\]"),
        (np.ma.array([3, 4], mask=[0, 1]), r"counts\[1\] is masked"),
        ([3, np.ma.masked], r"counts\[1\] is masked"),
        ([3, "4"], r"counts\[1\] must be a number, got '4'"),
        ([3, True], r"counts\[1\] must be a number, got True"),
        (np.array([True]), r"counts\[0\] must be a number, got True"),
        ([3, 4j], r"counts\[1\] must be a number"),
        ([[1, 2], [3]], r"counts\[0\] must be a number"),
        (np.array([3], dtype="m8[ns]"), r"counts\[0\] must be a number"),
        ([[1, 2], [3, 4]], r"table of shape \(2, 2\)"),
        ("20, 13", "got the str '20, 13'"),
        ({20, 13}, "got the set"),
        ({0: 109, 1: 65}, "got the dict"),
        ([2**62] * 4, r"below 2\*\*53"),
        (np.full(4096, 2**52), r"the sum of counts must be below 2\*\*53"),
    ],
)
def test_bad_counts(counts, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gamma_poisson(GAMMA, counts)


def test_an_endless_iterator_is_refused(monkeypatch):
    monkeypatch.setattr(_data, "MAX_ITERATED", 1000)
    with pytest.raises(ValueError, match="more than 1,000 values"):
        gamma_poisson(GAMMA, itertools.count())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: beta_binomial(BETA, successes=51, trials=50), "successes .* trials=50, got 51"),
        (lambda: beta_binomial(BETA, successes=0.6, trials=50), "successes .* whole .* got 0.6"),
        (lambda: beta_binomial(BETA, successes=True, trials=5), "successes must be a number"),
        (lambda: beta_binomial(BETA, successes=3), "successes=3, which needs trials"),
        (lambda: beta_binomial(BETA, [1, 2]), r"data\[1\] is 2"),
        (lambda: beta_binomial(BETA, [1], successes=1, trials=1), "not both"),
        (lambda: beta_binomial(GAMMA, [1]), r"prior must be a Beta.*got Gamma\(24, 2\)"),
        (lambda: gamma_poisson(GAMMA, [1], total=1), "not both"),
        (lambda: gamma_poisson(GAMMA, total=54), "needs exposure"),
        (lambda: gamma_poisson(GAMMA, total=54, exposure=0), "exposure must be positive"),
        (lambda: gamma_poisson(GAMMA, [1, 2], exposure=4), "one value for each of the 2 counts"),
        (lambda: gamma_poisson(GAMMA, [1, 2], exposure=[1, 0]), r"exposure\[1\] is 0"),
        (lambda: gamma_poisson(GAMMA).predictive(exposure=-1), "exposure .* got -1"),
        (lambda: gamma_poisson(GAMMA).summary(95), r"level .*0.95 for 95%\), got 95"),
        (lambda: gamma_exponential(GAMMA, [1, -2]), r"times\[1\] is -2"),
        (lambda: gamma_exponential(GAMMA, total=3, n=0), "n must be 1 or more"),
        (lambda: normal_normal(NORMAL, [1], sigma=0), "sigma must be positive .* got 0"),
        (lambda: normal_normal(NORMAL, [1, math.nan], sigma=1), r"data\[1\] is nan"),
        (lambda: normal_normal(NORMAL, mean=168, sigma=5), "needs n"),
        (lambda: normal_normal(NORMAL, [168], n=1, sigma=5), "not both"),
        (lambda: normal_inverse_gamma(JOINT, mean=1, n=5), "needs sd"),
        (lambda: normal_inverse_gamma(JOINT, [1e200, -1e200]), "sum of squares of data"),
        (lambda: Gamma(0, 1), "shape must be positive and finite, got 0"),
        (lambda: Gamma(1, np.float64("inf")), "rate must be positive and finite, got inf"),
        (lambda: Gamma(10**400, 1), "shape is too large"),
        (lambda: Beta("2", 1), "alpha must be a number, got '2'"),
        (lambda: Normal(math.nan, 1), "mean must be finite, got nan"),
        (lambda: Normal(0, -1), "sd .* got -1"),
        (lambda: StudentT(0), "df .* got 0"),
        (lambda: Binomial(5, 1.2), "probability .* got 1.2"),
        (lambda: BetaBinomial(10**8, 1, 1).cdf(5), "trials must be at most 10,000,000"),
        (lambda: 0.5 + Poisson(1), "by must be a whole number"),
        (lambda: GAMMA + GAMMA, "by must be a number"),
        (lambda: Mixture([GAMMA, Poisson(1)]), "all continuous or all discrete"),
        (lambda: Mixture([GAMMA, BETA], [1]), "weights must be 2 numbers"),
        (lambda: Mixture([GAMMA, BETA], [2, -1]), r"weights\[1\] is -1"),
        (lambda: GAMMA.pdf([1, math.nan]), "x must not be NaN"),
        (lambda: GAMMA.pdf(np.ma.array([1, 2], mask=[0, 1])), "x must not be NaN or missing"),
        (lambda: GAMMA.cdf("12"), "x must be a number"),
        (lambda: GAMMA.ppf(97.5), "q must be from 0 to 1, got 97.5"),
        (lambda: GAMMA.interval(1), "confidence .* got 1"),
        (lambda: GAMMA.pmf(1), "it has a pdf"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
