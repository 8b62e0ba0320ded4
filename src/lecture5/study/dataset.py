"""The columns that an analysis uses, as the reader's answers resolve, filter and score them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture5 import _data
from lecture5.study.form import Form, PendingAnswerError, Unanswered
from lecture5.study.opening import Opened
from lecture5.study.profiles import Role, profile_column
from lecture5.tables.codes import find_suspected_codes
from lecture5.tables.refusals import shortened
from lecture5.tables.table import Table
from lecture5.tables.values import MixedColumnError, values_of
from lecture5.text import Text, as_text

NONE = Text("（无）", "(none)")
CODE_MEANINGS = {
    "missing": Text("表示缺失或跳过的代码", "A code for a missing or skipped answer"),
    "valid": Text("真实的数值", "A real value"),
}
MIN_TOP_SCORE = 10
MAX_QUOTED_TEXTS = 5


class Dataset:
    """Each change to the columns is also recorded as the code that repeats it in the script."""

    def __init__(self, form: Form, opened: Opened) -> None:
        self.form, self.opened = form, opened
        # The columns in use, at the file's full length, and which rows are still selected.
        self.columns: dict[str, NDArray[Any]] = {}
        self.mask = np.ones(len(opened.rows), dtype=bool)
        # Arguments of `read_table`.
        self.missing: dict[str, list[Any]] = {}
        self.valid: dict[str, list[int]] = {}
        self.text: list[str] = []
        # The statements that follow `read_table`, and the sentences that report them.
        self.steps: list[str] = []
        self.notes: list[Text] = []

    def build_table(self) -> Table:
        columns = {name: column[self.mask] for name, column in self.columns.items()}
        return Table(columns, self.opened.rows[self.mask], origin=None)

    def get_levels(self, name: str) -> dict[str, Any]:
        return profile_column(self.columns[name][self.mask]).levels

    def get_label(self, name: str) -> str:
        alias = self.opened.cells[name].alias
        return f"{name} · {alias}" if alias else name

    def get_read_options(self) -> dict[str, Any]:
        marks = list(self.opened.marks)
        by_column = {name: marks + self.missing.get(name, []) for name in self.columns}
        missing = (
            {name: listed for name, listed in by_column.items() if listed}
            if self.missing
            else marks
        )
        options = {"columns": list(self.columns), "text": self.text, "missing": missing}
        return {name: value for name, value in (options | {"valid": self.valid}).items() if value}

    def select_column(
        self,
        field: str,
        label: Text,
        role: Role,
        *,
        exclude: Iterable[str] = (),
        is_optional: bool = False,
    ) -> str:
        """Offer every column, those that suit `role` first. Choosing another raises the reason."""
        excluded, profiles = set(exclude), self.opened.profiles
        names = [name for name in self.opened.cells if name not in excluded]
        usable = [name for name in names if name in profiles and not role.check(profiles[name])]
        usable.sort(key=lambda name: (name in self.opened.errors, role.rank(profiles[name])))
        options: dict[str, str] = {"": NONE} if is_optional else {}
        options |= {name: self.get_label(name) for name in usable}
        for name in names:
            shown = self.get_label(name)
            options.setdefault(name, Text(f"（不能用）{shown}", f"(unusable) {shown}"))
        if name := self.form.select(field, label, options):
            self.resolve_column(name)
            if reason := role.check(profile_column(self.columns[name][self.mask])):
                raise Unanswered(
                    f"“{name}”不能用作“{label.zh}”：{reason.zh}",
                    f"“{name}” cannot be used for “{label.en}”: {reason.en}",
                )
        return name

    def resolve_column(self, name: str) -> None:
        """Add a column to those in use, once the reader has settled what is ambiguous in it."""
        if name in self.columns:
            return
        opened, error = self.opened, self.opened.errors.get(name)
        if isinstance(error, MixedColumnError):
            if self._ask_is_text(name, error):
                self.text.append(name)
                self.columns[name] = np.array(opened.cells[name].values, dtype=object)
                return
            self.missing[name] = list(error.texts)
        elif error:
            raise Unanswered(error.words.zh, error.words.en)
        values = opened.columns[name]
        # Without one code, another value can stand out, and `read_table` would ask about it.
        while codes := {
            code: mask
            for code, mask in find_suspected_codes(values, opened.export, is_sensitive=True).items()
            if code not in self.valid.get(name, ()) and code not in self.missing.get(name, ())
        }:
            self._ask_about_codes(name, codes)
            marks = opened.all_marks.union(map(str, self.missing.get(name, ())))
            values = values_of(opened.cells[name], opened.notation, marks, opened.export)
        self.columns[name] = values

    def _ask_is_text(self, name: str, error: MixedColumnError) -> bool:
        quoted = [f"“{shortened(text)}”" for text in error.texts[:MAX_QUOTED_TEXTS]]
        quoted += ["…"] * (len(error.texts) > MAX_QUOTED_TEXTS)
        label = Text(
            f"“{name}”里除了数字，还有文字：{'、'.join(quoted)}。怎样处理？如果是录错了，请先改文件。",
            f"“{name}” has text among its numbers: {', '.join(quoted)}. How should it be read? If "
            "it is a typing error, correct the file.",
        )
        options = {"missing": Text("这些文字算缺失值", "The text counts as missing")}
        # `text=` keeps every cell, so a mark such as "NA" would become a category.
        export = self.opened.export
        marks = self.opened.all_marks | export.get_missing_marks(name) | export.nulls
        if (marks - {""}).isdisjoint(self.opened.cells[name].values):
            options["text"] = Text("整列都是名称或编号", "The whole column is names or labels")
        return self.form.require_choice(f"mixed {name}", label, options) == "text"

    def _ask_about_codes(self, name: str, codes: Mapping[int, NDArray[np.bool_]]) -> None:
        meanings = {}
        for code, mask in codes.items():
            shown, count = str(code).replace("-", "−"), int(mask.sum())
            label = Text(
                f"“{name}”里有 {count:,} 个 {shown}。它是什么？",
                f"“{name}” has {shown} in {count:,} row{'s' * (count != 1)}. What is it?",
            )
            meanings[code] = self.form.choose(f"code {code} {name}", label, CODE_MEANINGS)
        if not all(meanings.values()):
            listed = [str(code).replace("-", "−") for code in codes]
            raise PendingAnswerError(
                f"请先说明“{name}”里的 {'、'.join(listed)} 是代码还是真实的数值。",
                f"First say what {' and '.join(listed)} in “{name}” is: a code, or a real value.",
            )
        for code, meaning in meanings.items():
            if meaning == "missing":
                self.missing.setdefault(name, []).append(code)
            else:
                self.valid.setdefault(name, []).append(code)

    def score_column(self, name: str) -> None:
        """Ask for the score of each answer in a column of text. A numeric one is left as it is."""
        if self.columns[name].dtype != object:
            return
        levels = self.get_levels(name)
        self.form.note(
            Text(
                f"“{name}”的回答是文字。请按顺序给每种回答赋分。",
                f"The answers in “{name}” are words. Put them in order by giving each a score.",
            )
        )
        options: dict[str, str] = {"": Text("请选择", "Choose")}
        options |= {str(score): str(score) for score in range(max(MIN_TOP_SCORE, len(levels)) + 1)}
        options["missing"] = Text("算缺失值", "Counts as missing")
        answers = {
            level: self.form.select(f"score {(name, level)!r}", as_text(level), options)
            for level in levels
        }
        if unscored := [level for level, answer in answers.items() if not answer]:
            raise PendingAnswerError(
                f"请给“{unscored[0]}”赋分。", f"“{unscored[0]}” needs a score."
            )
        scored = {level: int(answer) for level, answer in answers.items() if answer != "missing"}
        scored = dict(sorted(scored.items(), key=lambda item: item[1]))
        if not scored:
            raise Unanswered("至少要给一种回答赋分。", "At least one answer needs a score.")
        self.recode_column(
            name, scored | dict.fromkeys(level for level in levels if level not in scored)
        )
        pairs = [f"{level} = {score}" for level, score in scored.items()]
        self.notes.append(
            Text(
                f"“{name}”的计分：{'，'.join(pairs)}。", f"“{name}” was scored {', '.join(pairs)}."
            )
        )

    def recode_column(self, name: str, scores: Mapping[Any, int | None]) -> None:
        recoded = np.full(len(self.mask), np.nan)
        recoded[self.mask] = self.build_table().recode_column(name, scores)[name]
        self.columns[name] = recoded
        lines = "".join(f"        {level!r}: {score},\n" for level, score in scores.items())
        self.steps.append(f"table = table.recode_column(\n    {name!r},\n    {{\n{lines}    }},\n)")

    def keep_rows(self, name: str, values: Sequence[Any]) -> None:
        self.mask = self.mask & np.isin(self.columns[name], values)
        self.steps.append(f"table = table[np.isin(\n    table[{name!r}], {list(values)!r}\n)]")

    def find_incomplete_rows(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """A full-length mask of the selected rows that lack a value in any of these columns."""
        gaps = np.logical_or.reduce([_data.is_missing(self.columns[name]) for name in names])
        return np.asarray(self.mask & gaps)
