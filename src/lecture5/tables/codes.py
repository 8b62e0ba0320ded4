"""Values that may be codes for a missing answer. They are only ever asked about, never dropped."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture5.tables.exports import Export
from lecture5.tables.layout import Cells
from lecture5.tables.refusals import TableError, refusal_at

# 99, 98, 97, 88 and 77, and their longer forms.
LARGE_CODES = frozenset(
    code
    for digit_count in range(2, 9)
    for nines in [10**digit_count - 1]
    for code in (nines, nines - 1, nines - 2, nines // 9 * 8, nines // 9 * 7)
)
NEGATIVE_CODES = frozenset([-1, -2, -3, -7, -8, -9, *(-code for code in LARGE_CODES)])
# A large code is suspected if it is over this many times the size of every other value.
OUTLIER_RATIO, SENSITIVE_OUTLIER_RATIO = 1.5, 1.1
# In a shorter column, a lone 9 above values of 1 to 7 is no evidence of a code.
MIN_RATING_COUNT = 20


def find_suspected_codes(
    values: NDArray[Any], export: Export, *, is_sensitive: bool = False
) -> dict[int, NDArray[np.bool_]]:
    """Each value of the column that may be a code, in ascending order, with a mask of its rows.

    `is_sensitive` adds values that are often real, for a caller that can ask instead of raising.
    """
    if values.dtype == object:
        labels = set(values.tolist())
        digits = {label for label in labels if label.removeprefix("-").isdecimal()}
        codes = {code for code in NEGATIVE_CODES | LARGE_CODES if str(code) in digits}
        # Among other numbers, as in a column of IDs or of free text, a large one is ordinary.
        if len(codes) < len(digits):
            codes &= export.codes
        return {code: values == str(code) for code in sorted(codes)}
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    ratio = SENSITIVE_OUTLIER_RATIO if is_sensitive else OUTLIER_RATIO
    suspected = _find_outlying_codes(distinct, ratio) | _find_frequent_codes(distinct, counts)
    suspected.update(code for code in export.codes if code in distinct)
    rest = distinct[~np.isin(distinct, [code for code in suspected if abs(code) in LARGE_CODES])]
    suspected |= _find_negative_codes(rest, is_sensitive)
    ratings = rest[(rest >= 0) & (rest != 9)]
    scale = range(0 if is_sensitive else 1, 8)
    is_rating = np.isin(ratings, scale).all() or np.isin(ratings, (0, 1)).all()
    if 9 in rest and len(ratings) > 1 and is_rating and counts.sum() >= MIN_RATING_COUNT:
        suspected.add(9)
    return {code: values == code for code in sorted(suspected)}


def _find_outlying_codes(distinct: NDArray[np.float64], ratio: float) -> set[int]:
    """Large codes of either sign that a gap separates from all the other values."""
    descending = distinct[np.argsort(-np.abs(distinct))]
    count = 0
    for index in range(len(descending) - 1):
        if abs(descending[index]) not in LARGE_CODES:
            break
        if abs(descending[index]) > ratio * abs(descending[index + 1]):
            count = index + 1
    return {int(code) for code in descending[:count]}


def _find_frequent_codes(distinct: NDArray[np.float64], counts: NDArray[np.intp]) -> set[int]:
    """999 or a longer code within the data's range, but far more frequent than any other value."""
    if len(distinct) < 2:
        return set()
    second, first = np.argsort(counts)[-2:]
    is_code = abs(distinct[first]) in LARGE_CODES and abs(distinct[first]) > 99
    return {int(distinct[first])} if is_code and counts[first] > 2 * counts[second] else set()


def _find_negative_codes(distinct: NDArray[np.float64], is_sensitive: bool) -> set[int]:
    """The negative values, if all are codes and the column is no scale that runs through zero."""
    negative = distinct[distinct < 0]
    if not 0 < len(negative) < len(distinct) or not NEGATIVE_CODES.issuperset(negative.tolist()):
        return set()
    is_symmetric = np.array_equal(distinct, -distinct[::-1])
    is_consecutive = np.array_equal(distinct[: len(negative) + 1], np.arange(-len(negative), 1))
    is_whole = (distinct % 1 == 0).all()
    is_scale = is_symmetric or (is_consecutive and is_whole and not is_sensitive)
    return set() if is_scale else set(map(int, negative))


def make_code_error(
    cells: Cells, codes: dict[int, NDArray[np.bool_]], export: Export
) -> TableError:
    index = min(int(mask.argmax()) for mask in codes.values())
    argument = {cells.name: list(codes)}
    return refusal_at(
        cells.rows[index],
        cells.place,
        cells.name,
        f"{'、'.join(map(str, codes))} 可能是表示缺失或跳过的代码，也可能是真实的数值。"
        f"请用 missing={argument} 或 valid={argument} 指明。",
        f"{' and '.join(map(str, codes))} may be a code for a missing or skipped answer, or a real "
        f"value. Say which, with missing={argument} or valid={argument}. A plain list, such as "
        f"missing={sorted(export.codes.union(codes))}, applies to every column.",
    )
