"""The `web.config` files without which Microsoft's IIS would refuse some of a site's files.

A host that locks a setting answers 500 wherever a `web.config` makes it. So each setting is made
for one file, in that file's own folder, and the pages never depend on one.
"""

import contextlib
import os
import re
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import quoteattr

from sphinx.application import Sphinx

from ...build.course import Course

FILE = "web.config"
START = '<?xml version="1.0" encoding="utf-8"?>\n<!-- Written by lecture5, for IIS. -->\n'
# Of the types that IIS has had since version 8, those that a course is likely to hold.
KNOWN = re.compile(
    r"\.(html?|css|js|json|map|xml|txt|csv|tsv|tex|pdf|zip|gz|bin|docx?|xlsx?|pptx?"
    r"|svg|png|jpe?g|gif|bmp|ico|mp3|m4a|wav|ogg|mp4|mov|webm|woff|ttf|otf)"
)
# Those that a browser minds. Anything else is sent as plain bytes.
TYPES = {
    ".avif": "image/avif",
    ".mjs": "text/javascript",
    ".vtt": "text/vtt",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
# What its request filter refuses, as it may be part of an ASP.NET program.
DENIED = re.compile(
    r"\.(ad|adprototype|asax|ascx|browser|cd|compiled|config|cs|csproj|dd|dsdgm|dsprototype"
    r"|exclude|java|jsl|ldb|ldd|lddprototype|ldf|licx|lsad|lsaprototype|master|mdb|mdf|msgx"
    r"|refresh|resources|resx|rules|sd|sdm|sdmdocument|sitemap|skin|ssdgm|ssmap|vb|vbproj"
    r"|vjsproj|vsdisco|webinfo)"
)
HIDDEN = re.compile(r"bin|app_(browsers|code|data|(global|local)resources|webreferences)")
LOOKS_ESCAPED = re.compile(r"\+|%[0-9a-f]{2}")


def _type_setting(suffix: str) -> str:
    if KNOWN.fullmatch(suffix):
        return ""
    key = f"fileExtension={quoteattr(suffix or '.')}"
    kind = TYPES.get(suffix, "application/octet-stream")
    # Removed first: a type that the server has already is an error too.
    return f'<staticContent><remove {key}/><mimeMap {key} mimeType="{kind}"/></staticContent>'


def _filter_setting(file: PurePosixPath) -> str:
    lifted = ""
    if DENIED.fullmatch(file.suffix):
        lifted += f'<fileExtensions><remove fileExtension="{file.suffix}"/></fileExtensions>'
    if hidden := sorted(set(filter(HIDDEN.fullmatch, file.parts))):
        removals = "".join(f'<remove segment="{part}"/>' for part in hidden)
        lifted += f"<hiddenSegments>{removals}</hiddenSegments>"
    escaping = ' allowDoubleEscaping="true"' if LOOKS_ESCAPED.search(str(file)) else ""
    if not (lifted or escaping):
        return ""
    return f"<security><requestFiltering{escaping}>{lifted}</requestFiltering></security>"


def _location(folder: str, name: str) -> str:
    file = PurePosixPath(folder.lower(), name.lower())
    # Such as `.nojekyll` and `CNAME`, which no reader asks for.
    is_for_a_host = name.startswith(".") or file.name == FILE or not (folder or file.suffix)
    settings = "" if is_for_a_host else _type_setting(file.suffix) + _filter_setting(file)
    inside = f"<system.webServer>{settings}</system.webServer>"
    return f"  <location path={quoteattr(name)}>{inside}</location>\n" if settings else ""


def _write_configs(app: Sphinx, _: object) -> None:
    if Course.of(app).is_preview:
        return
    for parent, _folders, names in os.walk(app.outdir):
        path = Path(parent, next((name for name in names if name.lower() == FILE), FILE))
        there = path.read_bytes() if path.name in names else None
        if there is not None and not there.startswith(START.encode()):
            continue  # The author's own.
        folder = "/".join(path.parent.relative_to(app.outdir).parts)
        locations = "".join(_location(folder, name) for name in sorted(names))
        content = f"{START}<configuration>\n{locations}</configuration>\n".encode()
        if locations and content != there:
            path.write_bytes(content)
        elif there and not locations:
            path.unlink()
            with contextlib.suppress(OSError):
                path.parent.rmdir()


def setup(app: Sphinx) -> None:
    # After all else that writes to the site.
    app.connect("lecture5-site-written", _write_configs, priority=950)
