"""Telling the author which cells have no Run button, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from textwrap import shorten

from ...project.problems import CELL_STRIDE
from ...runtime.browser.limits import FILES, MAGICS, SOLUTION
from ...source.chapter import Chapter
from ...source.nodes import Cell, CellInput, every
from .judging import Blocker, Verdict

OBSTACLE_NAMES = {
    FILES: "a file that is not shared",
    MAGICS: "IPython's commands",
    SOLUTION: "a withheld solution",
}
NOT_RUN = "the build does not run this chapter"
AWAITS_ANSWER = "needs the answer to an exercise whose solution is absent or withheld"
MAX_EXCERPT_LENGTH = 60


def format_notes(chapter: Chapter, verdicts: dict[int, Verdict]) -> Iterator[str]:
    """Yield one line for each cause, which lists the visible cells that it leaves without Run."""
    lines_by_cause = defaultdict(list)
    for cell_input in every(chapter.document, CellInput):
        cell = cell_input.parent
        if cell["number"] is not None and (cause := _describe_cause(cell, chapter, verdicts)):
            lines_by_cause[cause].append(cell.line)
    for cause, lines in lines_by_cause.items():
        yield f"{_format_location(chapter.file, lines)}: note: No Run button: {cause}."


def _describe_cause(cell: Cell, chapter: Chapter, verdicts: dict[int, Verdict]) -> str:
    if not chapter.runs:
        return NOT_RUN
    if (verdict := verdicts.get(cell["number"])) is None:
        return AWAITS_ANSWER if cell.get("awaits_answer") else ""
    if not verdict.obstacle:
        return ""
    requirement = f"needs {OBSTACLE_NAMES.get(verdict.obstacle, verdict.obstacle)}"
    if (blocker := verdict.blocker) is None:
        return requirement
    location = _format_location(chapter.file, [_find_line(blocker, chapter)])
    excerpt = shorten(blocker.code, MAX_EXCERPT_LENGTH, placeholder=" …")
    effect = f"sets or may change `{blocker.variable}` and " if blocker.variable else ""
    return f"depends on `{excerpt}` ({location}), which {effect}{requirement}"


def _find_line(blocker: Blocker, chapter: Chapter) -> int:
    """Search the source, since a removed cell's code has lost lines by now."""
    first_line = chapter.cells[blocker.cell].line or 0
    later_cells = chapter.cells[blocker.cell + 1 :]
    end = (later_cells and later_cells[0].line) or first_line
    lines = range(first_line + blocker.line_index, min(end, first_line + CELL_STRIDE))
    return next((line for line in lines if blocker.code in chapter.text_of(line)), first_line)


def _format_location(file: str, lines: Iterable[int]) -> str:
    if file.endswith((".md", ".rst")):
        return f"{file}:{', '.join(map(str, lines))}"
    return f"{file}: cell {', '.join(str(line // CELL_STRIDE) for line in lines)}"
