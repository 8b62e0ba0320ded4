"""A setting that decides what is published is an error wherever it would have no effect."""

import pytest
from courses import notebook_of
from nbformat.v4 import new_raw_cell

from lecture5.site.project.contents import read_contents
from lecture5.site.project.problems import CELL_STRIDE, CourseError
from lecture5.site.project.settings import read_settings
from lecture5.site.source.passages import passages_of

SETTINGS = ["withhold: [own]", "solutions: false", "self_check: true", "notes: true", "share: [a]"]
# The file, its text around a setting, and the line of the error.
MISPLACEMENTS = [
    ("_config.yml", "lecture5:\n  run_in_page: false\n{0}", 3),
    ("_config.yml", "lecture5:\n  {0}\n{0}", 3),
    ("_config.yml", "execute:\n  {0}", 2),
    ("_config.yml", "lecture:\n  {0}", 2),
    ("_config.yml", "Lecture5:\n  - {0}", 2),
    ("_config.yml", "lecture5.{0}", 1),
    ("_config.yml", "sphinx:\n  config:\n    {0}", 3),
    ("_config.yml", "html:\n  lecture5:\n    {0}", 3),
    ("_toc.yml", "root: a\n{0}", 2),
    ("_toc.yml", "format: jb-book\nroot: a\nchapters:\n- file: b\n  {0}", 5),
    ("a.md", "---\ntitle: A\n{0}\n---\n# A", 3),
    ("a.md", "\n---\nlecture5:\n  {0}\n---\n# A", 4),
]


def get_problem(course, file, text):
    course.write({"_config.yml": "", "_toc.yml": "root: a", "a.md": ""} | {file: text})
    with pytest.raises(CourseError) as caught:
        read_contents(course.root, read_settings(course.root))
        passages_of(text, file)
    assert caught.value.problem.file == file
    return caught.value.problem


@pytest.mark.parametrize(("file", "template", "line"), MISPLACEMENTS)
def test_a_misplaced_setting_is_an_error_that_shows_its_indentation(course, file, template, line):
    for setting in SETTINGS:
        problem = get_problem(course, file, template.format(setting))
        assert problem.line == line
        assert problem.message.endswith(f"\nlecture5:\n  {setting}")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("lecture5:\n  withhold: [a]\ntitle: A\nlecture5:\n  notes: true", 4),
        ("lecture5:\n  withhold: [a]\n  withhold: [b]", 3),
        ("lecture5:\n  notes: true\n    withhold: [a]", 3),
        ("Withhold:", 1),
    ],
)
def test_duplicates_and_invalid_yaml_show_the_indentation_too(course, text, line):
    problem = get_problem(course, "_config.yml", text)
    assert (problem.line, "\nlecture5:\n  withhold: [" in problem.message) == (line, True)


def test_a_notebook_is_checked_in_its_metadata_and_its_front_matter(course):
    assert get_problem(course, "a.ipynb", notebook_of("# A", solutions=False)).line == 0
    raw_cell = new_raw_cell("---\nwithhold: [a]\n---")
    assert get_problem(course, "a.ipynb", notebook_of(raw_cell)).line == CELL_STRIDE + 2


def test_other_settings_without_effect_that_could_leak_are_errors(course):
    assert get_problem(course, "a.md", "---\nlecture5:\n  withold: [a]\n---\n").line == 2
    assert "front matter" in get_problem(course, "_config.yml", "execute:\n  echo: false").message


def test_names_that_the_author_chooses_are_not_settings(course):
    config = (
        "lecture5:\n  withhold: [a]\nparse:\n  myst_substitutions: {notes: Notes}\n"
        "sphinx:\n  config:\n    extlinks: {solutions: [a, b]}\nloop: &loop [*loop]\n"
    )
    assert read_settings(course.write({"_config.yml": config}).root).withhold == ("a",)
    metadata, _ = passages_of("---\nmyst:\n  substitutions: {share: Share}\n---\n", "a.md")
    assert metadata["myst"]["substitutions"] == {"share": "Share"}
