"""A plain course that stock Jupyter Book and lecture5 both build."""

import shutil
from pathlib import Path

CONFIG = """\
title: Benchmark
only_build_toc_files: true
execute: {execute_notebooks: cache}
sphinx: {config: {language: zh_CN}}
"""
QUARTO_CONFIG = """\
project: {{type: book}}
lang: zh
book: {{title: Benchmark, author: Benchmark, chapters: [{chapters}]}}
format: {output}
"""
HEAD = """\
---
file_format: mystnb
kernelspec: {name: python3, display_name: Python 3}
---
# 第 <chapter> 讲

prose-0
"""
# Five formulas; a chapter has eight such sections.
SECTION = r"""
## 例 <section>

次数 $y_j$ 来自泊松分布，发生率是 $\theta$，它的先验是 $\mathrm{Gamma}(<chapter>, <section>)$。
记录了 $m$ 天之后，把次数之和加到第一个参数上，把天数加到第二个参数上，就得到后验。

$$
p(\theta \mid y) \propto \theta^{<chapter> - 1 + \sum_j y_j} \exp\{-(<section> + m)\theta\}
$$
"""
CODE = """
```{code-cell} ipython3
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

print("code-0")
grid = np.linspace(0.05, 40, 400)
plt.plot(grid, stats.gamma(15 + <chapter>, scale=0.4).pdf(grid));
```

```{code-cell} ipython3
counts = np.arange(26)
plt.stem(counts, stats.poisson(3 + <chapter> % 9).pmf(counts));
```

```{code-cell} ipython3
from bokeh.layouts import column
from bokeh.models import CustomJS, Slider
from bokeh.plotting import figure, output_notebook, show

output_notebook(hide_banner=True)
chart = figure(height=300, sizing_mode="stretch_width")
curve = chart.line(grid, 1 / (1 + (grid - 20) ** 2)).data_source
peak = Slider(title="peak", start=0, end=40, value=20)
peak.js_on_change("value", CustomJS(args={"curve": curve}, code='''
    const { x } = curve.data;
    curve.data = { x, y: x.map((at) => 1 / (1 + (at - cb_obj.value) ** 2)) };
'''))
show(column(peak, chart, sizing_mode="stretch_width"))
```
"""


def write_course(root: Path, chapters: int) -> Path:
    shutil.rmtree(root, ignore_errors=True)
    (root / "book").mkdir(parents=True)
    numbers = range(1, chapters + 1)
    sections = "".join(SECTION.replace("<section>", str(number)) for number in range(1, 9))
    entries = "".join(f"- file: book/c{number}\n" for number in numbers)
    files = {
        "_config.yml": CONFIG,
        "_toc.yml": f"format: jb-book\nroot: book/index\nchapters:\n{entries}",
        "book/index.md": "# 讲义\n",
    }
    for number in numbers:
        files[f"book/c{number}.md"] = (HEAD + sections + CODE).replace("<chapter>", str(number))
    for name, text in files.items():
        (root / name).write_text(text, encoding="utf-8")
    return root


def edit(root: Path, kind: str, number: int) -> str:
    """Change the "prose" or the "code" of a chapter, and return the words that will appear."""
    path, words = root / "book/c2.md", f"{kind}-{number}"
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(f"{kind}-{number - 1}", words), encoding="utf-8")
    return words


def write_quarto_course(root: Path, chapters: int, output: str) -> Path:
    """The same chapters as a Quarto book, in the format `output`."""
    write_course(root, chapters)
    (root / "index.qmd").write_text("# 讲义\n", encoding="utf-8")
    names = [f"c{number}" for number in range(1, chapters + 1)]
    for name in names:
        text = (root / "book" / f"{name}.md").read_text(encoding="utf-8").split("---\n", 2)[2]
        text = text.replace("{code-cell} ipython3", "{python}")
        (root / f"{name}.qmd").write_text(text, encoding="utf-8")
    shutil.rmtree(root / "book")
    listed = ", ".join(f"{name}.qmd" for name in ["index", *names])
    (root / "_quarto.yml").write_text(
        QUARTO_CONFIG.format(chapters=listed, output=output), encoding="utf-8"
    )
    return root
