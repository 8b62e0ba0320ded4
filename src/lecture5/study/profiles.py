"""What a column holds, and why it does or does not suit a role in an analysis."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture5 import _data
from lecture5.text import Text

MOST_LEVELS = 30
MAX_SCORED_LEVELS = 12
EMPTY = Text("这一列没有数据。", "it has no values.")


class Profile(NamedTuple):
    """A summary of the values that are not missing."""

    is_numeric: bool
    # The number of rows that each distinct value has.
    frequencies: NDArray[np.int64]
    # Each value by how it is shown, unless there are over `MOST_LEVELS`.
    levels: dict[str, Any]
    # The first value that is not a count, if there is one.
    non_count: Any
    has_fractions: bool
    # Whether the rows of each value are adjacent.
    is_contiguous: bool


class Role(NamedTuple):
    """`check` gives the reason why a column is unusable. A lower `rank` is listed earlier."""

    check: Callable[[Profile], Text | None]
    rank: Callable[[Profile], bool] = lambda _: False


def profile_column(column: NDArray[Any]) -> Profile:
    present = column[~_data.is_missing(column)]
    counts = Counter(present.tolist())
    is_numeric = column.dtype != object
    levels = map(_data.plain_label, sorted(counts) if len(counts) <= MOST_LEVELS else ())
    non_counts = present[(present < 0) | (present % 1 != 0)] if is_numeric else present
    return Profile(
        is_numeric,
        np.array(list(counts.values()), dtype=np.int64),
        {str(level): level for level in levels},
        _data.plain_label(non_counts[:1].tolist()[0]) if len(non_counts) else None,
        is_numeric and bool((present % 1).any()),
        int(np.count_nonzero(present[1:] != present[:-1])) + 1 == len(counts),
    )


def _check_answers(profile: Profile) -> Text | None:
    if (count := len(profile.frequencies)) > MOST_LEVELS:
        return Text(
            f"它有 {count:,} 种不同的值，而类别最多 {MOST_LEVELS} 种。",
            f"it has {count:,} different values, and the limit for categories is {MOST_LEVELS}.",
        )
    return None if count else EMPTY


def _check_groups(profile: Profile) -> Text | None:
    if len(profile.levels) == 1:
        [level] = profile.levels
        return Text(f"它只有一种值：“{level}”。", f"its only value is “{level}”.")
    return _check_answers(profile)


def _check_measurements(profile: Profile) -> Text | None:
    count = len(profile.frequencies)
    if not profile.is_numeric and count > MAX_SCORED_LEVELS:
        return Text(
            f"它是文字或日期，有 {count:,} 种不同的值；不超过 {MAX_SCORED_LEVELS} 种才能赋分。",
            f"it is text or dates, with {count:,} different values. Up to {MAX_SCORED_LEVELS} can "
            "be scored.",
        )
    return None if count else EMPTY


def _check_counts(profile: Profile) -> Text | None:
    if (value := profile.non_count) is not None:
        return Text(
            f"次数必须是非负整数，而它含有“{value}”。",
            f"a count is a whole number, 0 or more, and it has “{value}”.",
        )
    return None if len(profile.frequencies) else EMPTY


def _check_predictor(profile: Profile) -> Text | None:
    is_varying = profile.is_numeric and len(profile.frequencies) > 1
    return None if is_varying else _check_groups(profile)


MEASUREMENTS = Role(_check_measurements, lambda profile: not profile.is_numeric)
COUNTS = Role(_check_counts)
ANSWERS = Role(_check_answers, lambda profile: len(profile.levels) != 2)
GROUPS = Role(_check_groups, lambda profile: profile.is_numeric)
CATEGORIES = Role(_check_groups)
PREDICTOR = Role(_check_predictor)
FILTER = Role(_check_answers)
