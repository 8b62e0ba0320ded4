"""Which cells can run in a browser, and which earlier statements they bring with them."""

import ast
import builtins
import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture5.site.features.runner.judging import judge, local_of
from lecture5.site.runtime.browser.limits import FILES, MAGICS, SOLUTION, Local
from lecture5.site.runtime.browser.planning import Code, Planner

PYPLOT = "import matplotlib.pyplot as plt\nimport numpy as np"
UPDATE = "from lecture5 import *\nupdate = gamma_poisson(Gamma(1, 1), [2])"


def page(*cells):
    return tuple(Code(cell) if isinstance(cell, str) else cell for cell in cells)


def last_plan(*cells, edits=None):
    return Planner(page(*cells), Local(), edits or {}).plan(len(cells) - 1)


def earlier(*cells, edits=None):
    return [ast.unparse(step.statement.node) for step in last_plan(*cells, edits=edits).before]


@pytest.mark.parametrize(
    ("cells", "obstacle"),
    [
        (["import scipy.stats"], "scipy"),
        (["def f():\n    import pandas"], "pandas"),
        (["import importlib\nimportlib.import_module('scipy')"], "scipy"),
        (["import subprocess"], "subprocess"),
        (["from urllib import request"], "urllib.request"),
        (["from urllib import parse\nimport statistics, mpmath, bokeh.plotting"], ""),
        (["import os\nos.system('ls')"], "os.system()"),
        (["name = input()"], "input()"),
        (["input = 3\ninput + 1"], ""),
        (["await thing()"], "asyncio"),
        (["from bokeh.plotting import figure\nfigure().contour(z=1)"], "contourpy"),
        (["from lecture5 import plot, Gamma\nGamma(1, 1)"], ""),
        (["from lecture5 import plot as draw", "draw(1)"], "matplotlib"),
        (["import lecture5 as l5", "l5.plot(1)"], "matplotlib"),
        (["from lecture5.plots import canvas", "f, ax = canvas(alt='')", "f"], "matplotlib"),
        ([UPDATE, "plot(update)"], "matplotlib"),
        ([UPDATE + "\nplot(update)", "explore(update)"], ""),
        ([UPDATE, "c = update.predictive_check(lambda y: y[0])", "plot(c)", "c.at_least"], ""),
        ([PYPLOT, "np.arange(3)"], ""),
        ([PYPLOT, "x = np.arange(3)\nplt.plot(x, np.append(x, 1))", "x.sum()"], ""),
        ([PYPLOT, "n, bins, _ = plt.hist([1])", "m = n * 2", "m"], "matplotlib"),
        ([PYPLOT, "for x in [1]: plt.plot(x)", "for x in [2]: print(x)"], ""),
        ([PYPLOT, "def draw(x): plt.plot(x)", "draw(1)"], "matplotlib"),
        ([PYPLOT, "def f(plt): return plt", "f(1)"], ""),
        ([PYPLOT, "plt.rcParams['font.size'] = 9", "np.e"], ""),
        ([PYPLOT, "rng = np.random.default_rng(1)\nplt.hist(rng.random(9))", "rng"], "matplotlib"),
        (
            [PYPLOT, "np.random.seed(1)\nplt.hist(np.random.rand(9))", "np.random.rand()"],
            "matplotlib",
        ),
        ([PYPLOT, "plt.hist(np.random.rand(9))", "np.random.rand()"], ""),
        ([PYPLOT, "x = np.random.default_rng(1).random(9)\nplt.hist(x)", "x"], ""),
        ([PYPLOT, "np.random.seed(1)\nplt.hist(np.random.rand(9))", "np.random.seed(2)"], ""),
        (["def f(): return g", "from scipy import e as g", "f()"], "scipy"),
        (["import scipy", "xs = []", "xs.append(scipy.e)", "xs"], "scipy"),
        (["import scipy", "x = scipy.e", "if False: x = 1", "x"], "scipy"),
        (["import scipy", "x = scipy.e", "x = 1", "x"], ""),
        (["from scipy.stats import *", "norm.pdf(0)"], "scipy"),
        (["from scipy.stats import *", "print(1)"], ""),
        (["%matplotlib inline\nx = 1"], MAGICS),
        (["%matplotlib inline\nx = 1", "x"], ""),
        (["%matplotlib inline", "def f(): return later"], ""),
        (["from scipy import *", UPDATE], ""),
        (["!ls"], MAGICS),
        (["names = !ls", "names"], MAGICS),
        (["len?"], MAGICS),
        (["%%time\nx = 1", "x"], MAGICS),
        (["%%bash\necho a b"], MAGICS),
        (["%run setup.py", "prior"], MAGICS),
        (["import scipy, numpy", "x = numpy.ones(2)", "scipy.change(x)", "x"], "scipy"),
        (["import scipy", "x = [1]", "held = [x]", "scipy.change(held)", "x"], "scipy"),
        (["import scipy", "n = 3", "scipy.use(n)", "n"], ""),
        (["import scipy, numpy", "numpy.set_printoptions(scipy.digits)", "1"], "scipy"),
        (["import scipy, numpy as np\nnp.random.seed(1)\nscipy.f()", "np.random.rand()"], "scipy"),
        ([PYPLOT, "pairs = zip([1], [2])\nplt.plot(list(pairs))", "list(pairs)"], "matplotlib"),
        ([PYPLOT, "x = [1]\nplt.plot(x.pop())", "x"], "matplotlib"),
        ([PYPLOT, "x = [1]\n_, axes = plt.subplots(2)\nfor ax in axes: ax.plot(x)", "x"], ""),
        (["x = [1]", "%time x.append(2)", "x"], MAGICS),
        (["x = 1", "from scipy import *", "x"], "scipy"),
        (["x = (7\n% 2)"], ""),
        (["lazy import json\nx = 1", "x"], "Python 3.15"),
        (["[*row for row in [[1]]]"], "Python 3.15"),
        (["{**row for row in [{}]}"], "Python 3.15"),
        (["frozendict(a=1)"], "Python 3.15"),
        (["from math import integer"], "Python 3.15"),
        (["from math import fmax"], "Python 3.15"),
        (["from math import *", "signbit(1)"], "Python 3.15"),
        (["import re\nre.compile('a').prefixmatch('a')"], "Python 3.15"),
        (["sentinel = object()", "[(*row, sentinel) for row in [[1]]]"], ""),
    ],
)
def test_what_keeps_a_cell_from_the_browser(cells, obstacle):
    assert last_plan(*cells).obstacle == obstacle


@pytest.mark.parametrize(
    ("cells", "inputs", "obstacles"),
    [
        (["import helper", "1"], ["helper.py"], [FILES, ""]),
        (["import statistics"], ["statistics.py"], [FILES]),
        (
            ["import numpy as np\nx = np.loadtxt('d/x.csv')", "x", "np.e"],
            ["d/x.csv"],
            [FILES, FILES, ""],
        ),
        (["n = 1\nopen(f'{n}.txt').read()"], ["1.txt"], [FILES]),
        (["from lecture5 import read_table\nread_table(f'{1}.csv')"], ["1.csv"], [FILES]),
        (["import io, numpy\nnumpy.loadtxt(io.StringIO('1'))"], [], [""]),
    ],
)
def test_local_files_stay_with_the_author(tmp_path, cells, inputs, obstacles):
    cells = page(*cells)
    local = local_of(cells, dict.fromkeys(inputs, "seen"), tmp_path)
    assert [verdict.obstacle for verdict in judge(cells, cells, local).values()] == obstacles


def test_only_what_is_needed_runs_first():
    cells = [UPDATE + "\nother = 2\nupdate.summary()", "print(update)", "explore(update)"]
    assert earlier(*cells) == UPDATE.split("\n")


def test_an_edit_brings_what_it_needs():
    assert earlier("a = 1", "b = 2", "a", edits={1: "b = a + 5", 2: "b"}) == ["a = 1", "b = a + 5"]


def test_an_earlier_cell_with_a_slip_is_not_passed_over():
    [step] = last_plan("a = 1", "a = 2", "a", edits={1: "a = (3"}).before
    assert (step.cell, step.statement.node) == (1, None)


def test_a_slip_spares_the_cells_that_do_not_build_on_it():
    assert last_plan("a = [1]", "a.sort()", "print(2)", edits={0: "a = [1,"}).before == []


LINES = [
    "a = [1]",
    "b = [2, 3]",
    "b = a",
    "c = {'held': a}",
    "c['held'].append(n)",
    "a.append(len(b))",
    "b += [n]",
    "b[0] = n",
    "n = sum(a)",
    "n += 1",
    "if n % 2: a = [n]",
    "for n in list(b): a = [*a, n]",
    "def f(x): x.append(n)",
    "def f(x):\n    global n\n    n = n + len(x)",
    "f = lambda x: b.append(len(x))",
    "f(a)",
    "n = a.pop() if len(a) > 1 else 0",
    "random.seed(n)",
    "n = random.randrange(99)",
    "random.shuffle(b)",
    "np.add.at(x, [0, 0], 1)",
    "np.multiply(x, 2, x)",
    "np.cumsum(x, 0, None, x)",
    "x = np.array([n, len(a)])",
    "x = x[::-1]",
    "x *= 2",
    "x.sort()",
    "a = x.tolist()",
    "z = zip(a, b)",
    "try:\n    a = int('x')\nexcept ValueError:\n    pass",
    "for b in []:\n    a = b",
    "z = (k + n for k in list(b))",
    "z = map(f, [[1], [2]])",
    "print(list(z))",
    "n = len(list(z))",
    "for _ in z: pass",
    "f = b.extend",
    "c['held'].append(f)\nc['held'].pop()(a[:1])",
    "x = rng.integers(9, size=2)",
    "rng.shuffle(x)",
    "x = np.random.randint(9, size=2)",
    "np.random.seed(n % 99)",
    "plt.plot(x, b)",
    "plt.plot(list(z))",
    "plt.plot(rng.random(2), np.random.rand())",
    "scipy.change(x)",
    "scipy.change(c)",
    "held = scipy.keep(b)",
    "held.append(n)",
    "scipy.draw()",
]
START = """
import random, numpy as np
import scipy
import matplotlib.pyplot as plt
random.seed(0); np.random.seed(0); rng = np.random.default_rng(0)
a = [0]; b = [9]; c = {'held': [5]}; n = 1; f = len; x = np.array([2, 1]); z = iter([1]); held = []
"""
SHOWN = [*"abcn", "x.tolist()", "list(z)", "rng.random()", "np.random.rand()", "random.random()"]


def run(source, libraries):
    """`libraries` stand in for what only the build has."""

    def find(name, *arguments):
        return (
            libraries[name]
            if name.startswith(("scipy", "matplotlib"))
            else __import__(name, *arguments)
        )

    names = {"__builtins__": vars(builtins) | {"__import__": find, "print": id}}
    exec(source, names)
    return names["shown"]


def change(it):
    it = it["held"] if isinstance(it, dict) else it
    it[0] += 1


@settings(max_examples=1500, report_multiple_bugs=False)
@given(st.lists(st.sampled_from(LINES), max_size=10), st.sampled_from(SHOWN))
def test_run_gives_what_the_whole_page_gives_or_has_no_button(cells, shown):
    last = f"shown = {shown}"
    libraries = {
        "scipy": SimpleNamespace(change=change, keep=lambda it: it, draw=np.random.rand),
        "matplotlib.pyplot": SimpleNamespace(pyplot=SimpleNamespace(plot=lambda *_: None)),
    }
    whole = run("\n".join([START, *cells, last]), libraries)
    plan = last_plan(START, *cells, last)
    if plan.obstacle:
        assert re.search("scipy|plt", " ".join(cells))
    else:
        assert run("\n".join([*earlier(START, *cells, last), last]), {}) == whole


def test_a_cell_that_fails_on_purpose_runs_as_far_as_it_did():
    assert earlier(Code("x = 1\n1 / 0\nx = 2", "failing"), "x") == ["x = 1", "1 / 0", "x = 2"]


def exercise(number, blanks, check, solution):
    kinds = {"blanks": blanks, "check": check, "solution": solution}
    return [Code(source, kind, number) for kind, source in kinds.items()]


def test_an_exercise_builds_on_the_readers_answer_and_never_on_a_solution():
    cells = page(
        *exercise(0, "x = ...", "assert x == 1", "x = 1"),
        *exercise(1, "y = x + ...", "assert y == 3", "y = x + 2"),
    )
    assert [step.cell for step in Planner(cells, Local(), {}).plan(3).steps] == [0, 3, 4]


def test_an_exercise_that_takes_scipy_to_solve_has_no_button():
    cells = page(*exercise(0, "x = ___", "assert x > 2", "import scipy\nx = scipy.e"))
    assert judge(cells, cells, Local())[0].obstacle == "scipy"


def test_a_cell_that_needs_a_withheld_solution_has_no_button():
    cells = page(Code("x = 1", "solution"), "x")
    assert judge(cells, cells, Local())[1].obstacle == ""
    assert judge(cells, page(Code("", "unrun"), "x"), Local())[1].obstacle == SOLUTION


def test_checks_that_lean_on_the_solutions_import_are_noticed():
    cells = page(*exercise(0, "x = ...", "assert np.isclose(x, 1)", "import numpy as np\nx = 1"))
    assert judge(cells, cells, Local())[0].borrowed == ("np",)
