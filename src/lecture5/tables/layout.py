"""Where a sheet's header is, and which cells stand under each name."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import NamedTuple

from lecture5.tables.exports import Export
from lecture5.tables.headers import Header, read_header
from lecture5.tables.refusals import TableError, column_letter, refusal_at
from lecture5.tables.sheets import MOST_CELLS, UNCALCULATED, Sheet, make_size_error


class Cells(NamedTuple):
    """One column as it was typed: its place from the left, and the row number of each value."""

    name: str
    place: int
    values: Sequence[str]
    rows: Sequence[int]
    # The column's text in a second header row, such as a survey's question.
    alias: str = ""

    def refusal(self, cell: str, zh: str, en: str) -> TableError:
        return refusal_at(self.rows[self.values.index(cell)], self.place, self.name, zh, en)

    def require_calculated(self) -> None:
        if UNCALCULATED in self.values:
            raise self.refusal(
                UNCALCULATED,
                "这里的公式还没有算出结果。请用 Excel 或 WPS 打开文件，保存后再试。",
                "this formula was never calculated. Open the file in Excel or WPS, save it, and "
                "try again.",
            )


def columns_of(
    sheet: Sheet, header_rows: int | Sequence[int] | None, missing: Collection[str]
) -> tuple[dict[str, Cells], Export]:
    """The columns by name, and the program that wrote them. The arguments are `read_header`'s."""
    filled = [number for number, row in enumerate(sheet.rows, 1) if any(row)]
    header = read_header(sheet, filled, header_rows, missing)
    names, first_row = header.names, header.first_row
    numbers = [number for number in filled if number > header.last_row]
    for index, name in enumerate(names):
        if UNCALCULATED in name:
            Cells("", index, [UNCALCULATED], [first_row]).require_calculated()
    if sum(map(bool, names)) == 1 == max(sum(map(bool, sheet.rows[n - 1])) for n in numbers):
        # In a single column, an empty row is how a missing value looks.
        numbers = list(range(header.last_row + 1, numbers[-1] + 1))
    if sheet.delimiter:
        _refuse_ragged(sheet, numbers, first_row)
    columns: dict[str, Cells] = {}
    rows = _fill_merged_cells(sheet, header.last_row)
    body = (rows[number - 1] for number in numbers)
    labels = _resolve_names(header)
    for place, cells in enumerate(zip_longest(names, *body, fillvalue="")):
        if not any(cells):
            continue
        name, alias = labels[place] if place < len(labels) else ("", "")
        column = Cells(name, place, cells[1:], numbers, alias)
        if not column.name and columns:
            raise column.refusal(
                next(filter(None, cells)),
                f"这里有内容，但这一列在第 {first_row} 行没有列名。",
                f"there is a value, but its column has no name in row {first_row}.",
            )
        # pandas and R leave the first column, of row labels, without a name.
        name = column.name or f"column {column_letter(place)}"
        if name in columns:
            other = column_letter(columns[name].place)
            zh, en = f"与 {other} 列重名，请改掉一个。", f"column {other} has this name too."
            raise refusal_at(first_row, place, name, zh, en)
        columns[name] = column._replace(name=name)
    return columns, header.export


def _resolve_names(header: Header) -> list[tuple[str, str]]:
    """Each column's name and alias. Surveys repeat names, and then a unique alias is the name."""
    counts = Counter([*header.names, *header.aliases])
    name_counts = Counter(header.names)
    labels = []
    for index, (name, alias) in enumerate(zip_longest(header.names, header.aliases, fillvalue="")):
        if name_counts[name] == 1 and name:
            labels.append((name, "" if alias == name else alias))
        elif alias and counts[alias] == 1:
            labels.append((alias, name))
        elif name and header.export.program:
            labels.append((f"{name} ({column_letter(index)})", alias))
        else:
            labels.append((name, alias))
    return labels


def _fill_merged_cells(sheet: Sheet, last_header_row: int) -> list[list[str]]:
    """The rows, with the value of each merged cell below the header repeated down its rows."""
    rows, cell_count = list(sheet.rows), 0
    copied: set[int] = set()
    for merged in sheet.merged_ranges:
        top, column = merged.rows.start, merged.columns.start
        if not last_header_row <= top < len(rows) or column >= len(rows[top]):
            continue
        indexes = range(top + 1, min(merged.rows.stop, len(rows)))
        # Only overlapping ranges, in a damaged file, can exceed the limit.
        if (cell_count := cell_count + len(indexes)) > MOST_CELLS:
            raise make_size_error(f"{MOST_CELLS:,} 个合并的单元格", f"{MOST_CELLS:,} merged cells")
        for index in indexes:
            if index not in copied:
                rows[index] = list(rows[index])
                copied.add(index)
            rows[index] += [""] * (column + 1 - len(rows[index]))
            rows[index][column] = rows[top][column]
    return rows


def _refuse_ragged(sheet: Sheet, numbers: list[int], header: int) -> None:
    """A lost or added delimiter would move values into the wrong column."""
    names = sheet.rows[header - 1]
    named = max((place + 1 for place, name in enumerate(names) if name), default=0)
    for number in numbers:
        row = sheet.rows[number - 1]
        if (0 < len(row) < named and any(row)) or any(row[len(names) :]):
            place = min(len(row), len(names))
            raise refusal_at(
                number,
                place,
                names[place] if place < named else "",
                f"这一行有 {len(row)} 格，而第 {header} 行有 {named} 个列名。",
                f"this row needs a cell for each name in row {header}: {named}, not {len(row)}.",
            )
