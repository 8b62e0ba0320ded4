"""Giving each cell the parts that its tags and settings let a reader see."""

from dataclasses import asdict
from typing import Any

from docutils import nodes
from myst_nb.core.config import NbParserConfig
from nbformat import NotebookNode

from ....text import Text
from ...build.drafts import Draft
from ...execute.program import is_check
from ...project.labels import split_pair
from ...source.messages import complain
from ...source.nodes import Cell, CellInput, CellOutput, Chart, Drawing, every
from ...source.options import cell_options
from ...source.withholding import is_private_note
from .forms import Forms
from .streams import merged
from .widgets import without_widgets

USUAL_PROMPT = NbParserConfig().code_prompt_show


def fill_cells(draft: Draft) -> None:
    for cell in draft.chapter.cells:
        tags, options = set(cell.tags), cell_options(draft.chapter.options, cell)
        has_input = "remove-input" not in tags and not options.remove_code_source
        is_shown = "remove-output" not in tags and not options.remove_code_outputs
        is_removed = "remove-cell" in tags or not (has_input or is_shown)
        if is_removed or is_private_note(cell["metadata"], draft.chapter.settings):
            # A check must reach the page whole, to judge the student's code.
            cell["is_unseen"] = not is_check(cell)
            continue
        if not cell.code:
            continue
        # Unlike `remove-input`, Quarto's `echo: false` keeps the code out of downloads too.
        if cell["options"].get("echo") is False:
            cell["is_unseen"] = not is_check(cell)
        if has_input:
            cell += CellInput("", _listing(draft, cell, options))
        if is_shown and (shown := _outputs(Forms(draft, cell, options), cell)):
            cell += CellOutput("", *shown)
        cell["scrolls"] = options.scroll_outputs or bool(tags & {"scroll-output", "output-scroll"})
        cell["prompt"] = options.code_prompt_show * (options.code_prompt_show != USUAL_PROMPT)
        if label := cell["options"].get("label"):
            _add_label(cell, nodes.fully_normalize_name(str(label)), draft.chapter.document)


def _add_label(cell: Cell, label: str, document: nodes.document) -> None:
    """Make `cell` a link target, unless its figure already has `label`."""
    if cell.children and not any(label in figure["names"] for figure in every(cell, nodes.figure)):
        cell["names"].append(label)
        document.note_explicit_target(cell, cell)


def _listing(draft: Draft, cell: Cell, options: NbParserConfig) -> nodes.literal_block:
    lexer = "ipython3" if draft.chapter.language == "python" else draft.chapter.language
    listing = nodes.literal_block(cell.code, cell.code, language=lexer)
    listing["linenos"] = options.number_source_lines
    return listing


def _outputs(forms: Forms, cell: Cell) -> list[nodes.Node]:
    results, options = forms.draft.results, forms.options
    outputs = list(without_widgets(results.outputs.get(cell["number"], []), results.widgets, cell))
    shown = [
        node
        for output in merged(outputs, across_others=options.merge_streams)
        if _is_shown(output, cell, options)
        for node in forms.of_output(_convert_asis_output(output, cell))
    ]
    if cell["options"].get("error") is False and any("ename" in output for output in outputs):
        complain(cell, "This cell raised an error, and has the option `error: false`.")
    if alt := cell["options"].get("fig-alt"):
        _set_alt_text(shown, split_pair(str(alt)))
    figure = options.render_figure_options
    return _with_figure(shown, figure, forms) if figure else shown


def _convert_asis_output(output: NotebookNode, cell: Cell) -> dict[str, Any]:
    """With `output: asis`, the text that `cell` prints is Markdown."""
    if cell["options"].get("output") == "asis" and output.get("name") == "stdout":
        return {"output_type": "display_data", "data": {"text/markdown": output.text}}
    return output


def _set_alt_text(outputs: list[nodes.Node], alt: Text) -> None:
    for output in outputs:
        for picture in every(output, nodes.image | Chart | Drawing):
            picture["alt"] = asdict(alt) if isinstance(picture, Drawing) else str(alt)


def _is_shown(output: NotebookNode, cell: Cell, options: NbParserConfig) -> bool:
    stream, policy = output.get("name"), options.output_stderr
    if stream and f"remove-{stream}" in cell.tags:
        return False
    if stream == "stderr" and policy not in ("show", "remove"):
        message = f"This cell wrote to stderr, and `stderr_output` is `{policy}`."
        complain(cell, message, is_error=policy in ("error", "severe"))
    return stream != "stderr" or not policy.startswith("remove")


def _with_figure(
    shown: list[nodes.Node], options: dict[str, Any], forms: Forms
) -> list[nodes.Node]:
    """One numbered figure around the cell's pictures. What it printed stays outside."""
    pictures = [node for node in shown if not isinstance(node, nodes.literal_block)] or shown
    figure = nodes.figure("", *pictures, classes=options.get("classes", "").split())
    figure.source, figure.line = forms.where.source, forms.where.line
    if options.get("align") in ("left", "center", "right"):
        figure["align"] = options["align"]
    if words := forms.markdown(options.get("caption", "")):
        caption = [nodes.caption("", "", *words[0].children)]
        legend = [nodes.legend("", *words[1:])] if words[1:] else []
        figure[:] = [*caption, *pictures] if "caption_before" in options else [*pictures, *caption]
        figure += legend
    if name := options.get("name"):
        figure["names"].append(nodes.fully_normalize_name(name))
        forms.draft.chapter.document.note_explicit_target(figure, figure)
    return [*(node for node in shown if node.parent is not figure), figure]
