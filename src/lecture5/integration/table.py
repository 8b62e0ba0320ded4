"""A density, integrated once, from which its probabilities, quantiles and moments follow."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from lecture5._roots import find_root
from lecture5._types import Array, Curve, Interval, Values
from lecture5.errors import UndefinedError
from lecture5.integration import chebyshev
from lecture5.integration.ends import End
from lecture5.integration.panels import fit_panels
from lecture5.integration.survey import require_numbers, survey

#: A tail below this needs a deep table.
FAR_TAIL = 1e-7
#: Below this, a deep table's tails are subject to underflow.
MIN_TAIL = 1e-290
#: The largest relative error of a tail that is returned.
MAX_TAIL_ERROR = 1e-6
# Multiples of an end's distance at which its power law is compared with the curve.
_PROBES = 10.0 ** np.arange(0, 201, 10)


class Table:
    """The integral of ``exp(curve)`` over a support, as polynomial panels between two ends.

    ``landmarks`` are where the area is known to lie, ``hints`` are more places to look, and
    ``label`` names the curve in errors. A ``deep`` table keeps its relative accuracy in tails
    down to ``MIN_TAIL``, and takes several times as many panels.
    """

    def __init__(
        self,
        curve: Curve,
        support: Interval,
        landmarks: Array,
        label: str,
        hints: Array | None = None,
        *,
        deep: bool = False,
    ) -> None:
        self.curve, self.support, self._label = curve, support, label
        self._given_points, self._is_deep = (landmarks, hints), deep
        with np.errstate(all="ignore"):
            found = survey(curve, support, landmarks, label, hints)
            limits = found.breaks[[0, -1]].tolist()
            top = float(np.max(curve(found.breaks) + np.log(np.gradient(found.breaks))))
            ends = [
                End.fit(curve, edge, limit, top, label) if is_open else End.empty(edge, limit)
                for edge, limit, is_open in zip(support, limits, found.open_ends, strict=True)
            ]
            panels = fit_panels(curve, found.breaks, label, deep=deep)
            log_ends = [top + np.log(end.area) for end in ends]
        self.log_area = float(np.logaddexp.reduce([panels.log_scale, *log_ends]))
        self._ends = [
            replace(end, area=math.exp(log_end - self.log_area))
            for end, log_end in zip(ends, log_ends, strict=True)
        ]
        self._reach = found.reach
        self._breaks, self._widths = panels.breaks, np.diff(panels.breaks)
        self._values = panels.values * math.exp(panels.log_scale - self.log_area)
        self._errors = panels.errors * math.exp(panels.log_scale - self.log_area)
        self._areas = self._values @ chebyshev.WEIGHTS
        # Each tail is added up from its own end, so that a small one keeps its digits.
        self._sums = [
            np.cumsum([end.area, *self._areas[::step]])
            for end, step in zip(self._ends, (1, -1), strict=True)
        ]
        self._integrals = [self._values[:, ::step] @ chebyshev.TO_INTEGRAL for step in (1, -1)]

    def build_deep_table(self) -> "Table":
        """The deep table of the same curve."""
        landmarks, hints = self._given_points
        return Table(self.curve, self.support, landmarks, self._label, hints, deep=True)

    @cached_property
    def min_tails(self) -> list[float]:
        """For each side of a deep table, the tail below which its error is too large, or 0."""
        limits = []
        for side, step in enumerate((1, -1)):
            needed = np.cumsum(self._errors[::step]) / MAX_TAIL_ERROR
            sums = self._sums[side]
            is_noisy = needed > np.maximum(sums[:-1], 1e-3 * self._areas[::step])
            limit = np.minimum(needed, sums[1:])[is_noisy].max(initial=self.end_limits[side])
            limits.append(float(limit) if limit > MIN_TAIL else 0.0)
        return limits

    @cached_property
    def end_limits(self) -> list[float]:
        """The part of ``min_tails`` that is due to what lies beyond the panels."""
        with np.errstate(all="ignore"):
            return [self._find_end_limit(side) for side in (0, 1)]

    def _find_end_limit(self, side: int) -> float:
        end, edge, last = self._ends[side], self.support[side], self._breaks[-side]
        if not end.area:  # The curve may have broken down before it reached 0.
            distance = abs(edge - last if math.isfinite(edge) else last)
            mass = self._values[-side, -side] * (distance / self._widths[-side])
            return float(mass) / MAX_TAIL_ERROR
        if end.origin:
            return 0.0
        x = end.offset * (_PROBES if end.power < 0 else 1 / _PROBES)
        agrees = abs(self.curve(x) - self.log_area - end.log_density(x)) < MAX_TAIL_ERROR
        return 0.0 if agrees.all() else float(end.beyond(x[max(int(agrees.argmin()) - 1, 0)]))

    @cached_property
    def bulk(self) -> tuple[Array, Array]:
        """The breaks of the panels that are not negligible, and the probability on each side."""
        first, last = np.flatnonzero(self._areas > (1e-305 if self._is_deep else 1e-22))[[0, -1]]
        outside = [self._sums[0][first], self._sums[1][len(self._areas) - 1 - last]]
        return self._breaks[first : last + 2], np.array(outside)

    @property
    def end_powers(self) -> list[float]:
        """The power of the distance from each end by which the area grows there."""
        return [end.power for end in self._ends]

    @property
    def area_at_edges(self) -> float:
        """The probability that lies closer to an edge than the panels reach."""
        return sum(end.area for end in self._ends)

    @cached_property
    def landmarks(self) -> Array:
        """The ends of the panels that hold any probability to speak of."""
        held = np.flatnonzero(self._areas > (1e-305 if self._is_deep else 1e-18))
        return self._breaks[np.union1d(held, held + 1)]

    @cached_property
    def mean(self) -> float:
        centre = float(self._breaks[self._areas.argmax()])
        mean = centre + self._moment(1, centre)
        if math.isnan(mean):
            raise UndefinedError(f"{self._label} has no mean: both of its tails are too heavy")
        return mean

    @cached_property
    def variance(self) -> float:
        if any(math.isinf(end.moment(2, 0)) for end in self._ends):
            return math.inf
        return self._moment(2, self.mean)

    def log_density(self, x: Array) -> Array:
        """The log density at points of the support."""
        height: Array = self.curve(x) - self.log_area
        # Where the formula breaks down at an end, its limit stands in.
        for end, outside in zip(self._ends, (x < self._reach[0], x > self._reach[1]), strict=True):
            broken = outside & ~(height < np.inf)
            if broken.any():
                height[broken] = end.log_density(x[broken])
        inside = (x >= self._reach[0]) & (x <= self._reach[1])
        require_numbers(x[inside], height[inside], self._label)
        return height

    def tail(self, x: Array, *, upper: bool) -> Array:
        """The probability above or below each x."""
        panel, share = self._locate(x)
        before = self._sums[upper][len(self._areas) - 1 - panel if upper else panel]
        part = chebyshev.evaluate(self._integrals[upper][panel], 1 - share if upper else share)
        result = before + np.clip(part, 0, self._areas[panel])
        for side, outside in enumerate((x <= self._breaks[0], x >= self._breaks[-1])):
            beyond = self._ends[side].beyond(x[outside])
            result[outside] = beyond if side == upper else 1 - beyond
        return np.asarray(result)

    def quantile(self, q: Values, *, upper: bool) -> Values:
        """The point with probability q above or below it."""
        q, sums = np.asarray(q), self._sums[upper]
        rank = np.clip(np.searchsorted(sums, q) - 1, 0, len(self._areas) - 1)
        panel = len(self._areas) - 1 - rank if upper else rank
        series, rest = self._integrals[upper][panel], q - sums[rank]
        share = find_root(
            lambda share: chebyshev.evaluate(series, share) - rest,
            np.zeros(q.shape),
            np.ones(q.shape),
            tolerance=1e-14,
        )
        x = self._breaks[panel] + self._widths[panel] * (1 - share if upper else share)
        near, far = self._ends[upper], self._ends[not upper]
        if near.area:
            x = np.where(q < near.area, near.point(q), x)
        if far.area:
            x = np.where(1 - q < far.area, far.point(1 - q), x)
        return x

    def rule(self, breaks: Array) -> tuple[Array, Array]:
        """Points and weights for the mean of a function that is smooth between ``breaks``.

        ``breaks`` are sorted, and include each of ``landmarks`` that lies in their range.
        """
        x, weights = chebyshev.rule(breaks)
        rows = x.reshape(-1, chebyshev.DEGREE + 1)
        panel, _ = self._locate(rows[:, :1])
        # Shares come from the panel's ends, since its inner points may be badly rounded.
        offsets = (
            rows[:, :1] - self._breaks[panel] + (rows[:, -1:] - rows[:, :1]) * chebyshev.SHARES
        )
        series, widths = self._values[panel] @ chebyshev.TO_SERIES, self._widths[panel]
        masses = chebyshev.evaluate(series, offsets / widths) * (
            weights.reshape(rows.shape) / widths
        )
        return (
            np.append(x, self._breaks[[0, -1]]),
            np.append(masses, [end.area for end in self._ends]),
        )

    def _locate(self, x: Array) -> tuple[Values, Array]:
        panel = np.clip(np.searchsorted(self._breaks, x, side="right") - 1, 0, len(self._areas) - 1)
        return panel, (x - self._breaks[panel]) / self._widths[panel]

    def _moment(self, order: int, centre: float) -> float:
        widths = self._widths[:, None]
        offsets = self._breaks[:-1, None] - centre + widths * chebyshev.SHARES
        inner = float(np.sum((self._values * offsets**order) @ chebyshev.WEIGHTS))
        return inner + sum(end.moment(order, centre) for end in self._ends)
