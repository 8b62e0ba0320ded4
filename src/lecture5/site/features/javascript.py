"""Running the browser's own scripts during a build, so that their logic stands once."""

import atexit
import json
from contextlib import ExitStack, chdir
from pathlib import Path
from threading import Lock
from typing import Any

lazy from py_mini_racer import (
    DEFAULT_V8_FLAGS,
    JSEvalException,
    JSPromise,
    MiniRacer,
    _dll,
    init_mini_racer,
)

from ..project.fingerprints import ASSETS

# V8 aborts the process if two threads start its first engines at once.
_starting = Lock()
# Where Linux has memory protection keys, V8 would crash in any thread older than its first engine.
NO_PROTECTION_KEYS = "--no-memory-protection-keys"


class ScriptError(Exception):
    pass


def _load_engine() -> None:
    folder = Path(_dll.__file__).parent
    with ExitStack() as stack:
        # On Windows, V8 finds its Unicode tables by an ASCII path only, and Mermaid needs them.
        if not str(folder).isascii():
            _dll._open_resource_file = lambda filename, exit_stack: (
                Path(filename) if filename.endswith(".dat") else folder / filename
            )
            stack.enter_context(chdir(folder))
        init_mini_racer(flags=(*DEFAULT_V8_FLAGS, NO_PROTECTION_KEYS), ignore_duplicate_init=True)


class Bundle:
    """One of the package's bundles, with `more` code that defines the functions to call."""

    def __init__(self, name: str, more: str = "") -> None:
        class Engine(MiniRacer):
            def __del__(self) -> None:
                """MiniRacer's own runs while Python is taken down, and can print a traceback."""

        with _starting:
            _load_engine()
            self._engine = Engine()
        atexit.register(self._engine.close)
        self._engine.eval(more)
        self._engine.eval((ASSETS / name).read_text(encoding="utf-8") + "\n;null")

    def call(self, function: str, *arguments: object) -> Any:
        """Arguments and the result, which may be promised, pass as JSON."""
        result = f"{function}(...JSON.parse({json.dumps(json.dumps(arguments))}))"
        write = "(it) => (it instanceof Promise ? it.then(JSON.stringify) : JSON.stringify(it))"
        try:
            reply = self._engine.eval(f"({write})({result})")
        except JSEvalException as error:
            raise ScriptError(str(error)) from None
        return json.loads(str(reply.get() if isinstance(reply, JSPromise) else reply))
