"""The conventions of survey and experiment programs, recognised by their fixed column names."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from lecture5.tables.numbers import looks_numeric

QUALTRICS_COLUMNS = frozenset(
    {"StartDate", "EndDate", "RecordedDate", "ResponseId", "ResponseID", "IPAddress", "Finished"}
    | {"Progress", "Duration (in seconds)", "DistributionChannel", "UserLanguage"}
)
QUALTRICS_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")
# In a response, these hold digits. The other metadata columns may hold none.
QUALTRICS_NUMERIC_COLUMNS = frozenset(
    {"StartDate", "EndDate", "RecordedDate", "Progress", "Duration (in seconds)"}
)
# An empty cell, a date or number, a response ID, a boolean or a language code. No label is one.
QUALTRICS_VALUE = re.compile(r"(?s)|\D*\d.*|R_\w+|(?i:true|false)|[A-Z]{2}(?:-[A-Z]+)?")
CREDAMO_COLUMNS = frozenset({"作答ID", "用户ID", "作答总时长(秒)", "作答渠道", "发布ID"})
WJX_COLUMNS = frozenset({"提交答卷时间", "所用时间", "来源详情", "来自IP"})
WJX_QUESTION = re.compile(r"\d+、")
PSYCHOPY_COLUMN = re.compile(r"psychopyVersion|expName|.+\.this(?:Rep|Trial)?N")
JSPSYCH_COLUMNS = frozenset({"trial_type", "trial_index", "time_elapsed", "internal_node_id"})


class Export(NamedTuple):
    """How one program writes its files. The defaults describe a file of unknown origin."""

    program: str = ""
    # Cells that are missing values in any column.
    missing: frozenset[str] = frozenset()
    # Cells that are missing values only among numbers. In a survey, "None" is an answer.
    nulls: frozenset[str] = frozenset({"None", "null", "NULL", "undefined"})
    # Numbers that the program uses both as missing-value codes and as scores.
    codes: frozenset[int] = frozenset()
    # The suffix that follows each number in a column.
    units: Mapping[str, str] = MappingProxyType({})
    # Cells that are missing values in a column named `component.attribute`.
    component_missing: frozenset[str] = frozenset()

    def get_missing_marks(self, column_name: str) -> frozenset[str]:
        return self.missing | self.component_missing if "." in column_name else self.missing


QUALTRICS = Export("Qualtrics", nulls=frozenset(), codes=frozenset({-99}))
CREDAMO = Export("Credamo", nulls=frozenset())
WJX = Export("问卷星", nulls=frozenset(), codes=frozenset({-2, -3}), units={"所用时间": "秒"})
# A condition's name is a Python identifier, so it has no dot, and "None" may be one of its levels.
PSYCHOPY = Export(
    "PsychoPy", missing=frozenset({"--", "[]", "undefined"}), component_missing=frozenset({"None"})
)
JSPSYCH = Export("jsPsych", missing=frozenset({"null", "undefined"}))


def _is_qualtrics_label_row(row: Mapping[str, str], next_row: Mapping[str, str]) -> bool:
    """Whether `row` holds labels, which may be translated. Excel exports have no ImportId row."""
    metadata = QUALTRICS_COLUMNS.intersection(row)
    if not metadata or any(QUALTRICS_VALUE.fullmatch(row[name]) for name in metadata):
        return False
    if metadata & QUALTRICS_NUMERIC_COLUMNS:
        return True
    is_repeated = any(row[name] == next_row.get(name) for name in metadata)
    return not is_repeated and not any(map(looks_numeric, row.values()))


def identify_export(rows: Sequence[Sequence[str]]) -> tuple[Export, int]:
    """The program that wrote `rows`, which start at the row of names, and its header row count."""
    names, second, third = [*rows, (), ()][:3]
    for count, row in ((2, second), (3, third)):
        if any(map(QUALTRICS_IMPORT_ID.match, row)):
            return QUALTRICS, count
    below = dict(zip(names, second, strict=False))
    if len(QUALTRICS_COLUMNS.intersection(names)) > 2:
        return QUALTRICS, 1 + _is_qualtrics_label_row(below, dict(zip(names, third, strict=False)))
    if "V1" in names and below.get("V1") == "ResponseID":
        return QUALTRICS, 2
    if any(below.get(name) == name for name in CREDAMO_COLUMNS):
        return CREDAMO, 2
    if len(CREDAMO_COLUMNS.intersection(names)) > 1:
        return CREDAMO, 1
    if len(WJX_COLUMNS.intersection(names)) + sum(map(bool, map(WJX_QUESTION.match, names))) > 1:
        return WJX, 1
    if any(map(PSYCHOPY_COLUMN.fullmatch, names)):
        return PSYCHOPY, 1
    return JSPSYCH if len(JSPSYCH_COLUMNS.intersection(names)) > 1 else Export(), 1
