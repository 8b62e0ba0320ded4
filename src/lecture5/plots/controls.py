"""What a slider stands for, and what an explorer needs to know about a family."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from lecture5.text import Text

Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Control:
    """One number that a reader can drag over ``span``, or type within ``limits``."""

    name: str
    label: Text
    value: float
    #: None follows the plot's axis.
    span: Span | None
    limits: Span
    #: The slider's steps grow with the value.
    growing: bool = False
    #: The slider stops only at whole numbers; if ``whole``, no others can be typed either.
    coarse: bool = False
    whole: bool = False
    #: 0 is allowed, though it is below the limits.
    zero: bool = False
    percent: bool = False
    #: Another control, which this one cannot exceed.
    at_most: str | None = None
    #: Another control, which takes this one to 0 with it.
    needs: str | None = None
    #: It is worked out from observations, as a mean is and a known σ is not.
    summarised: bool = True


@dataclass(frozen=True, slots=True)
class Family:
    """The words and controls of one family's explorer. Its sums are in js/families."""

    #: The conjugate prior's class.
    prior: type
    #: Controls named after that class's parameters.
    prior_controls: Callable[[Any], list[Control]]
    #: Controls named after the likelihood's statistics, given it and the prior's centre and spread.
    data_controls: Callable[[Any, float, float], list[Control]]
    #: The statistics in the read-out, such as ``"n = {n}"``.
    summary: str
    #: What one observation may be, and how to ask for some.
    kind: Literal["real", "binary", "count", "amount"]
    prompt: Text
    #: The axis labels for the parameter and for the next observation.
    parameter: Text
    observation: Text
    #: Whether a likelihood's observations, as a plain list, say all that it knows.
    listable: Callable[[Any], bool] = lambda _: True


def round_to(value: float, spread: float) -> float:
    """``value`` to the first digit of ``spread``."""
    return round(value, -math.floor(math.log10(spread)))


def real(name: str, label: Text, value: float, *others: float, reach: float) -> Control:
    """Any number. The slider goes ``reach`` beyond the value and the others."""
    low, high = min((value, *others)) - reach, max((value, *others)) + reach
    return Control(name, label, value, (round_to(low, reach), round_to(high, reach)), (-1e9, 1e9))


def positive(name: str, label: Text, value: float, span: Span, **options: Any) -> Control:
    """A positive number, on a slider whose steps grow."""
    return Control(name, label, value, span, options.pop("limits", (1e-6, 1e9)), True, **options)


def shape(name: str, label: Text, value: float, span: Span = (0.1, 200)) -> Control:
    """A shape parameter. Beyond its limits, a curve is a spike that no axis can show."""
    return positive(name, label, value, span, limits=(1e-3, 1e7))


def scale(name: str, label: Text, value: float, **options: Any) -> Control:
    """A positive number in the data's units. The slider goes about tenfold either way."""
    low, high = (value or 1) / 10, (value or 1) * 10
    return positive(name, label, value, (round_to(low, low), round_to(high, high)), **options)


def count(name: str, label: Text, value: float, most: float = 10_000, **options: Any) -> Control:
    """A whole number from 0."""
    control = Control(
        name, label, value, (0, most), (0, 1e7), growing=True, coarse=True, whole=True
    )
    return replace(control, **options)
