"""Splitting the titles in a chapter's tree into two languages, and reporting ambiguous labels."""

from html import unescape

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from ....text import JOIN
from ...compat import add_glossary_term
from ...project.labels import (
    EXPLICIT_SEPARATOR,
    MASK,
    SEPARATOR,
    AmbiguousLabelError,
    find_label_error,
    find_separator,
    mask_text,
)
from ...source.chapter import Chapter
from ...source.comments import OPENING, iterate_comments
from ...source.messages import complain
from ...source.nodes import Cell, ControlLabel, Language, Phrase, Value, enclosing, every


def _flatten_node(node: nodes.Node) -> str:
    """Return the text of an inline node, masked so that only its brackets and words count."""
    if isinstance(node, nodes.Text):
        return str(node)
    if isinstance(node, nodes.math | nodes.literal):
        return mask_text(node.astext())
    if isinstance(node, Value | nodes.raw | nodes.image | nodes.footnote_reference):
        return MASK
    return "".join(map(_flatten_node, node.children)).replace("|", MASK).replace("｜", MASK)


def _flatten_title(title: nodes.Element) -> str:
    return "".join(map(_flatten_node, title.children))


def split_languages(title: nodes.Element) -> bool:
    """Turn the children of `中文 | English` into a phrase for each language, if it is a pair.

    `check_shared_labels` reports an ambiguous `title`, once it is in the tree and has a line.
    """
    title["is_label"] = True
    try:
        span = find_separator(_flatten_title(title))
    except AmbiguousLabelError:
        return False
    if not span:
        return False
    chinese, english = Phrase(language="zh"), Phrase(language="en")
    start, end = span
    for child in title.children:
        length = len(_flatten_node(child))
        if isinstance(child, nodes.Text):
            chinese += [nodes.Text(child[:start])] if start > 0 else []
            english += [nodes.Text(child[max(end, 0) :])] if end < length else []
        else:
            (chinese if start > 0 else english).append(child)
        start, end = start - length, end - length
    title[:] = [chinese, nodes.Text(JOIN), english]
    return True


def _check_label(
    label: str, where: nodes.Element, *, expects_pair: bool = False, line: int | None = None
) -> None:
    if message := find_label_error(label, expects_pair=expects_pair):
        complain(where, message, line=line)


def _check_title(title: nodes.Element, *, is_bilingual: bool) -> None:
    expects_pair = is_bilingual and not enclosing(title, Language)
    _check_label(_flatten_title(title), title, expects_pair=expects_pair)


def split_titles(app: Sphinx, document: nodes.document) -> None:
    """Split the headings, captions, terms and footnotes of a bilingual chapter."""
    for title in every(document, nodes.title | nodes.caption | nodes.rubric | nodes.term):
        if title.get("is_label"):
            continue
        _check_title(title, is_bilingual=True)
        if split_languages(title) and isinstance(title, nodes.term) and title["ids"]:
            _register_glossary_pair(app, title)
    for note in every(document, nodes.footnote):
        for paragraph in (child for child in note if isinstance(child, nodes.paragraph)):
            _check_title(paragraph, is_bilingual=False)
            split_languages(paragraph)


def _register_glossary_pair(app: Sphinx, term: nodes.term) -> None:
    names = [phrase.astext().strip() for phrase in (term[0], term[-1])]
    for name in names:
        add_glossary_term(app, name, term)
    # An index entry is plain text, in which a formula's bar would look like the separator.
    for index in every(term, addnodes.index):
        label = EXPLICIT_SEPARATOR.join(names)
        index["entries"] = [(kind, label, *rest) for kind, _, *rest in index["entries"]]


def check_shared_labels(document: nodes.document, *, is_bilingual: bool) -> None:
    """Check the labels that are split in any chapter: of exercises, controls, index and menu."""
    for node in every(document, nodes.Element):
        labels: list[str | None] = []
        if node.get("is_label"):
            _check_title(node, is_bilingual=is_bilingual)
        elif isinstance(node, ControlLabel):
            labels += [value.en for value in node["values"] if value.zh == value.en]
            parts = (
                unescape(part.astext()) if isinstance(part, nodes.raw) else _flatten_node(part)
                for part in node
            )
            labels.append("".join(parts))
        elif isinstance(node, addnodes.index) and not enclosing(node, nodes.term):
            labels += [part for entry in node["entries"] for part in entry[1].split(";")]
        elif isinstance(node, addnodes.toctree):
            labels += [node["caption"], *(title for title, _ in node["entries"])]
        for label in filter(None, labels):
            _check_label(label, node)


def check_comments(chapter: Chapter) -> None:
    """Check the comments in the cells and listings of a bilingual chapter."""
    for block in every(chapter.document, nodes.literal_block):
        code, cell = block.astext(), enclosing(block, Cell)
        if "output" in block["classes"] or not SEPARATOR.search(code):
            continue
        language = chapter.language if cell else block.get("language", "python")
        for line_index, comment in iterate_comments(code, language):
            line = (cell.line or 0) + line_index if cell else None
            _check_label(OPENING.sub("", comment, 1), block, line=line)
