"""Predictive checks: does a statistic of the data look like that of data from the model?"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._format import format_number
from lecture5._types import Array, Interval
from lecture5.distributions.base import Seed
from lecture5.distributions.joint import Joint
from lecture5.likelihood import Likelihood

MOST_DRAWS = 1_000_000
MOST_SIMULATED_VALUES = 10**9


@dataclass(frozen=True, repr=False, eq=False)
class PredictiveCheck:
    """A statistic of the real data, beside the same statistic of many simulated data sets.

    Examples
    --------
    >>> import numpy as np
    >>> from lecture5 import Gamma, gamma_poisson
    >>> check = gamma_poisson(Gamma(1, 0.1), [0, 1, 0, 31, 2, 26]).predictive_check(np.var)
    >>> check.at_least
    0.0
    """

    #: The statistic of the real data.
    observed: float
    #: The statistic of each simulated data set.
    simulated: Array

    @property
    def at_least(self) -> float:
        """The share of simulations that reach the observed value: the predictive p-value."""
        return float(np.mean(self.simulated >= self.observed - self._rounding))

    @property
    def at_most(self) -> float:
        """The share of simulations that do not exceed the observed value."""
        return float(np.mean(self.simulated <= self.observed + self._rounding))

    def interval(self, confidence: float = 0.95) -> Interval:
        """The range that holds the middle part of the simulations."""
        tail = (1 - _checks.level("confidence", confidence)) / 2
        low, high = np.quantile(self.simulated, [tail, 1 - tail])
        return float(low), float(high)

    @property
    def _rounding(self) -> float:
        """The same counts in another order can give a variance that differs in its last digit."""
        return 1e-13 * abs(self.observed)

    def __repr__(self) -> str:
        observed, low, high = (
            format_number(value, digits=4) for value in (self.observed, *self.interval())
        )
        reached = round(self.at_least * len(self.simulated))
        return (
            f"Observed {observed}; simulated 95% from {low} to {high}; "
            f"{reached} of {len(self.simulated)} at least as large"
        )


def check(
    belief: Any,
    likelihood: Likelihood,
    statistic: Callable[[Any], Any],
    draws: int,
    seed: Seed,
    transform: Callable[[Any], Any] = np.asarray,
) -> PredictiveCheck:
    """Draw the parameters from ``belief``, then a data set like the real one from each draw.

    ``transform`` is applied to the observed and to each simulated data set before ``statistic``.
    """
    data, draws = likelihood.observations, _checks.count("draws", draws, least=1)
    if not callable(statistic):
        raise TypeError(
            f"statistic must be a function such as np.var, got {_checks.show(statistic)}"
        )
    if data is None or not len(data):
        raise ValueError("a predictive check needs the observations themselves, not their summary")
    most = min(MOST_DRAWS, MOST_SIMULATED_VALUES // len(data))
    if draws > most:
        raise ValueError(f"draws must be at most {most:,} for these data, got {draws:,}")
    observed = _checks.finite(
        "the statistic of the data", _plain(statistic(transform(data.copy())))
    )
    generator = np.random.default_rng(seed)
    thetas = belief.rvs(draws, generator)
    simulated = np.array(
        [
            _checks.finite(
                "the statistic of simulated data",
                _plain(statistic(transform(likelihood._simulate(theta, generator)))),
            )
            for theta in (np.transpose(thetas) if isinstance(belief, Joint) else thetas)
        ]
    )
    simulated.flags.writeable = False
    return PredictiveCheck(observed, simulated)


def _plain(value: Any) -> Any:
    """A statistic may be a yes or a no."""
    return int(value) if isinstance(value, bool | np.bool_) else value
