"""`lecture5 build`, beside stock Jupyter Book and Quarto."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

from . import table
from .notebooks import write_notebooks
from .tools import LECTURE5, SCRATCH, STOCK, WITHOUT_FORK, run, seconds
from .workload import edit, write_course, write_quarto_course

# Makes a course ready for a round.
Preparation = Callable[[Path, int], object]


def in_turns(builds: dict[str, Callable[[int], float]], rounds: int) -> dict[str, float]:
    """Each one's median. They take turns, so that a machine's slow minute falls on all."""
    times = [[build(number) for build in builds.values()] for number in range(1, rounds + 1)]
    return dict(zip(builds, map(median, zip(*times, strict=True)), strict=True))


def both(prepare: Preparation, rounds: int) -> tuple[float, float]:
    def build(name: str, builder: tuple[str, ...]) -> Callable[[int], float]:
        def once(number: int) -> float:
            prepare(SCRATCH / name, number)
            return seconds(*builder, "build", SCRATCH / name)

        return once

    times = in_turns({"stock": build("stock", STOCK), "ours": build("ours", LECTURE5)}, rounds)
    return times["stock"], times["ours"]


def cold_builds() -> None:
    def fresh(name: str) -> Path:
        return write_course(SCRATCH / name, 8)

    builds = {
        "stock": lambda _: seconds(*STOCK, "build", fresh("stock")),
        "unforked": lambda _: seconds(*LECTURE5, "build", fresh("ours"), **WITHOUT_FORK),
        "ours": lambda _: seconds(*LECTURE5, "build", fresh("ours")),
    }
    if quarto := shutil.which("quarto"):
        root = SCRATCH / "quarto"
        builds["quarto"] = lambda _: seconds(quarto, "render", write_quarto_course(root, 8, "html"))
    else:
        print("Quarto is not on PATH, so its row is left out.", file=sys.stderr)
    times = in_turns(builds, 3)
    table.versus("Cold build, 8 chapters", times["stock"], times["ours"], "s", 6)
    if quarto:
        table.versus("The same (Quarto)", times["quarto"], times["ours"], "s", 7)
    table.versus("Cold build without fork", times["stock"], times["unforked"], "s", 3)


def notebooks() -> None:
    book = write_notebooks(SCRATCH / "notebooks", 30)

    def copy(root: Path, _: int) -> None:
        shutil.rmtree(root)
        shutil.copytree(book, root)

    table.versus("Cold build, 30 notebooks with saved outputs", *both(copy, 3), "s", 2)
    assert len(list((SCRATCH / "ours/_build/html").rglob("*.png"))) > 150


def measure() -> None:
    # Fills the caches that a machine keeps between courses: fonts, bytecode, the page's Python.
    for builder in (STOCK, LECTURE5):
        run(*builder, "build", write_course(SCRATCH / "warm-up", 1))
    cold_builds()
    table.versus("Build with nothing changed", *both(lambda *_: None, 5), "s", 3)
    for kind, times in (("prose", 1.5), ("code", 2)):
        edited = both(lambda root, number, kind=kind: edit(root, kind, number), 5)  # type: ignore[misc]
        table.versus(f"Build after a {kind} edit", *edited, "s", times)
    notebooks()
