"""How to read, compare and write back the mutable state of each kind of object."""

import array
import functools
import io
import operator
import pickle
import random
import sqlite3
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from types import BuiltinFunctionType, CellType, MemberDescriptorType
from typing import Any, NamedTuple

UNSET = object()
# Bits of `type.__flags__`.
IMMUTABLE_TYPE_FLAG, HEAP_TYPE_FLAG = 1 << 8, 1 << 9


class Accessor(NamedTuple):
    # Returns a copy of an object's own state, which shares the objects that it contains.
    read: Callable[[Any], Any]
    # Returns whether an object is in a state that `read` gave.
    matches: Callable[[Any, Any], bool]
    write: Callable[[Any, Any], object]
    # Whether the state is a dictionary of independent values.
    is_keyed: bool = False


def are_identical(items: Any, saved: Any) -> bool:
    return len(items) == len(saved) and all(map(operator.is_, items, saved, strict=True))


def _matches_mapping(mapping: Any, saved: dict[Any, Any]) -> bool:
    return are_identical(dict.keys(mapping), saved) and are_identical(
        dict.values(mapping), saved.values()
    )


def _write_mapping(mapping: Any, saved: dict[Any, Any]) -> None:
    # A subclass may override these methods, but OrderedDict must keep its own list of keys.
    base: Any = next(it for it in type(mapping).__mro__ if it in (OrderedDict, dict))
    base.clear(mapping)
    for key, value in saved.items():
        base.__setitem__(mapping, key, value)


def _write_sequence(sequence: Any, saved: Any) -> None:
    sequence.clear()
    (sequence.update if isinstance(sequence, set) else sequence.extend)(saved)


@functools.cache
def list_slots(kind: Any) -> list[Any]:
    """Return the descriptors of the `__slots__` of `kind` and its bases."""
    members = (
        it for base in kind.__mro__ if "__slots__" in vars(base) for it in vars(base).values()
    )
    return [member for member in members if isinstance(member, MemberDescriptorType)]


def _read_attributes(target: Any) -> dict[str, Any]:
    kind: Any = type(target)
    if isinstance(target, type):
        return dict(vars(target))
    if isinstance(target, CellType):
        names = ["cell_contents"]
    else:
        names = [slot.__name__ for slot in list_slots(kind)]
    attributes = {}
    for name in names:
        with suppress(AttributeError, ValueError):
            attributes[name] = object.__getattribute__(target, name)
    return attributes


def _write_attributes(target: Any, saved: dict[str, Any]) -> None:
    base: Any = type if isinstance(target, type) else object
    current = _read_attributes(target)
    for name in current.keys() - saved.keys():
        base.__delattr__(target, name)
    for name, value in saved.items():
        if current.get(name, UNSET) is not value:
            base.__setattr__(target, name, value)


def _matches_attributes(target: Any, saved: dict[str, Any]) -> bool:
    current = _read_attributes(target)
    return len(current) == len(saved) and all(saved.get(k, UNSET) is v for k, v in current.items())


@functools.cache
def list_cached_properties(kind: Any) -> set[str]:
    members = (item for base in kind.__mro__ for item in vars(base).items())
    return {name for name, member in members if type(member) is functools.cached_property}


def exclude_keys(keys: Collection[str]) -> Accessor:
    """Return an accessor for a dictionary that leaves the values of `keys` as they are."""

    def read(mapping: Any) -> dict[str, Any]:
        return {key: value for key, value in dict.items(mapping) if key not in keys}

    def write(mapping: Any, saved: dict[str, Any]) -> None:
        _write_mapping(mapping, saved | {k: v for k, v in dict.items(mapping) if k in keys})

    return Accessor(read, lambda it, saved: _matches_mapping(read(it), saved), write, is_keyed=True)


def _view_base_array(array: Any) -> Any:
    numpy = sys.modules["numpy"]
    return numpy.ndarray.view(array, numpy.ndarray)


def _matches_array(array: Any, saved: Any) -> bool:
    """Compare bits, so that NaN equals itself and objects are compared by identity."""
    array = _view_base_array(array)
    if (array.shape, array.dtype) != (saved.shape, saved.dtype):
        return False
    if array.dtype.kind in "biufmM" and array.itemsize <= 8:
        return bool((array.view(f"u{array.itemsize}") == saved.view(f"u{array.itemsize}")).all())
    if array.dtype.kind in "TV":
        return bool(array.tobytes() == saved.tobytes() or (array == saved).all())
    return bool(array.tobytes() == saved.tobytes())


def _write_array(array: Any, saved: Any) -> None:
    if array.shape != saved.shape:
        array.resize(saved.shape, refcheck=array.size != saved.size)
    _view_base_array(array)[...] = saved


def _matches_table(table: Any, saved: Any) -> bool:
    axes = zip(table.axes, saved.axes, strict=True)
    if not all(axis.identical(other) for axis, other in axes):
        return False
    blocks, saved_blocks = table._mgr.blocks, saved._mgr.blocks
    if len(blocks) == len(saved_blocks) and all(
        map(_is_same_block, blocks, saved_blocks, strict=True)
    ):
        return True
    return bool(table.equals(saved))


def _is_same_block(block: Any, saved: Any) -> bool:
    """A shortcut for NumPy-backed blocks, as `equals` compares strings one at a time."""
    values, saved_values = (getattr(it.values, "_ndarray", it.values) for it in (block, saved))
    return (
        block.dtype == saved.dtype
        and list(block.mgr_locs) == list(saved.mgr_locs)
        and isinstance(values, sys.modules["numpy"].ndarray)
        and _matches_array(values, saved_values)
    )


def _copy_table(table: Any) -> Any:
    return table.copy(deep=True)


def _write_table(table: Any, saved: Any) -> None:
    table._update_inplace(_copy_table(saved))


def _read_file(path: Path) -> bytes | bool:
    """Return a regular file's content, or else whether `path` is a directory."""
    return path.read_bytes() if path.is_file() else path.is_dir()


def _write_file(path: Path, saved: bytes | bool) -> None:
    if isinstance(saved, bytes):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(saved)
    elif saved:
        path.mkdir(parents=True, exist_ok=True)
    else:
        (path.rmdir if path.is_dir() else path.unlink)()


def _read_stream_position(stream: Any) -> object:
    # A text file refuses `tell` while it is being iterated over.
    with suppress(OSError, ValueError):
        return stream.tell()
    return None


def _read_buffer(buffer: Any) -> object:
    return None if buffer.closed else buffer.__getstate__()[:-1]


def _write_reduced(target: Any, saved: bytes) -> None:
    copy = pickle.loads(saved)
    if type(target).__module__ == "numpy.random._generator":
        target, copy = target.bit_generator, copy.bit_generator
    target.__setstate__(copy.__reduce_ex__(pickle.DEFAULT_PROTOCOL)[2])


def _count_database_changes(connection: sqlite3.Connection) -> int | None:
    with suppress(sqlite3.ProgrammingError):
        return connection.total_changes
    return None


def _refuse_write(target: object, _: object) -> None:
    raise TypeError(f"{type(target).__name__} cannot be restored")


def compare_by_value(read: Callable[[Any], Any], write: Callable[[Any, Any], object]) -> Accessor:
    return Accessor(read, lambda target, saved: bool(read(target) == saved), write)


MAPPING = Accessor(lambda it: dict(dict.items(it)), _matches_mapping, _write_mapping, is_keyed=True)
SEQUENCE = Accessor(list, are_identical, _write_sequence)
SET = compare_by_value(set, _write_sequence)
BYTES = compare_by_value(lambda it: it[:], lambda it, saved: it.__setitem__(slice(None), saved))
ATTRIBUTES = Accessor(_read_attributes, _matches_attributes, _write_attributes, is_keyed=True)
ARRAY = Accessor(lambda array: _view_base_array(array).copy("K"), _matches_array, _write_array)
TABLE = Accessor(_copy_table, _matches_table, _write_table)
FILE = compare_by_value(_read_file, _write_file)
STREAM = compare_by_value(_read_stream_position, lambda stream, saved: stream.seek(saved))
BUFFER = compare_by_value(_read_buffer, lambda buffer, saved: buffer.__setstate__((*saved, None)))
DATABASE = compare_by_value(_count_database_changes, _refuse_write)
RANDOM = compare_by_value(lambda it: it.getstate(), lambda it, saved: it.setstate(saved))
# An `lru_cache` with a size limit can only be emptied, which is right only if it was empty.
BOUNDED_CACHE = Accessor(
    lambda cache: cache.cache_info().currsize,
    lambda cache, saved_size: bool(saved_size) or not cache.cache_info().currsize,
    lambda cache, _: cache.cache_clear(),
)
# For a compiled object, whose state only the pickle protocol shows.
PICKLED = compare_by_value(pickle.dumps, _write_reduced)
ACCESSORS: list[tuple[Any, Accessor]] = [
    (dict, MAPPING),
    (list | deque, SEQUENCE),
    (set, SET),
    (bytearray | array.array, BYTES),
    (CellType, ATTRIBUTES),
    (random.Random, RANDOM),
    (io.StringIO | io.BytesIO, BUFFER),
    (io.IOBase, STREAM),
    (sqlite3.Connection, DATABASE),
]


@functools.cache
def is_compiled(kind: Any) -> bool:
    """Return whether `kind` has a compiled base, whose fields no attribute need show."""
    return any(
        base.__flags__ & IMMUTABLE_TYPE_FLAG
        or not base.__flags__ & HEAP_TYPE_FLAG
        or isinstance(vars(base).get("__new__"), BuiltinFunctionType)
        for base in kind.__mro__[:-1]
    )


def select_accessor(target: object, *, is_internal: bool) -> Accessor | None:
    """Return the accessor for the state that `target` holds outside `__dict__` and `__slots__`.

    A compiled object that `is_internal` to a library's object counts only if it can be restored.
    """
    kind: Any = type(target)
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if pandas and issubclass(kind, pandas.DataFrame | pandas.Series):
        return TABLE
    if not is_compiled(kind):
        return None
    if numpy and issubclass(kind, numpy.ndarray):
        return ARRAY if target.flags.writeable else None  # type: ignore[attr-defined]
    if issubclass(kind, random.SystemRandom) or (
        numpy and issubclass(kind, numpy.generic | numpy.dtype)
    ):
        return None
    for bases, accessor in ACCESSORS:
        if issubclass(kind, bases):
            return accessor
    if is_internal and not hasattr(kind, "__setstate__"):
        return None
    with suppress(Exception):
        if PICKLED.matches(target, PICKLED.read(target)):
            return PICKLED
    return None


def list_contents(accessor: Accessor, state: Any) -> Iterable[object]:
    """Return the objects to which `state`, as `accessor` read it, refers."""
    if accessor.is_keyed:
        return (*state, *state.values())
    if accessor is ARRAY and state.dtype.kind == "O":
        return list(state.flat)
    if accessor is TABLE:
        columns = [state] if state.ndim == 1 else [column for _, column in state.items()]
        return [value for column in columns if column.dtype == object for value in column]
    return state if accessor in (SEQUENCE, SET) else ()
