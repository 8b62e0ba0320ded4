"""Final rows that hold the mean, SD or sum of the rows above them, and so are not data."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from lecture5.tables.layout import Cells
from lecture5.tables.numbers import PERCENT_SIGNS, Notation, looks_numeric
from lecture5.tables.refusals import TableError, refusal_at, shortened
from lecture5.tables.values import MISSING

SUMMARY_LABEL = re.compile(
    r"(?i)((grand )?totals?|sum|mean|average|合计|总计|总和|平均[值数分]?|均值)[:：]?"
)
DIGIT = re.compile(r"\d")
FRACTION = re.compile(r"[.,](\d+)\D*$")
# The number of rows at the end of a table that are searched for a summary.
MAX_SUMMARY_ROWS = 5
RELATIVE_TOLERANCE = 0.01
# A sum over this many times the largest value above it is not mistaken for an observation.
MIN_SUM_RATIO = 3


def refuse_summary_rows(columns: Mapping[str, Cells], notation: Notation) -> None:
    """Refuse a final row that holds a statistic of the rows above, unless chance could explain it.

    An observation can equal the mean, so the row also needs a label that no row above has, and
    one more sign: the label's wording or form, a value unlike the data, or a mean and then an SD.
    """
    listed = list(columns.values())
    row_count = len(listed[0].values)
    for start in range(max(2, row_count - MAX_SUMMARY_ROWS), row_count):
        previous: set[str] = set()
        for index in range(start, row_count):
            labelled = [cells for cells in listed if _has_new_label(cells, index)]
            if not labelled:
                break
            for cells in labelled:
                if SUMMARY_LABEL.fullmatch(cells.values[index]) and any(
                    _is_sum_or_mean(other, index, notation) for other in listed
                ):
                    raise _make_summary_error(cells, index)
            statistics = _match_row(listed, start, index, notation)
            if index == start + 1 and "mean" in previous and "sd" in statistics:
                raise _make_summary_error(labelled[0], start)
            if statistics and (
                (labelled[0] is listed[0] and _has_numbered_ids(listed[0], start))
                or any(_is_unlike_data(cells, start, index, notation) for cells in listed)
            ):
                raise _make_summary_error(labelled[0], index)
            previous = statistics


def _make_summary_error(cells: Cells, index: int) -> TableError:
    label = shortened(cells.values[index])
    zh, en = (f"“{label}”这一行", f"the row “{label}”") if label else ("这一行", "this row")
    return refusal_at(
        cells.rows[index],
        cells.place,
        cells.name,
        f"{zh}是对上面各行的汇总，不是数据。请删去所有汇总行。",
        f"{en} summarises those above it, and is not data. Delete every summary row.",
    )


def _has_new_label(cells: Cells, index: int) -> bool:
    """Whether the cell at `index` has no digit and is new. Only in column A may it be empty."""
    label = cells.values[index]
    if DIGIT.search(label) or (not label and cells.place) or label in MISSING - {""}:
        return False
    return cells.values.index(label) == index


def _has_numbered_ids(cells: Cells, stop: int) -> bool:
    """Whether the rows before `stop` have distinct IDs, as P1 and P2 or 1 and 2 are."""
    above = cells.values[:stop]
    is_counter = all(cell == str(number) for number, cell in enumerate(above, 1))
    is_code = all(DIGIT.search(cell) and not looks_numeric(cell) for cell in above)
    return is_counter or (is_code and len(set(above)) == stop)


def _read_numbers(cells: Cells, stop: int, notation: Notation) -> list[float]:
    numbers = {cell: notation.read(cell) for cell in set(cells.values[:stop])}
    return [number for cell in cells.values[:stop] if (number := numbers[cell]) is not None]


def _is_sum_or_mean(cells: Cells, index: int, notation: Notation) -> bool:
    value = notation.read(cells.values[index])
    if value is None:
        return False
    above = _read_numbers(cells, index, notation)
    return len(set(above)) > 1 and any(
        math.isclose(value, sum(above) / divisor, rel_tol=RELATIVE_TOLERANCE)
        for divisor in (1, len(above))
    )


def _match_row(columns: Sequence[Cells], stop: int, index: int, notation: Notation) -> set[str]:
    """The statistics of the rows before `stop` that every number in row `index` equals."""
    matches: list[set[str]] = []
    for cells in columns:
        cell = cells.values[index]
        if (value := notation.read(cell)) is None:
            continue
        above = np.array(_read_numbers(cells, stop, notation))
        if len(above) < 2 or above.min() == above.max():
            continue
        with np.errstate(all="ignore"):
            statistics = [("sum", above.sum()), ("mean", above.mean())]
            statistics.append(("sd", above.std(ddof=1)))
        decimal_count = _count_decimals(cell)
        tolerance = 0.5 * 10.0**-decimal_count
        if not decimal_count:
            # Many ratings equal their mean once that is rounded to a whole number.
            tolerance = min(tolerance, RELATIVE_TOLERANCE * abs(value))
        tolerance += 1e-9 * abs(value)
        matches.append({name for name, exact in statistics if abs(value - exact) <= tolerance})
        if not matches[-1]:
            break
    return set.intersection(*matches) if matches else set()


def _count_decimals(cell: str) -> int:
    match = FRACTION.search(cell)
    return (len(match[1]) if match else 0) + 2 * cell.endswith(PERCENT_SIGNS)


def _is_unlike_data(cells: Cells, stop: int, index: int, notation: Notation) -> bool:
    """Whether the number at `index` has more decimals than any before `stop`, or is far larger."""
    value, above = notation.read(cells.values[index]), _read_numbers(cells, stop, notation)
    if value is None or len(above) < 3:
        return False
    decimal_count = max(map(_count_decimals, set(cells.values[:stop])))
    # One decimal is no evidence: scores in half points are often whole for several rows.
    is_more_precise = _count_decimals(cells.values[index]) > max(decimal_count, 1)
    return is_more_precise or abs(value) > MIN_SUM_RATIO * max(map(abs, above))
