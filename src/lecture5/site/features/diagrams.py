"""Mermaid diagrams, written as a `mermaid` fence or as sphinxcontrib-mermaid's directive."""

from functools import cache, lru_cache
from pathlib import Path
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ..compat import stand_in_for
from ..project.textfiles import read_text
from ..source.messages import complain
from ..source.nodes import Chart
from .javascript import Bundle

CHECKER = """
var structuredClone = (value) => JSON.parse(JSON.stringify(value));
var fault = (text) => mermaid.parse(text).then(() => "", (error) => String(error.message));
"""


class Mermaid(SphinxDirective):
    has_content = True
    optional_arguments, final_argument_whitespace = 1, True
    option_spec: ClassVar = dict.fromkeys(("caption", "name", "alt", "align"), directives.unchanged)

    def run(self) -> list[nodes.Node]:
        text = "\n".join(self.content)
        if self.arguments:
            file, path = self.env.relfn2path(self.arguments[0])
            self.env.note_dependency(file)
            text = read_text(Path(path), file)
        made: nodes.Element = Chart(library="mermaid", content=text, alt=self.options.get("alt"))
        if caption := self.options.get("caption"):
            words = self.state.inline_text(caption, self.lineno - 1)[0]
            made = nodes.figure("", made, nodes.caption("", "", *words))
        self.set_source_info(made)
        if fault := _fault_in(text):
            complain(self.state.document, f"Bad Mermaid: {fault}", line=self.lineno)
        self.add_name(made)
        return [made]


@cache
def _mermaid() -> Bundle:
    return Bundle("mermaid.js", CHECKER)


@lru_cache(maxsize=1000)
def _fault_in(diagram: str) -> str:
    """What the page's own Mermaid would say."""
    return str(_mermaid().call("fault", diagram)).partition("\n")[0]


def setup(app: Sphinx) -> None:
    stand_in_for(app, "sphinxcontrib.mermaid")
    app.add_directive("mermaid", Mermaid, override=True)
