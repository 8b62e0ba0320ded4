"""The page of licence notices, for the software and fonts that this site holds."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from sphinx.application import Sphinx

from ...text import Text
from ..build.course import Course
from ..outputs.html import assets
from ..outputs.notebook import wheel
from ..project.notices import OWN, Notice, notices_file, of_bundled, of_installed
from .cells.charts import plotly_script
from .offline import WORKER
from .runner.notices import runtime_notices
from .runner.pages import LAZY_FOLDER

PAGE = f"{assets.FOLDER}/notices.html"
# What stands among the files' names for works that are not the bundler's.
PYTHON, PLOTLY = "<python>", "<plotly>"
LEGAL_COMMENT = re.compile(rb"\n(/\*!.*?\*/)", re.DOTALL)


def _held(published: set[str]) -> list[str]:
    """The names of the site's files that hold others' work."""
    names = {OWN, WORKER, "early.js", *(wheel.USED_ASSETS if wheel.PLACE in published else ())}
    others = set()
    for folder, _, name in (path.rpartition("/") for path in published):
        if folder == LAZY_FOLDER:
            others.add(PYTHON)
        if folder == assets.FOLDER and name.startswith("plotly-"):
            others.add(PLOTLY)
        if folder in (assets.FOLDER, LAZY_FOLDER):
            names.add(name)
    return sorted({name for name in names if notices_file(name).exists()} | others)


def _notices_of(name: str) -> list[Notice]:
    if name == PYTHON:
        return runtime_notices()
    if name == PLOTLY and (script := plotly_script()):
        # No package lists what Plotly's script holds, but for the script's own comments.
        content = script.read_bytes()
        comments = [content[: content.find(b"*/") + 2], *LEGAL_COMMENT.findall(content)]
        own = of_installed(distribution("plotly"))
        text = "\n\n".join([own.text, *(comment.decode("utf-8") for comment in comments)])
        return [own._replace(source="https://github.com/plotly/plotly.js", text=text)]
    return of_bundled(name)


def _of_extensions(app: Sphinx) -> Iterator[Notice]:
    """Of those that add a folder of their own files to the site, as sphinx-design does."""
    folders = [Path(it) for it in app.config.html_static_path]
    for name in app.extensions:
        homes = getattr(sys.modules.get(name), "__path__", ())
        if any(folder.is_relative_to(home) for home in homes for folder in folders):
            # One that is not installed is the course's own.
            with suppress(PackageNotFoundError):
                yield of_installed(distribution(name))


def _place_in_list(notice: Notice) -> tuple[bool, str, Notice]:
    return notice.name != OWN, notice.name.lstrip("@").lower(), notice


def _write_page(app: Sphinx, _: object) -> None:
    course = Course.of(app)
    held = _held(course.record.published)
    # All else that the page is made from is in the course's signature, which empties both folders.
    page, stamp = Path(app.outdir, PAGE), course.generated / "notices"
    if page.exists() and stamp.exists() and stamp.read_text(encoding="utf-8") == str(held):
        return
    notices = {it for name in held for it in _notices_of(name)} | {*_of_extensions(app)}
    context = {
        "notices": sorted(notices, key=_place_in_list),
        "course": course,
        "first": app.config.root_doc,
        "early_script": assets.early_script(),
        "version": assets.assets_version(),
        "Text": Text,
    }
    page.write_bytes(app.builder.templates.render("notices.html", context).encode())
    stamp.write_text(str(held), encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("lecture5-site-written", _write_page)
