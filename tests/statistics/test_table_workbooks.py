"""Merged cells, formulas, date formats and hidden sheets in Excel files."""

import io

import openpyxl
import pytest
import xlsxwriter
import xlwt

from lecture5 import TableError, read_table


def write_xlsx(rows, merged=(), hidden_rows=None):
    """`merged` has (top, left, bottom, right) indexes. `hidden_rows` go in a hidden sheet."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for indexes in merged:
        book.active.merge_cells(None, *(index + 1 for index in indexes))
    if hidden_rows:
        sheet = book.create_sheet("lists")
        sheet.sheet_state = "hidden"
        for row in hidden_rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def write_xls(rows, merged=(), hidden_rows=None):
    book, content = xlwt.Workbook(), io.BytesIO()
    for name, sheet_rows in {"Sheet": rows, "lists": hidden_rows or []}.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        sheet.visibility = int(name == "lists")
        for row_index, row in enumerate(sheet_rows):
            for column_index, value in enumerate(row):
                sheet.write(row_index, column_index, value)
    for top, left, bottom, right in merged:
        book.get_sheet(0).merge(top, bottom, left, right)
    book.save(content)
    return content.getvalue()


def read_columns(content, **options):
    table = read_table(content, **options)
    return {name: table[name].tolist() for name in table}


each_format = pytest.mark.parametrize("write", [write_xlsx, write_xls])


@each_format
def test_each_row_of_a_merged_cell_has_its_value(write):
    rows = [["Title"], ["y", "g"], [1, "a"], [2], [3, "b"], [4], [5]]
    content = write(rows, merged=[(0, 0, 0, 1), (2, 1, 3, 1), (4, 1, 5, 1)])
    assert read_columns(content) == {"y": [1, 2, 3, 4, 5], "g": ["a", "a", "b", "b", ""]}


@each_format
@pytest.mark.parametrize("id_range", [[(0, 0, 1, 0)], []])
def test_merged_headings_are_joined_to_their_subheadings(write, id_range):
    rows = [["id", "pre", None, "post"], [None, "rt", "acc", "rt", "acc"], [1, 2, 3, 4, 5]]
    content = write(rows, merged=[*id_range, (0, 1, 0, 2), (0, 3, 0, 4)])
    expected = {"id": [1], "pre rt": [2], "pre acc": [3], "post rt": [4], "post acc": [5]}
    assert read_columns(content) == expected


@each_format
def test_a_hidden_sheet_is_read_only_when_named(write):
    content = write([["a"], [1]], hidden_rows=[["b"], [2]])
    assert read_columns(content) == {"a": [1]}
    assert read_columns(content, sheet="lists") == {"b": [2]}
    with pytest.raises(TableError, match="sheet='lists'"):
        read_table(write([], hidden_rows=[["b"], [2]]))


def write_formulas(*results):
    """As XlsxWriter saves them, with a request to calculate on opening."""
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y", "z"])
        for index, result in enumerate(results, 1):
            sheet.write(index, 0, index)
            sheet.write_formula(index, 1, f"=A{index + 1}-1", None, result)
    return content.getvalue()


@pytest.mark.parametrize(
    "content", [write_formulas(0), write_xlsx([["y", "z"], [1, "=A2*2"]])], ids=["zero", "empty"]
)
def test_uncalculated_formulas_are_refused(content):
    for options in ({}, {"text": ["z"]}):
        with pytest.raises(TableError, match=r"Row 2, column B .z.: .*Open the file.*save it"):
            read_table(content, **options)
    assert read_columns(content, columns=["y"]) == {"y": [1]}


def test_an_uncalculated_name_is_refused():
    with pytest.raises(TableError, match="Row 1, column B: this formula"):
        read_table(write_xlsx([["y", "=A1&2"], [1, 2]]))


def test_saved_results_are_read():
    assert read_columns(write_formulas(0, 1))["z"] == [0, 1]


@pytest.mark.parametrize("number_format", [14, 31, 57, 58, 'yyyy"年"m"月"d"日"'])
def test_chinese_date_formats_are_dates(number_format):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "日期")
        sheet.write(1, 0, 46082, book.add_format({"num_format": number_format}))
    assert read_columns(content.getvalue()) == {"日期": ["2026-03-01 00:00:00"]}
