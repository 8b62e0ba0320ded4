"""The Dirichlet distribution, and the counts that it predicts."""

import math
from collections.abc import Container, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs
from lecture5._arrays import BLOCK, extremes, in_blocks
from lecture5._format import format_number
from lecture5._types import Array, Curve, Values
from lecture5.distributions.base import Distribution, Seed
from lecture5.distributions.beta import Beta
from lecture5.distributions.beta_binomial import BetaBinomial
from lecture5.distributions.joint import Joint
from lecture5.distributions.odds import Odds
from lecture5.distributions.shares import ScaledBeta, ShareDifference
from lecture5.errors import UndefinedError

MOST_CATEGORIES = 10_000
# While the alphas add up to no more, the textbook's log density is off by under 1e-12.
_TEXTBOOK_SIZE = 500


@dataclass(frozen=True, repr=False, init=False)
class Dirichlet(Joint):
    r"""A belief about the shares of several categories, which add up to 1.

    .. math:: f(\pi_1, \dots, \pi_K) \propto \prod_k \pi_k^{\alpha_k - 1}

    In SciPy this is ``dirichlet(alphas)``.

    Parameters
    ----------
    alphas : list or dict
        Positive, one for each category. They act like earlier counts. A dict names the
        categories; otherwise they are numbered from 1.

    Examples
    --------
    >>> Dirichlet([2, 3, 5]).share(2, 3)
    Beta(8, 2)
    """

    alphas: tuple[float, ...]
    categories: tuple[Hashable, ...]

    def __init__(self, alphas: Any) -> None:
        names = tuple(alphas) if isinstance(alphas, Mapping) else None
        values = _data.read_measurements("alphas", list(alphas.values()) if names else alphas)
        _data.require("alphas", values, values > 0, "be positive")
        if not 2 <= len(values) <= MOST_CATEGORIES:
            raise ValueError(
                f"alphas must have from 2 to {MOST_CATEGORIES:,} categories, got {len(values):,}"
            )
        categories = names or tuple(range(1, len(values) + 1))
        vars(self).update(alphas=tuple(values.tolist()), categories=categories)

    @property
    def parameters(self) -> dict[str, Any]:
        return {"alphas": dict(zip(self.categories, self.alphas, strict=True))}

    @cached_property
    def marginals(self) -> Mapping[Any, Beta]:
        alphas = np.array(self.alphas)
        # Added from both sides: the total less one large count would lose a small rest.
        rests = np.cumsum([0, *alphas[:-1]]) + np.cumsum([0, *alphas[:0:-1]])[::-1]
        return {
            name: self._bind(Beta(alpha, rest), {name: 1})
            for name, alpha, rest in zip(self.categories, alphas, rests, strict=True)
        }

    def share(self, *categories: Hashable) -> Beta:
        """The distribution of these categories' share, taken together."""
        chosen = {_checks.one_of("category", name, self.marginals) for name in categories}
        if not 0 < len(chosen) < len(self.alphas):
            raise ValueError(f"name some of {list(self.categories)} but not all, got {categories}")
        share = Beta(self._sum_alphas(chosen), self._sum_alphas(self.marginals.keys() - chosen))
        return self._bind(share, dict.fromkeys(chosen, 1))

    def mode(self) -> tuple[float, ...]:
        """The peak of the joint density."""
        excess = np.array(self.alphas) - 1
        if excess.min() < 0 or not excess.any():
            raise UndefinedError(f"{self} has no single mode: it is flat, or unbounded at an edge")
        return tuple((excess / excess.sum()).tolist())

    def logpdf(self, *values: Any) -> Values:
        alphas, size = np.array(self.alphas)[:, None], math.fsum(self.alphas)

        def joint(shares: Array) -> Values:
            valid = abs(shares.sum(axis=0) - 1) < 1e-9
            if size <= _TEXTBOOK_SIZE and extremes(shares)[0] > 0:
                log_norm = math.lgamma(size) - math.fsum(map(math.lgamma, self.alphas))
                return np.where(valid, (alphas[:, 0] - 1) @ np.log(shares) + log_norm, -np.inf)
            # Each share is one Gamma's part of the sum of them all.
            parts = _logs.log_gamma(abs(shares), alphas, size).sum(axis=0)
            valid &= shares.min(axis=0) >= 0
            return np.where(valid, parts + (_logs.factorial_excess(size) - math.log(size)), -np.inf)

        return _at_each(joint, self._point(values))

    def rvs(
        self, size: int | tuple[int, ...] | None = None, random_state: Seed = None
    ) -> tuple[Values, ...]:
        return _by_variable(np.random.default_rng(random_state).dirichlet(self.alphas, size))

    def _sum_alphas(self, categories: Container[Hashable]) -> float:
        pairs = zip(self.categories, self.alphas, strict=True)
        return math.fsum(alpha for name, alpha in pairs if name in categories)

    def _sum_variables(self, weights: Mapping[Hashable, float]) -> Distribution | None:
        # Categories of equal weight merge into one, and three shares factor into two Betas.
        levels = sorted({float(weights.get(name, 0)) for name in self.categories})
        if len(levels) not in (2, 3):
            return None
        alphas = [
            self._sum_alphas({name for name in self.categories if weights.get(name, 0) == level})
            for level in levels
        ]
        total: Distribution
        if levels == [0, 1]:
            total = Beta(alphas[1], alphas[0])
        elif len(levels) == 2:
            total = ScaledBeta(alphas[1], alphas[0], *levels)
        else:
            low, middle, high = levels
            total = ShareDifference(
                ScaledBeta(alphas[2], alphas[0], low - middle, high - middle),
                Beta(alphas[0] + alphas[2], alphas[1]),
            )
            total = total + middle if middle else total
        return self._bind(total, weights)

    def _divide_variables(self, first: Distribution, second: Distribution) -> Distribution | None:
        above, below = _get_categories(first), _get_categories(second)
        if not above or not below or above == below:
            return None
        if above.isdisjoint(below):
            return self._bind(Odds(Beta(self._sum_alphas(above), self._sum_alphas(below))))
        if above < below:
            return self._bind(Beta(self._sum_alphas(above), self._sum_alphas(below - above)))
        if above > below:
            return self._bind(1 + Odds(Beta(*map(self._sum_alphas, (above - below, below)))))
        return None

    def _printed(self) -> list[str]:
        numbers = [format_number(alpha) for alpha in self.alphas]
        if self.categories == tuple(range(1, len(numbers) + 1)):
            return [f"[{', '.join(numbers)}]"]
        pairs = (f"{name!r}: {n}" for name, n in zip(self.categories, numbers, strict=True))
        return [f"{{{', '.join(pairs)}}}"]


@dataclass(frozen=True, repr=False)
class DirichletMultinomial(Joint):
    """The count of each category in ``trials`` new answers, when the shares are uncertain.

    Parameters
    ----------
    trials : int
        How many answers there will be.
    shares : Dirichlet
        The belief about the shares.

    Examples
    --------
    >>> DirichletMultinomial(10, Dirichlet([2, 3, 5]))[1]
    BetaBinomial(10, 2, 8)
    """

    trials: int
    shares: Dirichlet

    def __post_init__(self) -> None:
        self._check(_checks.count, "trials")
        if not isinstance(self.shares, Dirichlet):
            raise TypeError(f"shares must be a Dirichlet(...), got {_checks.show(self.shares)}")

    @cached_property
    def marginals(self) -> Mapping[Any, Distribution]:
        return {
            name: self._bind(BetaBinomial(self.trials, share.alpha, share.beta))
            for name, share in self.shares.marginals.items()
        }

    def logpdf(self, *values: Any) -> Values:
        def joint(counts: Array) -> Values:
            is_count = (counts >= 0) & (counts == np.floor(counts))
            valid = is_count.all(axis=0) & (counts.sum(axis=0) == self.trials)
            if (table := self._tabulated_parts) is None:
                parts = self._parts(counts)
            else:
                starts = np.arange(0, table.size, self.trials + 1)[:, None]
                parts = table.take(counts.astype(np.intp) + starts, mode="clip")
            return np.where(valid, parts.sum(axis=0) + self._log_norm, -np.inf)

        return _at_each(joint, self._point(values))

    def _parts(self, counts: Array) -> Values:
        """What each category adds to the log probability, with a row for each."""
        alphas, prior_size = np.array(self.shares.alphas)[:, None], math.fsum(self.shares.alphas)
        size, after = prior_size + self.trials, counts + alphas
        # Bayes' rule holds at any shares. At the posterior mean no term is large, and the
        # posterior's own deviances are 0.
        likelihood = _logs.log_poisson(counts, after * (self.trials / size))
        prior = _logs.log_poisson(alphas, after * (prior_size / size)) + np.log(alphas)
        return likelihood + prior - np.log(after) + _logs.factorial_excess(after)

    @cached_property
    def _tabulated_parts(self) -> Array | None:
        is_small = (self.trials + 1) * len(self.shares.alphas) <= BLOCK
        return self._parts(np.arange(self.trials + 1.0)) if is_small else None

    @cached_property
    def _log_norm(self) -> float:
        prior_size, excess = math.fsum(self.shares.alphas), _logs.factorial_excess
        size = prior_size + self.trials
        totals = excess(self.trials) + excess(prior_size) - excess(size)
        return float(totals + math.log(size / prior_size))

    def rvs(
        self, size: int | tuple[int, ...] | None = None, random_state: Seed = None
    ) -> tuple[Values, ...]:
        generator = np.random.default_rng(random_state)
        shares = generator.dirichlet(self.shares.alphas, size)
        return _by_variable(generator.multinomial(self.trials, shares))

    def _printed(self) -> list[str]:
        return [str(self.trials), str(self.shares)]


def log_multinomial(counts: Array, shares: Array) -> Values:
    """The log probability of these counts: that of separate Poisson counts, given their total."""
    total = counts.sum()
    with np.errstate(all="ignore"):
        separate = _logs.log_poisson(counts, total * shares).sum(axis=-1)
        return separate - _logs.log_poisson(total, total)


def _get_categories(share: Distribution) -> set[Hashable]:
    """The categories of which ``share`` is the plain sum, or none if it is any other function."""
    variable = share._variable
    if not variable or not variable.weights or variable.offset:
        return set()
    return set(variable.weights) if set(variable.weights.values()) == {1} else set()


def _at_each(formula: Curve, points: Array) -> Values:
    """Apply a formula that takes a row for each category and a column for each point."""
    columns = points.reshape(len(points), -1)
    with np.errstate(all="ignore"):
        heights = in_blocks(formula, columns, size=BLOCK // len(points) + 1)
    return heights.reshape(points.shape[1:])[()]


def _by_variable(draws: Any) -> tuple[Values, ...]:
    return tuple(draws.tolist() if draws.ndim == 1 else np.moveaxis(draws, -1, 0))
