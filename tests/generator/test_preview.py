"""`lecture5 serve`, watched from a browser."""

import re
import shutil
import socket
import subprocess
import time
from itertools import pairwise
from threading import Thread

import pytest
from courses import LECTURE5, cell, environment, files_of, run
from playwright.sync_api import expect

SOON = {"timeout": 90_000}


def chapter(prose, code="from helper import VALUE\nprint('value', VALUE)"):
    return f"# Preview\n\n{prose}\n{cell(code)}"


@pytest.fixture
def page(course, browser):
    course.create({"index.md": chapter("first", "1 / 0"), "helper.py": "VALUE = 1"})
    command = [*LECTURE5, "serve", str(course.root), "--port", "0"]
    server = subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE)
    address = re.search(rb"http://\S+", server.stdout.readline())[0].decode()
    Thread(target=server.communicate, daemon=True).start()
    with browser.new_page() as page:
        page.goto(address)
        yield page
    server.kill()
    server.wait()


def test_saves_reach_the_browser_and_errors_are_survived(course, page):
    errors, article = page.locator("#l5-build-errors"), page.locator("article")
    expect(errors).to_contain_text("index.md:6: error: ZeroDivisionError", **SOON)
    course.write({"index.md": chapter("second")})
    expect(article).to_contain_text("value 1", **SOON)
    course.write({"helper.py": "VALUE = 2"})
    expect(article).to_contain_text("value 2", **SOON)

    course.write({"index.md": chapter("second", "open('started', 'w')\nwhile True: pass")})
    wait_until_there(page, course.root / "started")
    course.write({"index.md": chapter("second", "print('mended')")})
    expect(article).to_contain_text("mended", **SOON)

    course.write({"index.md": chapter("second $\\frac{<b>$")})
    expect(errors).to_contain_text("<b>", **SOON)
    expect(article).to_contain_text("second")
    course.write({"_config.yml": "title: [", "index.md": chapter("third")})
    expect(errors).to_contain_text("not valid YAML", **SOON)
    course.write({"_config.yml": "title: Renamed\nlecture5: {run_in_page: false}"})
    expect(page.locator(".l5-brand")).to_have_text("Renamed", **SOON)
    expect(article).to_contain_text("third")
    expect(errors).to_have_count(0)

    course.write({"part/new.md": "# Newcomer"}).list_pages("index", "part/new")
    expect(page.locator("#l5-menu")).to_contain_text("Newcomer", **SOON)
    course.build()
    course.write({"part/new.md": "# Edited"})
    expect(page.locator("#l5-menu")).to_contain_text("Edited", **SOON)


def test_a_course_with_errors_is_shown_with_each_in_its_place_and_is_not_published(course, page):
    broken = chapter("one $^$\n\n:::{tip}\n:class: dropdown\n[two](gone.md)\n:::\n\nthree", "1 / 0")
    course.write({"index.md": broken + cell("print('after')")})
    marks = page.locator("article .l5-build-error")
    expect(marks).to_contain_text(["Bad TeX", "link is dead", "ZeroDivisionError"], **SOON)
    expect(marks.nth(1)).to_be_visible()
    before = marks.evaluate_all("all => all.map((it) => it.previousElementSibling.textContent)")
    assert [text.split()[0] for text in before] == ["one", "two", "1"]
    expect(page.locator(".cell_output").last).to_contain_text("after")
    assert not course.site.exists()


def wait_until_there(page, path):
    deadline = time.monotonic() + SOON["timeout"] / 1000
    while not path.exists():
        assert time.monotonic() < deadline, f"{path} was never written"
        page.wait_for_timeout(100)


def test_a_module_that_is_mended_stops_its_endless_loop(course, page):
    course.write({"helper.py": "open('started', 'w')\nwhile True: pass", "index.md": chapter("a")})
    wait_until_there(page, course.root / "started")
    course.write({"helper.py": "VALUE = 3"})
    expect(page.locator("article")).to_contain_text("value 3", **SOON)


def test_data_saved_during_a_failing_run_is_read_and_a_failing_writer_comes_to_rest(course, page):
    code = "import os, time\nx = open('n.txt').read()\nopen('../started', 'w')\n"
    code += "while not os.path.exists('../go'): time.sleep(0.1)\nprint('value', int(x))"
    course.write({"n.txt": "none", "index.md": chapter("a", code)})
    wait_until_there(page, course.root / "../started")
    page.wait_for_timeout(1500)
    course.write({"n.txt": "5"})
    page.wait_for_timeout(500)
    course.write({"../go": ""})
    expect(page.locator("article")).to_contain_text("value 5", **SOON)

    course.write(
        {"index.md": chapter("a", "print(1, file=open('runs.txt', 'a'), flush=True)\n1 / 0")}
    )
    expect(page.locator("#l5-build-errors")).to_contain_text("ZeroDivisionError", **SOON)
    page.wait_for_timeout(8000)
    assert len((course.root / "runs.txt").read_text().split()) <= 3


def test_data_saved_during_each_of_several_failing_runs_is_read(course, page):
    code = "import os, time\nx = open('n.txt').read()\nopen(f'../read-{x}', 'w')\n"
    code += "while not os.path.exists(f'../go-{x}'): time.sleep(0.1)\nprint('value', int(x))"
    course.write({"n.txt": "a", "index.md": chapter("a", code)})
    for value, next_value in pairwise("abc5"):
        wait_until_there(page, course.root / f"../read-{value}")
        course.write({"n.txt": next_value})
        page.wait_for_timeout(500)
        course.write({f"../go-{value}": ""})
    course.write({"../go-5": ""})
    expect(page.locator("article")).to_contain_text("value 5", **SOON)


def test_a_busy_port_is_explained(course):
    course.create({"index.md": "# A"})
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = run(*LECTURE5, "serve", course.root, "--port", busy.getsockname()[1])
    assert result.returncode == 1
    assert "Choose another with --port" in result.stdout


def test_a_folder_that_is_made_again_is_still_watched(course, page):
    course.write({"part/a.md": "# One"}).list_pages("index", "part/a")
    course.write({"index.md": "# Home"})
    for title in ("Two", "Three"):
        expect(page.locator("#l5-menu a[href*=part]")).to_be_attached(**SOON)
        shutil.rmtree(course.root / "part")
        course.write({"part/a.md": f"# Before {title}"})
        expect(page.locator("#l5-menu")).to_contain_text(f"Before {title}", **SOON)
        page.wait_for_timeout(1000)
        course.write({"part/a.md": f"# After {title}"})
        expect(page.locator("#l5-menu")).to_contain_text(f"After {title}", **SOON)


def test_a_chapter_that_reads_the_clock_runs_once_while_its_code_stands(course, page):
    shown = set()
    for prose in ("one", "two"):
        course.write({"index.md": chapter(prose, "import time\nprint('at', time.time_ns())")})
        expect(page.locator("article")).to_contain_text(prose, **SOON)
        shown.add(page.inner_text(".cell_output"))
    assert len(shown) == 1


def test_a_preview_never_writes_into_the_published_site(course, page):
    course.write({"index.md": "# Home\n\n:::{solution}\nanswer\n:::"}).build("--no-solutions")
    published = files_of(course.site)
    course.write({"index.md": "# Edited\n\n:::{solution}\nanswer\n:::"})
    expect(page.locator("article")).to_contain_text("Edited", **SOON)
    assert files_of(course.site) == published
