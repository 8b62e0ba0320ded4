"""What figures and explorers say, in both languages."""

from lecture5.text import Text

type Words = str | Text


ROLES = {
    "prior": Text("先验", "Prior"),
    "likelihood": Text("似然（已缩放）", "Likelihood (scaled)"),
    "posterior": Text("后验", "Posterior"),
    "predictive": Text("预测分布", "Predictive"),
    "pinned": Text("已固定", "Pinned"),
    "shape": Text("分布", "Distribution"),
}
DENSITY = Text("密度", "Density")
PROBABILITY = Text("概率", "Probability")
MAGNIFIED = Text("放大看", "Magnified")

# The browser fills in the {names}.
MESSAGES = {
    "chart": Text(
        "分布曲线图，对应的数值写在图的下方。",
        "A plot of the distributions. Their numbers follow it as text.",
    ),
    "typed_number": Text("“{value}”不是一个数。", "“{value}” is not a number."),
    "typed_whole": Text("这里要填整数，“{value}”不是。", "“{value}” must be a whole number."),
    "typed_range": Text(
        "“{value}”超出了范围，请填 {low} 到 {high} 之间的数。",
        "“{value}” is out of range: enter a number from {low} to {high}.",
    ),
    "unreachable": Text(
        "这样的数据在该先验下几乎不可能出现，后验无法算准，所以保留了上一个设置。",
        "This prior all but rules out such data, so the posterior cannot be computed accurately. "
        "The last setting stays.",
    ),
    "points_full": Text(
        "加的点太多了，请先删掉一些。", "No more points can be added: remove some first."
    ),
    "link_copied": Text("链接已复制。", "The link is copied."),
    "link_ready": Text("请复制下面的链接。", "Copy the link below."),
    "link_summary": Text(
        "{n} 个数据放不进链接，下面的链接只带汇总值，得到的后验相同。",
        "{n} values do not fit in a link, so this one carries their summary, which gives the same "
        "posterior.",
    ),
    "link_damaged": Text(
        "链接不完整或已损坏，现在显示的是默认设置。",
        "The link is incomplete or damaged, so these are the default settings.",
    ),
    "data_read": Text(
        "已读入：n = {n}，总和 {sum}，均值 {mean}。", "Read n = {n}: sum {sum}, mean {mean}."
    ),
    "data_header": Text("“{header}”被当作表头跳过。", "“{header}” was skipped as a header."),
    "data_held": Text("数据较长，框里只显示开头。", "The box shows only how they begin."),
    "data_overridden": Text(
        "现在的数据来自滑块，不是框里的这些。", "The sliders now set the data, not this box."
    ),
    "data_kept": Text("图没有改动。", "The plot is unchanged."),
    "data_many": Text(
        "数据太多：最多 {most} 个数、500 万个字符。",
        "Too much data: the limit is {most} values in 5 million characters.",
    ),
    "data_summary": Text(
        "这些数据的总和或离散程度超出了可计算的范围，请换一个单位。",
        "The total or spread of these data is out of range: try other units.",
    ),
    "data_comma": Text(
        "第 {line} 行的“{value}”有歧义：逗号可能是分隔符、千位符或小数点。"
        "请在数与数之间加空格，数的内部不要用逗号；如果是两列，请连表头一起粘贴。",
        "“{value}” on line {line} is ambiguous: its comma could separate values, mark thousands "
        "or be a decimal point. Put a space between values, and no comma inside one. If "
        "these are two columns, paste their headings too.",
    ),
    "data_columns": Text(
        "这像是一张表。要用哪一列？", "This looks like a table. Which column is it?"
    ),
    "data_column": Text("用的是“{label}”这一列。", "The column is “{label}”."),
    "data_all": Text("全部的数", "All the values"),
    "data_no_column": Text(
        "这张表里没有数值列，或者超过了 {most} 列。请只粘贴要用的那一列。",
        "This table has no column of numbers, or over {most} columns. Paste just the one you want.",
    ),
    "data_ragged": Text(
        "第 {line} 行和其他行的列数对不上。请只粘贴要用的那一列。",
        "Line {line} does not line up with the others. Paste just the column you want.",
    ),
    "data_outputs": Text(
        "第 {line} 行起是另一条命令的输出。请只粘贴数据本身。",
        "Another command's output starts on line {line}. Paste only the data.",
    ),
    "data_statistics": Text(
        "从第 {line} 行看，这是频数表或汇总统计量，不是观测值。请粘贴原始数据。",
        "Line {line} shows that these are counts or summaries, not observations. Paste the data.",
    ),
    "data_cut": Text(
        "第 {line} 行表明有些数据没有打印出来。请粘贴完整的数据，比如 list(x) 或 cat(x) 的输出。",
        "Line {line} shows that some values were not printed. Paste them all, as list(x) or cat(x) "
        "prints them.",
    ),
    **{
        f"data_{reason}": Text(
            f"第 {{position}} 个值“{{value}}”（第 {{line}} 行）{zh}。",
            f"Value {{position}}, “{{value}}” on line {{line}}, {en}.",
        )
        for reason, (zh, en) in {
            "number": ("不是一个数", "is not a number"),
            "missing": ("是缺失值，请把它删掉", "is a missing value: remove it"),
            "thousands": (
                "像是一个大数的后三位，请去掉千位分隔符",
                "looks like the end of a larger number: remove the thousands separator",
            ),
            "large": ("太大，绝对值不能超过 10⁹", "is too large: the limit is 10⁹"),
            "binary": ("应为 1（成功）或 0（失败）", "must be 1 (success) or 0 (failure)"),
            "count": ("应为计数：0、1、2……", "must be a count: 0, 1, 2, …"),
            "amount": ("不能是负数", "must not be negative"),
        }.items()
    },
    "step_none": Text("输入数据后，可以逐个观测地更新。", "Enter data to step through them."),
    "step_idle": Text(
        "这 {count} 个观测也可以一个一个地加入。", "Add the {count} observations one at a time."
    ),
    "step_start": Text(
        "0 / {count}：还没有数据，只有先验。", "0 / {count}: only the prior so far."
    ),
    "step_at": Text(
        "{step} / {count}：观测到 {value}。上一步的后验是这一步的先验。",
        "{step} / {count}: observed {value}. The last posterior is now the prior.",
    ),
    "step_partly": Text(
        "第 {step} / {count} 步：图和数值只用了前 {step} 个观测。",
        "Step {step} / {count}: the plot and numbers use the first {step} of the observations.",
    ),
    "step_prior": Text("先验是上一步的后验。", "The prior is the step before's posterior."),
    "step_arranged": Text(
        "先后顺序是假想的，不影响最终结果。", "Their order is imagined; it does not change the end."
    ),
    "belief_set": Text("先验已设为 {label}。", "The prior is now {label}."),
    "belief_probability": Text(
        "把握要填 1 到 100 之间（不含两端）的百分数，比如 95。",
        "Say how sure you are as a percentage above 1 and below 100, such as 95.",
    ),
    "belief_order": Text(
        "均值必须在下限和上限之间。", "The mean must lie between the lower and the upper end."
    ),
    "belief_range": Text(
        "这个参数的取值在 {first} 到 {last} 之间，区间只能是其中的一段。",
        "The parameter lies between {first} and {last}: the interval must be a part of that.",
    ),
    "belief_none": Text(
        "均值取这个值时，这一族的先验至少有 {least} 落在该区间内。请缩小区间或提高把握。",
        "With that mean, every prior of this family puts at least {least} there. Narrow the "
        "interval, or be surer.",
    ),
    "belief_two": Text(
        "{other} 也符合，这里取的是更集中的那个。",
        "{other} fits too; this is the more concentrated one.",
    ),
    "belief_extreme": Text(
        "符合这个信念的先验太极端，超出了可设置的范围。",
        "The prior that fits is too extreme for this explorer.",
    ),
}
