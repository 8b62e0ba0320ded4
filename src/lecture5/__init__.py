"""Bayesian conjugate families: distributions, updates, and pictures of them.

>>> update = gamma_poisson(Gamma(shape=24, rate=2), [20, 13, 13, 8])
>>> update.posterior
Gamma(78, 6)
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lecture5._public import *  # noqa: F403
else:
    # Loaded at first use, as the `lecture5` command lives in this package and needs no NumPy.

    def __getattr__(name: str) -> Any:
        if name in ("explore", "plot"):
            return getattr(import_module("lecture5.plots"), name)
        if name.isidentifier() and find_spec(f"lecture5.{name}"):
            return import_module(f"lecture5.{name}")
        if name == "__all__" or not name.startswith("_"):
            public = import_module("lecture5._public")
            if name in ("__all__", *public.__all__):
                return globals().setdefault(name, getattr(public, name))
        raise AttributeError(f"module 'lecture5' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
