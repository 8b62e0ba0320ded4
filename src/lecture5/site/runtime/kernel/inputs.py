"""What a chapter's code depends on, learned by watching it run."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import matplotlib
from platformdirs import user_cache_dir

from ...project.fingerprints import (
    EXISTS,
    HIDDEN_NAMES,
    METADATA,
    UNKNOWABLE,
    VARIABLE,
    WRITE_AHEAD_LOG,
    answer,
    files_under,
    fingerprint,
)
from .author_code import AuthorCodeMonitor, iterate_strings
from .callers import (
    LIBRARY_DIRECTORIES,
    SESSION_MODULE,
    find_author_call,
    get_module_name,
    is_library_loading,
    iterate_frames,
)
from .clock import ClockObserver
from .databases import observe_connections
from .patching import Observer, observe_function, observe_method
from .starting import WRITE_JOURNAL

FILE_NAME = re.compile(r"[^\n]{1,200}\.\w{1,8}")
WRITING = os.O_WRONLY | os.O_RDWR
PROGRAM_EVENTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.forkpty"}
PROGRAM_EVENTS |= {"os.fork", "_winapi.CreateProcess"}
NETWORK_EVENTS = {"socket.connect", "socket.getaddrinfo", "socket.sendto"}
CHANGING_EVENTS = {"os.remove", "os.rename", "os.rmdir", "os.truncate", "shutil.rmtree"}
READING_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
EVENTS = PROGRAM_EVENTS | NETWORK_EVENTS | CHANGING_EVENTS | READING_EVENTS | {"os.mkdir"}
# These open files in compiled code, where no audit event shows which.
COMPILED_READERS = {"cv2", "duckdb", "fiona", "h5py", "netCDF4", "polars", "pyarrow", "pyogrio"}
COMPILED_READERS |= {"pyreadr", "pyreadstat", "rasterio", "rpy2", "soundfile", "tables", "torch"}
COMPILED_READERS |= {"lxml", "python_calamine", "safetensors", "tensorflow"}
PAGE_SUFFIXES = {".md", ".ipynb"}
# Library functions that return a file's metadata to their caller.
STAT_FUNCTIONS = {"stat", "lstat", "getsize", "getmtime", "getctime", "getatime"}
# Modules through which the author's code can list the environment.
ENVIRONMENT_MODULES = {"os", "collections.abc", "_collections_abc", "copy", "pprint"}


class ChangeRefused(BaseException):
    """An earlier cell failed, so what this one would write may be wrong."""


class InputLog:
    def __init__(self) -> None:
        self.read: dict[Path, str] = {}
        self.written: set[Path] = set()
        # Files that were only asked about, or that only another program may have read.
        self.guessed: set[Path] = set()
        # Inputs that are no files. The build answers them itself.
        self.questions: set[str] = set()
        # By prefix and path, the fingerprint of a file's property when it was first queried.
        self.properties: dict[tuple[str, Path], str] = {}
        # Request ID, whether it is a write, and path: each write, and each read of a written file.
        self.accesses: set[tuple[str, bool, Path]] = set()
        self.modified: set[Path | None] = set()
        # Called with a path before it is modified, or with None before unobservable writes.
        self.change_observers: list[Callable[[Path | None], object]] = []
        self.is_started = False
        self.refuses_changes = False
        self._thread_state = threading.local()

    @property
    def watching(self) -> bool:
        return self.is_started and not getattr(self._thread_state, "is_paused", False)

    def start(self, root: Path, scratch_directory: Path, monitor: AuthorCodeMonitor) -> None:
        self.root, self.monitor = root, monitor
        self.journal = scratch_directory / WRITE_JOURNAL
        caches = (matplotlib.get_cachedir(), user_cache_dir("lecture5"), root / "_build")
        others = (f"{folder}{os.sep}" for folder in (*caches, "/proc", "/sys", "/dev"))
        # Installed packages and lecture5 have a fingerprint of their own.
        self.ignored = (*LIBRARY_DIRECTORIES, *others)
        self.scratch_directory = scratch_directory
        self.watch_questions()
        ClockObserver(lambda: self.questions.add(UNKNOWABLE)).start(monitor)
        observe_connections(self.guard(self.note_database), self.guard(self.note_database_clock))
        monitor.code_observers.append(self.guard(self.note_file_names))
        monitor.call_observers.append(self.note_compiled_read)
        self.is_started = True
        monitor.audit_handlers |= dict.fromkeys(EVENTS, self.guard(self.audit))

    def watch_questions(self) -> None:
        """Python audits neither a test for a file, nor a failed import, nor the environment."""
        tests = [(os, name, self.note_stat) for name in ("stat", "lstat", "fstat")]
        tests += [(os, "access", self.note_test)]
        tests += [(os.path, name, self.note_test) for name in ("exists", "isfile", "isdir")]
        for owner, name, note in tests:
            original = getattr(owner, name)
            observe_function(owner, name, self.guard(note))
            # shutil asks these sets what the system can do.
            for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                able.update([getattr(owner, name)] if original in able else [])
        observe_method(os.DirEntry, "stat", self.guard(self.note_stat))
        observe_method(type(os.environ), "__getitem__", self.guard(self.note_variable))
        observe_method(type(os.environ), "__iter__", self.guard(self.note_environment))
        finder: Any = self
        sys.meta_path.insert(0, finder)

    def guard(self, note: Callable[..., None]) -> Observer:
        """Wrap `note` so that it runs only while watching, and is not itself watched."""

        def call_note(*arguments: Any, **options: Any) -> None:
            if self.watching:
                with self.unwatched():
                    note(*(arguments or [options.get("path")]))

        return call_note

    @contextmanager
    def unwatched(self, *, is_paused: bool = True) -> Iterator[None]:
        state = self._thread_state
        was_paused, state.is_paused = getattr(state, "is_paused", False), is_paused
        try:
            yield
        finally:
            state.is_paused = was_paused

    def export_reads(self) -> tuple[Any, ...]:
        """In a forked process: return what was read, for its parent's `merge_reads`."""
        return self.read, self.guessed, self.properties, self.questions, self.accesses

    def merge_reads(self, reads: tuple[Any, ...]) -> None:
        read, guessed, properties, questions, accesses = reads
        opened = (self.read.keys() - self.guessed) | (read.keys() - guessed)
        self.read, self.properties = read | self.read, properties | self.properties
        self.guessed = self.read.keys() - opened
        self.questions |= questions
        self.accesses |= accesses

    def find_spec(self, name: str, path: list[str] | None, *_: object) -> None:
        """Record where a new file would provide the module, or shadow an installed one."""
        if not self.watching or name in sys.stdlib_module_names:
            return
        with self.unwatched():
            for folder in filter(
                self.locate, map(os.fspath, path or [it or "." for it in sys.path])
            ):
                module = Path(folder, name.rpartition(".")[2])
                for file in (module.with_suffix(".py"), module / "__init__.py"):
                    self.note_test(file)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        is_writing = event == "open" and arguments[2] & WRITING
        changes = is_writing or event in CHANGING_EVENTS
        is_program = event in PROGRAM_EVENTS
        may_change = changes or event == "sqlite3.connect"
        if self.refuses_changes and (is_program or (may_change and self.locate(arguments[0]))):
            raise ChangeRefused
        if changes or (event == "os.mkdir" and not os.path.lexists(arguments[0])):
            for path in filter(None, map(self.locate, arguments[: 1 + (event == "os.rename")])):
                self.note_change(path)
        if is_writing:
            is_also_read = not arguments[2] & os.O_TRUNC
            self.note_written(arguments[0], is_also_read=is_also_read)
        elif event == "os.rename":
            self.note_access(self.locate(arguments[0]), is_write=False)
            self.note_written(arguments[1], is_also_read=False)
        elif event == "open":
            self.note_read(arguments[0])
        elif event == "sqlite3.connect":
            self.note_database(arguments[0], False)
        elif event in ("os.listdir", "os.scandir") and not _is_importing(depth=6):
            # Every import lists the chapter's folder, and a new chapter there changes nothing.
            if not _is_reading_metadata() and (directory := self.locate(arguments[0] or ".")):
                self.note_read(directory)
                self.note_property(HIDDEN_NAMES, directory)
        # Many a library starts a program to look around as it is imported.
        elif (is_program or event in NETWORK_EVENTS) and not is_library_loading():
            self.questions.add(UNKNOWABLE)
            if is_program:
                self.note_change(None)
                self.note_every_file()

    def locate(self, name: object) -> Path | None:
        if not isinstance(name, str | bytes | os.PathLike):
            return None
        path = Path(os.path.abspath(os.fsdecode(name)))  # noqa: PTH100
        if path.parent.name == "__pycache__":
            path = path.parent.parent / f"{path.name.split('.')[0]}.py"
        return None if f"{path}{os.sep}".startswith(self.ignored) else path

    def note_read(self, name: object, *, is_guess: bool = False) -> None:
        if not (path := self.locate(name)):
            return
        if not is_guess:
            self.note_access(path, is_write=False)
        # A directory that the chapter created holds only what the chapter put there.
        if path in self.written or (path in self.modified and path.is_dir()):
            return
        if path not in self.read:
            # Taken now, so that an edit made while the chapter runs counts as a change.
            self.read[path] = fingerprint(path)
            self.guessed.add(path)
        if not is_guess:
            self.guessed.discard(path)

    def note_written(self, name: object, *, is_also_read: bool) -> None:
        if path := self.locate(name):
            if is_also_read:
                self.note_access(path, is_write=False)
            else:
                self.read.pop(path, None)
            self.written.add(path)
            self.note_access(path, is_write=True)

    def note_access(self, path: Path | None, *, is_write: bool) -> None:
        if path and (is_write or path in self.modified):
            self.accesses.add((self.monitor.request_id, is_write, path))

    def note_change(self, path: Path | None) -> None:
        for observer in self.change_observers:
            observer(path)
        self.note_modified(path)

    def note_modified(self, path: Path | None) -> None:
        if path not in self.modified:
            self.modified.add(path)
            with self.journal.open("a", encoding="ascii") as journal:
                print(json.dumps(path and str(path)), file=journal)

    def note_property(self, prefix: str, path: Path) -> None:
        if (prefix, path) not in self.properties:
            self.properties[prefix, path] = answer(self.root, f"{prefix}{path}")

    def note_test(self, name: object, *_: object) -> None:
        if not (path := self.locate(name)):
            return
        if path.is_relative_to(self.root) and not path.is_dir():
            self.note_read(path, is_guess=True)
        elif not _is_reading_metadata() and (path.is_relative_to(self.root) or find_author_call()):
            self.note_property(EXISTS, path)

    def note_stat(self, name: object, *_: object) -> None:
        self.note_test(name)
        call = find_author_call()
        if not call or any(it.f_code.co_name not in STAT_FUNCTIONS for it in call.library_frames):
            return
        paths = self.find_open_paths(name) if isinstance(name, int) else [self.locate(name)]
        for path in filter(None, paths):
            self.note_property(METADATA, path)

    def find_open_paths(self, descriptor: int) -> list[Path | None]:
        stat = os.fstat(descriptor)
        return [path for path in self.read if path.exists() and os.path.samestat(path.stat(), stat)]

    def note_database(self, name: object, is_write: bool) -> None:
        if name in ("", ":memory:") or not (path := self.locate(_without_uri(name))):
            return
        if is_write:
            self.note_access(path, is_write=True)
            for suffix in ("", "-journal", "-shm", "-wal"):
                self.note_change(path.with_name(path.name + suffix))
        else:
            # Even a reader creates files beside the database.
            self.note_modified(None)
            self.note_read(path)
            self.note_property(WRITE_AHEAD_LOG, path.with_name(f"{path.name}-wal"))

    def note_database_clock(self, *_: object) -> None:
        self.questions.add(UNKNOWABLE)

    def note_variable(self, _: object, name: str | bytes) -> None:
        question = VARIABLE + (os.fsdecode(name) if isinstance(name, bytes) else str(name))
        if question not in self.questions and find_author_call():
            self.questions.add(question)

    def note_environment(self, _: object) -> None:
        """Libraries list the environment to copy it or to find their settings, which is ignored."""
        if call := find_author_call():
            callers = [module for module in call.modules if module not in ENVIRONMENT_MODULES]
            if not callers or callers[0].startswith("IPython."):
                self.questions.add(UNKNOWABLE)

    def note_file_names(self, code: CodeType) -> None:
        """Compiled code opens files with no audit event, so constants that name one count."""
        if SESSION_MODULE in code.co_consts:
            return  # The build's own call, whose arguments are source code.
        for name in filter(FILE_NAME.fullmatch, iterate_strings(code)):
            if self.locate(name) not in self.modified:
                self.note_read(name)

    def note_compiled_read(self, _: CodeType, callee: object, argument: object) -> bool:
        """Record a path that the author passes to one of `COMPILED_READERS`."""
        if COMPILED_READERS.isdisjoint(sys.modules):
            return False
        if str(getattr(callee, "__module__", "")).partition(".")[0] not in COMPILED_READERS:
            return False
        if is_path := isinstance(argument, str | os.PathLike):
            with self.unwatched(), suppress(OSError, ValueError):
                if Path(argument).is_file():
                    self.note_read(argument)
        return is_path

    def note_every_file(self) -> None:
        for path in files_under(self.root):
            if path.suffix not in PAGE_SUFFIXES:
                self.note_read(path, is_guess=True)

    def from_top(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def finish(self) -> dict[str, Any]:
        """By path from the course's top: fingerprints, what was made, and what a reader needs."""
        self.is_started = False
        if not COMPILED_READERS.isdisjoint(sys.modules):
            self.note_modified(None)
            self.note_every_file()
        # A file that the chapter made is listed too, so that it is made again if it goes missing.
        made = {path: fingerprint(path) for path in self.written if path.is_relative_to(self.root)}
        needed = (
            path for path in self.read.keys() - self.guessed if path.is_relative_to(self.root)
        )
        inputs = {self.from_top(path): it for path, it in (self.read | made).items()}
        for (prefix, path), value in self.properties.items():
            if path in self.modified or not self.modified.isdisjoint(path.parents):
                # The chapter changed it, so the final state is the one that the next build finds.
                value = answer(self.root, f"{prefix}{path}")
            if not path.is_relative_to(self.scratch_directory):
                inputs[prefix + self.from_top(path)] = value
        return {
            "inputs": inputs,
            "questions": sorted(self.questions),
            "made": sorted(map(self.from_top, made)),
            "data": sorted(self.from_top(path) for path in needed if path.is_file()),
            "file_accesses": [
                (request_id, is_write, self.from_top(path))
                for request_id, is_write, path in sorted(self.accesses)
            ],
        }


def _is_importing(depth: int) -> bool:
    near = zip(iterate_frames(), range(depth), strict=False)
    return any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in near)


def _is_reading_metadata() -> bool:
    """A library that asks for its own version searches all of `sys.path`, the course included."""
    modules = map(get_module_name, iterate_frames())
    return any(name.startswith(("importlib.metadata", "importlib_metadata")) for name in modules)


def _without_uri(name: object) -> object:
    """SQLite also takes `file:name?mode=ro`."""
    is_uri = isinstance(name, str) and name.startswith("file:")
    return url2pathname(urlsplit(str(name)).path) if is_uri else name
