"""Data that a course shares, data that it keeps, and images that it copies from other hosts."""

import io
import zipfile

import nbformat
import pytest
from courses import LECTURE5, cell, files_of, run
from hosting import hosted
from nbclient import NotebookClient
from PIL import Image
from playwright.sync_api import expect

READS = "# Data\n" + cell("print(open('../data/反应.csv').read())")
FILES = {
    "book/a.md": READS,
    "data/反应.csv": "rt 500",
    "data/unused.csv": "UNUSED",
    "marks.csv": "PRIVATE",
}


def test_shared_data_goes_with_the_download_and_with_run(course, visit, tmp_path):
    private = "# Marks\n" + cell("len(open('marks.csv').read())") + cell("import scipy")
    course.create(FILES | {"b.md": private}, run_in_page=True, share="data").build("--strict")
    page = visit(course.site, "book/a.html?lang=en")
    with page.expect_download() as download:
        page.get_by_text("Download the notebook").tap()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == ["book/a.ipynb", "data/反应.csv"]
        archive.extractall(tmp_path / "student")
    notebook = nbformat.read(tmp_path / "student/book/a.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / "student/book"}}).execute()
    assert notebook.cells[-1].outputs[0].text == "rt 500\n"

    page.get_by_role("button", name="Edit").tap()
    # Each run changes the file, and must start from the author's all the same.
    code = "f = '../data/反应.csv'; open(f, 'a').write('!'); print(open(f).read(), {})"
    for attempt in (1, 2):
        page.locator(".cm-content").fill(code.format(attempt))
        page.get_by_role("button", name="Run").tap()
        expect(page.locator(".cell")).to_contain_text(f"rt 500! {attempt}", timeout=60_000)

    assert not any(b"PRIVATE" in it or b"UNUSED" in it for it in files_of(course.site).values())
    pointers = course.article("b").css(".l5-no-run")
    assert [len(pointer.css("a")) for pointer in pointers] == [0, 0]
    assert "files that are not published" in (course.site / "b.html").read_text(encoding="utf-8")


def test_a_chapter_that_is_not_run_still_brings_its_data(course):
    course.create(FILES, share=["data/*.csv"]).configure(execute={"execute_notebooks": "off"})
    for content in ("rt 500", "rt 600"):
        course.write({"data/反应.csv": content}).build()
        with zipfile.ZipFile(next(course.site.glob("_files/*/a.zip"))) as archive:
            assert archive.read("data/反应.csv").decode() == content


@pytest.mark.parametrize("pattern", ["gone.csv", "../course/marks.csv", "book/a.md", ".env"])
def test_only_the_courses_own_data_can_be_shared(course, pattern):
    course.create(FILES | {".env": "x"}, share=pattern)
    assert f"`{pattern}` names no data file" in course.refusal()


def test_one_command_copies_remote_images_and_changes_no_chapter(course, visit, tmp_path):
    picture = io.BytesIO()
    Image.new("RGB", (7, 7)).save(picture, "png")
    (tmp_path / "host").mkdir()
    (tmp_path / "host/图").write_bytes(picture.getvalue())
    (tmp_path / "host/login.png").write_text("<html>Sign in</html>")
    with hosted(tmp_path / "host") as host:
        good = f'# A\n\n![]({host}图?w=1&h=2)\n\n<img src="{host}图">\n'
        chapter = f"{good}\n![]({host}login.png) ![]({host}gone.png)"
        assert course.create({"a.md": chapter}).build().count("`lecture5 images`") == 4
        result = run(*LECTURE5, "images", course.root)
    assert result.returncode == 1
    assert "Copied 2 of 4" in result.stdout
    assert "login.png was not copied: what came is not an image" in result.stdout
    assert "gone.png was not copied: its host answered 404" in result.stdout
    assert (course.root / "a.md").read_text(encoding="utf-8") == chapter
    assert course.build().count("`lecture5 images`") == 2
    course.write({"a.md": good}).build("--strict")
    page = visit(course.site, "a.html")
    widths = "all => Promise.all(all.map(async (it) => (await it.decode(), it.naturalWidth)))"
    assert page.locator("article img").evaluate_all(widths) == [7, 7]
