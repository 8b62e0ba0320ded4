"""The Student t distribution."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lecture5 import _checks, _logs, _special
from lecture5._arrays import MANY_POINTS, either, interpolated, quantiles, redo
from lecture5._format import format_location, format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.errors import UndefinedError

# Past this many scales, squaring may overflow, and the tail is a pure power law.
_FAR = 1e100
# Past this, the quantiles are a Normal's to the last digit, and a Beta's would underflow.
_NORMAL_DF = 1e20


@dataclass(frozen=True, repr=False)
class StudentT(Distribution):
    r"""A bell curve with heavy tails: a Normal whose variance is uncertain.

    .. math:: f(x) \propto \left(1 + \frac{(x-m)^2}{\nu s^2}\right)^{-(\nu+1)/2}

    In SciPy this is ``t(df, location, scale)``.

    Parameters
    ----------
    df : float
        Degrees of freedom, :math:`\nu > 0`. The mean exists only above 1, and the variance is
        finite only above 2.
    location : float
        The centre, :math:`m`.
    scale : float
        :math:`s > 0`, which is less than the standard deviation.

    Examples
    --------
    >>> StudentT(df=4, location=10, scale=3).var()
    18.0
    """

    df: float
    location: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        self._check(_checks.positive, "df", "scale")
        self._check(_checks.finite, "location")

    def support(self) -> Interval:
        return -math.inf, math.inf

    def mean(self) -> float:
        if self.df <= 1:
            raise UndefinedError(f"{self} has no mean: that needs df above 1")
        return self.location

    def var(self) -> float:
        return self.scale * self.scale * self.df / (self.df - 2) if self.df > 2 else math.inf

    def mode(self) -> float:
        return self.location

    def hdi(self, confidence: float = 0.95) -> Interval:
        return self.interval(confidence)

    def _printed(self) -> list[str]:
        location = format_location(self.location, self.scale)
        return [format_number(self.df), location, format_number(self.scale)]

    @property
    def _unit(self) -> float:
        return self.scale * math.sqrt(self.df)

    @cached_property
    def _log_norm(self) -> float:
        """``-log B(df / 2, 1 / 2)``, without subtracting two large log Gammas."""
        half = self.df / 2
        excess = float(_logs.factorial_excess(half + 0.5) - _logs.factorial_excess(half))
        return excess + (half - 0.5) * math.log1p(0.5 / half) - 0.5 + math.log(half / math.pi) / 2

    def _logpdf(self, x: Values) -> Values:
        z = abs(x - self.location) / self._unit
        fall = redo(np.log1p(z * z), z >= _FAR, lambda z: 2 * np.log(z), z)
        return self._log_norm - math.log(self._unit) - (self.df + 1) / 2 * fall

    def _beyond(self, distance: Values) -> Values:
        """The probability of lying more than ``distance`` above the centre."""
        t = abs(distance) / self.scale
        if len(t) < MANY_POINTS:
            tail = self._standard_tail(t)
        else:
            tail = interpolated(
                self._standard_tail,
                t,
                lambda t: np.log1p(np.log1p(t)),
                lambda place: np.expm1(np.expm1(place)),
            )
        if self.df < 1:  # The tail is still far from 0 where t overflows.
            log_z = np.log(abs(distance)) - math.log(self._unit)
            redo(tail, t > _FAR, self._power_law, log_z)
        return abs((distance < 0) - tail)

    def _standard_tail(self, t: Array) -> Values:
        """The probability above ``t`` scales, from 0 up."""
        if self.df == 1:
            return np.arctan2(1, t) / math.pi
        half, z = self.df / 2, t / math.sqrt(self.df)
        square = z * z
        rest = 1 / (1 + square)
        share = square * rest
        # Within 2 scales the tail is over 0.02, so taking it from a half loses little.
        is_central = z < min(2 / math.sqrt(self.df), 3)
        a, b = np.where(is_central, 0.5, half), np.where(is_central, half, 0.5)
        tail = abs(is_central - _special.betainc(a, b, np.where(is_central, share, rest))) / 2
        if half > 100:  # Rounding rest has cost df / 2 rounding errors, which its density undoes.
            lost = np.where(is_central | (z > 1), 0, (1 - rest - share) / z)
            tail += lost * np.exp(self._log_norm + (half - 1.5) * np.log(rest)) / 2
        if half > 1e8:  # No straight line undoes so many.
            redo(tail, ~is_central & (z < 1), lambda x: _special.betaincc(0.5, half, x) / 2, share)
        return redo(tail, z >= _FAR, lambda z: self._power_law(np.log(z)), z)

    def _power_law(self, log_z: Values) -> Values:
        return np.exp(self._log_norm - self.df * log_z) / self.df

    def _invert_power_law(self, q: Values) -> Values:
        return (self._log_norm - np.log(q) - math.log(self.df)) / self.df

    def _distance(self, q: Values) -> Values:
        """The inverse of ``_beyond``, for q up to a half."""
        if self.df > _NORMAL_DF:
            return abs(_special.ndtri(q)) * self.scale
        if type(q) is float and q > 1e-4 and self.df >= 4:  # The usual interval, without arrays.
            share = _special.betainccinv(0.5, self.df / 2, 2 * q)
            return math.sqrt(share / (1 - share)) * self._unit
        if np.size(q) < MANY_POINTS or self.df in (1, 2, 4):  # Those have closed forms.
            return self._scale_distance(self._standard_distance(np.asarray(q)), q)

        # The distance itself falls to 0, where no polynomial would keep its relative accuracy.
        def slope(q: Array) -> Values:
            q = np.minimum(q, 0.5 - 1e-9)
            return self._standard_distance(q) / (1 - 2 * q)

        return self._scale_distance(quantiles(slope, q) * (1 - 2 * q), q)

    def _scale_distance(self, z: Values, q: Values) -> Values:
        """``z * _unit``, also where ``z``, the standard distance for ``q``, has overflowed."""

        def from_logs(q: Values) -> Values:
            return np.exp(self._invert_power_law(q) + math.log(self._unit))

        return redo(z * self._unit, self.df < 1 and z > _FAR, from_logs, q)

    def _standard_distance(self, q: Array) -> Values:
        """The same, in units of ``_unit``."""
        half = self.df / 2
        if self.df == 1:
            return np.sin(math.pi * (0.5 - q)) / np.sin(math.pi * q)
        if self.df == 2:
            return (0.5 - q) / np.sqrt(q * (1 - q))
        if self.df == 4:
            third = np.arctan2(0.5 - q, root := np.sqrt(q * (1 - q))) / 3
            return np.sqrt(np.sin(third) * np.sin(2 * third) / root)

        def central(q: Array) -> Values:
            share = _special.betainccinv(0.5, half, 2 * q)
            return np.sqrt(share / (1 - share))

        def outer(q: Array) -> Values:
            z = np.exp(self._invert_power_law(q))
            return redo(
                z, z < _FAR, lambda q: np.sqrt(1 / _special.betaincinv(half, 0.5, 2 * q) - 1), q
            )

        # Up to a distance of 3, 1 - share is at least a tenth, and keeps its digits.
        return either(q > _special.betainc(half, 0.5, 0.1) / 2, central, outer, q)

    def _cdf(self, x: Values) -> Values:
        return self._beyond(self.location - x)

    def _sf(self, x: Values) -> Values:
        return self._beyond(x - self.location)

    def _ppf(self, q: Values) -> Values:
        return self.location - self._distance(q)

    def _isf(self, q: Values) -> Values:
        return self.location + self._distance(q)

    def _inner_quantile(self, q: Array, *, upper: bool) -> Values:
        distance = self._distance(np.minimum(q, 1 - q))
        return self.location + np.copysign(distance, 0.5 - q if upper else q - 0.5)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self.location + self.scale * generator.standard_t(self.df, size)
