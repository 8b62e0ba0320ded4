"""A comment in code may be written `# 中文 | English`, and each reader gets their half."""

import re
from collections.abc import Iterator

from pygments.lexers import get_lexer_by_name
from pygments.lexers.python import PythonLexer
from pygments.token import Comment
from pygments.util import ClassNotFound

from ...text import Text
from ..project.labels import SEPARATOR, split_pair

OPENING = re.compile(r"(?:#+|//+)\s*")


def iterate_comments(code: str, language: str = "python") -> Iterator[tuple[int, str]]:
    """Yield the zero-based line index and the text of each single-line comment."""
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return
    line_index = 0
    for _, kind, text in lexer.get_tokens_unprocessed(f"{code}\n"):
        if kind in (Comment, Comment.Single):
            yield line_index, text.rstrip()
        line_index += text.count("\n")


def comment_pair(comment: str) -> Text:
    """Each half has the opening mark. Any other comment serves both languages."""
    mark = opening[0] if (opening := OPENING.match(comment)) else ""
    halves = split_pair(comment.removeprefix(mark))
    return Text(mark + halves.zh, mark + halves.en) if mark else Text(comment, comment)


def code_pair(code: str) -> Text:
    """The code with its comments in Chinese, and with them in English."""
    if not SEPARATOR.search(code):
        return Text(code, code)
    pieces = [
        comment_pair(text) if kind is Comment.Single else Text(text, text)
        for _, kind, text in PythonLexer().get_tokens_unprocessed(code)
    ]
    return Text("".join(it.zh for it in pieces), "".join(it.en for it in pieces))
