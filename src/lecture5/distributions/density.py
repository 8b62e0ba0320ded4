"""A distribution from any density function."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from lecture5 import _checks
from lecture5._arrays import either
from lecture5._format import format_number
from lecture5._types import Array, Curve, Interval, Values
from lecture5.distributions import _search
from lecture5.distributions.base import Distribution
from lecture5.distributions.integrated import Integrated
from lecture5.errors import ImproperError, PrecisionError
from lecture5.integration.frozen import Frozen, frozen
from lecture5.integration.function import LogFunction
from lecture5.integration.table import FAR_TAIL, Table

# A function that falls to 0 from below this log has underflowed, perhaps in one factor only.
_LOG_VANISHING = -230


@dataclass(frozen=True, repr=False, init=False)
class Density(Integrated):
    r"""Any curve that you can write down, scaled to unit area by numerical integration.

    .. math:: f(x) = \frac{g(x)}{\int g(t)\,dt}

    Parameters
    ----------
    function : callable
        :math:`g`, from a number to a number that is not negative. It may use ``math`` and ``if``.
        It is copied with its variables, so changing them later changes nothing.
    support : (float, float)
        The lowest and the highest possible value. Either may be infinite.
    name : str, optional
        What to print.
    log : bool, optional
        Set this if ``function`` gives :math:`\log g`, which cannot underflow.

    Raises
    ------
    ValueError
        If the function is negative or NaN, or if its area is zero or infinite.

    Examples
    --------
    >>> import math
    >>> prior = Density(lambda p: math.e - math.exp(p), support=(0, 1), name="e − e^π")
    >>> prior, round(prior.mean(), 6)
    (e − e^π, 0.359141)
    """

    function: Callable[[Any], Any]
    bounds: Interval
    name: str | None
    log: bool

    def __init__(
        self,
        function: Callable[[Any], Any],
        support: Interval,
        name: str | None = None,
        *,
        log: bool = False,
    ) -> None:
        if not callable(function):
            raise TypeError(f"function must be like lambda x: 1 - x, got {_checks.show(function)}")
        bounds = _checks.bounds("support", support)
        function = frozen(function, "the density")
        curve = LogFunction(function, "the density", is_log=log)
        vars(self).update(function=function, bounds=bounds, name=name, log=log, _curve=curve)
        self._integrate()

    @classmethod
    def _from_table(cls, table: Table, name: str) -> Self:
        curve = table.curve
        return cls._batch(
            function=curve, bounds=table.support, name=name, log=True, _curve=curve, _integral=table
        )

    def _integrate(self) -> None:
        table = Table(self._log_curve, self.bounds, np.empty(0), "the density", self._hints)
        vars(self)["_integral"] = table
        if (owner := self._owner) is not None:
            low, high = self.bounds
            area = float(max(owner.cdf(high) - owner.cdf(low), owner.sf(low) - owner.sf(high)))
            if area > 1e-6 and not math.isclose(math.exp(table.log_area), area, rel_tol=1e-4):
                raise ValueError(
                    f"the density has an area of {area:.6g}, of which only "
                    f"{math.exp(table.log_area):.6g} could be found: write its peaks as a Mixture"
                )

    @property
    def _owner(self) -> Any:
        """The distribution whose own density the function is, which knows its area."""
        return self.function.owner if isinstance(self.function, Frozen) else None

    @property
    def _operands(self) -> list[Distribution]:
        return [self._owner] if isinstance(self._owner, Distribution) else []

    @cached_property
    def _hints(self) -> Array:
        """Where a peak may lie that is too narrow for a survey to come upon."""
        if not isinstance(self.function, Frozen):
            return np.empty(0)
        return self.function.find_hints(self.bounds)

    @property
    def _log_curve(self) -> Curve:
        """The log of the function as it was given, before scaling."""
        curve: Curve = vars(self)["_curve"]
        return curve

    @property
    def _table(self) -> Table:
        table: Table = vars(self)["_integral"]
        return table

    @cached_property
    def _deep_table(self) -> Table:
        return self._table.build_deep_table()

    @property
    def _underflowing_curve(self) -> Curve:
        """The log of the factor of the density that may underflow: for a posterior, its prior."""
        curve: Curve = vars(self).get("_prior_curve", self._log_curve)
        return curve

    @property
    def parameters(self) -> dict[str, Any]:
        return {
            "function": self.function,
            "support": self.bounds,
            "name": self.name,
            "log": self.log,
        }

    def __repr__(self) -> str:
        low, high = map(format_number, self.bounds)
        return f"Density on ({low}, {high})" if self.name is None else str(self.name)

    def support(self) -> Interval:
        return self.bounds

    def mean(self) -> float:
        return self._table.mean

    def var(self) -> float:
        return self._table.variance

    def _single_peaked(self) -> bool:
        return False

    def _landmarks(self) -> Array:
        return self._table.landmarks

    def _logpdf(self, x: Values) -> Values:
        return self._table.log_density(x.ravel()).reshape(x.shape)

    def _integrate_tail(self, x: Array, *, upper: bool, deep: bool) -> Values:
        table = self._get_table(deep=deep)
        tail = table.tail(x, upper=upper)
        if deep and (is_unknown := tail < table.min_tails[upper]).any():
            last_height = self._underflowing_curve(table.bulk[0][[1, -2]])[int(upper)]
            if not table.end_limits[upper] and last_height > _LOG_VANISHING:
                is_unknown &= tail > 0  # Beyond its last panel, the function is exactly 0.
            if is_unknown.any():
                raise PrecisionError.for_tail(self, f"x={x[is_unknown][0]:g}")
        return tail

    def _ppf(self, q: Values) -> Values:
        return self._find_quantile(q, upper=False)

    def _isf(self, q: Values) -> Values:
        return self._find_quantile(q, upper=True)

    def _find_quantile(self, q: Values, *, upper: bool) -> Values:
        def find_far_quantile(q: Values) -> Values:
            _search.require_min_tail(self, q, self._deep_table.min_tails[upper])
            return self._deep_table.quantile(q, upper=upper)

        is_far = not self._is_approximate and q < FAR_TAIL
        return either(is_far, find_far_quantile, partial(self._table.quantile, upper=upper), q)

    def _draw(self, generator: np.random.Generator, size: Any) -> Values:
        return self._approximation.ppf(generator.uniform(math.ulp(0), 1, size))


class ImproperPrior(Density):
    """A prior with infinite area. It can be updated, but has no probabilities of its own."""

    def _integrate(self) -> None:
        pass

    @property
    def _table(self) -> Table:
        raise ImproperError("the prior is improper (its area is infinite), so it has no such value")
