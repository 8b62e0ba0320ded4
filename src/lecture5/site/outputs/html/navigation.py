"""The book's menu, from _toc.yml and the pages' titles."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from docutils import nodes
from sphinx import addnodes

from ....text import JOIN, Text
from ...build.course import Course
from ...project.contents import INDEX
from ...project.labels import split_pair
from ...source.headings import words_of
from ..labels import INDEX_TITLE


@dataclass
class Entry:
    """A page, an outside link, or with no target the caption of a part."""

    title: Text
    target: str = ""
    number: str = ""
    children: list[Entry] = field(default_factory=list)

    @property
    def is_page(self) -> bool:
        return bool(self.target) and "://" not in self.target

    def pages(self) -> Iterator[Entry]:
        if self.is_page:
            yield self
        for child in self.children:
            yield from child.pages()


def plain_title(title: nodes.title) -> Text:
    chinese, joined, english = words_of(title).partition(JOIN)
    return Text(chinese, english if joined else chinese)


def menu_of(env: Any, name: str, title: str | None = None) -> Entry:
    if name not in env.titles:
        return Entry(
            INDEX_TITLE if name == INDEX and not title else split_pair(title or name), name
        )
    number = ".".join(map(str, env.toc_secnumbers.get(name, {}).get("") or ()))
    entry = Entry(split_pair(title) if title else plain_title(env.titles[name]), name, number)
    for tree in env.tocs[name].findall(addnodes.toctree):
        entries = [(label, target) for label, target in tree["entries"] if target != "self"]
        children = [menu_of(env, target, label) for label, target in entries]
        if tree["caption"]:
            entry.children.append(Entry(split_pair(tree["caption"]), children=children))
        else:
            entry.children += children
    return entry


def chapters_of(course: Course) -> list[Entry]:
    """In the order of the book."""
    pages = menu_of(course.app.env, course.app.config.root_doc).pages()
    return [entry for entry in pages if entry.target in course.record.pages]
