"""The Sphinx and MyST settings that the rest of the extension counts on."""

import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from ..compat import silence_extensions
from ..project.contents import read_contents
from ..project.fingerprints import NOT_COURSE_FOLDERS
from ..project.settings import read_settings

MYST_EXTENSIONS = {
    "colon_fence",
    "deflist",
    "dollarmath",
    "linkify",
    "smartquotes",
    "strikethrough",
}
STOCK_INTERFACE = (
    "sphinx_book_theme",
    "sphinx_comments",
    "sphinx_copybutton",
    "sphinx_thebe",
    "sphinx_togglebutton",
)
STOCK_FILES = re.compile("togglebutton|copybutton|clipboard|thebe|sphinx-book-theme")
FIXED = {
    # The interface carries both languages, so Sphinx's own translations stay out of it.
    "language": "en",
    "smartquotes": False,
    "show_warning_types": False,
    "external_toc_exclude_missing": False,
    "html_theme": "lecture5",
    "html_theme_options": {},
    "html_math_renderer": "lecture5",
    "html_copy_source": False,
    "html_use_index": False,
    "html_domain_indices": False,
    "myst_heading_anchors": 6,
    "myst_linkify_fuzzy_links": False,
}
# Heading levels that skip, struck-out text and code in an unknown language all read well.
HARMLESS = ["myst.header", "myst.strikethrough", "misc.highlighting_failure", "config.cache"]


def apply(app: Sphinx, config: Config) -> None:
    root = Path(app.srcdir)
    settings = read_settings(root)
    for name, value in FIXED.items():
        config[name] = value
    execute = settings.section("execute")
    # Where a course is silent, these differ from Jupyter Book's.
    if "nb_execution_timeout" not in settings.sphinx:
        config.nb_execution_timeout = settings.timeout
    if "nb_execution_mode" not in settings.sphinx and "execute_notebooks" not in execute:
        config.nb_execution_mode = "force"
    if "nb_render_markdown_format" not in settings.sphinx:
        config.nb_render_markdown_format = "myst"
    enabled = MYST_EXTENSIONS.union(config.myst_enable_extensions)
    # Our own rules read bare TeX environments and <img> tags.
    config.myst_enable_extensions = sorted(enabled - {"amsmath", "html_image"})
    config.suppress_warnings = [*config.suppress_warnings, *HARMLESS]
    contents = read_contents(root, settings)
    config.include_patterns = contents.patterns
    if "math_numfig" not in settings.sphinx:
        # Without chapter numbers, Sphinx would count formulas through the whole book.
        config.math_numfig = contents.is_numbered
    config.myst_fence_as_directive = sorted({*config.myst_fence_as_directive, "math", "mermaid"})
    environments = [marker.parent.name for marker in root.glob("*/pyvenv.cfg")]
    skipped = [".*", *sorted(NOT_COURSE_FOLDERS), *environments]
    config.exclude_patterns = [*config.exclude_patterns, *skipped]


def setup(app: Sphinx) -> None:
    # Jupyter Book's usual extensions add scripts, some from other hosts.
    silence_extensions(app, STOCK_INTERFACE, STOCK_FILES)
    # Jupyter Book sets this for an extension that a course on lecture5 does not load.
    if "comments_config" not in app.config:
        app.add_config_value("comments_config", {}, "")
    app.connect("config-inited", apply, priority=100)
