"""A mean, learned from measurements whose spread is known."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, priors, report
from lecture5._format import format_number
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.compound import Compound
from lecture5.distributions.normal import Normal
from lecture5.likelihood import Likelihood
from lecture5.text import Text
from lecture5.update import Update, Weights, weigh


class NormalLikelihood(Likelihood):
    r"""Measurements with known spread :math:`\sigma`, as a function of their mean :math:`\mu`.

    .. math:: L(\mu) \propto \exp\left(-\frac{(\bar y - \mu)^2}{2\sigma^2/n}\right)

    For raw data it is their joint density, and for a summary the density of the sample mean. The
    arguments are those of :func:`normal_normal`.

    Examples
    --------
    >>> NormalLikelihood(mean=168, n=10_000, sigma=5).scaled()
    Normal(168, 0.05)
    """

    family = "normal_normal"
    symbol = "μ"
    quantity = Text("均值", "mean")

    mean: float
    n: int
    sigma: float
    _squares: float

    def __init__(
        self, data: Any = None, *, mean: float | None = None, n: int | None = None, sigma: float
    ) -> None:
        sigma = _checks.positive("sigma", sigma)
        raw, squares = None, 0.0
        if _data.given_as_summary("data", data, mean=mean, n=n):
            mean, n = _checks.finite("mean", mean), _checks.count("n", n)
        elif data is None:
            mean, n = 0.0, 0
        else:
            raw = _data.read_measurements("data", data)
            (mean, squares), n = _data.mean_and_squares("data", raw), len(raw)
        vars(self).update(mean=mean, n=n, sigma=sigma, _raw=raw, _squares=squares)

    @property
    def statistics(self) -> dict[str, float]:
        return {"mean": self.mean, "n": self.n, "sigma": self.sigma}

    def scaled(self) -> Normal | None:
        return Normal(self.mean, self._standard_error) if self.n else None

    @property
    def _standard_error(self) -> float:
        return self.sigma / math.sqrt(self.n)

    def _log_summary(self, theta: Values) -> Values:
        if not self.n:
            return np.zeros(np.shape(theta))
        return _logs.log_normal(self.mean, theta, self._standard_error)

    def _log_raw_given_summary(self) -> float:
        return float(_logs.log_residuals(self._squares, self.n, self.sigma))

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Values:
        return generator.normal(theta, self.sigma, self.n)

    def _described(self) -> Text:
        mean = report.rounded(self.mean, self.sigma / math.sqrt(self.n or 1))
        sigma = format_number(self.sigma)
        return Text(
            f"{self.n} 个测量值（样本均值 {mean}，σ 固定为 {sigma}）",
            f"{self.n:,} measurements (sample mean {mean}, σ fixed at {sigma})",
        )

    def _predictive(self, parameter: Distribution, n: int = 1) -> Distribution:
        return _Measurement(parameter, self._noise(n))

    def _noise(self, n: int) -> float:
        return self.sigma / math.sqrt(_checks.count("n", n, least=1))


@dataclass(frozen=True, repr=False)
class _Measurement(Compound):
    noise: float

    def support(self) -> Interval:
        return -math.inf, math.inf

    def mean(self) -> float:
        return self.parameter.mean()

    def var(self) -> float:
        return self.parameter.var() + self.noise**2

    def _given(self, theta: Values) -> Distribution:
        return Normal._batch(location=theta, sd=self.noise)

    def _threshold(self, y: float) -> Distribution:
        return Normal(y, self.noise)


class NormalNormalUpdate(Update[Normal, NormalLikelihood]):
    """The result of ``normal_normal``."""

    family = NormalLikelihood.family

    def weights(self) -> Weights:
        return _weights(self.prior, self.likelihood)

    def _predict(self, belief: Normal, n: int = 1) -> Normal:
        return Normal(belief.location, math.hypot(belief.sd, self.likelihood._noise(n)))


def _weights(prior: Normal, likelihood: NormalLikelihood) -> Weights:
    if not likelihood.n:
        return Weights(1.0, 0.0)
    # Each side is weighted by the other's variance; dividing first keeps the squares in range.
    larger = max(prior.sd, likelihood._standard_error)
    return weigh((likelihood._standard_error / larger) ** 2, (prior.sd / larger) ** 2)


def normal_normal(
    prior: Normal,
    data: Any = None,
    *,
    mean: float | None = None,
    n: int | None = None,
    sigma: float,
) -> NormalNormalUpdate:
    r"""Update a Normal prior on a mean with :math:`n` measurements of known spread.

    .. math::

        N(\theta, \tau^2) \to N\left(
            \frac{\theta\sigma^2 + \bar y n\tau^2}{n\tau^2 + \sigma^2},\
            \frac{\tau^2\sigma^2}{n\tau^2 + \sigma^2}\right)

    Parameters
    ----------
    prior : Normal
        The belief about the mean. Its sd, :math:`\tau`, is doubt about that mean.
    data : list, array or Series, optional
        The measurements.
    mean : float, optional
        Their mean :math:`\bar y`, instead of ``data``.
    n : int, optional
        With ``mean``, how many there were.
    sigma : float
        :math:`\sigma`, the standard deviation between individuals.

    Returns
    -------
    Update
        Its ``predictive(n=1)`` is the :class:`Normal` of the mean of ``n`` new measurements.

    Examples
    --------
    >>> normal_normal(Normal(165, 5), mean=168, n=10_000, sigma=5).posterior
    Normal(167.9997, 0.0499975)
    """
    prior = priors.conjugate(prior, Normal)
    likelihood = NormalLikelihood(data, mean=mean, n=n, sigma=sigma)
    if not likelihood.n:
        return NormalNormalUpdate(prior, likelihood, prior)
    weights = _weights(prior, likelihood)
    sd = min(prior.sd, likelihood._standard_error) * math.sqrt(max(weights))
    posterior = Normal(weights.average(prior.location, likelihood.mean), sd)
    return NormalNormalUpdate(prior, likelihood, posterior)
