"""Files as people save them, and what is refused."""

import io
import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt

import lecture5 as l5
from lecture5 import TableError, read_table
from lecture5.tables import files

STUDY = {"组别": ["实验", "对照", "实验"], "分数": [1.5, -2.25, 1234.0], "次数": [3, 0, 12]}


def plain(table):
    return {name: table[name].tolist() for name in table}


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), ("\t", "."), (";", ","), ("\t", ",")])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_files_from_pandas(tmp_path, encoding, sep, decimal, end):
    options = {"sep": sep, "decimal": decimal, "encoding": encoding, "lineterminator": end}
    pd.DataFrame(STUDY).to_csv(tmp_path / "a.csv", index=False, **options)
    named = "gbk" if encoding == "gbk" else None
    assert plain(read_table(tmp_path / "a.csv", encoding=named)) == STUDY


@pytest.mark.parametrize("name", ["θ", "é", "分", "µs", "😀"])
def test_utf_8_is_never_read_as_another_encoding(name):
    assert plain(read_table(f"{name}\n1\n".encode())) == {name: [1]}


@pytest.mark.parametrize(
    ("name", "written", "label"),
    [
        ("反应时", "gbk", "gbk"),
        ("反应时", "gbk", "cp936"),
        ("喆", "gbk", "GB2312"),
        ("𠮷", "gb18030", "gbk"),
        ("𠮷", "gb18030", "gb18030"),
        ("焦慮分數", "big5", "big5"),
        ("durée €", "cp1252", "windows-1252"),
        ("Größe", "latin-1", "latin-1"),
    ],
)
def test_other_encodings_are_refused_until_named(name, written, label):
    content = f"{name}\n1\n".encode(written)
    with pytest.raises(TableError, match=r'^The file’s text encoding[^=]*encoding="gbk"'):
        read_table(content)
    assert plain(read_table(content, encoding=label)) == {name: [1]}


def test_one_chinese_word_at_the_end_of_a_long_file():
    content = ("a,b\n" + "x,2\n" * 100_000 + "男,3\n").encode("gbk")
    with pytest.raises(TableError, match="encoding="):
        read_table(content)
    assert read_table(content, encoding="gbk")["a"][-1] == "男"


def test_a_named_encoding_is_strict_and_yields_to_a_byte_order_mark():
    # These bytes are valid UTF-8 too.
    assert list(read_table("学校\n1".encode("gbk"), encoding="gbk")) == ["学校"]
    assert list(read_table("学校\n1".encode("utf-16"), encoding="gbk")) == ["学校"]
    assert list(read_table("学校\n1".encode("utf-16-be"), encoding="utf-16-be")) == ["学校"]
    assert list(read_table("学校\n1".encode(), encoding="utf-8-sig")) == ["学校"]
    with pytest.raises(TableError, match="encoding is not ascii"):
        read_table("é\n1".encode("cp1252"), encoding="ascii")


@pytest.mark.parametrize("label", ["ansi-chinese", "hex", 936])
def test_an_unknown_encoding_is_named(label):
    with pytest.raises(ValueError, match=f"encoding must name a text encoding.*{label}"):
        read_table(b"a\n1", encoding=label)


def test_paths_bytes_and_open_files(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"\xef\xbb\xbfa\n1\n")
    with path.open("rb") as binary, path.open(encoding="utf-8") as text:
        for file in (path, str(path), path.read_bytes(), binary, text):
            assert plain(read_table(file)) == {"a": [1]}


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_workbooks_from_pandas(tmp_path, engine):
    pd.DataFrame(STUDY).to_excel(tmp_path / "a.xlsx", engine=engine, startrow=2, startcol=1)
    assert plain(read_table(tmp_path / "a.xlsx")) == {"column B": [0, 1, 2], **STUDY}


def test_old_workbooks():
    book, content = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("数据")
    for place, (name, values) in enumerate(STUDY.items()):
        for row, value in enumerate([name, *values]):
            sheet.write(row, place, value)
    book.save(content)
    assert plain(read_table(content.getvalue())) == STUDY


def test_sheets():
    content = workbook(empty=[], 前测=[["a"], [1]], 后测=[["a"], [2.5]])
    with pytest.raises(TableError, match=r"前测.*后测"):
        read_table(content)
    assert plain(read_table(content, sheet="后测", decimal=",")) == {"a": [2.5]}
    assert plain(read_table(workbook(empty=[], one=[["a"], [1]]))) == {"a": [1]}


@pytest.mark.parametrize(
    "content",
    [
        b"My study\n\na,b\n1,x\n\n,\n2,y\n\n",
        b"My study,,\n,,\na,b,\n1,x,\n2,y,\n",
        b"Study, 2026\na;b\n1;x\n2;y",
        b'a, b\n1, "x"\n2, y \n',
        workbook(one=[["标题"], [], [None, "a", "b"], [None, 1, "x"], [], [None, "2", "y"]]),
    ],
    ids=range(5),
)
def test_titles_and_empty_rows(content):
    assert plain(read_table(content)) == {"a": [1, 2], "b": ["x", "y"]}


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (b'a,b\nx,1\ny,"1,234"', "Row 3, column B"),
        (b"a;b\nx;1\ny;1,234", "Row 3, column B"),
        (b"a;b\nx;1\ny;1.234", "Row 3, column B"),
        (b"a;b\nx;1,5\ny;2.5", "Row 3, column B"),
        (b'a,b\nx,"1,2"', "Row 2, column B"),
        (b"Title\n\na,b\n1,2\nabsent,3\n4,5", "Row 5, column A .a.: “absent”"),
        (b"a\n1\n1e999", "Row 3, column A"),
        (b"a,b,a\n1,2,3", "Row 1, column C"),
        (b"a,b\n1,2\n3", "Row 3, column B"),
        (b"a,b\n1,2\n3,4,5", "Row 3, column C"),
        (b"a,,b\n1,2,3", "Row 2, column B"),
        (b"x,1\ny,2", "Row 1, column B"),
        (b'a,b\n1,"x\n2,y', "Row 2"),
        (workbook(one=[["a"], [1], [date(2026, 1, 2)], [3]]), "Row 3, column A"),
        (b"", "no data"),
        (b"a,b\n", "no data"),
        (b"PK\x03\x04broken", "cannot be read"),
        (b"\x89PNG\r\n\x1a\n\0\0\xff\xfe", "cannot be read"),
    ],
    ids=range(18),
)
def test_refusals(content, place):
    with pytest.raises(TableError, match=place) as caught:
        read_table(content)
    assert caught.value.words.zh != caught.value.words.en


def test_options_settle_what_is_ambiguous():
    assert read_table(b"a;b\nx;1,234", decimal=",")["b"][0] == 1.234
    assert read_table(b"a;b\nx;1,234", decimal=".")["b"][0] == 1234
    assert read_table(b"a;b\n0,5;1,234")["b"][0] == 1.234
    assert list(read_table(b"id,2026\n1,2", header=1)) == ["id", "2026"]
    content = b"a,b\n1,007\nabsent,NA\n-99.0,2"
    assert plain(read_table(content, columns=["b"], text=["b"])) == {"b": ["007", "NA", "2"]}
    np.testing.assert_equal(read_table(content, missing=["absent", -99])["a"], [1, np.nan, np.nan])


def test_long_identifiers_keep_their_digits_and_truths_are_numbers():
    table = read_table(b"id,ok\n110101199003070011,TRUE\n11010119900307002X,False")
    assert plain(table) == {"id": ["110101199003070011", "11010119900307002X"], "ok": [1, 0]}


@pytest.mark.parametrize(
    "content",
    ["x\n85%\n0.7 %\n−5％\n0", "x;y\n85%;a\n0,7%;a\n-5%;a\n0%;a"],
    ids=["point", "comma"],
)
def test_percentages_are_fractions(content):
    assert read_table(content.encode())["x"].tolist() == [0.85, 0.007, -0.05, 0]


def test_percentages_beside_plain_numbers_are_refused():
    with pytest.raises(TableError, match=r"Row 3, column A .x.: “90” has no percent sign"):
        read_table(b"x\n85%\n90")


def test_whole_numbers_do_not_overflow():
    table = read_table(b"pop,age\n4000000000,70\n5000000000,80")
    assert (table["pop"] ** 2).tolist() == [1.6e19, 2.5e19]
    assert (np.asarray(table["age"]) ** 12).tolist() == pytest.approx([70**12, 80**12])
    assert "age: 70, 80" in repr(table)


def test_none_and_null_are_missing_only_among_numbers():
    table = read_table(b"rt,ok,pain\nnull,null,None\nNone,true,None\n512,false,mild")
    np.testing.assert_equal(table["rt"], [np.nan, np.nan, 512])
    np.testing.assert_equal(table["ok"], [np.nan, 1, 0])
    assert table["pain"].tolist() == ["None", "None", "mild"]


@pytest.mark.parametrize("footer", ["合计,7", "Mean,2.33\nSD,1.53"])
def test_a_row_of_totals_or_means_is_refused(footer):
    with pytest.raises(TableError, match=r"Row 5, column A .g.: the row .* summarises"):
        read_table(f"g,y\na,1\nb,2\nb,4\n{footer}".encode())
    assert len(read_table(b"rating,y\nGood,1\nPoor,2\nGood,4\nAverage,3")) == 4


def test_limits(monkeypatch):
    with pytest.raises(TableError, match="50 MB"):
        read_table(bytes(files.MOST_BYTES + 1))
    monkeypatch.setattr(files, "MOST_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2 * 10**6))
    with pytest.raises(TableError, match="once unpacked"):
        read_table(content.getvalue())
    with pytest.raises(TableError, match="cells"):
        read_table(b"a," * 20_000 + b"\n1" * 1000)


def test_missing_values_are_dropped_only_when_asked_and_then_counted_once():
    table = read_table(b"g,y\na,1\na,2\na,4\na,\nb,3\nb,5\nb,9\nb,NA\n,7")
    assert "y: 1.0, 2.0, 4.0, … (2 missing)" in repr(table)
    with pytest.raises(ValueError, match="missing"):
        l5.normal_inverse_gamma(l5.ReferencePrior(), table["y"])
    kept = table.drop_missing("y").drop_missing("g")
    a = l5.normal_inverse_gamma(l5.ReferencePrior(), kept.where("g", "a")["y"])
    b = l5.normal_inverse_gamma(l5.ReferencePrior(), kept["y"][kept["g"] == "b"] - 1)
    fit = l5.linear_regression(l5.ReferencePrior(), kept, "y", "g")
    assert fit.posterior["g[b]"].mean() == pytest.approx(10 / 3)
    assert "2 rows were left out" in a.report("en")
    results = [b, l5.compare(a, b), fit, l5.gamma_poisson(l5.Gamma(1, 1), kept["y"])]
    results += [l5.beta_binomial(l5.Beta(1, 1), kept["g"] == "a")]
    results += [l5.dirichlet_multinomial(l5.Dirichlet({"a": 1, "b": 1}), kept["g"])]
    for result in results:
        assert "3 rows were left out" in result.report("en")
    assert type(kept["y"].mean()) is np.float64


def test_an_empty_row_of_a_single_column_is_a_missing_value():
    np.testing.assert_equal(read_table(b"a\n1\n\n3\n\n")["a"], [1, np.nan, 3])


def test_wrong_names_show_the_right_ones():
    table = read_table(b"g,y\na,1")
    with pytest.raises(KeyError, match="'g', 'y'"):
        table["Y"]
    with pytest.raises(ValueError, match=r"\['a'\]"):
        table.where("g", "A")


def test_the_libraries_are_imported_only_when_needed():
    code = "import sys, lecture5; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openpyxl", "webencodings", "xlrd"} & set(loaded)


def test_rows_dropped_before_and_after_a_split_are_each_counted_once():
    rows = b"g,y\n,1\na,1\na,3\na,\nb,2\nb,5\nb,\nb,"
    table = l5.read_table(rows).drop_missing("g")
    groups = [table.where("g", name).drop_missing("y")["y"] for name in "ab"]
    updates = [l5.normal_inverse_gamma(l5.ReferencePrior(), group) for group in groups]
    assert "4 rows were left out" in l5.compare(*updates).report("en")


HOLED = b"g,age,y\na,12,1\na,,3\na,30,\nb,40,\nb,17,\nb,9,2\na,5,7"


@pytest.mark.parametrize(
    "ask",
    [
        lambda table: table["age"] < 18,
        lambda table: np.greater(18, table["age"] + 1),
        lambda table: table["y"] != table["age"],
        lambda table: table.where("age", 12),
    ],
)
def test_a_missing_value_is_never_counted_as_a_no(ask):
    table = read_table(HOLED)
    with pytest.raises(ValueError, match=r"lacks \d of its values.*drop_missing"):
        ask(table)
    assert np.nanmax(table["age"]) == np.unique(table["age"])[-2] == 40
    young = l5.beta_binomial(l5.Beta(1, 1), table.drop_missing("age")["age"] < 18)
    assert "4 successes in 6 trials" in young.report("en")
    assert "1 row was left out" in young.report("en")


def test_a_group_counts_only_its_own_dropped_rows_in_either_order():
    table = read_table(HOLED)
    for rows in (table.drop_missing("y").where("g", "a"), table.where("g", "a").drop_missing("y")):
        update = l5.normal_inverse_gamma(l5.ReferencePrior(), rows["y"])
        assert "1 row was left out" in update.report("en")
    assert pd.DataFrame(dict(table)).equals(pd.read_csv(io.BytesIO(HOLED)))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("id", ["1.1", "1.10", "2.3"]),
        ("x", ["001", "01", "1"]),
        ("x", [f"{site}.{number}" for site in (1, 2) for number in range(1, 12)]),
    ],
    ids=["name", "zero-padded", "counter"],
)
def test_distinct_ids_with_one_numeric_value_stay_text(name, cells):
    assert read_table("\n".join([name, *cells]).encode())[name].tolist() == cells


def test_two_spellings_of_a_measurement_or_of_one_id_are_numbers():
    table = read_table(b"id,subject_score\n1,1.5\n1.0,1.50\n2,1.1")
    assert plain(table) == {"id": [1, 1, 2], "subject_score": [1.5, 1.5, 1.1]}


@pytest.mark.parametrize(
    "rows",
    [
        "P1,2 P2,4 P3,3 M,3 SD,1",
        "P1,2 P2,4 P3,3 M,3",
        "1,2 2,4 3,3 ,3",
        "Li,2 Wu,4 Xu,3 M,3 SD,1",
        "Li,2 Wu,4 Xu,4 Mittelwert,3.33",
        "Li,2 Wu,4 Xu,4 N,3 s,1.15",
        "Li,3 Wu,4 Xu,4 Hu,4 All,15",
    ],
)
def test_a_summary_row_is_recognised_by_its_arithmetic(rows):
    with pytest.raises(TableError, match="summarises those above it"):
        read_table("\n".join(["who,y", *rows.split()]).encode())


@pytest.mark.parametrize(
    "rows",
    [
        "F,2 F,4 F,3 M,3",
        "Li,2 Wu,4 Xu,3 Hu,3",
        "P1,2 P2,4 P3,4 P4,3.33",
        "P1,2 P2,4 M,7",
        "Li,2 Wu,4 Xu,3 Hu,1 Yu,3",
        "Li,2 Wu,4 Xu,3 Hu,1 Yu,2.5",
    ],
)
def test_an_observation_is_not_a_summary_row(rows):
    assert len(read_table("\n".join(["who,y", *rows.split()]).encode())) == len(rows.split())


@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_a_list_of_three_options_makes_its_column_text(delimiter):
    content = "q|y\n1,2|0.5\n1,2,4|1.5\n3|2".replace("|", delimiter).encode()
    assert plain(read_table(content)) == {"q": ["1,2", "1,2,4", "3"], "y": [0.5, 1.5, 2]}
