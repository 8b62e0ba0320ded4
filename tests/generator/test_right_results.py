"""Places where a page could show a number that its author did not mean."""

import nbformat
from courses import cell, notebook_of
from nbformat.v4 import new_code_cell

EARLIER = "# A\n" + cell("mean = 500\nother = 1")


def test_a_cell_after_blanks_is_not_run_on_an_older_variable(course):
    later = cell("double = 2 * mean") + cell("print(double)") + cell("print(other)")
    blanks, solution = cell("mean = ...", "exercise"), cell("mean = 800", "solution")
    files = {"open.md": EARLIER + blanks + later, "solved.md": EARLIER + blanks + solution + later}
    course.create(files).build()
    assert course.output("open").split() == ["1"]
    assert course.output("solved").split() == ["1600", "1"]
    course.write({"open.md": EARLIER + blanks + "\n{eval}`mean`"})
    assert "needs `mean`, which a cell with blanks leaves unset" in course.refusal()


HELD_BACK = [
    ["xs.append(___)", "print(xs)"],
    ["for x in xs:\n    total += # your code", "print(total)"],
    ["xs[0] = # your code", "print(xs)"],
    ["total /= ???", "print(total)"],
    ["k = ...", "xs.append(k)", "print(xs)"],
    ["total = ...", "%time print(total)"],
]


def test_every_kind_of_blank_holds_back_what_builds_on_it(course):
    start = "# A\n" + cell("xs, total = [1], 0")
    files = {
        f"c{number}.md": start + cell(blanks, "exercise") + "".join(map(cell, later))
        for number, (blanks, *later) in enumerate(HELD_BACK)
    }
    two = cell("xs = ...", "exercise") + cell("total = ...", "exercise")
    files["two.md"] = start + two + cell("total = 5", "solution") + cell("print(xs, total)")
    course.create(files).build()
    assert [name for name in files if course.output(name.removesuffix(".md"))] == []


FILLED = {
    r"\eval{n}^2": "{(-3)}^2",
    r"2\eval{n}": "2{(-3)}",
    r"a \eval{n}": "a {(-3)}",
    r"2\eval{-n}": "2{(3)}",
    r"\eval{tiny}^2": r"{(2\times10^{-9})}^2",
    r"\eval{share}^2": "{(2/3)}^2",
    r"1/\eval{share}": "1/{(2/3)}",
    r"{\eval{n}}^3": "{{(-3)}}^3",
    r"\bar{x}\eval{n}": r"\bar{x}{(-3)}",
    r"\eval{-n}\,\eval{-n}": r"{3}\,{(3)}",
    r"\eval{-n}\frac{1}{2}": r"{(3)}\frac{1}{2}",
    r"\frac{\eval{n}}{2}": r"\frac{{-3}}{2}",
    r"2x \eval{n:+}": "2x {-3}",
    r"x = \eval{n}": "x = {-3}",
    r"\eval{-n}^2": "{3}^2",
    r"e^\eval{n}": "e^{-3}",
}


def test_a_value_in_a_formula_gets_the_brackets_that_it_needs(course):
    formulas = "\n\n".join(f"${tex}$" for tex in FILLED)
    course.create(
        {"a.md": "# A\n" + cell("n, tiny, share = -3, 2e-9, '2/3'") + "\n" + formulas}
    ).build()
    notebook = nbformat.read(next(course.site.rglob("*.ipynb")), 4)
    prose = "".join(each.source for each in notebook.cells).replace(" ", "")
    assert [tex for tex in FILLED.values() if f"${tex}$".replace(" ", "") not in prose] == []


def test_an_empty_link_in_a_notebook_takes_its_targets_title(course):
    text = notebook_of("# A", "(part)=\n## The part", "[](#part)", new_code_cell("1"))
    course.create({"a.ipynb": text}).build("--strict")
    assert course.article("a").css_first("p a").text() == "The part"
    notebook = nbformat.read(next(course.site.rglob("*.ipynb")), 4)
    assert notebook.cells[2].source == "The part"


def test_a_diagram_that_cannot_be_drawn_stops_the_build(course):
    course.create({"a.md": "# A\n\n```mermaid\nflowchart LR\n  A[Prior --> B\n```"})
    assert "a.md:3: error: Bad Mermaid" in course.refusal()
