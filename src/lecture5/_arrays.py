"""Ways to apply a formula to many points in less time than it takes on them all at once."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.polynomial import chebyshev

from lecture5._types import Array, Curve, Values

# A formula's intermediate arrays of this length stay in the processor's cache.
BLOCK = 12_000
# From so many points up, interpolating takes less time than SciPy's ordinary cases.
MANY_POINTS = 1500
# The same, for a formula that is several times slower than those.
SOME_POINTS = 64
_NODES = 16
_POINTS_PER_PANEL, _MOST_PANELS = 100, 32
# The relative size of a panel's last two Chebyshev coefficients, which estimates its error.
_TOLERANCE = 1e-14


def extremes(values: Values) -> tuple[float, float]:
    """The least and the greatest value: NaN if any is, and (inf, -inf) if there are none."""
    if not isinstance(values, np.ndarray):
        return values, values
    if not values.size:
        return np.inf, -np.inf
    # On a short array, these take a quarter of the time of min and max.
    return values.item(values.argmin()), values.item(values.argmax())


def distinct(values: Array) -> Values:
    """``np.unique``, whose first use imports ``numpy.ma``: 0.2 s in a browser."""
    values = np.sort(values, axis=None)
    return values[np.append(True, values[1:] != values[:-1])]


def polynomial(coefficients: Sequence[float], x: Values) -> Values:
    """By Horner's rule, with the constant first. NumPy's ``polyval`` is slow on short arrays."""
    result = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        result = result * x + coefficient
    return result


def in_blocks(formula: Callable[..., Values], *arrays: Array, size: int = BLOCK) -> Values:
    """A formula that gives a value for each place on the last axis, a block of places at a time."""
    if (length := arrays[0].shape[-1]) <= size:
        return formula(*arrays)
    result = np.empty(length)
    for start in range(0, length, size):
        block = slice(start, start + size)
        result[block] = formula(*(each[..., block] for each in arrays))
    return result


def redo(result: Values, where: Values, formula: Callable[..., Values], *inputs: Values) -> Values:
    """``result``, overwritten in the chosen places by a formula that sees only those."""
    if not isinstance(where, np.ndarray) or not where.ndim:
        return formula(*inputs) if where else result
    # Positions are several times faster than a mask that has no pattern.
    if len((places := where.nonzero())[0]):
        result[places] = formula(*(it[places] if getattr(it, "ndim", 0) else it for it in inputs))
    return result


def either(
    where: Values, one: Callable[..., Values], other: Callable[..., Values], *inputs: Values
) -> Values:
    """``np.where(where, one(*inputs), other(*inputs))``, with each formula seeing only its own."""
    if not isinstance(where, np.ndarray):
        return (one if where else other)(*inputs)
    if (count := np.count_nonzero(where)) in (0, where.size):
        return (one if count else other)(*inputs)
    return redo(redo(np.empty(where.shape), where, one, *inputs), ~where, other, *inputs)


def quantiles(formula: Curve, q: Values, many: int = MANY_POINTS, slack: float = 0.0) -> Values:
    """A costly function of a tail's probability, interpolated if there are ``many`` points."""
    if not isinstance(q, np.ndarray) or q.ndim != 1 or len(q) < many:
        return formula(q)
    return interpolated(
        formula, q, lambda q: np.log(-np.log(q)), lambda place: np.exp(-np.exp(place)), slack
    )


def interpolated(formula: Curve, x: Array, warp: Curve, unwarp: Curve, slack: float = 0) -> Values:
    """A costly monotone formula, from polynomials in ``warp(x)`` through a few of its values.

    The range is cut into equal panels. A panel's points go to the formula itself unless its
    polynomial has converged: to nearly the last digit, or to what moving a point by ``slack``
    of the panel would change. Being monotone, the formula can hide nothing between two nodes.
    """
    places = warp(x)
    low, high = extremes(places)
    if not 1e-9 < high - low < np.inf:
        return formula(x)
    count = min(len(x) // _POINTS_PER_PANEL + 1, _MOST_PANELS)
    width = (high - low) / count
    nodes, to_chebyshev, to_powers = _bases()
    sampled = unwarp(low + width * (np.arange(count) + nodes[:, None] + 0.5)).ravel()
    # Warped there and back, an end may have crossed a jump that it lay on.
    sampled[[sampled.argmin(), sampled.argmax()]] = extremes(x)
    known = formula(sampled).reshape(_NODES, count)
    middle = known[_NODES // 2]
    series = to_chebyshev @ (known - middle)
    allowed = _TOLERANCE * abs(known).min(axis=0)
    if slack:
        allowed += slack * abs(np.diff(known, axis=0) / np.diff(nodes)[:, None]).min(axis=0)
    converged = abs(series[-2:]).sum(axis=0) < allowed
    if not converged.any():
        return formula(x)
    powers = to_powers @ series
    powers[0] += np.where(converged, middle, np.nan)

    def look_up(places: Array) -> Array:
        position = (places - low) / width
        panel = np.minimum(position.astype(np.intp), count - 1)
        offset = position - panel - 0.5
        result: Array = powers[-1].take(panel)
        for row in powers[-2::-1]:
            result *= offset
            result += row.take(panel)
        return result

    result = in_blocks(look_up, places)
    return redo(result, np.isnan(result), formula, x)


@cache
def _bases() -> tuple[Array, Values, Array]:
    """Nodes within ±1/2, and matrices from values there to a Chebyshev series, then to powers."""
    nodes = chebyshev.chebpts2(_NODES)
    to_powers = np.zeros((_NODES, _NODES))
    for degree, series in enumerate(np.eye(_NODES)):
        to_powers[: degree + 1, degree] = chebyshev.cheb2poly(series)
    to_chebyshev = np.linalg.inv(chebyshev.chebvander(nodes, _NODES - 1))
    return nodes / 2, to_chebyshev, to_powers * 2.0 ** np.arange(_NODES)[:, None]
