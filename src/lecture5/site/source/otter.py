"""Otter's notebook format, in which a cell's position or first line marks it as a solution."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .passages import Passage, tags_in
from .solutions import PROSE_MARK, has_marked_solution

# A raw cell, or a Markdown cell that holds only an `otter` fence, opens or closes a block.
FENCED_CELL = re.compile(r"\s*```otter\s*\n((?:(?!```).)*)```\s*", re.DOTALL)
BOUNDARY = re.compile(r"(?i)\s*#\s*(BEGIN|END)\s+(SOLUTION|TESTS)\b")
# In Markdown, such a boundary has no cell of its own that could delimit the block.
INLINE_BOUNDARY = re.compile(r"(?i)(?:```otter|\{raw-cell\})\s*#\s*BEGIN\s+(?:SOLUTION|TESTS)\b")
# The first line of a hidden or configured test, or of a cell that Otter omits from every version.
PRIVATE_CELL = re.compile(
    r"(?i)\s*(?:##? *(?:hidden(?: *test)?|ignore)[ #]*(?:\n|\Z)|.*# *BEGIN TEST CONFIG)"
)


def tag_otter_solutions(passages: list[Passage]) -> Iterator[Passage]:
    """Yield a notebook's `passages`, with the tag `solution` on each that Otter withholds whole."""
    block = ""
    for passage in passages:
        if passage.kind == "markdown" and (fence := FENCED_CELL.fullmatch(passage.text)):
            passage = replace(passage, text=fence[1], kind="raw")
        if passage.kind == "raw" and (boundary := BOUNDARY.match(passage.text)):
            block = boundary[2].upper() if boundary[1].upper() == "BEGIN" else ""
        elif _is_withheld_whole(passage, block):
            tags = [*tags_in(passage.metadata), "solution"]
            passage = replace(passage, metadata=passage.metadata | {"tags": tags})
        yield passage


def _is_withheld_whole(passage: Passage, block: str) -> bool:
    if passage.kind != "code":
        is_included = "otter-include" in tags_in(passage.metadata)
        return bool(block or PROSE_MARK.match(passage.text)) and not is_included
    return block == "TESTS" or (block == "SOLUTION" and not has_marked_solution(passage.text))
