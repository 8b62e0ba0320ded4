"""A course's _config.yml, checked."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...text import Text
from .fingerprints import files_under, is_ours
from .labels import find_label_error, split_pair
from .placement import CONFIG as CONFIG
from .placement import SECTION, check_setting_placement, format_layout
from .problems import CourseError
from .textfiles import line_of, read_mapping, read_text

TOC = "_toc.yml"
DEFAULT_TIMEOUT = 120
CITATION = re.compile(rb"[{:](?:foot)?cite[:}]|bibliography(?:\}|::)")
CHOICES: dict[str, tuple[object, ...]] = {
    "bilingual": (False, True),
    "language": ("auto", "zh", "en", "both"),
    "solutions": (True, False),
    "run_in_page": (True, False),
    "notes": (False, True),
    "self_check": (False, True),
}
LISTS = {"share": "data/*.csv", "withhold": "week2, an-exercise"}
SECTIONS = (
    "lecture5",
    "execute",
    "parse",
    "html",
    "repository",
    "sphinx",
    "latex",
    "launch_buttons",
)
# The options of Jupyter Book's theme that _config.yml has a place for too.
THEME_OPTIONS = {
    "repository_url": ("repository", "url"),
    "repository_branch": ("repository", "branch"),
    "path_to_docs": ("repository", "path_to_book"),
    "home_page_in_toc": ("html", "home_page_in_navbar"),
    "announcement": ("html", "announcement"),
    "extra_footer": ("html", "extra_footer"),
    **{
        f"use_{it}_button": ("html", f"use_{it}_button")
        for it in ("repository", "edit_page", "issues")
    },
}


@dataclass(frozen=True)
class Settings:
    config: dict[str, Any]
    title: Text
    author: Text
    timeout: int
    bilingual: bool
    language: str
    solutions: bool
    run_in_page: bool
    # Whether a speaker's notes are published.
    notes: bool
    # Whether an exercise keeps its key, and gives a verdict, while its solution is withheld.
    self_check: bool
    # Patterns for the data files that readers may have.
    share: tuple[str, ...]
    # The chapters and exercises whose solutions are not yet released.
    withhold: tuple[str, ...]
    bibliographies: tuple[str, ...]
    # Whether the site holds the book as PDF, which only the command line asks for.
    pdf: bool = False

    def section(self, name: str) -> dict[str, Any]:
        sphinx = self.config.get("sphinx", {}).get("config") or {}
        options = (sphinx.get("html_theme_options") or {}).items()
        places = [(THEME_OPTIONS[key], value) for key, value in options if key in THEME_OPTIONS]
        return dict(self.config.get(name, {})) | {key: it for (at, key), it in places if at == name}

    @property
    def sphinx(self) -> dict[str, Any]:
        """What the course sets for Sphinx itself."""
        return self.section("sphinx").get("config") or {}

    @property
    def macros(self) -> tuple[str, ...]:
        """As TeX, the commands that a Jupyter Book course defines for MathJax."""
        mathjax = self.sphinx.get("mathjax3_config") or self.sphinx.get("mathjax_config") or {}
        tex = mathjax.get("tex") or mathjax.get("TeX") or {}
        definitions = []
        for name, meaning in (tex.get("macros") or tex.get("Macros") or {}).items():
            body, count, *_ = [*meaning, 0] if isinstance(meaning, list) else [meaning, 0]
            definitions.append(rf"\newcommand{{\{name}}}[{count}]{{{body}}}")
        return tuple(definitions)

    @property
    def extensions(self) -> list[str]:
        extra = self.section("sphinx").get("extra_extensions") or []
        local = self.section("sphinx").get("local_extensions") or {}
        extra = [extra] if isinstance(extra, str) else extra
        return [*(self.sphinx.get("extensions") or []), *extra, *local]


def _cited_files(root: Path) -> list[str]:
    """The .bib files near a course's top, if some chapter cites anything."""
    folders = [root, *(each for each in root.iterdir() if is_ours(each.name))]
    found = sorted(file for folder in folders for file in folder.glob("*.bib"))
    chapters = (file for file in files_under(root) if file.suffix in (".md", ".ipynb", ".rst"))
    is_cited = found and any(CITATION.search(file.read_bytes()) for file in chapters)
    return [file.relative_to(root).as_posix() for file in found] if is_cited else []


def _parse_config(text: str) -> dict[str, Any]:
    check_setting_placement(text, CONFIG)
    try:
        return read_mapping(text, CONFIG)
    except CourseError as error:
        if SECTION not in text:
            raise
        message = f"{error.problem.message}\nIf it is a setting of lecture5: {format_layout()}"
        raise CourseError(CONFIG, error.problem.line, message) from None


def read_settings(root: Path) -> Settings:
    text = read_text(root / CONFIG, CONFIG) if (root / CONFIG).exists() else ""
    config = {key: value for key, value in _parse_config(text).items() if value is not None}

    config |= {key: str(config[key]) for key in ("title", "author", "copyright") if key in config}

    if isinstance(bibliography := config.get("bibtex_bibfiles"), str):
        config["bibtex_bibfiles"] = [bibliography]

    def refuse(key: object, message: str) -> CourseError:
        return CourseError(CONFIG, line_of(f"{key}:", text), message)

    for key in ("title", "author"):
        if message := find_label_error(config.get(key, "")):
            raise refuse(key, message)
    for name in SECTIONS:
        if not isinstance(config.get(name, {}), dict):
            raise refuse(name, f"`{name}` must hold indented `name: value` lines.")
    for name in ("config", "local_extensions"):
        if not isinstance(config.get("sphinx", {}).get(name), dict | None):
            raise refuse(name, f"`{name}` must hold indented `name: value` lines, with no dashes.")
    for key in CHOICES.keys() & config.keys():
        raise refuse(key, f"`{key}` belongs under `lecture5:`. Indent it there.")
    own, sphinx = dict(config.get("lecture5", {})), config.get("sphinx", {}).get("config") or {}
    lists = {}
    for key, example in LISTS.items():
        names = own.pop(key, None) or []
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list) or not all(isinstance(each, str) for each in names):
            raise refuse(key, f"`{key}` must be a list of names, as in `{key}: [{example}]`.")
        lists[key] = tuple(names)
    if sphinx.get("hide_solutions"):
        own["solutions"] = False
    if (language := str(sphinx.get("language"))[:2]) in ("zh", "en"):
        own.setdefault("language", language)
    for key, value in own.items():
        if key not in CHOICES:
            raise refuse(key, f"`{key}` is not a setting. They are: {', '.join(CHOICES | LISTS)}.")
        if value not in CHOICES[key]:
            allowed = ", ".join(map(str, CHOICES[key])).lower()
            raise refuse(key, f"`{key}` is {value!r}, but must be one of: {allowed}.")
    timeout = config.get("execute", {}).get("timeout", DEFAULT_TIMEOUT)
    timeout = -1 if timeout is None else timeout
    if type(timeout) is not int or not (timeout > 0 or timeout == -1):
        raise refuse("timeout", f"`timeout` is {timeout!r}. Give whole seconds, or -1 for none.")
    return Settings(
        config=config,
        title=split_pair(config.get("title", "课程 | Course")),
        author=split_pair(config.get("author", "")),
        timeout=timeout,
        share=lists["share"],
        withhold=lists["withhold"],
        bibliographies=tuple(
            config.get("bibtex_bibfiles") or sphinx.get("bibtex_bibfiles") or _cited_files(root)
        ),
        **{key: own.get(key, choices[0]) for key, choices in CHOICES.items()},
    )
