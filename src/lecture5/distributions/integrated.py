"""The base class of distributions whose probabilities come from numerical integration."""

import copy
import math
from abc import abstractmethod
from functools import cached_property, partial

import numpy as np

from lecture5._arrays import redo
from lecture5._types import Array, Values
from lecture5.distributions.base import Distribution
from lecture5.errors import PrecisionError
from lecture5.integration.table import FAR_TAIL, MIN_TAIL

# A density below this, times the interquartile range, needs the deep tables.
_FAR_DENSITY = 1e-9
# Beyond this, or closer to an edge at 0 than its reciprocal, a table has no panels to sum over.
MAX_MAGNITUDE = 1e92


class Integrated(Distribution):
    """Integrates over the bulk first, and again over deep tables where the result is small."""

    _is_approximate = False

    @abstractmethod
    def _integrate_tail(self, x: Array, *, upper: bool, deep: bool) -> Values:
        """The tail at each of ``x``. It raises ``PrecisionError`` unless ``_is_approximate``."""

    @cached_property
    def _approximation(self) -> Distribution:
        if self._is_approximate:
            return self
        approximation = copy.copy(self)
        vars(approximation)["_is_approximate"] = True
        return approximation

    def _cdf(self, x: Values) -> Values:
        return self._compute_tail(x, upper=False)

    def _sf(self, x: Values) -> Values:
        return self._compute_tail(x, upper=True)

    def _compute_tail(self, x: Array, *, upper: bool) -> Values:
        tail = np.asarray(self._integrate_tail(x, upper=upper, deep=False))
        if self._is_approximate:
            return tail
        return redo(tail, tail < FAR_TAIL, partial(self._integrate_tail, upper=upper, deep=True), x)


class IntegratedDensity(Integrated):
    """The same, where each value of the density is an integral too."""

    def _pdf(self, x: Values) -> Values:
        self._require_panels(np.ravel(x))
        return super()._pdf(x)

    def _check_log_density(self, x: Array, height: Array) -> None:
        if self._is_approximate:
            return
        low, high = self.support()
        is_inside = (x > low) & (x < high) & (not self.discrete or x == np.floor(x))
        self._require_panels(x[is_inside])
        # It is the log of a float, and so is lost where that underflows.
        if (is_lost := is_inside & (height < math.log(MIN_TAIL))).any():
            raise PrecisionError.for_tail(self, f"x={x[is_lost][0]:g}")

    def _require_panels(self, x: Array) -> None:
        """Raise ``PrecisionError`` for an ``x`` beyond the panels, unless its tail underflows."""
        is_near_edge = 0 in self.support() and (abs(x) < 1 / MAX_MAGNITUDE) & (x != 0)
        outside = x[(abs(x) > MAX_MAGNITUDE) | is_near_edge]
        if len(outside) and not self._is_approximate:
            is_unknown = np.minimum(self.cdf(outside), self.sf(outside)) > 0
            if is_unknown.any():
                raise PrecisionError.for_tail(self, f"x={outside[is_unknown][0]:g}")

    @abstractmethod
    def _integrate_density(self, x: Array, *, deep: bool) -> Array:
        """The density at each of ``x``, which has one dimension."""

    def _logpdf(self, x: Values) -> Values:
        points = np.ravel(x)
        density = self._integrate_density(points, deep=False)
        if not self._is_approximate:
            low, high, min_density = self._bulk_limits
            is_far = (points < low) | (points > high) | (density < min_density)
            redo(density, is_far, partial(self._integrate_density, deep=True), points)
        return np.log(density).reshape(np.shape(x))

    @cached_property
    def _bulk_limits(self) -> tuple[float, float, float]:
        """The range between the far tails, and the density below which a valley is far too."""
        low, first, third, high = self._approximation.ppf([FAR_TAIL, 0.25, 0.75, 1 - FAR_TAIL])
        return low, high, _FAR_DENSITY / max(third - first, 1.0 if self.discrete else MIN_TAIL)
