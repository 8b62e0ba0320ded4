"""Kernel processes: started ahead of need, used for one chapter, and never left behind."""

import atexit
import contextlib
import multiprocessing
import os
import signal
import sys
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any

from ..runtime.kernel.starting import Order, can_fork, set_environment, wait_for

MAX_KERNELS = 6

_spares: list[KernelProcess] = []


def kernels_at_once() -> int:
    # A forked kernel spends part of its short life waiting, and any other most of it importing.
    return min((os.process_cpu_count() or 1) + can_fork(), MAX_KERNELS)


def warm_up(chapters: int = 1) -> None:
    """Start importing the libraries for so many chapters in the background."""
    if not can_fork():
        wanted = min(chapters, kernels_at_once()) - len(_spares)
        _spares.extend(KernelProcess() for _ in range(wanted))
        return
    from multiprocessing import forkserver

    forkserver.set_forkserver_preload(["__main__", "lecture5.site.runtime.kernel.preload"])
    before = dict(os.environ)
    # Keeps a course's own modules out of the warm process, where an edit would not reach them.
    os.environ["PYTHONSAFEPATH"] = "1"
    forkserver.ensure_running()
    set_environment(before)


def unused_kernel() -> KernelProcess:
    if can_fork():
        warm_up()
    while _spares:
        if (spare := _spares.pop(0)).is_alive():
            return spare
    return KernelProcess()


def cool_down() -> None:
    """End what `warm_up` started, which would go on importing after the command has ended."""
    while _spares:
        _spares.pop().stop()
    if can_fork() and "multiprocessing.forkserver" in sys.modules:
        import psutil

        for process in psutil.Process().children():
            with contextlib.suppress(psutil.Error):
                if "multiprocessing.forkserver" in " ".join(process.cmdline()):
                    process.kill()


def end_with_parent() -> None:
    """For a worker, which Ctrl+C should leave to its parent and which must not outlive it."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        wait([parent.sentinel])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


class KernelProcess:
    """A kernel and all that it starts, which end when this is stopped or the build dies."""

    def __init__(self) -> None:
        context: Any = multiprocessing.get_context("forkserver" if can_fork() else "spawn")
        watched, self._lifeline = context.Pipe(duplex=False)
        self._orders, theirs = context.Pipe()
        self._keeper = context.Process(target=_keep, args=(watched, theirs))
        self._keeper.start()
        watched.close()
        theirs.close()
        # Before multiprocessing's own handler, which would wait for the keeper for ever.
        atexit.register(self.stop)

    def begin(self, order: Order) -> Any:
        """Wait until the kernel listens, and return how to reach it."""
        try:
            with self._orders:
                self._orders.send(order)
                return self._orders.recv()
        except (EOFError, OSError) as error:
            raise RuntimeError("The kernel ended as it started.") from error

    def is_alive(self) -> bool:
        return not self._lifeline.closed and bool(self._keeper.is_alive())

    def stop(self) -> None:
        """End the kernel at once, and wait until it is gone."""
        if not self._lifeline.closed:
            atexit.unregister(self.stop)
            self._lifeline.close()
            self._keeper.join()
            # Left to the collector, a long course would use up the 256 files that macOS allows.
            self._keeper.close()


def _keep(lifeline: Connection, orders: Connection) -> None:
    """Watch over a kernel from outside it, as a busy kernel cannot watch itself."""
    if sys.platform != "win32":
        os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    silence = os.open(os.devnull, os.O_WRONLY)
    for descriptor in (1, 2):
        os.dup2(silence, descriptor)
    context: Any = multiprocessing.get_context("fork" if can_fork() else "spawn")
    kernel = context.Process(target=_serve, args=(orders,))
    kernel.start()
    orders.close()
    import psutil

    wait([lifeline, kernel.sentinel])
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            process.kill()
    kernel.join()
    if sys.platform != "win32":
        # Reaches what a cell put in the background, whose parent is already gone.
        os.killpg(0, signal.SIGKILL)


def _serve(orders: Connection) -> None:
    order = wait_for(orders)
    from ..runtime.kernel.session import serve

    serve(order, orders.send)
