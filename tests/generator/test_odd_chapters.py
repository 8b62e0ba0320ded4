"""Pieces of syntax thrown together at random: any may be wrong, but none may crash the build."""

import random
import re

import nbformat
from courses import notebook_of
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

PIECES = [
    *("# 甲 | A", "## B {eval}`1` [^n]", "#", "### <b>$x$", "---", "(a)=", "% c", "+++", "+++ [1]"),
    *("$$ x $$ (a)", "$$\n\n$$", r"$\ref{a}$", r"$\eval{1}$", r"\begin{align}\label{p}\label{q}"),
    *(
        "[^n]",
        "[^n]: note [^m]",
        "[^1]",
        "[^1]: one",
        "[](#a)",
        "[x](gone.md#y)",
        "![]()",
        "<a href>",
    ),
    *("{ref}`a`", "{numref}`a`", "{eq}`a`", "{prf:ref}`a`", "{term}`t`", "{zh}`甲`", "{glue}`k`"),
    *("{glue:text}`k:z`", "{index}`i`", "{download}`.`", "{{ s }}", "<!--", "</div>", "<table>"),
    *("| a |\n|---|\n| $|$ |", "| a | b |\n|--|--|", "> [!TIP]", ">", "-", "1.", "t\n: d", "> ---"),
    *("<img src='data:a/b;base64,'>", "<a href='http://['>", "![](http://[)", "```mermaid\n```"),
    *(":name: a", ":label: a", ":class: dropdown", ":correct:", ":answer: 1", ":tags: [check]"),
    *(":goal: 1", ":for: x", ":tags: [solution, hide-cell]", ":mystnb: {figure: {name: a}}"),
    *(f"```{{{name}-{end}}}\n```" for name in ("exercise", "solution") for end in ("start", "end")),
]
DIRECTIVES = """zh en note hint solution exercise choice mistake code-cell raw-cell toggle margin
    math figure glossary prf:theorem prf:proof glue glue:figure glue:math dropdown tab-set only
    list-table table sidebar topic contents include eval mermaid tableofcontents nb-exec-table
    eval:figure rubric epigraph eval-rst toctree card""".split()  # noqa: SIM905
DATA = [
    {"text/html": "<table><td>$x$"},
    {"text/markdown": "# H [^z] {eval}`1`\n```{code-cell}\n1\n```"},
    {"text/latex": ""},
    {"image/svg+xml": "<svg"},
    {"image/png": ""},
    {"application/vnd.plotly.v1+json": {}},
    {"application/vnd.jupyter.widget-view+json": {}},
    {},
]


def text(draw, depth=3):
    parts = []
    for _ in range(draw.randint(0, 4)):
        if depth and draw.random() < 0.45:
            fence, argument = ":" * (depth + 2), draw.choice(["", "", "a", "甲 | `A`"])
            opening = f"{fence}{{{draw.choice(DIRECTIVES)}}} {argument}"
            parts.append(f"{opening}\n{text(draw, depth - 1)}\n{fence}")
        else:
            parts.append(draw.choice(PIECES))
    return "".join(part + draw.choice(["\n", "\n\n"]) for part in parts)


def notebook(draw):
    odd = [{}, {"tags": 1}, {"slideshow": "x"}, {"mystnb": 1}, {"mystnb": {"image": {"a": 1}}}]
    cells = [new_markdown_cell(text(draw)), new_code_cell("1"), new_markdown_cell(text(draw))]
    cells[1].outputs = [new_output("display_data", draw.choice(DATA))]
    book = nbformat.reads(notebook_of(*cells), 4)
    draw.choice(book.cells).metadata.update(draw.choice(odd))
    return nbformat.v4.writes(book)


def test_no_chapter_crashes_the_build(course):
    draw = random.Random(1)
    pages = {f"{n}.md": f"{text(draw)}\n```{{code-cell}}\n1\n```\n{text(draw)}" for n in range(200)}
    pages |= {f"n{n}.ipynb": notebook(draw) for n in range(60)}
    course.create({"index.md": "# A"} | {f"p{name}": page for name, page in pages.items()})
    printed = course.configure(execute={"execute_notebooks": "off"}).refusal("--no-solutions")
    # Another package's directive may fail on nonsense, which is then reported at its line.
    assert re.findall(r".*Reading this (?:page|course) failed.*", printed) == []
