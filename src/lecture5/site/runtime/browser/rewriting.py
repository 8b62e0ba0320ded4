"""Rewriting a statement so that its integer arithmetic goes through `integers.Arithmetic`."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

from .integers import OPERATOR_NAMES, STRICT_ARITHMETIC, WIDENING_ARITHMETIC
from .statements import Statement, chain_of

OPERATOR_TYPES = (
    ast.Add,
    ast.Sub,
    ast.Mult,
    ast.MatMult,
    ast.FloorDiv,
    ast.Mod,
    ast.Pow,
    ast.LShift,
)
OPERATORS: dict[type, str] = dict(zip(OPERATOR_TYPES, OPERATOR_NAMES, strict=True))
# Functions and methods whose integer result may be larger than any of their arguments.
ARITHMETIC_FUNCTIONS = {
    *("accumulate", "add", "astype", "at", "convolve", "correlate", "cross", "cumprod", "cumsum"),
    *("cumulative_prod", "cumulative_sum", "diff", "dot", "einsum", "inner", "kron", "lcm"),
    *("left_shift", "matmul", "matrix_power", "matvec", "multiply", "nancumprod", "nancumsum"),
    *("nanprod", "nansum", "outer", "polyval", "pow", "power", "prod", "reduce", "square"),
    *("subtract", "sum", "tensordot", "trace", "vander", "vdot", "vecdot", "vecmat"),
}
# Code that names one of these may mean a 32-bit integer to wrap around, as it did in the build.
EXPLICIT_TYPES = {"int32", "intc", "i4", "<i4"}
# Not identifiers, so that they cannot collide with the reader's variables.
HELPERS, CONTAINER, INDEX, VALUE = "<arithmetic>", "<container>", "<index>", "<value>"
SIMPLE_NODES = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)


class IntegerRewriter(ast.NodeTransformer):
    def __init__(self, statements: Sequence[Statement], namespace: dict[str, Any]) -> None:
        """`statements` are all those of one run, which runs in `namespace`."""
        self.function_names = ARITHMETIC_FUNCTIONS | {
            alias
            for statement in statements
            for alias, full_name in statement.imports
            if full_name.rpartition(".")[2] in ARITHMETIC_FUNCTIONS
        }
        modules = {name.partition(".")[0] for each in statements for name in each.modules}
        # No other run can hold a NumPy integer, and rewriting slows arithmetic down.
        self.is_enabled = not modules.isdisjoint({"numpy", "lecture5"})
        self.adds_fast_path = True
        if self.is_enabled:
            words = {chain[-1] for statement in statements for chain in statement.chains}
            words = words.union(*(statement.strings for statement in statements))
            namespace[HELPERS] = (
                STRICT_ARITHMETIC if words & EXPLICIT_TYPES else WIDENING_ARITHMETIC
            )

    def rewrite(self, statement: ast.stmt) -> ast.Module:
        module = ast.Module([statement], [])
        # A sum of a thousand terms is deeper than a visitor can go, and still valid.
        with suppress(RecursionError):
            self.adds_fast_path = True
            if self.is_enabled:
                module = ast.fix_missing_locations(self.visit(deepcopy(module)))
        return module

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if self.adds_fast_path and _is_simple(node):
            if (test := _create_type_test(node)) is None:
                return node
            return ast.copy_location(ast.IfExp(test, node, self._visit_slow_path(node)), node)
        name = None if _is_not_integer(node) else OPERATORS.get(type(node.op))
        self.generic_visit(node)
        return ast.copy_location(_call_helper(name, node.left, node.right), node) if name else node

    def _visit_slow_path(self, node: ast.AST) -> Any:
        self.adds_fast_path = False
        rewritten = self.visit(deepcopy(node))
        self.adds_fast_path = True
        return rewritten

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        node.func = self._wrap_if_arithmetic(node.func)
        node.args = list(map(self._wrap_if_arithmetic, node.args))
        for keyword in node.keywords:
            keyword.value = self._wrap_if_arithmetic(keyword.value)
        return node

    def visit_List(self, node: ast.List | ast.Tuple) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.elts = list(map(self._wrap_if_arithmetic, node.elts))
        return node

    visit_Tuple = visit_List

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        node.values = list(map(self._wrap_if_arithmetic, node.values))
        return node

    def _wrap_if_arithmetic(self, node: ast.expr) -> ast.expr:
        """Wrap a function where it is named, so that it has 64 bits wherever it is called."""
        if isinstance(node, ast.Name | ast.Attribute) and chain_of(node)[-1] in self.function_names:
            return ast.copy_location(_call_helper("wrap_function", node), node)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        is_checked = len(node.targets) == 1 and not _is_not_integer(node.value)
        self.generic_visit(node)
        node.value = self._wrap_if_arithmetic(node.value)
        if not (is_checked and isinstance(target := node.targets[0], ast.Subscript)):
            return node
        statements = [_assign(VALUE, node.value), _assign(CONTAINER, target.value)]
        target.value, node.value = ast.Name(CONTAINER), ast.Name(VALUE)
        check = ast.Expr(_call_helper("check_assignment", target.value, node.value))
        statements += [ast.If(_create_type_test(node.value), [ast.Pass()], [check]), node]
        return [ast.copy_location(statement, node) for statement in statements]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        name = None if _is_not_integer(node.value) else OPERATORS.get(type(node.op))
        target = node.target
        if name and self.adds_fast_path and isinstance(target, ast.Name) and _is_simple(node.value):
            test = _create_type_test(node)
            return ast.copy_location(ast.If(test, [node], self._visit_slow_path(node)), node)
        self.generic_visit(node)
        if not name:
            return node
        # The target's container and index are evaluated once, before the value.
        statements = []
        if not isinstance(target, ast.Name):
            statements.append(_assign(CONTAINER, target.value))
            target.value = ast.Name(CONTAINER)
        if isinstance(target, ast.Subscript):
            statements.append(_assign(INDEX, ast.Subscript(_get_helper("index"), target.slice)))
            target.slice = ast.Name(INDEX)
        current = deepcopy(target)
        current.ctx = ast.Load()
        statements.append(ast.Assign([target], _call_helper(f"i{name}", current, node.value)))
        return [ast.copy_location(statement, node) for statement in statements]


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _get_helper(name: str) -> ast.Attribute:
    return ast.Attribute(ast.Name(HELPERS), name)


def _call_helper(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(_get_helper(name), list(arguments))


def _is_simple(node: ast.expr) -> bool:
    """Whether it has only variables, constants and operators, so that it can be duplicated."""
    return all(isinstance(part, SIMPLE_NODES) for part in ast.walk(node))


def _create_type_test(node: ast.AST) -> Any:
    """Return a test that no variable in `node` holds a NumPy integer, or None if it has none."""
    names = dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    tests: list[ast.expr] = [
        ast.Compare(
            ast.Attribute(ast.Name(name), "__class__"), [ast.In()], [_get_helper("plain_types")]
        )
        for name in names
    ]
    return ast.BoolOp(ast.And(), tests) if len(tests) > 1 else next(iter(tests), None)


def _is_not_integer(node: ast.expr) -> bool:
    """Whether the syntax alone shows that `node` is no integer, as in `x / 2` or `0.5 * x`."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, ast.Div) or any(map(_is_not_integer, (node.left, node.right)))
    return isinstance(node, ast.Constant) and not isinstance(node.value, int)
