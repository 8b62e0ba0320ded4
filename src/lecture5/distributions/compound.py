"""The predictive distribution for a parameter that has no conjugate form."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lecture5._types import Array, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.integrated import MAX_MAGNITUDE, IntegratedDensity
from lecture5.errors import PrecisionError
from lecture5.integration import chebyshev

# Tails of the threshold between which its density is smooth, as deep as a deep table.
_DEEP_TAILS = np.append(2.0 ** -np.arange(1, 40), 10.0 ** -np.arange(12, 305, 3))
_LOG_NEGLIGIBLE = 50
# The lower quantiles of a threshold with a smaller mean underflow.
_MIN_THRESHOLD = 1e-200


@dataclass(frozen=True, repr=False)
class Compound(IntegratedDensity):
    """New data, averaged over a distribution of the data model's parameter θ.

    A family subclasses this with its data model, its support and its moments.
    """

    parameter: Distribution

    #: Whether a larger θ makes for larger data.
    _rising: ClassVar[bool] = True

    @abstractmethod
    def _given(self, theta: Values) -> Distribution:
        """The data's distribution at each θ."""

    @abstractmethod
    def _threshold(self, y: float) -> Distribution:
        """The T for which P(Y ≤ y | θ) is P(T > θ), or P(T < θ) if not ``_rising``.

        Its bump is also where θ makes y likely, however narrow that stretch is.
        """

    def __repr__(self) -> str:
        return f"Predictive({self.parameter})"

    def _single_peaked(self) -> bool:
        return False

    def _landmarks(self) -> Array:
        thetas = self.parameter._table.quantile(np.array([1e-6, 0.01, 0.1, 0.3, 0.5]), upper=False)
        thetas = np.append(
            thetas, self.parameter._table.quantile(np.array([1e-6, 0.01, 0.1, 0.3]), upper=True)
        )
        thetas = np.where(thetas == 0, 1e-100, thetas).tolist()
        marks: Array = np.concatenate([self._given(theta)._landmarks()[7:-7:3] for theta in thetas])
        return marks[np.isfinite(marks)]

    def _integrate_density(self, x: Array, *, deep: bool) -> Array:
        table = self.parameter._get_table(deep=deep)

        def density(y: float) -> float:
            first, last = table.landmarks[[0, -1]]
            breaks = np.union1d(table.landmarks, self._threshold(y)._landmarks().clip(first, last))
            if deep:
                log_masses = table.log_density(breaks) + np.log(np.gradient(breaks))
                breaks = _trim(breaks, log_masses + self._given(breaks)._logpdf(np.float64(y)))
            theta, weights = table.rule(breaks)
            return float(weights @ np.exp(self._given(theta)._logpdf(np.float64(y))))

        return np.array([max(density(y), 0.0) for y in x.tolist()])

    def _probability(self, y: float, *, upper: bool, deep: bool) -> float:
        # Integrating θ's own tail against T needs no special function at each node.
        threshold, table = self._threshold(y), self.parameter._get_table(deep=deep)
        (low, high), side = threshold.support(), upper == self._rising
        if low == 0 and not 1 / MAX_MAGNITUDE < threshold.mean() < MAX_MAGNITUDE:
            if threshold.mean() < _MIN_THRESHOLD and not self._is_approximate:
                raise PrecisionError.for_tail(self, f"x={y:g}")
            # The table has no panels here, so the threshold needs all of its own.
            marks = np.append(threshold.ppf(_DEEP_TAILS[::-1]), threshold.isf(_DEEP_TAILS))
        else:
            marks = threshold._landmarks()
        if not deep:
            low, high = max(low, marks[0]), min(high, marks[-1])
        breaks = np.unique(np.clip(np.append(marks, table.landmarks), low, high))
        outside = 0.0
        if deep:
            # Where θ's tail has reached 1, the integral is T's own tail.
            tails = table.tail(breaks, upper=side)
            is_full = tails > 1 - 1e-12
            if is_full.any():
                edge = breaks[is_full][-1 if side else 0]
                outside = threshold.cdf(edge) if side else threshold.sf(edge)
                is_kept = ~is_full | (breaks == edge)
                breaks, tails = breaks[is_kept], tails[is_kept]
            if len(breaks) > 1:
                log_masses = threshold.logpdf(breaks) + np.log(np.gradient(breaks))
                breaks = _trim(breaks, log_masses + np.log(tails))
        theta, weights = chebyshev.rule(breaks)
        probability = outside + float(
            (weights * threshold.pdf(theta)) @ table.tail(theta, upper=side)
        )
        if deep and probability < table.min_tails[side]:
            raise PrecisionError.for_tail(self, f"x={y:g}")
        return probability

    def _integrate_tail(self, x: Array, *, upper: bool, deep: bool) -> Values:
        return [self._probability(y, upper=upper, deep=deep) for y in x.tolist()]

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self._given(self.parameter.rvs(size, generator))._draw(generator, size)


def _trim(breaks: Array, log_sizes: Values) -> Array:
    """The run of ``breaks`` outside which an integrand, of ``log_sizes`` there, is negligible."""
    kept = np.flatnonzero(~(log_sizes < np.max(log_sizes) - _LOG_NEGLIGIBLE))
    return breaks[max(kept[0] - 1, 0) : kept[-1] + 2]
