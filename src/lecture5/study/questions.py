"""From the reader's question and columns to the plan of an analysis."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from lecture5.regression.design import read_design
from lecture5.study import beliefs, profiles
from lecture5.study.dataset import Dataset
from lecture5.study.form import Form, Unanswered
from lecture5.study.opening import Opened
from lecture5.study.participants import aggregate_by_person, ask_participant
from lecture5.study.plan import Plan
from lecture5.text import Text

QUESTIONS = {
    "mean": Text("均值，或配对差值", "A mean, or paired differences"),
    "groups": Text("两组的差别", "Two groups"),
    "proportion": Text("比例", "A proportion"),
    "rate": Text("发生率（平均次数）", "A rate (counts)"),
    "categories": Text("各类别的比例", "Shares of categories"),
    "regression": Text("回归", "A regression"),
}
OUTCOMES = {
    "mean": Text("测量值", "Measurements"),
    "proportion": Text("是或否", "Yes or no"),
    "rate": Text("次数", "Counts"),
}
# Up to this many different whole numbers may be codes for groups, which a slope would not suit.
MOST_CODES = 10


def ask(form: Form, opened: Opened) -> Plan:
    dataset = Dataset(form, opened)
    kind = form.select("question", Text("你想知道什么", "What you want to know"), QUESTIONS)
    _ask_filter(dataset)
    groups = None
    if kind == "groups":
        groups = _groups(dataset)
        kind = form.select("outcome", Text("要比较的数据是", "The data to compare are"), OUTCOMES)
    asking = {"mean": _mean, "proportion": _proportion, "rate": _rate, "categories": _categories}
    plan = asking.get(kind, _regression)(dataset, list(dataset.columns))._replace(groups=groups)
    person = ask_participant(dataset, plan)
    if person and groups:
        dataset.keep_rows(groups[0], groups[1:])
    _drop_incomplete_rows(dataset, plan)
    if person:
        plan = aggregate_by_person(dataset, plan, person)
    return plan._replace(
        belief=_ask_belief(dataset, plan),
        read_options=dataset.get_read_options(),
        steps=dataset.steps,
        notes=dataset.notes,
    )


def _ask_filter(dataset: Dataset) -> None:
    """An experiment's file also has rows for instructions, fixation crosses and practice."""
    label = Text("按哪一列筛选行（可不选）", "Filter rows by (optional)")
    if name := dataset.select_column("filter", label, profiles.FILTER, is_optional=True):
        levels = dataset.get_levels(name)
        level = dataset.form.select("filter value", Text("只保留", "Keep only"), list(levels))
        dataset.keep_rows(name, [levels[level]])
        dataset.notes.append(
            Text(
                f"只分析“{name}”为“{level}”的行。",
                f"Only rows in which “{name}” is “{level}” were analysed.",
            )
        )


def _groups(dataset: Dataset) -> tuple[str, Any, Any]:
    label, form = Text("分组的列", "The column of groups"), dataset.form
    column = dataset.select_column("group", label, profiles.GROUPS, exclude=dataset.columns)
    levels = dataset.get_levels(column)
    first = form.select("first", Text("第一组", "First group"), list(levels))
    others = [level for level in levels if level != first]
    return (
        column,
        levels[first],
        levels[form.select("second", Text("第二组", "Second group"), others)],
    )


def _ask_measurements(
    dataset: Dataset, field: str, label: Text, used: Sequence[str], *, is_optional: bool = False
) -> str:
    role = profiles.MEASUREMENTS
    if name := dataset.select_column(field, label, role, exclude=used, is_optional=is_optional):
        dataset.score_column(name)
        _show_range(dataset, name)
    return name


def _mean(dataset: Dataset, used: Sequence[str]) -> Plan:
    column = _ask_measurements(dataset, "column", Text("测量值", "Measurements"), used)
    label = Text("减去（如前测）", "Minus (a pre-test, say)")
    minus = _ask_measurements(dataset, "minus", label, [*used, column], is_optional=True)
    columns = [column, minus] if minus else [column]
    return Plan("mean", " - ".join(f"rows[{name!r}]" for name in columns), columns)


def _proportion(dataset: Dataset, used: Sequence[str]) -> Plan:
    label, form = Text("回答", "Answers"), dataset.form
    column = dataset.select_column("answers", label, profiles.ANSWERS, exclude=used)
    levels = dataset.get_levels(column)
    yes = form.select("yes", Text("哪个值算“是”", "Which value is a yes"), reversed(levels))
    if len(levels) > 2:
        rest = [level for level in levels if level != yes]
        form.note(
            Text(f"这些都算“否”：{'、'.join(rest)}。", f"These count as no: {', '.join(rest)}.")
        )
    return Plan("proportion", f"rows[{column!r}] == {levels[yes]!r}", [column], levels[yes])


def _rate(dataset: Dataset, used: Sequence[str]) -> Plan:
    label = Text("次数（非负整数）", "Counts (whole numbers)")
    column = dataset.select_column("column", label, profiles.COUNTS, exclude=used)
    _show_range(dataset, column)
    return Plan("rate", f"rows[{column!r}]", [column])


def _categories(dataset: Dataset, used: Sequence[str]) -> Plan:
    label = Text("类别", "Categories")
    column = dataset.select_column("answers", label, profiles.CATEGORIES, exclude=used)
    return Plan("categories", f"rows[{column!r}]", [column])


def _regression(dataset: Dataset, used: Sequence[str]) -> Plan:
    form = dataset.form
    outcome = _ask_measurements(dataset, "column", Text("结果变量", "Outcome"), used)
    predictors: list[str] = []
    coded = []
    # Each predictor that is chosen brings a list for one more.
    while len(taken := [*used, outcome, *predictors]) < len(dataset.opened.cells):
        number = len(predictors) + 1
        name = dataset.select_column(
            f"predictor {number}",
            Text(f"预测变量 {number}", f"Predictor {number}"),
            profiles.PREDICTOR,
            exclude=taken,
            is_optional=bool(predictors),
        )
        if not name:
            break
        predictors.append(name)
        profile = profiles.profile_column(dataset.columns[name][dataset.mask])
        if profile.is_numeric:
            label = Text(
                f"{name} 的数字是组别的编号", f"The numbers in {name} are codes for groups"
            )
            could_be_coded = profile.non_count is None and 2 < len(profile.levels) <= MOST_CODES
            if could_be_coded and form.check(f"coded {name}", label):
                coded.append(name)
        elif 2 < len(profile.levels) <= profiles.MAX_SCORED_LEVELS:
            label = Text(
                f"{name} 的回答有顺序，给它们赋分", f"Score the answers in {name} in order"
            )
            if form.check(f"scored {name}", label):
                dataset.score_column(name)
        if dataset.columns[name].dtype != object:
            _show_range(dataset, name)
    if not predictors:
        raise Unanswered(
            "回归还需要一列作预测变量。", "A regression needs a column to predict from."
        )
    columns = [outcome, *predictors]
    is_complete = dataset.mask & ~dataset.find_incomplete_rows(columns)
    baseline: dict[Hashable, Hashable] = {
        name: int(min(dataset.columns[name][is_complete], default=0)) for name in coded
    }
    data = f"rows,\n{outcome!r}, {predictors!r}" + f",\nbaseline={baseline!r}" * bool(baseline)
    return Plan("regression", data, columns, baseline=baseline)


def _show_range(dataset: Dataset, name: str) -> None:
    """A slipped decimal point, or a code that nothing else reveals, shows here."""
    values = dataset.columns[name][dataset.mask]
    low, high = (f"{end(values):g}" for end in (np.nanmin, np.nanmax))
    dataset.form.note(
        Text(f"{name} 的取值从 {low} 到 {high}。", f"{name} runs from {low} to {high}.")
    )


def _drop_incomplete_rows(dataset: Dataset, plan: Plan) -> None:
    """A gap in a group that is not being compared is no concern of this analysis."""
    gaps = incomplete = dataset.find_incomplete_rows(dataset.columns)
    if plan.groups:
        is_compared = np.isin(dataset.columns[plan.groups[0]], plan.groups[1:])
        gaps = (gaps & is_compared) | dataset.find_incomplete_rows(plan.groups[:1])
    if not (count := int(gaps.sum())):
        return
    label = Text(f"去掉有缺失值的 {count} 行", f"Leave out rows with missing values ({count:,})")
    if not dataset.form.check("drop", label):
        row = dataset.opened.rows[gaps][0]
        dataset.form.faults.append(
            Text(
                f"第 {row} 行有缺失值。请补上，或者勾选“{label.zh}”。",
                f"Row {row} lacks a value. Fill it in, or tick “{label.en}”.",
            )
        )
    dataset.mask = dataset.mask & ~incomplete
    dataset.steps.append("table = table.drop_missing()")
    if not dataset.mask.any():
        raise Unanswered(
            "每一行都缺少所选的某一列，没有数据可以分析。",
            "Every row lacks one of the chosen columns, so nothing is left to analyse.",
        )
    remaining = dataset.get_levels(plan.groups[0]).values() if plan.groups else ()
    for group in (plan.groups or ())[1:]:
        if group not in remaining:
            raise Unanswered(
                f"“{group}”组的每一行都有缺失值，没法比较。",
                f"Every row of the group “{group}” lacks a value, so it cannot be compared.",
            )


def _ask_belief(dataset: Dataset, plan: Plan) -> beliefs.Belief:
    form, (outcome, *predictors) = dataset.form, plan.columns
    if plan.kind == "categories":
        return beliefs.about_shares(form, list(dataset.get_levels(outcome).values()))
    if plan.kind == "regression":
        table = dataset.build_table()
        design = read_design(table, outcome, predictors, plan.baseline, drop_missing=False)[0]
        return beliefs.about_line(form, design.names[1:])
    asking = {"mean": beliefs.about_mean, "proportion": beliefs.about_proportion}
    return asking.get(plan.kind, beliefs.about_rate)(form)
