"""What pressing Run on a cell runs. The build and the browser both ask here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .flow import Flow, Step, with_needs
from .limits import Local
from .statements import bound_by, imported_by

# A "failing" cell is one whose error the page shows.
Kind = Literal["plain", "failing", "blanks", "check", "solution", "unrun"]


class Code(NamedTuple):
    """A cell, as the browser is told of it."""

    source: str
    kind: Kind = "plain"
    exercise: int | None = None


@dataclass
class Plan:
    # Statements of earlier cells, which run unseen.
    before: list[Step]
    own: list[Step]
    # The checks, and what only they need.
    after: list[Step]
    # Variables that the exercise asks for, and that the reader's code does not set.
    unanswered: set[str]

    @property
    def steps(self) -> list[Step]:
        return [*self.before, *self.own, *self.after]

    @property
    def obstacle(self) -> str:
        return next((step.obstacle for step in self.steps if step.obstacle), "")


class Planner:
    """Reads down a page. Cells must be asked for in order."""

    def __init__(self, cells: Sequence[Code], local: Local, edits: dict[int, str]) -> None:
        self.cells, self.edits = cells, edits
        # The page as the build ran it, and as a student has it.
        self.solved, self.unsolved = Flow(local), Flow(local)
        self.position = 0

    def source(self, number: int) -> str:
        return self.edits.get(number, self.cells[number].source)

    def plan(self, target: int) -> Plan:
        for number in range(self.position, target):
            kind = self.cells[number].kind
            flows = [self.solved] if kind in ("plain", "failing", "solution") else []
            for flow in flows + [self.unsolved] * (kind in ("plain", "failing")):
                flow.add_cell(number, self.source(number), fails=kind == "failing")
        self.position = target
        is_blanks = self.cells[target].kind == "blanks"
        flow = (self.unsolved if is_blanks else self.solved).fork()
        parts = [each for each in self.fellows(target, "blanks") if is_blanks]
        for number in parts[: parts.index(target)] if parts else ():
            self._add(flow, number)
        own = self._add(flow, target)
        checks: list[Step] = []
        unanswered: set[str] = set()
        if parts[-1:] == [target]:
            for number in parts:
                unanswered |= bound_by(self.cells[number].source)
                unanswered -= imported_by(self.cells[number].source)
            unanswered = unanswered.difference(*(bound_by(self.source(n)) for n in parts))
            for number in self.fellows(target, "plain"):
                if number > target:
                    flow.add_cell(number, self.source(number))
            for number in self.fellows(target, "check"):
                checks += flow.add_cell(number, self.source(number))
        steps = with_needs([*own, *checks])
        start = own[0].order if own else min((step.order for step in checks), default=0)
        before = [step for step in steps if step.order < start]
        return Plan(before, own, steps[len(before) + len(own) :], unanswered)

    def fellows(self, number: int, kind: Kind) -> list[int]:
        """The cells of one kind in the same exercise."""
        exercise = self.cells[number].exercise
        if exercise is None:
            return []
        return [n for n, cell in enumerate(self.cells) if cell[1:] == (kind, exercise)]

    def _add(self, flow: Flow, number: int) -> list[Step]:
        """Add a cell, after the reader's answers to any earlier exercises that it builds on."""
        trial = flow.fork().add_cell(number, self.source(number))
        missing = {name for step in trial for name in step.missing}
        answers = []
        for earlier in reversed(range(number)) if missing else ():
            if self.cells[earlier].kind == "blanks" and missing & bound_by(self.source(earlier)):
                missing -= bound_by(self.source(earlier))
                answers.append(earlier)
        for earlier in reversed(answers):
            self._add(flow, earlier)
        return flow.add_cell(number, self.source(number))
