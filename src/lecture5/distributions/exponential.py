"""The Exponential distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution


@dataclass(frozen=True, repr=False)
class Exponential(Distribution):
    r"""The wait for an event that comes at a constant rate.

    .. math:: f(t) = \lambda e^{-\lambda t}

    In SciPy this is ``expon(scale=1 / rate)``.

    Parameters
    ----------
    rate : float
        :math:`\lambda > 0`, in events per unit of time.

    Examples
    --------
    >>> Exponential(rate=4).mean()
    0.25
    """

    rate: float

    def __post_init__(self) -> None:
        self._check(_checks.positive, "rate")

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return 1 / self.rate

    def var(self) -> float:
        return 1 / self.rate / self.rate

    def mode(self) -> float:
        return 0.0

    def _logpdf(self, x: Values) -> Values:
        return np.log(self.rate) - self.rate * x

    def _cdf(self, x: Values) -> Values:
        return -np.expm1(-self.rate * x)

    def _sf(self, x: Values) -> Values:
        return np.exp(-self.rate * x)

    def _ppf(self, q: Values) -> Values:
        return -np.log1p(-q) / self.rate

    def _isf(self, q: Values) -> Values:
        return -np.log(q) / self.rate

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return generator.standard_exponential(size) / self.rate
