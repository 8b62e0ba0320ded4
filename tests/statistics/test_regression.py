"""Linear regression, against statsmodels, SciPy and exact fractions."""

import math
import pickle

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lecture5 import (
    ImproperError,
    Normal,
    NormalInverseGamma,
    ReferencePrior,
    RegressionPrior,
    compare,
    linear_regression,
    normal_inverse_gamma,
)
from lecture5.datasets import ANOREXIA, SLEEP_DIFFERENCES
from lecture5.errors import BilingualError

FLAT, TRIAL = ReferencePrior(), pd.DataFrame(ANOREXIA)
BELIEFS = {"before": Normal(1, 0.3), "group[CBT]": Normal(0, 3), "group[FT]": Normal(1, 4)}
PROPER = RegressionPrior(sigma=6, sigma_weight=5, average=Normal(83, 9), coefficients=BELIEFS)


def trial(prior=FLAT, data=ANOREXIA, **options):
    baseline = {"group": "control"}
    return linear_regression(
        prior, data, "after", ["before", "group"], baseline=baseline, **options
    )


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from([9, 100, 20_000]))
def test_the_reference_prior_gives_least_squares(seed, n):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(3, [1, 50, 2], (n, 3)), columns=["a", "b", "y"])
    frame["g"] = random.permutation(np.resize(["甲", "乙", "丙"], n))
    theirs = smf.ols("y ~ g + a + b", frame).fit()
    ours = linear_regression(FLAT, frame, "y", ["g", "a", "b"])
    assert np.array(ours.posterior.interval(0.9)[:-1]) == pytest.approx(theirs.conf_int(0.1).values)
    assert ours.residuals() == pytest.approx(theirs.resid.values)
    case = {"g": "甲", "a": 9, "b": -40}
    bands = theirs.get_prediction(pd.DataFrame([case]))
    assert ours.line(case).interval() == pytest.approx(bands.conf_int()[0])
    assert ours.predictive(**case).interval() == pytest.approx(bands.conf_int(obs=True)[0])
    contrast = ours.posterior.contrast({"g[乙]": 1, "g[甲]": -1})
    assert contrast.interval() == pytest.approx(theirs.t_test([0, 1, -1, 0, 0]).conf_int()[0])


def test_a_predictor_far_from_zero_keeps_its_digits():
    x = 1.7e9 + np.arange(12.0)
    y = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
    with mpmath.workdps(50):
        exact = mpmath.qr_solve(mpmath.matrix([[1, value] for value in x]), mpmath.matrix(y))[0]
    ours = linear_regression(FLAT, {"x": x, "y": y}, "y", "x").posterior
    assert ours.mean()[:2] == pytest.approx([float(each) for each in exact], rel=1e-12)


def test_the_reference_prior_does_not_depend_on_the_units():
    kilos = TRIAL.assign(before=TRIAL.before * 1e-6 + 3, after=TRIAL.after * 1e9)
    assert trial(data=kilos).posterior["before"].sf(0) == pytest.approx(
        trial().posterior["before"].sf(0)
    )
    means = normal_inverse_gamma(FLAT, np.multiply(SLEEP_DIFFERENCES, 3600)).posterior.mu
    classical = stats.ttest_1samp(SLEEP_DIFFERENCES, 0).confidence_interval()
    assert np.divide(means.interval(), 3600) == pytest.approx(classical)


def test_a_proper_prior_gives_the_textbook_posterior_evidence_and_bayes_factor():
    groups = [TRIAL.group == name for name in ("CBT", "FT")]
    x = np.column_stack([np.ones(72), TRIAL.before, *groups])
    to_stated = np.vstack([x.mean(axis=0), np.eye(4)[1:]])
    back = np.linalg.inv(to_stated)
    mean, spread = back @ [83, 1, 0, 1], back @ np.diag(np.square([9, 0.3, 3, 4])) @ back.T / 36

    def evidence(mean, spread, a, b):
        shape = b / a * (np.eye(72) + x @ spread @ x.T)
        return stats.multivariate_t(x @ mean, shape, df=2 * a).logpdf(TRIAL.after)

    update, precision = trial(PROPER), np.linalg.inv(spread)
    after = np.linalg.solve(precision + x.T @ x, precision @ mean + x.T @ TRIAL.after)
    assert update.posterior.mean()[:-1] == pytest.approx(after)
    assert update.log_evidence() == pytest.approx(evidence(mean, spread, 2.5, 90), abs=1e-8)
    held = spread * np.outer([1, 1, 1, 0], [1, 1, 1, 0])
    held[0, 0] -= x[:, 3].mean() ** 2 * 16 / 36
    null = evidence(np.add(mean, [x[:, 3].mean(), 0, 0, -1]), held, 3, 90 + 36 / 16 / 2)
    assert math.log(update.bayes_factor(0, of="group[FT]")) == pytest.approx(
        update.log_evidence() - null
    )
    assert update.prior_predictive(before=80, group="FT").df == 5


def test_one_part_after_another_is_the_same_as_all_at_once():
    prior = RegressionPrior(sigma=6, coefficients={"intercept": Normal(0, 30), **BELIEFS})
    first = trial(prior, TRIAL[::2])
    second, whole = trial(first.posterior, TRIAL[1::2]), trial(prior)
    assert np.array(second.posterior.interval()) == pytest.approx(
        np.array(whole.posterior.interval())
    )
    assert first.log_evidence() + second.log_evidence() == pytest.approx(whole.log_evidence())


def test_without_predictors_it_is_the_normal_inverse_gamma():
    prior = RegressionPrior(sigma=1, sigma_weight=2, average=Normal(0, 1))
    ours = linear_regression(prior, {"y": SLEEP_DIFFERENCES}, "y", [])
    same = normal_inverse_gamma(NormalInverseGamma(0, 1, 1, 1), SLEEP_DIFFERENCES)
    assert ours.posterior.logpdf(1.2, 2) == pytest.approx(same.posterior.logpdf(1.2, 2))
    assert ours.log_evidence() == pytest.approx(same.log_evidence())


def test_a_flat_prior_is_the_limit_of_a_wide_one():
    def slope(**more):
        prior = RegressionPrior(sigma=6, coefficients=BELIEFS, **more)
        return trial(prior).posterior["before"]

    assert slope().mean() == pytest.approx(slope(average=Normal(0, 1e7)).mean())
    assert slope().df == 4 + 72 - 1


def test_a_groups_effect_size_is_cohens_d_and_draws_follow_the_joint():
    two = TRIAL[TRIAL.group != "CBT"]
    update = linear_regression(FLAT, two, "after", "group", baseline={"group": "control"})
    groups = [normal_inverse_gamma(FLAT, two.after[two.group == g]) for g in ("FT", "control")]
    assert update.effect_size("group[FT]").interval() == pytest.approx(
        compare(*groups).effect_size().interval()
    )
    intercept, therapy, _ = update.posterior.rvs(2000, random_state=1)
    assert stats.kstest(intercept + therapy, update.line(group="FT").cdf).pvalue > 0.01


def test_groups_may_be_numbers_categories_or_booleans():
    frame = TRIAL.assign(
        code=np.repeat([3.0, 1.0, 2.0], [26, 29, 17]),
        ordered=pd.Categorical(TRIAL.group, ["control", "unused", "FT", "CBT"]),
        treated=TRIAL.group != "control",
    )

    def names(column, **options):
        return linear_regression(FLAT, frame, "after", column, **options).posterior.names[1:]

    assert names("code") == ("code",)
    assert names("code", baseline={"code": 3}) == ("code[1]", "code[2]")
    assert names("ordered") == ("ordered[FT]", "ordered[CBT]")
    assert names("treated") == ("treated[True]",)


def test_missing_rows_are_dropped_only_when_asked_and_then_counted():
    holed = TRIAL.copy()
    holed.loc[[3, 9], "before"], holed.loc[[9, 40], "group"] = math.nan, None
    with pytest.raises(ValueError, match=r"before\[3\] is missing.*drop_missing=True"):
        trial(data=holed)
    update = trial(data=holed, drop_missing=True)
    assert update.posterior.mean() == pytest.approx(trial(data=holed.dropna()).posterior.mean())
    assert "3 rows were left out" in update.report("en")
    assert "有 3 行" in update.report("zh")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"kilos": TRIAL.before * 0.4536}, "'kilos' is collinear with 'before':"),
        ({"ft": (TRIAL.group == "FT") * 1.0}, r"'ft' is collinear with 'group\[FT\]':"),
        ({"year": 2024.1}, "'year' is the same in every row"),
        ({"gain": TRIAL.after - TRIAL.before}, "fit the outcome exactly"),
        ({"site": "north"}, "'site' needs two groups"),
        ({"age": [*map(str, range(71)), "n/a"]}, r"age\[71\] is the text 'n/a'"),
        ({"who": [f"p{i}" for i in range(72)]}, "too few rows.*it takes 76 or more, got 72"),
        ({"intercept": range(72)}, "names clash"),
        ({"dose": [math.inf, *range(71)]}, r"dose\[0\] is inf"),
    ],
)
def test_a_column_that_cannot_be_used_is_refused_by_name(columns, message):
    with pytest.raises(ValueError, match=message):
        linear_regression(FLAT, TRIAL.assign(**columns), "after", ["before", "group", *columns])


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda: linear_regression(FLAT, TRIAL, "After", []), ValueError, "'after'.*got 'After'"),
        (lambda: linear_regression(FLAT, TRIAL, "after", "after"), ValueError, "named twice"),
        (lambda: linear_regression(FLAT, TRIAL[:0], "after", "before"), ValueError, "too few"),
        (lambda: linear_regression(FLAT, [1, 2], "y", "x"), TypeError, "dict of columns"),
        (lambda: linear_regression(FLAT, {"x": [1], "y": []}, "y", "x"), ValueError, "equally"),
        (lambda: trial(Normal(0, 1)), TypeError, r"ReferencePrior\(\)"),
        (lambda: trial().log_evidence(), ImproperError, "no evidence"),
        (lambda: trial().bayes_factor(0, of="before"), ImproperError, "no Bayes factor"),
        (lambda: trial(PROPER).bayes_factor(0), ValueError, "of must be one of"),
        (lambda: trial().line(before=80), TypeError, "one value for each"),
        (lambda: trial().line(before=80, group="ft"), ValueError, "'FT'"),
        (
            lambda: trial(RegressionPrior(sigma=1, coefficients={"FT": Normal(0, 1)})),
            ValueError,
            r"'group\[FT\]'.*got 'FT'",
        ),
        (
            lambda: linear_regression(
                FLAT, {"id": [f"p{i}" for i in range(999)], "y": range(999)}, "y", "id"
            ),
            ValueError,
            "999 groups.*over 200",
        ),
    ],
)
def test_refusals(ask, error, message):
    with pytest.raises(error, match=message):
        ask()


@pytest.mark.parametrize(
    "prior",
    [ReferencePrior(), RegressionPrior(sigma=2, coefficients={"year": Normal(1, 0.1)})],
)
def test_residual_check_refits_each_simulated_data_set(prior):
    generator = np.random.default_rng(3)
    data = {"year": generator.uniform(2000, 2020, 30), "group": list("abc") * 10}

    def fit_outcomes(outcomes):
        return linear_regression(prior, {**data, "y": outcomes}, "y", ["year", "group"])

    fit = fit_outcomes(generator.normal(0.3 * data["year"], 2))
    actual = fit.predictive_check(np.max, draws=20, residuals=True)
    expected = fit.predictive_check(lambda y: fit_outcomes(y).residuals().max(), draws=20)
    assert actual.observed == fit.residuals().max()
    assert actual.simulated == pytest.approx(expected.simulated, rel=1e-9)


def test_residual_check_detects_skewness_that_the_predictor_masks():
    generator = np.random.default_rng(4)
    x = generator.normal(50, 10, 200)
    fit = linear_regression(
        ReferencePrior(), {"x": x, "y": x + generator.exponential(2, 200)}, "y", "x"
    )
    assert 0.05 < fit.predictive_check(stats.skew, draws=200).at_least < 0.95
    assert fit.predictive_check(stats.skew, draws=200, residuals=True).at_least == 0


def test_residual_check_has_uniform_p_values_under_the_model():
    generator = np.random.default_rng(5)
    x = generator.exponential(1, 8)
    p_values = [
        linear_regression(ReferencePrior(), {"x": x, "y": generator.normal(3 * x)}, "y", "x")
        .predictive_check(lambda r: r.max() / r.std(), draws=60, seed=seed, residuals=True)
        .at_least
        for seed in range(150)
    ]
    assert stats.kstest(p_values, "uniform").pvalue > 0.05


@pytest.mark.parametrize(
    ("columns", "outcome", "predictors", "message"),
    [
        ({"g": list("AACCAC")}, "y", ["g"], "baseline for 'g' is 'B', but the data's is 'A'.*Fit"),
        ({"g": list("ABCCAB")}, "y", ["g"], "Pass baseline={'g': 'B'}"),
        ({"g": list("BBDDBD")}, "y", ["g"], r"groups \['B', 'C'\], but .* \['B', 'D'\]"),
        ({"g": [0, 0, 1, 1, 0, 1]}, "y", ["g"], "the data code it as numbers"),
        ({"g[C]": [0, 0, 1, 1, 0, 1]}, "y", ["g[C]"], r"predictors \['g'\]"),
        ({"g": list("BBCCBC")}, "log_y", ["g"], "outcome 'y', but the data's is 'log_y'"),
    ],
)
def test_prior_with_another_coding_is_refused(columns, outcome, predictors, message):
    outcomes = [5, 6, 9, 10, 5.5, 9.2]
    prior = linear_regression(FLAT, {"g": list("BBCCBC"), "y": outcomes}, "y", "g").posterior
    with pytest.raises(ValueError, match=message):
        linear_regression(prior, {**columns, outcome: outcomes}, outcome, predictors)


def test_refusal_carries_both_languages_and_pickles():
    with pytest.raises(BilingualError, match=r"^'x' is the same in every row") as caught:
        linear_regression(FLAT, {"x": [1, 1, 1], "y": [1, 2, 4]}, "y", "x")
    assert pickle.loads(pickle.dumps(caught.value)).words.zh.startswith("“x”在每一行都相同")
