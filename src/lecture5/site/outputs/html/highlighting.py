"""Cells' code in colour, as Sphinx would write it, but with no need of Sphinx."""

from functools import cache
from typing import Any

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
lazy from ipython_pygments_lexers import IPython3Lexer

LANGUAGE = "ipython3"


@cache
def _tools() -> tuple[Any, Any]:
    return IPython3Lexer(), HtmlFormatter()


def highlight_all(sources: list[str]) -> list[str]:
    return [highlight(source, *_tools()) for source in sources]
