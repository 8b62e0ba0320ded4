"""An explorer's starting numbers, from the package itself. js/model.js takes over from there."""

import math
from typing import Any

from lecture5._format import format_number
from lecture5.distributions.base import Distribution
from lecture5.errors import PrecisionError, UndefinedError
from lecture5.integration.table import FAR_TAIL
from lecture5.plots.families import summary_of
from lecture5.plots.formats import percent, related
from lecture5.plots.reading import formula_of, marginals, or_nan, read_out
from lecture5.plots.shapes import SHAPES
from lecture5.update import Update


def _above(distribution: Distribution, threshold: float) -> float:
    cut = math.ceil(threshold) - 1 if distribution.discrete else threshold
    return _compute_tail(distribution, "sf", cut)


def _compute_tail(distribution: Distribution, method: str, cut: float) -> float:
    """A tail that is refused only for being far is still known to the read-out's four decimals."""
    try:
        return float(getattr(distribution, method)(cut))
    except PrecisionError:
        tail = float(getattr(distribution._approximation, method)(cut))
        if tail >= FAR_TAIL:
            raise
        return tail


def _moments(prefix: str, distribution: Distribution) -> dict[str, float]:
    return {f"{prefix}mean": or_nan(distribution.mean), f"{prefix}sd": or_nan(distribution.std)}


def _weights(update: Update[Any, Any]) -> dict[str, float]:
    try:
        return dict(zip(("prior_weight", "data_weight"), update.weights(), strict=True))
    except UndefinedError:
        return {}


def quantities_of(subject: Any, level: float, threshold: float) -> dict[str, float]:
    """Every number that goals can name. One that is infinite or does not exist is left out."""
    if isinstance(subject, Update):
        prior, focus = marginals(subject)
        predictive, found = subject.predictive(), _weights(subject)
        if found:
            for role in ("prior", "posterior"):
                parameters = getattr(subject, role).parameters
                found |= {f"{role}_{name}": value for name, value in parameters.items()}
        found |= subject.likelihood.statistics
        found |= _moments("prior_", prior) | _moments("posterior_", focus)
        found |= _moments("predictive_", predictive)
        found["predictive_above"] = _above(predictive, threshold)
    else:
        has_sliders = type(subject).__name__ in SHAPES
        focus, found = subject, (subject.parameters if has_sliders else {}) | _moments("", subject)
    low, high = focus.interval(level)
    found |= {"level": level, "threshold": threshold, "above": _above(focus, threshold)}
    found |= {"interval_low": low, "interval_high": high, "interval_width": high - low}
    return {name: float(value) for name, value in found.items() if math.isfinite(value)}


def text_of(subject: Any, level: float, threshold: float) -> dict[str, str]:
    """The read-out, by the names of its slots."""
    if isinstance(subject, Update):
        prior, focus = marginals(subject)
        text = {name: percent(share) for name, share in _weights(subject).items()}
        text |= {"prior": formula_of(prior), "posterior": formula_of(focus)}
        text["likelihood"] = summary_of(subject.likelihood)
        for _, other in list(subject._marginals().values())[1:]:
            text["other"] = str(other)
    else:
        focus, text = subject, {"shape": str(subject)}
    cut = math.ceil(threshold) if focus.discrete else threshold
    text["threshold"] = format_number(cut)
    below = _compute_tail(focus, "cdf", cut - 1 if focus.discrete else cut)
    sides = {"above": _above(focus, cut), "below": below}
    # One side rounds to 1 long before the other reaches 0.
    most = 1 - 1e-9 if all(sides.values()) else 1
    text |= {side: related(min(share, most)) for side, share in sides.items()}
    if focus.discrete:
        text["exactly"] = related(focus.pdf(cut))
    return text | read_out(focus, level)
