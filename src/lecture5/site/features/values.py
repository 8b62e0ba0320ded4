"""Computed numbers in prose, {eval}`x:.2f`, and in formulas, \\eval{x:.2f}."""

import json
import re
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective, SphinxRole

from ..build.drafts import FILL, Draft
from ..outputs.html.elements import draw, element
from ..outputs.labels import WITHHELD
from ..source.chapter import IN_TEX, Expression
from ..source.messages import complain
from ..source.nodes import Formula, Value, every

EXPONENT = re.compile(r"(?<=\d)e\+?(-?)0*(\d+)\b")
NEARBY = 200
ENDS_IN_A_NUMBER = re.compile(r"(?:(?<![\^_])\d|\\eval\{[^{}]*\}(?:\\[,;:]|\\ ?)?)\Z")
GREEK = "(?i:alpha|beta|gamma|delta|theta|kappa|lambda|mu|nu|pi|rho|sigma|tau|phi|omega)"
TAKES_A_FACTOR = "eval|sqrt|bar|hat|tilde|vec|overline|widehat|mathbf|boldsymbol"
ENDS_IN_A_FACTOR = re.compile(
    rf"(?:[\d)]|(?<!\\)!|\\right\]|(?<![\\A-Za-z])[A-Za-z]+|\\{GREEK}"
    rf"|(?:\\(?:{TAKES_A_FACTOR})|[\^_]|\}})\{{[^{{}}]*\}})(?:\\,)?\Z"
)
OPENS_A_GROUP = re.compile(r"(?<![A-Za-z^_}\]])\{\Z")
NUMERIC_FRACTION = re.compile(r"\\[dt]?frac\{?\d")
# With a format such as `:+.2f`, the author means its sign as the operator.
SIGNED_FORMAT = re.compile(r":\+[\w.,%]*\Z")
SHORT_VALUE = 30
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class ValueRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        value = Value(code=self.text)
        self.set_source_info(value)
        return [value], []


class ValueBlock(SphinxDirective):
    required_arguments, final_argument_whitespace = 1, True

    def run(self) -> list[nodes.Node]:
        value = Value(code=self.arguments[0])
        self.set_source_info(value)
        return [nodes.paragraph("", "", value)]


def as_prose(value: str) -> str:
    value = EXPONENT.sub(lambda m: f"\u00a0×\u00a010{(m[1] + m[2]).translate(SUPERSCRIPTS)}", value)
    return re.sub(r"(?<![\w.])-(?=\d)", "−", value)


def as_tex(value: str) -> str:
    value = EXPONENT.sub(r"\\times 10^{\1\2}", value).replace("%", r"\%")
    value = re.sub(r"(?<![A-Za-z])[A-Za-z]{2,}(?=\()", r"\\mathrm{\g<0>}", value)
    return re.sub(r"(?<=\d),(?=\d)", "{,}", value)


def fill_values(draft: Draft) -> None:
    """Give each value, and each formula that holds one, a text for each version of its drill."""

    def values(node: nodes.Element, expression: Expression | None) -> list[Any]:
        if expression is None:
            complain(node, "An expression in a cell's output or settings is not evaluated.")
        elif not draft.chapter.runs:
            complain(node, "This needs the chapter's code, which is set not to run.")
        computed = (expression and draft.results.values.get(expression)) or ["?"]
        if expression in draft.chapter.tainted_expressions:
            return [str(WITHHELD) if isinstance(node, Value) else "?"] * len(computed)
        return computed

    for node in every(draft.chapter.document, Value | Formula):
        if isinstance(node, Value):
            node["versions"] = [as_prose(each) for each in values(node, node.get("expression"))]
        elif "expressions" in node:
            rows = zip(*(values(node, each) for each in node["expressions"]), strict=False)
            node["versions"] = [_filled(node.astext(), row) for row in rows]
        else:
            continue
        node[:] = [nodes.Text(node["versions"][0])]


def _filled(tex: str, row: tuple[str, ...]) -> str:
    numbers = iter(row)

    def filled(place: re.Match[str]) -> str:
        value = as_tex(next(numbers))
        before = tex[max(0, place.start() - NEARBY) : place.start()].rstrip()
        after = tex[place.end() : place.end() + NEARBY].lstrip()
        if OPENS_A_GROUP.search(before) and after.startswith("}"):
            before, after = before[:-1].rstrip(), after[1:].lstrip()
        is_whole = SIGNED_FORMAT.search(place[1]) or _stands_alone(value, before, after)
        return f"{{{value}}}" if is_whole else f"{{({value})}}"

    return IN_TEX.sub(filled, tex)


def _stands_alone(value: str, before: str, after: str) -> bool:
    """False where it would be misread without brackets: −3², 2 −3, or 2 3 for two times three."""
    is_signed, is_product = value.startswith("-"), "\\times" in value or "/" in value
    if (is_signed or is_product) and after.startswith(("^", "!")):
        return False
    if is_product and before.endswith(("/", "\\div")):
        return False
    if value[-1:].isdigit() and NUMERIC_FRACTION.match(after):
        return False
    if is_signed:
        return not ENDS_IN_A_FACTOR.search(before)
    return not (value[:1].isdigit() and ENDS_IN_A_NUMBER.search(before))


def versions_attribute(versions: list[str]) -> dict[str, str]:
    """What "New numbers" needs in order to swap a piece of HTML, if it varies at all."""
    varies = len(set(versions)) > 1
    return {"data-versions": json.dumps(versions, ensure_ascii=False)} if varies else {}


def _html(value: Value) -> list[nodes.Node]:
    attributes = versions_attribute([escape(version) for version in value["versions"]])
    # Keeps Gamma(78, 6) on one line.
    css_class = "l5-unbroken" if len(value.astext()) <= SHORT_VALUE else ""
    return [element("span", css_class, *value.children, **attributes)]


def setup(app: Sphinx) -> None:
    app.add_role("eval", ValueRole(), override=True)
    app.add_directive("eval", ValueBlock, override=True)
    app.connect(FILL, lambda _, draft: fill_values(draft))
    draw(app, Value, _html)
