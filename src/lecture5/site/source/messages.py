"""Telling an author what is wrong at a place in a chapter's tree."""

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.util import logging

_log = logging.getLogger("lecture5")


def complain(
    where: nodes.Node, message: str, *, line: int | None = None, is_error: bool = True
) -> None:
    """`line` is for a place that has no node of its own, in the file that `where` comes from."""
    source, own_line = get_source_line(where)
    if isinstance(where, nodes.document) or not source:
        source = where.document["source"] if where.document else ""
    place = f"{source}:{line or own_line or ''}"
    _log.warning("%s", message, location=place, extra={"is_error": is_error})
