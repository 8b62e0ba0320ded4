"""A weighted mixture of distributions."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._arrays import MANY_POINTS, redo
from lecture5._data import read_amounts
from lecture5._format import format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions import _search
from lecture5.distributions.base import Distribution
from lecture5.errors import UndefinedError
from lecture5.integration.table import FAR_TAIL


@dataclass(frozen=True, repr=False, init=False)
class Mixture(Distribution):
    r"""A belief torn between several distributions.

    .. math:: f(x) = \sum_i w_i f_i(x)

    Parameters
    ----------
    components : list of Distribution
        All continuous, or all discrete.
    weights : list of float, optional
        One for each component, scaled to add up to 1. Equal by default.

    Examples
    --------
    >>> from lecture5 import Beta
    >>> Mixture([Beta(2, 8), Beta(8, 2)], weights=[3, 1])
    Mixture([Beta(2, 8), Beta(8, 2)], weights=[0.75, 0.25])
    """

    components: tuple[Distribution, ...]
    weights: tuple[float, ...]

    def __init__(
        self, components: Iterable[Distribution], weights: Iterable[float] | None = None
    ) -> None:
        parts = tuple(components) if isinstance(components, Iterable) else ()
        if not parts or not all(isinstance(part, Distribution) for part in parts):
            raise TypeError(
                f"components must be a list of distributions, got {_checks.show(components)}"
            )
        if len({part.discrete for part in parts}) > 1:
            raise ValueError(f"components must be all continuous or all discrete, got {parts}")
        shares, total = read_amounts("weights", [1] * len(parts) if weights is None else weights)
        if len(shares) != len(parts) or total == 0:
            raise ValueError(
                f"weights must be {len(parts)} numbers, not all 0, got {_checks.show(weights)}"
            )
        vars(self).update(components=parts, weights=tuple((shares / total).tolist()))

    @property
    def discrete(self) -> bool:
        return self.components[0].discrete

    def support(self) -> Interval:
        lows, highs = zip(*(part.support() for _, part in self._parts), strict=True)
        return min(lows), max(highs)

    def mean(self) -> float:
        mean: float = self._average(lambda part: part.mean())
        if math.isnan(mean):
            raise UndefinedError(f"{self} has no mean: both of its tails are too heavy")
        return mean

    def var(self) -> float:
        within: float = self._average(lambda part: part.var())
        if within == math.inf:
            return within
        mean = self.mean()
        return within + float(self._average(lambda part: (part.mean() - mean) ** 2))

    @property
    def _parts(self) -> list[tuple[float, Distribution]]:
        return [pair for pair in zip(self.weights, self.components, strict=True) if pair[0] > 0]

    @property
    def _operands(self) -> list[Distribution]:
        return [part for _, part in self._parts]

    @cached_property
    def _approximation(self) -> Distribution:
        parts = tuple(part._approximation for part in self.components)
        if all(a is b for a, b in zip(parts, self.components, strict=True)):
            return self
        return Mixture._batch(components=parts, weights=self.weights)

    def _average(self, measure: Callable[[Distribution], Values]) -> Values:
        return sum(weight * measure(part) for weight, part in self._parts)

    def _printed(self) -> list[str]:
        weights = ", ".join(map(format_number, self.weights))
        return [str(list(self.components)), f"weights=[{weights}]"]

    def _single_peaked(self) -> bool:
        return False

    def _landmarks(self) -> Array:
        return np.concatenate([[*part._landmarks(), *_edges(part)] for _, part in self._parts])

    def _logpdf(self, x: Values) -> Values:
        heights = [math.log(w) + part._log_density(np.asarray(x)) for w, part in self._parts]
        return np.logaddexp.reduce(heights)

    def _pdf(self, x: Values) -> Values:
        return self._average(lambda part: part._density(part._pdf, np.asarray(x), 0.0))

    def _cdf(self, x: Values) -> Values:
        return self._compute_tail("cdf", x)

    def _sf(self, x: Values) -> Values:
        return self._compute_tail("sf", x)

    def _compute_tail(self, method: str, x: Array) -> Values:
        """A component's far tail is evaluated only where the others do not make it negligible."""
        if self._approximation is self:
            return self._average(lambda part: getattr(part, method)(x))
        is_far = getattr(self._approximation, method)(x) < FAR_TAIL

        def compute_part(part: Distribution) -> Values:
            tail = getattr(part._approximation, method)(x)
            return redo(tail, is_far | (tail >= FAR_TAIL), getattr(part, method), x)

        return self._average(compute_part)

    def _compute_between(self, below: float, high: float) -> float:
        if self._approximation is not self:
            return super()._compute_between(below, high)
        return float(self._average(lambda part: part._compute_between(below, high)))

    # Its tails are cheap, so a search for all the points beats one for a polynomial's nodes.
    def _ppf(self, q: Values) -> Values:
        return _search.quantile(self, q, upper=False, many=MANY_POINTS)

    def _isf(self, q: Values) -> Values:
        return _search.quantile(self, q, upper=True, many=MANY_POINTS)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        chosen = np.asarray(generator.choice(len(self.weights), size, p=self.weights))
        draws = np.empty(chosen.shape)
        for index, part in enumerate(self.components):
            places = np.flatnonzero(chosen == index)
            draws.put(places, part.rvs(len(places), generator))
        return draws


def _edges(distribution: Distribution) -> list[float]:
    return [end for end in distribution.support() if math.isfinite(end)]
