"""What the published site was made from, so that a build with nothing to do loads no Sphinx."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from ..project.fingerprints import answer, digest, files_under, fingerprint
from ..project.problems import Problem
from ..project.settings import Settings
from .publishing import files_in
from .records import SiteRecord

# Any other extension may read, or do, what no page's record shows.
ACCOUNTED_FOR = re.compile(
    r"lecture5\.site|jupyter_book|myst_nb|sphinxcontrib\.(bibtex|mermaid)"
    r"|sphinx\.ext\.(autodoc|autosectionlabel|extlinks|intersphinx|mathjax|napoleon|todo)"
    r"|sphinx_(book_theme|comments|copybutton|design|exercise|external_toc|proof|thebe|togglebutton)"
)
CODE = re.compile(rb"(?ms)^(`{3,})\{code-cell\}.*?^\1|\{eval\}`[^`]*`|\\eval\{[^\n]*?\}")


@dataclass(frozen=True)
class Receipt:
    # The settings, the package and the names of the course's files. None if it vouches for nothing.
    circumstances: str | None
    site: str
    # The fingerprint of each thing that some page is made from.
    inputs: list[tuple[str, str]]
    # By a page's file, a rough digest of its code, or None if that is not run.
    code: dict[str, str | None]
    warnings: list[Problem]

    def holds_for(self, circumstances: str | None, site: Path) -> bool:
        is_same = circumstances is not None and circumstances == self.circumstances
        return is_same and self.site == state_of(site)

    def changed(self, root: Path) -> set[str]:
        answers = {name: answer(root, name) for name in dict(self.inputs)}
        return {name for name, known in self.inputs if answers[name] != known}

    def likely_runs(self, root: Path, changed: set[str]) -> int:
        """A guess at how many chapters will run, which only decides what is started early."""
        pages = [name for name in changed & self.code.keys() if self.code[name]]
        is_other = bool(changed - self.code.keys()) and any(self.code.values())
        return is_other + sum(_code_in(root / name) != self.code[name] for name in pages)


def circumstances_of(root: Path, signature: str, options: object) -> str:
    """A new file may be a page, where _toc.yml has a pattern."""
    return digest(signature, options, list(map(str, files_under(root))))


def can_vouch(settings: Settings, record: SiteRecord) -> bool:
    is_settled = not any(page.needs_reading for page in record.pages.values())
    return is_settled and all(map(ACCOUNTED_FOR.fullmatch, settings.extensions))


def receipt_for(
    root: Path, site: Path, circumstances: str | None, record: SiteRecord, warnings: list[Problem]
) -> Receipt:
    pages = record.pages.values()
    inputs = sorted({pair for page in pages for pair in page.inputs.items()})
    code = {page.file: _code_in(root / page.file) if page.runs else None for page in pages}
    return Receipt(circumstances, state_of(site), inputs, code, warnings)


def state_of(site: Path) -> str:
    """Changes when a file in the site is added, removed or written to."""
    states = {name: os.lstat(site / name) for name in sorted(files_in(site, shallow_dots=True))}
    files = ((name, it) for name, it in states.items() if name != ".git")
    return digest([(name, it.st_size, it.st_mtime_ns, it.st_ctime_ns) for name, it in files])


def _code_in(path: Path) -> str:
    if path.suffix != ".md" or not path.is_file():
        return fingerprint(path)
    return digest([each[0] for each in CODE.finditer(path.read_bytes())])


def write_receipt(path: Path, receipt: Receipt) -> None:
    path.write_text(json.dumps(asdict(receipt)), encoding="ascii")


def read_receipt(path: Path) -> Receipt | None:
    try:
        fields = json.loads(path.read_bytes())
        return Receipt(**fields | {"warnings": [Problem(**it) for it in fields["warnings"]]})
    except OSError, ValueError, TypeError, KeyError:
        return None  # There is none, or it is half written, or by another version.
