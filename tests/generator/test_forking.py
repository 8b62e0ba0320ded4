"""What a teacher or a contributor does: start a course, fork one, withhold solutions."""

import shutil
import sys

import pytest
from courses import LECTURE5, REPOSITORY, Course, cell, files_of, run
from selectolax.lexbor import LexborHTMLParser


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    result = run("git", *identity, *arguments, cwd=folder)
    assert result.returncode == 0, result.stdout


def links(course, page="index"):
    html = (course.site / f"{page}.html").read_text(encoding="utf-8")
    found = LexborHTMLParser(html).css(".l5-page-links a, link[rel=canonical]")
    return [link.attrs["href"] for link in found]


def test_the_starter_builds_and_jupyter_book_writes_the_same_site(course):
    assert run(*LECTURE5, "new", course.root).returncode == 0
    course.build("--strict")
    assert "Beta(9, 5)" in course.article("book/first-chapter").text()
    ours = files_of(course.site)
    shutil.rmtree(course.root / "_build")
    command = "from jupyter_book.cli.main import main; main()"
    result = run(sys.executable, "-c", command, "build", "-W", ".", cwd=course.root)
    assert result.returncode == 0, result.stdout
    theirs = files_of(course.site)
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []
    workflow = ".github/workflows/publish.yml"
    assert (course.root / workflow).read_bytes() == (REPOSITORY / workflow).read_bytes()


def test_new_overwrites_nothing(course):
    course.write({"book/index.md": "mine"})
    result = run(*LECTURE5, "new", course.root)
    assert result.returncode == 1
    assert "already has book/index.md" in result.stdout
    assert files_of(course.root) == {"book/index.md": b"mine"}


def test_links_follow_the_fork_and_leave_out_its_token(tmp_path):
    course = Course(tmp_path / "term 1").create({"index.md": "# A"})
    git(tmp_path, "init", "-b", "autumn")
    git(tmp_path, "remote", "add", "origin", "https://me:secret@git.example.invalid/me/fork.git")
    course.build()
    fork = "https://git.example.invalid/me/fork"
    assert links(course) == [f"{fork}/edit/autumn/term%201/index.md", fork]
    site = "https://you.example.invalid/copy"
    course.build(GITHUB_REPOSITORY="you/copy", GITHUB_REF_NAME="main", LECTURE5_SITE_URL=site)
    copy = "https://github.com/you/copy"
    assert links(course) == [f"{site}/index.html", f"{copy}/edit/main/term%201/index.md", copy]


@pytest.mark.parametrize("by_flag", [True, False])
def test_an_edition_without_solutions_holds_none(course, by_flag):
    solution = cell("x = 2  # SECRET code\nprint('SECRET' + ' output')")
    chapter = (
        "# A\n\n[source](index.md) {download}`index.md`\n\n:::::{exercise} Two\n:name: two\n"
        + cell("x = ...", "exercise")
        + cell("assert x == 2", "check")
        + f"\n::::{{solution}}\nSECRET prose[^why] ![](key.svg)\n{solution}::::\n:::::\n"
        + cell("y = 'SECRET tagged'", "hide-input，Solution")
        + cell("print(len(y))")
        + '\n+++ {"tags": ["solution"]}\n\nSECRET cell\n\n+++\n\nPublic again.\n\n'
        + "<!-- SECRET comment -->\n\n[^why]: SECRET footnote"
    )
    files = {"index.md": chapter, "key.svg": "<svg id='SECRET'/>"}
    course.create(files, run_in_page=True).build()
    assert course.article("index").text().count("SECRET") == 7
    if by_flag:
        course.build("--no-solutions")
    else:
        course.create(files, run_in_page=True, solutions=False).build()
    assert [name for name, content in files_of(course.site).items() if b"SECRET" in content] == []
    assert "Public again." in course.article("index").text()


def test_a_pair_changed_on_one_side_is_pointed_out(course):
    def chapter(title, *pairs):
        blocks = (f":::{{zh}}\n{zh}\n:::\n:::{{en}}\n{en}\n:::\n" for zh, en in pairs)
        return {"章.md": f"# {title}\n" + "".join(blocks)}

    course.write(chapter("甲 | A", ("一", "one"), ("二", "two"), ("三", "3"), ("四", "f our")))
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(course.root, *command)
    pairs = [("新", "new"), ("壹", "one"), ("二", "Two"), ("叁", "three"), ("四", "f\nour")]
    course.write(chapter("甲 | B", *pairs))
    lines = run(*LECTURE5, "pairs", course.root).stdout.splitlines()
    assert [line.split(" but ")[0] for line in lines] == [
        "章.md:1: warning: The English changed",
        "章.md:8: warning: The Chinese changed",
        "章.md:14: warning: The English changed",
    ]


def test_pairs_are_not_compared_with_a_version_that_is_not_utf_8(course):
    course.write({"a.md": "# 先验 | Prior\n".encode("gbk")})
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(course.root, *command)
    course.write({"a.md": "# 先验 | Prior\n"})
    [line] = run(*LECTURE5, "pairs", course.root).stdout.splitlines()
    assert "was not UTF-8" in line
