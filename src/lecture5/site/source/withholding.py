"""What a course does not publish. It leaves the tree here, before anything is written from it."""

import re
from typing import Any

from docutils import nodes

from ..project.settings import Settings
from .chapter import Chapter, Expression
from .markup_comments import strip_comments
from .nodes import Cell, CellOutput, Choice, Exercise, Formula, Mistake, Value, every
from .passages import tags_in
from .solutions import (
    is_solution,
)
from .trimming import needed_code
from .unreleased import find_unreleased_nodes, is_solution_node, mark_solutions

WORD = re.compile(r"\w+")


def withholds_prose(metadata: dict[str, Any], settings: Settings) -> bool:
    """Such a Markdown cell is not even parsed, since its headings would shape the page."""
    is_removed = not {"remove-cell", "remove-input"}.isdisjoint(tags_in(metadata))
    is_unreleased = is_solution(metadata) and not settings.solutions
    return is_removed or is_unreleased or is_private_note(metadata, settings)


def is_private_note(metadata: dict[str, Any], settings: Settings) -> bool:
    slideshow = metadata.get("slideshow")
    return (
        isinstance(slideshow, dict)
        and slideshow.get("slide_type") == "notes"
        and not settings.notes
    )


def withhold(chapter: Chapter) -> set[str]:
    """Remove comments, unseen code and the solutions and keys that this edition lacks.

    Returns the labels that went.
    """
    document, settings = chapter.document, chapter.settings
    unreleased = find_unreleased_nodes(chapter)
    mark_solutions(chapter, unreleased)
    kept_back = set(map(id, unreleased))
    labels: set[str] = set()
    for exercise in chapter.exercises:
        exercise["is_withheld"] = id(exercise) in kept_back or _has_tainted_key(exercise, chapter)
        exercise["is_key_withheld"] = exercise["is_withheld"] and not settings.self_check
        for part in _find_key_nodes(exercise) if exercise["is_key_withheld"] else ():
            labels |= _remove(part, document)
    for node in every(document, nodes.Element):
        is_private = isinstance(node, nodes.comment) or node.get("is_hidden", False)
        is_private |= isinstance(node, CellOutput) and node.parent.get("is_tainted", False)
        if is_private or (id(node) in kept_back and is_solution_node(node)):
            labels |= _remove(node, document)
        else:
            strip_comments(node)
    _trim_unseen_cells(document, _find_secret_names(chapter) if unreleased else set())
    _remove_uncited_notes(document)
    return labels


def _has_tainted_key(exercise: Exercise, chapter: Chapter) -> bool:
    mistakes = (mistake["expression"] for mistake in exercise.parts(Mistake))
    expressions = [*exercise["computed"].values(), *mistakes]
    checks = (cell for cell in every(exercise, Cell) if "check" in cell.tags)
    return not chapter.tainted_expressions.isdisjoint(expressions) or any(
        check.get("is_tainted") for check in checks
    )


def _find_key_nodes(exercise: Exercise) -> list[nodes.Element]:
    """Return the mistakes, the choices' reasons and the checks of `exercise`."""
    reasons: list[Any] = [block for choice in exercise.parts(Choice) for block in choice[1:]]
    checks = [cell for cell in every(exercise, Cell) if "check" in cell.tags]
    return [*exercise.parts(Mistake), *reasons, *checks]


def _find_secret_names(chapter: Chapter) -> set[str]:
    """Return the words in withheld code and expressions, less those in published expressions."""
    published: set[Expression] = set()
    for node in every(chapter.document, Value | Mistake | Formula | Exercise):
        published.update(node.get("expressions", ()), filter(None, [node.get("expression")]))
        if isinstance(node, Exercise) and not node["is_key_withheld"]:
            published.update(node["computed"].values())
    kept_cells = set(map(id, every(chapter.document, Cell)))
    withheld = [cell.code for cell in chapter.cells if id(cell) not in kept_cells]
    withheld += [expression.code for expression in chapter.expressions.keys() - published]
    shown = (f"{expression.code} {expression.loop}" for expression in published)
    return set(WORD.findall(" ".join(withheld))) - set(WORD.findall(" ".join(shown)))


def _trim_unseen_cells(document: nodes.document, secret_names: set[str]) -> None:
    cells = [cell for cell in every(document, Cell) if cell["number"] is not None]
    if unseen := [cell for cell in cells if cell.get("is_unseen")]:
        needed = needed_code(cells, unseen, secret_names)
        for cell in unseen:
            cell["code"] = needed[cell["number"]]
            if not (cell.code or cell.children):
                _remove(cell, document)


def _remove_uncited_notes(document: nodes.document) -> None:
    cited = {each.get("refname") for each in every(document, nodes.footnote_reference)}
    notes = every(document, nodes.footnote)
    if uncited := [note for note in notes if note["names"] and cited.isdisjoint(note["names"])]:
        for note in uncited:
            _remove(note, document)
        # One of those may have been all that cited another.
        _remove_uncited_notes(document)


def _remove(node: nodes.Element, document: nodes.document) -> set[str]:
    """Take a node out, and out of the lists through which docutils and Sphinx would find it."""
    node.parent.remove(node)
    gone: list[Any] = every(node, nodes.Element)
    labels = {name for each in gone for name in each["names"]}
    for name in labels:
        document.nameids.pop(name, None)
        document.nametypes.pop(name, None)
    for each in every(node, nodes.footnote | nodes.footnote_reference):
        lists: list[Any] = [document.footnotes, document.autofootnotes, document.autofootnote_refs]
        for listed in (*lists, document.footnote_refs.get(each.get("refname"), [])):
            listed[:] = [other for other in listed if other is not each]
    return labels | {each["label"] for each in gone if each.get("label")}
