"""An exercise's key: what the page needs in order to judge an answer, computed and checked."""

import re
from dataclasses import dataclass
from typing import Any

from docutils import nodes

from ...build.drafts import Draft
from ...project.fingerprints import digest
from ...runtime.markup import EXPLORER_MIME
from ...source.messages import complain
from ...source.nodes import (
    Cell,
    Choice,
    Exercise,
    Hint,
    Language,
    Mistake,
    Solution,
    enclosing,
    every,
)

# Three significant figures are never further off than this.
RELATIVE_TOLERANCE = 0.005
NAME = re.compile(r"[a-z0-9][a-z0-9-]*")


def make_keys(draft: Draft) -> None:
    for part in every(draft.chapter.document, Choice | Mistake | Hint | Solution | Exercise):
        if isinstance(part, Exercise):
            part["key"] = KeyMaker(draft, part).key()
            _name(part)
            part["default_name"] = _derive_answer_name(part, draft)
        _check_place(part)


def _check_place(part: nodes.Element) -> None:
    exercise = enclosing(part, Exercise)
    if isinstance(part, Exercise) and exercise:
        complain(part, "This exercise is inside another. Close the other's fence first.")
    elif isinstance(part, Exercise) and enclosing(part, Language):
        advice = "Write it once, with a pair of language blocks inside, so that it has one number."
        complain(part, f"This exercise is in one language only. {advice}", is_error=False)
    elif isinstance(part, Solution) and exercise:
        part["target"] = ""
    elif isinstance(part, Hint) and not exercise:
        # Outside an exercise, it is the usual admonition.
        part.replace_self(nodes.hint("", *part.children))
    elif isinstance(part, Choice | Mistake) and part.parent is not exercise:
        advice = "Give the exercise's fence more colons than any fence inside it."
        complain(part, f"{{{part.tagname.lower()}}} is outside an exercise. {advice}")
    elif isinstance(part, Choice) and not (part[0].children and part[1:]):
        advice = "Put the option after {choice}, and the reason in its body."
        complain(part, f"This choice lacks its option or reason. {advice}")


def _name(exercise: Exercise) -> None:
    options = exercise["options"]
    name = options.get("name") or options.get("label", "")
    exercise["saved_as"] = name if NAME.fullmatch(name) else ""
    if not exercise["saved_as"] and ("name" in options or exercise["key"]):
        advice = "Use small letters, digits and hyphens; readers' progress is saved under it."
        complain(exercise, f"This exercise needs a `:name:`. {advice}")


def _derive_answer_name(exercise: Exercise, draft: Draft) -> str:
    """Return the name under which the text in an answer box of `exercise` would be saved."""
    # With no label, its own words are all that can tell it from the others.
    words = [it.astext() for it in exercise if not isinstance(it, Hint | Solution | Cell)]
    return next(iter(exercise["names"]), "") or f"open-{digest(draft.name, words)[:8]}"


@dataclass
class KeyMaker:
    draft: Draft
    exercise: Exercise

    def __post_init__(self) -> None:
        self.choices, self.mistakes = self.exercise.parts(Choice), self.exercise.parts(Mistake)
        self.cells = every(self.exercise, Cell)

    def refuse(self, message: str) -> None:
        complain(self.exercise, message)

    def computed(self, option: str) -> list[Any]:
        return self.draft.results.values.get(self.exercise["computed"].get(option), [])

    def key(self) -> dict[str, Any]:
        """Empty for an open question."""
        kinds = {
            "choice": bool(self.choices),
            "number": "answer" in self.exercise["options"],
            "goal": "goal" in self.exercise["options"],
            "code": any("check" in cell.tags for cell in self.cells),
        }
        found = [kind for kind, is_present in kinds.items() if is_present]
        if len(found) > 1:
            self.refuse(f"An exercise has one kind of answer; this has {' and '.join(found)}.")
        if self.exercise["computed"] and not self.draft.chapter.runs:
            self.refuse("This needs the chapter's code, which is set not to run.")
        if self.mistakes and not kinds["number"]:
            self.refuse("A {mistake} is a wrong number, so this exercise needs an `:answer:`.")
        if kinds["code"] and not any(cell["is_solution"] for cell in self.cells):
            self.refuse("Checks need a {solution} with a code cell, which must pass them.")
        if not found:
            return {}
        keys = {"choice": self.choice_key, "number": self.number_key, "goal": self.goal_key}
        return {"kind": found[0], **keys.get(found[0], dict)()}

    def choice_key(self) -> dict[str, Any]:
        for index, choice in enumerate(self.choices):
            choice["letter"] = chr(ord("A") + index)
        correct = [index for index, choice in enumerate(self.choices) if choice["correct"]]
        if not correct:
            self.refuse("No choice is right. Give one the option `:correct:`.")
        return {"correct": correct}

    def number_key(self) -> dict[str, Any]:
        answers = self.computed("answer")
        tolerances = self.computed("tolerance")
        wrong = [self.draft.results.values.get(it["expression"], []) for it in self.mistakes]
        if not all(
            isinstance(each, float) for row in (answers, tolerances, *wrong) for each in row
        ):
            self.refuse("An answer, a tolerance or a mistake here is not a single number.")
            return {"versions": []}
        versions = []
        for index, answer in enumerate(answers):
            mistakes = [values[index] for values in wrong if values]
            margins = [
                abs(tolerances[index] if tolerances else value * RELATIVE_TOLERANCE)
                for value in (answer, *mistakes)
            ]
            for mistake, value in zip(self.mistakes, mistakes, strict=False):
                if abs(value - answer) <= margins[0]:
                    cause = f"This mistake gives {value:g}, which passes for the answer {answer:g}."
                    complain(mistake, f"{cause} Change the numbers, or the tolerance.")
            versions.append(list(zip((answer, *mistakes), margins, strict=True)))
        return {"versions": versions}

    def goal_key(self) -> dict[str, Any]:
        [goal, *_] = self.computed("goal") or [None]
        if goal is None or self.draft.results.failures:
            return {}
        starts = [
            output.data[EXPLORER_MIME]["quantities"]
            for cell in self.cells
            if not cell["is_solution"]
            for output in self.draft.results.outputs.get(cell["number"], [])
            if EXPLORER_MIME in output.get("data", {})
        ]
        if not isinstance(goal, dict) or not all(map(_is_range, goal.values())):
            self.refuse('Write a goal as ranges: `:goal: {"posterior_mean": (164, 166)}`.')
        elif not starts:
            self.refuse("A goal needs a code cell in the exercise that ends in `explore(...)`.")
        elif unknown := sorted(goal.keys() - starts[0].keys()):
            self.refuse(f"The explorer has no `{unknown[0]}`. It has: {', '.join(starts[0])}.")
        elif all(low <= starts[0][name] <= high for name, (low, high) in goal.items()):
            self.refuse("The explorer starts with this goal already met. Start it elsewhere.")
        return {"goal": goal}


def _is_range(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and value[0] <= value[1]
