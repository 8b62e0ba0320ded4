"""A line, or a plane, learned from a table."""

import math
import zlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs, checking, report
from lecture5._types import Array, Values
from lecture5.distributions.base import Distribution, Seed
from lecture5.distributions.dependence import create_id
from lecture5.distributions.effects import standardised
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.distributions.student_t import StudentT
from lecture5.errors import BilingualError, UndefinedError
from lecture5.evidence import no_prior
from lecture5.likelihood import Likelihood
from lecture5.priors import ReferencePrior
from lecture5.regression.coefficients import Coefficients
from lecture5.regression.design import INTERCEPT, VARIANCE, Design, read_design
from lecture5.regression.fitting import fit, reduce_data, triangle
from lecture5.regression.prior import PriorRows, RegressionPrior
from lecture5.text import Text
from lecture5.update import Update, Weights


class RegressionLikelihood(Likelihood):
    """The outcomes, as a function of the list of the coefficients followed by the variance."""

    family = "linear_regression"
    symbol = ""
    dimensions = 2
    quantity = Text("系数", "coefficient")

    design: Design
    n: int
    _raw: Array
    _predictors: Array
    _root: Array

    def __init__(self, design: Design, values: Array, source: _data.Source) -> None:
        vars(self).update(design=design, n=values.shape[1], _root=reduce_data(values))
        vars(self).update(_predictors=values[:-1], _raw=values[-1], _source=source)

    @property
    def statistics(self) -> dict[str, float]:
        return {"n": self.n}

    def scaled(self) -> None:
        return None

    def log(self, theta: Any) -> Values:
        """The log likelihood at ``theta``: the coefficients, then the variance."""
        point = _data.read_measurements("theta", theta)
        if len(point) != len(self._root):
            raise ValueError(f"theta must give {[*self.design.names, VARIANCE]}, got {theta}")
        return self._log_summary(point) if point[-1] > 0 else -math.inf

    def _log_summary(self, theta: Values) -> Values:
        squares = float(np.square(self._root @ np.append(theta[:-1], -1)).sum())
        return -(squares / theta[-1] + self.n * (math.log(theta[-1]) + _logs.LOG_TWO_PI)) / 2

    def _simulate(self, theta: Values, generator: np.random.Generator) -> Array:
        return np.asarray(generator.normal(self._line(theta[:-1]), math.sqrt(theta[-1])))

    def _compute_checksum(self) -> int | None:
        return zlib.crc32(np.ascontiguousarray(self._raw).data) if self.n else None

    def _line(self, coefficients: Array) -> Array:
        return np.asarray(coefficients[0] + coefficients[1:] @ self._predictors)

    def _described(self) -> Text:
        design, predictors = self.design, list(map(str, self.design.groups))
        bases = [f"{name} = {groups[0]}" for name, groups in design.groups.items() if groups]
        return Text(
            f"{self.n} 个观测做线性回归（结果变量 {design.outcome}；"
            f"预测变量 {'、'.join(predictors) or '无'}"
            f"{'；参照组 ' + '、'.join(bases) if bases else ''}）",
            f"a linear regression of {design.outcome} on {', '.join(predictors) or 'a constant'} "
            f"(n = {self.n:,}{'; baseline ' + ', '.join(bases) if bases else ''})",
        )


@dataclass(frozen=True, repr=False)
class RegressionUpdate(Update[Any, RegressionLikelihood]):
    """The result of ``linear_regression``.

    ``line`` and ``predictive`` take a value for each predictor, as keywords or as a dict.
    """

    posterior: Coefficients
    _prior_rows: PriorRows

    family = RegressionLikelihood.family

    def line(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> StudentT:
        """The mean outcome of cases with these values. One new case varies more: ``predictive``."""
        row = self.likelihood.design.row({**(values or {}), **named})
        return self.posterior._sum_variables(self.posterior._name_weights(row))

    def residuals(self) -> Array:
        """Each outcome minus the posterior mean of its line."""
        return np.asarray(self.likelihood._raw - self.likelihood._line(self.posterior.location))

    def predictive_check(
        self,
        statistic: Callable[[Any], Any],
        *,
        draws: int = 1000,
        seed: Seed = 0,
        residuals: bool = False,
    ) -> checking.PredictiveCheck:
        """Compare ``statistic`` of the outcomes with its value in posterior simulations.

        With ``residuals=True``, ``statistic`` receives the residuals instead. Each simulated data
        set is refitted under the same prior.
        """
        transform: Any = self._compute_residuals if residuals else np.asarray
        return checking.check(self.posterior, self.likelihood, statistic, draws, seed, transform)

    def effect_size(self, of: str) -> Distribution:
        """A coefficient in units of σ. For a group, that is Cohen's d against the baseline."""
        posterior = self.posterior
        centre, spread = posterior._combined(posterior._weights({of: 1}))
        return posterior._bind(standardised(centre, spread, posterior.variance))

    def weights(self) -> Weights:
        raise UndefinedError("in a regression, each coefficient weighs the prior differently")

    def log_evidence(self) -> float:
        theta = [*self.posterior.location, self.posterior.variance.mode()]
        gain = self.posterior.logpdf(theta) - self._proper_prior("evidence").logpdf(theta)
        return float(self.likelihood.log(theta) - gain)

    def _compute_residuals(self, outcomes: Array) -> Array:
        """The residuals of a fit to ``outcomes`` with the same predictors and prior."""
        # The fitted values are affine in the outcomes, with the hat matrix as their derivative.
        change, factor = outcomes - self.likelihood._raw, self._hat_matrix_factor
        return np.asarray(self.residuals() + change - factor @ (change @ factor))

    @cached_property
    def _hat_matrix_factor(self) -> Array:
        """Q = XR⁻¹, where X is the design matrix. The hat matrix is QQᵀ."""
        inverse = self.posterior._inverse
        return np.asarray(inverse[0] + self.likelihood._predictors.T @ inverse[1:])

    def _proper_prior(self, wanted: str) -> Coefficients:
        if self._joint_prior is None:
            raise no_prior(wanted)
        return self._joint_prior

    @cached_property
    def _joint_prior(self) -> Coefficients | None:
        (rows, values, a, b), names = self._prior_rows, self.posterior.names
        if len(rows) < len(names):
            return None
        location: Values = np.linalg.solve(rows, values)
        return Coefficients(
            names, location, triangle(rows), InverseGamma(a, b), self.posterior.design
        )

    def _predict(  # type: ignore[override]
        self, belief: Coefficients, values: Mapping[Any, Any] | None = None, /, **named: Any
    ) -> StudentT:
        row = self.likelihood.design.row({**(values or {}), **named})
        return belief._sum_variables(belief._name_weights(row) | {create_id(): 1})

    def _marginals(self) -> dict[str, tuple[Any, Any]]:
        before: Mapping[str, Distribution] = {}
        if self._joint_prior is not None:
            before = self._joint_prior.marginals
        elif isinstance(self.prior, RegressionPrior):
            before = {
                name: StudentT(self.prior.sigma_weight, belief.location, belief.sd)
                for name, belief in self.prior.coefficients.items()
            }
        return {name: (before.get(name), after) for name, after in self.posterior.marginals.items()}

    def _with_prior(self, prior: Any) -> "RegressionUpdate":
        return _update(prior, self.likelihood)

    def _opening(self) -> Text:
        prior, model = report.prior_name(self.prior), self.likelihood._described()
        return Text(f"采用{prior.zh}，对 {model.zh}。", f"We fitted {model.en}, with {prior.en}.")

    def _finding(self, name: Any, level: float) -> Text:
        posterior = self.posterior[name]
        numbers = report.estimate(posterior, level, median=name == VARIANCE)
        if name == INTERCEPT:
            return Text(f"截距：{numbers.zh}。", f"The intercept had {numbers.en}.")
        if name == VARIANCE:
            return Text(f"残差方差：{numbers.zh}。", f"The residual variance had {numbers.en}.")
        sign = report.chance(posterior.sf(0))
        return Text(
            f"{name} 的系数：{numbers.zh}，为正的后验概率{sign.zh}。",
            f"The coefficient of {name} had {numbers.en}; the probability that it is positive "
            f"{sign.en}.",
        )


def linear_regression(
    prior: ReferencePrior | RegressionPrior | Coefficients,
    data: Any,
    outcome: Hashable,
    predictors: Sequence[Hashable] | str,
    *,
    baseline: Mapping[Hashable, Hashable] | None = None,
    drop_missing: bool = False,
) -> RegressionUpdate:
    r"""Update a prior on a line, or a plane, with the rows of a table.

    .. math:: y_i \sim N(\beta_0 + \beta_1 x_{i1} + \dots + \beta_p x_{ip},\ \sigma^2)

    Parameters
    ----------
    prior : ReferencePrior or RegressionPrior
        The belief about the coefficients. An earlier regression's posterior will also do.
    data : table, DataFrame or dict
        The columns, by name.
    outcome : str
        The column to explain.
    predictors : list of str
        A column of numbers gets a slope. A column of text holds groups, and each group but the
        baseline gets a coefficient, named as in ``"group[FT]"``.
    baseline : dict, optional
        For a column, the group to compare the others with; by default, the first in sorted
        order. Naming one also marks a column of numbers as groups.
    drop_missing : bool
        Leave out the rows that lack a value, and count them in the report.

    Returns
    -------
    RegressionUpdate
        Its posterior is a :class:`Coefficients`.

    Examples
    --------
    >>> study = {"hours": [1, 2, 3, 4, 5], "score": [52, 61, 59, 70, 73]}
    >>> fit = linear_regression(ReferencePrior(), study, "score", ["hours"])
    >>> fit.posterior["hours"]
    StudentT(3, 5.1, 0.998332)
    """
    predictors = [predictors] if isinstance(predictors, str) else list(predictors)
    if not isinstance(baseline or {}, Mapping):
        raise TypeError(f'baseline must be like {{"group": "control"}}, got {baseline!r}')
    if isinstance(prior, Coefficients | RegressionPrior | ReferencePrior):
        table = read_design(data, outcome, predictors, baseline or {}, drop_missing=drop_missing)
        return _update(prior, RegressionLikelihood(*table))
    raise _not_a_prior(prior)


def _update(prior: Any, likelihood: RegressionLikelihood) -> RegressionUpdate:
    names, root, n = likelihood.design.names, likelihood._root, likelihood.n
    known: Any = ()
    if isinstance(prior, Coefficients) and prior.design:
        likelihood.design.require_same_coding(prior.design)
    if isinstance(prior, ReferencePrior):
        rows = PriorRows(np.empty((0, len(names))), np.empty(0), 0, 0)
    elif isinstance(prior, RegressionPrior):
        if prior.average is not None and not n:
            raise BilingualError(
                "没有可用的数据行。", "too few rows: with none, the predictors have no average"
            )
        rows, known = prior._rows(names, root[0, :-1] / (root[0, 0] or 1)), prior.coefficients
    elif not isinstance(prior, Coefficients):
        raise _not_a_prior(prior)
    elif list(prior.names) == names:
        variance, known = prior.variance, names
        rows = PriorRows(prior.root, prior.root @ prior.location, variance.shape, variance.scale)
    else:
        raise ValueError(f"the prior is for {list(prior.names)}, but the data give {names}")
    flat = [index for index, name in enumerate(names) if name not in known]
    return RegressionUpdate(prior, likelihood, fit(likelihood.design, root, n, rows, flat), rows)


def _not_a_prior(prior: Any) -> TypeError:
    return TypeError(
        f"prior must be ReferencePrior() or a RegressionPrior(...), got {_checks.show(prior)}"
    )
