"""Which nodes of a chapter are solutions that this edition lacks, or depend on one."""

import re
from typing import Any

from docutils import nodes

from ..project.settings import Settings
from .chapter import Chapter
from .messages import complain
from .nodes import (
    Cell,
    CellInput,
    Exercise,
    Solution,
    ancestors,
    enclosing,
    every,
)
from .otter import INLINE_BOUNDARY, PRIVATE_CELL
from .release import parts_of_exercises
from .solution_files import has_solution_mark, leak_message
from .solutions import (
    PROSE_MARK,
    REGION,
    find_ambiguous_comment,
    has_marked_solution,
    is_solution,
    misspelt_tag,
    remove_marked_solution,
)
from .taint import FilesByCell, trace_taint

SOLUTION_TAG = re.compile(r"""<\w[^<>]*\bclass=["'](?:[\w-]+ )*solution[ "']""")


def find_unreleased_nodes(chapter: Chapter) -> list[nodes.Element]:
    """Return the nodes in the parts of `chapter` whose solutions this edition lacks."""
    if chapter.settings.solutions:
        return parts_of_exercises(chapter.settings.withhold, chapter.document)
    return every(chapter.document, nodes.Element)


def is_solution_node(node: nodes.Element) -> bool:
    classes = (*node["classes"], *node.get("container_classes", ()))
    return isinstance(node, Solution) or node.get("is_solution") or "solution" in classes


def mark_tainted(chapter: Chapter, files_read: FilesByCell, files_written: FilesByCell) -> set[str]:
    """Mark the cells and expressions that may depend on a withheld cell, for `withhold`.

    Returns the files that such cells wrote.
    """
    unreleased = set(map(id, find_unreleased_nodes(chapter)))
    withheld = {
        cell["number"]
        for cell in chapter.cells
        if any(node.get("is_hidden") for node in ancestors(cell))
        or (id(cell) in unreleased and _is_secret_cell(cell, chapter.settings))
    }
    if not withheld:
        return set()
    taint = trace_taint(chapter, withheld, files_read, files_written)
    chapter.tainted_expressions = taint.expressions
    exercises = {chapter.cells[number]["exercise"] for number in taint.cells}
    for cell in chapter.cells:
        # A check is written above the solution, but runs after it.
        if "check" in cell.tags and cell["exercise"] is not None:
            cell["is_tainted"] = cell["exercise"] in exercises
        elif cell["number"] in taint.cells:
            cell["is_tainted"] = cell["awaits_answer"] = True
    return taint.files


def _is_secret_cell(cell: Cell, settings: Settings) -> bool:
    return (
        any(map(is_solution_node, (cell, *ancestors(cell))))
        or has_marked_solution(cell.code)
        or _is_private_in_otter(cell)
        or ("check" in cell.tags and not settings.self_check)
    )


def _is_private_in_otter(cell: Cell) -> bool:
    """Early Jupyter Book wrote `# HIDDEN` in the set-up cells that `remove-cell` now marks."""
    return bool(PRIVATE_CELL.match(cell.code)) and "remove-cell" not in cell.tags


def mark_solutions(chapter: Chapter, unreleased: list[nodes.Element]) -> None:
    """Apply the graders' marks to the `unreleased` nodes, and report any ambiguous mark."""
    if unreleased:
        _report_inline_boundaries(chapter)
    for node in unreleased:
        metadata: Any = node["metadata"] if isinstance(node, Cell) else node.get("passage", {})
        if tag := misspelt_tag(metadata):
            advice = "Spell it so, or choose a tag that is less like it."
            complain(node, f"The tag `{tag}` is not `solution`, so this is published. {advice}")
        if is_solution(node.get("passage", {})):
            advice = "Put it in a {solution} block, or withhold the whole chapter."
            complain(node, f"This Markdown cell is the solution to a withheld exercise. {advice}")
        if isinstance(node, Cell):
            _classify_cell(node, chapter.settings)
        elif isinstance(node, nodes.literal_block) and node.get("source"):
            if has_solution_mark(node.astext().encode()):
                complain(node, leak_message("The file shown here"))
        elif isinstance(node, nodes.literal_block) and has_marked_solution(node.astext()):
            node.rawsource = remove_marked_solution(node.astext())
            node[:] = [nodes.Text(node.rawsource)]
        elif isinstance(node, nodes.raw) and SOLUTION_TAG.search(node.astext()):
            if not any(map(is_solution_node, ancestors(node))):
                complain(node, "This marks a solution in HTML. Put it in a {solution} block.")
        elif isinstance(node, nodes.paragraph) and _marks_solution(node):
            advice = "Put it in a {solution} block, or give its cell the tag `solution`."
            complain(node, f"This marks a solution in prose. {advice}")


def _report_inline_boundaries(chapter: Chapter) -> None:
    for passage in chapter.passages:
        if passage.kind == "markdown" and (boundary := INLINE_BOUNDARY.search(passage.text)):
            line = passage.offset + passage.text.count("\n", 0, boundary.start()) + 1
            advice = "Give it a notebook cell of its own, or use a {solution} block."
            complain(chapter.document, f"This opens one of Otter's blocks. {advice}", line=line)


def _marks_solution(paragraph: nodes.paragraph) -> bool:
    is_marked = REGION.match(paragraph.rawsource.lstrip()) or PROSE_MARK.match(paragraph.rawsource)
    return bool(is_marked) and not any(map(is_solution_node, (paragraph, *ancestors(paragraph))))


def _classify_cell(cell: Cell, settings: Settings) -> None:
    """Set `is_solution` on an unreleased `cell` whose code or `check` tag makes it secret."""
    is_check_outside_exercise = "check" in cell.tags and not enclosing(cell, Exercise)
    if _is_private_in_otter(cell) or (is_check_outside_exercise and not settings.self_check):
        cell["is_solution"] = True
    elif "check" in cell.tags:
        cell["code"] = remove_marked_solution(cell.code)
    elif has_marked_solution(cell.code) and "solution" not in cell.tags:
        _leave_blanks(cell)
    elif (comment := find_ambiguous_comment(cell.code)) and not (
        _is_secret_cell(cell, settings) or "exercise" in cell.tags or cell.get("is_unseen")
    ):
        advice = "Tag the cell `solution`, or reword the comment."
        complain(cell, f"`{comment}` does not withhold this cell, so it is published. {advice}")


def _leave_blanks(cell: Cell) -> None:
    """Put a cell with blanks before one whose solution is marked inside its code."""
    code = remove_marked_solution(cell.code)
    blanks = Cell(code=code, metadata={}, tags=["exercise"], number=None, exercise=None)
    blanks.attributes |= {"is_solution": False, "scrolls": False, "prompt": ""}
    blanks += CellInput("", nodes.literal_block(code, code, language="ipython3"))
    if code and cell.next_node(CellInput):
        cell.parent.insert(cell.parent.index(cell), blanks)
    cell["is_solution"] = True
