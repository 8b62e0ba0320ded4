"""Under `jupyter-book build` and `sphinx-build`, which write into a folder that is not ours."""

import sys
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from .publishing import (
    MANIFEST,
    files_in,
    listed_in,
    remove_files,
    set_aside_unlisted,
    write_manifest,
)

BUILDERS = ("html", "linkcheck")


class Output:
    """Clears what the last build wrote, and lists what this one writes."""

    def __init__(self) -> None:
        self.others: set[str] = set()

    def begin(self, app: Sphinx) -> None:
        assert app.builder
        if app.builder.name not in BUILDERS:
            known = " and ".join(BUILDERS)
            sys.exit(
                f"lecture5 has no builder `{app.builder.name}`, only {known}. Nothing was changed."
            )
        site = Path(app.outdir)
        if app.builder.name == "linkcheck" and site.name == "html":
            # Jupyter Book would put the report among the pages.
            builder: Any = app.builder
            builder.outdir = site.with_name("linkcheck")
            builder.outdir.mkdir(exist_ok=True)
        elif _is_ours_to_keep(app):
            if site.is_relative_to(Path(app.srcdir, "_build")):
                set_aside_unlisted(site)
            remove_files(site, listed_in(site) - {MANIFEST})
            self.others = files_in(site, shallow_dots=True)

    def end(self, app: Sphinx, _: Exception | None) -> None:
        if _is_ours_to_keep(app):
            site = Path(app.outdir)
            write_manifest(site, files_in(site, shallow_dots=True) - self.others - {".doctrees"})


def _is_ours_to_keep(app: Sphinx) -> bool:
    return bool(app.builder and app.builder.name == "html" and not app.config.lecture5_managed)


def setup(app: Sphinx) -> None:
    output = Output()
    app.connect("builder-inited", output.begin, priority=0)
    app.connect("build-finished", output.end, priority=999)
