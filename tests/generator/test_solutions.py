"""The student's version of code that has nbgrader's or Otter's marks."""

import pytest

from lecture5.site.source.solutions import find_ambiguous_comment, remove_marked_solution

MARKED = [
    ("x = 42 # SOLUTION\nprint(x)", "x = ...\nprint(x)"),
    ("x = 42 #SOLUTION: the mean", "x = ..."),
    ("a, b[0] = 1, 2  # SOLUTION", "a, b[0] = ..."),
    ("x == 42 # SOLUTION", "..."),
    ("x = round(42,\n    2) # SOLUTION\ny = 1", "x = ...\ny = 1"),
    ("x = round(42, # SOLUTION\n    2)\n\ny = ')'", "x = ...\n\ny = ')'"),
    ("x = 4 + \\\n    2 # SOLUTION", "x = ..."),
    ('x = """4\n2""" # SOLUTION', "x = ..."),
    ("def f():\n    return 42 # SOLUTION\n\nf()", "def f():\n    ...\n\nf()"),
    ("# SOLUTION: add them\nx = 42 # SOLUTION", "x = ..."),
    ("seed(1) # SEED\ndebug() # IGNORE\n# why # IGNORE\nx = 1", "x = 1"),
    ('f(42) # SOLUTION NO PROMPT\n""" # BEGIN PROMPT\nf(...)\n""" # END PROMPT', "f(...)"),
    ("# BEGIN SOLUTION NO PROMPT\n42\n# END SOLUTION\nx = 1", "\nx = 1"),
    ("if x:\n    ### BEGIN SOLUTION\n    42\n    ### END SOLUTION", "if x:\n    ..."),
    (
        "x = 1  # solutions differ\n\n\n# SEED the plot",
        "x = 1  # solutions differ\n\n\n# SEED the plot",
    ),
]


@pytest.mark.parametrize(("code", "expected"), MARKED)
def test_marked_code_is_removed(code, expected):
    assert remove_marked_solution(code) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("# Solution\nx = 1", "# Solution"),
        ("# SOLUTION: add them\nx = 1", "# SOLUTION: add them"),
        ("x = 1  # solution", "# solution"),
        ("# Solution\n...", None),
        ("# Solution goes here\nx = 1", None),
        ("## solution ##\nx = 1 # SOLUTION", None),
    ],
)
def test_a_comment_that_withholds_nothing_is_ambiguous(code, expected):
    assert find_ambiguous_comment(code) == expected
