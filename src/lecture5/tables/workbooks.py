"""Excel workbooks as sheets of text. Each format imports its own library."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from lecture5.tables.sheets import UNCALCULATED, MergedRange, Sheet, collect_rows

# Built-in East Asian date and time formats (ECMA-376, 18.8.30), which openpyxl takes for numbers.
EAST_ASIAN_DATE_FORMAT_IDS = frozenset([*range(27, 37), *range(50, 59)])


class Worksheet(NamedTuple):
    """A sheet that is parsed only when `read` is called."""

    is_hidden: bool
    read: Callable[[], Sheet]


def open_xlsx(content: bytes, decimal: str) -> dict[str, Worksheet]:
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.functions import fromstring

    reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.read()
    # `Workbook.calculation` reports an absent `fullCalcOnLoad` as true.
    root = fromstring(reader.archive.read(reader.parser.workbook_part_name))
    needs_calculation = any(
        element.get("fullCalcOnLoad") in ("1", "true") for element in root.findall("{*}calcPr")
    )
    return {
        sheet.title: Worksheet(
            sheet.sheet_state != "visible",
            partial(_read_xlsx_sheet, sheet, decimal, needs_calculation=needs_calculation),
        )
        for sheet in reader.wb.worksheets
    }


def _read_xlsx_sheet(sheet: Any, decimal: str, *, needs_calculation: bool) -> Sheet:
    """Uses openpyxl's parser directly: its streaming API omits merged ranges and formulas."""
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    formula_rows: dict[int, list[int]] = defaultdict(list)

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            if element.find(FORMULA_TAG) is not None:
                formula_rows[cell["column"] - 1].append(cell["row"] - 1)
                # The type "str" with no value is a calculated, empty string.
                if cell["value"] is None and element.get("t") != "str":
                    cell["value"] = UNCALCULATED
            return cell

    book = sheet.parent
    date_styles = set(book._date_formats).union(
        index
        for index, style in enumerate(book._cell_styles)
        if style.numFmtId in EAST_ASIAN_DATE_FORMAT_IDS
    )
    with sheet._get_source() as source:
        parser = Parser(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=date_styles,
            timedelta_formats=book._timedelta_formats,
        )
        rows = collect_rows(_expand_sparse_rows(parser.parse(), decimal))
    if needs_calculation:
        # XlsxWriter saves 0 as each formula's result, and asks Excel to calculate on opening.
        for column, indexes in formula_rows.items():
            if all(rows[index][column : column + 1] == ["0"] for index in indexes):
                for index in indexes:
                    rows[index][column] = UNCALCULATED
    merged_ranges = [
        MergedRange(range(cell.min_row - 1, cell.max_row), range(cell.min_col - 1, cell.max_col))
        for cell in (parser.merged_cells.mergeCell if parser.merged_cells else ())
    ]
    return Sheet(rows, merged_ranges=merged_ranges)


def _expand_sparse_rows(
    parsed_rows: Iterator[tuple[int, list[dict[str, Any]]]], decimal: str
) -> Iterator[list[str]]:
    previous_number = 0
    for number, cells in parsed_rows:
        if number <= previous_number:
            raise ValueError(f"row {number} follows row {previous_number}")
        yield from ([] for _ in range(previous_number + 1, number))
        previous_number = number
        cells = [cell for cell in cells if cell["value"] is not None]
        row = [""] * max((cell["column"] for cell in cells), default=0)
        for cell in cells:
            row[cell["column"] - 1] = _as_text(cell["value"], decimal)
        yield row


def open_xls(content: bytes, decimal: str) -> dict[str, Worksheet]:
    import xlrd

    # xlrd reads merged ranges only with `formatting_info`.
    book = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), ragged_rows=True, formatting_info=True
    )

    def convert_cell(cell: Any) -> str:
        """The format keeps dates and errors as plain numbers."""
        if cell.ctype == xlrd.XL_CELL_DATE:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code[cell.value])
        return _as_text(cell.value, decimal)

    def read_sheet(sheet: Any) -> Sheet:
        merged_ranges = [
            MergedRange(range(top, bottom), range(left, right))
            for top, bottom, left, right in sheet.merged_cells
        ]
        rows = collect_rows(list(map(convert_cell, row)) for row in sheet.get_rows())
        return Sheet(rows, merged_ranges=merged_ranges)

    return {
        sheet.name: Worksheet(bool(sheet.visibility), partial(read_sheet, sheet))
        for sheet in book.sheets()
    }


def _as_text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell).strip()
