"""What every distribution of several variables can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution, Parametric, Seed, evaluate
from lecture5.distributions.dependence import Origin, Variable, create_id, set_variable


class Joint(Parametric, ABC):
    """An immutable distribution of several variables, each of which has a name.

    ``joint[name]`` is the distribution of one variable alone. A summary such as ``mean()`` or
    ``interval()`` is a tuple, with an answer for each variable.

    Examples
    --------
    >>> from lecture5 import Dirichlet
    >>> shares = Dirichlet({"yes": 6, "no": 3, "unsure": 1})
    >>> shares["no"], shares.mean()
    (Beta(3, 7), (0.6, 0.3, 0.1))
    """

    @cached_property
    def _origins(self) -> frozenset[Origin]:
        return frozenset([Origin(create_id())])

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has the same origin, even if none was needed before."""
        return vars(self) | {"_origins": self._origins}

    @property
    @abstractmethod
    def marginals(self) -> Mapping[Any, Distribution]:
        """The distribution of each variable alone, by its name."""

    def __getitem__(self, name: Any) -> Distribution:
        return self.marginals[_checks.one_of("name", name, self.marginals)]

    # Without this, Python would iterate by asking for the names 0, 1, 2 and so on.
    __iter__ = None

    @property
    def discrete(self) -> bool:
        """Whether the variables are counts."""
        return all(self._each(lambda marginal: marginal.discrete))

    def support(self) -> tuple[Interval, ...]:
        """The range of each variable."""
        return self._each(lambda marginal: marginal.support())

    def mean(self) -> tuple[float, ...]:
        """The mean of each variable."""
        return self._each(lambda marginal: marginal.mean())

    def median(self) -> tuple[float, ...]:
        """The median of each variable."""
        return self._each(lambda marginal: marginal.median())

    def var(self) -> tuple[float, ...]:
        """The variance of each variable."""
        return self._each(lambda marginal: marginal.var())

    def std(self) -> tuple[float, ...]:
        """The standard deviation of each variable."""
        return self._each(lambda marginal: marginal.std())

    def interval(self, confidence: float = 0.95) -> tuple[Interval, ...]:
        """The equal-tailed interval of each marginal."""
        return self._each(lambda marginal: marginal.interval(confidence))

    def hdi(self, confidence: float = 0.95) -> tuple[Interval, ...]:
        """The highest-density interval of each marginal."""
        return self._each(lambda marginal: marginal.hdi(confidence))

    def ppf(self, q: Any) -> tuple[Values, ...]:
        """The quantile of each marginal."""
        return self._each(lambda marginal: marginal.ppf(q))

    @abstractmethod
    def logpdf(self, *values: Any, **named: Any) -> Values:
        """The log of the joint density, given a value for each variable."""

    def pdf(self, *values: Any, **named: Any) -> Values:
        """The joint density, given a value for each variable."""
        return evaluate(np.exp, "logpdf", self.logpdf(*values, **named))

    @abstractmethod
    def rvs(
        self, size: int | tuple[int, ...] | None = None, random_state: Seed = None
    ) -> tuple[Values, ...]:
        """Joint random draws: for each variable, one number or an array of shape ``size``."""

    def _bind[D: Distribution](
        self, marginal: D, weights: Mapping[Hashable, float] | None = None
    ) -> D:
        """Record that a new ``marginal`` is a function of these variables: see ``Variable``."""
        return set_variable(marginal, Variable(self, weights))

    def _sum_variables(self, weights: Mapping[Hashable, float]) -> Distribution | None:
        """The distribution of a weighted sum of variables, or None if it has no exact form."""
        return None

    def _divide_variables(self, first: Distribution, second: Distribution) -> Distribution | None:
        """The ratio of two weighted sums of variables, or None if it has no exact form."""
        return None

    def _each[T](self, question: Callable[[Distribution], T]) -> tuple[T, ...]:
        return tuple(map(question, self.marginals.values()))

    def _point(self, values: tuple[Any, ...]) -> Values:
        """A value for each variable, given one by one or as one list, along the first axis."""
        if len(values) == 1 and np.ndim(whole := values[0]):
            if type(whole) is np.ndarray and len(whole) == len(self.marginals):
                return evaluate(np.asarray, "x", whole)
            values = tuple(whole)
        if len(values) != len(self.marginals):
            raise TypeError(
                f"give one value for each of {list(self.marginals)}, got {_checks.show(values)}"
            )
        return np.array(np.broadcast_arrays(*(evaluate(np.asarray, "x", x) for x in values)))
