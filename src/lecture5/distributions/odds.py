"""The odds of a Beta proportion, and the ratio of two Gammas, which is a multiple of such odds."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.beta import Beta
from lecture5.distributions.combined import Ratio
from lecture5.distributions.dependence import require_independent
from lecture5.distributions.gamma import Gamma
from lecture5.distributions.power_law import MIN_ARGUMENT, PowerLaw


@dataclass(frozen=True, repr=False)
class Odds(Distribution):
    """π / (1 − π), for a proportion π with a Beta distribution."""

    chance: Beta

    def __repr__(self) -> str:
        return f"Odds({self.chance})"

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self.chance.alpha / (self.chance.beta - 1) if self.chance.beta > 1 else math.inf

    def var(self) -> float:
        beta = self.chance.beta
        return self.mean() * (self.mean() + 1) / (beta - 2) if beta > 2 else math.inf

    @property
    def _failure(self) -> Beta:
        """Floats are too coarse near 1, so large odds are worked out from 1 − π."""
        return Beta(self.chance.beta, self.chance.alpha)

    def _landmarks(self) -> Array:
        return self.ppf([1e-9, 1e-3, 0.1, 0.5, 0.9, 1 - 1e-3, 1 - 1e-9])

    def _logpdf(self, x: Values) -> Values:
        height = np.where(x < 1, self.chance.logpdf(x / (1 + x)), self._failure.logpdf(1 / (1 + x)))
        return height - 2 * np.log1p(x)

    def _cdf(self, x: Values) -> Values:
        return np.where(x < 1, self.chance.cdf(x / (1 + x)), self._failure.sf(1 / (1 + x)))

    def _sf(self, x: Values) -> Values:
        return np.where(x < 1, self.chance.sf(x / (1 + x)), self._failure.cdf(1 / (1 + x)))

    def _ppf(self, q: Values) -> Values:
        return np.divide(self.chance.ppf(q), self._failure.isf(q))

    def _isf(self, q: Values) -> Values:
        return np.divide(self.chance.isf(q), self._failure.ppf(q))

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        successes, failures = self.chance.alpha, self.chance.beta
        return generator.standard_gamma(successes, size) / generator.standard_gamma(failures, size)


@dataclass(frozen=True, repr=False)
class GammaRatio(Ratio):
    """``first / second`` in closed form, which holds however heavy the tails are."""

    first: Gamma
    second: Gamma

    def __post_init__(self) -> None:
        require_independent(self.first, self.second)

    def mean(self) -> float:
        return self._scale * self._odds.mean()

    def var(self) -> float:
        return self._scale * self._scale * self._odds.var()

    def interval(self, confidence: float = 0.95) -> Interval:
        return Distribution.interval(self, confidence)

    @property
    def _scale(self) -> float:
        return self.second.rate / self.first.rate

    @cached_property
    def _odds(self) -> Odds:
        return Odds(Beta(self.first.shape, self.second.shape))

    @cached_property
    def _approximation(self) -> Distribution:
        return self

    def _require_panels(self, x: Array) -> None:
        """A closed form needs none."""

    def _single_peaked(self) -> bool:
        return True

    def _logpdf(self, x: Values) -> Values:
        return self._odds.logpdf(x / self._scale) - math.log(self._scale)

    def _compute_tail(self, x: Array, *, upper: bool) -> Values:
        odds, log_odds = x / self._scale, np.log(x) - math.log(self._scale)
        tail = self._odds.sf(odds) if upper else self._odds.cdf(odds)
        for sign, is_outside in ((1, odds < MIN_ARGUMENT), (-1, odds > 1 / MIN_ARGUMENT)):
            if is_outside.any():
                law, is_upper = self._get_power_law(sign), upper == (sign > 0)
                tail[is_outside] = law.compute_tail(sign * log_odds[is_outside], upper=is_upper)
        return tail

    def _solve(self, q: Array, *, upper: bool) -> Values:
        odds = np.asarray(self._odds.isf(q) if upper else self._odds.ppf(q))
        x = odds * self._scale
        for sign, is_outside in ((1, odds < MIN_ARGUMENT), (-1, odds > 1 / MIN_ARGUMENT)):
            if is_outside.any():
                law, is_upper = self._get_power_law(sign), upper == (sign > 0)
                log_odds = sign * law.compute_log_quantile(q, upper=is_upper)
                x = np.where(is_outside, np.exp(log_odds + math.log(self._scale)), x)
        return x

    def _get_power_law(self, sign: int) -> PowerLaw:
        """The law of the odds near 0 if ``sign`` is 1, and of their reciprocal if it is -1."""
        share = Beta(*(self.first.shape, self.second.shape)[::sign])
        return PowerLaw(share.alpha, share.cdf(MIN_ARGUMENT), share.sf(MIN_ARGUMENT))
