"""The functions of ``_special`` where there is no SciPy, from NumPy and the standard library.

A Beta's tail is one Gauss-Legendre integral over the log odds, where its density is smooth and
log-concave. That takes the same time at any sample size, and no loop in Python. A Gamma is a Beta
whose second shape is vast.

A point x is carried as ``u = (a + b) x`` and ``v = (a + b) (1 - x)``, so that either may be tiny.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from statistics import NormalDist

import numpy as np
from numpy.polynomial.legendre import leggauss

from lecture5 import _logs
from lecture5._arrays import in_blocks, polynomial
from lecture5._types import Array, Values

# An integral ends where the log density has fallen by this much.
_FALL = 42
# The orders of a power series whose terms at least halve.
_ORDERS = np.arange(1.0, 57)
_POINTS_AT_ONCE = 500
_SMALLEST = 1e-308
_MOST_NEWTON_STEPS = 100


def _elementwise(function: Callable[[float], float]) -> Callable[[Values], Values]:
    vectorised = np.vectorize(function, otypes=[np.float64])
    return lambda x: vectorised(x)[()]


def _normal_quantile(q: float) -> float:
    return NormalDist().inv_cdf(q) if 0 < q < 1 else (q - 0.5) * math.inf


ndtr = _elementwise(lambda z: math.erfc(-z / math.sqrt(2)) / 2)
ndtri = _elementwise(_normal_quantile)


@cache
def _rule() -> tuple[Array, Array]:
    """Nodes and weights from 0 to 1, crowded towards 0, where the density is highest."""
    nodes, weights = leggauss(56)
    nodes = (nodes + 1) / 2
    return nodes * (1 + 3 * nodes) / 4, weights * (1 + 6 * nodes) / 8


def _log_height(a: Array, b: Array, u: Array) -> Values:
    """The log density of the log odds, for x up to a half."""
    gap = (a - u) / b
    excess = _logs.factorial_excess(np.array([a, b, a + b]))
    scale = np.log(a * (b / (a + b))) + excess[2] - excess[1] - excess[0]
    return scale - _logs.deviance(a, u) - b * (gap - np.log1p(gap))


def _width(a: Array, b: Array, u: Array) -> Values:
    """The area of the tail that leads away from the peak, over the height at its start."""
    size = a + b
    x, slope = u / size, abs(u - a)
    reach = 2 * _FALL / (slope + np.hypot(slope, np.sqrt(2 * _FALL * u * (1 - x))))
    reach = np.where(u > a, reach, -reach)
    for _ in range(3):  # Newton's method, on logs of both the fall and the reach.
        growth = np.expm1(reach)
        fall = size * np.log1p(x * growth) - a * reach
        steepness = u * (1 + growth) / (1 + x * growth) - a
        reach = reach * (_FALL / fall) ** (fall / (reach * steepness))
    nodes, weights = _rule()
    steps = nodes[:, None] * reach
    falls = size * np.log1p(x * np.expm1(steps)) - a * steps
    if (short := abs(reach) < 1e-3).any():
        # Those two terms would cancel. Their Taylor series has a Binomial's cumulants.
        both, lean, s = x * (1 - x), 1 - 2 * x, steps[:, short]
        higher: list[Values] = [1 / 2, lean / 6, (1 - 6 * both) / 24, lean * (1 - 12 * both) / 120]
        cumulants = np.array([u - a, *(u * (1 - x) * each for each in higher)])
        falls[:, short] = s * polynomial(list(cumulants[:, short]), s)
    return abs(reach) * (weights @ np.exp(-falls))


def _series(a: Array, b: Array, u: Array) -> Values:
    """S, where the integral of ``t**(a - 1) (1 - t)**(b - 1)`` up to x is ``x**a (1 / a + S)``."""
    orders = _ORDERS[:, None]
    return (np.cumprod((orders - b) / (a + b) * u / orders, axis=0) / (a + orders)).sum(axis=0)


def _tails_near_a_pole(a: Array, b: Array, log_u: Array, knee: Array) -> tuple[Array, Array]:
    """Both log tails for a below 1, left of the ``knee`` at which the series stops being quick.

    The upper one is the tail beyond the knee plus the stretch up to it: 1 less the lower one would
    have no digits left when a is tiny.
    """
    height = _log_height(a, b, knee)
    log_scale = height - b * np.log1p(-knee / (a + b))
    log_power = a * (log_u - np.log(knee))
    series = _series(a, b, np.exp(log_u))
    stretch = _series(a, b, knee) - np.exp(log_power) * series - np.expm1(log_power) / a
    # For b below 1 the knee is at a half, and the other end's series gives what lies beyond.
    beyond = np.where(
        b < 1,
        2 ** (a - b) * (1 / b + _series(b, a, knee)),
        np.exp(height - log_scale) * _width(a, b, knee),
    )
    lower = log_scale + log_power + np.log(1 / a + series)
    upper = log_scale + np.log(stretch + beyond)
    rest = np.log1p(-np.exp(np.minimum(lower, upper)))
    return np.where(lower < upper, lower, rest), np.where(lower < upper, rest, upper)


def _log_tails(a: Array, b: Array, u: Array, v: Array, log_u: Array) -> Array:
    """The logs of the lower tail, of the upper tail, and of the density of the log odds.

    Beside a pole, a u that has underflowed still has a tail, which ``log_u`` gives.
    """
    mirrored = u > v
    log_u = np.where(mirrored, np.log(v), log_u)
    a, b, u = np.where(mirrored, b, a), np.where(mirrored, a, b), np.minimum(u, v)
    height = _log_height(a, b, u)
    outer = np.where(height > -np.inf, height + np.log(_width(a, b, u)), -np.inf)
    inner = np.log1p(-np.exp(outer))
    tails = np.where(u > a, [inner, outer], [outer, inner])
    knee = (a + b) / np.maximum(b, 2)
    if (near := (a < 1) & (u <= knee)).any():
        tails[:, near] = _tails_near_a_pole(a[near], b[near], log_u[near], knee[near])
    return np.array([*np.where(mirrored, tails[::-1], tails), height])


def _quantile(a: Array, b: Array, q: Array, upper: bool) -> tuple[Array, Array]:
    """The u and v that leave a tail of q. The log tail is concave, so Newton's method is sure."""
    size, is_upper = a + b, (q > 0.5) != upper
    q = np.minimum(q, 1 - q)
    target, sign = np.log(np.maximum(q, 5e-324)), np.where(is_upper, -1, 1)
    # Bernstein's inequality keeps the steps out of the region where they would crawl back.
    most_u, most_v = (shape + np.sqrt(-2 * shape * target) - 2 * target for shape in (a, b))
    least_u, least_v = (np.maximum(size * (1 - 1e-15) - it, _SMALLEST) for it in (most_v, most_u))
    sd = np.sqrt(1 / a + 1 / b)
    u, v, step = a, b, sign * ndtri(q) * np.minimum(sd, 1)
    settled = np.zeros(len(q), dtype=bool)
    for _ in range(_MOST_NEWTON_STEPS):
        shrink = np.exp(-np.minimum(abs(step), 300))
        u, v = np.where(step < 0, u * shrink, u), np.where(step < 0, v, v * shrink)
        total = (u + v) / size
        u, v = np.clip(u / total, least_u, most_u), np.clip(v / total, least_v, most_v)
        if settled.all():
            break
        lower, higher, height = _log_tails(a, b, u, v, np.log(u))
        tail = np.where(is_upper, higher, lower)
        step = np.where(settled, 0, sign * (target - tail) * np.exp(tail - height))
        # What is left after a step is about its square.
        settled |= ~(abs(step) > 1e-9 * np.minimum(sd, 1) + 1e-15)
        settled |= np.where(step < 0, u, v) <= _SMALLEST
    u, v = (np.where(it <= _SMALLEST, 0, it) for it in (u, v))
    return np.where((q == 0) & ~is_upper, 0, u), np.where((q == 0) & is_upper, 0, v)


def _vast(a: Array) -> Values:
    """A second shape so large that a Beta's u is Gamma(a), to within a rounding error."""
    return np.maximum(a, 1) * 2.0**80


def _beta_tail(upper: bool, a: Array, b: Array, x: Array) -> Values:
    size = a + b
    return np.exp(_log_tails(a, b, size * x, size * (1 - x), np.log(size) + np.log(x))[int(upper)])


def _gamma_tail(upper: bool, a: Array, x: Array) -> Values:
    b = _vast(a)
    return np.exp(_log_tails(a, b, np.minimum(x, b / 4), b, np.log(x))[int(upper)])


def _beta_quantile(upper: bool, a: Array, b: Array, q: Array) -> Values:
    u, v = _quantile(a, b, q, upper)
    return u / (u + v)


def _gamma_quantile(upper: bool, a: Array, q: Array) -> Values:
    u, v = _quantile(a, _vast(a), q, upper)
    return np.where(v == 0, np.inf, u)


def _broadcasting(function: Callable[..., Values], *, upper: bool) -> Callable[..., Values]:
    def on_anything(*arguments: Values) -> Values:
        arrays = np.broadcast_arrays(*(np.asarray(each, dtype=float) for each in arguments))
        if not arrays[0].size:
            return np.empty(arrays[0].shape)
        with np.errstate(all="ignore"):
            flat = in_blocks(partial(function, upper), *map(np.ravel, arrays), size=_POINTS_AT_ONCE)
        return flat.reshape(arrays[0].shape)[()]

    return on_anything


betainc = _broadcasting(_beta_tail, upper=False)
betaincc = _broadcasting(_beta_tail, upper=True)
betaincinv = _broadcasting(_beta_quantile, upper=False)
betainccinv = _broadcasting(_beta_quantile, upper=True)
gammainc = _broadcasting(_gamma_tail, upper=False)
gammaincc = _broadcasting(_gamma_tail, upper=True)
gammaincinv = _broadcasting(_gamma_quantile, upper=False)
gammainccinv = _broadcasting(_gamma_quantile, upper=True)
