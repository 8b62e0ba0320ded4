"""A course as PDF, beside Quarto's."""

import shutil
import sys

from . import table
from .tools import LECTURE5, ROOT, SCRATCH, seconds, typical
from .workload import write_course, write_quarto_course


def measure() -> None:
    ours = typical(lambda _: seconds(*LECTURE5, "pdf", write_course(SCRATCH / "pdf", 8)))
    what = "Cold PDF, 8 chapters (Quarto, with Typst)"
    if quarto := shutil.which("quarto"):
        root = SCRATCH / "quarto"
        # Typst needs no TeX, as we need none.
        theirs = typical(lambda _: seconds(quarto, "render", write_quarto_course(root, 8, "typst")))
        assert list(root.glob("_book/*.pdf"))
        table.versus(what, theirs, ours, "s", 2)
    else:
        print(f"Quarto is not on PATH, so this row has no peer: {what}", file=sys.stderr)
        table.alone("Cold PDF, 8 chapters", ours, "s")
    book = (*LECTURE5, "pdf", ROOT, "--lang", "zh")
    seconds(*book)
    table.alone("This book as PDF in one language, once built", seconds(*book), "s")
