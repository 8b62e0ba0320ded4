"""The page's Python against the build's: NumPy's integers, star imports and the library's names."""

import json
from importlib import import_module

import numpy as np
import pytest
from courses import Course, cell
from runner.runner_pages import Cell

from lecture5.site.runtime.browser.limits import Local, use_obstacle

# Each program ends in an expression. Most overflow 32 bits.
PROGRAMS = [
    "np.prod(np.arange(1, 21))",
    "np.arange(1, 21).cumprod()",
    "np.prod([100_000, 100_000]), np.prod(range(1, 20)), np.power(10, 12)",
    "(np.arange(5000) ** 2).sum(), sum(np.arange(5000) ** 2), math.prod(np.arange(1, 20))",
    "x = np.array([50_000]); x * x, -x * x, x**3 // 7 % 10**10, x << 20, x * 10**10",
    "x = np.array([50_000]); x @ x, np.dot([50_000], [50_000]), np.einsum('i,i', x, x)",
    "np.multiply.reduce([50_000] * 2), np.ones((2, 2), int).sum((0, 1))",
    "np.linalg.matrix_power(np.array([[1, 1], [1, 0]]), 60)",
    "np.array([3e9]).astype(int)",
    "list(map(np.prod, [[50_000] * 2])), np.apply_along_axis(func1d=np.sum, axis=0, arr=[1, 2])",
    "f = np.multiply; g, = [np.prod]; f(50_000, 50_000), f.reduce([50_000] * 2), g([50_000] * 2)",
    "x = np.arange(3); np.add.at(x, [0, 0], 5); np.cumsum(x, out=x); diff = x; np.array(diff)",
    "import lecture5 as l5; f = np.multiply; "
    "l5.numerical_update(l5.Beta(1, 1), lambda p: f(3, np.log(p))).posterior.sf(0.7) // 1e-3",
    "from numpy import prod as product; product([50_000] * 2)",
    "n = np.array([1])[0]\nfor k in range(1, 20): n *= k\nn",
    "keys = [1, 0]; totals = [np.arange(3)[2]] * 2; totals[keys.pop()] *= 2**31; totals + keys",
    "x = np.arange(4); alias = x; x *= x; x[1:] += 1; np.add(x, 1, out=x); alias",
    "np.repeat([1, 2], np.array([1, 2]) * 2), np.bincount(np.arange(2) * 3)",
    "import lecture5 as l5; "
    "l5.numerical_update(l5.Beta(1, 1), lambda p: 3 * np.log(p)).posterior.sf(0.7) // 1e-3",
    "class A:\n    n = 2\n    rows = [k * 2 for k in range(n + 1)]\n    n **= 3\nA.rows + [A.n]",
]
OVERFLOWING_PROGRAMS = [
    "x = np.array([50_000]); x *= x",
    "x = np.array([50_000]); x[:] = x * x",
    "x = np.array([50_000]); np.multiply(x, x, out=x)",
    "x = np.array([50_000]); np.multiply(x, x, x)",
    "x = np.array([50_000]); np.multiply.at(x, [0], 50_000)",
    "x = np.array([50_000], dtype=np.int32); x * x",
]
MODULES = [
    *("base64", "builtins", "calendar", "collections", "dataclasses", "datetime", "decimal"),
    *("enum", "fractions", "functools", "hashlib", "heapq", "itertools", "json", "math"),
    *("operator", "pathlib", "random", "re", "statistics", "string", "textwrap", "types"),
    *("typing", "unicodedata"),
]
PREFIX = "import math, numpy as np\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("integers"))
    cells = ["xs = [1, 2]", "print(sorted([0], key=xs.pop))", "from numpy import *\nprint(sum(xs))"]
    course.create({"a.md": "# A\n" + "".join(map(cell, cells))}, run_in_page=True).build()
    return course.site


def format_program(program):
    """Return `program` with its last expression stored in `result`, as lists of numbers."""
    index = max(program.rfind("\n") + 1, program.rfind("; ") + 2 if "; " in program else 0)
    conversion = "result = [np.asarray(value).tolist() for value in values]"
    return f"{PREFIX}{program[:index]}values = [{program[index:]}]\n{conversion}\n"


def test_the_page_computes_what_the_build_computes(site, visit):
    assert np.array([1]).dtype == np.int64
    editor = Cell(visit(site, "a.html?lang=en"), 2)
    assert editor.run() == "2"
    assert editor.write("from bokeh.plotting import *\nfrom mpmath import *\n1").run() == "1"

    programs, expected = list(map(format_program, PROGRAMS)), []
    for program in programs:
        exec(program, namespace := {})
        expected.append(str(namespace["result"]))
    printed = editor.write("".join(f"{program}print(result)\n" for program in programs)).run()
    assert printed.splitlines() == expected
    for program in OVERFLOWING_PROGRAMS:
        assert "dtype=np.int64" in editor.write(PREFIX + program).run("failed")

    # Whatever the page's Python lacks of these modules, the build knows it.
    names = {}
    for module in map(import_module, MODULES):
        public = (name for name in getattr(module, "__all__", dir(module)) if name[0] != "_")
        names[module.__name__] = " ".join(name for name in public if not name.isupper())
    query = f"""
import json
pairs = [(module, name) for module, text in {names}.items() for name in text.split()]
print(json.dumps([".".join(pair) for pair in pairs if not hasattr(__import__(pair[0]), pair[1])]))
"""
    absent = [name.removeprefix("builtins.") for name in json.loads(editor.write(query).run())]
    assert "math.fmax" in absent
    assert [name for name in absent if not use_obstacle([name], Local())] == []
