"""State of the process and its libraries that a function can change without naming it."""

import os
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from .callers import is_author_module
from .state_access import Accessor, compare_by_value, exclude_keys

# By module, the attribute that holds a library's global state.
LIBRARY_OBJECTS = {
    "random": "_inst",
    "numpy.random.mtrand": "_rand",
    "pandas._config.config": "_global_config",
}


def list_author_modules() -> dict[str, Any]:
    return _search_modules(len(sys.modules), id(next(reversed(sys.modules.values()))))


@lru_cache(maxsize=1)
def _search_modules(_module_count: int, _last_module_id: int) -> dict[str, Any]:
    """The arguments are the cache key, which changes with each import."""
    modules = sys.modules.copy().items()
    return {name: it for name, it in modules if name != "__main__" and is_author_module(it)}


def _write_author_modules(modules: dict[str, Any], saved: dict[str, Any]) -> None:
    for name in list_author_modules().keys() - saved.keys():
        del modules[name]
    modules.update(saved)


def _write_environment(environment: Any, saved: dict[str, str]) -> None:
    for name in environment.keys() - saved.keys():
        del environment[name]
    environment.update(saved)


AUTHOR_MODULES = compare_by_value(lambda _: list_author_modules(), _write_author_modules)
# `_data` is the plain dictionary behind `os.environ`, which is far quicker to compare.
ENVIRONMENT = Accessor(
    lambda environment: (dict(environment._data), dict(environment)),
    lambda environment, saved: environment._data == saved[0],
    lambda environment, saved: _write_environment(environment, saved[1]),
)
WORKING_DIRECTORY = compare_by_value(lambda _: Path.cwd(), lambda _, saved: os.chdir(saved))
# By module, the accessors that take that module as their target.
MODULE_SETTINGS = {
    "numpy": [
        compare_by_value(
            lambda numpy: numpy.get_printoptions(),
            lambda numpy, saved: numpy.set_printoptions(**saved),
        ),
        compare_by_value(lambda numpy: numpy.geterr(), lambda numpy, saved: numpy.seterr(**saved)),
    ],
    "decimal": [
        Accessor(
            lambda decimal: decimal.getcontext().copy(),
            lambda decimal, saved: repr(decimal.getcontext()) == repr(saved),
            lambda decimal, saved: decimal.setcontext(saved.copy()),
        )
    ],
    # The counter from which models get their IDs.
    "bokeh.util.serialization": [
        compare_by_value(
            lambda module: module._simple_id,
            lambda module, saved: setattr(module, "_simple_id", saved),
        )
    ],
}
# The first figure sets these two as it loads the inline backend, which happens only once.
MATPLOTLIB_SETTINGS = exclude_keys({"backend", "interactive"})


def iterate_settings() -> Iterator[tuple[str, Any, Accessor]]:
    """Yield the name, owner and accessor of each global setting."""
    yield "sys.modules", sys.modules, AUTHOR_MODULES
    yield "os.environ", os.environ, ENVIRONMENT
    yield "os.getcwd()", os, WORKING_DIRECTORY
    for name, accessors in MODULE_SETTINGS.items():
        if name in sys.modules:
            yield from ((name, sys.modules[name], accessor) for accessor in accessors)
    if "matplotlib" in sys.modules:
        yield "rcParams", sys.modules["matplotlib"].rcParams, MATPLOTLIB_SETTINGS


def iterate_library_objects() -> Iterator[tuple[str, object]]:
    for name, attribute in LIBRARY_OBJECTS.items():
        if name in sys.modules:
            yield name, getattr(sys.modules[name], attribute)
