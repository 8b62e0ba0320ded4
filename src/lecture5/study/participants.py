"""Rows that come from one person are not independent: ask about them, and analyse by person."""

import keyword
import re
from collections.abc import Sequence

import numpy as np

from lecture5.study.dataset import Dataset
from lecture5.study.form import PendingAnswerError, Unanswered
from lecture5.study.plan import Plan
from lecture5.study.profiles import Profile, profile_column
from lecture5.tables.exports import CREDAMO, JSPSYCH, PSYCHOPY, QUALTRICS, WJX
from lecture5.text import Text

# These only decide whether the reader must answer. Any column can be chosen as the person's.
PERSON_NAME = re.compile(
    r"(?i)(?<![a-z])(?:participant|subj|respondent|(?:sub|pp|ppt|vp|person|patient|student|worker"
    r"|user|name|[psu]?id)(?:id|no|nr|num)?(?![a-z]))|被[试試]|受[试試]|参与者|编号|学号|姓名|序号"
)
MAX_NAME_LENGTH = 24
# With fewer distinct values, a regular column is more likely a condition, and an irregular one
# a rating.
MIN_REGULAR_ID_COUNT, MIN_IRREGULAR_ID_COUNT = 5, 12
# A few people with many trials each look like conditions, and only the reader can tell which.
MIN_SMALL_SAMPLE_ID_COUNT, MIN_TRIAL_COUNT = 3, 10

INDEPENDENT, SINGLE, COLUMN_PREFIX = "independent", "single", "column "
DESIGNS = {
    "paired": Text(
        "是同一批人：比较每人在两种条件下的差值",
        "The same people: analyse each person’s difference",
    ),
    "separate": Text(
        "是不同的人，只是两组各自编号", "Different people, numbered within each group"
    ),
}
ONE_PERSON = Text(
    "所有数据来自同一个人，结果只描述这个人。",
    "All rows come from one person, and the result describes only that person.",
)


def ask_participant(dataset: Dataset, plan: Plan) -> str:
    """The column that identifies the person, or "" if the rows are to be analysed as they are."""
    opened, form = dataset.opened, dataset.form
    is_analysed = dataset.mask & ~dataset.find_incomplete_rows(dataset.columns)
    if plan.groups:
        is_analysed &= np.isin(dataset.columns[plan.groups[0]], plan.groups[1:])
    # A survey has a row for each response, and its answers repeat as IDs would.
    is_survey = opened.export in (CREDAMO, QUALTRICS, WJX)
    repeating, suspected = [], {}
    for name, profile in opened.profiles.items():
        if name in dataset.columns or profile.frequencies.max(initial=0) < 2:
            continue
        repeating.append(name)
        if _has_person_name(name) or (not is_survey and _is_shaped_like_ids(profile)):
            frequencies = profile_column(opened.columns[name][is_analysed]).frequencies
            if frequencies.max(initial=0) > 1:
                suspected[name] = frequencies
    names = sorted(repeating, key=lambda name: (name not in suspected, not _has_person_name(name)))
    must_answer = bool(suspected) or opened.export in (PSYCHOPY, JSPSYCH)
    if suspected:
        row_count, value_count = int(suspected[names[0]].sum()), len(suspected[names[0]])
        form.note(
            Text(
                f"“{names[0]}”有重复：{row_count:,} 行里只有 {value_count:,} 种值。"
                "如果同一个人占了多行，请按标识人的那一列汇总，否则会夸大证据。",
                f"“{names[0]}” repeats: {row_count:,} rows have {value_count:,} different "
                f"value{'s' * (value_count != 1)}. If one person has several rows, summarise by "
                "the column that identifies people, or the evidence will be overstated.",
            )
        )
    options: dict[str, str] = {"": Text("请选择", "Choose")} if must_answer else {}
    options[INDEPENDENT] = Text("每行是不同的人", "Each row is a different person")
    for name in names:
        label = dataset.get_label(name)
        options[COLUMN_PREFIX + name] = Text(f"按人汇总：{label}", f"By person: {label}")
    options[SINGLE] = Text("所有行都是同一个人", "All rows are one person’s")
    answer = form.select("participant", Text("行与人的关系", "Rows and people"), options)
    if not answer:
        raise PendingAnswerError(
            "请先在“行与人的关系”里说明一个人是否占了多行。",
            "First say, under “Rows and people”, whether a person has several rows.",
        )
    if answer.startswith(COLUMN_PREFIX):
        name = answer.removeprefix(COLUMN_PREFIX)
        if len(profile_column(opened.columns[name][is_analysed]).frequencies) != 1:
            dataset.resolve_column(name)
            return name
    if answer != INDEPENDENT:
        dataset.notes.append(ONE_PERSON)
    return ""


def _has_person_name(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return len(name) <= MAX_NAME_LENGTH and bool(PERSON_NAME.search(words))


def _is_shaped_like_ids(profile: Profile) -> bool:
    """Whether most values repeat as IDs or trial numbers do, whatever the column is called."""
    frequencies = profile.frequencies
    is_regular = profile.is_contiguous or frequencies.min() == frequencies.max()
    min_count = MIN_REGULAR_ID_COUNT if is_regular else MIN_IRREGULAR_ID_COUNT
    if is_regular and frequencies.min() >= MIN_TRIAL_COUNT:
        min_count = MIN_SMALL_SAMPLE_ID_COUNT
    is_repeated = bool(np.mean(frequencies > 1) > 0.5)
    return is_repeated and len(frequencies) >= min_count and not profile.has_fractions


def aggregate_by_person(dataset: Dataset, plan: Plan, person: str) -> Plan:
    """The plan for one row per person, or per person and group. No selected row lacks a value."""
    table = dataset.build_table()
    keys = [person, *(plan.groups or ())[:1]]
    unit_count = len(table.aggregate_rows(by=keys))
    is_shared = unit_count > len(table.aggregate_rows(by=person))
    is_paired = is_shared and _ask_is_paired(dataset, person)
    varying = [
        name for name in plan.columns if len(table.aggregate_rows(by=[*keys, name])) > unit_count
    ]
    outcome, *others = plan.columns
    _refuse_within_person(plan, varying)
    if plan.kind == "regression":
        keys, averaged = [*keys, *others], [outcome]
    elif plan.kind == "mean" or varying or is_paired:
        averaged = plan.columns
    else:
        keys, averaged = [*keys, outcome], []
    summary = Text("每人只计一次", "each person counted once")
    if averaged and plan.kind == "proportion":
        levels = dataset.get_levels(outcome).values()
        dataset.recode_column(outcome, {level: int(level == plan.success) for level in levels})
        summary = Text(
            f"分析的是每人“{outcome}”为“{plan.success}”的比例",
            f"as each person’s proportion of “{plan.success}” in “{outcome}”",
        )
    elif averaged:
        summary = Text("分析的是每人的均值", "as each person’s mean")
    if averaged and plan.kind in ("proportion", "rate"):
        plan = plan._replace(kind="mean", data=f"rows[{outcome!r}]")
    dataset.steps.append(_write_aggregation(keys, averaged))
    count = len(table.aggregate_rows(by=person)) if is_paired else unit_count
    note = Text(
        f"{len(table):,} 行数据按“{person}”汇总为 {count:,} 人，{summary.zh}。",
        f"The {len(table):,} rows were summarised by “{person}” into {count:,} people, "
        f"{summary.en}.",
    )
    dataset.form.note(note)
    dataset.notes.append(note)
    return _pair_groups(dataset, plan, person) if is_paired else plan


def _ask_is_paired(dataset: Dataset, person: str) -> bool:
    label = Text(
        f"两组里有相同的“{person}”。他们是同一批人吗？",
        f"The same “{person}” occurs in both groups. Who are they?",
    )
    return dataset.form.require_choice(f"design {person}", label, DESIGNS) == "paired"


def _refuse_within_person(plan: Plan, varying: Sequence[str]) -> None:
    if plan.kind == "categories" and varying:
        raise Unanswered(
            f"同一个人在“{varying[0]}”里有不同的回答，没法把每人归入一类。"
            "可以改问“比例”，分析每人给出某种回答的比例。",
            f"One person has different answers in “{varying[0]}”, so people cannot be put in "
            "categories. Ask for “A proportion” to analyse each person’s share of one answer.",
        )
    if plan.kind == "regression" and (
        within := [name for name in varying if name != plan.columns[0]]
    ):
        raise Unanswered(
            f"“{within[0]}”在同一个人的各行之间有变化，这需要多层模型，本工具做不了。"
            "如果只比较两种条件，可以改问“两组的差别”。",
            f"“{within[0]}” varies within a person. That needs a multilevel model, which this tool "
            "lacks. To compare two conditions, ask for “Two groups”.",
        )


def _write_aggregation(keys: Sequence[str], averaged: Sequence[str]) -> str:
    arguments = [f"by={list(keys)!r}"]
    # Python normalises identifiers outside ASCII, which could change a column's name.
    if all(
        name.isascii() and name.isidentifier() and not keyword.iskeyword(name) for name in averaged
    ) and {"by", "__debug__"}.isdisjoint(averaged):
        arguments += [f"{name}='mean'" for name in averaged]
    else:
        arguments.insert(0, repr(dict.fromkeys(averaged, "mean")))
    lines = "".join(f"    {argument},\n" for argument in arguments)
    return f"table = table.aggregate_rows(\n{lines})"


def _pair_groups(dataset: Dataset, plan: Plan, person: str) -> Plan:
    """Replace the two groups by one of within-person differences."""
    assert plan.groups
    group, first, second = plan.groups
    people = dataset.columns[person][dataset.mask]
    is_first = np.asarray(dataset.columns[group][dataset.mask] == first)
    unpaired_count = len(set(people[is_first].tolist()) ^ set(people[~is_first].tolist()))
    if unpaired_count:
        label = Text(
            f"去掉只有一种条件的 {unpaired_count:,} 人",
            f"Leave out people who have only one condition ({unpaired_count:,})",
        )
        if not dataset.form.check("drop unpaired", label):
            dataset.form.faults.append(
                Text(f"请补全数据，或者勾选“{label.zh}”。", f"Add the data, or tick “{label.en}”.")
            )
        dataset.notes.append(
            Text(
                f"其中 {unpaired_count:,} 人只有一种条件的数据，未纳入分析。",
                f"People with data for only one condition ({unpaired_count:,}) were left out.",
            )
        )
    dataset.notes.append(
        Text(
            f"每人取一个差值（{first} − {second}）。",
            f"Each person gave one difference ({first} − {second}).",
        )
    )
    dataset.steps.append(
        f"rows = table\nvalues = {plan.data}\npeople = rows[{person!r}]\n"
        f"is_first = rows[{group!r}] == {first!r}\n"
        "_, i, j = np.intersect1d(\n    people[is_first], people[~is_first],\n"
        "    return_indices=True,\n)\n"
        "differences = (\n    values[is_first][i]\n    - values[~is_first][j]\n)"
    )
    return plan._replace(groups=None, data="differences")
