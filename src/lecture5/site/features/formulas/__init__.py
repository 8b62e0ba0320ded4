"""Formulas, typeset while a page is read, so that a reader needs no script for them."""

import re
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

from ...build.course import Course
from ...build.drafts import PARSED, Draft
from ...outputs.html.elements import element
from ...source.messages import complain
from ...source.nodes import Formula, every
from ..katex import DEFINITION, DISPLAY_ONLY, Request, typeset_all
from ..values import versions_attribute

REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
SHOWN_CHARACTERS = 70
SHORT_FORMULA = 16
PIECE, BREAK = '<span class="katex-base">', '<span class="l5-break"></span>'
OPENING, CLOSING = "（(“《", "，。、；：！？）”》,.;:!?)"


def _is_display(node: Formula) -> bool:
    return isinstance(node, nodes.math_block) or bool(DISPLAY_ONLY.search(node.astext()))


def _with_rows(node: Formula) -> str:
    """In a `{math}` block, a blank line starts another formula."""
    if "label" in node and "versions" not in node and r"\begin" not in node.astext():
        return re.sub(r"(?<!\\)\n\s*\n", r" \\\\ ", node.astext().strip())
    return node.astext()


def _start_typesetting(app: Sphinx, draft: Draft) -> None:
    course, requests = Course.of(app), []
    definitions = course.settings.macros
    for node in every(draft.chapter.document, Formula):
        if "expressions" not in node and not REFERENCE.search(tex := _with_rows(node)):
            requests.append(Request(tex.strip(), _is_display(node), definitions))
            definitions += (tex,) if DEFINITION.search(tex) else ()
    course.errands.send(draft.name, typeset_all, requests)


class Typeset(SphinxTransform):
    default_priority = 205

    def apply(self, **_: object) -> None:
        course = Course.of(self.app)
        definitions = course.settings.macros
        for node in every(self.document, Formula):
            if (tex := _with_rows(node)) != node.astext():
                node[:] = [nodes.Text(tex)]
            if REFERENCE.search(tex):
                # It waits until every formula has its number.
                node["definitions"] = definitions
            elif _typeset(course, node, definitions) and DEFINITION.search(tex):
                definitions += (tex,)


def _typeset(course: Course, node: Formula, definitions: tuple[str, ...]) -> bool:
    versions = [each.strip() for each in node.get("versions") or [node.astext()]]
    requests = (Request(tex, _is_display(node), definitions) for tex in versions)
    replies = [course.errand(typeset_all, request) for request in requests]
    node["html"] = [reply.html for reply in replies]
    if error := next((reply.error for reply in replies if reply.error), ""):
        node["html"] = [f"<code>{escape(versions[0])}</code>"]
        start = " ".join(versions[0].split())[:SHOWN_CHARACTERS]
        advice = "Correct it or, if this is no formula, write each dollar sign as \\$."
        complain(node, f"Bad TeX: {error}\n    {start}\n{advice}")
    return not error


class Number(SphinxPostTransform):
    # Before the notebooks are written.
    default_priority = 140

    def run(self, **_: Any) -> None:
        for node in every(self.document, Formula):
            if node.get("number") and node.get("label"):
                node["shown_number"] = self.number_of(node["label"], node)
            if "definitions" in node:
                versions = node.get("versions") or [node.astext()]
                node["versions"] = [self.with_numbers(tex, node) for tex in versions]
                node[:] = [nodes.Text(node["versions"][0])]
                _typeset(Course.of(self.app), node, node["definitions"])

    def with_numbers(self, tex: str, node: Formula) -> str:
        def numbered(reference: re.Match[str]) -> str:
            Course.of(self.app).page.refers_to_others = True
            number = self.number_of(reference[2], node)
            return f"({number})" if reference[1] else number

        return REFERENCE.sub(numbered, tex)

    def number_of(self, label: str, node: Formula) -> str:
        page, number = self.env.domaindata["math"]["objects"].get(label, (None, "?"))
        if page is None:
            complain(node, f"No formula has the label `{label}`.")
        by_chapter = self.env.toc_fignumbers.get(page, {}).get("displaymath", {})
        numbers = self.config.math_numfig and by_chapter.get(nodes.make_id(f"equation-{label}"))
        return ".".join(map(str, numbers or [number]))


class SetInLine(SphinxPostTransform):
    # After the notebooks and the search index are written.
    default_priority = 190
    formats = ("html",)

    def run(self, **_: Any) -> None:
        course = Course.of(self.app)
        for parent in dict.fromkeys(node.parent for node in every(self.document, Formula)):
            for index, node in enumerate(parent.children):
                if not isinstance(node, Formula):
                    continue
                # One in a bibliography arrives after its page was read.
                if "html" not in node:
                    _typeset(course, node, course.settings.macros)
                if not _is_display(node):
                    _keep_with_punctuation(node, index)


def _keep_with_punctuation(node: Formula, index: int) -> None:
    """A browser would break a line inside n = 4, or between a formula and the comma after it."""
    parent = node.parent
    before, after = (
        parent[i] if 0 <= i < len(parent) and isinstance(parent[i], nodes.Text) else ""
        for i in (index - 1, index + 1)
    )
    opening = str(before)[len(str(before).rstrip(OPENING)) :]
    closing = str(after).removesuffix(str(after).lstrip(CLOSING))
    if closing:
        parent[index + 1] = nodes.Text(str(after).removeprefix(closing))
    if opening:
        parent[index - 1] = nodes.Text(str(before).removesuffix(opening))
    is_short = len(node.astext()) <= SHORT_FORMULA
    if not is_short:
        # It may still break where KaTeX allows, between its pieces.
        node["html"] = [
            html.replace(PIECE, BREAK + PIECE).replace(BREAK, "", 1) for html in node["html"]
        ]
    if is_short or opening or closing:
        parent[index] = element(
            "span", "l5-unbroken", nodes.Text(opening), node, nodes.Text(closing)
        )


def _write(writer: Any, node: Formula) -> None:
    if node.get("is_row"):
        writer.body.append(f"{writer.starttag(node, 'span', '')}</span>")
        raise nodes.SkipNode
    is_display = _is_display(node)
    # A title's copy, in a table of contents, may have been made before it was typeset.
    if "html" not in node:
        course = Course.of(writer.builder.app)
        _typeset(course, node, course.settings.macros)
    versions = node["html"]
    kind = "l5-display" if is_display else "l5-inline"
    tag = "div" if isinstance(node, nodes.math_block) else "span"
    attributes = versions_attribute(versions)
    html = writer.starttag(node, tag, "", CLASS=f"math {kind}", **attributes) + versions[0]
    if "shown_number" in node and "katex-tag" not in versions[0]:
        html += f'<span class="eqno">({node["shown_number"]})</span>'
    writer.body.append(f"{html}</{tag}>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.connect(PARSED, _start_typesetting)
    app.add_transform(Typeset)
    app.add_post_transform(Number)
    app.add_post_transform(SetInLine)
    app.add_html_math_renderer("lecture5", (_write, None), (_write, None))
