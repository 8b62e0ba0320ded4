"""Pairs in which one language changed and the other did not."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click

from ..project.labels import split_pair
from ..project.problems import CourseError, Problem
from ..project.repository import git
from ..project.textfiles import read_text
from ..source.fences import fences_in


class Pair(NamedTuple):
    zh: str
    en: str


def one_sided_changes(root: Path, base: str) -> Iterator[Problem]:
    start = git(root, "merge-base", "--end-of-options", base, "HEAD")
    if not start:
        raise click.ClickException(f"git knows no commit `{base}` that this branch comes from.")
    listing = ("diff", "-z", "--relative", "--name-status", "--find-renames", "--diff-filter=MR")
    fields = iter(git(root, *listing, start, "--", "*.md", "*.ipynb").split("\0")[:-1])
    for status in fields:
        old_file = next(fields)
        file = next(fields) if status.startswith("R") else old_file
        try:
            old_text = git(root, "show", f"{start}:./{old_file}").lstrip("\ufeff")
        except CourseError:
            message = f"At `{base}` this file was not UTF-8, so its pairs cannot be compared."
            yield Problem(file, 0, message, is_error=False)
            continue
        before = _pairs(old_text.replace("\r\n", "\n"), old_file)
        after = _pairs(read_text(root / file, file), file)
        gone = before.keys() - after.keys()
        chinese, english = {pair.zh for pair in gone}, {pair.en for pair in gone}
        for pair in after.keys() - before.keys():
            if pair.zh in chinese or pair.en in english:
                changed, kept = (
                    ("English", "Chinese") if pair.zh in chinese else ("Chinese", "English")
                )
                message = f"The {changed} changed but the {kept} did not. Do they still agree?"
                yield Problem(file, after[pair], message, is_error=False)


def _pairs(text: str, file: str) -> dict[Pair, int]:
    """Each pair of blocks or titles, with its line. Spacing and line breaks do not count."""
    found: list[tuple[str, str, int]] = []
    blocks = []
    for fence in fences_in(text, file):
        title = split_pair(fence.title)
        if fence.name in ("zh", "en"):
            blocks.append((fence, fence.line))
        elif title.zh != title.en:
            found.append((title.zh, title.en, fence.line))
    for (first, line), (second, _) in list(pairwise(blocks))[::2]:
        texts = {first.name: first.content, second.name: second.content}
        found.append((texts.get("zh", ""), texts.get("en", ""), line))
    return {Pair("".join(zh.split()), "".join(en.split())): line for zh, en, line in found}
