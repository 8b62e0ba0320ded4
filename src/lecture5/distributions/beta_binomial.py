"""The Beta-Binomial distribution."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from lecture5 import _checks, _logs
from lecture5._arrays import in_blocks, redo
from lecture5._types import Array, Curve, Interval, Values
from lecture5.distributions.base import Counts
from lecture5.errors import UndefinedError
from lecture5.integration.sums import Sums

# The cdf has no closed form, so it adds up the counts' probabilities: one by one for a few trials.
MAX_SUMMED_TRIALS = 10_000_000
_MOST_LISTED_TRIALS = 50_000


@dataclass(frozen=True, repr=False)
class BetaBinomial(Counts):
    r"""Successes in future trials, when their chance is Beta(alpha, beta).

    .. math:: f(y) = \binom{n}{y} \frac{B(\alpha+y, \beta+n-y)}{B(\alpha, \beta)}

    In SciPy this is ``betabinom(trials, alpha, beta)``.

    Parameters
    ----------
    trials : int
        :math:`n`, 0 or more. Tail probabilities and quantiles take up to ten million.
    alpha, beta : float
        Positive.

    Examples
    --------
    >>> BetaBinomial(trials=10, alpha=75, beta=75).mean()
    5.0
    """

    trials: int
    alpha: float
    beta: float

    def __post_init__(self) -> None:
        self._check(_checks.count, "trials")
        self._check(_checks.positive, "alpha", "beta")

    def support(self) -> Interval:
        return 0.0, float(self.trials)

    def mean(self) -> float:
        return self.trials * self.alpha / (self.alpha + self.beta)

    def var(self) -> float:
        size = self.alpha + self.beta
        return self.mean() * self.beta / size * (size + self.trials) / (size + 1)

    def mode(self) -> float:
        n, a, b = self.trials, self.alpha, self.beta
        if min(a, b) > 1:
            return float(min(math.floor((n + 1) * (a - 1) / (a + b - 2)), n))
        if a == b and n > 0:
            raise UndefinedError(f"{self} has no single mode: 0 and {n} are equally likely")
        return float(n if a > b else 0)

    def _logpdf(self, x: Values) -> Values:
        # Bayes' rule, as likelihood × prior / posterior, holds at any p. At the posterior
        # mean no term is large.
        a, b, rest = self.alpha, self.beta, self.trials - x
        size = a + b + self.trials
        p, q = (a + x) / size, (b + rest) / size
        likelihood = _logs.log_binomial(x, rest, p, q)
        prior = _logs.log_binomial(a, b, p, q) + (math.log(a / (a + b)) + math.log(b))
        excess = _logs.factorial_excess
        posterior = np.log(p) + np.log(b + rest) - excess(a + x) - excess(b + rest) + excess(size)
        # There, the posterior's own deviances are 0, until the size magnifies the rounding of p.
        if size > 1e15:
            posterior -= _logs.deviance(a + x, size * p) + _logs.deviance(b + rest, size * q)
        return likelihood + prior - posterior

    @cached_property
    def _tails(self) -> tuple[Curve, Curve]:
        if self.trials > MAX_SUMMED_TRIALS:
            raise ValueError(
                f"trials must be at most {MAX_SUMMED_TRIALS:,} for tail probabilities "
                f"and quantiles, got {self.trials}"
            )
        if self.trials > _MOST_LISTED_TRIALS:
            sums = Sums(self._logpdf, self.trials)
            return partial(in_blocks, sums.up_to), partial(in_blocks, sums.above)
        masses = self.pdf(np.arange(self.trials + 1.0))
        return partial(_look_up, np.cumsum(masses)), partial(_look_up, masses[:0:-1].cumsum()[::-1])

    def _cdf(self, x: Values) -> Values:
        return _by_shorter_sum(*self._tails, x)

    def _sf(self, x: Values) -> Values:
        return _by_shorter_sum(*self._tails[::-1], x)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return generator.binomial(self.trials, generator.beta(self.alpha, self.beta, size))


def _by_shorter_sum(tail: Curve, rest: Curve, x: Values) -> Values:
    """Near 1, a long sum's rounding errors would exceed what is left."""
    return redo(result := tail(x), result > 0.5, lambda x: 1 - rest(x), x)


def _look_up(table: Array, counts: Array) -> Array:
    return table[counts.astype(np.intp)]
