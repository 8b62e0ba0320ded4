"""`_build/pdf`, where a new PDF replaces only an unchanged earlier print of itself."""

import json
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..project.fingerprints import fingerprint

# By file name: the fingerprint of the PDF as it was written, and whether it has solutions.
RECORD = ".lecture5-pdfs"


class PdfDirectory:
    def __init__(self, path: Path) -> None:
        self.path, record = path, path / RECORD
        self.record = json.loads(record.read_bytes()) if record.exists() else {}

    def add(self, source: Path, name: str, *, has_solutions: bool) -> Iterator[str]:
        """Move `source` to the file `name`, and yield a message for each file that is affected."""
        self.path.mkdir(exist_ok=True)
        target = self.path / name
        if target.exists():
            written_fingerprint, had_solutions = self.record.get(name, (None, False))
            if fingerprint(target) != written_fingerprint:
                names = (f"{target.stem}.edited-{number}.pdf" for number in count(1))
                kept = next(self.path / it for it in names if not (self.path / it).exists())
                target.rename(kept)
                yield f"{name} had been changed, so it is kept as {kept}"
            elif had_solutions and not has_solutions:
                yield from self.add(target, f"{target.stem}.solutions.pdf", has_solutions=True)
        shutil.move(source, target)
        self.record[name] = [fingerprint(target), has_solutions]
        staged = self.path / f"{RECORD}.part"
        staged.write_text(json.dumps(self.record), encoding="ascii")
        staged.replace(self.path / RECORD)
        yield f"Wrote {target}"
