"""The inside of a chapter's kernel: its start, and the calls that the build makes to it."""

import ast
import math
import numbers
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from ipykernel.kernelapp import IPKernelApp
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data
from IPython.utils.capture import capture_output
from traitlets.config import Config

from ..markup import REPLY_MIME
from . import matplotlib_output
from .author_code import AuthorCodeMonitor
from .entropy import EntropyLog
from .frames import FrameRenderer
from .importing import when_imported
from .inputs import InputLog
from .starting import Order, can_fork

MAX_ROUNDS = 100

_monitor = AuthorCodeMonitor()
_inputs = InputLog()
_entropy = EntropyLog(_monitor)


def serve(order: Order, announce: Callable[[Any], None]) -> None:
    """Be a chapter's kernel. `announce` is told how to reach it."""
    os.chdir(order.folder)
    os.environ.update(
        LECTURE5_HOST="build", BOKEH_BROWSER="none", PLOTLY_RENDERER="plotly_mimetype"
    )
    # A fork inherits the generator's state, which would give every chapter the same numbers.
    np.random.seed()
    # Cached bytecode is matched by the second, so it could hide a quick edit to a module.
    sys.dont_write_bytecode = True
    config = Config()
    config.HistoryManager.enabled = False
    config.InlineBackend.figure_formats = set()
    # A profile of its own, so that nobody's start-up files take part in a build.
    os.environ["IPYTHONDIR"] = order.scratch
    config.IPKernelApp.connection_file = str(Path(order.scratch, "kernel.json"))
    if can_fork():
        # Sockets in a private folder, for no other user to reach.
        config.IPKernelApp.update(transport="ipc", ip=str(Path(order.scratch, "socket")))
    app = IPKernelApp.instance(config=config)
    app.initialize([])
    if "" not in sys.path:
        # As IPython does, except in a forked kernel: the standard library comes first.
        packages = (at for at, it in enumerate(sys.path) if it.endswith("-packages"))
        sys.path.insert(next(packages, 0), "")
    matplotlib_output.install(_shell())
    when_imported("bokeh", _install_bokeh)
    # A Plotly figure would display itself, and leave nothing for `glue` to keep.
    displayer = _shell().display_formatter.ipython_display_formatter
    displayer.for_type_by_name("plotly.basedatatypes", "BaseFigure", _decline)
    announce(app.get_connection_info())
    app.start()


def _install_bokeh(_: object) -> None:
    with _inputs.unwatched():
        from . import bokeh_output

        bokeh_output.install(publish_display_data)
    formatter = _shell().display_formatter.mimebundle_formatter
    formatter.for_type(bokeh_output.UIElement, bokeh_output.bundle)


def _decline(_: object) -> None:
    raise NotImplementedError


def watch_inputs(root: str, scratch_directory: str) -> None:
    _monitor.start(_shell())
    _inputs.start(Path(root), Path(scratch_directory), _monitor)
    _entropy.start(_shell())
    renderer, module = FrameRenderer(_inputs, _entropy), "ipywidgets.widgets.interaction"
    when_imported(module, renderer.install)
    formatter = _shell().display_formatter.mimebundle_formatter
    formatter.for_type_by_name(module, "interactive", renderer.bundle)


def substitute_entropy(seed: int) -> None:
    _entropy.substitute_entropy(seed)


def refuse_changes() -> None:
    _inputs.refuses_changes = True


def report_inputs() -> None:
    _reply(_inputs.finish() | {"draws": _entropy.list_draws()})


def evaluate(requests: list[tuple[str, str, bool]]) -> None:
    """Reply with each expression's values, one for each round of its loop, or with its error."""
    results: list[dict[str, Any]] = []
    for code, loop, as_text in requests:
        try:
            names = [_namespace() | variables for variables in _rounds(loop)]
            values = [_text(code, each) if as_text else _plain(eval(code, each)) for each in names]
            results.append({"values": values})
        except Exception as error:
            results.append({"error": f"{type(error).__name__}: {error}"})
    _reply(results)


def expect_failure(sources: list[str]) -> None:
    """Run an exercise's blanks and checks, and object if they pass as they stand."""
    names = dict(_namespace())
    try:
        with capture_output():
            for source in sources:
                exec(_shell().transform_cell(source), names)
    except Exception:
        return
    raise AssertionError("This exercise passes its checks with the blanks unfilled. Tighten them.")


def _shell() -> Any:
    return get_ipython()


def _namespace() -> Any:
    return _shell().user_ns


def _reply(content: object) -> None:
    publish_display_data({REPLY_MIME: {"content": content}})


@cache
def _rounds(loop: str) -> list[dict[str, Any]]:
    """The variables in each round of `a, b in pool`. Cached, as the pool may be random."""
    if not loop:
        return [{}]
    target = ast.parse(loop.split(" in ")[0])
    pairs = (f"{node.id!r}: {node.id}" for node in ast.walk(target) if isinstance(node, ast.Name))
    # A pool that draws its own numbers gets the same ones in every build, as saved work needs.
    with _entropy.suspend_recording():
        _entropy.substitute_entropy(loop)
        rounds = eval(f"({{{', '.join(pairs)}}} for {loop})", _namespace())
        kept = [variables for _, variables in zip(range(MAX_ROUNDS + 1), rounds, strict=False)]
    if not 1 <= len(kept) <= MAX_ROUNDS:
        raise ValueError(f"`:for:` must give from 1 to {MAX_ROUNDS} versions")
    return kept


def _text(code: str, names: dict[str, Any]) -> str:
    """The value of `expression` or `expression:format`, written as an f-string would."""
    try:
        expression, style = compile(code, "<prose>", "eval"), ""
    except SyntaxError:
        source, _, style = code.rpartition(":")
        expression = compile(source or code, "<prose>", "eval")
    value = eval(expression, names)
    if isinstance(value, float | np.floating):
        if math.isnan(value):
            raise ValueError("the value is NaN")
        style = style or (".0f" if 1e6 <= math.fabs(value) < 1e15 else ".6g")
    return format(value, style)


def _plain(value: Any) -> Any:
    """A number, or a collection of numbers, as JSON can carry it."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{value!r} is not a finite number")
    return float(value)
