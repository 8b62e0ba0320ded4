"""The Binomial distribution."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _logs, _special
from lecture5._format import format_probability
from lecture5._types import Interval, Values
from lecture5.distributions.base import Counts


@dataclass(frozen=True, repr=False)
class Binomial(Counts):
    r"""The number of successes in a fixed number of independent trials.

    .. math:: f(y) = \binom{n}{y} \pi^y (1-\pi)^{n-y}

    In SciPy this is ``binom(trials, probability)``.

    Parameters
    ----------
    trials : int
        :math:`n`, 0 or more.
    probability : float
        :math:`\pi`, the chance of success in each trial.

    Examples
    --------
    >>> round(Binomial(trials=4, probability=0.5).pmf(2), 6)
    0.375
    """

    trials: int
    probability: float

    def __post_init__(self) -> None:
        self._check(_checks.count, "trials")
        self._check(_checks.probability, "probability")

    def support(self) -> Interval:
        return 0.0, float(self.trials)

    def mean(self) -> float:
        return self.trials * self.probability

    def var(self) -> float:
        return self.mean() * (1 - self.probability)

    def mode(self) -> float:
        return float(min(math.floor((self.trials + 1) * self.probability), self.trials))

    def _printed(self) -> list[str]:
        return [str(self.trials), format_probability(self.probability)]

    def _logpdf(self, x: Values) -> Values:
        return _logs.log_binomial(x, self.trials - x, self.probability, 1 - self.probability)

    def _cdf(self, x: Values) -> Values:
        return _special.betaincc(x + 1, self.trials - x, self.probability)

    def _sf(self, x: Values) -> Values:
        return _special.betainc(x + 1, self.trials - x, self.probability)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return generator.binomial(self.trials, self.probability, size)
