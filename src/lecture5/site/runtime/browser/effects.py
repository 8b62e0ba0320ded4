"""What a statement provably cannot do. Anything else may change whatever it reaches."""

import ast
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib import import_module

from .statements import Chain, chain_of


class Sort(Enum):
    """What a variable is known to hold."""

    # Numbers, text, modules and lecture5's objects, which nothing changes.
    FROZEN = auto()
    # Lists, arrays and the like, with no iterator or function inside: reading changes nothing.
    DATA = auto()
    # A random generator, whose methods give data.
    GENERATOR = auto()
    # A figure or a part of one, which changes no data that it is given.
    DRAWING = auto()
    UNKNOWN = auto()


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


DRAWS = re.compile(
    r"(matplotlib|seaborn)\.|myst_nb\.glue$|bokeh\.[\w.]*show$|lecture5\.(plots\.)?(plot|canvas|explore)$"
)
DRAWING_METHOD = re.compile(r"plot|hist|barh?|scatter|legend|fill_between|[a-z]*[hv]lines?|set_\w+")
LAZY = _any_of("zip enumerate reversed map filter iter")
CONSUMES = _any_of("list tuple set dict sum sorted min max any all")
READS_ONLY = re.compile(
    rf"{LAZY}|{CONSUMES}|(math|statistics)\.(?!kde)\w+|lecture5\.[\w.]+|collections\.Counter|"
    + _any_of("len abs round str int float bool range print display format repr isinstance divmod")
    + r"|numpy\."
    + _any_of(
        "array asarray arange linspace geomspace zeros ones full append where allclose isclose"
    )
)
# Constants, and callables that change nothing but through a callable that they are given.
PURE_VALUE = re.compile(
    rf"(?!{LAZY}$)({READS_ONLY.pattern})|object|complex|bytes|__name__|[A-Z]\w*|"
    r"numpy\.(pi|e|inf|nan|newaxis|euler_gamma|bool_?|(u?int|float|complex)\d+)"
)
# A second or third argument of these may be an array to write into.
READS_ITS_ONE_ARGUMENT = re.compile(
    r"numpy\."
    + _any_of("mean median sum prod std var min max cumsum exp log log1p sqrt abs sin cos sort")
)
READING_METHOD = re.compile(
    _any_of(
        "sum prod mean std var min max round copy tolist items keys values get count index format "
        "join pdf pmf logpdf logpmf cdf sf ppf isf mode interval hdi summary weights scaled "
        "predictive prior_predictive log_evidence median between bayes_factor effect_size"
    )
)
# What one of lecture5's objects holds or makes, which nothing can change either.
FROZEN_PARTS = ("prior", "posterior", "likelihood", "difference", "ratio", "first", "second")
FROZEN_RESULTS = ("predictive_check", "prior_predictive_check")
MAKES_GENERATOR = re.compile(r"numpy\.random\.(default_rng|RandomState)|random\.Random")
# These may change what they are given, but they give data back.
GIVES_DATA = re.compile(
    r"numpy\.(?!nd|broadcast|vectorize|frompyfunc|load$|memmap|.*(flat|iter|poly|_generator|_rng))"
    r"((random|linalg|fft|strings|char)\.)?[a-z]\w*(\.(outer|reduce|accumulate))?|random\.[a-z]\w*"
)
# Keywords with which NumPy writes into an argument. None stands for `**keywords`.
WRITING_KEYWORDS = ("out", "overwrite_input", None)
# Attributes and methods that expose an iterator or a generator's state.
STATEFUL_ATTRIBUTE = re.compile(r"flat|ctypes|spawn|bit_generator|__(?!name__|doc__|version__)\w+")
ACTING_NODES = (ast.Delete, ast.Global, ast.ClassDef, ast.With, ast.Await)
FUNCTION_NODES = (ast.Lambda, ast.FunctionDef, ast.AsyncFunctionDef)


@cache
def _list_data_methods() -> frozenset[str]:
    """Return the name of every method of the mutable types that a `Sort.DATA` value may hold."""
    types = (list, dict, set, bytearray, Counter, import_module("numpy").ndarray)
    return frozenset(name for kind in types for name in dir(kind) if callable(getattr(kind, name)))


@dataclass
class Effects:
    # Whether it may change anything but its own variables and a figure.
    acts: bool = False
    # What its variables then hold.
    gives: Sort = Sort.DATA
    draws: bool = False


class Judge:
    def __init__(
        self, sort_of: Callable[[str], Sort | None], full_names: Callable[[Chain], list[str]]
    ) -> None:
        """`sort_of` gives None for a name that no earlier statement set."""
        self.earlier_sort_of, self.earlier_full_names = sort_of, full_names
        # Names that the statement binds before it ends, so that their earlier value says nothing.
        self.rebound: set[str] = set()

    def sort_of(self, name: str) -> Sort | None:
        sort = self.earlier_sort_of(name)
        return None if name in self.rebound and sort is not Sort.GENERATOR else sort

    def full_names(self, chain: Chain) -> list[str]:
        """Those of a builtin or an imported object. A variable has none."""
        names = [] if chain[0] in self.rebound else self.earlier_full_names(chain)
        return [name for name in names if name and not name.startswith(".")]

    def effects(self, statement: ast.stmt | None, reads: set[str]) -> Effects:
        if statement is None:
            return Effects(acts=True, gives=Sort.UNKNOWN)
        if isinstance(statement, ast.FunctionDef):
            parts = [*statement.decorator_list, *ast.walk(statement.args)]
            acts = bool(statement.decorator_list) or any(isinstance(it, ast.Call) for it in parts)
            return Effects(acts, Sort.UNKNOWN)
        self.rebound = _find_rebound_names(statement)
        effects = Effects()
        for parent in ast.walk(ast.Module([statement], [])):
            for node in ast.iter_child_nodes(parent):
                self._note(node, parent, effects)
        if any(self.earlier_sort_of(name) is Sort.UNKNOWN for name in reads):
            effects.acts, effects.gives = True, Sort.UNKNOWN
        value = statement.value if isinstance(statement, ast.Assign) else None
        if value and self._is_frozen(value):
            # lecture5 keeps only a deep copy of a function that it is given.
            effects.gives = Sort.FROZEN
        elif isinstance(value, ast.Call) and self._is(MAKES_GENERATOR, chain_of(value)):
            effects.gives = Sort.GENERATOR if _is_dotted(value.func) else effects.gives
        elif effects.draws and not effects.acts:
            effects.gives = Sort.DRAWING
        return effects

    def _note(self, node: ast.AST, parent: ast.AST, effects: Effects) -> None:
        is_lazy = isinstance(node, ast.GeneratorExp) or re.fullmatch(LAZY, _get_callee(node))
        holds_code = isinstance(node, (*FUNCTION_NODES, *ACTING_NODES))
        is_unused_iterator = is_lazy and not _is_used_up(node, parent)
        if holds_code or is_unused_iterator or self._may_be_impure_value(node, parent):
            effects.acts, effects.gives = True, Sort.UNKNOWN
        elif isinstance(node, ast.Call):
            self._note_call(node, parent, effects)
        elif isinstance(node, ast.Name) and self.sort_of(node.id) is Sort.GENERATOR:
            effects.acts = True
            if not isinstance(parent, ast.Attribute | ast.Call | ast.keyword):
                effects.gives = Sort.UNKNOWN
        elif isinstance(node, ast.Name) and self.earlier_sort_of(node.id) is Sort.DRAWING:
            effects.draws = True
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            chain = chain_of(node)
            effects.acts |= self.sort_of(chain[0]) is not Sort.DRAWING and not self._is(
                DRAWS, chain
            )
        elif isinstance(node, ast.AugAssign):
            effects.acts |= self.sort_of(chain_of(node.target)[0]) is not Sort.FROZEN

    def _may_be_impure_value(self, node: ast.AST, parent: ast.AST) -> bool:
        """Whether `node` may yield a callable with a side effect, as in `key=values.pop`.

        Whatever receives such a value may call it, at once or in a later statement.
        """
        if not (isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)):
            return False
        if isinstance(node, ast.Attribute) and STATEFUL_ATTRIBUTE.fullmatch(node.attr):
            return True
        if getattr(parent, "func", None) is node or isinstance(parent, ast.Attribute):
            return False
        chain = chain_of(node)
        if _is_dotted(node) and (names := self.full_names(chain)):
            return not all(PURE_VALUE.fullmatch(name) or DRAWS.match(name) for name in names)
        if isinstance(node, ast.Name) or self.sort_of(chain[0]) is Sort.DRAWING:
            return False
        if self.sort_of(chain[0]) is Sort.GENERATOR or self._is(MAKES_GENERATOR, chain):
            return True
        return node.attr in _list_data_methods() and not self._is_frozen(node.value)

    def _note_call(self, call: ast.Call, parent: ast.AST, effects: Effects) -> None:
        chain = chain_of(call.func)
        names = self.full_names(chain) if _is_dotted(call.func) else []
        is_method = isinstance(call.func, ast.Attribute) and not names
        is_plain = not any(it.arg in WRITING_KEYWORDS for it in call.keywords)
        is_plain &= not any(isinstance(it, ast.Starred) for it in call.args)
        # NumPy's methods may take an array to write into, but a density takes only points.
        is_short = len(call.args) < 2 or chain[-1].endswith("pdf")
        # A loop that rebinds `axes` usually takes it from a figure, but not to call `axes.append`.
        is_figure = self.earlier_sort_of(chain[0]) is Sort.DRAWING and not (
            chain[0] in self.rebound and chain[-1] in _list_data_methods()
        )
        is_drawn_on = is_figure or (is_method and DRAWING_METHOD.fullmatch(chain[-1]))
        if is_drawn_on or self._is(DRAWS, chain):
            effects.draws = True
        elif is_method:
            effects.acts |= not (is_plain and READING_METHOD.fullmatch(chain[-1]) and is_short)
        elif names and all(map(READS_ONLY.fullmatch, names)):
            effects.acts |= not is_plain and "." in names[0]
        elif names and all(map(READS_ITS_ONE_ARGUMENT.fullmatch, names)):
            effects.acts |= not is_plain or len(call.args) > 1
        else:
            effects.acts = True
            # As in `default_rng(1).normal()`, which keeps no generator.
            is_temporary = isinstance(parent, ast.Attribute) and self._is(MAKES_GENERATOR, chain)
            if not (is_temporary or (names and all(map(GIVES_DATA.fullmatch, names)))):
                effects.gives = Sort.UNKNOWN
        # lecture5 draws from a generator that it is given. A container keeps it.
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        sorts = {self.sort_of(each.id) for each in arguments if isinstance(each, ast.Name)}
        is_ours = any(name.startswith("lecture5.") for name in names)
        if Sort.GENERATOR in sorts and not is_ours and (names or chain[-1] in _list_data_methods()):
            effects.gives = Sort.UNKNOWN

    def _is(self, pattern: re.Pattern[str], chain: Chain) -> bool:
        return any(map(pattern.match, self.full_names(chain)))

    def _is_frozen(self, value: ast.expr) -> bool:
        if isinstance(value, ast.Call):
            if isinstance(value.func, ast.Attribute) and value.func.attr in FROZEN_RESULTS:
                return self._is_frozen(value.func.value)
            chain = chain_of(value)
            is_ours = any(name.startswith("lecture5.") for name in self.full_names(chain))
            return is_ours and _is_dotted(value.func) and not self._is(DRAWS, chain)
        if isinstance(value, ast.BinOp):
            return self._is_frozen(value.left) and self._is_frozen(value.right)
        if isinstance(value, ast.UnaryOp):
            return self._is_frozen(value.operand)
        if isinstance(value, ast.Attribute) and value.attr in FROZEN_PARTS:
            return self._is_frozen(value.value)
        if isinstance(value, ast.Name):
            is_imported = any(self.full_names((value.id,)))
            return self.sort_of(value.id) is Sort.FROZEN and not is_imported
        return isinstance(value, ast.Constant)


def _get_callee(node: ast.AST) -> str:
    """Return the bare name that `node` calls, or ""."""
    return getattr(getattr(node, "func", None), "id", "")


def _find_rebound_names(statement: ast.stmt) -> set[str]:
    """Return the names that `statement` may read after binding them, parameters included."""
    nodes = list(ast.walk(statement))
    # These are bound last, or stay bound to the same sort of value.
    skipped: list[ast.AST] = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
    if isinstance(statement, ast.Assign):
        skipped += [node for target in statement.targets for node in ast.walk(target)]
    skipped_ids = set(map(id, skipped))
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names |= set() if id(node) in skipped_ids else {node.id}
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.MatchAs | ast.MatchStar | ast.ExceptHandler) and node.name:
            names.add(node.name)
    return names


def _is_dotted(node: ast.expr) -> bool:
    """Whether it is names and dots alone, with no call on the way."""
    return _is_dotted(node.value) if isinstance(node, ast.Attribute) else isinstance(node, ast.Name)


def _is_used_up(iterator: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.For | ast.comprehension):
        return parent.iter is iterator
    if isinstance(parent, ast.Starred):
        return True
    # With several arguments, `max` returns one of them.
    is_sole_argument = isinstance(parent, ast.Call) and len(parent.args) == 1
    return bool(
        re.fullmatch(f"{CONSUMES}|{LAZY}" if is_sole_argument else LAZY, _get_callee(parent))
    )
