"""Solutions in files that are published as they are, without being parsed."""

import re
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, is_zipfile

MARK = re.compile(
    rb"(?i:\{solution(-start)?\}|\.\. solution::|BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)"
    rb"""|\btags?"?\s*[:=]\s*\[[^\]]{0,500}\bsolution\b|"solution": *true"""
    rb"|(:tags:.{0,200}|# ?\| *(tags:.{0,200}|- *))\bsolution\b"
    rb"|\*\*solution:?\*\*|:answer: |:correct:\s)"
    rb"|# ?(SOLUTION|HIDDEN)\b"
)
# Every match of MARK contains one of these, and a substring search is far faster than MARK.
KEYWORDS = (b"solution", b"hidden", b"mark scheme", b":answer:", b":correct:")
CHUNK_BYTES = 2**20
# Longer than any match of MARK in UTF-32, so that none is lost at the boundary of two chunks.
OVERLAP_BYTES = 4096


def has_solution_mark(content: bytes) -> bool:
    """The marks are ASCII, so removing NUL bytes finds them in UTF-16 and UTF-32 too."""
    content = content.replace(b"\0", b"")
    lowered = content.lower()
    return any(keyword in lowered for keyword in KEYWORDS) and bool(MARK.search(content))


def holds_solution(path: Path) -> bool:
    """Return whether the file at `path`, or a member if it is a ZIP archive, marks a solution."""
    with path.open("rb") as file:
        if _scan_stream(file):
            return True
        if not is_zipfile(file):
            return False
        try:
            with ZipFile(file) as archive:
                return any(_scan_stream(archive.open(member)) for member in archive.infolist())
        except BadZipFile, RuntimeError:
            # Corrupt or encrypted, so that a student cannot extract it either.
            return False


def _scan_stream(stream: IO[bytes]) -> bool:
    overlap = b""
    for chunk in iter(partial(stream.read, CHUNK_BYTES), b""):
        if has_solution_mark(overlap + chunk):
            return True
        overlap = chunk[-OVERLAP_BYTES:]
    return False


def leak_message(file: str) -> str:
    advice = "Publish a copy without it, or list the file in _toc.yml as a chapter."
    return f"{file} holds a solution, which this edition must not publish. {advice}"
