"""The Inverse-Gamma distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _logs, _special
from lecture5._arrays import redo
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.power_law import MIN_ARGUMENT, PowerLaw


@dataclass(frozen=True, repr=False)
class InverseGamma(Distribution):
    r"""A belief about a variance: one over a Gamma(shape, rate=scale).

    .. math:: f(v) = \frac{b^a}{\Gamma(a)} v^{-a-1} e^{-b/v}

    In SciPy this is ``invgamma(shape, scale=scale)``.

    Parameters
    ----------
    shape : float
        :math:`a > 0`. The mean is finite only above 1, and the variance above 2.
    scale : float
        :math:`b > 0`.

    Examples
    --------
    >>> InverseGamma(shape=6, scale=10).mean()
    2.0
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
        return mean * mean / (self.shape - 2) if self.shape > 2 else math.inf

    def mode(self) -> float:
        return self.scale / (self.shape + 1)

    def _logpdf(self, x: Values) -> Values:
        inside = _logs.log_poisson(self.shape, self.scale / x) + math.log(self.shape) - np.log(x)
        return np.where(x > 0, inside, -np.inf)

    def _cdf(self, x: Values) -> Values:
        return self._correct_tail(_special.gammaincc(self.shape, self.scale / x), x, upper=False)

    def _sf(self, x: Values) -> Values:
        return self._correct_tail(_special.gammainc(self.shape, self.scale / x), x, upper=True)

    def _ppf(self, q: Values) -> Values:
        return self._invert_quantile(_special.gammainccinv(self.shape, q), q, upper=False)

    def _isf(self, q: Values) -> Values:
        return self._invert_quantile(_special.gammaincinv(self.shape, q), q, upper=True)

    def _correct_tail(self, tail: Values, x: Values, *, upper: bool) -> Values:
        """Recompute ``tail`` where ``scale / x`` underflows. From a shape of 1, the sf does too."""

        def from_logs(x: Values) -> Values:
            log_u = math.log(self.scale) - np.log(x)
            return PowerLaw.from_gamma(self.shape).compute_tail(log_u, upper=not upper)

        return redo(tail, self.shape < 1 and self.scale / x < MIN_ARGUMENT, from_logs, x)

    def _invert_quantile(self, gamma: Values, q: Values, *, upper: bool) -> Values:
        """The quantile, from ``gamma``, that of ``scale / x``, which may have underflowed."""

        def from_logs(q: Values) -> Values:
            log_u = PowerLaw.from_gamma(self.shape).compute_log_quantile(q, upper=not upper)
            return np.exp(math.log(self.scale) - log_u)

        return redo(self.scale / gamma, self.shape < 1 and gamma < MIN_ARGUMENT, from_logs, q)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return np.divide(self.scale, generator.standard_gamma(self.shape, size))
