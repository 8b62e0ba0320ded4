"""Bayes' rule for a regression, as one least-squares problem of the data and the prior's rows."""

import numpy as np

from lecture5._types import Array, Values
from lecture5.distributions.inverse_gamma import InverseGamma
from lecture5.errors import BilingualError
from lecture5.regression.coefficients import Coefficients
from lecture5.regression.design import Design
from lecture5.regression.prior import PriorRows

# A column is collinear if less than this share of its length is its own, as in R's lm.
_COLLINEAR = 1e-7
# What subtracting a mean leaves of a column that never varies, or of a perfect fit.
_ROUNDING = 1e-14
# So many rows fit in the processor's cache, where they are reduced fastest.
_BLOCK = 8192


def triangle(matrix: Array) -> Array:
    """R, of matrix = QR."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def reduce_data(values: Array) -> Array:
    """The triangle R of [1, predictors, outcome] = QR, which is all that the data have to say.

    ``values`` has a row for each column of the table. Centring them first keeps the digits of a
    predictor that is far from zero, such as a year.
    """
    width, n = values.shape
    root = np.zeros((width + 1, width + 1))
    if n:
        means = values.sum(axis=1) / n
        blocks = [
            triangle((values[:, start : start + _BLOCK] - means[:, None]).T)
            for start in range(0, n, _BLOCK)
        ]
        centred = blocks[0] if len(blocks) == 1 else triangle(np.vstack(blocks))
        root[0, 0], root[0, 1:] = n**0.5, n**0.5 * means
        root[1 : 1 + len(centred), 1:] = centred
    if not np.isfinite(root).all():
        raise BilingualError(
            "数值太大，无法求平方。请换一个单位。",
            "the values are too large to square: rescale them",
        )
    return root


def fit(design: Design, data: Array, n: int, prior: PriorRows, flat: list[int]) -> Coefficients:
    """The posterior. ``flat`` lists the coefficients that only the data can pin down."""
    names = design.names
    unknowns = len(names) - len(prior.rows)
    needed = max(unknowns + (not prior.a), len(flat))
    if n < needed:
        raise BilingualError(
            f"数据太少：这个回归至少需要 {needed} 行，现在只有 {n} 行。"
            "请增加数据、减少预测变量，或者自己设定先验。",
            f"too few rows: with a flat prior on {[names[i] for i in flat]}, it takes {needed} "
            f"or more, got {n}. Add rows, drop a predictor, or give a RegressionPrior.",
        )
    _refuse_collinear(names, data, flat)
    root = data
    if len(prior.rows):
        stacked = np.vstack([data, np.column_stack([prior.rows, prior.values])])
        root = triangle(stacked)
    misfit = float(root[-1, -1])
    if not prior.b and abs(misfit) <= _ROUNDING * np.linalg.norm(data[:, -1]):
        raise BilingualError(
            "预测变量完全决定了结果变量，参考先验下无法估计 σ。"
            "结果变量是不是常数，或者就是由预测变量算出来的？",
            "the predictors fit the outcome exactly, which leaves σ unknown under the reference "
            "prior. Is the outcome constant, or computed from them?",
        )
    variance = InverseGamma(prior.a + (n - unknowns) / 2, prior.b + misfit * misfit / 2)
    location: Values = np.linalg.solve(root[:-1, :-1], root[:-1, -1])
    return Coefficients(tuple(names), location, root[:-1, :-1], variance, design)


def _refuse_collinear(names: list[str], data: Array, flat: list[int]) -> None:
    """Name the first column that the earlier ones explain, and those that do."""
    has_intercept = flat[:1] == [0]
    own = flat[has_intercept:]
    if not own:
        return
    columns = data[int(has_intercept) :, own]
    root = columns if len(flat) == len(names) else triangle(columns)
    lengths: Values = np.hypot.reduce(columns, axis=0, initial=0)
    noise: Values = _ROUNDING * np.hypot(lengths, data[0, own] * has_intercept)
    collinear = abs(root.diagonal()) <= _COLLINEAR * lengths + noise
    if not np.count_nonzero(collinear):
        return
    last = int(collinear.argmax())
    name = names[own[last]]
    if lengths[last] <= noise[last]:
        raise BilingualError(
            f"“{name}”在每一行都相同，估计不了斜率。请去掉它。",
            f"{name!r} is the same in every row, so it has no slope: leave it out",
        )
    parts = abs(np.linalg.solve(root[:last, :last], root[:last, last])) * lengths[:last]
    others = [names[own[i]] for i in np.flatnonzero(parts > 1e-5 * lengths[last])]
    raise BilingualError(
        f"“{name}”可以由“{'”“'.join(others)}”算出（完全共线），各自的效应无法区分。"
        "请去掉其中一个。",
        f"{name!r} is collinear with {', '.join(map(repr, others))}: it can be worked out from "
        f"{'it' if len(others) == 1 else 'them'}, so their effects cannot be told apart. "
        "Leave one out.",
    )
