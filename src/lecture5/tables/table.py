"""Named columns of equal length, which remember how many rows were dropped from them."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, KeysView, Mapping
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from lecture5 import _checks, _data
from lecture5.tables.refusals import TableError, shortened

COMPARISONS = (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)
AGGREGATIONS: dict[str, Callable[[NDArray[Any]], Any]] = {
    "mean": np.mean,
    "median": np.median,
    "sum": np.sum,
    "min": np.min,
    "max": np.max,
    "count": len,
}


class Column(np.ndarray[Any, Any]):
    """An array that hands its table's `source` on to its subsets and to what is computed of it."""

    source = _data.Source()

    def __array_finalize__(self, parent: Any) -> None:
        self.source = _data.source_of(parent)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if context and context[0] in COMPARISONS:
            _refuse_gaps(*context[1][:2])
        # A mean or a sum is a plain number.
        return array[()] if array.ndim == 0 else super().__array_wrap__(array, context, False)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _refuse_gaps(one: Any, other: Any) -> None:
    """A missing age is not "under 18", nor "18 or over": either answer would be counted."""
    looks_for_gaps = isinstance(other, str) and not other
    # NumPy's own functions, such as `unique`, compare a column with itself.
    if looks_for_gaps or np.may_share_memory(one, other):
        return
    for side in (one, other):
        if isinstance(side, Column) and (gaps := int(_data.is_missing(side.ravel()).sum())):
            raise ValueError(
                f"this column lacks {gaps:,} of its values, for which a comparison has no answer. "
                "Leave their rows out first, with table.drop_missing(name)."
            )


def resolve_name(key: str, names: Collection[str], aliases: Mapping[str, str]) -> str:
    """The name of the one column whose alias is `key`. Any other key is returned as it is."""
    if isinstance(key, str) and key not in names:
        matches = [name for name, alias in aliases.items() if alias == key]
        if len(matches) == 1:
            return matches[0]
    return key


class Table:
    """The result of ``read_table``. ``table[name]`` is a column, and ``table[mask]`` some rows."""

    def __init__(
        self,
        columns: Mapping[str, NDArray[Any]],
        rows: NDArray[np.int64],
        origin: Hashable,
        dropped: frozenset[int] = frozenset(),
        whole: "Table | None" = None,
        *,
        aliases: Mapping[str, str] | None = None,
        errors: Mapping[str, TableError] | None = None,
    ) -> None:
        self._columns, self._origin, self._dropped = dict(columns), origin, dropped
        self._whole = self if whole is None else whole
        #: Each row's number in the file.
        self.rows = rows
        #: Each column's text in a second header row, such as its question, which also selects it.
        self.aliases = dict(aliases or {})
        # Why each column that is absent from `_columns` could not be read.
        self._errors = dict(errors or {})

    def keys(self) -> KeysView[str]:
        """The names of the columns."""
        return _ColumnNames(self._columns, self)

    def __contains__(self, key: Any) -> bool:
        name = self._resolve_name(key)
        return name in self._columns or name in self._errors

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, key: str) -> Column: ...
    @overload
    def __getitem__(self, key: NDArray[np.bool_]) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, np.ndarray) and key.dtype == bool:
            return self._subset(key, self._dropped)
        if not isinstance(key, str) or key not in self:
            raise KeyError(f"no column is named {_checks.show(key)}: there are {list(self)}")
        if (key := self._resolve_name(key)) in self._errors:
            raise TableError(*self._errors[key].args)
        column = self._columns[key].view(Column)
        column.source = _data.Source(self._origin, self._dropped)
        column.flags.writeable = False
        return column

    def where(self, name: str, value: Any) -> Self:
        """The rows in which a column has this value, such as one group's."""
        if np.ndim(value):
            raise TypeError(
                f"where takes one value, got {value}: use table[np.isin(column, values)]"
            )
        chosen = np.asarray(self[name] == value)
        if not chosen.any():
            found = _checks.show(list(dict.fromkeys(self[name].tolist())))
            raise ValueError(f"no row has {_checks.show(value)} in {name!r}, which holds {found}")
        # Of the rows dropped earlier, those known to be another group's no longer count.
        everyone = self._whole._columns.get(self._resolve_name(name))
        if everyone is None:
            return self._subset(chosen, self._dropped)
        others = self._whole.rows[(everyone != value) & ~_data.is_missing(everyone)]
        return self._subset(
            chosen, self._dropped.difference(others.tolist() if self._dropped else ())
        )

    def drop_missing(self, *names: str) -> Self:
        """The rows that have all of these columns, or all columns. Reports count the rest."""
        gaps = np.logical_or.reduce([_data.is_missing(self[name]) for name in names or self])
        return self._subset(~np.asarray(gaps), self._dropped.union(self.rows[gaps].tolist()))

    def recode_column(
        self, name: str, scores: Iterable[Hashable] | Mapping[Any, float | None]
    ) -> Self:
        """A table in which the column's values are replaced by their scores.

        A list scores its values 1, 2, 3 and so on. In a dict, None makes a value missing.
        """
        if not isinstance(scores, Mapping):
            ordered = list(scores)
            if len(set(ordered)) < len(ordered):
                raise ValueError(f"scores must list each value once, got {_checks.show(ordered)}")
            scores = {value: score for score, value in enumerate(ordered, 1)}
        numbers = {
            value: math.nan if score is None else _checks.finite(f"scores[{value!r}]", score)
            for value, score in scores.items()
        }
        column, name = np.asarray(self[name]), self._resolve_name(name)
        present = dict.fromkeys(column[~_data.is_missing(column)].tolist())
        if unscored := [value for value in present if value not in numbers]:
            raise ValueError(f"scores lacks these values of {name!r}: {_checks.show(unscored)}")

        def recode_columns(table: Table) -> dict[str, NDArray[Any]]:
            if name not in table._columns:
                return table._columns
            values = [numbers.get(value, math.nan) for value in table._columns[name].tolist()]
            return table._columns | {name: np.array(values, dtype=np.float64)}

        whole = Table(recode_columns(self._whole), self._whole.rows, self._origin)
        return self._derive_table(recode_columns(self), self.rows, self._dropped, whole)

    def aggregate_rows(
        self,
        statistics: Mapping[str, str] | None = None,
        /,
        *,
        by: str | Iterable[str],
        **named_statistics: str,
    ) -> Self:
        """A table with one row for each combination of the ``by`` columns, in the file's order.

        ``rt="mean"``, or ``{"rt": "mean"}``, keeps the mean of the column ``rt``.
        """
        keys = [self._resolve_name(name) for name in ([by] if isinstance(by, str) else by)]
        if not keys:
            raise ValueError("by must name at least one column")
        functions = {}
        for name, statistic in {**(statistics or {}), **named_statistics}.items():
            _checks.one_of(f"the statistic of {name!r}", statistic, AGGREGATIONS)
            if self._resolve_name(name) in keys:
                raise ValueError(f"{name!r} is in by, so it cannot be aggregated")
            if statistic != "count" and self[name].dtype == object:
                raise ValueError(f"{name!r} is text, which has no {statistic}: use recode_column")
            functions[self._resolve_name(name)] = AGGREGATIONS[statistic]
        for name in (*keys, *functions):
            if missing_count := int(_data.is_missing(self[name]).sum()):
                raise ValueError(
                    f"{name!r} lacks {missing_count:,} of its values. Leave their rows out first, "
                    f"with table.drop_missing({name!r})."
                )
        groups: dict[tuple[Any, ...], list[int]] = {}
        for index, key in enumerate(zip(*(self[name].tolist() for name in keys), strict=True)):
            groups.setdefault(key, []).append(index)
        first_indexes = [indexes[0] for indexes in groups.values()]
        columns = {name: self._columns[name][first_indexes] for name in keys}
        for name, function in functions.items():
            values = [function(self._columns[name][indexes]) for indexes in groups.values()]
            columns[name] = np.array(values, dtype=np.float64)
        # Only the `by` columns still say which group a dropped row belonged to.
        key_columns = {
            name: column for name, column in self._whole._columns.items() if name in keys
        }
        whole = Table(key_columns, self._whole.rows, self._origin)
        table = self._derive_table(columns, self.rows[first_indexes], self._dropped, whole)
        table.aliases = {name: alias for name, alias in self.aliases.items() if name in columns}
        table._errors = {}
        return table

    def _resolve_name(self, key: str) -> str:
        return resolve_name(key, self._columns, self.aliases)

    def _subset(self, keep: NDArray[np.bool_], dropped: frozenset[int]) -> Self:
        columns = {name: column[keep] for name, column in self._columns.items()}
        return self._derive_table(columns, self.rows[keep], dropped, self._whole)

    def _derive_table(
        self,
        columns: Mapping[str, NDArray[Any]],
        rows: NDArray[np.int64],
        dropped: frozenset[int],
        whole: "Table",
    ) -> Self:
        return type(self)(
            columns, rows, self._origin, dropped, whole, aliases=self.aliases, errors=self._errors
        )

    def __repr__(self) -> str:
        dropped = f", after dropping {len(self._dropped):,}" if self._dropped else ""
        lines = [f"Table of {len(self):,} row{'s' * (len(self) != 1)}{dropped}"]
        for name, column in self._columns.items():
            head = column[:3].tolist()
            if column.dtype != object and np.all(column % 1 == 0):
                head = list(map(int, head))
            first = [shortened(repr(value)) for value in head]
            gaps = int(_data.is_missing(column).sum())
            shown = ", ".join(first + ["…"] * (len(self) > 3))
            alias = f" ({shortened(self.aliases[name])})" if name in self.aliases else ""
            lines.append(f"  {name}{alias}: {shown}" + f" ({gaps:,} missing)" * bool(gaps))
        lines += [f"  {name}: not read. {error}" for name, error in self._errors.items()]
        return "\n".join(lines)


class _ColumnNames(KeysView[str]):
    """Iterates over the names, and also contains the aliases, as `linear_regression` checks."""

    def __init__(self, columns: Mapping[str, Any], table: Table) -> None:
        super().__init__(columns)
        self._table = table

    def __contains__(self, key: object) -> bool:
        return key in self._table

    def __repr__(self) -> str:
        return repr(list(self))
