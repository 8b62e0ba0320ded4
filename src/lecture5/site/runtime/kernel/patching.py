"""Interception of calls for which Python raises no audit event."""

import ctypes
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import update_wrapper, wraps
from types import ClassMethodDescriptorType
from typing import Any

Observer = Callable[..., object]


class ObservedFunction:
    """Like the built-in function that it replaces, it is not bound as a class attribute."""

    def __init__(self, function: Callable[..., Any], observer: Observer, name: str) -> None:
        update_wrapper(self, function)
        self._function, self._observer, self._name = function, observer, name

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        self._observer(*arguments, **options)
        return self._function(*arguments, **options)

    def __reduce__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return repr(self._function)


@contextmanager
def replace_attribute(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)


def observe_function(module: Any, name: str, observer: Observer) -> None:
    """Call `observer` with the arguments of each call to `module.name`, before that call."""
    function = ObservedFunction(getattr(module, name), observer, name)
    function.__module__ = module.__name__
    setattr(module, name, function)


def observe_method(owner: type, name: str, observer: Observer) -> None:
    """As `observe_function`, for a method or class method. `owner` may be a built-in type."""
    descriptor = vars(owner)[name]

    @wraps(descriptor)
    def call_method(*arguments: Any, **options: Any) -> Any:
        observer(*arguments, **options)
        return descriptor(*arguments, **options)

    is_class_method = isinstance(descriptor, ClassMethodDescriptorType)
    # `setattr` refuses built-in types, and a subclass would change what `type()` and `repr()` give.
    (attributes,) = gc.get_referents(vars(owner))
    attributes[name] = classmethod(call_method) if is_class_method else call_method
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
