"""Bayes factors for hypotheses about one parameter."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from lecture5 import _checks
from lecture5._format import format_from_log
from lecture5.distributions.base import Distribution
from lecture5.distributions.density import ImproperPrior
from lecture5.errors import ImproperError, PrecisionError, UndefinedError
from lecture5.integration.survey import NoAreaError
from lecture5.integration.table import Table

if TYPE_CHECKING:
    from lecture5.update import Update

ALTERNATIVES = ("two-sided", "greater", "less")
#: Up to this log, a factor and its reciprocal are both normal floats.
MAX_LOG_FACTOR = 708


def no_prior(what: str) -> ImproperError:
    """Why a flat or reference prior cannot answer a question about itself."""
    return ImproperError(
        f"a flat or reference prior has no {what}: it has infinite area, so it gives the data no "
        "probability. Give a proper prior on the data's scale, or use t_test_bayes_factor."
    )


def log_bayes_factor(
    update: "Update[Any, Any]",
    null: float | None,
    alternative: str,
    above: float | None,
    below: float | None,
    of: Any,
) -> float:
    """The arguments are those of ``Update.bayes_factor``."""
    if sum(value is not None for value in (null, above, below)) != 1:
        raise TypeError("name one hypothesis, as in null=0.5, above=0.5 or below=0.5")
    _checks.one_of("alternative", alternative, ALTERNATIVES)
    prior, posterior = update._marginal(of)
    if prior is None or isinstance(prior, ImproperPrior):
        raise no_prior("Bayes factor")
    if null is None:
        if alternative != "two-sided":
            raise TypeError("alternative goes with null: above and below name their own side")
        upper = above is not None
        edge = _checks.finite("above" if upper else "below", above if upper else below)
        return _log_gain(prior, posterior, edge, upper) - _log_gain(
            prior, posterior, edge, not upper
        )
    null = _checks.finite("null", null)
    point = _log_against_point(update, prior, posterior, null)
    if alternative == "two-sided":
        return point
    return point + _log_gain(prior, posterior, null, alternative == "greater")


def unlogged(log_factor: float) -> float:
    """The Bayes factor. It is ``inf`` or 0 only if the data rule a hypothesis out."""
    if MAX_LOG_FACTOR < abs(log_factor) < math.inf:
        factor = format_from_log(log_factor)
        raise PrecisionError(
            f"贝叶斯因子为 {factor}，超出了浮点数的范围。传入 log=True 可得到它的自然对数。",
            f"the Bayes factor is {factor}, which is beyond the range of a float: "
            "pass log=True for its natural log",
        )
    return math.exp(log_factor)


def _log_against_point(
    update: "Update[Any, Any]", prior: Distribution, posterior: Distribution, null: float
) -> float:
    likelihood = update.likelihood
    if likelihood.has_one_parameter:
        low, high = likelihood.domain
        if not low <= null <= high:
            raise ValueError(f"null must be from {low:g} to {high:g}, got {null:g}")
        return update.log_evidence() - float(likelihood.log(null))
    low, high = prior.support()
    if not low < null < high:
        raise ValueError(f"null must be between {low:g} and {high:g}, got {null:g}")
    # Savage and Dickey's ratio: under the null, the other parameters keep their prior given it.
    return prior.logpdf(null) - posterior.logpdf(null)


def _log_gain(prior: Distribution, posterior: Distribution, edge: float, upper: bool) -> float:
    """The log of the factor by which the data multiply the probability of one side."""
    before = _log_tail(prior, edge, upper)
    if before == -math.inf:
        side = "above" if upper else "below"
        raise UndefinedError(f"the prior {prior} rules out values {side} {edge:g}, data or none")
    return _log_tail(posterior, edge, upper) - before


def _log_tail(distribution: Distribution, edge: float, upper: bool) -> float:
    approximation = distribution._approximation
    tail = approximation.sf(edge) if upper else approximation.cdf(edge)
    if tail > 1e-6:
        return math.log(tail)
    # A far tail may have underflowed, or lost its digits. Its area in logs has not.
    low, high = distribution.support()
    low, high = (edge, high) if upper else (low, edge)
    if not low < high:
        return -math.inf
    try:
        return Table(distribution._log_density, (low, high), np.array([edge]), "the tail").log_area
    except NoAreaError:
        return -math.inf
