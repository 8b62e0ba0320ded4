"""The frames that a kernel computed for an `ipywidgets.interactive`, as nodes."""

from collections.abc import Callable
from html import escape
from typing import Any

from docutils import nodes

from ....text import JOIN, Text
from ...project.labels import split_pair
from ...source.messages import complain
from ...source.nodes import ControlLabel, Frame, Interactive, Phrase
from ...source.raw_html import with_formulas
from ..katex import is_tex


def interactive_of(
    content: dict[str, Any], cell: nodes.Element, shown: Callable[[Any], list[nodes.Node]]
) -> list[nodes.Node]:
    """`shown` makes nodes of a list of outputs."""
    if "too_many" in content:
        cause = f"These controls need at least {content['too_many']:,} frames"
        advice = "Shorten a menu, or make an argument `fixed`."
        complain(cell, f"{cause}, and the limit is {content['limit']}. {advice}")
        return []
    if "unrestorable" in content:
        name, type_name = content["unrestorable"]
        cause = f"The function uses `{name}`, whose state ({type_name}) cannot be restored"
        advice = "Create it inside the function, or read its contents into a list first."
        complain(cell, f"{cause}, so each frame would depend on the previous one. {advice}")
        return []
    _report(content, cell)
    labels = [_label(control, cell) for control in content["controls"]]
    frames = [Frame("", *shown(outputs)) for outputs in content["frames"]]
    return [Interactive("", *labels, *frames, order=content["order"])]


def _pair(words: str) -> Text:
    return Text(*words.split(JOIN, 1)) if JOIN in words else split_pair(words)


def _label(control: dict[str, Any], cell: nodes.Element) -> ControlLabel:
    def parts(words: str) -> list[nodes.Element]:
        return with_formulas(escape(words, quote=False), cell.line or 0, is_tex)

    name = _pair(control["label"])
    words: list[nodes.Node] = [*parts(name.en)]
    if name.zh != name.en:
        chinese = Phrase("", "", *parts(name.zh), language="zh")
        words = [chinese, nodes.Text(JOIN), Phrase("", "", *words, language="en")]
    values = list(map(_pair, control["values"]))
    return ControlLabel("", "", *words, kind=control["kind"], values=values, start=control["start"])


def _report(content: dict[str, Any], cell: nodes.Element) -> None:
    controls = content["controls"]
    if coarser := [it for it in controls if it["asked"]]:
        cuts = (f"`{it['label']}` has {len(it['values'])} of its {it['asked']:,}" for it in coarser)
        cause = f"To stay within {content['limit']} frames, {' and '.join(cuts)} values."
        complain(cell, f"{cause} Give longer steps to choose them yourself.", is_error=False)
    for held in (it for it in controls if it["kind"] == "held"):
        advice = "Use a slider with one handle, a menu or a checkbox."
        complain(
            cell, f"`{held['label']}` stays at {held['values'][0]!r}. {advice}", is_error=False
        )
    errors = {n: it[0] for n, it in enumerate(content["frames"]) if it and "ename" in it[0]}
    if errors:
        number, error = next(iter(errors.items()))
        count = sum(each in errors for each in content["order"])
        where = f"for {count} of its settings, which show the error" if number else "at its start"
        message = f"The function fails {where}: {error['ename']}: {error['evalue']}"
        complain(cell, message, is_error=not number)
