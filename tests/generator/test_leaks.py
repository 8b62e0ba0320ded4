"""What is withheld is in no published byte."""

import io
import itertools
import random
import re
import zipfile

import nbformat
import pytest
from courses import cell, files_of, notebook_of
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

# Each @ becomes a marker of its own.
WITHHELD = [
    ":::{solution}\n@ $@$ `@` [link](https://example.org/@)\n:::",
    ":::{Solution}\n@\n:::",
    "```{solution}\n@\n```",
    "::::{exercise} Task\n:name: task-#\n:::{solution}\n@\n:::\n::::",
    ":::{solution}\n[words][key#] a note[^n#]\n:::\n\n[key#]: https://example.org/@\n\n[^n#]: @",
    ":::{solution}\n```{code-cell}\nprint('@')\n```\n:::",
    ":::{admonition} @\n:class: dropdown solution\n@\n:::",
    ":::{dropdown} Open\n:class-container: solution\n@\n:::",
    "```python\n### BEGIN SOLUTION\n@\n### END SOLUTION\n```",
    "<!-- @ -->",
    "Words <!-- @ `x` --> and more.",
    "``a`b``\n\n<!-- @ `x` -->",
    "<!--\n@\n\n```{code-cell}\nprint('@')\n```\n\n-->",
    "<div>Shown <!-- @ --></div>",
    "% @",
    "Words\n% @",
    "$$\nx % @\n$$",
    "```{eval-rst}\n.. @\n```",
    cell("print('@')", "solution"),
    cell("# @\nprint('@')", "remove-cell"),
    cell("%%bash\n# @\ntrue # @", "remove-cell"),
    cell("%%html\n<b>@</b>", "remove-cell"),
    cell("answer# = '@'", "remove_cell"),
    cell("def f():\n    ### BEGIN SOLUTION\n    return '@'\n    ### END SOLUTION\n\nf()"),
    cell("otter# = '@'  # SOLUTION\nprint('@')  # SOLUTION NO PROMPT\notter#"),
    cell("# HIDDEN\nprint('@')"),
    cell("def g#():\n    '@'\n    return 1", "remove-cell") + cell("g#()"),
    cell("solved# = '@'", "solution")
    + cell("print(solved#)")
    + "\n{eval}`solved#` $\\eval{solved#}$",
    "```{mermaid}\n---\ntitle: T # @\n---\nflowchart LR\n  %% @\n  A --> B\n```",
    "::::{exercise} Task\n:name: task-#\n:::{choice} Yes\n:correct:\n@\n:::\n::::",
    "::::{exercise} Task\n:name: task-#\n:answer: 1\n:::{mistake} 2\n@\n:::\n::::",
]
NESTINGS = [
    lambda text, _: text,
    lambda text, depth: f"{':' * (6 + depth)}{{note}}\nShown.\n\n{text}\n{':' * (6 + depth)}",
    lambda text, depth: f"{'`' * (6 + depth)}{{dropdown}} Open\n\n{text}\n{'`' * (6 + depth)}",
    lambda text, _: "1. Item\n\n" + re.sub("(?m)^", "   ", text),
    lambda text, _: re.sub("(?m)^", "> ", text),
]
PRIVATE_CELLS = [
    (new_markdown_cell, "## @\n\n@", {"tags": ["solution"]}),
    (new_markdown_cell, "@", {"tags": ["remove-cell"]}),
    (new_markdown_cell, "@", {"tags": ["remove-input"]}),
    (new_markdown_cell, "@", {"nbgrader": {"solution": True}}),
    (new_markdown_cell, "@", {"slideshow": {"slide_type": "notes"}}),
    (new_code_cell, "print('@')", {"slideshow": {"slide_type": "notes"}}),
    (new_code_cell, "print('@')", {"nbgrader": {"solution": True}}),
    (new_code_cell, "print('@')", {"tags": ["Solution"]}),
    (new_markdown_cell, "**SOLUTION:** @\n\n@", {}),
    (new_raw_cell, "# BEGIN SOLUTION", {}),
    (new_markdown_cell, "## @", {}),
    (new_code_cell, "print('@')", {}),
    (new_raw_cell, "# END SOLUTION", {}),
    (new_markdown_cell, "```otter\n# BEGIN TESTS\n```", {}),
    (new_code_cell, "print('@')", {}),
    (new_markdown_cell, "```otter\n# END TESTS\n```", {}),
    (new_markdown_cell, "Shown after the blocks.", {}),
]


def published(site):
    for name, content in files_of(site).items():
        yield name, content
        if name.endswith(".zip"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            yield from ((name, archive.read(member)) for member in archive.namelist())


def markers_in(site):
    found = ((name, re.findall(rb"PLANTED\d+", content)) for name, content in published(site))
    return {marker.decode(): name for name, markers in found for marker in markers}


def test_no_planted_marker_is_published(course):
    chance, numbers, places = random.Random(1), itertools.count(), {}

    def plant(text):
        number = next(numbers)
        places[f"PLANTED{number}"] = text
        return re.sub(r"(?<=[\w-])#", str(number), text.strip()).replace("@", f"PLANTED{number}")

    blocks = [
        chance.choice(NESTINGS)(inner(plant(text), 0), 1) for text in WITHHELD for inner in NESTINGS
    ]
    chance.shuffle(blocks)
    shown = cell("print(open('shown.csv').read())")
    files = {f"c{n}.md": "\n\nShown.\n\n".join(["# A", *blocks[n::5], shown]) for n in range(4)}
    cells = [make(plant(text), metadata=metadata) for make, text, metadata in PRIVATE_CELLS]
    prose = [block for block in blocks[4::5] if not re.search("code-cell|exercise", block)]
    files["n.ipynb"] = notebook_of("# A", *cells)
    files["c4.md"] = "\n\nShown.\n\n".join(["# A", *blocks[4::5]]).replace("task-", "job-")
    files["m.ipynb"] = notebook_of(
        "# A", *(it for it in prose if "%" not in it), new_code_cell("1")
    )
    course.create(files | {"shown.csv": "PLANTED999999"}, share=["*.csv"], run_in_page=True).build()
    assert len(markers_in(course.site)) > 30, "solutions are published by default"
    course.build("--no-solutions")
    found = markers_in(course.site)
    assert found.pop("PLANTED999999")
    assert [(places[marker], file) for marker, file in found.items()] == []
    assert "Shown after the blocks." in course.article("n").text()


HOMEWORK = notebook_of(new_code_cell("1", metadata={"tags": ["solution"]}))
DOUBTFUL = {
    "link.md": ('<a href="_work.ipynb">work</a>', "_work.ipynb holds a solution"),
    "download.md": ("{download}`_work.md`", "_work.md holds a solution"),
    "shown.md": ("```{literalinclude} _work.md\n```", "holds a solution"),
    "html.md": ('<div class="solution">Yes</div>', "marks a solution in HTML"),
    "tag.md": (cell("1", "solutions"), "`solutions` is not `solution`"),
    "utf16.md": ("{download}`_work.tex`", "_work.tex holds a solution"),
    "quarto.md": ("{download}`_work.qmd`", "_work.qmd holds a solution"),
    "zip.md": ("{download}`_work.zip`", "_work.zip holds a solution"),
    "heading.md": (cell("# Solution\nx = 1"), "`# Solution` does not withhold this cell"),
    "bold.md": ("Why?\n\n**Solution:** Yes.", "marks a solution in prose"),
    "otter.md": ("```{raw-cell}\n# BEGIN SOLUTION\n```\n\nYes.", "opens one of Otter's blocks"),
    "mermaid.md": ("```{mermaid}\nsequenceDiagram\nA->>B: Hi %% why\n```", "`%%` inside a line"),
    "percent.md": ("We asked 40\n% of them.", "percent sign or start a comment"),
    "formula.md": ("$$\nx = 2% from the key\n$$", "percent sign or start a comment"),
    "comment.md": ("Words <!-- one\n\ntwo -->", "does not end in its paragraph"),
}


def test_what_might_leak_is_an_error(course):
    course.create({name: f"# A\n\n{text}" for name, (text, _) in DOUBTFUL.items()})
    course.write({"_work.ipynb": HOMEWORK, "_work.md": ":::{solution}\nYes\n:::"})
    course.write({"_work.tex": "x = 1 # SOLUTION".encode("utf-16")})
    course.write({"_work.qmd": "#| tags:\n#|   - solution\nx = 1"})
    with zipfile.ZipFile(course.root / "_work.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("work.ipynb", HOMEWORK)
    lines = course.refusal("--no-solutions").splitlines()
    for name, (_, message) in DOUBTFUL.items():
        assert any(line.startswith(name) and message in line for line in lines), (name, lines)


@pytest.mark.parametrize("asks", [False, True])
def test_speaker_notes_are_published_only_on_request(course, asks):
    kinds = {"notes": "PLANTED1", "skip": "PLANTED2"}
    cells = [
        new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind}})
        for kind, text in kinds.items()
    ]
    course.create({"a.ipynb": notebook_of("# A", *cells)}, **({"notes": True} if asks else {}))
    course.build()
    assert sorted(markers_in(course.site)) == ["PLANTED1", "PLANTED2"][not asks :]


# A removed cell, the cell after it, and what downloads keep of the first.
TRIMMED = [
    ("import math\nx = 2  # why\nkey = 7", "math.sqrt(x)", "import math\nx = 2"),
    ("%%time\n# why\nkey = 7\nx = 1", "x", "%%time\nx = 1"),
    ("%config Completer.greedy = True # why", "1", "%config Completer.greedy = True"),
    (
        "import pandas\nx = pandas.Series([1])\nkey = x.median()\nprint(x.describe())",
        "x",
        "import pandas\nx = pandas.Series([1])",
    ),
    ("x = [1, 2]\nlast = x.pop()", "x", "x = [1, 2]\nlast = x.pop()"),
    ("x = 5\nkey = 7", "%time y = x + 1", "x = 5"),
    ("x = 5", "import pandas\npandas.DataFrame({'a': [1]}).query('a > @x')", "x = 5"),
    ("x = 5", "try:\n    x = int('a')\nexcept ValueError:\n    print(x)", "x = 5"),
    ("x = 5", "y = x * # your code", "x = 5"),
    ("%%timeit -n1 -r1\n# why\nkey = 7", "1", ""),
    ("%%bash\n# why\necho '#1' a#b # why", "1", "%%bash\n\necho '#1' a#b "),
    ("%%writefile made.py\nN = '#' # why", "import made", "%%writefile made.py\nN = '#' "),
    ("%%writefile made.csv\n#,n\n1,2", "1", "%%writefile made.csv\n#,n\n1,2"),
    ("%%html\n<b>key</b>", "1", ""),
    ("class A:\n    'why'\n    n = 1\n    'why'", "A", "class A:\n    pass\n    n = 1\n    pass"),
    ('def f():\n    """why"""\n    %pwd', "f", "def f():\n    pass\n    %pwd"),
    ("%%writefile doc.py\n'why'\nN = 1", "import doc", "%%writefile doc.py\npass\nN = 1"),
    ("!echo a#b \\\n  c d\n# why\nx = 1", "x", "!echo a#b \\\n  c d\n\nx = 1"),
]


def test_a_removed_cell_hands_on_only_what_later_cells_need(course):
    files = {
        f"c{number}.md": "# A\n"
        + cell(removed, "remove-cell")
        + cell(later, "exercise" if "your code" in later else "")
        for number, (removed, later, _) in enumerate(TRIMMED)
    }
    course.create(files).build()
    for number, (_, _, kept) in enumerate(TRIMMED):
        notebook = nbformat.read(next(course.site.rglob(f"c{number}.ipynb")), 4)
        first = [each.source for each in notebook.cells[1:-1]]
        assert first == ([kept] if kept else [])


@pytest.mark.parametrize("tag", ["hide-cell", "hide-input"])
def test_a_hidden_markdown_cell_is_folded_under_its_heading(course, tag):
    hidden = new_markdown_cell("## Part\n\nOne\n\n- two", metadata={"tags": [tag]})
    course.create({"a.ipynb": notebook_of("# A", hidden, "After")}).build("--strict")
    (fold,) = course.article("a").css("details")
    assert fold.css_first("div").text().split() == ["One", "two"]


def test_a_work_that_only_a_solution_cites_is_not_in_the_bibliography(course):
    entries = (
        f"@book{{{key}, author={{{author}}}, title={{T}}, year={{2020}}, publisher={{P}}}}"
        for key, author in {"open": "Public", "hint": "PLANTED1", "foot": "PLANTED2"}.items()
    )
    solution = ":::{solution}\n{cite:p}`hint` {footcite:p}`foot`\n:::"
    chapter = f"# A\n\n{{cite:p}}`open`\n\n{solution}\n\n```{{footbibliography}}\n```"
    files = {"index.md": "# Works\n\n```{bibliography}\n```", "a.md": chapter}
    course.create(files | {"works.bib": "\n".join(entries)}).build()
    assert sorted(markers_in(course.site)) == ["PLANTED1", "PLANTED2"]
    course.create(files, withhold=["a"]).build()
    assert markers_in(course.site) == {}
    assert "Public" in course.article("index").text()


OUTPUTS_WITH_PATHS = """
from pathlib import Path
from bokeh.plotting import figure, show
from IPython.display import JSON, SVG, Javascript
from ipywidgets import interact
from myst_nb import glue

here = Path.cwd() / "data.csv"
interact(lambda file: None, file=[here, here.with_name("other.csv")])
show(figure(title=str(here)))
display(JSON({str(here): 1}), Javascript(f"// {here}"), SVG(f"<svg><text>{here}</text></svg>"))
glue("path", str(here), display=False)
"""


def test_no_kind_of_output_publishes_the_path_to_the_course(course):
    chapter = "# A\n" + cell(OUTPUTS_WITH_PATHS) + "\n{eval}`here` {glue:text}`path`"
    course.create({"a.md": chapter}).build()
    path = course.root.as_posix().encode()
    assert [name for name, content in published(course.site) if path in content] == []
    assert "./other.csv" in course.article("a").html


def test_a_page_that_withholds_solutions_has_no_link_to_its_own_source(course):
    course.create({name: notebook_of("# A") for name in ("a.ipynb", "b.ipynb")}, withhold=["b"])
    launchers = {"colab_url": "https://colab.research.google.com"}
    course.configure(repository={"url": "https://github.com/you/course"}, launch_buttons=launchers)
    course.build()
    pages = [(course.site / f"{name}.html").read_text("utf-8") for name in "ab"]
    assert [len(re.findall(r"you/course/\w+/\w+/\w.ipynb", page)) for page in pages] == [2, 0]
