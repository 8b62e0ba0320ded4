"""Check that requirements.txt is whole, and needs no compiler, on each platform that we name."""

import os
import subprocess
import sys

from prerequisites import ROOT, python

OLDEST_MACOS = "12.0"
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
)


def fault(platform: str) -> str:
    target = ["--python-platform", platform, "--python-version", python(), "--only-binary", ":all:"]
    output = ["--quiet", "--no-header", "--no-annotate", "--no-emit-package", "pip"]
    result = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", *target, *output],
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
        capture_output=True,
        encoding="utf-8",
    )
    if result.returncode:
        return result.stderr or "uv failed"
    pinned = (ROOT / "requirements.txt").read_text(encoding="utf-8").split()
    loose = [each for each in result.stdout.split() if each not in pinned]
    return f"not pinned: {', '.join(loose)}" if loose else ""


if __name__ == "__main__":
    faults = {it: fault(it) for it in PLATFORMS}
    for platform, found in faults.items():
        print(f"{platform}: {found or 'wheels alone'}")
    sys.exit(any(faults.values()))
