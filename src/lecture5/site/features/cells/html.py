"""Cells and their outputs on a page."""

from html import escape
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from ....text import LANGUAGE_TAGS, Text
from ...outputs.html.elements import draw, element, raw
from ...runtime.markup import bokeh_html, json_script
from ...source.messages import complain
from ...source.nodes import Cell, CellInput, CellOutput, Chart, Drawing, Explorer, HtmlOutput
from .charts import is_map

SHOW = {
    "source": Text("查看代码", "Show the code"),
    "output": Text("查看结果", "Show the output"),
    "content": Text("查看代码和结果", "Show the code and its output"),
    "check": Text("查看检查代码", "Show the checks"),
}
AWAITS_ANSWER = Text(
    "这段代码要用到上面练习的答案，所以没有运行。",
    "This builds on your answer to the exercise above, so it was not run.",
)
IS_TAINTED = Text(
    "这段代码可能要用到尚未公布的解答，所以没有给出运行结果。",
    "This may build on a solution that is not yet released, so it is shown unrun.",
)
NEEDS_PYTHON = "Python callbacks need a server, so these controls do nothing. Use CustomJS."
MAP_ADVICE = "A Plotly map loads its outlines from another host. Have the cell give an image too."


def _cell(cell: Cell) -> list[nodes.Node]:
    if not cell.children:
        return []
    kinds = {"source" if isinstance(part, CellInput) else "output": part for part in cell}
    if "hide-cell" in cell.tags:
        parts = [_folded(cell, "content" if len(kinds) > 1 else next(iter(kinds)), *cell.children)]
    else:
        is_folded = {"source": "hide-input" in cell.tags, "output": "hide-output" in cell.tags}
        parts = [_folded(cell, kind, it) if is_folded[kind] else it for kind, it in kinds.items()]
    if cell.get("awaits_answer"):
        reason = IS_TAINTED if cell.get("is_tainted") else AWAITS_ANSWER
        parts.append(element("p", "l5-aside", nodes.Text(str(reason))))
    box = element("div", "cell l5-scrolls" if cell["scrolls"] else "cell", *parts)
    # As typed too, since a course's own style sheet may name them.
    typed = cell["metadata"].get("tags")
    tags = [*cell.tags, *(typed if isinstance(typed, list) else [])]
    box["classes"] += dict.fromkeys(f"tag_{tag}".replace(" ", "_") for tag in tags)
    return [box]


def _folded(cell: Cell, kind: str, *parts: nodes.Node) -> nodes.Node:
    words = SHOW["check" if "check" in cell.tags else kind]
    summary = nodes.Text(cell["prompt"].replace("{type}", kind) or str(words))
    return element("details", "l5-folded", element("summary", "", summary), *parts)


def _drawing_html(drawing: nodes.Element) -> str:
    """An image for each language and theme. Being lazy, the hidden ones are never fetched."""
    size = 'width="{}" height="{}"'.format(*drawing["size"])
    images = []
    for language, themes in drawing["files"].items():
        alt = escape(drawing["alt"][language])
        images.append(f'<span class="l5-{language}" lang="{LANGUAGE_TAGS[language]}">')
        for theme, file in themes.items():
            images.append(f'<img class="l5-{theme}" src="{quote(file)}" alt="{alt}" {size}>')
        images.append("</span>")
    return f'<div class="l5-figure">{"".join(images)}</div>'


def _explorer(explorer: Explorer) -> list[nodes.Node]:
    [still] = explorer.findall(Drawing)
    return [raw(explorer["html"].replace("<!--still-->", _drawing_html(still)))]


def _chart(chart: Chart) -> list[nodes.Node]:
    library, content = chart["library"], chart["content"]
    if library == "bokeh":
        if content.get("needs_python"):
            complain(chart, NEEDS_PYTHON, is_error=False)
        return [raw(bokeh_html(content))]
    if library == "plotly" and is_map(content):
        complain(chart, MAP_ADVICE, is_error=False)
    # A diagram's text stands in for it until it is drawn.
    inside = f"<pre>{escape(content)}</pre>" if library == "mermaid" else json_script(content)
    room = {"style": f"min-height: {chart['height']}px"} if "height" in chart else {}
    room |= {"role": "img", "aria_label": chart["alt"]} if chart.get("alt") else {}
    return [element("div", "l5-chart", raw(inside), data_library=library, **room)]


def setup(app: Sphinx) -> None:
    draw(app, Cell, _cell)
    draw(app, CellInput, lambda part: [element("div", "cell_input", *part.children)])
    draw(app, CellOutput, lambda part: [element("div", "cell_output", *part.children)])
    draw(app, HtmlOutput, lambda part: [element("div", "output text_html", *part.children)])
    draw(app, Drawing, lambda drawing: [raw(_drawing_html(drawing))])
    draw(app, Explorer, _explorer)
    draw(app, Chart, _chart)
