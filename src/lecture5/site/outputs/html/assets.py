"""Which of the package's scripts, style sheets and fonts a page needs."""

from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from ...project.fingerprints import ASSETS, digest, files_under, fingerprint_all

FOLDER = "_static/lecture5"
ALWAYS = (
    "theme.css",
    "theme.js",
    "search.js",
    "landing.js",
    "offline.js",
    "homework.js",
    "slides.css",
    "slides.js",
    "polyfills.js",
)
ICON_FONTS = [f"fonts/fa-{face}.woff2" for face in ("solid-900", "regular-400", "brands-400")]
# What the presence of an element calls for. Style sheets are linked; scripts load on demand.
BY_SELECTOR = {
    ".l5-explorer": ("explorer.css", "explorer.js"),
    ".l5-interactive": ("frames.css", "frames.js"),
    ".fa, .fas, .far, .fab, .fa-solid, .fa-regular, .fa-brands": ("icons.css", *ICON_FONTS),
}


@cache
def assets_version() -> str:
    """Goes into each asset's address, so that a browser never pairs a new page with an old one."""
    return digest(version("bokeh"), fingerprint_all(files_under(ASSETS)))[:8]


def shared_assets() -> dict[str, Path]:
    fonts = (font.name for font in (ASSETS / "fonts").iterdir() if not font.name.startswith("fa-"))
    names = [*ALWAYS, *(f"fonts/{font}" for font in fonts)]
    return {f"{FOLDER}/{name}": ASSETS / name for name in names}


def page_assets(tree: LexborHTMLParser) -> dict[str, Path]:
    paths = {
        name: ASSETS / name
        for selector, names in BY_SELECTOR.items()
        if tree.css_first(selector)
        for name in names
    }
    return {f"{FOLDER}/{name}": path for name, path in paths.items()}


def bokeh_script(name: str) -> Path:
    """From the installed Bokeh, so that the script always matches the plot's JSON."""
    bokeh = find_spec("bokeh")
    assert bokeh and bokeh.origin
    return Path(bokeh.origin).parent / "server" / "static" / "js" / name


@cache
def early_script() -> str:
    """Inlined, so that the language and theme are settled before anything is painted."""
    return (ASSETS / "early.js").read_text(encoding="utf-8").strip()
