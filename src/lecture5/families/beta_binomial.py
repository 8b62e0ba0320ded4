"""A proportion, learned from successes and failures."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, priors
from lecture5._types import Interval, Values
from lecture5.distributions.base import Counts, Distribution
from lecture5.distributions.beta import Beta
from lecture5.distributions.beta_binomial import BetaBinomial
from lecture5.distributions.binomial import Binomial
from lecture5.distributions.compound import Compound
from lecture5.likelihood import Likelihood
from lecture5.text import Text
from lecture5.update import Update, Weights, weigh


class BinomialLikelihood(Likelihood):
    r"""Successes in independent trials, as a function of their chance :math:`\pi`.

    .. math:: L(\pi) = \binom{n}{y} \pi^y (1-\pi)^{n-y}

    Raw outcomes are one particular sequence, so theirs has no binomial coefficient. The arguments
    are those of :func:`beta_binomial`.

    Examples
    --------
    >>> BinomialLikelihood(successes=10, trials=50).scaled()
    Beta(11, 41)
    """

    family = "beta_binomial"
    symbol = "π"
    quantity = Text("比例", "proportion")
    domain = (0.0, 1.0)

    successes: int
    trials: int

    def __init__(
        self, data: Any = None, *, successes: int | None = None, trials: int | None = None
    ) -> None:
        raw = None
        if _data.given_as_summary("data", data, successes=successes, trials=trials):
            successes, trials = (
                _checks.count("successes", successes),
                _checks.count("trials", trials),
            )
            if successes > trials:
                raise ValueError(f"successes must be at most trials={trials}, got {successes}")
        elif data is None:
            successes = trials = 0
        else:
            raw, successes = _data.read_counts("data", data, binary=True)
            trials = len(raw)
        vars(self).update(successes=successes, trials=trials, _raw=raw)

    @property
    def statistics(self) -> dict[str, float]:
        return {"successes": self.successes, "trials": self.trials}

    def scaled(self) -> Beta | None:
        return Beta(self.successes + 1, self._failures + 1) if self.trials else None

    @property
    def _failures(self) -> int:
        return self.trials - self.successes

    def _log_summary(self, theta: Values) -> Values:
        return _logs.log_binomial(float(self.successes), float(self._failures), theta, 1 - theta)

    def _log_raw_given_summary(self) -> float:
        p, q = self.successes / self.trials, self._failures / self.trials
        rarer, share = min((self.successes, p), (self._failures, q))
        sequence = _logs.times_log(rarer, share) + (self.trials - rarer) * math.log1p(-share)
        return float(sequence - self._log_summary(p))

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Values:
        return (generator.random(self.trials) < theta).astype(np.int64)

    def _described(self) -> Text:
        y, n = self.successes, self.trials
        return Text(f"{n} 次试验中成功 {y} 次", f"{y:,} successes in {n:,} trials")

    def _predictive(self, parameter: Distribution, trials: int = 1) -> Distribution:
        return _Successes(parameter, _checks.count("trials", trials, least=1))


@dataclass(frozen=True, repr=False)
class _Successes(Compound, Counts):
    trials: int

    def support(self) -> Interval:
        return 0.0, float(self.trials)

    def mean(self) -> float:
        return self.trials * self.parameter.mean()

    def var(self) -> float:
        n, p = self.trials, self.parameter.mean()
        return n * p * (1 - p) + n * (n - 1) * self.parameter.var()

    def _given(self, theta: Values) -> Distribution:
        return Binomial._batch(trials=self.trials, probability=theta)

    def _threshold(self, y: float) -> Distribution:
        return Beta(y + 1, max(self.trials - y, 1))


class BetaBinomialUpdate(Update[Beta, BinomialLikelihood]):
    """The result of ``beta_binomial``."""

    family = BinomialLikelihood.family

    def weights(self) -> Weights:
        return weigh(self.prior.alpha + self.prior.beta, self.likelihood.trials)

    def _predict(self, belief: Beta, trials: int = 1) -> BetaBinomial:
        return BetaBinomial(trials, belief.alpha, belief.beta)


def beta_binomial(
    prior: Beta, data: Any = None, *, successes: int | None = None, trials: int | None = None
) -> BetaBinomialUpdate:
    r"""Update a Beta prior on a proportion with :math:`y` successes in :math:`n` trials.

    .. math:: \text{Beta}(\alpha, \beta) \to \text{Beta}(\alpha + y, \beta + n - y)

    Parameters
    ----------
    prior : Beta
        The belief about the proportion.
    data : list, array or Series, optional
        The outcome of each trial: 1 or True for a success, 0 or False for a failure.
    successes, trials : int, optional
        The summary :math:`y` and :math:`n`, instead of ``data``.

    Returns
    -------
    Update
        Its ``predictive(trials=1)`` is a :class:`BetaBinomial`.

    Examples
    --------
    >>> beta_binomial(Beta(45, 55), successes=30, trials=50).posterior
    Beta(75, 75)
    >>> beta_binomial(Beta(1, 1), [1, 0, 1, 1]).predictive(trials=10)
    BetaBinomial(10, 4, 2)
    """
    prior = priors.conjugate(prior, Beta)
    likelihood = BinomialLikelihood(data, successes=successes, trials=trials)
    posterior = Beta(prior.alpha + likelihood.successes, prior.beta + likelihood._failures)
    return BetaBinomialUpdate(prior, likelihood, posterior)
