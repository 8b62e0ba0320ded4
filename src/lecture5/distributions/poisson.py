"""The Poisson distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _logs, _special
from lecture5._types import Interval, Values
from lecture5.distributions.base import Counts


@dataclass(frozen=True, repr=False)
class Poisson(Counts):
    r"""The number of independent events that come at a constant rate.

    .. math:: f(y) = \frac{\lambda^y e^{-\lambda}}{y!}

    In SciPy this is ``poisson(rate)``.

    Parameters
    ----------
    rate : float
        :math:`\lambda > 0`, which is both the mean and the variance.

    Examples
    --------
    >>> round(Poisson(12).pmf(13), 7)
    0.1055704
    """

    rate: float

    def __post_init__(self) -> None:
        self._check(_checks.positive, "rate")

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self.rate

    def var(self) -> float:
        return self.rate

    def mode(self) -> float:
        return float(math.floor(self.rate))

    def _logpdf(self, x: Values) -> Values:
        return _logs.log_poisson(x, self.rate)

    def _cdf(self, x: Values) -> Values:
        return _special.gammaincc(x + 1, self.rate)

    def _sf(self, x: Values) -> Values:
        return _special.gammainc(x + 1, self.rate)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return generator.poisson(self.rate, size)
