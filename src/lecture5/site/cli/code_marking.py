"""Running an exercise's checks on a student's code, inside the browser's sandbox."""

import json
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from playwright.sync_api import Browser, Error, Page, Route, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeoutError

from ...text import Text
from ..outputs.pdf.browser import launch

# A reserved name that never resolves. Every request to it is answered from the built site.
ORIGIN = "http://marking.invalid/"
# Sent with the worker's script too, so that the student's code can open no connection.
CONTENT_SECURITY_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:"
# Python's own table, since Windows' registry may have the wrong type for a script.
MIME_TYPES = mimetypes.MimeTypes()
START_TIMEOUT_SECONDS = 300
RUN_TIMEOUT_SECONDS = 30
FINISHED = "[data-state=done], [data-state=failed]"

CANNOT_RUN = Text("未评分：不能在网页里运行", "Not marked: it cannot run in a page")
TIMED_OUT = Text(
    f"未评分：运行超过 {RUN_TIMEOUT_SECONDS} 秒",
    f"Not marked: it ran for over {RUN_TIMEOUT_SECONDS} s",
)
CRASHED = Text("未评分：Python 没能运行完", "Not marked: Python did not start, or crashed")


class CodeMarker:
    """`site` is a built site whose exercises have their checks."""

    def __init__(self, browser: Browser, site: Path) -> None:
        self.browser, self.site = browser, site.resolve()

    def mark_exercise(self, page_name: str, exercise: str, cells: dict[str, str]) -> int | Text:
        """Return 1, 0 or the reason for neither. `cells` are the student's edits on that page.

        Each call has a browser context of its own, so that no code can affect another mark.
        """
        key = json.dumps(f"lecture5:edits:/{page_name}")
        stored = json.dumps(json.dumps({"format": 1, "cells": cells}))
        with self.browser.new_context(service_workers="block", accept_downloads=False) as context:
            context.route("**/*", self._serve_file)
            context.add_init_script(f"localStorage.setItem({key}, {stored})")
            page = context.new_page()
            try:
                page.goto(f"{ORIGIN}{quote(page_name)}.html")
                return _run_checks(page, exercise)
            except Error:
                return CRASHED

    def _serve_file(self, route: Route) -> None:
        url = route.request.url
        path = (self.site / unquote(urlsplit(url).path).lstrip("/")).resolve()
        if url.startswith(ORIGIN) and path.is_relative_to(self.site) and path.is_file():
            content_type = MIME_TYPES.guess_file_type(path)[0] or "application/octet-stream"
            headers = {"Content-Security-Policy": CONTENT_SECURITY_POLICY}
            route.fulfill(body=path.read_bytes(), content_type=content_type, headers=headers)
        else:
            route.abort()


def _run_checks(page: Page, exercise: str) -> int | Text:
    box = page.locator(f'.l5-exercise[data-name="{exercise}"]')
    if not box.and_(page.locator("[data-key*=code]")).count():
        return CANNOT_RUN
    # The checks run with the last of an exercise's cells with blanks.
    cell = box.locator(".cell.tag_exercise").last
    cell.locator("[data-do=run]").dispatch_event("click")
    started = cell.and_(page.locator(f"[data-state=running], {FINISHED}"))
    started.wait_for(state="attached", timeout=START_TIMEOUT_SECONDS * 1000)
    try:
        finished = cell.and_(page.locator(FINISHED))
        finished.wait_for(state="attached", timeout=RUN_TIMEOUT_SECONDS * 1000)
    except BrowserTimeoutError:
        return TIMED_OUT
    if cell.locator(".l5-run-problem").count():
        return CRASHED
    return int(box.get_attribute("data-solved") is not None)


@contextmanager
def open_code_marker(site: Path) -> Iterator[CodeMarker]:
    with sync_playwright() as playwright, launch(playwright, "Marking code") as browser:
        yield CodeMarker(browser, site)
