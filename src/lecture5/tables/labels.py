"""Columns that look numeric but hold IDs or lists of options, which floats would corrupt."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?id|(?:participant|subj(?:ect)?|respondent)[\W_]?(?:id|no|nr|number|code)?)"
    r"|.*(?:[a-z]I[Dd]|[一-鿿]ID|编号|編號|学号|學號|序号|序號)|被[试試]"
)
ZERO_FRACTION = re.compile(r"[.,]0*$")
SECTION_NUMBER = re.compile(r"(\d+)\.([1-9]\d*)")
# Three or more options. Groups of three digits could be thousands.
OPTION_LIST = re.compile(r"\d{1,2}(?:,\d{1,2}){2,}")


def has_colliding_ids(name: str, numbers: Mapping[str, float | None]) -> bool:
    """Whether two cells are different IDs with one value. `numbers` maps each cell to its value."""
    values = set(numbers.values())
    if None in values or len(values) == len(numbers):
        return False
    # pandas writes the ID 1 as 1.0 if its column has a missing value.
    spellings = {ZERO_FRACTION.sub("", cell) for cell in numbers}
    return len(spellings) > len(values) and (
        bool(ID_NAME.fullmatch(name))
        or all(map(str.isdecimal, numbers))
        or _is_section_numbering(numbers)
    )


def _is_section_numbering(cells: Collection[str]) -> bool:
    """Whether the digits after the point count from 1 under each prefix: 1.1, …, 1.10, 2.1."""
    counters = defaultdict(set)
    for cell in cells:
        if not (match := SECTION_NUMBER.fullmatch(cell)):
            return False
        counters[match[1]].add(match[2])
    return all(found == set(map(str, range(1, len(found) + 1))) for found in counters.values())


def has_option_lists(cells: Collection[str]) -> bool:
    """Whether a cell such as 1,2,4, which is no number, shows that the commas separate options."""
    return any(map(OPTION_LIST.fullmatch, cells))
