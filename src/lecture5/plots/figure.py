"""A matplotlib figure that is drawn once and shown in either language and either theme."""

import base64
import io
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib as mpl
from cycler import cycler
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text as Label
from matplotlib.ticker import FixedFormatter, FixedLocator

from lecture5._fonts import register_chinese_font
from lecture5.plots.style import INK, MUTED, ON_DARK, PAPER, PLAIN, RULE
from lecture5.plots.words import Words
from lecture5.text import JOIN, LANGUAGE_TAGS, as_text

FIGURE_TYPE = "application/vnd.lecture5.figure+json"
PIXELS_PER_INCH = 96
# Five inches shrink to 343 px on a phone, where these points come to 11 px.
FONT_SIZE = 11.5


class BookFigure(Figure):
    """A figure with alt text, whose `Text` labels follow the reader's language."""

    def __init__(self, *, alt: Words, **options: Any) -> None:
        super().__init__(**options)
        self.alt = as_text(alt)

    def draw(self, renderer: Any) -> None:
        """Draw with a font that has Chinese, wherever the author chose no other."""
        families = [register_chinese_font(), "DejaVu Sans"]
        for label in self.findobj(Label):
            keeps_bold = label.get_fontweight() != "normal" and label.get_text().isascii()
            if label.get_fontfamily() == ["sans-serif"] and not keeps_bold:
                label.set_fontfamily(families)
        super().draw(renderer)

    def payload(self) -> dict[str, Any]:
        """The figure as SVG for each language and theme, with its alt text and size."""
        width, height = self._pixels()
        return {
            "svg": {language: _themed(self._svg(language)) for language in LANGUAGE_TAGS},
            "alt": {"zh": self.alt.zh, "en": self.alt.en},
            "width": width,
            "height": height,
        }

    def __repr__(self) -> str:
        return f"<Figure: {self.alt.en}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        _keep_inline_backend_out()
        if os.environ.get("LECTURE5_HOST") == "build":
            return {FIGURE_TYPE: self.payload(), "text/plain": repr(self)}
        png = io.BytesIO()
        with self._speaking("both"):
            self.savefig(png, format="png", dpi=2 * PIXELS_PER_INCH, facecolor=PAPER)
        width, height = self._pixels()
        return (
            {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": repr(self)},
            {"image/png": {"width": width, "height": height, "alt": str(self.alt)}},
        )

    def _pixels(self) -> list[int]:
        return [round(float(inches) * PIXELS_PER_INCH) for inches in self.get_size_inches()]

    def _svg(self, language: str) -> str:
        svg = io.StringIO()
        settings: Any = {"svg.hashsalt": "lecture5", "svg.fonttype": "path", "savefig.bbox": None}
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        with mpl.rc_context(settings), self._speaking(language):
            self.savefig(svg, format="svg", transparent=True, metadata=no_metadata)
        return _compact(svg.getvalue())

    @contextmanager
    def _speaking(self, language: str) -> Iterator[None]:
        with ExitStack() as undo:
            for axes in self.findobj(Axes):
                # Layout starts from the last one's result, which would make a redraw differ.
                if (cell := axes.get_subplotspec()) and axes.get_in_layout():
                    undo.callback(axes.set_subplotspec, cell)
                # Tick labels are written afresh by their formatter at every draw.
                for axis in (axes.xaxis, axes.yaxis):
                    formatter, places = axis.get_major_formatter(), axis.get_majorticklocs()
                    ticks = [str(tick) for tick in formatter.format_ticks(list(places))]
                    if any(JOIN in tick for tick in ticks):
                        undo.callback(axis.set_major_locator, axis.get_major_locator())
                        undo.callback(axis.set_major_formatter, formatter)
                        axis.set_major_locator(FixedLocator(list(places)))
                        axis.set_major_formatter(
                            FixedFormatter([_translate(tick, language) for tick in ticks])
                        )
            for label in self.findobj(Label):
                if JOIN in (text := label.get_text()):
                    undo.callback(label.set_text, text)
                    label.set_text(_translate(text, language))
            yield


def _translate(text: str, language: str) -> str:
    if text.count(JOIN) > 1 and "\n" in text:
        return "\n".join(_translate(line, language) for line in text.split("\n"))
    if language == "both":
        return text.replace(JOIN, "\n")
    return text.split(JOIN)[0 if language == "zh" else -1]


def _compact(svg: str) -> str:
    def shorten(path: re.Match[str]) -> str:
        return " ".join(re.sub(r"(\.\d\d)\d+", r"\1", path[0]).split())

    svg = re.sub(r'(?<= )d="[^"]*"', shorten, svg[svg.index("<svg") :])
    return re.sub(r">\s+<", "><", svg)


def _themed(svg: str) -> dict[str, str]:
    # Matplotlib writes no colour for a black fill, so black is whatever the root says.
    light = svg.replace("<svg ", f'<svg fill="{INK}" ', 1)
    light = light.replace("#000000", INK).replace("#ffffff", PAPER)
    return {"light": light, "dark": re.sub("|".join(ON_DARK), lambda m: ON_DARK[m[0]], light)}


def _keep_inline_backend_out() -> None:
    """Once pyplot is in use, IPython would draw every `Figure` again, in its own way."""
    shell: Any = get_ipython()
    if shell:
        for kind in ("image/png", "image/jpeg", "image/svg+xml", "application/pdf"):
            shell.display_formatter.formatters[kind].for_type(BookFigure, lambda _: None)


def style_axes(axes: Axes, size: float = FONT_SIZE) -> None:
    """Give `axes` the book's look."""
    axes.set_prop_cycle(cycler(color=[style.outline for style in PLAIN]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(RULE)
    axes.tick_params(color=RULE, labelcolor=MUTED, labelsize=size - 0.5, length=3)
    axes.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
    for label in (axes.xaxis.label, axes.yaxis.label):
        label.set(fontsize=size, color=MUTED)
