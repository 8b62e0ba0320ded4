"""What is wrong with a course, said so that its author can find and mend it."""

import textwrap
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# A notebook has no line numbers, so its lines count from (cell number) × CELL_STRIDE.
CELL_STRIDE = 100_000


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    message: str
    is_error: bool = True

    def __str__(self) -> str:
        cell, line = divmod(self.line, CELL_STRIDE)
        if cell and not self.file.endswith((".md", ".rst")):
            place = f"{self.file}: cell {cell}, line {max(line, 1)}"
        else:
            place = f"{self.file}:{self.line}" if self.line else self.file
        message = self.message.replace("\n", "\n    ")
        return f"{place}: {'error' if self.is_error else 'warning'}: {message}"


class CourseError(Exception):
    """A problem that stops work on a file, or on the whole course."""

    def __init__(self, file: str, line: int, message: str) -> None:
        self.problem = Problem(file, line, message)
        super().__init__(str(self.problem))


def crash_message(what: str, error: Exception) -> str:
    """For an exception from an extension, a library or ourselves, in place of its traceback."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{'/'.join(Path(frame.filename).parts[-2:])}, line {frame.lineno}"
    advice = "If it is written as documented, please report this."
    cause = textwrap.shorten(f"{type(error).__name__}: {error}", 300)
    return f"Reading {what} failed with {cause} ({place}). {advice}"


def problem_from(error: Exception, file: str, what: str) -> Problem:
    # Sphinx wraps what an event's handler raises.
    cause = getattr(error, "orig_exc", None) or error
    if isinstance(cause, CourseError):
        return cause.problem
    return Problem(file, 0, crash_message(what, cause))


def fails(problems: Iterable[Problem], *, strict: bool) -> bool:
    return any(strict or problem.is_error for problem in problems)


def report(problems: Iterable[Problem]) -> str:
    """Warnings first, so that the errors are what stays on the screen."""
    ordered = sorted(set(problems), key=lambda problem: (problem.is_error, problem))
    return "\n".join(map(str, ordered))
