"""Root finding. ``scipy.optimize`` is slow to import and does not exist in the browser."""

import numpy as np

from lecture5._types import Curve, Values

_EPSILON = float(np.finfo(float).eps)
# Enough halvings to cross the whole range of floats.
_MAX_STEPS = 2200


def find_root(function: Curve, start: Values, end: Values, tolerance: Values = 1e-307) -> Values:
    """Where ``function`` changes sign between two points, by Chandrupatla's method, elementwise.

    Without a change of sign, the answer is the end at which the function is nearer to zero.
    """
    with np.errstate(all="ignore"):
        a, b = np.broadcast_arrays(np.asarray(start, dtype=float), np.asarray(end, dtype=float))
        fa, fb = np.asarray(function(a)), np.asarray(function(b))
        root: Values = np.where(abs(fa) < abs(fb), a, b)
        active = np.sign(fa) * np.sign(fb) < 0
        share: Values = 0.5
        for _ in range(_MAX_STEPS):
            if not active.any():
                break
            x = np.where(active, a + share * (b - a), root)
            fx = np.asarray(function(x))
            same = np.sign(fx) == np.sign(fa)
            c, fc = np.where(same, a, b), np.where(same, fa, fb)
            b, fb = np.where(same, b, a), np.where(same, fb, fa)
            a, fa = x, fx
            root = np.where(active, np.where(abs(fa) < abs(fb), a, b), root)
            least = (2 * _EPSILON * np.maximum(abs(a), abs(b)) + tolerance) / abs(b - a)
            active = active & (least < 0.5) & (fa != 0)
            xi, phi = (a - b) / (c - b), (fa - fb) / (fc - fb)
            smooth = (phi**2 < xi) & ((1 - phi) ** 2 < 1 - xi)
            share = fa / (fb - fa) * fc / (fb - fc)
            share = share + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
            share = np.minimum(np.maximum(np.where(smooth, share, 0.5), least), 1 - least)
    return root[()]
