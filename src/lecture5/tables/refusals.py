"""Why a file was refused, in words that a reader of either language can act on."""

from lecture5.errors import BilingualError
from lecture5.text import Text

MOST_BYTES = 50_000_000


class TableError(BilingualError):
    """A file that cannot be read without guessing. ``words`` says why, in both languages."""


def refusal_at(row: int, column: int, name: str, zh: str, en: str) -> TableError:
    """Rows count from 1 and columns from A, as they do in a spreadsheet."""
    letter = column_letter(column)
    named = Text(f"（{name}）", f" ({name})") if name else Text("", "")
    return TableError(
        f"第 {row} 行、{letter} 列{named.zh}：{zh}", f"Row {row}, column {letter}{named.en}: {en}"
    )


def column_letter(index: int) -> str:
    return column_letter(index // 26 - 1) + chr(ord("A") + index % 26) if index >= 0 else ""


def shortened(cell: str) -> str:
    return cell if len(cell) <= 40 else f"{cell[:40]}…"
