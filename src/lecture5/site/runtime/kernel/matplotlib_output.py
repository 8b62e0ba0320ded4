"""Authors' own matplotlib figures: sharp, the same in every build, and able to show Chinese."""

import base64
import io
import logging
import os
import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from ...._fonts import register_chinese_font
from .importing import when_imported

MAX_SVG_BYTES = 300_000
PIXELS_PER_INCH = 96
CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
MISSING_GLYPH = r"Glyph \d+ .*missing from"
# What Chinese notebooks ask for by name. Ours stands in, so that every machine draws alike.
USUAL_CHINESE_FONTS = ("SimHei", "SimSun", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS")

CHINESE_FONT = register_chinese_font()


def install(shell: Any) -> None:
    # matplotlib read its settings before there was a chapter, wherever the build was started.
    if style := os.environ.get("MATPLOTLIBRC"):
        matplotlib.rc_file(style)
    else:
        matplotlib.rcdefaults()
    ours = next(font for font in fontManager.ttflist if font.name == CHINESE_FONT)
    fontManager.ttflist[:0] = [replace(ours, name=name) for name in USUAL_CHINESE_FONTS]
    matplotlib.rcParams["font.family"] = [*matplotlib.rcParams["font.family"], CHINESE_FONT]
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    # Fonts are put right when a figure is drawn; what is still missing then is reported.
    warnings.filterwarnings("ignore", MISSING_GLYPH)
    for name in ("matplotlib.font_manager", "matplotlib.mathtext"):
        logging.getLogger(name).setLevel(logging.ERROR)
    shell.display_formatter.mimebundle_formatter.for_type(Figure, bundle)
    # A page can show only what the inline backend draws, whichever one a notebook asks for.
    shell.enable_matplotlib = partial(lambda enable, *_: enable("inline"), shell.enable_matplotlib)
    library: Any = matplotlib
    library.use = lambda *_, **__: None
    library.figure.Figure.draw = _with_chinese_font(Figure.draw)
    # After each cell pyplot would draw its figures for a window, and there is none.
    when_imported("matplotlib.pyplot", lambda it: setattr(it, "draw_all", lambda force=False: None))


def _with_chinese_font(draw: Callable[..., None]) -> Callable[..., None]:
    """Showing, `savefig` and animations all come through here, after any change of style."""

    @wraps(draw)
    def drawing(figure: Figure, renderer: Any) -> None:
        for text in figure.findobj(Text):
            # A label with a formula is set in one font, with no falling back to another.
            if CHINESE.search(text.get_text()):
                text.set_fontfamily([CHINESE_FONT, "DejaVu Sans"])
        draw(figure, renderer)

    return drawing


def bundle(figure: Figure) -> Any:
    if hasattr(figure, "_repr_mimebundle_"):
        return figure._repr_mimebundle_()
    if figure.get_children() == [figure.patch]:
        return {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", MISSING_GLYPH)
        svg = _save(figure, format="svg", metadata={"Date": None, "Creator": None}).decode()
    points = map(float, re.findall(r'(?:width|height)="([\d.]+)pt"', svg)[:2])
    width, height = (round(length / 72 * PIXELS_PER_INCH) for length in points)
    mime, content = "image/svg+xml", svg
    if len(svg) > MAX_SVG_BYTES:
        mime, content = "image/png", base64.b64encode(_save(figure, format="png")).decode()
    labels = [figure.get_suptitle()]
    for axes in figure.axes:
        labels += [axes.get_title(), axes.get_ylabel(), axes.get_xlabel()]
    missing = {str(each.message) for each in caught if re.match(MISSING_GLYPH, str(each.message))}
    details = {"width": width, "height": height, "alt": "; ".join(filter(None, labels))}
    return {mime: content}, {mime: details, "warnings": sorted(missing)}


def _save(figure: Figure, **options: Any) -> bytes:
    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "lecture5", "svg.fonttype": "path"}):
        figure.savefig(buffer, bbox_inches="tight", dpi=2 * PIXELS_PER_INCH, **options)
    return buffer.getvalue()
