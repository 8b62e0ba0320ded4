"""Jupyter Book's syntax, settings and usual extensions, in a course that was written for it."""

import re
from urllib.parse import unquote

import nbformat
import pytest
from courses import Course, cell, files_of, notebook_of
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"><circle r="4"/></svg>'
BIB = r"""
@article{first, author={Ada Example and Bo Sample}, title={On $\widehat R$}, journal={J. Examples},
  volume={3}, number={2}, pages={1--9}, year={2020}, doi={10.0/x}}
@book{second, author={张三 and 李四 and 王五}, title={统计}, publisher={某出版社}, year={2019}}
@misc{bare, title={Untitled}, author={{The Team}}}
"""
PLOT = "import matplotlib.pyplot as plt\nplt.plot([0, 1]);"
SLIDE, NOTES = ({"slideshow": {"slide_type": kind}} for kind in ("slide", "skip"))
PAGES = {
    "index.md": "# Home\n\n{ref}`genindex` {ref}`ex-one` {numref}`Problem %s <ex-two>` "
    "{prf:ref}`big` [](#big) {eq}`bayes` {ref}`answer` {{ term }} "
    "{nb-download}`Get it <slides.ipynb>`",
    "exercises.md": """# Exercises

```{exercise}
:label: ex-one

Find the mean.
```

```{solution} ex-one
:label: answer
:class: dropdown

SECRET 0.4.[^why]
```

```{exercise-start} Printing
---
label: ex-two
---
```
### Inside
Print it.
```{exercise-end}
```

```{solution-start} ex-two
```
```{code-cell}
print("SECRET", 2 / 5)
```
```{solution-end}
```

```{exercise}
:nonumber:
Free.
```

```{exercise}
:hidden:
UNSEEN
```

:::::{exercise} Pick
:name: pick
::::{choice} This
:correct:
REASON
::::
::::{choice} That
REASON
::::
::::{hint}
Think.
::::
:::::

See [](#ex-one).

[^why]: SECRET note.
""",
    "theory.md": r"""# Theory

(big)=
```{prf:Theorem} Bayes
:label: big
$a$ holds.
```

```{prf:proof} Plain.
:class: dropdown
```

```{prf:definition}
A {index}`prior` and a {term}`posterior`.
```

$$ p \label{other} $$ (bayes)

\begin{equation} q \end{equation}

\begin{align} a \label{top} \\ b \label{low} \end{align}

$$ a &= b \\ &= c \tag{\ref{bayes}} $$

```{math}
x

y
```

```{figure} dot.*
:name: fig-dot
:scale: 50
A dot
```

```{code-cell}
---
mystnb: {figure: {caption: A *line*, name: fig-line}, image: {width: 200}}
---
print("drawn")
"""
    + PLOT
    + "\n```\n\nSee {numref}`fig-line` and {eq}`low`.",
    "citing.md": """# 引用 | Citing

:::{zh}
见 {cite:t}`first` 和 {cite:p}`second`，以及{term}`后验`。[^a]
:::
:::{en}
See {cite:t}`first` and {cite}`first,bare`, and the {term}`posterior`.[^a]
:::

[^a]: 脚注 | A footnote

```{glossary}
后验 | posterior
  {zh}`看法。`{en}`A belief.`
```

```{bibliography}
```
""",
    "habits.md": r"""# <center>Week one</center>

$$
x \in [0, 1] \<SPACE>
$$

贝叶斯公式（Bayes’ rule）和 Fisher's test，‘引号’。

$\style{color:red}{z}$ Fees of $10–$25 depend on $p$.

> [!NOTE]
> A prior is not a guess.
>
> ---

```math
a^2
```

<div class="alert alert-info">An alert box</div>

<div><!-- PRIVATE

PRIVATE too --></div>

(early)=
```{raw} latex
x
```

##<WIDE>Final $x_1$?

[Up](#early), [here](#final-x-1).

Then $$y$$ {eval}`6 * 7`[^last]

[^last]: Kept.

````{note}
```text
left open
````
""".replace("<SPACE>", " ").replace("<WIDE>", "\u3000"),
    "glue.md": "# Glue\n\n{glue}`slides.ipynb::n`\n\n```{glue:figure} slides.ipynb::plot\n"
    ":width: 100px\n:name: pasted\n\nIts mean is {glue:text}`slides.ipynb::n:.1f`.\n```\n\n"
    "```{glue:math} slides.ipynb::tex\n:label: pasted-tex\n```\n\n{glue:md}`slides.ipynb::md`\n\n"
    "```{include} _part.md\n```\n\n```{eval} 1 + 1\n```",
    "slides.ipynb": notebook_of(
        new_markdown_cell("(deck)=", metadata=SLIDE),
        "# Deck\n\nFirst, $\\RR$ costs $5 and *6*_7. <!-- PRIVATE -->",
        new_code_cell(
            "import matplotlib.pyplot as plt\nfrom IPython.display import Latex, Markdown\n"
            "from myst_nb import glue\nglue('n', 2.25, False); glue('tex', Latex('$z$'), False)\n"
            "glue('md', Markdown('**bold**'), False)\n"
            "plt.plot([0]); glue('plot', plt.gcf(), False); plt.close()",
            metadata=SLIDE,
        ),
        new_markdown_cell("Aside, see {ref}`deck`.", metadata=NOTES),
        new_raw_cell("<b>raw</b>", metadata={"format": "text/html"}),
        "```{admonition} Ends with its cell\nYes",
    ),
    "settings.md": """---
mystnb: {execution_allow_errors: true, execution_in_temp: true, output_stderr: remove,
  number_source_lines: true, code_prompt_show: "Open the {type}"}
---
# Settings
"""
    + cell("import os, sys\nprint(os.listdir(), file=sys.stdout); print('x', file=sys.stderr)")
    + cell("1 / 0", "hide-input")
    + "```{code-cell}\n:mystnb: {remove_code_source: true}\n'quiet'\n```",
    "custom.txt": "print(3 + 4)",
}
CONFIG = {
    "repository": {"url": "https://github.com/a/b", "branch": "v1", "path_to_book": "book"},
    "html": {
        "announcement": "<b>Exam</b>",
        "use_issues_button": True,
        "use_edit_page_button": False,
        "home_page_in_navbar": False,
        "baseurl": "https://site.invalid/c",
    },
    "launch_buttons": {"colab_url": "https://colab.invalid", "binderhub_url": "https://b.invalid"},
    "parse": {
        "myst_enable_extensions": ["amsmath", "substitution"],
        "myst_substitutions": {"term": "Spring"},
    },
    "sphinx": {
        "extra_extensions": ["sphinx_exercise", "sphinx_proof", "sphinxcontrib.mermaid"],
        "local_extensions": {"mine": "."},
        "config": {
            "language": "zh_CN",
            "mathjax3_config": {"tex": {"macros": {"RR": "R"}}},
            "nb_custom_formats": {".txt": "mine.read"},
            "html_extra_path": ["extra"],
        },
    },
}
EXTENSION = """
from nbformat.v4 import new_code_cell, new_notebook
def read(text):
    return new_notebook(cells=[new_code_cell(text)])
def setup(app):
    page = ("made", {"title": "Made", "body": "<p>By an extension</p>"}, "page.html")
    app.connect("html-page-context", lambda app, name, _, context, tree: tree and context.update(
        metatags=f'{context["metatags"]}<meta name="of" content="{context["title"]}">'
    ) or context.get("meta", {}).get("nothing"))
    app.connect("html-collect-pages", lambda app: [page])
"""
TOC = """
format: jb-book
root: index
parts:
- {caption: One, numbered: true, chapters: [{file: exercises}]}
- {caption: Two, numbered: true, chapters: [{file: theory}]}
- caption: More
  chapters: [{file: citing}, {file: habits}, {file: glue}, {file: slides}, {file: settings},
             {file: custom}]
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("book")).create(PAGES).configure(**CONFIG)
    others = {"dot.svg": DOT, "refs.bib": BIB, "mine.py": EXTENSION, "_toc.yml": TOC}
    others |= {"extra/handout.pdf": "", "_part.md": cell("print('included')")}
    links = '\n\n<a href="handout.pdf">a</a> <a href="made.html">b</a> <a href="theory">c</a>'
    links += ' <img src="_images/dot.svg"> <img src="dot.*">'
    course.write(others | {"index.md": PAGES["index.md"] + links}).build("--strict")
    return course


def english(node):
    copy = LexborHTMLParser(node.html)
    for other in reversed(copy.css(".l5-zh, .katex-mathml, .l5-solved")):
        other.remove()
    return " ".join(copy.body.text().split())


def download(course, name):
    return nbformat.read(next(course.site.glob(f"_files/*/{name}.ipynb")), 4)


def prose_of(notebook):
    return "\n\n".join(each.source for each in notebook.cells if each.cell_type == "markdown")


def test_sphinx_exercises_are_numbered_and_their_solutions_folded(built):
    article = built.article("exercises")
    titles = [english(each) for each in article.css(".l5-exercise-title")]
    assert titles == ["Exercise 1.1", "Exercise 1.2Printing", "Exercise", "Exercise 1.3Pick"]
    first, second = article.css("details.l5-solution:not([open])")
    assert english(first.css_first("summary")) == "Solution to Exercise 1.1"
    assert first.css_first(".l5-aside a").attrs["href"] == "#ex-one"
    assert second.css_first(".cell_output").text().strip() == "SECRET 0.4"
    assert "Inside" in article.css_first("#ex-two").text()
    assert "See Exercise 1.1." in english(article)
    assert not any(b"UNSEEN" in content for content in files_of(built.site).values())


def test_links_from_another_page_name_boxes_and_formulas(built):
    links = built.article("index").css_first("p").css("a")
    assert [(english(link), link.attrs["href"]) for link in links] == [
        ("Index", "genindex.html"),
        ("Exercise 1.1", "exercises.html#ex-one"),
        ("Problem 1.2", "exercises.html#ex-two"),
        ("Theorem 2.1", "theory.html#big-1"),
        ("Theorem 2.1", "theory.html#big-1"),
        ("(2.1)", "theory.html#equation-bayes"),
        ("Solution to Exercise 1.1", "exercises.html#answer"),
        ("Get it", "slides.html#l5-notebooks"),
    ]
    assert "Spring" in built.article("index").text()


@pytest.mark.parametrize("settings", [{}, {"sphinx": {"config": {"hide_solutions": True}}}])
def test_sphinx_exercises_need_no_setting_and_can_be_withheld(course, settings):
    pages = {"exercises.md": PAGES["exercises.md"], "b.md": "# B\n\n{ref}`answer`"}
    course.create(pages).configure(**settings).build(
        "--strict", *([] if settings else ["--no-solutions"])
    )
    assert [name for name, content in files_of(course.site).items() if b"SECRET" in content] == []
    assert "See Exercise 1." in english(course.article("exercises"))
    assert "(not in this edition)" in english(course.article("b"))


def test_theorems_formulas_and_figures_are_numbered_by_chapter(built):
    article = built.article("theory")
    titles = [english(each) for each in article.css(".proof > .admonition-title")]
    assert titles == ["Theorem 2.1Bayes", "Proof", "Definition 2.1"]
    assert english(article.css_first("details.proof p")) == "Plain."
    numbers = [english(each) for each in article.css(".eqno, .katex-tag")]
    assert re.findall(r"[\d.]+", " ".join(numbers)) == ["2.1", "2.2", "2.3", "2.4", "2.1"]
    assert article.css(".l5-display annotation")[-1].text() == r"x \\ y"
    captions = [english(each) for each in article.css("figcaption")]
    assert captions == ["Figure 2.1 A dot", "Figure 2.2 A line"]
    assert [each.attrs["style"] for each in article.css("figure img")] == [
        "width: 40px;",
        "width: 200px;",
    ]
    assert "drawn" not in article.css_first("#fig-line").text()


def test_citations_terms_and_footnotes_read_in_one_language_at_a_time(built, visit):
    page = visit(built.site, "citing.html?lang=en")
    text = page.locator("article").inner_text()
    assert "See Example & Sample (2020) and (Example & Sample, 2020; The Team, n.d.)" in text
    assert "Example, A., & Sample, B. (2020). On" in text
    assert "J. Examples, 3(2), 1–9. https://doi.org/10.0/x" in text
    assert "张三, 李四, 王五 (2019). 统计. 某出版社." in text
    assert not re.search("脚注|后验|看法|lecture5:", text)
    assert page.locator(".citation .katex").count() == 1
    assert page.locator(".l5-back:visible").count() == 1
    page.get_by_role("button", name="中文").tap()
    expect(page.locator("article")).to_contain_text("(张三等, 2019)", use_inner_text=True)
    page.get_by_role("link", name="后验").tap()
    expect(page.locator("dt:target")).to_have_text("后验", use_inner_text=True)


def test_a_course_that_names_a_citation_style_gets_it(course):
    course.create({"a.md": "# A\n\n{cite}`first`\n\n```{bibliography}\n```", "data/x.bib": BIB})
    style = {"config": {"bibtex_default_style": "unsrt"}}
    course.configure(bibtex_bibfiles="data/x.bib", sphinx=style).build("--strict")
    assert course.article("a").css_first("p").text() == "[1]"


def test_the_index_lists_entries_and_terms_and_leads_to_them(built):
    links = built.article("genindex").css("li a")
    assert [english(link) for link in links] == ["prior", "posterior"]
    for link in links:
        page, _, anchor = link.attrs["href"].partition(".html#")
        assert built.article(page).css(f"[id='{anchor}']")


def test_the_index_is_there_only_while_the_course_wants_it(course):
    course.create({"a.md": "# A\n\n{index}`one`"}).list_pages("a", "genindex").build("--strict")
    course.write({"a.md": "# A\n\n{index}`two`"}).build("--strict")
    assert [link.text() for link in course.article("genindex").css("li a")] == ["two"]
    course.list_pages("a").build()
    assert not (course.site / "genindex.html").exists()


def test_what_people_type_in_jupyterlab(built):
    html = (built.site / "habits.html").read_text(encoding="utf-8")
    article = built.article("habits")
    assert "<title>Week one · " in html
    assert "&lt;center" not in html
    assert len(article.css(".katex")) == 6
    assert "color:red" in article.css(".katex-html")[1].html
    assert "Fees of $10–$25 depend on p." in english(article)
    assert len(article.css(".l5-latin")) == 1
    assert english(article.css_first(".admonition.note")) == "Note A prior is not a guess."
    assert "42[1]" in english(article)
    assert "left open" in article.css("pre")[-1].text()
    assert not any(b"PRIVATE" in content for content in files_of(built.site).values())


def test_fixed_sizes_and_a_wide_logo_fit_a_phone_and_clear_pictures_show_in_the_dark(course, visit):
    figure = "```{figure} wide.svg\n:figwidth: 800px\n:height: 300px\nWide\n```"
    course.create({"a.md": f"# A\n\n{figure}", "wide.svg": DOT.replace('"80"', '"800"')})
    course.configure(logo="wide.svg").build("--strict")
    page = visit(course.site, "a.html", color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    logo, switch = (page.locator(it).bounding_box() for it in (".l5-brand img", ".l5-switch"))
    assert logo["x"] + logo["width"] <= switch["x"]
    expect(page.locator("figure img")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("figure img")).to_have_css("object-fit", "contain")


def test_apostrophes_are_narrow_and_an_alert_is_a_box(course, visit):
    course.create({"a.md": '# 甲\n\n公式“$x$” Bayes’ rule\n\n<div class="alert">A</div>'}).build()
    page = visit(course.site, "a.html")
    assert page.locator(".l5-latin").bounding_box()["width"] < 8
    assert page.locator(".alert").evaluate("box => getComputedStyle(box).borderLeftWidth") == "3px"


def test_every_kind_of_glued_value_is_pasted_on_another_page(built):
    article = built.article("glue")
    assert article.css_first("p").text() == "2.25"
    assert article.css_first("figure img").attrs["style"] == "width: 100px;"
    assert english(article.css_first("figcaption")) == "Figure 1 Its mean is 2.2."
    assert article.css_first("#equation-pasted-tex annotation").text() == "z"
    assert article.css_first("strong").text() == "bold"
    assert (built.output("glue"), article.css("p")[-1].text()) == ("included", "2")


def test_a_page_and_a_cell_can_change_myst_nbs_settings(built):
    first, second, third = built.article("settings").css(".cell")
    assert first.css_first(".cell_output").text().strip() == "[]"
    assert first.css(".linenos")
    assert second.css_first("summary").text() == "Open the source"
    assert "ZeroDivisionError" in second.text()
    assert not third.css(".cell_input")


def test_settings_for_the_frame_custom_formats_and_an_extensions_page(built):
    page = LexborHTMLParser((built.site / "slides.html").read_text(encoding="utf-8"))
    assert [link.attrs["href"] for link in page.css(".l5-page-links a:not([download])")] == [
        "https://b.invalid/v2/gh/a/b/v1?urlpath=tree/book/slides.ipynb",
        "https://colab.invalid/github/a/b/blob/v1/book/slides.ipynb",
        "https://github.com/a/b",
        "https://github.com/a/b/issues/new?title=slides.ipynb",
    ]
    assert page.css_first("meta[name=of]").attrs["content"] == "Deck"
    assert page.css_first(".l5-announcement b").text() == "Exam"
    assert "Home" not in page.css_first("#l5-menu").text()
    assert page.css_first("html").attrs["data-default-lang"] == "zh"
    assert [each.text() for each in page.css("article b")] == ["raw"]
    assert built.output("custom") == "7"
    assert 'name="viewport"' in (built.site / "made.html").read_text(encoding="utf-8")
    assert built.article("made").text().strip() == "By an extension"


def test_a_download_keeps_numbers_and_letters_and_folds_what_helps(built):
    theory, exercises = prose_of(download(built, "theory")), download(built, "exercises")
    assert "See [Figure 2.2](https://site.invalid/c/theory.html#fig-line) and [(2.4)]" in theory
    for piece in ("**Figure 2.1** A dot", "**Figure 2.2** A *line*", "**Theorem 2.1 · Bayes**"):
        assert piece in theory
    assert "$$\np \\label{other} \\tag{2.1}\n$$" in theory
    assert "![](data:image/svg+xml;base64," in theory
    assert r"\begin{aligned}a &= b \\ &= c \end{aligned}\tag{2.1}" in theory
    prose = prose_of(exercises)
    assert "**Exercise 1.3 · Pick**\n\n- **A.** This\n- **B.** That" in prose
    assert "<details><summary>Hint</summary>\n\nThink.\n\n</details>" in prose
    assert "<details><summary>Solution to Exercise 1.1</summary>\n\nSECRET 0.4." in prose
    assert "REASON" not in prose
    [solution] = [each for each in exercises.cells if each.cell_type == "code"]
    assert solution.metadata == {"jupyter": {"source_hidden": True}}


def test_a_download_keeps_cells_and_slide_types_and_text_stays_text(built):
    cells = download(built, "slides").cells
    nbformat.validate(download(built, "slides"))
    kinds = [each.metadata.get("slideshow", {}).get("slide_type") for each in cells]
    assert kinds == [None, "slide", "slide", "skip", None]
    assert cells[0].source == r"$\newcommand{\RR}[0]{R}$"
    assert cells[1].source == "# Deck\n\nFirst, $\\RR$ costs <span>&#36;</span>5 and *6*\\_7."


def test_a_download_reads_in_plain_jupyter(course):
    chapter = r"""# A

An English note on the posterior (后验), which has so many words that it stays English, as it must.

:::{toggle} A & B < C
Hello\![x](https://a.invalid)
:::

:::{note}
$$
\bm{x}
= 1
$$
:::

<p>The mean $\mu$ is in <a href="d.csv">a file</a>.</p>

```{image} dot.png
:width: 100px
```

![Clip](a.mp4) [data](d.csv) $\text{if $x$}$

```{list-table}
* - - one
    - two
  - ~~~
    a | b
    ~~~
```
"""
    files = {"a.md": chapter + cell("1") + cell(""), "d.csv": "1", "a.mp4": "2", "dot.png": "3"}
    course.create(files).configure(html={"baseurl": "https://s.invalid"}).build("--strict")
    notebook = download(course, "a")
    prose = prose_of(notebook)
    for link in re.findall(r"https://s\.invalid/([^\")]+)", prose):
        assert (course.site / link).is_file()
    for piece in (
        r"$\newcommand{\bm}[1]{\boldsymbol{#1}}$",
        "<summary>A & B &lt; C</summary>\n\nHello\\![x]",
        "> **Note**\n> \n> $$\\bm{x} = 1$$",
        '<p>The mean $\\mu$ is in <a href="https://s.invalid/_files/',
        '" alt="" width="100">',
        "[▶ Clip](https://s.invalid/_files/",
        r"$\text{if $x$}$",
        "| - one<br>- two | <pre>a &#124; b",
    ):
        assert piece in prose
    assert [each.source for each in notebook.cells[-2:]] == ["1", ""]


def test_citations_in_footnotes_and_a_bibliography_that_follows_another_page(course):
    pages = {"a.md": "# A\n\n```{bibliography}\n```", "refs.bib": BIB}
    notes = "# C\n\n{footcite}`bare`\n\n```{footbibliography}\n```"
    course.create(pages | {"b.md": "# B\n\n{cite}`first,second`", "c.md": notes}).build("--strict")
    assert "The Team" in course.article("c").css_first(".footnote").text()
    course.write({"b.md": "# B\n\n{cite}`first`"}).build("--strict")
    assert len(course.article("a").css(".citation")) == 1


def test_each_setting_without_effect_is_named_and_a_templates_defaults_are_not(course):
    course.create({"index.md": "---\nmystnb: {render_plugin: x}\n---\n# A"}).configure(
        email="a@example.invalid",
        execute={"cache": "x", "run_in_temp": False},
        html={"comments": {"hypothesis": True}, "analytics": {"google_analytics_id": ""}},
        latex={"latex_engine": "pdflatex"},
        launch_buttons={"thebe": True},
        sphinx={"config": {"html_theme": "furo", "nope": 1, "numfig_secnum_depth": 2}},
    )
    assert sorted(re.findall(r":\d+: warning: .*?`([^`]*)` has no effect", course.build())) == [
        "email",
        "execute: cache",
        "html: comments",
        "launch_buttons: thebe",
        "render_plugin",
        "sphinx: config: html_theme",
        "sphinx: config: nope",
    ]


def test_the_remaining_settings_that_the_manual_lists(course):
    def with_settings(settings, code):
        return f"\n```{{code-cell}}\n:mystnb: {{{settings}}}\n{code}\n```\n"

    chapter = (
        "# A\n\n[call](tel:1)\n\n```{image} dot.svg\n:class: toggle\n```\n"
        + cell("import os, sys; print(os.listdir()); print('!', file=sys.stderr); 1 / 0")
        + with_settings(
            "merge_streams: true, scroll_outputs: true", "print(1); display(2); print(3)"
        )
        + with_settings("remove_code_outputs: true", "'gone'")
        + with_settings("text_lexer: python", "print('def')")
        + with_settings(
            "markdown_format: commonmark", "display({'text/markdown': '$x$'}, raw=True)"
        )
        + cell("display({'text/html': '<i>rich</i>', 'text/plain': 'plain'}, raw=True)")
    )
    toc = "format: jb-book\nroot: a\ndefaults: {numbered: true}\nparts:\n"
    toc += "- chapters: [{file: b}]\n- chapters: [{file: c}]"
    pages = {
        "a.md": chapter,
        "b.md": "# B\n\n```{nb-exec-table}\n```",
        "c.ipynb": notebook_of("# C"),
    }
    course.create(pages).write({"dot.svg": DOT, "_toc.yml": toc}).configure(
        execute={"run_in_temp": True, "allow_errors": True, "stderr_output": "remove"},
        parse={"myst_url_schemes": ["tel"]},
        html={"favicon": "dot.svg", "extra_footer": "<i>Foot</i>", "use_multitoc_numbering": False},
        repository={"url": "https://github.com/a/b", "branch": "v1"},
        launch_buttons={
            "jupyterhub_url": "https://hub.invalid",
            "deepnote_url": "https://d.invalid",
        },
        sphinx={"config": {"nb_mime_priority_overrides": [["html", "text/html", None]]}},
    )
    assert re.findall(r"warning: (\S+)", course.build()) == ["{nb-exec-table}"]
    article = course.article("a")
    outputs = [each.text().split() for each in article.css(".cell_output")]
    error = ["[]", "ZeroDivisionError:", "division", "by", "zero"]
    assert outputs == [error, ["1", "3", "2"], ["def"], ["$x$"], ["plain"]]
    for selector in (".l5-scrolls", ".cell_output .highlight-python", "details img", "[href^=tel]"):
        assert len(article.css(selector)) == 1, selector
    page = LexborHTMLParser((course.site / "c.html").read_text(encoding="utf-8"))
    assert page.css_first("h1").text() == "1. C"
    assert page.css_first("footer i").text() == "Foot"
    assert page.css_first("link[rel=icon]").attrs["href"] == "_static/dot.svg"
    hub, deepnote = (unquote(link.attrs["href"]) for link in page.css(".l5-page-links a")[:2])
    pull = "git-pull?repo=https://github.com/a/b&urlpath=tree/b/c.ipynb&branch=v1"
    assert hub == f"https://hub.invalid/hub/user-redirect/{pull}"
    assert deepnote == "https://d.invalid/launch?url=https://github.com/a/b/blob/v1/c.ipynb"


def test_a_page_can_set_its_own_time_limit(course):
    course.create({"a.md": "---\nexecution: {timeout: 1}\n---\n# A\n" + cell("while True: pass")})
    assert "stopped after 1 seconds" in course.refusal()


def test_unlisted_pages_are_built_only_on_request(course):
    course.create({"index.md": "# A\n\n[b](b.md)"}).write({"b.md": "---\norphan: true\n---\n# B"})
    assert "link is dead" in course.refusal()
    course.configure(only_build_toc_files=False).build("--strict")
    assert course.article("b").css_first("h1").text() == "B"


def test_a_notebook_paired_with_a_text_file_builds(course):
    course.write({"a.md": "# Text", "a.ipynb": notebook_of("# Notebook")}).list_pages("a")
    assert "a.ipynb or a.md, and the first is read" in course.build()
    assert course.article("a").css_first("h1").text() == "Notebook"


def test_a_notebook_in_r_is_shown_and_downloaded_as_r(course):
    kernel = {"name": "ir", "display_name": "R", "language": "R"}
    course.create({"a.ipynb": notebook_of("# A", new_code_cell("x <- TRUE"), kernelspec=kernel)})
    assert "Only Python is run" in course.refusal()
    course.configure(execute={"execute_notebooks": "off"}).build("--strict")
    assert course.article("a").css(".highlight-r")
    assert download(course, "a").metadata.kernelspec == kernel
