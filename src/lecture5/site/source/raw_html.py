"""Formulas inside raw HTML, which Jupyter typesets and Markdown passes over."""

import re
from collections.abc import Callable
from html import unescape

from docutils import nodes

# Tags and code come first, so that they are passed over.
HTML_PARTS = re.compile(
    r"<(?P<tag>script|style|pre|code|textarea)\b.*?(?:</(?P=tag)>|\Z)"
    r"|<!--.*?(?:-->|\Z)|<[a-zA-Z/][^>]*+(?:>|\Z)"
    r"|\$\$(?P<display>.+?)\$\$|(?<!\\)\$(?P<inline>(?:[^$<]|<(?!/))+)\$(?!\d)",
    re.DOTALL,
)


def with_formulas(
    html: str, line: int, is_formula: Callable[[str], bool] = bool
) -> list[nodes.Element]:
    """The HTML as raw pieces, with a formula between each two."""
    pieces: list[nodes.Element] = []
    done = 0
    for match in HTML_PARTS.finditer(html):
        tex = unescape(match["display"] or match["inline"] or "")
        if tex and is_formula(tex):
            kind = nodes.math_block if match["display"] else nodes.math
            pieces.append(nodes.raw("", html[done : match.start()], format="html"))
            pieces.append(kind(tex, tex, nowrap=False, number=None))
            pieces[-2]["has_sequel"] = pieces[-1]["has_sequel"] = True
            line += html.count("\n", done, match.start())
            pieces[-1].line, done = line, match.end()
    return [*pieces, nodes.raw("", html[done:], format="html")]
