"""64-bit results from NumPy's default integer, which has 32 bits in WebAssembly.

`rewriting.py` makes a cell's arithmetic call these functions. They compute with 64 bits, as the
build did, and return the default type whenever the result fits, since NumPy needs that type for
counts and indices.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

OPERATOR_NAMES = ("add", "sub", "mul", "matmul", "floordiv", "mod", "pow", "lshift")
INT32_CODES = frozenset(code for code in "il" if np.dtype(code).itemsize == 4)
INTEGER_SCALARS = frozenset({int, *(np.dtype(code).type for code in INT32_CODES)})
# Operands that can never make a 32-bit result between them.
PLAIN_TYPES = frozenset({int, float, bool, complex, str, list, tuple, np.float64})
NUMPY_TYPES = (np.ndarray, np.generic)
NUMPY_CALLABLES = (np.ufunc, type(np.sum))
MIN_INT32, MAX_INT32 = -(2**31), 2**31 - 1


class IntegerOverflowError(OverflowError):
    def __init__(self) -> None:
        super().__init__("the result does not fit in NumPy's 32-bit integer")


def _is_int32(value: Any) -> bool:
    return isinstance(value, NUMPY_TYPES) and value.dtype.char in INT32_CODES


def _is_int64(value: Any) -> bool:
    return isinstance(value, NUMPY_TYPES) and value.dtype.kind == "i" and value.itemsize == 8


def _fits_int32(value: Any) -> bool:
    if value.ndim:
        return not value.size or bool(value.min() >= MIN_INT32 and value.max() <= MAX_INT32)
    return MIN_INT32 <= int(value) <= MAX_INT32


def _widen(value: Any) -> Any:
    return value.astype(np.int64) if _is_int32(value) else value


def _copy_wide(value: Any) -> Any:
    return _widen(value.copy()) if isinstance(value, np.ndarray) else value


def _widen_argument(value: Any, *, may_list_axes: bool) -> Any:
    """NumPy also takes the type `int`, an integer and a sequence of integers for 32 bits."""
    if value is int:
        return np.int64
    if type(value) is int:
        return np.int64(value)
    if isinstance(value, list | range) or (isinstance(value, tuple) and not may_list_axes):
        array = np.asarray(value)
        return _widen(array) if _is_int32(array) else value
    return _widen(value)


class _FunctionProxy:
    """A 64-bit version of a NumPy function, which keeps attributes such as `np.add.reduce`."""

    def __init__(self, call: Callable[..., Any], function: Any, arithmetic: Arithmetic) -> None:
        self._call, self._function, self._arithmetic = call, function, arithmetic

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return self._arithmetic.wrap_function(getattr(self._function, name))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._arithmetic.wrap_function, (self._function,)

    def __repr__(self) -> str:
        return repr(self._function)


class Arithmetic:
    """The names that rewritten code uses. Each operator has two methods, as `add` and `iadd`."""

    # `index[1:, 2]` is the key that a subscript would receive.
    index = np.s_

    def __init__(self, *, may_widen: bool) -> None:
        """Without `may_widen`, a result that needs 64 bits raises `IntegerOverflowError`."""
        self.may_widen, self.plain_types = may_widen, PLAIN_TYPES
        for name in OPERATOR_NAMES:
            setattr(self, name, self._create_operator(name, is_in_place=False))
            setattr(self, f"i{name}", self._create_operator(name, is_in_place=True))

    def __reduce__(self) -> str:
        """Pickle by name: `numerical_update` copies a function with its globals."""
        return "WIDENING_ARITHMETIC" if self.may_widen else "STRICT_ARITHMETIC"

    def _narrow(self, result: Any) -> Any:
        if not _is_int64(result):
            return result
        if _fits_int32(result):
            return result.astype(np.int32)
        if not self.may_widen:
            raise IntegerOverflowError
        return result

    def _create_operator(self, name: str, *, is_in_place: bool) -> Callable[[Any, Any], Any]:
        binary = getattr(operator, name)
        native = getattr(operator, f"i{name}") if is_in_place else binary
        is_exact_in_python, create_int32 = name in ("add", "sub", "mul"), np.int32

        def apply_operator(left: Any, right: Any) -> Any:
            left_type, right_type = type(left), type(right)
            if left_type in PLAIN_TYPES and right_type in PLAIN_TYPES:
                return native(left, right)
            if (
                is_exact_in_python
                and left_type in INTEGER_SCALARS
                and right_type in INTEGER_SCALARS
            ):
                exact = binary(int(left), int(right))
                if MIN_INT32 <= exact <= MAX_INT32:
                    return create_int32(exact)
            if not (_is_int32(left) or _is_int32(right)) or _is_int64(left) or _is_int64(right):
                if is_in_place and _is_int32(left) and left.ndim:
                    self.check_assignment(left, binary(left, right))
                return native(left, right)
            if not (is_in_place and isinstance(left, np.ndarray | list)):
                return self._narrow(binary(_widen(left), _widen(right)))
            if isinstance(left, list) or not _is_int32(left):
                return native(left, right)
            result = native(_widen(left), right)
            self.check_assignment(left, result)
            left[...] = result
            return left

        return apply_operator

    @staticmethod
    def check_assignment(container: Any, value: Any) -> None:
        """NumPy would drop the high bits of an array `value` that is stored in `container`."""
        if _is_int32(container) and _is_int64(value) and not _fits_int32(value):
            raise IntegerOverflowError

    def wrap_function(self, function: Any) -> Any:
        """Return `function`, or a 64-bit version if it is NumPy's or Python's own arithmetic."""
        receiver = getattr(function, "__self__", None)
        is_method = isinstance(receiver, NUMPY_TYPES)
        if (
            isinstance(receiver, NUMPY_TYPES)
            and receiver.dtype.kind == "f"
            and function.__name__ != "astype"
        ):
            return function
        if function is sum or function is math.prod:
            return lambda items, *rest, **keywords: self._reduce(function, items, rest, keywords)
        if function is pow:
            return lambda *arguments, **keywords: pow(*map(_widen, arguments), **keywords)
        if not (is_method or isinstance(function, NUMPY_CALLABLES) or type(receiver) is np.ufunc):
            return function

        def call_function(*arguments: Any, **keywords: Any) -> Any:
            self._check_output_arguments(function, arguments, keywords)
            result = function(*arguments, **keywords)
            # A call that wrote into an argument cannot be repeated.
            is_in_place = any(result is each for each in (*arguments, *keywords.values()))
            if is_in_place or isinstance(keywords.get("out"), tuple) or not _is_int32(result):
                return result
            wide_function = getattr(_widen(receiver), function.__name__) if is_method else function
            wide_arguments = [
                _widen_argument(argument, may_list_axes=is_method or index > 0)
                for index, argument in enumerate(arguments)
            ]
            keywords |= {"dtype": np.int64} if keywords.get("dtype") is int else {}
            return self._narrow(wide_function(*wide_arguments, **keywords))

        return _FunctionProxy(call_function, function, self)

    def _check_output_arguments(
        self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> None:
        """If `function` may write into an argument, try it first on 64-bit copies of them all."""
        out = keywords.get("out")
        outputs = out if isinstance(out, tuple) else (out,)
        # `ufunc.at` writes into its first argument, and a positional `out` follows the inputs.
        has_positional_output = len(arguments) > getattr(function, "nin", 2)
        candidates = [*outputs, *(arguments if has_positional_output else ())]
        if not any(_is_int32(value) and value.ndim for value in candidates):
            return
        receiver = getattr(function, "__self__", None)
        wide_function = (
            getattr(_widen(receiver), function.__name__) if _is_int32(receiver) else function
        )
        copies = [_copy_wide(value) for value in (*arguments, *outputs)]
        wide_outputs = tuple(copies[len(arguments) :])
        if out is not None:
            keywords = keywords | {
                "out": wide_outputs if isinstance(out, tuple) else wide_outputs[0]
            }
        wide_function(*copies[: len(arguments)], **keywords)
        for original, copy in zip((*arguments, *outputs), copies, strict=True):
            self.check_assignment(original, copy)

    def _reduce(self, function: Any, items: Any, rest: Any, keywords: dict[str, Any]) -> Any:
        """Apply the built-in `sum` or `math.prod`, which work through the operators."""
        items = list(items)
        if PLAIN_TYPES.issuperset(map(type, items)) or not any(map(_is_int32, items)):
            return function(items, *rest, **keywords)
        return self._narrow(function(map(_widen, items), *rest, **keywords))


WIDENING_ARITHMETIC, STRICT_ARITHMETIC = Arithmetic(may_widen=True), Arithmetic(may_widen=False)
