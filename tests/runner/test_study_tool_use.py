"""A reader analyses files on a phone, in a page that has no cell of its own."""

import io

import numpy as np
import pandas as pd
import pytest
from courses import REPOSITORY, Course
from playwright.sync_api import expect

import lecture5 as l5
from lecture5.tables.refusals import MOST_BYTES

PATIENCE = 120_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("study"))
    chapter = "# 研究 | Study\n\n## 数据 | Data\n\n```{study-tool}\n```\n"
    course.create({"study.md": chapter}, run_in_page=True).build()
    return course.site


def pick(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").tap()
    chooser.value.set_files(path)


def test_a_file_past_the_limit_is_refused_before_python_loads(site, visit, tmp_path):
    page, asked = visit(site, "study.html?lang=en"), []
    page.on("request", lambda request: asked.append(request.url))
    page.reload(wait_until="networkidle")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    pick(page, tmp_path / "big.csv")
    expect(page.locator(".l5-study [role=alert]")).to_contain_text("limit of 50 MB")
    assert not [url for url in asked if "runner" in url or "/python/" in url]


def test_without_scripts_it_says_what_to_do(site, visit):
    page = visit(site, "study.html", java_script_enabled=False)
    expect(page.locator(".l5-study-still")).to_be_visible()
    expect(page.locator(".l5-study-start")).to_be_hidden()


def test_the_example_a_workbook_and_a_large_file(site, visit, tmp_path):
    page = visit(site, "study.html?lang=en")
    results, analyse = page.locator(".l5-study-results"), page.get_by_role("button", name="Analyse")
    page.get_by_role("button", name="Try the example").tap()
    expect(results).to_contain_text("FT − control", timeout=PATIENCE)
    assert results.locator("svg").count() == 6
    for control in page.locator(".l5-study :is(button, select, label, summary):visible").all():
        assert control.bounding_box()["height"] >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.add_script_tag(path=REPOSITORY / "node_modules/axe-core/axe.min.js")
    assert page.evaluate("axe.run('.l5-study', {preload: false})")["violations"] == []
    page.get_by_label("Your guess at the mean").fill("-1")
    expect(results).to_be_empty()

    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        pd.DataFrame({"a": [1]}).to_excel(book, sheet_name="说明", index=False)
        data = pd.DataFrame({"<img src=x>": [1, 2, None, 6], "id": list("abcd")})
        data.to_excel(book, sheet_name="数据", index=False)
    (tmp_path / "研究.xlsx").write_bytes(content.getvalue())
    pick(page, tmp_path / "研究.xlsx")
    page.locator("[name=sheet]").select_option("数据", timeout=PATIENCE)
    expect(page.get_by_text("Leave out rows")).to_be_visible()
    analyse.tap()
    expect(page.locator(".l5-study [role=alert]")).to_contain_text("Row 4 lacks a value")
    page.get_by_text("Leave out rows").first.tap()
    analyse.tap()
    expect(results).to_contain_text("1 row was left out", timeout=PATIENCE)
    expect(results.locator("pre")).to_contain_text("<img src=x>")

    x, noise = np.random.default_rng(0).normal(size=(2, 100_000))
    data = pd.DataFrame({"成绩": 2 * x + noise, "时间": x}).round(3)
    data.to_csv(tmp_path / "large.csv", index=False, encoding="gbk")
    pick(page, tmp_path / "large.csv")
    page.get_by_role("radio", name="成绩,时间").tap()
    expect(page.get_by_text("Rows: 100,000")).to_be_visible(timeout=PATIENCE)
    page.locator("[name=question]").select_option("regression")
    analyse.tap()
    fit = l5.linear_regression(l5.ReferencePrior(), data, "成绩", "时间")
    expect(results).to_contain_text(fit.report().en, timeout=PATIENCE)
    assert asked == []

    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    pick(page, tmp_path / "big.csv")
    expect(page.locator(".l5-run-problem")).to_contain_text("limit of 50 MB")
    expect(results).to_be_empty()
    expect(analyse).to_be_hidden()

    rows = ["被試,分數", "1,3", "1,5", "2,999", "2,6", "3,1", "3,3"]
    (tmp_path / "trials.csv").write_bytes("\n".join(rows).encode("big5"))
    pick(page, tmp_path / "trials.csv")
    page.get_by_role("radio", name="被試,分數").tap()
    page.locator("[name=column]").select_option("分數")
    page.get_by_role("radio", name="A code for a missing").tap()
    page.locator("[name=participant]").select_option("column 被試")
    page.get_by_text("Leave out rows").first.tap()
    analyse.tap()
    expect(results).to_contain_text("3 measurements (sample mean 4.00", timeout=PATIENCE)
    assert page.evaluate("axe.run('.l5-study', {preload: false})")["violations"] == []
    page.get_by_role("radio", name="A real value").tap()
    expect(results).to_be_empty()
