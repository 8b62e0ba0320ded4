"""The data files that a course lets its readers have, and an archive to carry them."""

import io
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile, ZipInfo

from .fingerprints import files_under, is_ours
from .problems import CourseError
from .settings import CONFIG, Settings
from .textfiles import line_of, read_text

# A chapter's source may hold solutions, so no pattern takes one in.
PAGE_SUFFIXES = (".md", ".ipynb", ".rst")


def shared_files(root: Path, settings: Settings) -> list[str]:
    """By their paths from the course's top."""
    found: set[str] = set()
    for pattern in settings.share:
        parts = Path(pattern.replace("\\", "/").lstrip("/")).parts
        matches = root.glob("/".join(parts)) if parts and ".." not in parts else ()
        files = (file for it in matches for file in (files_under(it) if it.is_dir() else [it]))
        paths = [file.relative_to(root) for file in files if file.suffix not in PAGE_SUFFIXES]
        names = {path.as_posix() for path in paths if all(map(is_ours, path.parts))}
        if not names:
            line = line_of("share:", read_text(root / CONFIG, CONFIG))
            message = f"`{pattern}` names no data file in the course. Paths start at its top."
            raise CourseError(CONFIG, line, message)
        found |= names
    return sorted(found)


def zipped(files: Mapping[str, bytes], compression: int = ZIP_STORED) -> bytes:
    """Undated, so that the same files always give the same bytes."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], compression)
    return buffer.getvalue()
