"""`lecture5 serve` beside stock Jupyter Book, and how times grow with a course."""

import contextlib
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from threading import Thread

import psutil
from playwright.sync_api import Browser, Page

from . import table
from .tools import (
    ENVIRONMENT,
    LECTURE5,
    PROBES,
    ROOT,
    SCRATCH,
    STOCK,
    WITHOUT_FORK,
    run,
    seconds,
    typical,
)
from .workload import edit, write_course

# When the reloaded page and its formulas were on the screen, by the same clock as time.time().
PAINTED = """words => document.querySelector("article")?.textContent.includes(words)
    && performance.timeOrigin + Math.max(
        performance.getEntriesByName("first-contentful-paint")[0]?.startTime, probes.readable)"""


def stock_edit(kind: str) -> float:
    def once(number: int) -> float:
        edit(SCRATCH / "stock", kind, number)
        return seconds(*STOCK, "build", SCRATCH / "stock")

    return typical(once)


@contextlib.contextmanager
def previewed(browser: Browser, root: Path, path: str, **variables: str) -> Iterator[Page]:
    command = [*LECTURE5, "serve", str(root), "--port", "0"]
    with subprocess.Popen(
        command, env=ENVIRONMENT | variables, stdout=subprocess.PIPE, text=True
    ) as server:
        assert server.stdout
        address = re.findall(r"http://\S+", server.stdout.readline())[0]
        next(line for line in server.stdout if line.startswith("Built"))
        Thread(target=server.stdout.read, daemon=True).start()
        try:
            with browser.new_page() as page:
                page.add_init_script(path=PROBES)
                page.goto(address + path)
                yield page
        finally:
            server.terminate()


def until_shown(page: Page, words: str) -> float:
    saved = time.time()
    painted = page.wait_for_function(PAINTED, arg=words, polling=50).json_value()
    return float(painted / 1000 - saved)


def our_edits(browser: Browser, root: Path, **variables: str) -> dict[str, float]:
    with previewed(browser, root, "book/c2.html", **variables) as page:

        def once(kind: str, number: int) -> float:
            time.sleep(2)  # An author's pause, in which the last reload finishes.
            return until_shown(page, edit(root, kind, number))

        return {
            "prose": typical(lambda number: once("prose", number), 5),
            "code": typical(lambda number: once("code", number), 5),
        }


def time_and_memory(root: Path) -> tuple[float, float]:
    """Seconds, and the peak MB of all the build's processes, shared pages counted once."""
    started, peak = time.perf_counter(), 0
    build = psutil.Popen([*LECTURE5, "build", root], env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    while build.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [each.memory_full_info() for each in (build, *build.children(recursive=True))]
            peak = max(peak, sum(getattr(each, "pss", each.rss) for each in family))
        with contextlib.suppress(psutil.TimeoutExpired):
            build.wait(0.5)
    assert (root / "_build/html/book/c80.html").exists()
    return time.perf_counter() - started, peak / 1e6


def the_book(browser: Browser) -> None:
    root = SCRATCH / "book"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(ROOT / "book", root / "book")
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(ROOT / name, root)
    table.alone("This book: cold build", seconds(*LECTURE5, "build", root), "s")
    with previewed(browser, root, "book/gamma-poisson.html") as page:

        def once(number: int) -> float:
            time.sleep(2)
            with (root / "book/gamma-poisson.md").open("a", encoding="utf-8") as chapter:
                chapter.write(f"\nprose-{number}\n")
            return until_shown(page, f"prose-{number}")

        table.alone("This book: prose edit in a long chapter", typical(once, 5), "s")


def measure(browser: Browser) -> None:
    run(*STOCK, "build", write_course(SCRATCH / "stock", 8))
    stock = {kind: stock_edit(kind) for kind in ("prose", "code")}
    cold = typical(lambda _: seconds(*LECTURE5, "build", write_course(SCRATCH / "ours", 8)))
    small = our_edits(browser, SCRATCH / "ours")
    for kind, ours in small.items():
        table.versus(f"Save to refreshed page, {kind} edit", stock[kind], ours, "s", 3)
    unforked = our_edits(browser, write_course(SCRATCH / "ours", 8), **WITHOUT_FORK)["code"]
    table.versus("The same code edit without fork", stock["code"], unforked, "s", 3)
    large = write_course(SCRATCH / "large", 80)
    duration, memory = time_and_memory(large)
    table.within("80 chapters: cold build (8 chapters)", cold, duration, "s", 10)
    table.alone("80 chapters: peak memory", memory, "MB", 2000)
    for kind, ours in our_edits(browser, large).items():
        table.within(f"80 chapters: {kind} edit (8 chapters)", small[kind], ours, "s", 2)
    the_book(browser)
