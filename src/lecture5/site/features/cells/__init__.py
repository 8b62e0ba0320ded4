"""Code cells: their code, and their outputs as a static page can show them."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ...build.drafts import FILL, RAN
from ...source.messages import complain
from . import html, notebook
from .filling import fill_cells
from .libraries import add_libraries
from .privacy import anonymize_results

__all__ = ["notebook", "setup"]


class ExecutionTable(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        message = "{nb-exec-table} is left out, so that the same course always gives the same site."
        complain(self.state.document, message, line=self.lineno, is_error=False)
        return []


def setup(app: Sphinx) -> None:
    app.add_directive("nb-exec-table", ExecutionTable, override=True)
    app.connect(RAN, lambda _, draft: anonymize_results(draft), priority=100)
    app.connect(FILL, lambda _, draft: fill_cells(draft))
    app.connect("lecture5-page-html", add_libraries)
    html.setup(app)
