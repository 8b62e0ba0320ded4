"""A glance at a file's fences and headings, for tools that compare two versions of it.

Nothing that is published comes from here.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin

from .passages import passages_of

DIRECTIVE = re.compile(r"\s*\{([\w:-]+)\}\s*(.*)")

_blocks = MarkdownIt("commonmark").use(colon_fence_plugin).disable(["inline", "reference"])


class Fence(NamedTuple):
    """A directive, or with no name a heading."""

    name: str
    title: str
    content: str
    line: int


def fences_in(text: str, file: str) -> Iterator[Fence]:
    for passage in passages_of(text, file)[1]:
        if passage.kind == "code":
            yield Fence("code-cell", "", passage.text, passage.offset + 1)
        else:
            yield from _fences(passage.text, passage.offset)


def _fences(text: str, offset: int) -> Iterator[Fence]:
    tokens = _blocks.parse(text)
    for index, token in enumerate(tokens):
        line = offset + 1 + (token.map or [0])[0]
        if token.type == "heading_open":
            yield Fence("", tokens[index + 1].content, "", line)
        elif "fence" in token.type and (match := DIRECTIVE.match(token.info)):
            yield Fence(match[1], match[2].strip(), token.content, line)
            if not match[1].startswith("code"):
                yield from _fences(token.content, line)
