"""Editing and running a page's code in the reader's browser."""

from sphinx.application import Sphinx

from ...outputs.html.elements import draw
from .pages import Controls, Program, Publisher, controls_html, mark_cells, program_html


def setup(app: Sphinx) -> None:
    publisher = Publisher()
    app.connect("doctree-read", mark_cells)
    app.connect("write-started", publisher.begin)
    app.connect("lecture5-page-html", publisher.add_files)
    draw(app, Controls, controls_html)
    draw(app, Program, program_html)
