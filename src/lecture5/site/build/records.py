"""What one build leaves for the next, so that only what changed is done again."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..project.contents import read_contents
from ..project.fingerprints import PACKAGE, digest, files_under, fingerprint_all, python_environment
from ..project.problems import Problem
from ..project.repository import find_repository, site_url
from ..project.settings import TOC, Settings
from ..project.sharing import shared_files


class Link(NamedTuple):
    page: str
    fragment: str
    as_typed: str


class Question(NamedTuple):
    """An exercise whose answers are saved, under `name`."""

    name: str
    label: str
    key: dict[str, Any]
    page: str
    is_key_withheld: bool


@dataclass
class Written:
    """What writing a page found out."""

    # The path in the site of each file that the page uses, and where it is copied from.
    files: dict[str, Path] = field(default_factory=dict)
    # Those of them that only running code needs.
    only_for_python: set[str] = field(default_factory=set)
    ids: set[str] = field(default_factory=set)
    links: list[Link] = field(default_factory=list)
    # Files that an extension may yet put into the site, each with what to say if none does.
    awaited: dict[str, Problem] = field(default_factory=dict)
    remote_images: set[str] = field(default_factory=set)
    search_entries: str = ""
    questions: list[Question] = field(default_factory=list)
    # By language.
    notebooks: dict[str, Path] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class PageRecord:
    file: str
    # The fingerprint of each file that the page is made from.
    inputs: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    # That of its prose, or "" if it has both.
    language: str = ""
    # Whether it shows other pages' titles or numbers.
    refers_to_others: bool = False
    # The pages whose glued values it shows.
    pastes_from: set[str] = field(default_factory=set)
    # The files that its code reads and readers may have, and whether it reads any others.
    shared_files: list[str] = field(default_factory=list)
    has_private_files: bool = False
    # The course's files that its code writes, and those that it only reads.
    made: list[str] = field(default_factory=list)
    data_files: list[str] = field(default_factory=list)
    # The files that its text includes or links to.
    included: set[str] = field(default_factory=set)
    withheld_labels: set[str] = field(default_factory=set)
    # Whether any of its solutions are kept back.
    withholds: bool = False
    # The files that its code computes from a withheld solution.
    tainted_files: set[str] = field(default_factory=set)
    # Whether it has code that a build runs.
    runs: bool = False
    needs_reading: bool = False
    written: Written = field(default_factory=Written)


@dataclass
class SiteRecord:
    pages: dict[str, PageRecord] = field(default_factory=dict)
    navigation: str = ""
    targets: str = ""
    # The pages, and the files that they use, now in the output folder.
    published: set[str] = field(default_factory=set)
    # Those of no one page.
    problems: list[Problem] = field(default_factory=list)

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(self))
        draft.replace(path)


def record_path(folder: Path, signature: str) -> Path:
    """The signature is in the name, so a record from other code is never even unpickled."""
    return folder / f"lecture5-{signature}.pickle"


def signature_of(root: Path, settings: Settings) -> str:
    """A digest of all that every page depends on. When it changes, the site is made anew."""
    sphinx = settings.section("sphinx")
    names = [TOC, "_static", settings.config.get("logo"), settings.section("html").get("favicon")]
    names += settings.bibliographies
    for key in ("html_static_path", "html_extra_path", "templates_path"):
        listed = settings.sphinx.get(key) or []
        names += [listed] if isinstance(listed, str) else listed
    for module, folder in (sphinx.get("local_extensions") or {}).items():
        names += [f"{folder}/{module}", f"{folder}/{module}.py"]
    paths = [PACKAGE, *(root / name for name in names if name)]
    files = [file for path in paths for file in (files_under(path) if path.is_dir() else [path])]
    repository = find_repository(root, settings)
    course = (root, settings, read_contents(root, settings), repository, site_url(settings))
    contents = (*map(str, files), fingerprint_all(files))
    return digest(*course, shared_files(root, settings), python_environment(), *contents)
