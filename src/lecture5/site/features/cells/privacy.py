"""Keeping this machine's folders and memory addresses out of everything that code produces."""

import re
import sys
from pathlib import Path
from typing import Any

from ...build.drafts import Draft
from ...project.fingerprints import PACKAGE

# From the start of a word only, or a long word such as a sound's bytes is scanned over and over.
KERNEL_FILE = re.compile(r"(?<![^\s\"'])[^\s\"']*ipykernel_\d+[/\\]\d+\.py")
ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>|&gt;)")


def anonymize_results(draft: Draft) -> None:
    """Rewrite every string in the outputs, widgets and expression values of `draft`."""
    aliases = _get_directory_aliases(draft.root)

    def anonymize(value: Any) -> Any:
        if isinstance(value, str):
            return _anonymize_text(value, aliases)
        if isinstance(value, dict):
            return type(value)({anonymize(key): anonymize(item) for key, item in value.items()})
        return list(map(anonymize, value)) if isinstance(value, list) else value

    results = draft.results
    results.outputs, results.values, results.widgets = map(
        anonymize, (results.outputs, results.values, results.widgets)
    )


def _get_directory_aliases(root: Path) -> dict[str, str]:
    """Return each private directory, longest first, with the text that replaces it."""
    aliases = {Path(sys.base_prefix): "<python>", Path(sys.prefix): "<python>", PACKAGE: "lecture5"}
    aliases |= {root: ".", Path.home(): "~"}
    # On Windows, `repr` of a Path has forward slashes, and `repr` of a str doubles backslashes.
    spellings = {
        spelling: alias
        for path, alias in aliases.items()
        for spelling in (str(path), path.as_posix(), str(path).replace("\\", "\\\\"))
        if path.name
    }
    return dict(sorted(spellings.items(), key=lambda item: -len(item[0])))


def _anonymize_text(text: str, aliases: dict[str, str]) -> str:
    text = KERNEL_FILE.sub("<cell>", text) if "ipykernel_" in text else text
    text = ADDRESS.sub("", text) if " at 0x" in text else text
    for directory, alias in aliases.items():
        if directory in text:
            text = re.sub(rf"(?<![\w.+]){re.escape(directory)}(?![\w+-])", alias, text)
    return text
