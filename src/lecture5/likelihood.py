"""What the data say about a parameter. Conjugate and numerical updates share these objects."""

import math
from abc import ABC, abstractmethod
from dataclasses import FrozenInstanceError
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from lecture5._data import Source, source_of
from lecture5._format import format_number
from lecture5._types import Array, Interval, Values
from lecture5.distributions.base import Distribution, evaluate
from lecture5.errors import UndefinedError
from lecture5.text import Text


class Likelihood(ABC):
    """The probability of the data as given, as a function of the parameter.

    Raw observations and their summary give curves of the same shape, but of different heights:
    many sets of observations share one summary.

    Examples
    --------
    >>> from lecture5 import PoissonLikelihood
    >>> likelihood = PoissonLikelihood([20, 13, 13, 8])
    >>> f"{likelihood(12):.6e}"
    '7.070439e-06'
    >>> likelihood.statistics
    {'total': 54, 'exposure': 4}
    """

    #: The name of the conjugate update that takes these data, such as ``"gamma_poisson"``.
    family: ClassVar[str]
    #: The parameter's letter, or nothing if no one parameter is the main one.
    symbol: ClassVar[str]
    #: What a report calls it.
    quantity: ClassVar[Text] = Text("参数", "parameter")
    #: The values that the parameter can take.
    domain: ClassVar[Interval] = (-math.inf, math.inf)
    #: 1 for a function of one parameter, and 2 for one of several.
    dimensions: ClassVar[int] = 1

    _raw: NDArray[Any] | None = None
    _source = Source()

    def __new__(cls, *arguments: Any, **named: Any) -> Self:
        """Note the rows that the data's table dropped, whatever a family calls its data."""
        likelihood = super().__new__(cls)
        for data in (*arguments, *named.values()):
            source = source_of(data) if hasattr(data, "source") else None
            if source and len(source.dropped) > len(likelihood._source.dropped):
                vars(likelihood)["_source"] = source
        return likelihood

    @property
    def has_one_parameter(self) -> bool:
        """Whether it is a function of a single number."""
        return self.dimensions == 1

    @property
    @abstractmethod
    def statistics(self) -> dict[str, float]:
        """The summary keywords that would give the same posterior."""

    @property
    def observations(self) -> NDArray[Any] | None:
        """The raw data as a read-only array, or None if only a summary was given."""
        if self._raw is None:
            return None
        # Counts are kept in a narrow type, in which a reader's own arithmetic would wrap around.
        values = self._raw.astype(np.float64 if self._raw.dtype.kind == "f" else np.int64)
        values.flags.writeable = False
        return values

    @abstractmethod
    def scaled(self) -> Distribution | None:
        """The likelihood scaled to unit area, for drawing. None without data."""

    def log(self, theta: Any) -> Values:
        """The log likelihood at ``theta``, a number or an array; ``-inf`` where impossible."""
        return evaluate(self._log_anywhere, "theta", theta)

    def __call__(self, theta: Any) -> Values:
        """The likelihood at ``theta``. With much data it underflows to 0: use ``log``."""
        return evaluate(np.exp, "theta", self.log(theta))

    def __repr__(self) -> str:
        pairs = (f"{name}={format_number(value)}" for name, value in self.statistics.items())
        return f"{type(self).__name__}({', '.join(pairs)})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        mine, theirs = vars(self), vars(other)
        keys = mine.keys() & theirs.keys() - {"_source"}
        return all(np.array_equal(mine[key], theirs[key]) for key in keys)

    def __hash__(self) -> int:
        return hash(tuple(self.statistics.items()))

    def __setattr__(self, name: str, value: Any) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")

    def __delattr__(self, name: str) -> None:
        raise FrozenInstanceError(f"cannot delete field {name!r}")

    @abstractmethod
    def _log_summary(self, theta: Values) -> Values:
        """The log probability of the summary, inside the domain."""

    def _log_raw_given_summary(self) -> float:
        """What raw data add to that. It does not depend on the parameter."""
        return 0.0

    def _predictive(self, parameter: Distribution, *args: Any, **kwargs: Any) -> Distribution:
        """The distribution of new data, for any distribution of the parameter."""
        raise UndefinedError(
            "a likelihood given as a function does not say how to predict new data"
        )

    def _simulate(self, theta: Values, generator: np.random.Generator) -> NDArray[Any]:
        """Raw data like the real ones, if the parameter were ``theta``."""
        raise NotImplementedError

    def _described(self) -> Text:
        """The data, as a report names them."""
        return Text("一个给定的似然函数", "the given likelihood")

    def _compute_checksum(self) -> int | None:
        """A checksum of the data, if two separate groups cannot plausibly have equal data."""
        return None

    def _is_empty(self) -> bool:
        """Whether there are no data."""
        return self.scaled() is None

    def _landmarks(self) -> Array:
        scaled = self.scaled()
        return np.empty(0) if scaled is None else scaled._landmarks()

    def _log_offset(self) -> float:
        if "_offset" not in vars(self):
            with np.errstate(all="ignore"):
                has_raw = self._raw is not None and len(self._raw) > 0
                vars(self)["_offset"] = self._log_raw_given_summary() if has_raw else 0.0
        return float(vars(self)["_offset"])

    def _log_anywhere(self, theta: Values) -> Values:
        inside = (theta >= self.domain[0]) & (theta <= self.domain[1]) & np.isfinite(theta)
        return np.where(inside, self._log_summary(theta) + self._log_offset(), -np.inf)
