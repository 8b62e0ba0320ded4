"""The `#| name: value` lines that open a code cell in Quarto and MyST, as cell metadata."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from ..project.labels import find_label_error, split_pair
from ..project.problems import CourseError, Problem
from ..project.textfiles import read_mapping
from .comments import iterate_comments
from .passages import Passage, tags_in

# Formatters turn `#|` into `# |`. Rules such as `#|----|` and tables such as `# | a | b |` are
# ordinary comments.
FIRST_OPTION = re.compile(r"# ?[|｜] *(?P<name>[A-Za-z][\w.-]*) *[:：=]|#[|｜] *[A-Za-z][^|]*$")
OPTION_PREFIX = re.compile(r"# ?[|｜] ?")
# The tag that an option stands for, when it has this value.
TAG_OPTIONS = {
    ("include", False): "remove-cell",
    ("echo", False): "remove-input",
    ("eval", False): "skip-execution",
    ("output", False): "remove-output",
    ("warning", False): "remove-stderr",
    ("message", False): "remove-stderr",
    ("error", True): "raises-exception",
    ("code-fold", True): "hide-input",
}
# Each option that is true or false, and the other values that it takes.
BOOLEAN_OPTIONS: dict[str, tuple[str, ...]] = {name: () for name, _ in TAG_OPTIONS} | {
    "echo": ("fenced",),
    "output": ("asis",),
    "code-fold": ("show",),
    "code-line-numbers": (),
}
TEXT_OPTIONS = ("label", "fig-cap", "tbl-cap", "fig-alt", "code-summary")
MYST_ALIASES = {"name": "label", "caption": "fig-cap", "alt": "fig-alt"}
SUPPORTED_OPTIONS = (*BOOLEAN_OPTIONS, *TEXT_OPTIONS, *MYST_ALIASES, "tags")
# Options for layout and caching. Ignoring one publishes nothing that was meant to be hidden.
COSMETIC_OPTION = re.compile(
    r"(fig|tbl|lst|out|layout|cache|class|attr)([-.].+)?|classes|column|cap-location|code-overflow"
    r"|output-location|panel|renderings|html-table-processing|id|filename|title|padding|expandable"
    r"|width|height|align|placeholder|kind|enumerated|dpi|collapse|comment"
)


class ParsedCell(NamedTuple):
    # Without the option lines, and with the options that tags or `mystnb` express in its metadata.
    passage: Passage
    # The valid options, by Quarto's names.
    options: dict[str, Any]
    problems: list[Problem]


def parse_cell_options(passage: Passage, front_matter: dict[str, Any], file: str) -> ParsedCell:
    """Apply the chapter's defaults, then the cell's metadata, then its `#|` lines."""
    lines = passage.text.split("\n")
    start, end = _find_option_lines(lines)
    first_line = passage.offset + start + 1
    problems = []
    try:
        header = "\n".join(OPTION_PREFIX.sub("", line.strip(), 1) for line in lines[start:end])
        written = read_mapping(header, file, first_line) if header else {}
    except CourseError as error:
        advice = "A cell option looks like `#| include: false`."
        problems.append(replace(error.problem, message=f"{error.problem.message} {advice}"))
        written = {}
    inherited = _get_default_options(front_matter) | {
        name: value
        for name, value in passage.metadata.items()
        # Editors store names of their own in a cell's metadata.
        if name in SUPPORTED_OPTIONS and name not in ("name", "tags")
    }
    options = {}
    for name, value in (inherited | written).items():
        indices = (index for index in range(start, end) if f"{name}:" in lines[index])
        line = passage.offset + next(indices, start) + 1
        canonical_name = MYST_ALIASES.get(name, str(name))
        if problem := _validate_option(canonical_name, value, file, line):
            problems.append(problem)
        else:
            options[canonical_name] = value
    if start < end:
        end = next((index for index in range(end, len(lines)) if lines[index].strip()), len(lines))
        magic = [line for line in lines[:start] if line.strip()]
        code = "\n".join([*magic, *lines[end:]])
        passage = replace(passage, text=code, offset=passage.offset + end - len(magic))
    problems += _find_late_options(passage, file)
    # A preview shows pages that have errors, and the invalid option may have hidden this cell.
    options |= {"include": False} if any(problem.is_error for problem in problems) else {}
    metadata = _merge_metadata(passage.metadata, options)
    return ParsedCell(replace(passage, metadata=metadata), options, problems)


def _find_option_lines(lines: list[str]) -> tuple[int, int]:
    """Return the range of the option lines. Blank lines and a cell magic may precede them."""
    code_indices = (index for index, line in enumerate(lines) if line.strip())
    start = next(code_indices, 0)
    if lines[start].startswith("%%"):
        start = next(code_indices, start)
    if not FIRST_OPTION.match(lines[start].strip()):
        return 0, 0
    end = start + 1
    for index in code_indices:
        line = lines[index].strip()
        if not (OPTION_PREFIX.match(line) if index == end else FIRST_OPTION.match(line)):
            break
        end = index + 1
    return start, end


def _find_late_options(passage: Passage, file: str) -> list[Problem]:
    problems = []
    has_marker = OPTION_PREFIX.search(passage.text)
    for line_index, comment in iterate_comments(passage.text) if has_marker else ():
        if (match := FIRST_OPTION.match(comment)) and match["name"] in SUPPORTED_OPTIONS:
            message = f"`{comment}` has no effect here. Move it to the first line of the cell."
            problems.append(Problem(file, passage.offset + line_index + 1, message))
    return problems


def _get_default_options(front_matter: dict[str, Any]) -> dict[str, Any]:
    """Quarto reads them from `execute`, from the top level and from `format: html`."""
    formats = front_matter.get("format")
    html = formats.get("html") if isinstance(formats, dict) else None
    # At the top level, R Markdown's `output` names a format.
    top_level = {name: value for name, value in front_matter.items() if isinstance(value, bool)}
    return {
        name: value
        for section in (top_level, front_matter.get("execute"), html)
        if isinstance(section, dict)
        for name, value in section.items()
        if name in BOOLEAN_OPTIONS
    }


def _validate_option(name: str, value: Any, file: str, line: int) -> Problem | None:
    is_error = True
    if name in BOOLEAN_OPTIONS:
        if isinstance(value, bool) or value in BOOLEAN_OPTIONS[name]:
            return None
        allowed = ", ".join(("true", "false", *BOOLEAN_OPTIONS[name]))
        message = f"The cell option `{name}` is {value!r}, but must be one of: {allowed}."
    elif name in TEXT_OPTIONS:
        if isinstance(value, str | int | float):
            label_error = name in ("fig-alt", "code-summary") and find_label_error(str(value))
            return Problem(file, line, label_error) if label_error else None
        message, is_error = f"The cell option `{name}` is ignored: it must be one string.", False
    elif name == "tags":
        return None
    elif COSMETIC_OPTION.fullmatch(name):
        message, is_error = f"The cell option `{name}` has no effect in lecture5.", False
    else:
        message = f"`{name}` is not a cell option. They are: {', '.join(SUPPORTED_OPTIONS)}."
    return Problem(file, line, message, is_error)


def _merge_metadata(metadata: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    tags = [tag for (name, value), tag in TAG_OPTIONS.items() if options.get(name) is value]
    tags += tags_in(options)
    # A notebook may hold outputs that were saved before the option was set.
    tags += ["remove-output"] if options.get("eval") is False else []
    settings: dict[str, Any] = {}
    label, caption = str(options.get("label", "")), options.get("fig-cap", options.get("tbl-cap"))
    if caption is not None or label.startswith("fig-"):
        settings["figure"] = {
            "name": label,
            "caption": "" if caption is None else caption,
            "caption_before": "tbl-cap" in options,
        }
    if "code-summary" in options:
        settings["code_prompt_show"] = str(split_pair(str(options["code-summary"])))
    if "code-line-numbers" in options:
        settings["number_source_lines"] = options["code-line-numbers"]
    merged = dict(metadata)
    if tags:
        merged["tags"] = list(dict.fromkeys([*tags_in(metadata), *tags]))
    key = "render" if "render" in metadata and "mystnb" not in metadata else "mystnb"
    if settings and isinstance(existing := metadata.get(key) or {}, dict):
        merged[key] = existing | settings
    return merged
