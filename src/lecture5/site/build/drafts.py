"""A page on its way through a build: parsed, then run, then filled in and handed to Sphinx."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.i18n import get_image_filename_for_language
from sphinx.util.osutil import relpath

from ..compat import Reading
from ..execute.executor import Results
from ..project.fingerprints import fingerprint
from ..project.settings import Settings
from ..project.textfiles import read_text
from ..source.chapter import Chapter
from ..source.headings import ensure_title, name_headings
from ..source.messages import complain
from ..source.nodes import Box, every
from ..source.parser import CHAPTER
from ..source.release import names_page
from ..source.unreleased import find_unreleased_nodes, mark_tainted
from ..source.withholding import withhold
from .log import ProblemLog
from .numbering import note_outline
from .records import PageRecord

# Events, each given a draft. Every page's code has run before any page is filled.
PARSED, RAN, FILL = "lecture5-parsed", "lecture5-ran", "lecture5-fill"


class Draft:
    def __init__(self, app: Sphinx, name: str, settings: Settings, log: ProblemLog) -> None:
        self.app, self.name, self.log = app, name, log
        env: Any = app.env
        self.env = env
        self.root, file = Path(app.srcdir), Path(self.env.doc2path(name, False)).as_posix()
        self.page = PageRecord(file, {file: fingerprint(self.root / file)})
        if names_page(settings.withhold, file):
            settings = replace(settings, solutions=False)
        self.chapter = Chapter(self.root, file, settings, env.mystnb_config)
        self.results = Results()
        self.reading = Reading(app, name)

    def parse(self) -> None:
        with self.log.about(self.page.file, self.page.problems):
            return self._parse(read_text(self.root / self.page.file, self.page.file))
        self._start_empty()

    def trace_solutions(self) -> None:
        """Mark what may depend on a withheld solution, before any feature reads the results."""
        with self.log.about(self.page.file, self.page.problems):
            files = self.results.files_read, self.results.files_written
            self.page.tainted_files = mark_tainted(self.chapter, *files)

    def finish(self) -> None:
        with self.log.about(self.page.file, self.page.problems):
            return self._finish()
        self._start_empty()
        self._finish()

    def _start_empty(self) -> None:
        """A page that cannot be read still gets a tree, so that the rest of the course builds."""
        self.chapter = replace(
            self.chapter, cells=[], saved_outputs=[], exercises=[], expressions={}
        )
        self.results = Results()
        self._parse("")

    def _parse(self, text: str) -> None:
        self.reading.state[CHAPTER] = self.chapter
        with self.reading.resumed():
            self.chapter.document = self.reading.parse(text)
        self.chapter.gather_code()
        self.page.runs = bool(self.chapter.cells or self.chapter.expressions) and self.chapter.runs
        if "orphan" in self.chapter.metadata:
            self.env.metadata[self.name]["orphan"] = ""
        document = self.chapter.document
        # Code may yet write a file that the text includes, or links to.
        linked = (
            self.env.relfn2path(link["reftarget"].partition("#")[0], self.name)[1]
            for link in every(document, addnodes.pending_xref)
            if link["reftype"] == "myst" and not link["refdomain"]
        )
        self._note_inputs(*document.settings.record_dependencies.list, *linked)
        self.app.emit(PARSED, self)

    def _finish(self) -> None:
        document: Any = self.chapter.document
        for where, message, line in self.results.failures:
            complain(where, message, line=line)
        with self.reading.resumed():
            self.app.emit(FILL, self)
            self.page.withholds = bool(find_unreleased_nodes(self.chapter))
            self.page.withheld_labels = withhold(self.chapter)
            ensure_title(document, Path(self.page.file).stem)
            # Where MyST looks for headings, from this page and from others.
            anchors = self.env.metadata[self.name]["myst_slugs"] = name_headings(document)
            document.myst_slugs = anchors
            self.reading.finish(document)
        note_outline(self.env, self.name, document)
        borrowed = addnodes.pending_xref | addnodes.toctree | Box
        self.page.refers_to_others = any(
            isinstance(node, borrowed) or node.tagname == "bibliography"
            for node in every(document, nodes.Element)
        )
        with self.reading.resumed():
            self._note_inputs(*self._alternatives_to_images(document))

    def _alternatives_to_images(self, document: nodes.document) -> Iterator[str]:
        """Where Sphinx would find a better file: `a.svg` for `a.*`, or `a.en.png` for `a.png`."""
        for image in every(document, nodes.image):
            file = image["uri"]
            if file.endswith(".*"):
                yield posixpath.dirname(file)
            elif "*" in image.get("candidates", ()) and not file.startswith("_build/"):
                yield get_image_filename_for_language(file, self.env)

    def _note_inputs(self, *paths: str) -> None:
        for path in (self.root / it for it in (*paths, *self.env.dependencies[self.name])):
            file = Path(relpath(path, self.root)).as_posix()
            self.page.inputs.setdefault(file, fingerprint(path))
            self.page.included.add(file)
