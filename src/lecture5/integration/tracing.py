"""Locate the narrow features of a function by observing the arithmetic that it does on x.

Sampling cannot find a spike that leaves no trace at the sampled points. But the function has to
subtract the spike's location from x, compare x with it, or pass it to a library along with x.
"""

import math
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from lecture5._types import Array, Interval

_MAX_LOCATIONS = 2000
# Each call can reach a branch that the earlier ones did not.
_MAX_CALLS = 24


def _is_real(value: Any) -> bool:
    return isinstance(value, int | float | np.integer | np.floating)


class _Locations(NamedTuple):
    """What one call of the function has recorded."""

    all: list[float]
    #: Those at which a comparison changes its result.
    branches: list[float]


class _Tracer(float):
    """A float that is an affine function of x, and records where it would equal its operands."""

    slope: float
    x: float
    locations: _Locations

    def __new__(cls, value: float, slope: float, x: float, locations: _Locations) -> "_Tracer":
        tracer = super().__new__(cls, value)
        tracer.slope, tracer.x, tracer.locations = slope, x, locations
        return tracer

    def record(self, operand: Any, *, is_branch: bool = False) -> None:
        """Record the x at which this value equals ``operand``, a number or each of an array."""
        is_array = isinstance(operand, np.ndarray) and operand.dtype.kind in "iuf"
        for value in operand.ravel()[:_MAX_LOCATIONS].tolist() if is_array else [operand]:
            slope = self.slope - getattr(value, "slope", 0)
            if _is_real(value) and slope:
                self.locations.all.append(self.x + (float(value) - float(self)) / slope)
                if is_branch:
                    self.locations.branches.append(self.locations.all[-1])

    def apply(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
        """``operation(left, right)``, where at least one operand is this tracer."""
        result = operation(*(float(it) if isinstance(it, _Tracer) else it for it in (left, right)))
        other = right if left is self else left
        if operation not in (operator.mul, operator.truediv):
            is_sum = operation is operator.add and (
                _is_real(other) or isinstance(other, np.ndarray)
            )
            is_branch = operation not in (operator.add, operator.sub)
            self.record(-other if is_sum else other, is_branch=is_branch)
        if not isinstance(result, float):
            return result
        left_slope, right_slope = getattr(left, "slope", 0), getattr(right, "slope", 0)
        if operation in (operator.add, operator.sub):
            slope = operation(left_slope, right_slope)
        elif not right_slope:
            slope = operation(left_slope, float(right))
        elif operation is operator.mul and not left_slope:
            slope = float(left) * right_slope
        else:
            return result
        return _Tracer(result, slope, self.x, self.locations)

    def __neg__(self) -> "_Tracer":
        return _Tracer(-float(self), -self.slope, self.x, self.locations)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if (operation := _OPERATIONS.get(ufunc)) and method == "__call__" and not options:
            return self.apply(operation, *inputs)
        inputs = tuple(float(it) if isinstance(it, _Tracer) else it for it in inputs)
        return getattr(ufunc, method)(*inputs, **options)


_OPERATIONS: dict[Any, Callable[[Any, Any], Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}


def _overload_operator(operation: Callable[[Any, Any], Any]) -> None:
    name = operation.__name__
    setattr(_Tracer, f"__{name}__", lambda self, other: self.apply(operation, self, other))
    if hasattr(float, f"__r{name}__"):
        setattr(_Tracer, f"__r{name}__", lambda self, other: self.apply(operation, other, self))


for _operation in _OPERATIONS.values():
    _overload_operator(_operation)


def _record_arguments(frame: FrameType, event: str, _: Any) -> None:
    """A library converts x to an array, which ends the trace, so record what is passed with it."""
    if event != "call" or frame.f_globals is globals():
        return
    arguments = []
    for value in frame.f_locals.values():
        is_packed = type(value) in (tuple, dict) and len(value) <= _MAX_LOCATIONS
        arguments += [*(value.values() if type(value) is dict else value)] if is_packed else [value]
    for tracer in (argument for argument in arguments if isinstance(argument, _Tracer)):
        for argument in arguments:
            tracer.record(argument)
            # A distribution's method has its parameters in ``self``.
            if hasattr(argument, "ppf") and not isinstance(argument, type):
                with suppress(TypeError, ValueError):
                    tracer.record(np.asarray(argument.ppf(0.5)))


def trace_locations(function: Callable[[Any], Any], support: Interval) -> Array:
    """The points of ``support`` at which ``function`` may have a spike or a jump."""
    low, high = support
    start = min(max(0.0, low), high)
    step = min((high - low) / math.e, 1 / math.e)
    pending = [start + step if start + step < high else start - step]
    found, branches = set[float](), set[float]()
    for _ in range(_MAX_CALLS):
        if not pending or len(found) >= _MAX_LOCATIONS:
            break
        x = pending.pop(0)
        locations = _Locations([], [])
        previous_tracer = sys.gettrace()
        sys.settrace(_record_arguments)
        try:
            # The survey calls the function with plain numbers, and raises any real fault.
            with np.errstate(all="ignore"), suppress(Exception):
                function(_Tracer(x, 1.0, x, locations))
        finally:
            sys.settrace(previous_tracer)
        found.update([point for point in locations.all if low < point < high][:_MAX_LOCATIONS])
        # Rounding differs from call to call, and must not make a branch new.
        new = {float(f"{point:.12g}") for point in locations.branches} - branches
        branches |= new
        beside = (
            point + side * 1e-9 * abs(point or 1) for point in sorted(new) for side in (1, -1)
        )
        pending += [point for point in beside if low < point < high]
    # A narrow range between two comparisons has both of its ends outside it.
    ends = np.sort([point for point in branches if low < point < high])
    found.update(((ends[1:] + ends[:-1]) / 2).tolist())
    return np.array(sorted(found))
