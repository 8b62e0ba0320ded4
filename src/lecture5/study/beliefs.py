"""Each family's prior, asked for on the data's scale, as code beside its rivals."""

from collections.abc import Sequence
from typing import NamedTuple

from lecture5.study.form import Form
from lecture5.text import Text

# The rivals of the reader's own prior hold this many times more information, and as many less.
FACTOR = 4
REFERENCE = "ReferencePrior()"
PRIOR, OWN = Text("先验", "Prior"), Text("我自己来定", "My own")
NO_BELIEF = Text("参考先验（不加入看法）", "The reference prior")
RIVALS = {
    "chosen": Text("所选的先验", "Your prior"),
    "weaker": Text("更弱", "Weaker"),
    "stronger": Text("更强", "Stronger"),
    "flat": Text("平坦", "Flat"),
    "reference": Text("参考先验", "Reference"),
}


class Belief(NamedTuple):
    """The code of the prior, and of the others that are tried in its place."""

    prior: str
    rivals: dict[str, str]
    # Lines that both rest on.
    setup: str = ""
    # Whether it is the tool's vague default, which states no belief that data could contradict.
    is_default: bool = False


def about_proportion(form: Form) -> Belief:
    if not _is_own(form, Text("平坦：Beta(1, 1)", "Flat: Beta(1, 1)")):
        return Belief(
            "Beta(1, 1)", {"weaker": "Beta(0.5, 0.5)", "stronger": "Beta(4, 4)"}, is_default=True
        )
    between = _interval(form, "proportion", Text("比例", "the proportion"), below=1)
    rivals = _scaled("Beta(\n    prior.alpha {0},\n    prior.beta {0},\n)")
    return Belief(f"Beta.from_belief(\n    between={between}\n)", rivals | {"flat": "Beta(1, 1)"})


def about_rate(form: Form) -> Belief:
    flat = "Gamma(1, 0.001)"
    if not _is_own(form, Text(f"近乎平坦：{flat}", f"Nearly flat: {flat}")):
        return Belief(
            flat, {"weaker": "Gamma(0.25, 0.00025)", "stronger": "Gamma(4, 0.004)"}, is_default=True
        )
    between = _interval(form, "rate", Text("平均次数", "the mean count"))
    rivals = _scaled("Gamma(\n    prior.shape {0},\n    prior.rate {0},\n)")
    return Belief(f"Gamma.from_belief(\n    between={between}\n)", rivals | {"flat": flat})


def about_mean(form: Form) -> Belief:
    if not _is_own(form, NO_BELIEF):
        return Belief(REFERENCE, {}, is_default=True)
    m = form.number("m", Text("你猜均值是多少", "Your guess at the mean"))
    kappa = form.number(
        "kappa", Text("这个猜测抵得上几个人", "How many people it is worth"), above=0
    )
    sd = form.number("sd", Text("你猜个体间的标准差是多少", "Your guess at people’s SD"), above=0)
    code = f"NormalInverseGamma(\n    m={m}, kappa={kappa}{{0}},\n    a=2, b=2 * {sd}**2,\n)"
    return Belief(code.format(""), _scaled(code.format(" {0}")) | {"reference": REFERENCE})


def about_shares(form: Form, categories: Sequence[object]) -> Belief:
    code = "Dirichlet({{\n    name: count {0}\n    for name, count in imagined.items()\n}})"
    counts: dict[object, float] = dict.fromkeys(categories, 1)
    if is_own := _is_own(form, Text("平坦：每类 1 人", "Flat: 1 in each category")):
        form.note(
            Text("设想你事先已经见过一些回答。", "Imagine answers that you had already seen.")
        )
        for name in categories:
            label = Text(f"其中“{name}”有几个", f"How many were “{name}”")
            counts[name] = form.number(f"count {name}", label, above=0)
    return Belief(
        "Dirichlet(imagined)", _scaled(code), f"imagined = {counts!r}\n", is_default=not is_own
    )


def about_line(form: Form, coefficients: Sequence[str]) -> Belief:
    if not _is_own(form, NO_BELIEF):
        return Belief(REFERENCE, {}, is_default=True)
    centre = form.number("average", Text("你猜结果的均值是多少", "Your guess at the mean outcome"))
    doubt = form.number("doubt", Text("这个猜测的标准差", "The SD of that guess"), above=0)
    sigma = form.number(
        "sigma", Text("你猜残差的标准差是多少", "Your guess at the residual SD"), above=0
    )
    form.note(
        Text(
            "每个系数的先验以 0 为中心：你有约 95% 的把握，它离 0 不超过两个标准差。",
            "Each coefficient’s prior is centred on 0: you are about 95% sure that it lies "
            "within two SDs of 0.",
        )
    )
    sds = {
        name: form.number(f"sd {name}", Text(f"{name}：先验标准差", f"{name}: prior SD"), above=0)
        for name in coefficients
    }

    def code(widening: float) -> str:
        lines = [
            f"        {name!r}: Normal(0, {sd * widening:.12g}),\n" for name, sd in sds.items()
        ]
        return (
            f"RegressionPrior(\n    sigma={sigma},\n    average=Normal({centre}, {doubt}),\n"
            f"    coefficients={{\n{''.join(lines)}    }},\n)"
        )

    rivals = {"weaker": code(FACTOR**0.5), "stronger": code(FACTOR**-0.5), "reference": REFERENCE}
    return Belief(code(1), rivals)


def _is_own(form: Form, default: Text) -> bool:
    return form.select("prior", PRIOR, {"default": default, "own": OWN}) == "own"


def _scaled(code: str) -> dict[str, str]:
    return {"weaker": code.format(f"/ {FACTOR}"), "stronger": code.format(f"* {FACTOR}")}


def _interval(form: Form, name: str, what: Text, **bound: float) -> tuple[float, float]:
    form.note(
        Text(
            f"看数据之前，你有 95% 的把握认为{what.zh}在什么范围？",
            f"Before seeing the data, where were you 95% sure that {what.en} lay?",
        )
    )
    low = form.number(f"{name} low", Text("下限", "From"), above=0, **bound)
    high = form.number(f"{name} high", Text("上限", "To"), above=0, **bound)
    if low >= high:
        form.faults.append(Text("下限要小于上限。", "The range must run from low to high."))
    return low, high
