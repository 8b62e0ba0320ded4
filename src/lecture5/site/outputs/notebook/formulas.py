"""Formulas as Jupyter's MathJax needs them, which takes less than the pages' KaTeX."""

import re
from collections.abc import Iterator

from docutils import nodes

from ...source.nodes import Box, ancestors, enclosing
from .markdown import Item, Writer, block, inline

NESTED = re.compile(r"\\begin\{(?:.*\\end\{[^{}]*\}|.*)|\\substack\{(?:.*\}|.*)|\\&", re.DOTALL)
TAG = re.compile(r"\\tag\*?\s*\{[^{}]*\}")
KATEX_ONLY = {
    "bm": r"[1]{\boldsymbol{#1}}",
    **{name: rf"{{\mathbb{{{name}}}}}" for name in "RNZ"},
    **{f"arg{end}": rf"{{\operatorname*{{arg\,{end}}}}}" for end in ("max", "min")},
}
# Jupyter finds a formula before it reads the quote or the table around it.
ON_ONE_LINE = nodes.Admonition | nodes.block_quote | nodes.entry | Box


def definitions_for(text: str, course_macros: tuple[str, ...]) -> list[str]:
    """A formula that defines the commands which `text` uses, and neither it nor MathJax does."""
    used = set(re.findall(r"\\([A-Za-z]+)", text))
    own = {re.split(r"[\\}]", macro)[2] for macro in course_macros}
    defined = own | set(re.findall(r"\\(?:\w*command|def|DeclareMathOperator)\W*(\w+)", text))
    needed = [
        rf"\newcommand{{\{name}}}{it}" for name, it in KATEX_ONLY.items() if name in used - defined
    ]
    needed += course_macros if used & own else ()
    return [f"${' '.join(needed)}$"] if needed else []


@block.register
def _display(formula: nodes.math_block, writer: Writer) -> Iterator[Item]:
    tex = re.sub(r"\n\s*\n", "\n", formula.astext().strip())
    outside = NESTED.sub("", tex)
    if "&" in outside or "\\\\" in outside:
        rows = "aligned" if "&" in outside else "gathered"
        tags = "".join(TAG.findall(tex)[:1])
        tex = rf"\begin{{{rows}}}{TAG.sub('', tex)}\end{{{rows}}}{tags}"
    if (number := formula.get("shown_number")) and tex and r"\tag" not in tex:
        tex += rf" \tag{{{number}}}"
    if any(isinstance(each, ON_ONE_LINE) for each in ancestors(formula)):
        yield tex and f"$${_on_one_line(tex, formula)}$$"
    else:
        yield tex and f"$$\n{tex}\n$$"


@inline.register
def _inline(formula: nodes.math, writer: Writer) -> str:
    return f"${_on_one_line(formula.astext(), formula)}$"


def _on_one_line(tex: str, formula: nodes.Element) -> str:
    if enclosing(formula, nodes.entry):
        tex = tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
    return " ".join(tex.split()) + " " * tex.rstrip().endswith("\\")


inline.register(nodes.math_block, lambda node, writer: "".join(map(str, block(node, writer))))
