"""What an update accepts as its prior."""

from dataclasses import dataclass
from typing import Any

from lecture5 import _checks
from lecture5.distributions.interchange import from_scipy
from lecture5.distributions.joint import Joint

_NOT_CONJUGATE = " For a prior that is not conjugate, use numerical_update(prior, likelihood)."


@dataclass(frozen=True)
class ReferencePrior:
    r"""For a mean or a regression: the prior that gives the same result in any units.

    .. math:: f(\mu, \sigma^2) \propto 1 / \sigma^2

    Its credible intervals equal the classical confidence intervals. It has infinite area, so it
    predicts nothing, and has no evidence and no Bayes factor.

    Examples
    --------
    >>> from lecture5 import normal_inverse_gamma
    >>> normal_inverse_gamma(ReferencePrior(), mean=5, sd=2, n=16).posterior.mu
    StudentT(15, 5, 0.5)
    """


def conjugate[D](prior: Any, family: type[D]) -> D:
    """The prior as a member of this family, though it may have come from SciPy."""
    ours = from_scipy(prior)
    if not isinstance(ours, family):
        advice = "" if issubclass(family, Joint) else _NOT_CONJUGATE
        raise TypeError(
            f"prior must be a {family.__name__}(...) for this update, got {_checks.show(ours)}."
            + advice
        )
    return ours
