"""Each chapter's results: from the cache while nothing that they depend on has changed."""

import asyncio
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from myst_nb.core.render import WIDGET_STATE_MIMETYPE
from nbformat import NotebookNode

from ..project.fingerprints import answer
from ..runtime.browser.statements import statements_of
from ..source.chapter import Chapter, Expression
from .blanks import mark_waiting
from .cache import Cache, Run
from .failures import Failure, Failures
from .processes import kernels_at_once
from .program import Step, code_cell, is_check_step, reply_in, steps_of, style_files
from .superseding import is_superseded
lazy from .client import run_steps
lazy from .unseeded import find_unseeded_keys

SUPERSEDED = "Its code was edited while it ran, so it is starting again."
NOT_PYTHON = "To show its code unrun, list it under `execute: exclude_patterns` in _config.yml."


@dataclass
class Results:
    outputs: dict[int, list[NotebookNode]] = field(default_factory=dict)
    # Each expression's value in each version of its drill.
    values: dict[Expression, list[Any]] = field(default_factory=dict)
    widgets: dict[str, Any] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)
    # Those of the inputs that are the course's own files, and that the chapter does not make.
    data_files: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    made: list[str] = field(default_factory=list)
    # By cell number, or `-1 - position` for expressions: the files that it wrote, and those that
    # it read among the files written earlier in the run. Paths are relative to the course if in it.
    files_written: dict[int, list[str]] = field(default_factory=dict)
    files_read: dict[int, list[str]] = field(default_factory=dict)
    # The absolute paths that the run modified. None stands for writes that cannot be observed.
    modified_paths: list[str | None] = field(default_factory=list)
    # False for results from the cache.
    has_run: bool = False


class Executor:
    def __init__(self, root: Path, environment: str, *, is_preview: bool) -> None:
        self.root, self.cache, self.is_preview = root, Cache(root, environment), is_preview

    def run(
        self,
        chapters: list[Chapter],
        progress: Callable[[str], None],
        *,
        in_turn: bool = False,
        afresh: bool = False,
    ) -> list[Results]:
        kernels = 1 if in_turn else kernels_at_once()
        done = 0

        async def one(chapter: Chapter, slots: asyncio.Semaphore) -> Results:
            nonlocal done
            async with slots:
                results, how = await self._results(chapter, afresh=afresh)
            done += 1
            progress(f"[{done}/{len(chapters)}] {chapter.file}: {how}")
            return results

        async def every() -> list[Results]:
            slots = asyncio.Semaphore(kernels)
            return await asyncio.gather(*(one(chapter, slots) for chapter in chapters))

        # ZeroMQ cannot use the kind of loop that Windows would choose.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(every())

    async def _results(self, chapter: Chapter, *, afresh: bool) -> tuple[Results, str]:
        unset = mark_waiting(chapter)
        steps = steps_of(chapter)
        if not chapter.runs and any(chapter.saved_outputs):
            outputs = dict(enumerate(chapter.saved_outputs))
            return Results(outputs, widgets=_widgets(chapter.metadata)), "saved outputs"
        if not steps or not chapter.runs:
            return Results(), "nothing to run"
        if chapter.language != "python":
            message = f"Only Python is run, and this is {chapter.language}. {NOT_PYTHON}"
            return Results(failures=[Failure(chapter.document, message)]), "failed"
        if waiting := list(_waiting_expressions(chapter, unset)):
            return Results(failures=waiting), "failed"
        sources = [(step.source, step.may_fail, is_check_step(step)) for step in steps]
        program = (chapter.options.execution_in_temp, sources)
        if not afresh and (cached := self.cache.find(chapter.file, program)):
            return _collect(chapter, steps, *cached, Failures()), "code unchanged"
        cells = [code_cell(step.source) for step in steps]
        notebook = NotebookNode(cells=cells, metadata=NotebookNode())
        styles = {name: answer(self.root, name) for name in style_files(chapter)}
        started, failures = time.time(), Failures()
        run = asyncio.create_task(run_steps(notebook, steps, chapter, failures))
        while not (await asyncio.wait([run], timeout=1))[0]:
            if self.is_preview and is_superseded(chapter, started):
                run.cancel()
                await asyncio.wait([run])
                return Results(failures=[Failure(chapter.document, SUPERSEDED)]), "stopped"
        files: dict[str, Any] = {
            "inputs": {},
            "questions": [],
            "made": [],
            "data": [],
            "file_accesses": [],
        } | run.result()
        files["inputs"] = styles | files["inputs"]
        files["inputs"] |= {name: answer(self.root, name) for name in files["questions"]}
        results = _collect(chapter, steps, notebook, files, failures)
        results.has_run = True
        if not results.failures and files["draws"]:
            results.failures += await find_unseeded_keys(chapter, steps, files, results.values)
        if results.failures:
            return results, "failed"
        self.cache.keep(chapter.file, program, Run(notebook, files))
        return results, f"ran in {time.time() - started:.1f} s"


def _waiting_expressions(chapter: Chapter, unset: list[set[str]]) -> Iterator[Failure]:
    for expression, node in chapter.expressions.items():
        # With and without what may be a format.
        statements = statements_of(expression.code) + statements_of(
            expression.code.rpartition(":")[0]
        )
        names = {name for statement in statements for name in statement.reads}
        names -= set(re.findall(r"\w+", expression.loop.partition(" in ")[0]))
        if lacking := sorted(names & unset[expression.position]):
            cause = (
                f"`{expression.code}` needs `{lacking[0]}`, which a cell with blanks leaves unset."
            )
            yield Failure(node, f"{cause} Give that exercise a solution, or use another variable.")


def _widgets(metadata: dict[str, Any]) -> dict[str, Any]:
    saved = metadata.get("widgets", {}).get(WIDGET_STATE_MIMETYPE, {})
    # Colab leaves out the level called `state`.
    return dict(saved.get("state", saved))


def _collect(
    chapter: Chapter,
    steps: list[Step],
    notebook: NotebookNode,
    files: dict[str, Any],
    failures: Failures,
) -> Results:
    results = Results(widgets=_widgets(notebook.metadata), failures=failures.found)
    results.inputs, results.data_files, results.made = (
        files[it] for it in ("inputs", "data", "made")
    )
    results.modified_paths = files["modified_paths"]
    for request_id, is_write, file in files["file_accesses"]:
        step = steps[files["step_indices"][request_id]]
        number = -1 - step.expressions[0].position if step.expressions else step.where["number"]
        accesses = results.files_written if is_write else results.files_read
        accesses.setdefault(number, []).append(file)
    for step, cell in zip(steps, notebook.cells, strict=True):
        if step.cell is not None:
            results.outputs[step.cell] = cell.outputs
        replies = (reply_in(cell) or []) if step.expressions else []
        for expression, reply in zip(step.expressions, replies, strict=False):
            if "values" in reply:
                results.values[expression] = reply["values"]
            elif failures.unset.keys().isdisjoint(re.findall(r"\w+", expression.code)):
                advice = "An expression can use what the cells above it define."
                message = f"`{expression.code}` failed. {reply['error']}\n{advice}"
                results.failures.append(Failure(chapter.expressions[expression], message))
    return results
