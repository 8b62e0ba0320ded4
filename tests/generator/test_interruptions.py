"""Failed, killed and simultaneous builds leave a whole site and no process."""

import subprocess
import time

import psutil
import pytest
from courses import LECTURE5, cell, environment, files_of

from lecture5.site.build import publishing

GOOD = "# A\n" + cell("print('good')")
# Holds the interpreter's lock, so that nothing inside the kernel can stop it.
ENDLESS = "# A\n" + cell("""
    import os, subprocess, sys
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    with open("draft", "w") as file:
        print(os.getpid(), child.pid, file=file)
    os.replace("draft", "pids")
    sum(range(10**15))
""")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def started_by(course):
    return [int(pid) for pid in (course.root / "pids").read_text().split()]


def start(course):
    command = [*LECTURE5, "build", str(course.root)]
    return subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL)


def test_an_endless_cell_is_stopped_with_all_that_it_started(course):
    course.create({"index.md": ENDLESS, "_config.yml": "execute: {timeout: 3}"})
    assert "index.md:4: error: This cell was stopped after 3 seconds" in course.refusal()
    wait_until(lambda: all(map(is_gone, started_by(course))))


def test_a_flood_of_output_is_stopped(course):
    course.create({"index.md": "# A\n" + cell("while True: print('x' * 100_000, flush=True)")})
    assert "printed over 20,000,000 characters" in course.refusal()


def test_a_killed_build_leaves_the_last_site_and_the_next_is_right(course):
    course.create({"index.md": GOOD, "b.md": "# B"}).build()
    good = files_of(course.site)
    course.write({"index.md": ENDLESS, "b.md": "# Changed"})
    build = start(course)
    wait_until((course.root / "pids").exists)
    family = [process.pid for process in psutil.Process(build.pid).children(recursive=True)]
    build.kill()
    build.wait()
    wait_until(lambda: all(map(is_gone, family + started_by(course))))
    assert files_of(course.site) == good
    course.write({"index.md": GOOD.replace("good", "better")}).build()
    assert course.output("index") == "better"
    assert course.article("b").css_first("h1").text() == "Changed"


def test_a_failed_build_publishes_none_of_its_good_pages_until_it_is_mended(course):
    course.create({"index.md": GOOD, "b.md": "# B"}).build()
    good = files_of(course.site)
    course.write({"index.md": "# A\n" + cell("1 / 0"), "b.md": "# Changed"}).refusal()
    assert files_of(course.site) == good
    course.write({"index.md": GOOD}).build()
    assert course.article("b").css_first("h1").text() == "Changed"


def test_two_builds_at_once(course):
    course.create({"index.md": GOOD})
    builds = [start(course), start(course)]
    assert [build.wait() for build in builds] == [0, 0]
    assert course.output("index") == "good"


def test_where_folders_cannot_be_swapped_a_death_between_the_renames_is_mended(course, monkeypatch):
    course.write({"old/index.html": "old", "new/index.html": "newer"})
    site = course.root / "html"
    monkeypatch.setattr(publishing, "_swap", lambda *_: False)
    publishing.publish(course.root / "old", site)
    rename = type(site).rename

    def die_before_the_second(source, target):
        if target == site:
            raise KeyboardInterrupt
        return rename(source, target)

    with monkeypatch.context() as dying, pytest.raises(KeyboardInterrupt):
        dying.setattr(type(site), "rename", die_before_the_second)
        publishing.publish(course.root / "new", site)
    publishing.recover(site)
    listed = {publishing.MANIFEST: b"index.html\n"}
    assert files_of(site) == listed | {"index.html": b"old"}
    publishing.publish(course.root / "new", site)
    assert files_of(site) == listed | {"index.html": b"newer"}


@pytest.mark.parametrize("held", ["html", ".staged"])
def test_a_folder_that_cannot_be_moved_is_updated_in_place(course, monkeypatch, held):
    course.write({"old/index.html": "old", "old/gone.html": "", "new/index.html": "newer"})
    site = course.root / "html"
    publishing.publish(course.root / "old", site)
    rename = type(site).rename

    def refuse(source, target):
        if source.name == held:
            raise PermissionError
        return rename(source, target)

    monkeypatch.setattr(publishing, "_swap", lambda *_: False)
    monkeypatch.setattr(type(site), "rename", refuse)
    publishing.publish(course.root / "new", site)
    assert files_of(site) == {publishing.MANIFEST: b"index.html\n", "index.html": b"newer"}
    assert sorted(path.name for path in course.root.iterdir()) == ["html", "new", "old"]
