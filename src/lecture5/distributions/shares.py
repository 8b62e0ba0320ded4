"""Weighted sums of the shares of a Dirichlet distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5._format import format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.beta import Beta
from lecture5.distributions.combined import Combination


@dataclass(frozen=True, repr=False)
class ScaledBeta(Distribution):
    """Beta(``alpha``, ``beta``), mapped linearly onto the range from ``low`` to ``high``."""

    alpha: float
    beta: float
    low: float
    high: float

    def support(self) -> Interval:
        return self.low, self.high

    def mean(self) -> float:
        return (self.alpha * self.high + self.beta * self.low) / (self.alpha + self.beta)

    def var(self) -> float:
        return self._from_low.var() * self._width**2

    @property
    def _width(self) -> float:
        return self.high - self.low

    @property
    def _from_low(self) -> Beta:
        return Beta(self.alpha, self.beta)

    @property
    def _from_high(self) -> Beta:
        """The distance from ``high``, which keeps its precision near that edge."""
        return Beta(self.beta, self.alpha)

    def _single_peaked(self) -> bool:
        return self._from_low._single_peaked()

    def _logpdf(self, x: Values) -> Values:
        below, above = (x - self.low) / self._width, (self.high - x) / self._width
        height = np.where(
            below < above, self._from_low.logpdf(below), self._from_high.logpdf(above)
        )
        return height - math.log(self._width)

    def _cdf(self, x: Values) -> Values:
        return self._from_low.cdf((x - self.low) / self._width)

    def _sf(self, x: Values) -> Values:
        return self._from_high.cdf((self.high - x) / self._width)

    def _ppf(self, q: Values) -> Values:
        return self.low + self._width * self._from_low.ppf(q)

    def _isf(self, q: Values) -> Values:
        return self.high - self._width * self._from_high.ppf(q)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self.low + self._width * self._from_low._draw(generator, size)


class ShareDifference(Combination):
    """A difference of two shares, as the product of two independent factors.

    ``second`` is their sum, a ``Beta``. ``first`` is their difference over that sum, a
    ``ScaledBeta``.
    """

    def __repr__(self) -> str:
        sd = self.std()
        mean = format_number(self.mean(), sd, digits=5)
        return f"ShareDifference(mean={mean}, sd={format_number(sd, digits=5)})"

    def mean(self) -> float:
        return self.first.mean() * self.second.mean()

    def var(self) -> float:
        mean, variance = self.second.mean(), self.second.var()
        return self.first.var() * (variance + mean * mean) + self.first.mean() ** 2 * variance

    def _combine(self, x: Values, y: Values) -> Values:
        return x * y

    def _first_at(self, z: Values, y: Values) -> Values:
        return z / y

    def _second_at(self, z: Values, x: Values) -> Values:
        return z / x

    def _slopes(self, z: Values, y: Values) -> tuple[Values, Values]:
        return 1 / y, z / y / y

    def _logpdf(self, x: Values) -> Values:
        # At 0 the curve runs along an axis: the density is that of ``first`` times E[1 / second].
        alpha, beta = self.second.parameters.values()
        factor = (alpha + beta - 1) / (alpha - 1) if alpha > 1 else math.inf
        return np.where(x == 0, self.first.logpdf(0) + math.log(factor), super()._logpdf(x))

    def _is_pole(self, z: Array) -> Values:
        return super()._is_pole(z) & (z != 0)
