"""Two independent groups, side by side."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lecture5 import _checks, report
from lecture5.distributions.base import Distribution
from lecture5.distributions.beta import Beta
from lecture5.distributions.dependence import require_independent, set_origins
from lecture5.distributions.effects import standardised
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.distributions.normal import Normal
from lecture5.distributions.odds import Odds
from lecture5.errors import PrecisionError, UndefinedError
from lecture5.families.normal_normal import NormalLikelihood
from lecture5.report import Paragraph
from lecture5.sensitivity import labelled
from lecture5.summary import Estimates
from lecture5.text import Text, as_text
from lecture5.update import Update


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of ``compare``. Each answer is the first group against the second."""

    first: Update[Any, Any]
    second: Update[Any, Any]
    names: tuple[Text, Text]

    @cached_property
    def difference(self) -> Distribution:
        """The first group's parameter minus the second's."""
        return self._posteriors[0] - self._posteriors[1]

    @cached_property
    def ratio(self) -> Distribution:
        """The first group's parameter over the second's."""
        return self._posteriors[0] / self._posteriors[1]

    def effect_size(self) -> Distribution:
        """The odds ratio of proportions, the ratio of rates, or Cohen's d of means.

        Cohen's d is the difference in units of a σ that both groups are taken to share.
        """
        first, second = self._posteriors
        return set_origins(self._effect[1], first._origins | second._origins)

    def summary(self, level: float = 0.95) -> Estimates:
        """A table of the two posteriors and their difference."""
        rows = dict(zip(self.names, self._posteriors, strict=True))
        return Estimates(
            Text("后验", "Posterior"), rows | {Text("差值", "Difference"): self.difference}, level
        )

    def sensitivity(
        self, priors: Iterable[Any] | Mapping[str, Any], *, level: float = 0.95
    ) -> Estimates:
        """The difference under each of several priors, each given to both groups."""
        differences = {
            label: compare(self.first._with_prior(each), self.second._with_prior(each)).difference
            for label, each in labelled(priors).items()
        }
        return Estimates(Text("先验", "Prior"), differences, level)

    def report(self, language: str | None = None, *, level: float = 0.95) -> Paragraph:
        """A paragraph in APA style, in ``"zh"`` or ``"en"``. By default it holds both."""
        (a, b), quantity = self.names, self.first.likelihood.quantity
        groups = []
        for name, update in zip(self.names, (self.first, self.second), strict=True):
            opening, found = update._sentences(level)
            english = f"For “{name.en}”, {opening.en[0].lower()}{opening.en[1:]}"
            groups += [Text(f"“{name.zh}”的{opening.zh}", english), found]
        gap, ahead = (
            report.estimate(self.difference, level),
            report.chance(self.difference._approximation.sf(0)),
        )
        sentences = [
            *groups,
            Text(
                f"两组{quantity.zh}之差（{a.zh} − {b.zh}）的后验为 {gap.zh}，"
                f"差值为正的后验概率{ahead.zh}。",
                f"The difference in the {quantity.en} ({a.en} − {b.en}) had {gap.en}, and the "
                f"posterior probability that it is positive {ahead.en}.",
            ),
        ]
        if self._has_effect_size():
            sentences.append(self._describe_effect(level))
        sources = [update.likelihood._source for update in (self.first, self.second)]
        return report.paragraph([*sentences, report.left_out(*sources)], language)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    @property
    def _posteriors(self) -> tuple[Distribution, Distribution]:
        return self.first._marginal(None)[1], self.second._marginal(None)[1]

    def _describe_effect(self, level: float) -> Text:
        try:
            name, size = self._effect[0], report.estimate(self._effect[1], level, median=True)
        except PrecisionError:
            return Text(
                "效应量的后验过于分散，无法算出它的区间。",
                "The posterior of the effect size was too diffuse for its interval to be computed.",
            )
        return Text(f"效应量（{name.zh}）的后验为 {size.zh}。", f"{name.en} had {size.en}.")

    def _has_effect_size(self) -> bool:
        kinds = {type(posterior) for posterior in self._posteriors}
        likelihood = self.first.likelihood
        return (
            likelihood.symbol == "λ"
            or not likelihood.has_one_parameter
            or kinds in ({Beta}, {Normal})
        )

    @cached_property
    def _effect(self) -> tuple[Text, Distribution]:
        if not self._has_effect_size():
            raise UndefinedError(
                "an effect size is worked out for conjugate updates: use difference or ratio"
            )
        a, b = self.first.posterior, self.second.posterior
        one, other = self.first.likelihood, self.second.likelihood
        if one.symbol == "λ":
            return Text("发生率之比", "The rate ratio"), self.ratio
        if isinstance(a, Beta):
            return Text("优势比", "The odds ratio"), Odds(a) / Odds(b)
        name = Text("Cohen's d", "Cohen's d")
        if isinstance(one, NormalLikelihood):
            sigma = math.hypot(one.sigma, other.sigma) / math.sqrt(2)
            return name, Normal((a.mean() - b.mean()) / sigma, math.hypot(a.sd, b.sd) / sigma)
        shared = InverseGamma(a.a + b.a, a.b + b.b)
        return name, standardised(a.m - b.m, math.sqrt(1 / a.kappa + 1 / b.kappa), shared)


def compare(
    first: Update[Any, Any],
    second: Update[Any, Any],
    names: tuple[str, str] | None = None,
) -> Comparison:
    """Compare two independent groups, each of which has had its own update.

    Parameters
    ----------
    first, second : Update
        Both of a proportion, a rate or a mean. Paired data are not two groups: update once,
        with the differences.
    names : (str, str), optional
        What to call the groups. Each may be a `Text`.

    Examples
    --------
    >>> from lecture5 import beta_binomial
    >>> new = beta_binomial(Beta(1, 1), successes=26, trials=40)
    >>> old = beta_binomial(Beta(1, 1), successes=16, trials=40)
    >>> round(compare(new, old).difference.sf(0), 6)
    0.986794
    """
    for update in (first, second):
        if not isinstance(update, Update):
            raise TypeError(
                f"compare takes two updates, got {_checks.show(update)}. "
                "Two distributions can be subtracted as they are."
            )
        if not update.likelihood.symbol:
            raise TypeError(
                f"compare takes updates of one parameter, and {update.family} has several: "
                "subtract two marginals, as in a.posterior[name] - b.posterior[name]"
            )
    if type(first.likelihood) is not type(second.likelihood):
        raise TypeError(
            f"the groups need the same kind of data, got {first.likelihood} and {second.likelihood}"
        )
    if names is None:
        names = Text("第一组", "First group"), Text("第二组", "Second group")
    if isinstance(names, str) or len(names) != 2 or str(names[0]) == str(names[1]):
        raise ValueError(f"names must be two different names, got {_checks.show(names)}")
    comparison = Comparison(first, second, (as_text(names[0]), as_text(names[1])))
    if first.posterior._origins == second.posterior._origins:
        raise ValueError("first and second are the same update: give each group its own")
    require_independent(*comparison._posteriors)
    return comparison
