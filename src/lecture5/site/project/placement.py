"""Rejecting a setting of lecture5 that stands where it has no effect.

Ignoring a misplaced `withhold:` would publish the solutions, so this is never a warning.
"""

import re
from collections.abc import Iterator

import yaml

from .problems import CourseError

CONFIG = "_config.yml"
SECTION = "lecture5"
# The settings that decide what is published, each with an example value.
PUBLICATION_SETTINGS = {
    "withhold": "[week2, an-exercise]",
    "solutions": "false",
    "self_check": "true",
    "notes": "true",
    "share": "[data/*.csv]",
}
# Mappings whose keys the author or an extension names freely.
USER_MAPPINGS = {"substitutions", "myst_substitutions", "local_extensions"}
SPHINX_PATH = ("sphinx", "config")
# Quarto's course-wide options for hiding, which work only in a chapter's front matter.
HIDING_OPTIONS = ("echo", "include", "output")

KeyPath = tuple[str, ...]


def format_layout(name: str = "withhold", value: str = "") -> str:
    """Return advice that shows setting `name` at its correct indentation."""
    example = f"{SECTION}:\n  {name}: {value or PUBLICATION_SETTINGS.get(name, '…')}"
    return f"Write it in {CONFIG}, indented under a single `{SECTION}:`, like this:\n{example}"


def check_setting_placement(text: str, file: str, first_line: int = 1) -> None:
    """Raise `CourseError` for a misplaced or duplicated setting in the YAML `text`.

    `text` starts at `first_line` of `file`; 0 means that it has no lines. Invalid YAML is left
    for `read_mapping` to report.
    """
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        return
    seen_paths: set[KeyPath] = set()
    section_line = 0
    for path, key, value in _iterate_entries(root, (), set()):
        line = first_line and first_line + key.start_mark.line
        # Also matches `Self-check`, and `lecture5.withhold` written as one key.
        name = re.split("[.:：]", path[-1])[-1].strip().lower().replace("-", "_")
        is_in_section = file == CONFIG and path[0] == SECTION and len(path) <= 2
        if is_in_section and path in seen_paths:
            layout = format_layout(name) if path[1:] else format_layout()
            message = f"`{path[-1]}` stands twice, and YAML keeps only one. Merge them."
            raise CourseError(file, line, f"{message} {layout}")
        seen_paths.add(path)
        if name in PUBLICATION_SETTINGS and not is_in_section:
            if file != CONFIG:
                location = "in this file"
            else:
                location = f"under `{': '.join(path[:-1])}:`" if path[1:] else "at the top level"
            message = f"`{path[-1]}` belongs under `{SECTION}:`, and has no effect {location}."
            raise CourseError(file, line, f"{message} {format_layout(name, _format_value(value))}")
        if file != CONFIG and path == (SECTION,):
            section_line = line or -1
        is_hiding = name in HIDING_OPTIONS and _format_value(value).lower() == "false"
        if file == CONFIG and path[:-1] == ("execute",) and is_hiding:
            advice = f"Write it in each chapter's front matter, or as `#| {name}: false` in a cell."
            raise CourseError(file, line, f"`execute: {name}` hides nothing here. {advice}")
    if section_line:
        message = f"`{SECTION}:` has no effect in this file. Move its settings to {CONFIG}."
        raise CourseError(file, max(section_line, 0), message)


def _iterate_entries(
    node: yaml.Node | None, path: KeyPath, visited: set[int]
) -> Iterator[tuple[KeyPath, yaml.Node, yaml.Node]]:
    """Yield the path, key and value of each entry. `visited` stops at YAML's aliases."""
    is_user_mapping = path and (path[-1] in USER_MAPPINGS or path[:-1] == SPHINX_PATH)
    if id(node) in visited or is_user_mapping:
        return
    visited.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _iterate_entries(item, (*path, "-"), visited)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                yield (*path, key.value), key, value
                yield from _iterate_entries(value, (*path, key.value), visited)


def _format_value(node: yaml.Node) -> str:
    """Return a scalar or a list of scalars in flow style, and "" for anything else."""
    if isinstance(node, yaml.SequenceNode):
        items = (item.value for item in node.value if isinstance(item, yaml.ScalarNode))
        return f"[{', '.join(items)}]"
    return str(node.value) if isinstance(node, yaml.ScalarNode) and "\n" not in node.value else ""
