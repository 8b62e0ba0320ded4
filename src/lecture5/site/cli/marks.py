"""`lecture5 marks`: a class's saved work as one spreadsheet."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook

from ...text import Text
from ..build.records import Question
from ..features.javascript import Bundle, ScriptError
from ..project.fingerprints import files_under
from ..project.problems import CourseError
from ..project.textfiles import read_text
lazy from .code_marking import open_code_marker

MAX_BYTES = 20_000_000
# Excel's own limit.
MAX_CELL_CHARACTERS = 32_767
CUT = "… [cut: the rest is in the student's file]"
MARKED, REPORTED = Text("重新批改", "marked afresh"), Text("学生自报", "self-reported")
WRITTEN, CODE = Text("文字，未评分", "text, not marked"), Text("代码", "code")
CHECKED = Text("运行检查，或学生自报", "checks run, or self-reported")
HOW = {"choice": MARKED, "number": MARKED, "goal": REPORTED, "code": REPORTED, "open": WRITTEN}
FIRST_COLUMNS = [
    Text("姓名", "Name"),
    Text("文件", "File"),
    Text("保存时间（学生自报）", "Saved (self-reported)"),
    Text("重新批改的得分", "Total, marked afresh"),
    Text("学生自报的得分", "Total, self-reported"),
    Text("问题", "Problem"),
]
PROBLEMS = {
    "damaged": "This is no file of saved work, or it is damaged.",
    "newer": "This is from a later version of lecture5. Upgrade to read it.",
    "foreign": "This has none of this course's exercises.",
}

Value = str | int | None


@dataclass
class Script:
    """One student's file."""

    file: str
    problem: str = ""
    work: dict[str, Any] = field(default_factory=dict)
    # By question: 1, 0, None if there is no answer, or the reason why code was not marked.
    marks: list[Value] = field(default_factory=list)
    # The names of the code exercises whose checks were run, which are not self-reported.
    checked: set[str] = field(default_factory=set)


def read_scripts(folder: Path, questions: list[Question], course: str) -> Iterator[Script]:
    marking = Bundle("marking.js")
    keys = json.dumps([it.key | {"name": it.name} for it in questions])
    names = {question.name for question in questions}
    for path in files_under(folder):
        file = path.relative_to(folder).as_posix()
        if path.match("*marks*.xlsx"):
            continue
        try:
            text = read_text(path, file) if path.stat().st_size <= MAX_BYTES else ""
            found = json.loads(marking.call("mark", text, keys))
        except CourseError, ValueError, ScriptError:
            found = {"problem": "damaged"}
        work = found.get("work")
        if work and work["course"] != course and names.isdisjoint(work["exercises"]):
            found = {"problem": "foreign"}
        yield (
            Script(file, PROBLEMS[found["problem"]])
            if "problem" in found
            else Script(file, **found)
        )


def mark_unjudged_code(
    scripts: list[Script], questions: list[Question], site: Path, progress: Callable[[str], None]
) -> None:
    """Run the checks, from `site`, on code that was written while they were withheld."""
    pending = [
        (script, index, question)
        for script in scripts
        for index, question in enumerate(questions)
        if not script.problem
        and question.key["kind"] == "code"
        and script.marks[index] is None
        and script.work["exercises"].get(question.name, {}).get("unjudged")
        and _get_edited_code(script, question)
    ]
    if not pending:
        return
    with open_code_marker(site) as marker:
        for number, (script, index, question) in enumerate(pending, 1):
            progress(f"[{number}/{len(pending)}] {script.file}: checking {question.name}")
            cells = script.work["edits"].get(question.page, {}).get("cells", {})
            # The exercise may have been in another chapter when the student answered it.
            cells = cells | _get_edited_code(script, question)
            script.marks[index] = marker.mark_exercise(question.page, question.name, cells)
            script.checked.add(question.name)


def _get_edited_code(script: Script, question: Question) -> dict[str, str]:
    cells = (cell for page in script.work["edits"].values() for cell in page["cells"].items())
    return {key: code for key, code in sorted(cells) if key.startswith(f"{question.name}.")}


def _answers(script: Script, question: Question, mark: Value) -> list[Value]:
    progress, kind = script.work["exercises"].get(question.name, {}), question.key["kind"]
    if kind not in ("open", "code"):
        return [mark]
    code = "\n\n".join(_get_edited_code(script, question).values())
    texts = [code, *(it.get("text") for it in (progress, *(progress.get("others") or [])))]
    return [*[mark] * (kind == "code"), "\n\n―\n\n".join(filter(None, texts))]


def _get_marking_method(script: Script, question: Question) -> Text:
    return MARKED if question.name in script.checked else HOW[question.key["kind"]]


def _row(script: Script, questions: list[Question]) -> list[Value]:
    if script.problem:
        return [None, script.file, None, None, None, script.problem]
    marked = list(zip(questions, script.marks, strict=True))
    totals = [
        sum(mark == 1 for question, mark in marked if _get_marking_method(script, question) is how)
        for how in (MARKED, REPORTED)
    ]
    answers = [value for question, mark in marked for value in _answers(script, question, mark)]
    return [script.work["name"], script.file, script.work["saved"], *totals, None, *answers]


def write_table(folder: Path, questions: list[Question], scripts: list[Script]) -> Path:
    """Beside any earlier table, which the teacher may have written in."""
    names = (f"marks-{number}.xlsx" if number > 1 else "marks.xlsx" for number in count(1))
    path = next(folder / name for name in names if not (folder / name).exists())
    headings = list(map(str, FIRST_COLUMNS))
    for question in questions:
        kind = question.key["kind"]
        method = CHECKED if any(question.name in it.checked for it in scripts) else HOW[kind]
        for how in [method, *[CODE] * (kind == "code")]:
            headings.append(f"{question.name}\n{question.label}\n{how}")
    with Workbook(path) as workbook:
        sheet = workbook.add_worksheet("marks")
        bold = workbook.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        text = workbook.add_format({"num_format": "@"})
        sheet.write_row(0, 0, headings, bold)
        sheet.set_column(0, len(headings) - 1, 24)
        sheet.freeze_panes(1, 1)
        for row, script in enumerate(scripts, 1):
            for column, value in enumerate(_row(script, questions)):
                if isinstance(value, int):
                    sheet.write_number(row, column, value)
                elif value:
                    sheet.write_string(row, column, _fitted(value), text)
    return path


def _fitted(text: str) -> str:
    """Excel counts in UTF-16, and takes no half of a pair."""
    units = text.encode("utf-16-le", "replace")
    if len(units) // 2 <= MAX_CELL_CHARACTERS:
        return units.decode("utf-16-le")
    return units[: 2 * (MAX_CELL_CHARACTERS - len(CUT))].decode("utf-16-le", "ignore") + CUT
