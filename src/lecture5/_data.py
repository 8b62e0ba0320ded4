"""Raw observations: read from whatever holds them, checked, and copied.

The copy is what keeps an update unchanged when the caller later edits their array.
"""

from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture5 import _checks
from lecture5._types import Array, Values

# An iterator may never end. Lists and arrays have no limit.
MAX_ITERATED = 10_000_000


class Source(NamedTuple):
    """The table that a column came from, and the rows that it dropped for missing values."""

    table: Hashable = None
    dropped: frozenset[int] = frozenset()


def source_of(data: Any) -> Source:
    """A column of ``read_table``'s carries its own. Other data have dropped nothing."""
    source = getattr(data, "source", None)
    return source if isinstance(source, Source) else Source()


def given_as_summary(name: str, data: Any, **summary: Any) -> bool:
    """Whether the data came as a summary, which must then be complete and stand alone."""
    missing = [key for key, value in summary.items() if value is None]
    if len(missing) == len(summary):
        return False
    if data is None and not missing:
        return True
    given = ", ".join(f"{k}={_checks.show(v)}" for k, v in summary.items() if v is not None)
    if data is not None:
        raise TypeError(f"give {name} or a summary, not both: got {name} and {given}")
    raise TypeError(f"got {given}, which needs {' and '.join(missing)} as well")


def require(name: str, values: NDArray[Any], valid: Any, rule: str) -> None:
    """Raise an error that points at the first value that is not valid."""
    if np.count_nonzero(valid) < valid.size:
        index = int(np.argmin(valid))
        raise ValueError(
            f"{name} must {rule}, but {name}[{index}] is {_checks.show(values[index])}"
        )


def read_measurements(name: str, data: Any, *, copy: bool = True) -> Array:
    """Finite numbers, as a private copy unless the caller will make one."""
    values = _column(name, data, booleans=False).astype(np.float64, copy=copy)
    require(name, values, np.isfinite(values), "be finite, with none missing")
    return values


def read_amounts(name: str, data: Any) -> tuple[Array, float]:
    """A private copy of numbers that cannot be negative, and their sum."""
    values = read_measurements(name, data)
    require(name, values, values >= 0, "not be negative")
    with np.errstate(over="ignore"):
        return values, _checks.finite(f"the sum of {name}", values.sum())


def read_counts(name: str, data: Any, *, binary: bool = False) -> tuple[NDArray[Any], int]:
    """A private copy of counts, and their exact sum.

    The copy has the narrowest type that holds them: writing memory is the slowest step.
    """
    values = _column(name, data, booleans=binary)
    rule = "be 0 (failure) or 1 (success)" if binary else "be whole numbers, 0 or more"
    limit = 2 if binary else _checks.MAX_COUNT
    if values.dtype.kind == "f":
        values = values.astype(np.float64, copy=False)
        whole = (values >= 0) & (values == np.floor(values)) & (values < limit)
        require(name, values, whole, f"{rule}, with none missing")
        ceiling = int(values.max(initial=0))
    else:
        # One pass finds both a sign bit and a bound on the largest value.
        ceiling = int(np.bitwise_or.reduce(values))
        if not 0 <= ceiling < limit:
            require(name, values, values >= 0, rule)
            require(name, values, values < limit, rule if binary else "be below 2**53")
    copy = values.astype(np.min_scalar_type(ceiling))
    bound = ceiling * len(copy)
    if bound < 2**32:
        total: Values = copy.sum(dtype=np.uint32)
    else:
        total = values.sum(dtype=np.int64 if bound < 2**63 else np.float64)
    return copy, _checks.count(f"the sum of {name}", int(total))


def read_labels(name: str, data: Any) -> list[Any]:
    """The category of each observation."""
    values = as_column(name, data)
    require(name, values, ~is_missing(values), "have none missing")
    labels: list[Any] = values.tolist()
    return labels


def plain_label(label: Any) -> Any:
    """A group that is coded 2 keeps that name in a column of floats."""
    return int(label) if isinstance(label, float) and label.is_integer() else label


def as_column(name: str, data: Any) -> NDArray[Any]:
    """One row or column of any kind of value. A masked value becomes None."""
    values = _flat(name, data)
    if _is_masked(data):
        return np.where(np.ma.getmaskarray(data).reshape(-1), np.array(None), values)
    return values


def _flat(name: str, data: Any) -> NDArray[Any]:
    if type(data) is np.ndarray and data.ndim == 1:
        return data
    values = _array(name, data)
    # A table's columns are different variables, however few rows it has.
    if sum(length > 1 for length in values.shape) > 1 or len(getattr(data, "columns", ())) > 1:
        raise ValueError(
            f"{name} must be one row or column of numbers, got a table of shape {values.shape}"
        )
    return values.reshape(-1)


def _is_masked(data: Any) -> bool:
    # The first test spares other data the import of numpy.ma, which takes 0.2 s in a browser.
    return hasattr(data, "_mask") and isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data)


def is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a column holds NaN, None, pandas' NA or empty text."""
    if values.dtype.kind in "biuf":
        return np.isnan(values) if values.dtype.kind == "f" else np.zeros(len(values), dtype=bool)
    labels = values.tolist()
    gaps = {label for label in set(labels) if _is_gap(label)}
    return np.array([label in gaps for label in labels]) if gaps else np.zeros(len(labels), bool)


def _is_gap(label: Any) -> bool:
    if isinstance(label, str):
        return not label.strip()
    return label is None or type(label).__name__ == "NAType" or bool(label != label)


def mean_and_squares(name: str, values: Array) -> tuple[float, float]:
    """The mean and the sum of squared deviations from it; zeros if there are no values."""
    if not len(values):
        return 0.0, 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        # Measured from one of them, equal values have no spread at all.
        deviations = values - values[0]
        offset = deviations.mean()
        deviations -= offset
        squares = np.square(deviations, out=deviations).sum()
    return float(values[0] + offset), _checks.finite(f"the sum of squares of {name}", squares)


def _column(name: str, data: Any, *, booleans: bool) -> NDArray[Any]:
    values = _flat(name, data)
    if _is_masked(data):
        index = int(np.argmax(np.ma.getmaskarray(data)))
        raise ValueError(f"{name} must have none missing, but {name}[{index}] is masked")
    if values.dtype.kind in ("biuf" if booleans else "iuf"):
        return values
    numbers = np.empty(len(values))
    for index, value in enumerate(values):
        if value is None or value is np.ma.masked or type(value).__name__ == "NAType":
            raise ValueError(f"{name} must have none missing, but {name}[{index}] is {value!r}")
        is_outcome = booleans and isinstance(value, bool | np.bool_)
        numbers[index] = value if is_outcome else _checks.number(f"{name}[{index}]", value)
    return numbers


def _array(name: str, data: Any) -> NDArray[Any]:
    # A set has lost its repeats, and a dict could mean its keys, its values or a tally.
    if isinstance(data, str | bytes | bytearray | Mapping | Set):
        raise TypeError(
            f"{name} must be a list, array or Series of numbers, "
            f"got the {type(data).__name__} {_checks.show(data)}"
        )
    if hasattr(data, "__array__"):
        return np.asarray(data)
    if not isinstance(data, Iterable):
        data = [data]
    elif not isinstance(data, list | tuple):
        data = list(islice(data, MAX_ITERATED + 1))
        if len(data) > MAX_ITERATED:
            raise ValueError(
                f"{name} yields more than {MAX_ITERATED:,} values: pass an array or a summary"
            )
    # Left to itself, NumPy would turn [1, True] into numbers and [1, "2"] into text.
    plain = all(map(_checks.is_number_type, set(map(type, data))))
    return np.array(data, dtype=None if plain else object)
