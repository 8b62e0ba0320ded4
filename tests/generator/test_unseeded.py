"""Exercise keys that depend on unseeded random draws."""

import re

import numpy as np
from courses import cell

IMPORTS = "import os, random, secrets\nimport numpy as np\nfrom lecture5 import Beta"


def create_chapter(source, options=":answer: x", body=""):
    """The first line of `source` is line 10."""
    exercise = f"\n:::::{{exercise}}\n:name: key\n{options}\nWhat is it?\n{body}\n:::::\n"
    return "# A\n" + cell(IMPORTS) + cell(source) + exercise


def create_check(solution, check):
    blanks = cell("y = None", "exercise") + cell(check, "check")
    return f"{blanks}\n::::{{solution}}{cell(solution)}::::"


DRAW = "x = np.random.default_rng().normal()"
# By name, a chapter and the line of its draw.
UNSEEDED = {
    "generator": (create_chapter("rng = np.random.default_rng()\nx = rng.normal()"), 10),
    "legacy": (create_chapter("y = 1\nx = np.random.RandomState().rand()"), 11),
    "numpy_global": (create_chapter("def f():\n    return np.random.rand()\nx = f()"), 11),
    "coin": (create_chapter("x = random.choice([1, 2])"), 10),
    "seeded_late": (create_chapter("x = random.random()\nrandom.seed(1)"), 10),
    "instance": (create_chapter("x = random.Random().random()"), 10),
    "rvs": (create_chapter("xs = []\nxs.append(Beta(2, 2).rvs())", ":answer: xs[0]"), 11),
    "scipy": (create_chapter("from scipy import stats\nx = stats.norm.rvs()"), 11),
    "urandom": (create_chapter("x = sum(os.urandom(99))"), 10),
    "secrets": (create_chapter("x = secrets.randbelow(10**9)"), 10),
    "random_seed": (create_chapter(f"{DRAW}\nrandom.seed(x)\nx = random.random()"), 10),
    "magic": (create_chapter(f"%time {DRAW}"), 10),
    "module": (create_chapter("import sample\nx = sample.X"), 10),
    "file": (create_chapter(f"{DRAW}\nnp.save('x', x)", ":answer: float(np.load('x.npy'))"), 10),
    "tolerance": (create_chapter(DRAW, ":answer: 1\n:tolerance: abs(x)"), 10),
    "mistake": (create_chapter(DRAW, ":answer: 99", ":::{mistake} x\nNo.\n:::"), 10),
    "drill": (create_chapter(DRAW, ":for: n in [x, 1]\n:answer: 1", "{eval}`n:.9f`"), 10),
    "goal": (create_chapter(DRAW, ':goal: {"posterior_mean": (x, x + 1)}'), 10),
    "expression": (create_chapter("1", ":answer: np.random.rand()"), 13),
}


def test_a_key_from_an_unseeded_draw_is_an_error_at_the_draw(course):
    files = {f"{name}.md": text for name, (text, _) in UNSEEDED.items()}
    printed = course.create(files | {"sample.py": "import random\nX = random.random()"}).refusal()
    errors = re.findall(r"(\w+)\.md:(\d+): error: .* has no seed", printed)
    assert {name: int(line) for name, line in errors} == {
        name: line for name, (_, line) in UNSEEDED.items()
    }
    assert "The random draw at sample.py:2 has no seed, and `x`" in printed


def test_a_check_that_passes_only_for_some_draws_is_an_error(course):
    # The check accepts only the first run's draw, so that this run passes whatever it draws.
    source = f"{DRAW}\nif not os.path.exists('../first.npy'):\n    np.save('../first', x)"
    check = create_check("y = x", "assert y == np.load('../first.npy')")
    printed = course.create({"a.md": create_chapter(source, "", check)}).refusal()
    assert "a.md:10: error: This random draw has no seed, and whether" in printed


COUNT_RUNS = "\nwith open('../runs', 'a') as log:\n    log.write('1')"
REPRODUCIBLE = {
    "seeded": create_chapter(
        "np.random.seed(1); random.seed(2)\n"
        "x = np.random.rand() + random.random() + np.random.RandomState(3).rand()\n"
        "x += Beta(2, 2).rvs(random_state=4) + random.Random(5).random()" + COUNT_RUNS
    ),
    "replaced": create_chapter(f"{DRAW}\nprint(x)\nx = 3"),
    "size": create_chapter(
        "xs = np.random.rand(5)\nnp.save('xs', xs)\nprint(xs[0])", ":answer: len(xs)"
    ),
    "argument": create_chapter("data = [1, 2, 3]\nrandom.choice(data)", ":answer: sum(data)"),
    "check": create_chapter(DRAW, "", create_check("y = 2 * x", "assert y == x + x")),
    "pool": create_chapter(
        "1", ":for: n in np.random.rand(3) + Beta(2, 2).rvs(3)\n:answer: 2 * n", "{eval}`n`"
    ),
}


def test_a_key_that_no_draw_changes_is_accepted_and_a_random_pool_is_stable(course):
    files = {
        f"{name}.md": text.replace(":name: key", f":name: {name}")
        for name, text in REPRODUCIBLE.items()
    }
    course.create(files).build("--strict")
    assert (course.root / "../runs").read_text() == "1"
    assert float(course.output("size")) == np.load(course.root / "xs.npy")[0]
    course.list_pages("pool").build()
    first_page = course.article("pool").html
    course.build("--all")
    assert course.article("pool").html == first_page
