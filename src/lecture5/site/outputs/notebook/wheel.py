"""The part of lecture5 that a notebook needs, as a wheel, and the cell that installs it."""

import re
from base64 import urlsafe_b64encode
from functools import cache
from hashlib import sha256
from importlib.metadata import metadata, requires
from pathlib import Path
from zipfile import ZIP_DEFLATED

from ....text import Text
from ...project.fingerprints import ASSETS, PACKAGE, files_under, fingerprint_all
from ...project.notices import OWN, notices_file
from ...project.sharing import zipped

# One name for every edition, so that a notebook downloaded last term still finds it.
WHEEL = "lecture5-0-py3-none-any.whl"
PLACE = f"_static/{WHEEL}"
# A student's notebook service chooses the Python, and NumPy and SciPy go back this far.
PYTHONS = ">=3.12"
LIBRARIES = re.compile(
    r"(bokeh|cloudpickle|filelock|jinja2|matplotlib|numpy|openpyxl"
    r"|platformdirs|scipy|webencodings|xlrd)(?![\w-])"
)
USED_ASSETS = ("explorer.css", "explorer.js", "noto-sans-sc.woff")
IMPORT = re.compile(rb"\b(?:import|from) +lecture5\b")
ADVICE = Text(
    "# 安装本课程自己的 lecture5（PyPI 上的同名包不是它）。已经装好就什么也不做。\n"
    "# 如果下面不是网址，请从课程网页底部下载这个文件，放在笔记本旁边。",
    "# Installs this course's own lecture5, unless it is here. The one on PyPI is not ours.\n"
    "# If this is no web address, get the file from the foot of the course's page, and put it\n"
    "# beside the notebook.",
)
# The whole package has the command `lecture5`, and the wheel has a mark of its edition.
CELL = """\
{advice}
from importlib import metadata

_wheel = "{address}"
_marks = [it.entry_points.names for it in metadata.distributions(name="lecture5")]
if {{"lecture5"}} not in _marks and {{"{edition}"}} not in _marks:
    %pip install --quiet {libraries}
    %pip install --quiet --no-deps --force-reinstall "{{_wheel}}"\
"""


def _files() -> list[Path]:
    code = (it for it in files_under(PACKAGE) if not it.is_relative_to(PACKAGE / "site"))
    sources = [path for path in code if path.suffix in (".py", ".html", ".typed")]
    return [*sources, *(ASSETS / name for name in USED_ASSETS)]


@cache
def _edition() -> str:
    return f"edition-{fingerprint_all(_files())[:8]}"


@cache
def _libraries() -> list[str]:
    return sorted(filter(LIBRARIES.match, requires("lecture5") or []))


def installing_cell(site_url: str, language: str) -> str:
    """With no address for the site, it looks for the wheel beside the notebook."""
    return CELL.format(
        advice=getattr(ADVICE, language),
        address=site_url + PLACE if site_url else WHEEL,
        edition=_edition(),
        libraries=" ".join(f'"{each}"' for each in _libraries()),
    )


def wheel_in(folder: Path) -> Path:
    path = folder / _edition() / WHEEL
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(_wheel())
    return path


def _wheel() -> bytes:
    own, info = metadata("lecture5"), "lecture5-0.dist-info"
    fields = ["Metadata-Version: 2.4", "Name: lecture5", "Version: 0"]
    fields += [f"Requires-Python: {PYTHONS}", f"License-Expression: {own['License-Expression']}"]
    notices = [path for path in map(notices_file, (OWN, *USED_ASSETS)) if path.exists()]
    fields += [f"License-File: {path.name}" for path in notices]
    records = {
        "METADATA": [*fields, *(f"Requires-Dist: {each}" for each in _libraries())],
        "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[lecture5]", f"{_edition()} = lecture5"],
    }
    files = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in _files()}
    files |= {f"{info}/{name}": "\n".join([*it, ""]).encode() for name, it in records.items()}
    files |= {f"{info}/licenses/{path.name}": path.read_bytes() for path in notices}
    rows = [
        f"{name},sha256={urlsafe_b64encode(sha256(it).digest()).decode().rstrip('=')},{len(it)}\n"
        for name, it in sorted(files.items())
    ]
    files[f"{info}/RECORD"] = "".join([*rows, f"{info}/RECORD,,\n"]).encode()
    return zipped(files, ZIP_DEFLATED)
