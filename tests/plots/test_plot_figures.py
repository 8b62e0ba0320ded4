"""Still figures: what they draw, and how they show themselves."""

import base64
import math
import os
import re
import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pytest
from plots.explorer_page import FALLING, GOLDS, HEIGHTS, POLL, SLEEP, UPDATES

from lecture5 import Beta, Gamma, Normal, Poisson, Text, beta_binomial, numerical_update, plot
from lecture5.plots import PRIOR, canvas

# A missing glyph or a collapsed layout is only a warning in matplotlib.
pytestmark = pytest.mark.filterwarnings("error")


def words_in(svg):
    """Matplotlib leaves each label as a comment beside its outline."""
    return re.findall("<!-- (.*?) -->", svg)


@pytest.mark.parametrize("update", UPDATES, ids=lambda update: update.family)
def test_curves_are_true_densities(update):
    prior, likelihood, posterior = plot(update).axes[0].lines
    assert [prior.get_color(), likelihood.get_color()] == [PRIOR.outline, "#0071b2"]
    assert len({line.get_linestyle() for line in (prior, posterior)}) == 2
    x, y = prior.get_data()
    assert y == pytest.approx(getattr(update.prior, "mu", update.prior).pdf(x))
    for line in (likelihood, posterior) if update is not HEIGHTS else ():
        assert np.trapezoid(line.get_ydata(), line.get_xdata()) == pytest.approx(1, abs=0.01)


def test_a_narrow_posterior_and_its_prior_are_both_seen():
    axes = plot(HEIGHTS).axes[0]
    assert HEIGHTS.prior.pdf(165) > axes.get_ylim()[1] / 4
    (inset,) = axes.child_axes
    assert inset.get_xlim() == pytest.approx((167.8, 168.2), abs=0.05)
    assert inset.get_ylim()[1] == pytest.approx(HEIGHTS.posterior.pdf(168), rel=0.2)


def test_each_language_and_theme_has_its_own_svg():
    figure = plot(GOLDS, title=Text("金牌", "Golds"))
    payload = figure.payload()
    zh, en = payload["svg"]["zh"], payload["svg"]["en"]
    assert {"金牌", "先验", "似然（已缩放）", "后验", "密度"} <= set(words_in(zh["light"]))
    assert {"Golds", "Likelihood (scaled)", "Density"} <= set(words_in(en["light"]))
    assert not re.search("[\u4e00-\u9fff]|<text", en["light"])
    assert "#1f2328" in en["light"]
    assert not re.search("#1f2328|#000000|#59636e", en["dark"])
    assert "Gamma(78, 6): mean 13.00, 95% interval [10.28, 16.04]" in payload["alt"]["en"]
    assert "均值 13.00" in payload["alt"]["zh"]
    assert payload == figure.payload() == plot(GOLDS, title=Text("金牌", "Golds")).payload()


def test_an_author_s_own_labels_are_split_too():
    figure, axes = canvas(alt=Text("两根柱子", "Two bars"))
    axes.bar([0, 1], [1, 2], label=Text("人数", "People"))
    axes.set_xticks([0, 1], [Text("甲", "First"), Text("乙", "Second")])
    axes.set_title(Text(r"速率 $\lambda$", r"Rate $\lambda$"))
    axes.text(0, 1.5, "a / b")
    axes.legend()
    svg = figure.payload()["svg"]
    assert {"人数", "甲", r"速率 $\lambda$", "a / b"} <= set(words_in(svg["zh"]["light"]))
    assert {"People", "Second", r"Rate $\lambda$", "a / b"} <= set(words_in(svg["en"]["light"]))


def test_shading_says_what_it_holds():
    figure = plot(GOLDS.predictive(), shade=(20, math.inf))
    assert "from 20 to ∞ holds 5.6%" in figure.alt.en
    dark = [bar.get_center()[0] for bar in figure.axes[0].patches if bar.get_alpha() > 0.5]
    assert min(dark) == pytest.approx(20)


def test_a_histogram_counts_every_value():
    bars = plot([20, 13, 13, 8]).axes[0].patches
    heights = {round(bar.get_center()[0]): bar.get_height() for bar in bars if bar.get_height()}
    assert heights == {8: 1, 13: 2, 20: 1}
    sample = Normal(168, 5).rvs(10_000, 1)
    assert sum(bar.get_height() for bar in plot(sample).axes[0].patches) == 10_000


def test_panels_are_headed_by_what_differs():
    def headings(*updates):
        return [axes.get_title("left") for axes in plot(*updates).axes]

    other_data = beta_binomial(POLL.prior, successes=10, trials=50)
    other_prior = beta_binomial(Beta(1, 1), successes=30, trials=50)
    assert headings(POLL, other_data) == ["y = 30, n = 50", "y = 10, n = 50"]
    assert headings(POLL, other_prior) == ["Beta(45, 55)", "Beta(1, 1)"]


@pytest.mark.parametrize(
    "things",
    [
        [Gamma(0.001, 0.001)],
        [Beta(0.5, 0.5), Beta(1, 1)],
        [Poisson(5), Poisson(1e6)],
        [Normal(1e9, 1e-3)],
        [beta_binomial(Beta(1, 1))],
        [numerical_update(FALLING, POLL.likelihood)],
        [numerical_update(lambda _: 1, HEIGHTS.likelihood, support=(-math.inf, math.inf))],
        [GOLDS.likelihood, GOLDS.prior],
        [[1.5, 1.5]],
    ],
    ids=lambda things: str(things)[:40],
)
def test_awkward_things_still_draw(things):
    figure = plot(*things)
    assert np.isfinite([*figure.axes[0].get_xlim(), *figure.axes[0].get_ylim()]).all()
    assert "nan" not in figure.payload()["svg"]["en"]["light"] + figure.alt.en


@pytest.mark.parametrize(
    ("things", "options", "complaint"),
    [
        ([], {}, "needs an update"),
        ([GOLDS, Gamma(1, 1)], {}, "only with other updates"),
        ([SLEEP.posterior], {}, "marginals"),
        ([[]], {}, "empty"),
        ([[1, math.nan]], {}, "data"),
        ([GOLDS], {"labels": ["a", "b"]}, "labels must be a list of 1"),
        ([GOLDS], {"interval": 95}, "interval"),
        ([GOLDS], {"shade": (3, 1)}, "shade"),
    ],
)
def test_bad_calls_name_the_cause(things, options, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        plot(*things, **options)


def test_a_notebook_gets_a_png_and_keeps_its_settings(monkeypatch):
    monkeypatch.delenv("LECTURE5_HOST", raising=False)
    settings = mpl.rcParams.copy()
    data, metadata = plot(GOLDS)._repr_mimebundle_()
    assert base64.b64decode(data["image/png"]).startswith(b"\x89PNG")
    assert metadata["image/png"]["width"] == 480
    assert dict.items(mpl.rcParams) == dict.items(settings)


def test_a_figure_shows_once_even_with_the_inline_backend():
    script = """
import sys
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats
from lecture5 import Gamma, plot
shell = InteractiveShell.instance()
shell.display_formatter.active_types = shell.display_formatter.format_types
figure = plot(Gamma(2, 1))
assert not {"matplotlib.pyplot", "bokeh"} & set(sys.modules)
select_figure_formats(shell, {"png"})
print(*sorted(shell.display_formatter.format(figure)[0]))
"""
    environment = os.environ | {"LECTURE5_HOST": "build"}
    shown = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert shown.split() == ["application/vnd.lecture5.figure+json", "text/plain"]
