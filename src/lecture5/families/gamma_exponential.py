"""A rate, learned from waiting times."""

import math
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, priors
from lecture5._format import format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.compound import Compound
from lecture5.distributions.exponential import Exponential
from lecture5.distributions.gamma import Gamma
from lecture5.distributions.lomax import Lomax
from lecture5.errors import ImproperError
from lecture5.integration.table import Table
from lecture5.likelihood import Likelihood
from lecture5.text import Text
from lecture5.update import Update, Weights, weigh


class ExponentialLikelihood(Likelihood):
    r"""Waiting times :math:`t_i`, as a function of their rate :math:`\lambda`.

    .. math:: L(\lambda) = \lambda^n e^{-\lambda \sum t_i}

    For a summary it is the Gamma(n, λ) density of the total. The arguments are those of
    :func:`gamma_exponential`.

    Examples
    --------
    >>> ExponentialLikelihood([2, 5, 1]).scaled()
    Gamma(4, 8)
    """

    family = "gamma_exponential"
    symbol = "λ"
    quantity = Text("发生率", "rate")
    domain = (0.0, math.inf)

    total: float
    n: int

    def __init__(
        self, times: Any = None, *, total: float | None = None, n: int | None = None
    ) -> None:
        raw = None
        if _data.given_as_summary("times", times, total=total, n=n):
            total, n = _checks.non_negative("total", total), _checks.count("n", n)
            if total and not n:
                raise ValueError(f"n must be 1 or more for waits that add up to {total:g}, got 0")
        elif times is None:
            total, n = 0.0, 0
        else:
            raw, total = _data.read_amounts("times", times)
            n = len(raw)
        vars(self).update(total=total, n=n, _raw=raw)

    @property
    def statistics(self) -> dict[str, float]:
        return {"total": self.total, "n": self.n}

    def scaled(self) -> Gamma | None:
        return Gamma(self.n + 1, self.total) if self.total else None

    def _is_empty(self) -> bool:
        return not self.n

    def _log_summary(self, theta: Values) -> Values:
        if not self.total:  # No waits, or waits that were all rounded to zero.
            return _logs.times_log(self.n, theta)
        return _logs.log_gamma(self.total, float(self.n), theta)

    def _log_raw_given_summary(self) -> float:
        return math.lgamma(self.n) - (self.n - 1) * math.log(self.total) if self.total else 0.0

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Values:
        return generator.standard_exponential(self.n) / theta

    def _described(self) -> Text:
        n, total = self.n, format_number(self.total)
        return Text(f"{n} 段等待，共计 {total}", f"{n:,} waits that add up to {total}")

    def _predictive(self, parameter: Distribution) -> Distribution:
        return _Wait(parameter)


class _Wait(Compound):
    _rising = False

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self._mean_of_inverse(1)

    def var(self) -> float:
        second = 2 * self._mean_of_inverse(2)
        return second - self.mean() ** 2 if second < math.inf else second

    def mode(self) -> float:
        return 0.0

    def _mean_of_inverse(self, power: int) -> float:
        rate = self.parameter

        def curve(x: Array) -> Values:
            return rate._log_density(x) - power * np.log(x)

        try:
            return math.exp(Table(curve, rate.support(), rate._landmarks(), "the wait").log_area)
        except ImproperError:
            return math.inf

    def _single_peaked(self) -> bool:
        return True

    def _given(self, theta: Values) -> Distribution:
        return Exponential._batch(rate=theta)

    def _threshold(self, y: float) -> Distribution:
        return Exponential(max(y, 1e-300))


class GammaExponentialUpdate(Update[Gamma, ExponentialLikelihood]):
    """The result of ``gamma_exponential``."""

    family = ExponentialLikelihood.family

    def weights(self) -> Weights:
        return weigh(self.prior.rate, self.likelihood.total)

    def _predict(self, belief: Gamma) -> Lomax:
        return Lomax(belief.shape, belief.rate)


def gamma_exponential(
    prior: Gamma, times: Any = None, *, total: float | None = None, n: int | None = None
) -> GammaExponentialUpdate:
    r"""Update a Gamma prior on a rate with :math:`n` waiting times.

    .. math:: \text{Gamma}(s, r) \to \text{Gamma}\left(s + n,\ r + \sum t_i\right)

    Parameters
    ----------
    prior : Gamma
        The belief about the rate, in events per unit of time.
    times : list, array or Series, optional
        How long each wait took.
    total : float, optional
        The sum of the times, instead of ``times``.
    n : int, optional
        With ``total``, the number of waits.

    Returns
    -------
    Update
        Its ``predictive()`` is a :class:`Lomax`.

    Examples
    --------
    >>> update = gamma_exponential(Gamma(2, 4), [2, 5, 1])
    >>> update.posterior, update.predictive()
    (Gamma(5, 12), Lomax(5, 12))
    """
    prior = priors.conjugate(prior, Gamma)
    likelihood = ExponentialLikelihood(times, total=total, n=n)
    posterior = Gamma(prior.shape + likelihood.n, prior.rate + likelihood.total)
    return GammaExponentialUpdate(prior, likelihood, posterior)
