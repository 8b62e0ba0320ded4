"""The Normal-Normal explorer."""

from lecture5 import Normal
from lecture5.plots.controls import Family, count, real, scale
from lecture5.text import Text

FAMILY = Family(
    prior=Normal,
    prior_controls=lambda prior: [
        real("mean", Text("先验均值 θ", "Prior mean θ"), prior.mean(), reach=4 * prior.sd),
        scale("sd", Text("先验标准差 τ", "Prior SD τ"), prior.sd),
    ],
    data_controls=lambda data, centre, spread: [
        real(
            "mean",
            Text("样本均值 ȳ", "Sample mean ȳ"),
            data.mean if data.n else centre,
            centre,
            reach=max(4 * min(spread, 5 * data.sigma), data.sigma),
        ),
        scale("sigma", Text("个体标准差 σ", "Known SD σ"), data.sigma, summarised=False),
        count("n", Text("样本量 n", "Sample size n"), data.n),
    ],
    summary="ȳ = {mean}, σ = {sigma}, n = {n}",
    kind="real",
    prompt=Text("测量值：输入，或粘贴一列", "Your measurements: type, or paste a column"),
    parameter=Text("总体均值 μ", "Population mean μ"),
    observation=Text("下一个测量值 Y", "Next measurement Y"),
)
