"""An exercise as a form that the page's script can judge."""

import json
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ...outputs.html.elements import Element, draw, element, label, raw
from ...source.nodes import Choice, Exercise, Hint, Mistake, Option, Solution

CODE_INPUT_ATTRIBUTES = {"spellcheck": "false", "autocapitalize": "off", "autocorrect": "off"}


def _exercise(exercise: Exercise) -> list[nodes.Node]:
    assert exercise.title is not None
    heading = element(
        "p",
        "l5-exercise-title",
        element("span", "l5-number", nodes.Text(str(exercise["name"]))),
        element("span", "", *exercise.title.children),
        element("span", "l5-solved", label("✓ 已完成", "✓ Solved"), hidden=""),
    )
    box = element("div", "l5-exercise", heading, *exercise.question, role="group")
    if exercise["answer_name"]:
        box["html_attributes"]["data-key"] = json.dumps({"kind": "open"})
        helps = (at for at, part in enumerate(box) if isinstance(part, Hint | Solution))
        box.insert(next(helps, len(box)), _answer_box(exercise["answer_code"]))
    elif key := exercise["key"]:
        published = _redact_key(key) if exercise["is_key_withheld"] else key
        box["html_attributes"]["data-key"] = json.dumps(published)
        box += _form(exercise, key)
    if name := exercise["answer_name"] or exercise["saved_as"]:
        box["html_attributes"]["data-name"] = name
    if exercise["is_withheld"]:
        box["html_attributes"]["data-withheld"] = ""
    box += exercise.help
    return [box]


def _redact_key(key: dict[str, Any]) -> dict[str, Any]:
    """Keep what the page needs to take an answer: the kind, and a drill's number of versions."""
    return {
        "kind": key["kind"],
        "withheld": True,
        "versions": [[] for _ in key.get("versions", [])],
    }


def _form(exercise: Exercise, key: dict[str, Any]) -> Element:
    form = element("form", "l5-answer")
    kind = "checkbox" if len(key.get("correct", [])) > 1 else "radio"
    if kind == "checkbox":
        form += element("p", "l5-aside", label("多选题", "Choose all that are right."))
    for index, choice in enumerate(exercise.parts(Choice)):
        field = element("input", "", type=kind, name="choice", value=str(index))
        letter = element("span", "l5-letter", nodes.Text(choice["letter"]))
        option = element("label", "", field, letter, choice[0])
        reason = element("div", "l5-reason", *choice[1:], hidden="")
        form += element("div", "l5-choice", option, reason)
    row = element("div", "l5-answer-row")
    if key["kind"] == "number":
        field = element("input", "", type="text", name="number", autocomplete="off")
        row += element("label", "", label("答案", "Answer"), field)
    if exercise["is_key_withheld"] and key["kind"] != "code":
        row += element("button", "l5-primary", label("保存答案", "Save answer"))
    elif key["kind"] in ("choice", "number"):
        row += element("button", "l5-primary", label("检查", "Check"))
    if len(key.get("versions", [])) > 1:
        row += element("button", "l5-renew", label("换一组数", "New numbers"), type="button")
    form += [row] if row.children else []
    form += element("div", "l5-feedback", element("p", ""), *exercise.parts(Mistake), role="status")
    return form


def _answer_box(code: str) -> Element:
    """`code` is the exercise's blanks, if it has any, which the box then starts with."""
    field = element("textarea", "", name="text", rows="3", autocomplete="off")
    caption = label("你的回答（自动保存）", "Your answer (saved as you type)")
    if code:
        # The translator would put typographic spans into text, which a textarea shows literally.
        field += raw(escape(code))
        field["classes"].append("l5-code")
        field["html_attributes"] |= {"rows": str(code.count("\n") + 2), **CODE_INPUT_ATTRIBUTES}
        caption = label(
            "在别处运行后，把你的代码写在这里（自动保存）",
            "Run it elsewhere, then put your code here (saved as you type)",
        )
    named = element("label", "", caption, field)
    feedback = element("div", "l5-feedback", element("p", ""), role="status")
    return element("form", "l5-answer l5-written l5-needs-script", named, feedback)


def _hint(hint: Hint) -> list[nodes.Node]:
    summary = element("summary", "", label("提示", "Hint"))
    return [element("details", "l5-hint", summary, *hint.children)]


def _solution(solution: Solution) -> list[nodes.Node]:
    name = nodes.Text(str(solution["name"]))
    if "leads_to" not in solution:
        summary = element("summary", "", label("详细解答", "Worked solution"))
        return [element("details", "l5-solution", summary, *solution.children)]
    back = element("a", "", label("回到题目", "Back to the exercise"), href=solution["leads_to"])
    body = [*solution.children, element("p", "l5-aside", back)]
    return [element("details", "l5-solution", element("summary", "", name), *body)]


def setup(app: Sphinx) -> None:
    draw(app, Exercise, _exercise)
    draw(app, Option, lambda option: [element("span", "l5-option", *option.children)])
    # Only a misplaced one is met here, and that has been reported.
    draw(app, Choice, lambda choice: list(choice.children))
    draw(app, Mistake, lambda it: [element("div", "l5-mistake", *it.children, hidden="")])
    draw(app, Hint, _hint)
    draw(app, Solution, _solution)
