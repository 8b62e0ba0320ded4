import pytest
from plots.explorer_page import MOUNT, page_html


@pytest.fixture
def open_page(browser, tmp_path):
    """Opens markup or an explorer on a phone-sized page, and fails the test on a script error."""
    contexts, errors = [], []

    def open_page(body, *, language="en", theme="light", mount=True, **options):
        path = tmp_path / f"page{len(contexts)}.html"
        path.write_text(page_html(getattr(body, "html", body), language, theme), "utf-8")
        contexts.append(browser.new_context(viewport={"width": 375, "height": 667}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda entry: errors.append(entry.text))
        page.goto(path.as_uri())
        if mount:
            page.evaluate(MOUNT)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors, errors[0]
