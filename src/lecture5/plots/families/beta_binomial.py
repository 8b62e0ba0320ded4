"""The Beta-Binomial explorer."""

from lecture5 import Beta
from lecture5.plots.controls import Family, count, shape
from lecture5.text import Text

FAMILY = Family(
    prior=Beta,
    prior_controls=lambda prior: [
        shape("alpha", Text("先验 α", "Prior α"), prior.alpha),
        shape("beta", Text("先验 β", "Prior β"), prior.beta),
    ],
    data_controls=lambda data, *_: [
        count(
            "successes",
            Text("成功次数 y", "Successes y"),
            data.successes,
            growing=False,
            at_most="trials",
        ),
        count("trials", Text("试验次数 n", "Trials n"), data.trials),
    ],
    summary="y = {successes}, n = {trials}",
    kind="binary",
    prompt=Text(
        "每次试验的结果：成功记 1，失败记 0", "Each trial's outcome: 1 for success, 0 for failure"
    ),
    parameter=Text("比例 π", "Proportion π"),
    observation=Text("下一次试验 Y（1 为成功）", "Next trial Y (1 is a success)"),
)
