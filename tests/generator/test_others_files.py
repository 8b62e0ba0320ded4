"""No command deletes a file that it did not write."""

import sys

import pytest
from courses import cell, files_of, run
from hosting import hosted

THEIRS = {".git/HEAD": b"ref", "CNAME": b"example.org", "notes/plan.txt": b"mine"}
JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]


def holds_theirs(folder):
    return THEIRS.items() <= files_of(folder).items()


@pytest.mark.parametrize("is_link", [False, True])
def test_a_build_keeps_what_others_put_in_the_site(course, tmp_path, is_link):
    course.create({"index.md": "# A", "gone.md": "# Gone"})
    if is_link:
        (tmp_path / "public").mkdir()
        course.site.parent.mkdir()
        course.site.symlink_to(tmp_path / "public")
    course.build()
    course.write({f"_build/html/{name}": content for name, content in THEIRS.items()})
    course.create({"index.md": "# B"}).build()
    assert course.article("index").css_first("h1").text().startswith("B")
    assert not (course.site / "gone.html").exists()
    assert holds_theirs(course.site)
    assert course.site.is_symlink() == is_link


def test_a_site_from_another_tool_is_moved_aside(course):
    course.create({"index.md": "# A"})
    old = {"answers.html": "old", ".buildinfo": "", "CNAME": "example.org"}
    course.write({f"_build/html/{name}": text for name, text in old.items()}).build()
    assert (course.root / "_build/html-before-1/answers.html").read_text() == "old"
    assert not (course.site / "answers.html").exists()
    assert (course.site / "CNAME").exists()


def test_what_stock_jupyter_book_wrote_over_a_site_is_moved_aside(course):
    course.create({"index.md": "# A\n" + cell("print('SECRET')", "solution")}, solutions=False)
    course.configure(execute={"execute_notebooks": "off"}).build()
    clean = files_of(course.site)
    assert run(*JUPYTER_BOOK, "build", course.root).returncode == 0
    assert b"SECRET" in (course.site / "_sources/index.md").read_bytes()
    course.build()
    assert files_of(course.site) == clean


def test_a_hosts_hidden_files_are_published_and_no_others(course):
    theirs = {".htaccess": b"old", ".nojekyll": b"", ".well-known/security.txt": b"a"}
    files = {f"extra/{name}": it for name, it in (theirs | {".env": b"", ".git/HEAD": b""}).items()}
    course.create({"index.md": "# A"} | files)
    course.configure(sphinx={"config": {"html_extra_path": ["extra"]}}).build()
    course.write({"extra/.htaccess": "new"}).build()
    hidden = {name: it for name, it in files_of(course.site).items() if name.startswith(".")}
    del hidden[".lecture5-files"]
    assert hidden == theirs | {".htaccess": b"new"}


def test_sphinx_build_keeps_the_rest_of_its_folder(course, tmp_path):
    course.create({"index.md": "# A", "gone.md": "# Gone"})
    course.configure(sphinx={"extra_extensions": ["lecture5.site"]})
    course.write({f"../out/{name}": content for name, content in THEIRS.items()})
    assert run(*JUPYTER_BOOK, "config", "sphinx", course.root).returncode == 0
    for pages in (["index", "gone"], ["index"]):
        course.list_pages(*pages)
        result = run(sys.executable, "-m", "sphinx", ".", "../out", cwd=course.root)
        assert result.returncode == 0, result.stdout
        assert {path.stem for path in tmp_path.glob("out/[gi]*.html")} - {"genindex"} == {*pages}
        assert holds_theirs(tmp_path / "out")
        (course.root / "gone.md").unlink(missing_ok=True)


def test_other_builders_leave_the_site_alone(course, tmp_path):
    (tmp_path / "there.html").write_text("here")
    with hosted(tmp_path) as address:
        course.create({"index.md": f"# A\n\n<{address}there.html> <{address}gone.html>"})
        course.configure(sphinx={"extra_extensions": ["lecture5.site"]}).build()
        site = files_of(course.site)
        checked = run(*JUPYTER_BOOK, "build", course.root, "--builder", "linkcheck", no_proxy="*")
    report = (course.root / "_build/linkcheck/output.txt").read_text()
    assert checked.returncode == 1
    assert "gone.html" in report
    assert "there.html" not in report
    refused = run(*JUPYTER_BOOK, "build", course.root, "--builder", "latex")
    assert refused.returncode == 1
    assert "no builder `latex`" in refused.stdout
    assert files_of(course.site) == site
