"""Cells in a downloaded notebook, which must get through "Run All"."""

from collections.abc import Iterator

from docutils import nodes

from ....text import Text
from ...execute.program import is_check, is_run
from ...outputs.notebook.markdown import Code, Item, Writer, block, fenced
from ...source.nodes import Cell, CellOutput, Chart, Drawing, Frame, Interactive, every

FILL_IN = Text(
    "把下面的代码复制到新的单元格里，填好空再运行：",
    "Copy this into a new cell, fill in the blanks and run it:",
)


@block.register
def _cell(cell: Cell, writer: Writer) -> Iterator[Item]:
    # An exercise puts its checks after its solution.
    if is_check(cell):
        return
    # An author's empty cell is kept, but not one whose code is all withheld.
    has_input = cell.code or not cell.get("is_unseen")
    if has_input and is_run(cell) and "raises-exception" not in cell.tags:
        yield Code(writer.code(cell.code), cell["metadata"].get("slideshow"))
    elif has_input:
        yield from [writer.word(FILL_IN)] if "exercise" in cell.tags else []
        yield fenced(writer.code(cell.code), writer.code_language)
    for output in every(cell, CellOutput):
        # The notebook cannot recompute the output of withheld code, so it holds a copy.
        is_copied = cell.get("is_unseen")
        yield from writer.blocks(output.children if is_copied else every(output, nodes.caption))


@block.register
def _write_drawing(drawing: Drawing, writer: Writer) -> Iterator[Item]:
    uri, alt = drawing["files"][writer.language]["light"], drawing["alt"][writer.language]
    yield from writer.blocks([nodes.image(uri=uri.removeprefix("/"), alt=alt)])


@block.register
def _write_first_frame(interactive: Interactive, writer: Writer) -> Iterator[Item]:
    yield from writer.blocks(every(interactive, Frame)[:1])


@block.register
def _chart(chart: Chart, writer: Writer) -> Iterator[Item]:
    if chart["library"] == "mermaid":
        yield fenced(chart["content"], "mermaid")
