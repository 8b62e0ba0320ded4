"""Setting a library up only if a chapter uses it."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def when_imported(module: str, action: Callable[[ModuleType], object]) -> None:
    """Call `action` with `module` once that has loaded, and before its importer can use it."""

    class Finder:
        def find_spec(self, name: str, path: Any, *_: object) -> ModuleSpec | None:
            spec: Any = PathFinder.find_spec(name, path) if name == module else None
            if spec and spec.loader:
                load = spec.loader.exec_module

                def load_and_act(made: ModuleType) -> None:
                    load(made)
                    action(made)

                spec.loader.exec_module = load_and_act
            return spec  # type: ignore[no-any-return]

    if module in sys.modules:
        action(sys.modules[module])
    else:
        sys.meta_path.insert(0, Finder())
