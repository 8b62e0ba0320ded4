"""Finding formulas as notebooks write them, which is more freely than MyST allows."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

MAX_FORMULA_LINES = 300
# The first dollar sign of "$5 to $10", and that of "$25 depends on $p$".
PRICE = (
    r"\$(?=\d[^$\\^_=]{0,2000}[^$\\^_=A-Za-z0-9)}]\$\d"
    r"|\d[\d,.]{0,30}[^\w$\\^={]{1,30}[^\W\d_]{2}[^$\\^_={]*+(?<=[\s(（，。\u3400-\u9fff])\$(?=\S))"
)
DISPLAY = re.compile(
    r"\$\$(?P<dollars>.+?)\$\$(?:[ \t]*\((?P<label>[\w:.-]+)\)(?=[ \t]*(?:\n|\Z)))?"
    r"|(?P<bare>\\begin\{(?P<name>[A-Za-z]+\*?)\}.*?\\end\{(?P=name)\})"
    # Markdown's escaped brackets, as in \[1\], have nothing of TeX inside.
    r"|\\\\?\[(?P<brackets>(?=\s|[^\]]{0,300}?(?:[\^_=+]|\\[A-Za-z])).+?)\\\\?\]",
    re.DOTALL,
)
INLINE = re.compile(r"\\\\?\((?P<tex>.+?)\\\\?\)", re.DOTALL)
# A formula inside a formula's text, as in $\text{if $x > 0$}$.
OPEN_TEXT = re.compile(r"\$[^$]*\\text\w*+\{[^${}]*+\$")
WITH_TEXT = re.compile(r"\$((?:\\text\w*\{(?:[^{}$]|\$[^$]*\$)*+\}|[^$])++)\$")
OPENING = re.compile(r"\\\\?([(\[]|begin\{[A-Za-z]+\*?\})")
DOLLAR_SIGN = re.compile(PRICE)
UNCLOSED = re.compile(r"\$\$|\\begin\{[A-Za-z]+\*?\}")
DELIMITER = re.compile(r"`[^`]*`|\\\$|\$\$|\\(?:begin|end)\{[A-Za-z]+\*?\}|^\\\[\s*$|\\\]")
FENCE_OR_HEADING = re.compile(r"```|:::|#{1,6} ")


def tex_syntax(md: MarkdownIt) -> None:
    md.block.ruler.disable("math_block", ignoreInvalid=True)
    md.block.ruler.before("lheading", "paragraph_with_formula", _paragraph_with_formula)
    md.inline.ruler.before("math_inline", "notebook_formula", _formula)


def _formula(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    rest = (state.src, state.pos, state.posMax)
    opening = OPENING.match(*rest)
    if opening and _last_place(state.src, _closer_of(opening[1])) < state.pos:
        # Looking for the closer from each of many such openings would take quadratic time.
        kind, content, match = "math_unclosed", opening[0], UNCLOSED.match(*rest)
        if match is None:
            return False
    elif match := DISPLAY.match(*rest):
        kind, content = "math_display", match["dollars"] or match["bare"] or match["brackets"]
    elif match := INLINE.match(*rest):
        kind, content = "math_inline", match["tex"]
    elif OPEN_TEXT.match(*rest) and (match := WITH_TEXT.match(*rest)):
        kind, content = "math_inline", match[1]
    elif match := UNCLOSED.match(*rest):
        kind, content = "math_unclosed", match[0]
    elif match := DOLLAR_SIGN.match(*rest):
        kind, content = "text", "$"
    else:
        return False
    if not silent:
        token = state.push(kind, "", 0)
        token.content = content
        token.info = match.groupdict().get("label") or ""
        token.meta["is_bare"] = bool(match.groupdict().get("bare"))
    state.pos = match.end()
    return True


def line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _closer_of(opening: str) -> str:
    return "\\" + {"(": ")", "[": "]"}.get(opening, opening.replace("begin", "end", 1))


@lru_cache(maxsize=16)
def _last_place(text: str, closer: str) -> int:
    return text.rfind(closer)


def _closer_after(text: str, closer: str | None) -> str | None:
    """The delimiter still awaited at the end of a line, given the one awaited at its start."""
    for delimiter in DELIMITER.findall(text):
        if closer:
            closer = None if delimiter == closer else closer
        elif delimiter.startswith(("$$", "\\begin", "\\[")):
            closer = delimiter.strip().replace("begin", "end").replace("[", "]")
    return closer


def _paragraph_with_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep a formula's lines together, though one looks like a list, a rule or a gap."""
    interrupters = state.md.block.ruler.getRules("paragraph")
    outer, state.parentType = state.parentType, "paragraph"
    line = start
    opened_at: int | None = None
    closer: str | None = None
    while line < end:
        text = line_text(state, line)
        if closer and opened_at is not None:
            if FENCE_OR_HEADING.match(text) or line - opened_at > MAX_FORMULA_LINES:
                break
        elif line > start and (
            state.isEmpty(line) or any(rule(state, line, end, True) for rule in interrupters)
        ):
            break
        was_open, closer = closer, _closer_after(text, closer)
        opened_at = line if closer and not was_open else opened_at
        line += 1
    state.parentType = outer
    if closer or opened_at is None:
        return False
    state.line = line
    state.push("paragraph_open", "p", 1).map = [start, line]
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(start, line, state.blkIndent, False).strip()
    inline.map, inline.children = [start, line], []
    state.push("paragraph_close", "p", -1)
    return True
