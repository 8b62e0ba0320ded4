"""Any prior as a table, so that the browser can use a density that was written in Python."""

import math
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from lecture5._types import Array
from lecture5.distributions.base import Distribution
from lecture5.distributions.density import Density
from lecture5.distributions.integrated import IntegratedDensity
from lecture5.plots.reading import or_nan

_DEGREE = 14
_NODES = chebyshev.chebpts1(_DEGREE + 1)
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_NODES, _DEGREE)).T
_MOST_PANELS = 3000
# Of the values of a count.
MOST_TABULATED = 50_000
# A density that is not given as a log has lost its digits below this.
_UNDERFLOW = -700


def tabulate(prior: Distribution) -> dict[str, Any]:
    """The log density as a Chebyshev series on each panel between ``edges``; None where it is 0."""
    # The far tails are below the floor, and must not be refused.
    prior = prior._approximation
    if prior.discrete:
        return _chances(prior) | _moments(prior)
    floor = _UNDERFLOW if isinstance(prior, Density) and not prior.log else -math.inf
    if isinstance(prior, IntegratedDensity) and prior._is_approximate:
        # Its density is itself an integral, with few true digits far out.
        floor = prior.logpdf(prior.ppf(0.5)) - 20
    edges = _first_edges(prior)
    finest = 1e-9 * float(np.diff(prior.interval(0.5))[0])
    starts, ends = edges[:-1], edges[1:]
    panels: list[tuple[float, list[float] | None]] = []
    while len(starts):
        if len(panels) + len(starts) > _MOST_PANELS:
            raise ValueError(f"the prior {prior} is too rough for an explorer: plot it instead")
        series, settled = _fit(prior, starts, ends, floor)
        settled |= ends - starts < finest
        panels += [(float(starts[i]), series[i]) for i in np.flatnonzero(settled)]
        starts, ends = starts[~settled], ends[~settled]
        middles = (starts + ends) / 2
        starts, ends = np.append(starts, middles), np.append(middles, ends)
    panels.sort(key=lambda panel: panel[0])
    low, high = (end if math.isfinite(end) else None for end in prior.support())
    return {
        "edges": [*(start for start, _ in panels), float(edges[-1])],
        "series": [terms for _, terms in panels],
        "low": low,
        "high": high,
        "floor": floor + 20 if math.isfinite(floor) else None,
    } | _moments(prior)


def _moments(distribution: Distribution) -> dict[str, str]:
    """As text, since JSON has no infinity."""
    moments = {"mean": distribution.mean, "sd": distribution.std}
    return {name: str(or_nan(it)).replace("inf", "Infinity") for name, it in moments.items()}


def _chances(counts: Distribution) -> dict[str, Any]:
    """The probability of each count from ``low`` on, for all but a billionth at either end."""
    low, high = counts.ppf(1e-9), counts.isf(1e-9)
    if high - low > MOST_TABULATED:
        raise ValueError(
            f"{counts} spreads over more than {MOST_TABULATED:,} counts: plot it instead"
        )
    chances = counts.pdf(np.arange(low, high + 1)).tolist()
    return {"low": low, "chances": [float(f"{each:.10g}") for each in chances]}


def _first_edges(prior: Distribution) -> Array:
    """Quantiles, then steps that shrink towards an end of the support or grow towards infinity."""
    parts = getattr(prior, "components", [prior])
    marks = np.concatenate([part.ppf([0.001, 0.03, 0.2, 0.5, 0.8, 0.97, 0.999]) for part in parts])
    centre, width = prior.ppf(0.5), float(np.diff(prior.interval(0.9))[0])
    ladders = []
    for end, outward in zip(prior.support(), (-1, 1), strict=True):
        if math.isinf(end):
            ladders.append(centre + outward * width * 4.0 ** np.arange(17))
        else:
            gaps = min(abs(end - centre) + width / 8, abs(end - marks).max()) / 4.0 ** np.arange(21)
            ladders.append(end - outward * gaps[gaps > 1e-12 * abs(end)])
    # A part of a mixture may begin or end with a jump.
    jumps = [end for part in parts for end in part.support()]
    edges: Array = np.concatenate([marks, jumps, *ladders])
    return np.unique(edges.clip(ladders[0][-1], ladders[1][-1]))


def _fit(
    prior: Distribution, starts: Array, ends: Array, floor: float
) -> tuple[list[list[float] | None], Any]:
    """Each panel's series, and whether it is as close as rounding allows."""
    widths = ends - starts
    heights = prior.logpdf(starts[:, None] + widths[:, None] * (_NODES + 1) / 2)
    usable = np.isfinite(heights) & (heights > floor)
    series = np.where(usable, heights, 0) @ _TO_SERIES
    # Next to an end that is not 0, the nodes themselves are rounded.
    graininess = 1e-15 * np.maximum(abs(starts), abs(ends)) / widths
    tolerance = 2e-8 + 1e-13 * abs(series[:, 0]) + (graininess + 1e-9) * abs(series[:, 1])
    whole: Any = usable.all(axis=1)
    settled = ~usable.any(axis=1) | (whole & (abs(series[:, -2:]).max(axis=1) < 5 * tolerance))
    trimmed = [
        [round(term, 8) for term in chebyshev.chebtrim(terms, small / 10).tolist()] if ok else None
        for terms, small, ok in zip(series, tolerance, whole, strict=True)
    ]
    return trimmed, settled
