"""One course's build: which pages are stale, reading them, and what went wrong."""

import pickle
import shutil
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import DefaultSubstitutions, SphinxTransform
from sphinx.util import logging

from ..execute.executor import Executor
from ..project.contents import read_contents
from ..project.fingerprints import UNKNOWABLE, answer, fingerprint, python_environment, unchanged
from ..project.problems import Problem, fails, report
from ..project.repository import find_repository, site_url
from ..project.settings import CONFIG, read_settings
from ..project.sharing import shared_files
from ..project.textfiles import read_text
from ..project.unhonoured import unhonoured
from .chains import tangles, writers_of
from .drafts import FILL, PARSED, RAN, Draft
from .errands import Errands, Work
from .log import ProblemLog
from .records import PageRecord, SiteRecord, record_path, signature_of


class Course:
    def __init__(self, app: Sphinx, log: ProblemLog) -> None:
        self.app, self.log, self.root = app, log, Path(app.srcdir)
        self.settings = read_settings(self.root)
        if not app.config.lecture5_solutions:
            self.settings = replace(self.settings, solutions=False)
        if app.config.lecture5_self_check is not None:
            self.settings = replace(self.settings, self_check=app.config.lecture5_self_check)
        notes = self.settings.notes or app.config.lecture5_notes
        self.settings = replace(self.settings, notes=notes, pdf=app.config.lecture5_pdf)
        self.repository = find_repository(self.root, self.settings)
        self.shared_files = shared_files(self.root, self.settings)
        self.site_url = site_url(self.settings)
        self.is_preview: bool = app.config.lecture5_preview
        self.executor = Executor(self.root, python_environment(), is_preview=self.is_preview)
        # For the files that a build makes, such as cells' images, until a page publishes them.
        work = Path(app.outdir).parent if app.config.lecture5_managed else self.root / "_build"
        self.generated = work / ".generated"
        self.rebuilds_all: bool = app.config.lecture5_all
        self.record = self._last_record(signature_of(self.root, self.settings))
        self.errands = Errands(self.generated, may_spawn=app.config.lecture5_managed)
        self.progress: Callable[[str], None] = logging.getLogger(__name__).info
        self.written_page = ""
        self.problems: list[Problem] = []
        self._setup_problems: list[Problem] | None = None
        # The pages that this build reads.
        self.drafts: dict[str, Draft] = {}
        text = read_text(self.root / CONFIG, CONFIG) if self.settings.config else ""
        log.problems += read_contents(self.root, self.settings).problems
        log.problems += unhonoured(self.settings, text, app.config.values)

    @staticmethod
    def of(app: Any) -> Course:
        course: Course = app.lecture5_course
        return course

    def _last_record(self, signature: str) -> SiteRecord:
        self._record_path = record_path(Path(self.app.doctreedir), signature)
        if (
            self.app.config.lecture5_managed
            and not self.rebuilds_all
            and self._record_path.exists()
        ):
            record: SiteRecord = pickle.loads(self._record_path.read_bytes())
            return record
        # Another command's folders may hold anything: see other_commands.py.
        own = [self.app.doctreedir, self.app.outdir] if self.app.config.lecture5_managed else []
        for folder in map(Path, (*own, self.generated)):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True, exist_ok=True)
        return SiteRecord()

    @property
    def page(self) -> PageRecord:
        """The page being read or written."""
        return self.record.pages[self.app.env.docname]

    @property
    def draft(self) -> Draft:
        return self.drafts[self.app.env.docname]

    def errand(self, work: Work, request: Hashable) -> Any:
        """For the page being read or written."""
        return self.errands.result(
            self.app.env.temp_data.get("docname", self.written_page), work, request
        )

    def place_of(self, path: Path) -> str:
        """Where the site has its copy of a file."""
        if path.is_relative_to(self.root / "_static"):
            return path.relative_to(self.root).as_posix()
        # Named by content, so that no browser or later build can mistake an old one for it.
        is_named_by_digest = path.parent == self.generated
        return f"_files/{path.name if is_named_by_digest else f'{fingerprint(path)}/{path.name}'}"

    @contextmanager
    def writing(self, name: str) -> Iterator[None]:
        page, self.written_page = self.record.pages[name], name
        with self.log.about(page.file, page.written.problems):
            yield

    def begin(self) -> list[str]:
        """Start a build, and return the stale pages."""
        # Until `finish` writes it again, its absence tells a later build to trust nothing here.
        self._record_path.unlink(missing_ok=True)
        if self._setup_problems is None:
            self._setup_problems = self.log.problems
        self.log.problems, self.drafts = [], {}
        for name in self.record.pages.keys() - self.app.env.found_docs:
            del self.record.pages[name]
        return [name for name in self.app.env.found_docs if self._is_stale(name)]

    def _is_stale(self, name: str) -> bool:
        page = self.record.pages.get(name)
        return page is None or page.needs_reading or not unchanged(self.root, page.inputs)

    def read(self, names: list[str]) -> None:
        """Take over Sphinx's list: these pages, and any that they make stale, are read here."""
        self._draft(names, afresh=self.rebuilds_all)
        names.clear()
        self._follow_files()
        current = self.app.env.found_docs - self.drafts.keys()
        pages = self.record.pages
        self._draft(sorted(name for name in current if not pages[name].pastes_from <= current))
        for draft in self.drafts.values():
            self.app.emit(RAN, draft)
        for name in sorted(self.drafts):
            self.drafts[name].finish()

    def _follow_files(self) -> None:
        """Run again, one at a time, the chapters that another's writing has affected."""
        pages = self.record.pages
        writers = {name for name, it in self.drafts.items() if it.results.has_run and it.page.made}
        if not writers:
            return
        # Side by side, one may have read back what the other had just written.
        shared = (writers.intersection(names) for names in writers_of(pages).values())
        rivals = {name for names in shared if len(names) > 1 for name in names}
        self._draft(sorted(rivals), in_turn=True, afresh=True)
        # A cell may have died before it could say what it read.
        again = {name for name, draft in self.drafts.items() if draft.results.failures} - writers
        for _ in range(len(pages) + 1):
            again |= {name for name in self.app.env.found_docs if self._has_new_input(pages[name])}
            if not again or any(tangles(pages)):
                return
            self._draft(sorted(again), in_turn=True)
            again = set()
        for name in (name for name in pages if self._has_new_input(pages[name])):
            message = "What this reads changes each time that the course runs. Write other files."
            pages[name].problems.append(Problem(pages[name].file, 0, message))

    def _has_new_input(self, page: PageRecord) -> bool:
        """What it writes itself counts only if its text includes that, which was read before."""
        own = set(page.made) - page.included
        inputs = {name: it for name, it in page.inputs.items() if name not in own}
        return not unchanged(self.root, inputs)

    def _draft(self, names: Iterable[str], *, in_turn: bool = False, afresh: bool = False) -> None:
        drafts = [Draft(self.app, name, self.settings, self.log) for name in names]
        for draft in drafts:
            self.drafts[draft.name], self.record.pages[draft.name] = draft, draft.page
            draft.parse()
        chapters = [draft.chapter for draft in drafts]
        every = self.executor.run(chapters, self.progress, in_turn=in_turn, afresh=afresh)
        for draft, results in zip(drafts, every, strict=True):
            draft.results = results
            draft.page.inputs = results.inputs | draft.page.inputs
            draft.page.made, draft.page.data_files = results.made, results.data_files

    def finish(self, site_problems: list[Problem]) -> None:
        self.errands.finish(self.drafts)
        # Sphinx checks the site as a whole only when a page has changed.
        if self.drafts or self.log.problems:
            self.record.problems = self.log.problems
        self.problems = [*(self._setup_problems or []), *self.record.problems, *site_problems]
        tangled = list(tangles(self.record.pages))
        self.problems += tangled
        for page in self.record.pages.values():
            own = [*page.problems, *page.written.problems]
            self.problems += own
            page.needs_reading = fails(own, strict=False) or bool(tangled)
        # Sphinx keeps one owner of a name, and forgets the other's when that one is read again.
        said = " ".join(it.message for it in self.problems if "other instance in" in it.message)
        for name, page in self.record.pages.items() if said else ():
            is_named = f"instance in {name}" in said or str(self.root / page.file) in said
            page.needs_reading |= is_named or any(
                "other instance in" in it.message for it in page.problems
            )
        if self.app.config.lecture5_managed:
            self.record.save(self._record_path)
        if self.problems and not self.app.config.lecture5_managed:
            print(report(self.problems), file=sys.stderr)
            self.app.statuscode |= fails(self.problems, strict=self.app.warningiserror)


class DateDependency(SphinxTransform):
    """Makes the clock an input of a page that uses the `today` substitution."""

    default_priority = DefaultSubstitutions.default_priority - 1

    def apply(self, **_: Any) -> None:
        references = self.document.findall(nodes.substitution_reference)
        if any(node["refname"] == "today" for node in references) and not self.config.today:
            course = Course.of(self.app)
            course.page.inputs[UNKNOWABLE] = answer(course.root, UNKNOWABLE)


def _finish_checking_links(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder and app.builder.name == "linkcheck":
        Course.of(app).finish([])


def setup(app: Sphinx) -> None:
    # True under `lecture5 build`, which keeps a work folder of its own and prints the report.
    app.add_config_value("lecture5_managed", False, "")
    app.add_config_value("lecture5_solutions", True, "")
    app.add_config_value("lecture5_preview", False, "")
    app.add_config_value("lecture5_notes", False, "")
    app.add_config_value("lecture5_pdf", False, "")
    app.add_config_value("lecture5_all", False, "")
    app.add_transform(DateDependency)
    app.add_config_value("lecture5_publishes", True, "")
    app.add_config_value("lecture5_self_check", None, "", types=[bool, type(None)])
    for event in (PARSED, RAN, FILL):
        app.add_event(event)

    def start(app: Any, _: object) -> None:
        app.lecture5_course = Course(app, ProblemLog(app))

    app.connect("config-inited", start, priority=200)
    app.connect("env-get-outdated", lambda app, *_: Course.of(app).begin())
    app.connect("env-before-read-docs", lambda app, _, names: Course.of(app).read(names), 900)
    app.connect("build-finished", _finish_checking_links)
    app.connect("env-updated", lambda app, _: list(Course.of(app).drafts))
