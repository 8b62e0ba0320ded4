"""Tiny real courses, built through the command line."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import nbformat
import yaml
from nbformat.v4 import new_markdown_cell, new_notebook
from selectolax.lexbor import LexborHTMLParser

REPOSITORY = Path(__file__).parents[1]
LECTURE5 = [sys.executable, "-m", "lecture5.site"]


def environment(**more):
    """As on an author's machine, even when the tests run in a workflow."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GITHUB_")}
    return kept | {"PYTHONIOENCODING": "utf-8"} | more


def run(*command, cwd=None, **variables):
    return subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment(**variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=900,
    )


def cell(source, tags=""):
    options = f":tags: [{tags}]\n" if tags else ""
    return f"\n```{{code-cell}}\n{options}{dedent(source).strip()}\n```\n"


def notebook_of(*cells, **metadata):
    """A notebook's text. A string stands for a Markdown cell."""
    cells = [new_markdown_cell(each) if isinstance(each, str) else each for each in cells]
    return nbformat.writes(new_notebook(cells=cells, metadata=metadata))


def ran(printed):
    return sorted(re.findall(r"\] (.*): ran in", printed))


def files_of(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@dataclass
class Course:
    root: Path

    @property
    def site(self):
        return self.root / "_build" / "html"

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def list_pages(self, first, *others):
        toc = {"format": "jb-book", "root": first}
        toc |= {"chapters": [{"file": name} for name in others]} if others else {}
        return self.write({"_toc.yml": yaml.safe_dump(toc, allow_unicode=True)})

    def create(self, files, **settings):
        """Write `files`, list those that are pages, and put `settings` under `lecture5:`."""
        config = yaml.safe_dump({"lecture5": {"run_in_page": False} | settings})
        self.list_pages(*(name for name in files if name.endswith((".md", ".ipynb"))))
        return self.write({"_config.yml": config} | files)

    def configure(self, **sections):
        """Add Jupyter Book's own settings to _config.yml."""
        config = yaml.safe_load((self.root / "_config.yml").read_text(encoding="utf-8"))
        return self.write({"_config.yml": yaml.safe_dump(config | sections)})

    def attempt(self, *flags, **variables):
        return run(*LECTURE5, "build", self.root, *flags, **variables)

    def build(self, *flags, **variables):
        """Build, which must succeed, and return what was printed."""
        result = self.attempt(*flags, **variables)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def refusal(self, *flags):
        """Build, which must fail with no traceback, and return what was printed."""
        result = self.attempt(*flags)
        assert result.returncode == 1, result.stdout
        assert "Traceback" not in result.stdout, result.stdout
        return result.stdout

    def article(self, name):
        html = (self.site / f"{name}.html").read_text(encoding="utf-8")
        return LexborHTMLParser(html).css_first("article")

    def output(self, name):
        return "".join(each.text() for each in self.article(name).css(".cell_output")).strip()
