"""A file's bytes as rows of text. The libraries are imported by the format that needs them."""

import codecs
import csv
import io
import os
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from lecture5 import _checks
from lecture5.tables.refusals import MOST_BYTES, TableError
from lecture5.tables.sheets import Sheet, collect_rows, make_size_error
from lecture5.tables.workbooks import open_xls, open_xlsx

File = str | os.PathLike[str] | bytes | bytearray | IO[bytes] | IO[str]

MOST_UNPACKED_BYTES = 300_000_000
# A tie goes to the earlier: numbers and titles hold commas more often than tabs.
DELIMITERS = ("\t", ";", ",")
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class SeveralSheets(TableError):
    """Raised for a workbook whose sheet was not named. ``sheets`` are those that hold anything."""

    sheets: list[str]


def content_of(file: File) -> bytes | str:
    """No more is read than it takes to see that a file is too large."""
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as opened:
            return content_of(opened)
    content: bytes | str
    if isinstance(file, bytes | bytearray):
        content = bytes(file)
    elif hasattr(file, "read"):
        content = file.read(MOST_BYTES + 1)
    else:
        raise TypeError(f"file must be a path, bytes or an open file, got {_checks.show(file)}")
    if len(content) > MOST_BYTES:
        raise make_size_error(f"{MOST_BYTES // 10**6} MB", f"{MOST_BYTES // 10**6} MB")
    return content


def read_sheet(
    content: bytes | str,
    *,
    sheet: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    """The format is told from the content, since files are often misnamed."""
    if isinstance(content, bytes) and content.startswith((ZIP, OLD_EXCEL)):
        return _read_workbook(content, sheet, decimal or ".")
    if sheet is not None:
        raise TableError("这是文本文件，没有工作表。", "This is a text file, which has no sheets.")
    text = content if isinstance(content, str) else decode_text(content, encoding or "utf-8")
    text = text.removeprefix("\ufeff")
    if "\0" in text:
        raise _unreadable()
    delimiter = delimiter or max(DELIMITERS, key=lambda mark: _score_delimiter(mark, text[:50_000]))
    # jsPsych saves whole images in cells. The limit is global to the process, so it is restored.
    previous_limit = csv.field_size_limit(MOST_BYTES)
    try:
        return Sheet(collect_rows(_text_rows(text, delimiter)), delimiter)
    finally:
        csv.field_size_limit(previous_limit)


def decode_text(content: bytes, encoding: str) -> str:
    """Decode strictly. A byte-order mark overrides `encoding`, which is a name as for `open`."""
    import webencodings

    codec = webencodings.Encoding(encoding, _look_up_codec(encoding))
    try:
        text: str = webencodings.decode(content, codec, errors="strict")[0]
    except UnicodeError:
        if b"\0" in content:
            raise _unreadable() from None
        raise TableError(
            f"文件的文字编码不是 {encoding}。请指明编码：简体中文版 Excel 存的 CSV 用 "
            'encoding="gbk"，繁体中文用 "big5"，西欧文字用 "cp1252"。也可以另存为“CSV UTF-8”。',
            f'The file’s text encoding is not {encoding}. Name it: encoding="gbk" for a CSV file '
            'from Excel in Simplified Chinese, "big5" for Traditional Chinese, or "cp1252" for '
            "Western European languages. Or save the file as “CSV UTF-8”.",
        ) from None
    return text


def _look_up_codec(encoding: str) -> codecs.CodecInfo:
    """By Python's names: the web's labels lack "cp936", and take "ascii" for Windows-1252."""
    try:
        # Unlike `codecs.lookup`, this also rejects codecs that are not for text, such as "hex".
        "a".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise ValueError(
            'encoding must name a text encoding, such as "gbk", "big5" or "cp1252", '
            f"got {_checks.show(encoding)}"
        ) from None
    codec = codecs.lookup(encoding)
    # GB 18030 is a superset of both, and files that are labelled with either often need it.
    return codecs.lookup("gb18030") if codec.name in ("gbk", "gb2312") else codec


def _score_delimiter(delimiter: str, sample: str) -> float:
    """The share of rows that it splits. A wrong one turns a multi-line cell into more rows."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    lengths = [len(row) for row in islice(filter(None, rows), 100)]
    return sum(length > 1 for length in lengths) / (len(lengths) or 1)


def _text_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    done = 0
    try:
        for row in csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True):
            done += 1
            yield list(map(str.strip, row))
    except csv.Error as error:
        raise TableError(
            f"第 {done + 1} 行的引号不成对。",
            f"Row {done + 1} has a stray quotation mark ({error}).",
        ) from None


def _read_workbook(content: bytes, name: str | None, decimal: str) -> Sheet:
    """The sheet `name`, or else the only visible sheet that holds anything."""
    try:
        with warnings.catch_warnings():
            # They are about styles and charts, which are not read.
            warnings.simplefilter("ignore")
            if content.startswith(ZIP):
                _check_unpacked_size(content)
            worksheets = (open_xlsx if content.startswith(ZIP) else open_xls)(content, decimal)
            found = {
                title: worksheet.read()
                for title, worksheet in worksheets.items()
                if (not worksheet.is_hidden if name is None else title == name)
            }
    except (TableError, ImportError, MemoryError):
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in either library.
        raise _unreadable() from error
    if name is not None:
        return found[_checks.one_of("sheet", name, list(worksheets))]
    filled = [title for title, sheet in found.items() if any(map(any, sheet.rows))]
    if len(filled) > 1:
        several = SeveralSheets(
            f"文件里有多个工作表：{'、'.join(filled)}。请选一个。",
            f"The file has several sheets: {filled}. Choose one, as in sheet={filled[0]!r}.",
        )
        several.sheets = filled
        raise several
    if not filled and (hidden := [title for title in worksheets if title not in found]):
        raise TableError(
            f"可见的工作表都是空的。请在 Excel 里取消隐藏：{'、'.join(hidden)}。",
            f"The visible sheets are empty. Unhide one of {hidden}, or name it, as in "
            f"sheet={hidden[0]!r}.",
        )
    return found[filled[0]] if filled else Sheet([])


def _check_unpacked_size(content: bytes) -> None:
    from zipfile import ZipFile

    with ZipFile(io.BytesIO(content)) as archive:
        # zipfile never unpacks more than a member declares.
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            megabytes = MOST_UNPACKED_BYTES // 10**6
            raise make_size_error(f"解压后 {megabytes} MB", f"{megabytes} MB once unpacked")


def _unreadable() -> TableError:
    return TableError(
        "读不了这个文件：它可能已损坏、设了密码，或者是别的格式或编码。"
        "请另存为 .xlsx 或“CSV UTF-8”。",
        "The file cannot be read: it is damaged, has a password, or is in another format or "
        "encoding. Save it as .xlsx or as “CSV UTF-8”, or name its encoding, "
        'as in encoding="utf-16-le".',
    )
