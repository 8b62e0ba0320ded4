"""Cells that build on an exercise's blanks, and so have no result until a student fills them."""

import ast
from collections.abc import Callable

from ..runtime.browser.statements import Statement, chain_of, statements_of
from ..source.chapter import Chapter
from ..source.nodes import Cell


def mark_waiting(chapter: Chapter) -> list[set[str]]:
    """Give such cells `awaits_answer`. Returns the unset variables before each cell and after all.

    An older variable of the same name would otherwise stand in for the student's.
    """
    if not any("exercise" in cell.tags for cell in chapter.cells):
        return [set()] * (len(chapter.cells) + 1)
    solved = {cell["exercise"] for cell in chapter.cells if cell["is_solution"]} - {None}
    reader, unset_before = _Reader(), []
    for cell in chapter.cells:
        unset_before.append(set(reader.unset))
        if "skip-execution" in cell.tags or (
            "exercise" in cell.tags and cell["exercise"] in solved
        ):
            continue
        reader.add(cell)
    return [*unset_before, reader.unset]


class _Reader:
    def __init__(self) -> None:
        self.unset: set[str] = set()
        self.modules: set[str] = set()
        # By a variable that may hold a function, the names that it looks up when it runs.
        self.late_reads: dict[str, set[str]] = {}

    def add(self, cell: Cell) -> None:
        statements = statements_of(cell.code)
        self.modules |= {name for each in statements for name, _ in each.imports}
        has_blanks = "exercise" in cell.tags
        if cell["is_solution"]:
            self.unset -= _set_by(statements, lambda _: True)
        lacking = self.unset & self._uses(statements)
        if has_blanks or (lacking and not cell["is_solution"]):
            cell["awaits_answer"] = not has_blanks
            self.unset |= {name for each in statements for name in each.binds} - self.modules
            self.unset |= _set_by(statements, self._lacks_a_part) - self.modules
            return
        for each in statements:
            self.unset -= each.binds
            held = each.reads if each.holds_function else set()
            held = held.union(*(self.late_reads.get(name, ()) for name in each.reads))
            self.late_reads |= dict.fromkeys(each.binds, held)

    def _uses(self, statements: tuple[Statement, ...]) -> set[str]:
        used: set[str] = set()
        own: set[str] = set()
        for each in statements:
            reads = each.reads | each.mentions
            used |= reads.union(*(self.late_reads.get(it, ()) for it in reads)) - own
            own |= each.binds
        return used

    def _lacks_a_part(self, call: ast.Call) -> bool:
        arguments = (part for each in (*call.args, *call.keywords) for part in ast.walk(each))
        return any(
            getattr(part, "value", None) is ...
            or (isinstance(part, ast.Name) and (part.id in self.unset or not part.id.strip("_")))
            for part in arguments
        )


def _set_by(statements: tuple[Statement, ...], counts: Callable[[ast.Call], bool]) -> set[str]:
    """A method called for its own sake, as in `model.fit(...)`, changes its object."""
    names = {name for each in statements for name in each.binds | each.changes}
    for node in (node for each in statements if each.node for node in ast.walk(each.node)):
        call = node.value if isinstance(node, ast.Expr) else None
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and counts(call):
            names.add(chain_of(call)[0])
    return names
