"""Authors' own Bokeh plots, sent as data for the site's one copy of BokehJS to draw."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from pathlib import PurePosixPath
from typing import Any

from bokeh.embed.bundle import bundle_for_objs_and_resources
from bokeh.embed.util import FromCurdoc, OutputDocumentFor
from bokeh.io.notebook import install_notebook_hook
from bokeh.io.state import curstate
from bokeh.models import Column, GridPlot, Plot, Row, Tabs
from bokeh.models.ui import UIElement
from bokeh.resources import Resources

from ..markup import BOKEH_MIME

__all__ = ["UIElement", "bundle", "install"]

WIDGET_HEIGHT = 50
TAB_HEIGHT = 30
PHONE_WIDTH = 300


def install(publish: Callable[[dict[str, Any]], object]) -> None:
    """Make `show` call `publish`, with or without `output_notebook`."""

    def load(*_: Any, **__: Any) -> None:
        pass

    def show(obj: Any, *_: Any, **__: Any) -> Any:
        for model in obj if isinstance(obj, Sequence) else [obj]:
            publish(bundle(model))

    def refuse_app(*_: Any, **__: Any) -> None:
        raise RuntimeError("A Bokeh app needs a server, which a static site lacks. Use CustomJS.")

    install_notebook_hook("jupyter", load, show, refuse_app, overwrite=True)
    state: Any = curstate()
    reset = state.reset

    def reset_to_notebook() -> None:
        reset()
        state.output_notebook()

    state.reset = reset_to_notebook
    state.output_notebook()


def bundle(model: Any) -> dict[str, Any]:
    """The plot's JSON, the BokehJS files that it needs, and the room to keep for it."""
    changes = dict(_fitting(model))
    originals = {
        each: {name: copy(getattr(each, name)) for name in new} for each, new in changes.items()
    }
    for each, properties in changes.items():
        each.update(**properties)
    # A document for this showing alone, so that the plot can be shown again inside another.
    with OutputDocumentFor([model], apply_theme=FromCurdoc, always_new=True) as document:
        item = {"root_id": model.id, "doc": document.to_json(deferred=False)}
    for each, properties in originals.items():
        each.update(**properties)
    files = bundle_for_objs_and_resources([model], Resources(mode="server")).js_urls
    scripts = [PurePosixPath(str(url)).name for url in files if "/static/js/bokeh" in str(url)]
    needs_python = any(each._callbacks or each._event_callbacks for each in model.references())
    return {
        BOKEH_MIME: {
            "item": item,
            "scripts": scripts,
            "height": _height(model),
            "needs_python": needs_python,
        }
    }


def _fitting(model: Any, *, in_row: bool = False) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The properties that let plots and layouts of a fixed width shrink to a phone's."""
    if not isinstance(model, Plot | Column | Row | GridPlot | Tabs) or model.sizing_mode:
        return
    properties: dict[str, Any] = {"sizing_mode": "stretch_width", "max_width": model.width}
    if in_row:
        properties["min_width"] = min(model.width or PHONE_WIDTH, PHONE_WIDTH)
    if isinstance(model, Row) and isinstance(model.styles, dict):
        properties["styles"] = {"flex-wrap": "wrap"} | model.styles
    yield model, properties
    for child in _children(model):
        yield from _fitting(child, in_row=isinstance(model, Row))


def _children(model: Any) -> list[Any]:
    if isinstance(model, Tabs):
        return [tab[1] if isinstance(tab, tuple) else tab.child for tab in model.tabs]
    children = getattr(model, "children", [])
    return [child[0] if isinstance(child, tuple) else child for child in children]


def _height(model: Any) -> int:
    heights = [_height(child) for child in _children(model) if isinstance(child, UIElement)]
    if isinstance(model, Column):
        return sum(heights)
    if isinstance(model, Row | Tabs):
        return max(heights, default=0) + TAB_HEIGHT * isinstance(model, Tabs)
    if isinstance(model, GridPlot):
        return sum({row: _height(child) for child, row, *_ in model.children}.values())
    return getattr(model, "height", None) or WIDGET_HEIGHT
