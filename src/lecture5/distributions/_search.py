"""Quantiles, modes and highest-density intervals, for distributions with no formula for them."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lecture5 import _checks, _special
from lecture5._arrays import SOME_POINTS, distinct, either, extremes, quantiles
from lecture5._roots import find_root
from lecture5._types import Array, Interval, Values
from lecture5.errors import PrecisionError, UndefinedError
from lecture5.integration.table import FAR_TAIL, MIN_TAIL

if TYPE_CHECKING:
    from lecture5.distributions.base import Distribution

# Log densities closer than this count as equally high.
_TIE = 1e-9
# A count whose cdf is exactly q must not be passed over for a rounding error.
_SLACK = 1e-13
LAST_COUNT = 1e300
MAX_LISTED_COUNTS = 10**7


def quantile(
    distribution: "Distribution", q: Values, *, upper: bool, many: int = SOME_POINTS
) -> Values:
    """Invert the cdf, or the sf if ``upper``. From ``many`` points up, it may interpolate."""
    q = np.asarray(q)
    approximation = distribution._approximation

    def search(source: "Distribution", q: Array) -> Values:
        if source.discrete:
            return _count_quantile(source, np.ravel(q), upper=upper).reshape(np.shape(q))
        return quantiles(partial(_root, source, upper=upper), q, many, slack=1e-11)

    if approximation is distribution:
        return search(distribution, q)
    require_min_tail(distribution, q)
    x = either(q < FAR_TAIL, partial(search, distribution), partial(search, approximation), q)
    # Raises PrecisionError if the tail is unknown at the outermost results.
    (distribution.sf if upper else distribution.cdf)(np.nan_to_num([np.min(x), np.max(x)]))
    return x


def require_min_tail(distribution: "Distribution", q: Values, min_tail: float = 0.0) -> None:
    """Raise ``PrecisionError`` if any of ``q`` is below ``min_tail``, or below ``MIN_TAIL``."""
    if (least := extremes(q)[0]) < max(min_tail, MIN_TAIL):
        raise PrecisionError.for_tail(distribution, f"q={float(least):g}")


def _root(distribution: "Distribution", q: Array, *, upper: bool) -> Values:
    def excess(x: Values) -> Values:
        return q - distribution.sf(x) if upper else distribution.cdf(x) - q

    marks = distribution._landmarks()
    centre, step = float(np.median(marks)), float(np.ptp(marks)) / 40
    low, high = np.full(q.shape, centre - step), np.full(q.shape, centre + step)
    if q.size >= SOME_POINTS and len(marks := distinct(marks[np.isfinite(marks)])) > 1:
        # One look at the landmarks' tails starts every search close to its end.
        rising = -distribution.sf(marks) if upper else distribution.cdf(marks)
        above = np.maximum.accumulate(rising).searchsorted(-q if upper else q)
        low, high = (marks[above.clip(1, len(marks) - 1) - back] for back in (1, 0))
    largest = float(np.finfo(float).max) / 4
    while True:
        is_high, is_low = (
            (excess(low) >= 0) & (low > -largest),
            (excess(high) < 0) & (high < largest),
        )
        if not (is_high.any() or is_low.any()):
            break
        step = min(max(16 * step, math.ulp(centre)), largest)
        low = np.where(is_high, np.maximum(low - step, -largest), low)
        high = np.where(is_low, np.minimum(high + step, largest), high)
    first, last = distribution.support()
    # Zero counts as past the root, which takes the lowest point of a gap in the density.
    root = find_root(lambda x: excess(x) + 1e-308, np.maximum(low, first), np.minimum(high, last))
    return np.where(abs(root) < largest, root, root * np.inf)


def _count_quantile(distribution: "Distribution", q: Array, *, upper: bool) -> Array:
    """Look each q up among the tails of some counts, and add counts wherever it falls in a gap.

    All the points share that table, so no count's tail is worked out twice.
    """
    slack = _slack_for(distribution.std())
    target = q * (-1 - slack if upper else 1 - slack)
    first, last = distribution.support()
    last = min(last, LAST_COUNT)

    def rising(counts: Array) -> Array:
        return -distribution.sf(counts) if upper else distribution.cdf(counts)

    counts = _likely_counts(distribution, q, upper=upper)
    tails = np.concatenate([[0.0 - upper], rising(counts), [1.0 - upper]])
    counts = np.concatenate([[first - 1], counts, [last]])
    result, pending = np.empty(len(q)), np.arange(len(q))
    while True:
        above = np.maximum.accumulate(tails).searchsorted(target)
        low, high = counts[above - 1], counts[above]
        result[pending] = high
        middle = np.floor(low / 2 + high / 2)
        gaps = ((middle > low) & (middle < high)).nonzero()[0]
        if not len(gaps):
            if last == LAST_COUNT and (is_too_large := result >= last).any():
                raise PrecisionError.for_tail(distribution, f"q={q[is_too_large][0]:g}")
            return result
        pending, target, above = pending[gaps], target[gaps], above[gaps]
        low, high = low[gaps], high[gaps]
        # On a Normal's scale the tail is nearly a straight line. Halving makes sure of progress.
        start, end, goal = _special.ndtri(abs(np.array([tails[above - 1], tails[above], target])))
        guess = np.floor(low + (high - low) * ((goal - start) / (end - start)))
        guess = guess[(guess >= low) & (guess < high) & np.isfinite(end)]
        halfway = np.minimum(middle[gaps], first + 4 * (low - first + 4))
        new = distinct(np.concatenate([guess, guess + 1, halfway]))
        new = new[counts[counts.searchsorted(new)] != new]
        places = counts.searchsorted(new)
        counts, tails = np.insert(counts, places, new), np.insert(tails, places, rising(new))


def _slack_for(sd: float) -> float:
    """A tail's rounding error grows with the sd. It must stay far below one count's probability."""
    return max(_SLACK, min(1e-15 * sd, 1e-11, 1e-3 / (sd + 1)))


def _likely_counts(distribution: "Distribution", q: Array, *, upper: bool) -> Values:
    """The counts around the rough quantiles, in rising order."""
    first, last = distribution.support()
    last, margin = min(last, LAST_COUNT), 2 if len(q) < 8 else 1
    ends = distribution._rough_quantile(np.array(extremes(q)), upper=upper).tolist()
    low, high = sorted(math.floor(min(max(end, first), last)) for end in ends)
    if high - low < 3 * len(q) and high < _checks.MAX_COUNT:
        return np.arange(
            max(low - margin - 1, first), min(high + margin + 2, last + 1), dtype=float
        )
    rough = np.rint(distribution._rough_quantile(q, upper=upper))
    return distinct(np.add.outer(np.arange(-margin, margin + 1), rough).clip(first, last))


def mode(distribution: "Distribution") -> float:
    """The highest point, if there is just one."""
    x, height = _profile(distribution)
    top = np.flatnonzero(height >= height.max() - _TIE)
    first, last = x[top[0]], x[top[-1]]
    if distribution.discrete:
        if last - first <= 1 and len(top) < len(x):
            return float(last)
    elif distribution.cdf(last) - distribution.cdf(first) < 1e-3:
        edges = [end for end in distribution.support() if first <= end <= last]
        return float(edges[0]) if edges else _polish(distribution, float(x[height.argmax()]))
    raise UndefinedError(
        f"{distribution} has no single mode: it is as high at {first:.6g} as at {last:.6g}"
    )


def hdi(distribution: "Distribution", confidence: float) -> Interval:
    """The highest-density region, if it is one interval."""
    low, high = (_count_hdi if distribution.discrete else _shortest)(distribution, confidence)
    if not distribution._single_peaked():
        x, height = _profile(distribution)
        margin = 0 if distribution.discrete else 1e-9 * (high - low)
        inside = height[(x >= low + margin) & (x <= high - margin)]
        outside = height[(x < low - margin) | (x > high + margin)]
        if inside.min(initial=np.inf) < outside.max(initial=-np.inf) - 1e-6:
            raise split_region(distribution, confidence)
    return low, high


def split_region(distribution: "Distribution", confidence: float) -> UndefinedError:
    return UndefinedError(
        f"the {100 * confidence:g}% highest-density region of {distribution} is in separate "
        "pieces, not one interval: use interval() instead"
    )


def _shortest(distribution: "Distribution", confidence: float) -> Interval:
    rest = 1 - confidence

    def ends(log_odds: Values) -> tuple[Values, Values]:
        # The odds of the lower tail to the upper, so that either may be tiny.
        return (
            distribution.ppf(rest / (1 + np.exp(-log_odds))),
            distribution.isf(rest / (1 + np.exp(log_odds))),
        )

    def imbalance(log_odds: Values) -> Values:
        low, high = ends(log_odds)
        return np.tanh(np.nan_to_num(distribution.logpdf(low) - distribution.logpdf(high)) / 8)

    with np.errstate(all="ignore"):
        if distribution._single_peaked():
            if abs(start := imbalance(0.0)) < 1e-14:
                return distribution.interval(confidence)
            near, far = 0.0, -math.copysign(2, start)
            while imbalance(far) * start > 0:
                if abs(far) > 500:
                    return _floats(ends(far * math.inf))
                near, far = far, 4 * far
            return _floats(ends(find_root(imbalance, near, far, tolerance=1e-13)))
        grid = np.concatenate([[-700, -100, -30], np.linspace(-10, 10, 41), [30, 100, 700]])
        turns = np.flatnonzero(np.diff((imbalance(grid) > 0).astype(int)) > 0)
        balanced = find_root(imbalance, grid[turns], grid[turns + 1], tolerance=1e-10)
        # An end may also rest on the support's edge, or on a cliff inside the support.
        low, high = ends(np.concatenate([[0, -np.inf, np.inf], balanced, [-30, 30]]))
        width = high - low
        best = np.argmax(width <= width.min() * (1 + 1e-12))
        return float(low[best]), float(high[best])


def _count_hdi(distribution: "Distribution", confidence: float) -> Interval:
    """Take counts from the likeliest down until they hold enough."""
    first, last = (
        distribution.ppf(1e-6 * (1 - confidence)),
        distribution.isf(1e-6 * (1 - confidence)),
    )
    if last - first > MAX_LISTED_COUNTS:
        raise ValueError(f"{distribution} spans over ten million counts: use interval() instead")
    k = np.arange(first, last + 1)
    height = distribution.logpdf(k)
    # Among equals, those nearest the middle go first.
    order = np.lexsort((abs(k - k.mean()), -height.round(11)))
    needed = np.searchsorted(np.cumsum(np.exp(height[order])), confidence * (1 - _SLACK)) + 1
    chosen = k[order[:needed]]
    if np.ptp(chosen) >= len(chosen):
        raise split_region(distribution, confidence)
    return float(chosen.min()), float(chosen.max())


def _profile(distribution: "Distribution") -> tuple[Array, Array]:
    """Points across the distribution and their log densities, closing in on the peaks."""
    low, high = distribution.support()
    x = np.unique(np.clip([*distribution._landmarks(), low, high], low, high))
    x = x[np.isfinite(x)]
    x = np.unique(np.linspace(x[:-1], x[1:], 5)) if len(x) > 1 else x
    x = np.unique(x.round()) if distribution.discrete else x
    height = distribution.logpdf(x)
    for _ in range(16):
        padded = np.pad(height, 1, constant_values=-np.inf)
        lower, higher = np.minimum(padded[:-2], padded[2:]), np.maximum(padded[:-2], padded[2:])
        peaks = np.flatnonzero((height >= higher) & (height > lower + 1e-13))
        peaks = peaks[np.argsort(-height[peaks])[:20]]
        new = np.linspace(x[np.maximum(peaks - 1, 0)], x[np.minimum(peaks + 1, len(x) - 1)], 18)
        new = np.setdiff1d(new.round() if distribution.discrete else new, x)
        if not len(new):
            break
        x, order = np.unique(np.concatenate([x, new]), return_index=True)
        height = np.concatenate([height, distribution.logpdf(new)])[order]
    return x, height


def _polish(distribution: "Distribution", x: float) -> float:
    """Sharpen a smooth peak by a Newton step: heights alone locate it to only half the digits."""
    first, third = distribution.interval(0.5)
    step = (third - first) / 100
    a, b, c, d, e = distribution.logpdf(x + step * np.arange(-2, 3)).tolist()
    slope, bend = (a - e + 8 * (d - b)) / 12, 2 * c - b - d
    if not (math.isfinite(slope) and 0 < bend < math.inf):
        return x
    better = x + step * slope / bend
    # At a corner the step leads downhill, by more than the density's rounding errors.
    noise = np.ptp(distribution.logpdf(x + step * np.linspace(-1e-7, 1e-7, 15)))
    return better if distribution.logpdf(better) >= c - 2 * noise - 1e-15 else x


def _floats(pair: tuple[Values, Values]) -> Interval:
    return float(pair[0]), float(pair[1])
