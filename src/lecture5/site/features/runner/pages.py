"""The buttons under a page's cells, and the files that the page needs once one is pressed."""

import json
from collections import Counter
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from selectolax.lexbor import LexborHTMLParser
from sphinx.application import Sphinx

from ....text import Text
from ...build.course import Course
from ...outputs.html.assets import FOLDER, bokeh_script
from ...outputs.html.elements import raw
from ...outputs.html.resources import Resources
from ...outputs.notebook import NOTEBOOKS_ID
from ...project.fingerprints import ASSETS, digest
from ...project.problems import Problem
from ...project.settings import CONFIG
from ...runtime.browser.limits import EXTRA_PACKS, FILES, MAGICS, SOLUTION
from ...runtime.browser.planning import Code
from ...runtime.markup import json_script
from ...source.chapter import Chapter
from ...source.comments import code_pair
from ...source.messages import complain
from ...source.nodes import Cell, CellInput, every
from .judging import Verdict, code_of, judge, local_of
from .notes import format_notes
from .packs import data_pack, packs
from .registries import FetchError

# Apart from the theme's folder, whose style sheets a page links at once.
LAZY_FOLDER = "_static/python"
SCRIPTS = ("runner.js", "runner-worker.js", "xz-worker.js", "explorer.js")
STYLES = ("runner.css", "explorer.css")
BOKEH_SCRIPTS = ("bokeh", "bokeh-gl", "bokeh-widgets", "bokeh-tables", "bokeh-mathjax")

RUN, CHECK, EDIT = Text("运行", "Run"), Text("运行并检查", "Run and check"), Text("修改", "Edit")
NOTEBOOK = Text("下载笔记本来运行", "Run it in the notebook")
LACKING = {
    FILES: Text("课程里的其他文件", "the course’s other files"),
    MAGICS: Text("魔法命令", "IPython’s commands"),
    SOLUTION: Text("练习的解答", "an exercise’s solution"),
}
FETCH_ADVICE = (
    "The Run buttons need it once. Check the network and your pip and npm mirrors, "
    "or set `run_in_page: false` under `lecture5:` to build without them."
)


class Controls(nodes.General, nodes.Element):
    """Under a cell's code: the `verdict` on running it, and the `keys` of its saved edits."""


class Program(nodes.Invisible, nodes.Element):
    """At a page's end: the `content` that the browser's Python plans a run from."""


def mark_cells(app: Sphinx, doctree: nodes.document) -> None:
    course = Course.of(app)
    chapter, results = course.draft.chapter, course.draft.results
    if not (course.settings.run_in_page and chapter.cells) or results.failures:
        return
    verdicts = _add_controls(course, doctree) if chapter.runs else {}
    for note in format_notes(chapter, verdicts):
        course.progress(note)


def _add_controls(course: Course, doctree: nodes.document) -> dict[int, Verdict]:
    chapter, results = course.draft.chapter, course.draft.results
    errors = {
        n for n, shown in results.outputs.items() for it in shown if it.output_type == "error"
    }
    cells = [code_of(cell, has_failed=cell["number"] in errors) for cell in chapter.cells]
    published = {cell["number"] for cell in every(doctree, Cell)}
    shipped = [it if number in published else Code("", "unrun") for number, it in enumerate(cells)]
    # A shared module goes with the notebook alone, as what it imports in turn is not known.
    at_hand = {file for file in course.page.shared_files if not file.endswith(".py")}
    inputs = {
        file: it for file, it in results.inputs.items() if file not in at_hand and file[0] != ":"
    }
    local = local_of(shipped, inputs, course.root)
    verdicts = judge(tuple(cells), tuple(shipped), local_of(cells, inputs, course.root))
    is_bilingual = not course.draft.page.language
    pairs = [code_pair(it.source) if is_bilingual else Text(it.source, it.source) for it in cells]
    # Edits outlive the translation of a cell's comments. They were once saved by the code as typed.
    typed = [
        it._replace(source=node["typed_code"])
        for it, node in zip(cells, chapter.cells, strict=True)
    ]
    english = (
        [it._replace(source=code_pair(it.source).en) for it in typed] if is_bilingual else typed
    )
    keys = list(zip(_storage_keys(chapter, english), _storage_keys(chapter, typed), strict=True))
    translations = {}
    has_buttons = False
    for box in every(doctree, CellInput):
        number = box.parent["number"]
        if (verdict := verdicts.get(number)) is None:
            continue
        notebook_runs = not course.page.has_private_files
        box += Controls(
            number=number, keys=keys[number], verdict=verdict, notebook_runs=notebook_runs
        )
        if pairs[number].zh != pairs[number].en:
            translations[number] = asdict(pairs[number])
        has_buttons |= not verdict.obstacle
        for name in () if verdict.obstacle else verdict.borrowed:
            message = f"The checks use `{name}`, which only the solution imports."
            complain(box.parent, f"{message} Import it in the checks too.")
    if has_buttons:
        content = {"cells": list(map(_without_unrun, shipped)), "local": local}
        doctree += Program(content=content | {"translations": translations})
    return verdicts


def controls_html(controls: Controls) -> list[nodes.Node]:
    verdict = controls["verdict"]
    if verdict.obstacle:
        return [raw(_pointer(verdict.obstacle, notebook_runs=controls["notebook_runs"]))]
    return [raw(_buttons(controls["number"], controls["keys"], verdict))]


def program_html(program: Program) -> list[nodes.Node]:
    return [raw(f'<div class="l5-program">{json_script(program["content"])}</div>')]


def _without_unrun(cell: Code) -> Code:
    return Code("", "unrun") if cell.kind == "unrun" else cell


def _storage_keys(chapter: Chapter, cells: list[Code]) -> list[str]:
    """Names for saved edits that outlive new cells, and an answer's outlives new blanks too."""
    seen: Counter[str] = Counter()
    keys = []
    for cell in cells:
        name = digest(cell.source)[:8]
        if cell.kind == "blanks" and cell.exercise is not None:
            name = chapter.exercises[cell.exercise]["saved_as"] or name
        seen[name] += 1
        keys.append(f"{name}.{seen[name]}")
    return keys


def _buttons(number: int, keys: tuple[str, str], verdict: Verdict) -> str:
    key, former = keys
    data = f'data-cell="{number}" data-key="{escape(key)}"' + " data-draws" * verdict.draws
    data += f' data-former-key="{escape(former)}"' * (former != key)
    run = (CHECK if verdict.has_checks else RUN).__html__()
    return (
        f'<div class="l5-run l5-needs-script" {data}>'
        f'<button type="button" data-do="run">{run}</button>'
        f'<button type="button" data-do="edit">{EDIT.__html__()}</button></div>'
    )


def _pointer(obstacle: str, *, notebook_runs: bool) -> str:
    lacking = LACKING.get(obstacle) or Text(f" {obstacle}", obstacle)
    why = Text(
        f"这段代码要用到{lacking.zh}，不能在网页里运行。",
        f"This needs {lacking.en}, so it cannot run in the page.",
    )
    # An edition's notebook lacks the solutions that its pages lack.
    if obstacle == SOLUTION or not notebook_runs:
        return f'<p class="l5-no-run l5-needs-script">{why.__html__()}</p>'
    halves = (
        f'<span class="l5-{code}" lang="{tag}">{escape(getattr(why, code))}{gap}'
        f'<a href="#{NOTEBOOKS_ID}">{getattr(NOTEBOOK, code)}</a></span>'
        for code, tag, gap in (("zh", "zh-CN", ""), ("en", "en", " "))
    )
    return f'<p class="l5-no-run l5-needs-script">{" ".join(halves)}</p>'


class Publisher:
    """Moves each page's program to a file of its own, and adds the runtime to the site."""

    def __init__(self) -> None:
        self.packs: dict[str, Path] = {}
        self.failure = ""

    def begin(self, *_: object) -> None:
        self.failure = ""
        if not all(path.exists() for path in self.packs.values()):
            self.packs = {}

    def add_files(self, app: Sphinx, resources: Resources, tree: LexborHTMLParser) -> None:
        course = Course.of(app)
        written, docname = resources.written, resources.name
        if (holder := tree.css_first(".l5-program")) is None:
            return
        work = course.generated / "python"
        if not self.packs and not self.failure:
            try:
                self.packs = packs(course.root, work, course.progress)
            except (FetchError, OSError) as error:
                self.failure = f"{error}\n{FETCH_ADVICE}"
        if self.failure:
            written.problems.append(Problem(CONFIG, 0, self.failure))
            return
        program: dict[str, Any] = json.loads(holder.text())
        page = resources.page
        needed = self.packs | data_pack(course.root, work, page.file, page.shared_files)
        program["packs"] = {
            name: {"file": path.name, "size": path.stat().st_size, "extra": name in EXTRA_PACKS}
            for name, path in needed.items()
        }
        text = json.dumps(program, separators=(",", ":"))
        file = work / f"cells-{digest(text)}.json"
        file.write_text(text, encoding="ascii")
        holder.inner_html = ""
        holder.attrs["data-file"], holder.attrs["data-page"] = file.name, docname
        lazy = [file, *needed.values(), *(ASSETS / name for name in STYLES)]
        scripts = [ASSETS / name for name in SCRIPTS]
        scripts += [bokeh_script(f"{name}.min.js") for name in BOKEH_SCRIPTS]
        files = {f"{LAZY_FOLDER}/{path.name}": path for path in lazy}
        files |= {f"{FOLDER}/{path.name}": path for path in scripts}
        # The editor is needed without Python too, to show saved edits.
        for_editor = (file.name, "runner.js", "runner.css")
        written.only_for_python = {
            it for it in files.keys() - written.files if not it.endswith(for_editor)
        }
        written.files |= files
