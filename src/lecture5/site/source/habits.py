"""Rules that make MyST read Markdown as Jupyter does, where the two would differ."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.myst_blocks.index import line_comment

from .tex_syntax import PRICE, line_text

CODE_SPAN = r"(?<!`)(?P<ticks>`++).+?(?<!`)(?P=ticks)(?!`)"
FORMULA = re.compile(rf"{CODE_SPAN}|\\\$|{PRICE}|(?P<formula>\$[^$]+\$)")
TABLE_RULE = re.compile(r"\A(?=.*\|)[\s|:]*+-[\s|:-]*+")
HTML_TITLE = re.compile(r"(?:<\w[^<>]*>\s*)*?<h1\b[^<>]*>(.+?)</h1>(?:\s*</\w+>)*\s*")
LONGEST_TITLE = 5000
ODD_HEADING = re.compile("#{1,6}[\u00a0\u3000]")
# Stands for a formula's `|` while a table's row is cut into cells.
BAR = "\ue001"


def jupyter_habits(md: MarkdownIt, *, is_notebook: bool) -> None:
    def comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        if not line_comment(state, start, end, silent):
            return False
        if not silent:
            before = line_text(state, start - 1) if start else ""
            # Jupyter shows it, and a wrapped line may start with a percent sign.
            state.tokens[-1].meta["is_doubtful"] = before[-1:].isdigit() or (
                is_notebook and not before
            )
        return True

    interrupting = ["paragraph", "reference", "blockquote"]
    md.block.ruler.at(
        "myst_line_comment", comment, {"alt": [*interrupting, "list", "footnote_def"]}
    )
    md.block.ruler.at("html_block", _html_block, {"alt": interrupting})
    md.block.ruler.before("table", "hide_bars", _hide_bars, {"alt": ["paragraph", "reference"]})
    md.block.ruler.before("heading", "heading_space", _heading_space, {"alt": interrupting})
    md.core.ruler.before("inline", "show_bars", _show_bars)


def _heading_space(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Jupyter lets a no-break or a full-width space follow a heading's `#`."""
    if odd := ODD_HEADING.match(state.src, state.bMarks[start] + state.tShift[start]):
        state.src = f"{state.src[: odd.end() - 1]} {state.src[odd.end() :]}"
    return False


def _hide_bars(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep the `|` of $p(a|b)$ from ending a cell, in the table that starts here if one does."""
    if start + 1 >= end or not TABLE_RULE.fullmatch(line_text(state, start + 1)):
        return False
    last = next((line for line in range(start, end) if state.isEmpty(line)), end) - 1
    first, stop = state.bMarks[start], state.eMarks[last]
    rows = state.src[first:stop]
    if "$" in rows:
        hidden = "\n".join(FORMULA.sub(_without_bars, row) for row in rows.split("\n"))
        state.src = state.src[:first] + hidden + state.src[stop:]
    return False


def _without_bars(match: re.Match[str]) -> str:
    return re.sub(r"(?<!\\)\|", BAR, match[0]) if match["formula"] else match[0]


def _show_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(BAR, "|")


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A blank line ends a block of HTML, but not a comment in it, which must stay one piece."""
    if not html_block(state, start, end, silent):
        return False
    token = None if silent else state.tokens[-1]
    while token and token.content.rfind("<!--") > token.content.rfind("-->") and state.line < end:
        closing = (line for line in range(state.line, end) if "-->" in line_text(state, line))
        state.line = next(closing, end - 1) + 1
        token.content = state.getLines(start, state.line, state.blkIndent, True)
    return True


def with_title(tokens: list[Token], title: object, stem: str) -> list[Token]:
    """Make `<h1>` a heading, and add a title unless the first heading can serve as one."""
    mended: list[Token] = []
    for token in tokens:
        is_html = token.type == "html_block" and not token.level
        if (
            is_html
            and len(token.content) < LONGEST_TITLE
            and (match := HTML_TITLE.fullmatch(token.content))
        ):
            mended += _heading(re.sub("<[^<>]*>", "", match[1]), token.map)
        else:
            mended.append(token)
    levels = [each.tag for each in mended if each.type == "heading_open" and not each.level]
    if not levels or levels[0] == "h1" or not (title or any(it <= levels[0] for it in levels[1:])):
        return mended
    return _heading(re.sub(r"[*_`$<\[]", r"\\\g<0>", str(title or stem)), [0, 1]) + mended


def _heading(text: str, lines: list[int] | None) -> list[Token]:
    words = Token("inline", "", 0, map=lines, level=1, children=[], content=text)
    return [Token("heading_open", "h1", 1, map=lines), words, Token("heading_close", "h1", -1)]
