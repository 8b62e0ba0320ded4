"""The statistics, beside PreliZ and conjugate-models."""

import sys
from importlib.metadata import version
from pathlib import Path

from . import distributions, table
from .tools import SCRATCH, run, seconds, typical

# PreliZ imports arviz-base without requiring it.
PEERS = ("preliz==0.28.0", "arviz-base", "conjugate-models==0.14.0")
OUR_UPDATE = "gamma_poisson(Gamma(24, 2), total=54, exposure=4).posterior"
THEIR_UPDATE = "poisson_gamma(x_total=54, n=4, prior=Gamma(24, 2)).dist"
OUR_IMPORT = "from lecture5 import Gamma, gamma_poisson"
THEIR_IMPORT = (
    "from conjugate.distributions import Gamma; from conjugate.models import poisson_gamma"
)
SUMMARY = "p.mean(); p.std(); p.interval(0.95)"
COUNTS = "import numpy; counts = numpy.random.default_rng(1).poisson(12, 10_000_000)"
DRAWS = (
    "gain = random.beta(27, 15, 10**6) - random.beta(17, 25, 10**6); "
    "(gain > 0).mean(); numpy.quantile(gain, [0.025, 0.975])"
)
DIFFERENCE = "gain = l5.Beta(27, 15) - l5.Beta(17, 25); gain.sf(0); gain.interval()"
STUDY = """
import numpy, pandas, lecture5 as l5, statsmodels.api as sm, statsmodels.formula.api as smf
values = numpy.random.default_rng(1).normal(size=({rows}, 4))
table = pandas.DataFrame(values, columns=["y", "a", "b", "c"])
columns = {{name: table[name].to_numpy() for name in table}}
y, x = values[:, 0].copy(), sm.add_constant(values[:, 1:])
"""
REGRESSION = 'l5.linear_regression(l5.ReferencePrior(), {}, "y", list("abc")).posterior.interval()'


def peers_python() -> Path:
    """An environment of their own, on the same SciPy. PreliZ's Numba needs an earlier NumPy."""
    folder = SCRATCH / "peers"
    python = folder / Path(sys.executable).relative_to(sys.prefix)
    if not python.exists():
        run(sys.executable, "-m", "venv", folder)
    scipy = f"scipy=={version('scipy')}"
    run(python, "-m", "pip", "install", "--only-binary=:all:", *PEERS, scipy)
    return python


def per_call(python: str | Path, setup: str, statement: str) -> float:
    """Seconds, as the median of five batches after a warm-up."""
    script = (
        f"import statistics, timeit; timer = timeit.Timer({statement!r}, {setup!r}); "
        "timer.timeit(1); count, _ = timer.autorange(); "
        "print(statistics.median(timer.repeat(5, count)) / count)"
    )
    return float(run(python, "-c", script))


def measure() -> None:
    ours, theirs = sys.executable, peers_python()
    table.versus(
        "Import, then a first interval (conjugate-models)",
        typical(
            lambda _: seconds(theirs, "-c", f"{THEIR_IMPORT}; {THEIR_UPDATE}.interval(0.95)"), 5
        ),
        typical(lambda _: seconds(ours, "-c", f"{OUR_IMPORT}; {OUR_UPDATE}.interval(0.95)"), 5),
        "s",
        3,
    )
    update = per_call(ours, OUR_IMPORT, f"p = {OUR_UPDATE}; {SUMMARY}")
    summary = "preliz.Gamma(78, 6).summary(mass=0.95, interval='eti')"
    methods = "p = preliz.Gamma(78, 6); p.mean(); p.std(); p.ppf([0.025, 0.975])"
    for peer, setup, statement, target in [
        ("PreliZ's `summary()`, no update", "import preliz", summary, 2),
        ("PreliZ's three methods, no update", "import preliz", methods, None),
        ("conjugate-models", THEIR_IMPORT, f"p = {THEIR_UPDATE}; {SUMMARY}", None),
    ]:
        time = per_call(theirs, setup, statement)
        what = f"Update, mean, sd and interval ({peer})"
        table.versus(what, time * 1e6, update * 1e6, "µs", target)
    table.within(
        "Update from ten million counts (`numpy.sum`)",
        per_call(ours, COUNTS, "counts.sum()") * 1e3,
        per_call(ours, f"{OUR_IMPORT}; {COUNTS}", "gamma_poisson(Gamma(24, 2), counts)") * 1e3,
        "ms",
        5,
    )
    distributions.measure()
    numerical = (
        "p = l5.numerical_update(160 + l5.Gamma(1, 0.2), "
        f"l5.NormalLikelihood(mean=168, n=10_000, sigma=5)).posterior; {SUMMARY}"
    )
    time = per_call(ours, "import lecture5 as l5", numerical)
    table.alone("Numerical update, mean, sd and interval", time * 1e3, "ms")
    table.versus(
        "A difference's probability and interval (a million draws a side)",
        per_call(ours, "import numpy; random = numpy.random.default_rng(1)", DRAWS) * 1e3,
        per_call(ours, "import lecture5 as l5", DIFFERENCE) * 1e3,
        "ms",
        10,
    )
    for rows in (100, 1_000_000):
        setup = STUDY.format(rows=rows)
        for interface, statement, data in [
            ("a DataFrame (statsmodels' formula)", 'smf.ols("y ~ a + b + c", table)', "table"),
            ("arrays (statsmodels' `OLS`)", "sm.OLS(y, x)", "columns"),
        ]:
            table.versus(
                f"Regression with intervals, {rows:,} rows of {interface}",
                per_call(ours, setup, f"{statement}.fit().conf_int()") * 1e3,
                per_call(ours, setup, REGRESSION.format(data)) * 1e3,
                "ms",
                2,
            )
