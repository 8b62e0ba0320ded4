"""The shares of several categories, learned from how often each was chosen."""

import math
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, priors, report
from lecture5._types import Array, Values
from lecture5.distributions.dirichlet import Dirichlet, DirichletMultinomial, log_multinomial
from lecture5.likelihood import Likelihood
from lecture5.text import Text, as_text
from lecture5.update import Update, Weights, weigh


class MultinomialLikelihood(Likelihood):
    """Answers in categories, as a function of the list of the categories' shares.

    Raw answers are one particular sequence, so theirs has no multinomial coefficient.
    """

    family = "dirichlet_multinomial"
    symbol = ""
    dimensions = 2
    quantity = Text("比例", "share")

    counts: tuple[int, ...]
    _is_sequence: bool

    def __init__(self, data: Any, counts: Any, categories: tuple[Hashable, ...]) -> None:
        if not _data.given_as_summary("data", data, counts=counts):
            counts = Counter(() if data is None else _data.read_labels("data", data))
        elif hasattr(counts, "items"):
            counts = dict(counts.items())
        if isinstance(counts, Mapping):
            for answer in counts:
                _checks.one_of("each answer", answer, dict.fromkeys(categories))
            counts = [counts.get(category, 0) for category in categories]
        raw, _ = _data.read_counts("counts", counts)
        if len(raw) != len(categories):
            raise ValueError(
                f"counts must have one number for each of the prior's {len(categories)} "
                f"categories, got {len(raw)}"
            )
        vars(self).update(counts=tuple(raw.tolist()), _raw=raw, _is_sequence=data is not None)

    @property
    def statistics(self) -> dict[str, Any]:
        return {"counts": self.counts}

    def scaled(self) -> None:
        return None

    def log(self, theta: Any) -> Values:
        """The log likelihood at ``theta``, a list of the shares."""
        shares, total = _data.read_amounts("theta", theta)
        if len(shares) != len(self.counts) or abs(total - 1) > 1e-9:
            raise ValueError(
                f"theta must be {len(self.counts)} shares that add up to 1, "
                f"got {_checks.show(theta)}"
            )
        return self._log_summary(shares)

    def __repr__(self) -> str:
        return f"MultinomialLikelihood(counts={list(self.counts)})"

    def _log_summary(self, theta: Values) -> Values:
        counts = np.array(self.counts, dtype=np.float64)
        with np.errstate(all="ignore"):
            if self._is_sequence:
                return math.fsum(_logs.times_log(counts, theta))
        return float(log_multinomial(counts, theta))

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Array:
        return generator.multinomial(sum(self.counts), theta)  # type: ignore[return-value]

    def _described(self) -> Text:
        total = sum(self.counts)
        return Text(f"{total} 个回答", f"{total:,} answers")


class DirichletMultinomialUpdate(Update[Dirichlet, MultinomialLikelihood]):
    """The result of ``dirichlet_multinomial``."""

    family = MultinomialLikelihood.family

    def weights(self) -> Weights:
        return weigh(math.fsum(self.prior.alphas), sum(self.likelihood.counts))

    def log_evidence(self) -> float:
        shares = self.posterior.mean()
        gain = self.posterior.logpdf(shares) - self.prior.logpdf(shares)
        return float(self.likelihood.log(shares) - gain)

    def _predict(self, belief: Dirichlet, trials: int = 1) -> Any:
        return DirichletMultinomial(trials, belief)

    def _finding(self, name: Any, level: float) -> Text:
        label, numbers = as_text(name), report.estimate(self.posterior[name], level)
        return Text(
            f"“{label.zh}”的比例：{numbers.zh}。", f"The share of “{label.en}” had {numbers.en}."
        )

    def _with_prior(self, prior: Any) -> "DirichletMultinomialUpdate":
        counts = dict(zip(self.prior.categories, self.likelihood.counts, strict=True))
        return dirichlet_multinomial(prior, counts=counts)


def dirichlet_multinomial(
    prior: Dirichlet, data: Any = None, *, counts: Any = None
) -> DirichletMultinomialUpdate:
    r"""Update a Dirichlet prior on the shares of categories with a count :math:`y_k` for each.

    .. math:: \alpha_k \to \alpha_k + y_k

    Parameters
    ----------
    prior : Dirichlet
        The belief about the shares, which also names the categories.
    data : list, array or Series, optional
        The category of each answer.
    counts : list or dict, optional
        How many answers fell in each category, instead of ``data``.

    Returns
    -------
    Update
        Its ``predictive(trials=1)`` is a :class:`DirichletMultinomial`.

    Examples
    --------
    >>> dirichlet_multinomial(Dirichlet([1, 1, 1]), counts=[5, 0, 2]).posterior
    Dirichlet([6, 1, 3])
    >>> dirichlet_multinomial(Dirichlet({"yes": 1, "no": 1}), ["no", "yes", "no"]).posterior
    Dirichlet({'yes': 2, 'no': 3})
    """
    prior = priors.conjugate(prior, Dirichlet)
    likelihood = MultinomialLikelihood(data, counts, prior.categories)
    alphas = np.add(prior.alphas, likelihood.counts)
    posterior = Dirichlet(dict(zip(prior.categories, alphas, strict=True)))
    return DirichletMultinomialUpdate(prior, likelihood, posterior)
