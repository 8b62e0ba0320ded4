"""The values that each control of an `ipywidgets.interactive` will have on the page."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from ...._format import format_number

MAX_FRAMES = 500


@dataclass
class Control:
    """One argument. `at(k)` is its value and that value's label, for k below `size`."""

    name: str
    label: str
    # "slider", "menu" or "checkbox"; "held" for one that a page cannot offer, and "fixed".
    kind: str
    size: int
    at: Callable[[float], tuple[Any, str]]
    # A slider may start between two of its steps.
    start: float = 0
    stride: int = 1
    widget: Any = None

    @property
    def count(self) -> int:
        last = self.size - 1
        extras = {it for it in (self.start, last) if it % self.stride}
        return last // self.stride + 1 + len(extras)

    @property
    def places(self) -> list[float]:
        return sorted({*range(0, self.size, self.stride), self.start, self.size - 1})


def control_of(widget: Any) -> Control:
    return replace(_describe_widget(widget), widget=widget)


def set_widgets(controls: list[Control], positions: tuple[float, ...]) -> None:
    """Set each control's widget as a reader would, so that the author's observers run."""
    from traitlets import TraitError

    assignments = []
    for control, position in zip(controls, positions, strict=True):
        if control.size > 1:
            value, label = control.at(position)
            is_selection = control.widget.has_trait("index")
            selection = {"index": position, "label": label} if is_selection else {}
            assignments.append((control.widget, selection | {"value": value}))
    for widget, traits in assignments:
        with suppress(TraitError):
            setattr(widget, *next(iter(traits.items())))
    # An observer may have changed another widget's range, but the page offers every position.
    for widget, traits in assignments:
        widget._trait_values.update(traits)


def _describe_widget(widget: Any) -> Control:
    import ipywidgets as kinds

    name, label, value = widget._kwarg, widget.description, widget.get_interact_value()
    if isinstance(widget, kinds.Checkbox | kinds.ToggleButton):
        return Control(name, label, "checkbox", 2, lambda k: (bool(k), ""), int(value))
    if isinstance(getattr(widget, "index", None), int):
        options = list(zip(widget._options_values, widget._options_labels, strict=True))
        kind = "slider" if isinstance(widget, kinds.SelectionSlider) else "menu"
        return Control(name, label, kind, len(options), lambda k: options[int(k)], widget.index)
    if isinstance(value, int | float) and getattr(widget, "max", None) is not None:
        return _slider(widget, name, label, value)
    kind = "held" if isinstance(widget, kinds.DOMWidget) else "fixed"
    return Control(name, label, kind, 1, lambda _: (value, str(value) if kind == "held" else ""))


def _slider(widget: Any, name: str, label: str, value: float) -> Control:
    base, low = getattr(widget, "base", None), widget.min
    step = getattr(widget, "step", None) or (1 if isinstance(value, int) else 0.1)
    start = round(((math.log(value, base) if base else value) - low) / step, 9)

    def at(k: float) -> tuple[float, str]:
        # Rounded at the step's twelfth figure, so that 0.1 + 0.2 is 0.3 and -0.3 + 0.3 is 0.
        place = round(low + k * step, 12 - math.floor(math.log10(step)))
        number = value if k == start else base**place if base else type(value)(place)
        return number, format_number(number)

    return Control(name, label, "slider", int((widget.max - low) / step + 1e-9) + 1, at, start)


def coarsen(controls: list[Control]) -> bool:
    """Lengthen the steps of the finest sliders until the frames are few enough, if that can be."""
    while math.prod(each.count for each in controls) > MAX_FRAMES:
        sliders = [it for it in controls if it.kind == "slider" and it.stride < it.size - 1]
        if not sliders:
            return False
        finest = max(sliders, key=lambda each: each.count)
        strides = (digit * 10**power for power in count() for digit in (1, 2, 5))
        finest.stride = next(stride for stride in strides if stride > finest.stride)
    return True
