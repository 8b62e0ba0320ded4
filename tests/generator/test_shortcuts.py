"""Each way in which a build saves time gives what the long way gives."""

import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from courses import LECTURE5, cell, environment, files_of, notebook_of, ran, run
from docutils import nodes
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell
from py_mini_racer import MiniRacer
from sphinx.highlighting import PygmentsBridge

from lecture5.site import compat
from lecture5.site.build.errands import WORTH_A_PROCESS
from lecture5.site.execute.cache import VERSIONS_KEPT, Cache, Run
from lecture5.site.features.javascript import Bundle
from lecture5.site.outputs.html.highlighting import highlight_all

WITHOUT_FORK = {"LECTURE5_NO_FORK": "1"}


def imported_by_a_build(course):
    printed = run(sys.executable, "-X", "importtime", *LECTURE5[1:], "build", course.root)
    assert printed.returncode == 0, printed.stdout
    return set(re.findall(r"(?m)^import time:.*\| +([\w.]+)$", printed.stdout))


def test_a_build_loads_only_what_its_change_needs(course):
    page = "# Home\n\nfirst $x^2$\n" + cell("1 + 1")
    course.create({"index.md": page}).build()
    assert not {"sphinx.application", "numpy"} & imported_by_a_build(course)
    course.write({"index.md": page.replace("first", "second")})
    imported = imported_by_a_build(course)
    assert "sphinx.application" in imported
    assert not {"numpy", "sqlalchemy", "zmq", "IPython", "py_mini_racer", "requests"} & imported
    assert "second" in course.article("index").text()


def test_with_nothing_changed_warnings_are_still_given(course):
    course.create({"index.md": "# Home\n\n![far](https://example.org/a.png)"})
    first, second = (course.build().splitlines()[-2] for _ in range(2))
    assert first == second and "another host" in second
    assert "--strict allows no warnings" in course.refusal("--strict")


def test_a_site_that_was_meddled_with_is_put_right(course):
    course.create({"index.md": "# Home"}).build()
    good, page = files_of(course.site), course.site / "index.html"
    for meddle in (page.unlink, lambda: page.write_bytes(good["index.html"].upper())):
        meddle()
        course.build()
        assert files_of(course.site) == good
    shutil.rmtree(course.site)
    course.build()
    assert files_of(course.site) == good


def test_a_new_file_or_another_flag_is_a_change(course):
    solved = "# A\n" + cell("print('the answer')", "solution")
    toc = "format: jb-book\nroot: index\nchapters:\n- glob: part/*"
    course.create({"index.md": "# Home", "part/a.md": solved}).write({"_toc.yml": toc}).build()
    course.write({"part/b.md": "# Newcomer"}).build()
    assert "Newcomer" in course.article("part/b").text()
    for flags in (["--no-solutions"], []):
        course.build(*flags)
        assert ("the answer" in course.article("part/a").text()) == (not flags)


def test_an_unknown_extension_takes_part_in_every_build(course):
    extension = "def setup(app):\n    app.connect('build-finished', lambda *_: print('was here'))"
    course.create({"index.md": "# Home", "tools/greet.py": extension})
    course.configure(sphinx={"local_extensions": {"greet": "tools"}}).build()
    assert "was here" in course.build()


def test_many_formulas_and_cells_are_the_same_from_another_process(course):
    count = WORTH_A_PROCESS // 2
    formulas = " ".join(rf"$\own_{{{number}}}$" for number in range(count))
    cells = [new_code_cell(f"x = {number}  # note") for number in range(count + 1)]
    files = {
        "index.md": "# Home\n\n$\\def\\own{q}$ " + formulas,
        "a.ipynb": notebook_of("# A\n\n$\\def\\own{z}$ " + formulas, *cells),
    }
    course.create(files).configure(execute={"execute_notebooks": "off"}).build()
    for name, letter in (("index", "q"), ("a", "z")):
        shown = [it.text().strip("\u200b") for it in course.article(name).css(".katex-html")]
        assert shown[1:] == [f"{letter}{number}" for number in range(count)]
    assert [it.text() for it in course.article("a").css(".mi")] == list(map(str, range(count + 1)))
    # What the last build kept must not outlive the definition that it followed from.
    course.write({"index.md": files["index.md"].replace("{q}", "{r}")}).build()
    assert course.article("index").css(".katex-html")[1].text().startswith("r0")
    course.write({"index.md": files["index.md"].replace("\\def\\own{q}", "q")})
    assert "index.md:3: error: Bad TeX" in course.refusal()


@pytest.mark.parametrize("code", ["x = '<b>'  # 注", "%time f(?)\n!ls $x", "\n\n$ ` ?", ">>> 1"])
def test_cells_are_coloured_as_sphinx_colours_them(code):
    assert highlight_all([code]) == [PygmentsBridge().highlight_block(code, "ipython3", force=True)]


def test_figures_are_renumbered_after_an_edit_to_an_earlier_page(course):
    figure = "\n```{{figure}} dot.svg\n:name: {0}\nOf {0}\n```\n".format
    later = "# B\n\n## Part\n\n````{note}" + figure("two") + "````\n\n{numref}`Number %s <two>`"
    files = {"index.md": "# A\n" + figure("one"), "b.md": later, "dot.svg": "<svg/>"}
    course.create(files).build()
    assert "Number 2" in course.article("b").text()
    course.write({"index.md": "# A\n" + figure("one") + figure("new")}).build()
    assert "Number 3" in course.article("b").text()


def tree_of(shape):
    if isinstance(shape, str):
        return nodes.Text(shape)
    made = nodes.section() if len(shape) % 2 else nodes.paragraph()
    made.extend(map(tree_of, shape))
    return made


@given(st.lists(st.recursive(st.text("ab", max_size=2), st.lists), max_size=5))
def test_the_quick_search_meets_the_nodes_that_docutils_meets_even_as_they_change(shape):
    def met(search):
        seen = []
        for node in search(nodes.Element("", *map(tree_of, shape))):
            seen.append(node.pformat())
            if isinstance(node, nodes.section):
                del node[0]
        return seen

    for kind in (nodes.Node, nodes.section, nodes.Text):
        quick = met(lambda root, kind=kind: compat._search(root, kind))
        assert quick == met(lambda root, kind=kind: root.findall(kind, descend=True))


def test_the_cache_keeps_a_chapters_last_versions_and_ignores_a_torn_file(tmp_path):
    cache, result = Cache(tmp_path, "python"), Run({"cells": []}, {"inputs": {}})
    for version in range(VERSIONS_KEPT + 3):
        cache.keep("a.md", version, result)
    files = list(tmp_path.rglob("*.json"))
    assert len(files) == VERSIONS_KEPT and cache.find("a.md", version) == result
    assert Cache(tmp_path, "another").find("a.md", version) is None
    for file in files:
        file.write_bytes(file.read_bytes()[:-3])
    assert cache.find("a.md", version) is None


def test_without_fork_a_library_that_only_a_module_imports_is_set_up_too(course):
    helper = "from bokeh.plotting import figure, show\ndef draw():\n    show(figure())"
    code = "import helper, debugpy\nhelper.draw()"
    course.create({"index.md": "# Home", "helper.py": helper}).build(**WITHOUT_FORK)
    # No kernel is started early for a page that had no code, so none has imported Bokeh.
    course.write({"index.md": "# Home\n" + cell(code)}).build(**WITHOUT_FORK)
    assert course.article("index").css(".l5-bokeh")


def test_without_fork_each_edit_in_a_preview_gets_a_clean_kernel_and_none_is_left(course):
    code = "import numpy\nprint('edit', {}, hasattr(numpy, 'mark'))\nnumpy.mark = 1"
    course.create({"index.md": "# Home\n" + cell(code.format(0))})
    command = [*LECTURE5, "serve", str(course.root), "--port", "0"]
    variables = environment(PYTHONUNBUFFERED="1", **WITHOUT_FORK)
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as server:
        try:
            for number in range(3):
                next(line for line in server.stdout if line.startswith("Built"))
                page = course.root / "_build/.preview/html/index.html"
                assert f"edit {number} False" in page.read_text(encoding="utf-8")
                course.write({"index.md": "# Home\n" + cell(code.format(number + 1))})
            family = psutil.Process(server.pid).children(recursive=True)
        finally:
            server.kill()
    _, left = psutil.wait_procs(family, timeout=60)
    assert [it for it in left if it.status() != psutil.STATUS_ZOMBIE] == []


def test_threads_start_their_javascript_engines_in_turn(monkeypatch):
    start, steps = MiniRacer.__init__, []

    def watched(engine):
        steps.append("begun")
        start(engine)
        steps.append("done")

    monkeypatch.setattr(MiniRacer, "__init__", watched)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(Bundle, ["marking.js"] * 4))
    assert steps == ["begun", "done"] * 4


def test_a_diagram_is_checked_after_another_thread_has_typeset_a_formula(course):
    course.create({"a.md": "# A\n\n$x$", "b.md": "# B\n\n```{mermaid}\ngraph LR\nA --> B\n```"})
    course.build("--strict")
    assert course.article("a").css_first(".katex") and course.article("b").css_first(".l5-chart")


def test_a_finished_kernel_leaves_no_file_open_in_the_build(course):
    count = "handles" if sys.platform == "win32" else "fds"
    extension = f"""import psutil
from lecture5.site.build.drafts import RAN
def setup(app):
    app.connect(RAN, lambda *_: print("open:", psutil.Process().num_{count}()))
"""

    def left_open(chapters):
        files = {f"c{it}.md": "# C\n" + cell(f"{it} + {chapters}") for it in range(chapters)}
        course.create(files | {"tools/count.py": extension})
        course.configure(sphinx={"local_extensions": {"count": "tools"}})
        return int(re.search(r"open: (\d+)", course.build())[1])

    assert left_open(14) < left_open(4) + 10


def test_going_back_to_earlier_code_runs_nothing(course):
    versions = [{"index.md": "# Home\n" + cell(f"print({number})")} for number in (1, 2)]
    course.create(versions[0]).build()
    assert ran(course.write(versions[1]).build()) == ["index.md"]
    assert ran(course.write(versions[0]).build()) == [] and course.output("index") == "1"
