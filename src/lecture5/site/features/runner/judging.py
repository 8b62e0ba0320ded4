"""Which of a chapter's cells a browser can run, decided when the site is built."""

import ast
import posixpath
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...execute.program import STYLE_FILE, is_check
from ...project.fingerprints import MISSING
from ...runtime.browser.limits import SOLUTION, Local
from ...runtime.browser.planning import Code, Kind, Plan, Planner
from ...runtime.browser.statements import bound_by, imported_by, statements_of
from ...source.nodes import Cell


class Blocker(NamedTuple):
    """A statement in another cell, which the browser cannot run and a cell depends on."""

    cell: int
    line_index: int
    # Its first line.
    code: str
    # One that links it to the dependent cell, or "" if they share only global state.
    variable: str


class Verdict(NamedTuple):
    # What the browser lacks, or "" for a cell that it can run.
    obstacle: str
    draws: bool
    has_checks: bool
    # Names that the checks use, and that only the solution imports.
    borrowed: tuple[str, ...]
    # None if the cell's own code has the obstacle.
    blocker: Blocker | None = None


def code_of(cell: Cell, *, has_failed: bool) -> Code:
    kind: Kind = "failing" if has_failed else "plain"
    if "skip-execution" in cell.tags or cell.get("awaits_answer"):
        kind = "unrun"
    elif is_check(cell):
        kind = "check"
    elif "exercise" in cell.tags:
        kind = "blanks"
    elif cell["is_solution"]:
        kind = "solution"
    return Code(cell.code, kind, cell["exercise"])


def local_of(cells: list[Code], inputs: dict[str, str], root: Path) -> Local:
    """`inputs` is what the build saw the chapter's code read and write."""
    paths = [PurePosixPath(name) for name, found in inputs.items() if found != MISSING]
    paths = [path for path in paths if not Path(path).is_absolute() or (root / path).is_file()]
    statements = [each for cell in cells for each in statements_of(cell.source)]
    own = {part for path in paths if path.suffix == ".py" for part in _module_names(path)}
    modules = {module.partition(".")[0] for each in statements for module in each.modules}
    names = {path.name for path in paths}
    strings = {
        text
        for each in statements
        for text in each.strings
        if "." in text and posixpath.basename(text.replace("\\", "/")) in names
    }
    has_files = any(it.suffix != ".py" and it.name != STYLE_FILE for it in paths) or bool(strings)
    return Local(tuple(sorted(modules & own)), tuple(sorted(strings)), has_files)


def _module_names(path: PurePosixPath) -> tuple[str, ...]:
    return (path.parent.name,) if path.stem == "__init__" else (path.stem,)


# Under `lecture5 serve`, an edit to the prose asks the same question again.
@lru_cache(maxsize=256)
def judge(cells: tuple[Code, ...], shipped: tuple[Code, ...], local: Local) -> dict[int, Verdict]:
    """A verdict on each cell that could have a button. `shipped` may lack the solutions."""
    planner, as_built = Planner(shipped, local, {}), Planner(cells, local, {})
    verdicts = {}
    in_solutions: set[str] = set()
    for number, cell in enumerate(shipped):
        if cell.kind not in ("check", "unrun"):
            plan = planner.plan(number)
            missing = {name for step in (*plan.before, *plan.own) for name in step.missing}
            obstacle = plan.obstacle or (SOLUTION if missing & in_solutions else "")
            if plan.after:
                obstacle = obstacle or _obstacle_to_solving(as_built, number)
            draws = any(step.draws for step in plan.steps)
            borrowed = _borrowed(plan, as_built, number)
            blocker = _find_blocker(plan, shipped)
            verdicts[number] = Verdict(obstacle, draws, bool(plan.after), borrowed, blocker)
        if cells[number].kind == "solution":
            in_solutions |= bound_by(cells[number].source)
    return verdicts


def _find_blocker(plan: Plan, cells: tuple[Code, ...]) -> Blocker | None:
    """Return the nearest statement outside the cell that its obstacle is inherited from.

    An import does not count: a cell that calls `plt.plot` needs matplotlib itself.
    """
    links = [
        (step, step.blocked_by)
        for step in plan.own
        if step.obstacle and step.obstacle == plan.obstacle and step.blocked_by not in plan.own
    ]
    blockers = []
    for dependent, cause in links or [(None, step) for step in plan.steps if step.obstacle][:1]:
        if not cause or (
            dependent and isinstance(cause.statement.node, ast.Import | ast.ImportFrom)
        ):
            return None
        line_index = getattr(cause.statement.node, "lineno", 1) - 1
        code = cells[cause.cell].source.split("\n")[line_index].strip()
        variables = dependent.reads & (cause.statement.binds | cause.changes) if dependent else ()
        blockers.append(Blocker(cause.cell, line_index, code, min(variables, default="")))
    return blockers[0] if blockers else None


def _obstacle_to_solving(planner: Planner, blanks: int) -> str:
    """Blanks that look harmless may still need SciPy once they are filled."""
    planner.plan(blanks)
    flow = planner.solved.fork()
    for number in planner.fellows(blanks, "solution"):
        flow.add_cell(number, planner.source(number))
    checks = planner.fellows(blanks, "check")
    steps = [step for number in checks for step in flow.add_cell(number, planner.source(number))]
    return next((step.obstacle for step in steps if step.obstacle), "")


def _borrowed(plan: Plan, planner: Planner, blanks: int) -> tuple[str, ...]:
    missing = {name for step in plan.after for name in step.missing}
    solutions = planner.fellows(blanks, "solution") if missing else []
    imported = {name for number in solutions for name in imported_by(planner.source(number))}
    return tuple(sorted(missing & imported))
