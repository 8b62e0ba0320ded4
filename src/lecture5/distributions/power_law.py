"""Tails where a standardised argument, such as ``rate * x``, is outside the range of a float."""

import math
from typing import NamedTuple

import numpy as np

from lecture5 import _special
from lecture5._types import Values

MIN_ARGUMENT = 1e-290
_LOG_MIN_ARGUMENT = math.log(MIN_ARGUMENT)


class PowerLaw(NamedTuple):
    """A positive U whose cdf is proportional to ``u**power`` below ``MIN_ARGUMENT``."""

    power: float
    #: The cdf and the sf of U at ``MIN_ARGUMENT``.
    below: float
    above: float

    @classmethod
    def from_gamma(cls, shape: float) -> "PowerLaw":
        tails = _special.gammainc(shape, MIN_ARGUMENT), _special.gammaincc(shape, MIN_ARGUMENT)
        return cls(shape, *map(float, tails))

    def compute_tail(self, log_u: Values, *, upper: bool) -> Values:
        exponent = self.power * (log_u - _LOG_MIN_ARGUMENT)
        return (
            self.above - self.below * np.expm1(exponent) if upper else self.below * np.exp(exponent)
        )

    def compute_log_quantile(self, q: Values, *, upper: bool) -> Values:
        exponent = np.log1p((self.above - q) / self.below) if upper else np.log(q / self.below)
        return _LOG_MIN_ARGUMENT + exponent / self.power
