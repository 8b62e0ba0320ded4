"""A course's _toc.yml, checked. Only the files that it lists become pages."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx_external_toc.api import SiteMap, UrlItem
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from .labels import find_label_error
from .placement import check_setting_placement
from .problems import CourseError, Problem
from .settings import TOC, Settings
from .textfiles import line_of, read_mapping, read_text

# Where a notebook is paired with a text file, the first of these is read, as by Jupyter Book.
SUFFIXES = (".ipynb", ".md", ".rst")
ODD_NAME = re.compile(r"(?m)^[ -]*(?:file|root): ++([\d.]+|[./]*/.*|[^#\n\\]*+\\(?:.*\S)?) *$")
# A page that the build writes by itself.
INDEX = "genindex"


class Contents(NamedTuple):
    # Sphinx's include patterns for the pages.
    patterns: list[str]
    is_numbered: bool
    problems: list[Problem]


def read_contents(root: Path, settings: Settings) -> Contents:
    if not (root / TOC).is_file():
        advice = "Name a course's folder, or start one with `lecture5 new DIR`."
        raise CourseError(TOC, 0, f"There is no {TOC} in {root}. {advice}")
    text = read_text(root / TOC, TOC)
    example = "The file should look like:\nformat: jb-book\nroot: book/index\nchapters:\n- file: a"
    if re.match(r"(\s*(#.*|---)\n)*\s*- ", text):
        advice = "`jupyter-book toc migrate _toc.yml -o _toc.yml` converts it."
        raise CourseError(TOC, 1, f"This is an older Jupyter Book's format. {advice}")
    if odd := ODD_NAME.search(text):
        advice = "Write it from the course's top, with /, and in quotes if it is a number."
        raise CourseError(TOC, line_of(odd[1], text), f"`{odd[1]}` cannot name a page. {advice}")
    check_setting_placement(text, TOC)
    try:
        site_map = parse_toc_data(read_mapping(text, TOC))
    except (MalformedError, TypeError, ValueError) as error:
        raise CourseError(TOC, 0, f"{error}. {example}") from None
    suffixes = (*SUFFIXES, *(settings.sphinx.get("nb_custom_formats") or ()))
    patterns = [glob + suffix for glob in site_map.globs() for suffix in suffixes]
    patterns += ["**"] if settings.config.get("only_build_toc_files") is False else []
    problems = []
    for name in site_map:
        candidates = [name] if name.endswith(suffixes) else [name + end for end in suffixes]
        found = [candidate for candidate in candidates if (root / candidate).is_file()]
        patterns += [file.replace("[", "[[]") for file in found[:1]]
        if len(found) > 1:
            message = f"`{name}` could be {' or '.join(found)}, and the first is read."
            advice = "Add the suffix that you mean."
            problems.append(Problem(TOC, line_of(name, text), f"{message} {advice}", False))
        elif not found and name != INDEX:
            message = f"`{name}` is not a file. Correct or remove the entry."
            if name == site_map.root.docname:
                raise CourseError(TOC, line_of(name, text), message)
            problems.append(Problem(TOC, line_of(name, text), message))
    problems += _find_ambiguous_labels(site_map, text)
    is_numbered = any(tree.numbered for page in site_map.values() for tree in page.subtrees)
    return Contents(patterns, is_numbered, problems)


def _find_ambiguous_labels(site_map: SiteMap, text: str) -> Iterator[Problem]:
    trees = [tree for page in site_map.values() for tree in page.subtrees]
    labels = [page.title for page in site_map.values()] + [tree.caption for tree in trees]
    labels += [item.title for tree in trees for item in tree.items if isinstance(item, UrlItem)]
    for label in filter(None, labels):
        if message := find_label_error(label):
            yield Problem(TOC, line_of(label, text), message)
