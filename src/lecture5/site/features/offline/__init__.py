"""The service worker that keeps a copy of the site on a reader's device, and its list of files."""

import json
from pathlib import Path
from urllib.parse import quote

from sphinx.application import Sphinx

from ...build.course import Course
from ...build.records import PageRecord
from ...outputs.html import iis
from ...outputs.html.assets import FOLDER
from ...project.fingerprints import ASSETS, files_under, fingerprint

# At the site's top, since a worker sees only what lies beside it or below.
WORKER = "offline-worker.js"
SIZES = f"{FOLDER}/offline-sizes.json"
DOWNLOADS = (".zip", ".whl", ".pdf")


def _is_read(name: str) -> bool:
    """What else lies at the top, such as `CNAME`, is for the host, which may not serve it."""
    is_for_iis = name.lower().endswith(f"/{iis.FILE}")
    is_used = name.endswith(".html") or (name.startswith("_") and "/" in name)
    return is_used and not name.endswith(DOWNLOADS) and name != SIZES and not is_for_iis


def _write_worker(app: Sphinx, pages: list[PageRecord]) -> None:
    if Course.of(app).is_preview:
        return
    site, written = Path(app.outdir), [page.written for page in pages]
    for_python = {name for it in written for name in it.only_for_python}
    for_python -= {name for it in written for name in it.files.keys() - it.only_for_python}
    # Rows of [address, revision]. A file that is named after its content needs no revision.
    files: dict[str, list[tuple[str, str | None]]] = {"book": [], "python": []}
    sizes = dict.fromkeys(files, 0)
    for path in files_under(site):
        if _is_read(name := path.relative_to(site).as_posix()):
            part = "python" if name in for_python else "book"
            is_named = name.startswith("_files/") or (part == "python" and name.endswith(".bin"))
            files[part].append((quote(name), None if is_named else fingerprint(path)))
            sizes[part] += path.stat().st_size
    listing = f"self.lecture5Files={json.dumps(files, separators=(',', ':'))};\n"
    (site / WORKER).write_bytes(listing.encode() + (ASSETS / WORKER).read_bytes())
    (site / SIZES).write_text(json.dumps(sizes), encoding="ascii")


def setup(app: Sphinx) -> None:
    # After all else that writes to the site.
    app.connect("lecture5-site-written", _write_worker, priority=900)
