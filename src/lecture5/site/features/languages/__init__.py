"""Two languages in one source: paired blocks, paired titles and the roles for short phrases."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from selectolax.lexbor import LexborHTMLParser
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from ....text import JOIN, LANGUAGE_TAGS
from ...build.drafts import FILL, Draft
from ...outputs.html.elements import draw, element
from ...outputs.html.resources import Resources
from ...outputs.notebook.markdown import Item, Writer, block, inline
from ...project.labels import CHINESE
from ...source.comments import comment_pair
from ...source.messages import complain
from ...source.nodes import Cell, Language, Pair, Phrase, enclosing, every
from . import docstrings
from .titles import check_comments, check_shared_labels, split_titles
from .titles import split_languages as split_languages

PARTNERS = {"zh": "en", "en": "zh"}


class LanguageBlock(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        prose = Language(language=self.name.lower())
        self.set_source_info(prose)
        self.state.nested_parse(self.content, self.content_offset, prose)
        return [prose]


class LanguagePhrase(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        inliner: Any = self.inliner
        children, messages = inliner.parse(self.text, self.lineno - 1, inliner, inliner.parent)
        return [Phrase("", "", *children, language=self.name)], messages


def pair_languages(app: Sphinx, draft: Draft) -> None:
    document = draft.chapter.document
    blocks = every(document, Language)
    check_shared_labels(document, is_bilingual=bool(blocks))
    if not blocks:
        draft.page.language = _language_of(document)
        if draft.chapter.settings.bilingual and draft.chapter.text:
            advice = "Put its prose in paired :::{zh} and :::{en} blocks."
            message = f"The course is bilingual, but this chapter is not translated. {advice}"
            complain(document, message, line=1, is_error=False)
        return
    for parent in {id(each.parent): each.parent for each in blocks}.values():
        parent[:] = list(_paired(parent.children))
    split_titles(app, document)
    check_comments(draft.chapter)


def _language_of(document: nodes.document) -> str:
    """A gloss or two does not make a chapter Chinese, and nor do our own labels or its code."""
    texts = (it for it in every(document, nodes.Text) if JOIN not in it and not enclosing(it, Cell))
    prose = " ".join(
        it for it in texts if not isinstance(it.parent, nodes.FixedTextElement | nodes.raw)
    )
    characters, words = len(CHINESE.findall(prose)), len(re.findall("[A-Za-z]{2,}", prose))
    return "zh" if characters * 4 > words else "en"


def _paired(siblings: list[nodes.Node]) -> Iterator[nodes.Node]:
    waiting: Language | None = None
    for node in [*siblings, None]:
        if waiting and isinstance(node, Language) and node["language"] != waiting["language"]:
            yield Pair("", *((waiting, node) if node["language"] == "en" else (node, waiting)))
            waiting = None
            continue
        if waiting:
            own, wanted = waiting["language"], PARTNERS[waiting["language"]]
            advice = "Add one, and check that each fence is closed and outer ones have more colons."
            complain(
                waiting, f"This {{{own}}} block has no {{{wanted}}} block right after it. {advice}"
            )
            yield waiting
        waiting = node if isinstance(node, Language) else None
        if node is not None and not waiting:
            yield node


def _html(node: Language | Phrase) -> list[nodes.Node]:
    tag, language = "span" if isinstance(node, Phrase) else "div", node["language"]
    return [element(tag, f"l5-{language}", *node.children, lang=LANGUAGE_TAGS[language])]


def _pair_comments(_: Sphinx, resources: Resources, tree: LexborHTMLParser) -> None:
    for comment in () if resources.page.language else tree.css(".highlight :is(.c, .c1)"):
        if (pair := comment_pair(comment.text())).zh != pair.en:
            comment.inner_html = pair.__html__().replace("</span> <span", "</span><span")


@block.register
def _block(node: Language, writer: Writer) -> Iterator[Item]:
    if node["language"] == writer.language:
        yield from writer.blocks(node.children)


@inline.register
def _phrase(node: Phrase, writer: Writer) -> str:
    return writer.words(node) if node["language"] == writer.language else ""


def setup(app: Sphinx) -> None:
    for language in LANGUAGE_TAGS:
        app.add_directive(language, LanguageBlock)
        app.add_role(language, LanguagePhrase())
    app.connect(FILL, pair_languages)
    app.connect("lecture5-page-html", _pair_comments)
    docstrings.setup(app)
    draw(app, Pair, lambda pair: [element("div", "l5-pair", *pair.children)])
    draw(app, Language, _html)
    draw(app, Phrase, _html)
