"""Each frame of an `interact` starts from the same state, and later cells see the first call's."""

import json
import re

import pytest
from courses import Course, cell, files_of
from selectolax.lexbor import LexborHTMLParser

IMPORTS = "import functools, io, os, random\nimport numpy as np\nfrom ipywidgets import *"
# By name: a setup, and a statement that adds `n` to what the expression gives, which starts at 0.
MUTATIONS = {
    "array": ("data = np.zeros(3); view = data[1:]", "view[:] += n", "int(data[2])"),
    "global": ("total = 0", "global total; total += n", "total"),
    "new_global": ("", "globals().setdefault('made', []).append(n)", "sum(made)"),
    "nested": ("state = {'a': ([], set())}", "state['a'][0].append(n)", "sum(state['a'][0])"),
    "instance": ("class A:\n    v = 0\na = A()", "a.v += n", "a.v"),
    "class": ("class A:\n    v = 0", "A.v += n", "A.v"),
    "slots": ("class A:\n    __slots__ = 'v'\na = A(); a.v = 0", "a.v += n", "a.v"),
    "default": ("def add(n, seen=[]):\n    seen.append(n); return seen", "add(n)", "sum(add(0))"),
    "closure": (
        "def make(v=0):\n    def add(n):\n        nonlocal v; v += n; return v\n    return add\n"
        "add = make()",
        "add(n)",
        "add(0)",
    ),
    "cache": ("get = functools.cache(lambda: [])", "get().append(n)", "sum(get())"),
    "table": ("import pandas as pd\nt = pd.DataFrame({'x': [0]})", "t[n] = n", "t.sum().sum()"),
    "module": ("import counter", "counter.value += n", "counter.value"),
    "late_module": ("", "import late; late.value += n", "__import__('late').value"),
    "iterator": (
        "rest = iter([0] * 9)",
        "[next(rest) for _ in range(n)]",
        "9 - rest.__length_hint__()",
    ),
    "cell": ("t = pd.DataFrame({'x': [0], 's': ['']})", "t.loc[0, 's'] += 'x' * n", "len(t.s[0])"),
    "bounded_cache": ("get = functools.lru_cache(lambda: [])", "get().append(n)", "sum(get())"),
    "buffer": ("text = io.StringIO()", "text.write('x' * n)", "len(text.getvalue())"),
    "file": (
        "open('log', 'w').close()",
        "with open('log', 'a') as o: o.write('x' * n)",
        "os.path.getsize('log')",
    ),
    "option": (
        "",
        "np.set_printoptions(np.get_printoptions()['precision'] + n)",
        "np.get_printoptions()['precision'] - 8",
    ),
    "figure": (
        "import matplotlib.figure\nax = matplotlib.figure.Figure().subplots()",
        "ax.plot(np.eye(n))",
        "len(ax.lines)",
    ),
}
MUTATION_CELLS = "".join(
    cell(f"{setup}\n@interact(n=(1, 4))\ndef f(n=2):\n    {statement}\n    print({expression})")
    + cell(f"print('{name}', {expression})")
    for name, (setup, statement, expression) in MUTATIONS.items()
)
WIDGETS = """
slider, mirror = IntSlider(2, min=1, max=3), IntSlider()
menu = Dropdown(options=[("a", 5), ("b", 6)])
link((slider, "value"), (mirror, "value"))
@interact(n=slider, m=menu)
def f(n, m):
    print(slider.value ** 2, mirror.value, menu.value, menu.label)
"""
DISPLAYED_LATER = """
seen, scale = [], 1
def f(n=2):
    seen.append(n)
    print(scale * sum(seen))
box = interactive(f, n=(1, 3))
scale = 10
box.children[0].value = 3
"""
DRAWS = """
from lecture5 import Beta
generators = [np.random.RandomState(1), np.random.default_rng(1), random.Random(1)]
generators += [np.random, random]
@interact(n=(1, 4))
def f(n):
    global draws
    draws = [generator.random() for generator in generators] + [Beta(2, 2).rvs(), os.urandom(4)]
    print(draws)
"""
PLOTS = """
import matplotlib.pyplot as plt
from bokeh.plotting import figure, show
@interact(n=(1, 3))
def f(n):
    plt.rcParams["lines.linewidth"] += n
    plt.plot([0, 1])
    show(figure(title=str(n)))
"""


def create_chapter(cells):
    return "# A\n" + cell(IMPORTS) + cells


def read_frames(course, name):
    """Return the frames of each `interact` on a page, as nodes in the order of their settings."""
    boxes = []
    for script in course.article(name).css(".l5-interactive > script"):
        spec = json.loads(script.text())
        texts = ((course.site / path).read_text("ascii") for path, _ in spec["files"])
        frames = [html for text in texts for html in json.loads(text.partition("=")[2])]
        boxes.append([LexborHTMLParser(frames[index]).body for index in spec["order"]])
    return boxes


def read_frame_texts(course, name):
    return [[frame.text().strip() for frame in box] for box in read_frames(course, name)]


FILES = {
    "mutations.md": create_chapter(MUTATION_CELLS),
    "widgets.md": create_chapter(cell(WIDGETS)) + "\nAfter: {eval}`slider.value, mirror.value`",
    "later.md": create_chapter(cell(DISPLAYED_LATER) + cell("box")) + "\nAfter: {eval}`seen`",
    "plots.md": create_chapter(cell(PLOTS)),
    "counter.py": "value, unused_generator = 0, (n for n in [1])",
    "late.py": "value = 0",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("snapshots") / "course")
    course.create(FILES).build("--strict")
    return course


def test_no_frame_sees_another_calls_changes_and_later_cells_see_the_first_calls(built):
    frames = dict(zip(MUTATIONS, read_frame_texts(built, "mutations"), strict=True))
    assert frames == {name: ["1", "2", "3", "4"] for name in MUTATIONS}
    later_outputs = dict(re.findall(r"(?m)^([a-z_]+) (\d+)$", built.output("mutations")))
    # The entries that the calls add to a bounded cache are evicted, as any of its entries may be.
    assert later_outputs == dict.fromkeys(MUTATIONS, "2") | {"bounded_cache": "0"}


def test_widgets_hold_the_frames_values(built):
    expected = [f"{n * n} {n} {option}" for n in (1, 2, 3) for option in ("5 a", "6 b")]
    assert read_frame_texts(built, "widgets") == [expected]
    assert "After: (2, 2)" in built.article("widgets").text()


def test_a_widget_displayed_later_sees_assignments_but_not_its_own_calls(built):
    assert read_frame_texts(built, "later") == [["10", "20", "30"]]
    assert "After: [2, 3]" in built.article("later").text()


def test_plots_are_shown_and_the_site_is_the_same_without_fork(built, tmp_path):
    [frames] = read_frames(built, "plots")
    images = [
        (built.site / frame.css_first("img").attrs["src"]).read_text("utf-8") for frame in frames
    ]
    assert all(f"stroke-width: {1.5 + n}" in image for n, image in enumerate(images, 1))
    serial = Course(tmp_path / "course").create(FILES)
    serial.build(LECTURE5_NO_FORK="1")
    assert files_of(serial.site) == files_of(built.site)


def test_every_call_gets_the_same_random_numbers(course):
    course.create({"a.md": create_chapter(cell(DRAWS) + cell("print(draws)"))}).build()
    [frames] = read_frame_texts(course, "a")
    assert set(frames) == {course.article("a").css(".cell_output")[-1].text().strip()}


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_state_that_cannot_be_restored_is_an_error_that_names_it(course, no_fork):
    generator = "stream = (n for n in range(99))\ninteract(lambda n: next(stream), n=(1, 3));"
    database = """
        import sqlite3
        database = sqlite3.connect(":memory:")
        database.execute("create table t (n)")
        interact(lambda n: n == 3 and database.execute("insert into t values (1)"), n=(1, 3));"""
    course.create({"a.md": create_chapter(cell(generator) + cell(database))})
    result = course.attempt(LECTURE5_NO_FORK=no_fork)
    assert result.returncode == 1
    assert "`stream`, whose state (generator) cannot be restored" in result.stdout
    assert "`database`, whose state (Connection) cannot be restored" in result.stdout


def test_a_function_may_reach_an_object_whose_dictionary_is_not_exposed(course):
    source = """
    from typing import TypeVar
    from ipywidgets import interact
    T = TypeVar("T")
    @interact(n=(1, 2))
    def show(n):
        print(T, n)
    """
    course.create({"a.md": "# A\n" + cell(source)}).build("--strict")
    assert "~T 1" in course.output("a")
