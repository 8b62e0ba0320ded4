"""The preview's loop: wait for a save, build, report."""

import asyncio
import time
from pathlib import Path

import click
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from watchfiles import awatch

from ...build.site import Options
from ...project.fingerprints import PACKAGE, files_under, is_ours
from ...project.problems import fails, report
from .server import Browsers, application
from .worker import Worker

# How long the disk must be quiet before a save counts as finished.
QUIET_MS = 20
SOURCES = {".md", ".ipynb", ".yml", ".py"}


class Preview:
    def __init__(self, options: Options) -> None:
        self.options, self.worker, self.browsers = options, Worker(options), Browsers()
        self.saved: set[Path] = set()
        self.wake = asyncio.Event()
        self.is_retrying = False
        self.watched: set[Path] = set()
        self.watcher: asyncio.Task[None] | None = None
        self.stop_watching = asyncio.Event()

    async def run(self, port: int) -> None:
        try:
            sockets = bind_sockets(port, "127.0.0.1")
        except OSError as error:
            message = f"Port {port} cannot be used: {error.strerror}. Choose another with --port."
            raise click.ClickException(message) from None
        HTTPServer(application(self.options.site, self.browsers)).add_sockets(sockets)
        click.echo(f"Serving at http://127.0.0.1:{sockets[0].getsockname()[1]}/ (Ctrl+C stops)")
        self.watch(frozenset())
        try:
            while True:
                await self.build()
                await self.wake.wait()
        finally:
            self.stop_watching.set()
            self.worker.stop()

    async def build(self) -> None:
        self.wake.clear()
        # A folder that was deleted and made again has lost its watch.
        is_deaf = not self.saved.isdisjoint(self.watched)
        self.saved.clear()
        started = time.perf_counter()
        outcome = await asyncio.to_thread(self.worker.build)
        failed = fails(outcome.problems, strict=False)
        text = report(outcome.problems)
        self.browsers.tell(outcome.problems, outcome.pages or {}, reload=outcome.changed)
        was_retry, self.is_retrying = self.is_retrying, False
        if failed:
            click.echo(f"{text}\nThe build failed. The preview marks each error on its page.")
        elif outcome.changed:
            click.echo(f"{text}\nBuilt in {time.perf_counter() - started:.2f} s.".lstrip())
        await asyncio.sleep(0.1)  # The browser's reload comes first.
        if failed and self.saved:
            self.discard_own_writes(outcome.modified_paths, was_retry=was_retry)
        if is_deaf or not self.saved.isdisjoint(self.watched):
            self.watched = set()
            # What was saved there meanwhile went unheard.
            asyncio.get_running_loop().call_later(0.3, self.wake.set)
        self.watch(outcome.inputs)

    def discard_own_writes(
        self, modified_paths: frozenset[Path | None], *, was_retry: bool
    ) -> None:
        """Keep the writes of a failing chapter from triggering its next run indefinitely."""
        # Some systems also report a change to the directory.
        other_paths = self.saved - modified_paths - {it.parent for it in modified_paths if it}
        if not other_paths:
            self.wake.clear()
        elif None in modified_paths and not any(path.suffix in SOURCES for path in other_paths):
            # A subprocess's writes cannot be told from the author's, so they get one retry.
            self.is_retrying = not was_retry
            if was_retry:
                self.wake.clear()

    def watch(self, inputs: frozenset[Path]) -> None:
        """Watch folder by folder, since a whole tree would take in .venv and _build."""
        root = self.options.root
        files = [*files_under(root), *files_under(PACKAGE), *inputs]
        folders = {root, *(file.parent for file in files)}
        folders |= {path for folder in folders for path in _subfolders(folder, root)}
        folders = {
            each
            for each in folders
            if each.is_dir() and "_build" not in each.parts[len(root.parts) :]
        }
        if folders != self.watched:
            earlier, self.stop_watching = self.stop_watching, asyncio.Event()
            self.watched = folders
            self.watcher = asyncio.create_task(self.listen(folders, self.stop_watching))
            asyncio.get_running_loop().call_later(0.2, earlier.set)

    async def listen(self, folders: set[Path], stop: asyncio.Event) -> None:
        changes = awatch(
            *folders,
            recursive=False,
            step=QUIET_MS,
            stop_event=stop,
            watch_filter=lambda _, path: is_ours(Path(path).name),
        )
        async for batch in changes:
            self.saved |= {Path(path) for _, path in batch}
            self.wake.set()


def _subfolders(folder: Path, root: Path) -> list[Path]:
    """Those still empty too, where a chapter may be saved next."""
    children = folder.iterdir() if folder.is_dir() and folder.is_relative_to(root) else ()
    return [child for child in children if is_ours(child.name) and child.is_dir()]
