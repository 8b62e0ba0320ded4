"""A reader at a page's cells. Python takes seconds to start, so each test is a whole sitting."""

import json
import re

import pytest
from courses import REPOSITORY, Course
from playwright.sync_api import expect
from runner.runner_pages import (
    ANSWER,
    BLANKS,
    CHAPTER,
    COUNTS,
    EXPLORER,
    PLOT,
    SCRATCH,
    SOLUTION,
    STILL,
    SUMMARY,
    Cell,
)

from lecture5.site.runtime.browser.limits import RARE_MODULES

AXE = REPOSITORY / "node_modules" / "axe-core" / "axe.min.js"
STORED = "lecture5:edits:/some/course/golds"
NO_STORAGE = """
for (const name of ["localStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new Error("blocked") } })
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("runner"))
    course.create({"golds.md": CHAPTER}, run_in_page=True).build()
    return course.site


def requests_of(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    return asked


def packs_in(asked):
    return sorted(name.partition("-")[0] for name in asked if name.endswith(".bin"))


def megabytes(site, asked):
    packs = site.glob("_static/python/*.bin")
    return sum(path.stat().st_size for path in packs if path.name in asked) / 1e6


def assert_accessible(page):
    page.add_script_tag(path=AXE)
    for theme in ("dark", "light"):
        page.evaluate("(theme) => { document.documentElement.dataset.theme = theme }", theme)
        # The slider in the sample plot is Bokeh's own.
        scope = {"include": "article", "exclude": ".l5-bokeh"}
        violations = page.evaluate("(it) => axe.run(it, {preload: false})", scope)["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_editing_running_resetting_and_coming_back(site, visit):
    page = visit(site, "golds.html?lang=en", permissions=["clipboard-read", "clipboard-write"])
    asked = requests_of(page)
    page.reload(wait_until="networkidle")
    assert not [name for name in asked if name.startswith(("runner", "cells-")) or ".bin" in name]
    counts, summary, explorer = (Cell(page, number) for number in (COUNTS, SUMMARY, EXPLORER))

    # An earlier cell's edit counts, even through a cell whose plot needs matplotlib.
    counts.write("counts = [1, 2, 3]\nprint('<b>', len(counts))")
    assert "Edited: run it" in counts.box.inner_text()
    assert packs_in(asked) == []
    assert "Gamma(30, 5)" in summary.run()
    assert summary.output.locator("table").count() == 1
    assert "bokeh" not in packs_in(asked)
    assert megabytes(site, asked) < 6.5
    assert counts.run() == "<b> 3"
    assert "tables" not in packs_in(asked)
    scratch = Cell(page, SCRATCH)
    scratch.write("import lecture5\nlecture5.read_table('分数\\n7'.encode('gbk'), encoding='gbk')")
    assert "分数: 7" in scratch.run()
    assert "mpmath" not in packs_in(asked)
    assert scratch.write("import mpmath\nprint(mpmath.gamma(5))").run() == "24.0"
    scratch.box.locator("[data-do=reset]").click()

    assert "Gamma(30, 5)" in explorer.run()
    explorer.output.locator("input[type=range]").first.press("End")
    expect(explorer.output).not_to_contain_text("Gamma(30, 5)", use_inner_text=True)
    Cell(page, PLOT).run()
    assert Cell(page, PLOT).output.locator("canvas").count()
    assert "rare" not in packs_in(asked)
    assert megabytes(site, asked) < 7.6

    explorer.output.get_by_role("button", name="Share link").click()
    shared = explorer.output.evaluate("() => navigator.clipboard.readText()")
    page.evaluate("(link) => history.replaceState(null, '', link)", shared)
    assert "Gamma(30, 5)" in explorer.run()
    assert_accessible(page)
    explorer.press("reset")
    explorer.output.scroll_into_view_if_needed()
    expect(explorer.output.locator(".l5-explorer[data-live]")).to_contain_text("Gamma(78, 6)")
    summary.press("reset")
    assert "Gamma(78, 6)" in summary.output.inner_text()

    # The edit is still there, nothing runs unasked, and nothing is downloaded twice.
    asked.clear()
    page.reload()
    expect(counts.editor).to_contain_text("counts = [1, 2, 3]")
    assert counts.output.inner_text().strip() == "days: 4"
    assert "runner-worker.js" not in "".join(asked)
    counts.editor.press("Shift+Enter")
    counts.reach("done")
    assert packs_in(asked) == []
    counts.press("reset")
    assert "[20, 13, 13, 8]" in counts.editor.inner_text()
    assert counts.output.inner_text().strip() == "days: 4"
    assert json.loads(page.evaluate(f"localStorage['{STORED}']"))["cells"] == {}


def test_mistakes_floods_and_endless_loops(site, visit):
    page = visit(site, "golds.html?lang=en")
    cell = Cell(page, SCRATCH)
    shown = cell.write("print(1)\ndef f():\n    return Gamma(-1, 2)\nf()").run("failed")
    assert shown.startswith("1") and "Line 3" in shown and "shape" in shown
    assert "site-packages" not in shown
    assert cell.box.locator(".l5-failing").inner_text().strip() == "return Gamma(-1, 2)"
    for code, words in {
        "from scipy import stats": "but not scipy",
        "plot(update)": "but not matplotlib",
        "x = [1，2]": "plain ASCII",
        "%pip install scipy": "no package can be installed",
        "input()": "Put the value in the code",
        "open('mine.csv')": "cannot see your files",
        "pip install scipy": "No package can be installed",
        "x = 3 − 1": "In its place, type -",
        "1.5^2": "Python writes a power with **",
        "count = 1\ncuont": "misspelt. Did you mean count?",
        "update.posterior.maen()": "misspelt. Did you mean mean?",
        "zzqq": "Nothing is called zzqq",
        "raise SystemExit(3)": "SystemExit: 3",
        "def f(): f()\nf()": "RecursionError",
    }.items():
        assert words in cell.write(code).run("failed")
    assert "Python writes a power with **" in cell.write("15^2").run()
    assert cell.write("import numpy\nnumpy.set_printoptions(precision=1)\n1;").run() == ""
    assert cell.write("import numpy\nnumpy.array([0.125])").run() == "array([0.125])"
    # Bokeh comes when it is asked for, though the cell as built had no use for it.
    assert "Gamma(78, 6)" in cell.write("print('once')\nexplore(update)").run()
    assert cell.output.inner_text().count("once") == 1

    Cell(page, COUNTS).write("counts = [1, -2]")
    assert "An earlier cell" in cell.write("update").run("failed")
    Cell(page, COUNTS).write("counts = [1,")
    assert "SyntaxError" in cell.run("failed")
    assert_accessible(page)
    cell.output.get_by_role("button").click()
    expect(Cell(page, COUNTS).editor).to_be_focused()

    cell.write("while True:\n    print('again')").start()
    expect(cell.output).to_contain_text("too much output")
    assert cell.output.inner_text().count("again") == 1000
    # Another cell waits its turn, and gets a new Python.
    waiting = Cell(page, COUNTS).write("6 * 7")
    waiting.start()
    expect(waiting.box).to_contain_text("Waiting for another cell: while True:")
    expect(cell.box).to_contain_text("If it is an endless loop, press Stop", timeout=20_000)
    waiting.box.get_by_role("button", name="Stop it").tap()
    cell.reach("stopped")
    waiting.reach("done")
    assert waiting.output.inner_text().strip() == "42"
    cell.write("import os\nos._exit(1)").run("failed")
    assert "Python crashed" in cell.box.inner_text()


def test_checks_judge_the_readers_code_alone(site, visit):
    page = visit(site, "golds.html?lang=zh", NO_STORAGE)
    blanks, box = Cell(page, BLANKS), page.locator(".l5-exercise")
    assert "还有空没填" in blanks.run("failed")
    assert blanks.write(ANSWER.format(25)).run("failed") == "再数一数。"
    assert "没能保存" in blanks.box.inner_text()
    box.locator(".l5-solution > summary").click()
    Cell(page, SOLUTION).run()
    # Neither the solution's `update` nor an earlier cell's stands in for the answer.
    assert "没有定义" in blanks.write("pass").run("failed")
    assert box.get_attribute("data-solved") is None
    blanks.write(ANSWER.format(26)).run()
    assert "检查全部通过" in box.inner_text()
    for action, is_answer in (("reset", False), ("restore", True)):
        blanks.press(action)
        assert "检查全部通过" not in box.inner_text()
        assert ("successes=26" in blanks.editor.inner_text()) == is_answer
    blanks.run()
    blanks.write(ANSWER.format(27))
    assert "检查全部通过" not in box.inner_text()
    assert "乘方写作 **" in blanks.write(ANSWER.format("5^2 + 1")).run("failed")
    assert "没有定义" in blanks.write("pass").run("failed")


def test_rarely_used_modules_arrive_when_they_are_imported(site, visit):
    page = visit(site, "golds.html?lang=en")
    asked, cell = requests_of(page), Cell(page, SCRATCH)
    assert cell.write("import numpy.random, numpy.ma, statistics\n1").run() == "1"
    assert "rare" not in packs_in(asked)
    guarded = "print('once')\ntry:\n  import tomllib\nexcept:\n  print('hidden')"
    assert cell.write(guarded).run() == "once"
    uses = f"""
import importlib.util, doctest, unittest, numpy as np
assert all(map(importlib.util.find_spec, {RARE_MODULES}))
np.testing.assert_allclose(np.fft.fft([1, 1]), [2, 0])
help(np.mean)
"""
    assert "arithmetic mean" in cell.write(uses).run()
    assert packs_in(asked).count("rare") == 1


def test_a_broken_download_is_taken_up_again(site, visit):
    page = visit(site, "golds.html?lang=en")
    cell, held = Cell(page, COUNTS), []
    page.route("**/numpy-*.bin", lambda route: held.append(route))
    page.route("**/stdlib-*.bin", lambda route: route.fulfill(body="Please log in"), times=1)
    wasm = bytearray(next(site.glob("_static/python/wasm-*.bin")).read_bytes())
    wasm[len(wasm) // 2] ^= 1
    page.route("**/wasm-*.bin", lambda route: route.fulfill(body=bytes(wasm)), times=1)
    cell.start()
    expect(cell.box.locator(".l5-run-meter")).to_contain_text(" MB", timeout=60_000)
    assert_accessible(page)
    held[0].abort()
    cell.reach("failed")
    assert "The download broke off" in cell.box.inner_text()
    page.unroute_all()
    asked = requests_of(page)
    cell.box.get_by_role("button", name="Try again").click()
    cell.reach("done")
    assert packs_in(asked) == ["numpy", "stdlib", "wasm"]
    assert "broke off" not in cell.box.inner_text()


def test_a_stalled_editor_says_so_and_can_be_asked_for_again(site, visit):
    page, held = visit(site, "golds.html?lang=en"), []
    page.route("**/runner.js?*", lambda route: held.append(route), times=1)
    cell = Cell(page, COUNTS)
    cell.press("edit")
    expect(cell.box).to_contain_text("still loading", timeout=20_000)
    cell.write("1")
    assert "still loading" not in cell.box.inner_text()
    with page.expect_response("**/runner.js?*"):
        held[0].continue_()
    Cell(page, SCRATCH).write("2")
    assert page.locator(".cm-editor").count() == 2


@pytest.mark.parametrize(
    "file", ["runner.js?*", "cells-*", "numpy-*", "runner-worker.js?*", "xz-worker.js?*"]
)
def test_a_missing_file_is_not_blamed_on_the_connection(site, visit, file):
    page = visit(site, "golds.html?lang=en")
    page.route(f"**/{file}", lambda route: route.fulfill(status=404))
    Cell(page, COUNTS).start()
    expect(page.get_by_role("alert")).to_contain_text("supply a file (404)", timeout=60_000)
    page.faults.clear()


def test_an_old_browser_keeps_all_but_run_and_is_told_what_it_lacks(site, visit):
    old = """
        const { prototype: typed } = Object.getPrototypeOf(Int8Array);
        for (const each of [Array.prototype, String.prototype, typed]) delete each.at;
        delete Object.hasOwn;
        delete AbortSignal.prototype.throwIfAborted;
        delete HTMLDialogElement.prototype.showModal;
        delete HTMLDialogElement.prototype.close;"""
    page = visit(site, "golds.html?lang=en", old)
    page.tap("#l5-search-button")
    page.keyboard.insert_text("update a beta")
    page.locator("#l5-search li a").first.tap()
    expect(page.locator("mark.l5-found").first).to_be_in_viewport()
    expect(page.locator("#l5-search")).to_be_hidden()
    page.locator(".l5-explorer").scroll_into_view_if_needed()
    page.wait_for_selector(".l5-explorer[data-live]")
    cell = Cell(page, COUNTS).write("1")
    cell.run("failed")
    assert re.search(r"Safari 16\.4.*throwIfAborted: not supported", cell.box.inner_text())


def second_tab(page):
    other = page.context.new_page()
    other.on("pageerror", lambda error: page.faults.append(f"threw {error}"))
    other.goto(page.url)
    return other


def test_two_tabs_show_and_run_the_same_code(site, visit):
    first = visit(site, "golds.html?lang=en")
    second = second_tab(first)
    Cell(second, BLANKS).press("edit")
    expect(Cell(second, BLANKS).editor).to_be_focused()
    Cell(first, BLANKS).write(ANSWER.format(26))
    Cell(first, COUNTS).write("counts = [1, 2, 3]")
    expect(Cell(second, COUNTS).editor).to_have_text("counts = [1, 2, 3]")
    Cell(second, BLANKS).editor.press("Control+End")
    second.keyboard.type(" ")
    assert "Gamma(30, 5)" in Cell(second, SUMMARY).run()
    first.reload()
    expect(Cell(first, BLANKS).editor).to_contain_text("successes=26")


def test_work_outlives_a_tab_that_missed_the_news_a_reset_and_a_reload(site, visit):
    first = visit(site, "golds.html?lang=en")
    asleep = second_tab(first)
    asleep.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    asleep.reload()
    cell = Cell(asleep, SCRATCH).write("older")
    Cell(first, SCRATCH).editor.fill("solution")
    asleep.wait_for_function("JSON.stringify(localStorage).includes('solution')")
    cell.write("scribble").press("reset")
    asleep.reload()
    found = set()
    for _ in range(2):
        cell.press("restore")
        found.add(cell.editor.inner_text())
    assert found == {"solution", "scribble"}


def test_later_outputs_say_when_code_above_them_has_changed(site, visit):
    page = visit(site, "golds.html?lang=en")
    counts, summary = Cell(page, COUNTS), Cell(page, SUMMARY)
    notes = page.locator(".l5-outdated")
    Cell(page, BLANKS).write("update = 1")
    assert notes.count() == 0
    counts.write("counts = [1, 2, 3]")
    assert "original code" in page.inner_text(".cell:has(.l5-no-run)")
    assert "out of date" in summary.box.inner_text()
    assert "out of date" not in counts.box.inner_text()
    summary.run()
    assert "out of date" not in summary.box.inner_text()
    counts.press("reset")
    assert notes.count() == 1
    assert "Done" not in summary.box.inner_text()


@pytest.mark.parametrize("stored", ["{", '{"format": 1, "cells": 3}', '{"format": 2}'])
def test_unreadable_edits_do_no_harm_and_later_formats_are_kept(site, visit, stored):
    page = visit(site, "golds.html", f"localStorage['{STORED}'] = {json.dumps(stored)}")
    Cell(page, SCRATCH).write("2")
    saved = json.loads(page.evaluate(f"localStorage['{STORED}']"))
    is_later = "2" in stored
    assert list(saved.get("cells", {}).values()) == ([] if is_later else ["2"])
    assert saved["format"] == (2 if is_later else 1)


def test_where_code_cannot_run(site, visit, browser):
    page = visit(site, "golds.html?lang=en")
    assert not Cell(page, STILL).box.count()
    pointer = page.locator(".l5-no-run")
    assert "needs matplotlib" in pointer.inner_text()
    pointer.get_by_role("link").click()
    expect(page.locator("#l5-notebooks a[download]")).to_be_in_viewport()
    page.emulate_media(media="print")
    assert not page.locator(":is(.l5-run, .l5-no-run):visible").count()
    page = visit(site, "golds.html", java_script_enabled=False)
    assert not page.locator(":is(.l5-run, .l5-no-run):visible").count()
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((site / "golds.html").as_uri())
        Cell(page, COUNTS).press("run")
        expect(page.get_by_role("alert")).to_contain_text("opened as a file")
