"""What a script left in its variables, as HTML for the reader."""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from lecture5._format import format_number
from lecture5.checking import PredictiveCheck
from lecture5.comparison import Comparison
from lecture5.distributions.base import Distribution
from lecture5.regression.design import INTERCEPT, VARIANCE
from lecture5.report import paragraph
from lecture5.study import pictures
from lecture5.study.beliefs import PRIOR, RIVALS
from lecture5.study.plan import Plan
from lecture5.summary import Estimates
from lecture5.tables.table import Table
from lecture5.text import Text, as_text

MOST_FIGURES = 8
# The share of simulations beyond the real value, on either side, below which a check warns.
RARE = 0.025
POSTERIOR = Text("后验（阴影为 95% 区间）", "Posterior (95% shaded)")
SKEW = Text("偏度", "Skewness")
PRIOR_STATISTICS = {
    "proportion": Text("样本比例", "The sample’s proportion"),
    "categories": Text("最多一类的人数", "The largest count"),
}
# Each model's statistic, and what it means if the data do not look like the simulations.
MODEL_CHECKS = {
    "mean": (
        SKEW,
        Text(
            "数据不像正态分布：看看有没有极端值。",
            "The data do not look Normal: look for outliers.",
        ),
    ),
    "regression": (
        Text("残差的偏度", "Skewness of the residuals"),
        Text(
            "残差可能不是正态的，或者关系不是直线。",
            "The residuals may not be Normal, or the relation may not be a line.",
        ),
    ),
    "rate": (
        Text("方差", "Variance"),
        Text(
            "数据不像泊松分布；方差偏大时，上面的区间会过窄。",
            "The counts do not look Poisson. If they vary more, the interval above is too narrow.",
        ),
    ),
    "proportion": (
        Text("相邻两行答案不同的次数", "Switches between neighbouring rows"),
        Text(
            "各行可能不独立；如果文件按答案排过序，可以不管。",
            "The rows may not be independent. Ignore this if the file is sorted by answer.",
        ),
    ),
}
ODD_PRIOR = Text(
    "先验没料到这样的数据：请核对单位，并留意下面的敏感性分析。",
    "The prior did not expect such data: check its units, and see the sensitivity below.",
)
NO_PREDICTION = Text(
    "默认的先验不表达对数据的预期，所以没有可检查的。把先验改成“我自己来定”，这里就会检查它。",
    "The default prior states no expectation of the data, so there is nothing to check. Set the "
    "prior to “My own” to have it checked here.",
)
ALWAYS_FITS = Text(
    "这个模型能拟合任何一组人数。要靠研究设计来保证的是：每人只答一次，且互不影响。",
    "This model fits any counts. Your design must ensure that each person answered once, "
    "and independently.",
)
NO_RIVALS = Text(
    "把先验改成“我自己来定”再分析一次，这里会把它与更弱、更强的先验和参考先验并列。",
    "Set the prior to “My own” and analyse again, to see it here beside a weaker one, a "
    "stronger one and the reference prior.",
)
READ_RESIDUALS = Text(
    "点应当均匀地散在水平线两侧。出现弯曲或喇叭形，说明模型不合适。",
    "The dots should scatter evenly about the line. A curve or a funnel means that the model "
    "does not suit the data.",
)
READ_RIVALS = Text(
    "每行是一个先验下的后验。各行越接近，结论就越不依赖先验。",
    "Each row is the posterior under one prior. The closer they are, the less the prior matters.",
)


def as_html(plan: Plan, script: str, names: Mapping[str, Any]) -> str:
    result, doubt = names["result"], MODEL_CHECKS.get(plan.kind)
    centre = PRIOR_STATISTICS.get(plan.kind, Text("样本均值", "The sample’s mean"))
    before = _checks(names.get("prior_checks", []), plan, centre, ODD_PRIOR)
    after = _checks(names["model_checks"], plan, *doubt) if doubt else ""
    line, residuals = _fit(result, plan, names["table"]) if plan.kind == "regression" else ("", "")
    preparation = _said(paragraph(plan.notes, None)) if plan.notes else ""
    sections = {
        Text("后验", "The posterior"): line + "".join(_posterior(result)),
        Text("检查先验", "Checking the prior"): before or _said(NO_PREDICTION),
        Text("检查模型", "Checking the model"): residuals + after or _said(ALWAYS_FITS),
        Text("换几个先验", "Other priors"): "".join(_sensitivity(result, names.get("others", {}))),
        Text("写进论文", "For your write-up"): (
            f"<div data-copy>{preparation}{result.report()._repr_html_()}</div>"
        ),
        Text("用 Python 重做一遍", "The Python that did this"): (
            f'<pre data-copy tabindex="0">{escape(script)}</pre>'
        ),
    }
    return "".join(f"<h3>{title.__html__()}</h3>{body}" for title, body in sections.items())


def _answers(result: Any) -> dict[Text, Distribution]:
    """The posteriors that the question was about."""
    if isinstance(result, Comparison):
        a, b = result.names
        return {Text(f"差值（{a} − {b}）", f"Difference ({a} − {b})"): result.difference}
    if result.likelihood.symbol:
        quantity = result.likelihood.quantity
        return {Text(quantity.zh, quantity.en.capitalize()): result._marginal(None)[1]}
    hidden = (INTERCEPT, VARIANCE) if hasattr(result, "residuals") else ()
    marginals = result.posterior.marginals.items()
    return dict(
        [(as_text(name), it) for name, it in marginals if name not in hidden][:MOST_FIGURES]
    )


def _posterior(result: Any) -> Iterator[str]:
    prior = None
    if isinstance(result, Comparison):
        (a, b), (first, second) = result.names, result._posteriors
        curves: dict[str, Any] = {a: (first, "first"), b: (second, "second")}
        yield pictures.densities(curves, Text("两组各自的后验", "Each group’s posterior"))
    elif result.likelihood.symbol:
        prior = result._marginal(None)[0]
    for title, posterior in _answers(result).items():
        curves = {} if prior is None else {PRIOR: (prior, "prior")}
        yield pictures.densities(curves | {POSTERIOR: (posterior, "posterior")}, title)
    yield _table(result.summary())


def _fit(result: Any, plan: Plan, table: Table) -> tuple[str, str]:
    """The data with their line, if there is one numeric predictor, and the residuals."""
    (outcome, first, *more), residuals = plan.columns, result.residuals()
    fitted, line = table[outcome] - residuals, ""
    if not more and result.likelihood.design.groups[first] is None:
        title = Text(f"横轴：{first}；纵轴：{outcome}", f"Across: {first}. Up: {outcome}")
        line = pictures.scatter(table[first], table[outcome], fitted, title)
    title = Text("横轴：拟合值；纵轴：残差", "Across: fitted values. Up: residuals")
    return line, pictures.scatter(fitted, residuals, 0 * residuals, title) + _said(READ_RESIDUALS)


def _checks(checks: list[PredictiveCheck], plan: Plan, statistic: Text, warning: Text) -> str:
    parts = []
    for number, check in enumerate(checks):
        group = plan.groups[1 + number] if plan.groups else None
        title = Text(f"{statistic.zh}（{group}）", f"{statistic.en} ({group})")
        observed, low, high = (
            format_number(x, digits=3) for x in (check.observed, *check.interval())
        )
        is_odd = min(check.at_least, check.at_most) < RARE
        verdict = warning if is_odd else Text("两者没有冲突。", "They do not conflict.")
        found = Text(
            f"观测值为 {observed}；模拟的结果有 95% 在 {low} 到 {high} 之间。{verdict.zh}",
            f"The data give {observed}, and 95% of the simulations lie from {low} to {high}. "
            f"{verdict.en}",
        )
        parts += [pictures.histogram(check, title if plan.groups else statistic)]
        parts += [_said(found, is_warning=is_odd)]
    return "".join(parts)


def _sensitivity(result: Any, others: Mapping[str, Any]) -> Iterator[str]:
    yield _said(READ_RIVALS if others else NO_RIVALS)
    answers = {RIVALS[name]: _answers(it) for name, it in {"chosen": result, **others}.items()}
    for title in _answers(result) if others else ():
        yield _table(Estimates(title, {label: it[title] for label, it in answers.items()}, 0.95))


def _table(table: Any) -> str:
    return f'<div class="cell_output" tabindex="0">{table._repr_html_()}</div>'


def _said(words: Text, *, is_warning: bool = False) -> str:
    return f"<p{' data-warning' * is_warning}>{words.__html__()}</p>"
