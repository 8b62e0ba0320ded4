"""Sphinx's HTML, with every word of its own in both languages."""

import posixpath
import re
from functools import lru_cache
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from ....text import JOIN, Text
from ...build.course import Course
from ...project.labels import CHINESE
from ...source.nodes import ancestors, every
from ..labels import ADMONITIONS, MARKER, NUMBERED, UNTITLED_FIGURE
from .highlighting import LANGUAGE, highlight_all

# A wide figure scrolls rather than shrink its labels below this share of their size.
SMALLEST_SCALE = 0.6
QUOTES, LATIN = re.compile("[‘’“”]"), r'<span class="l5-latin">\g<0></span>'
PLAYERS = dict.fromkeys((".mp4", ".webm", ".ogv", ".mov", ".m4v"), "video")
PLAYERS |= dict.fromkeys((".mp3", ".wav", ".ogg", ".m4a"), "audio")


class Translator(HTML5Translator):
    def starttag(self, node: Any, tagname: str, *arguments: Any, **attributes: Any) -> str:
        # For the preview, which marks each error beside its block.
        if self.config.lecture5_preview and getattr(node, "line", None) and tagname != "span":
            attributes["data-line"] = node.line
        return super().starttag(node, tagname, *arguments, **attributes)

    def visit_Text(self, node: nodes.Text) -> None:
        chinese, joined, english = node.astext().partition(JOIN)
        if " -- " in node and isinstance(node.parent, nodes.paragraph):
            # A dash in prose, as autodoc writes it.
            super().visit_Text(nodes.Text(node.replace(" -- ", " – ")))
        elif not joined:
            super().visit_Text(node)
            if QUOTES.search(node) and not self.protect_literal_text and self.is_in_chinese(node):
                self.body[-1] = _latin_quotes_in(_sentence_of(node)).sub(LATIN, self.body[-1])
        else:
            self.body.append(Text(chinese, english).__html__() or " ")

    def is_in_chinese(self, node: nodes.Node) -> bool:
        page = Course.of(self.builder.app).record.pages.get(self.builder.current_docname)
        return (_language_at(node) or (page and page.language)) == "zh"

    def visit_literal_block(self, node: nodes.Element) -> None:
        if not _is_plain_code(node, self.config):
            super().visit_literal_block(node)
            return
        html = Course.of(self.builder.app).errand(highlight_all, node.rawsource)
        start = self.starttag(node, "div", "", CLASS=f"highlight-{LANGUAGE} notranslate")
        self.body.append(f"{start}{html}</div>\n")
        raise nodes.SkipNode

    def visit_raw(self, node: nodes.raw) -> None:
        # A label just above belongs to this node, which docutils writes with no id or not at all.
        self.body += [f'<span id="{escape(each)}"></span>' for each in node["ids"]]
        node["ids"] = []
        super().visit_raw(node)

    def visit_label(self, node: nodes.label) -> None:
        self.body.append('<span class="label">[')

    def depart_label(self, node: nodes.label) -> None:
        """A way back to each mention, of which a reader sees those in their language."""
        self.body.append("]")
        mentions: list[str] = node.parent["backrefs"] if node.parent.tagname == "footnote" else []
        for mention in mentions:
            language = _language_at(self.document.ids.get(mention, node))
            language = language and f"l5-{language}"
            self.body.append(
                f'<a class="l5-back {language}" role="doc-backlink" href="#{mention}">↑</a>'
            )
        self.body.append("</span>")

    def visit_emphasis(self, node: nodes.emphasis) -> None:
        # Chinese has no italics, and marks emphasis with dots.
        node["classes"] += ["l5-han"] if CHINESE.search(node.astext()) else []
        super().visit_emphasis(node)

    def visit_admonition(self, node: nodes.Element, name: str = "") -> None:
        super().visit_admonition(node, name)
        if name in ADMONITIONS:
            node[0] = nodes.title("", str(ADMONITIONS[name]))

    def add_permalink_ref(self, node: nodes.Element, title: str) -> None:
        # For the mouse alone: the page's own contents list links to the same places.
        if node["ids"]:
            hidden = 'aria-hidden="true" tabindex="-1"'
            self.body.append(f'<a class="headerlink" href="#{node["ids"][0]}" {hidden}></a>')

    def visit_image(self, node: nodes.Element) -> None:
        if kind := PLAYERS.get(posixpath.splitext(node["uri"])[1].lower()):
            words = {"aria-label": node["alt"]} if node.get("alt") else {}
            sizes = {"style": f"width: {_length(node['width'])}"} if "width" in node else {}
            tag = self.starttag(
                node, kind, "", src=node["uri"], controls="", playsinline="", **words, **sizes
            )
            self.body.append(f"{tag}</{kind}>")
            raise nodes.SkipNode
        if "size" not in node:
            super().visit_image(node)
            return
        width, height = node["size"]
        size = f'width="{width}"' + (f' height="{height}"' if height else "")
        alt = escape(node["alt"] or UNTITLED_FIGURE.en)
        room = f'style="--smallest: {round(width * SMALLEST_SCALE)}px"'
        image = f'<img src="{escape(node["uri"])}" alt="{alt}" {size}>'
        self.body.append(f'<div class="l5-plate" {room}>{image}</div>')
        raise nodes.SkipNode


def _is_plain_code(block: nodes.Element, config: Any) -> bool:
    has_options = block.get("linenos") or block.get("highlight_args") or config.highlight_options
    is_whole = block.rawsource == block.astext()
    return block.get("language") == LANGUAGE and is_whole and not has_options


def start_highlighting(app: Sphinx, doctree: nodes.document) -> None:
    blocks = every(doctree, nodes.literal_block)
    sources = (it.rawsource for it in blocks if _is_plain_code(it, app.config))
    Course.of(app).errands.send(app.env.docname, highlight_all, sources)


def _language_at(node: nodes.Node) -> str:
    tags = (it["html_attributes"].get("lang") for it in ancestors(node) if "html_attributes" in it)
    return str(next(filter(None, tags), ""))[:2]


def _length(width: str) -> str:
    return f"{width}px" if width.isdigit() else width


def _sentence_of(node: nodes.Text) -> nodes.Element:
    """A mark beside a formula has a span of its own."""
    parent: nodes.Element = node.parent
    return parent.parent if "l5-unbroken" in parent["classes"] else parent


@lru_cache(maxsize=4)
def _latin_quotes_in(sentence: nodes.Element) -> re.Pattern[str]:
    """A Chinese font draws quotation marks a whole character wide, which breaks up Fisher’s."""
    if not CHINESE.search(text := sentence.astext()):
        return QUOTES
    return re.compile("(?<=[A-Za-z])’(?=[A-Za-z])" if "‘" in text else "(?<=[A-Za-z])’")


def name_numbers(html: str) -> str:
    return MARKER.sub(lambda match: NUMBERED[match[1]].__html__(), html)
