"""The Gamma distribution."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lecture5 import _checks, _logs, _special
from lecture5._arrays import redo
from lecture5._types import Interval, Values
from lecture5.belief import equal_tails, match_belief, solve_positive, stated
from lecture5.distributions.base import Distribution
from lecture5.distributions.power_law import MIN_ARGUMENT, PowerLaw


@dataclass(frozen=True, repr=False)
class Gamma(Distribution):
    r"""A belief about a rate, or any other positive quantity.

    .. math:: f(\lambda) = \frac{r^s}{\Gamma(s)} \lambda^{s-1} e^{-r\lambda}

    In SciPy this is ``gamma(shape, scale=1 / rate)``.

    Parameters
    ----------
    shape : float
        :math:`s > 0`.
    rate : float
        :math:`r > 0`. This is a rate, not a scale: the mean is :math:`s / r`.

    Examples
    --------
    >>> Gamma(shape=24, rate=2).mean()
    12.0
    """

    shape: float
    rate: float

    def __post_init__(self) -> None:
        self._check(_checks.positive, "shape", "rate")

    @classmethod
    def from_belief(
        cls,
        *,
        mean: float | None = None,
        between: Interval | None = None,
        probability: float = 0.95,
        sd: float | None = None,
    ) -> Self:
        """The Gamma with this ``mean`` that puts ``probability`` in the interval ``between``.

        ``between`` alone leaves equal tails, and ``sd`` may take its place beside ``mean``.

        The belief is about the rate itself, not about the counts that it produces.

        Examples
        --------
        >>> Gamma.from_belief(mean=12, between=(5, 20), probability=0.95)
        Gamma(9.190832, 0.765903)
        """
        way = stated(mean, between, sd)
        if way == "interval":
            low, high, tail = equal_tails(between, probability, (0, math.inf))

            def with_top(shape: float) -> Any:
                return cls(shape, max(cls(shape, 1).isf(tail), 1e-300) / high)

            shape = solve_positive(lambda s: with_top(s).cdf(low) - tail, (low, high))
            return cls(shape, with_top(shape).rate)
        centre = _checks.positive("mean", mean)

        def build(spread: float) -> Any:
            return cls((centre / spread) ** 2, centre / spread / spread)

        prior: Self = (
            build(_checks.positive("sd", sd))
            if way == "sd"
            else match_belief(build, centre, between, probability)
        )
        return prior

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self.shape / self.rate

    def var(self) -> float:
        return self.shape / self.rate / self.rate

    def std(self) -> float:
        return math.sqrt(self.shape) / self.rate

    def mode(self) -> float:
        return max(self.shape - 1, 0) / self.rate

    def __truediv__(self, other: Distribution) -> Distribution:
        from lecture5.distributions.odds import GammaRatio

        return GammaRatio(self, other) if isinstance(other, Gamma) else super().__truediv__(other)

    def _logpdf(self, x: Values) -> Values:
        return _logs.log_gamma(x, self.shape, self.rate)

    def _cdf(self, x: Values) -> Values:
        return self._correct_tail(_special.gammainc(self.shape, self.rate * x), x, upper=False)

    def _sf(self, x: Values) -> Values:
        return self._correct_tail(_special.gammaincc(self.shape, self.rate * x), x, upper=True)

    def _ppf(self, q: Values) -> Values:
        return self._scale_quantile(_special.gammaincinv(self.shape, q), q, upper=False)

    def _isf(self, q: Values) -> Values:
        return self._scale_quantile(_special.gammainccinv(self.shape, q), q, upper=True)

    def _correct_tail(self, tail: Values, x: Values, *, upper: bool) -> Values:
        """Recompute ``tail`` where ``rate * x`` underflows. From a shape of 1, the cdf does too."""

        def from_logs(x: Values) -> Values:
            log_u = np.log(x) + math.log(self.rate)
            return PowerLaw.from_gamma(self.shape).compute_tail(log_u, upper=upper)

        return redo(tail, self.shape < 1 and self.rate * x < MIN_ARGUMENT, from_logs, x)

    def _scale_quantile(self, standard: Values, q: Values, *, upper: bool) -> Values:
        """The quantile, from ``standard``, its value at a rate of 1, which may have underflowed."""

        def from_logs(q: Values) -> Values:
            log_u = PowerLaw.from_gamma(self.shape).compute_log_quantile(q, upper=upper)
            return np.exp(log_u - math.log(self.rate))

        return redo(standard / self.rate, self.shape < 1 and standard < MIN_ARGUMENT, from_logs, q)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return generator.standard_gamma(self.shape, size) / self.rate
