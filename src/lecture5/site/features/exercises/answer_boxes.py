"""Which exercises take their answer in a text box, having no other control on the page."""

from docutils import nodes

from ...source.nodes import Cell, Exercise, Explorer, every
from ..runner.pages import Controls


def assign_answer_boxes(doctree: nodes.document) -> None:
    """Set each exercise's `answer_name`, empty if it needs no box, and the box's `answer_code`."""
    for exercise in every(doctree, Exercise):
        kind = exercise["key"].get("kind", "open")
        blanks = [cell for cell in every(exercise, Cell) if "exercise" in cell.tags]
        if kind == "goal":
            has_control = bool(every(exercise, Explorer))
        else:
            has_control = kind in ("choice", "number") or (
                bool(blanks) and all(map(_can_run, blanks))
            )
        exercise["answer_name"] = "" if has_control else exercise["default_name"]
        exercise["answer_code"] = "\n\n".join(cell.code for cell in blanks)


def _can_run(cell: Cell) -> bool:
    return any(not controls["verdict"].obstacle for controls in every(cell, Controls))
