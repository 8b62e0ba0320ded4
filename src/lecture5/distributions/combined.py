"""The difference and the ratio of two independent distributions, by quadrature."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss

from lecture5 import _checks, _special
from lecture5._arrays import SOME_POINTS, either, quantiles, redo
from lecture5._roots import find_root
from lecture5._types import Array, Curve, Interval, Values
from lecture5.distributions import _search
from lecture5.distributions.base import Distribution
from lecture5.distributions.dependence import require_independent
from lecture5.distributions.integrated import IntegratedDensity
from lecture5.errors import ImproperError, PrecisionError, UndefinedError
from lecture5.integration.table import FAR_TAIL, MAX_TAIL_ERROR, MIN_TAIL, Table

# Gauss's points lie inside a panel, so none lands on a jump or a pole.
_NODES, _WEIGHTS = leggauss(10)
_MOST_NODES_AT_ONCE = 200_000
# The probability of a tie between two values that floats cannot tell from an edge.
_MOST_TIES = 1e-9
_NEGLIGIBLE = 1e-20
# How far interpolating many quantiles may move their probabilities.
_SLACK = 5e-10
_SHARES = np.array([1e-15, 1e-9, 1e-5, 0.002, 0.05, 0.25])


@dataclass(frozen=True, repr=False)
class Combination(IntegratedDensity):
    """Z, a function of independent X (``first``) and Y (``second``).

    Each answer is one integral along the curve of the (x, y) that give a value z, on panels
    that follow both distributions, however much their widths differ.
    """

    first: Distribution
    second: Distribution

    def __post_init__(self) -> None:
        for side in (self.first, self.second):
            if not isinstance(side, Distribution):
                raise TypeError(
                    f"a {type(self).__name__} is of two distributions of one variable, such as "
                    f"two posteriors, got {_checks.show(side)}"
                )
        require_independent(self.first, self.second)
        for side in self._operands:
            if side.discrete:
                raise TypeError(
                    f"a {type(self).__name__} is of continuous distributions, but {side} is of "
                    "counts: compare the posteriors, or draw from each with rvs()"
                )
        if math.prod(side._table.area_at_edges for side in (self.first, self.second)) > _MOST_TIES:
            raise PrecisionError(
                f"{self.first} 和 {self.second} 都紧贴取值范围的边界，超出了浮点数的精度，"
                "无法比较。请换一个不那么极端的先验。",
                f"{self.first} and {self.second} both lie closer to an edge than floating-point "
                "numbers can follow, so they cannot be compared: use less extreme priors",
            )

    @property
    def _operands(self) -> tuple[Distribution, Distribution]:
        return self.first, self.second

    @abstractmethod
    def _combine(self, x: Values, y: Values) -> Values: ...

    @abstractmethod
    def _first_at(self, z: Values, y: Values) -> Values: ...

    @abstractmethod
    def _second_at(self, z: Values, x: Values) -> Values: ...

    @abstractmethod
    def _slopes(self, z: Values, y: Values) -> tuple[Values, Values]:
        """How fast x moves with z at a fixed y, and with y at a fixed z."""

    def _is_monotone(self) -> bool:
        """Whether z rises with x at every y, or falls at every y."""
        return True

    def support(self) -> Interval:
        if not self._is_monotone():
            return -math.inf, math.inf
        low, high = self.second.support()
        # A zero keeps the sign of its side, which decides the sign of a ratio's infinite end.
        least, greatest = self._corners(self.first.support(), (low, high or -0.0))
        return float(least) + 0.0, float(greatest) + 0.0

    def _corners(self, x: Any, y: Any) -> tuple[Array, Array]:
        """The least and the greatest z over a rectangle."""
        with np.errstate(all="ignore"):
            corners = np.array([self._combine(np.float64(a), b) for a in x for b in y])
        return np.fmin.reduce(corners), np.fmax.reduce(corners)

    def _single_peaked(self) -> bool:
        if not (self.first._single_peaked() and self.second._single_peaked()):
            return False
        # Two single peaks nearly always give one, but two lopsided ones need not.
        heights = self._approximation.pdf(
            np.linspace(self._marks[:-1], self._marks[1:], 3, endpoint=False).T.ravel()
        )
        top, rises = heights.argmax(), np.diff(np.minimum(heights, 1e300))
        noise = 1e-9 * np.median(heights[heights > 0])
        return bool((rises[:top] > -noise).all() and (rises[top:] < noise).all())

    @cached_property
    def _marks(self) -> Array:
        x, y = (
            np.concatenate([side.ppf(_SHARES), [side.median()], side.isf(_SHARES[::-1])])
            for side in (self.first._approximation, self.second._approximation)
        )
        middle = len(_SHARES)
        with np.errstate(all="ignore"):
            pairs = [(x, y[::-1]), (x, y), (x[middle], y), (x, y[middle])]
            marks = np.concatenate([self._combine(*pair) for pair in pairs])
            edges = [
                self._combine(np.float64(a), b)
                for a in self.first.support()
                for b in self.second.support()
            ]
        marks = np.append(marks, edges)
        return np.unique(marks[np.isfinite(marks)])

    def _landmarks(self) -> Array:
        return self._marks

    def _average(self, z: Array, function: Any, *, deep: bool, over_first: bool = False) -> Array:
        """For each z, the mean of ``function(z, value)`` over the values of one side."""
        own, other = (self.first, self.second) if over_first else (self.second, self.first)
        to_own = self._first_at if over_first else self._second_at
        (breaks, end_areas), (others, _) = (
            side._get_table(deep=deep).bulk for side in (own, other)
        )
        own = own if deep else own._approximation
        ends = breaks[[0, -1]]
        count = (len(breaks) + len(others)) * len(_NODES) * len(z)

        def compute_terms(z: Array, values: Array, half: Array) -> Values:
            return np.exp(own._log_density(values) + np.log(half)) * function(z, values)

        means = []
        for part in np.array_split(z[:, None], min(1 + count // _MOST_NODES_AT_ONCE, len(z))):
            # A ratio's curve turns a corner at zero.
            crossings = np.append(to_own(part, others), np.zeros_like(part), axis=1)
            crossings = np.fmin(np.fmax(crossings, ends[0]), ends[1])
            cuts = np.sort(np.append(np.tile(breaks, (len(part), 1)), crossings, axis=1))
            halves = np.diff(cuts) / 2
            row, panel = np.nonzero(halves)
            start, half = cuts[row, panel, None], halves[row, panel, None]
            if deep:
                # Both factors vary little across a deep panel, so its midpoint shows its size.
                sizes = _finite(compute_terms(part[row], start + half, half))[:, 0]
                is_kept = sizes > _NEGLIGIBLE * np.bincount(row, sizes, len(part))[row]
                row, start, half = row[is_kept], start[is_kept], half[is_kept]
            terms = compute_terms(part[row], start + half * (1 + _NODES), half)
            inner: Values = np.bincount(row, _finite(terms) @ _WEIGHTS, len(part))
            if deep or end_areas.max() > _NEGLIGIBLE:
                inner = inner + _finite(function(part, ends[None])) @ end_areas
            means.append(inner)
        return np.concatenate(means)

    def _compute_conditional_tail(self, z: Array, y: Array, *, upper: bool, deep: bool) -> Array:
        table = self.first._get_table(deep=deep)
        x, rising = self._first_at(z, y), self._slopes(z, y)[0] > 0
        tail = table.tail(x, upper=upper)
        return tail if np.all(rising) else np.where(rising, tail, table.tail(x, upper=not upper))

    def _probability(self, z: Values, *, upper: bool, deep: bool) -> Array:
        given = partial(self._compute_conditional_tail, upper=upper, deep=deep)
        return self._average(np.ravel(z), given, deep=deep).reshape(np.shape(z))

    def _integrate_tail(self, x: Array, *, upper: bool, deep: bool) -> Values:
        tail = self._probability(x, upper=upper, deep=deep)
        # A far tail is checked when it is integrated again.
        bound = tail if deep else np.maximum(tail, FAR_TAIL)
        if (is_unknown := bound < self._find_min_tails(x, upper=upper, deep=deep)).any():
            raise PrecisionError.for_tail(self, f"x={x[is_unknown][0]:g}")
        return tail

    def _find_min_tails(self, z: Array, *, upper: bool, deep: bool) -> Values:
        """For each ``z``, the tail below which its error would exceed ``MAX_TAIL_ERROR``."""
        breaks, end_areas = self.second._get_table(deep=deep).bulk
        if self._is_approximate or not (deep or end_areas.max() > _NEGLIGIBLE):
            return np.zeros(z.shape)
        # Each end is integrated as one point. Across it, the conditional tail is monotone.
        edges = np.array(self.second.support())
        edges = np.where(edges == 0, np.nextafter(edges, edges[::-1]), edges)
        inner, outer = (
            self._compute_conditional_tail(z[:, None], y[None], upper=upper, deep=deep)
            for y in (breaks[[0, -1]], edges)
        )
        limits = _finite(abs(outer - inner)) @ end_areas / MAX_TAIL_ERROR
        if deep:
            limits += sum(max(side._deep_table.min_tails) for side in self._operands)
        return np.where(limits > MIN_TAIL, limits, 0)

    def _integrate_density(self, x: Array, *, deep: bool) -> Array:
        poles = [_poles(side) for side in (self.first, self.second)]
        log_first, log_second = (
            (side if deep else side._approximation)._log_density for side in self._operands
        )

        is_split = not any(poles) and self._needs_both_sides(deep=deep)

        # Near a pole, only that side's own values are fine enough. So the curve is shared out:
        # each side integrates the stretch that lies nearer its own poles.
        def share(first: Array, second: Array, *, of_first: bool) -> Values:
            gaps: list[Values]
            if is_split:
                gaps = [
                    np.hypot(values - median, width)
                    for values, (median, width) in zip((first, second), self._centres, strict=True)
                ]
            elif all(poles):
                gaps = [
                    math.prod(abs(values - pole) for pole in places)
                    for values, places in zip((first, second), poles, strict=True)
                ]
            else:
                return 1.0
            return gaps[of_first] / (gaps[0] + gaps[1])

        def along_second(z: Array, y: Array) -> Values:
            first = self._first_at(z, y)
            height = np.exp(log_first(first)) * abs(self._slopes(z, y)[0])
            return height * share(first, y, of_first=False)

        def along_first(z: Array, first: Array) -> Values:
            y = self._second_at(z, first)
            by_z, by_y = self._slopes(z, y)
            height = np.exp(log_second(y)) * abs(by_z / by_y)
            return height * share(first, y, of_first=True)

        def integrate(z: Array) -> Values:
            density = np.zeros(z.size)
            if poles[0] or is_split:
                density += self._average(z, along_first, deep=deep, over_first=True)
            if poles[1] or not poles[0]:
                density += self._average(z, along_second, deep=deep)
            return np.where(self._is_pole(z), np.inf, density)

        is_inside: Values = True
        if deep and self._is_monotone():
            ranges = (side._deep_table.bulk[0][[0, -1]] for side in self._operands)
            low, high = self._corners(*ranges)
            is_inside = (x >= low) & (x <= high)
        return np.asarray(redo(np.zeros(x.size), is_inside, integrate, x))

    def _needs_both_sides(self, *, deep: bool) -> bool:
        """Whether x, computed from z and y, is rounded too coarsely to follow its density."""
        return False

    @cached_property
    def _centres(self) -> list[tuple[float, float]]:
        """The median and the interquartile range of each side."""
        quartiles = (side._approximation.ppf([0.25, 0.5, 0.75]) for side in self._operands)
        return [(median, high - low) for low, median, high in quartiles]

    def _is_pole(self, z: Array) -> Values:
        """Where a pole of each side meets the other, and together they are too steep."""
        places = [
            self._combine(np.float64(a), b)
            for a, first_power in _poles(self.first).items()
            for b, second_power in _poles(self.second).items()
            if first_power + second_power < 1 + 1e-6
        ]
        return np.isin(z, places)

    def interval(self, confidence: float = 0.95) -> Interval:
        tail = (1 - _checks.level("confidence", confidence)) / 2
        if tail < 1e-3 or not self._is_monotone():
            return super().interval(confidence)
        # Both ends in one search take half the time, and 1 − tail has digits enough.
        with np.errstate(all="ignore"):
            low, high = self._solve(np.array([tail, 1 - tail]), upper=False)
        return float(low), float(high)

    def _ppf(self, q: Values) -> Values:
        return quantiles(partial(self._solve, upper=False), np.asarray(q), SOME_POINTS, _SLACK)

    def _isf(self, q: Values) -> Values:
        return quantiles(partial(self._solve, upper=True), np.asarray(q), SOME_POINTS, _SLACK)

    def _solve(self, q: Array, *, upper: bool) -> Values:
        if not self._is_monotone():
            return _search.quantile(self, q, upper=upper)
        if self._is_approximate:
            return self._find_quantile(q, upper=upper, deep=False)
        _search.require_min_tail(self, q)
        far, near = (partial(self._find_quantile, upper=upper, deep=deep) for deep in (True, False))
        return either(q < FAR_TAIL, far, near, q)

    def _find_quantile(self, q: Array, *, upper: bool, deep: bool) -> Values:
        # Less than either tail lies outside this rectangle, so its corners bracket the quantile.
        rare = np.minimum(q, 1 - q) / 4
        sides = (side if deep else side._approximation for side in self._operands)
        low, high = self._corners(*((side._ppf(rare), side._isf(rare)) for side in sides))
        largest, target = np.finfo(float).max / 4, _special.ndtri(q)

        def excess(z: Values) -> Values:
            # On a Normal's scale the tail is nearly a straight line, which takes few steps.
            tail = np.clip(self._probability(z, upper=upper, deep=deep), 1e-300, 1 - 2**-53)
            gap = _special.ndtri(tail) - target
            return np.where(abs(gap) < 1e-11, 0, gap)

        low, high = np.clip([low, high], -largest, largest)
        if np.all((low >= 0) & (high > 100 * low)):  # Halving would crawl over so many decades.
            ends = np.log([np.maximum(low, 1e-320), high])
            z = np.exp(find_root(lambda log_z: excess(np.exp(log_z)), *ends))
        else:
            z = find_root(excess, low, high)
        limits = self._find_min_tails(np.ravel(z), upper=upper, deep=deep)
        if (is_unknown := np.ravel(np.minimum(q, 1 - q)) < limits).any():
            raise PrecisionError.for_tail(self, f"q={np.ravel(q)[is_unknown][0]:g}")
        # A root at an end of the range of floats lies beyond it.
        return np.where(abs(z) > 0.99 * largest, z * np.inf, np.where(abs(z) < 2e-308, 0, z))

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self._combine(self.first._draw(generator, size), self.second._draw(generator, size))


class Difference(Combination):
    r"""The difference of two independent quantities, also written ``first - second``.

    .. math:: P(X - Y \le z) = \int F_X(z + y) f_Y(y)\,dy

    Parameters
    ----------
    first, second : Distribution
        Continuous and independent, as the posteriors of two separate groups are.

    Examples
    --------
    >>> from lecture5 import Beta
    >>> gain = Beta(27, 15) - Beta(17, 25)
    >>> round(gain.sf(0), 6)
    0.986794
    """

    def __repr__(self) -> str:
        return f"{self.first} - {_bracketed(self.second)}"

    def mean(self) -> float:
        return _defined(self, self.first.mean() - self.second.mean())

    def var(self) -> float:
        return self.first.var() + self.second.var()

    def _needs_both_sides(self, *, deep: bool) -> bool:
        (_, width), (median, other_width) = self._centres
        return deep or width < 1e-7 * (abs(median) + other_width)

    def _combine(self, x: Values, y: Values) -> Values:
        return x - y

    def _first_at(self, z: Values, y: Values) -> Values:
        return z + y

    def _second_at(self, z: Values, x: Values) -> Values:
        return x - z

    def _slopes(self, z: Values, y: Values) -> tuple[Values, Values]:
        return 1.0, 1.0


class Ratio(Combination):
    r"""The ratio of two independent quantities, also written ``first / second``.

    .. math:: P(X / Y \le z) = \int F_X(z y) f_Y(y)\,dy \quad (Y > 0)

    Parameters
    ----------
    first, second : Distribution
        Continuous and independent, as the posteriors of two separate groups are.

    Examples
    --------
    >>> from lecture5 import Gamma
    >>> round((Gamma(78, 6) / Gamma(55, 5)).sf(1), 6)
    0.831764
    """

    def __repr__(self) -> str:
        return f"{_bracketed(self.first)} / {_bracketed(self.second)}"

    def mean(self) -> float:
        if not self._is_monotone():
            raise UndefinedError(f"{self} has no mean, since {self.second} lies on both sides of 0")
        factor, (low, high) = self._reciprocal[0], self.first.support()
        both_ways = math.isinf(factor) and low < 0 < high
        return _defined(self, math.nan if both_ways else self.first.mean() * factor)

    def var(self) -> float:
        if not self._is_monotone() or math.isinf(self.first.var() + self._reciprocal[1]):
            return math.inf
        mean, variance = self._reciprocal
        return self.first.var() * (variance + mean * mean) + self.first.mean() ** 2 * variance

    @cached_property
    def _reciprocal(self) -> tuple[float, float]:
        """The mean and the variance of 1 / Y."""
        sign = 1.0 if self.second.support()[1] > 0 else -1.0
        with np.errstate(all="ignore"):
            high, low = np.sort(1 / np.abs(self.second.support()))[::-1].tolist()
            marks = sign / self.second._landmarks()
        log_density = self.second._approximation._log_density
        curve: Curve = lambda w: log_density(sign / w) - 2 * np.log(w)  # noqa: E731
        try:
            table = Table(curve, (low, high), marks[np.isfinite(marks)], f"1 / {self.second}")
        except ImproperError:
            return sign * math.inf, math.inf
        return sign * table.mean, table.variance

    def _is_monotone(self) -> bool:
        low, high = self.second.support()
        return not low < 0 < high

    def _logpdf(self, x: Values) -> Values:
        # At 0 the curve runs along an axis, and the density is its limit from beside it.
        at_zero = x == 0
        if not at_zero.any() or not (_poles(self.first) or _poles(self.second)):
            return super()._logpdf(x)
        height = super()._logpdf(np.where(at_zero, 1.0, x))
        spread = self.second._table.mean if self._is_monotone() else math.nan
        return np.where(at_zero, self.first.logpdf(0) + math.log(abs(spread)), height)

    def _combine(self, x: Values, y: Values) -> Values:
        return x / y

    def _first_at(self, z: Values, y: Values) -> Values:
        return z * y

    def _second_at(self, z: Values, x: Values) -> Values:
        return x / z

    def _slopes(self, z: Values, y: Values) -> tuple[Values, Values]:
        return y, z


def _poles(distribution: Distribution) -> dict[float, float]:
    """Each edge at which the density is unbounded, with the power by which the area grows there."""
    return {
        edge: power
        for edge, power in zip(distribution.support(), distribution._table.end_powers, strict=True)
        if math.isfinite(edge) and power < 1 - 1e-6
    }


def _finite(terms: Array) -> Array:
    """A point that rounding has put on a pole holds no area."""
    return np.where(np.isfinite(terms), terms, 0)


def _defined(distribution: Distribution, mean: float) -> float:
    if math.isnan(mean):
        raise UndefinedError(f"{distribution} has no mean: both of its tails are too heavy")
    return mean


def _bracketed(side: Distribution) -> str:
    return f"({side})" if isinstance(side, Combination) or hasattr(side, "by") else str(side)
