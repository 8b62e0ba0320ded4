"""Set up .venv if needed, then do one of: site, serve, test, test-engines, benchmark."""

# Written so that Python 3.6 gets as far as being told that it is too old.

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from prerequisites import NPM, ROOT, check, python

VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
LECTURE5 = [PYTHON, "-m", "lecture5.site"]
CHROMIUM = [PYTHON, "scripts/chromium.py"]
TASKS = {
    "site": [[*LECTURE5, "build"]],
    "serve": [[*LECTURE5, "serve"]],
    "test": [
        CHROMIUM,
        [PYTHON, "-m", "ruff", "check"],
        [PYTHON, "-m", "ruff", "format", "--check"],
        [PYTHON, "-m", "mypy"],
        [NPM, "run", "--silent", "lint"],
        [PYTHON, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"],
    ],
    "test-engines": [
        [PYTHON, "scripts/engines.py"],
        [PYTHON, "-m", "pytest", "tests/engines/test_main_paths.py"],
    ],
    "benchmark": [CHROMIUM, [PYTHON, "-m", "benchmarks"]],
}


def run(command: "list[str]") -> None:
    status = subprocess.call(command, cwd=ROOT)
    if status:
        sys.exit(status)


def run_if_changed(
    name: str, sources: "Iterable[Path]", result: Path, command: "list[str]"
) -> None:
    state = hashlib.sha256(os.fsencode(ROOT))
    for path in sorted(sources):
        state.update(os.fsencode(path) + path.read_bytes())
    stamp = VENV / f"{name}.stamp"
    if not (result.exists() and stamp.exists() and stamp.read_text() == state.hexdigest()):
        print(f"Setting up: {name}", flush=True)
        run(command)
        stamp.write_text(state.hexdigest())


def has_environment() -> bool:
    """One that is half made, or that an earlier Python made, has to be made anew."""
    if not Path(PYTHON).with_name("activate").exists():
        return False
    settings = (VENV / "pyvenv.cfg").read_text(encoding="utf-8")
    return bool(re.search(rf"(?m)^version\w* = {python()}\b", settings))


def set_up(requirements: str) -> None:
    check()
    if not has_environment():
        run([sys.executable, "-m", "venv", "--clear", str(VENV)])
    declared = [*ROOT.glob("requirements*.txt"), ROOT / "pyproject.toml", *ROOT.glob("package*")]
    install = [PYTHON, "-m", "pip", "install", "--quiet", "-r", requirements]
    run_if_changed(requirements, declared, ROOT / "node_modules", install)
    assets = ROOT / "src" / "lecture5" / "assets"
    browser_code = [
        path
        for path in (ROOT / "src").rglob("*")
        if path.suffix in (".js", ".css") and not path.is_relative_to(assets)
    ]
    bundle = [NPM, "run", "--silent", "bundle"]
    run_if_changed("bundle", [*browser_code, *ROOT.glob("scripts/*.mjs")], assets, bundle)


if __name__ == "__main__":
    task = "".join(sys.argv[1:])
    if task not in TASKS:
        sys.exit(__doc__)
    try:
        set_up("requirements.txt" if task in ("site", "serve") else "requirements-dev.txt")
        for step in TASKS[task]:
            run(step)
    except KeyboardInterrupt:
        sys.exit(130)
