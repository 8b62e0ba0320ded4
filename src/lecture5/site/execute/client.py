"""Running one chapter's steps in a kernel of its own."""

import asyncio
import contextlib
import json
import os
import re
import tempfile
from pathlib import Path
from queue import Empty
from typing import Any

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..project.problems import crash_message
from ..runtime.kernel.starting import LOG, WRITE_JOURNAL, Order
from ..runtime.markup import EXPLORER_MIME, FIGURE_MIME, FRAMES_MIME
from ..source.chapter import Chapter
from .failures import Failure, Failures
from .processes import KernelProcess, unused_kernel
from .program import SESSION, Step, code_cell, reply_in, style_files

MAX_OUTPUT_CHARACTERS = 20_000_000
MEDIA_DISCOUNT = 10
EMBEDDED = re.compile(r";base64,[\w+/=\\\n]+")


class Channels(AsyncKernelClient):
    """To a kernel that runs the build's own Python, whichever one a notebook was saved with."""

    process: KernelProcess

    async def is_alive(self) -> bool:
        return self.process.is_alive()

    async def open(self, order: Order) -> None:
        self.load_connection_info(await asyncio.to_thread(self.process.begin, order))
        self.start_channels(stdin=False, hb=False, control=False)
        # Output that is published before our subscription has arrived would be lost.
        while self.process.is_alive():
            self.kernel_info()
            with contextlib.suppress(Empty):
                await self.iopub_channel.get_msg(timeout=0.1)
                return
        raise DeadKernelError


class WidgetSafeClient(NotebookClient):
    """nbclient answers widgets on the socket where it awaits a reply, and can then wait in vain."""

    kc: Any

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        try:
            return super().process_message(msg, cell, cell_index)
        finally:
            # A send can swallow the signal that the reply is in, and this raises it again.
            self.kc.shell_channel.socket.get(zmq.EVENTS)


class Client(WidgetSafeClient):
    """Counts what is printed, so that an endless loop cannot fill the memory first."""

    printed = 0

    def reset_execution_trackers(self) -> None:
        super().reset_execution_trackers()
        # By the ID of an execute request, the index of its step.
        self.step_indices: dict[str, int] = {}

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        self.step_indices[msg["parent_header"]["msg_id"]] = cell_index
        data = msg["content"].get("data") or {}
        self.printed += len(msg["content"].get("text", ""))
        if msg["msg_type"] in ("display_data", "execute_result"):
            self.printed += sum(map(_weight, data.keys(), data.values(), strict=True))
        if self.printed > MAX_OUTPUT_CHARACTERS:
            self.kc.process.stop()
            return None
        for mime in [mime for mime in data if mime.endswith(".json")]:
            # Altair's name for its own format is one that nbformat refuses.
            data[f"{mime.removesuffix('.json')}+json"] = data.pop(mime)
        return super().process_message(msg, cell, cell_index)

    async def call(self, source: str) -> NotebookNode:
        """Call a function of the session, in a cell that is not kept."""
        self.nb.cells.append(code_cell(f"{SESSION}.{source}"))
        await self.async_execute_cell(self.nb.cells[-1], len(self.nb.cells) - 1, None, False)
        cell: NotebookNode = self.nb.cells.pop()
        return cell

    async def error_of(self, index: int, *, is_authors: bool) -> dict[str, Any] | None:
        replies: list[dict[str, Any]] = []
        self.on_cell_error = lambda execute_reply, **_: replies.append(execute_reply["content"])
        await self.async_execute_cell(self.nb.cells[index], index, None, is_authors)
        return replies[0] if replies else None


def _weight(mime: str, content: object) -> int:
    """Pictures and sound become files of their own, so they count for less than text."""
    if mime == FRAMES_MIME and isinstance(content, dict):
        outputs = (output for frame in content.get("frames", []) for output in frame)
        forms = (
            form for it in outputs for form in it.get("data", {"": it.get("text", "")}).items()
        )
        return sum(_weight(*form) for form in forms)
    text = content if isinstance(content, str) else json.dumps(content)
    is_picture = mime.startswith("image/") or mime in (FIGURE_MIME, EXPLORER_MIME)
    media = len(text) if is_picture else sum(map(len, EMBEDDED.findall(text)))
    return len(text) - media + media // MEDIA_DISCOUNT


async def run_steps(
    notebook: NotebookNode,
    steps: list[Step],
    chapter: Chapter,
    failures: Failures,
    entropy_seed: int | None = None,
) -> dict[str, Any]:
    """Fill in `notebook`, whose cells are the steps, and return the files that it depends on.

    With `entropy_seed`, every unseeded random draw is derived from it.
    """
    timeout = chapter.options.execution_timeout
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = (chapter.root / chapter.file).parent
        if chapter.options.execution_in_temp:
            folder = Path(tempfile.mkdtemp(dir=scratch))
        client = Client(notebook, timeout=timeout, record_timing=False, allow_errors=True)
        client.kc = channels = Channels()
        channels.process = unused_kernel()
        client.reset_execution_trackers()
        step = steps[0]
        try:
            sources = [step.source for step in steps if step.cell is not None]
            styles = [chapter.root / name for name in style_files(chapter)]
            style = next((str(path) for path in styles if path.is_file()), "")
            environment = os.environ | {"MATPLOTLIBRC": style}
            await channels.open(Order(str(folder), scratch, environment, "\n".join(sources)))
            await client.call(f"watch_inputs({str(chapter.root)!r}, {scratch!r})")
            if entropy_seed is not None:
                await client.call(f"substitute_entropy({entropy_seed})")
            for index, step in enumerate(steps):
                if failures.is_hopeless or failures.skips(step):
                    continue
                error = await client.error_of(index, is_authors=step.cell is not None)
                if client.printed > MAX_OUTPUT_CHARACTERS:
                    raise DeadKernelError
                if error and error["ename"] == "ChangeRefused":
                    break
                if error and not step.may_fail:
                    failures.failed(step, error)
                    # The rest runs only to find more faults, and must not act on a broken state.
                    await client.call("refuse_changes()")
                else:
                    failures.passed(step)
            client.set_widgets_metadata()
            report = dict(reply_in(await client.call("report_inputs()")) or {})
            return report | {"step_indices": client.step_indices} | _read_journal(scratch)
        except CellTimeoutError:
            advice = "Look for an endless loop, or raise `execute: timeout` in _config.yml."
            message = f"This cell was stopped after {timeout} seconds. {advice}"
        except DeadKernelError, RuntimeError:
            message = "Python ended while running this cell. Look for `exit()` or a huge array."
            if not client.code_cells_executed:
                log = "".join(it.read_text(errors="replace") for it in Path(scratch).glob(LOG))
                message = f"Python could not be started for this chapter.\n{log[-2000:].strip()}"
            elif client.printed > MAX_OUTPUT_CHARACTERS:
                message = f"The chapter printed over {MAX_OUTPUT_CHARACTERS:,} characters."
                message += " Look for an endless loop, or print less."
        except Exception as error:
            message = crash_message("this cell's output", error)
        finally:
            channels.process.stop()
            channels.context.destroy(linger=0)
        journal = _read_journal(scratch)
    failures.found.append(Failure(step.where, message))
    # A cell that was cut off may have flooded its output.
    notebook.cells[steps.index(step)].outputs = []
    return journal


def _read_journal(scratch_directory: str) -> dict[str, list[str | None]]:
    path = Path(scratch_directory, WRITE_JOURNAL)
    # The text after the last newline is empty, or an entry that the kernel did not finish.
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return {"modified_paths": list(map(json.loads, lines))}
