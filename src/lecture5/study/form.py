"""The tool's questions. Asking one adds it to the form, and gives the reader's answer so far."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from lecture5.text import Text, as_text

Kind = Literal["select", "radio", "number", "text", "check", "note"]
Pair = tuple[str, str]


class Field(NamedTuple):
    """One control, as the page draws it. Words are pairs of Chinese and English."""

    name: str
    kind: Kind
    label: Pair
    value: str | bool
    options: list[tuple[str, Pair]]
    section: str


class Unanswered(Exception):
    """The form cannot go on until the reader mends something."""

    def __init__(self, zh: str, en: str) -> None:
        self.words = Text(zh, en)


class PendingAnswerError(Unanswered):
    """The form stops at a question with no default. It is reported only if a run was asked for."""


class Form:
    def __init__(self, answers: Mapping[str, Any]) -> None:
        self.answers = answers
        self.fields: list[Field] = []
        # Where the next fields go: "reading" is folded away until it is needed.
        self.section = "reading"
        # What must be mended before a run, though the rest of the form can be shown.
        self.faults: list[Text] = []

    def select(self, name: str, label: Text, options: Mapping[str, str] | Iterable[str]) -> str:
        """An answer that is no longer on offer gives way to the first option."""
        named = options if isinstance(options, Mapping) else {each: each for each in options}
        if not named:
            raise Unanswered(
                f"文件里没有可以作为“{label.zh}”的列。请换一个问题，或检查文件。",
                f"No column suits “{label.en}”. Choose another question, or check the file.",
            )
        given = self.answers.get(name)
        value = str(given) if given in named else next(iter(named))
        self._add(name, "select", label, value, [(key, pair(it)) for key, it in named.items()])
        return value

    def choose(self, name: str, label: Text, options: Mapping[str, str], default: str = "") -> str:
        """Radio buttons. Returns `default` until the reader picks one."""
        given = self.answers.get(name)
        value = str(given) if given in options else default
        self._add(name, "radio", label, value, [(key, pair(text)) for key, text in options.items()])
        return value

    def require_choice(self, name: str, label: Text, options: Mapping[str, str]) -> str:
        if value := self.choose(name, label, options):
            return value
        raise PendingAnswerError("请先回答上面的问题。", "First answer the question above.")

    def check(self, name: str, label: str) -> bool:
        value = self.answers.get(name) is True
        self._add(name, "check", label, value)
        return value

    def text(self, name: str, label: Text) -> str:
        value = str(self.answers.get(name, ""))
        self._add(name, "text", label, value)
        return value.strip()

    def number(
        self, name: str, label: Text, *, above: float = -math.inf, below: float = math.inf
    ) -> float:
        """A whole number comes back as an int, so that the script shows it as it was typed."""
        typed = str(self.answers.get(name, ""))
        self._add(name, "number", label, typed)
        try:
            value = float(typed.replace("−", "-"))
        except ValueError:
            value = math.nan
        if above < value < below:
            return int(value) if value.is_integer() and abs(value) < 1e15 else value
        bounds = [f"> {above:g}"] * math.isfinite(above) + [f"< {below:g}"] * math.isfinite(below)
        rule = f" ({', '.join(bounds)})" if bounds else ""
        self.faults.append(
            Text(f"请在“{label.zh}”里填一个数{rule}。", f"“{label.en}” needs a number{rule}.")
        )
        return math.nan

    def note(self, words: Text) -> None:
        self._add(f"note {words.en}", "note", words, "")

    def _add(
        self,
        name: str,
        kind: Kind,
        label: str,
        value: str | bool,
        options: list[tuple[str, Pair]] | None = None,
    ) -> None:
        self.fields.append(Field(name, kind, pair(label), value, options or [], self.section))


def pair(words: str) -> Pair:
    text = as_text(words)
    return text.zh, text.en
