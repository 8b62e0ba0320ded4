"""`lecture5 build`: Jupyter Book's configuration and Sphinx, in a work folder, then published."""

import copy
import gc
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

from click import ClickException
lazy from filelock import FileLock, Timeout
lazy from jsonschema import ValidationError
lazy from jupyter_book.config import get_final_config
lazy from sphinx.application import Sphinx
lazy from sphinx.errors import SphinxError
lazy from sphinx.util.docutils import docutils_namespace, patch_docutils

from ..execute.processes import MAX_KERNELS, warm_up
from ..project.problems import CourseError, Problem, fails, problem_from
from ..project.settings import CONFIG, Settings, read_settings
from ..project.textfiles import line_of, read_text
from .publishing import publish, recover
from .receipt import can_vouch, circumstances_of, read_receipt, receipt_for, write_receipt
from .records import signature_of
lazy from ..compat import import_lightly, speed_up
lazy from .course import Course

# Features of ours do their work, so these need not be installed.
STOOD_IN_FOR = ("sphinx_exercise", "sphinx_proof", "sphinxcontrib.mermaid")


@dataclass(frozen=True)
class Options:
    root: Path
    strict: bool = False
    solutions: bool = True
    is_preview: bool = False
    notes: bool = False
    pdf: bool = False
    publishes: bool = True
    # Ignore cached results and pages.
    rebuilds_all: bool = False
    # Overrides the setting of that name, unless it is None.
    self_check: bool | None = None

    @property
    def work(self) -> Path:
        return self.root / "_build" / (".preview" if self.is_preview else ".work")

    @property
    def receipt(self) -> Path:
        return self.root / "_build" / ".work" / "receipt.json"

    @property
    def site(self) -> Path:
        """A preview shows pages with errors too, so it never touches what is published."""
        return self.work / "html" if self.is_preview else self.root / "_build" / "html"


def _is_there(extension: str) -> bool:
    try:
        return extension in STOOD_IN_FOR or find_spec(extension) is not None
    except ImportError:
        return False


def _import_sphinx() -> None:
    import_lightly()
    speed_up()
    for module in (".course", "..outputs.html.builder"):
        import_module(module, __package__)
    # Modules stay, and both the collector and sphinx-external-toc would go through them all.
    gc.freeze()


class OutOfDate(Exception):
    """What this process has loaded is no longer what is on disk, so a new one must build."""


class Site:
    """Builds a course, and can do so again without loading everything anew."""

    def __init__(self, options: Options, progress: Callable[[str], None]) -> None:
        self.options, self.progress = options, progress
        self.work = options.work
        self.app: Sphinx | None = None
        self.course: Course | None = None
        self.has_changed = False
        self.loaded = ExitStack()
        self.signature = ""
        self.last_build = ""

    def build(self, then: Callable[[Course], object] = id) -> list[Problem]:
        """Publish the site unless its problems forbid that, and return them.

        `then` gets a sound course before it is published, while no other build can change it.
        """
        self.has_changed = False
        # Trees are many small objects that stay, and the collector would walk them over and over.
        gc.set_threshold(2_000_000)
        try:
            options = self.options
            settings = read_settings(options.root)
            signature = signature_of(options.root, settings)
            circumstances = None
            if options.publishes and not options.is_preview:
                flags = replace(options, strict=False, rebuilds_all=False)
                circumstances = circumstances_of(options.root, signature, flags)
            if not self.app and (warnings := self._glance(settings, circumstances)) is not None:
                return warnings
            self.work.mkdir(parents=True, exist_ok=True)
            with self._lock():
                course = self._build(settings, signature)
                if not (options.is_preview or fails(course.problems, strict=options.strict)):
                    then(course)
                    if options.publishes:
                        self._publish(course, circumstances)
                return course.problems
        except CourseError as error:
            return [error.problem]
        except OutOfDate, OSError, ClickException:
            raise
        except Exception as error:
            # Sphinx may have been left half way, so a preview must start it afresh.
            self.signature = ""
            drafts = self.course.drafts.values() if self.course else ()
            known = [problem for draft in drafts for problem in draft.page.problems]
            return [*known, problem_from(error, CONFIG, "this course")]

    def inputs(self) -> frozenset[Path]:
        """Every file that some page is made from."""
        pages = self.course.record.pages.values() if self.course else ()
        names = {name for page in pages for name in page.inputs if not name.startswith(":")}
        return frozenset(self.options.root / name for name in names)

    def get_modified_paths(self) -> frozenset[Path | None]:
        """Return the paths that the last build's chapters modified, with None for unknown ones."""
        drafts = self.course.drafts.values() if self.course else ()
        runs = (draft.results for draft in drafts if draft.results.has_run)
        names = {name for results in runs for name in results.modified_paths}
        return frozenset(None if name is None else Path(name) for name in names)

    def pages(self) -> dict[str, str]:
        """Each page's address in the site, by its file."""
        pages = self.course.record.pages.items() if self.course else ()
        return {page.file: quote(f"{name}.html") for name, page in pages}

    def _glance(self, settings: Settings, circumstances: str | None) -> list[Problem] | None:
        """The site's warnings if it is up to date. If not, kernels start while Sphinx loads."""
        root = self.options.root
        if not self.options.rebuilds_all and (receipt := read_receipt(self.options.receipt)):
            changed = receipt.changed(root)
            if not changed and receipt.holds_for(circumstances, self.options.site):
                return receipt.warnings
            runs = receipt.likely_runs(root, changed)
        else:
            is_off = settings.section("execute").get("execute_notebooks") in ("off", False)
            runs = 0 if is_off else MAX_KERNELS
        if runs:
            warm_up(runs)
        return None

    def _publish(self, course: Course, circumstances: str | None) -> None:
        options = self.options
        options.receipt.unlink(missing_ok=True)
        publish(self.work / "html", options.site)
        # A setting may have been saved during the build, or while it waited for another.
        signature = signature_of(options.root, read_settings(options.root))
        is_steady = signature == self.signature and not course.app.env.reread_always
        if not (is_steady and can_vouch(course.settings, course.record)):
            circumstances = None
        made = receipt_for(
            options.root, options.site, circumstances, course.record, course.problems
        )
        write_receipt(options.receipt, made)

    def _lock(self) -> Any:
        lock = FileLock(self.work.with_name(".lock"))
        try:
            return lock.acquire(timeout=0)
        except Timeout:
            self.progress("Waiting for another build of this course to finish.")
            return lock.acquire()

    def _build(self, settings: Settings, signature: str) -> Course:
        if not self.app:
            _import_sphinx()
        recover(self.options.site)
        stamp = self.work / "builder"
        is_ours = stamp.exists() and stamp.read_text() == self.last_build
        if self.last_build and not (is_ours and signature == self.signature):
            raise OutOfDate
        # Tells a process that stays loaded that another has used the work folder since.
        self.signature, self.last_build = signature, os.urandom(16).hex()
        stamp.write_text(self.last_build)
        self.app = self.app or self._load(settings)
        self.course = course = Course.of(self.app)
        course.progress = self.progress
        self.app.build()
        self.has_changed = bool(course.drafts)
        return course

    def _load(self, settings: Settings) -> Sphinx:
        self.loaded.enter_context(patch_docutils(None))
        self.loaded.enter_context(docutils_namespace())
        folders = (self.work / "html", self.work / "doctrees")
        config = self._sphinx_config(settings)
        if missing := [name for name in settings.extensions if not _is_there(name)]:
            advice = "Install each and add it to requirements.txt, or take it out of the list."
            raise CourseError(CONFIG, 0, f"No extension is called {' or '.join(missing)}. {advice}")
        try:
            return Sphinx(self.options.root, None, *folders, "html", config, None, None)
        except SphinxError as error:
            raise CourseError(CONFIG, 0, f"{error}. Correct the setting, or install it.") from None

    def _sphinx_config(self, settings: Settings) -> dict[str, Any]:
        root = self.options.root
        local = settings.section("sphinx").get("local_extensions") or {}
        sys.path += [str(root / folder) for folder in local.values()]
        extensions = [
            "lecture5.site",
            *settings.extensions,
        ]
        if settings.section("html").get("use_multitoc_numbering", True):
            extensions.append("sphinx_multitoc_numbering")
        if settings.sphinx.get("intersphinx_mapping"):
            extensions.append("sphinx.ext.intersphinx")
        overrides = {
            "extensions": extensions,
            "latex_individualpages": False,
            "lecture5_managed": True,
            "lecture5_preview": self.options.is_preview,
            "lecture5_notes": self.options.notes,
            "lecture5_all": self.options.rebuilds_all,
            "lecture5_pdf": self.options.pdf,
            "lecture5_publishes": self.options.publishes,
            "lecture5_self_check": self.options.self_check,
            "lecture5_solutions": self.options.solutions,
        }
        # The theme links to the repository by itself, and Jupyter Book would want it named.
        config = copy.deepcopy(settings.config)
        config["html"] = {k: v for k, v in config.get("html", {}).items() if "_button" not in k}
        # We read the macros from it ourselves, and Jupyter Book would print a notice.
        (config.get("sphinx", {}).get("config") or {}).pop("mathjax_config", None)
        try:
            final, _ = get_final_config(
                user_yaml=config, cli_config=overrides, sourcedir=root, raise_on_invalid=True
            )
        except ValidationError as error:
            key = error.message.rpartition("/")[2].rpartition("'")[0].rpartition("'")[2]
            line = line_of(f"{key}:", read_text(root / CONFIG, CONFIG))
            raise CourseError(CONFIG, line, f"{error.message.lstrip('- ')}. Correct it.") from None
        return dict(final)
