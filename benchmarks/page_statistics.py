"""The statistics in the page's Python, which has no SciPy."""

import json

from playwright.sync_api import Browser

from . import table
from .host import hosting
from .readers import RUN, phone
from .tools import LECTURE5, SCRATCH, run
from .workload import write_course

MOST_MS = 200
# It prints the slowest case of each kind. Each is timed once, as a reader would meet it.
CELL = """
import json, time
import numpy as np
from lecture5 import *

def slowest(cases):
    times = {}
    for name, case in cases.items():
        started = time.perf_counter()
        case()
        times[name] = (time.perf_counter() - started) * 1000
    return max(times.items(), key=lambda pair: pair[1])

def updates(n):
    return [
        beta_binomial(Beta(1, 1), successes=3 * n // 10, trials=n),
        gamma_poisson(Gamma(24, 2), total=13 * n, exposure=n),
        gamma_exponential(Gamma(2, 2), total=3 * n, n=n),
        normal_normal(Normal(0, 1), mean=1, n=n, sigma=2),
        normal_inverse_gamma(NormalInverseGamma(0, 1, 1, 1), mean=1, sd=2, n=n),
        dirichlet_multinomial(Dirichlet([1, 1, 1]), counts=[n // 5, 3 * n // 10, n // 2]),
    ]

summaries = slowest({update.family: update.summary for update in updates(10**7)})
curves = [Binomial(10**7, 0.3), Poisson(1.3e8), BetaBinomial(10**7, 30, 70), Beta(0.5, 0.5)]
for update in (*updates(20), *updates(10**7)):
    is_joint = isinstance(update.posterior, Joint)
    curves += update.posterior.marginals.values() if is_joint else [update.posterior]
    curves += [update.predictive()] if update.likelihood.symbol else []
q = np.linspace(0.001, 0.999, 300)
quantiles = slowest({str(curve): lambda curve=curve: curve.ppf(q) for curve in curves})
print(json.dumps([quantiles, summaries]))
"""


def measure(browser: Browser) -> None:
    course = write_course(SCRATCH / "statistics", 1)
    chapter = course / "book/c1.md"
    settings = chapter.read_text(encoding="utf-8").split("---\n")[1]
    text = f"---\n{settings}---\n# Statistics\n\n```{{code-cell}} ipython3{CELL}```\n"
    chapter.write_text(text, encoding="utf-8")
    run(*LECTURE5, "build", course)
    with hosting(course / "_build/html") as host, phone(browser, host, "book/c1.html") as page:
        cell = page.locator(".cell:has(.l5-run)")
        cell.evaluate(RUN)
        results = json.loads(cell.locator(".cell_output pre").inner_text())
    kinds = ("`ppf` of 300 points", "`summary()` at ten million trials")
    for kind, (case, time) in zip(kinds, results, strict=True):
        table.alone(f"In the page: {kind}, at worst (`{case}`)", time, "ms", MOST_MS)
