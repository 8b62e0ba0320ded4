"""`Table.aggregate_rows` and `Table.recode_column`."""

import io

import numpy as np
import pandas as pd
import pytest

import lecture5 as l5

TRIALS = b"id,g,rt,answer\n2,a,4,yes\n1,a,1,no\n2,a,7,\n1,b,5,no\n2,a,13,maybe\n3,b,,yes\n3,b,2,no"


@pytest.mark.parametrize("statistic", ["mean", "median", "sum", "min", "max", "count"])
def test_aggregation_matches_pandas(statistic):
    frame = pd.read_csv(io.BytesIO(TRIALS)).groupby(["id", "g"], sort=False, as_index=False)
    trials = l5.read_table(TRIALS).drop_missing("rt")
    for table in (
        trials.aggregate_rows(by=["id", "g"], rt=statistic),
        trials.aggregate_rows({"rt": statistic}, by=["id", "g"]),
    ):
        assert {name: table[name].tolist() for name in table} == frame["rt"].agg(statistic).to_dict(
            "list"
        )
        assert table.rows.tolist() == [2, 3, 5, 8]


def test_dropped_rows_are_still_counted_for_their_own_group():
    means = l5.read_table(TRIALS).drop_missing("rt").aggregate_rows(by=["id", "g"], rt="mean")
    for group, is_reported in {"a": False, "b": True}.items():
        update = l5.normal_inverse_gamma(l5.ReferencePrior(), means.where("g", group)["rt"])
        assert ("1 row was left out" in update.report("en")) == is_reported
    assert means.where("rt", 8)["id"].tolist() == [2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"by": "id", "rt": "mean"}, r"'rt' lacks 1 of its values.*drop_missing"),
        ({"by": "answer"}, "'answer' lacks 1"),
        ({"by": "id", "g": "mean"}, "'g' is text"),
        ({"by": "id", "rt": "average"}, "must be one of"),
        ({"by": "id", "id": "mean"}, "'id' is in by"),
        ({"by": []}, "at least one column"),
    ],
)
def test_invalid_aggregations(arguments, message):
    with pytest.raises(ValueError, match=message):
        l5.read_table(TRIALS).aggregate_rows(**arguments)


def test_recoding_by_order_and_by_mapping():
    table = l5.read_table(TRIALS)
    ordered = table.recode_column("answer", ["no", "maybe", "yes"])
    np.testing.assert_equal(ordered["answer"], [3, 1, np.nan, 1, 2, 3, 1])
    mapped = table.recode_column("answer", {"no": 0, "yes": 1, "maybe": None})
    assert mapped.drop_missing("answer").where("answer", 1)["id"].tolist() == [2, 3]
    assert table["answer"][0] == "yes"
    with pytest.raises(ValueError, match=r"lacks these values of 'answer': \['maybe'\]"):
        table.recode_column("answer", ["no", "yes"])
    with pytest.raises(ValueError, match="each value once"):
        table.recode_column("answer", ["no", "no", "maybe", "yes"])
