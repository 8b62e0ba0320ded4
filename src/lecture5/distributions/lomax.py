"""The Lomax distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._arrays import redo
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution


@dataclass(frozen=True, repr=False)
class Lomax(Distribution):
    r"""The next waiting time, when its rate is Gamma(shape, rate=scale).

    .. math:: f(t) = \frac{s}{r} \left(1 + \frac{t}{r}\right)^{-(s+1)}

    In SciPy this is ``lomax(shape, scale=scale)``.

    Parameters
    ----------
    shape : float
        :math:`s > 0`. The mean is finite only above 1, and the variance above 2.
    scale : float
        :math:`r > 0`: the Gamma's rate, which is a length of time.

    Examples
    --------
    >>> Lomax(shape=5, scale=12).mean(), Lomax(shape=1, scale=12).mean()
    (3.0, inf)
    """

    shape: float
    scale: float

    def __post_init__(self) -> None:
        self._check(_checks.positive, "shape", "scale")

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self.scale / (self.shape - 1) if self.shape > 1 else math.inf

    def var(self) -> float:
        mean = self.mean()
        return mean * mean * self.shape / (self.shape - 2) if self.shape > 2 else math.inf

    def mode(self) -> float:
        return 0.0

    def _logpdf(self, x: Values) -> Values:
        return math.log(self.shape / self.scale) - (self.shape + 1) * self._to_log_scale(x)

    def _cdf(self, x: Values) -> Values:
        return -np.expm1(-self.shape * self._to_log_scale(x))

    def _sf(self, x: Values) -> Values:
        return np.exp(-self.shape * self._to_log_scale(x))

    def _ppf(self, q: Values) -> Values:
        return self._from_log_scale(-np.log1p(-q) / self.shape)

    def _isf(self, q: Values) -> Values:
        return self._from_log_scale(-np.log(q) / self.shape)

    def _to_log_scale(self, x: Values) -> Values:
        """``log(1 + x / scale)``, also where the quotient overflows."""
        t = np.log1p(x / self.scale)
        return redo(t, self.scale < 1 and t > 700, lambda x: np.log(x) - math.log(self.scale), x)

    def _from_log_scale(self, t: Values) -> Values:
        """The inverse of ``_to_log_scale``."""
        x = self.scale * np.expm1(t)
        return redo(x, self.scale < 1 and t > 700, lambda t: np.exp(t + math.log(self.scale)), t)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self.scale * generator.pareto(self.shape, size)
