"""The Normal-Inverse-Gamma distribution."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lecture5 import _checks, _logs
from lecture5._format import format_location
from lecture5._types import Array, Values
from lecture5.distributions.base import Distribution, Seed, evaluate
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.distributions.joint import Joint
from lecture5.distributions.student_t import StudentT
from lecture5.text import Text


@dataclass(frozen=True, repr=False)
class NormalInverseGamma(Joint):
    r"""A joint belief about a Normal's mean and variance.

    .. math::

        \sigma^2 \sim \text{InvGamma}(a, b), \quad \mu \mid \sigma^2 \sim N(m, \sigma^2/\kappa)

    Summaries are a pair: the answer for :math:`\mu`, then for :math:`\sigma^2`. To ask about one
    of them, use the marginals ``mu`` and ``variance``. In SciPy this is
    ``normal_inverse_gamma(m, kappa, a, b)``.

    Parameters
    ----------
    m : float
        The best guess at :math:`\mu`.
    kappa : float
        Positive: how many observations that guess is worth.
    a, b : float
        Positive: the shape and scale of the belief about :math:`\sigma^2`.

    Examples
    --------
    >>> prior = NormalInverseGamma(m=0, kappa=1, a=1, b=1)
    >>> prior.mu, prior.variance
    (StudentT(2, 0, 1), InverseGamma(1, 1))
    """

    m: float
    kappa: float
    a: float
    b: float

    def __post_init__(self) -> None:
        self._check(_checks.finite, "m")
        self._check(_checks.positive, "kappa", "a", "b")

    @property
    def mu(self) -> StudentT:
        """The distribution of the mean alone."""
        return self._sum_variables({"μ": 1})

    @property
    def variance(self) -> InverseGamma:
        """The distribution of the variance alone."""
        return self._bind(InverseGamma(self.a, self.b))

    @property
    def marginals(self) -> Mapping[str, Distribution]:
        return {"μ": self.mu, "σ²": self.variance}

    def mode(self) -> tuple[float, float]:
        """The peak of the joint density, which lies a little below ``variance.mode()``."""
        return self.m, self.b / (self.a + 1.5)

    def cdf(self, mu: Any, variance: Any) -> tuple[Values, Values]:
        """The cdf of each marginal, not the joint probability."""
        return self.mu.cdf(mu), self.variance.cdf(variance)

    def sf(self, mu: Any, variance: Any) -> tuple[Values, Values]:
        """The upper tail of each marginal, not the joint probability."""
        return self.mu.sf(mu), self.variance.sf(variance)

    def logpdf(self, mu: Any, variance: Any) -> Values:
        """The log of the joint density."""
        mu, variance = np.broadcast_arrays(evaluate(np.asarray, "mu", mu), variance)

        def joint(v: Array) -> Values:
            given = _logs.log_normal(mu, self.m, np.sqrt(v / self.kappa))
            return np.where((v > 0) & (v < np.inf), given + self.variance.logpdf(v), -np.inf)

        return evaluate(joint, "variance", variance)

    def rvs(
        self, size: int | tuple[int, ...] | None = None, random_state: Seed = None
    ) -> tuple[Values, Values]:
        """Joint random draws of the mean and the variance."""
        generator = np.random.default_rng(random_state)
        variance = self.variance.rvs(size, generator)
        return generator.normal(self.m, np.sqrt(variance / self.kappa), size), variance

    def _sum_variables(self, weights: Mapping[Hashable, float]) -> StudentT:
        weight = weights.get("μ", 0)
        errors = math.fsum(value * value for key, value in weights.items() if key != "μ")
        variance = self.b / self.a
        scale = math.sqrt(variance * errors + variance * weight * weight / self.kappa)
        return self._bind(StudentT(2 * self.a, weight * self.m, scale), weights)

    @property
    def _described(self) -> Text:
        """For a report, whose reader would not know the order of four numbers."""
        named = [f"{a} = {b}" for a, b in zip("mκab", self._printed(), strict=True)]
        return Text(
            f"正态–逆伽马先验（{'，'.join(named)}）",
            f"a Normal-Inverse-Gamma prior ({', '.join(named)})",
        )

    def _printed(self) -> list[str]:
        return [format_location(self.m, self.mu.scale), *super()._printed()[1:]]
