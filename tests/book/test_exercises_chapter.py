"""No exercise prints the result of the one before it, on the site or on a worksheet."""

import re

from selectolax.lexbor import LexborHTMLParser

# A distribution with its parameters, or a number with at least four decimals.
RESULT = re.compile(r"[A-Z]\w+\([\d.]+, [\d.]+\)|\d\.\d{4}")


def test_no_question_shows_what_the_previous_solution_computes(book_site):
    page = LexborHTMLParser((book_site / "book/exercises.html").read_text(encoding="utf-8"))
    questions, results = [], []
    for exercise in page.css(".l5-exercise"):
        computed = " ".join(
            it.text(separator=" ") for it in exercise.css(".l5-solution .cell_output")
        )
        for hidden in reversed(exercise.css(".l5-solution, .l5-hint, .l5-reason, script")):
            hidden.decompose()
        questions.append(set(RESULT.findall(exercise.text(separator=" "))))
        results.append(set(RESULT.findall(computed)) - questions[-1])
    assert {"Beta(27, 24)", "Normal(1.525097, 0.372822)"} <= set().union(*results)
    given_away = [
        result & question for result, question in zip(results, questions[1:], strict=False)
    ]
    assert not any(given_away), given_away
