"""Under `lecture5 serve`: whether an author has saved other code while a chapter runs."""

import re
from contextlib import suppress

from ..project.fingerprints import files_under, fingerprint
from ..project.problems import CourseError
from ..project.textfiles import read_text
from ..source.chapter import Chapter
from ..source.fences import fences_in

# A version of a module restarts a chapter only once, as it may be the chapter that writes it.
_heeded: set[tuple[str, str]] = set()


def is_superseded(chapter: Chapter, started: float) -> bool:
    """The new code may mend an endless loop, so the old is not waited for."""
    return _has_new_cells(chapter) or _has_new_module(chapter, started)


def _has_new_cells(chapter: Chapter) -> bool:
    try:
        saved = read_text(chapter.root / chapter.file, chapter.file)
        before, after = (
            [fence.content for fence in fences_in(text, chapter.file) if fence.name == "code-cell"]
            for text in (chapter.text, saved)
        )
    except CourseError:
        return True
    return before != after


def _has_new_module(chapter: Chapter, started: float) -> bool:
    words = set(re.findall(r"\w+", "\n".join(cell.code for cell in chapter.cells)))
    for path in files_under(chapter.root):
        if path.suffix == ".py" and not words.isdisjoint({path.stem, path.parent.name}):
            with suppress(OSError):
                version = (chapter.file, fingerprint(path))
                if path.stat().st_mtime > started and version not in _heeded:
                    _heeded.add(version)
                    return True
    return False
