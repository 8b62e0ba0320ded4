"""Markdown and .ipynb files, opened as the same list of passages for the parser."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote

import nbformat

from ..project.placement import check_setting_placement
from ..project.problems import CELL_STRIDE, CourseError
from ..project.textfiles import read_mapping

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
CELL_OPTIONS = re.compile(r"---\n(?P<yaml>.*?\n)---\n|(?P<short>(?::[\w-]+:[^\n]*\n)+)", re.DOTALL)


@dataclass
class Passage:
    """A Markdown file's text, or one cell of a notebook. It starts at line `offset` + 1."""

    text: str
    offset: int = 0
    kind: str = "markdown"
    metadata: dict[str, Any] = field(default_factory=dict)
    saved_outputs: list[nbformat.NotebookNode] = field(default_factory=list)


def passages_of(text: str, file: str) -> tuple[dict[str, Any], list[Passage]]:
    """A chapter's metadata, and its text."""
    if file.endswith(".ipynb") and text:
        return _notebook(text, file)
    metadata, body = _split_front_matter(Passage(text), file)
    return metadata, [body]


def _split_front_matter(passage: Passage, file: str) -> tuple[dict[str, Any], Passage]:
    match = FRONT_MATTER.match(passage.text)
    # A chapter may also open with a rule.
    if not (match and re.match(r"(#.*\n|\s)*[\w-]+[:：]", match[1] or "")):
        return {}, passage
    first_line = passage.offset + passage.text.count("\n", 0, match.start(1)) + 1
    check_setting_placement(match[1], file, first_line)
    offset = passage.offset + match[0].count("\n")
    body = replace(passage, text=passage.text[match.end() :], offset=offset)
    return read_mapping(match[1], file, first_line), body


def code_passage(content: str, file: str, line: int) -> Passage:
    """The cell in a `{code-cell}` fence that opens at `line`."""
    metadata, body = {}, content
    if match := CELL_OPTIONS.match(content):
        options = match["yaml"] or re.sub(r"(?m)^:([\w-]+):", r"\1: ", match["short"])
        metadata, body = read_mapping(options, file, line + 1), content[match.end() :]
    code = body.lstrip("\n")
    return Passage(code, line + content.count("\n") - code.count("\n"), "code", metadata)


def line_in(passages: list[Passage], needle: str) -> int:
    """The first line of prose or code that holds `needle`, or 0."""
    for passage in passages:
        if (found := passage.text.find(needle)) >= 0:
            return passage.offset + passage.text.count("\n", 0, found) + 1
    return 0


def tags_in(metadata: dict[str, Any]) -> list[str]:
    """A cell's tags, whatever their case and whichever comma was typed between them."""
    written = metadata.get("tags") or metadata.get("tag") or ""
    return re.findall(r"[\w-]+", str(written).lower().replace("_", "-"))


def _notebook(text: str, file: str) -> tuple[dict[str, Any], list[Passage]]:
    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        passages = [_passage(cell, number) for number, cell in enumerate(notebook.cells, 1)]
        metadata = dict(notebook.metadata)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        cause = error.__cause__ or error
        line = cause.lineno if isinstance(cause, json.JSONDecodeError) else 0
        advice = "Look for merge conflict marks, or save it again from Jupyter."
        raise CourseError(file, line, f"This is not a valid notebook: {cause}. {advice}") from None
    # The saved state of widgets is large, and holds no settings.
    settings = {name: value for name, value in metadata.items() if name != "widgets"}
    check_setting_placement(json.dumps(settings), file, first_line=0)
    # Quarto keeps a notebook's front matter in a raw first cell.
    if passages and passages[0].kind == "raw":
        front_matter, passages[0] = _split_front_matter(passages[0], file)
        metadata |= front_matter
    return metadata, [each for each in passages if each.text.strip() or each.kind == "code"]


def _passage(cell: nbformat.NotebookNode, number: int) -> Passage:
    text = cell.source.replace("\r\n", "\n")
    for name, bundle in cell.get("attachments", {}).items():
        for mime, data in list(bundle.items())[:1]:
            uri = f"data:{mime};base64,{''.join(data.split())}"
            text = text.replace(f"attachment:{name}", uri).replace(f"attachment:{quote(name)}", uri)
    metadata, outputs = dict(cell.metadata), list(cell.get("outputs", []))
    return Passage(text, number * CELL_STRIDE, cell.cell_type, metadata, outputs)
