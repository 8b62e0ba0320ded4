"""Our small bundle of BokehJS must draw what Bokeh's own would, or give way to it."""

import re

import pytest
from courses import Course, cell

from lecture5.site.features.cells.bokeh_scripts import COMMON, common_models

EVERYDAY = """
from bokeh.layouts import column, row
from bokeh.models import *
from bokeh.plotting import figure, show
import numpy as np

x = np.arange(1.0, 4)
p = figure(height=250, title="T", y_axis_type="log", y_range=(0.5, 9), tooltips="@y{0.0}")
p.line(x, x, legend_label="line")
p.scatter(x, x, size=20, marker="star")
p.step(x, x + 1)
p.patch(x, [1, 3, 1], alpha=0.2)
p.varea(x, x + 3, x + 4)
p.quad(left=1, right=2, bottom=6, top=7)
p.segment(1, 8, 3, 8)
for each in Span(location=2), Label(x=2, y=2, text="L"), Band(base=2, lower=1, upper=2):
    p.add_layout(each)
bars = figure(height=150, x_range=["a", "b"], toolbar_location=None)
bars.vbar(["a", "b"], 0.5, [1, 2])
bars.hbar(1, 0.1, 1)
one, two = Slider(start=0, end=2, value=1, title="s"), RangeSlider(start=0, end=2, value=(0, 1))
one.js_on_change("value", CustomJS(code=""))
widgets = row(Button(), Spacer(width=5), Select(options=["a"]), Div(text="<b>d</b>"))
show(column(one, two, widgets, p, bars, Plot(height=20)))
"""
PLAIN = "from bokeh.models import *\nfrom bokeh.plotting import figure, show\n"
PLAIN += "p = figure(height=99)\np.line([0, 1], [0, 1])\n{}\nshow(p)"
UNCOMMON = {
    "glyph": "p.wedge(0, 0, 1, 0, 1)",
    "webgl": "p.output_backend = 'webgl'",
    "formula": "p.title.text = '$$x$$'",
    "callback": "p.js_on_event('tap', CustomJS(code='Bokeh.documents'))",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pages = {"common": cell(EVERYDAY, "remove-input")}
    pages["whole"] = pages["common"] + "\n<script>window.Bokeh</script>\n"
    pages |= {name: cell(PLAIN.format(code)) for name, code in UNCOMMON.items()}
    course = Course(tmp_path_factory.mktemp("bokeh"))
    course.create({f"{name}.md": f"# Plot\n{text}" for name, text in pages.items()}).build()
    return course


def scripts_of(built, name):
    return built.article(name).css_first(".l5-bokeh").attrs["data-scripts"].split()


def test_every_model_of_the_bundle_looks_as_in_bokehs_own(built, visit):
    used = re.findall(r'"type":"object","name":"(\w+)"', built.article("common").html)
    assert set(used) == common_models()
    assert scripts_of(built, "common") == [COMMON]
    assert "bokeh.min.js" in scripts_of(built, "whole")
    pictures = []
    for name in ("common", "whole"):
        page = visit(built.site, f"{name}.html", viewport={"width": 700, "height": 1000})
        page.wait_for_selector(".l5-bokeh[data-live]")
        index = "(window.Bokeh ?? lecture5Bokeh).index"
        page.wait_for_function(f"{index}.roots.every((view) => view.has_finished())")
        pictures.append(page.locator(".l5-bokeh").screenshot())
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("name", UNCOMMON)
def test_anything_else_gets_the_whole_library(built, name):
    assert scripts_of(built, name)[0] == "bokeh.min.js"


@pytest.mark.parametrize("saves_data", [False, True])
def test_the_first_plots_script_comes_early_unless_data_is_dear(built, visit, saves_data):
    setting = f"""
        Object.defineProperty(navigator, "connection", {{ value: {{ saveData: {saves_data:d} }} }});
        IntersectionObserver.prototype.observe = () => {{}};
        addEventListener("DOMContentLoaded", () => {{
          window.isAsked = Boolean(document.querySelector("script[src*='{COMMON}']"));
        }});"""
    assert visit(built.site, "common.html", setting).evaluate("isAsked") is not saves_data
