"""KaTeX, run at build time, and made to accept the TeX that MathJax lets notebooks use."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from .javascript import Bundle

DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|[gex]?def|let|DeclareMathOp)")
# KaTeX refuses these outside a display formula.
DISPLAY_ONLY = re.compile(r"\\tag\b|\\begin\{(?:align|alignat|eqnarray|equation|gather|split)\*?\}")
REWRITES = [
    (r"\\(?:label|require)\{[^{}]*\}", ""),
    (r"\\(begin|end)\{multline\*?\}", r"\\\1{gather*}"),
    (r"\\(begin|end)\{(?:eqnarray|flalign)\*?\}", r"\\\1{align*}"),
    # As in Jupyter, a formula has a number only when it has a label or a tag.
    (r"\\(begin|end)\{(align|alignat|equation|gather)\}", r"\\\1{\2*}"),
    (r"\\DeclareMathOperator(\*?)\{(\\\w+)\}\{([^{}]*)\}", r"\\gdef\2{\\operatorname\1{\3}}"),
    # MathJax defines a command whether or not it exists; KaTeX must be told which.
    (r"\\(?:re)?newcommand\*?\s*\{?(\\[A-Za-z]+)\}?", r"\\providecommand{\1}{}\\renewcommand{\1}"),
    (r"@\{[^{}]*\}", ""),
    (r"(?<=\d)%", r"\\%"),
    (r"\\(?:mbox|textsc)\b", r"\\text"),
    (r"\\bbox(?:\[[^][]*\])?", ""),
    (r"\\(?:hfill|displaylines)\b", ""),
    ("[’′]", "'"),
    # What is left of a last `\ ` once the formula's end is trimmed.
    (r"(?<!\\)((?:\\\\)*)\\\Z", r"\1"),
    (r"\\style\b", r"\\htmlStyle"),
    (r"\\class\b", r"\\htmlClass"),
    (r"\\cssId\b", r"\\htmlId"),
    (r"\\unicode\{x(\w+)\}", r'\\char"\1 '),
]
# eqnarray has a relation in a column of its own, which align has no room for.
RELATION_COLUMN = re.compile(r"&\s*(=|<|>|\\[a-z]+)\s*&")
PLAIN_TEX = {
    rf"\{command}": rf"\begin{{{environment}}}#1\end{{{environment}}}"
    for command, environment in [
        ("cases", "cases"),
        ("eqalign", "aligned"),
        ("matrix", "matrix"),
        ("pmatrix", "pmatrix"),
    ]
}
ROWS = (r"\begin{aligned}{}", r"\end{aligned}")
TEXT = re.compile(r"(\\text(?:bf|it|rm|tt|sf)?\s*\{)([^{}$]*)\}")
SCRIPT = """
var typesetAll = (requests, macros) => requests.map((it) => typeset(...it, { ...macros }));
var typeset = (tex, displayMode, definitions, macros) => {
  const trust = ({ command }) => command !== "\\\\includegraphics";
  const options = { macros, trust, globalGroup: true, strict: false, maxExpand: 10000 };
  try {
    for (const each of definitions) katex.renderToString(each, { ...options, displayMode: true });
    return { html: katex.renderToString(tex, { ...options, displayMode }) };
  } catch (error) {
    return { error: error.rawMessage ?? error.message };
  }
}
"""


class Request(NamedTuple):
    tex: str
    is_display: bool
    # The page's earlier formulas that define commands.
    definitions: tuple[str, ...] = ()


class Reply(NamedTuple):
    html: str = ""
    error: str = ""


@cache
def _katex() -> Bundle:
    return Bundle("katex.js", SCRIPT)


@lru_cache(maxsize=1000)
def _for_katex(tex: str) -> str:
    for pattern, replacement in REWRITES:
        tex = re.sub(pattern, replacement, tex, flags=re.DOTALL)
    parts = [part.rpartition(r"\end{align*}") for part in tex.split(r"\begin")]
    tex = r"\begin".join(
        RELATION_COLUMN.sub(r"&\1 ", rows) + end + rest for rows, end, rest in parts
    )
    return TEXT.sub(lambda m: m[1] + re.sub(r"(?<!\\)([_%#&])", r"\\\1", m[2]) + "}", tex)


def typeset_all(requests: list[Request]) -> list[Reply]:
    rewritten = [
        (_for_katex(tex), is_display, list(map(_for_katex, definitions)))
        for tex, is_display, definitions in requests
    ]
    replies = (Reply(**it) for it in _katex().call("typesetAll", rewritten, PLAIN_TEX))
    return list(map(_in_rows_if_need_be, requests, replies, strict=True))


def _in_rows_if_need_be(request: Request, reply: Reply) -> Reply:
    """Jupyter Book aligns the rows of any display formula."""
    tex = request.tex
    if reply.error and request.is_display and "&" in tex and not tex.startswith(ROWS[0]):
        [aligned] = typeset_all([request._replace(tex=tex.join(ROWS))])
        return reply if aligned.error else aligned
    return reply


@lru_cache(maxsize=20_000)
def is_tex(text: str) -> bool:
    return not typeset_all([Request(text, True)])[0].error
