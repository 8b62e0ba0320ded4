"""Nothing that is computed from a withheld solution is published, and the rest still is."""

import pytest
from courses import Course, cell, files_of

# The cell before the solution, the solution, and a later cell that would print its result.
DEPENDENT = {
    "variable": ("x = 0", "x = SECRET", "print(x)"),
    "list": ("xs = []", "xs.append(SECRET)", "print(xs)"),
    "alias": ("xs = []\nys = xs", "xs.append(SECRET)", "print(ys)"),
    "item": ("table = {}", "table['a'] = SECRET", "print(table)"),
    "function": ("def show():\n    print(x)", "x = SECRET", "show()"),
    "global": ("def keep(v):\n    global x\n    x = v", "keep(SECRET)", "print(x)"),
    "default": ("def add(v, xs=[]):\n    xs += [v]\n    return xs", "add(SECRET)", "add(1)"),
    "branch": ("x = 0", "x = SECRET", "if x == 1:\n    x = 2\nprint(x)"),
    "module": ("import math", "math.answer = SECRET", "print(math.answer)"),
    "history": ("1", "SECRET", "_"),
    "whos": ("1", "x = SECRET", "%whos"),
    "magic": ("def get():\n    return x", "x = SECRET", "%time get()"),
    "exec": ("1", "exec('y = ' + str(SECRET))", "print(y)"),
    "globals": ("1", "x = SECRET", "print(globals()['x'])"),
    "file": ("1", "print(SECRET, file=open('made.txt', 'w'))", "print(open('made.txt').read())"),
    "reimport": (
        "1",
        "import os\nos.environ['A'] = str(SECRET)",
        "import os\nprint(os.environ['A'])",
    ),
    "main": ("1", "x = SECRET", "import __main__\nprint(__main__.x)"),
    "string": ("import pandas", "x = SECRET", "print(pandas.eval('x'))"),
    "method": (
        "class A:\n    def mean(self):\n        self.x = 98765432 * 10 + 1\na = A()",
        "a.mean()",
        "print(vars(a))",
    ),
    "seed": ("import numpy as np", "np.random.seed(SECRET)", "print(np.random.get_state()[1][0])"),
    "figure": (
        "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()",
        "ax.set_title(SECRET)",
        "print(fig.axes)",
    ),
}
# The same, but the later cell does not need the solution, and prints "public".
INDEPENDENT = {
    "rebound": ("1", "x = SECRET", "x = 'public'\nprint(x)"),
    "read": ("xs = ['public']", "print(len(xs), SECRET)", "print(xs[0])"),
    "import": ("import math", "import math\nx = SECRET", "print(math.pi and 'public')"),
    "helper": ("def say(v):\n    print(v)", "say(SECRET)", "say('public')"),
    "draw": (
        "import random\nrandom.seed(1)",
        "random.random()",
        "print(random.random() and 'public')",
    ),
    "parameter": ("def say(x):\n    print(x)", "x = SECRET", "say('public')"),
}
SECRET = "987654321"
PROSE = (
    "# Prose\n"
    + cell("from myst_nb import glue\nn = 3")
    + cell(f"x = {SECRET}", "solution")
    + cell("y = x\nglue('y', y, display=False)")
    + "\nValues {eval}`n:.1f`, {eval}`y:d`, {glue:text}`y` and $\\eval{x}$.\n"
)
KEYS = (
    "# Keys\n\n:::::{exercise} First\n:name: first\n::::{solution}"
    + cell(f"x = {SECRET}")
    + "::::\n:::::\n\n:::{exercise} Dependent\n:name: dependent\n:answer: x\nAgain?\n:::\n"
    + "\n:::{exercise} Drill\n:name: drill\n:for: x in [4, 5]\n:answer: x\nIs it {eval}`x`?\n:::\n"
    + "\n:::::{exercise} Code\n:name: code\n"
    + cell("z = ...", "exercise")
    + cell(f"assert z == {SECRET}", "check")
    + f"::::{{solution}}{cell('z = x')}::::\n:::::\n"
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {
        f"work/{name}.md": "# A\n"
        + cell(before)
        + cell(solution.replace("SECRET", SECRET), "solution")
        + cell(later)
        for name, (before, solution, later) in (DEPENDENT | INDEPENDENT).items()
    }
    files |= {"work/prose.md": PROSE, "keys.md": KEYS}
    files["paste.md"] = "# Paste\n\nPasted {glue:text}`work/prose.md::y`."
    course = Course(tmp_path_factory.mktemp("taint"))
    course.create(files, run_in_page=True).build()
    for name in DEPENDENT:
        assert SECRET in course.article(f"work/{name}").css(".cell")[-1].text(), name
    course.create(files, run_in_page=True, withhold=["work", "first"]).build("--strict")
    return course


def test_no_published_file_has_a_result_of_a_withheld_solution(built):
    assert [name for name, data in files_of(built.site).items() if SECRET.encode() in data] == []


@pytest.mark.parametrize("name", DEPENDENT)
def test_a_cell_that_needs_the_solution_is_shown_unrun(built, name):
    later = built.article(f"work/{name}").css(".cell")[-1]
    assert DEPENDENT[name][2] in later.css_first(".cell_input").text()
    assert "not yet released" in later.text()
    assert not later.css(".cell_output, .l5-run")


@pytest.mark.parametrize("name", INDEPENDENT)
def test_a_cell_that_does_not_need_it_keeps_its_output(built, name):
    assert built.output(f"work/{name}").endswith("public")


def test_a_value_in_prose_gives_way_to_a_placeholder(built):
    text = built.article("work/prose").text()
    assert ("Values 3.0," in text, text.count("(not in this edition)")) == (True, 2)
    assert "(not in this edition)" in built.article("paste").text()


def test_a_key_that_needs_the_solution_is_withheld_with_it(built):
    article = built.article("keys")
    assert "withheld" in article.css_first("#dependent").attrs["data-key"]
    assert "[[[4.0, " in article.css_first("#drill").attrs["data-key"]


def test_a_file_that_the_solution_wrote_is_not_published_or_read_elsewhere(course):
    write = cell(
        "open('key.svg', 'w').write('<svg/>'); open('key.txt', 'w').write('1')", "solution"
    )
    files = {
        "a.md": f"# A\n{write}\n![](key.svg)",
        "b.md": "# B\n" + cell("open('key.txt').read()"),
    }
    files["c.md"] = "# C\n" + cell("!echo hello")
    course.create(files).build()
    lines = course.create(files, withhold=["a"]).refusal().splitlines()
    assert [
        line.partition(" is computed from a withheld")[0] for line in lines if "key." in line
    ] == [
        "a.md: error: key.svg",
        "b.md: error: key.txt",
    ]


def test_a_hidden_cell_that_downloads_would_keep_must_not_compute_a_withheld_key(course):
    def write_chapter(hidden, answer):
        data = cell("import numpy as np\nx = np.array([1.0, 2.0, 5.0])")
        question = f"\n:::{{exercise}}\n:name: q\n:answer: {answer}\nWhich?\n:::\n"
        return {"a.md": "# A\n" + data + cell(hidden, "remove-cell") + question + cell("x.shape")}

    hidden = "step = np.percentile(x, 37)\nkey = 2 * step"
    refusal = course.create(write_chapter(hidden, "key"), withhold=["q"]).refusal()
    assert "Only a withheld key or solution uses `step`" in refusal
    course.create(write_chapter("key = x.mean()", "key * np.percentile(x, 37)"), withhold=["q"])
    course.build("--strict")
    notebook = next(course.site.rglob("a.ipynb")).read_text("utf-8")
    assert ("x.shape" in notebook, "percentile" in notebook, "mean" in notebook) == (
        True,
        False,
        False,
    )
