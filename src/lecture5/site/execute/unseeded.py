"""Detection of exercise keys that depend on an unseeded random draw.

The kernel reports each draw, and data flow selects the keys that it may reach. Data flow
overestimates, so a key is an error only if it changes when the chapter runs with other entropy.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..project.fingerprints import MISSING
from ..runtime.browser.flow import GENERATORS, Flow
from ..runtime.browser.limits import Local
from ..runtime.browser.statements import IPYTHON
from ..runtime.kernel.entropy import Draw
from ..source.chapter import Chapter, Expression
from .client import run_steps
from .failures import Failure, Failures
from .program import Step, code_cell, is_check_step, reply_in

# A key that is one fair coin toss keeps its value in all of these runs with probability 1/256.
RERUN_COUNT = 8
ADVICE = (
    "Seed it here: `np.random.default_rng(1)`, `rvs(..., random_state=1)`, or"
    " `np.random.seed(1)` or `random.seed(1)` before the draw."
)

# An expression, or a check's step.
type Key = Expression | Step


async def find_unseeded_keys(
    chapter: Chapter, steps: list[Step], report: dict[str, Any], values: dict[Expression, list[Any]]
) -> list[Failure]:
    """Return a failure for each draw in the kernel's `report` that one of `values` depends on."""
    step_indices = report["step_indices"]
    draws = [Draw(*fields) for fields in report["draws"]]
    if not (candidates := dict(_trace_draws(steps, draws, report))):
        return []
    last_index = max(
        index
        for index, step in enumerate(steps)
        if step in candidates or not candidates.keys().isdisjoint(step.expressions)
    )
    # The published results come from the first run, so the files that it wrote must stay.
    paths = (chapter.root / name for name in report["made"])
    contents = {path: path.read_bytes() for path in paths if path.is_file()}
    changed: list[Key] = []
    try:
        for seed in range(RERUN_COUNT):
            results = await _rerun_steps(chapter, steps[: last_index + 1], seed)
            changed = [
                key
                for key in candidates
                if key in results and not _are_equal(results[key], values.get(key, True))  # type: ignore[arg-type]
            ]
            if changed:
                break
    finally:
        for path, content in contents.items():
            path.write_bytes(content)
    keys = {draw: key for key in reversed(changed) for draw in candidates[key]}
    failures = (
        _describe_draw(
            chapter,
            steps[step_indices[draw.source_request_id or draw.request_id]],
            draw,
            keys[draw],
        )
        for draw in draws
        if draw in keys
    )
    return list(dict.fromkeys(failures))


def _trace_draws(
    steps: list[Step], draws: list[Draw], report: dict[str, Any]
) -> Iterator[tuple[Key, set[Draw]]]:
    """Yield each key that a draw may reach, with those draws."""
    flow = Flow(Local())
    # By variable, the draws that its value may depend on.
    origins: dict[str, set[Draw]] = {}
    # Draws that may have reached state that data flow does not follow, and so any later key.
    escaped: set[Draw] = set()
    writing_indices = {report["step_indices"][it[0]] for it in report["file_accesses"] if it[1]}
    inputs = report["inputs"].items()
    uses_modules = any(name.endswith(".py") and state != MISSING for name, state in inputs)

    def collect_origins(names: set[str]) -> set[Draw]:
        return escaped.union(*(origins.get(name, ()) for name in names))

    for index, step in enumerate(steps):
        own = {draw for draw in draws if report["step_indices"][draw.request_id] == index}
        for expression in step.expressions:
            if expression.loop or not expression.as_text:
                # With and without what may be a format.
                codes = [expression.code, expression.code.rpartition(":")[0]]
                codes += [f"[0 for {expression.loop}]"] * bool(expression.loop)
                parts = [part for code in codes for part in flow.fork().add_cell(index, code)]
                if found := own | collect_origins({name for it in parts for name in it.reads}):
                    yield expression, found
        if step.cell is None:
            continue
        reached: set[Draw] = set()
        for part in flow.add_cell(index, step.source):
            statement, node = part.statement, part.statement.node
            is_magic = (
                not node
                or step.source.startswith("%%")
                or IPYTHON in (part.reads | {it.partition(".")[0] for it in statement.modules})
            )
            first_line = (
                min(it.lineno for it in (node, *getattr(node, "decorator_list", ()))) if node else 0
            )
            last_line = (node and node.end_lineno) or 0
            direct = {it for it in own if is_magic or first_line <= it.statement_line <= last_line}
            found = direct | collect_origins(part.reads | statement.mentions)
            for name in statement.binds | statement.changes | part.changes:
                is_replaced = name in statement.binds and not statement.may_not_bind
                origins[name] = found if is_replaced else found | origins.get(name, set())
            # Magics, files, local modules and a seeded global generator are not variables.
            if (
                is_magic
                or index in writing_indices
                or uses_modules
                or part.changes & set(GENERATORS)
            ):
                escaped |= found
            reached |= found
        if reached and is_check_step(step):
            yield step, reached


async def _rerun_steps(chapter: Chapter, steps: list[Step], seed: int) -> dict[Key, Any]:
    """Return each expression's values, or None if it failed, and whether each check passed."""
    cells = [code_cell(step.source) for step in steps]
    failures = Failures()
    await run_steps(
        NotebookNode(cells=cells, metadata=NotebookNode()), steps, chapter, failures, seed
    )
    results: dict[Key, Any] = {}
    for step, cell in zip(steps, cells, strict=True):
        if is_check_step(step):
            results[step] = all(failure.where is not step.where for failure in failures.found)
        for expression, reply in zip(step.expressions, reply_in(cell) or [], strict=False):
            results[expression] = reply.get("values")
    return results


def _are_equal(first: Any, second: Any) -> bool:
    """Allow for rounding errors, which vary with the order of a parallel sum."""
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second)
    if isinstance(first, dict) and isinstance(second, dict):
        return _are_equal(list(map(list, first.items())), list(map(list, second.items())))
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_are_equal, first, second, strict=True))
    return bool(first == second)


def _describe_draw(chapter: Chapter, step: Step, draw: Draw, key: Key) -> Failure:
    """`step` contains the draw or, if that is in a module, the statement that led to it."""
    if isinstance(key, Step):
        effect = "whether an exercise's solution passes its check depends on it"
    else:
        effect = f"`{key.code}` in an exercise depends on it"
    subject, line = "This random draw", draw.line
    if not draw.source_request_id:
        path = Path(draw.filename)
        name = path.relative_to(chapter.root) if path.is_relative_to(chapter.root) else path
        subject, line = f"The random draw at {name.as_posix()}:{draw.line}", draw.statement_line
    message = f"{subject} has no seed, and {effect}, so no student can reproduce the key.\n{ADVICE}"
    if step.cell is None:
        is_here = isinstance(key, Expression) and key in step.expressions
        return Failure(chapter.expressions[key] if is_here else step.where, message)  # type: ignore[index]
    return Failure(step.where, message, (step.where.line or 0) + line - 1)
