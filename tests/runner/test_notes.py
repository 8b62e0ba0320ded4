"""The build says which cells have no Run button, and why."""

from courses import cell, notebook_of
from nbformat.v4 import new_code_cell

HIDDEN_FIGURE = """
# A comment
import numpy as np

rng = np.random.default_rng(1)
plt.hist(rng.random(9));
"""


def test_each_cell_without_a_button_is_named_with_its_cause(course):
    chapter = "# A\n" + "".join(
        [
            cell("import matplotlib.pyplot as plt\nplt.plot([1]);"),
            cell("plt.plot([2]);"),
            cell(HIDDEN_FIGURE, "remove-cell"),
            cell("rng.random()"),
            cell("1 + 1"),
            cell("never_run()", "skip-execution"),
            cell("answer = ...", "exercise"),
            cell("answer + 1"),
        ]
    )
    notebook = notebook_of("# B", *map(new_code_cell, ["from scipy.special import expit", "1"]))
    unrun = "---\nmystnb: {execution_mode: 'off'}\n---\n# C\n" + cell("1")
    course.create({"a.md": chapter, "b.ipynb": notebook, "c.md": unrun}, run_in_page=True)
    printed = course.build("--strict").replace(": note: No Run button", "@")
    assert [line for line in printed.splitlines() if "@" in line] == [
        "a.md:4, 9@: needs matplotlib.",
        "a.md:22@: depends on `plt.hist(rng.random(9))` (a.md:18), "
        "which sets or may change `rng` and needs matplotlib.",
        "a.md:40@: needs the answer to an exercise whose solution is absent or withheld.",
        "b.ipynb: cell 2@: needs scipy.",
        "c.md:7@: the build does not run this chapter.",
    ]
