"""Results as a paragraph in APA style, in Chinese and English."""

import math
from collections.abc import Iterable
from typing import Any

from lecture5 import _checks
from lecture5._data import Source
from lecture5._format import format_from_log
from lecture5.distributions.base import Distribution
from lecture5.evidence import MAX_LOG_FACTOR
from lecture5.grid import if_defined
from lecture5.priors import ReferencePrior
from lecture5.text import LANGUAGE_TAGS, Text


class Paragraph(Text):
    """A `Text` that is shown as prose when it ends a cell."""

    def __repr__(self) -> str:
        return self.en if self.zh == self.en else f"{self.zh}\n\n{self.en}"

    def _repr_html_(self) -> str:
        return f'<p class="l5-report">{self.__html__()}</p>'


def paragraph(sentences: Iterable[Text], language: str | None) -> Paragraph:
    """The sentences in one language or, with None, in both."""
    parts = [sentence for sentence in sentences if sentence]
    both = {"zh": "".join(part.zh for part in parts), "en": " ".join(part.en for part in parts)}
    if language is None:
        return Paragraph(**both)
    chosen = both[_checks.one_of("language", language, LANGUAGE_TAGS)]
    return Paragraph(chosen, chosen)


def prior_name(prior: Any) -> Text:
    if isinstance(prior, ReferencePrior):
        return Text(
            "参考先验（密度正比于 1/σ²）", "the reference prior (density proportional to 1/σ²)"
        )
    described: Text | None = getattr(prior, "_described", None)
    return described or Text(f"先验 {prior}", f"the prior {prior}")


def left_out(*sources: Source) -> Text:
    """The rows that were dropped for their missing values. Two groups may share some."""
    rows = len({(source.table, row) for source in sources for row in source.dropped})
    if not rows:
        return Text("", "")
    english = "1 row was" if rows == 1 else f"{rows:,} rows were"
    return Text(
        f"数据表中有 {rows} 行因含缺失值而未纳入分析。",
        f"{english} left out of the table for missing values.",
    )


def estimate(distribution: Distribution, level: float, *, median: bool = False) -> Text:
    """Such as "M = 13.00, SD = 1.47, 95% CrI [10.28, 16.04]"."""
    low, high = distribution.interval(level)
    decimals = _decimals((high - low) / 4)
    sd = if_defined(distribution.std)
    if median or sd is None or math.isinf(sd):
        values = {"Mdn": distribution.median()}
    else:
        values = {"M": distribution.mean(), "SD": sd}
    percent = f"{100 * level:.12g}%"

    def places(value: float) -> int:
        """More decimals if it would be rounded onto an impossible 0, or a certain 1."""
        edges = distribution.support()
        return next((n for n in range(decimals, 13) if round(value, n) not in edges), decimals)

    def phrase(comma: str, interval: str, *, zero: bool) -> str:
        numbers = [f"{name} = {_fixed(x, places(x), zero)}" for name, x in values.items()]
        ends = f"[{_fixed(low, places(low), zero)}, {_fixed(high, places(high), zero)}]"
        return comma.join([*numbers, f"{percent} {interval} {ends}"])

    # APA drops the zero of a number that cannot exceed 1. Chinese journals keep it.
    can_exceed_one = max(map(abs, distribution.support())) > 1
    return Text(phrase("，", "可信区间", zero=True), phrase(", ", "CrI", zero=can_exceed_one))


def chance(probability: float) -> Text:
    """What follows "the probability": never a rounded 0 or 1."""
    if probability < 0.001:
        return Text("小于 0.001", "was less than .001")
    if probability > 0.999:
        return Text("大于 0.999", "was greater than .999")
    return Text(f"为 {probability:.3f}", f"was {_fixed(probability, 3, zero=False)}")


def factor(log_factor: float) -> str:
    """Such as "BF₁₀ = 9.31", from the factor's natural log."""
    if math.isinf(log_factor):
        return "BF₁₀ = ∞" if log_factor > 0 else "BF₁₀ = 0"
    if abs(log_factor) > MAX_LOG_FACTOR:
        return f"BF₁₀ = {format_from_log(log_factor)}"
    bayes_factor = math.exp(log_factor)
    plain = 0.1 <= bayes_factor < 1e5
    return f"BF₁₀ = {bayes_factor:{'.2f' if plain else '.3g'}}"


def rounded(value: float, spread: float) -> str:
    """A number, to the decimals that its uncertainty warrants."""
    return _fixed(value, _decimals(spread), zero=True)


def _decimals(spread: float) -> int:
    """Two, or enough for two figures of the spread if that is more."""
    return max(2, 1 - math.floor(math.log10(spread))) if 0 < spread < 0.05 else 2


def _fixed(value: float, decimals: int, zero: bool) -> str:
    if not abs(value) < 1e15:
        return f"{value:.2e}".replace("inf", "∞").replace("-", "−")
    text = f"{value:z.{decimals}f}".replace("-", "−")
    return text if zero or abs(round(value, decimals)) >= 1 else text.replace("0.", ".", 1)
