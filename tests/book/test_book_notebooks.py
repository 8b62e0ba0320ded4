"""The notebooks that readers download."""

import json
import re
import sys

import nbformat
import pytest
from courses import REPOSITORY, run

from lecture5.site.execute.client import WidgetSafeClient

CHAPTERS = sorted(
    path.stem
    for path in (REPOSITORY / "book").glob("*.md")
    if "{code-cell}" in path.read_text(encoding="utf-8")
)


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapters_notebooks_are_clean_and_run_in_a_plain_kernel(book_site, tmp_path, name):
    chinese, english = (
        nbformat.read(next(book_site.glob(f"_files/*/{name}.{language}.ipynb")), 4)
        for language in ("zh", "en")
    )
    for notebook in (chinese, english):
        nbformat.validate(notebook)
        prose = "\n".join(sources(notebook, "markdown"))
        assert re.findall(r":::|\{\w+\}`|\\eval|```\{|^:\w+:|\.md\)|^#.* \| ", prose, re.M) == []
    assert not re.search(r"[\u3400-\u9fff]", "".join(sources(english, "markdown")))
    assert re.search(r"[\u3400-\u9fff]", chinese.cells[1].source)
    # With the same code in both, running one runs both.
    assert [re.sub("#.*\n?", "", it) for it in sources(chinese, "code")] == [
        re.sub("#.*\n?", "", it) for it in sources(english, "code")
    ]

    WidgetSafeClient(english, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in english.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    for output in outputs:
        if any(mime.startswith("application/vnd.lecture5") for mime in output.get("data", {})):
            assert {"text/html", "image/png"} & output.data.keys()


RUN_ALL = """
import sys, nbformat
from nbclient import NotebookClient
notebook = nbformat.read(sys.argv[1], 4)
NotebookClient(notebook, timeout=800).execute()
nbformat.write(notebook, sys.argv[1])
"""


def test_a_downloaded_notebook_runs_in_an_empty_environment(book_site, visit, tmp_path):
    page, file = visit(book_site, "book/gamma-poisson.html?lang=zh"), tmp_path / "downloaded.ipynb"
    with page.expect_download() as download:
        page.get_by_role("link", name="下载中文笔记本").tap()
    assert download.value.suggested_filename == "gamma-poisson.zh.ipynb"
    download.value.save_as(file)
    assert run(sys.executable, "-m", "venv", tmp_path / "empty").returncode == 0
    [python] = (tmp_path / "empty").glob("*/python" + ".exe" * (sys.platform == "win32"))
    assert run(python, "-m", "pip", "install", "ipykernel", "nbclient").returncode == 0

    def printed_by_first_cell():
        result = run(python, "-c", RUN_ALL, file, cwd=tmp_path)
        assert result.returncode == 0, result.stdout
        assert "Gamma(78, 6)" in file.read_text(encoding="utf-8")
        return nbformat.read(file, 4).cells[0].outputs

    assert printed_by_first_cell()
    assert not printed_by_first_cell(), "it installs once"
    listed = json.loads(run(python, "-m", "pip", "list", "--format=json").stdout.splitlines()[0])
    assert {"sphinx", "jupyter-book", "myst-nb"}.isdisjoint(it["name"].lower() for it in listed)
    # A notebook from a later edition of the site brings its own.
    file.write_text(file.read_text(encoding="utf-8").replace('"edition-', '"edition-2'), "utf-8")
    assert printed_by_first_cell()
