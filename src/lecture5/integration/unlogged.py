"""Telling a log likelihood from a likelihood whose log was forgotten."""

import math
from contextlib import suppress

import numpy as np

from lecture5._types import Array, Interval
from lecture5.integration.frozen import Frozen
from lecture5.integration.function import LogFunction

_DISTANCES = 4.0 ** np.arange(-20, 21)


def refuse_unlogged(function: Frozen, curve: LogFunction, support: Interval, bulk: Array) -> None:
    """A likelihood is never negative; its log is, somewhere, unless a constant was added.

    ``bulk`` holds points where the prior or the posterior lies.
    """
    low, high = support
    even = np.linspace(low, high, 41) if math.isfinite(high - low) else np.empty(0)
    points = np.concatenate(
        [bulk, even, low + _DISTANCES, high - _DISTANCES, _DISTANCES, -_DISTANCES]
    )
    values = curve(points[(points > low) & (points < high)])
    values = values[~np.isnan(values)]
    least, most = values.min(initial=np.inf), values.max(initial=0)
    if least < 0 or least == most > 0:
        return
    if most == 0 and not _means_no_data(function, values):
        cause = "is 0 everywhere, as a plain likelihood is once it underflows"
    elif least < 1e-6 * most:
        cause = "falls to 0 and never below, as a plain likelihood does"
    elif 0 < most <= 1:
        cause = "stays between 0 and 1, as a plain likelihood does"
    else:
        return
    raise ValueError(
        f"likelihood must give the LOG likelihood, but this function {cause}. "
        "Return its log, or if it is one, subtract 1."
    )


def _means_no_data(function: Frozen, zeros: Array) -> bool:
    """Whether the function ignores its argument, or is 0 times a log, which is −0."""
    with suppress(Exception):
        return bool(np.signbit(zeros).all() or function(None) == 0)
    return False
