"""A mean and a variance, learned together from measurements."""

import math
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, priors, report
from lecture5._types import Values
from lecture5.distributions.base import Distribution, evaluate
from lecture5.distributions.dependence import create_id
from lecture5.distributions.effects import standardised
from lecture5.distributions.normal_inverse_gamma import NormalInverseGamma
from lecture5.distributions.student_t import StudentT
from lecture5.errors import BilingualError
from lecture5.likelihood import Likelihood
from lecture5.text import Text
from lecture5.update import Update, Weights, weigh


class MeanVarianceLikelihood(Likelihood):
    """Normal measurements, as a function of the pair ``theta = (mu, variance)``.

    For raw data it is their joint density, and for a summary that of the sample's mean and sd.
    """

    family = "normal_inverse_gamma"
    symbol = "μ"
    dimensions = 2
    quantity = Text("均值", "mean")

    mean: float
    sd: float
    n: int

    def __init__(
        self,
        data: Any = None,
        *,
        mean: float | None = None,
        sd: float | None = None,
        n: int | None = None,
    ) -> None:
        raw = None
        if sd is None and data is None and n is not None and _checks.count("n", n) < 2:
            sd = 0.0  # One measurement has no sd to give.
        if _data.given_as_summary("data", data, mean=mean, sd=sd, n=n):
            mean, sd = _checks.finite("mean", mean), _checks.non_negative("sd", sd)
            n = _checks.count("n", n)
        elif data is None:
            mean, sd, n = 0.0, 0.0, 0
        else:
            raw = _data.read_measurements("data", data)
            (mean, squares), n = _data.mean_and_squares("data", raw), len(raw)
            sd = math.sqrt(squares / max(n - 1, 1))
        vars(self).update(mean=mean, sd=sd, n=n, _raw=raw)

    @property
    def statistics(self) -> dict[str, float]:
        return {"mean": self.mean, "sd": self.sd, "n": self.n}

    def scaled(self) -> StudentT | None:
        """The likelihood of the mean at its best variance, scaled to unit area.

        None unless there are two different measurements.
        """
        if not self._squares:
            return None
        return StudentT(self.n - 1, self.mean, self.sd / math.sqrt(self.n))

    def log(self, theta: Any) -> Values:
        """The log likelihood at ``theta = (mu, variance)``."""
        try:
            mu, variance = theta
        except (TypeError, ValueError):
            raise TypeError(f"theta must be (mu, variance), got {_checks.show(theta)}") from None
        mu, variance = np.broadcast_arrays(evaluate(np.asarray, "mu", mu), variance)
        return evaluate(
            lambda v: np.where((v > 0) & (v < np.inf), self._log_summary((mu, v)), -np.inf),
            "variance",
            variance,
        )

    @property
    def _squares(self) -> float:
        return max(self.n - 1, 0) * self.sd * self.sd

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Values:
        return generator.normal(theta[0], math.sqrt(theta[1]), self.n)

    def _described(self) -> Text:
        error = self.sd / math.sqrt(self.n or 1)
        mean, sd = report.rounded(self.mean, error), report.rounded(self.sd, error)
        return Text(
            f"{self.n} 个测量值（样本均值 {mean}，标准差 {sd}）",
            f"{self.n:,} measurements (sample mean {mean}, SD {sd})",
        )

    def _log_summary(self, theta: Values) -> Values:
        mu, variance = theta
        if not self.n:
            return np.zeros(np.shape(mu))
        sigma, df = np.sqrt(variance), self.n - 1
        of_mean = _logs.log_normal(self.mean, mu, sigma / math.sqrt(self.n))
        if self._raw is not None or not df:
            return of_mean + _logs.log_residuals(self._squares, self.n, sigma)
        if df == 1:  # The sd of two values is half-Normal, with a density even at 0.
            return of_mean + math.log(2) + _logs.log_normal(self.sd, 0, sigma)
        of_variance = _logs.log_gamma(self.sd * self.sd, df / 2, df / 2 / variance)
        return of_mean + of_variance + np.log(2 * self.sd)


class NormalInverseGammaUpdate(Update[Any, MeanVarianceLikelihood]):
    """The result of ``normal_inverse_gamma``."""

    posterior: NormalInverseGamma

    family = MeanVarianceLikelihood.family

    def effect_size(self, null: float = 0) -> Distribution:
        """Cohen's d: the distance of μ from ``null``, in units of σ."""
        after = self.posterior
        gap = after.m - _checks.finite("null", null)
        return after._bind(standardised(gap, 1 / math.sqrt(after.kappa), after.variance))

    def weights(self) -> Weights:
        return weigh(getattr(self.prior, "kappa", 0), self.likelihood.n)

    def log_evidence(self) -> float:
        theta = self.posterior.mode()
        gain = self.posterior.logpdf(*theta) - self._proper_prior("evidence").logpdf(*theta)
        return float(self.likelihood.log(theta) - gain)

    def _predict(self, belief: NormalInverseGamma, n: int = 1) -> StudentT:
        error_weight = math.sqrt(1 / _checks.count("n", n, least=1))
        return belief._sum_variables({"μ": 1, create_id(): error_weight})


def normal_inverse_gamma(
    prior: NormalInverseGamma | priors.ReferencePrior,
    data: Any = None,
    *,
    mean: float | None = None,
    sd: float | None = None,
    n: int | None = None,
) -> NormalInverseGammaUpdate:
    r"""Update a joint prior on a mean and a variance with :math:`n` measurements.

    .. math::

        \begin{aligned}
        m' &= \frac{\kappa m + n\bar y}{\kappa + n}, \quad
        \kappa' = \kappa + n, \quad a' = a + \frac{n}{2}, \\
        b' &= b + \frac{(n-1)s^2}{2} + \frac{\kappa n (\bar y - m)^2}{2(\kappa + n)}
        \end{aligned}

    Parameters
    ----------
    prior : NormalInverseGamma or ReferencePrior
        The belief about the mean and the variance.
    data : list, array or Series, optional
        The measurements.
    mean, sd : float, optional
        Their mean :math:`\bar y` and sample standard deviation :math:`s`, instead of ``data``.
        The sd divides by :math:`n - 1`, as papers report it; NumPy needs ``ddof=1`` for that.
    n : int, optional
        With ``mean`` and ``sd``, how many there were.

    Returns
    -------
    Update
        Its ``predictive(n=1)`` is the :class:`StudentT` of the mean of ``n`` new measurements.

    Examples
    --------
    >>> from lecture5.datasets import SLEEP_DIFFERENCES
    >>> update = normal_inverse_gamma(NormalInverseGamma(0, 1, 1, 1), SLEEP_DIFFERENCES)
    >>> update.posterior
    NormalInverseGamma(1.436364, 11, 6, 8.942727)
    >>> update.posterior.mu
    StudentT(12, 1.436364, 0.368098)
    """
    likelihood = MeanVarianceLikelihood(data, mean=mean, sd=sd, n=n)
    if isinstance(prior, priors.ReferencePrior):
        return NormalInverseGammaUpdate(prior, likelihood, _from_data_alone(likelihood))
    prior = priors.conjugate(prior, NormalInverseGamma)
    weights = weigh(prior.kappa, likelihood.n)
    gap = likelihood.mean - prior.m
    posterior = NormalInverseGamma(
        m=weights.average(prior.m, likelihood.mean),
        kappa=prior.kappa + likelihood.n,
        a=prior.a + likelihood.n / 2,
        b=prior.b + (likelihood._squares + prior.kappa * weights.data * gap * gap) / 2,
    )
    return NormalInverseGammaUpdate(prior, likelihood, posterior)


def _from_data_alone(likelihood: MeanVarianceLikelihood) -> NormalInverseGamma:
    n = likelihood.n
    if not likelihood._squares:
        got = f"all {n} are equal" if n > 1 else f"got {n}"
        raise BilingualError(
            "参考先验需要至少两个不同的测量值，而这组数据不足两个，或者全都相同。",
            f"the reference prior needs two or more different measurements, but {got}",
        )
    return NormalInverseGamma(likelihood.mean, n, (n - 1) / 2, likelihood._squares / 2)
