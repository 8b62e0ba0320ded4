"""Plotly's, Altair's and Bokeh's outputs as data, which scripts from the site itself then draw.

As HTML or JavaScript, each of them would fetch its library from another host.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...runtime.markup import BOKEH_MIME
from ...source.nodes import Chart

PLOTLY_MIME = "application/vnd.plotly.v1+json"
VEGA_MIME = re.compile(r"application/vnd\.vega(lite)?\.v\d+[+.]json")
SAVED_BOKEH_MIME = "application/vnd.bokehjs_exec.v0+json"
PLOTLY_CALL = re.compile(r"Plotly\.newPlot\(")
PLOTLY_FRAMES = re.compile(r"Plotly\.addFrames\(")
ALTAIR_CALL = re.compile(r"\}\)\((?=\{\")|\bvar spec = ")
BOKEH_DOCUMENT = re.compile(r"\bdocs_json = ")
# Outputs that only load a library, or speak to a running notebook.
LOADER = re.compile(r"window\.PlotlyConfig|Loading BokehJS|window\.mpl = |_bokeh_onload_callbacks")
MAP = re.compile(r"scattergeo|choropleth|(scatter|choropleth|density)map(box)?")
SEPARATOR = re.compile(r"[\s,]*")
PLOTLY_HEIGHT, VEGA_HEIGHT, BOKEH_HEIGHT = 450, 300, 300


class ChartError(Exception):
    pass


def charts_in(data: dict[str, Any]) -> list[Chart] | None:
    """None for an output that is no chart, and an empty list for one that only loads a library."""
    html, script = data.get("text/html", ""), data.get("application/javascript", "")
    if BOKEH_MIME in data:
        return [Chart(library="bokeh", content=data[BOKEH_MIME])]
    if figure := data.get(PLOTLY_MIME):
        has_picture = any(mime.startswith("image/") for mime in data)
        is_drawable = plotly_script() and not is_map(figure)
        return [_plotly(figure)] if is_drawable or not has_picture else None
    if mime := next(filter(VEGA_MIME.fullmatch, data), None):
        return [_vega(data[mime])]
    if SAVED_BOKEH_MIME in data:
        calls = _arguments(BOKEH_DOCUMENT, script)
        return [_bokeh(each) for documents, *_ in calls for each in documents.values()]
    if "plotly-graph-div" in html and (calls := _arguments(PLOTLY_CALL, html)):
        frames = {name: each for name, each, *_ in _arguments(PLOTLY_FRAMES, html)}
        parts = ("data", "layout", "config")
        figures = [(name, dict(zip(parts, given, strict=False))) for name, *given in calls]
        return [_plotly(figure | {"frames": frames.get(name, [])}) for name, figure in figures]
    if "vegaEmbed" in html and (calls := _arguments(ALTAIR_CALL, html)):
        return [_vega(calls[-1][0])]
    return [] if LOADER.search(html) or LOADER.search(script) else None


def plotly_script() -> Path | None:
    """The author's own, so that it understands what their version wrote."""
    plotly = find_spec("plotly")
    folder = Path(plotly.origin).parent if plotly and plotly.origin else None
    return next(folder.glob("package_data/plotly.min.js"), None) if folder else None


def is_map(figure: dict[str, Any]) -> bool:
    """Plotly fetches a map's outlines or tiles from another host."""
    return any(MAP.fullmatch(trace.get("type", "")) for trace in figure.get("data", []))


def _arguments(start: re.Pattern[str], script: str) -> list[list[Any]]:
    """The JSON values that follow each match."""
    found = (list(_values(script, match.end())) for match in start.finditer(script))
    return [values for values in found if values]


def _values(script: str, position: int) -> Iterator[Any]:
    with suppress(ValueError):
        while gap := SEPARATOR.match(script, position):
            # Plotly puts an element's id in single quotes, which JSON lacks.
            if script.startswith("'", gap.end()):
                position = script.index("'", gap.end() + 1) + 1
                yield script[gap.end() + 1 : position - 1]
            else:
                value, position = json.JSONDecoder().raw_decode(script, gap.end())
                yield value


def _plotly(figure: dict[str, Any]) -> Chart:
    height = figure.get("layout", {}).get("height") or PLOTLY_HEIGHT
    return Chart(library="plotly", content=figure, height=height)


def _vega(specification: dict[str, Any]) -> Chart:
    height = specification.get("height")
    height = height if isinstance(height, int) else VEGA_HEIGHT
    return Chart(library="vega", content=specification, height=height)


def _bokeh(document: dict[str, Any]) -> Chart:
    from bokeh.models import widgets

    saved, ours = str(document.get("version")), version("bokeh")
    if saved.partition(".")[0] != ours.partition(".")[0]:
        cause = f"This plot was saved by Bokeh {saved}, which Bokeh {ours} cannot draw."
        raise ChartError(f"{cause} Run the cell again, and save the notebook.")
    text = json.dumps(document)
    names = set(re.findall(r'"name": "(\w+)"', text))
    needs = {
        "bokeh": True,
        "bokeh-gl": '"webgl"' in text,
        "bokeh-widgets": not names.isdisjoint(vars(widgets)),
        "bokeh-tables": not names.isdisjoint(vars(widgets.tables)),
        "bokeh-mathjax": "$$" in text or "TeX" in names,
    }
    scripts = [f"{name}.min.js" for name, is_needed in needs.items() if is_needed]
    item = {"root_id": document["roots"][0]["id"], "doc": document}
    return Chart(
        library="bokeh", content={"item": item, "scripts": scripts, "height": BOKEH_HEIGHT}
    )
