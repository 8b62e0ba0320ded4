"""Find where a density lives, before integrating it: its peaks, and how far it reaches."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lecture5._types import Array, Curve, Interval, Values
from lecture5.integration.function import most_ordinary

# The survey goes this far out, and this close to an edge at 0. A power law covers the rest.
FARTHEST = 2.0**332
NEAREST = 2.0**-332
# How close it goes to any other edge, relative to the edge: floats are coarse there.
NEAREST_SHARE = 2.0**-42
# A log density this far below the top adds nothing, even to a variance, even at FARTHEST.
_NOTHING = 1500
# A peak is resolved once its neighbours are within this of it, in log density.
_RESOLVED = 0.3
_MAX_PEAKS = 200
_MAX_POINTS = 200_000


def _round_numbers(digits: int, decades: range) -> Array:
    leading = np.arange(10 ** (digits - 1), 10**digits) / 10 ** (digits - 1)
    return np.outer(10.0 ** np.array(decades), leading).ravel()


# Densest at the sizes that people measure, and on the round numbers where they put their bumps.
_DISTANCES = np.concatenate([_round_numbers(2, range(-6, 9)), 2.0 ** np.arange(-332, 333, 2)])
_POSITIONS = np.concatenate([_round_numbers(3, range(-1, 4)), _DISTANCES])


class NoAreaError(ValueError):
    """A function is zero wherever it was tried."""


@dataclass(frozen=True)
class Survey:
    """The first panels to integrate over."""

    breaks: Array
    #: The stretch outside which the function is zero or breaks down harmlessly.
    reach: Interval
    #: For each end, whether there is still some density at the survey's limit.
    open_ends: tuple[bool, bool]


def survey(
    curve: Curve, support: Interval, landmarks: Array, label: str, hints: Array | None = None
) -> Survey:
    """Scan a log density across its support, and close in on every peak."""
    first, last = _limits(support)
    x = _scan_points(support, landmarks if hints is None else np.append(landmarks, hints))
    x = np.unique(np.concatenate([x[(x > first) & (x < last)], [first, last]]))
    # Points that nearly coincide would hide the true distance from a peak to its neighbours.
    x = x[np.append(np.diff(x) > 8 * np.spacing(abs(x[1:])), True)]
    x[0] = first
    x, height = _drop_breakdowns(x, curve(x), support, label)
    x, height, peaks = _close_in(curve, x, height, label)

    alive: Values = np.flatnonzero(height > height.max() - _NOTHING)
    start, stop = x[max(alive[0] - 1, 0)], x[min(alive[-1] + 1, len(x) - 1)]
    ladders = [np.array([start, stop]), landmarks]
    for edge, limit in zip(support, (first, last), strict=True):
        if math.isfinite(edge):
            ladders.append(_ladder(edge, limit - edge, stop - start + abs(start - edge)))
    # Panels double in width away from each peak, as far as the next one.
    peaks = peaks[height[peaks] > height.max() - _NOTHING]
    stops = [start, *x[peaks], stop]
    for i, peak in enumerate(peaks):
        ladders.append(x[peak : peak + 1])
        for side, neighbour in ((-1, stops[i]), (1, stops[i + 2])):
            if 0 <= peak + side < len(x):
                step = x[peak + side] - x[peak]
                ladders.append(_ladder(x[peak], step, abs(neighbour - x[peak])))
    breaks = np.unique(np.concatenate([*ladders, _corners(x, height)]))
    return Survey(
        breaks[(breaks >= start) & (breaks <= stop)],
        (x[0], x[-1]),
        (x[alive[0]] == first, x[alive[-1]] == last),
    )


def require_numbers(x: Array, height: Array, label: str) -> None:
    """Refuse a log density that is NaN or infinitely high."""
    broken = ~(height < np.inf)
    if broken.any():
        index = most_ordinary(x, broken)
        where = f"{x.flat[index]:.6g}"
        if np.isnan(height.flat[index]):
            raise ValueError(
                f"{label} is NaN or cannot be computed at {where}: check the formula and its "
                "support, and work in logs if it overflows"
            )
        raise ValueError(
            f"{label} is infinite at {where}, which only an end of the support may be; "
            "work in logs if it overflows"
        )


def _limits(support: Interval) -> Interval:
    low, high = support

    def gap(edge: float) -> float:
        return 2.0 ** math.floor(math.log2(max(abs(edge) * NEAREST_SHARE, NEAREST)))

    first = low + gap(low) if math.isfinite(low) else -FARTHEST
    last = high - gap(high) if math.isfinite(high) else FARTHEST
    if last - first < 16 * max(gap(end) if math.isfinite(end) else 0 for end in support):
        raise ValueError(f"support is too narrow or too far out to integrate over, got {support}")
    return first, last


def _scan_points(support: Interval, landmarks: Array) -> Array:
    low, high = support
    parts = [landmarks, -_POSITIONS, np.zeros(1), _POSITIONS, low + _DISTANCES, high - _DISTANCES]
    if math.isfinite(high - low):
        parts.append(np.linspace(low, high, 2001))
    return np.concatenate(parts)


def _drop_breakdowns(x: Array, height: Array, support: Interval, label: str) -> tuple[Array, Array]:
    """Cut off the ends of the scan where arithmetic fails, if the density died out before."""
    finite = np.flatnonzero(np.isfinite(height))
    if not len(finite):
        require_numbers(x, height, label)
        raise NoAreaError(
            f"{label} is zero at every point tried in {support}: if it is a narrow spike, "
            "give a narrower support or work in logs"
        )
    log_mass = height + np.log(np.gradient(x))
    faint = log_mass < log_mass[finite].max() - 25
    broken = np.flatnonzero(~(height < np.inf))
    before, after = broken[broken < finite[0]], broken[broken > finite[-1]]
    start = before[-1] + 1 if len(before) and faint[before[-1] + 1 :][:2].all() else 0
    stop = after[0] if len(after) and faint[: after[0]][-2:].all() else len(x)
    require_numbers(x[start:stop], height[start:stop], label)
    return x[start:stop], height[start:stop]


def _close_in(
    curve: Curve, x: Array, height: Array, label: str
) -> tuple[Array, Array, NDArray[np.intp]]:
    """Add points around each local maximum until its top is resolved or floats run out."""
    while True:
        padded = np.pad(height, 1, mode="edge")
        lower, higher = np.minimum(padded[:-2], padded[2:]), np.maximum(padded[:-2], padded[2:])
        with np.errstate(invalid="ignore"):
            is_peak = (height >= higher) & (height - lower > 1e-11 * (1 + abs(height)))
        is_peak[height.argmax()] = True
        peaks = np.flatnonzero(is_peak)
        peaks = np.sort(peaks[np.argsort(-height[peaks])[:_MAX_PEAKS]])
        sharp = peaks[
            (height[peaks] - lower[peaks] > _RESOLVED) & (peaks > 0) & (peaks < len(x) - 1)
        ]
        sides = np.concatenate([sharp - 1, sharp + 1])
        centres = np.tile(x[sharp], 2)
        wide = abs(x[sides] - centres) > 64 * np.spacing(abs(centres) + NEAREST)
        new = np.setdiff1d(np.linspace(centres[wide], x[sides][wide], 13)[1:-1], x)
        if not len(new) or len(x) > _MAX_POINTS:
            return x, height, peaks
        more = curve(new)
        require_numbers(new, more, label)
        x, order = np.unique(np.concatenate([x, new]), return_index=True)
        height = np.concatenate([height, more])[order]


def _corners(x: Array, height: Array) -> Array:
    """Where the scan jumps or turns abruptly: a panel's few points could straddle such a notch."""
    cliffs = np.flatnonzero(np.diff(height == -np.inf))[: 2 * _MAX_PEAKS]
    steps, middle = np.diff(x), height[1:-1]
    bend = abs(np.diff(np.diff(height) / steps)) / (steps[:-1] + steps[1:])
    off_chord = bend * steps[:-1] * steps[1:]
    nearby = np.pad(bend, 3, mode="edge")
    abrupt = (bend > 100 * np.minimum(nearby[:-6], nearby[6:])) & np.isfinite(bend)
    corners = np.flatnonzero(abrupt & (off_chord > 1e-7 + 1e-13 * abs(middle)))
    corners = corners[np.argsort(-middle[corners])[: 2 * _MAX_PEAKS]]
    points: Array = x[np.concatenate([cliffs, cliffs + 1, corners + 1])]
    return points


def _ladder(origin: float, step: float, distance: float) -> Array:
    rungs = math.ceil(math.log2(max(distance / abs(step), 1)))
    return origin + step * 2.0 ** np.arange(rungs)
