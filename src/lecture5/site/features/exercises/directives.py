"""The directives that an exercise is written with."""

import re
from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from ...compat import stand_in_for
from ...source.messages import complain
from ...source.nodes import Box, Choice, End, Exercise, Hint, Mistake, Option, Solution
from ..languages import split_languages

OPTION = re.compile(r":([\w-]+):(?:\s+(.*))?")
OWN_OPTIONS = {"name", "for", "answer", "tolerance", "goal"}
OPTIONS = OWN_OPTIONS | {"label", "class", "nonumber", "hidden"}


class Part(SphinxDirective):
    """A directive with a body, and one line of text after its name."""

    has_content = True
    optional_arguments, final_argument_whitespace = 1, True

    def filled(self, node: nodes.Element, skipped_lines: int = 0) -> list[nodes.Node]:
        self.set_source_info(node)
        node["is_open"] = self.name.lower().endswith("-start")
        body = self.content[skipped_lines:]
        self.state.nested_parse(body, self.content_offset + skipped_lines, node)
        return [node]

    def label(self, box: Box, label: str) -> None:
        """Sphinx numbers only what has an id, so a box without a label gets one too."""
        if label:
            box["names"].append(nodes.fully_normalize_name(label))
            self.state.document.note_explicit_target(box, box)
        else:
            self.state.document.set_id(box)

    def phrase(self, kind: type[nodes.TextElement]) -> nodes.TextElement:
        phrase = kind("", "", *self.state.inline_text("".join(self.arguments), self.lineno - 1)[0])
        split_languages(phrase)
        return phrase


class ChoiceDirective(Part):
    option_spec: ClassVar = {"correct": directives.flag}

    def run(self) -> list[nodes.Node]:
        return self.filled(Choice("", self.phrase(Option), correct="correct" in self.options))


class MistakeDirective(Part):
    def run(self) -> list[nodes.Node]:
        return self.filled(Mistake(code="".join(self.arguments)))


class HintDirective(Part):
    option_spec: ClassVar = {"class": directives.class_option, "name": directives.unchanged}

    def run(self) -> list[nodes.Node]:
        hint = Hint(classes=self.options.get("class", []))
        hint += [self.phrase(nodes.paragraph)] if self.arguments else []
        self.add_name(hint)
        return self.filled(hint)


class SolutionDirective(Part):
    option_spec: ClassVar = {
        "class": directives.class_option,
        "label": directives.unchanged,
        "hidden": directives.flag,
    }

    def run(self) -> list[nodes.Node]:
        solution = Solution(kind="solution", is_hidden="hidden" in self.options)
        solution["classes"] = self.options.get("class", [])
        solution["target"] = nodes.fully_normalize_name("".join(self.arguments))
        if self.arguments or "label" in self.options:
            self.label(solution, self.options.get("label", ""))
        return self.filled(solution)


class ExerciseDirective(Part):
    """It reads its own options, as MyST would take the Python in them for YAML."""

    def run(self) -> list[nodes.Node]:
        options, count = _options_in(list(self.content))
        exercise: Box = Exercise("", self.phrase(nodes.title), kind="exercise", options=options)
        exercise["classes"] = options.get("class", "").split()
        exercise["is_hidden"] = "hidden" in options
        if "nonumber" not in options:
            exercise["counter"] = "exercise"
        self.label(exercise, options.get("label") or options.get("name", ""))
        made = self.filled(exercise, count)
        for unknown in sorted(options.keys() - OPTIONS):
            known = ", ".join(sorted(OPTIONS))
            complain(exercise, f"An exercise has no option `{unknown}`. It has: {known}.")
        return made


class EndDirective(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        return [End(kind=self.name.lower().removesuffix("-end"))]


def _options_in(lines: list[str]) -> tuple[dict[str, str], int]:
    """The leading options as typed, and how many lines they take."""
    is_block = lines[:1] == ["---"] and "---" in lines[1:]
    options: dict[str, str] = {}
    count = 0
    for line in lines[1 : lines.index("---", 1)] if is_block else lines:
        if match := OPTION.fullmatch(":" * is_block + line.strip()):
            options[match[1]] = match[2] or ""
        elif options and line.startswith(" ") and line.strip():
            options[next(reversed(options))] += " " + line.strip()
        else:
            break
        count += 1
    return options, lines.index("---", 1) + 1 if is_block else count


def setup(app: Sphinx) -> None:
    stand_in_for(app, "sphinx_exercise", hide_solutions=False, exercise_style="")
    app.add_directive("choice", ChoiceDirective)
    app.add_directive("mistake", MistakeDirective)
    app.add_directive("hint", HintDirective, override=True)
    for name, directive in (("exercise", ExerciseDirective), ("solution", SolutionDirective)):
        app.add_directive(name, directive, override=True)
        app.add_directive(f"{name}-start", directive, override=True)
        app.add_directive(f"{name}-end", EndDirective, override=True)
