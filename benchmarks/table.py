"""The benchmark's results, printed as rows of a Markdown table as they come."""

import math

HEADER = "| What | Peer | lecture5 | Ratio | Target | Met |\n|---|--:|--:|--:|---|---|"


def _figure(value: float, unit: str) -> str:
    decimals = max(0, 2 - math.floor(math.log10(value))) if value else 0
    return f"{value:,.{min(decimals, 3)}f} {unit}".strip()


def _row(what: str, peer: str, ours: str, ratio: str, target: str, is_met: bool) -> None:
    verdict = ("yes" if is_met else "**no**") if target else ""
    print(f"| {' | '.join([what, peer, ours, ratio, target, verdict])} |", flush=True)


def versus(what: str, peer: float, ours: float, unit: str, times: float | None) -> None:
    figures = _figure(peer, unit), _figure(ours, unit), f"{peer / ours:.1f}× better"
    _row(what, *figures, f"{times}× better" if times else "", peer / ours >= (times or 0))


def within(what: str, base: float, ours: float, unit: str, times: float) -> None:
    figures = _figure(base, unit), _figure(ours, unit), f"{ours / base:.1f}× as long"
    _row(what, *figures, f"within {times}×", ours / base <= times)


def alone(what: str, ours: float, unit: str, most: float | None = None) -> None:
    target = f"≤ {most:,g} {unit}".strip() if most else ""
    _row(what, "", _figure(ours, unit), "", target, ours <= (most or 0))
