"""One exchange with the page: the reader's answers in, and the form or the results out."""

import io
from collections.abc import Mapping
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lecture5 import datasets
from lecture5.errors import BilingualError
from lecture5.study import questions, results, script
from lecture5.study.form import Field, Form, Pair, PendingAnswerError, Unanswered, pair
from lecture5.study.opening import open_file
from lecture5.text import Text

EXAMPLE_NAME = "anorexia.csv"
EXAMPLE_ANSWERS = {
    "question": "groups",
    "first": "FT",
    "second": "control",
    "column": "after",
    "minus": "before",
    "prior": "own",
    "m": "0",
    "kappa": "1",
    "sd": "6",
}
EXAMPLE_NOTE = Text(
    "示例：厌食症患者治疗前后的体重，单位为磅（Hand 等，1993）。",
    "The example: weights in lb of patients with anorexia, before and after treatment "
    "(Hand et al., 1993).",
)


class Reply(NamedTuple):
    fields: list[Field]
    problems: list[Pair]
    # The results, if a run was asked for and nothing stood in its way.
    html: str


def respond(name: str, content: bytes | None, answers: Mapping[str, Any], *, run: bool) -> Reply:
    """With no content, it takes the example."""
    form = Form(EXAMPLE_ANSWERS | dict(answers) if content is None else answers)
    if content is None:
        name, content = EXAMPLE_NAME, _example()
        form.fields.append(Field("example", "note", pair(EXAMPLE_NOTE), "", [], "question"))
    html, name = "", Path(name).name
    try:
        opened, options = open_file(form, content)
        plan = questions.ask(form, opened)
        if run and not form.faults:
            code = script.write(plan, name, options, len(opened.rows))
            html = results.as_html(plan, code, _variables_after(code, name, content))
    except PendingAnswerError as error:
        return Reply(form.fields, [pair(error.words)] * run, "")
    except (BilingualError, Unanswered) as error:
        # The statistics' messages start in lower case, as Python's do.
        chinese, english = pair(error.words)
        return Reply(form.fields, [(chinese, english[:1].upper() + english[1:])], "")
    except (ValueError, ArithmeticError) as error:
        why = (
            "这些数据和先验算不出结果，通常是因为数值过大、过小，或者先验过于极端。"
            f"请核对单位和先验。技术细节：{error}",
            f"These data and this prior give no result: {error}",
        )
        return Reply(form.fields, [why], "")
    return Reply(form.fields, list(map(pair, form.faults if run else ())), html)


def _variables_after(code: str, name: str, content: bytes) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(io.StringIO()):
        Path(name).write_bytes(content)
        exec(code, variables)
    return variables


def _example() -> bytes:
    rows = [datasets.ANOREXIA, *zip(*datasets.ANOREXIA.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows).encode()
