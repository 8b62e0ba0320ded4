"""Running and timing commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
SCRATCH = ROOT / "_build" / "benchmark"
PROBES = Path(__file__).with_name("probes.js")
LECTURE5 = (sys.executable, "-m", "lecture5.site")
STOCK = (str(Path(sys.executable).with_name("jupyter-book")),)
# Both sides get compiled bytecode, as they would on a user's machine.
ENVIRONMENT = {name: it for name, it in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT["QUARTO_PYTHON"] = sys.executable
# As on Windows and macOS.
WITHOUT_FORK = {"LECTURE5_NO_FORK": "1"}


def run(*command: str | Path, **variables: str) -> str:
    result = subprocess.run(
        command, env=ENVIRONMENT | variables, capture_output=True, encoding="utf-8"
    )
    if result.returncode:
        sys.exit(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def seconds(*command: str | Path, **variables: str) -> float:
    started = time.perf_counter()
    run(*command, **variables)
    return time.perf_counter() - started


def typical(measure: Callable[[int], float], rounds: int = 3) -> float:
    """The median of `measure(1)`, `measure(2)` and so on."""
    return median(measure(number) for number in range(1, rounds + 1))
