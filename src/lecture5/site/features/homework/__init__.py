"""A course's exercises, listed for a reader's progress and for marking, and those withheld."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from ...build.course import Course
from ...build.drafts import RAN
from ...build.records import PageRecord, Question
from ...outputs.html.assets import FOLDER
from ...outputs.html.navigation import menu_of
from ...project.problems import Problem
from ...project.settings import CONFIG
from ...project.textfiles import line_of, read_text
from ...source.nodes import Exercise, every
from ...source.release import names_exercise, names_page


class ListQuestions(SphinxPostTransform):
    # Once the exercises have their numbers.
    default_priority = 150
    formats = ("html",)

    def run(self, **_: Any) -> None:
        Course.of(self.app).page.written.questions = [
            Question(name, it["name"], _get_key(it), self.env.docname, it["is_key_withheld"])
            for it in every(self.document, Exercise)
            if (name := it["answer_name"] or (it["key"] and it["saved_as"]))
        ]


def _get_key(exercise: Exercise) -> dict[str, Any]:
    """Code keeps its columns in the table of marks, whichever control took it."""
    is_open = exercise["answer_name"] and exercise["key"].get("kind") != "code"
    return {"kind": "open"} if is_open else exercise["key"]


def _write_list(app: Sphinx, pages: list[PageRecord]) -> None:
    course = Course.of(app)
    names = {page.file: name for name, page in course.record.pages.items()}
    chapters = []
    for page in pages:
        entry = menu_of(app.env, names[page.file])
        chapter = {"page": entry.target, "url": quote(f"{entry.target}.html")}
        questions = [question.name for question in page.written.questions]
        withheld = [it.name for it in page.written.questions if it.is_key_withheld]
        title = [entry.title.zh, entry.title.en]
        chapters.append(chapter | {"title": title, "names": questions, "withheld": withheld})
    book = json.dumps({"course": course.settings.title, "chapters": chapters})
    Path(app.outdir, FOLDER, "exercises.js").write_text(
        f"document.currentScript.book={book}", "ascii"
    )


def _check_withheld(app: Sphinx, _: list[PageRecord]) -> None:
    """A name that matches nothing, or a solution in another chapter, would be a leak."""
    course = Course.of(app)
    if not (listed := course.settings.withhold):
        return
    domain: Any = app.env.get_domain("prf")
    pages, boxes = course.record.pages, list(domain.entries())
    owners = {name: it.page for it in boxes if it.kind == "exercise" for name in it.labels}
    line = line_of("withhold:", read_text(course.root / CONFIG, CONFIG))
    for name in listed:
        is_page = any(names_page([name], page.file) for page in pages.values())
        if not (is_page or names_exercise([name], owners)):
            advice = "Give a chapter's path from the course's top, or an exercise's `:name:`."
            message = f"`withhold` has `{name}`, which is not in the course. {advice}"
            course.log.problems.append(Problem(CONFIG, line, message))
    for box in boxes:
        if box.target in owners and names_page(listed, pages[owners[box.target]].file):
            advice = "Add this chapter or that exercise to `withhold`."
            message = f"This publishes the solution to `{box.target}`, whose chapter is withheld."
            course.log.problems.append(Problem(pages[box.page].file, 0, f"{message} {advice}"))


def setup(app: Sphinx) -> None:
    app.connect(RAN, lambda _, draft: draft.trace_solutions(), priority=100)
    app.add_post_transform(ListQuestions)
    app.connect("lecture5-site-written", _write_list)
    app.connect("lecture5-site-written", _check_withheld)
