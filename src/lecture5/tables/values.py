"""A column's cells as numbers or as text."""

import math
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture5.tables.exports import Export
from lecture5.tables.labels import has_colliding_ids, has_option_lists
from lecture5.tables.layout import Cells
from lecture5.tables.numbers import PERCENT_SIGNS, Notation, looks_numeric, strip_percent
from lecture5.tables.refusals import TableError, shortened

# How R, pandas, Excel, SPSS and 问卷星 write a missing value.
MISSING = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "#NULL!"}
    | {"(跳过)", "(空)", "（跳过）", "（空）"}
)
TRUTHS = {"true": 1.0, "false": 0.0}


class MixedColumnError(TableError):
    """Raised for text in a column of numbers. ``texts`` are all its distinct text cells."""

    texts: list[str]


def values_of(
    cells: Cells, notation: Notation, missing: Collection[str], export: Export
) -> NDArray[Any]:
    """Numbers if at least half of what is there are numbers, and then all of it must be.

    Whole numbers are floats too: NumPy's integers overflow without an error.
    """
    cells.require_calculated()
    # Each different cell is read once.
    counts = Counter(cells.values)
    codes = {notation.read(code) for code in missing} - {None}
    unit = export.units.get(cells.name, "")
    export_missing = export.get_missing_marks(cells.name)
    present = {
        cell: number
        for cell in counts
        if cell not in missing and cell not in export_missing
        if (number := notation.read(cell.removesuffix(unit))) not in codes
    }
    read = {cell: number for cell, number in present.items() if cell not in export.nulls} or present
    is_labels = has_colliding_ids(cells.name, read) or has_option_lists(read)
    if all(cell.lower() in TRUTHS for cell in read):
        read = {cell: TRUTHS[cell.lower()] for cell in read}
    unread = [cell for cell, number in read.items() if number is None or math.isinf(number)]
    texts = [cell for cell in unread if not looks_numeric(strip_percent(cell))]
    if is_labels or 2 * sum(counts[cell] for cell in texts) > sum(counts[cell] for cell in read):
        return np.array([cell if cell in present else "" for cell in cells.values], dtype=object)
    if texts == unread != []:
        error = MixedColumnError(*_refusal(cells, unread[0], notation).args)
        error.texts = texts
        raise error
    if unread:
        raise _refusal(cells, unread[0], notation)
    _refuse_mixed_percentages(cells, [cell for cell, number in read.items() if number])
    return np.array([read.get(cell, math.nan) for cell in cells.values], dtype=np.float64)


def _refuse_mixed_percentages(cells: Cells, nonzero_cells: list[str]) -> None:
    """Beside "85%", "90" could mean 0.9 or 90."""
    plain = [cell for cell in nonzero_cells if not cell.endswith(PERCENT_SIGNS)]
    if 0 < len(plain) < len(nonzero_cells):
        raise cells.refusal(
            plain[0],
            f"这一列有的数带百分号，“{plain[0]}”却没有。请统一写法。",
            f"“{plain[0]}” has no percent sign, and others in this column do. Write them alike.",
        )


def _refusal(cells: Cells, cell: str, notation: Notation) -> TableError:
    shown = shortened(cell)
    if looks_numeric(strip_percent(cell)) and notation.read(cell) is None:
        return cells.refusal(
            cell,
            f"“{shown}”里的符号可能是小数点，也可能是分隔符。请改写它，或者指明小数点用哪个符号。",
            f"the mark in “{shown}” could be a decimal mark or a separator. Retype it, or name "
            'the decimal mark, as in decimal="." or decimal=",".',
        )
    return cells.refusal(
        cell,
        f"这一列是数字，却出现了“{shown}”。请改正它，或者指明它表示缺失值；如果这一行是合计或说明，请删去整行。",
        f"“{shown}” stands in a column of numbers. Correct it, or say that it marks a missing "
        f"value, as in missing=[{shown!r}], or that the column is text, with text=. If its row is "
        "a total or a heading, delete the row.",
    )
