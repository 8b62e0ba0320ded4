"""A table's columns as the numbers that a regression multiplies its coefficients by."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture5 import _checks, _data
from lecture5._types import Array
from lecture5.errors import BilingualError

INTERCEPT, VARIANCE = "intercept", "σ²"
MOST_COEFFICIENTS = 200


@dataclass(frozen=True)
class Design:
    """Each predictor's groups, with the baseline first, or None for a predictor with a slope."""

    outcome: Hashable
    groups: Mapping[Hashable, tuple[Hashable, ...] | None]

    @property
    def names(self) -> list[str]:
        """A name for each coefficient."""
        names = [INTERCEPT]
        for column, groups in self.groups.items():
            names += [str(column)] if groups is None else [f"{column}[{g}]" for g in groups[1:]]
        return names

    def row(self, values: Mapping[Any, Any]) -> Array:
        """What multiplies each coefficient, for one case."""
        if values.keys() != self.groups.keys():
            raise TypeError(
                f"give one value for each of {list(self.groups)}, got {_checks.show(dict(values))}"
            )
        row = [1.0]
        for column, groups in self.groups.items():
            if groups is None:
                row.append(_checks.finite(str(column), values[column]))
            else:
                chosen = _checks.one_of(str(column), values[column], groups)
                row += [float(group == chosen) for group in groups[1:]]
        return np.array(row)

    def require_same_coding(self, prior: "Design") -> None:
        """Raise ``ValueError`` if a coefficient has another meaning in the design of ``prior``."""
        if str(prior.outcome) != str(self.outcome):
            raise ValueError(
                f"the prior is for the outcome {prior.outcome!r}, but the data's is "
                f"{self.outcome!r}. If they are the same measure, give the columns the same name."
            )
        prior_groups = {str(column): groups for column, groups in prior.groups.items()}
        if list(prior_groups) != list(map(str, self.groups)):
            raise ValueError(
                f"the prior is for the predictors {list(prior.groups)}, but the data give "
                f"{list(self.groups)}. Pass the same predictors in the same order."
            )
        for column, groups in self.groups.items():
            expected = prior_groups[str(column)]
            if groups and expected and str(groups[0]) != str(expected[0]):
                advice = (
                    f"Pass baseline={ {column: expected[0]} }."
                    if expected[0] in groups
                    else "Fit all of the rows in one regression instead."
                )
                raise ValueError(
                    f"the prior's baseline for {column!r} is {expected[0]!r}, but the data's is "
                    f"{groups[0]!r}, so their coefficients measure different gaps. {advice}"
                )
            if list(map(str, groups or ())) != list(map(str, expected or ())):
                before, after = (
                    f"the groups {list(coding)}" if coding else "numbers with a slope"
                    for coding in (expected, groups)
                )
                raise ValueError(
                    f"the prior codes {column!r} as {before}, but the data code it as {after}. "
                    "Code both alike, or fit all of the rows in one regression."
                )


def read_design(
    data: Any,
    outcome: Hashable,
    predictors: Sequence[Hashable],
    baseline: Mapping[Hashable, Hashable],
    *,
    drop_missing: bool,
) -> tuple[Design, Array, _data.Source]:
    """The design; a row of values for each coefficient but the intercept, then the outcomes."""
    for name in baseline:
        _checks.one_of("each key of baseline", name, predictors)
    if len({outcome, *predictors}) <= len(predictors):
        raise ValueError(f"a column is named twice among {[outcome, *predictors]}")
    given = {name: _look_up(data, name) for name in (*predictors, outcome)}
    columns = {name: _data.as_column(str(name), column) for name, column in given.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = {name: len(column) for name, column in columns.items()}
        raise ValueError(f"the columns must be equally long, got {lengths}")
    columns, dropped = _complete_rows(columns, drop_missing)
    groups: dict[Hashable, tuple[Hashable, ...] | None] = {}
    rows: list[NDArray[Any]] = []
    for name in predictors:
        groups[name] = found = _groups(name, given[name], columns[name], baseline)
        if len(rows) + len(found or "12") > MOST_COEFFICIENTS:
            raise BilingualError(
                f"加入“{name}”后，回归系数超过了 {MOST_COEFFICIENTS} 个。",
                f"with {name!r}{f' and its {len(found):,} groups' if found else ''}, the "
                f"regression has over {MOST_COEFFICIENTS} coefficients",
            )
        rows += [columns[name] == g for g in found[1:]] if found else [_numbers(name, columns)]
    design = Design(outcome, groups)
    if len({*design.names, VARIANCE}) <= len(design.names):
        raise BilingualError(
            f"列名与系数名重复了，请给列改名：{[*design.names, VARIANCE]}",
            f"rename a column: these names clash: {[*design.names, VARIANCE]}",
        )
    source = _data.source_of(given[outcome])
    values = np.array([*rows, _numbers(outcome, columns)], dtype=np.float64)
    # Negative, so that these never coincide with a row that the table dropped earlier.
    return design, values, source._replace(dropped=source.dropped.union(range(-dropped, 0)))


def _look_up(data: Any, name: Hashable) -> Any:
    if not hasattr(data, "keys"):
        raise TypeError(
            f"data must be a table, a DataFrame or a dict of columns, got {_checks.show(data)}"
        )
    return data[_checks.one_of("each column's name", name, data.keys())]


def _complete_rows(
    columns: dict[Hashable, NDArray[Any]], drop: bool
) -> tuple[dict[Hashable, NDArray[Any]], int]:
    gaps = {name: _data.is_missing(column) for name, column in columns.items()}
    gaps = {name: missing for name, missing in gaps.items() if np.count_nonzero(missing)}
    if not gaps:
        return columns, 0
    if not drop:
        name, missing = next(iter(gaps.items()))
        raise ValueError(
            f"{name}[{missing.argmax()}] is missing, as are {missing.sum() - 1} more of its "
            "values. To leave such rows out, and count them in the report, pass drop_missing=True."
        )
    keep = ~np.logical_or.reduce(list(gaps.values()))
    return {name: column[keep] for name, column in columns.items()}, int((~keep).sum())


def _numbers(name: Hashable, columns: Mapping[Hashable, NDArray[Any]]) -> Array:
    return _data.read_measurements(str(name), columns[name], copy=False)


def _groups(
    name: Hashable, given: Any, column: NDArray[Any], baseline: Mapping[Hashable, Hashable]
) -> tuple[Hashable, ...] | None:
    """The groups that occur in a column, or None if it holds measurements."""
    order = getattr(getattr(given, "dtype", None), "categories", None)
    is_declared = name in baseline or order is not None
    if not is_declared and column.dtype.kind in "iuf":
        return None
    labels = set(column.tolist())
    if not is_declared:
        if all(_checks.is_number_type(type(label)) for label in labels):
            return None
        _refuse_numbers_as_text(name, column, labels)
    if order is None:
        order = sorted(labels, key=lambda label: (isinstance(label, str), label))
    groups = [_data.plain_label(label) for label in order if label in labels]
    if len(groups) < 2:
        raise BilingualError(
            f"“{name}”至少要有两组才能比较，现在只有 {groups}。",
            f"{name!r} needs two groups or more to compare, but has only {groups}",
        )
    first = _checks.one_of(f"the baseline of {name!r}", baseline.get(name, groups[0]), groups)
    return tuple(sorted(groups, key=lambda group: group != first))


def _refuse_numbers_as_text(name: Hashable, column: NDArray[Any], labels: set[Any]) -> None:
    """One stray word makes a column of measurements text, and each value would become a group."""
    words = {label for label in labels if not _reads_as_number(label)}
    if 2 * len(words) >= len(labels):
        return
    row = next((row for row, label in enumerate(column) if label in words), 0)
    raise BilingualError(
        f"“{name}”看起来是数字，却含有文字“{column[row]}”。请改正它。",
        f"{name!r} looks like numbers, but {name}[{row}] is the text {_checks.show(column[row])}. "
        "Make them all numbers or, if they are groups, name one in baseline.",
    )


def _reads_as_number(label: Any) -> bool:
    try:
        return not isinstance(label, bool) and math.isfinite(float(label))
    except (TypeError, ValueError):
        return False
