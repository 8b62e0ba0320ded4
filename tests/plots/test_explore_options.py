"""What ``explore`` puts on the page for each option."""

import gzip
import json
import os
import subprocess
import sys

import pytest
from plots.explorer_page import ASSETS, GOLDS, HEIGHTS, POLL, SKEWED
from selectolax.lexbor import LexborHTMLParser

from lecture5 import (
    Beta,
    Gamma,
    Normal,
    NormalInverseGamma,
    Text,
    explore,
    gamma_poisson,
    normal_normal,
    numerical_update,
)
from lecture5.plots.explorer import EXPLORER_TYPE


def attribute(explorer, name):
    return [node.attributes[name] for node in LexborHTMLParser(explorer.html).css(f"[{name}]")]


def spec(explorer):
    return json.loads(LexborHTMLParser(explorer.html).css_first("script").text())


@pytest.mark.parametrize(
    ("host", "extra_type", "keys"),
    [
        ("build", set(), {"html", "quantities", "still"}),
        ("browser", set(), {"html", "quantities"}),
        ("", {"text/html"}, {"html", "quantities"}),
    ],
)
def test_the_bundle_for_each_host(monkeypatch, host, extra_type, keys):
    monkeypatch.setenv("LECTURE5_HOST", host)
    bundle = explore(GOLDS)._repr_mimebundle_()
    assert set(bundle) == {EXPLORER_TYPE, "text/plain", *extra_type}
    payload = json.loads(json.dumps(bundle[EXPLORER_TYPE], allow_nan=False))
    assert set(payload) == keys
    assert payload["html"].count("<!--still-->") == 1
    expected = {"prior_shape": 24, "total": 54, "posterior_sd": 1.471960, "prior_weight": 1 / 3}
    assert {name: payload["quantities"][name] for name in expected} == pytest.approx(expected)


def test_another_process_writes_the_same_html_without_matplotlib():
    script = """
import sys
sys.modules["matplotlib"] = None
from bokeh.plotting import figure
from lecture5 import Gamma, explore, gamma_poisson
figure()
bundle = explore(gamma_poisson(Gamma(24, 2), [20, 13, 13, 8]))._repr_mimebundle_()
sys.stdout.buffer.write(next(iter(bundle.values()))["html"].encode())
"""
    environment = os.environ | {"LECTURE5_HOST": "browser"}
    html = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert html.decode() == explore(GOLDS).html


def test_a_fixed_prior_has_no_tool_that_moves_it():
    explorer = explore(HEIGHTS, controls=["data"])
    assert attribute(explorer, "data-control") == ["mean", "sigma", "n", "level", "threshold"]
    assert attribute(explorer, "data-tab") == ["sliders", "data", "interval"]


def test_a_minimal_explorer():
    explorer = explore(POLL, controls=["successes"], tools=[], name="front")
    assert attribute(explorer, "data-control") == ["successes"]
    assert attribute(explorer, "data-action") == ["reset"]
    assert attribute(explorer, "id") == ["explorer-front"]


def test_explorers_that_differ_have_different_ids():
    calls = [explore(GOLDS), explore(POLL), explore(GOLDS, tools=[]), explore(GOLDS, title="Again")]
    assert len({attribute(explorer, "id")[0] for explorer in calls}) == len(calls)


def test_labels_stay_text():
    label = "</script><img src=x><!--still-->"
    explorer = explore(HEIGHTS, title=label, xlabel=Text(label, "x"), priors={label: SKEWED})
    page = LexborHTMLParser(explorer.html)
    assert not page.css("img")
    assert page.css_first(".l5x-title").text() == label
    assert explorer.html.count("<!--still-->") == 1


def test_counts_with_their_own_exposures_are_not_listed_as_plain_counts():
    assert spec(explore(GOLDS))["observations"] == [20, 13, 13, 8]
    uneven = gamma_poisson(Gamma(24, 2), [33, 6], exposure=[2, 0.5])
    assert spec(explore(uneven))["observations"] is None


def test_a_numerical_update_of_a_conjugate_prior_starts_in_closed_form():
    explorer = explore(numerical_update(GOLDS.prior, GOLDS.likelihood))
    assert explorer.quantities == explore(GOLDS).quantities


@pytest.mark.parametrize(
    "subject",
    [
        gamma_poisson(Gamma(0.001, 0.001)),
        normal_normal(Normal(0, 1e12), sigma=1e-9),
        Gamma(1e-5, 1),
    ],
    ids=str,
)
def test_every_control_can_hold_its_starting_value(subject):
    for control in spec(explore(subject))["controls"]:
        low, high = control["limits"]
        assert low <= control["value"] <= high or (control["zero"] and control["value"] == 0)
        assert control["span"] is None or control["span"][0] < control["span"][1]


@pytest.mark.parametrize(
    ("subject", "options", "complaint"),
    [
        (NormalInverseGamma(0, 1, 1, 1), {}, "an update or a one-variable distribution"),
        (numerical_update(Beta(2, 2), lambda p: -p), {}, "cannot compute"),
        (GOLDS, {"name": "a b"}, "name must be"),
        (GOLDS, {"controls": ["n"]}, "controls has 'n'.*exposure"),
        (GOLDS, {"controls": "data"}, "must be a list"),
        (GOLDS, {"tools": ["zoom"]}, "tools has 'zoom'"),
        (GOLDS, {"ranges": {"prior_rate": (-1, 2)}}, "must lie within"),
        (GOLDS, {"priors": [Normal(12, 3)]}, "prior must stay within"),
        (POLL, {"priors": [lambda p: p]}, "Density"),
        (Beta(1, 1), {"priors": [Beta(2, 2)]}, "not a distribution's shape"),
    ],
)
def test_bad_calls_name_the_cause(subject, options, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        explore(subject, **options)


def test_the_script_stays_within_its_budget():
    assert len(gzip.compress((ASSETS / "explorer.js").read_bytes())) < 210_000
