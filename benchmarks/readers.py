"""Reading on a phone, beside stock Jupyter Book."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from playwright.sync_api import Browser, Page

from . import table
from .host import Host, hosting
from .tools import LECTURE5, PROBES, ROOT, SCRATCH, STOCK, run, typical
from .workload import HEAD, write_course

SLOW_4G = {"latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 90_000}
FRAME_MS = 16.7
CHAPTER = "book/c2.html?lang=zh"
FIRST_RUNS = [("a table", ".l5-summary", 6.5), ("an explorer", ".l5-explorer", 7.1)]
LONG_CHAPTER = "book/gamma-poisson.html?lang=zh"
# A mouse's moves on each explorer, by the CPU's slowdown: a tail takes more to find than a median.
MOVES = {1: 48, 4: 120}
# Layout shift is no timing, and its visits mostly wait for the line.
SIDE_BY_SIDE = 3
# The dearest sums of any explorer, and the book has no such one.
TWO_MEANS = """
```{code-cell} ipython3
from lecture5 import *

groups = [{"mean": 5, "sd": 2, "n": 12}, {"mean": 4, "sd": 3, "n": 9}]
explore(compare(*(normal_inverse_gamma(ReferencePrior(), **it) for it in groups)))
```
"""
PASTE = """async (explorer) => {
  explorer.querySelector("[data-tab=data]").click();
  const box = explorer.querySelector("textarea");
  const text = Array.from({ length: 100000 }, (_, index) => index % 23).join("\\n");
  const paste = () => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    if (box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }))) {
      box.value = text;
    }
    explorer.querySelector("[data-action=read]").click();
  };
  box.select();
  return probes.time(paste, () => explorer.explorer.quantities.exposure === 100000);
}"""
SEARCH = """(query) => probes.time(() => {
  const field = document.querySelector("#l5-search input");
  if (!field.checkVisibility()) document.querySelector("#l5-search-button").click();
  document.querySelector("#l5-search ol").replaceChildren();
  field.value = query;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}, () => document.querySelector("#l5-search li"))"""
RUN = """(cell) => {
  delete cell.dataset.state;
  const press = () => cell.querySelector("[data-do=run]").click();
  return probes.time(press, () => cell.dataset.state === "done");
}"""


@contextmanager
def phone(browser: Browser, host: Host, path: str, *, slow: bool = False) -> Iterator[Page]:
    """A page with an empty cache."""
    with browser.new_context(viewport={"width": 375, "height": 740}) as context:
        context.set_default_timeout(120_000)
        context.add_init_script(path=PROBES)
        page = context.new_page()
        if slow:
            session = context.new_cdp_session(page)
            session.send("Network.enable")
            session.send("Network.emulateNetworkConditions", {"offline": False, **SLOW_4G})
        host.sent = 0
        page.goto(host.url + path, wait_until="commit" if slow else "load")
        yield page


def read_to_the_end(page: Page) -> None:
    page.evaluate("probes.readToTheEnd(20)")


def formulas_readable(page: Page) -> float:
    return float(page.wait_for_function("probes.readable", polling=200).json_value() / 1000)


def slider_answers(page: Page) -> float:
    """Seconds from opening the page until a drag of its first slider has changed the plot."""
    for _ in range(5):
        x, y = page.wait_for_function("probes.reachSlider()").json_value()
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 40, y)
        page.mouse.up()
        if answered := page.evaluate("probes.answer()"):
            return float(answered / 1000)
    raise RuntimeError(f"The first slider of {page.url} changes nothing.")


def slowly(
    browser: Browser, host: Host, path: str, wait: Callable[[Page], float], rounds: int = 3
) -> float:
    def once(_: int) -> float:
        with phone(browser, host, path, slow=True) as page:
            return wait(page)

    return typical(once, rounds)


def peers_waits(browser: Browser, host: Host) -> tuple[float, float]:
    """For formulas, and for the slider. It loads all at once, so one visit has both."""
    formulas, sliders = [], []
    for _ in range(3):
        with phone(browser, host, CHAPTER, slow=True) as page:
            sliders.append(slider_answers(page))
            formulas.append(formulas_readable(page))
    return median(formulas), median(sliders)


def kilobytes(browser: Browser, host: Host, path: str) -> float:
    with phone(browser, host, path) as page:
        read_to_the_end(page)
        return host.sent / 1000


def layout_shifts(browser: Browser, visits: list[tuple[Host, str]]) -> Iterator[float]:
    for start in range(0, len(visits), SIDE_BY_SIDE):
        with ExitStack() as stack:
            pages = []
            for host, path in visits[start : start + SIDE_BY_SIDE]:
                pages.append(stack.enter_context(phone(browser, host, path, slow=True)))
                pages[-1].evaluate("void (probes.reading = probes.readToTheEnd(60))")
            yield from (page.evaluate("probes.reading.then(() => probes.shift)") for page in pages)


def drags(page: Page, slowdown: int) -> Iterator[list[float]]:
    """For each explorer, the milliseconds to repaint as a mouse drags each of its sliders."""
    session = page.context.new_cdp_session(page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    for explorer in page.locator(".l5-explorer:visible").all():
        # Handles, since dragging one slider may disable another and so renumber the rest.
        sliders = explorer.locator("[type=range]:visible:enabled").element_handles()
        steps = max(4, math.ceil(MOVES[slowdown] / 3 / len(sliders)))
        for slider in sliders:
            slider.evaluate("it => it.scrollIntoView({ block: 'end', behavior: 'instant' })")
            box = slider.bounding_box()
            assert box
            middle = box["y"] + box["height"] / 2
            page.mouse.move(box["x"] + box["width"] * 0.3, middle)
            page.mouse.down()
            for share in (0.7, 0.3, 0.5):
                page.mouse.move(box["x"] + box["width"] * share, middle, steps=steps)
            page.mouse.up()
        explorer.evaluate("it => it.explorer.painted")
        times = page.evaluate("probes.repaints.splice(0)")
        if len(times) < 10:
            raise RuntimeError(
                f"Drags repainted {explorer.get_attribute('id')} {len(times)} times."
            )
        yield times


class Tour(NamedTuple):
    """A page that was read to its end, and each explorer's milliseconds to repaint."""

    kilobytes: float
    medians: list[float]
    slowed_tails: list[float]


def tour(browser: Browser, host: Host, path: str) -> Tour:
    with phone(browser, host, path) as page:
        read_to_the_end(page)
        return Tour(
            host.sent / 1000,
            [median(times) for times in drags(page, 1)],
            [quantiles(times, n=20)[-1] for times in drags(page, 4)],
        )


def interactions(browser: Browser, host: Host, tours: list[Tour]) -> None:
    medians = [time for it in tours for time in it.medians]
    tails = [time for it in tours for time in it.slowed_tails]
    slowest = f"slowest of {len(medians)} explorers"
    table.alone(f"Slider to repaint, median ({slowest})", max(medians), "ms", FRAME_MS)
    table.alone("The same, 95th percentile with the CPU slowed 4×", max(tails), "ms", 50)
    with phone(browser, host, LONG_CHAPTER) as page:
        read_to_the_end(page)
        switch = (
            "mode => probes.time(() => document.querySelector(`[data-choose=${mode}]`).click())"
        )
        time = typical(lambda number: page.evaluate(switch, ("zh", "en")[number % 2]), 5)
        table.alone("Language switch", time, "ms")
        explorer = page.locator(".l5-explorer:has(textarea)").first
        table.alone("100,000 pasted values", explorer.evaluate(PASTE), "ms")
        table.alone("First search, index included", page.evaluate(SEARCH, "共轭先验"), "ms")
        table.alone("Next search", page.evaluate(SEARCH, "predictive intervals"), "ms")


def running(browser: Browser, host: Host) -> None:
    for shows, selector, megabytes in FIRST_RUNS:
        with phone(browser, host, LONG_CHAPTER) as page:
            cell = page.locator(f".cell:has(.l5-run):has({selector})").first
            cell.scroll_into_view_if_needed()
            page.wait_for_timeout(1500)
            host.sent = 0
            table.alone(f"First Run, of {shows}", cell.evaluate(RUN) / 1000, "s", 10)
            table.alone("Its download", host.sent / 1e6, "MB", megabytes)
            table.alone("Later runs", median(cell.evaluate(RUN) for _ in range(5)), "ms", 200)


def waits(browser: Browser, stock: Host, ours: Host, book: Host, tours: dict[str, Tour]) -> None:
    formulas, slider = peers_waits(browser, stock)
    own = slowly(browser, ours, CHAPTER, formulas_readable)
    table.versus("Slow 4G: formulas readable", formulas, own, "s", 8)
    heaviest = max(tours, key=lambda name: tours[name].kilobytes)
    times = {
        f"`{name}`, {mode}": slowly(browser, book, address(name, mode), formulas_readable)
        for name in {heaviest, "exercises"}
        for mode in ("zh", "both")
    }
    slowest = max(times, key=times.__getitem__)
    table.versus(f"The same, our slowest ({slowest})", formulas, times[slowest], "s", 8)
    own = slowly(browser, ours, CHAPTER, slider_answers)
    table.versus("Slow 4G, from opening a page to a slider that answers", slider, own, "s", 6)
    times = {
        name: slowly(browser, book, address(name, "zh"), slider_answers, rounds=1)
        for name in tours
        if tours[name].medians
    }
    typical_page = f"The same, our explorers (median of {len(times)} pages)"
    table.versus(typical_page, slider, median(times.values()), "s", 6)
    slowest = max(times, key=times.__getitem__)
    table.versus(f"The same, our slowest (`{slowest}`)", slider, times[slowest], "s", 6)


def address(name: str, mode: str) -> str:
    return f"book/{name}.html?lang={mode}"


def built(builder: tuple[str, ...], course: Path) -> Path:
    run(*builder, "build", course)
    return course / "_build/html"


def measure(browser: Browser) -> None:
    two_means = write_course(SCRATCH / "two-means", 1)
    (two_means / "book/c1.md").write_text(HEAD + TWO_MEANS, encoding="utf-8")
    with (
        hosting(built(STOCK, write_course(SCRATCH / "stock", 8))) as stock,
        hosting(built(LECTURE5, write_course(SCRATCH / "ours", 8))) as ours,
        hosting(built(LECTURE5, two_means)) as means,
        hosting(built(LECTURE5, ROOT)) as book,
    ):
        # These visits come first, so that no gzipping falls inside a timing.
        names = [path.stem for path in sorted((ROOT / "book").glob("*.md"))]
        tours = {name: tour(browser, book, address(name, "both")) for name in names}
        size, own = (kilobytes(browser, host, CHAPTER) for host in (stock, ours))
        waits(browser, stock, ours, book, tours)
        table.versus("A chapter, every plot live", size, own, "KB", 4)
        own, name = max((it.kilobytes, name) for name, it in tours.items())
        table.versus(f"The same, our heaviest (`{name}`, both)", size, own, "KB", 4)
        visits = [(ours, CHAPTER), *((book, address(name, "zh")) for name in names)]
        shift = max(layout_shifts(browser, visits))
        table.alone("Layout shift on slow 4G (worst page)", shift, "", 0.05)
        interactions(browser, book, [*tours.values(), tour(browser, means, address("c1", "both"))])
        running(browser, book)
