"""Removing an author's comments from HTML, TeX and Mermaid, whose source a page carries."""

import re
from typing import Any

import yaml
from docutils import nodes

from .messages import complain
from .nodes import Chart, Formula

COMMENT = re.compile(r"(<(script|style|textarea)\b.*?(?:</\2>|\Z))|<!--.*?(?:-->|\Z)", re.DOTALL)
# After a digit, or in a formula's text, people mean a percent sign.
TEX_COMMENT = re.compile(r"(\\(?:text\w*|mbox)\s*\{[^{}]*\}|\\.|\d%)|%.*")
# A word after such a sign could be the text of a comment.
AMBIGUOUS_PERCENT = re.compile(r"\d%[ \t]*(?:[A-Za-z]{3}|[\u3400-\u9fff])")
TEX_TEXT = re.compile(r"\\(?:text\w*|mbox)\s*\{[^{}]*\}")
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?\n)---[ \t]*\n", re.DOTALL)
# `%%{` opens a directive, which configures the diagram.
COMMENT_LINE = re.compile(r"(?m)^[ \t]*%%(?!\{).*\n?")
DIRECTIVE_OR_STRING = re.compile(r'%%\{.*?\}%%|"[^"]*"', re.DOTALL)


def strip_comments(node: nodes.Element) -> None:
    if isinstance(node, nodes.raw | Formula):
        _strip_html_or_tex_comments(node)
    elif isinstance(node, Chart) and node["library"] == "mermaid":
        _strip_mermaid_comments(node)


def _strip_html_or_tex_comments(node: Any) -> None:
    pattern, opening = (COMMENT, "<!--") if isinstance(node, nodes.raw) else (TEX_COMMENT, "%")
    if opening in node.astext():
        node[:] = [nodes.Text(pattern.sub(r"\1", node.astext()))]
        if "versions" in node:
            node["versions"] = [pattern.sub(r"\1", each) for each in node["versions"]]
        if isinstance(node, Formula) and AMBIGUOUS_PERCENT.search(TEX_TEXT.sub("", node.astext())):
            advice = "Write `\\%` for the sign, or put a space before a comment."
            complain(node, f"This `%` could be a percent sign or start a comment. {advice}")


def _strip_mermaid_comments(chart: Chart) -> None:
    """Remove whole-line comments from the `content` of `chart`, and report any other `%%`."""
    source, header = chart["content"], ""
    if front_matter := FRONT_MATTER.match(source):
        source, header = source[front_matter.end() :], front_matter[0]
        if "#" in header:
            header = f"---\n{_strip_yaml_comments(front_matter[1])}---\n"
    source = COMMENT_LINE.sub("", source)
    # Whether it starts a comment there depends on the type of diagram and on the statement.
    if "%%" in DIRECTIVE_OR_STRING.sub("", source):
        advice = "Put a comment on a line of its own, or write `#37;` for a percent sign."
        complain(chart, f"A `%%` inside a line of this diagram could be published. {advice}")
    chart["content"] = header + source


def _strip_yaml_comments(text: str) -> str:
    """Invalid YAML gives an empty string, since Mermaid's own check has reported it."""
    try:
        return str(yaml.serialize_all(yaml.compose_all(text), allow_unicode=True))
    except yaml.YAMLError:
        return ""
