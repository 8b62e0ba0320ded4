"""The Gamma-Exponential explorer."""

from lecture5 import Gamma
from lecture5.plots.controls import Family, count, positive, round_to
from lecture5.plots.families import gamma_poisson
from lecture5.text import Text

FAMILY = Family(
    prior=Gamma,
    prior_controls=gamma_poisson.FAMILY.prior_controls,
    data_controls=lambda data, rate, _: [
        count("n", Text("等待次数 n", "Waits n"), data.n),
        positive(
            "total",
            Text("总时长 Σt", "Total time Σt"),
            data.total if data.n else round_to(1 / rate, 1 / rate),
            (round_to(0.1 / rate, 0.1 / rate), round_to(1e4 / rate, 1e4 / rate)),
            limits=(1e-6, 1e12),
            zero=True,
            needs="n",
        ),
    ],
    summary="n = {n}, Σt = {total}",
    kind="amount",
    prompt=Text(
        "每次等了多久：输入，或粘贴一列", "How long each wait took: type, or paste a column"
    ),
    parameter=Text("发生率 λ", "Rate λ"),
    observation=Text("下一次的等待时间 Y", "Next wait Y"),
)
