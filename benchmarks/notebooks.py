"""A book of notebooks that were run by their author, and are published as they were saved.

The data are imagined. Its proportions are those of public courses in statistics.
"""

import base64
import io
import shutil
from pathlib import Path
from random import Random

import nbformat
import pandas as pd
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

CONFIG = "title: Notebooks\nexecute: {execute_notebooks: 'off'}\n"
SECTIONS = 6
PROSE = r"""## Study {n}

A clinic saw {a} patients, and {b} of them recovered. We call the **chance of recovery** $\theta$,
and begin from a flat prior, so that every value between $0$ and $1$ is as likely as any other.
The [earlier studies](c1.ipynb) were smaller, which is why their *intervals* were wider.

$$
p(\theta \mid y = {b}) \propto \theta^{{{b}}} (1 - \theta)^{{{a} - {b}}}
$$

Three things are worth a look before we go on:

- the mean, $\frac{{{b} + 1}}{{{a} + 2}}$, which is close to the share that recovered;
- the spread, which shrinks as $1 / \sqrt{{{a}}}$ does;
- the tails, which `quantile` finds for us.
"""
AFTER = """The table and the figure say the same thing. With {a} patients the prior hardly matters,
and a reader who began elsewhere would end in nearly the same place, at about $p = 0.{b}$."""
CODE = """\
# Draw from the posterior of study {n}
draws = rng.beta({b} + 1, {a} - {b} + 1, size=(2000, 5))
table = pd.DataFrame(draws, columns=list("abcde"))
for name in table.columns:
    table[name] = table[name].clip(lower=0.0{a}).round(3)
{last}"""


def _picture(draw: Random) -> str:
    figure, buffer = Figure(figsize=(6, 4)), io.BytesIO()
    figure.add_subplot().hist([draw.gauss() for _ in range(200)], bins=30)
    figure.savefig(buffer, format="png")
    return base64.b64encode(buffer.getvalue()).decode()


def _section(number: int, draw: Random) -> list[nbformat.NotebookNode]:
    facts = {"n": number, "a": draw.randrange(500, 999), "b": draw.randrange(100, 499)}
    table = pd.DataFrame([[draw.random() for _ in range(5)] for _ in range(5)])
    as_table = {"text/html": table.to_html(), "text/plain": str(table)}
    outputs = {
        "table.head()": new_output("execute_result", as_table, execution_count=1),
        "print(table.mean())": new_output("stream", text=str(table.mean())),
        "plt.hist(table.a, bins=30);": new_output("display_data", {"image/png": _picture(draw)}),
    }
    cells = [
        new_code_cell(CODE.format(last=last, **facts), outputs=[output], execution_count=1)
        for last, output in outputs.items()
    ]
    before, after = (new_markdown_cell(text.format(**facts)) for text in (PROSE, AFTER))
    return [before, *cells, after]


def write_notebooks(root: Path, chapters: int) -> Path:
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    draw, numbers = Random(0), range(1, chapters + 1)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {
        "kernelspec": kernel,
        "language_info": {"pygments_lexer": "ipython3", "name": "python"},
    }
    for number in numbers:
        cells = [cell for section in range(SECTIONS) for cell in _section(section + 1, draw)]
        cells.insert(0, new_markdown_cell(f"# Week {number}"))
        nbformat.write(new_notebook(cells=cells, metadata=metadata), root / f"c{number}.ipynb")
    entries = "".join(f"- file: c{number}\n" for number in numbers[1:])
    (root / "_toc.yml").write_text(f"format: jb-book\nroot: c1\nchapters:\n{entries}", "utf-8")
    (root / "_config.yml").write_text(CONFIG, "utf-8")
    return root
