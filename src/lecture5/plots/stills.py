"""``plot``: still figures of updates, distributions, likelihoods and data."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lecture5 import _checks, _data
from lecture5._format import format_number
from lecture5._types import Interval
from lecture5.checking import PredictiveCheck
from lecture5.comparison import Comparison
from lecture5.distributions.base import Distribution, Parametric
from lecture5.errors import UndefinedError
from lecture5.likelihood import Likelihood
from lecture5.plots import canvas, style
from lecture5.plots.curves import Curve, draw_curves, is_drawable, span_of
from lecture5.plots.families import summary_of
from lecture5.plots.figure import FONT_SIZE, BookFigure
from lecture5.plots.formats import measured, percent
from lecture5.plots.reading import formula_of, marginals, read_out
from lecture5.plots.results import draw_result
from lecture5.plots.words import DENSITY, PROBABILITY, ROLES, Words
from lecture5.summary import Estimates
from lecture5.text import JOIN, Text, as_text
from lecture5.update import Update

_MOST_BINS = 60
_LETTERS_IN_A_ROW = 58


def draw(
    things: Sequence[Any],
    *,
    title: Words | None = None,
    xlabel: Words | None = None,
    ylabel: Words | None = None,
    labels: Sequence[Words] | None = None,
    alt: Words | None = None,
    shade: Interval | None = None,
    interval: float | None = None,
    xlim: Interval | None = None,
    legend: bool = True,
) -> BookFigure:
    """The figure for ``plot``, which documents the options."""
    if not things:
        raise TypeError("plot needs an update, a distribution, a likelihood or some data")
    if any(isinstance(thing, Estimates | PredictiveCheck) for thing in things):
        if len(things) > 1 or any(x is not None for x in (ylabel, labels, shade, interval)):
            raise TypeError("a table or a check is plotted alone, with title, xlabel, alt and xlim")
        return draw_result(things[0], title=title, xlabel=xlabel, alt=alt, xlim=xlim)
    if labels is not None and (isinstance(labels, str | Text) or len(labels) != len(things)):
        raise ValueError(
            f"labels must be a list of {len(things)}, one for each thing, got {labels}"
        )
    if shade is not None and interval is not None:
        raise TypeError("shade and interval both say what to shade: pass one of them")
    names: list[Text | None] = [as_text(x) for x in labels] if labels else [None] * len(things)
    shade = None if shade is None else _checks.bounds("shade", shade)
    level = None if interval is None else _checks.level("interval", interval)

    updates = [thing for thing in things if isinstance(thing, Update)]
    if updates and len(updates) < len(things):
        raise TypeError("plot takes updates only with other updates: pass update.posterior instead")
    samples = [
        (_read_sample(thing), name)
        for thing, name in zip(things, names, strict=True)
        if not isinstance(thing, Update | Distribution | Likelihood)
    ]
    if len(samples) > 1:
        raise TypeError("plot takes one set of data, as a list: plot([20, 13, 13, 8])")
    panels = [_update_curves(u) for u in updates] if updates else [_loose_curves(things, names)]
    for curve in [panel[-1] for panel in panels] if updates else panels[0]:
        curve.shade = shade if level is None else curve.distribution.interval(level)

    curves = [curve for panel in panels for curve in panel]
    sentences = [_describe(curve, level or 0.95, shade) for curve in curves]
    sentences += [_describe_sample(values) for values, _ in samples]
    figure, grid = canvas(
        alt=alt or Text("".join(s.zh for s in sentences), " ".join(s.en for s in sentences)),
        rows=len(panels),
        height=(2.9 if len(panels) == 1 else 0.8 + 1.6 * len(panels)) + (0.3 if title else 0),
        sharex=True,
        squeeze=False,
    )
    span = None if xlim is None else _checks.bounds("xlim", xlim)
    discrete = all(curve.distribution.discrete for curve in curves)
    quantity = Text("频数", "Frequency") if not curves else PROBABILITY if discrete else DENSITY
    for axes, panel, name in zip(grid[:, 0], panels, names, strict=False):
        if panel:
            draw_curves(axes, panel, span or span_of(curves))
        for values, label in samples:
            _histogram(axes, values, label, under_curves=bool(curves), span=span)
        axes.set_ylabel(str(ylabel or quantity))
        if updates and (name or len(updates) > 1):
            heading = name or _heading(updates[list(grid[:, 0]).index(axes)], updates)
            axes.set_title(str(heading), loc="left", fontsize=FONT_SIZE)
    symbols = {getattr(thing, "likelihood", thing) for thing in things if _has_symbol(thing)}
    default = " / ".join(sorted({likelihood.symbol for likelihood in symbols}))
    grid[-1, 0].set_xlabel(str(xlabel or default))
    if legend:
        _legend(figure, grid[0, 0])
    if title:
        figure.suptitle(str(title), fontsize=FONT_SIZE + 1)
    return figure


def _has_symbol(thing: Any) -> bool:
    return isinstance(thing, Update | Likelihood)


def _heading(update: Update[Any, Any], updates: list[Update[Any, Any]]) -> str:
    """What sets this update apart from the others: its prior, its data, or both."""
    data = summary_of(update.likelihood)
    same_data = all(summary_of(other.likelihood) == data for other in updates)
    same_prior = all(other.prior == update.prior for other in updates)
    parts = [formula_of(marginals(update)[0]) if same_data or not same_prior else ""]
    return "; ".join(filter(None, [*parts, "" if same_data else data]))


def _update_curves(update: Update[Any, Any]) -> list[Curve]:
    prior, posterior = marginals(update)
    drawn = {
        "prior": (prior, style.PRIOR),
        "likelihood": (update.likelihood.scaled(), style.LIKELIHOOD),
        "posterior": (posterior, style.POSTERIOR),
    }
    return [Curve(d, look, ROLES[role]) for role, (d, look) in drawn.items() if is_drawable(d)]


def _loose_curves(things: Sequence[Any], names: list[Text | None]) -> list[Curve]:
    """Distributions and likelihoods. One that is labelled as a role gets that role's colour."""
    looks = cycle(style.PLAIN)
    by_label = {"Prior": style.PRIOR, "Posterior": style.POSTERIOR, "Predictive": style.PREDICTIVE}
    alone = sum(isinstance(thing, Likelihood) for thing in things) == 1
    curves = []
    for thing, name in zip(things, names, strict=True):
        if isinstance(thing, Likelihood):
            scaled = thing.scaled()
            if scaled is None:
                raise ValueError(f"{thing} has no curve of unit area to draw: it needs more data")
            default = ROLES["likelihood"] if alone else as_text(summary_of(thing))
            curves.append(
                Curve(scaled, style.LIKELIHOOD if alone else next(looks), name or default)
            )
        elif isinstance(thing, Distribution):
            label = name or as_text(str(thing))
            look = by_label.pop(label.en) if label.en in by_label else next(looks)
            curves.append(Curve(thing, look, label))
    return curves


def _read_sample(thing: Any) -> Any:
    if isinstance(thing, Comparison):
        raise TypeError("plot a comparison's difference, its ratio or its summary()")
    if isinstance(thing, Parametric):
        raise TypeError(f"{thing} has more than one variable: plot one of its marginals")
    values = _data.read_measurements("data", thing)
    if not len(values):
        raise ValueError("data is empty, so there is nothing to plot")
    return values


def _histogram(
    axes: Axes, values: Any, label: Text | None, *, under_curves: bool, span: Interval | None
) -> None:
    low, high = float(values.min()), float(values.max())
    whole = bool((values == np.round(values)).all()) and high - low < _MOST_BINS
    if whole:
        edges = np.arange(low - 0.5, high + 1)
    else:
        edges = np.histogram_bin_edges(values, min(40, max(5, round(2 * len(values) ** (1 / 3)))))
    heights, _ = np.histogram(values, edges, density=under_curves)  # type: ignore[call-overload]
    (left, right), top = axes.get_xlim(), axes.get_ylim()[1]
    axes.bar(
        (edges[:-1] + edges[1:]) / 2,
        heights,
        np.diff(edges) * (0.8 if whole else 0.94),
        label=str(label or Text("数据", "Data")) if label or under_curves else None,
        zorder=0,
        **replace(style.LIKELIHOOD, opacity=0.35 if under_curves else 0.75).fill,
    )
    if under_curves:
        axes.set_xlim(min(left, edges[0]), max(right, edges[-1]))
        axes.set_ylim(0, max(top, 1.08 * heights.max()))
    else:
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
        if whole:
            axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    if span:
        axes.set_xlim(span)


def _legend(figure: BookFigure, axes: Axes) -> None:
    """Above the axes, where it covers nothing, in as many columns as fit."""
    handles, labels = axes.get_legend_handles_labels()
    if not handles:
        return
    # A Chinese character is about two letters wide, and a key with its gaps about six.
    lengths = [
        6 + max(sum(1 + (c >= "⺀") for c in part) for part in label.split(JOIN))
        for label in labels
    ]
    columns = next(
        (n for n in range(len(labels), 1, -1) if _row_length(lengths, n) <= _LETTERS_IN_A_ROW), 1
    )
    rows = -(-len(labels) // columns)
    figure.set_figheight(figure.get_figheight() + 0.24 * (rows - 1))
    axes.legend(
        handles,
        labels,
        loc="lower center",
        bbox_to_anchor=(0.45, 1.02),
        borderaxespad=1.6 if axes.get_title("left") else 0,
        ncols=columns,
        frameon=False,
        fontsize=FONT_SIZE,
        handlelength=1.5,
        handletextpad=0.5,
        columnspacing=1.1,
        labelspacing=0.3,
    )


def _row_length(lengths: list[int], columns: int) -> int:
    return sum(int(column.max()) for column in np.array_split(lengths, columns))


def _describe(curve: Curve, level: float, shade: Interval | None) -> Text:
    distribution, label = curve.distribution, curve.label
    if label == ROLES["likelihood"]:
        try:
            peak = format_number(distribution.mode(), digits=5)
        except UndefinedError:
            return Text(f"{label.zh}。", f"{label.en}.")
        return Text(f"{label.zh}在 {peak} 处最高。", f"{label.en}: peaks at {peak}.")
    read = read_out(distribution, level)
    name = f" {distribution}" if label.en != str(distribution) and formula_of(distribution) else ""
    zh = f"{label.zh}{name}：均值 {read['mean']}，{read['level']} 区间 {read['interval']}"
    en = f"{label.en}{name}: mean {read['mean']}, {read['level']} interval {read['interval']}"
    if shade and curve.shade:
        mass = percent(distribution.between(*shade))
        low, high = (format_number(end).replace("inf", "∞") for end in shade)
        zh += f"；阴影从 {low} 到 {high}，概率为 {mass}"
        en += f"; the shading from {low} to {high} holds {mass}"
    return Text(f"{zh}。", f"{en}.")


def _describe_sample(values: Any) -> Text:
    n, mean = len(values), measured(float(values.mean()), float(values.std()))
    low, high = (format_number(float(end), digits=5) for end in (values.min(), values.max()))
    return Text(
        f"{n} 个数据的直方图，从 {low} 到 {high}，均值 {mean}。",
        f"A histogram of {n} values from {low} to {high}, with mean {mean}.",
    )
