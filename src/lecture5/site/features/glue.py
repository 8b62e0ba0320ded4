"""MyST-NB's `glue`: a value kept by a cell, and pasted into the prose of any page."""

import json
import re
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from myst_nb.core.render import strip_latex_delimiters
from myst_nb.core.variables import format_plain_text
from sphinx.application import Sphinx
from sphinx.directives.patches import Figure, MathDirective
from sphinx.util.docutils import SphinxDirective, SphinxRole

from ..build.course import Course
from ..build.drafts import FILL, RAN, Draft
from ..outputs.labels import WITHHELD
from ..project.fingerprints import digest
from ..source.messages import complain
from ..source.nodes import every
from .cells.forms import Forms

# The form of a value that each way of pasting takes. `glue:any` takes the best.
FORMS = {"text": "text/plain", "md": "text/markdown", "math": "text/latex"}
# NumPy 2 writes `np.float64(0.5)` for what an author means as 0.5.
NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")
IMAGE_OPTIONS = ("alt", "height", "width", "scale", "class")


class Paste(nodes.Inline, nodes.Element):
    """Stands for the value called `key`, until the code has run."""


def _paste(maker: SphinxRole | SphinxDirective, address: str, **attributes: Any) -> Paste:
    file, _, key = address.removeprefix("::").rpartition("::")
    paste = Paste(key=key, file=file, how=maker.name.partition(":")[2], **attributes)
    maker.set_source_info(paste)
    return paste


class PasteRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        address, colon, style = self.text.rpartition(":")
        if not colon or address.endswith(":") or not self.name.endswith(("text", "md")):
            address, style = self.text, ""
        return [_paste(self, address, style=style, is_inline=True)], []


class PasteBlock(SphinxDirective):
    required_arguments, final_argument_whitespace = 1, True
    option_spec: ClassVar = {"doc": directives.unchanged, "format": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        address = f"{self.options.get('doc', '')}::{self.arguments[0]}"
        return [_paste(self, address, style=self.options.get("format", ""))]


class PasteFigure(Figure, SphinxDirective):
    option_spec: ClassVar = {**(Figure.option_spec or {}), "doc": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        address = f"{self.options.pop('doc', '')}::{self.arguments[0]}"
        given = {name: self.options[name] for name in IMAGE_OPTIONS if name in self.options}
        options = {name: " ".join(it) if name == "class" else str(it) for name, it in given.items()}
        made = super().run()
        for image in every(made[0], nodes.image)[:1]:
            image.parent.replace(image, _paste(self, address, image_options=options))
        return made


class PasteMath(MathDirective):
    required_arguments, optional_arguments = 1, 0

    def run(self) -> list[nodes.Node]:
        made = super().run()
        formula: Any = made[-1]
        formula[:] = [_paste(self, self.arguments[0])]
        return made


def _store(course: Course, name: str) -> Path:
    return course.generated / f"glued-{digest(name)}.json"


def keep_glued(app: Sphinx, draft: Draft) -> None:
    glued = {}
    for cell in draft.chapter.cells:
        for output in draft.results.outputs.get(cell["number"], []):
            if scrap := output.get("metadata", {}).get("scrapbook"):
                prefix = scrap.get("mime_prefix", "")
                data = {mime.removeprefix(prefix): it for mime, it in output["data"].items()}
                value = {"data": data, "metadata": output["metadata"]}
                glued[scrap["name"]] = None if cell.get("is_tainted") else value
    path = _store(Course.of(app), draft.name)
    path.unlink(missing_ok=True)
    if glued:
        path.write_text(json.dumps(glued), encoding="ascii")


def paste_glued(app: Sphinx, draft: Draft) -> None:
    stores: dict[str, dict[str, Any]] = {}
    for paste in every(draft.chapter.document, Paste):
        name = draft.name
        if paste["file"]:
            file = app.env.relfn2path(paste["file"], draft.name)[0]
            name = app.env.path2doc(file) or file
            draft.page.pastes_from.add(name)
        if name not in stores:
            path = _store(Course.of(app), name)
            is_there = name in app.env.found_docs and path.exists()
            stores[name] = json.loads(path.read_text(encoding="ascii")) if is_there else {}
        try:
            shown = _shown(paste, stores[name], draft)
        except ValueError as error:
            shown = [nodes.Text("?")]
            if not draft.results.failures:
                complain(paste, str(error))
        paste.parent.replace(paste, shown)


def _shown(paste: Paste, store: dict[str, Any], draft: Draft) -> list[nodes.Node]:
    key, how, style = paste["key"], paste["how"], paste.get("style", "")
    if key not in store:
        advice = "For a value from another page, write `page.md::name`."
        if not (draft.chapter.runs or paste["file"]):
            advice = "This chapter is set not to run, and has no saved output that does."
        raise ValueError(f"No cell glues `{key}`. {advice}")
    if store[key] is None:  # Computed from a withheld solution.
        text = nodes.Text("?" if how == "math" else str(WITHHELD))
        return [text if how == "math" or paste.get("is_inline") else nodes.paragraph("", "", text)]
    data = dict(store[key]["data"])
    if not data:
        raise ValueError(f"`{key}` displayed itself, and gave `glue` nothing to keep.")
    if number := NUMPY_SCALAR.fullmatch(data.get("text/plain", "")):
        data["text/plain"] = number[1]
    if how in FORMS and FORMS[how] not in data:
        raise ValueError(f"`{key}` has no {FORMS[how]} form for {{glue:{how}}}.")
    options = draft.chapter.options
    options = options.copy(
        render_image_options=options.render_image_options | paste.get("image_options", {}),
        render_markdown_format=(how == "md" and style) or options.render_markdown_format,
    )
    forms = Forms(draft, paste, options, paste.get("is_inline", False))
    if how == "text":
        return [nodes.Text(_formatted(data["text/plain"], style))]
    if how == "math":
        return [nodes.Text(strip_latex_delimiters(data["text/latex"]))]
    data = {FORMS[how]: data[FORMS[how]]} if how in FORMS else data
    return forms.of_output({**store[key], "data": data, "output_type": "display_data"})


def _formatted(text: str, style: str) -> str:
    try:
        return str(format_plain_text(text, style))
    except TypeError, ValueError:
        raise ValueError(f"{text} cannot be written in the format `{style}`.") from None


def setup(app: Sphinx) -> None:
    add_role = partial(app.add_role_to_domain, "glue", override=True)
    add_directive = partial(app.add_directive_to_domain, "glue", override=True)
    app.add_role("glue", PasteRole(), override=True)
    app.add_directive("glue", PasteBlock, override=True)
    for how in ("", "any", "text", "md"):
        add_role(how, PasteRole())
        add_directive(how, PasteBlock)
    add_directive("figure", PasteFigure)
    add_directive("math", PasteMath)
    app.connect(RAN, keep_glued)
    app.connect(FILL, paste_glued)
