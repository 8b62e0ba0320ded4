"""From a file to a table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from lecture5 import _checks, _data
from lecture5.tables.codes import find_suspected_codes, make_code_error
from lecture5.tables.files import File, content_of, read_sheet
from lecture5.tables.labels import has_option_lists
from lecture5.tables.layout import Cells, columns_of
from lecture5.tables.numbers import OTHER_MARK, Notation, notation_of
from lecture5.tables.refusals import TableError
from lecture5.tables.summaries import refuse_summary_rows
from lecture5.tables.table import Table, resolve_name
from lecture5.tables.values import MISSING, MixedColumnError, values_of

Marks = Iterable[str | float] | str | float
ColumnMarks = Marks | Mapping[str, Marks]


def read_table(
    file: File,
    *,
    sheet: str | None = None,
    header: int | Sequence[int] | None = None,
    columns: Iterable[str] | None = None,
    text: Iterable[str] = (),
    missing: ColumnMarks = (),
    valid: ColumnMarks = (),
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV, TSV or Excel file. What is ambiguous is refused, with its row and column.

    Parameters
    ----------
    file : path, bytes or open file
        At most 50 MB.
    sheet : str, optional
        Needed if several sheets hold anything.
    header : int or list of int, optional
        The row of names, counting from 1, or all the header rows. By default, the first that is
        not a title.
    columns : list of str, optional
        Read only these.
    text : list of str, optional
        Columns to keep as they were typed.
    missing : list or dict, optional
        What marks a missing value, besides an empty cell and NA. A dict gives a list per column.
    valid : list or dict, optional
        Values that look like missing-value codes, such as 999 or -3, but are real data.
    decimal, delimiter, encoding : str, optional
        For a file that does not show its own.

    Examples
    --------
    >>> table = read_table(b"group,score\\na,12\\na,\\nb,9")
    >>> table.drop_missing("score").where("group", "a")["score"]
    array([12.])
    """
    if decimal is not None:
        _checks.one_of("decimal", decimal, OTHER_MARK)
    content = content_of(file)
    found = read_sheet(
        content, sheet=sheet, delimiter=delimiter, decimal=decimal, encoding=encoding
    )
    # The marks are used twice, and may come as iterators.
    if isinstance(missing, Mapping):
        missing = {name: _flatten_marks(marks) for name, marks in missing.items()}
    else:
        missing = _flatten_marks(missing)
    cells, export = columns_of(found, header, missing_marks(_flatten_marks(missing)))
    notation = notation_for(cells, found.delimiter, decimal)
    refuse_summary_rows(cells, notation)
    aliases = {name: column.alias for name, column in cells.items() if column.alias}
    selected = list(cells) if columns is None else _names("columns", columns, cells, aliases)
    as_typed = _names("text", text, cells, aliases)
    gaps = _assign_marks("missing", missing, cells, aliases)
    valid_marks = _assign_marks("valid", valid, cells, aliases)
    values, errors = {}, dict[str, TableError]()
    for name in selected:
        if name in as_typed:
            cells[name].require_calculated()
            values[name] = np.array(cells[name].values, dtype=object)
            continue
        try:
            values[name] = values_of(cells[name], notation, missing_marks(gaps[name]), export)
        except MixedColumnError as error:
            # Exports mix types in columns that few analyses use, so the error waits for a use.
            if not export.program or columns is not None:
                raise
            errors[name] = error
            continue
        confirmed = {Notation(".").read(mark) for mark in valid_marks[name]}
        suspected = find_suspected_codes(values[name], export)
        if codes := {code: mask for code, mask in suspected.items() if code not in confirmed}:
            raise make_code_error(cells[name], codes, export)
    rows = np.array(next(iter(cells.values())).rows, dtype=np.int64)
    aliases = {name: aliases[name] for name in selected if name in aliases}
    return Table(values, rows, origin=(hash(content), sheet), aliases=aliases, errors=errors)


def notation_for(cells: Mapping[str, Cells], delimiter: str, decimal: str | None) -> Notation:
    """The notation that was named, or else the one that the file shows."""
    if decimal:
        return Notation(decimal, has_thousands=True)
    columns = (each.values for each in cells.values() if not has_option_lists(set(each.values)))
    return notation_of(chain.from_iterable(columns), delimiter)


def missing_marks(more: Marks) -> frozenset[str]:
    """The usual marks of a missing value, and these."""
    return MISSING.union(_flatten_marks(more))


def _flatten_marks(marks: ColumnMarks) -> list[str]:
    if isinstance(marks, Mapping):
        return [mark for column_marks in marks.values() for mark in _flatten_marks(column_marks)]
    if isinstance(marks, str) or not isinstance(marks, Iterable):
        return [str(_data.plain_label(marks))]
    return [str(_data.plain_label(mark)) for mark in marks]


def _assign_marks(
    option: str, marks: ColumnMarks, cells: Mapping[str, Cells], aliases: Mapping[str, str]
) -> dict[str, list[str]]:
    """The marks for each column, from a list for all of them or a mapping by name."""
    if not isinstance(marks, Mapping):
        return dict.fromkeys(cells, _flatten_marks(marks))
    assigned: dict[str, list[str]] = {name: [] for name in cells}
    for name, column_marks in zip(
        _names(option, marks, cells, aliases), marks.values(), strict=True
    ):
        assigned[name] += _flatten_marks(column_marks)
    return assigned


def _names(
    option: str, names: Iterable[str], cells: Mapping[str, Cells], aliases: Mapping[str, str]
) -> list[str]:
    listed = [names] if isinstance(names, str) else names
    return [
        _checks.one_of(f"each name in {option}", resolve_name(name, cells, aliases), cells)
        for name in listed
    ]
