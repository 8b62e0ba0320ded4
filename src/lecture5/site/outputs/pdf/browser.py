"""Finding a browser that can print."""

import os
import shutil
from contextlib import suppress

from playwright.sync_api import Browser, Error, Playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# The first that prints running heads and page numbers.
OLDEST_VERSION = 131
ADVICE = (
    f"needs Chrome, Edge or Chromium {OLDEST_VERSION} or later. Install one, name it in "
    "$CHROMIUM, or run `python -m playwright install chromium`."
)


def system_chromium() -> str | None:
    """The browser named by $CHROMIUM or found on PATH."""
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright: Playwright, purpose: str = "A PDF") -> Browser:
    """Raises OSError if there is none. A channel of None is Playwright's own copy."""
    quiet = ["--disable-background-networking", "--disable-component-update"]
    path = system_chromium()
    for channel in [None] if path else ["chrome", "msedge", None]:
        with suppress(Error):
            browser = playwright.chromium.launch(executable_path=path, channel=channel, args=quiet)
            if int(browser.version.partition(".")[0]) >= OLDEST_VERSION:
                return browser
            browser.close()
    raise OSError(f"{purpose} {ADVICE}")
