"""A chapter: its file's text, the tree that it is parsed into, and the code found in that tree."""

import re
from bisect import bisect
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.core.config import NbParserConfig
from nbformat import NotebookNode

from ..project.settings import Settings
from .messages import complain
from .nodes import Cell, Exercise, Formula, Language, Mistake, Solution, Value, enclosing, every
from .passages import Passage
from .solutions import is_solution

IN_TEX = re.compile(r"\\eval\{((?:[^{}]|\{[^{}]*\})+)\}")
# Python that the kernel evaluates to numbers, as opposed to text.
COMPUTED_OPTIONS = ("answer", "tolerance", "goal")


@dataclass(frozen=True, order=True)
class Expression:
    """Python in the prose, evaluated after `position` cells, once for each round of `loop`."""

    position: int
    loop: str
    code: str
    as_text: bool


@dataclass(eq=False)
class Chapter:
    root: Path
    file: str
    settings: Settings
    # MyST-NB's settings, with the chapter's own over the course's.
    options: NbParserConfig
    text: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)
    document: nodes.document = field(init=False)
    # Still able to parse, for outputs that are Markdown.
    renderer: Any = None
    cells: list[Cell] = field(default_factory=list)
    exercises: list[Exercise] = field(default_factory=list)
    # Each expression, and the first node that asks for it.
    expressions: dict[Expression, nodes.Element] = field(default_factory=dict)
    # Those that may depend on a withheld cell, and whose values are therefore not published.
    tainted_expressions: set[Expression] = field(default_factory=set)
    # What the notebook's file holds for each cell.
    saved_outputs: list[list[NotebookNode]] = field(default_factory=list)

    @cached_property
    def runs(self) -> bool:
        """False where the author says to show the code without running it."""
        mode, patterns = self.options.execution_mode, self.options.execution_excludepatterns
        saved = [it for cell, it in zip(self.cells, self.saved_outputs, strict=True) if cell.code]
        is_complete = mode == "auto" and bool(saved) and all(saved)
        return not (
            mode == "off" or is_complete or any(map((self.root / self.file).match, patterns))
        )

    @property
    def language(self) -> str:
        """That of its code."""
        kernel, details = (self.metadata.get(key) for key in ("kernelspec", "language_info"))
        named = isinstance(kernel, dict) and kernel.get("language")
        name = str(named or (isinstance(details, dict) and details.get("name")) or "python").lower()
        return "python" if "python" in name else name

    @cached_property
    def _lines(self) -> dict[int, str]:
        return {
            passage.offset + number: line
            for passage in self.passages
            for number, line in enumerate(passage.text.split("\n"), 1)
        }

    def text_of(self, line: int) -> str:
        return self._lines.get(line, "")

    def gather_code(self) -> None:
        """Number the tree's cells and exercises, and list its expressions."""
        # A Python notebook's kernel is named after its author's machine, and is not passed on.
        kernel = {"name": self.language, "display_name": self.language, "language": self.language}
        saved = self.metadata.get("kernelspec")
        kernel |= saved if isinstance(saved, dict) else {}
        self.document["kernel"] = None if self.language == "python" else kernel
        for node in every(self.document, Cell | Exercise | Mistake | Value | Formula):
            if isinstance(node, Cell):
                self._add_cell(node)
            elif isinstance(node, Exercise):
                node["number"] = len(self.exercises)
                self.exercises.append(node)
                options = node["options"]
                named = (name for name in COMPUTED_OPTIONS if name in options)
                node["computed"] = {name: self._expression(node, options[name]) for name in named}
            elif isinstance(node, Mistake | Value):
                node["expression"] = self._expression(node, node["code"])
            elif codes := IN_TEX.findall(node.astext()):
                node["expressions"] = [self._expression(node, code) for code in codes]

    def _add_cell(self, cell: Cell) -> None:
        if enclosing(cell, Language):
            advice = "Move it out of the language block, or close that block with `:::` first."
            message = f"A code cell stands once for both languages. {advice}"
            complain(cell, message, line=cell["fence_line"])
        exercise = enclosing(cell, Exercise)
        cell["number"], cell["exercise"] = len(self.cells), exercise and exercise["number"]
        cell["is_solution"] = is_solution(cell["metadata"]) or bool(enclosing(cell, Solution))
        self.cells.append(cell)
        self.saved_outputs.append(cell.attributes.pop("saved_outputs"))

    def _expression(self, node: nodes.Element, code: str) -> Expression:
        exercise = node if isinstance(node, Exercise) else enclosing(node, Exercise)
        loop = exercise["options"].get("for", "") if exercise else ""
        position = len(self.cells)
        # MyST moves a footnote to the end, away from the cells that it was written under.
        if note := enclosing(node, nodes.footnote):
            position = bisect(self.cells, note.line or 0, key=lambda cell: cell.line or 0)
        expression = Expression(position, loop, code.strip(), isinstance(node, Value | Formula))
        self.expressions.setdefault(expression, node)
        return expression
