"""An output comes in several forms. This picks one as JupyterLab would, and makes it nodes."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst.directives.images import Image
from myst_nb.core.config import NbParserConfig
from myst_nb.core.render import strip_ansi, strip_latex_delimiters
from myst_nb.ext.glue import GLUE_PREFIX
from nbformat import from_dict
from selectolax.lexbor import LexborHTMLParser
from sphinx.util.images import get_image_size
from sphinx.util.osutil import relpath

from ...build.course import Course
from ...build.drafts import Draft
from ...runtime.markup import EXPLORER_MIME, FIGURE_MIME, FRAMES_MIME
from ...source.messages import complain
from ...source.nodes import Chart, Drawing, Explorer, HtmlOutput, every
from ...source.parser import parse_piece
from ...source.raw_html import with_formulas
from ..katex import is_tex
from .charts import ChartError, charts_in
from .interactive import interactive_of
from .streams import merged

IMAGES = {"image/svg+xml": "svg", "image/png": "png", "image/gif": "gif", "image/jpeg": "jpg"}
IMAGES |= {"image/webp": "webp"}
# JupyterLab's order, on the scale of MyST-NB's `nb_mime_priority_overrides`.
RANKS = {
    FRAMES_MIME: 0,
    EXPLORER_MIME: 0,
    FIGURE_MIME: 1,
    "application/javascript": 20,
    "text/html": 30,
}
RANKS |= {"text/markdown": 33, "text/vnd.mermaid": 34, "text/latex": 36}
RANKS |= dict(zip(IMAGES, (40, 50, 60, 70, 75), strict=True))
RANKS |= {"application/pdf": 90, "application/json": 95, "text/plain": 100}
# What Python prints for an object that has only a picture to show for itself.
BARE_REPR = re.compile(r"\s*+(<[^\n]*>)?\s*")
# The icons that matplotlib's player would fetch, which the site has, and Colab's own buttons.
USELESS = "link[href*='font-awesome'], .colab-df-buttons, .colab-df-container > :is(button, script)"


@dataclass
class Forms:
    draft: Draft
    # The cell, or the place where a glued value is pasted.
    where: nodes.Element
    options: NbParserConfig
    is_inline: bool = False

    def of_outputs(self, outputs: list[dict[str, Any]]) -> list[nodes.Node]:
        joined = merged(from_dict(outputs), across_others=False)
        return [node for output in joined for node in self.of_output(output)]

    def of_output(self, output: dict[str, Any]) -> list[nodes.Node]:
        if output["output_type"] == "stream":
            shown = self.text(output["text"], "stderr" if output["name"] == "stderr" else "stream")
        elif output["output_type"] == "error":
            shown = self.text(strip_ansi(f"{output['ename']}: {output['evalue']}"), "traceback")
        else:
            shown = self.of_data(output["data"], output.get("metadata", {}))
        for node in shown:
            for each in every(node, nodes.Element):
                each.source, each.line = self.where.source, self.where.line
        return shown

    def of_data(self, data: dict[str, Any], metadata: dict[str, Any]) -> list[nodes.Node]:
        for warning in metadata.get("warnings", []):
            complain(self.where, f"{warning} Use another character.", is_error=False)
        try:
            if (charts := charts_in(data)) is not None:
                return [*charts]
        except ChartError as error:
            complain(self.where, str(error))
            return []
        forms = self._ranked(data)
        unknown = [mime for mime in data if mime not in RANKS and not mime.startswith(GLUE_PREFIX)]
        is_text_alone = set(forms) <= {"text/plain"}
        is_bare = BARE_REPR.fullmatch(data.get("text/plain", ""))
        if unknown and is_text_alone and is_bare:
            advice = "Have the cell give an image or HTML, or tag it `remove-output`."
            complain(self.where, f"A page cannot show {unknown[0]}. {advice}")
        for mime in forms:
            if mime in IMAGES:
                return [self.image(mime, data[mime], metadata.get(mime) or metadata)]
            if shown := self._makers[mime](data[mime]):
                return shown
            if mime == "text/latex" and forms[-2:] == [mime, "text/plain"] and is_bare:
                return self.tex(data[mime], is_last_resort=True)
        return []

    def _ranked(self, data: dict[str, Any]) -> list[str]:
        overrides = self.options.mime_priority_overrides
        ranks = RANKS | {
            mime: rank for builder, mime, rank in overrides if builder in ("*", "html")
        }
        known = (mime for mime in data if mime in RANKS and ranks[mime] is not None)
        return sorted(known, key=lambda mime: ranks[mime] or 0)

    @property
    def _makers(self) -> dict[str, Callable[[Any], list[nodes.Node]]]:
        return {
            FRAMES_MIME: lambda content: interactive_of(content, self.where, self.of_outputs),
            EXPLORER_MIME: self.explorer,
            FIGURE_MIME: self.drawing,
            "application/javascript": self.script,
            "text/html": self.html,
            "text/markdown": self.markdown,
            "text/vnd.mermaid": lambda text: [Chart(library="mermaid", content=text)],
            "text/latex": self.tex,
            "application/pdf": self.pdf,
            "application/json": lambda it: self.text(json.dumps(it, ensure_ascii=False, indent=2)),
            "text/plain": self.text,
        }

    def text(self, text: str, kind: str = "text_plain") -> list[nodes.Node]:
        options = self.options
        if self.is_inline:
            return [nodes.inline(text, text, classes=["output", kind])]
        lexer = options.render_error_lexer if kind == "traceback" else options.render_text_lexer
        # Pygments is slow to find out that there are no colours.
        lexer = "none" if lexer == "myst-ansi" and "\x1b" not in text else lexer
        return [nodes.literal_block(text, text, language=lexer or "none", classes=["output", kind])]

    def html(self, html: str) -> list[nodes.Node]:
        # Parsed on its own, so that a tag left open cannot swallow the rest of the page.
        body = LexborHTMLParser(f"<body>{html}").body
        for part in body.css(USELESS) if body else ():
            part.remove()
        # In an output, dollar signs around anything but a formula are only dollar signs.
        pieces = with_formulas((body and body.inner_html) or "", self.where.line or 0, is_tex)
        return [*pieces] if self.is_inline else [HtmlOutput("", *pieces)]

    def script(self, code: str) -> list[nodes.Node]:
        # As in Jupyter, the code finds its place as `element`.
        code = re.sub("(?i)</script", r"<\\/script", code)
        call = f"((element) => {{\n{code}\n}})(document.currentScript.parentElement)"
        return [HtmlOutput("", nodes.raw("", f"<script>{call}</script>", format="html"))]

    def markdown(self, text: str) -> list[nodes.Node]:
        dialect, line = self.options.render_markdown_format, self.where.line or 0
        return parse_piece(self.draft.chapter, text, line, dialect, is_inline=self.is_inline)

    def tex(self, text: str, *, is_last_resort: bool = False) -> list[nodes.Node]:
        """One formula, or a sentence with formulas in it. Nothing for a table meant for print."""
        tex = strip_latex_delimiters(text)
        is_marked = tex != text.strip() or tex.startswith("\\")
        if is_marked and (is_tex(tex) or is_last_resort):
            kind = nodes.math if self.is_inline else nodes.math_block
            return [kind(tex, tex, nowrap=False, number=None)]
        return self.markdown(text) if "$" in tex or not is_marked else []

    def image(self, mime: str, content: str, details: dict[str, Any]) -> nodes.image:
        is_text = mime == "image/svg+xml"
        uri = self.save(content.encode() if is_text else base64.b64decode(content), IMAGES[mime])
        image = nodes.image(uri, uri=uri, alt=details.get("alt") or "")
        for name, value in self.options.render_image_options.items():
            try:
                reader: Any = (Image.option_spec or {})["class" if name == "classes" else name]
                image["classes" if name == "class" else name] = reader(value)
            except KeyError, ValueError:
                complain(self.where, f"The image option `{name}: {value}` is not understood.")
        size = details.get("width"), details.get("height")
        if size[1] and not size[0]:
            image.setdefault("height", str(size[1]))
        size = size if size[0] else get_image_size(str(self.draft.root / uri[1:])) or size
        is_sized = self.is_inline or {"width", "height", "scale", "align"} & image.attributes.keys()
        if isinstance(size[0], int | float) and not is_sized:
            image["size"] = size
        return image

    def pdf(self, content: str) -> list[nodes.Node]:
        uri = self.save(base64.b64decode(content), "pdf")
        return [nodes.paragraph("", "", nodes.reference("", "PDF", refuri=uri))]

    def drawing(self, figure: dict[str, Any]) -> list[nodes.Node]:
        files = {
            language: {theme: self.save(svg.encode(), "svg") for theme, svg in themes.items()}
            for language, themes in figure["svg"].items()
        }
        return [Drawing(files=files, alt=figure["alt"], size=(figure["width"], figure["height"]))]

    def explorer(self, payload: dict[str, Any]) -> list[nodes.Node]:
        return [Explorer("", *self.drawing(payload["still"]), html=payload["html"])]

    def save(self, content: bytes, suffix: str) -> str:
        """The address of a file with this content, from the course's top."""
        name = f"{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        path = Course.of(self.draft.app).generated / name
        if not path.exists():
            path.write_bytes(content)
        return "/" + Path(relpath(path, self.draft.root)).as_posix()
