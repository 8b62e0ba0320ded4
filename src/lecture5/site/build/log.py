"""Sphinx's and MyST's warnings, gathered as problems of ours."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sphinx.application import Sphinx

from ..compat import take_warnings
from ..project.problems import Problem, problem_from
from ..project.settings import CONFIG

LOCATION = re.compile(r"(.*?)(?::docstring of .*|:(\d*))?")
# What leaves a page broken, each with its way out. The rest only may be wrong.
ERRORS = {
    r"image file not readable": "Check the path, which starts at this file, and its capitals.",
    r"download file not readable": "Check the path, which starts at this file.",
    r"target not found|local id not found|undefined label|[Uu]nknown (source )?document"
    r"|equation not found|term not in glossary|^No matches for": (
        "This link is dead. Name a heading or label that exists, or a page listed in _toc.yml."
    ),
    r'Unknown interpreted text role "(foot)?cite': "Put a .bib file in the course's top folder.",
    r"Unknown (directive|interpreted text role)": "Check its spelling.",
    r"could not find bibtex key": "Check the key, and that some page has a {bibliography}.",
    r'duplicate label [^"]': "Give each a name of its own.",
    r"^toctree .* excluded": "Correct _toc.yml, or `exclude_patterns`.",
    r"does not have a running kernel": "Use `glue`, or a cell's `figure` setting.",
    r"footnote definitions|Substitution error|^autodoc: failed": "",
}
# Reported in our own words, or of no matter to a reader.
IGNORED = re.compile(
    r"undecodable source|Pygments lexer name|[Tt]ransition|Document may not|^toctree .* nonexisting"
)


class ProblemLog(logging.Handler):
    """Takes the place of the handler that prints Sphinx's warnings."""

    def __init__(self, app: Sphinx) -> None:
        super().__init__(logging.WARNING)
        self.root = Path(app.srcdir)
        self.problems: list[Problem] = []
        self.file = CONFIG
        self.logger = take_warnings(app, self)

    @contextmanager
    def about(self, file: str, problems: list[Problem]) -> Iterator[None]:
        """Put what is said of one page into `problems`. An exception ends up there too."""
        outer = self.logger.handlers, self.file, self.problems
        # Sphinx would hold warnings back until it has been through every page.
        self.logger.handlers, self.file, self.problems = [self], file, problems
        try:
            yield
        except Exception as error:
            problems.append(problem_from(error, file, "this page"))
        finally:
            self.logger.handlers, self.file, self.problems = outer

    def emit(self, record: logging.LogRecord) -> None:
        message = logging.LogRecord.getMessage(record).strip()
        # Only our own messages say which they are.
        is_error = getattr(record, "is_error", None)
        if is_error is None:
            text = message.split("\n\n")[0]
            text = re.sub(r"^'myst' | \[[a-z_]+(\.\w+)?\]$", "", text).rstrip(".") + "."
            if IGNORED.search(text):
                return
            advice = next((way for kind, way in ERRORS.items() if re.search(kind, text)), None)
            is_error = advice is not None or record.levelno >= logging.ERROR
            message = f"{text} {advice or ''}".strip()
        place = LOCATION.fullmatch(getattr(record, "location", None) or "")
        assert place
        path = Path(place[1] or self.file)
        # MyST names a file where Sphinx expects a page, and gets a second suffix.
        path = path.with_suffix("") if path.with_suffix("").is_file() else path
        file = path.relative_to(self.root) if path.is_relative_to(self.root) else path
        self.problems.append(Problem(file.as_posix(), int(place[2] or 0), message, is_error))
