"""Naming headings by their words, in any script, so that links outlive other headings."""

import re

from docutils import nodes

from ...text import JOIN
from .nodes import HtmlOutput, every

HTML_ANCHOR = re.compile(r"""<\w[^<>]*?\s(?:id|name)=["']?([^"'\s>]+)""")
# By each name that a link may use: the line, the id and the words. MyST resolves links with it.
Anchors = dict[str, tuple[int | None, str, str]]


def slug_of(title: str) -> str:
    words = re.sub(r"[^\w\-– ]", "", title.lower()).strip()
    return re.sub("[ –]", "-", words) or "section"


def words_of(title: nodes.Node) -> str:
    """Its text, without raw HTML's tags or an image's description."""
    texts = every(title, nodes.Text)
    return "".join(
        each.astext() for each in texts if not isinstance(each.parent, nodes.raw)
    ).strip()


def give_id(node: nodes.Element, words: str, document: nodes.document) -> str:
    identifier = base = slug_of(words)
    count = 0
    while identifier in document.ids:
        count += 1
        identifier = f"{base}-{count}"
    node["ids"].append(identifier)
    document.ids[identifier] = node
    return identifier


def ensure_title(document: nodes.document, title: str) -> None:
    if not document.next_node(nodes.section):
        body, document.children = document.children, []
        document += nodes.section("", nodes.title("", title), *body, is_heading=True)


def name_headings(document: nodes.document) -> Anchors:
    anchors: Anchors = {}
    for node in every(document, nodes.section | nodes.rubric | nodes.raw):
        if isinstance(node, nodes.raw) and not isinstance(node.parent, HtmlOutput):
            for anchor in HTML_ANCHOR.findall(node.astext()):
                anchors.setdefault(anchor, (node.line, anchor, anchor))
        if not node.get("is_heading"):
            continue
        title = words_of(node[0] if isinstance(node, nodes.section) else node)
        titles = title.split(JOIN)
        identifier = give_id(node, titles[-1], document)
        # Jupyter keeps the capitals in its anchors, and Jupyter Book only what is ASCII.
        forms = (slug_of, lambda words: words.replace(" ", "-"), nodes.make_id)
        aliases = [alias for each in titles for form in forms if (alias := form(each))]
        for alias in (identifier, *aliases):
            anchors.setdefault(alias, (node.line, identifier, title))
    return anchors
