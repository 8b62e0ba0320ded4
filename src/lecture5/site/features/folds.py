"""Jupyter Book's `{toggle}`, `{margin}` and `:class: dropdown`, with no script."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from ...text import Text
from ..outputs.html.elements import element
from ..outputs.labels import title_and_body
from ..source.nodes import every

SHOW, ASIDE = Text("展开", "Show"), Text("旁注", "Aside")


class Aside(SphinxDirective):
    """The page has no margin, so both of these are boxes in the text."""

    has_content = True
    optional_arguments, final_argument_whitespace = 1, True
    option_spec: ClassVar = {
        "show": directives.flag,
        "class": directives.class_option,
        "name": directives.unchanged,
    }

    def run(self) -> list[nodes.Node]:
        is_toggle = self.name == "toggle"
        words: list[nodes.Node] = [nodes.Text(str(SHOW if is_toggle else ASIDE))]
        if self.arguments:
            words, _ = self.state.inline_text(self.arguments[0], self.lineno - 1)
        box = nodes.admonition(
            "", nodes.title("", "", *words), classes=self.options.get("class", [])
        )
        box["classes"] += ["dropdown"] * is_toggle + ["toggle-shown"] * ("show" in self.options)
        self.set_source_info(box)
        self.add_name(box)
        self.state.nested_parse(self.content, self.content_offset, box)
        return [box]


class Fold(SphinxPostTransform):
    default_priority = 190
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for box in reversed(every(self.document, nodes.Element)):
            classes = box["classes"]
            is_open = {"open": ""} if "toggle-shown" in classes else {}
            is_admonition = isinstance(box, nodes.Admonition)
            if is_admonition and not {"dropdown", "toggle"}.isdisjoint(classes):
                title, body = title_and_body(box)
                summary = element("summary", "admonition-title", *title)
                box.replace_self(
                    element("details", f"admonition {box.tagname}", summary, *body, **is_open)
                )
            elif "toggle" in classes:
                summary = element("summary", "", nodes.Text(str(SHOW)))
                box.parent.replace(box, fold := element("details", "l5-folded", summary, **is_open))
                fold += box


def setup(app: Sphinx) -> None:
    for name in ("toggle", "margin"):
        app.add_directive(name, Aside, override=True)
    app.add_post_transform(Fold)
