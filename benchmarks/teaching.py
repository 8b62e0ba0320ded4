"""What a teacher does with this book besides building it. No peer does the same."""

import json
import shutil
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser
from selectolax.lexbor import LexborHTMLParser

from . import table
from .host import Host, hosting
from .readers import built
from .tools import LECTURE5, ROOT, SCRATCH, run, seconds, typical

CLASSES = (30, 1000)
DECK_READY = "document.documentElement.dataset.slides === 'ready' && performance.now()"


def write_class(folder: Path, site: Path, students: int) -> Path:
    """Imagined students, who have each answered every exercise."""
    pages = (LexborHTMLParser(it.read_text(encoding="utf-8")) for it in site.glob("book/*.html"))
    names = [str(it.id) for page in pages for it in page.css(".l5-exercise")]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number in range(students):
        answer = {"typed": f"{number}/7", "picked": [number % 2], "text": "后验更窄。" * 20}
        work = {"lecture5": "work", "format": 1, "course": "", "saved": "2027-01-02", "edits": {}}
        own = {"name": f"学生 {number}", "exercises": dict.fromkeys(names, answer)}
        (folder / f"{number}.json").write_text(json.dumps(work | own), encoding="utf-8")
    return folder


def marking(site: Path, students: int) -> float:
    folder = write_class(SCRATCH / "class", site, students)
    command = (*LECTURE5, "marks", folder, "--course", ROOT)
    assert f"Marked {students} of" in run(*command)
    return typical(lambda _: seconds(*command))


def deck_opens(browser: Browser, host: Host, name: str) -> float:
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.goto(f"{host.url}book/{name}.html?slides&lang=zh", wait_until="commit")
        return float(page.wait_for_function(DECK_READY).json_value() / 1000)


def starting(_: int) -> float:
    shutil.rmtree(root := SCRATCH / "new", ignore_errors=True)
    return seconds(*LECTURE5, "new", root) + seconds(*LECTURE5, "build", root)


def measure(browser: Browser) -> None:
    site = built(LECTURE5, ROOT)
    table.alone("`new`, then its first build", typical(starting), "s")
    table.alone("`pairs` on this book", typical(lambda _: seconds(*LECTURE5, "pairs", ROOT)), "s")
    for students in CLASSES:
        table.alone(f"`marks` for {students:,} students", marking(site, students), "s")
    with hosting(site) as host:
        names = [path.stem for path in sorted((ROOT / "book").glob("*.md"))]
        times = {name: deck_opens(browser, host, name) for name in names}
    table.alone(f"Opening slides (median of {len(times)} pages)", median(times.values()), "s")
    slowest = max(times, key=times.__getitem__)
    table.alone(f"The same, our slowest (`{slowest}`)", times[slowest], "s")
