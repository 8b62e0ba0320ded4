"""Where a course keeps its copies of images from other hosts."""

from pathlib import Path

from .fingerprints import digest, is_ours

FOLDER = "_remote"


def folder_for(address: str) -> str:
    return f"{FOLDER}/{digest(address)}"


def copy_of(address: str, root: Path) -> str | None:
    """The copy's path from the course's top."""
    folder = folder_for(address)
    names = sorted(file.name for file in (root / folder).glob("*") if is_ours(file.name))
    return f"{folder}/{names[0]}" if names else None
