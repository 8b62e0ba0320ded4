"""Tails of millions of counts, from four points in each run over which their probability is smooth.

The points are Gauss's rule for a sum, which is exact for a polynomial of degree 7.
"""

import numpy as np

from lecture5._types import Array, Curve, Values

_FIRST_RUNS = 1024
# Within these limits on a run, the rule is off by less than 1e-13: how far the log probability
# rises and bends among its points, and its length as a share of the way to the support's end.
_MOST_RISE, _MOST_BEND, _MOST_SHARE = 0.25, 0.002, 1 / 16
_LOG_UNDERFLOW = -900


class Sums:
    """The tails of the counts from 0 to ``last``. ``log_mass`` is analytic between those two."""

    def __init__(self, log_mass: Curve, last: int) -> None:
        self._log_mass = log_mass
        edges = np.linspace(0, last + 1, min(_FIRST_RUNS, last + 1) + 1).round()
        start, stop, starts, masses = edges[:-1], edges[1:], [], []
        while len(start):
            mass, logs = self._run(start, stop)
            is_smooth = np.ptp(logs, axis=0) < _MOST_RISE
            is_smooth &= abs(logs[0] - logs[1] - logs[2] + logs[3]) < _MOST_BEND
            is_inside = stop - start < _MOST_SHARE * np.minimum(start, last + 1 - stop)
            is_nothing = logs.max(axis=0) < _LOG_UNDERFLOW
            done = (stop - start <= 4) | (is_inside & (is_smooth | is_nothing))
            starts.append(start[done])
            masses.append(mass[done])
            quarters = np.linspace(start[~done], stop[~done], 5).round()
            start, stop = quarters[:-1].ravel(), quarters[1:].ravel()
        order = np.argsort(start := np.concatenate(starts))
        mass = np.concatenate(masses)[order]
        self._edges = np.append(start[order], last + 1)
        # Each tail is added up from its own end, so that a small one keeps its digits.
        self._before = np.append(0, np.cumsum(mass))
        self._after = np.append(np.cumsum(mass[::-1])[::-1], 0)

    def up_to(self, count: Array) -> Values:
        """The probability of each count or fewer."""
        run = self._edges.searchsorted(count, side="right") - 1
        return self._before[run] + self._run(self._edges[run], count + 1)[0]

    def above(self, count: Array) -> Values:
        """The probability of more than each count, which is below the last."""
        run = self._edges.searchsorted(count + 1, side="right")
        return self._after[run] + self._run(count + 1, self._edges[run])[0]

    def _run(self, start: Array, stop: Array) -> tuple[Array, Array]:
        """The probability of ``range(start, stop)``, and the log of it at the rule's points."""
        length = stop - start
        # The recurrence of Gram's polynomials, and the squared roots of the fourth.
        one, two, three = (k * k * (length**2 - k * k) / (16 * k * k - 4) for k in (1, 2, 3))
        middle = (one + two + three) / 2
        spread = np.sqrt(middle**2 - one * three)
        outer_share = (one - middle + spread) / (2 * spread)
        inner, outer = np.sqrt(np.maximum([middle - spread, middle + spread], 0))
        points = (start + stop - 1) / 2 + np.array([-outer, -inner, inner, outer])
        # In a run of up to four, the points are the counts themselves.
        logs = self._log_mass(np.where(length <= 4, points.round(), points))
        a, b, c, d = np.exp(logs)
        return length / 2 * (outer_share * (a + d) + (1 - outer_share) * (b + c)), logs
