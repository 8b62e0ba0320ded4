"""Each chapter as a plain notebook in either language, for JupyterLab without MyST."""

import json
import posixpath
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import ReferenceRole

from ....text import LANGUAGE_TAGS
from ...build.course import Course
from ...project.fingerprints import digest
from ...project.sharing import zipped
from ...source.nodes import Cell, every
from . import media, standard, wheel
from .formulas import definitions_for
from .markdown import Break, Code, Item, Writer

__all__ = ["media", "setup", "standard"]

# The id of the links at a page's foot.
NOTEBOOKS_ID = "l5-notebooks"
PYTHON = {"name": "python3", "display_name": "Python 3", "language": "python"}
ATTACHMENT = re.compile(r"attachment:(\w+\.?\w*)")
# These hold for all of a cell that is cut in two; the others only for its start.
LASTING_SLIDE_TYPES = ("skip", "notes")


class WriteNotebooks(SphinxPostTransform):
    # Once links have their words and numbers, and before anything is made HTML.
    default_priority = 150
    formats = ("html",)

    def run(self, **_: Any) -> None:
        course, name = Course.of(self.app), self.env.docname
        page = course.page
        if not any(cell.code for cell in every(self.document, Cell)):
            return
        page.written.ids.add(NOTEBOOKS_ID)
        kernel = self.document["kernel"] or PYTHON
        needs_wheel = _imports_lecture5(course, every(self.document, Cell))
        if needs_wheel:
            page.written.files[wheel.PLACE] = wheel.wheel_in(course.generated)
        for language in [page.language] if page.language else LANGUAGE_TAGS:
            writer = Writer(course, name, language, kernel["language"])
            items = list(writer.blocks(self.document.children))
            prose = "\n".join(item for item in items if isinstance(item, str))
            items[:0] = definitions_for(prose, course.settings.macros)
            if needs_wheel:
                installing = wheel.installing_cell(course.site_url, language)
                items.insert(0, Code(installing, {"slide_type": "skip"}))
            cells = [{"id": f"cell-{n}"} | it for n, it in enumerate(_cells(items, writer), 1)]
            metadata = {"kernelspec": kernel, "language_info": {"name": kernel["language"]}}
            notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
            edition = "" if page.language else language
            file = ".".join(filter(None, [Path(page.file).stem, edition, "ipynb"]))
            content = f"{json.dumps(notebook, ensure_ascii=False, indent=1)}\n".encode()
            if page.shared_files:
                content, file = (
                    _with_data(course, file, content),
                    file.removesuffix("ipynb") + "zip",
                )
            path = page.written.notebooks[edition] = course.generated / digest(page.file) / file
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)


def _imports_lecture5(course: Course, cells: list[Cell]) -> bool:
    modules = (course.root / file for file in course.page.shared_files if file.endswith(".py"))
    sources = [*(cell.code.encode() for cell in cells), *(path.read_bytes() for path in modules)]
    return any(map(wheel.IMPORT.search, sources))


def _with_data(course: Course, name: str, notebook: bytes) -> bytes:
    """The files stand as in the course, so that the code's paths hold."""
    files = {file: (course.root / file).read_bytes() for file in course.page.shared_files}
    folder = posixpath.dirname(course.page.file)
    files[posixpath.join(folder, name)] = notebook
    if not course.site_url and (package := course.page.written.files.get(wheel.PLACE)):
        files[posixpath.join(folder, package.name)] = package.read_bytes()
    top = posixpath.commonpath([posixpath.dirname(file) for file in files])
    return zipped({file[len(top) :].lstrip("/"): it for file, it in files.items()}, ZIP_DEFLATED)


def _cells(items: list[Item], writer: Writer) -> Iterator[dict[str, Any]]:
    slideshow = None
    for is_prose, run in groupby(items, lambda item: isinstance(item, str)):
        if is_prose:
            source = "\n\n".join(map(str, run))
            names = writer.attachments.keys() & ATTACHMENT.findall(source)
            attachments = {name: writer.attachments[name] for name in sorted(names)}
            cell = {"cell_type": "markdown", "metadata": _metadata(slideshow), "source": source}
            yield cell | ({"attachments": attachments} if attachments else {})
            is_lasting = slideshow in [{"slide_type": kind} for kind in LASTING_SLIDE_TYPES]
            slideshow = slideshow if is_lasting else None
            continue
        for item in run:
            slideshow = item.slideshow if isinstance(item, Break) else None
            if isinstance(item, Code):
                metadata = _metadata(item.slideshow)
                metadata |= {"jupyter": {"source_hidden": True}} if item.is_folded else {}
                cell = {"cell_type": "code", "metadata": metadata, "source": item.source}
                yield cell | {"execution_count": None, "outputs": []}


def _metadata(slideshow: Any) -> dict[str, Any]:
    return {"slideshow": slideshow} if slideshow else {}


class DownloadLink(ReferenceRole):
    """MyST-NB's `{nb-download}`, which leads to the downloads at the foot of that chapter."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        page = posixpath.splitext(self.target)[0]
        return [nodes.reference("", self.title, refuri=f"{page}.html#{NOTEBOOKS_ID}")], []


def setup(app: Sphinx) -> None:
    app.add_role("nb-download", DownloadLink(), override=True)
    app.add_post_transform(WriteNotebooks)
