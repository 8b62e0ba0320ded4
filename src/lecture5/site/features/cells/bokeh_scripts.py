"""Which BokehJS a page loads: our small bundle if that can draw all of its plots, else Bokeh's."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...outputs.html.assets import bokeh_script
from ...project.fingerprints import ASSETS

COMMON = "bokeh-common.js"
STANDS_IN_FOR = {"bokeh.min.js", "bokeh-widgets.min.js"}
# A callback or a page's own script that calls on the library, and models that a plot defines.
NEEDS_THE_WHOLE = re.compile(r'\bBokeh\b(?! Application")|"defs":\[\{')


@cache
def common_models() -> frozenset[str]:
    exports = Path(__file__).with_name("bokeh_models.js").read_text(encoding="utf-8")
    return frozenset(re.findall(r"\w+(?=[\w\s,]*\} from)", exports))


def _scripts_of(plot: LexborNode) -> list[str]:
    return (plot.attrs["data-scripts"] or "").split()


def _is_common(plot: LexborNode) -> bool:
    models = set()

    def note(each: dict[str, Any]) -> None:
        if each.get("type") == "object":
            models.add(str(each.get("name")))

    json.loads(plot.text(), object_hook=note)
    return STANDS_IN_FOR.issuperset(_scripts_of(plot)) and models <= common_models()


def choose_bokeh(tree: LexborHTMLParser) -> dict[str, Path]:
    """Names the scripts on each plot, and gives their files."""
    plots = tree.css(".l5-bokeh")
    scripts = (it.text() for it in tree.css("script:not(.l5-program > *)"))
    if plots and all(map(_is_common, plots)) and not any(map(NEEDS_THE_WHOLE.search, scripts)):
        for plot in plots:
            plot.attrs["data-scripts"] = COMMON
        return {COMMON: ASSETS / COMMON}
    return {name: bokeh_script(name) for plot in plots for name in _scripts_of(plot)}
