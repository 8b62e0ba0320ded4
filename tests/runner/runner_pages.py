"""A small course with one of everything that runs, and the reader's side of a cell."""

import re

from courses import cell
from playwright.sync_api import expect

FINISHED = re.compile("^(done|failed|stopped)$")
SECRET = "the_solutions_own_name"
IMPORTS = "from lecture5 import Beta, beta_binomial\n\n"
ANSWER = IMPORTS + "update = beta_binomial(Beta(1, 10), successes={}, trials=40)"
CHECKS = """
from lecture5 import Beta, Text

assert update.posterior == Beta(27, 24), Text("再数一数。", "Count again.")
"""
BOKEH = """
from bokeh.models import Slider
from bokeh.layouts import column
from bokeh.plotting import figure, show

chart = figure(height=200, tools="hover,box_zoom,reset")
chart.line([1, 2, 3], counts[:3], legend_label="golds")
show(column(chart, Slider(start=0, end=1, value=0, title="s")))
"""
CHAPTER = "".join(
    [
        "# Golds\n",
        cell("import matplotlib.pyplot as plt\nfrom lecture5 import *", "remove-cell"),
        cell("counts = [20, 13, 13, 8]\nprint('days:', len(counts))"),
        cell("update = gamma_poisson(Gamma(24, 2), counts)\nplot(update)"),
        cell("update.summary()"),
        cell("explore(update)"),
        cell(BOKEH),
        cell("scratch = 1"),
        "\n:::::{exercise} Update a Beta\n:name: update-a-beta\n",
        cell(ANSWER.format("..."), "exercise"),
        cell(CHECKS, "check, hide-input"),
        "\n::::{solution}\n",
        cell(f"{SECRET} = obeyed = 26\n" + ANSWER.format(SECRET)),
        "::::\n:::::\n",
        cell("obeyed + 1"),
    ]
)
COUNTS, STILL, SUMMARY, EXPLORER, PLOT, SCRATCH, BLANKS, _, SOLUTION = range(1, 10)


class Cell:
    def __init__(self, page, number):
        self.page = page
        self.box = page.locator(f".cell:has(.l5-run[data-cell='{number}'])")
        self.output = self.box.locator(".cell_output")
        self.editor = self.box.locator(".cm-content")

    def press(self, action):
        self.box.locator(f".l5-run > [data-do={action}]").click()

    def write(self, code):
        if not self.editor.count():
            self.press("edit")
        self.editor.fill(code)
        return self

    def start(self):
        self.box.evaluate("box => delete box.dataset.state")
        self.press("run")

    def reach(self, state):
        expect(self.box).to_have_attribute("data-state", state, timeout=180_000)
        return self.box.get_attribute("data-state")

    def run(self, ending="done"):
        """Run, which must end in that state, and return the text shown."""
        self.start()
        assert self.reach(FINISHED) == ending, self.box.inner_text()
        return self.output.inner_text().strip()
