"""The Negative Binomial distribution."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from lecture5 import _checks, _logs, _special
from lecture5._arrays import either
from lecture5._format import format_number, format_probability
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Counts
from lecture5.distributions.gamma import Gamma

# From this count up, the tails equal a Gamma's to the last digit, and SciPy's can be NaN.
_GAMMA_LIMIT_COUNT = 1e100


@dataclass(frozen=True, repr=False)
class NegativeBinomial(Counts):
    r"""A Poisson count whose rate is uncertain: the Gamma-Poisson predictive.

    .. math:: f(y) = \frac{\Gamma(y+s)}{\Gamma(s)\,y!} p^s (1-p)^y

    In SciPy this is ``nbinom(size, probability)``.

    Parameters
    ----------
    size : float
        :math:`s > 0`, the Gamma's shape.
    probability : float
        :math:`p`, above 0. For a Gamma with rate :math:`r` it is :math:`r / (r + 1)`.

    Examples
    --------
    >>> round(NegativeBinomial(78, 6 / 7).sf(19), 6)
    0.055872
    """

    size: float
    probability: float

    def __post_init__(self) -> None:
        self._check(_checks.positive, "size", "probability")
        self._check(_checks.probability, "probability")

    @classmethod
    def _from_gamma(cls, shape: float, rate: float, exposure: float) -> Self:
        result = cls(shape, rate / (rate + exposure))
        # After many observations p is so near 1 that 1 - p would have few digits left.
        vars(result)["_complement"] = exposure / (rate + exposure)
        return result

    @cached_property
    def _complement(self) -> float:
        return 1 - self.probability

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self.size * self._complement / self.probability

    def var(self) -> float:
        return self.mean() / self.probability

    def std(self) -> float:
        return math.sqrt(self.size * self._complement) / self.probability

    def mode(self) -> float:
        peak = max(self.size - 1, 0) * self._complement / self.probability
        return float(math.floor(peak * (1 + 1e-15)))

    def _printed(self) -> list[str]:
        return [format_number(self.size), format_probability(self.probability)]

    def _logpdf(self, x: Values) -> Values:
        binomial = _logs.log_binomial(self.size, x, self.probability, self._complement)
        return binomial - (np.log(self.size + x) - math.log(self.size))

    def _cdf(self, x: Values) -> Values:
        if self.probability < 0.5:
            return either(
                x < _GAMMA_LIMIT_COUNT,
                lambda x: _special.betainc(self.size, x + 1, self.probability),
                lambda x: Gamma(self.size, self.probability / self._complement).cdf(x),
                x,
            )
        return _special.betaincc(x + 1, self.size, self._complement)

    def _sf(self, x: Values) -> Values:
        if self.probability < 0.5:
            return either(
                x < _GAMMA_LIMIT_COUNT,
                lambda x: _special.betaincc(self.size, x + 1, self.probability),
                lambda x: Gamma(self.size, self.probability / self._complement).sf(x),
                x,
            )
        return _special.betainc(x + 1, self.size, self._complement)

    def _rough_quantile(self, q: Array, *, upper: bool) -> Values:
        # A shifted Gamma with the same mean, variance and skewness is rarely a count off.
        p = self.probability
        shape, scale = 4 * self.size * self._complement / (2 - p) ** 2, (2 - p) / (2 * p)
        if shape < 1e-9:
            return np.zeros(q.shape)
        inverse = _special.gammainccinv if upper else _special.gammaincinv
        return np.nan_to_num(self.mean() + scale * (inverse(shape, q) - shape), nan=np.inf)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        scale = self._complement / self.probability
        return generator.poisson(generator.gamma(self.size, scale, size))
