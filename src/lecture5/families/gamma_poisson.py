"""A rate, learned from counts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, priors
from lecture5._format import format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Counts, Distribution
from lecture5.distributions.compound import Compound
from lecture5.distributions.gamma import Gamma
from lecture5.distributions.negative_binomial import NegativeBinomial
from lecture5.distributions.poisson import Poisson
from lecture5.likelihood import Likelihood
from lecture5.text import Text
from lecture5.update import Update, Weights, weigh


class PoissonLikelihood(Likelihood):
    r"""Counts :math:`y_i` over exposures :math:`t_i`, as a function of their rate :math:`\lambda`.

    .. math:: L(\lambda) = \prod_i \frac{(\lambda t_i)^{y_i} e^{-\lambda t_i}}{y_i!}

    A total is treated as one count over the whole exposure. The arguments are those of
    :func:`gamma_poisson`.

    Examples
    --------
    >>> PoissonLikelihood([20, 13, 13, 8]).scaled().mode()
    13.5
    """

    family = "gamma_poisson"
    symbol = "λ"
    quantity = Text("发生率", "rate")
    domain = (0.0, math.inf)

    total: int
    exposure: float
    _exposures: Array | None

    def __init__(
        self, counts: Any = None, *, total: int | None = None, exposure: Any = None
    ) -> None:
        raw = exposures = None
        if counts is not None:
            _data.given_as_summary("counts", counts, total=total)
            raw, total = _data.read_counts("counts", counts)
            if exposure is None:
                exposure = len(raw)
            else:
                exposures, exposure = _read_exposures(exposure, raw)
        elif _data.given_as_summary("counts", counts, total=total, exposure=exposure):
            total, exposure = (
                _checks.count("total", total),
                _checks.non_negative("exposure", exposure),
            )
            if total and not exposure:
                raise ValueError(f"exposure must be positive to give total={total}, got 0")
        else:
            total = exposure = 0
        vars(self).update(total=total, exposure=exposure, _raw=raw, _exposures=exposures)

    @property
    def statistics(self) -> dict[str, float]:
        whole = float(self.exposure).is_integer() and self.exposure < _checks.MAX_COUNT
        return {"total": self.total, "exposure": int(self.exposure) if whole else self.exposure}

    @property
    def exposures(self) -> Array | None:
        """The exposure of each count, or None if they were not given one by one."""
        return None if self._exposures is None else self._exposures.copy()

    def scaled(self) -> Gamma | None:
        return Gamma(self.total + 1, self.exposure) if self.exposure else None

    def _log_summary(self, theta: Values) -> Values:
        return _logs.log_poisson(float(self.total), theta * self.exposure)

    def _log_raw_given_summary(self) -> float:
        if not self.total:
            return 0.0
        assert self._raw is not None
        rate = self.total / self.exposure
        if self._exposures is None:
            counts, repeats = np.unique(self._raw, return_counts=True)
            each = repeats * _logs.log_poisson(counts, rate)
        else:
            each = _logs.log_poisson(self._raw, rate * self._exposures)
        return float(each.sum() - self._log_summary(rate))

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Values:
        exposures = np.ones(int(self.exposure)) if self._exposures is None else self._exposures
        return generator.poisson(theta * exposures)

    def _described(self) -> Text:
        y, time = self.total, format_number(self.exposure)
        return Text(f"{y} 次事件（观测时长为 {time}）", f"{y:,} events in an exposure of {time}")

    def _predictive(self, parameter: Distribution, exposure: float = 1) -> Distribution:
        return _Events(parameter, _checks.positive("exposure", exposure))


def _read_exposures(exposure: Any, counts: Values) -> tuple[Array, float]:
    exposures, total = _data.read_amounts("exposure", exposure)
    if len(exposures) != len(counts):
        raise ValueError(
            f"exposure must have one value for each of the {len(counts)} counts, got "
            f"{_checks.show(exposure)}. For an overall exposure, pass total= instead of the counts."
        )
    _data.require("exposure", exposures, (exposures > 0) | (counts == 0), "be positive for a count")
    return exposures, total


@dataclass(frozen=True, repr=False)
class _Events(Compound, Counts):
    exposure: float

    def support(self) -> Interval:
        return 0.0, math.inf

    def mean(self) -> float:
        return self.exposure * self.parameter.mean()

    def var(self) -> float:
        return self.mean() + self.exposure**2 * self.parameter.var()

    def _given(self, theta: Values) -> Distribution:
        return Poisson._batch(rate=theta * self.exposure)

    def _threshold(self, y: float) -> Distribution:
        return Gamma(y + 1, self.exposure)


class GammaPoissonUpdate(Update[Gamma, PoissonLikelihood]):
    """The result of ``gamma_poisson``."""

    family = PoissonLikelihood.family

    def weights(self) -> Weights:
        return weigh(self.prior.rate, self.likelihood.exposure)

    def _predict(self, belief: Gamma, exposure: float = 1) -> NegativeBinomial:
        exposure = _checks.positive("exposure", exposure)
        return NegativeBinomial._from_gamma(belief.shape, belief.rate, exposure)


def gamma_poisson(
    prior: Gamma, counts: Any = None, *, total: int | None = None, exposure: Any = None
) -> GammaPoissonUpdate:
    r"""Update a Gamma prior on a rate with counts from :math:`n` periods.

    .. math:: \text{Gamma}(s, r) \to \text{Gamma}\left(s + \sum y_i,\ r + n\right)

    Parameters
    ----------
    prior : Gamma
        The belief about the rate.
    counts : list, array or Series, optional
        The number of events in each period.
    total : int, optional
        The sum of the counts, instead of ``counts``.
    exposure : float or list, optional
        With ``total``, the whole time observed, :math:`n`. With ``counts``, the length of each
        period, which is 1 by default.

    Returns
    -------
    Update
        Its ``predictive(exposure=1)`` is a :class:`NegativeBinomial`.

    Examples
    --------
    >>> gamma_poisson(Gamma(24, 2), [20, 13, 13, 8]).posterior
    Gamma(78, 6)
    >>> gamma_poisson(Gamma(24, 2), total=201, exposure=15).posterior
    Gamma(225, 17)
    >>> gamma_poisson(Gamma(24, 2), [33, 6], exposure=[2, 0.5]).posterior
    Gamma(63, 4.5)
    """
    prior = priors.conjugate(prior, Gamma)
    likelihood = PoissonLikelihood(counts, total=total, exposure=exposure)
    posterior = Gamma(prior.shape + likelihood.total, prior.rate + likelihood.exposure)
    return GammaPoissonUpdate(prior, likelihood, posterior)
