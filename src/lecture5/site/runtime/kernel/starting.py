"""A kernel's life before its chapter: it imports libraries, and waits for its order."""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

LOG = "kernel.log"
# The paths that the kernel has modified, as JSON lines. It outlives a kernel that is killed.
WRITE_JOURNAL = "writes.jsonl"
# Each with the word by which a chapter's code shows that it needs it.
LIBRARIES = {
    "lecture5.site.runtime.kernel.session": "",
    "IPython.core.completerlib": "",
    "IPython.extensions.storemagic": "",
    "matplotlib.backends.backend_agg": "matplotlib",
    "matplotlib.backends.backend_svg": "matplotlib",
    "matplotlib.pyplot": "matplotlib",
    "scipy.stats": "scipy",
    "bokeh.plotting": "bokeh",
    "lecture5.site.runtime.kernel.bokeh_output": "bokeh",
    "lecture5.plots": "lecture5",
    "lecture5._public": "lecture5",
}


class Order(NamedTuple):
    # Where the chapter runs, and a private folder for the kernel's own files.
    folder: str
    scratch: str
    environment: dict[str, str]
    code: str


def can_fork() -> bool:
    # Windows has no fork, and the system libraries of macOS do not survive one.
    return sys.platform == "linux" and not os.environ.get("LECTURE5_NO_FORK")


def set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def import_libraries(is_wanted: Callable[[str], bool]) -> None:
    # Ctrl+C reaches this process too, which ends with the build and should do so quietly.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Idle, OpenBLAS's threads would each spin for 2^28 cycles on cores that other kernels need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    gc.disable()
    _leave_debugger_out()
    for library, word in LIBRARIES.items():
        if is_wanted(word):
            # The chapter meets the same error, and can report it.
            with contextlib.suppress(Exception):
                import_module(library)
    # Otherwise the collector would walk all of this memory, and after a fork copy it.
    gc.freeze()
    gc.enable()


def _leave_debugger_out() -> None:
    """Nobody can attach to these kernels, and ipykernel works without debugpy."""
    if "ipykernel.debugger" not in sys.modules:
        sys.modules["debugpy"] = None  # type: ignore[assignment]
        with contextlib.suppress(Exception):
            import_module("ipykernel.debugger")
        del sys.modules["debugpy"]


def wait_for(orders: Connection) -> Order:
    """Until it comes, import every library; after that, only those that its chapter names."""
    received: list[Order] = []

    def is_wanted(word: str) -> bool:
        if not received and orders.poll():
            received.append(orders.recv())
        return not received or word in received[0].code

    import_libraries(is_wanted)
    order = received[0] if received else orders.recv()
    set_environment(order.environment)
    with Path(order.scratch, LOG).open("wb") as log:
        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
    return order
