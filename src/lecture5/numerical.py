"""Bayes' rule by numerical integration, for priors that are not conjugate."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._format import format_number
from lecture5._types import Array, Curve, Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.distributions.density import Density, ImproperPrior
from lecture5.distributions.interchange import from_scipy
from lecture5.distributions.mixture import Mixture
from lecture5.distributions.shifted import Shifted
from lecture5.errors import ImproperError, UndefinedError
from lecture5.integration.frozen import Frozen, frozen
from lecture5.integration.function import LogFunction
from lecture5.integration.survey import NoAreaError, survey
from lecture5.integration.table import Table
from lecture5.integration.unlogged import refuse_unlogged
from lecture5.likelihood import Likelihood
from lecture5.update import Update, Weights

# Below this log, a float has begun to lose digits on its way to zero.
_LOG_UNDERFLOW = -700
_LOG_NEGLIGIBLE = 50


class FunctionLikelihood(Likelihood):
    """A log likelihood that was given as a function."""

    family = "numerical_update"
    symbol = "θ"

    _function: Frozen
    _curve: LogFunction
    _support: Interval
    _hints: Array

    def __init__(self, function: Callable[[Any], Any], support: Interval) -> None:
        function = frozen(function, "likelihood")
        curve = LogFunction(function, "the log likelihood", is_log=True)
        hints = function.find_hints(support)
        vars(self).update(_function=function, _curve=curve, _support=support, _hints=hints)

    @property
    def statistics(self) -> dict[str, float]:
        return {}

    def scaled(self) -> Distribution | None:
        """The function scaled to unit area over the prior's support, if that can be done."""
        try:
            table = Table(self._curve, self._support, np.empty(0), "the likelihood", self._hints)
        except ImproperError:
            return None
        return Density._from_table(table, "Scaled likelihood")

    def _log_summary(self, theta: Values) -> Values:
        return self._curve(theta)

    def _is_empty(self) -> bool:
        return False

    def _landmarks(self) -> Array:
        return np.empty(0)


class NumericalPosterior(Density):
    """A posterior with no formula to print, which shows where it lies instead."""

    def __repr__(self) -> str:
        sd = self.std()
        if sd == math.inf:
            return f"{self.name}(median={format_number(self.ppf(0.5), digits=5)})"
        # The mean of a symmetric posterior misses 0 by a rounding error.
        mean = format_number(self.mean() * (abs(self.mean()) > 1e-9 * sd), sd, digits=5)
        return f"{self.name}(mean={mean}, sd={format_number(sd, digits=5)})"


@dataclass(frozen=True, repr=False)
class NumericalUpdate(Update[Distribution, Likelihood]):
    """The result of ``numerical_update``."""

    _log_area: float

    family = "numerical_update"

    def log_evidence(self) -> float:
        if isinstance(self.prior, ImproperPrior):
            raise ImproperError(
                "the prior is improper (its area is infinite), so it has no evidence"
            )
        return self._log_area + self.likelihood._log_offset()

    def weights(self) -> Weights:
        raise UndefinedError(
            "without conjugacy, the posterior mean is not a weighted average of prior and data"
        )

    def _predict(self, belief: Distribution, *args: Any, **kwargs: Any) -> Distribution:
        belief = _unshifted(belief)
        if isinstance(belief, Mixture):
            parts = [self._predict(part, *args, **kwargs) for part in belief.components]
            return Mixture(parts, belief.weights)
        return self.likelihood._predictive(belief, *args, **kwargs)


def numerical_update(
    prior: Distribution | Callable[[Any], Any],
    likelihood: Likelihood | Callable[[Any], Any],
    *,
    support: Interval | None = None,
) -> NumericalUpdate:
    r"""Update any prior on one parameter, by numerical integration.

    .. math:: f(\theta \mid y) = \frac{f(\theta) L(\theta)}{\int f(t) L(t)\,dt}

    It finds the posterior by itself, however narrow or far out, and is accurate to about six
    figures or better.

    Parameters
    ----------
    prior : Distribution or callable
        A continuous distribution, or a function that gives a density. The function's area need
        not be 1, nor even finite if the posterior's is.
    likelihood : Likelihood or callable
        Such as ``BinomialLikelihood(successes=10, trials=50)``, or a function that gives the
        **log** likelihood.
    support : (float, float), optional
        The range of a prior that is given as a function.

    Returns
    -------
    Update
        Its posterior is a full distribution. It has no ``weights()``.

    Raises
    ------
    ValueError
        If the posterior is improper, NaN, or zero everywhere.

    Examples
    --------
    >>> import math
    >>> from lecture5 import BinomialLikelihood
    >>> poll = BinomialLikelihood(successes=10, trials=50)
    >>> update = numerical_update(lambda p: math.e - math.exp(p), poll, support=(0, 1))
    >>> round(update.posterior.mean(), 6)
    0.20888
    """
    prior = _as_prior(prior, support)
    likelihood = _as_likelihood(likelihood, prior)
    posterior, log_area = _posterior(prior, likelihood)
    if isinstance(likelihood, FunctionLikelihood):
        refuse_unlogged(
            likelihood._function, likelihood._curve, prior.support(), posterior._landmarks()
        )
    return NumericalUpdate(prior, likelihood, posterior, log_area)


def _as_prior(prior: Any, support: Interval | None) -> Distribution:
    prior = from_scipy(prior)
    if isinstance(prior, Distribution):
        if prior.discrete:
            raise TypeError(f"prior must be continuous, as the parameter is, got {prior}")
        if support is not None:
            raise TypeError(f"support={support} is for a function: the prior {prior} has its own")
        return prior
    if not callable(prior) or isinstance(prior, Likelihood | type):
        raise TypeError(
            "prior must be a distribution of one parameter, or a function that gives its "
            f"density, got {_checks.show(prior)}"
        )
    if support is None:
        raise TypeError("a prior given as a function needs support=(low, high), such as (0, 1)")
    try:
        return Density(prior, support)
    except ImproperError:
        return ImproperPrior(prior, support, "Improper prior")


def _as_likelihood(likelihood: Any, prior: Distribution) -> Likelihood:
    if not callable(likelihood) or isinstance(likelihood, type):
        raise TypeError(
            "likelihood must be like PoissonLikelihood(counts), or a function that gives the "
            f"log likelihood, got {_checks.show(likelihood)}"
        )
    if not isinstance(likelihood, Likelihood):
        return FunctionLikelihood(likelihood, prior.support())
    if not likelihood.has_one_parameter:
        raise TypeError(f"likelihood must have one parameter to integrate over, got {likelihood}")
    (low, high), (first, last) = prior.support(), likelihood.domain
    if low < first or high > last:
        raise ValueError(
            f"prior must stay within ({first:g}, {last:g}), where {likelihood.symbol} lies, but "
            f"{prior} covers ({low:g}, {high:g}). To cut it off there, pass "
            f"Density(prior.logpdf, support=({max(low, first):g}, {min(high, last):g}), log=True)."
        )
    return likelihood


def _posterior(prior: Distribution, likelihood: Likelihood) -> tuple[Distribution, float]:
    """The posterior, and the log of the area under prior × the summary's likelihood."""
    if likelihood._is_empty() and not isinstance(prior, ImproperPrior):
        return prior, 0.0
    prior = _unshifted(prior)
    if isinstance(prior, Mixture):
        return _mixture_posterior(prior, likelihood)

    landmarks, log_prior_area = likelihood._landmarks(), 0.0
    if not isinstance(prior, ImproperPrior):
        landmarks = np.append(landmarks, prior._landmarks())
        log_prior_area = prior._table.log_area if isinstance(prior, Density) else 0.0
    # The function as written: a far tail where it breaks down may be just where the data point.
    log_prior = prior._log_curve if isinstance(prior, Density) else prior._log_density
    hints = prior._hints if isinstance(prior, Density) else np.empty(0)
    if isinstance(likelihood, FunctionLikelihood):
        hints = np.append(hints, likelihood._hints)
    product = partial(_log_product, log_prior, likelihood)
    if not isinstance(prior, Density) and prior._approximation is not prior:
        _require_prior_precision(prior, product, landmarks)
    table = Table(product, prior.support(), landmarks, "the posterior", hints)
    posterior = NumericalPosterior._from_table(table, "Numerical")
    vars(posterior)["_prior_curve"] = (
        prior._underflowing_curve if isinstance(prior, Density) else log_prior
    )
    if isinstance(prior, Density) and not prior.log:
        _refuse_underflow(prior, posterior)
    return posterior, table.log_area - log_prior_area


def _log_product(log_prior: Curve, likelihood: Likelihood, theta: Array) -> Values:
    height = log_prior(theta)
    # Where the prior rules a value out, the likelihood need not even be defined.
    return np.where(height == -np.inf, height, height + likelihood._log_summary(theta))


def _mixture_posterior(prior: Mixture, likelihood: Likelihood) -> tuple[Distribution, float]:
    """Update one component at a time, so that none is overlooked and each keeps its own edges."""
    parts, log_weights = [], []
    for weight, component in prior._parts:
        with suppress(NoAreaError):
            part, log_area = _posterior(component, likelihood)
            parts.append(part)
            log_weights.append(math.log(weight) + log_area)
    if not parts:
        raise NoAreaError(f"the posterior is zero at every point tried in {prior.support()}")
    log_area = float(np.logaddexp.reduce(log_weights))
    return Mixture(parts, np.exp(np.array(log_weights) - log_area)), log_area


def _unshifted(prior: Distribution) -> Distribution:
    """Move a shift inside a mixture or a function, which each need their own treatment."""
    if not isinstance(prior, Shifted):
        return prior
    inner, by = _unshifted(prior.distribution), prior.by
    if isinstance(inner, Mixture):
        return Mixture([by + part for part in inner.components], inner.weights)
    if isinstance(inner, Density):
        # It carries its peaks' new places, for the survey to find.
        moved = partial(_moved, inner.function, by, inner._hints + by)
        return Density(moved, prior.support(), log=inner.log)
    return prior


def _moved(function: Callable[[Any], Any], by: float, _: Array, x: Any) -> Any:
    return function(x - by)


def _require_prior_precision(prior: Distribution, product: Curve, landmarks: Array) -> None:
    """Raise ``PrecisionError`` if the data point to where the integrated ``prior`` underflows."""
    with np.errstate(all="ignore"):
        x = survey(product, prior.support(), landmarks, "the posterior").breaks
        log_masses = product(x) + np.log(np.gradient(x))
        x = x[log_masses > log_masses.max() - _LOG_NEGLIGIBLE]
        prior._check_log_density(x, prior._log_density(x) - _LOG_NEGLIGIBLE)


def _refuse_underflow(prior: Density, posterior: Density) -> None:
    """Refuse a posterior that leans on the place where the prior's function rounds to zero."""
    points = np.array(posterior._approximation.interval(1 - 1e-8))
    heights = prior._log_curve(points)
    faint = (heights < _LOG_UNDERFLOW) & (heights > -math.inf)
    if faint.any():
        raise ValueError(
            f"the data point to {points[faint][0]:.6g} or beyond, where the prior's function is "
            "too small for a float: give its log, as Density(function, support, log=True)"
        )
