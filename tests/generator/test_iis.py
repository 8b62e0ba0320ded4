"""A site on a stand-in for IIS, which follows Microsoft's documents. No real IIS is tried."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote, unquote
from xml.etree import ElementTree

import pytest
from courses import Course, cell, files_of
from hosting import SUB_PATH, hosted
from playwright.sync_api import expect
from runner.runner_pages import Cell

# A part of each of the lists in IIS 8's applicationHost.config. IIS 10 has added `.woff2`.
IIS_8 = {".html", ".css", ".js", ".json", ".svg", ".png", ".zip", ".csv", ".bin", ".java", ".txt"}
IIS_10 = IIS_8 | {".woff2"}
DENIED, HIDDEN = {".config", ".java", ".cs"}, {"web.config", "bin", "app_data"}

ATTACHED = ["a+b.csv", "5%25.csv", "Main.java", "数据 & 'x'.RData", "Makefile", "clip.webp"]
FILES = {
    "a.md": "# A\n\n$x$\n"
    + cell("import lecture5\n1 + 1")
    + "".join(f'\n<a href="{quote(name)}">file</a>\n' for name in ATTACHED),
    "c++/bin/b.md": "# B",
    **dict.fromkeys([*ATTACHED, "_static/own.mjs", "extra/site.webmanifest", "extra/CNAME"], "x"),
}


def status(site, name, types, locked=()):
    """IIS's answer for a file, after the `web.config` of each folder on the way to it."""
    file = PurePosixPath(name)
    lists = {"staticContent": {*types}, "fileExtensions": {*DENIED}, "hiddenSegments": {*HIDDEN}}
    allows_escapes = False
    for folder in reversed(file.parents):
        if not (site / folder / "web.config").exists():
            continue
        top = ElementTree.parse(site / folder / "web.config").getroot()
        scopes = [top, *(it for it in top.iter("location") if folder / it.get("path") == file)]
        for section in (each for it in scopes for each in it.iterfind("system.webServer//*")):
            if section.tag in locked:
                return 500
            allows_escapes |= section.get("allowDoubleEscaping") == "true"
            for entry in section if section.tag in lists else ():
                key = (entry.get("fileExtension") or entry.get("segment")).lower()
                if entry.tag == "remove":
                    lists[section.tag].discard(key)
                elif key in lists[section.tag]:
                    return 500
                else:
                    lists[section.tag].add(key)
    suffix = file.suffix.lower() or "."
    is_filtered = (
        suffix in lists["fileExtensions"]
        or lists["hiddenSegments"] & set(name.lower().split("/"))
        or (not allows_escapes and ("+" in name or unquote(name) != name))
    )
    return 200 if suffix in lists["staticContent"] and not is_filtered else 404


def refused(site, *rules):
    names = (it for it in files_of(site) if not re.match(r"\.|CNAME|(.*/)?web\.config", it))
    return {name for name in names if status(site, name, *rules) != 200}


def create(course, files):
    course.create(files, run_in_page=True)
    course.configure(sphinx={"config": {"html_extra_path": ["extra"]}}).build("--strict")
    return course


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return create(Course(tmp_path_factory.mktemp("iis")), FILES)


@pytest.mark.parametrize("types", [IIS_8, IIS_10], ids=["8", "10"])
def test_every_file_is_served(built, types, tmp_path):
    assert refused(built.site, types) == set()
    names = files_of(built.site)
    unaided = {PurePosixPath(it).name for it in names if status(tmp_path, it, types) != 200}
    assert unaided >= {*ATTACHED, "b.html", "own.mjs", "lecture5-0-py3-none-any.whl"}
    assert any(name.endswith(".ipynb") for name in unaided)


def test_a_host_that_locks_the_settings_loses_only_what_needs_them(built, tmp_path):
    unaided = {it for it in files_of(built.site) if status(tmp_path, it, IIS_8) != 200}
    assert refused(built.site, IIS_8, ("staticContent", "requestFiltering")) <= unaided


def test_a_reader_runs_code_and_keeps_the_book(built, browser):
    def answer(path):
        return status(built.site, unquote(path.removeprefix(SUB_PATH)), IIS_8)

    with hosted(built.site, status_of=answer) as address, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{address}a.html?lang=en")
        assert Cell(page, 0).run() == "2"
        page.click("#l5-offline summary")
        page.get_by_role("button", name="Keep the book and Python").click()
        expect(page.locator("#l5-offline")).to_contain_text("are kept", timeout=60_000)


def test_an_authors_own_is_kept_and_ours_go_with_their_files(course):
    own = """<configuration><system.webServer><staticContent>
      <mimeMap fileExtension=".ipynb" mimeType="application/json"/>
      <mimeMap fileExtension=".webmanifest" mimeType="application/json"/>
    </staticContent></system.webServer></configuration>"""
    create(course, FILES | {"extra/web.config": own})
    assert (course.site / "web.config").read_text() == own
    assert refused(course.site, IIS_10) == set()
    course.write({"a.md": "# A"}).build()
    assert list(course.site.glob("_files/*")) == []
