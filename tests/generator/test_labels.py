"""Which bar in a label separates the two languages."""

import re

import pytest
from courses import cell

from lecture5.site.cli.pairs import _pairs
from lecture5.site.project.contents import read_contents
from lecture5.site.project.labels import find_label_error, split_pair
from lecture5.site.project.problems import CourseError
from lecture5.site.project.settings import read_settings

PROSE = ":::{zh}\n文\n:::\n:::{en}\nText\n:::\n"
PAIRS = [
    ("似然 P(D | H)", "The likelihood P(D | H)"),
    ("后验 P（H ｜ D）", "Posterior P(H | D)"),
    ("期望 E[θ | y]", "Mean E[θ | y]"),
    ("集合 {x | x > 0}", "The set {x | x > 0}"),
    ("区间 (0, 1]", "The interval (0, 1]"),
    ("1) 先验", "1) Prior"),
    (r"后验 $\theta | y$", r"Posterior $\theta | y$"),
    ("或 `a | b`", "Or `a | b`"),
    ("绝对值 |x|", "Absolute |x|"),
    ("人数 n", "People, n"),
    ("方案 B", "A plan B"),
    ("使用 Python", "Using Python"),
    ("价格 $5", "Price $5"),
    ("“先验”一词", "The word “先验”"),
    ("后验 θ|y", "Posterior θ|y"),
]
WHOLE = ["P(H | D)", "后验 P(H | D)", "后验 P（H｜D）", "先验|Prior", "Statistics | Autumn", ""]
AMBIGUOUS = {
    "后验 θ | y": "two symbols",
    "后验 theta | data": "two symbols",
    "后验 θ | y ~ N(θ, 1)": "two symbols",
    "后验 θ | y | Posterior θ | y": "several",
    "甲 |en| A |en| B": "several",
    "似然 P(D | H": "never closed",
    "Prior | 先验": "no Chinese precedes",
    "事件 A | 事件 B": "not English",
    "先验｜": "not English",
}


@pytest.mark.parametrize("separator", [" | ", "｜", "\u3000|\u00a0", " |en| "])
def test_a_pair_is_split_at_its_separator(separator):
    for chinese, english in PAIRS:
        pair = split_pair(chinese + separator + english)
        assert (pair.zh, pair.en) == (chinese, english)


@pytest.mark.parametrize("label", WHOLE)
def test_a_label_without_a_separator_stays_whole(label):
    assert (split_pair(label).zh, split_pair(label).en) == (label, label)
    assert find_label_error(label) is None


@pytest.mark.parametrize(("label", "reason"), AMBIGUOUS.items())
def test_an_ambiguous_bar_is_an_error_that_shows_both_spellings(label, reason):
    message = find_label_error(label)
    assert all(part in message for part in (reason, "`中文 |en| English`", "`θ|y`"))
    assert split_pair(label).en == label


def test_the_explicit_separator_needs_no_chinese_and_no_balanced_brackets():
    assert split_pair("MCMC :( |en| Markov chain | 链").en == "Markov chain | 链"


def test_the_pairs_command_keeps_formulas_whole():
    text = "# 似然 P(D | H) | Likelihood P(D | H)\n\n:::{choice} 后验 P(H | D)\n:::\n"
    assert list(_pairs(text, "a.md")) == [("似然P(D|H)", "LikelihoodP(D|H)")]


def test_ambiguous_titles_in_config_and_toc_are_errors(course):
    toc = "root: a\nsubtrees:\n- caption: 甲 | 乙\n  entries:\n  - file: b\n    title: 后验 θ | y\n"
    course.write({"_toc.yml": toc, "a.md": "", "b.md": ""})
    problems = read_contents(course.root, read_settings(course.root)).problems
    assert sorted((problem.line, problem.is_error) for problem in problems) == [
        (3, True),
        (6, True),
    ]
    course.write({"_config.yml": "author: A\ntitle: 后验 θ | y\n"})
    with pytest.raises(CourseError, match=r"_config\.yml:2: error: .*ambiguous"):
        read_settings(course.root)


def format_chapter(label):
    """Return a chapter that has `label` in each position that takes one."""
    widget = f"interact(lambda x: 1, x=Dropdown(options=[{label!r}], description={label!r}));"
    blocks = [
        f"# {label}",
        PROSE,
        f":::{{admonition}} {label}\nx[^note]\n:::",
        f"[^note]: {label}",
        f"```{{glossary}}\n{label}\n  Definition\n```",
        f":::{{table}} {label}\n| a |\n|---|\n| 1 |\n:::",
        f"::::{{exercise}} {label}\n:name: one\n",
        f":::{{choice}} {label}\n:correct:\nYes\n:::\n:::{{choice}} P(*H* | **D**)\nNo\n:::\n::::",
        f"```{{index}} single: {label}\n```",
        cell(f"from ipywidgets import Dropdown, interact\nx = 1  # {label}"),
        cell(widget),
        "{ref}`genindex`",
    ]
    return "\n\n".join(blocks) + "\n"


def test_every_position_keeps_a_conditional_probability_whole(course):
    label = "后验 P(H | D) | Posterior P(H | D)"
    extra = "\n## 似然 P(*D* | $H$) | Likelihood P(*D* | $H$)\n"
    course.create({"a.md": format_chapter(label) + extra}).configure(title=label).build("--strict")
    for page, minimum_count in (("a", 9), ("genindex", 1)):
        for language, expected in (("zh", "后验 P(H | D)"), ("en", "Posterior P(H | D)")):
            texts = [node.text() for node in course.article(page).css(f"span.l5-{language}")]
            with_bar = [text.removeprefix("# ") for text in texts if re.search(r"P\(H|D\)", text)]
            assert set(with_bar) == {expected}
            assert len(with_bar) >= minimum_count
    article = course.article("a")
    assert article.css_first("h2 .l5-en").text().startswith("Likelihood P(D | ")
    assert article.css(".l5-choice label")[1].text().endswith("P(H | D)")


def test_every_position_reports_an_ambiguous_bar_at_its_line(course):
    chapter = format_chapter("后验 θ | y") + "\n## MCMC | Markov chains\n"
    english = "# A | B\n\n::::{exercise} Choose\n:name: two\n\n"
    english += ":::{choice} θ | y\n:correct:\nYes\n:::\n:::{choice} y | θ\nNo\n:::\n::::\n"
    printed = course.create({"a.md": chapter, "b.md": english}).refusal()
    lines = enumerate(chapter.split("\n"), 1)
    expected = {number for number, line in lines if "θ | y" in line or "MCMC" in line}
    assert set(map(int, re.findall(r"a\.md:(\d+): error: The bar", printed))) == expected
    assert "b.md:" not in printed.replace("b.md: ", "")
