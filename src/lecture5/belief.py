"""Find the prior that says what someone believes about a parameter."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._roots import find_root
from lecture5._types import Interval, Values
from lecture5.distributions.base import Distribution
from lecture5.errors import BilingualError

# Log spreads to try, from the narrowest that could fit: finely at first, where the curve can turn.
_WIDENINGS = np.concatenate([np.arange(0, 6, 0.2), np.arange(6, 21, 1.0)])


def match_belief[D: Distribution](
    build: Callable[[float], D], mean: float, between: Any, probability: float
) -> D:
    """The most concentrated ``build(spread)`` that puts ``probability`` in ``between``.

    ``build`` gives a distribution with this mean and an sd of at most ``spread``.
    """
    low, high = _checks.bounds("between", between)
    probability = _checks.level("probability", probability)
    example = build(abs(mean) or 1.0)
    family, (first, last) = type(example).__name__, example.support()
    if not low < mean < high:
        raise ValueError(f"mean={mean:g} must lie inside between={between}")
    if low < first or high > last:
        raise ValueError(
            f"between={between} goes outside ({first:g}, {last:g}), a {family}'s range"
        )
    reach = min(mean - low if low > first else math.inf, high - mean if high < last else math.inf)
    if reach == math.inf:
        raise ValueError(f"between={between} holds all of every {family}, so it singles out none")

    def excess(log_spread: Values) -> float:
        candidate = build(math.exp(log_spread))
        return 1 - probability - candidate.cdf(low) - candidate.sf(high)

    # By Chebyshev's inequality, anything narrower than this holds too much.
    spreads = math.log(reach * math.sqrt(1 - probability)) + _WIDENINGS
    excesses = np.array([excess(spread) for spread in spreads])
    if excesses.min() > 0:
        # The curve may yet dip below zero between two of the points tried.
        lowest = int(excesses.argmin())
        spreads = np.linspace(spreads[max(lowest - 1, 0)], spreads[: lowest + 2][-1], 101)
        excesses = np.array([excess(spread) for spread in spreads])
    fits = [
        build(math.exp(find_root(excess, spreads[i], spreads[i + 1], tolerance=1e-13)))
        for i in np.flatnonzero(np.diff(excesses > 0))
    ]
    belief = f"mean={mean:g} and probability={probability:g} in between={between}"
    if not fits:
        raise ValueError(
            f"no {family} has {belief}: every one with that mean puts at least "
            f"{excesses.min() + probability:.4g} there. "
            "Narrow the interval or raise the probability."
        )
    if len(fits) > 1:
        warnings.warn(
            f"{' and '.join(map(str, fits))} each have {belief}. "
            f"{fits[0]} is taken, as the more concentrated.",
            stacklevel=3,
        )
    return fits[0]


def stated(mean: Any, between: Any, sd: Any) -> str:
    """Which of the three ways of stating a belief these keywords are."""
    given = tuple(value is not None for value in (mean, between, sd))
    ways = {
        (True, True, False): "both",
        (False, True, False): "interval",
        (True, False, True): "sd",
    }
    if given not in ways:
        raise TypeError("give between= alone, or mean= with either between= or sd=")
    return ways[given]


def equal_tails(between: Any, probability: float, support: Interval) -> tuple[float, float, float]:
    """The ends of an interval that was given alone, and the probability beyond each."""
    low, high = _checks.bounds("between", between)
    if not support[0] < low < high < support[1]:
        raise ValueError(
            f"between={between} alone must leave room for a tail on each side, inside "
            f"({support[0]:g}, {support[1]:g}). Move its end, or give mean= as well."
        )
    return low, high, (1 - _checks.level("probability", probability)) / 2


def solve_positive(
    excess: Callable[[float], float], between: Interval, most: float = 1e15
) -> float:
    """The parameter at which ``excess`` changes sign."""
    low, high = math.log(1e-3), math.log(most)
    if not excess(math.exp(low)) * excess(math.exp(high)) < 0:
        raise BilingualError(
            f"范围 {between} 太窄或太宽，找不到相应的先验。",
            f"between={between} is too narrow or too wide to fit a prior to",
        )
    return math.exp(find_root(lambda t: excess(math.exp(t)), low, high, tolerance=1e-14))
