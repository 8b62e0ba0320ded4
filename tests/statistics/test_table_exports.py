"""Survey and experiment programs' files, header rows and missing-value codes. All are imagined."""

import numpy as np
import pytest

import lecture5 as l5
from lecture5 import TableError, read_table

QUALTRICS_NAMES = "StartDate,Progress,Finished,Q1,Q2"
QUALTRICS_LABELS = "Anfangsdatum,Aktueller Stand,Beendet,Your group?,Your score?"
QUALTRICS_IDS = ",".join(f'"{{""ImportId"":""QID{index}""}}"' for index in range(5))
QUALTRICS_ROWS = [f"2026-03-01,100,True,{row}" for row in ("a,1", "a,3", "b,6", "b,8")]


def read_lines(*lines, **options):
    return read_table("\n".join(lines).encode(), **options)


@pytest.mark.parametrize(
    "header",
    [[QUALTRICS_LABELS, QUALTRICS_IDS], [QUALTRICS_LABELS], [QUALTRICS_IDS], []],
    ids=["csv", "excel", "no-labels", "names-only"],
)
@pytest.mark.parametrize("header_row", [None, 1])
def test_qualtrics_header_rows_are_not_respondents(header, header_row):
    table = read_lines(QUALTRICS_NAMES, *header, *QUALTRICS_ROWS, header=header_row)
    assert table["Q2"].tolist() == [1, 3, 6, 8]
    assert table.rows[0] == 2 + len(header)


def test_a_legacy_qualtrics_export():
    assert len(read_lines("V1,Q1,", "ResponseID,Your group?,", "R_1,a,")) == 1


def test_a_question_names_its_column_everywhere():
    lines = [QUALTRICS_NAMES, QUALTRICS_LABELS, QUALTRICS_IDS, *QUALTRICS_ROWS]
    table = read_lines(*lines, columns=["Your group?", "Your score?"], missing={"Your score?": 8})
    assert table.aliases == {"Q1": "Your group?", "Q2": "Your score?"}
    assert list(table.keys()) == ["Q1", "Q2"]
    table = table.drop_missing("Your score?")
    assert table.where("Your group?", "a")["Your score?"].tolist() == [1, 3]
    fit = l5.linear_regression(l5.ReferencePrior(), table, "Your score?", "Your group?")
    assert fit.posterior["Your group?[b]"].median() == pytest.approx(4)


def test_credamo_questions_that_repeat_are_named_by_their_ids():
    table = read_lines("作答ID,性别,请选择,请选择", "作答ID,Q1,Q2,Q3", "a0,男,1,2", "a1,女,3,4")
    assert list(table) == ["作答ID", "性别", "Q2", "Q3"]
    assert table["Q1"].tolist() == ["男", "女"]
    with pytest.raises(KeyError):
        table["请选择"]


def test_wjx_skipped_answers_durations_and_repeated_names():
    table = read_lines(
        "序号,所用时间,1、用过吗,2、时长,2、时长", "1,61秒,是,2,(空)", "2,45秒,(跳过),(跳过),1"
    )
    assert table["所用时间"].tolist() == [61, 45]
    assert table["1、用过吗"].tolist() == ["是", ""]
    np.testing.assert_equal(table["2、时长 (D)"], [2, np.nan])
    np.testing.assert_equal(table["2、时长 (E)"], [np.nan, 1])


def test_wjx_codes_are_asked_about_even_in_a_signed_scale():
    lines = ["1、态度,2、原因", *(f"{score},太忙" for score in range(-2, 3)), "1,-3"]
    with pytest.raises(TableError, match=r"Row 2, column A .*missing=\[-3, -2\]"):
        read_lines(*lines)
    with pytest.raises(TableError, match="Row 7, column B"):
        read_lines(*lines, valid=[-2])
    table = read_lines(*lines, valid=[-2], missing=[-3])
    assert (table["1、态度"].min(), table["2、原因"][-1]) == (-2, "")


def test_none_is_an_answer_in_a_survey():
    rows = [f"2026-03-01,100,True,a,{children}" for children in ("1", "None", "2")]
    with pytest.raises(TableError, match="“None” stands in a column of numbers"):
        read_lines(QUALTRICS_NAMES, *rows)["Q2"]


def test_psychopy_trials_without_a_response():
    table = read_lines("trials.thisN,key.keys,key.rt,", "0,f,0.5,", "1,None,,", "2,--,--,")
    assert table["key.keys"].tolist() == ["f", "", ""]
    np.testing.assert_equal(table["key.rt"], [0.5, np.nan, np.nan])


def test_jspsych_markup_images_and_mixed_responses():
    lines = [
        '"trial_type","trial_index","stimulus","response","rt"',
        '"html","0","<p>' + "\n\t<br>" * 9 + '</p>","null","null"',
        f'"image","1","{"A" * 200_000}","0","512"',
        '"image","2","b.png","1","468"',
        '"survey","3","","{""age"":""20""}","900"',
    ]
    table = read_lines(*lines).drop_missing("rt")
    assert table["rt"].tolist() == [512, 468, 900]
    assert "response: not read" in repr(table)
    with pytest.raises(TableError, match="Row 5, column D"):
        table["response"]
    with pytest.raises(TableError, match="Row 5, column D"):
        read_lines(*lines, columns=["response"])
    assert read_lines(*lines, text=["response"])["response"][1] == "0"


@pytest.mark.parametrize(
    "lines",
    [
        ["sex,age", "Your sex?,Your age?", "f,20", "f,24"],
        ["sex,agree", "Q1,Q2", "f,yes", "f,no"],
        ["Q1,Q2", "Your sex?,Do you agree?", "f,yes", "f,no"],
    ],
    ids=range(3),
)
def test_an_unknown_second_header_row_is_refused_until_named(lines):
    name = lines[0].split(",")[0]
    with pytest.raises(TableError, match=r"Row 2 could be a second header row.*header=\[1, 2\]"):
        read_lines(*lines, columns=[name])
    assert read_lines(*lines, header=[1, 2])[lines[1].split(",")[0]].tolist() == ["f", "f"]
    assert len(read_lines(*lines, header=1, columns=[name])) == 3


def test_a_first_row_with_a_missing_mark_is_data():
    assert len(read_lines("name,score", "Li,absent", "Wu,3", missing=["absent"])) == 2


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([12, 15, 999, 14], [999]),
        ([1, 5, 98, 99], [98, 99]),
        ([-5.5, 3, -999], [-999]),
        ([0, 2, 4, -3], [-3]),
        ([0, 1, -1, -8], [-8, -1]),
        ([0.41, 0.52, -1], [-1]),
        ([400, 1200, 999, 999, 999], [999]),
        ([1, 2, 3, 4, 5] * 4 + [9], [9]),
        (["yes", "no", "yes", -99], [-99]),
    ],
    ids=range(9),
)
def test_suspected_codes_are_refused_until_called_missing_or_valid(values, codes):
    lines = ["x", *map(str, values)]
    with pytest.raises(TableError, match="may be a code") as caught:
        read_lines(*lines)
    assert f"missing={ {'x': codes} } or valid={ {'x': codes} }" in str(caught.value)
    kept = read_lines(*lines, missing=iter(codes)).drop_missing()["x"]
    assert kept.tolist() == [value for value in values if value not in codes]
    assert len(read_lines(*lines, valid=codes).drop_missing()) == len(values)


@pytest.mark.parametrize(
    "values",
    [[-2, -1, 0, 1, 2], [-1, 1], [-4, -3, 2], [72, 88, 99], [640, 999, 1200], [0, 1, 2, 9], [999]],
    ids=range(7),
)
def test_ordinary_values_are_not_suspected(values):
    assert read_lines("x", *map(str, values))["x"].tolist() == values


def test_marks_can_differ_by_column():
    lines = ["age,rt", "20,500", "999,999", "22,400"]
    table = read_lines(*lines, missing={"age": [999]}, valid={"rt": 999})
    np.testing.assert_equal([table["age"], table["rt"]], [[20, np.nan, 22], [500, 999, 400]])
    with pytest.raises(ValueError, match="each name in valid"):
        read_lines(*lines, valid={"RT": [999]})


@pytest.mark.parametrize(
    "lines",
    [
        ["Finished,DistributionChannel,UserLanguage,Q1", "True,anonymous,EN,5", "False,qr,DE,3"],
        ["Finished,ResponseId,DistributionChannel,Q1", "WAHR,R_abc,qr,a", "FALSCH,R_1,email,b"],
        ["Finished,ResponseId,DistributionChannel,Q1", "WAHR,abc,qr,a", "WAHR,def,email,b"],
        ["Finished,ResponseId,DistributionChannel,Q1", "WAHR,abc,qr,5", "FALSCH,def,email,3"],
    ],
    ids=["language", "response-id", "repeated", "number"],
)
def test_a_trimmed_qualtrics_file_keeps_its_first_respondent(lines):
    assert read_lines(*lines).rows.tolist() == [2, 3]
    labels = "Beendet,Kennung,Kanal,Your answer?"
    assert read_lines(lines[0], labels, *lines[1:]).rows.tolist() == [3, 4]


def test_none_is_a_level_of_a_psychopy_condition():
    table = read_lines("trials.thisN,noise,key.keys", "0,None,f", "1,Low,None", "2,High,j")
    assert table.drop_missing()["noise"].tolist() == ["None", "High"]
