"""The reader's file as a table, and the arguments with which `read_table` gives the same one."""

import codecs
import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lecture5.study.form import Form, Unanswered
from lecture5.study.profiles import Profile, profile_column
from lecture5.tables.codes import find_suspected_codes
from lecture5.tables.exports import Export
from lecture5.tables.files import (
    OLD_EXCEL,
    ZIP,
    SeveralSheets,
    content_of,
    decode_text,
    read_sheet,
)
from lecture5.tables.headers import AmbiguousHeaderError
from lecture5.tables.layout import Cells, columns_of
from lecture5.tables.numbers import Notation
from lecture5.tables.reading import missing_marks, notation_for
from lecture5.tables.refusals import TableError, shortened
from lecture5.tables.sheets import Sheet
from lecture5.tables.summaries import refuse_summary_rows
from lecture5.tables.values import MixedColumnError, values_of
from lecture5.text import Text

MOST_REFUSALS_SHOWN = 3
DECIMALS = {"": Text("自动", "Automatic"), ".": "1,234.5", ",": "1.234,5"}
ENCODINGS = {
    "utf-8": Text("UTF-8", "UTF-8"),
    "gbk": Text("GBK（简体中文）", "GBK (Simplified Chinese)"),
    "cp950": Text("Big5（繁体中文）", "Big5 (Traditional Chinese)"),
    "cp1252": Text("Windows-1252（西欧）", "Windows-1252 (Western European)"),
}
SELF_DESCRIBING_PREFIXES = (
    *(ZIP, OLD_EXCEL),
    *(codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
)
HEADER_MEANINGS = {"header": Text("也是列名", "More column names"), "data": Text("数据", "Data")}

HeaderRows = int | tuple[int, ...] | None


class Opened(NamedTuple):
    """A file's columns before the reader has been asked about any of them."""

    cells: dict[str, Cells]
    rows: NDArray[np.int64]
    notation: Notation
    export: Export
    # The reader's own marks of a missing value, and those together with the usual ones.
    marks: tuple[str, ...]
    all_marks: frozenset[str]
    # Text among numbers is NaN here, and its column is in `errors` too.
    columns: dict[str, NDArray[Any]]
    # These leave out suspected codes, which would otherwise make a column look unusable.
    profiles: dict[str, Profile]
    errors: dict[str, TableError]


def open_file(form: Form, content: bytes) -> tuple[Opened, dict[str, Any]]:
    marks = form.text("missing", Text("表示缺失的值，如 999", "Marks of a missing value, like 999"))
    typed = form.text("header", Text("列名在第几行（可不填）", "The row of names (optional)"))
    decimal = form.select("decimal", Text("数字的写法", "How numbers are written"), DECIMALS)
    encoding = _ask_encoding(form, content)
    if typed and not (typed.isdecimal() and int(typed)):
        raise Unanswered("列名所在的行要填正整数。", "The row of names must be 1 or more.")
    form.section, sheet = "question", ""
    if isinstance(found := _sheet(content, "", decimal, encoding), list):
        sheet = form.select("sheet", Text("工作表", "Sheet"), found)
    missing = tuple(filter(None, map(str.strip, re.split("[,，、;；]", marks))))
    header: HeaderRows = int(typed) if typed else None
    try:
        opened = _opened(content, sheet, decimal, encoding, header, missing)
    except AmbiguousHeaderError as error:
        header = _ask_header(form, error, sheet)
        opened = _opened(content, sheet, decimal, encoding, header, missing)
    rows, columns = len(opened.rows), len(opened.cells)
    form.note(Text(f"读入 {rows:,} 行、{columns} 列。", f"Rows: {rows:,}. Columns: {columns}."))
    # Every column's problem is also shown when the reader chooses that column.
    for problem in list(opened.errors.values())[:MOST_REFUSALS_SHOWN]:
        if not (opened.export.program and isinstance(problem, MixedColumnError)):
            form.note(problem.words)
    options = {"sheet": sheet, "header": list(header) if isinstance(header, tuple) else header}
    options |= {"decimal": decimal, "encoding": encoding}
    return opened, {name: value for name, value in options.items() if value}


def _ask_encoding(form: Form, content: bytes) -> str:
    """The encoding to name, or "" for UTF-8 and for files that state their own."""
    previews = _preview_encodings(content)
    if not previews:
        return ""
    label = Text("文字编码：哪一行是通顺的？", "Text encoding: which line reads correctly?")
    if "utf-8" in previews:
        encoding = form.choose("encoding", label, previews, default="utf-8")
        return "" if encoding == "utf-8" else encoding
    form.section = "question"
    return form.require_choice("encoding", label, previews)


@lru_cache(maxsize=1)
def _preview_encodings(content: bytes) -> dict[str, Text]:
    """The first row that is not plain ASCII, in each encoding that can decode the whole file."""
    content_of(content)
    match = re.search(rb"[\x80-\xff]", content)
    if not match or content.startswith(SELF_DESCRIBING_PREFIXES) or b"\0" in content:
        return {}
    line_start = max(content.rfind(mark, 0, match.start()) for mark in (b"\n", b"\r")) + 1
    # Up to `match`, each byte is one character in every encoding.
    start = max(line_start, match.start() - 12)
    previews = {}
    for encoding, name in ENCODINGS.items():
        try:
            text = decode_text(content, encoding)
        except TableError:
            continue
        row = "…" * (start > line_start) + shortened(
            re.split("[\r\n]", text[start:], maxsplit=1)[0]
        )
        previews[encoding] = Text(f"{row}\n{name.zh}", f"{row}\n{name.en}")
    return previews


def _ask_header(form: Form, error: AmbiguousHeaderError, sheet: str) -> HeaderRows:
    first, second = error.rows
    preview = shortened(", ".join(error.labels))
    label = Text(f"第 {second} 行（{preview}）是什么？", f"What is row {second} ({preview})?")
    answer = form.require_choice(f"row {second} {sheet}", label, HEADER_MEANINGS)
    return (first, second) if answer == "header" else first


# Every change to the form asks again, and a large workbook takes seconds.
@lru_cache(maxsize=2)
def _sheet(content: bytes, sheet: str, decimal: str, encoding: str) -> Sheet | list[str]:
    """The sheet, or the names to choose from."""
    try:
        return read_sheet(
            content_of(content), sheet=sheet or None, decimal=decimal, encoding=encoding
        )
    except SeveralSheets as several:
        return several.sheets


@lru_cache(maxsize=1)
def _opened(
    content: bytes,
    name: str,
    decimal: str,
    encoding: str,
    header: HeaderRows,
    missing: tuple[str, ...],
) -> Opened:
    sheet = _sheet(content, name, decimal, encoding)
    assert isinstance(sheet, Sheet)
    gaps = missing_marks(missing)
    cells, export = columns_of(sheet, header, gaps)
    notation = notation_for(cells, sheet.delimiter, decimal)
    refuse_summary_rows(cells, notation)
    rows = np.array(next(iter(cells.values())).rows)
    opened = Opened(cells, rows, notation, export, missing, gaps, {}, {}, {})
    for title, column in cells.items():
        try:
            try:
                values = values_of(column, notation, gaps, export)
            except MixedColumnError as error:
                opened.errors[title] = error
                values = values_of(column, notation, gaps.union(error.texts), export)
        except TableError as error:
            opened.errors[title] = error
            continue
        is_code = np.zeros(len(values), dtype=bool)
        for mask in find_suspected_codes(values, export).values():
            is_code |= mask
        opened.columns[title], opened.profiles[title] = values, profile_column(values[~is_code])
    return opened
