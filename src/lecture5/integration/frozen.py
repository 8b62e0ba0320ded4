"""A private copy of someone's function, with everything that it refers to."""

import io
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from lecture5._types import Array, Interval
from lecture5.integration.tracing import trace_locations

_MAX_NUMBERS = 2000
_LIBRARIES = (str(Path(pickle.__file__).parent), str(Path(np.__file__).parents[1]))


class Frozen:
    """Gives what the function gave when it was handed in, whatever changes later, and pickles.

    A function made in a loop would otherwise see the loop's last value by the time it is called.
    """

    def __init__(self, function: Callable[[Any], Any], label: str) -> None:
        self._bytes, numbers = _copied(function, label)
        #: The numbers in its code and data, among which a narrow peak's place is likely to be.
        self.numbers: Array = np.array(sorted(numbers))
        self._function = pickle.loads(self._bytes)

    @property
    def owner(self) -> Any:
        """The distribution whose ``pdf`` or ``logpdf`` this is, or None."""
        is_density = getattr(self._function, "__name__", "") in ("pdf", "logpdf")
        owner = getattr(self._function, "__self__", None)
        return owner if is_density and hasattr(owner, "cdf") else None

    def find_hints(self, support: Interval) -> Array:
        """Points of ``support`` that a survey must sample, since a spike may lie there."""
        return np.append(self.numbers, trace_locations(self._function, support))

    def __call__(self, x: Any) -> Any:
        return self._function(x)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __getstate__(self) -> tuple[bytes, Array]:
        return self._bytes, self.numbers

    def __setstate__(self, state: tuple[bytes, Array]) -> None:
        self._bytes, self.numbers = state
        self._function = pickle.loads(self._bytes)


def frozen(function: Callable[[Any], Any], label: str) -> Frozen:
    return function if isinstance(function, Frozen) else Frozen(function, label)


def _values_in(part: Any) -> list[Any]:
    is_list = isinstance(part, np.ndarray) and part.dtype.kind in "iuf"
    return list(part.ravel()[:_MAX_NUMBERS].tolist()) if is_list else [part]


def _copied(function: Callable[[Any], Any], label: str) -> tuple[bytes, set[float]]:
    import cloudpickle

    numbers: set[float] = set()

    class Copier(cloudpickle.Pickler):
        def persistent_id(self, part: Any) -> None:
            for number in _values_in(part):
                is_number = isinstance(number, int | float | np.integer)
                if is_number and -1e100 < number < 1e100 and len(numbers) < _MAX_NUMBERS:
                    numbers.add(float(number))

    # A function of the user's own module would be saved by its name alone.
    name = getattr(function, "__module__", None) or ""
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None) or _LIBRARIES[0]
    is_theirs = not file.startswith(_LIBRARIES) and name.partition(".")[0] != "lecture5"
    is_theirs &= name not in cloudpickle.list_registry_pickle_by_value()
    buffer = io.BytesIO()
    if is_theirs:
        cloudpickle.register_pickle_by_value(module)
    try:
        Copier(buffer).dump(function)
    except (TypeError, pickle.PicklingError) as error:
        raise TypeError(
            f"{label} must be a function whose variables can be copied, so that the result cannot "
            f"change later ({error}): read what it needs into numbers or arrays first"
        ) from None
    finally:
        if is_theirs:
            cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue(), numbers
