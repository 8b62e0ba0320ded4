"""The settings of Jupyter Book and Sphinx that a course asks for and does not get."""

import re
from collections.abc import Container, Iterator
from typing import Any

from .problems import Problem
from .settings import CONFIG, THEME_OPTIONS, Settings

HONOURED = {
    "": "title author copyright logo project exclude_patterns only_build_toc_files bibtex_bibfiles "
    "lecture5",
    # The build always stops at a failing cell and shows where, and evaluates any expression.
    "execute": "execute_notebooks exclude_patterns timeout run_in_temp allow_errors stderr_output "
    "raise_on_error show_tb eval_regex",
    "parse": "myst_enable_extensions myst_substitutions myst_url_schemes",
    "html": "favicon baseurl announcement extra_footer home_page_in_navbar use_multitoc_numbering "
    "use_repository_button use_edit_page_button use_issues_button",
    "latex": "",
    "launch_buttons": "notebook_interface binderhub_url jupyterhub_url colab_url deepnote_url",
    "repository": "url branch path_to_book",
    "sphinx": "extra_extensions local_extensions recursive_update",
    "sphinx: config: html_theme_options": " ".join(THEME_OPTIONS),
    "sphinx: config: mathjax3_config": "",
    "sphinx: config: mathjax3_config: tex": "macros",
    "sphinx: config: mathjax_config": "",
    "sphinx: config: mathjax_config: tex": "macros",
    "sphinx: config: mathjax_config: TeX": "Macros",
}
SPHINX = "sphinx: config"
# Sphinx knows these, but they are about its own themes, or about formats that we do not write.
WITHOUT_EFFECT = re.compile(
    r"html_(theme|sidebars|context|style|title|short_title|last_updated|show_|search_|permalinks"
    r"|sourcelink|copy_source|additional_pages|math_renderer|use_opensearch)|pygments_|smartquotes"
    r"|(latex|epub|man|texinfo|copybutton|togglebutton|thebe|comments|proof|mermaid)_"
    r"|nb_(render_plugin|ipywidgets_js|execution_cache_path)|exercise_style|math_number_all"
)
# As a copy of Jupyter Book's template has them, they ask for nothing.
USUAL = {
    "latex_engine": "pdflatex",
    "use_jupyterbook_latex": True,
    "myst_dmath_double_inline": True,
    "plausible_analytics_url": "https://plausible.io/js/script.js",
}


def unhonoured(settings: Settings, text: str, sphinx_knows: Container[str]) -> Iterator[Problem]:
    """`text` is that of _config.yml."""
    for path, key in _unhonoured("", settings.config, sphinx_knows):
        name = ": ".join(filter(None, [path, key]))
        message = f"`{name}` has no effect in lecture5."
        yield Problem(CONFIG, _line_of(name, text), message, is_error=False)


def _line_of(name: str, text: str) -> int:
    """Each key is sought after the one that holds it."""
    position = 0
    for key in name.split(": "):
        found = re.compile(rf"(?m)^[^#\n]*?(?<![\w-]){re.escape(key)}['\"]?\s*:").search(
            text, position
        )
        position = text.rfind("\n", 0, found.end()) + 1 if found else position
    return text.count("\n", 0, position) + 1


def _unhonoured(path: str, section: Any, known: Container[str]) -> Iterator[tuple[str, str]]:
    for key, value in section.items():
        inner = f"{path}: {key}" if path else key
        if (inner in HONOURED or inner == SPHINX) and isinstance(value, dict):
            yield from _unhonoured(inner, value, known)
        elif _asks_for_something(key, value) and not _is_honoured(path, str(key), value, known):
            yield path, str(key)


def _is_honoured(path: str, key: str, value: Any, known: Container[str]) -> bool:
    if path != SPHINX:
        return key in HONOURED[path].split()
    if key == "language":
        return str(value).startswith(("zh", "en"))
    return key == "extensions" or (key in known and not WITHOUT_EFFECT.match(key))


def _asks_for_something(key: str, value: Any) -> bool:
    if isinstance(value, dict):
        return any(_asks_for_something(*item) for item in value.items())
    return bool(value) and value != USUAL.get(key)
