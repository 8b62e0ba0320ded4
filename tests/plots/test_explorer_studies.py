"""The explorers of two groups, of categories and of a line: their numbers and their use."""

import numpy as np
import pytest
from playwright.sync_api import expect
from plots.explorer_page import EXPLORER, MOUNT, SLEEP, TORN, enter, press, quantities, shown

import lecture5 as l5
from lecture5 import Beta, Gamma, Normal, ReferencePrior, RegressionPrior, compare, explore
from lecture5.plots.curves import Curve
from lecture5.plots.style import PRIOR

PHONE = {"has_touch": True, "is_mobile": True}
HOURS = {"hours": [1, 2, 3, 4, 5, 7], "score": [52, 61, 59, 70, 73, 74]}


def proportions(y, n, other_y, other_n, prior=Beta(1, 1)):  # noqa: B008
    first = l5.beta_binomial(prior, successes=y, trials=n)
    return compare(first, l5.beta_binomial(prior, successes=other_y, trials=other_n))


def rates(y, n, other_y, other_n):
    first = l5.gamma_poisson(Gamma(2, 1), total=y, exposure=n)
    return compare(first, l5.gamma_poisson(Gamma(0.5, 2), total=other_y, exposure=other_n))


def means(*data, prior=ReferencePrior()):  # noqa: B008
    groups = (dict(zip(("mean", "sd", "n"), part, strict=True)) for part in (data[:3], data[3:]))
    return compare(*(l5.normal_inverse_gamma(prior, **group) for group in groups))


def answers(*counts, size=6):
    return l5.dirichlet_multinomial(l5.Dirichlet(np.array([1, 2, 3]) * size / 6), counts=counts)


def line(prior=ReferencePrior(), data=HOURS):  # noqa: B008
    return l5.linear_regression(prior, data, "score", ["hours"])


def assert_agrees(page, subject, changes, tolerance, **options):
    """After `changes`, the browser has the numbers and words that `subject` starts with."""
    expected = explore(subject, **options)._setup
    values = {c.name: c.value for group in expected.controls.values() for c in group}
    found, text, drawn = page.evaluate(
        f"""async (changes) => {{
          await {EXPLORER}.change(changes);
          const {{ quantities, result, scene }} = {EXPLORER};
          return [quantities, result.text, [...scene.x, scene.top]];
        }}""",
        {"values": values, **changes},
    )
    unit = expected.quantities.get("interval_width", 1)
    assert found.keys() == expected.quantities.keys()
    for name, value in expected.quantities.items():
        margin = tolerance * (1 if name == "above" else unit)
        assert found[name] == pytest.approx(value, rel=1e-9, abs=margin), (name, values)
    assert np.isfinite(drawn).all()
    return text, expected.text


def sizes(random, least=0):
    return max(least, int(random.choice([0, 1, 2, 3, 10, 40, 500, 10_000])))


def draw_proportions(random):
    trials = [sizes(random), sizes(random)]
    return [x for n in trials for x in (round(n * random.choice([0, 1, *random.random(3)])), n)]


def draw_rates(random):
    return [x for _ in "ab" for x in (sizes(random), sizes(random, 1))]


def draw_means(random):
    return [
        x
        for _ in "ab"
        for x in (random.normal(0, 5), 10 ** random.uniform(-1, 2), sizes(random, 2))
    ]


@pytest.mark.parametrize(
    ("make", "draw"),
    [
        (proportions, draw_proportions),
        (lambda *data: proportions(*data, prior=Beta(0.5, 0.5)), draw_proportions),
        (rates, draw_rates),
        (means, draw_means),
        (lambda *data: means(*data, prior=l5.NormalInverseGamma(1, 2, 3, 40)), draw_means),
    ],
    ids=["flat", "poles", "rates", "reference", "informed"],
)
def test_two_groups_have_the_packages_numbers(open_page, make, draw):
    random = np.random.default_rng(5)
    page = open_page(explore(make(*draw(random))))
    for _ in range(15):
        level = float(random.choice([0.5, 0.95, 0.99]))
        assert_agrees(page, make(*draw(random)), {}, 1e-4, interval=level)


@pytest.mark.parametrize("shape", [0.006, 0.001])
def test_rate_ratio_interval_extends_beyond_the_root_search(open_page, shape):
    prior = Gamma(shape, 0.001)
    comparison = compare(*(l5.gamma_poisson(prior, total=total, exposure=3) for total in (3, 0)))
    found, expected = assert_agrees(open_page(explore(comparison)), comparison, {}, 1e-4)
    assert found["interval"] == expected["interval"]
    assert found["interval"].endswith("∞]") == (shape == 0.001)
    assert np.isfinite(Curve(comparison.ratio, PRIOR, l5.Text("比值", "Ratio")).extent).all()


def test_intervals_can_overlap_while_the_difference_is_clear(open_page):
    page = open_page(explore(proportions(20, 40, 16, 40)))
    enter(page, "first_successes", 26)
    found = quantities(page)
    assert found["overlap"] > 0
    assert [found["above"], found["interval_low"], found["interval_high"]] == pytest.approx(
        [0.986794, 0.028408, 0.437352], abs=1e-6
    )
    assert [shown(page, "first"), shown(page, "above")] == ["Beta(27, 15)", "= 98.7%"]
    enter(page, "second_trials", 10)
    assert shown(page, "second") == "Beta(11, 1)"


def test_the_reference_prior_keeps_two_different_measurements(open_page):
    page = open_page(explore(means(7, 7, 17, 0, 8, 26)))
    before = quantities(page)
    for control, value in (("first_n", 1), ("second_sd", 0)):
        enter(page, control, value)
        expect(page.locator(f"[data-control={control}] .l5x-fault")).to_contain_text("out of range")
    assert quantities(page) == before


def test_categories_have_the_packages_numbers(open_page):
    random, page = np.random.default_rng(5), open_page(explore(answers(5, 0, 2)))
    for counts in [(0, 0, 0), *([sizes(random) for _ in "abc"] for _ in range(60))]:
        update = answers(*counts, size=10 ** random.uniform(-1, 4))
        text, expected = assert_agrees(page, update, {}, 1e-8)
        assert text == expected


LINE_PRIORS = {
    "reference": lambda _: ReferencePrior(),
    "flat": lambda _: RegressionPrior(sigma=4),
    "slope": lambda sd: RegressionPrior(sigma=4, coefficients={"hours": Normal(1, sd)}),
    "average": lambda sd: RegressionPrior(
        sigma=4, sigma_weight=1, average=Normal(60, 5), coefficients={"hours": Normal(0, sd)}
    ),
    "intercept": lambda _: RegressionPrior(sigma=4, coefficients={"intercept": Normal(50, 3)}),
    "earlier": lambda _: line().posterior,
}


@pytest.mark.parametrize("prior", LINE_PRIORS.values(), ids=LINE_PRIORS)
def test_a_line_has_the_packages_numbers_and_refuses_what_it_refuses(open_page, prior):
    random, page = np.random.default_rng(5), open_page(explore(line(prior(2))))
    tables = [([], []), ([2], [50]), ([2, 3], [50, 55]), ([0, 0, 0], [1, 2, 4])]
    tables += [([0.1] * 3, [50, 60, 55]), ([0.1, 0.2, 0.3], [50.1, 50.2, 50.3])]
    for n in random.integers(3, 40, 20):
        x = random.normal(random.choice([0, 2000]), 3, n)
        tables.append((x.tolist(), random.normal(60 + x - x.mean(), 5).tolist()))
    for x, y in tables:
        edits = {str(key): list(point) for key, point in enumerate(zip(x, y, strict=True))}
        changes = {"edits": edits, "cleared": True, "chosen": 0}
        try:
            update = line(prior(10 ** random.uniform(-2, 2)), {"hours": x, "score": y})
        except ValueError as error:
            page.evaluate(f"(changes) => {EXPLORER}.change(changes)", changes)
            causes = {"too few": "few", "same in every": "upright", "exactly": "exact"}
            [fault] = [name for words, name in causes.items() if words in str(error)]
            expect(page.locator(f"[data-needs={fault}]")).to_be_visible()
            assert "slope" not in quantities(page)
            assert shown(page, "interval") == "—"
        else:
            text, expected = assert_agrees(page, update, changes, 1e-8)
            assert {slot: text[slot] for slot in expected} == expected
            expect(page.locator(".l5x-no-line > :visible")).to_have_count(0)


def place(page, x, y):
    """Where a pair of values is on the screen."""
    box = page.locator(".l5x-surface").bounding_box()
    frame = f"{EXPLORER}.view.frame"
    across, down = page.evaluate(f"[{frame}.x_scale.compute({x}), {frame}.y_scale.compute({y})]")
    return box["x"] + across, box["y"] + down


def touch(page, start, end, last="touchEnd"):
    session = page.context.new_cdp_session(page)
    for step, (x, y) in enumerate(np.linspace(start, end, 8)):
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)
    session.send("Input.dispatchTouchEvent", {"type": last, "touchPoints": []})


def chosen_point(page):
    found = quantities(page)
    return [found["n"], found["point_x"], found["point_y"]]


def test_a_finger_adds_drags_and_removes_points_and_still_scrolls(open_page):
    page = open_page(explore(line()), **PHONE)
    start = quantities(page)
    page.touchscreen.tap(*place(page, 6, 55))
    page.wait_for_function(f"{EXPLORER}.quantities.n === 7")
    assert chosen_point(page) == pytest.approx([7, 6, 55], abs=0.3)
    press(page, "Remove point")
    assert quantities(page)["slope"] == start["slope"]

    touch(page, place(page, 3, 59), place(page, 3, 75), last="touchCancel")
    page.wait_for_function(f"{EXPLORER}.quantities.slope === {start['slope']}")
    touch(page, place(page, 3, 59), place(page, 2, 75))
    assert chosen_point(page) == pytest.approx([6, 2, 75], abs=0.3)
    assert page.evaluate("scrollY") == 0

    before = quantities(page)
    touch(page, place(page, 6, 50), place(page, 6, 68))
    page.wait_for_function("scrollY > 30")
    assert quantities(page) == before


def test_a_mouse_and_a_keyboard_move_points(open_page):
    page = open_page(explore(line()))
    page.mouse.move(*place(page, 4, 70))
    page.mouse.down()
    page.mouse.move(*place(page, 6, 55), steps=3)
    page.mouse.up()
    assert chosen_point(page) == pytest.approx([6, 6, 55], abs=0.3)
    page.get_by_role("button", name="Next point").press("Enter")
    page.locator("[data-control=point_y] [type=range]").press("ArrowLeft")
    assert chosen_point(page) == [6, 5, 72.8]
    press(page, "Clear")
    expect(page.locator("[data-control=point_y] [type=range]")).to_be_disabled()
    press(page, "Add point")
    assert quantities(page)["n"] == 1


def test_a_narrower_prior_shrinks_the_slope(open_page):
    page = open_page(explore(line(LINE_PRIORS["average"](50))))
    enter(page, "prior_slope_sd", 0.2)
    found = quantities(page)
    assert 0 < found["slope"] < found["data_slope"] / 10
    assert found["predictive_width"] > found["line_width"]


STUDIES = {
    "first_successes": proportions(26, 40, 16, 40),
    "second_total": rates(54, 4, 31, 3),
    "first_mean": means(7, 7, 17, 0, 8, 26),
    "count_2": answers(5, 0, 2),
    "point_x": line(),
}


@pytest.mark.parametrize("control", STUDIES)
def test_a_study_starts_as_written_travels_in_a_link_and_resets(open_page, control):
    page = open_page(explore(STUDIES[control], name="study"), mount=False)
    readout = page.locator(".l5x-readout")
    written = readout.inner_text()
    page.evaluate(MOUNT)
    assert readout.inner_text() == written
    enter(page, control, 6)
    moved = readout.inner_text()
    assert moved != written
    press(page, "Share link")
    page.goto(page.input_value(".l5x-link input"))
    page.evaluate(MOUNT)
    assert readout.inner_text() == moved
    press(page, "Reset")
    assert readout.inner_text() == written


@pytest.mark.parametrize("control", STUDIES)
def test_a_study_has_a_still(monkeypatch, control):
    monkeypatch.setenv("LECTURE5_HOST", "build")
    payload = explore(STUDIES[control])._repr_mimebundle_()[
        "application/vnd.lecture5.explorer+json"
    ]
    assert l5.plots.POSTERIOR.colour in payload["still"]["svg"]["en"]["light"]


def test_a_link_with_a_point_off_the_plot_is_refused(open_page):
    page = open_page(explore(line(), name="study"))
    page.evaluate(f"{EXPLORER}.change({{ edits: {{ 0: [1e6, 50] }} }})")
    press(page, "Share link")
    page.goto(page.input_value(".l5x-link input"))
    page.evaluate(MOUNT)
    expect(page.locator("[data-warning]")).to_contain_text("damaged")
    assert chosen_point(page) == [6, 1, 52]


def test_what_cannot_be_explored_is_refused_with_its_cause():
    table = HOURS | {"age": [3, 1, 4, 1, 5, 9], "group": list("aabbab")}
    for predictors in (["hours", "age"], ["group"], []):
        with pytest.raises(ValueError, match="one numeric predictor"):
            explore(l5.linear_regression(ReferencePrior(), table, "score", predictors))
    with pytest.raises(ValueError, match="room for 12 categories, got 13"):
        explore(l5.dirichlet_multinomial(l5.Dirichlet([1] * 13), counts=[1] * 13))
    likelihood = l5.BinomialLikelihood(successes=1, trials=3)
    skewed = [l5.numerical_update(TORN, likelihood) for _ in range(2)]
    with pytest.raises(TypeError, match="with Beta priors"):
        explore(compare(*skewed))
    with pytest.raises(ValueError, match="reference prior has no curve"):
        explore(means(7, 7, 17, 0, 8, 26).first)
    with pytest.raises(TypeError, match="threshold"):
        explore(line(), threshold=1)
    with pytest.raises(TypeError, match="other priors"):
        explore(line(), priors=[Normal(0, 1)])


def test_a_still_cuts_long_tails_where_the_live_plot_does(open_page):
    page = open_page(explore(SLEEP))
    live = page.evaluate(f"{EXPLORER}.result.picture.curves.prior.extent")
    assert Curve(SLEEP.prior.mu, PRIOR, l5.Text("", "")).extent == pytest.approx(live)
