"""sphinx-proof's `{prf:theorem}` and its kin, with their names in both languages."""

from collections.abc import Iterator
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.roles import XRefRole
from sphinx.util.docutils import SphinxDirective

from ...compat import stand_in_for
from ...outputs.html.elements import draw, element
from ...outputs.labels import STATEMENTS
from ...outputs.notebook.markdown import Item, Writer, block, folded, quoted
from ...source.headings import give_id
from ...source.nodes import Box


class Statement(SphinxDirective):
    has_content = True
    optional_arguments, final_argument_whitespace = 1, True
    option_spec: ClassVar = {
        "label": directives.unchanged_required,
        "class": directives.class_option,
        "nonumber": directives.flag,
    }

    def run(self) -> list[nodes.Node]:
        kind = self.name.lower().removeprefix("prf:")
        box = Box(kind=kind, classes=self.options.get("class", []))
        self.set_source_info(box)
        if kind != "proof" and "nonumber" not in self.options:
            box["counter"] = self.config.prf_realtyp_to_countertyp.get(kind, kind)
        if self.arguments:
            words = self.state.inline_text(self.arguments[0], self.lineno - 1)[0]
            # A proof has no title, so what follows its name is its first line.
            box += (nodes.paragraph if kind == "proof" else nodes.title)("", "", *words)
        self.state.nested_parse(self.content, self.content_offset, box)
        # As in sphinx-proof, a heading may have the same label.
        box["label"] = nodes.fully_normalize_name(self.options.get("label", ""))
        give_id(box, box["label"] or kind, self.state.document)
        return [box]


def _html(box: Box) -> list[nodes.Node]:
    is_folded = "dropdown" in box["classes"]
    heading = element("summary" if is_folded else "p", "admonition-title")
    heading += element("span", "", nodes.Text(str(box["name"])))
    if box.title:
        heading += element("span", "l5-box-title", *box.title.children)
    classes = f"admonition proof l5-{box['kind']}"
    return [element("details" if is_folded else "div", classes, heading, *box.body)]


@block.register
def _markdown(box: Box, writer: Writer) -> Iterator[Item]:
    body = writer.blocks(box.body)
    if "dropdown" in box["classes"]:
        yield from folded(writer.heading_of(box), body)
    else:
        yield from quoted(writer.heading_of(box), body)


def setup(app: Sphinx) -> None:
    stand_in_for(app, "sphinx_proof", prf_realtyp_to_countertyp={})
    for kind in STATEMENTS:
        app.add_directive_to_domain("prf", kind, Statement)
    reference = XRefRole(lowercase=True, innernodeclass=nodes.inline, warn_dangling=True)
    app.add_role_to_domain("prf", "ref", reference)
    draw(app, Box, _html)
