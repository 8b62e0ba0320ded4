"""The process that builds for the preview. It stays loaded, and is replaced when it must be."""

import gc
import multiprocessing
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import click

from ...build.site import Options, OutOfDate, Site
from ...execute.processes import end_with_parent, warm_up
from ...project.problems import Problem

CHORES_AFTER_SECONDS = 0.25


class Outcome(NamedTuple):
    problems: list[Problem]
    # False when no page was stale, so that a browser need not reload.
    changed: bool = False
    inputs: frozenset[Path] = frozenset()
    pages: dict[str, str] | None = None
    modified_paths: frozenset[Path | None] = frozenset()


class Worker:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.process: Any = None

    def build(self) -> Outcome:
        if self.process is None:
            context = multiprocessing.get_context("spawn")
            self.pipe, theirs = context.Pipe()
            self.process = context.Process(target=_work, args=(self.options, theirs))
            self.process.start()
            theirs.close()
        try:
            self.pipe.send("build")
            outcome: Outcome | None = self.pipe.recv()
        except EOFError, OSError:
            self.stop()
            message = "The build stopped unexpectedly; the terminal says why. Save to try again."
            return Outcome([Problem("lecture5", 0, message)])
        if outcome is None:
            self.stop()
            return self.build()
        return outcome

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.kill()
            process.join()


def _work(options: Options, pipe: Connection) -> None:
    end_with_parent()
    warm_up()
    site = Site(options, click.echo)
    is_first = True
    while pipe.recv():
        try:
            problems = site.build()
        except OutOfDate:
            pipe.send(None)
            return
        has_changed, modified_paths = is_first or site.has_changed, site.get_modified_paths()
        pipe.send(Outcome(problems, has_changed, site.inputs(), site.pages(), modified_paths))
        # The browser's reload comes first, and another save before these chores.
        if is_first or not pipe.poll(CHORES_AFTER_SECONDS):
            # For the next edit of code. Where kernels are forked, this has nothing to do.
            warm_up()
            gc.collect()
        if is_first:
            # What is loaded now stays, and collecting through it would be slow.
            gc.freeze()
        is_first = False
