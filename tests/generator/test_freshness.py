"""A page runs again exactly when it must, and a rebuilt site equals one built from nothing."""

import os
import shutil

from courses import cell, files_of, ran

READS_EVERYTHING = {
    "index.md": "# Inputs\n\nProse.\n"
    + cell("""
        import glob, os
        from helpers import PRIOR
        print(PRIOR, open(os.path.join("data", "coun" + "ts.csv")).read())
        print(len(glob.glob("more/*")), os.path.exists("later.txt"))
    """)
    + "\n```{code-cell}\n:load: snippet.py\n```\n\n{eval}`PRIOR`",
    "other.md": "# Other\n" + cell("print('other')"),
    "helpers/__init__.py": "PRIOR = 1",
    "data/counts.csv": "10",
    "more/a": "",
    "snippet.py": "print(100)",
}


def test_a_page_runs_again_when_an_input_changes_and_only_then(course):
    assert ran(course.create(READS_EVERYTHING).build()) == ["index.md", "other.md"]
    prose = READS_EVERYTHING["index.md"].replace("Prose.", "New\nprose.") + " and {eval}`PRIOR`"
    assert ran(course.write({"index.md": prose, "unrelated.py": ""}).build()) == []
    assert "New" in course.article("index").text()
    for change, expected in [
        ({"helpers/__init__.py": "PRIOR = 2"}, "2 10 1 False 100"),
        ({"data/counts.csv": "11"}, "2 11 1 False 100"),
        ({"more/b": ""}, "2 11 2 False 100"),
        ({"later.txt": ""}, "2 11 2 True 100"),
        ({"snippet.py": "print(101)"}, "2 11 2 True 101"),
    ]:
        course.write(change)
        # As a copy from a backup would be: changed, yet older than the last build.
        os.utime(course.root / next(iter(change)), (0, 0))
        assert ran(course.build()) == ["index.md"]
        assert course.output("index").split() == expected.split()


def test_a_page_runs_again_when_a_package_is_installed(course, tmp_path):
    course.create({"index.md": "# A\n" + cell("1")}).build(PYTHONPATH=str(tmp_path))
    (tmp_path / "newcomer-1.0.dist-info").mkdir()
    assert ran(course.build(PYTHONPATH=str(tmp_path))) == ["index.md"]


def test_a_chapter_can_read_what_an_earlier_one_wrote(course):
    def writer(text):
        return "# A\n" + cell(f"import time\ntime.sleep(0.5)\nopen('x.txt', 'w').write('{text}')")

    course.create({"a.md": writer("one"), "b.md": "# B\n" + cell("print(open('x.txt').read())")})
    course.build()
    course.write({"a.md": writer("two")}).build()
    assert course.output("b") == "two"


def test_chapters_share_nothing(course):
    source = """
        import os, random, sys
        import matplotlib, numpy
        print("mark" in globals(), hasattr(numpy, "mark"), os.environ.get("MARK"))
        print(matplotlib.rcParams["lines.linewidth"], os.path.basename(os.getcwd()))
        print(random.random(), numpy.random.rand(), numpy.random.default_rng().random())
        mark = numpy.mark = os.environ["MARK"] = "left behind"
        matplotlib.rcParams["lines.linewidth"] = 9
        random.seed(1); numpy.random.seed(1); os.chdir("..")
    """
    names = [f"book/c{number}" for number in range(8)]
    course.create({f"{name}.md": f"# {name}\n{cell(source)}" for name in names}).build()
    outputs = [course.output(name).split() for name in names]
    assert {" ".join(words[:5]) for words in outputs} == {"False False None 1.5 book"}
    assert len({draw for words in outputs for draw in words[5:]}) == 3 * len(names)


def test_an_edited_site_equals_a_cold_one_with_or_without_fork(course):
    figure = "import matplotlib.pyplot as plt\nplt.plot([0, {}]);"
    plot = cell("from bokeh.plotting import figure\np = figure()\np.line([0, 1], [0, 1])\np")
    glue = "from myst_nb import glue\nglue('n', {}, display=False)"
    course.create(
        {
            "index.md": "# Home\n\n{ref}`part` [](a.md) {glue}`a.md::n` ![](dot.svg)",
            "a.md": "# A\n\n(part)=\n## Old part\n" + cell(figure.format(1)) + cell(glue.format(1)),
            "gone.md": "# Gone\n\nunforgettable\n" + plot,
            "far.md": "# Far\n\n$x$\n" + plot,
            "dot.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
        }
    ).build()
    course.list_pages("index", "a", "far").build()
    new = "# A\n\n(part)=\n## New part\n" + cell(figure.format(2)) + cell(glue.format(2))
    course.write({"a.md": new}).build()
    assert course.article("index").css_first("p").text().split() == ["New", "part", "A", "2"]
    course.write({"a.md": new.replace("# A", "# Renamed"), "dot.svg": "<svg id='new'/>"}).build()
    edited = files_of(course.site)
    assert not any(b"unforgettable" in content for content in edited.values())
    shutil.rmtree(course.root / "_build")
    course.build(LECTURE5_NO_FORK="1")
    cold = files_of(course.site)
    assert sorted(edited) == sorted(cold)
    assert [name for name in cold if edited[name] != cold[name]] == []


def test_a_value_that_is_no_longer_glued_is_not_pasted(course):
    glued = "# A\n" + cell("from myst_nb import glue\nglue('n', 1, display=False)")
    course.create({"index.md": "# Home\n\n{glue}`a.md::n`", "a.md": glued}).build()
    assert "index.md:3: error" in course.write({"a.md": "# A"}).refusal()


def test_removing_a_heading_breaks_an_unchanged_page_that_links_to_it(course):
    course.create({"index.md": "# Home\n\n[x](a.md#part)", "a.md": "# A\n\n## Part"}).build()
    assert "index.md:3: error" in course.write({"a.md": "# A"}).refusal()
    course.write({"a.md": "# A\n\n## Part"}).build("--strict")
