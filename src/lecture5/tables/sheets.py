"""A grid of text cells, which every file format is read into, and the limit on its size."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lecture5.tables.refusals import TableError

MOST_CELLS = 10_000_000
# Stands for a formula that has no saved result. No cell can hold it: NUL is refused in text files.
UNCALCULATED = "\0="


class MergedRange(NamedTuple):
    """The zero-based indexes of a merged cell's rows and columns."""

    rows: range
    columns: range


class Sheet(NamedTuple):
    """Every row, empty ones too. A workbook's have no delimiter."""

    rows: list[list[str]]
    delimiter: str = ""
    merged_ranges: Sequence[MergedRange] = ()


def collect_rows(rows: Iterable[list[str]]) -> list[list[str]]:
    """Counts the whole rectangle against `MOST_CELLS`, since short rows are filled out later."""
    kept: list[list[str]] = []
    width = 1
    for row in rows:
        kept.append(row)
        width = max(width, len(row))
        if len(kept) * width > MOST_CELLS:
            raise make_size_error(f"{MOST_CELLS:,} 个单元格", f"{MOST_CELLS:,} cells")
    return kept


def make_size_error(zh: str, en: str) -> TableError:
    return TableError(
        f"文件太大，上限是 {zh}。请只保留要分析的列。",
        f"The file is past the limit of {en}. Keep only the columns that you need.",
    )
