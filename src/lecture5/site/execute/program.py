"""The code that a chapter's kernel runs, in order. Prose that holds no Python is not in it."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from docutils import nodes
from nbformat import NotebookNode

from ..runtime.markup import REPLY_MIME
from ..source.chapter import Chapter, Expression
from ..source.nodes import Cell

SESSION = "__import__('lecture5.site.runtime.kernel.session', fromlist=['*'])"
UNRUN_TAGS = {"exercise", "skip-execution"}
STYLE_FILE = "matplotlibrc"


@dataclass(frozen=True)
class Step:
    source: str
    where: nodes.Element
    # The author's cell, or None for a call of ours.
    cell: int | None = None
    expressions: tuple[Expression, ...] = ()
    may_fail: bool = False


def code_cell(source: str) -> NotebookNode:
    """Without nbformat's check against its schema, which is slow to load."""
    return NotebookNode(cell_type="code", source=source, metadata=NotebookNode(), outputs=[])


def reply_in(cell: NotebookNode) -> Any:
    """What the session answered to one of our calls, or None if the call was never made."""
    replies = (each.data[REPLY_MIME] for each in cell.outputs if REPLY_MIME in each.get("data", {}))
    return next((reply["content"] for reply in replies), None)


def is_run(cell: Cell) -> bool:
    return UNRUN_TAGS.isdisjoint(cell.tags) and not cell.get("awaits_answer")


def is_check(cell: Cell) -> bool:
    return "check" in cell.tags and cell["exercise"] is not None


def is_check_step(step: Step) -> bool:
    return step.cell is not None and isinstance(step.where, Cell) and is_check(step.where)


def steps_of(chapter: Chapter) -> list[Step]:
    waiting: dict[int, list[Expression]] = defaultdict(list)
    # Sorted, so that rewording a sentence does not change the program.
    for expression in sorted(chapter.expressions):
        waiting[expression.position].append(expression)
    checks: dict[int | None, list[Cell]] = defaultdict(list)
    for cell in filter(is_check, chapter.cells):
        checks[cell["exercise"]].append(cell)
    last_cell = {cell["exercise"]: cell for cell in chapter.cells}

    def run(cell: Cell) -> Step:
        may_fail = "raises-exception" in cell.tags or chapter.options.execution_allow_errors
        return Step(cell.code, cell, cell["number"], may_fail=may_fail and not is_check(cell))

    def evaluate(position: int) -> list[Step]:
        if not (expressions := tuple(waiting[position])):
            return []
        requests = [(each.code, each.loop, each.as_text) for each in expressions]
        where = chapter.expressions[expressions[0]]
        return [Step(f"{SESSION}.evaluate({requests!r})", where, expressions=expressions)]

    steps = evaluate(0)
    for cell in chapter.cells:
        own_checks = checks[cell["exercise"]]
        if "exercise" in cell.tags and own_checks:
            sources = [each.code for each in (cell, *own_checks)]
            steps.append(Step(f"{SESSION}.expect_failure({sources!r})", cell))
        elif is_run(cell) and cell.code and not is_check(cell):
            steps.append(run(cell))
        # Checks are written beside the blanks, but judge the solution that follows them.
        if last_cell[cell["exercise"]] is cell:
            steps += map(run, own_checks)
        steps += evaluate(cell["number"] + 1)
    return steps


def style_files(chapter: Chapter) -> list[str]:
    """Where matplotlib's settings are sought: beside the chapter, then at the course's top."""
    return [posixpath.join(posixpath.dirname(chapter.file), STYLE_FILE), STYLE_FILE]
