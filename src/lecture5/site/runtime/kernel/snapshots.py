"""The mutable state that a function can reach, saved so that it can be restored in place."""

import dis
import functools
import gc
import sys
import warnings
import weakref
from collections import deque
from collections.abc import Iterable
from itertools import chain
from types import (
    BuiltinMethodType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any, NamedTuple

from . import state_access as access
from .author_code import iterate_code_objects
from .callers import is_author_module, is_library_file
from .global_state import iterate_library_objects, iterate_settings, list_author_modules
from .state_access import UNSET, Accessor

IMMUTABLE_TYPES = {type(None), bool, int, float, complex, str, bytes, range, CodeType}
# Objects of these packages belong to the kernel, whose own state must never be rolled back.
KERNEL_PACKAGES = {"IPython", "ipykernel", "jupyter_client", "comm", "zmq", "tornado", "asyncio"}
KERNEL_PACKAGES |= {"threading", "_thread", "logging", "concurrent", "multiprocessing", "queue"}
# With one of these names, a function can reach any global variable.
NAMESPACE_ACCESSORS = {"globals", "vars", "eval", "exec", "get_ipython", "__main__"}
# Objects that only refer to others, and can be searched with `gc.get_referents`.
WRAPPER_TYPES: tuple[type, ...] = (
    *(tuple, frozenset, MappingProxyType, type({}.keys()), type({}.values()), type({}.items())),
    *(MethodType, functools.partial, property, classmethod, staticmethod),
)


CACHE_TYPE = type(functools.cache(len))


# The number of dictionaries and lists that are compared in one pass.
BATCH_SIZE = 256


class StateError(Exception):
    """The state of the named object cannot be restored."""


class Entry(NamedTuple):
    # The author's variable through which `target` was reached.
    name: str
    target: Any
    accessor: Accessor
    state: Any

    def is_current(self) -> bool:
        return self.accessor.matches(self.target, self.state)

    def reread(self) -> Entry:
        return self._replace(state=self.accessor.read(self.target))

    def restore(self) -> None:
        if self.is_current():
            return
        try:
            self.accessor.write(self.target, self.state)
        except Exception as error:
            raise StateError(self.name, type(self.target).__name__) from error
        if not self.is_current():
            raise StateError(self.name, type(self.target).__name__)


class Change(NamedTuple):
    before: Entry
    after: Entry

    def compute_reversal(self) -> Entry | None:
        """Return the state without this change. What was assigned since then stays."""
        if self.after.is_current():
            return self.before
        if not self.before.accessor.is_keyed:
            return None
        current, before, after = self.after.reread(), self.before.state, self.after.state
        for key in [*before, *after]:
            if current.state.get(key, UNSET) is after.get(key, UNSET):
                current.state[key] = before.get(key, UNSET)
        return current._replace(state={k: v for k, v in current.state.items() if v is not UNSET})


class ContainerBatch:
    """Entries of plain dictionaries and lists, compared with no Python call for each."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries, self.containers = entries, [entry.target for entry in entries]
        self.dictionaries = [target for target in self.containers if type(target) is dict]
        self.lengths, self.items = list(map(len, self.containers)), self._list_items()

    def _list_items(self) -> list[object]:
        return list(chain(*self.containers, *map(dict.values, self.dictionaries)))

    def is_current(self) -> bool:
        has_same_lengths = list(map(len, self.containers)) == self.lengths
        return has_same_lengths and access.are_identical(self._list_items(), self.items)


class Snapshot:
    def __init__(
        self, roots: Iterable[tuple[str, object]], excluded: Iterable[object] = ()
    ) -> None:
        """`roots` has the name and value of each object to search from, past all but `excluded`."""
        self.entries: dict[tuple[int, int], Entry] = {}
        self._containers: list[Entry] = []
        self._others: list[Entry] = []
        # The name and type of each reachable iterator whose position cannot be read.
        self._opaque_iterators: list[tuple[str, str]] = []
        # Holds the objects, so that their IDs stay unique.
        self._visited = {id(target): target for target in excluded}
        # Breadth first, so that each object is named after the nearest variable.
        self._pending: deque[tuple[str, Any, bool]] = deque()
        self._pending += ((name, root, False) for name, root in roots)
        for name, target, accessor in iterate_settings():
            self._visited[id(target)] = target
            self.add_entry(name, target, accessor)
        self._visit_pending()
        # The function names these, directly or not, so it can be expected to advance them.
        self.opaque_iterators = list(self._opaque_iterators)
        for module in list_author_modules().values():
            self._visit_namespace(vars(module), list(vars(module)))
        self._pending += ((name, target, True) for name, target in iterate_library_objects())
        self._visit_pending()
        starts = range(0, len(self._containers), BATCH_SIZE)
        self._batches = [ContainerBatch(self._containers[it : it + BATCH_SIZE]) for it in starts]

    @property
    def holds_file_descriptors(self) -> bool:
        accessors = (access.STREAM, access.DATABASE)
        return any(
            it.accessor in accessors and it.state is not None for it in self.entries.values()
        )

    def add_entry(self, name: str, target: object, accessor: Accessor) -> Any:
        """Save the state of `target` unless it is saved already, and return that state."""
        key = (id(target), id(accessor))
        if key not in self.entries:
            entry = self.entries[key] = Entry(name, target, accessor, accessor.read(target))
            is_plain = type(target) in (dict, list) and accessor in (
                access.MAPPING,
                access.SEQUENCE,
            )
            (self._containers if is_plain else self._others).append(entry)
        return self.entries[key].state

    def _list_candidates(self) -> list[Entry]:
        """Return the entries that may have changed, in the order in which to restore them."""
        batches = (batch.entries for batch in self._batches if not batch.is_current())
        # In reverse, so that a file is deleted before the directory that was created for it.
        return [*chain.from_iterable(batches), *reversed(self._others)]

    def restore(self) -> None:
        for entry in self._list_candidates():
            entry.restore()

    def list_changes(self) -> list[Change]:
        entries = self._list_candidates()
        return [Change(entry, entry.reread()) for entry in entries if not entry.is_current()]

    def _visit_pending(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            while self._pending:
                name, target, is_internal = self._pending.popleft()
                if id(target) not in self._visited:
                    self._visited[id(target)] = target
                    self._visit_object(name, target, is_internal)

    def _enqueue(self, name: str, values: Iterable[object], is_internal: bool) -> None:
        self._pending += (
            (name, it, is_internal) for it in values if type(it) not in IMMUTABLE_TYPES
        )

    def _visit_object(self, name: str, target: Any, is_internal: bool) -> None:
        """`is_internal` is true for the attributes of a library's object."""
        kind = type(target)
        module = str(getattr(kind, "__module__", ""))
        if module.partition(".")[0] in KERNEL_PACKAGES or module.startswith(str(__package__)):
            return
        if kind is FunctionType:
            self._visit_function(name, target)
        elif issubclass(kind, type):
            if is_author_module(sys.modules.get(target.__module__)):
                attributes = self.add_entry(name, target, access.ATTRIBUTES)
                self._enqueue(name, (*attributes.values(), *target.__bases__), False)
        elif kind is CACHE_TYPE:
            self._visit_cache(name, target, is_internal)
        elif kind is BuiltinMethodType:
            self._enqueue(name, [target.__self__], is_internal)
        elif issubclass(kind, WRAPPER_TYPES):
            self._enqueue(name, gc.get_referents(target), is_internal)
        elif not issubclass(kind, (ModuleType, weakref.ref, *weakref.ProxyTypes)):
            self._visit_instance(name, target, is_internal)

    def _visit_function(self, name: str, function: FunctionType) -> None:
        is_authors = not is_library_file(str(function.__globals__.get("__file__")))
        defaults = (function.__defaults__, function.__kwdefaults__) if is_authors else ()
        self._enqueue(name, (*defaults, vars(function)), not is_authors)
        for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):  # noqa: B905
            self._enqueue(variable if is_authors else name, [cell], not is_authors)
        if is_authors:
            names = list_global_names(function.__code__)
            reaches_all = not NAMESPACE_ACCESSORS.isdisjoint(names)
            namespace = function.__globals__
            public_names = (
                it for it in namespace if not it.startswith("_") and it not in ("In", "Out")
            )
            self._visit_namespace(namespace, [*names, *(public_names if reaches_all else ())])
            codes = iterate_code_objects(function.__code__)
            attribute_names = [attribute for code in codes for attribute in code.co_names]
            for module in list_author_modules().values():
                self._visit_namespace(vars(module), attribute_names)

    def _visit_cache(self, name: str, cache: Any, is_internal: bool) -> None:
        """A cached value is state too: it may be random, or be modified by its caller."""
        if is_internal or not is_author_module(sys.modules.get(cache.__module__)):
            return
        referents = gc.get_referents(cache)
        if cache.cache_info().maxsize is not None:
            self.add_entry(name, cache, access.BOUNDED_CACHE)
            # The cache's index refers to compiled list nodes, and must stay consistent with them.
            referents = [it for it in referents if not _is_cache_index(it)]
        self._enqueue(name, referents, False)

    def _visit_namespace(self, namespace: dict[str, Any], names: Iterable[str]) -> None:
        self._visited[id(namespace)] = namespace
        self.add_entry("globals()", namespace, access.MAPPING)
        for name in names:
            if name in namespace and not name.startswith("__"):
                self._enqueue(name, [namespace[name]], False)

    def _visit_instance(self, name: str, target: Any, is_internal: bool) -> None:
        kind: Any = type(target)
        accessor = access.select_accessor(target, is_internal=is_internal)
        if (
            accessor is None
            and not is_internal
            and hasattr(kind, "__next__")
            and access.is_compiled(kind)
        ):
            self._opaque_iterators.append((name, kind.__name__))
        if accessor:
            state = self.add_entry(name, target, accessor)
            self._enqueue(name, access.list_contents(accessor, state), is_internal)
        if accessor is access.TABLE:
            self._enqueue(name, [target.attrs], is_internal)
            return
        is_authors = is_author_module(sys.modules.get(kind.__module__))
        self._enqueue(name, [kind] * is_authors, False)
        is_internal = not is_authors and kind is not SimpleNamespace
        # A TypeVar has a dictionary, but no attribute that exposes it.
        if kind.__dictoffset__ and any("__dict__" in vars(base) for base in kind.__mro__):
            attributes = object.__getattribute__(target, "__dict__")
            # A library's cached properties are kept, as each frame would compute them again.
            if is_internal and (cached_names := access.list_cached_properties(kind)):
                state = self.add_entry(name, attributes, access.exclude_keys(cached_names))
                self._enqueue(name, state.values(), True)
            else:
                self._enqueue(name, [attributes], is_internal)
        if access.list_slots(kind):
            self._enqueue(
                name, self.add_entry(name, target, access.ATTRIBUTES).values(), is_internal
            )


def _is_cache_index(target: object) -> bool:
    return isinstance(target, dict) and all(
        type(it).__name__ == "_lru_list_elem" for it in target.values()
    )


def list_global_names(code: CodeType) -> list[str]:
    return [
        instruction.argval
        for nested in iterate_code_objects(code)
        for instruction in dis.get_instructions(nested)
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME", "IMPORT_NAME")
    ]
