"""What each top-level statement of a cell reads, binds and calls, as far as its text shows."""

import ast
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

# A chain such as `np.random.seed`. It starts with "" if it starts at something that has no name.
Chain = tuple[str, ...]

MAGIC = re.compile(r"(?m)^([ \t]*)(?:(\w+)\s*=\s*[%!]|%\w+\s+(\w+)\s*=|[%!?]|[\w.]+\?+$).*")
ASSIGNED = re.compile(r"(?m)^[ \t]*+(?:(?:def|class)\s+(\w+)|([\w, ]+)=(?!=))")
CHANGED = re.compile(r"[ \t]*(\w+)(?:[.\[]|\s*[-+*/%@&|^]{1,2}=)")
IPYTHON = "get_ipython"
# Any other magic may set or change any variable. A cell magic's body is read as it stands.
HARMLESS_MAGIC = re.compile(
    r"[^%]|%%(?!capture)|%(matplotlib|config|(re)?load_ext|autoreload|pip|conda|who|ls|pwd)"
)
CONDITIONAL_BINDING = (ast.Try, ast.TryStar, ast.For, ast.While, ast.Match, ast.With, ast.NamedExpr)


class Call(NamedTuple):
    function: Chain
    # The names in its arguments.
    arguments: frozenset[str]


@dataclass(eq=False)
class Statement:
    # None stands for a whole cell that is not valid Python.
    node: ast.stmt | None
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    # Names with an item or attribute assigned, and globals that a function rebinds.
    changes: set[str] = field(default_factory=set)
    # The full name of what each imported name stands for; "*" for a star import.
    imports: list[tuple[str, str]] = field(default_factory=list)
    modules: set[str] = field(default_factory=set)
    chains: set[Chain] = field(default_factory=set)
    calls: list[Call] = field(default_factory=list)
    strings: set[str] = field(default_factory=set)
    holds_function: bool = False
    # Whether its cell has syntax that the page's Python cannot read, which loses the whole cell.
    is_too_new: bool = False
    # Words that may be variables, in lines that are not Python and in pandas' `@name`.
    mentions: set[str] = field(default_factory=set)

    @cached_property
    def may_not_bind(self) -> bool:
        """Whether a name that it sets may keep its earlier value instead."""
        if self.node is None or isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return False
        return any(isinstance(node, CONDITIONAL_BINDING) for node in ast.walk(self.node))

    @property
    def imports_bokeh(self) -> bool:
        return any(module.partition(".")[0] == "bokeh" for module in self.modules)


@lru_cache(maxsize=4096)
def statements_of(source: str) -> tuple[Statement, ...]:
    for text in (source, MAGIC.sub(_as_python, source)):
        if (tree := _parse(text)) is not None:
            statements = tuple(_Reader(Statement(node)).read(node) for node in tree.body)
            for statement in statements if source.startswith("%%") else ():
                statement.chains.add((IPYTHON,))
            for statement in statements if any(map(_is_since_3_15, ast.walk(tree))) else ():
                statement.is_too_new = True
            lines = source.split("\n") if text != source else []
            for statement, node in zip(statements, tree.body, strict=True):
                magics = filter(MAGIC.match, lines[node.lineno - 1 : node.end_lineno])
                statement.mentions.update(*map(_words_in, magics))
            return statements
    # Blanks, or a slip of the reader's: learn what can be learned a line at a time.
    reader = _Reader(Statement(None))
    for line in MAGIC.sub(_as_python, source).split("\n"):
        if tree := _parse(line.strip()):
            reader.read(tree)
        elif target := CHANGED.match(line):
            reader.statement.changes.add(target[1])
    reader.statement.mentions = _words_in(re.sub(ASSIGNED, "", source))
    for defined, assigned in ASSIGNED.findall(source):
        reader.statement.binds.update(re.findall(r"\w+", defined or assigned))
    return (reader.statement,)


def bound_by(source: str) -> set[str]:
    return {name for statement in statements_of(source) for name in statement.binds}


def imported_by(source: str) -> set[str]:
    return {name for statement in statements_of(source) for name, _ in statement.imports}


def chain_of(node: ast.expr) -> Chain:
    """Calls and items are passed over, so `a[0].b().c` is a, b, c."""
    if isinstance(node, ast.Attribute):
        return (*chain_of(node.value), node.attr)
    if isinstance(node, ast.Subscript | ast.Call):
        return chain_of(node.func if isinstance(node, ast.Call) else node.value)
    return (node.id if isinstance(node, ast.Name) else "",)


def _words_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub("#.*", "", code)))


def _parse(source: str) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError):
        return ast.parse(source)
    return None


def _is_since_3_15(node: ast.AST) -> bool:
    """A lazy import, or unpacking in a comprehension. `feature_version` lets both through."""
    if isinstance(node, ast.DictComp):
        return not node.value
    return getattr(node, "is_lazy", False) or isinstance(getattr(node, "elt", None), ast.Starred)


def _as_python(magic: re.Match[str]) -> str:
    if not HARMLESS_MAGIC.match(magic[0].lstrip()):
        return f"{magic[1]}from {IPYTHON} import *"
    target = magic[2] or magic[3]
    return f"{magic[1]}{f'{target} = ' if target else ''}{IPYTHON}()"


class _Reader(ast.NodeVisitor):
    """Visits in the order of evaluation, so a name set before it is read is not a read."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.scopes: list[set[str]] = []
        self.globals: set[str] = set()
        # How many of the innermost `scopes` are those of comprehensions.
        self.comprehension_depth = 0

    def read(self, node: ast.AST) -> Statement:
        # A sum of a thousand terms is deeper than this visitor can go, and still valid.
        with suppress(RecursionError):
            self.visit(node)
        return self.statement

    def visit_all(self, *nodes: ast.AST | None) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def is_local(self, name: str) -> bool:
        return any(name in scope for scope in self.scopes)

    def outer(self, chain: Chain) -> Chain:
        return ("", *chain[1:]) if self.is_local(chain[0]) else chain

    def bind(self, name: str) -> None:
        if name in self.globals:
            self.statement.changes.add(name)
        else:
            (self.scopes[-1] if self.scopes else self.statement.binds).add(name)

    def load(self, name: str) -> None:
        if not self.is_local(name):
            self.statement.chains.add((name,))
            if name not in self.statement.binds:
                self.statement.reads.add(name)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store):
            self.load(node.id)
        if not isinstance(node.ctx, ast.Load):
            self.bind(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        chain = self.outer(chain_of(node))
        self.statement.chains.add(chain)
        if chain[0] and not isinstance(node.ctx, ast.Load):
            self.statement.changes.add(chain[0])
        self.generic_visit(node)

    visit_Subscript = visit_Attribute

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self.statement.strings.add(node.value)
            self.statement.mentions.update(re.findall(r"@(\w+)", node.value))

    def visit_Call(self, node: ast.Call) -> None:
        function = self.outer(chain_of(node.func))
        parts = (part for each in (*node.args, *node.keywords) for part in ast.walk(each))
        names = {part.id for part in parts if isinstance(part, ast.Name)}
        outer_names = frozenset(name for name in names if not self.is_local(name))
        self.statement.calls.append(Call(function, outer_names))
        if function[-1] in ("__import__", "import_module") and node.args:
            self.statement.modules.add(str(getattr(node.args[0], "value", "?")))
        for keyword in node.keywords:
            if keyword.arg == "out":
                self.statement.changes.add(self.outer(chain_of(keyword.value))[0])
        self.generic_visit(node)

    def visit_Await(self, node: ast.Await) -> None:
        self.statement.modules.add("asyncio")
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit_all(node.value, *node.targets)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.visit_all(node.annotation, node.value, node.target if node.value else None)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        """Inside a comprehension, it binds in the scope around that."""
        self.visit(node.value)
        scopes = self.scopes
        self.scopes = scopes[: len(scopes) - self.comprehension_depth]
        self.visit(node.target)
        self.scopes = scopes

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name) and not self.is_local(node.target.id):
            self.load(node.target.id)
            self.statement.changes.add(node.target.id)
        self.visit_all(node.value, node.target)

    def visit_For(self, node: ast.For) -> None:
        self.visit_all(node.iter, node.target, *node.body, *node.orelse)

    def visit_If(self, node: ast.If) -> None:
        """What only one branch binds may keep its earlier value."""
        self.visit(node.test)
        before = set(self.statement.binds)
        self.visit_all(*node.body)
        first, self.statement.binds = self.statement.binds, before
        self.visit_all(*node.orelse)
        self.statement.reads |= first ^ self.statement.binds
        self.statement.binds |= first

    def visit_Try(self, node: ast.Try) -> None:
        """A handler may read what the body failed to set."""
        self.visit_all(*node.body, *node.orelse)
        bound, self.statement.binds = self.statement.binds, set()
        self.visit_all(*node.handlers, *node.finalbody)
        self.statement.binds |= bound

    def visit_MatchAs(self, node: Any) -> None:
        if node.name:
            self.bind(node.name)
        self.generic_visit(node)

    def visit_MatchMapping(self, node: ast.MatchMapping) -> None:
        if node.rest:
            self.bind(node.rest)
        self.generic_visit(node)

    visit_MatchStar = visit_ExceptHandler = visit_MatchAs

    def visit_Global(self, node: ast.Global) -> None:
        self.globals.update(node.names)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            self.add_import(alias.asname or top, alias.name if alias.asname else top)
            self.statement.modules.add(alias.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        for alias in node.names:
            full = module if alias.name == "*" else f"{module}.{alias.name}"
            self.add_import(alias.asname or alias.name, full)
            self.statement.modules.add(full)

    def add_import(self, name: str, full: str) -> None:
        if self.scopes:
            # Uses of a function's own import are not followed, so the import counts as one.
            self.statement.chains.add(tuple(full.split(".")))
        else:
            self.statement.imports.append((name, full))
        if name != "*":
            self.bind(name)

    def visit_FunctionDef(self, node: Any) -> None:
        self.statement.holds_function = True
        self.visit_all(*getattr(node, "decorator_list", []), getattr(node, "returns", None))
        self.visit(node.args)
        self.scopes.append({each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)})
        outer_depth, self.comprehension_depth = self.comprehension_depth, 0
        self.visit_all(*(node.body if isinstance(node.body, list) else [node.body]))
        self.comprehension_depth = outer_depth
        self.scopes.pop()
        if not isinstance(node, ast.Lambda):
            self.bind(node.name)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.visit_all(*node.decorator_list, *node.bases, *node.keywords)
        # Each member has a scope to itself, since a method cannot see the class's names.
        for member in node.body:
            self.scopes.append(set())
            self.visit(member)
            self.scopes.pop()
        self.bind(node.name)

    def visit_ListComp(self, node: Any) -> None:
        self.scopes.append(set())
        self.comprehension_depth += 1
        for loop in node.generators:
            self.visit_all(loop.iter, loop.target, *loop.ifs)
        self.visit_all(*([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]))
        self.comprehension_depth -= 1
        self.scopes.pop()

    visit_SetComp = visit_DictComp = visit_ListComp

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> None:
        # Like a function, it looks its names up only when it is used.
        self.statement.holds_function = True
        self.visit_ListComp(node)
