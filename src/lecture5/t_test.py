"""The default Bayes factor for a t-test (Rouder, Speckman, Sun, Morey and Iverson, 2009)."""

import math
from typing import Any

import numpy as np

from lecture5 import _checks, _data, _logs
from lecture5._types import Array
from lecture5.distributions.student_t import StudentT
from lecture5.evidence import ALTERNATIVES, unlogged

# The trapezoidal rule is exact to about 1e-12 at this step, for integrands as smooth as these.
_STEP = 0.16
_LARGEST_T = 1e12


def t_test_bayes_factor(
    first: Any = None,
    second: Any = None,
    *,
    t: float | None = None,
    n: int | tuple[int, int] | None = None,
    null: float = 0,
    scale: float = math.sqrt(2) / 2,
    alternative: str = "two-sided",
    log: bool = False,
) -> float:
    r"""The Bayes factor for an effect over none, as JASP reports it for a t-test.

    .. math:: H_0: \delta = 0, \qquad H_1: \delta \sim \text{Cauchy}(0, r)

    Parameters
    ----------
    first, second : list, array or Series, optional
        One group's measurements, or two independent groups' with a common variance. For paired
        data, give the differences as one group.
    t : float, optional
        The t statistic, instead of the measurements.
    n : int or (int, int), optional
        With ``t``, the size of the group, or of each.
    null : float
        The mean, or the difference of the means, if there is no effect.
    scale : float
        :math:`r`. Half of the prior lies within this distance of zero.
    alternative : str
        ``"two-sided"``, or ``"greater"`` or ``"less"`` for an effect in that direction.
    log : bool
        Return the natural log, which a factor beyond the range of a float needs.

    Examples
    --------
    >>> from lecture5.datasets import SLEEP_DIFFERENCES
    >>> round(t_test_bayes_factor(SLEEP_DIFFERENCES), 4)
    17.2589
    >>> round(t_test_bayes_factor(t=3.222676, n=(17, 26)), 3)
    14.756
    """
    null, scale = _checks.finite("null", null), _checks.positive("scale", scale)
    _checks.one_of("alternative", alternative, ALTERNATIVES)
    if _data.given_as_summary("measurements", second if first is None else first, t=t, n=n):
        if null:
            raise TypeError("null goes with measurements: a t statistic has already allowed for it")
        t = _checks.finite("t", t)
        sizes = [_checks.count("n", size, least=1) for size in np.ravel(np.array(n, dtype=object))]
        _require_enough(sizes)
    elif first is None:
        raise TypeError("give the measurements as first, or give t= and n=")
    else:
        t, sizes = _statistic(first, second, null)
    if abs(t) > _LARGEST_T:
        raise ValueError(f"t must be within ±{_LARGEST_T:g}, got {t:g}")
    log_factor = _log_factor(t, sizes, scale, alternative)
    return log_factor if log else unlogged(log_factor)


def _require_enough(sizes: list[int]) -> None:
    if len(sizes) not in (1, 2) or min(sizes) < 1 or sum(sizes) <= len(sizes):
        raise ValueError(
            f"a t-test needs one group of two or more, or two groups with three or more between "
            f"them, got sizes {sizes}"
        )


def _statistic(first: Any, second: Any, null: float) -> tuple[float, list[int]]:
    groups = {"first": first} | ({} if second is None else {"second": second})
    values = {name: _data.read_measurements(name, data) for name, data in groups.items()}
    sizes = [len(group) for group in values.values()]
    _require_enough(sizes)
    means, squares = zip(*map(_data.mean_and_squares, values, values.values()), strict=True)
    if not sum(squares):
        raise ValueError("the measurements do not vary, so they have no t statistic")
    variance = sum(squares) / (sum(sizes) - len(sizes))
    error = math.sqrt(variance * sum(1 / size for size in sizes))
    return (means[0] - sum(means[1:]) - null) / error, sizes


def _log_factor(t: float, sizes: list[int], scale: float, alternative: str) -> float:
    """A Cauchy is a Normal with an uncertain variance g, given which all is in closed form."""
    size, df = 1 / sum(1 / each for each in sizes), sum(sizes) - len(sizes)
    # v is the log of g / scale², whose prior is InvGamma(1/2, 1/2).
    log_width = math.log(size) + 2 * math.log(scale)
    v = np.arange(-6, max(math.log1p(t * t) - log_width, 0) + 32, _STEP)
    log_widening = np.logaddexp(0, v + log_width)
    kept = np.exp(-log_widening)
    fit = (df + 1) / 2 * (math.log1p(t * t / df) - np.log1p(kept * t * t / df))
    terms = fit - (log_widening + v + np.exp(-v) + _logs.LOG_TWO_PI) / 2
    if alternative != "two-sided":
        z = t * np.sqrt(-np.expm1(-log_widening) * (df + 1) / (df + kept * t * t))
        against = _log_beyond(df + 1, abs(z))
        agrees = (t > 0) == (alternative == "greater")
        terms += math.log(2) + (np.log1p(-np.exp(against)) if agrees else against)
    return float(np.logaddexp.reduce(terms)) + math.log(_STEP)


def _log_beyond(df: float, z: Array) -> Array:
    """The log of a t's upper tail, also where the tail itself would underflow."""
    reach = (df + z * z) / ((df + 1) * (z + 1))
    steps = np.log(reach)[:, None] + np.arange(-30, 18, _STEP)
    heights = StudentT(df).logpdf(z[:, None] + np.exp(steps)) + steps
    return np.asarray(np.logaddexp.reduce(heights, axis=1) + math.log(_STEP))
