"""Which rows of a sheet are its header, and the column names that they give."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from lecture5 import _checks
from lecture5.tables.exports import Export, identify_export
from lecture5.tables.numbers import looks_numeric, strip_percent
from lecture5.tables.refusals import TableError, refusal_at
from lecture5.tables.sheets import UNCALCULATED, Sheet

MOST_TITLE_ROWS = 10
# The number of rows below a possible second header row that are compared with it.
SAMPLE_ROW_COUNT = 20
QUESTION_ID = re.compile(r"Q\d+[\w.]*")


class Header(NamedTuple):
    """Rows count from 1. `aliases` is the second header row, if there is one."""

    first_row: int
    last_row: int
    names: list[str]
    aliases: list[str]
    export: Export


class AmbiguousHeaderError(TableError):
    """Raised if the second of ``rows`` could be a header row or data. ``labels`` are its cells."""

    rows: list[int]
    labels: list[str]


def read_header(
    sheet: Sheet, filled: list[int], given: int | Sequence[int] | None, missing: Collection[str]
) -> Header:
    """Locate and read the header.

    `filled` numbers the rows that hold anything. `given` is the row of names or every header row,
    if the caller knows it. A row with any of the `missing` marks is taken for data.
    """
    is_complete = isinstance(given, Iterable)
    if given is not None:
        listed = given if isinstance(given, Iterable) else [given]
        numbers = [_checks.count("header", number, least=1) for number in listed]
        if not numbers or len(set(numbers)) < len(numbers):
            raise ValueError(f"header must list different rows, got {_checks.show(given)}")
    else:
        numbers = [_find_header(sheet, filled)] if filled else []
    _require_data(filled, numbers)
    first_row = numbers[0]
    top = [first_row, *[number for number in filled if number > first_row][: SAMPLE_ROW_COUNT + 1]]
    export, row_count = identify_export([sheet.rows[number - 1] for number in top[:3]])
    if not is_complete:
        numbers = top[:row_count]
        last_row, names = _join_merged_header(sheet, first_row)
        if last_row > first_row:
            _require_data(filled, [last_row])
            return Header(first_row, last_row, names, [], export)
        _require_data(filled, numbers)
    if given is None and row_count == 1:
        _refuse_second_header(sheet, top, missing)
    names, *more = ([" ".join(cell.split()) for cell in sheet.rows[n - 1]] for n in numbers)
    return Header(first_row, max(numbers), names, more[0] if more else [], export)


def _require_data(filled: list[int], header_rows: list[int]) -> None:
    if not filled or filled[-1] <= max(header_rows):
        raise TableError(
            "文件里没有数据：需要一行列名，下面至少有一行数据。",
            "The file has no data: it needs a row of names, and at least one row below it.",
        )


def _find_header(sheet: Sheet, filled: list[int]) -> int:
    """The first row that is no title. A title is a lone cell above something wider."""
    top = {
        number: [place for place, cell in enumerate(sheet.rows[number - 1]) if cell]
        for number in filled[: MOST_TITLE_ROWS + 1]
    }
    wide = next((number for number, places in top.items() if len(places) > 1), filled[0])
    # A lone name over the second of two columns is a header with row labels, as pandas writes it.
    header = next(n for n, places in top.items() if n == wide or places[0] >= top[wide][-1])
    for place, name in enumerate(sheet.rows[header - 1]):
        if looks_numeric(name):
            raise refusal_at(
                header,
                place,
                "",
                f"列名的位置上是数字 {name}。请加上一行列名，或者指明列名在第几行。",
                f"the number {name} stands where a name should. Add a row of names, or say which "
                f"row has them, as in header={header}. For one column with decimal commas, give "
                'delimiter=";".',
            )
    return header


def _join_merged_header(sheet: Sheet, first_row: int) -> tuple[int, list[str]]:
    """The last row of a header with merged cells, and each column's headings joined by spaces."""
    top = first_row - 1
    stop = first_row
    for merged in sheet.merged_ranges:
        if merged.rows.start == top:
            # A heading that spans columns has their subheadings in the next row.
            row = sheet.rows[merged.rows.stop] if merged.rows.stop < len(sheet.rows) else []
            below = row[merged.columns.start : merged.columns.stop]
            has_subheadings = len(set(below) - {""}) > 1 and not any(map(looks_numeric, row))
            stop = max(stop, merged.rows.stop + has_subheadings)
    width = max(map(len, sheet.rows[top:stop]))
    rows = [row + [""] * (width - len(row)) for row in sheet.rows[top:stop]]
    for merged in sheet.merged_ranges:
        if 0 <= (index := merged.rows.start - top) < len(rows):
            for column in range(merged.columns.start + 1, min(merged.columns.stop, width)):
                rows[index][column] = rows[index][merged.columns.start]
    return stop, [" ".join(" ".join(headings).split()) for headings in zip(*rows, strict=True)]


def _refuse_second_header(sheet: Sheet, top: list[int], missing: Collection[str]) -> None:
    """Refuse a row of distinct labels above numbers, or of question IDs above other text."""
    names, second, *sample = (sheet.rows[number - 1] for number in top)
    labels = [cell for name, cell in zip(names, second, strict=False) if name]
    if len(set(labels)) < max(2, sum(map(bool, names))) or not sample:
        return
    not_labels = {*missing, *Export().nulls, UNCALCULATED}
    if any(cell in not_labels or looks_numeric(strip_percent(cell)) for cell in labels):
        return
    columns = [
        [cell for row in sample for cell in row[index : index + 1] if cell not in not_labels]
        for index in range(len(names))
        if names[index]
    ]
    is_above_numbers = any(cells and all(map(looks_numeric, cells)) for cells in columns)
    has_question_ids = any(
        sum(bool(QUESTION_ID.fullmatch(cell)) for cell in row) > 1 for row in (names, second)
    )
    # Answers repeat down a column, whereas a question or its ID occurs once.
    is_unique = all(label not in cells for label, cells in zip(labels, columns, strict=True))
    if is_above_numbers or (has_question_ids and is_unique and _has_repeats(columns)):
        error = AmbiguousHeaderError(
            f"第 {top[1]} 行可能是第二行列名，也可能是数据。请指明哪几行是列名。",
            f"Row {top[1]} could be a second header row, or data. Give header={top[:2]} if it is "
            f"a header row, or header={top[0]} if it is data.",
        )
        error.rows, error.labels = top[:2], labels
        raise error


def _has_repeats(columns: list[list[str]]) -> bool:
    return any(len(set(cells)) < len(cells) for cells in columns)
