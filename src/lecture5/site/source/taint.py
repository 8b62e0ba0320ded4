"""Taint analysis: the cells, expressions and files that may depend on a withheld cell."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ..runtime.browser.effects import Sort
from ..runtime.browser.flow import GENERATORS, READS_ANY_NAME, Flow, Step
from ..runtime.browser.limits import Local
from ..runtime.browser.statements import Statement
from .chapter import Chapter, Expression
from .trimming import only_reads

# IPython's variables and magics that expose earlier cells' code, results or variables.
HISTORY_NAMES = {"_", "__", "___", "In", "Out", "hist", "history", "run", "whos"}

# By cell number. An expression evaluated after `position` cells has the key `-1 - position`.
FilesByCell = Mapping[int, Collection[str]]


@dataclass
class Taint:
    """What a withheld cell may have influenced, the withheld cells included."""

    cells: set[int] = field(default_factory=set)
    expressions: set[Expression] = field(default_factory=set)
    files: set[str] = field(default_factory=set)


def trace_taint(
    chapter: Chapter, withheld: set[int], files_read: FilesByCell, files_written: FilesByCell
) -> Taint:
    """Follow the cells numbered in `withheld` through the variables and files of `chapter`."""
    taint, variables = Taint(), _TaintedVariables()
    expressions: dict[int, list[Expression]] = defaultdict(list)
    for expression in chapter.expressions:
        expressions[expression.position].append(expression)
    for cell in chapter.cells:
        number = cell["number"]
        is_source = number in withheld or not taint.files.isdisjoint(files_read.get(number, ()))
        is_run = {"exercise", "skip-execution"}.isdisjoint(cell.tags)
        if is_run and variables.add_cell(number, cell.code, is_source=is_source):
            taint.cells.add(number)
            taint.files.update(files_written.get(number, ()))
        position = number + 1
        reads_file = not taint.files.isdisjoint(files_read.get(-1 - position, ()))
        for expression in expressions[position] if taint.cells else ():
            if reads_file or variables.is_read_by(expression):
                taint.expressions.add(expression)
    return taint


class _TaintedVariables:
    def __init__(self) -> None:
        self.flow = Flow(Local())
        self.names: set[str] = set()
        # The names that untainted cells imported, each with its full name.
        self.imports: set[tuple[str, str]] = set()
        # Functions that keep no state of their own, so that calling one does not change it.
        self.stateless_functions: set[str] = set()
        # The chapter's own methods, which may change their object whatever they are called.
        self.method_names: set[str] = set()
        # The modules with an attribute assigned, which stay tainted when imported again.
        self.changed_modules: set[str] = set()
        # Whether a tainted statement may have defined any name, as `exec` and `import *` may.
        self.has_unknown_names = False

    def add_cell(self, number: int, code: str, *, is_source: bool) -> bool:
        """Return whether the cell is tainted, in which case all its statements are."""
        steps = self.flow.add_cell(number, code)
        remaining = set(self.names)
        for step in steps:
            statement = step.statement
            self.method_names |= _list_method_names(statement.node)
            remaining -= step.changes.intersection(GENERATORS) if _is_seeding(statement) else set()
            is_source = is_source or self._reads_any(step, remaining)
            remaining -= set() if statement.may_not_bind else statement.binds
            remaining |= {
                name
                for name, full in statement.imports
                if full.partition(".")[0] in self.changed_modules
            }
        if is_source:
            self.names |= HISTORY_NAMES - self.flow.values.keys()
            for step in steps:
                self._taint_effects(step)
            return True
        self.names = remaining
        for statement in (step.statement for step in steps):
            self.imports = {pair for pair in self.imports if pair[0] not in statement.binds}
            self.imports.update(statement.imports)
            self.stateless_functions -= statement.binds
            if _is_stateless_function(statement.node):
                self.stateless_functions |= statement.binds
        return False

    def is_read_by(self, expression: Expression) -> bool:
        # With and without what may be a format. A drill's own variables hide those of the cells.
        codes = (expression.code, expression.code.rpartition(":")[0] or "0")
        sources = (f"[({code}) for {expression.loop or '() in ()'}]" for code in codes)
        steps = [step for source in sources for step in self.flow.fork().add_cell(-1, source)]
        parsed = [step for step in steps if step.statement.node]
        return any(self._reads_any(step, self.names) for step in parsed[:1] or steps)

    def _reads_any(self, step: Step, names: set[str]) -> bool:
        statement = step.statement
        reads = step.reads | statement.mentions | step.changes.intersection(GENERATORS)
        if "__main__" in {module.partition(".")[0] for module in statement.modules}:
            reads |= names
        # pandas' `eval` and model formulas look up the variables that a string names.
        is_evaluated = any(chain[-1] == "eval" for chain in statement.chains)
        texts = (text for text in statement.strings if is_evaluated or "~" in text)
        reads = reads.union(*(re.findall(r"\w+", text) for text in texts))
        # A magic or a query string may call a function, which reads its globals in turn.
        for name in statement.mentions & self.flow.values.keys():
            reads = reads | self.flow.fork().add_cell(-1, name)[0].reads
        return bool(reads & names or (self.has_unknown_names and step.missing))

    def _taint_effects(self, step: Step) -> None:
        statement, values = step.statement, self.flow.values
        new_imports = {name for name, _ in set(statement.imports) - self.imports}
        methods = {call.function[-1] for call in statement.calls}
        is_read_only = only_reads(statement) and methods.isdisjoint(self.method_names)
        changed = set() if is_read_only else set(step.changes)
        # A draw only advances a global generator, whereas a seed decides all its later draws.
        changed -= set() if _is_seeding(statement) else set(GENERATORS)
        owners = (values[name].imported_as for name in statement.changes & values.keys())
        self.changed_modules.update(owner.partition(".")[0] for owner in owners if owner)
        if "*" in new_imports or (step.reads & READS_ANY_NAME) - values.keys():
            self.has_unknown_names = True
            changed |= {name for name, value in values.items() if not value.imported_as}
        # `Flow` counts drawing as no change, but a figure shows whatever was drawn on its axes.
        figures = {name for name, value in values.items() if value.sort is Sort.DRAWING}
        changed |= figures if figures & step.reads else set()
        self.names |= (changed - self.stateless_functions) | statement.changes | new_imports
        self.names |= statement.binds - {name for name, _ in statement.imports}


def _is_seeding(statement: Statement) -> bool:
    return any(call.function[-1] == "seed" for call in statement.calls)


def _list_method_names(node: ast.stmt | None) -> set[str]:
    members = node.body if isinstance(node, ast.ClassDef) else []
    return {member.name for member in members if isinstance(member, ast.FunctionDef)}


def _is_stateless_function(node: ast.stmt | None) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return False
    defaults = (*node.args.defaults, *node.args.kw_defaults)
    return all(default is None or isinstance(default, ast.Constant) for default in defaults)
