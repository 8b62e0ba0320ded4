"""Chapters that read what others write."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from ..project.problems import Problem
from .records import PageRecord


def writers_of(pages: Mapping[str, PageRecord]) -> dict[str, list[str]]:
    """By file, the pages whose code writes it."""
    writers = defaultdict(list)
    for name, page in sorted(pages.items()):
        for file in page.made:
            writers[file].append(name)
    return dict(writers)


def tangles(pages: Mapping[str, PageRecord]) -> Iterator[Problem]:
    """Where no order of running is the right one."""
    writers = writers_of(pages)
    after: dict[str, set[str]] = {}
    for name, page in sorted(pages.items()):
        sources = {file: writers[file] for file in page.data_files if file in writers}
        after[name] = {other for names in sources.values() for other in names} - {name}
        for file, names in sources.items():
            if len(names) > 1:
                files = " and ".join(pages[other].file for other in names)
                message = f"This reads {file}, which {files} both write. Give each its own file."
                yield Problem(page.file, 0, message)
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        files = " → ".join(pages[name].file for name in error.args[1])
        message = f"Each of these reads a file that the one before it writes: {files}."
        yield Problem(pages[error.args[1][0]].file, 0, f"{message} Break the circle.")
