"""The results of the last few versions of each chapter's code, a file each."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode

from ..project.fingerprints import digest, unchanged

VERSIONS_KEPT = 8


class Run(NamedTuple):
    # A cell for each step of the chapter's program, with its outputs.
    notebook: NotebookNode
    # What the kernel's `InputLog` reported.
    files: dict[str, Any]


class Cache:
    def __init__(self, root: Path, environment: str) -> None:
        self.root, self.environment = root, environment

    def _path(self, file: str, program: object) -> Path:
        # In a copy of the course, a path that leaves it means another file.
        name = f"{digest(self.root, self.environment, program)}.json"
        return self.root / "_build" / ".cells" / digest(file) / name

    def find(self, file: str, program: object) -> Run | None:
        try:
            run = Run(*json.loads(self._path(file, program).read_bytes(), object_hook=NotebookNode))
        except OSError, ValueError:
            return None  # Never run, or half written by a build that was killed.
        return run if unchanged(self.root, run.files["inputs"]) else None

    def keep(self, file: str, program: object, run: Run) -> None:
        path = self._path(file, program)
        path.parent.mkdir(parents=True, exist_ok=True)
        by_age = sorted(path.parent.iterdir(), key=lambda each: -each.stat().st_mtime_ns)
        for old in by_age[VERSIONS_KEPT - 1 :]:
            old.unlink()
        path.write_text(json.dumps(run), encoding="ascii")
