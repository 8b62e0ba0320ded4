"""Log probabilities that keep their digits at any sample size.

The textbook forms subtract terms near n log n to get an answer near 1. These use the saddle-point
form (Catherine Loader, 2000), whose terms are all as small as the answer. Counts may be any real
numbers from 0 up, which lets the Gamma and Beta densities share them. Callers silence NumPy's
warnings, since both sides of a ``where`` are computed.
"""

import math
from functools import cache

import numpy as np

from lecture5._arrays import extremes, polynomial
from lecture5._types import Array, Values

LOG_TWO_PI = math.log(2 * math.pi)
_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188)
_STIRLING_FROM = 16
_TABULATED = 4096
_ODD_FRACTIONS = tuple(2 / odd for odd in range(3, 19, 2))
# A deviance without its series is off by a rounding error of k - mean: for counts up to this,
# by 1e-13 at 6 sds.
_SERIES_FROM = 1e4


def times_log(factor: Values, value: Values) -> Values:
    """``factor * log(value)``, where 0 log 0 is 0."""
    return np.where(factor == 0, 0.0, factor * np.log(value))


def factorial_excess(n: Values) -> Values:
    """``log n! - (n log n - n)``."""
    if not isinstance(n, np.ndarray) or not n.ndim:
        n = float(n)
        return _small_excess(n) if 0 <= n < _STIRLING_FROM else _stirling_excess(n, n)
    least, most = extremes(n)
    if least >= 0 and most < _TABULATED and not np.count_nonzero((whole := n.astype(np.intp)) != n):
        return _tabulated_excess().take(whole)
    n = n.astype(float, copy=False)
    result = _stirling_excess(n, least)
    if not least >= _STIRLING_FROM:
        small = (n >= 0) & (n < _STIRLING_FROM)
        few = n[small]
        log_factorials = np.fromiter(map(math.lgamma, (few + 1).tolist()), float, len(few))
        result[small] = log_factorials - times_log(few, few) + few
    return result


def _small_excess(n: float) -> float:
    return math.lgamma(n + 1) - n * math.log(n) + n if n else 0.0


def _stirling_excess(n: Values, least: float) -> Values:
    # From 30,000 up, the second term is below 2e-16.
    series = _STIRLING[0] if least > 3e4 else polynomial(_STIRLING, 1 / (n * n))
    return (LOG_TWO_PI + np.log(n)) / 2 + series / n


@cache
def _tabulated_excess() -> Array:
    large = _stirling_excess(np.arange(_STIRLING_FROM, _TABULATED, dtype=float), _STIRLING_FROM)
    return np.concatenate([[_small_excess(n) for n in range(_STIRLING_FROM)], large])


def deviance(k: Values, mean: Values) -> Values:
    """``k log(k / mean) + mean - k``."""
    largest = extremes(k)[1]
    if largest <= _SERIES_FROM:
        return _deviance_by_log(k, mean)
    gap = k - mean
    v = gap / (k + mean) if largest < 1e290 else gap / (k / 2 + mean / 2) / 2
    w = v * v
    widest = extremes(w)[1]
    terms = 2 if widest < 1e-7 else 4 if widest < 1e-4 else 8
    near = v * (gap + w * k * polynomial(_ODD_FRACTIONS[:terms], w))
    return near if widest < 0.01 else np.where(w < 0.01, near, _deviance_by_log(k, mean))


def _deviance_by_log(k: Values, mean: Values) -> Values:
    # The ratio's rounding error cancels between its two terms. A k of 0 then gives the mean.
    positive = k + 1e-200
    ratio = np.divide(mean, positive)
    result = positive * (ratio - 1 - np.log(ratio))
    if extremes(result)[1] < math.inf:
        return result
    far = np.where((k == 0) | (mean == np.inf), mean, k * (np.log(k) - np.log(mean)) + mean - k)
    return np.where(result < math.inf, result, far)


def log_poisson(k: Values, mean: Values) -> Values:
    """``log(mean**k * exp(-mean) / k!)``."""
    return -factorial_excess(k) - deviance(k, mean)


def log_binomial(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    """The log Binomial probability; ``q`` is 1 - p, which the caller may know more exactly."""
    n = successes + failures
    return log_poisson(successes, n * p) + log_poisson(failures, n * q) + factorial_excess(n)


def log_normal(x: Values, mean: Values, sd: Values) -> Values:
    return np.square((x - mean) / sd) * -0.5 - (np.log(sd) + LOG_TWO_PI / 2)


def log_gamma(x: Values, shape: Values, rate: Values) -> Values:
    """The log density of Gamma(shape, rate), for x from 0 up."""
    scaled = rate * x
    log_scale = np.log(shape) - factorial_excess(shape)
    least, most = extremes(scaled)
    if (
        isinstance(shape, float)
        and 1e-3 <= shape <= _SERIES_FROM
        and 1e-290 < least <= most < 1e290
    ):
        # The deviance's logarithm serves for that of x too.
        ratio = scaled / shape
        log_ratio = np.log(ratio)
        return (
            log_scale
            + (np.log(rate) - math.log(shape))
            - shape * (ratio - 1 - log_ratio)
            - log_ratio
        )
    result = log_scale - deviance(shape, scaled) - np.log(x)
    if least >= 1e-300:
        return result
    tiny = times_log(shape - 1, x) + shape * (np.log(rate) - np.log(shape) + 1) + log_scale
    return np.where(scaled < 1e-300, tiny, result)


def log_residuals(squares: float, n: int, sd: Values) -> Values:
    """The log density of n Normal values given their mean, from their squared deviations."""
    return -squares / sd / sd / 2 - (n - 1) * (np.log(sd) + LOG_TWO_PI / 2) - math.log(n) / 2
