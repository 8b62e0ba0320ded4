"""Notifications about the author's code as it runs: cells, local modules and expressions."""

import sys
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from .callers import SESSION_MODULE, get_module_name, is_author_frame, is_library_file

# The identifiers 3 and 4 are reserved for no debugger, profiler or coverage tool.
TOOL_ID = 4
# Modules that compile the author's text under a file name such as `<timed exec>`.
EVALUATING_MODULES = {SESSION_MODULE, "IPython.core.magics.execution"}


class AuthorCodeMonitor:
    def __init__(self) -> None:
        # The ID of the execute request in progress.
        self.request_id = ""
        # By event name, the function that receives an audit event's name and arguments.
        self.audit_handlers: dict[str, Callable[[str, tuple[Any, ...]], object]] = {
            "exec": self._instrument_code
        }
        # Called with each code object that is passed to `exec` or `eval`.
        self.code_observers: list[Callable[[CodeType], object]] = []
        # Called with each top-level statement of a cell, before it runs.
        self.statement_observers: list[Callable[[CodeType], object]] = []
        # Called with the caller's code, the callee and its first argument. Unless one returns
        # True, a call site is reported only once, so that loops run at full speed.
        self.call_observers: list[Callable[[CodeType, Any, Any], bool]] = []

    def start(self, shell: Any) -> None:
        def record_request(_: object) -> None:
            self.request_id = shell.parent_header["header"]["msg_id"]

        handlers = self.audit_handlers

        # Python calls this for every `id()` and much else, so it does the least that it can.
        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](event, arguments)

        shell.events.register("pre_run_cell", record_request)
        sys.monitoring.use_tool_id(TOOL_ID, "lecture5")
        sys.monitoring.register_callback(TOOL_ID, sys.monitoring.events.CALL, self._report_call)
        sys.addaudithook(audit)

    def _instrument_code(self, _: str, arguments: tuple[Any, ...]) -> None:
        # Between this frame and the caller of `exec` is the audit hook.
        code, caller = arguments[0], sys._getframe(1).f_back
        if not (isinstance(code, CodeType) and caller):
            return
        module = get_module_name(caller)
        is_generated = code.co_filename.startswith("<") and module not in EVALUATING_MODULES
        if is_library_file(code.co_filename) or (is_generated and not is_author_frame(caller)):
            return
        for nested in iterate_code_objects(code):
            sys.monitoring.set_local_events(TOOL_ID, nested, sys.monitoring.events.CALL)
        is_statement = module == "IPython.core.interactiveshell"
        for observer in self.code_observers + self.statement_observers * is_statement:
            observer(code)

    def _report_call(self, code: CodeType, _: int, callee: object, argument: object) -> object:
        results = [observer(code, callee, argument) for observer in self.call_observers]
        return None if any(results) else sys.monitoring.DISABLE


def iterate_code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iterate_code_objects(constant)


def iterate_strings(value: object) -> Iterator[str]:
    """Yield the strings in `value`, which may be a code object or a nested sequence."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType):
        yield from iterate_strings(value.co_consts)
    elif isinstance(value, tuple | frozenset):
        for item in value:
            yield from iterate_strings(item)
