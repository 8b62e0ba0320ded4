"""Every distribution's methods, beside the same distribution frozen in scipy.stats."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

import lecture5 as l5

from . import table

Method = Callable[[Any], Any]
ORDINARY = (
    *(l5.Beta(45, 55), l5.Gamma(78, 6), l5.Normal(165, 5), l5.StudentT(12, 1.4, 0.4)),
    *(l5.InverseGamma(6, 9), l5.Exponential(4), l5.Lomax(5, 12), 160 + l5.Gamma(2, 0.2)),
    *(l5.Binomial(50, 0.3), l5.Poisson(12.5), l5.NegativeBinomial(78, 6 / 7)),
    l5.BetaBinomial(20, 4, 2.5),
)
EXTREME = (
    *(l5.Beta(0.5, 3), l5.Beta(3e6, 7e6), l5.Gamma(0.3, 2), l5.Gamma(1.3e8, 1e7)),
    *(l5.StudentT(0.5), l5.StudentT(1e7), l5.InverseGamma(5e6, 1e8), l5.Binomial(10**7, 0.3)),
    *(l5.Poisson(1.3e8), l5.NegativeBinomial(0.4, 0.02), l5.NegativeBinomial(3.5, 1e-5)),
)
TARGETS = {
    **dict.fromkeys(["StudentT.cdf", "StudentT.ppf"], 1),
    **dict.fromkeys(["NegativeBinomial.cdf", "NegativeBinomial.ppf"], 1),
    **dict.fromkeys(["Gamma.pdf", "Beta.pdf"], 1.5),
    **dict.fromkeys(["Beta.ppf", "pmf"], 1),
}
FEW, MANY = 300, 100_000
# Where SciPy would take longer than this on many points, they are left out: we are far ahead.
MOST_SECONDS = 1.0


class Timing(NamedTuple):
    distribution: Any
    method: str
    points: int
    peer: float
    ours: float


def side_by_side(peer: Method, ours: Method, x: Any) -> tuple[float, float]:
    """The least time of each, from calls that take turns for 20 ms, and at least twice."""
    times: list[list[float]] = [[], []]
    while len(times[0]) < 2 or sum(map(sum, times)) < 0.02:
        for function, taken in zip((peer, ours), times, strict=True):
            started = time.perf_counter()
            function(x)
            taken.append(time.perf_counter() - started)
    return min(times[0]), min(times[1])


def timings(distribution: l5.Distribution) -> Iterator[Timing]:
    random, frozen = np.random.default_rng(1), distribution.to_scipy()
    density = "pmf" if distribution.discrete else "pdf"
    for method in (density, f"log{density}", "cdf", "sf", "ppf", "rvs"):
        for points in (1, FEW, MANY):
            size = None if points == 1 else points
            x = random.random(size) if method == "ppf" else distribution.rvs(size, random)
            functions = getattr(frozen, method), getattr(distribution, method)
            peer, ours = side_by_side(*functions, size if method == "rvs" else x)
            yield Timing(distribution, method, points, peer, ours)
            if points == FEW and peer * MANY / FEW > MOST_SECONDS and peer > 3 * ours:
                break


def other_timings() -> Iterator[Timing]:
    """Of the distributions that SciPy has under other method names."""
    random, alphas = np.random.default_rng(1), [2, 3.5, 50, 7]
    shares, pair = l5.Dirichlet(alphas), l5.NormalInverseGamma(1.4, 11, 6, 9)
    counts = l5.DirichletMultinomial(40, shares)
    mixture = l5.Mixture([l5.Normal(0, 1), l5.Normal(3, 0.5)])
    their_shares, their_pair = stats.dirichlet(alphas), stats.normal_inverse_gamma(1.4, 11, 6, 9)
    their_counts = stats.dirichlet_multinomial(alphas, 40)
    their_mixture = stats.Mixture([stats.Normal(mu=0, sigma=1), stats.Normal(mu=3, sigma=0.5)])
    cases: list[tuple[Any, str, Method]] = [
        (shares, "pdf", their_shares.pdf),
        (counts, "pdf", lambda x: their_counts.pmf(x.T)),
        (pair, "pdf", lambda x: their_pair.pdf(*x)),
        (mixture, "pdf", their_mixture.pdf),
        (mixture, "cdf", their_mixture.cdf),
        (mixture, "ppf", their_mixture.icdf),
    ]
    for distribution, method, peer in cases:
        ours = (lambda x: pair.pdf(*x)) if distribution is pair else getattr(distribution, method)
        for points in (1, FEW, MANY):
            x = random.random(points) if method == "ppf" else distribution.rvs(points, random)
            yield Timing(distribution, method, points, *side_by_side(peer, ours, np.array(x)))


def target_of(timing: Timing) -> str | None:
    """Ordinary distributions have targets, on arrays."""
    name = f"{type(timing.distribution).__name__}.{timing.method}"
    name = "pmf" if timing.method == "pmf" else name
    has_target = name in TARGETS and timing.distribution in ORDINARY and timing.points > 1
    return name if has_target else None


def measure() -> None:
    found = [timing for each in (*ORDINARY, *EXTREME) for timing in timings(each)]
    found += other_timings()
    for name, target in [*TARGETS.items(), (None, None)]:
        rivals = [timing for timing in found if target_of(timing) == name]
        worst = min(rivals, key=lambda timing: timing.peer / timing.ours)
        what = f"`{name}` on arrays" if name else f"The other {len(rivals)} calls"
        case = f"`{worst.distribution}.{worst.method}` of {worst.points:,}"
        label = f"{what}, at worst: {case} (scipy.stats)"
        table.versus(label, worst.peer * 1e6, worst.ours * 1e6, "µs", target)
