"""Inputs that are easy to overlook, and a rebuilt site against one built from nothing."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from courses import LECTURE5, Course, cell, files_of, ran, run
from hosting import hosted

from lecture5.site.features.runner.judging import local_of


def chapter(code):
    return "# Chapter\n" + cell(code)


def copier(source, target):
    return chapter(f"text = open('{source}.txt').read()\nopen('{target}.txt', 'w').write(text);")


def test_a_chain_of_files_is_followed_in_whatever_order(course):
    files = {"a.md": chapter("print(open('3.txt').read())"), "b.md": copier(2, 3)}
    course.create(files | {"c.md": copier(1, 2), "d.md": ""})
    for word in ("old", "new"):
        course.write({"d.md": chapter(f"open('1.txt', 'w').write('{word}');")}).build()
        assert course.output("a") == word
    assert ran(course.build()) == []


def test_a_circle_of_files_is_an_error(course):
    course.create({"a.md": copier(1, 2), "b.md": copier(2, 1), "1.txt": "x", "2.txt": "x"})
    for _ in range(2):
        assert "Break the circle" in course.refusal()


def test_two_writers_of_a_file_that_a_third_reads_are_an_error(course):
    writers = {f"{name}.md": chapter(f"open('x.txt', 'w').write('{name}');") for name in "ab"}
    course.create(writers | {"c.md": chapter("open('x.txt').read()")})
    assert "a.md and b.md both write" in course.refusal()


OVERLOOKED = {
    "exists": """
        from pathlib import Path
        print("new" if any(Path(f"day{n}.csv").exists() for n in range(3)) else "old")""",
    "optional": """
        import importlib
        try:
            print(importlib.import_module("my" + "settings").WORD)
        except ImportError:
            print("old")""",
    "worker": """
        from multiprocessing import get_all_start_methods, get_context
        from pathlib import Path
        method = "fork" if "fork" in get_all_start_methods() else "spawn"
        with get_context(method).Pool(1) as pool:
            print(*pool.map(Path.read_text, [Path(f"piece{n}.csv") for n in [1]]))""",
    "database": """
        import sqlite3
        name = "words"
        database = sqlite3.connect(f"file:{name}.db?mode=ro", uri=True)
        print(*database.execute("select * from t").fetchone())""",
    "variable": "import os\nprint(os.getenv('COURSE_WORD'))",
    "network": """
        from urllib.request import ProxyHandler, build_opener
        print(build_opener(ProxyHandler({})).open(open("address").read()).read().decode())""",
}


def test_inputs_that_are_not_plainly_opened(course, tmp_path):
    def store(word):
        (tmp_path / "word").write_text(word)
        course.write({"piece1.csv": word})
        with closing(sqlite3.connect(course.root / "words.db")) as database:
            database.executescript(f"drop table if exists t; create table t as select '{word}'")

    course.create({f"{name}.md": chapter(code) for name, code in OVERLOOKED.items()})
    with hosted(tmp_path) as address:
        store("old")
        course.write({"address": f"{address}word"}).build(COURSE_WORD="old")
        assert {name: course.output(name) for name in OVERLOOKED} == dict.fromkeys(
            OVERLOOKED, "old"
        )
        assert ran(course.build(COURSE_WORD="old")) == ["network.md", "worker.md"]
        store("new")
        course.write({"day2.csv": "", "mysettings.py": "WORD = 'new'"}).build(COURSE_WORD="new")
    assert {name: course.output(name) for name in OVERLOOKED} == dict.fromkeys(OVERLOOKED, "new")


def test_a_copy_of_a_course_reads_the_files_beside_itself(tmp_path):
    files = {"index.md": chapter("print(open('../data.csv').read())"), "../data.csv": "old"}
    Course(tmp_path / "last/course").create(files).build()
    shutil.copytree(tmp_path / "last", tmp_path / "next")
    copy = Course(tmp_path / "next/course")
    copy.write({"../data.csv": "new"}).build()
    assert copy.output("index") == "new"


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_a_chapter_has_its_own_surroundings_wherever_the_build_starts(course, tmp_path, no_fork):
    code = "import matplotlib, statistics, beside\n"
    code += "print(matplotlib.rcParams['lines.linewidth'], statistics.mean([2]), beside.X)"
    modules = {"book/statistics.py": "", "book/beside.py": "X = 3"}
    course.create({"book/a.md": chapter(code), "../matplotlibrc": "lines.linewidth: 5"} | modules)
    for change, width in [("other", 1.5), ("matplotlibrc", 7.0), ("book/matplotlibrc", 9.0)]:
        course.write({change: f"lines.linewidth: {width}"})
        result = run(*LECTURE5, "build", course.root, cwd=tmp_path, LECTURE5_NO_FORK=no_fork)
        assert result.returncode == 0, result.stdout
        assert course.output("book/a") == f"{width} 2 3"


def test_a_better_file_for_an_image_is_taken_when_it_appears(course):
    pictures = {f"{name}.svg": f"<svg id='{name}'/>" for name in ("a", "b", "b.en")}
    page = "# A\n\n```{image} any/a.*\n```\n\n```{image} b.svg\n```"
    course.create({"index.md": page, "any/a.gif": b"GIF89a", "b.svg": pictures["b.svg"]})
    course.configure(sphinx={"config": {"language": "en"}}).build()
    for place, file in enumerate(["any/a.svg", "b.en.svg"]):
        name = file.rpartition("/")[2]
        course.write({file: pictures[name]}).build()
        assert course.article("index").css("img")[place].attrs["src"].endswith(f"/{name}")


@pytest.mark.parametrize("no_fork", ["", "1"])
def test_a_library_that_looks_up_a_version_does_not_depend_on_the_folder(course, no_fork):
    code = "import bokeh.plotting, importlib.metadata\nimportlib.metadata.version('numpy')"
    files = {
        "index.md": chapter(code) + cell("from lecture5 import read_table\nread_table(b'a\\n1')")
    }
    course.create(files, run_in_page=True).build(LECTURE5_NO_FORK=no_fork)
    assert "other files" not in course.article("index").text()
    assert ran(course.write({"unrelated.txt": ""}).build(LECTURE5_NO_FORK=no_fork)) == []


def test_a_library_that_reads_in_compiled_code_makes_every_file_count(course):
    files = {"reader.md": chapter("import h5py"), "plain.md": chapter("1"), "h5py.py": ""}
    course.create(files | {"unnamed.bin": "old"}).build()
    assert ran(course.build()) == []
    assert ran(course.write({"unnamed.bin": "new"}).build()) == ["reader.md"]


def test_static_files_count_by_content_name_and_through_links(course, tmp_path):
    course.create({"index.md": "# A", "_static/a.txt": "old"})
    (tmp_path / "linked").mkdir()
    (course.root / "_static/linked").symlink_to(tmp_path / "linked")
    for name in ("a.txt", "linked/b.txt"):
        for word in ("old", "new"):
            course.write({f"_static/{name}": word})
            os.utime(course.root / "_static" / name, (10**9, 10**9))
            course.build()
            assert (course.site / "_static" / name).read_text() == word
    (course.root / "_static/a.txt").rename(course.root / "_static/c.txt")
    course.build()
    assert [path.name for path in course.site.glob("_static/*.txt")] == ["c.txt"]


@pytest.mark.parametrize("corrected", ["a.md", "b.md"])
def test_a_duplicate_label_is_forgotten_once_corrected(course, corrected):
    labelled = {name: f"(twice)=\n# Title of {name}" for name in ("a.md", "b.md")}
    course.create({"index.md": "# Home\n\n{ref}`twice`"} | labelled).attempt()
    course.write({corrected: "# Plain"}).build("--strict")
    (other,) = labelled.keys() - {corrected}
    assert course.article("index").css_first("p").text() == f"Title of {other}"


def test_the_search_index_has_a_new_address_when_it_changes(course, visit):
    addresses = set()
    for word in ("aardvark", "zebra"):
        course.create({"index.md": f"# Home\n\n{word}"}).build()
        page = visit(course.site, "index.html")
        page.tap("#l5-search-button")
        page.fill("#l5-search input", word)
        page.wait_for_selector("#l5-search ol a")
        addresses.add(page.get_attribute("script[src*=search-index]", "src"))
    assert len(addresses) == 2


class Author:
    """Keeps a course that always builds, and changes it at random."""

    def __init__(self, course, seed):
        self.course, self.random = course, random.Random(seed)
        self.files, self.settings, self.names = {"data.csv": "0", "helper.py": "N = 0"}, {}, 0
        self.pages = {}
        for _ in range(4):
            self.add_page()

    def number(self):
        self.names += 1
        return self.names

    def block(self):
        n = self.number()
        return self.random.choice(
            [
                f"Prose {n}, $x^{{{n}}}$.",
                f"## Part {n}",
                f"$$\ny = {n}\n$$ (formula-{n})",
                f"::::{{exercise}} Task\n:name: task-{n}\n:::{{solution}}\nAnswer {n}\n:::\n::::",
                cell(f"print({n}, open('data' + '.csv').read())"),
                cell(f"from helper import N\nn = N + {n}") + "\n{eval}`n`",
                cell(f"import matplotlib.pyplot as plt\nplt.plot([0, {n}]);"),
                "```{include} shared.txt\n```",
            ]
        )

    def any_page(self):
        return self.random.choice(list(self.pages))

    def add_page(self):
        self.pages[f"p{self.number()}"] = [f"# Page {self.number()}", self.block(), self.block()]

    def delete_page(self):
        if len(self.pages) > 2:
            del self.pages[self.any_page()]

    def rename_page(self):
        self.pages[f"p{self.number()}"] = self.pages.pop(self.any_page())

    def retitle(self):
        self.pages[self.any_page()][0] = f"# Page {self.number()}"

    def edit(self):
        blocks = self.pages[self.any_page()]
        at = self.random.randint(1, len(blocks))
        blocks[at : at + self.random.randint(0, 2)] = [self.block()]

    def change_data(self):
        name = self.random.choice(["data.csv", "helper.py", "shared.txt", "_static/extra.css"])
        self.files[name] = f"N = {self.number()}"

    def change_setting(self):
        choices = {"solutions": [True, False], "language": ["zh", "en"], "share": [[], ["*.csv"]]}
        name = self.random.choice(list(choices))
        self.settings[name] = self.random.choice(choices[name])

    def change(self):
        moves = [self.add_page, self.delete_page, self.rename_page, self.retitle]
        moves += [self.edit, self.change_data] * 3 + [self.change_setting]
        for move in self.random.choices(moves, k=self.random.randint(1, 2)):
            move()

    def save(self):
        for old in self.course.root.glob("p*.md"):
            old.unlink()
        pages = {f"{name}.md": "\n\n".join(blocks) for name, blocks in self.pages.items()}
        targets = " ".join(pages.values()).replace("(", " ").replace(")", " ").split()
        links = [f"[]({name})" for name in pages]
        links += [f"{{eq}}`{it}`" for it in targets if it.startswith("formula-")]
        links += [f"{{ref}}`{it}`" for it in targets if it.startswith("task-")]
        home = {"index.md": "# Home\n\n" + " ".join(links), "shared.txt": "Shared."}
        self.course.create(home | pages | self.files, **self.settings)
        toc = self.course.root / "_toc.yml"
        toc.write_text(toc.read_text() + "options: {numbered: true}\n")


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_changes_the_site_equals_a_clean_one(course, tmp_path, seed):
    author, clean = Author(course, seed), Course(tmp_path / "clean" / course.root.name)
    for step in range(10):
        author.save()
        course.build()
        if step % 3 == 0 and step:
            shutil.rmtree(clean.root, ignore_errors=True)
            shutil.copytree(course.root, clean.root, ignore=shutil.ignore_patterns("_build"))
            clean.build()
            ours, right = files_of(course.site), files_of(clean.site)
            assert [name for name in ours | right if ours.get(name) != right.get(name)] == []
        author.change()


def test_matplotlibs_settings_are_no_data_that_the_page_would_lack(tmp_path):
    assert not local_of([], {"book/matplotlibrc": "0"}, tmp_path).has_files
    assert local_of([], {"book/counts": "0"}, tmp_path).has_files
