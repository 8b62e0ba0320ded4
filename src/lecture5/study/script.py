"""A plan as the Python that carries it out. Whatever came from the file goes in by `repr`."""

import ast
from collections.abc import Mapping
from textwrap import indent
from typing import Any

from lecture5 import _public
from lecture5.study.plan import FAMILIES, Plan

SKEW = """\
def skew(x):
    z = (x - x.mean()) / (x.std() or 1)
    return np.mean(z * z * z)"""
SWITCHES = """\
def switches(x):
    return np.sum(x[1:] != x[:-1])"""
# What each model could get wrong. Any counts at all fit a model of categories.
STATISTICS = {
    "mean": ("skew", SKEW),
    "regression": ("skew", SKEW),
    "proportion": ("switches", SWITCHES),
    "rate": ("np.var", ""),
}
# Past this many rows, a thousand simulated data sets would keep a phone busy for too long.
MANY_ROWS, FEWER_DRAWS = 10_000, 200


def write(plan: Plan, file: str, options: Mapping[str, Any], rows: int) -> str:
    rivals = "".join(
        f"{indent(f'{name!r}: {code}', '    ')},\n" for name, code in plan.belief.rivals.items()
    )
    parts = [
        _reading(plan, file, options),
        _analysis(plan),
        f"{plan.belief.setup}prior = {plan.belief.prior}\nresult = analyse(prior)\n"
        "print(result.report('zh'))\nprint(result.report('en'))",
        *_checks(plan, f", draws={FEWER_DRAWS}" if rows > MANY_ROWS else ""),
    ]
    if rivals:
        parts.append(
            f"rivals = {{\n{rivals}}}\nothers = {{\n    name: analyse(rival)\n"
            "    for name, rival in rivals.items()\n}\n"
            "for name, other in others.items():\n    print(name)\n    print(other.summary())"
        )
    body = "\n\n".join(filter(None, parts))
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    imports = "".join(f"    {name},\n" for name in _public.__all__ if name in used)
    return f"import numpy as np\nfrom lecture5 import (\n{imports})\n\n{body}\n"


def _reading(plan: Plan, file: str, options: Mapping[str, Any]) -> str:
    named = {**plan.read_options, **options}
    arguments = "".join(f"    {name}={value!r},\n" for name, value in named.items())
    lines = [f"table = read_table(\n    {file!r},\n{arguments})"]
    if plan.groups:
        lines.append(f"groups = {list(plan.groups[1:])!r}")
    return "\n".join([*lines, *plan.steps])


def _analysis(plan: Plan) -> str:
    call = (
        f"    return {FAMILIES[plan.kind]}(\n        prior,\n{indent(plan.data, ' ' * 8)},\n    )"
    )
    if not plan.groups:
        rows = ", rows=table" * plan.data.startswith("rows")
        return f"def analyse(prior{rows}):\n{call}"
    return (
        f"def update(prior, group):\n    rows = table.where({plan.groups[0]!r}, group)\n{call}\n\n"
        "def analyse(prior):\n    a, b = (update(prior, g) for g in groups)\n"
        "    return compare(a, b, names=groups)"
    )


def _checks(plan: Plan, draws: str) -> list[str]:
    statistic, definition = STATISTICS.get(plan.kind, ("", ""))
    calls = {}
    if not plan.belief.is_default:
        centre = "np.max" if plan.kind == "categories" else "np.mean"
        calls["prior_checks"] = f"prior_predictive_check({centre}{draws})"
    if statistic:
        residuals = ", residuals=True" * (plan.kind == "regression")
        calls["model_checks"] = f"predictive_check({statistic}{residuals}{draws})"
    updates = "[result.first, result.second]" if plan.groups else "[result]"
    lines = [
        f"{name} = [\n    u.{call}\n    for u in updates\n]\nprint({name})"
        for name, call in calls.items()
    ]
    return [definition, "\n".join([f"updates = {updates}", *lines])]
