"""`{study-tool}`: readers analyse a file of their own, in the page's Python."""

from collections.abc import Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ....tables.refusals import MOST_BYTES
from ....text import Text
from ...build.course import Course
from ...outputs.html.elements import draw, element, raw
from ...outputs.notebook.markdown import Item, Writer, block
from ...runtime.browser.limits import Local
from ...source.nodes import every
from ..runner.pages import Program

PICK, EXAMPLE = Text("选择文件", "Choose a file"), Text("试试示例", "Try the example")
PROMISE = Text(
    f"CSV、TSV 或 Excel，最大 {MOST_BYTES // 10**6} MB。文件只在你的浏览器里处理，不会上传。",
    f"CSV, TSV or Excel, up to {MOST_BYTES // 10**6} MB. The file stays in your browser.",
)
ELSEWHERE = Text(
    "网页版在这里有一个分析你自己文件的工具（需要 JavaScript）。"
    "在 Python 里，用 lecture5 的 read_table 读入文件，就能做同样的分析。",
    "On the website, with JavaScript on, a tool here analyses a file of your own. In Python, "
    "read the file with lecture5’s read_table to do the same.",
)


class StudyTool(nodes.General, nodes.Element):
    """The tool's place. It `is_live` if the site has a Python for its pages."""


class StudyToolDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.set_source_info(tool := StudyTool())
        return [tool]


def bring_python(app: Sphinx, doctree: nodes.document) -> None:
    """The page needs a program even if none of its cells has a Run button."""
    for tool in every(doctree, StudyTool):
        tool["is_live"] = Course.of(app).settings.run_in_page
        if tool["is_live"] and not every(doctree, Program):
            doctree += Program(content={"cells": [], "local": Local(), "translations": {}})


def tool_html(tool: StudyTool) -> list[nodes.Node]:
    still = raw(f'<p class="l5-study-still">{ELSEWHERE.__html__()}</p>')
    if not tool.get("is_live"):
        return [still]
    # No `accept`: Android's pickers grey out a CSV file that a chat app has labelled otherwise.
    start = raw(
        f'<div class="l5-study-start l5-needs-script" data-limit="{MOST_BYTES}">'
        f'<input type="file" hidden><button type="button" data-do="pick">{PICK.__html__()}</button>'
        f'<button type="button" data-do="example">{EXAMPLE.__html__()}</button>'
        f"<p>{PROMISE.__html__()}</p></div>"
    )
    return [element("div", "l5-study", still, start)]


@block.register
def _in_notebook(_: StudyTool, writer: Writer) -> Iterator[Item]:
    yield f"> {writer.word(ELSEWHERE)}"


def setup(app: Sphinx) -> None:
    app.add_directive("study-tool", StudyToolDirective)
    app.connect("doctree-read", bring_python)
    draw(app, StudyTool, tool_html)
