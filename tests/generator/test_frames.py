"""`ipywidgets.interact` on a static page, and labels in both languages."""

import json

import pytest
from courses import Course, cell, files_of, ran
from fingers import swipe, tap
from playwright.sync_api import expect

PAIR = "# 一 | One\n\n:::{zh}\n文\n:::\n:::{en}\nText\n:::\n"
MIXED = """
import matplotlib.pyplot as plt
import pandas as pd
from ipywidgets import Dropdown, FloatSlider, fixed, interact
from lecture5 import Text

side = Dropdown(options=[("左 | Left", -1), (Text("右", "Right"), 1)], description="侧 | Side")
slope = FloatSlider(0.25, min=-0.3, max=2, step=0.1, description=Text("斜率 $b$", "Slope $b$"))

@interact(b=slope, side=side, loud=False, k=fixed(3))
def line(b, side, loud, k):
    print("before")
    plt.figure(figsize=(2, 1))
    plt.plot([0, b])
    plt.ylim(-1, 2)
    plt.show()
    print(f"<b> {b} {side} {loud}")
    return pd.DataFrame({"product": [b * side * k]})
"""
BOKEH = """
from bokeh.plotting import figure, show
from ipywidgets import interactive

def draw(n=1):
    title = Text(f"标题 {n}", f"Title {n}")
    chart = figure(height=200, title=title, x_axis_label=Text("横", "Across"))
    chart.line([0, 1], [0, n], legend_label=Text("线", "Line"))
    show(chart)

interactive(draw, n=(1, 3))
"""
TITLE = (
    "lecture5Bokeh.index.roots.flatMap((it) => (it.el.isConnected && it.model.title?.text) || [])"
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("frames"))
    course.create({"a.md": PAIR + cell(MIXED) + cell(BOKEH) + "\n\nMore.\n" * 30}).build("--strict")
    return course


def opened(visit, built, **options):
    page = visit(built.site, "a.html?lang=en", **options)
    box = page.locator(".l5-interactive[data-live]").first
    box.scroll_into_view_if_needed()
    return page, box


def test_controls_show_what_the_function_gave_and_an_untouched_one_costs_one_picture(built, visit):
    page, box = opened(visit, built, is_mobile=True)
    files = "performance.getEntriesByType('resource').filter((it) => it.name.includes('_files/'))"
    frame = box.locator(".l5i-frame")
    page.wait_for_function(f"{files}.length === 1")
    assert frame.inner_text().split()[:5] == ["before", "<b>", "0.25", "-1", "False"]
    assert box.locator(".l5x-control .l5-en .katex").is_visible()
    swipe(page, box.locator(".l5x-track"), 5, -60)
    assert (box.locator("output").inner_text(), page.evaluate(f"{files}.length")) == ("0.25", 1)
    tap(page, box.locator(".l5x-track"), start=0.01)
    box.get_by_label("Side").select_option(label="Right")
    box.get_by_label("loud").tap()
    expect(frame).to_contain_text("<b> -0.3 1 True")
    expect(frame.locator("td")).to_have_text("-0.9")
    for _ in range(3):
        box.get_by_role("slider").press("ArrowRight")
    expect(frame).to_contain_text("<b> 0.0 1 True")
    pictures = len(list(built.site.glob("_files/*.svg")))
    assert pictures == 25, "one for each slope, whatever the other controls say"
    assert 3 < page.evaluate(f"{files}.filter((it) => it.name.endsWith('svg')).length") < pictures
    page.tap("[data-choose=zh]")
    expect(box.locator("option")).to_have_text(["左", "右"])
    assert "True" not in (built.site / "_static/lecture5/search-index.js").read_text("utf-8")


def test_a_frame_that_does_not_arrive_is_not_stood_in_for(built, visit):
    page, box = opened(visit, built)
    page.route("**/_files/*", lambda route: route.abort())
    box.get_by_role("slider").press("End")
    expect(box.locator(".l5i-frame")).to_contain_text("did not load")
    page.unroute("**/_files/*")
    box.get_by_role("slider").press("ArrowLeft")
    expect(box.locator(".l5i-frame")).to_contain_text("<b> 1.9 -1 False")


def test_bokeh_takes_labels_in_both_languages_and_all_works_from_a_file(built, browser):
    with browser.new_page() as page:
        page.goto(f"{(built.site / 'a.html').as_uri()}?lang=en")
        page.locator(".l5-interactive").last.scroll_into_view_if_needed()
        page.wait_for_function(f"window.lecture5Bokeh && `${{{TITLE}}}` === 'Title 1'")
        page.locator(".l5-interactive[data-live] [type=range]").last.press("End")
        page.wait_for_function(f"`${{{TITLE}}}` === 'Title 3'")
        page.click("[data-choose=zh]")
        page.wait_for_function(f"`${{{TITLE}}}` === '标题 3'")


def interacting(arguments, body):
    return "# A\n" + cell(
        f"from ipywidgets import *\n\n@interact({arguments})\ndef f(**it):\n    {body}"
    )


def test_too_many_frames_make_longer_steps_and_the_build_says_so(course):
    files = {
        "fine.md": interacting("a=(0, 10**9), b=(0.0, 1.0, 0.01)", "print(*it.values())"),
        "held.md": interacting("word='cat', n=(0, 2)", "print(1 / it['n'])"),
    }
    printed = course.create(files).build()
    assert "To stay within 500 frames, `a` has 21 of its 1,000,000,001 and `b` has 21" in printed
    assert "`word` stays at 'cat'" in printed
    assert "fails for 1 of its settings, which show the error: ZeroDivisionError" in printed
    spec = json.loads(course.article("fine").css_first(".l5-interactive > script").text())
    assert (len(spec["order"]), spec["values"][1][:3]) == (441, ["0", "0.05", "0.1"])
    course.write({"fine.md": interacting("a=list(range(30)), b=list(range(30))", "pass")})
    course.write({"held.md": interacting("n=(-1, 1)", "print(1 / it['n'])")})
    refusal = course.refusal()
    assert "at least 900 frames" in refusal
    assert "fails at its start: ZeroDivisionError" in refusal


SLOW = """
import time
import numpy as np
from ipywidgets import interact

draws = np.random.default_rng(1)

@interact(n=(0, 7))
def f(n=0):
    time.sleep(0.1)
    print(open(f"day{n}" + ".csv").read(), draws.integers(1000))
"""


def test_frames_side_by_side_equal_frames_in_turn_and_are_cached(course, tmp_path):
    files = {"a.md": "# A\n" + cell(SLOW) + cell("print(draws.integers(1000))")}
    files |= {f"day{n}.csv": "old" for n in range(8)}
    course.create(files).build()
    in_turn = Course(tmp_path / "other" / course.root.name).create(files)
    in_turn.build(LECTURE5_NO_FORK="1")
    assert files_of(course.site) == files_of(in_turn.site)
    assert ran(course.write({"a.md": files["a.md"] + "\nWords."}).build()) == []
    assert ran(course.write({"day5.csv": "new"}).build()) == ["a.md"]
    assert "new" in next(course.site.glob("_files/*.js")).read_text("utf-8")
