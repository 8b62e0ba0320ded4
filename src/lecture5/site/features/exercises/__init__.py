"""Exercises: those that check themselves, and those written for sphinx-exercise."""

from sphinx.application import Sphinx

from ...build.drafts import FILL
from . import directives, html, notebook
from .answer_boxes import assign_answer_boxes
from .keys import make_keys

__all__ = ["notebook", "setup"]


def setup(app: Sphinx) -> None:
    directives.setup(app)
    app.connect(FILL, lambda _, draft: make_keys(draft))
    # After the runner has decided which cells get buttons.
    app.connect("doctree-read", lambda _, doctree: assign_answer_boxes(doctree), priority=600)
    html.setup(app)
