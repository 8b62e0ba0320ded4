"""Type names that the statistics share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
# A float or an array of floats, for formulas that serve both.
type Values = Any
type Curve = Callable[[Values], Values]
type Interval = tuple[float, float]
