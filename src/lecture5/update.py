"""The result of learning from data."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, cast

from lecture5 import _checks, checking, evidence, report
from lecture5._format import format_number
from lecture5.distributions.base import Distribution, Seed
from lecture5.distributions.dependence import derive_origins, set_origins
from lecture5.distributions.interchange import from_scipy
from lecture5.distributions.joint import Joint
from lecture5.likelihood import Likelihood
from lecture5.priors import ReferencePrior
from lecture5.report import Paragraph
from lecture5.sensitivity import sensitivity
from lecture5.summary import Estimates, Summary, summarise
from lecture5.text import Text


class Weights(NamedTuple):
    """The shares of the prior mean and of the data's own estimate in the posterior mean."""

    prior: float
    data: float

    def average(self, prior: float, data: float) -> float:
        """The weighted average of the prior's value and the data's."""
        # A small step from the heavier side loses the fewest digits.
        if self.prior > self.data:
            return prior + self.data * (data - prior)
        return data + self.prior * (prior - data)


@dataclass(frozen=True, repr=False)
class Update[P, L: Likelihood](ABC):
    """A prior, the likelihood of some data, and the posterior that they give. Immutable.

    Examples
    --------
    >>> from lecture5 import Gamma, gamma_poisson
    >>> update = gamma_poisson(Gamma(24, 2), [20, 13, 13, 8])
    >>> update
    Gamma(24, 2) → Gamma(78, 6)
    >>> round(update.weights().data, 4), round(update.log_evidence(), 6)
    (0.6667, -12.207988)
    """

    #: The belief before the data.
    prior: P
    #: The data, as a function of the parameter.
    likelihood: L
    #: The belief after the data.
    posterior: P

    #: The name of the function that made this update, such as ``"gamma_poisson"``.
    family: ClassVar[str]

    def __post_init__(self) -> None:
        posterior: Any = self.posterior
        if posterior is self.prior:
            posterior = vars(self)["posterior"] = copy.copy(posterior)
            vars(posterior).pop("_variable", None)
        set_origins(posterior, derive_origins(self.prior, self.likelihood._compute_checksum()))

    def predictive(self, /, *args: Any, **kwargs: Any) -> Distribution:
        """The distribution of the next observation, allowing for doubt about the parameter.

        For more than one, pass ``trials`` (Binomial data), ``exposure`` (Poisson data) or ``n``
        (the mean of that many Normal observations).
        """
        posterior: Any = self.posterior
        return set_origins(self._predict(posterior, *args, **kwargs), posterior._origins)

    def prior_predictive(self, /, *args: Any, **kwargs: Any) -> Distribution:
        """What the prior alone expects of the data. It takes the arguments of ``predictive``."""
        prior, posterior = self._proper_prior("prediction"), cast(Any, self.posterior)
        # Several groups may share one prior object, but each has its own parameter.
        origins = frozenset(
            origin._replace(id=f"{origin.id}-prior", depth=-1) for origin in posterior._origins
        )
        if isinstance(prior, Joint):
            prior = set_origins(type(prior)(**prior.parameters), origins)
        return set_origins(self._predict(prior, *args, **kwargs), origins)

    def log_evidence(self) -> float:
        """The log probability (or density) of the data as given, averaged over the prior.

        Raw observations give another value than their summary does, so compare two priors only
        on data in the same form.
        """
        prior: Any = self.prior
        posterior: Any = self.posterior
        # Bayes' rule holds at any point. Inside the posterior's bulk, no term is large.
        theta = min(posterior.mean() or math.ulp(0), self.likelihood.domain[1] * (1 - 2**-53))
        return float(self.likelihood.log(theta) + (prior.logpdf(theta) - posterior.logpdf(theta)))

    @abstractmethod
    def weights(self) -> Weights:
        """The weights of the prior and of the data in the posterior mean. They add up to 1."""

    def summary(self, level: float = 0.95) -> Summary | Estimates:
        """A table of the prior beside the posterior, with equal-tailed intervals at ``level``.

        For categories and regression, it has a row for each parameter's posterior.
        """
        if self.likelihood.symbol:
            return summarise(self.prior, self.posterior, self._marginals(), level)
        posteriors = {name: after for name, (_, after) in self._marginals().items()}
        return Estimates(Text("后验", "Posterior"), posteriors, level)

    def bayes_factor(
        self,
        null: float | None = None,
        *,
        alternative: str = "two-sided",
        above: float | None = None,
        below: float | None = None,
        of: Any = None,
        log: bool = False,
    ) -> float:
        """How many times better one hypothesis predicted the data than its rival did.

        Parameters
        ----------
        null : float, optional
            The factor is for the prior, over the hypothesis that the parameter is exactly this.
        alternative : str
            With ``null``, ``"greater"`` or ``"less"`` keeps only that side of the prior.
        above, below : float, optional
            Instead of ``null``: the factor is for that side of this value, over the other side.
        of : str, optional
            Which parameter, for categories and regression.
        log : bool
            Return the natural log, which a factor beyond the range of a float needs.
        """
        log_factor = evidence.log_bayes_factor(self, null, alternative, above, below, of)
        return log_factor if log else evidence.unlogged(log_factor)

    def sensitivity(
        self,
        priors: Iterable[Any] | Mapping[str, Any],
        *,
        level: float = 0.95,
        of: Any = None,
        **hypothesis: Any,
    ) -> Estimates:
        """The posterior under each of several priors, as a table that ``plot`` also draws.

        ``priors`` is a list, or a dict by label. A hypothesis, given as to ``bayes_factor``, adds
        a column of Bayes factors.
        """
        return sensitivity(self, priors, level, of, hypothesis)

    def predictive_check(
        self, statistic: Callable[[Any], Any], *, draws: int = 1000, seed: Seed = 0
    ) -> checking.PredictiveCheck:
        """Set ``statistic(data)`` beside its value in data sets simulated from the posterior."""
        return checking.check(self.posterior, self.likelihood, statistic, draws, seed)

    def prior_predictive_check(
        self, statistic: Callable[[Any], Any], *, draws: int = 1000, seed: Seed = 0
    ) -> checking.PredictiveCheck:
        """The same, with data sets simulated from the prior."""
        prior = self._proper_prior("prediction")
        return checking.check(prior, self.likelihood, statistic, draws, seed)

    def report(
        self, language: str | None = None, *, level: float = 0.95, null: float | None = None
    ) -> Paragraph:
        """A paragraph in APA style, in ``"zh"`` or ``"en"``. By default it holds both.

        It names the prior and counts dropped rows. With ``null``, it adds the Bayes factor.
        """
        sentences = self._sentences(_checks.level("level", level))
        if null is not None:
            factor = report.factor(self.bayes_factor(null, log=True))
            point = f"{self.likelihood.symbol} = {format_number(null)}"
            sentences.append(
                Text(
                    f"该先验相对于零假设 {point} 的贝叶斯因子为 {factor}。",
                    f"The Bayes factor for this prior over the null, {point}, was {factor}.",
                )
            )
        return report.paragraph([*sentences, report.left_out(self.likelihood._source)], language)

    def __repr__(self) -> str:
        return f"{self.prior} → {self.posterior}"

    @abstractmethod
    def _predict(self, belief: P, *args: Any, **kwargs: Any) -> Distribution: ...

    def _proper_prior(self, wanted: str) -> Any:
        """The prior, for a question that an improper one cannot answer."""
        if isinstance(self.prior, ReferencePrior):
            raise evidence.no_prior(wanted)
        return self.prior

    def _marginals(self) -> dict[str, tuple[Any, Any]]:
        """Each parameter's prior, which is None if it is flat, and its posterior."""
        if not isinstance(self.posterior, Joint):
            return {self.likelihood.symbol: (self.prior, self.posterior)}
        before = self.prior.marginals if isinstance(self.prior, Joint) else {}
        return {name: (before.get(name), after) for name, after in self.posterior.marginals.items()}

    def _marginal(self, of: Any) -> tuple[Any, Any]:
        """Those of one parameter: by default, the main one."""
        marginals = self._marginals()
        name = (self.likelihood.symbol or None) if of is None else of
        return marginals[_checks.one_of("of", name, marginals)]

    def _with_prior(self, prior: Any) -> "Update[Any, Any]":
        """The same data under another prior: in closed form if that is conjugate."""
        import lecture5

        prior, likelihood = from_scipy(prior), self.likelihood
        is_conjugate = type(prior) is type(self.posterior) and self.family == likelihood.family
        if likelihood.has_one_parameter and not (is_conjugate and likelihood.statistics):
            return lecture5.numerical_update(prior, likelihood)
        again: Update[Any, Any] = getattr(lecture5, self.family)(prior, **likelihood.statistics)
        return again

    def _sentences(self, level: float) -> list[Text]:
        """What a report says of the prior, the data and the posterior."""
        if not self.likelihood.symbol:
            return [self._opening(), *(self._finding(name, level) for name in self._marginals())]
        quantity, numbers = (
            self.likelihood.quantity,
            report.estimate(self._marginal(None)[1], level),
        )
        found = Text(
            f"{quantity.zh}的后验为 {numbers.zh}。",
            f"The posterior of the {quantity.en} had {numbers.en}.",
        )
        return [self._opening(), found]

    def _opening(self) -> Text:
        prior, data = report.prior_name(self.prior), self.likelihood._described()
        return Text(f"数据为 {data.zh}，采用{prior.zh}。", f"We updated {prior.en} with {data.en}.")

    def _finding(self, name: Any, level: float) -> Text:
        """A report's sentence on one of several parameters."""
        raise NotImplementedError


def weigh(prior: float, data: float) -> Weights:
    """Weights in proportion to two amounts of information."""
    return Weights(prior / (prior + data), data / (prior + data))
