"""The Gamma-Poisson explorer."""

from lecture5 import Gamma
from lecture5.plots.controls import Family, count, scale, shape
from lecture5.text import Text

FAMILY = Family(
    prior=Gamma,
    prior_controls=lambda prior: [
        shape("shape", Text("先验形状 s", "Prior shape s"), prior.shape),
        scale("rate", Text("先验速率 r", "Prior rate r"), prior.rate),
    ],
    data_controls=lambda data, *_: [
        count(
            "total", Text("总计数 Σy", "Total Σy"), data.total, limits=(0, 1e9), needs="exposure"
        ),
        count(
            "exposure",
            Text("时段数 n", "Periods n"),
            data.exposure,
            whole=False,
            limits=(1e-6, 1e9),
            zero=True,
        ),
    ],
    summary="Σy = {total}, n = {exposure}",
    kind="count",
    prompt=Text(
        "每个时段的计数：输入，或粘贴一列", "The count in each period: type, or paste a column"
    ),
    parameter=Text("发生率 λ", "Rate λ"),
    observation=Text("下一个时段的计数 Y", "Count in the next period, Y"),
    listable=lambda data: data.exposures is None,
)
