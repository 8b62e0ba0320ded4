"""Numbering figures from an outline of each page, where Sphinx would load every whole tree."""

import pickle
from collections.abc import Iterator
from functools import wraps
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment.collectors.toctree import TocTreeCollector

from ..compat import trees_from
from ..source.nodes import every


def note_outline(env: Any, name: str, document: nodes.document) -> None:
    outline = nodes.Element("", *_numbered_in(document, list(env.domains.values())))
    for node in every(outline, nodes.Node):
        node.document = None
    env.lecture5_outlines[name] = pickle.dumps(outline)


def _numbered_in(parent: nodes.Node, domains: list[Any]) -> Iterator[nodes.Node]:
    for node in parent.children:
        if not isinstance(node, nodes.Element):
            continue
        if isinstance(node, nodes.section):
            yield nodes.section("", *_numbered_in(node, domains), ids=node["ids"])
        elif isinstance(node, addnodes.toctree) or (
            node["ids"] and any(domain.get_enumerable_node_type(node) for domain in domains)
        ):
            yield node.deepcopy()
        else:
            yield from _numbered_in(node, domains)


@wraps(TocTreeCollector.assign_figure_numbers)
def _assign_numbers(collector: TocTreeCollector, env: Any) -> list[str]:
    outlines, whole = getattr(env, "lecture5_outlines", {}), env.get_doctree

    def tree_of(name: str) -> Any:
        return pickle.loads(outlines[name]) if name in outlines else whole(name)

    with trees_from(env, tree_of):
        return list(_assign_numbers.__wrapped__(collector, env))


def setup(app: Sphinx) -> None:
    TocTreeCollector.assign_figure_numbers = _assign_numbers  # type: ignore[method-assign, assignment]
    app.connect("builder-inited", lambda app: vars(app.env).setdefault("lecture5_outlines", {}))
    app.connect("env-purge-doc", lambda _, env, name: env.lecture5_outlines.pop(name, None))
