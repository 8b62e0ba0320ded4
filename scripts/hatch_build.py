"""What building or installing the package takes, beyond copying its Python."""

import subprocess
from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface):  # type: ignore[type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # pip would compile the pinned libraries before it looked at `requires-python`.
        prerequisites = run_path(str(Path(__file__).with_name("prerequisites.py")))
        prerequisites["check"]()
        for arguments in (["ci", "--no-audit", "--no-fund"], ["run", "bundle"]):
            subprocess.run([prerequisites["NPM"], *arguments], cwd=self.root, check=True)
        if self.target_name == "wheel" and version != "editable":
            # `lecture5 new` hands these pins on to a course.
            build_data["force_include"]["requirements.txt"] = "lecture5/requirements.txt"
