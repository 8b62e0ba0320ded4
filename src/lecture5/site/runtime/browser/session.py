"""One press of Run. Each starts with no variables, so its result follows from the page alone."""

import ast
import importlib
import json
import linecache
import random
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from itertools import groupby
from typing import Any

import numpy as np

from .display import Display, Send, Stream
from .errors import CARET, NoInput, describe, describe_check, has_new_caret
from .files import enter_chapter_folder
from .flow import Step
from .limits import EXTRA_PACKS, Local
from .planning import Code, Plan, Planner
from .rewriting import IntegerRewriter


class NeedsPack(BaseException):
    """The page fetches the pack and runs again. A reader's `except Exception` lets this by."""


class _PackAlarm:
    """Comes last among Python's finders, so it is asked only for what is not there."""

    # Noted as well as raised, since a bare `except` would hide it.
    wanted = ""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> None:
        for pack, modules in EXTRA_PACKS.items():
            if name in modules:
                cls.wanted = pack
                raise NeedsPack(pack)


def _answer(work: Callable[[], dict[str, Any]]) -> str:
    """As JSON, the work's outcome, or the pack that it needs first."""
    _PackAlarm.wanted, outcome = "", {}
    with suppress(NeedsPack):
        outcome = work()
    return json.dumps({"needs": _PackAlarm.wanted} if _PackAlarm.wanted else outcome)


def start() -> None:
    sys.meta_path.append(_PackAlarm)
    importlib.import_module("lecture5")
    # `from numpy import *` imports every submodule in `__all__`, and no pack has this one.
    np.__all__.remove("f2py")


def run(request: str, post: Callable[[str], None]) -> str:
    """Takes and gives JSON, and passes each output to `post` as JSON too."""
    asked = json.loads(request)
    cells = [Code(*cell) for cell in asked["cells"]]
    edits = {int(number): source for number, source in asked["edits"].items()}
    modules, strings, has_files = asked["local"]
    planner = Planner(cells, Local(tuple(modules), tuple(strings), has_files), edits)
    return _answer(_Run(planner, asked["cell"], lambda output: post(json.dumps(output))).outcome)


def answer_study(request: str, content: Any) -> str:
    """Takes and gives JSON. `content` is the reader's file as JavaScript holds it, if any."""
    from ....study.tool import respond

    asked = json.loads(request)
    file = None if content is None else content.to_bytes()
    return _answer(
        lambda: respond(asked["name"], file, asked["answers"], run=asked["run"])._asdict()
    )


class _Run:
    def __init__(self, planner: Planner, target: int, send: Send) -> None:
        self.planner, self.target, self.send = planner, target, send
        self.sources = {number: planner.source(number) for number in range(len(planner.cells))}
        self.display = Display(send)
        # Dataclasses and pickle look a class's module up by name.
        self.main = types.ModuleType("__main__")
        self.names = vars(self.main)
        self.names.update(display=self.display.show, input=_refuse_input)

    def outcome(self) -> dict[str, Any]:
        plan = self.planner.plan(self.target)
        self.rewriter = IntegerRewriter([step.statement for step in plan.steps], self.names)
        with self._fresh_state(plan):
            passed = self._run_code(plan) and self._run_checks(plan)
        if has_new_caret(self.sources[self.target], self.planner.cells[self.target].source):
            self.send({"kind": "note", "words": [CARET.zh, CARET.en]})
        used = sorted({step.cell for step in plan.steps})
        return {"passed": passed, "checked": bool(plan.after), "used": used}

    def _run_code(self, plan: Plan) -> bool:
        cell = self.target
        try:
            # A slip anywhere in the cell is reported before any of it runs.
            with warnings.catch_warnings(action="ignore"):
                compile(self.sources[cell], _file(cell), "exec")
            for cell, steps in groupby(plan.before, lambda step: step.cell):
                # The build went on after this cell's error too.
                is_failing = self.planner.cells[cell].kind == "failing"
                with suppress(Exception) if is_failing else nullcontext():
                    for step in steps:
                        self._execute(step)
            cell, self.display.is_on = self.target, True
            for step in plan.own:
                value = self._execute(step)
                if step is plan.own[-1] and value is not None and not self._is_silenced(step):
                    self.display.show_result(value)
        except NeedsPack:
            raise
        except BaseException as error:
            self.send(describe(error, self.sources, [cell]))
            return False
        return True

    def _run_checks(self, plan: Plan) -> bool:
        # An earlier cell's variable of the same name is no answer.
        for name in plan.unanswered:
            self.names.pop(name, None)
        for step in plan.after:
            self.display.is_on = self.planner.cells[step.cell].kind == "check"
            try:
                self._execute(step)
            except NeedsPack:
                raise
            except BaseException as error:
                failure = describe(error, self.sources, [self.target, step.cell])
                if failure["cell"] != self.target:
                    words = describe_check(error, self.sources[self.target])
                    failure = {"kind": "check", "words": words, "message": failure["message"]}
                self.send(failure)
                return False
        return True

    def _execute(self, step: Step) -> object:
        node, file, source = step.statement.node, _file(step.cell), self.sources[step.cell]
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        if node is None:
            exec(compile(source, file, "exec"), self.names)
            return None
        module = self.rewriter.rewrite(node)
        if isinstance(expression := module.body[0], ast.Expr):
            return eval(compile(ast.Expression(expression.value), file, "eval"), self.names)
        exec(compile(module, file, "exec"), self.names)
        return None

    def _is_silenced(self, step: Step) -> bool:
        """As in Jupyter, a semicolon at the end hides the value."""
        node = step.statement.node
        assert node and node.end_lineno
        line = self.sources[step.cell].split("\n")[node.end_lineno - 1]
        return line.encode()[node.end_col_offset :].lstrip().startswith(b";")

    @contextmanager
    def _fresh_state(self, plan: Plan) -> Iterator[None]:
        """Undo what the last run did to the generators, and what this one does to the options."""
        enter_chapter_folder()
        random.seed()
        if "numpy.random" in sys.modules:
            np.random.seed()
        if any(step.statement.imports_bokeh for step in plan.steps):
            from bokeh.io import reset_output

            from ..kernel import bokeh_output

            reset_output()
            bokeh_output.install(self.display.publish)
        main, sys.modules["__main__"] = sys.modules["__main__"], self.main
        try:
            with (
                redirect_stdout(Stream(self.display, "stdout")),
                redirect_stderr(Stream(self.display, "stderr")),
                warnings.catch_warnings(),
                np.printoptions(),
                np.errstate(),
            ):
                yield
        finally:
            sys.modules["__main__"] = main


def _file(cell: int) -> str:
    return f"<cell {cell}>"


def _refuse_input(*_: object) -> str:
    raise NoInput("there is no keyboard to read from")
