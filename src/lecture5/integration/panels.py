"""Split panels until a polynomial fits the density on each."""

from dataclasses import dataclass

import numpy as np

from lecture5._types import Array, Curve
from lecture5.integration import chebyshev
from lecture5.integration.survey import require_numbers

# A panel is done when its error is this share of its own area, or that share of the whole.
_OF_PANEL = 1e-9
_OF_WHOLE = 1e-20
_OF_WHOLE_DEEP = 1e-305
# The least ratio of two values on a deep panel, so that part of its area is accurate too.
_MIN_DEEP_RATIO = 1e-3
_MAX_PANELS = 20_000
_MAX_ERROR = 1e-6


@dataclass(frozen=True)
class Panels:
    """A density at the Chebyshev points between sorted breaks, divided by ``exp(log_scale)``.

    ``values`` are multiplied by the panel's width, so that they underflow only when its area does.
    """

    breaks: Array
    values: Array
    #: The estimated error of each panel's area.
    errors: Array
    log_scale: float


def fit_panels(curve: Curve, breaks: Array, label: str, *, deep: bool) -> Panels:
    """Refine the panels between ``breaks``, or refuse a density that is too rough for it."""
    left, right = breaks[:-1], breaks[1:]
    done: list[tuple[Array, Array, Array, Array]] = []
    log_whole, count = -np.inf, 0
    while len(left):
        values, tops = _sample(curve, left, right, label)
        log_unit = tops + np.log(right - left)
        area = values @ chebyshev.WEIGHTS
        error = abs(values @ chebyshev.TO_SERIES[:, -3:]).max(axis=1)
        log_area, log_error = log_unit + np.log(area), log_unit + np.log(error)
        # A large log density carries a rounding error that no splitting removes.
        noise = 4 * np.spacing(abs(tops))
        count += len(left)
        good = error <= (_OF_PANEL + noise) * area
        log_total = np.logaddexp.reduce([log_whole, *log_area])
        if deep:
            good &= values.min(axis=1) > _MIN_DEEP_RATIO
            good |= log_area <= log_total + np.log(_OF_WHOLE_DEEP)
        else:
            good |= log_error <= log_total + np.log(_OF_WHOLE)
        good |= _floats_across(left, right) < 16
        if count + 4 * np.sum(~good) > _MAX_PANELS:
            good[:] = True
        done.append((left[good], values[good], tops[good], log_error[good]))
        log_whole = float(np.logaddexp.reduce([log_whole, *log_area[good]]))
        cuts = np.linspace(left[~good], right[~good], 5)
        left, right = cuts[:-1].ravel(), cuts[1:].ravel()

    left, values, tops, log_error = map(np.concatenate, zip(*done, strict=True))
    if not np.logaddexp.reduce(log_error) - log_whole < np.log(_MAX_ERROR):
        raise ValueError(
            f"{label} cannot be integrated accurately: near {left[log_error.argmax()]:.6g} it is "
            "unbounded, too rough, or beyond the precision of floating-point numbers"
        )
    order = left.argsort()
    breaks = np.append(left[order], breaks[-1])
    scaled = values[order] * np.exp(tops[order] - log_whole + np.log(np.diff(breaks)))[:, None]
    # A jump is located as closely as floats allow, so its panel has no error to report.
    errors = np.exp(log_error[order] - log_whole) * (_floats_across(breaks[:-1], breaks[1:]) >= 16)
    return Panels(breaks, scaled, errors, float(log_whole))


def _floats_across(left: Array, right: Array) -> Array:
    count: Array = (right - left) / np.spacing(np.maximum(abs(left), abs(right)))
    return count


def _sample(curve: Curve, left: Array, right: Array, label: str) -> tuple[Array, Array]:
    """Each panel's values relative to its highest, and the log of that highest."""
    x = chebyshev.nodes(left, right)
    height = curve(x)
    require_numbers(x, height, label)
    tops = np.maximum(height.max(axis=1), -1e300)
    values = np.exp(height - tops[:, None])
    # In a very narrow panel, rounding moves the points, so fit to where they really are.
    floats = _floats_across(left, right)
    moved = (floats > 300) & (floats < 1e12) & (values.min(axis=1) > 0)
    shares = (x[moved] - left[moved, None]) / (right - left)[moved, None]
    values[moved] = np.maximum(chebyshev.resample(shares, values[moved]), 0)
    return values, tops
