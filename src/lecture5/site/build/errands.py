"""Slow work whose result depends on its request alone, such as typesetting a formula.

It is done on another core while Sphinx goes on, and kept for the page's next build.
"""

import multiprocessing
import pickle
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ..execute.processes import end_with_parent
from ..project.fingerprints import digest

# Answers a list of requests. Its module must be quick to import, as another process may do so.
Work = Callable[[list[Any]], list[Any]]
Key = tuple[Work, Hashable]

# With fewer requests than this in a build, a process would not earn its start.
WORTH_A_PROCESS = 300


class Errands:
    def __init__(self, folder: Path, *, may_spawn: bool) -> None:
        self.folder, self.may_spawn = folder, may_spawn
        self.thread = ThreadPoolExecutor(1)
        self.process: Executor | None = None
        self.sent = 0
        self.done: dict[Key, Any] = {}
        self.pending: dict[Key, tuple[Future[list[Any]], int]] = {}
        # By page, what it has used in this build.
        self.used: dict[str, dict[Key, Any]] = defaultdict(dict)

    def send(self, page: str, work: Work, requests: Iterable[Hashable]) -> None:
        """Start on what a page is likely to ask for. A wrong guess costs only time."""
        self._recall(page)
        keys = dict.fromkeys((work, request) for request in requests)
        if not (new := [key for key in keys if key not in self.done and key not in self.pending]):
            return
        self.sent += len(new)
        if self.may_spawn and not self.process and self.sent >= WORTH_A_PROCESS:
            spawning = multiprocessing.get_context("spawn")
            self.process = ProcessPoolExecutor(1, spawning, end_with_parent)
        batch = (self.process or self.thread).submit(work, [request for _, request in new])
        self.pending |= {key: (batch, place) for place, key in enumerate(new)}

    def result(self, page: str, work: Work, request: Hashable) -> Any:
        self._recall(page)
        if (key := (work, request)) in self.pending:
            batch, place = self.pending.pop(key)
            self.done[key] = batch.result()[place]
        elif key not in self.done:
            [self.done[key]] = work([request])
        return self.used[page].setdefault(key, self.done[key])

    def finish(self, read: Iterable[str]) -> None:
        """A page that was `read` has asked for all that it needs, so the rest is forgotten."""
        if self.process:
            self.process.shutdown(wait=False, cancel_futures=True)
        for page in self.used.keys() & read:
            self._path(page).write_bytes(pickle.dumps(self.used[page]))
        self.process, self.sent, self.done, self.pending = None, 0, {}, {}
        self.used.clear()

    def _path(self, page: str) -> Path:
        return self.folder / f"errands-{digest(page)}.pickle"

    def _recall(self, page: str) -> None:
        if page not in self.used:
            self.used[page] = {}
            if self._path(page).exists():
                self.done |= pickle.loads(self._path(page).read_bytes())
