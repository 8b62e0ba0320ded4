"""A distribution moved along its axis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._format import format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.dependence import set_variable


@dataclass(frozen=True, repr=False)
class Shifted(Distribution):
    r"""A distribution moved along its axis, also written ``by + distribution``.

    .. math:: f(x) = g(x - c)

    Parameters
    ----------
    distribution : Distribution
        The one to move, with density :math:`g`.
    by : float
        The distance :math:`c`, which for counts must be whole.

    Examples
    --------
    >>> from lecture5 import Gamma
    >>> skewed = 160 + Gamma(1, 0.2)
    >>> skewed, skewed.mean(), skewed.std()
    (160 + Gamma(1, 0.2), 165.0, 5.0)
    """

    distribution: Distribution
    by: float

    def __post_init__(self) -> None:
        if not isinstance(self.distribution, Distribution):
            raise TypeError(
                f"distribution must be like Gamma(1, 0.2), got {_checks.show(self.distribution)}"
            )
        self._check(_checks.finite, "by")
        if self.discrete and not self.by.is_integer():
            raise ValueError(f"by must be a whole number to shift counts, got {self.by}")
        if variable := self.distribution._variable:
            set_variable(self, variable._replace(offset=variable.offset + self.by))

    def __repr__(self) -> str:
        return f"{format_number(self.by, digits=15)} + {self.distribution}"

    @property
    def discrete(self) -> bool:
        return self.distribution.discrete

    def support(self) -> Interval:
        return self._moved(self.distribution.support())

    def mean(self) -> float:
        return self.distribution.mean() + self.by

    def var(self) -> float:
        return self.distribution.var()

    def mode(self) -> float:
        return self.distribution.mode() + self.by

    def hdi(self, confidence: float = 0.95) -> Interval:
        return self._moved(self.distribution.hdi(confidence))

    @property
    def _operands(self) -> tuple[Distribution]:
        return (self.distribution,)

    @property
    def _approximation(self) -> Distribution:
        inner = self.distribution._approximation
        return self if inner is self.distribution else Shifted(inner, self.by)

    def _check_log_density(self, x: Array, height: Array) -> None:
        self.distribution._check_log_density(x - self.by, height)

    def _moved(self, interval: Interval) -> Interval:
        return interval[0] + self.by, interval[1] + self.by

    def _landmarks(self) -> Array:
        return self.distribution._landmarks() + self.by

    def _logpdf(self, x: Values) -> Values:
        # Rounding must not push an end of the support outside it.
        return self.distribution._log_density(np.clip(x - self.by, *self.distribution.support()))

    def _cdf(self, x: Values) -> Values:
        return self.distribution.cdf(x - self.by)

    def _sf(self, x: Values) -> Values:
        return self.distribution.sf(x - self.by)

    def _ppf(self, q: Values) -> Values:
        return self.distribution.ppf(q) + self.by

    def _isf(self, q: Values) -> Values:
        return self.distribution.isf(q) + self.by

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self.distribution._draw(generator, size) + self.by
