"""Printed text as it stood on the screen at the end, with each progress bar once."""

import re
from collections.abc import Iterable

from nbformat import NotebookNode

# Colours stay. These move the cursor or clear the line.
CURSOR = re.compile(r"\x1b\[\??[\d;]*[A-HJKhl]")


def merged(outputs: Iterable[NotebookNode], *, across_others: bool) -> list[NotebookNode]:
    """Where a stream is cut into messages depends on timing, so its pieces are joined."""
    result: list[NotebookNode] = []
    texts: list[tuple[NotebookNode, list[str]]] = []
    open_streams: dict[str, list[str]] = {}
    for output in outputs:
        if output.output_type != "stream":
            result.append(output)
            open_streams = open_streams if across_others else {}
        elif output.name in open_streams:
            open_streams[output.name].append(output.text)
        else:
            result.append(NotebookNode(output))
            texts.append((result[-1], open_streams.setdefault(output.name, [output.text])))
    for stream, pieces in texts:
        stream.text = _as_left("".join(pieces))
    return [each for each in result if each.output_type != "stream" or each.text]


def _as_left(text: str) -> str:
    lines: list[str] = [""]
    row = 0
    # Nested bars go back up to redraw themselves.
    for piece in re.split(r"(\n|\x1b\[A)", text):
        if piece == "\n":
            row += 1
            lines += [""] * (row == len(lines))
        elif piece == "\x1b[A":
            row = max(row - 1, 0)
        else:
            lines[row] += CURSOR.sub("", piece)
    return "\n".join(map(_last_state, lines)).rstrip()


def _last_state(line: str) -> str:
    line = next(filter(None, reversed(line.split("\r"))), "")
    if "\b" not in line:
        return line
    kept: list[str] = []
    for character in line:
        if character != "\b":
            kept.append(character)
        elif kept:
            kept.pop()
    return "".join(kept)
