"""The files that a reader downloads to run code."""

import io
import json
import posixpath
import re
import tarfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import Distribution, distribution
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from filelock import FileLock
from platformdirs import user_cache_path

from ...project.fingerprints import PACKAGE, digest, files_under, fingerprint, fingerprint_all
from ...project.sharing import zipped
from ...runtime.browser.files import CHAPTER_FOLDER, COURSE
from ...runtime.browser.limits import BOKEH_MODULES, HELPER_MODULES, RARE_MODULES, TABLE_MODULES
from . import compression
from .registries import PYODIDE, WHEELS, fetch_tarball, kept_wheel

# Each file's content, by its name. Archives are not compressed: a pack is, as one whole.
Files = dict[str, bytes]

UNUSED = re.compile(
    r"(^|/)(tests|__pycache__|include|_examples|_pyinstaller|f2py)/"
    r"|\.(pyi|pyx|pxd|typed|a|c|h|cpp|pc|ini)$|_tests\.cpython|dist-info/RECORD$"
    r"|^bokeh/(command|sampledata|server|sphinxext)/"
    r"|^narwhals/(_(arrow|dask|duckdb|ibis|pandas_like|polars|spark_like|sql)|testing)/"
)
# Of the generator, the browser needs only these.
SITE_MODULES = re.compile(
    r"site/(__init__|runtime/(__init__|markup|kernel/(__init__|bokeh_output)|browser/\w+))\.py"
)


def cache_folder() -> Path:
    return user_cache_path("lecture5") / "python"


def packs(root: Path, work: Path, progress: Callable[[str], None]) -> dict[str, Path]:
    """Each pack's file, named by its content. Raises `FetchError`."""
    recipe = (fingerprint(__file__), fingerprint(compression.__file__), compression.HAS_XZ)

    def runtime() -> Files:
        progress("Fetching Python for the page. This happens once.")
        return _runtime(root)

    installed = {"bokeh": BOKEH_MODULES, "tables": TABLE_MODULES, "helpers": HELPER_MODULES}

    def libraries() -> Files:
        return {pack: _installed(modules) for pack, modules in installed.items()}

    versions = [(name, distribution_of(name).version) for it in installed.values() for name in it]
    shared = {
        digest(recipe, PYODIDE, WHEELS, RARE_MODULES): runtime,
        digest(recipe, versions): libraries,
    }
    # The libraries are compressed while the runtime is on its way.
    with ThreadPoolExecutor() as pool:
        made = pool.map(_cached, [cache_folder() / name for name in shared], shared.values())
        found = {name: path for each in made for name, path in each.items()}
    own = _own_files()
    return found | _cached(
        work / fingerprint_all(own), lambda: {"lecture5": _archive(own, PACKAGE.parent)}
    )


def data_pack(root: Path, work: Path, chapter: str, files: list[str]) -> dict[str, Path]:
    """The shared files that a chapter reads."""

    def make() -> Files:
        contents = {f"{COURSE}/{file}": (root / file).read_bytes() for file in files}
        folder = posixpath.dirname(chapter).encode()
        return {"data": zipped(contents | {f"{COURSE}/{CHAPTER_FOLDER}": folder})}

    name = digest(chapter, files, fingerprint_all(root / file for file in files))
    return _cached(work / name, make) if files else {}


def _cached(folder: Path, make: Callable[[], Files]) -> dict[str, Path]:
    if found := _listed(folder):
        return found
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if found := _listed(folder):
            return found
        index, contents = {}, make()
        with ThreadPoolExecutor() as pool:
            compressed = pool.map(compression.compressed, contents, contents.values())
        for name, packed in zip(contents, compressed, strict=True):
            # Every host knows `.bin`. Some would mark `.gz` for the browser to unpack unseen.
            file = f"{name}-{digest(packed)}.bin"
            (folder / file).write_bytes(packed)
            index[name] = (file, len(packed))
        (folder / "index.json").write_text(json.dumps(index))
    return _listed(folder)


def _listed(folder: Path) -> dict[str, Path]:
    """Nothing, unless every file is there and whole: a build may be killed, or a cache swept."""
    try:
        index = json.loads((folder / "index.json").read_text())
        if all((folder / file).stat().st_size == size for file, size in index.values()):
            return {name: folder / file for name, (file, _) in index.items()}
    except OSError, ValueError:
        pass
    return {}


def _runtime(root: Path) -> Files:
    with ThreadPoolExecutor() as pool:
        wheels = {pin.name: pool.submit(kept_wheel, pin) for pin in WHEELS}
        content = fetch_tarball(PYODIDE, root)
    with tarfile.open(fileobj=io.BytesIO(content)) as tarball:
        files = {each.name: file.read() for each in tarball if (file := tarball.extractfile(each))}
    archives = {name: _wheel(wheel.result().read_bytes()) for name, wheel in wheels.items()}
    archives["stdlib"] = _unzip(files["package/python_stdlib.zip"])
    archives["rare"] = {
        name: archive.pop(name)
        for archive in archives.values()
        for name in [*archive]
        if _is_rare(name)
    }
    lock = {"info": json.loads(files["package/pyodide-lock.json"])["info"], "packages": {}}
    return {
        "loader": files["package/pyodide.mjs"],
        "module": files["package/pyodide.asm.mjs"],
        "wasm": files["package/pyodide.asm.wasm"],
        "lock": json.dumps(lock).encode(),
        **{name: zipped(archive) for name, archive in archives.items()},
    }


def _is_rare(file: str) -> bool:
    dotted = file.replace("/", ".")
    return any(dotted.startswith(f"{module}.") for module in RARE_MODULES)


def _wheel(wheel: bytes) -> Files:
    files = _unzip(wheel)
    return {name: files[name] for name in files if "/licenses/" in name or _is_used(name)}


def distribution_of(module: str) -> Distribution:
    return distribution("pyyaml" if module == "yaml" else module)


def _installed(modules: tuple[str, ...]) -> bytes:
    """Pure Python from the build's own environment, so that Bokeh matches the site's BokehJS."""
    files: Files = {}
    for module in modules:
        spec = find_spec(module)
        assert spec and spec.origin
        folder = Path(spec.origin).parent
        for path in files_under(folder):
            name = path.relative_to(folder.parent).as_posix()
            # The compiled parts of MarkupSafe and PyYAML are optional.
            if _is_used(name) and path.suffix not in (".so", ".pyd"):
                files[name] = path.read_bytes()
        for record in distribution_of(module).files or []:
            if record.parts[0].endswith("dist-info") and re.match("METADATA|LICEN", record.name):
                files[record.as_posix()] = record.read_binary()
    return zipped(files)


def _own_files() -> list[Path]:
    names = {path: path.relative_to(PACKAGE).as_posix() for path in files_under(PACKAGE)}
    return [
        path
        for path, name in names.items()
        if path.suffix in (".py", ".html")
        and (not name.startswith("site/") or SITE_MODULES.fullmatch(name))
    ]


def _archive(paths: list[Path], top: Path) -> bytes:
    return zipped({path.relative_to(top).as_posix(): path.read_bytes() for path in paths})


def _is_used(name: str) -> bool:
    return not UNUSED.search(name)


def _unzip(content: bytes) -> Files:
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
