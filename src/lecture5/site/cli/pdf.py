"""`lecture5 pdf`, and the PDFs that `lecture5 build --pdf` puts in the site."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
from playwright.sync_api import sync_playwright

from ..build.course import Course
from ..outputs.html.navigation import Entry, chapters_of
from ..outputs.pdf.browser import launch
from ..outputs.pdf.editions import IN_SITE, book_name, languages_of
from ..outputs.pdf.press import Press
from .pdf_directory import PdfDirectory


def _chosen(course: Course, typed: str) -> Entry:
    """A chapter by its path, or by the end of its path, with or without the suffix."""
    path = Path(typed).resolve()
    name = (
        path.relative_to(course.root).as_posix()
        if path.is_relative_to(course.root) and path.is_file()
        else typed
    )
    name = posixpath.normpath(name.replace("\\", "/"))
    names = {
        it.target: (it.target, course.record.pages[it.target].file) for it in chapters_of(course)
    }
    exact = [it for it in chapters_of(course) if name in names[it.target]]
    found = exact or [
        it
        for it in chapters_of(course)
        if any(each.endswith(f"/{name}") for each in names[it.target])
    ]
    if len(found) != 1:
        listed = ", ".join(it.target for it in found or chapters_of(course))
        raise click.ClickException(f"`{typed}` does not name one chapter. Choose from: {listed}.")
    return found[0]


def add_to_site(course: Course) -> None:
    folder = Path(course.app.outdir, IN_SITE)
    folder.mkdir(exist_ok=True)
    with sync_playwright() as playwright, launch(playwright) as browser:
        for language in languages_of(course):
            press = Press(browser, course, language, course.site_url or "../../")
            press.book(
                chapters_of(course), folder / book_name(language), is_whole=True, is_worksheet=False
            )
    for old in set(folder.glob("book.*.pdf")) - {
        folder / book_name(it) for it in languages_of(course)
    }:
        old.unlink()


def write_pdfs(
    course: Course, language: str | None, chapters: Sequence[str], form: str
) -> Iterator[str]:
    """Yield a message for each file written or renamed. `form` is "", "worksheet" or "slides"."""
    entries = [_chosen(course, it) for it in chapters]
    directory = PdfDirectory(course.root / "_build" / "pdf")
    jobs = [[entry] for entry in entries or chapters_of(course) * (form == "slides")] or [
        chapters_of(course)
    ]
    is_whole = not entries and form != "slides"
    printed = Path(course.app.outdir).with_name("print.pdf")
    stems = [posixpath.basename(it.target) for it in chapters_of(course)]
    with sync_playwright() as playwright, launch(playwright) as browser:
        for each in [language] if language else languages_of(course):
            press = Press(browser, course, each, course.site_url or "../html/")
            for job in jobs:
                stem = posixpath.basename(job[0].target)
                stem = (
                    stem
                    if stems.count(stem) == 1 and stem != "book"
                    else job[0].target.replace("/", "-") + "-page"
                )
                name = ".".join(filter(None, ["book" if is_whole else stem, form, each, "pdf"]))
                if form == "slides":
                    press.deck(job[0], printed)
                elif not press.book(
                    job, printed, is_whole=is_whole, is_worksheet=form == "worksheet"
                ):
                    raise click.ClickException("There is no exercise here to make a worksheet of.")
                yield from directory.add(printed, name, has_solutions=course.settings.solutions)
