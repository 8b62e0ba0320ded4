"""Call a function that a student wrote on many points at once."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lecture5 import _checks
from lecture5._types import Array


def most_ordinary(points: Array, among: Any) -> int:
    """The index of the point that an error should quote: 0.7 says more than 1e-100."""
    return int(np.argmin(np.where(among, abs(np.log(abs(points) + 0.5)), np.inf)))


class LogFunction:
    """The log of a function, over an array. It is NaN wherever the arithmetic breaks down.

    Whether a NaN matters is for the caller to say: ``x**77 * exp(-6 * x)`` is a fine density,
    though it cannot be computed at 1e100.
    """

    def __init__(self, function: Callable[[Any], Any], label: str, *, is_log: bool) -> None:
        self._function = function
        self._label = label
        self._is_log = is_log
        self._takes_arrays = True
        self._largest = 0.0

    def __call__(self, x: Array) -> Array:
        points = np.ravel(x)
        with np.errstate(all="ignore"):
            values = self._all_at_once(points) if self._takes_arrays and len(points) > 1 else None
            if values is None:
                values = np.array([self._at(point) for point in points.tolist()], dtype=float)
            if not self._is_log:
                self._refuse_negative(points, values)
                values = np.log(np.maximum(values, 0))
        return values.reshape(np.shape(x))

    def _all_at_once(self, points: Array) -> Array | None:
        """The values from one call, if that gives what calls on single numbers do."""
        try:
            values = np.asarray(self._function(points.copy()))
        except Exception:  # A real fault is raised again by the call on one number.
            values = np.empty(0)
        if values.shape == points.shape and values.dtype.kind in "biuf":
            values = values.astype(float)
            highest = np.argmax(np.where(np.isfinite(values), values, -np.inf))
            pairs = [(self._at(float(points[i])), values[i]) for i in (highest, len(points) // 2)]
            if all(math.isnan(one) or math.isclose(one, many, rel_tol=1e-6) for one, many in pairs):
                return values
        self._takes_arrays = False
        return None

    def _at(self, point: float) -> float:
        try:
            value = self._function(point)
        except ArithmeticError:
            return math.nan
        except ValueError as error:
            # How the math module reports log(0) or sqrt(-1), before and since Python 3.14.
            if str(error).startswith(("math domain error", "expected a")):
                return math.nan
            raise
        if type(value) is float or isinstance(value, bool | np.bool_):
            return float(value)
        if isinstance(value, complex):
            return math.nan
        return _checks.number(f"the value of {self._label} at {point:.6g}", value)

    def _refuse_negative(self, points: Array, values: Array) -> None:
        # A formula that falls to zero may overshoot by a rounding error.
        self._largest = max(self._largest, values[np.isfinite(values)].max(initial=0))
        negative = values < -min(1e-13 * self._largest, 1e-9)
        if negative.any():
            index = most_ordinary(points, negative)
            raise ValueError(
                f"{self._label} must not be negative, but at {points[index]:.6g} it is "
                f"{values[index]:.6g}: check the formula and its support"
            )
