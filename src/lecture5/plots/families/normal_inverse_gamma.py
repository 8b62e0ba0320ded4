"""The Normal-Inverse-Gamma explorer, which draws the mean and reads out the variance."""

from lecture5 import NormalInverseGamma
from lecture5.plots.controls import Family, count, positive, real, scale
from lecture5.plots.families import normal_normal
from lecture5.text import Text

FAMILY = Family(
    prior=NormalInverseGamma,
    prior_controls=lambda prior: [
        real("m", Text("先验均值 m", "Prior mean m"), prior.m, reach=5 * prior.mu.scale),
        positive("kappa", Text("先验样本量 κ", "Prior size κ"), prior.kappa, (0.01, 100)),
        # Below these limits, the tails of μ pass the largest float.
        positive("a", Text("σ² 的形状 a", "σ² shape a"), prior.a, (0.5, 100), limits=(0.05, 1e7)),
        scale("b", Text("σ² 的尺度 b", "σ² scale b"), prior.b),
    ],
    data_controls=lambda data, centre, spread: [
        real(
            "mean",
            Text("样本均值 ȳ", "Sample mean ȳ"),
            data.mean if data.n else centre,
            centre,
            reach=4 * (data.sd or spread),
        ),
        scale("sd", Text("样本标准差 s", "Data SD s"), data.sd, zero=True),
        count("n", Text("样本量 n", "Sample size n"), data.n),
    ],
    summary="ȳ = {mean}, s = {sd}, n = {n}",
    kind="real",
    prompt=normal_normal.FAMILY.prompt,
    parameter=normal_normal.FAMILY.parameter,
    observation=normal_normal.FAMILY.observation,
)
