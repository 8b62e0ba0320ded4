"""The course's shared data files, as the browser's Python finds them."""

import os
import site
from pathlib import Path

# Where the pack of data is unpacked, among the packages, and its note of the chapter's folder.
COURSE, CHAPTER_FOLDER = "lecture5-course", ".chapter"


def enter_chapter_folder() -> None:
    """Start from fresh copies, whatever the last run did to them."""
    original = Path(site.getsitepackages()[0], COURSE)
    if original.exists():
        import shutil
        import tempfile

        copy = Path(tempfile.gettempdir(), COURSE)
        os.chdir(copy.parent)
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(original, copy)
        folder = copy / (original / CHAPTER_FOLDER).read_text(encoding="utf-8")
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
