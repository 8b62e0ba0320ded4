"""Distributions that effect sizes are made of."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5._format import format_number
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.combined import Difference
from lecture5.distributions.gamma import Gamma
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.distributions.normal import Normal
from lecture5.distributions.student_t import StudentT


def standardised(centre: float, spread: float, variance: InverseGamma) -> Distribution:
    """Cohen's d = μ / σ, where σ² follows ``variance`` and μ given σ is N(centre, (spread σ)²).

    That is centre / σ plus independent Normal noise.
    """
    noise = Normal(0, spread)
    if abs(centre) * math.sqrt(variance.shape / variance.scale) < 1e-15 * spread:
        return noise
    size = _Root(Gamma(variance.shape, variance.scale / centre / centre))
    return _CohensD(size, noise) if centre > 0 else _CohensD(noise, size)


class _CohensD(Difference):
    def __repr__(self) -> str:
        sd = self.std()
        mean = format_number(self.mean(), sd, digits=5)
        return f"CohensD(mean={mean}, sd={format_number(sd, digits=5)})"

    def _single_peaked(self) -> bool:
        return True


@dataclass(frozen=True, repr=False)
class _Root(Distribution):
    """The square root of a Gamma variable."""

    square: Gamma

    def __repr__(self) -> str:
        return f"√{self.square}"

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return math.sqrt(self.square.mean()) * math.exp(self._log_shortfall())

    def var(self) -> float:
        return -self.square.mean() * math.expm1(2 * self._log_shortfall())

    def _log_shortfall(self) -> float:
        """The log of the mean root over the root of the mean. A t's constant holds the Gammas."""
        shape = self.square.shape
        return StudentT(2 * shape)._log_norm + math.log(math.pi / shape) / 2

    def _logpdf(self, x: Values) -> Values:
        # The square of anything smaller would round to 0.
        x = np.maximum(x, 1e-150)
        return self.square.logpdf(x * x) + np.log(2 * x)

    def _cdf(self, x: Values) -> Values:
        return self.square.cdf(x * x)

    def _sf(self, x: Values) -> Values:
        return self.square.sf(x * x)

    def _ppf(self, q: Values) -> Values:
        return np.sqrt(self.square.ppf(q))

    def _isf(self, q: Values) -> Values:
        return np.sqrt(self.square.isf(q))

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return np.sqrt(self.square._draw(generator, size))
