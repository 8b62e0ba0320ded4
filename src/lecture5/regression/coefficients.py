"""The joint distribution of a regression's coefficients and its variance."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lecture5 import _checks, _logs
from lecture5._format import format_location
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution, Seed, evaluate
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.distributions.joint import Joint
from lecture5.distributions.student_t import StudentT
from lecture5.regression.design import VARIANCE, Design


@dataclass(frozen=True, repr=False, eq=False)
class Coefficients(Joint):
    r"""A joint belief about a regression's coefficients and its variance.

    .. math::

        \sigma^2 \sim \text{InvGamma}(a, b), \quad
        \beta \mid \sigma^2 \sim N(m, \sigma^2 (R^\top R)^{-1})

    ``coefficients["before"]`` is a :class:`StudentT`. The last variable is ``"σ²"``.
    """

    names: tuple[str, ...]
    #: m.
    location: Array
    #: R, which is upper triangular. Squaring it would lose half of the digits.
    root: Array
    #: The distribution of the variance alone.
    variance: InverseGamma
    #: The coding of the columns to which the coefficients refer, if a regression produced them.
    design: Design | None = None

    def __post_init__(self) -> None:
        self.location.flags.writeable = self.root.flags.writeable = False
        vars(self)["variance"] = self._bind(replace(self.variance))

    @cached_property
    def marginals(self) -> Mapping[str, Distribution]:
        each = map(self._student, self.location.tolist(), self._spreads.tolist())
        pairs = zip(self.names, each, strict=True)
        return {name: self._bind(t, {name: 1}) for name, t in pairs} | {VARIANCE: self.variance}

    def contrast(self, weights: Mapping[str, float]) -> StudentT:
        """The distribution of a weighted sum of coefficients, such as one group's minus another's.

        It allows for the dependence between the coefficients, as subtracting two marginals does.
        """
        return self._sum_variables(self._name_weights(self._weights(weights)))

    def interval(self, confidence: float = 0.95) -> tuple[Interval, ...]:
        # Every coefficient is the same t, moved and stretched, so one quantile serves them all.
        reach = StudentT(2 * self.variance.shape).interval(confidence)[1]
        margins = reach * self._sigma * self._spreads
        ends = zip(
            (self.location - margins).tolist(), (self.location + margins).tolist(), strict=True
        )
        return *ends, self.variance.interval(confidence)

    def logpdf(self, *values: Any) -> Values:
        def joint(point: Array) -> Values:
            v, gaps = point[-1], (np.moveaxis(point[:-1], 0, -1) - self.location) @ self.root.T
            given = _logs.log_normal(gaps, 0, np.sqrt(v)[..., None]).sum(axis=-1)
            height = given + np.log(abs(np.diag(self.root))).sum() + self.variance.logpdf(v)
            return np.where((v > 0) & (v < np.inf), height, -np.inf)

        return evaluate(joint, "x", self._point(values))[()]

    def rvs(
        self, size: int | tuple[int, ...] | None = None, random_state: Seed = None
    ) -> tuple[Values, ...]:
        generator = np.random.default_rng(random_state)
        variance = self.variance.rvs(size, generator)
        noise = generator.standard_normal((*np.shape(variance), len(self.names))) @ self._inverse.T
        draws = self.location + np.sqrt(variance)[..., None] * noise
        return *(draws.tolist() if size is None else np.moveaxis(draws, -1, 0)), variance

    @cached_property
    def _inverse(self) -> Array:
        return np.asarray(np.linalg.inv(self.root), dtype=np.float64)

    @property
    def _spreads(self) -> Values:
        """Each coefficient's scale, in units of σ."""
        return np.hypot.reduce(self._inverse, axis=1, initial=0)

    @property
    def _sigma(self) -> float:
        return math.sqrt(self.variance.scale / self.variance.shape)

    def _weights(self, weights: Mapping[str, float]) -> Array:
        if not isinstance(weights, Mapping):
            raise TypeError(f"weights must be a dict by coefficient, got {_checks.show(weights)}")
        for name in weights:
            _checks.one_of("each coefficient", name, self.names)
        row = np.array([_checks.finite(name, weights.get(name, 0)) for name in self.names])
        if not row.any():
            raise ValueError(f"weights must not all be 0, got {_checks.show(weights)}")
        return row

    def _name_weights(self, row: Array) -> dict[Hashable, float]:
        return dict(zip(self.names, row.tolist(), strict=True))

    def _sum_variables(self, weights: Mapping[Hashable, float]) -> StudentT:
        errors = dict(weights)
        centre, spread = self._combined(np.array([errors.pop(name, 0.0) for name in self.names]))
        return self._bind(self._student(centre, math.hypot(spread, *errors.values())), weights)

    def _combined(self, row: Array) -> tuple[float, float]:
        """A weighted sum's centre, and its spread in units of σ."""
        return float(row @ self.location), float(np.linalg.norm(row @ self._inverse))

    def _student(self, centre: float, spread: float) -> StudentT:
        return StudentT(2 * self.variance.shape, centre, self._sigma * spread)

    def _printed(self) -> list[str]:
        scales = self._sigma * self._spreads
        numbers = map(format_location, self.location.tolist(), scales.tolist())
        return [f"{name}={number}" for name, number in zip(self.names, numbers, strict=True)]
