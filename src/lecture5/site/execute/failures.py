"""What went wrong in a chapter's code, told apart from what only followed from it."""

import re
from typing import Any, NamedTuple

from docutils import nodes
from myst_nb.core.render import strip_ansi

from ..runtime.browser.statements import Statement, statements_of
from .program import Step

FAILING_LINE = re.compile(r"Cell In ?\[\d*\], line (\d+)")
TIMED_LINE = re.compile(r"<timed \w+>:(\d+)")
BLANK = re.compile(r"(?<![\w.\[])(\.\.\.|_{3,}|\?{2,}|…+)(?![\w\]])")
TAG_ADVICE = "give the cell the tag `{0}` (in Markdown, `:tags: [{0}]` as its first line)"
ADVICE = {
    "ModuleNotFoundError": "Install the package, and add it to requirements.txt.",
    "StdinNotImplementedError": "Nobody can type during a build: put the value in the code.",
    "FileNotFoundError": "Copy the file into the course. Paths start at this chapter's folder.",
}


class Failure(NamedTuple):
    where: nodes.Element
    message: str
    line: int | None = None


class Failures:
    def __init__(self) -> None:
        self.found: list[Failure] = []
        # The variables that failed cells should have set, and whether blanks were the cause.
        self.unset: dict[str, bool] = {}
        # After `from gone import *`, any name may be missing.
        self.is_hopeless = False

    def lacks(self, code: str) -> list[str]:
        """The unset variables that this code uses."""
        used: set[str] = set()
        own: set[str] = set()
        for statement in statements_of(code) if self.unset else ():
            used |= statement.reads - own
            own |= statement.binds
        return sorted(used & self.unset.keys())

    def skips(self, step: Step) -> bool:
        """Whether a cell could only fail, or be wrong, because an earlier one did."""
        if step.cell is None or not (names := self.lacks(step.source)):
            return False
        follows_blanks = all(self.unset[name] for name in names)
        if follows_blanks and _has_blanks(step.source):
            message = f"This cell has blanks too. For students, {TAG_ADVICE.format('exercise')}."
            self.found.append(Failure(step.where, message))
        elif follows_blanks:
            cause = f"This cell needs `{names[0]}`, which a cell with blanks leaves unset."
            advice = f"To show it unrun, {TAG_ADVICE.format('skip-execution')}."
            self.found.append(Failure(step.where, f"{cause} {advice}"))
        self._leave_unset(statements_of(step.source), by_blanks=follows_blanks)
        return True

    def passed(self, step: Step) -> None:
        for statement in statements_of(step.source) if self.unset else ():
            for name in statement.binds:
                self.unset.pop(name, None)

    def failed(self, step: Step, error: dict[str, Any]) -> None:
        """`error` is the kernel's reply."""
        name, value = error["ename"], error["evalue"]
        if step.cell is None:
            self.found.append(Failure(step.where, value))
            return
        lines = step.source.split("\n")
        index = _failing_index(lines, strip_ansi("\n".join(error["traceback"])))
        has_blanks = name not in ADVICE and _has_blanks(step.source)
        if has_blanks:
            advice = f"If the blanks are for students, {TAG_ADVICE.format('exercise')}."
        elif "ellipsis" in value.lower():
            cause = "An earlier cell left a blank (`...`) in a variable."
            advice = f"{cause} Tag that one `exercise`, and {TAG_ADVICE.format('skip-execution')}."
        else:
            mending = f"Mend it or, to show the error, {TAG_ADVICE.format('raises-exception')}."
            advice = ADVICE.get(name, mending)
        # A function may use an unset variable where the cell's own text does not show it.
        if not (name == "NameError" and any(f"'{each}'" in value for each in self.unset)):
            cause = re.sub(r" \(\d+\.py, line \d+\)$", "", value)
            message = f"{name}: {cause}\n    {lines[index].strip()}\n{advice}"
            self.found.append(Failure(step.where, message, (step.where.line or 0) + index))
        # Once tagged as an exercise, none of a cell with blanks will run.
        done = 0 if has_blanks else index
        statements = statements_of(step.source)
        rest = [it for it in statements if not it.node or (it.node.end_lineno or 0) > done]
        self._leave_unset(tuple(rest), by_blanks=has_blanks)

    def _leave_unset(self, statements: tuple[Statement, ...], *, by_blanks: bool) -> None:
        for statement in statements:
            self.unset |= dict.fromkeys(statement.binds | statement.changes, by_blanks)
            self.is_hopeless |= any(name == "*" for name, _ in statement.imports)


def _has_blanks(source: str) -> bool:
    return bool(BLANK.search(re.sub(r"""#.*|"[^"\n]*"|'[^'\n]*'""", "", source)))


def _failing_index(lines: list[str], traceback: str) -> int:
    # `%%time` counts its lines from the one below it.
    timed = TIMED_LINE.search(traceback) if lines[0].startswith("%%") else None
    match = timed or FAILING_LINE.search(traceback)
    return min(int(match[1]) + bool(timed), len(lines)) - 1 if match else 0
