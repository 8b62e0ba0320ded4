"""An exercise whose solution is withheld takes an answer and gives no verdict; `marks` marks it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openpyxl
import pytest
from courses import LECTURE5, Course, cell, files_of, run
from playwright.sync_api import expect
from plots.explorer_page import enter
from runner.runner_pages import Cell


def exercise(name, body="", options=""):
    return f"\n:::::{{exercise}} Task\n:name: {name}\n{options}\nAsked.\n{body}\n:::::\n"


def code_exercise(name, blanks, check, solution):
    cells = cell(blanks, "exercise") + cell(check, "check")
    return exercise(name, f"{cells}::::{{solution}}{cell(solution)}::::")


CHOICES = "::::{choice} Yes\n:correct:\nKEY_reason\n::::\n::::{choice} No\nKEY_reason\n::::"
MISTAKE = "{eval}`n`\n\n::::{mistake} 876543\nKEY_mistake\n::::"
EXPLORER = cell(
    "from lecture5 import *\nexplore(beta_binomial(Beta(1, 1), successes=2, trials=10))"
)
FILES = {
    "index.md": "# Home\n"
    + code_exercise("code", "x = ...", "assert x == 7, 'KEY_check'", "x = 7")
    + exercise("pick", CHOICES)
    + exercise("drill", MISTAKE, ":for: n in [1, 2]\n:answer: 987653 + n\n:tolerance: 0")
    + exercise("goal", EXPLORER, ':goal: {"posterior_mean": (0.654321, 1)}')
    + code_exercise("scipy", "import scipy\ny = ... < 1", "assert y is True", "y = True")
}
KEYS = {"KEY_reason", "KEY_mistake", "KEY_check", "876543", "987654", "0.654321", '"correct"'}
NO_VERDICT = "there is no verdict"


def find_keys(site):
    files = (data for name, data in files_of(site).items() if "_static/lecture5/" not in name)
    text = b"".join(files).replace(b"&quot;", b'"')
    return {key for key in KEYS if key.encode() in text}


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("withheld"))
    course.create(FILES, run_in_page=True, withhold=["index"], self_check=True).build("--strict")
    assert find_keys(course.site) == KEYS, "self_check publishes the keys"
    assert not course.article("index").css(".l5-solution")
    course.create(FILES, run_in_page=True, withhold=["index"]).build("--strict")
    return course


def test_no_key_is_published(homework):
    assert find_keys(homework.site) == set()


def mark_directory(course, directory):
    result = run(*LECTURE5, "marks", directory, "--course", course.root)
    assert result.returncode == 0, result.stdout
    rows = list(openpyxl.load_workbook(directory / "marks.xlsx").active.values)
    return {row[1]: list(row[3:]) for row in rows[1:]}


def test_answers_get_no_verdict_in_the_page_and_are_marked(homework, visit, tmp_path):
    page = visit(homework.site, "index.html?lang=en")
    assert "KEY" not in Cell(page, 0).write("x = 3 + 4\nprint(x)").run()
    page.get_by_text("Yes", exact=True).tap()
    page.locator("#drill").get_by_role("button", name="New numbers").tap()
    page.fill("#drill input", "abc")
    page.keyboard.press("Enter")
    expect(page.locator("#drill .l5-feedback")).to_contain_text("can't be read")
    page.fill("#drill input", "987655")
    page.locator("#goal .l5-explorer").scroll_into_view_if_needed()
    page.wait_for_selector("#goal [data-live]")
    enter(page, "successes", 9)
    for name in ("pick", "drill", "goal"):
        page.locator(f"#{name}").get_by_role("button", name="Save answer").tap()
    expect(page.locator("#scipy textarea")).to_have_value("import scipy\ny = ... < 1")
    page.fill("#scipy textarea", "y = 'mine'")
    for _ in range(2):
        for name in ("code", "pick", "drill", "goal"):
            expect(page.locator(f"#{name} .l5-feedback")).to_contain_text(NO_VERDICT)
        assert (
            page.locator("[data-solved], [data-verdict=right], [data-verdict=wrong]").count() == 0
        )
        page.reload()
    page.tap("#l5-menu-button")
    page.tap("#l5-work summary")
    expect(page.locator("#l5-work li b")).to_have_text("5 / 5")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").tap()
    download.value.save_as(tmp_path / "right.json")

    work = json.loads((tmp_path / "right.json").read_text("utf-8"))
    work["edits"]["index"]["cells"]["code.1"] = "x = 8"
    work["exercises"]["pick"]["picked"] = [1]
    work["exercises"]["drill"]["version"] = 0
    work["exercises"]["goal"]["quantities"]["posterior_mean"] = 0.65
    (tmp_path / "wrong.json").write_text(json.dumps(work))
    assert mark_directory(homework, tmp_path) == {
        "right.json": [3, 1, None, 1, "x = 3 + 4\nprint(x)", 1, 1, 1, None, "y = 'mine'"],
        "wrong.json": [0, 0, None, 0, "x = 8", 0, 0, 0, None, "y = 'mine'"],
    }
    assert find_keys(homework.site) == set(), "marking publishes nothing"


class RequestRecorder(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_error(404)


def test_marked_code_reaches_no_file_or_server_and_a_loop_times_out(homework, tmp_path):
    with HTTPServer(("127.0.0.1", 0), RequestRecorder) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        code = (
            f"js = __import__('j' + 's')\njs.fetch('http://{address}/').catch(lambda _: 0)\n"
            f"js.WebSocket.new('ws://{address}/')\n"
            f"try: open({str(tmp_path / 'ran')!r}, 'w')\nexcept OSError: x = 7"
        )
        for name, source in {"escape": code, "loop": "while True: x = 7"}.items():
            work = {"lecture5": "work", "format": 1, "course": "", "name": name, "saved": ""}
            work |= {"exercises": {"code": {"unjudged": True}}}
            work |= {"edits": {"index": {"cells": {"code.1": source}}}}
            (tmp_path / f"{name}.json").write_text(json.dumps(work))
        marks = mark_directory(homework, tmp_path)
        server.shutdown()
    assert (marks["escape.json"][3], server.paths, (tmp_path / "ran").exists()) == (1, [], False)
    assert marks["loop.json"][3].endswith("Not marked: it ran for over 30 s")


def test_blanks_have_a_box_in_a_site_without_run_buttons(course):
    blanks = cell("x = ... # 'a' -- <b>", "exercise")
    course.create({"a.md": "# A\n" + exercise("open", blanks)}).build("--strict")
    assert course.article("a").css_first("textarea").text() == "x = ... # 'a' -- <b>"
