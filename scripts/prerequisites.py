"""What installing from source needs. Old Pythons run this too, to be told that they are old."""

import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NPM = shutil.which("npm") or ""


def python() -> str:
    return (ROOT / ".python-version").read_text(encoding="utf-8").strip()


def check() -> None:
    needed, here = python(), f"{sys.version_info[0]}.{sys.version_info[1]}"
    if here != needed:
        command = f"make PYTHON=python{needed} site"
        if sys.platform == "win32":
            command = rf"py -{needed} scripts\make.py site"
        sys.exit(
            f"lecture5 needs Python {needed}, and this is Python {here}. "
            f"Install Python {needed} beside it and use that one. In a clone: {command}"
        )
    if sys.maxsize < 2**32:
        sys.exit("lecture5 needs a 64-bit Python, and this one is 32-bit.")
    if not NPM:
        sys.exit(
            "Installing lecture5 from its source needs Node.js 26 or later (https://nodejs.org), "
            "and npm was not found. Install Node.js, or a lecture5 wheel, which needs no Node."
        )
