"""Run skips only statements that provably have no effect, whatever they hand on."""

import ast
import builtins
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture5.site.runtime.browser.limits import Local
from lecture5.site.runtime.browser.planning import Code, Planner

SETUP = """
import operator, random, numpy as np
import matplotlib.pyplot as plt
from collections import Counter
from random import seed
random.seed(0); np.random.seed(0)
xs = list(range(40)); table = dict.fromkeys(xs, 1); seen = set(); array = np.array([2, 1])
counts = Counter(); rng = np.random.default_rng(0); items = iter(range(40)); n = 1
def record(value): xs.append(value); return 0
"""
STAR_IMPORTS = ["", "from lecture5 import *", "from math import *", "from numpy import *"]
# Each changes some state when it is called with 0.
CALLABLES = [
    *("xs.pop", "xs.append", "xs.__delitem__", "table.pop", "seen.add", "array.fill", "record"),
    *("random.seed", "seed", "np.random.seed", "rng.spawn", "getattr(xs, 'pop')", "[xs][0].pop"),
    *("(lambda _: next(items))", "{'a': xs.pop}['a']", "(xs.pop if n else abs)"),
    *("rng.normal", "np.random.default_rng(rng).normal", "xs.index", "abs"),
]
# Ways to keep a callable, each with the expression that gives it back.
STORES = [
    ("pass", "{0}"),
    ("f = {0}", "f"),
    ("fs = [{0}]", "fs[0]"),
    ("fs = dict(key={0})", "fs.get('key')"),
    ("fs = []\nfs.append({0})", "fs[0]"),
    ("for f in [{0}]: pass", "f"),
    ("f = {0}\nfor f in []: pass", "f"),
    ("[f := {0} for _ in 'a']", "f"),
    ("match dict(key={0}):\n    case {{**fs}}: pass", "fs['key']"),
]
CALLERS = [
    *("print(sorted([0], key={0}))", "unused = min([0], key={0})", "print(*map({0}, [0]))"),
    *("len(list(filter({0}, [0])))", "sorted([0], **dict(key={0}))", "[len(0) for len in [{0}]]"),
    *("unused = [{0}][0](0)", "for abs in [{0}]: abs(0)", "plt.plot(list(map({0}, [0])))"),
]
OTHER_STATEMENTS = [
    *("next(items)", "exec('n = 5')", "print(list(map(next, [items])))", "n = 2"),
    *("list(map(list.pop, [xs]))", "list(map(random.shuffle, [xs]))", "print(np.median(array))"),
    *(
        "np.median(array, overwrite_input=True)",
        "for n in [xs]: n += [1]",
        "setattr(array, 'real', 0)",
    ),
    *("[math.pop() for math in [xs]]", "print(operator.iadd(xs, [1]))", "n > 9 and (n := 7)"),
    "alias = xs\nxs = [1]\nother = xs\nheld = [alias]\nplt.plot(xs.pop())\nxs = other",
]
STATE = [
    *("xs", "table", "seen", "array.tolist()", "list(items)", "n", "rng.normal()"),
    *("random.random()", "np.random.rand()", "rng.spawn(1)[0].normal()"),
]


def execute_cells(cells):
    """Return the variable `shown`, or the type of the exception that stops the run."""

    def import_module(name, *arguments):
        if name.startswith("matplotlib"):
            return SimpleNamespace(pyplot=SimpleNamespace(plot=lambda *_: None))
        return __import__(name, *arguments)

    replacements = {"__import__": import_module, "print": lambda *_: None}
    namespace = {"__builtins__": vars(builtins) | replacements}
    try:
        exec("\n".join(cells), namespace)
    except Exception as error:
        return type(error)
    return namespace["shown"]


def plan_last_cell(cells):
    return Planner([Code(cell) for cell in cells], Local(), {}).plan(len(cells) - 1)


def assert_run_matches_page(star_import, cells, state):
    cells = [star_import, SETUP, *cells, f"shown = {state}"]
    expected, plan = execute_cells(cells), plan_last_cell(cells)
    if plan.obstacle:
        assert any("plt.plot" in cell or "exec" in cell for cell in cells)
    elif not isinstance(expected, type):
        assert execute_cells([ast.unparse(step.statement.node) for step in plan.steps]) == expected


@st.composite
def draw_callable_use(draw):
    function, (store, load) = draw(st.sampled_from(CALLABLES)), draw(st.sampled_from(STORES))
    return (
        f"{store.format(function)}\n{draw(st.sampled_from(CALLERS)).format(load.format(function))}"
    )


@settings(max_examples=200, report_multiple_bugs=False)
@given(
    st.sampled_from(STAR_IMPORTS),
    st.lists(draw_callable_use() | st.sampled_from(OTHER_STATEMENTS), min_size=1, max_size=3),
    st.sampled_from([*STATE, *[f"({', '.join(STATE)})"] * len(STATE)]),
)
def test_run_matches_a_run_from_the_top(star_import, cells, state):
    assert_run_matches_page(star_import, cells, state)


@pytest.mark.parametrize("statement", ["print(sorted([0], key=xs.pop))", *OTHER_STATEMENTS])
def test_a_statement_with_an_indirect_effect_is_not_skipped(statement):
    for state in ("xs", "(n, list(items), array.tolist())"):
        assert_run_matches_page("from lecture5 import *", [statement], state)


@pytest.mark.parametrize(
    "statement",
    ["print(sorted(xs, key=abs))", "print(list(map(str, xs)), np.pi)", "np.zeros(2, dtype=float)"],
)
def test_a_pure_callable_is_still_skipped(statement):
    plan = plan_last_cell(["import numpy as np\nxs = [1]", statement, "xs"])
    assert {step.cell for step in plan.before} == {0}
