"""The last stretch at each end of a support, where floats cannot follow a density.

Half of Gamma(0.001, 0.001) lies below the smallest float. But so close to an edge, and so far
out in a heavy tail, a density is a power of the distance, whose integral is known.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from lecture5._types import Curve, Values
from lecture5.errors import ImproperError

# A power closer than this to a divergent one is taken to diverge.
_MARGIN = 1e-9


@dataclass(frozen=True)
class End:
    """Beyond ``origin + offset``, the area past ``origin + d`` is ``area * (d / offset)**power``.

    The power is positive at an edge, which is then the origin, and negative towards infinity.
    """

    origin: float
    offset: float
    power: float
    area: float

    @classmethod
    def fit(cls, curve: Curve, edge: float, limit: float, log_scale: float, label: str) -> Self:
        """Measure the power law between the last point integrated and the edge."""
        bounded = math.isfinite(edge)
        origin = edge if bounded else 0.0
        offset = limit - origin
        distances = (origin + offset * np.array([1, 2, 4])) - origin
        heights = curve(origin + distances) - log_scale
        powers = np.diff(heights) / np.log(distances[1:] / distances[:-1]) + 1
        # The drift between the two estimates is the smooth factor that multiplies the power.
        drift = float(powers[1] - powers[0])
        power = float(powers[0]) - (drift if bounded else 0)
        inward = power if bounded else -power
        log_size = heights[0] + math.log(abs(offset))
        if not math.isfinite(power) or (bounded and log_size < -25 and not abs(drift) < 1e-3):
            return cls.empty(edge, limit)  # Only the rounding errors of a formula near zero.
        if inward < _MARGIN:
            raise ImproperError(
                f"{label} is improper: its area is infinite towards {edge:g}, "
                "so it is not a probability distribution"
            )
        area = float(np.exp(log_size)) / inward
        # Only beside an edge other than 0 is there room for such a factor.
        doubt = drift * drift if origin else abs(drift) / inward
        if min(area, 1) * doubt > 1e-6 or not math.isfinite(area):
            raise ValueError(
                f"{label} cannot be integrated accurately: too much of it lies closer to "
                f"{edge:g} than floating-point numbers can follow"
            )
        return cls(origin, offset, power, area * (1 - drift / math.log(2) / (1 + inward)))

    @classmethod
    def empty(cls, edge: float, limit: float) -> Self:
        """An end with nothing in it."""
        return cls(limit, math.copysign(1, limit - edge), math.inf, 0.0)

    def beyond(self, x: Values) -> Values:
        """The area between x and this end."""
        if not self.area:
            return np.zeros(np.shape(x))
        return self.area * np.maximum((x - self.origin) / self.offset, 0) ** self.power

    def point(self, area: Values) -> Values:
        """The inverse of ``beyond``."""
        return self.origin + self.offset * (area / self.area) ** (1 / self.power)

    def moment(self, order: int, centre: float) -> float:
        """This end's part of the mean of ``(x - centre)**order``."""
        if self.power < 0 and self.power + order > -_MARGIN:
            return math.copysign(math.inf, self.offset**order)
        if not self.area:
            return 0.0
        return self.area * sum(
            math.comb(order, k)
            * (self.origin - centre) ** (order - k)
            * self.offset**k
            * (self.power / (self.power + k))
            for k in range(order + 1)
        )

    def log_density(self, x: Values) -> Values:
        """The log density that the power law gives."""
        if not self.area:
            return -np.inf
        level = math.log(self.area) + math.log(abs(self.power / self.offset))
        if abs(self.power - 1) < 1e-6:
            return level
        return level + (self.power - 1) * np.log((x - self.origin) / self.offset)
