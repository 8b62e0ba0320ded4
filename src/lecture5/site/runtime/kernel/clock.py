"""Detection of clock reads, by intercepting the functions that read it."""

import datetime
import sys
import time
from collections.abc import Callable
from types import CodeType
from typing import Any

from .author_code import AuthorCodeMonitor, iterate_strings
from .callers import find_author_call
from .patching import observe_function, observe_method

# These read the date for message headers, file metadata and progress records, never for a result.
TIMESTAMPING_PACKAGES = {"ipykernel", "jupyter_client", "matplotlib", "bokeh", "PIL"}
TIMESTAMPING_PACKAGES |= {"openpyxl", "xlsxwriter", "zipfile", "sklearn", "tqdm", "arviz"}
# NumPy resolves these strings in C, in the functions below, where no call can be intercepted.
RELATIVE_DATES = {"now", "today"}
NUMPY_DATE_PARSERS = {"datetime64", "array", "asarray", "arange", "full"}
NUMPY_DATE_PARSERS |= {"busday_count", "busday_offset", "is_busday"}


class ClockObserver:
    """Calls `report_read` at the first clock read that can reach the chapter's output."""

    def __init__(self, report_read: Callable[[], object]) -> None:
        self._report_read, self._is_reported = report_read, False
        self._get_time = time.time
        self._start_time = time.time()

    def start(self, monitor: AuthorCodeMonitor) -> None:
        for name in ("time", "time_ns", "clock_gettime", "clock_gettime_ns"):
            if hasattr(time, name):
                observe_function(time, name, self._check_timer_read)
        for name in ("localtime", "gmtime", "ctime"):
            observe_function(time, name, self._check_conversion)
        observe_function(time, "asctime", lambda *fields: self._check_formatting("", *fields))
        observe_function(time, "strftime", self._check_formatting)
        observe_method(datetime.date, "today", self._check_date_read)
        for name in ("now", "utcnow"):
            observe_method(datetime.datetime, name, self._check_date_read)
        observe_method(
            datetime.datetime,
            "fromtimestamp",
            lambda _, timestamp=0, *__, **___: self._check_conversion(timestamp),
        )
        monitor.call_observers.append(self._check_numpy_call)

    def _report(self) -> None:
        self._is_reported = True
        self._report_read()

    def _check_timer_read(self, *_: object) -> None:
        """Libraries call `time.time` for durations and timeouts, so only direct calls count."""
        if not self._is_reported and (call := find_author_call()) and not call.library_frames:
            self._report()

    def _check_date_read(self, *_: object, **__: object) -> None:
        call = None if self._is_reported else find_author_call()
        if call and call.packages.isdisjoint(TIMESTAMPING_PACKAGES):
            self._report()

    def _check_formatting(self, *arguments: object) -> None:
        """`arguments` are those of `strftime`, which reads the clock if given only a format."""
        if len(arguments) == 1:
            self._check_date_read()

    def _check_conversion(self, timestamp: object = None, *_: object) -> None:
        """A `timestamp` within this run is a timer value that a library converts to a date."""
        if timestamp is None or (
            isinstance(timestamp, int | float)
            and int(self._start_time) <= timestamp <= self._get_time()
        ):
            self._check_date_read()

    def _check_numpy_call(self, code: CodeType, callee: Any, argument: object) -> bool:
        numpy = vars(sys.modules["numpy"]) if "numpy" in sys.modules else {}
        if not any(callee is numpy.get(name) for name in NUMPY_DATE_PARSERS):
            return False
        # Monitoring shows only the first argument. Others are sought among the caller's constants.
        is_scalar = callee is numpy["datetime64"]
        strings = iterate_strings(argument if is_scalar else (argument, code))
        if any(string.lower() in RELATIVE_DATES for string in strings):
            self._report()
        return is_scalar
