"""The study tool's questions, and the scripts that it writes for them."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lecture5 as l5
from lecture5.study.tool import respond

NAME = "<i>'分\"{0}\\"
FILE = (
    f"组,y,n,ok,{NAME},note\n"
    "a,1.5,3,1,2,1\na,2.5,0,0,4,2\na,4,2,1,5,x\na,3,2,1,5,4\n"
    "<b>,6,7,0,9,1\n<b>,5,4,0,7,1\n<b>,8.5,5,1,8,1\n<b>,7,9,0,7,1\nc,,1,1,1,1\n"
).encode()
BELIEFS = {"m": 3, "kappa": 2, "sd": 2, "average": 4, "doubt": 3, "sigma": 2, f"sd {NAME}": 1}
BELIEFS |= {"proportion low": 0.2, "proportion high": 0.7, "rate low": 1, "rate high": 9}
BELIEFS |= {"count a": 2, "count <b>": 3, "count c": 1}


def analysed(content=FILE, **answers):
    reply = respond("my study.csv", content, answers, run=True)
    assert reply.problems == []
    assert not re.search(r"<[bi]>|nan|inf\b", reply.html)
    return html.unescape(reply.html)


@pytest.mark.parametrize("prior", ["default", "own"])
@pytest.mark.parametrize(
    "answers",
    [
        {"question": "mean", "column": NAME, "minus": "y", "drop": True},
        {"question": "proportion"},
        {"question": "rate"},
        {"question": "categories"},
        {"question": "regression", "predictor 1": NAME, "drop": True},
        *({"question": "groups", "outcome": it} for it in ("mean", "proportion", "rate")),
    ],
    ids=range(8),
)
def test_each_script_repeats_its_report(answers, prior, tmp_path, monkeypatch, capsys):
    shown = analysed(**BELIEFS, **answers, prior=prior)
    (tmp_path / "my study.csv").write_bytes(FILE)
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)<pre[^>]*>(.*)</pre>", shown)[1], {})
    chinese, english = capsys.readouterr().out.splitlines()[:2]
    assert chinese in shown and english in shown
    assert ("1 row was left out" in english) == ("drop" in answers)


def test_the_answers_reach_the_update():
    prior = l5.NormalInverseGamma(3, 2, 2, 8)
    a, b = (l5.normal_inverse_gamma(prior, y) for y in ([1.5, 2.5, 4, 3], [6, 5, 8.5, 7]))
    shown = analysed(**BELIEFS, question="groups", first="a", prior="own")
    assert l5.compare(a, b, ("a", "<b>")).report().en in shown
    update = l5.beta_binomial(l5.Beta(1, 1), successes=4, trials=9)
    assert update.report().en in analysed(question="proportion", yes="0")


def test_numbers_can_be_codes_for_groups():
    content = b"y,g\n1,1\n2,1\n9,2\n8,2\n4,3\n6,3"
    assert "g[3]" not in analysed(content, question="regression")
    assert "g[3] had M = 3.50" in analysed(content, question="regression", **{"coded g": True})


def test_missing_values_need_a_tick_and_other_groups_do_not_count():
    assert "Row 10 lacks a value" in respond("a.csv", FILE, {}, run=True).problems[0][1]
    content = FILE + b",1,1,1,1,1\na,,1,1,1,1\n"
    assert "2 rows were left out" in analysed(content, question="groups", drop=True)


def test_a_column_that_cannot_be_read_is_named_and_can_be_mended():
    def labels(**answers):
        return str(respond("a.csv", FILE, answers, run=False).fields)

    assert "Row 4, column F (note)" in labels()
    assert "Row 4" not in labels(missing="x")


def get_field(reply, name):
    return next(field for field in reply.fields if field.name == name)


def get_problem(content, **answers):
    """The only problem that stops a run, which must be in both languages."""
    reply = respond("a.csv", content, answers, run=True)
    [(chinese, english)] = reply.problems
    assert reply.html == ""
    assert re.search("[一-鿿]", chinese) and not re.search("[a-z]+ [a-z]+ [a-z]+", chinese)
    return english


def test_the_encoding_menu_previews_each_encoding_that_decodes_the_file():
    content = "id,score\n實驗組,12\n對照組,15\n實驗組,11".encode("big5")
    reply = respond("a.csv", content, {}, run=False)
    menu = get_field(reply, "encoding")
    assert (reply.problems, menu.kind, menu.value, menu.section) == ([], "radio", "", "question")
    previews = {value: english for value, (_, english) in menu.options}
    assert list(previews) == ["gbk", "cp950", "cp1252"]
    assert previews["cp950"].startswith("實驗組,12\n")
    assert "First answer" in get_problem(content)
    shown = analysed(content, encoding="cp950", question="categories", participant="independent")
    assert "實驗組" in shown and "encoding='cp950'" in shown


def test_valid_utf_8_needs_no_answer_and_can_be_overridden():
    content = "学校\n1\n2".encode("gbk")
    assert get_field(respond("a.csv", content, {}, run=False), "encoding").section == "reading"
    assert "学校" in analysed(content, encoding="gbk")


def test_suspected_codes_are_asked_about_for_each_column_in_use():
    content = b"a,b,c\n1,-3,1\n2,4,2\n-3,5,4\n999,2,3\n3,3,5"
    assert "−3 and 999 in “a”" in get_problem(content)
    assert "sample mean 3.00" in analysed(content, column="c")
    answers = {"code -3 a": "missing", "code 999 a": "missing", "drop": True}
    assert "sample mean 2.00" in analysed(content, **answers)
    assert "−3 in “b”" in get_problem(content, **answers, minus="b")
    shown = analysed(content, **answers, minus="b", **{"code -3 b": "valid"})
    assert "sample mean 0.67" in shown and "valid={'b': [-3]}" in shown
    assert "6 events in an exposure of 3" in analysed(content, question="rate", **answers)


def test_text_among_numbers_is_missing_or_makes_the_column_labels():
    content = b"key\n1\n2\nspace\n2"
    assert "First answer" in get_problem(content)
    assert "3 measurements" in analysed(content, drop=True, **{"mixed key": "missing"})
    expected = l5.beta_binomial(l5.Beta(1, 1), successes=1, trials=4).report().en
    assert expected in analysed(content, question="proportion", **{"mixed key": "text"})


def test_worded_answers_are_scored_by_the_reader():
    content = "态度,y\n同意,5\n不同意,1\n一般,4\n同意,6\n(跳过),2\n不适用,3".encode()
    scores = {"不同意": "1", "一般": "3", "同意": "5", "不适用": "missing"}
    answers = {f"score {('态度', level)!r}": score for level, score in scores.items()}
    assert "needs a score" in get_problem(content, column="态度")
    shown = analysed(content, column="态度", drop=True, **answers)
    assert "4 measurements (sample mean 3.50" in shown
    assert "was scored 不同意 = 1, 一般 = 3, 同意 = 5." in shown
    answers |= {"scored 态度": True, "drop": True}
    assert "态度 had Mdn = 1.09" in analysed(content, question="regression", **answers)


def test_a_second_header_row_is_asked_about():
    content = b"Q1,Q2\nYour sex?,Your age?\nf,20\nm,24\nf,22"
    assert "First answer" in get_problem(content, question="categories")
    reply = respond("a.csv", content, {"row 2 ": "header"}, run=True)
    assert get_field(reply, "column").options[0] == ("Q2", ("Q2 · Your age?",) * 2)
    assert "3 measurements" in reply.html
    assert "Your sex?" in analysed(content, question="categories", **{"row 2 ": "data"})


def test_rows_can_be_filtered():
    content = b"task,rt\n,9000\ntest,400\npractice,700\ntest,500\nfixation,null"
    shown = analysed(content, filter="task", **{"filter value": "test"})
    assert "2 measurements (sample mean 450" in shown
    assert "Only rows in which “task” is “test”" in shown


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ({"column": "name"}, "it is text or dates, with 40 different values"),
        ({"column": "empty"}, "it has no values"),
        ({"question": "rate", "column": "x"}, "0 or more, and it has “0.5”"),
        ({"question": "groups", "group": "x"}, "it has 40 different values"),
        ({"question": "categories", "answers": "same"}, "its only value is “7”"),
        ({"question": "regression", "predictor 1": "same"}, "its only value is “7”"),
        ({"column": "mixed"}, "Row 3, column E (mixed): “1” has no percent sign"),
        ({"column": "same"}, "needs two or more different measurements"),
        ({"question": "regression", "predictor 1": "twice"}, "fit the outcome exactly"),
    ],
)
def test_each_refusal_gives_its_reason_in_both_languages(answers, reason):
    rows = [f"{i + 0.5},n{i},,7,{i or '5%'},{2 * i}" for i in range(40)]
    content = "\n".join(["x,name,empty,same,mixed,twice", *rows]).encode()
    assert reason in get_problem(content, **answers)


@pytest.mark.parametrize("question", ["rate", "proportion", "categories"])
def test_only_the_readers_own_prior_is_checked(question):
    content = b"n\n" + b"1\n" * 200 + b"0"
    assert "check its units" not in analysed(content, question=question)
    beliefs = BELIEFS | {"rate low": 50, "rate high": 90, "count 0": 90, "count 1": 90}
    assert "check its units" in analysed(content, **beliefs, question=question, prior="own")


def test_a_psychopy_file_needs_an_answer_about_people():
    content = b"trials.thisN,rt\n0,0.5\n1,0.7\n2,0.4"
    assert "Rows and people" in get_problem(content, column="rt")


def test_the_regression_check_tests_the_residuals():
    generator = np.random.default_rng(0)
    normal, skewed = generator.normal(size=100), generator.exponential(size=100)

    def analyse_line(x, noise):
        rows = [f"{10 * a + b},{a}" for a, b in zip(x, noise, strict=True)]
        return analysed("\n".join(["y,x", *rows]).encode(), question="regression")

    shown = analyse_line(normal, skewed)
    residuals = skewed - np.polyval(np.polyfit(normal, skewed, 1), normal)
    assert f"The data give {stats.skew(residuals):.2f}" in shown
    assert "residuals may not be Normal" in shown
    assert "residuals may not be Normal" not in analyse_line(skewed, normal)


def simulate_trials():
    """Imagined: 8 people, in 2 groups, each with 10 trials in each of 2 conditions."""
    generator = np.random.default_rng(1)
    person = np.repeat(np.arange(1, 9), 20)
    columns = {"person": person, "group": np.where(person % 2, "a", "b"), "age": 20.5 + person}
    columns["condition"] = np.tile(["x", "y"], 80)
    columns["rt"] = (generator.normal(500, 80, 9)[person] + generator.normal(0, 30, 160)).round(1)
    columns["correct"] = generator.binomial(1, 0.7, 160)
    return pd.DataFrame(columns)


TRIALS = simulate_trials()
BY_PERSON = {"participant": "column person"}


def encode_csv(frame):
    return frame.to_csv(index=False).encode()


def update_mean(values):
    return l5.normal_inverse_gamma(l5.ReferencePrior(), values)


@pytest.mark.parametrize("name", ["participant", "SubjectID", "被试", "kod"])
def test_a_repeating_participant_is_asked_about_whatever_its_name(name):
    content = encode_csv(TRIALS.rename(columns={"person": name}))
    assert "Rows and people" in get_problem(content, column="rt")
    assert "160 measurements" in analysed(content, column="rt", participant="independent")
    assert "only that person" in analysed(content, column="rt", participant="single")
    assert "8 measurements" in analysed(content, column="rt", participant=f"column {name}")


@pytest.mark.parametrize("column", ["rt", "correct"])
def test_two_groups_by_person(column):
    means = TRIALS.groupby(["group", "person"])[column].mean()
    expected = l5.compare(update_mean(means["a"]), update_mean(means["b"]), ("a", "b"))
    outcome = "mean" if column == "rt" else "proportion"
    answers = {"question": "groups", "outcome": outcome, "column": column, "answers": column}
    shown = analysed(encode_csv(TRIALS), **BY_PERSON, **answers)
    assert expected.report().en in shown
    assert "160 rows were summarised by “person” into 8 people" in shown


@pytest.mark.parametrize("column", ["rt", "by", "反应时（ms）"])
def test_two_conditions_of_the_same_people_are_paired(column):
    trials = TRIALS[(TRIALS.person != 3) | (TRIALS.condition == "x")].sample(frac=1, random_state=0)
    content = encode_csv(trials.rename(columns={"rt": column}))
    answers = BY_PERSON | {"question": "groups", "group": "condition", "column": column}
    assert "First answer" in get_problem(content, **answers)
    assert "into 15 people" in analysed(content, **answers, **{"design person": "separate"})
    answers["design person"] = "paired"
    assert "only one condition (1)" in get_problem(content, **answers)
    means = trials.pivot_table("rt", "person", "condition").dropna()
    expected = update_mean(means.x - means.y).report().en
    assert expected in analysed(content, **answers, **{"drop unpaired": True})


def test_an_answer_that_is_constant_within_a_person_counts_once():
    content, answers = encode_csv(TRIALS), BY_PERSON | {"answers": "group"}
    assert "4 successes in 8 trials" in analysed(content, question="proportion", **answers)
    answers["answers"] = "condition"
    assert "different answers" in get_problem(content, question="categories", **answers)


def test_a_regression_by_person_takes_only_predictors_between_people():
    content, answers = encode_csv(TRIALS), BY_PERSON | {"question": "regression", "column": "rt"}
    means = TRIALS.groupby("person")[["rt", "age"]].mean()
    expected = l5.linear_regression(l5.ReferencePrior(), means, "rt", "age")
    assert expected.report().en in analysed(content, **answers, **{"predictor 1": "age"})
    assert "varies within" in get_problem(content, **answers, **{"predictor 1": "condition"})


def test_a_prior_out_of_range_is_named():
    answers = {"question": "proportion", "prior": "own", "proportion low": 20}
    reply = respond("a.csv", FILE, answers, run=True)
    assert (reply.html, reply.problems[0][1]) == ("", "“From” needs a number (> 0, < 1).")


def test_overdispersed_counts_get_a_warning():
    content = "\n".join(["days", *map(str, l5.datasets.DAYS_ABSENT)]).encode()
    assert "do not look Poisson" in analysed(content, question="rate")
    assert "do not look Poisson" not in analysed(b"n\n2\n4\n3\n6\n1", question="rate")


@pytest.mark.parametrize(
    "values", [[0, 1, 2, 3, 9], [0, 1, 2, 4, -1], [18, 25, 40, 67, 99]], ids=["9", "-1", "99"]
)
def test_the_tool_asks_about_codes_that_read_table_accepts(values):
    content, code = "\n".join(["x", *map(str, values * 8)]).encode(), values[-1]
    assert len(l5.read_table(content).drop_missing()) == 40
    assert "a code, or a real value" in get_problem(content)
    assert "32 measurements" in analysed(content, drop=True, **{f"code {code} x": "missing"})
    assert "40 measurements" in analysed(content, **{f"code {code} x": "valid"})


def test_ids_that_differ_by_a_trailing_zero_do_not_repeat():
    rows = [f"{site}.{number},{number / 4}" for site in (1, 2) for number in range(1, 21)]
    assert "40 measurements" in analysed("\n".join(["id,y", *rows]).encode(), column="y")


def test_a_few_codes_with_many_trials_each_are_asked_about():
    trials = TRIALS[TRIALS.person <= 4][["person", "rt"]].rename(columns={"person": "code"})
    content = encode_csv(trials)
    assert "Rows and people" in get_problem(content, column="rt")
    assert "into 4 people" in analysed(content, column="rt", participant="column code")
