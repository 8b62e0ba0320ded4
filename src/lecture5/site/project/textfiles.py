"""Reading the files that authors write."""

import re
from pathlib import Path
from typing import Any

import yaml

from .problems import CourseError

MAX_BYTES = 100_000_000
# Where it would change the meaning: in the indent, or after a dash or a name's colon.
ODD_SPACE = re.compile(r"(?m)^ *(?:-|(?:- )?[\w-]+:)?[\u00a0\u3000]")


def read_text(path: Path, name: str) -> str:
    """The text of `path`, which messages call `name`."""
    try:
        if path.stat().st_size > MAX_BYTES:
            limit = f"The limit is {MAX_BYTES // 10**6} MB"
            raise CourseError(name, 0, f"This file is too large. {limit}: split it.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CourseError(name, line, "This file is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise CourseError(name, 0, f"This file cannot be read: {error.strerror}.") from None


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """YAML would keep the last of two settings with one name, and drop the other unseen."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"`{key.value}` stands twice", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_mapping(text: str, name: str, first_line: int = 1) -> dict[str, Any]:
    """The settings in a piece of YAML that starts at `first_line` of the file `name`."""
    advice = "Write each `name: value` once, with an ASCII colon and space, and indent with spaces."
    if odd := ODD_SPACE.search(text):
        line = first_line + text.count("\n", 0, odd.end())
        raise CourseError(name, line, "This line has a no-break or full-width space. Retype it.")
    try:
        mapping = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = first_line + (mark.line if mark else 0)
        cause = getattr(error, "problem", error)
        raise CourseError(name, line, f"This is not valid YAML: {cause}. {advice}") from None
    if not isinstance(mapping, dict | None):
        raise CourseError(name, first_line, f"Settings are expected here. {advice}")
    return mapping or {}


def line_of(needle: str, text: str) -> int:
    """The first line of `text` that holds `needle` as a whole word, or 0."""
    match = re.search(rf"(?<![\w/-]){re.escape(needle)}(?![\w/-])", text)
    return text.count("\n", 0, match.start()) + 1 if match else 0
