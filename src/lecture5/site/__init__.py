"""The Sphinx extension that turns a course into a site."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sphinx.application import Sphinx

LIBRARIES = ("jupyter_book", "myst_nb", "sphinx_external_toc", "sphinx_design")
# Imported by name, because kernels and the command line import this package without Sphinx.
PARTS = (
    "source.parser",
    "build.defaults",
    "build.course",
    "build.numbering",
    "build.other_commands",
    "outputs.html.builder",
    "outputs.html.iis",
    "outputs.notebook",
    "outputs.slides",
    # A page's results are filled in by these in turn, and an output may hold a language pair.
    "features.cells",
    "features.glue",
    "features.values",
    "features.exercises",
    "features.languages",
    "features.boxes",
    "features.citations",
    "features.data_files",
    "features.diagrams",
    "features.folds",
    "features.formulas",
    "features.frames",
    "features.homework",
    "features.index",
    "features.notices",
    "features.offline",
    "features.runner",
    "features.search",
    "features.study",
)


def setup(app: Sphinx) -> dict[str, Any]:
    for library in LIBRARIES:
        app.setup_extension(library)
    for part in PARTS:
        import_module(f"{__name__}.{part}").setup(app)
    return {"parallel_read_safe": False, "parallel_write_safe": False}
