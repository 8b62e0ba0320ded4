"""`lecture5 pdf`, on a small bilingual course."""

import re

import pytest
from courses import LECTURE5, Course, cell, run
from pypdf import PdfReader


def pair(chinese, english):
    return f"\n:::{{zh}}\n{chinese}\n:::\n:::{{en}}\n{english}\n:::\n"


EXERCISES = """
:::::{exercise} 选择 | Pick
:name: pick
Which?
::::{choice} Wrongly
Unprinted.
::::
::::{choice} Rightly
:correct:
Reasoned.
::::
::::{hint}
Hinted.
::::
::::{solution}
Solved.
::::
:::::

:::::{exercise} 计算 | Sum
:name: sum
:answer: 4321
How many?
::::{solution}
Summed.
::::
:::::
"""
FILES = {
    "index.md": "# 首页 | Home\n"
    + pair("共轭先验，见[后文](part/two.md#later)。", "See [later](part/two.md#later)."),
    "part/two.md": '# 第二章 | Two "quoted" </style>\n'
    + cell("from lecture5 import *\nexplore(Beta(2, 3), name='b')")
    + "\n```{mermaid}\ngraph TD; Drawn-->Chart\n```\n"
    + "\nFiller.\n" * 60
    + "\n## 后文 | Later\n\n:::{slide} Deck only\n:::\n"
    + pair("中文", "Wording")
    + EXERCISES,
}


def made(course, *flags, **variables):
    result = run(*LECTURE5, "pdf", course.root, *flags, **variables)
    assert result.returncode == 0, result.stdout
    return {it.name: PdfReader(it) for it in (course.root / "_build/pdf").glob("*.pdf")}


def texts(pdf):
    return [" ".join(page.extract_text().split()) for page in pdf.pages]


def links(page):
    return [each.get_object() for each in page.get("/Annots", [])]


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "课 程").create(FILES).configure(title="书 | The Book", author="Us")


def test_the_whole_book_in_each_language(course):
    books = made(course)
    assert sorted(books) == ["book.en.pdf", "book.zh.pdf"]
    assert not course.site.exists()
    assert "共轭先验" in texts(books["book.zh.pdf"])[2]
    book = books["book.en.pdf"]
    title, contents, *body = pages = texts(book)
    assert not re.search(r"[\u3400-\u9fff]|Deck only|Unprinted", "".join(pages))
    assert (title, book.page_labels[:3]) == ("The Book Us", ["i", "ii", "1"])
    later = next(number for number, text in enumerate(body, 1) if "Wording" in text)
    assert f"Later {later}" in contents
    assert body[later - 1].startswith("The Book Two “quoted”")
    assert "Drawn" in body[1]
    assert not [image for page in book.pages for image in page.images], "figures are vectors"
    _, two, sections, answers, _ = book.outline
    assert (two.title[:3], answers.title) == ("Two", "Answers and hints")
    assert book.get_destination_page_number(sections[0]) == later + 1
    assert links(book.pages[1])[2]["/Dest"][0] == book.pages[later + 1].indirect_reference
    assert (
        book.get_destination_page_number(book.named_destinations[links(book.pages[2])[0]["/Dest"]])
        == later + 1
    )
    addresses = [it["/A"]["/URI"] for page in book.pages for it in links(page) if "/A" in it]
    assert addresses == ["../html/part/two.html#explorer-b"]
    assert re.search("Answer: B Rightly Reasoned.*Hinted.*Solved.*Answer: 4321.*Summed", body[-1])
    assert not re.search("Solved|4321", "".join(body[:-1]))


def test_an_edition_without_solutions_deletes_and_overwrites_no_other_pdf(course):
    def find_answers(pdf):
        return re.findall("Solved|Summed|4321|Reasoned|Hinted", "".join(texts(pdf)))

    made(course, "--lang", "en", "--chapter", "two", "--chapter", "index")
    with (course.root / "_build/pdf/index.en.pdf").open("ab") as annotated:
        annotated.write(b"% the teacher's annotation")
    course.create(FILES, withhold=["sum"])
    assert find_answers(made(course, "--lang", "en")["book.en.pdf"]) == [
        *("Reasoned", "Hinted", "Solved")
    ]
    made(course, "--lang", "en", "--no-solutions", "--chapter", "index")
    files = made(course, "--lang", "en", "--no-solutions")
    assert {name: find_answers(pdf) for name, pdf in files.items()} == {
        "book.en.pdf": ["Hinted"],
        "book.en.solutions.pdf": ["Reasoned", "Hinted", "Solved"],
        "two.en.pdf": ["Reasoned", "Hinted", "Solved", "4321", "Summed"],
        "index.en.pdf": [],
        "index.en.edited-1.pdf": [],
    }
    assert (course.root / "_build/pdf/index.en.edited-1.pdf").read_bytes().endswith(b"annotation")


ANSWERED = (
    "# Answers\n\n:::::{exercise} Code\n:name: code\n"
    + cell("given = 1\n### BEGIN SOLUTION\nx = 'SECRET'\n### END SOLUTION\nprint(x)")
    + cell("print(x.strip())")
    + cell("assert x == 'SECRET'", "check")
    + cell("print('SEC' + 'RET')", "hide-output")
    + "\n:::{dropdown} Answer\nSECRET\n:::\n\n:::{toggle}\nSECRET\n:::\n"
    + "\n<details><summary>Answer</summary>SECRET</details>\n\n"
    + f"::::{{solution}}{cell('x = x')}::::\n:::::\n"
)


def test_a_worksheet_has_no_answers_even_if_the_site_checks_itself(course):
    course.create({"a.md": ANSWERED}, self_check=True)
    [sheet] = made(course, "--worksheet").values()
    assert re.findall("given|strip|SECRET|assert", "".join(texts(sheet))) == ["given", "strip"]


def test_a_worksheet_and_a_deck(course):
    made(course, "--lang", "en", "--worksheet")
    files = made(course, "--lang", "en", "--slides", "--chapter", "part/two.md")
    [sheet] = texts(files["book.worksheet.en.pdf"])
    assert re.findall("Name|Which|Rightly|How many|Filler|Hinted|Solved|Answer", sheet) == [
        *("Name", "Which", "Rightly", "How many")
    ]
    deck = files["two.slides.en.pdf"]
    assert [(page.mediabox.width, page.mediabox.height) for page in deck.pages[:1]] == [
        (720, pytest.approx(405, abs=1))
    ]
    assert "Deck only" in texts(deck)[-3]
    assert "Solved." not in "".join(texts(deck))


def test_a_site_can_hold_the_book_and_a_plain_build_needs_no_browser(course, visit):
    address, nowhere = "https://example.org/c/", str(course.root / "none")
    course.build("--pdf", LECTURE5_SITE_URL=address)
    page = visit(course.site, "part/two.html?lang=en")
    target = page.get_by_role("link", name="PDF").get_attribute("href")
    book = PdfReader(course.site / "part" / target)
    assert f"{address}part/two.html#explorer-b" in [
        it.get("/A", {}).get("/URI") for it in links(book.pages[3])
    ]
    course.build(CHROMIUM=nowhere)
    assert not list(course.site.rglob("*.pdf"))
    assert ".pdf" not in (course.site / "index.html").read_text("utf-8")
    for flags, why in (
        (["--chapter", "three"], "Choose from: index, part/two"),
        ([], "needs Chrome, Edge"),
    ):
        result = run(*LECTURE5, "pdf", course.root, *flags, CHROMIUM=nowhere)
        assert (result.returncode, why in result.stdout, "Traceback" in result.stdout) == (
            1,
            True,
            False,
        )
