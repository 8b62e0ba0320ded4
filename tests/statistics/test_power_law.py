"""Closed forms whose standardised argument is outside the range of a float, against mpmath."""

import math

import mpmath
import pytest
from mpmath import mpf

from lecture5 import (
    Beta,
    Gamma,
    InverseGamma,
    Lomax,
    NegativeBinomial,
    Poisson,
    PrecisionError,
    StudentT,
    compare,
    gamma_poisson,
)

TINY = mpf("1e-350")


def compute_beta_cdf(a, b, x):
    return float(mpmath.betainc(a, b, 0, x, regularized=True))


GAMMA_CDF = float(mpmath.gammainc(0.001, 0, TINY, regularized=True))


@pytest.mark.parametrize(
    ("distribution", "x", "cdf"),
    [
        (Gamma(0.001, 1e-100), 1e-250, GAMMA_CDF),
        (InverseGamma(0.001, 1e-100), 1e250, 1 - GAMMA_CDF),
        (Lomax(0.001, 1e-100), 1e250, 1 - float(TINY**0.001)),
        (StudentT(0.001, 0, 1e-100), -1e250, compute_beta_cdf(0.0005, 0.5, TINY**2 / 1000) / 2),
        (Gamma(3, 1e100) / Gamma(0.001, 1), 1e250, 1 - compute_beta_cdf(0.001, 3, TINY)),
        (Gamma(0.001, 1) / Gamma(3, 1e100), 1e-250, compute_beta_cdf(0.001, 3, TINY)),
    ],
    ids=str,
)
def test_tails_and_quantiles(distribution, x, cdf):
    assert (distribution.cdf(x), distribution.sf(x)) == pytest.approx((cdf, 1 - cdf), rel=1e-10)
    quantiles = distribution.ppf(cdf), distribution.isf(1 - cdf)
    assert quantiles == pytest.approx((x, x), rel=1e-8, abs=0)


def test_quantile_outside_the_range_of_a_float_rounds_to_zero_or_infinity():
    assert Beta(0.001, 3).interval()[0] == Beta(0.001, 3).ppf(0.025) == 0
    assert (Gamma(3, 1) / Gamma(0.001, 1)).isf(0.025) == math.inf


def test_rate_ratio_under_a_vague_prior():
    vague = Gamma(0.001, 0.001)
    comparison = compare(gamma_poisson(vague, [1, 2, 0]), gamma_poisson(vague, [0, 0, 0]))
    assert comparison.ratio.sf(1e150) == pytest.approx(compute_beta_cdf(0.001, 3.001, 1e-150))
    assert "Mdn = 4.80e+301" in comparison.report("en")


def test_negative_binomial_with_a_tiny_probability():
    assert NegativeBinomial(1e-12, 1e-300).ppf(0.5) == 0
    counts, limit = NegativeBinomial(500, 1e-200), Gamma(500, 1e-200)
    assert counts.interval() == pytest.approx(limit.interval(), rel=1e-9)
    assert counts.std() == pytest.approx(limit.std())


def test_counts_above_the_largest_supported_one_are_refused():
    assert Poisson(3).sf(1e305) == Poisson(1e305).sf(math.inf) == 0
    for compute in (Poisson(1e305).median, lambda: Poisson(1e305).cdf(1e302)):
        with pytest.raises(PrecisionError):
            compute()
