"""Digests of what a page is made from. Contents decide what is stale; clocks never do."""

import hashlib
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from stat import S_IFMT, S_ISDIR, S_ISREG

PACKAGE = Path(__file__).parents[2]
ASSETS = PACKAGE / "assets"
MISSING = "missing"
NOT_COURSE_FOLDERS = {"_build", "node_modules", "__pycache__"}
# Hidden, yet an author's: web hosts read them.
HOST_FILES = (".htaccess", ".nojekyll", ".well-known")
# A file changed this recently could change again without its time stamps moving.
UNSETTLED_NS = 2_000_000_000

# The network, the clock or another program. Each build asks again, and a preview asks once.
UNKNOWABLE = ":unknowable"
VARIABLE = ":variable "
# Prefixes of a path: its file type; its mode, size and times; an SQLite write-ahead log's content.
EXISTS, METADATA, WRITE_AHEAD_LOG = ":exists ", ":metadata ", ":wal "
# The names in a directory that `fingerprint` leaves out.
HIDDEN_NAMES = ":hidden "

_this_process = os.urandom(8).hex()
_known: dict[tuple[object, ...], str] = {}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def fingerprint(path: Path | str) -> str:
    """A digest of a file's bytes, or of the names in a folder."""
    try:
        # Thousands of files pass through here in each build, and pathlib would double the time.
        stat = os.stat(path)  # noqa: PTH116
        if S_ISDIR(stat.st_mode):
            return digest(sorted(it.name for it in Path(path).iterdir() if is_ours(it.name)))
        if not S_ISREG(stat.st_mode):
            return MISSING
        stamp = (os.fspath(path), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        if stamp in _known:
            return _known[stamp]
        with Path(path).open("rb") as file:
            result = hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError, ValueError:
        return MISSING
    if time.time_ns() - max(stat.st_mtime_ns, stat.st_ctime_ns) > UNSETTLED_NS:
        _known[stamp] = result
    return result


def unchanged(root: Path, inputs: Mapping[str, str]) -> bool:
    return all(answer(root, name) == known for name, known in inputs.items())


def answer(root: Path, name: str) -> str:
    """The state of an input, which is a file unless its name starts with a colon."""
    if name == UNKNOWABLE:
        return _this_process
    if name.startswith(VARIABLE):
        return digest(os.environ.get(name.removeprefix(VARIABLE)))
    if name.startswith(EXISTS):
        stat = _stat_file(root / name.removeprefix(EXISTS))
        return str(S_IFMT(stat.st_mode)) if stat else MISSING
    if name.startswith(METADATA):
        stat = _stat_file(root / name.removeprefix(METADATA))
        fields = stat and (stat.st_mode, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        return digest(fields)
    if name.startswith(HIDDEN_NAMES):
        paths = (root / name.removeprefix(HIDDEN_NAMES)).glob("*")
        return digest(sorted(path.name for path in paths if not is_ours(path.name)))
    if name.startswith(WRITE_AHEAD_LOG):
        # A reader creates an empty log, which is equivalent to none.
        stat = _stat_file(path := root / name.removeprefix(WRITE_AHEAD_LOG))
        return fingerprint(path) if stat and stat.st_size else MISSING
    return fingerprint(root / name)


def _stat_file(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError, ValueError:
        return None


def is_ours(name: str) -> bool:
    """Whether a file or folder of this name can be an author's, and not a tool's."""
    return (not name.startswith(".") or name in HOST_FILES) and name not in NOT_COURSE_FOLDERS


def files_under(folder: Path) -> Iterator[Path]:
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        # A link may lead back to a folder above it.
        if (real := os.path.realpath(parent)) in seen:
            folders[:] = []
            continue
        seen.add(real)
        folders[:] = sorted(filter(is_ours, folders)) if "pyvenv.cfg" not in names else []
        yield from map(Path(parent).joinpath, sorted(filter(is_ours, names)))


def fingerprint_all(paths: Iterable[Path]) -> str:
    return digest([(path.name, fingerprint(path)) for path in paths])


def python_environment() -> str:
    """Changes with Python, with any installed package's version and with lecture5's code."""
    installed = sorted(
        (record.name, fingerprint(record / "RECORD"))
        for folder in set(sys.path)
        for record in Path(folder).glob("*.dist-info")
    )
    code = (path for path in files_under(PACKAGE) if path.suffix == ".py")
    return digest(sys.version, installed, fingerprint_all(code))
