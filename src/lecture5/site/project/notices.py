"""Licence notices, from the bundler's files and from Python packages.

The bundler writes `assets/notices/FILE.txt` for each FILE that holds others' work. Form feeds part
its notices. Each is a name, a `Licence:` line, a `Source:` line, an empty line and the text.
"""

import re
from collections.abc import Callable, Iterable
from email.parser import HeaderParser
from importlib.metadata import Distribution
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import webencodings

from .fingerprints import ASSETS

BUNDLED = ASSETS / "notices"
OWN = "lecture5"
BUNDLED_NOTICE = re.compile(r"(.*)\nLicence: (.*)\nSource: (.*)\n\n([^\f]*)")
LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)[^/]*(?<!\.py)(?<!\.pyc)$")
SOURCE_LABEL = re.compile(r"source|code|repository|github", re.IGNORECASE)


class Notice(NamedTuple):
    name: str
    # Its name or SPDX expression. Some packages give only the text, and some only this.
    licence: str
    # The address of the source code.
    source: str
    text: str


def notices_file(name: str) -> Path:
    return BUNDLED / f"{name}.txt"


def of_bundled(name: str) -> list[Notice]:
    text = notices_file(name).read_text(encoding="utf-8")
    return [Notice(*map(str.strip, fields)) for fields in BUNDLED_NOTICE.findall(text)]


def of_installed(package: Distribution) -> Notice:
    # `package.files` takes several times as long, for a package of thousands of files.
    paths = (row.partition(",")[0] for row in (package.read_text("RECORD") or "").splitlines())
    metadata = package.read_text("METADATA") or package.read_text("PKG-INFO") or ""
    return _of_package(metadata, paths, lambda it: Path(str(package.locate_file(it))).read_bytes())


def of_wheel(path: Path) -> Notice:
    with ZipFile(path) as wheel:
        paths = wheel.namelist()
        metadata = wheel.read(next(it for it in paths if it.endswith(".dist-info/METADATA")))
        return _of_package(metadata.decode(), paths, wheel.read)


def _of_package(metadata: str, paths: Iterable[str], read: Callable[[str], bytes]) -> Notice:
    fields = HeaderParser().parsestr(metadata.partition("\n\n")[0])
    classes = [it for it in fields.get_all("Classifier", []) if it.startswith("License ::")]
    licence = fields["License-Expression"] or ", ".join(it.split(" :: ")[-1] for it in classes)
    addresses = [it.partition(",") for it in fields.get_all("Project-URL", [])]
    addresses.sort(key=lambda it: not SOURCE_LABEL.search(it[0]))
    source = addresses[0][2].strip() if addresses else fields.get("Home-page", "")
    # The package's own licence comes first, and a text that it has twice is given once.
    files = sorted(filter(LICENCE_FILE.search, paths), key=len)
    files.sort(key=lambda it: ".dist-info/" not in it)
    texts: dict[str, str] = {}
    for file in files:
        # An author cannot repair a package's file, so a byte that is not UTF-8 is kept, as `\xa9`.
        text, _ = webencodings.decode(read(file), "utf-8", errors="backslashreplace")
        texts.setdefault(text.replace("\r", "").strip(), file)
    parts = (f"{file}\n\n{text}" if len(texts) > 1 else text for text, file in texts.items())
    licence = licence or fields.get("License", "").partition("\n")[0]
    return Notice(fields["Name"], licence, source, "\n\n\n".join(parts))
