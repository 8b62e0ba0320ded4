"""MyST-NB's settings, as one chapter or one cell changes them."""

from typing import Any

from docutils import nodes
from myst_nb.core.config import NbParserConfig, Section

from .messages import complain

# By the name that a cell's `mystnb` metadata gives each.
CELL_SETTINGS = {
    each.metadata.get("cell_key", each.name): each.name
    for each in NbParserConfig().get_fields()
    if Section.cell_lvl in each.metadata.get("sections", ())
}
PAGE_SETTINGS = {name: name for name in CELL_SETTINGS.values()} | {
    f"execution_{name}": f"execution_{name}"
    for name in ("mode", "timeout", "in_temp", "allow_errors", "raise_on_error", "show_tb")
}


def page_options(
    course: NbParserConfig, metadata: dict[str, Any], document: nodes.document
) -> NbParserConfig:
    # Jupyter Book documents `execution: {timeout: 30}` beside `mystnb`.
    older = _mapping(metadata, "execution", document)
    written = {f"execution_{name}": value for name, value in older.items()}
    written |= _mapping(metadata, course.metadata_key, document)
    return _changed(course, written, PAGE_SETTINGS, document)


def cell_options(page: NbParserConfig, cell: nodes.Element) -> NbParserConfig:
    key = page.cell_metadata_key if page.cell_metadata_key in cell["metadata"] else "render"
    return _changed(page, _mapping(cell["metadata"], key, cell), CELL_SETTINGS, cell)


def _mapping(metadata: dict[str, Any], key: str, where: nodes.Element) -> dict[str, Any]:
    if isinstance(found := metadata.get(key) or {}, dict):
        return found
    complain(where, f"`{key}` must hold `name: value` settings.", line=where.line or 1)
    return {}


def _changed(
    options: NbParserConfig, written: dict[str, Any], names: dict[str, str], where: nodes.Element
) -> NbParserConfig:
    for key, value in written.items():
        if key not in names:
            message = f"The `mystnb` setting `{key}` has no effect here."
            complain(where, message, line=where.line or 1, is_error=False)
            continue
        try:
            options = options.copy(**{names[key]: _as_meant(key, value)})
        except (TypeError, ValueError) as error:
            complain(where, f"{error.args[0]} Correct the setting.", line=where.line or 1)
    return options


def _as_meant(key: str, value: Any) -> Any:
    """YAML reads `off` as false, and `width: 200` as a number where text is wanted."""
    if isinstance(value, dict):
        return {name: str(each) for name, each in value.items() if each is not False}
    if key == "execution_mode" and value is False:
        return "off"
    return -1 if key == "execution_timeout" and value is None else value
