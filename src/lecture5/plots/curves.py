"""Draw distributions on matplotlib axes, so that each can be seen whatever its width."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lecture5._types import Array, Interval
from lecture5.distributions.base import Distribution
from lecture5.distributions.density import ImproperPrior
from lecture5.distributions.student_t import StudentT
from lecture5.plots.figure import FONT_SIZE, style_axes
from lecture5.plots.style import MUTED, PAPER, CurveStyle
from lecture5.plots.words import MAGNIFIED
from lecture5.text import Text

_TAIL = 1e-3
_MOST_BARS = 150
# A quantile may overflow. An axis stops here, as in js/scene.js.
_MAX_EXTENT = 1e100
# A long tail is drawn for this many interquartile ranges beyond its quartile, as in js/scene.js.
_REACH = 2.2
# A curve that takes less than this share of the axis is also shown magnified.
_NARROW = 1 / 12


@dataclass
class Curve:
    """A distribution with its look, and the stretch of it to shade."""

    distribution: Distribution
    style: CurveStyle
    label: Text
    shade: Interval | None = None
    extent: Interval = field(init=False)

    def __post_init__(self) -> None:
        low, high = self.distribution.interval(1 - 2 * _TAIL)
        first, third = self.distribution.interval(0.5)
        if self.distribution.discrete:
            low, high = low - 0.5, high + 0.5
        elif self._has_long_tail(low, high):
            reach = _REACH * (third - first)
            low, high = max(low, first - reach), min(high, third + reach)
        low, high = np.clip([low, high], -_MAX_EXTENT, _MAX_EXTENT).tolist()
        least = max(1e-9 * abs(high), 1e-12)
        self.extent = (low, high) if high - low > least else (low - least, high + least)

    def _has_long_tail(self, low: float, high: float) -> bool:
        """Whether tails would squeeze the body out of sight; a pole's body has no width to show."""
        first, third = self.distribution.interval(0.5)
        ends = self.distribution.support()
        at_pole = any(math.isfinite(end) and self.distribution.pdf(end) == math.inf for end in ends)
        single = not hasattr(self.distribution, "components")
        is_heavy = isinstance(self.distribution, StudentT) or high - low > 11 * (third - first)
        return single and not at_pole and is_heavy

    @property
    def width(self) -> float:
        return self.extent[1] - self.extent[0]

    def points(self, low: float, high: float) -> tuple[Array, Array]:
        """The curve between two values, with extra points where its mass is."""
        first, last = self.distribution.support()
        low, high = max(low, first), min(high, last)
        if self.distribution.discrete:
            stride = max(1, math.ceil((high - low) / _MOST_BARS))
            x = np.arange(math.ceil(low), math.floor(high) + 1, stride, dtype=np.float64)
        else:
            body = np.linspace(*padded(self.extent, 0.15), 160)
            x = np.unique(np.append(np.linspace(low, high, 120), body))
            x = x[(x >= low) & (x <= high)]
        return x, self.distribution.pdf(x)

    def height(self) -> float:
        """How tall it is, leaving out the last stretch before a pole."""
        if self.distribution.discrete:
            return float(self.points(*self.extent)[1].max())
        heights = self.distribution.pdf(np.linspace(*self.extent, 81))
        heights[[0, -1]] = np.minimum(heights[[0, -1]], 1.3 * heights[[1, -2]])
        return float(heights[np.isfinite(heights)].max(initial=1e-300))


def is_drawable(distribution: Distribution | None) -> bool:
    """An improper prior has no area to scale by, and no data have no likelihood."""
    return distribution is not None and not isinstance(distribution, ImproperPrior)


def padded(span: Interval, share: float) -> Interval:
    margin = share * (span[1] - span[0])
    return span[0] - margin, span[1] + margin


def span_of(curves: list[Curve]) -> Interval:
    """An axis that holds all the curves, and no impossible values."""
    low, high = padded((min(c.extent[0] for c in curves), max(c.extent[1] for c in curves)), 0.06)
    overhang = 0.7 if any(curve.distribution.discrete for curve in curves) else 0
    supports = np.array([curve.distribution.support() for curve in curves])
    return max(low, supports.min() - overhang), min(high, supports.max() + overhang)


def draw_curves(axes: Axes, curves: list[Curve], span: Interval) -> None:
    """Draw the curves; if one is too narrow to see, draw it again in an inset."""
    room = _NARROW * (span[1] - span[0])
    narrow = [c for c in curves if c.width < room and not c.distribution.discrete]
    narrow = [c for c in narrow if span[0] <= c.extent[1] and c.extent[0] <= span[1]]
    top = max(curve.height() for curve in curves)
    if narrow and (wide := [curve.height() for curve in curves if curve not in narrow]):
        top = min(top, 3 * max(wide))
    _draw(axes, curves, span, 1.08 * top)
    if narrow:
        focus = narrow[-1]
        on_left = focus.extent[0] > (span[0] + span[1]) / 2
        inset = axes.inset_axes((0.04 if on_left else 0.64, 0.54, 0.35, 0.35), facecolor=PAPER)
        style_axes(inset, FONT_SIZE - 1)
        _draw(inset, curves, span_of([focus]), 1.1 * focus.height())
        inset.set_title(str(MAGNIFIED), fontsize=FONT_SIZE - 1, color=MUTED, pad=3)
        inset.locator_params(axis="x", nbins=2)
        inset.yaxis.set_visible(False)
        inset.spines["left"].set_visible(False)


def _draw(axes: Axes, curves: list[Curve], span: Interval, top: float) -> None:
    for curve in curves:
        x, y = curve.points(*span)
        y, look, label = np.minimum(y, 1.5 * top), curve.style, str(curve.label)
        if not curve.distribution.discrete:
            axes.fill_between(x, y, **look.fill)
            axes.plot(x, y, label=label, **look.line)
            if curve.shade:
                x, y = curve.points(max(span[0], curve.shade[0]), min(span[1], curve.shade[1]))
                axes.fill_between(x, np.minimum(y, 1.5 * top), **replace(look, opacity=0.36).fill)
            continue
        low, high = curve.shade or (-math.inf, math.inf)
        stride = x[1] - x[0] if len(x) > 1 else 1
        if len(curves) > 1:
            # Bars would hide one another.
            axes.plot(x, y, "o", markersize=3.5, label=label, **replace(look, width=1).line)
        if len(curves) == 1 or curve.shade:
            bars = axes.bar(x, y, 0.75 * stride, **look.fill)
            for bar, value in zip(bars, x, strict=True):
                bar.set_alpha(0.75 if low <= value <= high else 0.25 * (len(curves) == 1))
            bars.set_label(label if len(curves) == 1 else "_")
    if all(curve.distribution.discrete for curve in curves):
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.set(xlim=span, ylim=(0, top))
