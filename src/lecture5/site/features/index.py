"""The page `genindex`, which lists `{index}` entries and glossary terms, if a course wants it."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment.adapters.indexentries import IndexEntries

from ...text import Text
from ..build.course import Course
from ..outputs.labels import INDEX_TITLE
from ..project.contents import INDEX
from ..project.labels import split_pair


def _pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    pages = Course.of(app).record.pages.values()
    builder: Any = app.builder
    is_listed = any(entry.target == INDEX for entry in builder.order)
    if not (is_listed or any(f"{INDEX}.html" in page.written.awaited for page in pages)):
        if INDEX not in app.env.found_docs:
            Path(app.outdir, f"{INDEX}.html").unlink(missing_ok=True)
        return
    groups = IndexEntries(app.env).create_index(builder)
    rows = "".join(_row(words, *rest[:2]) for _, entries in groups for words, rest in entries)
    title = f"<h1>{INDEX_TITLE.__html__()}</h1>"
    yield (
        INDEX,
        {"body": f'<section id="index">{title}<ul class="l5-index">{rows}</ul></section>'},
        "page.html",
    )


def _row(words: str, links: Any, below: Any = ()) -> str:
    """The words lead to the first place, and numbers to the others."""
    labels = [split_pair(words).__html__(), *(f"[{n}]" for n in range(2, len(links) + 1))]
    places = zip(labels, links, strict=False)
    html = " ".join(f'<a href="{escape(to)}">{it}</a>' for it, (_, to) in places) or labels[0]
    inner = "".join(_row(*each) for each in below)
    return f"<li>{html}<ul>{inner}</ul></li>" if inner else f"<li>{html}</li>"


def _name_in_both_languages(app: Sphinx) -> None:
    labels = app.env.domaindata["std"]["labels"]
    for label, words in {INDEX: INDEX_TITLE, "search": Text("搜索", "Search")}.items():
        labels[label] = (label, "", str(words))


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _name_in_both_languages)
    app.connect("html-collect-pages", _pages)
