"""Putting a finished site in the place of the last one, and deleting only what we wrote."""

import contextlib
import ctypes
import filecmp
import itertools
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

# From Linux's headers: paths are from the working folder, and the two are swapped.
AT_FDCWD, RENAME_EXCHANGE = -100, 2
# In a site: the list of the files that a build put there.
MANIFEST = ".lecture5-files"


def publish(finished: Path, site: Path) -> None:
    set_aside_unlisted(site)
    names = files_in(finished) - {MANIFEST}
    is_link = site.is_symlink() or site.is_junction()
    if is_link or files_in(site, shallow_dots=True) - listed_in(site):
        _update_in_place(finished, site, names)
        return
    staged = _staged(site)
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir()
    for name in names:
        _place(finished / name, site / name, staged / name)
    write_manifest(staged, names)
    if not (site.exists() and _swap(staged, site)):
        try:
            if site.exists():
                site.rename(_retired(site))
            staged.rename(site)
        except PermissionError:
            # Windows moves no folder that a terminal is in, or in which a file is open.
            recover(site)
            _update_in_place(finished, site, names)
    for leftover in (staged, _retired(site)):
        shutil.rmtree(leftover, ignore_errors=True)


def recover(site: Path) -> None:
    """Put the last site back if a build died between the two renames of `publish`."""
    if _retired(site).exists() and not site.exists():
        _retired(site).rename(site)
    shutil.rmtree(_retired(site), ignore_errors=True)


def files_in(folder: Path, *, shallow_dots: bool = False) -> set[str]:
    """A link counts as a file, and with `shallow_dots` so does a folder such as `.git`."""
    found = set()
    for parent, folders, names in os.walk(folder):
        whole = [
            it for it in folders if (shallow_dots and it[0] == ".") or Path(parent, it).is_symlink()
        ]
        folders[:] = [it for it in folders if it not in whole]
        inside = Path(parent).relative_to(folder)
        found |= {(inside / name).as_posix() for name in (*names, *whole)}
    return found


def listed_in(site: Path) -> set[str]:
    if not (site / MANIFEST).is_file():
        return set()
    names = (site / MANIFEST).read_text(encoding="utf-8").splitlines()
    paths = map(PurePosixPath, filter(None, names))
    return {MANIFEST, *(str(it) for it in paths if not it.is_absolute() and ".." not in it.parts)}


def write_manifest(site: Path, names: Iterable[str]) -> None:
    draft = site / f"{MANIFEST}.new"
    draft.write_bytes("".join(f"{name}\n" for name in sorted(set(names) - {MANIFEST})).encode())
    draft.replace(site / MANIFEST)


def remove_files(site: Path, names: Iterable[str]) -> None:
    for name in names:
        with contextlib.suppress(OSError):
            (site / name).unlink()
            for folder in PurePosixPath(name).parents[:-1]:
                (site / folder).rmdir()


def set_aside_unlisted(site: Path) -> None:
    """Another tool's site can be neither deleted nor left to be published beside ours."""
    ours = listed_in(site)
    # Stock Sphinx leaves this file, and may have written over a site of ours.
    is_sphinxs = (site / ".buildinfo").exists() and ".buildinfo" not in ours
    if not (is_sphinxs or (not ours and (site / "_static").exists())):
        return
    places = (site.with_name(f"{site.name}-before-{number}") for number in itertools.count(1))
    aside = next(place for place in places if not place.exists())
    aside.mkdir()
    for entry in list(site.iterdir()):
        if entry.name == ".buildinfo" or not entry.name.startswith((".", "CNAME")):
            shutil.move(entry, aside / entry.name)


def _update_in_place(finished: Path, site: Path, names: set[str]) -> None:
    """For a folder that is a link or holds other files, each file is replaced on its own."""
    site.resolve().mkdir(parents=True, exist_ok=True)
    before = listed_in(site) - {MANIFEST}
    draft = ".lecture5-draft"
    write_manifest(site, before | names | {draft})
    # Pages last, so that what they load is already there.
    for name in sorted(names, key=lambda name: name.endswith(".html")):
        if not _is_same(finished / name, site / name):
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(finished / name, site / draft)
            (site / draft).replace(site / name)
    remove_files(site, before - names)
    write_manifest(site, names)


def _staged(site: Path) -> Path:
    return site.with_name(".staged")


def _retired(site: Path) -> Path:
    return site.with_name(".retired")


def _is_same(new: Path, published: Path) -> bool:
    filecmp.clear_cache()  # It goes by size and date.
    return published.is_file() and filecmp.cmp(new, published, shallow=False)


def _place(new: Path, published: Path, target: Path) -> None:
    """Link to the published file if it is this very one. Sphinx's own are rewritten in place."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if _is_same(new, published):
        with contextlib.suppress(OSError):  # A disk without links.
            target.hardlink_to(published)
            return
    shutil.copy2(new, target)


def _swap(one: Path, other: Path) -> bool:
    """Exchange two folders in one step, where the system can."""
    exchange = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    arguments = (AT_FDCWD, os.fsencode(one), AT_FDCWD, os.fsencode(other), RENAME_EXCHANGE)
    return exchange is not None and exchange(*arguments) == 0
