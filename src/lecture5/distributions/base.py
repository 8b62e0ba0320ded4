"""What every distribution of one variable can do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cached_property, partial
from typing import Any, Self, cast, overload

import numpy as np
from numpy.typing import NDArray

from lecture5 import _checks, _special
from lecture5._arrays import either, extremes, in_blocks, redo
from lecture5._format import format_number
from lecture5._types import Array, Curve, Interval, Values
from lecture5.distributions import _search, dependence
from lecture5.errors import PrecisionError
from lecture5.integration.survey import NoAreaError
from lecture5.integration.table import FAR_TAIL, Table

type Points = Sequence[Any] | NDArray[Any]
type Seed = int | np.random.Generator | None

# Distances from the mean, in sds, at which a bump's shape is worth a look.
_OFFSETS: Array = np.array([0, 1, 2, 3, 4.5, 6, 8, 11, 16, 24, 40])
_LARGEST = float(np.finfo(float).max)


def evaluate(function: Curve, name: str, points: Any) -> Values:
    """Apply a formula to checked input: a float for a number, an array for an array."""
    values = np.asarray(points)
    if values.dtype.kind not in "iuf":
        numbers = [_checks.number(name, value) for value in values.flat]
        values = np.reshape(numbers, values.shape)
    values = values.astype(np.float64, copy=False)
    is_masked = hasattr(points, "_mask") and np.ma.is_masked(points)
    if is_masked or np.count_nonzero(np.isnan(values)):
        raise ValueError(f"{name} must not be NaN or missing, got {_checks.show(points)}")
    with np.errstate(all="ignore"):
        result = function(values)
    return float(result) if values.ndim == 0 else np.asarray(result, dtype=np.float64)


class Parametric:
    """An immutable object that is described by its dataclass fields."""

    @property
    def _origins(self) -> frozenset[dependence.Origin]:
        """The posteriors and joint distributions from which it derives."""
        origins: frozenset[dependence.Origin] | None = vars(self).get("_origins")
        return self._collect_origins() if origins is None else origins

    def _collect_origins(self) -> frozenset[dependence.Origin]:
        return frozenset()

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters by name, as the constructor takes them."""
        return {field.name: getattr(self, field.name) for field in fields(cast(Any, self))}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._printed())})"

    def _printed(self) -> list[str]:
        return [format_number(value) for value in self.parameters.values()]

    def _check(self, check: Callable[[str, Any], Any], *names: str) -> None:
        values = self.__dict__
        for name in names:
            values[name] = check(name, values[name])


class Distribution(Parametric, ABC):
    """An immutable distribution of one variable, with SciPy's method names.

    A number in gives a plain ``float`` out, and a list or array gives an array.

    Examples
    --------
    >>> from lecture5 import Gamma
    >>> round(Gamma(78, 6).sf(12), 6)
    0.745248
    >>> Gamma(78, 6).ppf([0.025, 0.975]).round(2)
    array([10.28, 16.04])
    """

    #: Which variable of a joint distribution this is the marginal of, if any.
    _variable: dependence.Variable | None = None

    @property
    def discrete(self) -> bool:
        """Whether the values are counts, which have probabilities rather than a density."""
        return False

    @abstractmethod
    def support(self) -> Interval:
        """The lowest and the highest possible value."""

    @abstractmethod
    def mean(self) -> float:
        """The mean: ``inf`` if it diverges, ``UndefinedError`` if it does so in both tails."""

    @abstractmethod
    def var(self) -> float:
        """The variance: ``inf`` if it diverges."""

    def std(self) -> float:
        """The standard deviation."""
        return math.sqrt(self.var())

    def median(self) -> float:
        """The value with half of the probability on each side."""
        return self.ppf(0.5)

    def mode(self) -> float:
        """The highest point. A flat or U-shaped density has none: ``UndefinedError``."""
        return _search.mode(self._approximation)

    @overload
    def pdf(self, x: float) -> float: ...
    @overload
    def pdf(self, x: Points) -> Array: ...
    def pdf(self, x: Any) -> Values:
        """The density at ``x``; for a discrete distribution, the probability."""
        return evaluate(lambda x: self._density(self._pdf, x, 0.0), "x", x)

    @overload
    def logpdf(self, x: float) -> float: ...
    @overload
    def logpdf(self, x: Points) -> Array: ...
    def logpdf(self, x: Any) -> Values:
        """The log of ``pdf``, which stays accurate where ``pdf`` underflows to 0."""
        height = evaluate(self._log_density, "x", x)
        if self._approximation is not self:
            self._check_log_density(np.ravel(x).astype(float), np.ravel(height))
        return height

    def pmf(self, k: Any) -> Values:
        """The probability of exactly ``k``, for a discrete distribution."""
        self._require_discrete()
        return self.pdf(k)

    def logpmf(self, k: Any) -> Values:
        """The log of ``pmf``."""
        self._require_discrete()
        return self.logpdf(k)

    @overload
    def cdf(self, x: float) -> float: ...
    @overload
    def cdf(self, x: Points) -> Array: ...
    def cdf(self, x: Any) -> Values:
        """The probability of ``x`` or less."""
        return evaluate(lambda x: self._tail(self._cdf, x, 0.0), "x", x)

    @overload
    def sf(self, x: float) -> float: ...
    @overload
    def sf(self, x: Points) -> Array: ...
    def sf(self, x: Any) -> Values:
        """The probability of more than ``x``. For counts, "20 or more" is ``sf(19)``."""
        return evaluate(lambda x: self._tail(self._sf, x, 1.0), "x", x)

    @overload
    def ppf(self, q: float) -> float: ...
    @overload
    def ppf(self, q: Points) -> Array: ...
    def ppf(self, q: Any) -> Values:
        """The quantile: the lowest value whose ``cdf`` reaches ``q``."""
        return evaluate(lambda q: self._quantile(q, upper=False), "q", q)

    @overload
    def isf(self, q: float) -> float: ...
    @overload
    def isf(self, q: Points) -> Array: ...
    def isf(self, q: Any) -> Values:
        """The value with probability ``q`` above it: ``ppf(1 - q)``, accurate for tiny ``q``."""
        return evaluate(lambda q: self._quantile(q, upper=True), "q", q)

    def between(self, low: float, high: float) -> float:
        """The probability from ``low`` to ``high``, both included, such as that of a ROPE."""
        low, high = _checks.number("low", low), _checks.number("high", high)
        if not low <= high:
            raise ValueError(f"low must be at most high, got low={low:g} and high={high:g}")
        below = float(np.ceil(low)) - 1 if self.discrete else low
        return self._compute_between(below, high)

    def interval(self, confidence: float = 0.95) -> Interval:
        """The equal-tailed interval, which leaves the same probability on each side."""
        tail = (1 - _checks.level("confidence", confidence)) / 2
        with np.errstate(all="ignore"):
            return float(self._ppf(tail)), float(self._isf(tail))

    def hdi(self, confidence: float = 0.95) -> Interval:
        """The highest-density interval: no value outside is likelier than one inside.

        Where those values fall in separate pieces, as for a U shape, this raises
        ``UndefinedError``. A flat density gives the central interval.
        """
        confidence = _checks.level("confidence", confidence)
        if self._approximation is not self:
            self.interval(confidence)  # Raises PrecisionError if tails of this size are unknown.
        is_far = 1 - confidence < FAR_TAIL
        return _search.hdi(self if is_far else self._approximation, confidence)

    def rvs(self, size: int | tuple[int, ...] | None = None, random_state: Seed = None) -> Values:
        """Random draws: one number, or an array of shape ``size``. A seed makes them repeat."""
        with np.errstate(all="ignore"):
            draws = self._draw(np.random.default_rng(random_state), size)
        draws = np.asarray(draws, dtype=np.int64 if self.discrete else np.float64)
        return draws.item() if size is None else draws

    def to_scipy(self) -> Any:
        """The same distribution, as a frozen one of ``scipy.stats``."""
        from lecture5.distributions.interchange import to_scipy

        return to_scipy(self)

    def __add__(self, by: float) -> "Distribution":
        from lecture5.distributions.shifted import Shifted

        return Shifted(self, by)

    __radd__ = __add__

    def __sub__(self, other: "float | Distribution") -> "Distribution":
        from lecture5.distributions.combined import Difference

        if isinstance(other, Distribution) and (
            exact := dependence.subtract_dependent(self, other)
        ):
            return exact
        if isinstance(other, Parametric):
            return Difference(self, other)
        return self + -_checks.finite("by", other)

    def __truediv__(self, other: "Distribution") -> "Distribution":
        from lecture5.distributions.combined import Ratio

        joint = isinstance(other, Distribution) and dependence.find_shared_joint(self, other)
        return (joint and joint._divide_variables(self, other)) or Ratio(self, other)

    # A subclass writes the formulas below, which only ever see values inside the support
    # and probabilities strictly between 0 and 1.

    @abstractmethod
    def _logpdf(self, x: Values) -> Values: ...

    @abstractmethod
    def _cdf(self, x: Values) -> Values: ...

    @abstractmethod
    def _sf(self, x: Values) -> Values: ...

    @abstractmethod
    def _draw(self, generator: np.random.Generator, size: Any) -> Values: ...

    def _pdf(self, x: Values) -> Values:
        return np.exp(self._logpdf(x))

    def _ppf(self, q: Values) -> Values:
        return _search.quantile(self, q, upper=False)

    def _isf(self, q: Values) -> Values:
        return _search.quantile(self, q, upper=True)

    def _rough_quantile(self, q: Array, *, upper: bool) -> Values:
        """Where a search for a count's quantile starts."""
        if not math.isfinite(sd := self.std()):
            return np.full(q.shape, np.median(self._landmarks()))
        return self.mean() + (-sd if upper else sd) * _special.ndtri(q)

    def _single_peaked(self) -> bool:
        """Whether the density is known to have no dip, so that searches need not look for one."""
        return True

    def _landmarks(self) -> Array:
        """Points that show a numerical method where the probability lies."""
        if math.isfinite(self.var()):
            offsets: Array = np.concatenate([-_OFFSETS[:0:-1], _OFFSETS])
            return offsets * self.std() + self.mean()
        return self._approximation.ppf([0.01, 0.25, 0.5, 0.75, 0.99])

    @cached_property
    def _table(self) -> Table:
        """The density, integrated once, for averages and for tails at many points."""
        return Table(self._approximation._log_density, self.support(), self._landmarks(), str(self))

    @cached_property
    def _deep_table(self) -> Table:
        """The same, with relative accuracy in the far tails."""
        return Table(self._log_density, self.support(), self._landmarks(), str(self), deep=True)

    def _check_log_density(self, x: Array, height: Array) -> None:
        """Raise ``PrecisionError`` where ``height``, the log density at ``x``, is not accurate."""
        for operand in self._operands:
            operand._check_log_density(x, height)

    def _get_table(self, *, deep: bool) -> Table:
        return self._deep_table if deep else self._table

    @property
    def _approximation(self) -> "Distribution":
        """The same distribution for searches: fast, never refusing, and rough in far tails."""
        return self

    def _compute_between(self, below: float, high: float) -> float:
        """The probability of more than ``below`` and at most ``high``."""
        # Far up, both cdfs round to 1, and only the upper tails keep their digits.
        if (start := self._approximation.cdf(below)) < 0.5:
            larger = self.cdf(high)
            smaller = self.cdf(below) if larger < FAR_TAIL else start
        else:
            larger = self.sf(below)
            smaller = (self if larger < FAR_TAIL else self._approximation).sf(high)
        probability = larger - smaller
        if probability >= 1e-6 * larger:
            return probability
        # The tails cancel, in a narrow range or in a valley, so add up the density instead.
        if self.discrete:
            if high - below > _search.MAX_LISTED_COUNTS:
                raise PrecisionError.for_tail(self, f"x={high:g}")
            return float(self.pdf(np.arange(below + 1, math.floor(high) + 1)).sum())
        if high - below <= max(1e-10 * abs(high), 1e-90):
            return (high - below) and (high - below) * self.pdf(below / 2 + high / 2)
        try:
            table = Table(self._log_density, (below, high), self._landmarks(), str(self))
        except NoAreaError:
            return 0.0
        return math.exp(table.log_area)

    @classmethod
    def _batch(cls, **parameters: Values) -> Self:
        """Many distributions at once, unchecked, for ``_logpdf`` and ``_draw`` to broadcast."""
        batch = cls.__new__(cls)
        vars(batch).update(parameters)
        return batch

    def _collect_origins(self) -> frozenset[dependence.Origin]:
        if self._variable:
            return self._variable.joint._origins
        return frozenset().union(*(operand._origins for operand in self._operands))

    @property
    def _operands(self) -> "Sequence[Distribution]":
        """The distributions from which this one is constructed."""
        return ()

    def _require_discrete(self) -> None:
        if not self.discrete:
            raise TypeError(f"{self} is continuous: it has a pdf, not a pmf")

    def _log_density(self, x: Array) -> Values:
        return self._density(self._logpdf, x, -math.inf)

    def _density(self, formula: Curve, x: Array, outside: float) -> Values:
        low, high = self.support()
        low, high = max(low, -_LARGEST), min(high, _LARGEST)
        if not x.ndim:
            is_inside = low <= (point := x[()]) <= high and not (self.discrete and point % 1)
            return formula(point) if is_inside else outside
        flat = x.ravel()
        least, most = extremes(flat)
        is_whole = not self.discrete or not np.count_nonzero(flat != np.floor(flat))
        if low <= least <= most <= high and is_whole:
            return self._once_each(partial(in_blocks, formula), flat).reshape(x.shape)
        inside = (flat >= low) & (flat <= high)
        if not is_whole:
            inside &= flat == np.floor(flat)
        rest = partial(self._density, formula, outside=outside)
        return redo(np.full(x.size, outside), inside, rest, flat).reshape(x.shape)

    def _tail(self, formula: Curve, x: Array, below: float) -> Values:
        low, high = self.support()
        flat = x.ravel()
        if self.discrete:
            # SciPy's incomplete Gamma is NaN for a count near the largest float.
            flat, low, high = np.floor(flat), low - 1, min(high, _search.LAST_COUNT)
        least, most = extremes(flat)
        if self.discrete and most >= high == _search.LAST_COUNT:
            is_too_large = (flat >= high) & (flat < math.inf)
            if is_too_large.any() and self.sf(math.nextafter(high, 0)):
                raise PrecisionError.for_tail(self, f"x={flat[is_too_large][0]:g}")
        if low < least <= most < high:
            result = self._once_each(formula, flat)
        else:
            inside, result = (flat > low) & (flat < high), np.where(flat >= high, 1 - below, below)
            redo(result, inside, partial(self._once_each, formula), flat)
        least, most = extremes(result)
        return (result if least >= 0 and most <= 1 else result.clip(0, 1)).reshape(x.shape)

    def _once_each(self, formula: Curve, x: Array) -> Array:
        """Apply a formula. Many counts from a short range are looked up in a table of it."""
        if self.discrete and len(x) > 8:
            least, most = extremes(x)
            if most - least < 0.7 * len(x):
                table: Array = np.asarray(formula(least + np.arange(most - least + 1)))
                return table.take((x - least).astype(np.intp))
        return np.asarray(formula(x))

    def _quantile(self, q: Array, *, upper: bool) -> Values:
        flat = q.ravel()
        least, most = extremes(flat)
        if least < 0 or most > 1:
            _checks.probability("q", least if least < 0 else most)
        if 0 < least <= most < 1:
            return self._inner_quantile(flat, upper=upper).reshape(q.shape)
        low, high = self.support()
        result = np.where((flat == 0) == upper, float(high), float(low))
        inner = partial(self._inner_quantile, upper=upper)
        return redo(result, (flat > 0) & (flat < 1), inner, flat).reshape(q.shape)

    def _inner_quantile(self, q: Array, *, upper: bool) -> Values:
        """Each from the nearer tail, whose probability has all of its digits."""
        near, far = (self._isf, self._ppf) if upper else (self._ppf, self._isf)

        def from_far_end(q: Array) -> Values:
            if not self.discrete:
                return far(1 - q)
            # Near 1, a count's cdf is off by a few roundings, and must still lead to that count.
            rounding = np.minimum(2.0**-54 + 1e-6 * (1 - q), 2.0**-50)
            return far(1 - q - rounding if upper else 1 - q + rounding)

        return either(q > 0.5, from_far_end, near, q)


class Counts(Distribution):
    """A distribution of whole numbers."""

    @property
    def discrete(self) -> bool:
        return True
