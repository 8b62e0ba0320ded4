"""Printing a book, some chapters, a worksheet or a deck."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from playwright.sync_api import Browser, Error, Page

from ...._fonts import WEB_FONT
from ....text import Text
from ...build.course import Course
from ...project.fingerprints import ASSETS
from ..html.navigation import Entry
from .binding import IN_BODY, Binding
from .chapters import Chapter, Heading, words_in

ANSWERS, HINTS = Text("答案与提示", "Answers and hints"), Text("提示", "Hints")
# Between the margins of A4, in pixels, so that a chart is drawn as wide as it is printed.
TEXT_WIDTH = 650
PATIENCE_MS = 300_000
FONT = f'@font-face {{ font-family: "Book Han"; src: url("{WEB_FONT.as_uri()}") }}'


def _css_string(text: str) -> str:
    return '"' + "".join(it if it.isalnum() else f"\\{ord(it):06x}" for it in text) + '"'


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters["css_string"] = _css_string
    return environment


class Press:
    """`home` is where a link to the site leads, from the PDF."""

    def __init__(self, browser: Browser, course: Course, language: str, home: str) -> None:
        self.browser, self.course, self.language, self.home = browser, course, language, home
        self.site = Path(course.app.outdir)
        self.title = words_in(course.settings.title, language)

    def _file_of(self, entry: Entry) -> Path:
        return self.site / f"{entry.target}.html"

    def book(self, entries: list[Entry], path: Path, *, is_whole: bool, is_worksheet: bool) -> bool:
        """Says whether there was anything to print."""
        homes = {self._file_of(it).as_uri(): f"c{n}-" for n, it in enumerate(entries)}
        chapters = [Chapter(it, self._file_of(it), self.language, homes) for it in entries]
        has_keys = self.course.settings.solutions
        answers = []
        if is_worksheet:
            chapters = [chapter for chapter in chapters if chapter.keep_only_exercises()]
        else:
            answers = [
                (it.heading, html)
                for it in chapters
                if (html := it.take_answers(has_keys=has_keys))
            ]
        if not chapters:
            return False
        below = [Heading(f"{heading.id}answers-", heading.title) for heading, _ in answers]
        back = Heading("answers", words_in(ANSWERS if has_keys else HINTS, self.language), below)
        headings = [chapter.heading for chapter in chapters] + [back] * bool(answers)
        styles = list(dict.fromkeys(style for chapter in chapters for style in chapter.styles))
        parts = {
            "chapters": chapters,
            "back": back,
            "answers": answers,
            "is_worksheet": is_worksheet,
        }
        binding = Binding(self._print("body.html", styles=styles, headings=headings, **parts))
        if is_whole and not is_worksheet:
            contents = {"headings": headings, "page_of": binding.page_of, "IN_BODY": IN_BODY}
            binding.add_front(self._print("front.html", styles=styles, **contents))
        binding.add_bookmarks(headings)
        binding.save(path, self.title if is_whole else headings[0].title, self.site, self.home)
        return True

    def deck(self, entry: Entry, path: Path) -> None:
        with self._page(1280) as page:
            # The deck is cut to fit, so it must have the PDF's font from the start.
            page.add_init_script(
                f"const sheet = new CSSStyleSheet(); sheet.replaceSync({self._deck_style()!r});"
                "document.adoptedStyleSheets = [sheet]"
            )
            page.goto(f"{self._file_of(entry).as_uri()}?slides=print&lang={self.language}")
            page.wait_for_selector("[data-slides=ready]", state="attached")
            binding = Binding(self._pdf(page))
        binding.save(path, words_in(entry.title, self.language), self.site, self.home)

    def _deck_style(self) -> str:
        sheet = (ASSETS / "pdf.css").read_text("utf-8")
        sheet = sheet.replace("./fonts/", f"{ASSETS.as_uri()}/fonts/")
        return FONT + sheet + "@page { size: 960px 540px; margin: 0 }"

    def _print(self, template: str, **context: Any) -> bytes:
        html = (
            _templates()
            .get_template(template)
            .render(
                context,
                press=self,
                assets=ASSETS.as_uri(),
                FONT=FONT,
                Text=Text,
                say=lambda text: words_in(text, self.language),
            )
        )
        file = self.site.with_name("print.html")
        file.write_text(html, encoding="utf-8")
        with self._page(TEXT_WIDTH) as page:
            page.goto(file.as_uri())
            if failure := page.evaluate("drawn"):
                raise OSError(f"A figure could not be drawn for the PDF: {failure}")
            return self._pdf(page)

    def _pdf(self, page: Page) -> bytes:
        page.evaluate(
            "Promise.allSettled([document.fonts.ready, ...[...document.images]"
            ".map((image) => Object.assign(image, { loading: 'eager' }).decode())])"
        )
        return page.pdf(prefer_css_page_size=True, print_background=True)

    @contextmanager
    def _page(self, width: int) -> Iterator[Page]:
        try:
            with self.browser.new_page(
                viewport={"width": width, "height": 900}, device_scale_factor=2
            ) as page:
                page.set_default_timeout(PATIENCE_MS)
                page.emulate_media(media="print")
                yield page
        except Error as error:
            raise OSError(f"The browser could not print: {error.message}") from None
