"""Comments and docstrings in the reader's language."""

import json
import zipfile

import nbformat
from courses import cell
from playwright.sync_api import expect
from runner.runner_pages import Cell

PAIR = "# 一 | One\n\n:::{zh}\n文\n:::\n:::{en}\nText\n:::\n\n"
CODE = "x = '# 甲 | A'  # 先验 | prior\nx"


def test_each_reader_gets_their_half_of_a_comment(course, visit):
    listing = "```r\n# 后验 | posterior\n```\n\n{zh}`[链接](a.md)`{en}`[link](a.md)`"
    course.create({"a.md": PAIR + cell(CODE) + listing}, run_in_page=True).build("--strict")
    page = visit(course.site, "a.html?lang=zh")
    assert [it.strip() for it in page.locator("pre").all_inner_texts()] == [
        "x = '# 甲 | A'  # 先验\nx",
        "'# 甲 | A'",
        "# 后验",
    ]
    code = Cell(page, 0)
    code.press("edit")
    expect(code.editor).to_have_text("x = '# 甲 | A'  # 先验x")
    page.tap("[data-choose=en]")
    expect(code.editor).to_have_text("x = '# 甲 | A'  # priorx")
    expect(code.box.locator("[data-do=reset]")).to_be_hidden()
    english = nbformat.read(next(course.site.rglob("a.en.ipynb")), 4)
    assert english.cells[1].source == "x = '# 甲 | A'  # prior\nx"
    assert "```r\n# posterior" in english.cells[2].source


def test_an_edit_outlives_the_translation_of_its_cells_comment(course, visit):
    key = "lecture5:edits:/some/course/a"
    # The second is what the first release saved for the code with its pair.
    for before in ("x = 1  # prior", "x = 1  # 先验 | prior"):
        course.create({"a.md": "# One\n\nPlain English words." + cell(before)}, run_in_page=True)
        course.build()
        saved = {
            "format": 1,
            "cells": {course.article("a").css_first(".l5-run").attrs["data-key"]: "2"},
        }
        course.write({"a.md": PAIR + cell("x = 1  # 先验 | prior")}).build()
        page = visit(course.site, "a.html", f"localStorage['{key}'] ??= {json.dumps(saved)!r}")
        expect(Cell(page, 0).editor).to_have_text("2")
        Cell(page, 0).press("reset")
        page.reload()
        expect(Cell(page, 0).editor).to_contain_text("x = 1")


def test_docstrings_are_translated_from_a_file_beside_the_page(course, visit):
    entry = "```{eval-rst}\n.. autofunction:: lecture5.beta_binomial\n```"
    course.create({"a.md": PAIR + entry})
    course.configure(sphinx={"extra_extensions": ["sphinx.ext.autodoc", "sphinx.ext.napoleon"]})
    course.build("--strict")
    po = '\ufeffmsgid "The belief about the proportion."\r\nmsgstr "对比例 ``p`` 的看法。"\r\n'
    printed = course.write({"a.po": po}).build()
    assert 'Add it to a.po: msgid "The summary :math:`y`' in printed
    page = visit(course.site, "a.html?lang=zh")
    assert "prior (Beta) – 对比例 p 的看法。" in page.inner_text("dl.py")
    assert "参数" in page.inner_text("dl.py")
    page.tap("[data-choose=en]")
    assert "prior (Beta) – The belief about the proportion." in page.inner_text("dl.py")
    assert "a.po:2: error" in course.write({"a.po": 'msgid "a"\nmsgtsr "b"'}).refusal()


def test_a_notebook_is_told_where_the_wheel_is_or_carries_it(course):
    uses = cell("import lecture5\nopen('d.csv').read()")
    course.create({"a.md": "# A" + uses, "b.md": "# B" + cell("1"), "d.csv": "1"}, share=["d.csv"])
    wheel = "lecture5-0-py3-none-any.whl"
    for address in ("", "https://example.org/c/"):
        course.build(LECTURE5_SITE_URL=address)
        with zipfile.ZipFile(next(course.site.rglob("a.zip"))) as archive:
            first = nbformat.reads(archive.read("a.ipynb").decode(), 4).cells[0].source
            assert (wheel in archive.namelist()) == (not address)
        assert f'_wheel = "{address and address + "_static/"}{wheel}"' in first
    assert (course.site / "_static" / wheel).is_file()
    assert "pip" not in next(course.site.rglob("b.ipynb")).read_text("utf-8")
    course.write({"a.md": "# A"}).build()
    assert not list(course.site.rglob("*.whl"))


def test_a_link_preview_reads_a_pages_title_as_plain_words(course, visit):
    course.create({"index.md": PAIR}).configure(title="甲 & <乙> | A & <B>").build()
    title = visit(course.site, "index.html", java_script_enabled=False).title()
    assert title.split() == ["一", "/", "One", "·", "甲", "&", "<乙>", "/", "A", "&", "<B>"]
