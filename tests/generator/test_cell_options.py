"""Quarto's and MyST's `#|` options."""

import json

import pytest
from courses import cell, files_of, notebook_of
from nbformat.v4 import new_code_cell, new_raw_cell

from lecture5.site.source.cell_options import parse_cell_options
from lecture5.site.source.passages import Passage, tags_in


def parse_code(code, metadata=None, front_matter=None):
    passage = Passage(code, 10, "code", metadata or {})
    return parse_cell_options(passage, front_matter or {}, "a.md")


@pytest.mark.parametrize(
    ("header", "tags"),
    [
        ("#| include: false", ["remove-cell"]),
        ("#|include: False", ["remove-cell"]),
        ("\n# | include: no  # a comment", ["remove-cell"]),
        ("#| echo: true\n\n#| output: false\n", ["remove-output"]),
        ("#| warning: false\n#| error: true", ["remove-stderr", "raises-exception"]),
        ("#| message: false", ["remove-stderr"]),
        ("#| code-fold: true", ["hide-input"]),
        ("#| code-fold: show\n#| echo: fenced", []),
        ("#| tags: [solution, hide-input]", ["solution", "hide-input"]),
        ("#| tags:\n#|   - solution", ["solution"]),
    ],
)
def test_options_become_tags_and_leave_the_code(header, tags):
    passage, _, problems = parse_code(f"{header}\nx = 1", {"tags": ["own"]})
    assert (passage.text, tags_in(passage.metadata), problems) == ("x = 1", ["own", *tags], [])
    assert passage.offset == 10 + header.count("\n") + 1


@pytest.mark.parametrize("code", ["#| eval: true\n%%time\nx", "%%time\n#| eval: true\nx"])
def test_a_cell_magic_stays_first(code):
    assert parse_code(code).passage.text == "%%time\nx"


@pytest.mark.parametrize(
    "code", ["", "#|------|\nx", "# | a | b |\nx", "text = '''\n#| echo: false\n'''", "%%time"]
)
def test_other_comments_and_strings_are_not_options(code):
    passage, options, problems = parse_code(code)
    assert (passage.text, options, problems) == (code, {}, [])


@pytest.mark.parametrize(
    ("code", "line", "is_error", "cause"),
    [
        ("#| label: a\n#| inclde: false", 12, True, "`inclde` is not a cell option"),
        ("#| results: hide", 11, True, "`results` is not a cell option"),
        ("#| echo: [1, 3]", 11, True, "must be one of: true, false, fenced"),
        ("#| include: 'false'", 11, True, "must be one of: true, false"),
        ("#| hide", 11, True, "`#| include: false`"),
        ("#| echo:false", 11, True, "ASCII colon and space"),
        ("#| echo：false", 11, True, "ASCII colon and space"),
        ("#| echo: false\n#| echo: true", 12, True, "stands twice"),
        ("# Setup\n#| include: false", 12, True, "first line of the cell"),
        ("#| label: a\nimport math\n#| echo: false", 13, True, "first line of the cell"),
        ("#| code-summary: 后验 θ | y", 11, True, "ambiguous"),
        ("#| fig-width: 5", 11, False, "has no effect"),
        ("#| fig-cap: [a, b]", 11, False, "must be one string"),
    ],
)
def test_an_option_that_is_not_honoured_is_reported(code, line, is_error, cause):
    passage, _, [problem] = parse_code(f"{code}\nx = 1")
    assert (problem.line, problem.is_error) == (line, is_error)
    assert cause in problem.message
    assert ("remove-cell" in tags_in(passage.metadata)) == is_error


def test_a_cell_overrides_its_metadata_and_the_front_matter():
    front_matter = {
        "execute": {"echo": False, "warning": False},
        "format": {"html": {"code-fold": True}},
        "output": "html_document",
    }
    options = parse_code("#| echo: true", {"warning": True}, front_matter).options
    assert options == {"echo": True, "warning": True, "code-fold": True}


CELLS = [
    "#| include: false\nanswer = 'SECRET1'\nprint(answer)\nneeded = 4",
    "#| echo: false\nprint('shown', 6 * 7, len(answer + 'SECRET2'))  # SECRET3",
    "#| eval: false\nprint('ran' + 'anyway')",
    "#| eval: false\n#| echo: false\nSECRET4",
    "#| tags: [solution]\nprint('SECRET5')",
    "#| output: false\nprint('quiet' + 'ly')",
    "#| output: asis\nprint('**bold**')",
    "#| warning: false\nimport warnings\nwarnings.warn('care' + 'ful')",
    "#| error: true\n1 / 0",
    "#| code-fold: true\n#| code-summary: 代码 | Source\n#| code-line-numbers: true\n"
    "#| label: {0}-code\nneeded + 1",
    "#| label: fig-{0}\n#| fig-cap: A *line*\n#| fig-alt: Rising\n"
    "import matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "#| label: {0}-beta\n#| caption: A Beta\n#| alt: A hump\n#| echo: false\n"
    "from lecture5 import Beta, plot\nplot(Beta(2, 2))",
    "#| tbl-cap: A table\nprint(1, 2)",
]
LINKS = "See {{numref}}`fig-{0}`, {{numref}}`{0}-beta` and [the code](#{0}-code)."


def test_options_act_alike_in_markdown_and_notebooks(course):
    markdown = "# A\n" + "".join(cell(code.format("a")) for code in CELLS) + LINKS.format("a")
    notebook = notebook_of(
        "# B", *(new_code_cell(code.format("b")) for code in CELLS), LINKS.format("b")
    )
    hidden = notebook_of(
        new_raw_cell("---\ntitle: Quarto\nexecute:\n  echo: false\n---"),
        new_code_cell("len('SECRET6')"),
    )
    files = {"a.md": markdown, "b.ipynb": notebook, "c.ipynb": hidden}
    course.create(files, solutions=False, run_in_page=True).build("--strict")
    published = files_of(course.site)
    for name, content in published.items():
        assert b"SECRET" not in content or name.endswith((".js", ".bin")), name
    assert course.output("c") == "7"
    for page in "ab":
        article, output = course.article(page), course.output(page)
        assert "#|" not in article.text()
        assert "shown 42 14" in output and "ZeroDivisionError" in output
        assert not any(word in output for word in ("rananyway", "quietly", "careful"))
        assert "'ran' + 'anyway'" in article.text()
        assert article.css_first(".cell_output strong").text() == "bold"
        assert article.css_first(f"#{page}-code summary .l5-en").text() == "Source"
        assert article.css_first(f"#{page}-code .linenos")
        assert article.css_first(f"#{page}-code .l5-run")
        assert article.css_first(f"#fig-{page} img").attrs["alt"] == "Rising"
        assert article.css_first(f"#fig-{page} figcaption em").text() == "line"
        assert article.css_first(f"#{page}-beta img").attrs["alt"] == "A hump"
        assert "A table" in article.css("figcaption")[-1].text()
    downloads = [json.loads(content) for name, content in published.items() if ".ipynb" in name]
    sources = ["".join("".join(item["source"]) for item in each["cells"]) for each in downloads]
    assert sum("shown 42 14" in text and "![A hump](data:" in text for text in sources) == 2
    assert not any("#|" in text for text in sources)


def test_errors_name_the_line_of_the_code_and_of_the_option(course):
    allowing = "---\nmystnb: {execution_allow_errors: true}\n---\n# B\n"
    files = {
        "a.md": "# A\n" + cell("#| label: one\n#| echo: true\n1 / 0"),
        "b.md": allowing + cell("#| error: false\n1 / 0"),
        "c.ipynb": notebook_of("# C", new_code_cell("#| label: two\n#| ehco: false\n1")),
    }
    printed = course.create(files).refusal()
    assert "a.md:6: error" in printed
    assert "b.md:8: error: This cell raised an error" in printed
    assert "c.ipynb: cell 2, line 2: error: `ehco`" in printed
