"""The real book, run in the real Pyodide, against what the build got from SciPy."""

import base64
import gzip
import json
import re
from pathlib import Path

import numpy as np
import pytest
import statistics_cases
from courses import REPOSITORY
from runner.runner_pages import Cell
from selectolax.lexbor import LexborHTMLParser

PAGES = sorted(path.stem for path in (REPOSITORY / "book").glob("*.md"))
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")
PLOTS = ".l5-explorer, .l5-bokeh"


def leaves(value):
    """The numbers and words in a plot's JSON, without the ids that Bokeh counts out."""
    if isinstance(value, dict) and isinstance(value.get("array"), dict):
        content = base64.b64decode(value["array"]["data"])
        content = gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
        yield from np.frombuffer(content, value["dtype"]).tolist()
    elif isinstance(value, dict):
        for key in sorted(value.keys() - {"id", "root_id", "dtype"}):
            yield from leaves(value[key])
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def content_of(html):
    """An output as a flat list of words and numbers."""
    tree = LexborHTMLParser(html)
    found = []
    for plot in tree.css(PLOTS):
        spec = json.loads(plot.css_first("script").text())
        # A prior's table has an adaptive grid, which the last bit of a density can change.
        found += leaves(spec | {"priors": [p and p["label"] for p in spec.get("priors", [])]})
        plot.replace_with(" ".join(each.text() for each in plot.css(".l5x-readout [data-show]")))
    text = tree.body.text()
    return [*found, "".join(NUMBER.sub("#", text).split()), *map(float, NUMBER.findall(text))]


def within_tolerance(item):
    is_number = isinstance(item, float)
    return pytest.approx(item, rel=1e-7, abs=1e-12, nan_ok=True) if is_number else item


@pytest.mark.parametrize("name", PAGES)
def test_every_runnable_cell_shows_what_the_build_showed(book_site, visit, name):
    built = LexborHTMLParser((book_site / "book" / f"{name}.html").read_text(encoding="utf-8"))
    page = visit(book_site, f"book/{name}.html?lang=en")
    page.route("**/rare-*.bin", lambda route: route.abort())  # No cell should wait for it.
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true })")
    cells = [box for box in built.css(".cell") if box.css_first(".l5-run")]
    assert page.locator(".l5-run").count() == len(cells)
    for box in cells:
        cell = Cell(page, box.css_first(".l5-run").attrs["data-cell"])
        if "tag_exercise" in box.attrs["class"]:
            cell.run("failed")
            exercise = page.locator(".l5-exercise").filter(has=cell.box)
            assert exercise.get_attribute("data-solved") is None
            solution = exercise.locator(".l5-solution .cell_input pre").all_text_contents()
            cell.write("\n".join(solution)).run()
            assert exercise.get_attribute("data-solved") == ""
        elif "tag_raises-exception" in box.attrs["class"]:
            assert box.css_first(".traceback").text().strip() in cell.run("failed")
        else:
            cell.run()
            shown = box.css_first(".cell_output")
            expected = content_of(shown.html if shown else "")
            same = list(map(within_tolerance, expected))
            assert content_of(cell.output.inner_html()) == same, cell.editor.inner_text()
            assert not cell.output.locator(f":is({PLOTS}):not([data-live])").count()


def test_the_book_has_five_coding_exercises_that_run_in_the_page(book_site):
    html = (book_site / "book" / "exercises.html").read_text(encoding="utf-8")
    tree = LexborHTMLParser(html)
    assert len(tree.css(".tag_exercise .l5-run")) == len(tree.css(".tag_exercise")) >= 5


def test_the_courses_values_are_the_same_in_the_browser(book_site, visit):
    page = visit(book_site, "book/gamma-poisson.html")
    cell = Cell(page, page.locator(".l5-run:visible").first.get_attribute("data-cell"))
    report = """
import json, numpy as np
assert np.array([1]).dtype == np.int32
huge = gamma_poisson(Gamma(1, 1), np.full(3000, 2_000_000)).posterior.shape
values = {name: float(value) for name, (value, _) in course_values().items()}
print(json.dumps(values | {"a sum past 32 bits": huge}))
"""
    printed = cell.write(Path(statistics_cases.__file__).read_text("utf-8") + report).run()
    here = {name: value for name, (value, _) in statistics_cases.course_values().items()}
    expected = here | {"a sum past 32 bits": 6_000_000_001}
    assert json.loads(printed) == pytest.approx(expected, rel=1e-8, abs=0)
