"""Solutions released in turn, a student's work on two devices, and a class's marks."""

import json
import re

import openpyxl
import pytest
from courses import LECTURE5, Course, cell, files_of, run
from playwright.sync_api import expect
from runner.runner_pages import Cell


def exercise(name, body="", options=""):
    return f"\n:::::{{exercise}} Task\n:name: {name}\n{options}\nAsked.\n{body}\n:::::\n"


def solution(marker, target=""):
    return f"\n::::{{solution}} {target}\nPLANTED_{marker}\n::::\n"


WEEKS = {
    "week1.md": "# One\n"
    + cell("1")
    + exercise("out", solution("out"))
    + exercise("kept", solution("kept"))
    + cell("print('PLANTED_after')", "solution")
    + exercise("apart"),
    "later/week2.md": "# Two\n"
    + exercise("next", solution("next"))
    + cell("'PLANTED_cell'", "solution"),
    "answers.md": "# Answers\n" + solution("apart", "apart"),
}


def planted(folder):
    return {
        it.decode()
        for data in files_of(folder).values()
        for it in re.findall(rb"PLANTED_(\w+)", data)
    }


def test_solutions_are_withheld_by_chapter_and_by_exercise(course):
    course.create(WEEKS, withhold=["later/week2", "kept", "apart"]).build("--strict")
    assert planted(course.site) == {"out"}
    course.create(WEEKS, withhold=["later"]).build("--strict")
    assert planted(course.site) == {"out", "kept", "after", "apart"}


def test_a_withholding_that_would_leak_is_an_error(course):
    more = {
        "answers.md": "# Answers\n"
        + solution("next", "next")
        + "```{literalinclude} later/week2.md\n```"
    }
    more["week1.md"] = "# One\n" + exercise("kept") + '+++ {"tags": ["solution"]}\n\nYes.'
    refusal = course.create(WEEKS | more, withhold=["later/week2.md", "kept", "weak1"]).refusal()
    assert "`withhold` has `weak1`, which is not in the course" in refusal
    assert "answers.md: error: This publishes the solution to `next`" in refusal
    assert "week2.md holds a solution" in refusal
    assert "solution to a withheld exercise" in refusal


CHOICES = "::::{choice} Yes\n:correct:\nSo.\n::::\n::::{choice} No\nNot so.\n::::"
CODE = (
    cell("x = ...", "exercise")
    + cell("assert x == 1", "check")
    + f"::::{{solution}}{cell('x = 1')}::::"
)
SHEET = {
    "index.md": "# Home\n"
    + exercise("pick", CHOICES)
    + exercise("half", "{eval}`n`", ":for: n in [1, 3]\n:answer: n / 2"),
    "two.md": "# Two\n"
    + exercise("code", CODE)
    + exercise("why")
    + "\n:::{exercise}\nUnnamed.\n:::",
}


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("homework"))
    course.create(SHEET, run_in_page=True).build("--strict")
    return course


def panel(page):
    if not page.is_visible("#l5-work"):
        page.tap("#l5-menu-button")
    if not page.is_visible("#l5-work input"):
        page.tap("#l5-work summary")
    page.wait_for_selector("#l5-work li")
    return page.locator("#l5-work")


def work_on(page, name, number, text, code):
    page.fill("#half input", number)
    page.keyboard.press("Enter")
    page.goto(page.site_url + "two.html")
    page.fill("#why textarea", text)
    Cell(page, 0).write(code)
    panel(page).get_by_label("Your name").fill(name)


def saved(page, folder):
    with page.expect_download() as download:
        panel(page).get_by_role("button", name="Save to a file").tap()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_work_moves_to_another_device_and_nothing_is_lost_on_either(sheet, visit, tmp_path):
    phone, laptop = (visit(sheet.site, "index.html?lang=en") for _ in range(2))
    work_on(phone, "甲", "0.5", "On the <b>phone", "x = 'phone'")
    assert phone.locator("#l5-work li b").all_inner_texts() == ["1 / 2", "1 / 3"]
    file = saved(phone, tmp_path)
    assert file.name.startswith("甲-")
    laptop.get_by_text("Yes", exact=True).tap()
    work_on(laptop, "", "0.7", "On the laptop", "x = 'laptop'")
    for _ in range(2):
        laptop.set_input_files("#l5-work [type=file]", file)
        expect(laptop.locator("#l5-work")).to_contain_text("Loaded")
    expect(laptop.get_by_label("Your name")).to_have_value("甲")
    laptop.tap("#l5-menu-button")
    expect(laptop.locator("#why textarea")).to_have_value("On the laptop")
    for text in ("On the <b>phone", "On the laptop"):
        laptop.get_by_role("button", name="Show my other answer").tap()
        expect(laptop.locator("#why textarea")).to_have_value(text)
    Cell(laptop, 0).press("restore")
    expect(Cell(laptop, 0).editor).to_have_text("x = 'phone'")
    laptop.goto(laptop.site_url + "index.html")
    expect(laptop.get_by_label("Yes")).to_be_checked()
    expect(laptop.locator("#half .l5-feedback")).to_contain_text("That's right")
    laptop.get_by_role("button", name="Show my other answer").tap()
    expect(laptop.locator("#half input")).to_have_value("0.7")


def work(name="", exercises=None, **more):
    fields = {"lecture5": "work", "format": 1, "course": "", "name": name, "saved": "2027-01-02"}
    return json.dumps(
        fields | {"exercises": exercises or {}, "edits": {}} | more, ensure_ascii=False
    )


BAD_FILES = {
    "cut.json": (work()[:-9], "damaged"),
    "odd.json": (work(exercises={"half": {"typed": 5}}), "damaged"),
    "later.json": (work(format=2), "later version"),
    "other.json": (work(exercises={"elsewhere": {}}), "course"),
}


def test_a_file_that_cannot_be_loaded_says_why_and_changes_nothing(sheet, visit):
    page = visit(sheet.site, "index.html?lang=en")
    page.fill("#half input", "0.1")
    before = page.evaluate("JSON.stringify(localStorage)")
    for name, (text, why) in BAD_FILES.items():
        file = {"name": name, "mimeType": "application/json", "buffer": text.encode()}
        panel(page).locator("[type=file]").set_input_files(file)
        expect(page.locator("#l5-work [role=status]")).to_contain_text(why)
    assert page.evaluate("JSON.stringify(localStorage)") == before


def test_a_class_is_marked_afresh_and_its_text_stays_text(sheet, visit, tmp_path):
    page = visit(sheet.site, "index.html?lang=en")
    page.get_by_text("Yes", exact=True).tap()
    work_on(page, "学生甲 007", "１／２", '=HYPERLINK("x")', "open('ran', 'w')")
    saved(page, tmp_path).rename(tmp_path / "a.json")
    claims = {"pick": {"solved": True, "picked": [1]}, "code": {"solved": True}}
    claims |= {
        "half": {"solved": True, "typed": "0.5", "version": 1},
        "why": {"text": "😀" * 20_000},
    }
    (tmp_path / "b.txt").write_text(work("=1+1", claims), encoding="utf-8-sig")
    for name, (text, _) in BAD_FILES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    for table in ("marks.xlsx", "marks-2.xlsx"):
        result = run(*LECTURE5, "marks", tmp_path, cwd=sheet.root)
        assert (result.returncode, table in result.stdout) == (0, True), result.stdout
    assert "Marked 2 of 7 files" in result.stdout
    for name, (_, why) in BAD_FILES.items():
        assert re.search(f"{name}: .*{why}", result.stdout)
    cells = list(openpyxl.load_workbook(tmp_path / "marks.xlsx").active.rows)
    assert {each.data_type for row in cells for each in row} == {"s", "n"}
    headings, first, second, *damaged = ([each.value for each in row] for row in cells)
    assert [it.rpartition("\u00a0")[2] for it in headings[6:11]] == [
        *("marked afresh", "marked afresh", "self-reported", "code", "text, not marked")
    ]
    assert first[:2] + first[3:11] == [
        *("学生甲 007", "a.json", 2, 0, None, 1, 1, None, "open('ran', 'w')", '=HYPERLINK("x")')
    ]
    assert second[:1] + second[3:9] == ["=1+1", 0, 1, None, 0, 0, 1]
    assert second[10].endswith("the rest is in the student's file]")
    assert [bool(row[5]) for row in damaged] == [True] * 5
    assert not list(sheet.root.rglob("ran"))
