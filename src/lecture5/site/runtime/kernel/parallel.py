"""Calling a function of the author's in forked copies of the kernel."""

import multiprocessing
import os
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from .inputs import InputLog
from .starting import can_fork

CHUNKS_PER_PROCESS = 4

# Inherited by forked processes, as a notebook's function cannot be pickled.
_task: Callable[[int], Any]


def _run_task(index: int) -> Any:
    return _task(index)


def _list_thread_ids() -> set[str]:
    return {path.name for path in Path("/proc/self/task").glob("*")}


class WriteAttempted(BaseException):
    """A forked process was about to modify a file that the others may read."""


class ForkPool:
    def __init__(self, inputs: InputLog) -> None:
        self.inputs = inputs
        self.kernel_thread_ids = _list_thread_ids()

    def map(
        self, function: Callable[[int], str], count: int, initialize: Callable[[], None]
    ) -> list[str] | None:
        """Return `function`'s result for each index below `count`, or None to have it run serially.

        Each process calls `initialize` first.
        """
        global _task

        attempted_paths: list[Path | None] = []

        def refuse_write(path: Path | None) -> None:
            attempted_paths.append(path)
            raise WriteAttempted

        def initialize_process() -> None:
            self.inputs.change_observers[:] = [refuse_write]
            initialize()

        def _task(chunk: int) -> Any:
            with self.inputs.unwatched(is_paused=False), suppress(WriteAttempted):
                results = [function(index) for index in range(chunk, count, chunk_count)]
            # The function may have caught the exception.
            return None if attempted_paths else (results, self.inputs.export_reads())

        with self.inputs.unwatched(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            process_count = min(len(os.sched_getaffinity(0)), count) if can_fork() else 1
            if process_count < 2 or self._has_library_threads():
                return None
            chunk_count = min(process_count * CHUNKS_PER_PROCESS, count)
            context = multiprocessing.get_context("fork")
            with ProcessPoolExecutor(process_count, context, initialize_process) as executor:
                chunks = list(executor.map(_run_task, range(chunk_count)))
        if not all(chunks):
            return None
        for _, reads in chunks:
            self.inputs.merge_reads(reads)
        return [chunks[index % chunk_count][0][index // chunk_count] for index in range(count)]

    def _has_library_threads(self) -> bool:
        """A forked process would wait indefinitely for a thread that exists only in its parent."""
        if _list_thread_ids() <= self.kernel_thread_ids:
            return False
        # A library that supports forking, such as OpenBLAS, stops its threads before each fork.
        if not (process_id := os.fork()):
            os._exit(0)
        os.waitpid(process_id, 0)
        return not _list_thread_ids() <= self.kernel_thread_ids
