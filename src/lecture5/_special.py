"""The special functions, under SciPy's names: from SciPy, or from NumPy in a browser.

A large sample reaches corners in which SciPy 1.17 is wrong. They are put right here.
"""

import math
import sys
from functools import partial
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec
from typing import Any

import numpy as np

from lecture5._arrays import MANY_POINTS, SOME_POINTS, either, extremes, polynomial, quantiles, redo
from lecture5._roots import find_root
from lecture5._types import Values


def _import_scipy_special() -> Any:
    """SciPy touches all of NumPy's names, and its Fortran and testing tools take half the time.

    They are left to load when they are first used.
    """
    for tool in ("f2py", "testing"):
        name = f"numpy.{tool}"
        if name not in sys.modules and (spec := find_spec(name)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[name] = vars(np)[tool] = module_from_spec(spec)
            spec.loader.exec_module(module)
    return import_module("scipy.special")


_STAND_IN = "lecture5._special_numpy"
_in_browser = sys.platform == "emscripten"
_backend = import_module(_STAND_IN) if _in_browser else _import_scipy_special()

ndtr = _backend.ndtr
ndtri = _backend.ndtri

_LARGE_SHAPE = 5e4
_FAR_SDS = 4
_FAR_TAIL = 2e-5


def betainc(a: Values, b: Values, x: Values) -> Values:
    return _lower_tail(*_nudged(a, b), x)


def betaincc(a: Values, b: Values, x: Values) -> Values:
    """From SciPy's ``betainc`` wherever that costs about 1e-13: its own is ten times slower."""
    a, b = _nudged(a, b)
    y = 1 - x
    # The mirror image is off by the rounding of y times the hazard, which this bounds.
    is_blurred = abs(1 - y - x) * (b * x + y) > 1e-13 * x * y
    return either(is_blurred, _subtracted, lambda a, b, x: _lower_tail(b, a, 1 - x), a, b, x)


def _lower_tail(a: Values, b: Values, x: Values) -> Values:
    """For b below 40, SciPy's loses its digits once ``x**a`` underflows: from 1e-249 down."""
    result = _backend.betainc(a, b, x)
    if extremes(result)[0] > 1e-230:
        return result
    with np.errstate(divide="ignore"):
        is_lost = (b < 40) & (abs(a * np.log(x) + 800) < 120)
    return redo(result, is_lost, import_module(_STAND_IN).betainc, a, b, x)


def _subtracted(a: Values, b: Values, x: Values) -> Values:
    result = 1 - _backend.betainc(a, b, x)
    return redo(result, np.logical_not(result >= 0.005), _backend.betaincc, a, b, x)


def _nudged(a: Values, b: Values) -> tuple[Values, Values]:
    """Move large shapes by a rounding error, off SciPy's short cuts for whole or equal ones.

    The first keeps only nine digits at ten million, and the second none at 1e15.
    """
    return (
        a * (1 + (a > 1e5) * 2.0**-52) if extremes(a)[1] > 1e5 else a,
        b * (1 + (b > 1e5) * 2.0**-51) if extremes(b)[1] > 1e5 else b,
    )


def betaincinv(a: float, b: float, q: Values) -> Values:
    return _beta_quantile(_backend.betaincinv, betainc, a, b, q)


def betainccinv(a: float, b: float, q: Values) -> Values:
    return _beta_quantile(_backend.betainccinv, betaincc, a, b, q)


def _beta_quantile(inverse: Any, tail: Any, a: float, b: float, q: Values) -> Values:
    """SciPy's can be NaN for a tiny q, and is far off when one shape is 1000 and the other more."""
    is_safe = (a < 1000 and b < 1000) or a == 0.5 or b == 0.5
    if is_safe and type(q) is float and q > 1e-4:
        return _flush_to_zero(inverse(a, b, q))

    def solve(q: Values) -> Values:
        x = inverse(*_nudged(a, b), q)
        if is_safe:
            return redo(x, q <= 1e-4, partial(_checked, tail, a, b), x, q)
        return _checked(tail, a, b, x, q)

    return _flush_to_zero(quantiles(solve, q, MANY_POINTS if is_safe else SOME_POINTS))


def _flush_to_zero(x: Values) -> Values:
    """SciPy returns the smallest normal float for any quantile that is below it."""
    return x * (x > 2.3e-308)


def _checked(tail: Any, a: float, b: float, x: Values, q: Values) -> Values:
    """Check a quantile against its tail, and solve again where they disagree."""
    right = abs(tail(a, b, x) - q) <= 1e-11 * q
    if right.all():
        return x
    x, q, wrong = np.array(x), np.asarray(q), np.array(~right)

    def excess(point: Values) -> Values:
        return np.log(np.maximum(tail(a, b, point) / q[wrong], 1e-300))

    # A right answer fails that test too if the tail is steep, but then it brackets the root.
    below, above = excess(x[wrong] * (1 - 1e-14)), excess(np.minimum(x[wrong] * (1 + 1e-14), 1))
    wrong[wrong.copy()] = ~(below * above <= 0)
    if wrong.any():
        log_x = find_root(lambda t: excess(np.exp(t)), np.full(wrong.sum(), -750), 0, 1e-17)
        x[wrong] = np.exp(log_x)
    return x


def gammainc(a: Values, x: Values) -> Values:
    result = _backend.gammainc(a, x)
    return redo(result, _is_far(a, x), lambda a, x: _far_lower_tail(a, x)[0], a, x)


def gammaincc(a: Values, x: Values) -> Values:
    result = _backend.gammaincc(a, x)
    return redo(result, _is_far(a, x), lambda a, x: 1 - _far_lower_tail(a, x)[0], a, x)


def gammaincinv(a: float, q: Values) -> Values:
    def polish(x: Values, q: Values) -> Values:
        for _ in range(5):  # Newton's method on the log of the tail.
            tail, density = _far_lower_tail(a, x)
            x = np.where(tail > 0, x - np.log(tail / q) * tail / density, x)
        return x

    def solve(q: Values) -> Values:
        x = _backend.gammaincinv(a, q)
        return redo(x, q < _FAR_TAIL, polish, x, q) if a > _LARGE_SHAPE else x

    return quantiles(solve, q)


def gammainccinv(a: float, q: Values) -> Values:
    def solve(q: Values) -> Values:
        if a >= 1:
            return _backend.gammainccinv(a, q)
        # Below a shape of 1, SciPy's takes five times as long as its lower quantile.
        return either(
            q > 0.1, lambda q: _backend.gammaincinv(a, 1 - q), partial(_backend.gammainccinv, a), q
        )

    return quantiles(solve, q)


def _is_far(a: Values, x: Values) -> Values:
    """Where SciPy cuts its series short: 4.6 sds below a Gamma(1.3e8)'s mean, by 42%."""
    if extremes(a)[1] <= _LARGE_SHAPE:
        return False
    return (a > _LARGE_SHAPE) & (x < a - _FAR_SDS * np.sqrt(a)) & (x > a / 2)


def _far_lower_tail(a: Values, x: Values) -> tuple[Values, Values]:
    """The tail by Temme's uniform expansion (DLMF 8.12), and roughly the density."""
    gap = (x - a) / a
    # A series for gap - log1p(gap). Past its reach, the tail has underflowed anyway.
    eta = gap * np.sqrt(2 * polynomial([1 / k for k in range(2, 26)], -gap))
    first = 1 / gap - 1 / eta
    second = 1 / eta**3 - 1 / gap**3 - 1 / gap**2 - 1 / (12 * gap)
    bump = np.exp(-a * eta**2 / 2) / np.sqrt(2 * math.pi * a)
    return np.maximum(ndtr(eta * np.sqrt(a)) - bump * (first + second / a), 0), bump * a / x
